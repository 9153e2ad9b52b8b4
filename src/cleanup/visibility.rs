//! How much of each triangle shows from outside.

use rayon::prelude::*;

use crate::math::{Bounds, Triangle, Vec2, Vec3, area_vector, corners, perpendicular, unit_or};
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

/// The mesh as it shows from both ends of one line.
struct View {
    line: Vec3,
    /// For each vertex, its place in the picture and how far along the line it lies, in pixels.
    projected: Vec<(Vec2, f32)>,
    /// For each pixel, the outermost surface from the line's far end and from its near one.
    outermost: Vec<[Hit; 2]>,
}

#[derive(Clone, Copy)]
struct Hit {
    /// Toward the eye.
    reach: f32,
    triangle: u32,
}

/// Takes positions to pixels about the middle of the picture.
struct Camera {
    centre: Vec3,
    pixels_per_unit: f32,
}

impl Camera {
    fn framing(positions: &[Vec3]) -> Self {
        let bounds = Bounds::of(positions.iter().copied());
        Self { centre: bounds.centre(), pixels_per_unit: SIDE as f32 / bounds.diagonal().max(1e-20) }
    }

    fn view(&self, line: Vec3, positions: &[Vec3], triangles: &[Triangle]) -> View {
        let across = perpendicular(line);
        let down = line.cross(&across);
        let from_centre = positions.iter().map(|position| (position - self.centre) * self.pixels_per_unit);
        let projected: Vec<(Vec2, f32)> = from_centre
            .map(|point| {
                (Vec2::new(point.dot(&across), point.dot(&down)).add_scalar(SIDE as f32 / 2.0), point.dot(&line))
            })
            .collect();
        let mut outermost = vec![[Hit { reach: f32::NEG_INFINITY, triangle: 0 }; 2]; SIDE * SIDE];
        for (&triangle, index) in triangles.iter().zip(0u32..) {
            let [a, b, c] = corners(&projected, triangle);
            let lead = FRONT_LEAD.copysign((b.0 - a.0).perp(&(c.0 - a.0)));
            raster::fill([a.0, b.0, c.0], SIDE, SIDE, |pixel, [wa, wb, wc]| {
                let depth = a.1 * wa + b.1 * wb + c.1 * wc + lead;
                for (hit, reach) in outermost[pixel].iter_mut().zip([depth, -depth]) {
                    if reach > hit.reach {
                        *hit = Hit { reach, triangle: index };
                    }
                }
            });
        }
        View { line, projected, outermost }
    }
}

/// The 13 lines through a cube's faces, edges and corners. Slightly askew, since the faces of boxy models would be edge-on.
fn lines() -> [Vec3; 13] {
    std::array::from_fn(|i| {
        let exact = Vec3::new((i / 9) as f32, (i / 3 % 3) as f32, (i % 3) as f32).add_scalar(-1.0);
        (exact + Vec3::new(0.07, 0.11, 0.05)).normalize()
    })
}

/// For each triangle, how much of it shows from 26 directions.
pub fn look(positions: &[Vec3], triangles: &[Triangle]) -> Vec<Seen> {
    let (camera, lines) = (Camera::framing(positions), lines());
    let views: Vec<Vec<[u32; 2]>> =
        lines.par_iter().map(|&line| camera.view(line, positions, triangles).into_triangles()).collect();
    let faces: Vec<Vec3> =
        triangles.iter().map(|&t| area_vector(corners(positions, t).map(|p| p * camera.pixels_per_unit))).collect();
    let possible = faces.iter().map(|face| lines.iter().map(|line| face.dot(line).abs() / 2.0).sum());
    let mut seen: Vec<Seen> = possible.map(|possible| Seen { possible, ..Seen::default() }).collect();
    for (line, view) in lines.iter().zip(views) {
        for (triangle, toward) in view.into_iter().flat_map(|ends| ends.into_iter().zip([*line, -line])) {
            let seen = &mut seen[triangle as usize];
            *(if faces[triangle as usize].dot(&toward) > 0.0 { &mut seen.front } else { &mut seen.back }) += 1.0;
        }
    }
    seen
}

/// For each triangle, whether its front is outermost from some direction. It also judges those smaller than a pixel.
pub fn exposed(positions: &[Vec3], triangles: &[Triangle]) -> Vec<bool> {
    let camera = Camera::framing(positions);
    let normals: Vec<Vec3> =
        triangles.iter().map(|&t| unit_or(area_vector(corners(positions, t)), Vec3::zeros())).collect();
    let from_each = lines().into_par_iter().map(|line| {
        let view = camera.view(line, positions, triangles);
        Vec::from_iter(triangles.iter().zip(&normals).map(|(&triangle, &normal)| view.shows(triangle, normal)))
    });
    let from_each: Vec<Vec<bool>> = from_each.collect();
    (0..triangles.len()).map(|index| from_each.iter().any(|shown| shown[index])).collect()
}

impl View {
    /// The two outermost triangles of each pixel that has any.
    fn into_triangles(self) -> Vec<[u32; 2]> {
        let covered = self.outermost.into_iter().filter(|[hit, _]| hit.reach.is_finite());
        covered.map(|hits| hits.map(|hit| hit.triangle)).collect()
    }

    fn shows(&self, triangle: Triangle, normal: Vec3) -> bool {
        /// A face that is turned further away than this cosine has no sure depth.
        const FACING: f32 = 0.6;
        /// In pixels, for the depth that such a face has within one.
        const LEEWAY: f32 = 1.0;
        let [a, b, c] = corners(&self.projected, triangle);
        let (middle, depth) = ((a.0 + b.0 + c.0) / 3.0, (a.1 + b.1 + c.1) / 3.0);
        let [x, y] = [middle.x, middle.y].map(|pixels| (pixels as usize).min(SIDE - 1));
        let [far, near] = self.outermost[y * SIDE + x];
        let facing = normal.dot(&self.line);
        facing > FACING && depth > far.reach - LEEWAY || facing < -FACING && -depth > near.reach - LEEWAY
    }
}
