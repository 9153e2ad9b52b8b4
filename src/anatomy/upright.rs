//! The parts of an animal that does not stand on four legs: a bird, a crouching hopper, or one that sits or lies.

use super::torso::Torso;
use crate::lists::{Lists, largest, min_by_key, quantile};
use crate::math::{Bounds, Vec3, ramp};
use crate::mesh::surface::{Point, Surface};

/// Height over length: from an animal whose head lies ahead of its body to one whose head is on top.
const UPRIGHTNESS: (f32, f32) = (0.3, 1.2);
/// From the middle of the body (0) to the crown (1): where a throat is looked for, and where one is taken to be.
const THROAT: std::ops::Range<usize> = 6..17;
const USUAL_THROAT: usize = 13;
const SLICES: usize = 20;
const HEAD_SWELL: f32 = 1.06;

pub struct Upright {
    pub torso: Torso,
    /// The way from the body to the head.
    pub outward: Vec3,
    pub neck: Vec3,
    pub head: Vec3,
    pub nose: Vec3,
}

/// Wings and arms are no part of the trunk or the head, so the points that are `in_arms` are passed over.
pub fn find(surface: &Surface, in_arms: &[bool]) -> Upright {
    let trunk = || surface.all().filter(|&point| !in_arms[point]);
    let places = || trunk().map(|point| surface.points[point]);
    let (size, centre) = (Bounds::of(places()).size(), surface.centre(trunk()).unwrap_or_default());
    let upright = ramp(size.z / size.x.max(1e-9), UPRIGHTNESS.0, UPRIGHTNESS.1);
    let toward_head = Vec3::new(1.0 - 0.7 * upright, 0.0, 0.3 + 0.7 * upright).normalize();
    let radius = quantile(places().map(|point| (point - centre).norm()), 0.2).max(surface.step);
    // Ears are thin, so they count for little in a quantile.
    let reach = quantile(places().map(|point| (point - centre).dot(&toward_head)), 0.985).max(surface.step);
    let slice_of = |point: Point| {
        let along = (surface.points[point] - centre).dot(&toward_head) / reach * SLICES as f32;
        (0.0..SLICES as f32).contains(&along).then_some((along as u32, point))
    };
    let slices = Lists::grouped(SLICES, &trunk().filter_map(slice_of).collect::<Vec<_>>());
    let middle = |slice: usize| {
        surface
            .centre(slices.of(slice).iter().copied())
            .unwrap_or(centre + toward_head * reach * slice as f32 / SLICES as f32)
    };
    let width = |slice: usize| {
        let middle = middle(slice);
        quantile(slices.of(slice).iter().map(|&point| (surface.points[point] - middle).norm()), 0.5)
    };
    let widths: Vec<f32> = (0..SLICES).map(width).collect();
    let narrows = THROAT.filter(|&slice| largest(widths[slice..].iter().copied()) > HEAD_SWELL * widths[slice]);
    let throat = min_by_key(narrows, |&slice| widths[slice]).unwrap_or(USUAL_THROAT);
    let (head, neck) = (middle(throat), centre.lerp(&middle(throat / 2), 0.5).lerp(&middle(throat), 0.45));
    let skull = places().filter(|point| (point - head).dot(&toward_head) > -surface.step);
    let nose = min_by_key(skull, |point| (point.y - head.y).abs() - point.x).unwrap_or(head);
    Upright {
        torso: Torso { centre, radius, backs: [centre.z + radius; 2], shell: None },
        outward: toward_head,
        neck,
        head,
        nose,
    }
}
