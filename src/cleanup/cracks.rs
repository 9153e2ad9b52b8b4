//! Closes hairline cracks. Left open, they make every face a loose piece, which simplifying would throw away.

use rustc_hash::FxHashMap;

use super::strip::is_precious;
use crate::lists::min_by_key;
use crate::math::{Bounds, Vec3};
use crate::mesh::{Mesh, Pieces};
use crate::model::Model;

/// The widest crack, as a share of the animal's diagonal, and of the shortest edge beside it.
const WIDEST: f32 = 1e-3;
const WIDEST_IN_EDGES: f32 = 0.25;
/// With a smaller share of the vertices beside a crack, they are rims that merely lie close, as lips do.
const CRACKED_SHARE: f32 = 0.03;
/// A mesh of up to this many vertices is seldom simplified, so it is left as it is unless it is cracked all over.
const SMALL_MESH: usize = 4000;
const CRACKED_ALL_OVER: f32 = 0.3;

/// Moves vertices onto their neighbours across a crack, and tells how many. `positions` is the mesh in some pose.
pub fn close(mesh: &mut Mesh, model: &Model, positions: &[Vec3], pieces: &Pieces) -> usize {
    let share = if positions.len() > SMALL_MESH { CRACKED_SHARE } else { CRACKED_ALL_OVER };
    let (place, fewest) = (&pieces.place_of_vertex, (share * positions.len() as f32) as usize + 1);
    let rims = rim_vertices(mesh, model, place);
    if rims.len() < fewest {
        return 0;
    }
    let unposed = |vertex: usize| mesh.shape.samples[vertex].position;
    let mut shortest = vec![f32::INFINITY; positions.len()];
    for [a, b] in mesh.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        let length = (unposed(a as usize) - unposed(b as usize)).norm();
        [a, b].into_iter().for_each(|end| shortest[end as usize] = shortest[end as usize].min(length));
    }
    let bounds = Bounds::of(positions.iter().copied());
    let widest = (WIDEST * bounds.diagonal()).max(1e-20);
    let bone = |vertex: usize| min_by_key(mesh.shape.weights.of(vertex), |(_, weight)| -weight).map(|(bone, _)| *bone);
    let is_across = |a: usize, b: usize| {
        (positions[a] - positions[b]).norm() < widest
            && (unposed(a) - unposed(b)).norm() <= WIDEST_IN_EDGES * shortest[a].min(shortest[b])
            && (model.takes.is_empty() || bone(a) == bone(b))
    };
    // With cells twice as wide as a crack, the eight around a corner hold everything within reach.
    let cell =
        |vertex: usize, lead: f32| ((positions[vertex] - bounds.low) / (2.0 * widest)).map(|v| (v + lead) as u32);
    let (mut staying, mut moves) = (FxHashMap::<[u32; 3], Vec<usize>>::default(), Vec::new());
    for vertex in rims {
        let first = cell(vertex, 0.5);
        let around =
            (0..8).filter_map(|i| staying.get(&[first.x + (i & 1), first.y + (i >> 1 & 1), first.z + (i >> 2)]));
        match around.flatten().copied().find(|&other| is_across(vertex, other)) {
            Some(other) => moves.extend((place[other] != place[vertex]).then(|| (vertex, unposed(other)))),
            None => staying.entry(cell(vertex, 1.0).into()).or_default().push(vertex),
        }
    }
    if moves.len() < fewest {
        return 0;
    }
    moves.iter().for_each(|&(vertex, to)| mesh.shape.samples[vertex].position = to);
    moves.len()
}

/// The vertices on edges that have a face on one side only, except those of eyes and the like.
fn rim_vertices(mesh: &Mesh, model: &Model, place: &[u32]) -> Vec<usize> {
    // Where the surface is whole, each neighbour comes once before a place and once after it, so their marks cancel.
    let mark = |place: u32| (u64::from(place) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(31).wrapping_pow(2);
    let mut balance = vec![0_u64; place.len()];
    for [a, b, c] in mesh.triangles.iter().map(|triangle| triangle.map(|vertex| place[vertex as usize])) {
        for (here, next, previous) in [(a, b, c), (b, c, a), (c, a, b)] {
            balance[here as usize] = balance[here as usize].wrapping_add(mark(next)).wrapping_sub(mark(previous));
        }
    }
    let precious: Vec<bool> = model.parts.iter().map(|part| is_precious(&part.names)).collect();
    (0..place.len()).filter(|&vertex| balance[place[vertex] as usize] != 0 && !precious[mesh.parts[vertex].0]).collect()
}
