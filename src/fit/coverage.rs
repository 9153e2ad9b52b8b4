//! How much of an animal's outside is missing from a reduced mesh.

use rayon::prelude::*;

use crate::math::{Bounds, Triangle, Vec2, Vec3, area_vector, corners, perpendicular};
use crate::raster;

const SIDE: usize = 160;
/// A face this far behind the original, as a share of the diagonal, is one seen through a hole.
const DEPTH_SLACK: f32 = 0.02;
/// Slightly askew, since the faces of boxy models would be edge-on.
const LINES: [[f32; 3]; 3] = [[1.0, 0.3, 0.2], [0.2, 1.0, 0.3], [0.3, 0.2, 1.0]];

/// The share of `original`, as seen from all around, at which `reduced` shows no front. Both are clockwise.
pub fn lost(positions: &[Vec3], original: &[Triangle], reduced: &[Triangle]) -> f32 {
    let bounds = Bounds::of(original.as_flattened().iter().map(|&vertex| positions[vertex as usize]));
    let diagonal = bounds.diagonal().max(1e-20);
    let view = |toward: &Vec3| {
        let across = perpendicular(*toward);
        let depths = |triangles: &[Triangle]| {
            let mut depths = vec![f32::NEG_INFINITY; SIDE * SIDE];
            for face in triangles.iter().map(|&t| corners(positions, t).map(|p| (p - bounds.centre()) / diagonal)) {
                if area_vector(face).dot(toward) < 0.0 {
                    let flat = face.map(|p| Vec2::new(p.dot(&across), p.dot(&toward.cross(&across))).add_scalar(0.5));
                    let [a, b, c] = face.map(|point| point.dot(toward));
                    raster::fill(flat.map(|point| point * SIDE as f32), SIDE, SIDE, |pixel, [wa, wb, wc]| {
                        depths[pixel] = depths[pixel].max(a * wa + b * wb + c * wc);
                    });
                }
            }
            depths
        };
        let shown = depths(original).into_iter().zip(depths(reduced)).filter(|(was, _)| was.is_finite());
        shown.fold((0, 0), |(lost, all), (was, is)| (lost + usize::from(is < was - DEPTH_SLACK), all + 1))
    };
    let views: Vec<Vec3> =
        LINES.iter().map(|&line| Vec3::from(line).normalize()).flat_map(|line| [line, -line]).collect();
    let (lost, all) = views.par_iter().map(view).reduce(|| (0, 0), |a, b| (a.0 + b.0, a.1 + b.1));
    lost as f32 / all.max(1) as f32
}
