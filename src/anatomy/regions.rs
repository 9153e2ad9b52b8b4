//! Divides a surface among the legs, the neck and the tail. The shares are smooth fields over the surface, so seams
//! stay closed and loose pieces go with what they touch.

use rayon::prelude::*;

use super::axis::outward;
use super::landmarks::Landmarks;
use super::limbs::Limb;
use super::torso::Torso;
use super::{is_front, partner, raised};
use crate::lists::{min_by_key, quantile};
use crate::math::{Vec3, mean, ramp, smoothstep, unit_or};
use crate::mesh::surface::{Point, Surface};

/// How far a leg's pull reaches past its own thickness, and above its hip, in body radii.
const PULL_REACH: f32 = 0.6;
const PULL_CEILINGS: [f32; 2] = [0.75, 0.6];
/// The share of a leg, from the sole up, that follows nothing else.
const FREE_LEG: f32 = 0.62;
/// Nothing this near the midline, in hip widths, follows a leg, so that no leg pulls on another.
const MIDLINE: f32 = 0.08;
/// A smaller share is none.
const FAINT: f32 = 0.002;
/// The neck starts to bend this many body radii behind its base, and bends over this many at least.
const NECK_STARTS: f32 = 0.45;
const SHORTEST_BEND: f32 = 0.6;
/// From its start to the head: where each of the neck's joints takes over, and has taken over.
const NECK_RAMPS: [(f32, f32); 4] = [(0.0, 0.6), (0.25, 0.8), (0.45, 0.95), (0.6, 1.05)];
/// In half widths of a shell: how far from the neck it starts, and how sharply it then stops following the neck.
const SHELL_OPENING: f32 = 0.35;
const SHELL_EDGE: f32 = 3.0;

/// For each point of the surface. All shares lie within 0 to 1.
pub struct Regions {
    /// The leg that pulls on it, and how hard.
    pub leg: Vec<Option<(usize, f32)>>,
    /// How much it follows each joint of the neck or those beyond it. The last is the head.
    pub neck: Vec<[f32; 4]>,
    /// Likewise for the tail.
    pub tail: Vec<[f32; 3]>,
}

pub fn find(surface: &Surface, joints: &Landmarks, torso: &Torso, limbs: &[Limb]) -> Regions {
    let legs = || {
        let pulls: Vec<Vec<f32>> =
            (0..4).into_par_iter().map(|leg| leg_pull(surface, joints, torso, limbs, leg)).collect();
        let strongest = |point: Point| {
            min_by_key((0..4).map(|leg| (leg, pulls[leg][point])), |pull| -pull.1).filter(|pull| pull.1 > FAINT)
        };
        surface.all().map(strongest).collect()
    };
    let (leg, (neck, tail)) = rayon::join(legs, || {
        (
            neck(surface, [joints.neck[0], joints.head(), joints.nose], outward(joints.neck[0], joints.head()), torso),
            tail(surface, joints.tail),
        )
    });
    Regions { leg, neck, tail }
}

