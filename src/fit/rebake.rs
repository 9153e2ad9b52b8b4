//! New UVs for a section whose own cannot serve, and its colours baked onto them from the full-detail whole.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Inputs;
use super::paints::{srgb, tinted};
use super::section_mesh::{SectionMesh, Vertex};
use crate::diagnostics::Result;
use crate::lists::number_alike;
use crate::math::{Bounds, Triangle, Vec2, Vec3, area_vector, corners, unit_or};
use crate::mesh::places;
use crate::picture::Picture;
use crate::raster;
use crate::texture::albedo::Albedo;
use crate::texture::snow::texel_under;
use crate::texture::spread::spread;

const CHART_TRIANGLES: f32 = 120.0;

/// The same triangles with UVs that do not overlap, and so with more vertices. None if they fit no texture.
pub fn unwrap(mesh: &SectionMesh, positions: &[Vec3], side: usize) -> Option<SectionMesh> {
    // Welded, or each hard edge would start a new chart.
    let (place, firsts) = places(positions);
    let points: Vec<[f32; 3]> = firsts.iter().map(|&first| positions[first as usize].into()).collect();
    let indices: Vec<u32> = mesh.triangles.as_flattened().iter().map(|&vertex| place[vertex as usize]).collect();
    let area: f32 = mesh.triangles.iter().map(|&triangle| area_vector(corners(positions, triangle)).norm() / 2.0).sum();
    let options = uvunwrap::Options {
        // Flattening a chart costs by the square of its size.
        max_chart_area: area * (CHART_TRIANGLES / mesh.triangles.len() as f32),
        density: uvunwrap::Density::Auto { page_size: side as u32 },
        padding: if side >= 256 { 2 } else { 1 },
        packing: uvunwrap::Packing::Fast,
        ..uvunwrap::Options::default()
    };
    let atlas = uvunwrap::generate(&[uvunwrap::MeshInput::new(&points, &indices)], &options)
        .ok()
        .filter(|atlas| atlas.page_count <= 1)?;
    let unwrapped = atlas.meshes.first()?;
    let pairs: Vec<(u32, u32)> =
        mesh.triangles.as_flattened().iter().copied().zip(unwrapped.indices.iter().copied()).collect();
    let (numbers, firsts) = number_alike(pairs.iter());
    let vertex = |&corner: &u32| {
        let (old, new) = pairs[corner as usize];
        Vertex { uv: unwrapped.vertices[new as usize].uv.into(), ..mesh.vertices[old as usize] }
    };
    Some(SectionMesh { vertices: firsts.iter().map(vertex).collect(), triangles: numbers.as_chunks().0.to_vec() })
}

/// Each texel of `mesh` takes the colour of the nearest of the whole mesh's `original` triangles over or under it.
pub fn bake(mesh: &SectionMesh, original: &[Triangle], side: usize, inputs: &Inputs) -> Result<Picture> {
    let (animal, palette) = (inputs.animal, inputs.palette);
    let (whole, positions, uvs) = (&animal.mesh, mesh.positions(animal), mesh.uvs());
    let mut albedos: Vec<Option<Albedo>> = vec![None; palette.materials().len()];
    for material in original.iter().map(|&triangle| palette.material_of(whole.part_of(triangle))) {
        if albedos[material.0].is_none() {
            albedos[material.0] = Some(palette.albedo(&palette.materials()[material.0])?);
        }
    }
    let colour_at = |triangle: Triangle, weights: [f32; 3]| {
        let (uvs, colours) = (corners(&whole.uvs, triangle), corners(&whole.colours, triangle));
        let tint = std::array::from_fn(|channel| (0..3).map(|i| colours[i][channel] * weights[i]).sum());
        let albedo = albedos[palette.material_of(whole.part_of(triangle)).0].as_ref();
        srgb(tinted(albedo.map_or([1.0; 4], |albedo| albedo.at((0..3).map(|i| uvs[i] * weights[i]).sum())), tint))
    };
    // Where nothing was simplified, a triangle is its own original.
    let intact = mesh.triangles.len() == original.len();
    let nearby = (!intact).then(|| Nearby::new(&animal.positions, original, mesh.triangles.len()));
    let bake_triangle = |(index, &triangle): (usize, &Triangle)| {
        let (outline, space) = (corners(&uvs, triangle).map(|uv| uv * side as f32), corners(&positions, triangle));
        let mut texels = Vec::new();
        match &nearby {
            Some(nearby) => texels.extend(
                nearby
                    .project(outline, space, side)
                    .map(|(texel, source, weights)| (texel, colour_at(source, weights))),
            ),
            None => raster::fill(outline, side, side, |texel, weights| {
                texels.push((texel, colour_at(original[index], weights)))
            }),
        }
        texels
    };
    let baked: Vec<Vec<(usize, [u8; 3])>> = mesh.triangles.par_iter().enumerate().map(bake_triangle).collect();
    let (mut texels, mut known) = (vec![[0; 3]; side * side], vec![false; side * side]);
    // A chart can be too small to hold any texel's centre.
    for &triangle in &mesh.triangles {
        let (texel, source) = (texel_under(corners(&uvs, triangle), side), mesh.vertices[triangle[0] as usize].source);
        (texels[texel], known[texel]) = (colour_at([source; 3], [1.0, 0.0, 0.0]), true);
    }
    baked.into_iter().flatten().for_each(|(texel, colour)| (texels[texel], known[texel]) = (colour, true));
    spread(known, side, |from, to| texels[to] = texels[from]);
    Ok(Picture { width: side as u32, height: side as u32, channels: 3, bytes: texels.into_flattened() })
}

