//! The parts of an animal that does not stand on four legs: a bird, a crouching hopper, or one that sits or lies.

use super::limbs::{self, Limb};
use super::torso::Torso;
use crate::lists::{Lists, largest, least, quantile};
use crate::math::{Bounds, Vec3, ramp};
use crate::mesh::surface::{Point, Surface};

/// As shares of the whole height: how near the ground a foot is, and how long a leg is at least.
const NEAR_GROUND: f32 = 0.12;
const SHORTEST_LEG: f32 = 0.025;
/// As a share of the diagonal: a limb that is broader from front to back is a wing.
const BROADEST_LEG: f32 = 0.16;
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

/// Left, then right: two limbs that stand side by side on the ground.
pub fn two_legs(surface: &Surface) -> Option<[Limb; 2]> {
    let (bounds, centre) = (surface.bounds(), surface.centre(surface.all())?);
    let height = bounds.size().z;
    let tips = limbs::tips(surface)
        .into_iter()
        .filter(|tip| surface.points[tip.point].z < bounds.low.z + NEAR_GROUND * height);
    let feet: Vec<Point> = tips.filter(|tip| tip.rise > SHORTEST_LEG * height).take(4).map(|tip| tip.point).collect();
    let pairs =
        feet.iter().flat_map(|&left| feet.iter().map(move |&right| [left, right])).filter(|pair| pair[0] != pair[1]);
    // Legs meet under the middle of the body, where a tail does not.
    let oddness = |legs: &[Limb; 2]| {
        let [left, right] = legs.each_ref().map(|leg| leg.root(surface) - centre);
        let breadth = largest(
            legs.iter().map(|leg| Bounds::of(leg.band(surface, 0.5, 0.8).map(|point| surface.points[point])).size().x),
        );
        let is_pair = left.y < 0.0
            && right.y > 0.0
            && breadth < BROADEST_LEG * bounds.diagonal()
            && legs.iter().all(|leg| leg.length() > SHORTEST_LEG * height);
        if is_pair {
            ((left + right).xy().norm() / 2.0 + (left.x - right.x).abs()) / (0.25 * bounds.diagonal())
        } else {
            f32::INFINITY
        }
    };
    let leftmost_first = pairs.filter(|&[left, right]| surface.points[left].y < surface.points[right].y);
    least(leftmost_first.filter_map(|pair| limbs::grow(surface, &pair).try_into().ok()), oddness)
        .filter(|legs| oddness(legs) < 1.0)
}

pub fn find(surface: &Surface) -> Upright {
    let (size, centre) = (surface.bounds().size(), surface.centre(surface.all()).unwrap_or_default());
    let upright = ramp(size.z / size.x.max(1e-9), UPRIGHTNESS.0, UPRIGHTNESS.1);
    let toward_head = Vec3::new(1.0 - 0.7 * upright, 0.0, 0.3 + 0.7 * upright).normalize();
    let radius = quantile(surface.points.iter().map(|point| (point - centre).norm()), 0.2).max(surface.step);
    // Ears are thin, so they count for little in a quantile.
    let reach =
        quantile(surface.points.iter().map(|point| (point - centre).dot(&toward_head)), 0.985).max(surface.step);
    let slice_of = |point: Point| {
        let along = (surface.points[point] - centre).dot(&toward_head) / reach * SLICES as f32;
        (0.0..SLICES as f32).contains(&along).then_some((along as u32, point))
    };
    let slices = Lists::grouped(SLICES, &surface.all().filter_map(slice_of).collect::<Vec<_>>());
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
    let throat = least(narrows, |&slice| widths[slice]).unwrap_or(USUAL_THROAT);
    let (head, neck) = (middle(throat), centre.lerp(&middle(throat / 2), 0.5).lerp(&middle(throat), 0.45));
    let skull = surface.points.iter().copied().filter(|point| (point - head).dot(&toward_head) > -surface.step);
    let nose = least(skull, |point| (point.y - head.y).abs() - point.x).unwrap_or(head);
    Upright { torso: Torso { centre, radius, backs: [centre.z + radius; 2] }, outward: toward_head, neck, head, nose }
}