/// 1 on the free part of a leg and 0 on the body's core, blended by distance over the surface.
fn leg_pull(surface: &Surface, joints: &Landmarks, torso: &Torso, limbs: &[Limb], leg: usize) -> Vec<f32> {
    #[derive(Clone, Copy, PartialEq)]
    enum Zone {
        Leg,
        Between,
        Core,
    }
    let (hips, limb) = (joints.hips(), &limbs[leg]);
    let own = &joints.legs[leg];
    let is_raised = raised::is_raised(own, &joints.legs[partner(leg)]);
    let (hip, root) = (hips[leg], if is_raised { own.middle } else { limb.root(surface) });
    let midline = (hip.y + hips[partner(leg)].y) / 2.0;
    let between_pairs = (hips[0].x - hips[2].x).abs();
    let thickness = quantile(limb.band(surface, 0.6, 0.9).map(|point| (surface.points[point].x - root.x).abs()), 0.9);
    let reach = (thickness + PULL_REACH * torso.radius).min(0.48 * between_pairs);
    let above_hip = if torso.shell.is_some() { 0.0 } else { PULL_CEILINGS[usize::from(!is_front(leg))] * torso.radius };
    let ceiling = hip.z + above_hip;
    let zone = |p: &Vec3| {
        let rise = ramp(p.z, limb.top, ceiling);
        let along = (p.x - root.x - (hip.x - root.x) * rise) / reach;
        let outboard = (p.y - midline) / (hip.y - midline);
        if along * along + rise * rise >= 1.0 || outboard.is_nan() || outboard < MIDLINE {
            Zone::Core
        } else {
            Zone::Between
        }
    };
    let mut zones: Vec<Zone> = surface.points.iter().map(zone).collect();
    for (other, limb) in limbs.iter().enumerate() {
        limb.band(surface, 0.0, 0.9)
            .for_each(|point| zones[point] = if other == leg { Zone::Between } else { Zone::Core });
    }
    limb.band(surface, 0.0, FREE_LEG).for_each(|point| zones[point] = Zone::Leg);
    if is_raised {
        let is_near = |point: Point| raised::is_about_knee(own, surface.points[point]);
        let from_knee = surface.distances([surface.nearest(own.lower)], is_near);
        surface.all().filter(|&point| from_knee[point].is_finite()).for_each(|point| zones[point] = Zone::Leg);
    }
    let between: Vec<Point> = surface.all().filter(|&point| zones[point] == Zone::Between).collect();
    let rim = |zone: Zone| {
        between
            .iter()
            .flat_map(|&point| surface.neighbours(point))
            .filter(|&other| zones[other] == zone)
            .collect::<Vec<_>>()
    };
    let [to_leg, to_core] =
        [Zone::Leg, Zone::Core].map(|zone| surface.distances(rim(zone), |point| zones[point] == Zone::Between));
    let mut pulls: Vec<f32> = zones.iter().map(|&zone| f32::from(zone == Zone::Leg)).collect();
    for &point in between.iter().filter(|&&point| to_leg[point].is_finite()) {
        let share =
            if to_core[point].is_finite() { to_core[point] / (to_core[point] + to_leg[point]).max(1e-20) } else { 1.0 };
        pulls[point] = (share + smoothstep(share, 0.0, 1.0)) / 2.0;
    }
    // Distances along edges are a little lumpy.
    for &point in between.iter().cycle().take(3 * between.len()) {
        let nearness =
            |other: Point| 1.0 / (surface.points[other] - surface.points[point]).norm().max(0.01 * surface.step);
        let (sum, total) = surface
            .neighbours(point)
            .fold((0.0, 1e-20), |(sum, total), other| (sum + pulls[other] * nearness(other), total + nearness(other)));
        pulls[point] = (pulls[point] + sum / total) / 2.0;
    }
    pulls
}

/// `outward` is the way that the neck leaves the body.
pub fn neck(surface: &Surface, [base, head, nose]: [Vec3; 3], outward: Vec3, torso: &Torso) -> Vec<[f32; 4]> {
    let (tip, belly) = (surface.nearest(nose), surface.nearest(torso.centre - Vec3::z() * torso.radius));
    let in_shell = |point: &Vec3| {
        let from_neck = (point - base).cross(&unit_or(nose - base, outward)).norm();
        torso.shell.map_or(0.0, |half_width| SHELL_EDGE * (from_neck - SHELL_OPENING * half_width).max(0.0))
    };
    let past_base: Vec<f32> =
        surface.points.iter().map(|point| (point - base).dot(&outward) - in_shell(point)).collect();
    // Filling from the belly takes in antlers and hanging ears; filling from the nose leaves out a raised tail.
    let past_base = surface.levelled(&surface.filled(&past_base, belly), tip);
    let end = (head - base).dot(&outward);
    let start = (-NECK_STARTS * torso.radius).min(end - SHORTEST_BEND * torso.radius);
    past_base.iter().map(|past| along_neck((past - start) / (end - start))).collect()
}

/// The shares of a point by its `progress`, which is 0 where the neck starts to bend and 1 at the head.
pub fn along_neck(progress: f32) -> [f32; 4] {
    NECK_RAMPS.map(|(from, to)| smoothstep(progress, from, to))
}

pub fn tail(surface: &Surface, joints: [Vec3; 3]) -> Vec<[f32; 3]> {
    let [root, middle, last] = joints;
    if (last - root).norm() < surface.step {
        return vec![[0.0; 3]; surface.points.len()];
    }
    let from_tip = surface.distances([surface.nearest(last + 1.2 * (last - middle))], |_| true);
    let starts = joints.map(|joint| from_tip[surface.nearest(joint)]);
    let third = (mean([middle - root, last - middle]).norm()).max(surface.step);
    let shares = |&distance: &f32| {
        let whole = smoothstep(distance, starts[0] + 0.1 * third, starts[0] - 0.7 * third);
        let [outer, end] =
            [1, 2].map(|joint| smoothstep(distance, starts[joint] + 0.5 * third, starts[joint] - 0.5 * third));
        [whole, whole * outer, whole * outer * end]
    };
    from_tip.iter().map(shares).collect()
}