/// The original triangles, filed by the cells of a grid that they touch.
struct Nearby<'a> {
    positions: &'a [Vec3],
    triangles: &'a [Triangle],
    cell: f32,
    cells: FxHashMap<[i32; 3], Vec<u32>>,
}

impl<'a> Nearby<'a> {
    fn new(positions: &'a [Vec3], triangles: &'a [Triangle], fitted_count: usize) -> Self {
        let area: f32 = triangles.iter().map(|&triangle| area_vector(corners(positions, triangle)).norm()).sum();
        let cell = (area / fitted_count as f32).sqrt().max(Bounds::of(positions.iter().copied()).diagonal() / 100.0);
        let mut nearby = Self { positions, triangles, cell, cells: FxHashMap::default() };
        for (&triangle, index) in triangles.iter().zip(0..) {
            for cell in cells_around(corners(positions, triangle), 0.0, cell) {
                nearby.cells.entry(cell).or_default().push(index);
            }
        }
        nearby
    }

    /// Drops the originals straight onto the triangle that lies at `space` and, on the texture, at `outline`.
    fn project(
        &self,
        outline: [Vec2; 3],
        space: [Vec3; 3],
        side: usize,
    ) -> impl Iterator<Item = (usize, Triangle, [f32; 3])> {
        let corner = outline[0].inf(&outline[1]).inf(&outline[2]).map(|value| value.floor().max(0.0));
        let size = (outline[0].sup(&outline[1]).sup(&outline[2]) - corner).map(|value| value as usize + 1);
        // For each texel: the distance to the best original so far, that triangle and the place on it.
        let mut best = vec![(-1.0, [0; 3], [0.0; 3]); size.x * size.y];
        raster::fill(outline.map(|point| point - corner), size.x, size.y, |texel, _| best[texel].0 = f32::INFINITY);
        let face = area_vector(space);
        let normal = unit_or(face, Vec3::zeros());
        let duals = [(space[2] - space[0]).cross(&face), face.cross(&(space[1] - space[0]))]
            .map(|dual| dual / face.norm_squared());
        let mut candidates: Vec<u32> = cells_around(space, 0.25 * self.cell, self.cell)
            .filter_map(|cell| self.cells.get(&cell))
            .flatten()
            .copied()
            .collect();
        candidates.sort_unstable();
        candidates.dedup();
        for source in candidates.into_iter().map(|index| self.triangles[index as usize]) {
            let offsets = corners(self.positions, source).map(|point| point - space[0]);
            let dropped = offsets.map(|offset| {
                outline[0] - corner
                    + (outline[1] - outline[0]) * offset.dot(&duals[0])
                    + (outline[2] - outline[0]) * offset.dot(&duals[1])
            });
            // The other side of a thin ear is near, but it is not this side.
            let handicap = if area_vector(offsets).dot(&normal) > 0.0 { 0.0 } else { self.cell };
            let heights = offsets.map(|offset| offset.dot(&normal));
            raster::fill(dropped, size.x, size.y, |texel, weights| {
                let distance = (0..3).map(|i| heights[i] * weights[i]).sum::<f32>().abs() + handicap;
                if distance < best[texel].0 {
                    best[texel] = (distance, source, weights);
                }
            });
        }
        let found = best.into_iter().enumerate().filter(|(_, best)| (0.0..f32::INFINITY).contains(&best.0));
        let placed = found.map(move |(i, (_, source, weights))| {
            (corner.x as usize + i % size.x, corner.y as usize + i / size.x, source, weights)
        });
        placed
            .filter(move |texel| texel.0 < side && texel.1 < side)
            .map(move |(x, y, source, weights)| (y * side + x, source, weights))
    }
}

fn cells_around(triangle: [Vec3; 3], margin: f32, cell: f32) -> impl Iterator<Item = [i32; 3]> {
    let bounds = Bounds::of(triangle);
    let [low, high] = [bounds.low.add_scalar(-margin), bounds.high.add_scalar(margin)]
        .map(|point| point.map(|value| (value / cell).floor() as i32));
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| [x, y, z])))
}
