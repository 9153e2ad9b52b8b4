//! The height of the back and the depth of the body, between the legs.

use crate::lists::{min_by_key, quantile};
use crate::math::{Vec2, Vec3, corners, mean};
use crate::mesh::surface::Surface;

/// Half the waist's width over the distance between the pairs of legs. A fat pig's is about 0.35. A waist that is wider
/// than it is deep, as a tortoise's is, counts for that much more.
const SHELL_WIDTH: f32 = 0.5;
/// In radii: a shell is carried no higher off the ground.
const SHELL_CLEARANCE: f32 = 0.5;

#[derive(Debug, Clone, Copy)]
pub struct Torso {
    /// The middle of the body, halfway between the pairs of legs.
    pub centre: Vec3,
    /// Half the body's depth.
    pub radius: f32,
    /// The height of the back over the front legs, then over the rear legs.
    pub backs: [f32; 2],
    /// Half its width, if it is about as wide as it is long. Such a trunk is a shell or a ball of fleece, and is rigid.
    pub shell: Option<f32>,
}

impl Torso {
    /// `legs` are points on the four legs, near the body.
    pub fn measure(surface: &Surface, legs: [Vec3; 4]) -> Self {
        let (front, rear) = (mean([legs[0], legs[1]]), mean([legs[2], legs[3]]));
        // A little off the midline, along which a symmetric mesh has edges.
        let aside = Vec2::new(0.013, 0.037) * surface.step;
        let fallback = (front.z.min(rear.z), surface.bounds().high.z);
        let at = |share: f32| solid_span(surface, front.lerp(&rear, share).xy() + aside).unwrap_or(fallback);
        let middle = [0.35, 0.5, 0.65].map(at);
        let (belly, back) = (quantile(middle.map(|span| span.0), 0.5), quantile(middle.map(|span| span.1), 0.5));
        let radius = ((back - belly) / 2.0).max(surface.step);
        // Over the legs, the line may run on into a neck, a hump or a tail, or miss the body.
        let backs = [0.05, 0.95].map(|share| at(share).1.clamp(back - 0.5 * radius, back + 0.35 * radius));
        let centre = front.lerp(&rear, 0.5).xy().push((belly + back) / 2.0);
        let waist = surface
            .points
            .iter()
            .filter(|point| (point.x - centre.x).abs() < surface.step && (belly..back).contains(&point.z));
        let half_width = quantile(waist.map(|point| (point.y - centre.y).abs()), 0.9);
        let is_low = belly - surface.bounds().low.z < SHELL_CLEARANCE * radius;
        let shell = Some(half_width)
            .filter(|_| is_low)
            .filter(|&half| half * (half / radius).max(1.0) > SHELL_WIDTH * (front.x - rear.x).abs());
        Self { centre, radius, backs, shell }
    }

    /// What the animal's size is measured by: the back at the shoulders, or the top of a shell.
    pub fn height(&self) -> f32 {
        if self.shell.is_some() { self.centre.z + self.radius } else { self.backs[0] }
    }
}

/// The longest stretch of the upright line through `at` that lies inside the surface.
fn solid_span(surface: &Surface, at: Vec2) -> Option<(f32, f32)> {
    let crossing = |&triangle| {
        let [a, b, c]: [Vec3; 3] = corners(&surface.points, triangle);
        let weights = [(b, c), (c, a), (a, b)].map(|(from, to)| (from.xy() - at).perp(&(to.xy() - at)));
        let total: f32 = weights.iter().sum();
        let inside = weights.iter().all(|weight| weight * total.signum() > 0.0);
        inside.then(|| ((a.z * weights[0] + b.z * weights[1] + c.z * weights[2]) / total, total.signum() as i32))
    };
    let mut crossings: Vec<(f32, i32)> = surface.web.triangles.iter().filter_map(crossing).collect();
    crossings.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut spans, mut depth, mut entered) = (Vec::new(), 0, 0.0);
    for &(z, direction) in &crossings {
        if depth == 0 {
            entered = z;
        }
        depth += direction;
        if depth == 0 {
            spans.push((entered, z));
        }
    }
    if depth != 0 {
        // An open sheet, such as a mane, was crossed.
        spans.push((entered, crossings.last()?.0));
    }
    min_by_key(spans, |(from, to)| from - to).filter(|(from, to)| to - from > surface.step)
}
