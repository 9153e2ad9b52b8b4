//! Finds what a model stands on: a ground plane or a plinth.

use crate::figure::Pieces;
use crate::lists::{largest, least};
use crate::math::{Bounds, Triangle, Vec3, area_vector, corners, perpendicular};

/// Gives a point's height along `up` as its Z.
fn upright(up: Vec3) -> impl Fn(&Vec3) -> Vec3 + Copy {
    let across = perpendicular(up);
    move |p| Vec3::new(p.dot(&across), p.dot(&up.cross(&across)), p.dot(&up))
}

/// For each piece, whether all the rest stands on it: a sheet on any side, or a low block underneath.
pub fn loose(positions: &[Vec3], triangles: &[Triangle], pieces: &Pieces, up: Vec3) -> Vec<bool> {
    let width = |vertices: &[u32]| Bounds::of(vertices.iter().map(|&v| positions[v as usize])).diagonal();
    let widths: Vec<f32> = pieces.vertices().iter().map(width).collect();
    let whole = Bounds::of(positions.iter().copied()).diagonal();
    let mut wide: Vec<usize> = (0..pieces.count).filter(|&p| pieces.count > 1 && widths[p] > 0.3 * whole).collect();
    wide.sort_by(|&a, &b| widths[b].total_cmp(&widths[a]));
    let is_ground = |piece: usize| {
        let faces = pieces.triangles.of(piece).iter().map(|&t| area_vector(corners(positions, triangles[t as usize])));
        let face = least(faces, |face| -face.norm()).and_then(|face| face.try_normalize(1e-30)).unwrap_or(up);
        [(up, 0.5), (face, 0.01), (-face, 0.01)].into_iter().any(|(up, thickest)| {
            let [base, rest] = [true, false].map(|inside| {
                let points = positions.iter().zip(&pieces.of_vertex).filter(|(_, p)| (**p as usize == piece) == inside);
                Bounds::of(points.map(|(point, _)| point).map(upright(up)))
            });
            let shared = (base.high.inf(&rest.high) - base.low.sup(&rest.low)).sup(&Vec3::zeros());
            let height = rest.size().z;
            height > 0.1 * rest.diagonal()
                && base.size().z <= thickest * height.min(base.size().xy().max())
                && base.low.z < rest.low.z + 0.1 * height
                && base.high.z < rest.low.z + 0.15 * height
                && shared.x * shared.y > 0.35 * rest.size().x * rest.size().y
        })
    };
    let mut marked = vec![false; pieces.count];
    wide.into_iter().take(4).for_each(|piece| marked[piece] = is_ground(piece));
    marked
}

/// For each triangle, whether it is part of a base that the feet are one piece with, as on a scan or a 3D print:
/// a wide, low, level top with the body well above it, and everything under that top.
pub fn fused(positions: &[Vec3], triangles: &[Triangle], up: Vec3) -> Vec<bool> {
    const LEVELS: usize = 25;
    let points: Vec<Vec3> = positions.iter().map(upright(up)).collect();
    let bounds = Bounds::of(points.iter().copied());
    let step = 0.01 * bounds.size().z;
    let top = |triangle: Triangle| (largest(corners(&points, triangle).map(|point| point.z)) - bounds.low.z) / step;
    let (mut tops, mut overhead) = ([0.0; LEVELS + 1], 0.0);
    for &triangle in triangles {
        let face = area_vector(corners(&points, triangle)) / 2.0;
        match tops.get_mut(top(triangle) as usize) {
            Some(area) if face.z > 0.97 * face.norm() => *area += face.z,
            Some(_) => {}
            None => overhead += face.z.max(0.0),
        }
    }
    // Two levels at a time, since the top may lie on the line between them.
    let level = least(0..LEVELS, |&level| -(tops[level] + tops[level + 1])).unwrap_or(0);
    let ceiling = level as f32 + 2.0;
    // A body has an underside, which a block on a wider block has not.
    let above = triangles.iter().filter(|&&triangle| top(triangle) > ceiling);
    let underside = || above.map(|&triangle| (-area_vector(corners(&points, triangle)).z / 2.0).max(0.0)).sum::<f32>();
    let is_base = overhead > 0.0 && tops[level] + tops[level + 1] > 0.8 * overhead && underside() > 0.6 * overhead;
    triangles.iter().map(|&triangle| is_base && top(triangle) <= ceiling).collect()
}
