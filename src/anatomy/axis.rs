//! Finds the two ends of the body's axis: the head and the tail.

use super::torso::Torso;
use crate::lists::{Lists, largest, min_by_key, quantile};
use crate::math::{Vec3, ramp, unit_or};
use crate::mesh::surface::{Point, Surface};

/// Horns and tusks may reach farther forward than the nose, but not on the midline, and antlers are higher.
const OFF_MIDLINE_PENALTY: f32 = 0.8;
const HEIGHT_PENALTY: f32 = 0.15;
/// The skull's share of the way from the nose to the base of the neck: on a slender neck, and on one as thick as the
/// body, where the ears lie far back.
const SKULL_SHARES: (f32, f32) = (0.46, 0.6);
/// The neck's radius in body radii, from slender to thick.
const NECK_GIRTHS: (f32, f32) = (0.45, 0.8);
/// In body radii.
const LONGEST_SKULL: f32 = 2.0;
const WIDEST_NECK: f32 = 1.25;
/// A share of the way from the base of the neck to the nose.
const SHORTEST_NECK: f32 = 0.33;
/// A sine and a tangent: on a neck that is steeper than the first, the muzzle dips by the second at least.
const UPRIGHT_NECK: f32 = 0.9;
const MUZZLE_DIP: f32 = 0.25;
/// A head this much wider than the neck behind it marks the throat.
const HEAD_SWELL: f32 = 1.12;
/// Near the rump, a ring this many times as wide as the tail so far, or this many body radii, is the body.
const TAIL_FLARE: f32 = 2.6;
const WIDEST_TAIL: f32 = 0.75;
/// In body radii from the spine over the hips: what is near the rump, and what is within it.
const NEAR_RUMP: f32 = 1.7;
const IN_RUMP: f32 = 0.7;

/// The joint at the back of the skull, and the nose.
pub fn head(surface: &Surface, is_leg: &[bool], neck: Vec3, torso: &Torso) -> (Vec3, Vec3) {
    let forwardness = |p: Vec3| p.x - OFF_MIDLINE_PENALTY * (p.y - neck.y).abs() - HEIGHT_PENALTY * p.z;
    let nose = min_by_key(surface.all().filter(|&point| !is_leg[point]), |&point| -forwardness(surface.points[point]))
        .unwrap_or(0);
    let from_nose = surface.distances([nose], |point| !is_leg[point]);
    let collar = surface
        .all()
        .filter(|&point| from_nose[point].is_finite() && (surface.points[point] - neck).norm() < 1.2 * torso.radius);
    let to_neck = quantile(collar.map(|point| from_nose[point]), 0.4).max((surface.points[nose] - neck).norm());
    let ring = |share: f32| {
        let length = (share * to_neck).min(LONGEST_SKULL * torso.radius);
        // Horns are as far from the nose as the neck is, but they lie off the way to it.
        let way = unit_or(neck - surface.points[nose], -Vec3::x());
        let is_on_the_way =
            |point: Point| (surface.points[point] - neck).cross(&way).norm() < WIDEST_NECK * torso.radius;
        let points: Vec<Point> = surface
            .all()
            .filter(|&point| (from_nose[point] - length).abs() < surface.step && is_on_the_way(point))
            .collect();
        let centre = surface.centre(points.iter().copied()).unwrap_or(neck.lerp(&surface.points[nose], 1.0 - share));
        (centre, quantile(points.iter().map(|&point| (surface.points[point] - centre).norm()), 0.5))
    };
    let thickness = ramp(ring(0.6).1 / torso.radius, NECK_GIRTHS.0, NECK_GIRTHS.1);
    let head = ring(SKULL_SHARES.0 + thickness * (SKULL_SHARES.1 - SKULL_SHARES.0)).0;
    let throat = throat(surface, is_leg, neck, head).filter(|throat| (throat - neck).norm() < (head - neck).norm());
    let (head, way) = (throat.unwrap_or(head), surface.points[nose] - neck);
    let (mut head, nose) =
        (head + way * (SHORTEST_NECK - (head - neck).norm() / way.norm()).max(0.0), surface.points[nose]);
    // A small head is soon passed, and the ring then lies some way down the neck.
    if unit_or(head - neck, Vec3::x()).z > UPRIGHT_NECK {
        head.z = head.z.max(nose.z + MUZZLE_DIP * (nose.x - head.x));
    }
    (head, nose)
}

