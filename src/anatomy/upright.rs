//! The parts of an animal that does not stand on four legs: a bird, a crouching hopper, or one that sits or lies.

use super::figure::Rings;
use super::torso::Torso;
use crate::lists::{Lists, largest, min_by_key, quantile};
use crate::math::{Bounds, Vec3, ramp, unit_or};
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
    /// With a neck that curves: how far each point is along it, as `regions::along_neck` takes that.
    pub long_neck: Option<Vec<f32>>,
}

/// Wings and arms are no part of the trunk or the head, so the points that are `in_arms` are passed over.
pub fn find(surface: &Surface, in_arms: &[bool], is_bird: bool) -> Upright {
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
    let torso = Torso { centre, radius, backs: [centre.z + radius; 2], shell: None };
    match is_bird.then(|| long_neck(surface, nose, radius)).flatten() {
        Some(([neck, head], progress)) => {
            Upright { torso, outward: unit_or(head - neck, toward_head), neck, head, nose, long_neck: Some(progress) }
        }
        None => Upright {
            torso,
            outward: (toward_head + unit_or(head - neck, toward_head)).normalize(),
            neck,
            head,
            nose,
            long_neck: None,
        },
    }
}

impl Upright {
    /// A `nose` that is not on the head that was found shows that to be something else, such as a raised tail.
    pub fn with_nose(self, nose: Vec3) -> Self {
        /// As shares of the way from the nose to the middle of the trunk.
        const SKULL: f32 = 0.5;
        const NECK: f32 = 0.75;
        if (nose - self.nose).norm() < (self.head - self.nose).norm() {
            return self;
        }
        let [head, neck] = [SKULL, NECK].map(|share| nose.lerp(&self.torso.centre, share));
        Self { outward: unit_or(head - neck, self.outward), neck, head, nose, long_neck: None, ..self }
    }

    /// An ape's waist may be narrower than its neck, but its head is what lies above its `shoulders`.
    pub fn above(self, surface: &Surface, shoulders: Vec3) -> Self {
        /// As shares of the way from the armpits to the crown.
        const NECK: f32 = 0.4;
        const SKULL: f32 = 0.62;
        let height = |share: f32| shoulders.z + share * (surface.bounds().high.z - shoulders.z);
        let lowest = height(SKULL);
        let skull = || surface.all().filter(|&point| surface.points[point].z > lowest);
        let Some(head) = surface.centre(skull()).map(|centre| centre.xy().push(lowest)) else { return self };
        let nose = min_by_key(skull().map(|point| surface.points[point]), |point| (point.y - head.y).abs() - point.x);
        let neck = head.lerp(&shoulders, 0.5).xy().push(height(NECK));
        Self { outward: unit_or(head - neck, Vec3::z()), neck, head, nose: nose.unwrap_or(head), ..self }
    }
}

/// The base and the top of a neck like a duck's or a swan's, which is narrow all along and so has no one throat.
fn long_neck(surface: &Surface, nose: Vec3, radius: f32) -> Option<([Vec3; 2], Vec<f32>)> {
    /// In trunk radii: the neck has met the breast where it is this thick, and is at least this far from the beak then.
    const BREAST: f32 = 0.62;
    const SHORTEST: f32 = 1.9;
    /// A head with its beak is this many times as long as the neck's radius, and at most this share of the way.
    const HEAD_LENGTH: (f32, f32) = (5.0, 0.62);
    let from_nose = surface.distances([surface.nearest(nose)], |_| true);
    let rings = Rings::new(surface, &from_nose, |_| true);
    let thickness = |distance: f32| rings.at(distance).map_or(f32::INFINITY, |ring| ring.radius);
    let length = (1..).map(|steps| steps as f32 * surface.step).find(|&far| thickness(far) > BREAST * radius)?;
    let skull = (HEAD_LENGTH.0 * thickness(0.75 * length)).min(HEAD_LENGTH.1 * length);
    let (joints, start) = ([rings.at(length)?.centre, rings.at(skull)?.centre], length + BREAST * radius);
    (length > SHORTEST * radius)
        .then(|| (joints, from_nose.iter().map(|far| (start - far) / (start - skull)).collect()))
}
