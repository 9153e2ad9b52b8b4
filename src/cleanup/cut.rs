//! Cuts faces out of a skin, and closes the holes that this leaves.

use std::collections::{BTreeMap, BTreeSet};

use crate::lists::min_by_key;
use crate::math::{Triangle, Vec3, area_vector, corners, unit_or};
use crate::mesh::Mesh;

/// Closing a hole costs by the square of its corners. One with more is left open.
const MOST_CORNERS: usize = 2000;

/// The mesh without the `going` triangles. `place` numbers its vertices alike where they lie in one place.
pub fn without(mesh: &Mesh, place: &[u32], going: &[bool]) -> Mesh {
    let positions: Vec<Vec3> = mesh.shape.samples.iter().map(|sample| sample.position).collect();
    let staying = mesh.triangles.iter().zip(going).filter(|(_, goes)| !**goes);
    let mut triangles: Vec<Triangle> = staying.map(|(&triangle, _)| triangle).collect();
    let mut vertices: Vec<u32> = (0..positions.len() as u32).collect();
    let mut lids = Vec::new();
    for rim in rims(mesh, place, going) {
        let first = vertices.len();
        let lid = fill(&crate::mesh::pick(&positions, &rim));
        triangles.extend(lid.iter().map(|triangle| triangle.map(|corner| first as u32 + corner)));
        vertices.extend(&rim);
        lids.push((first..vertices.len(), lid));
    }
    let mut closed = mesh.rebuilt(&vertices, triangles);
    for (range, lid) in lids {
        paint_lid(&mut closed, range, &lid);
    }
    closed.with_triangles(closed.triangles.clone())
}

/// A rim may cross seams of the texture, so the whole lid gets the look of one corner.
fn paint_lid(mesh: &mut Mesh, vertices: std::ops::Range<usize>, lid: &[Triangle]) {
    let first = vertices.start;
    let (uv, part) = (mesh.uvs[first], mesh.parts[first]);
    mesh.uvs[vertices.clone()].fill(uv);
    mesh.parts[vertices.clone()].fill(part);
    let samples = &mut mesh.shape.samples[vertices];
    let mut normals = vec![Vec3::zeros(); samples.len()];
    for &triangle in lid {
        let face = area_vector(corners(samples, triangle).map(|sample| sample.position));
        triangle.iter().for_each(|&corner| normals[corner as usize] += face);
    }
    samples.iter_mut().zip(normals).for_each(|(sample, sum)| sample.normal = unit_or(sum, sample.normal));
}

/// The loops of staying vertices around what goes, each in the order that a face across it has.
fn rims(mesh: &Mesh, place: &[u32], going: &[bool]) -> Vec<Vec<u32>> {
    let edges = |goes: bool| {
        let triangles = mesh.triangles.iter().zip(going).filter(move |(_, marked)| **marked == goes);
        triangles.flat_map(|(&[a, b, c], _)| [[a, b], [b, c], [c, a]])
    };
    let places = |edge: [u32; 2]| edge.map(|vertex| place[vertex as usize]);
    let gone: rustc_hash::FxHashSet<[u32; 2]> = edges(true).map(places).collect();
    // From each place, the vertex there and the place that follows.
    let mut onward = BTreeMap::<u32, Vec<(u32, u32)>>::new();
    for [from, to] in edges(false).filter(|&[from, to]| gone.contains(&places([to, from]))) {
        onward.entry(place[to as usize]).or_default().push((to, place[from as usize]));
    }
    let mut rims = Vec::new();
    for start in BTreeSet::from_iter(onward.keys().copied()) {
        let (mut rim, mut here) = (Vec::new(), start);
        while let Some((vertex, next)) = onward.get_mut(&here).and_then(Vec::pop) {
            rim.push(vertex);
            here = next;
        }
        if here == start && (3..=MOST_CORNERS).contains(&rim.len()) {
            rims.push(rim);
        }
    }
    rims
}

/// Clips the corner with the shortest span each time. That zips up a long slit, rather than spanning it.
fn fill(rim: &[Vec3]) -> Vec<Triangle> {
    let mut ring: Vec<u32> = (0..rim.len() as u32).collect();
    let mut triangles = Vec::new();
    while ring.len() >= 3 {
        let ear = |tip: usize| [ring[(tip + ring.len() - 1) % ring.len()], ring[tip], ring[(tip + 1) % ring.len()]];
        let span = |[before, _, after]: Triangle| (rim[before as usize] - rim[after as usize]).norm_squared();
        let tip = min_by_key(0..ring.len(), |&tip| span(ear(tip))).unwrap_or(0);
        triangles.push(ear(tip));
        ring.remove(tip);
    }
    triangles
}
