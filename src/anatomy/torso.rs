//! The height of the back and the depth of the body, between the legs.

use crate::lists::{least, quantile};
use crate::math::{Vec2, Vec3, corners, mean};
use crate::mesh::surface::Surface;

#[derive(Debug, Clone, Copy)]
pub struct Torso {
    /// The middle of the body, halfway between the pairs of legs.
    pub centre: Vec3,
    /// Half the body's depth.
    pub radius: f32,
    /// The height of the back over the front legs, then over the rear legs.
    pub backs: [f32; 2],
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
        Self { centre: front.lerp(&rear, 0.5).xy().push((belly + back) / 2.0), radius, backs }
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
    least(spans, |(from, to)| from - to).filter(|(from, to)| to - from > surface.step)
}