/// The way that a neck leaves the body.
pub fn outward(neck: Vec3, head: Vec3) -> Vec3 {
    unit_or(unit_or(head - neck, Vec3::x()) + 0.7 * Vec3::x(), Vec3::x())
}

/// Where the neck is narrowest, if the head beyond is clearly wider. A toy's head is larger than any skull.
fn throat(surface: &Surface, is_leg: &[bool], neck: Vec3, head: Vec3) -> Option<Vec3> {
    const SLICES: usize = 40;
    let (along, thickness) = (outward(neck, head), 1.5 * surface.step);
    let slice = |point: Point| {
        let past = (surface.points[point] - neck).dot(&along) / thickness;
        (!is_leg[point] && (0.0..SLICES as f32).contains(&past)).then_some((past as u32, point))
    };
    let slices = Lists::grouped(SLICES, &surface.all().filter_map(slice).collect::<Vec<_>>());
    // By the median, which ears and horns do not sway.
    let width = |slice: &[Point]| quantile(slice.iter().map(|&point| (surface.points[point].y - neck.y).abs()), 0.5);
    let widths: Vec<f32> = slices.iter().map(width).collect();
    let before_head = (((head - neck).dot(&along) / thickness) as usize).min(SLICES - 2);
    let narrowest = min_by_key(0..before_head, |&slice| widths[slice])?;
    let swells = widths[narrowest..=before_head + 1].iter().any(|&width| width > HEAD_SWELL * widths[narrowest]);
    surface.centre(slices.of(narrowest).iter().copied()).filter(|_| swells)
}

/// Follows rings from the tip inward, until they reach the rump. Without a tail the three joints coincide.
pub fn tail(surface: &Surface, is_leg: &[bool], rump: Vec3, torso: &Torso) -> [Vec3; 3] {
    const RINGS: usize = 200;
    let waist = surface.all().filter(|&point| {
        let offset = surface.points[point] - torso.centre;
        offset.x.abs() < surface.step && offset.norm() < 1.3 * torso.radius
    });
    let from_waist = surface.distances(waist, |point| !is_leg[point]);
    // Reached by way of the rump, which rules out antlers that sweep back over it.
    let behind = |point: Point| {
        !is_leg[point] && (surface.points[point].x < torso.centre.x || from_waist[point] > 1.5 * torso.radius)
    };
    let start =
        min_by_key(surface.all().filter(|&point| !is_leg[point]), |&point| (surface.points[point] - rump).norm());
    let from_rump = surface.distances(start, |point| behind(point) && from_waist[point] > surface.step);
    let reached = || surface.all().filter(|&point| from_rump[point].is_finite() && from_waist[point].is_finite());
    let tip = min_by_key(reached(), |&point| (surface.points[point].y - rump.y).abs() - from_waist[point]);
    let from_tip = surface.distances(tip, |point| !is_leg[point]);
    let band = 1.5 * surface.step;
    let banded: Vec<(u32, Point)> = reached()
        .map(|point| ((from_tip[point] / band) as u32, point))
        .filter(|pair| (pair.0 as usize) < RINGS)
        .collect();
    let (mut path, mut widest) = (Vec::new(), band);
    for ring in Lists::grouped(RINGS, &banded).iter() {
        let Some(centre) = surface.centre(ring.iter().copied()) else { continue };
        let width = largest(ring.iter().map(|&point| (surface.points[point] - centre).norm()));
        let from_rump = (centre - rump).norm() / torso.radius;
        if from_rump < IN_RUMP || from_rump < NEAR_RUMP && width > (WIDEST_TAIL * torso.radius).min(TAIL_FLARE * widest)
        {
            break;
        }
        widest = if from_rump < NEAR_RUMP && path.len() > 2 { widest } else { widest.max(width) };
        path.push(centre);
    }
    match path.len() {
        0..3 => [rump - Vec3::x() * torso.radius; 3],
        count => [count - 1, 2 * (count - 1) / 3, (count - 1) / 3].map(|ring| path[ring]),
    }
}
