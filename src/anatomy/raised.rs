//! The joints of a leg that is raised off the ground. Height says nothing of where they are, since the leg may be
//! folded any way. But each is as far along the skin from the toe as it is in the leg that stands beside it.

use super::landmarks::LegLandmarks;
use super::limbs::Limb;
use crate::lists::min_by_key;
use crate::math::{Vec3, unit_or};
use crate::mesh::surface::{Point, Surface};

/// In leg heights: a paw this far above its partner is off the ground.
pub const LIFTED: f32 = 0.06;
/// In leg heights: no part of a paw is this far from another.
pub const PAW_REACH: f32 = 0.45;
/// In leg heights: a knee that juts this far out of the leg's line is folded.
const FOLDED: f32 = 0.05;
/// How many rings a leg is cut into, over the length of its height.
const RINGS: usize = 40;
/// Shares of the way from the knee up: so far a leg follows nothing else, and so far rings around it miss the body.
const CLEAR_OF_BODY: f32 = 0.55;
const LAST_RING: f32 = 0.8;

pub fn is_raised(own: &LegLandmarks, other: &LegLandmarks) -> bool {
    own.paw.z - other.paw.z >= LIFTED * other.height()
}

/// Whether `point` is on the half of a raised leg's forearm or shin that is clear of the body, or about its knee.
pub fn is_about_knee(leg: &LegLandmarks, point: Vec3) -> bool {
    (point - leg.lower).norm() < CLEAR_OF_BODY * (leg.middle - leg.lower).norm()
}

/// The middles of rings around a leg, from its toe up, for `length` along the skin.
fn centre_line(surface: &Surface, limb: &Limb, length: f32) -> Option<Vec<Vec3>> {
    let near = |point: Point| (surface.points[point] - surface.points[limb.foot]).norm() < 1.5 * length;
    let from_lowest = surface.distances([limb.foot], near);
    let (paw, above): (Vec<Point>, _) = surface.all().partition(|&point| from_lowest[point] < PAW_REACH * length);
    let from_above = surface.distances(above, near);
    let toe = min_by_key(paw, |&point| -from_above[point])?;
    let from_toe = surface.distances([toe], near);
    let reached: Vec<_> = surface.all().filter(|&point| from_toe[point] < length + surface.step).collect();
    let ring = |index: usize| {
        let along = length * index as f32 / RINGS as f32;
        surface.centre(reached.iter().copied().filter(|&point| (from_toe[point] - along).abs() < 0.7 * surface.step))
    };
    (0..=RINGS).map(ring).collect()
}

/// Better joints for `own`, if it is raised and they can be traced from those of `standing`.
pub fn joints(
    surface: &Surface,
    own: (&Limb, &LegLandmarks),
    standing: (&Limb, &LegLandmarks),
) -> Option<LegLandmarks> {
    let (model, height) = (standing.1, standing.1.height());
    if !is_raised(own.1, model) {
        return None;
    }
    let (line, model_line) = (centre_line(surface, own.0, height)?, centre_line(surface, standing.0, height)?);
    let ring_of = |joint: Vec3| min_by_key(0..line.len(), |&ring| (model_line[ring] - joint).norm());
    let [paw, foot, knee] = [ring_of(model.paw)?, ring_of(model.foot)?, ring_of(model.lower)?];
    let forearm = (model.middle - model.lower).norm();
    let clear = ring_of(model.lower.lerp(&model.middle, LAST_RING))?;
    // The standing leg's knee is a guess, but a folded leg shows where its own is.
    let chord = unit_or(line[clear] - line[foot], Vec3::z());
    let jut = |ring: usize| (line[ring] - line[foot]).cross(&chord).y.abs();
    let bend = min_by_key((foot + knee) / 2..clear, |&ring| -jut(ring)).filter(|&ring| jut(ring) > FOLDED * height);
    let lower = line[bend.unwrap_or(knee)];
    let rest_of_leg = forearm - (lower - line[knee]).norm() * if bend > Some(knee) { 1.0 } else { -1.0 };
    let middle = lower + unit_or(line[clear] - lower, Vec3::z()) * rest_of_leg;
    let middle = Vec3::new(middle.x, own.1.middle.y, middle.z);
    let joints = LegLandmarks { middle, lower, foot: line[foot], paw: line[paw], ..*own.1 };
    // The game's one knee must lie between the hip and the paw.
    let clearance = (joints.upper.z - lower.z).min(lower.z - joints.paw.z);
    (clearance > 0.01 * height).then_some(joints)
}
