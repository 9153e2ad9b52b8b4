//! Gives a mesh UVs that do not overlap.

use crate::lists::number_alike;
use crate::math::{Triangle, Vec2, Vec3, area_vector, corners};
use crate::mesh::places;

const CHART_TRIANGLES: f32 = 120.0;
/// A close-up has this many times the texels to the centimetre, if it then takes no more than this share of them.
const CLOSE_UP: (f32, f32) = (2.4, 0.3);

/// The same triangles in the same order, over more vertices.
pub struct Unwrapped {
    /// For each vertex, the one that it is a copy of.
    pub originals: Vec<u32>,
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<Triangle>,
}

/// None if they fit no texture of this `side`.
pub fn unwrap(
    positions: &[Vec3],
    triangles: &[Triangle],
    side: usize,
    is_close_up: impl Fn(Triangle) -> bool,
) -> Option<Unwrapped> {
    // Welded, or each hard edge would start a new chart.
    let (place, firsts) = places(positions);
    let (close, far): (Vec<usize>, Vec<usize>) = (0..triangles.len()).partition(|&index| is_close_up(triangles[index]));
    let area = |group: &[usize]| -> f32 {
        group.iter().map(|&index| area_vector(corners(positions, triangles[index])).norm() / 2.0).sum()
    };
    let affordable = CLOSE_UP.1 / (1.0 - CLOSE_UP.1) * area(&far) / area(&close).max(1e-20);
    let zoom = affordable.sqrt().clamp(1.0, CLOSE_UP.0);
    let options = uvunwrap::Options {
        // Flattening a chart costs by the square of its size.
        max_chart_area: (area(&far) + zoom * zoom * area(&close)) * (CHART_TRIANGLES / triangles.len() as f32),
        density: uvunwrap::Density::Auto { page_size: side as u32 },
        padding: if side >= 256 { 2 } else { 1 },
        packing: uvunwrap::Packing::Fast,
        ..uvunwrap::Options::default()
    };
    let groups: Vec<_> = [(far, 1.0), (close, zoom)].into_iter().filter(|(group, _)| !group.is_empty()).collect();
    let buffers = |(group, zoom): &(Vec<usize>, f32)| {
        let points: Vec<[f32; 3]> = firsts.iter().map(|&first| (positions[first as usize] * *zoom).into()).collect();
        (points, Vec::from_iter(group.iter().flat_map(|&index| corners(&place, triangles[index]))))
    };
    let buffers: Vec<_> = groups.iter().map(buffers).collect();
    let meshes: Vec<_> = buffers.iter().map(|(points, indices)| uvunwrap::MeshInput::new(points, indices)).collect();
    let atlas = uvunwrap::generate(&meshes, &options).ok().filter(|atlas| atlas.page_count <= 1)?;

    // For each corner: its old vertex, and its mesh and vertex in the atlas.
    let mut origins = vec![(0, 0, 0); 3 * triangles.len()];
    for (number, ((group, _), mesh)) in groups.iter().zip(&atlas.meshes).enumerate() {
        for (corner, &new) in group.iter().flat_map(|&index| 3 * index..3 * index + 3).zip(&mesh.indices) {
            origins[corner] = (triangles.as_flattened()[corner], number, new as usize);
        }
    }
    let (numbers, firsts) = number_alike(origins.iter());
    let vertices = || firsts.iter().map(|&corner| origins[corner as usize]);
    Some(Unwrapped {
        originals: vertices().map(|(old, ..)| old).collect(),
        uvs: vertices().map(|(_, mesh, new)| atlas.meshes[mesh].vertices[new].uv.into()).collect(),
        triangles: numbers.as_chunks().0.to_vec(),
    })
}
