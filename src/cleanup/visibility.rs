//! How much of each triangle shows from outside.

use rayon::prelude::*;

use crate::math::{Bounds, Triangle, Vec2, Vec3, area_vector, corners, perpendicular};
use crate::raster;

const SIDE: usize = 200;
/// In pixels. Of two faces that lie back to back, the one that faces the eye is the one seen.
const FRONT_LEAD: f32 = 0.01;

/// In pixels, summed over all views.
#[derive(Debug, Clone, Copy, Default)]
pub struct Seen {
    pub front: f32,
    pub back: f32,
    /// What either side would show with nothing in the way.
    pub possible: f32,
}

impl std::iter::Sum for Seen {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        all.fold(Self::default(), |a, b| Self {
            front: a.front + b.front,
            back: a.back + b.back,
            possible: a.possible + b.possible,
        })
    }
}

/// Looks along 13 lines through a cube's faces, edges and corners, from both ends.
pub fn look(positions: &[Vec3], triangles: &[Triangle]) -> Vec<Seen> {
    let bounds = Bounds::of(positions.iter().copied());
    let (centre, pixels_per_unit) = (bounds.centre(), SIDE as f32 / bounds.diagonal().max(1e-20));
    // Slightly askew, since the faces of boxy models would be edge-on.
    let line = |i: i32| {
        (Vec3::new((i / 9 - 1) as f32, (i / 3 % 3 - 1) as f32, (i % 3 - 1) as f32) + Vec3::new(0.07, 0.11, 0.05))
            .normalize()
    };
    let lines: Vec<Vec3> = (0..13).map(line).collect();
    let draw = |line: &Vec3| {
        let across = perpendicular(*line);
        let down = line.cross(&across);
        let project = |position: &Vec3| {
            let from_centre = (position - centre) * pixels_per_unit;
            (
                Vec2::new(from_centre.dot(&across), from_centre.dot(&down)).add_scalar(SIDE as f32 / 2.0),
                from_centre.dot(line),
            )
        };
        let projected: Vec<(Vec2, f32)> = positions.iter().map(project).collect();
        // The outermost triangle from either end of the line.
        let mut ends = vec![[(f32::NEG_INFINITY, 0); 2]; SIDE * SIDE];
        for (&triangle, index) in triangles.iter().zip(0u32..) {
            let [a, b, c] = corners(&projected, triangle);
            let lead = FRONT_LEAD.copysign((b.0 - a.0).perp(&(c.0 - a.0)));
            raster::fill([a.0, b.0, c.0], SIDE, SIDE, |pixel, [wa, wb, wc]| {
                let depth = a.1 * wa + b.1 * wb + c.1 * wc + lead;
                for (end, reach) in ends[pixel].iter_mut().zip([depth, -depth]) {
                    if reach > end.0 {
                        *end = (reach, index);
                    }
                }
            });
        }
        ends.into_iter().filter(|[end, _]| end.0.is_finite()).map(|ends| ends.map(|end| end.1)).collect::<Vec<_>>()
    };
    let views: Vec<Vec<[u32; 2]>> = lines.par_iter().map(draw).collect();
    let faces: Vec<Vec3> =
        triangles.iter().map(|&t| area_vector(corners(positions, t).map(|p| p * pixels_per_unit))).collect();
    let possible =
        |face: &Vec3| Seen { possible: lines.iter().map(|line| face.dot(line).abs() / 2.0).sum(), ..Seen::default() };
    let mut seen: Vec<Seen> = faces.iter().map(possible).collect();
    for (line, view) in lines.iter().zip(views) {
        for (triangle, toward) in view.into_iter().flat_map(|ends| ends.into_iter().zip([*line, -line])) {
            let seen = &mut seen[triangle as usize];
            *(if faces[triangle as usize].dot(&toward) > 0.0 { &mut seen.front } else { &mut seen.back }) += 1.0;
        }
    }
    seen
}
