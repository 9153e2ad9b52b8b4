//! Skin weights for a skeleton. They are smooth fields over the surface, so seams stay closed and loose pieces
//! go with what they touch.

use rayon::prelude::*;

use super::limbs::{self, Limb};
use super::skeleton::{Skeleton, outward};
use super::surface::{Point, Surface};
use super::torso::Torso;
use super::{is_front, partner};
use crate::lists::quantile;
use crate::math::{Vec3, mean, ramp, smoothstep, unit_or};

/// For each point of the surface, how much it follows each part of the skeleton. All lie within 0 to 1.
pub struct Shares {
    /// The leg that pulls on it, how hard, and the lower leg's part of that.
    pub leg: Vec<Option<(usize, f32, f32)>>,
    /// Of what the legs leave: the spine's share against the pelvis's.
    pub spine: Vec<f32>,
    /// The neck's share with the head's, and the head's alone.
    pub neck: Vec<[f32; 2]>,
    /// The whole tail's share, that of its last two thirds, and that of its last third.
    pub tail: Vec<[f32; 3]>,
}

pub fn shares(surface: &Surface, skeleton: &Skeleton, torso: &Torso) -> Shares {
    let legs = || {
        let limbs = limbs::grow(surface, &skeleton.paws.map(|paw| surface.nearest(paw)));
        let pulls: Vec<Vec<f32>> =
            (0..4).into_par_iter().map(|leg| leg_pull(surface, skeleton, torso, &limbs, leg)).collect();
        let strongest = |point: Point| {
            let leg = crate::lists::least(0..4, |&leg| -pulls[leg][point])?;
            (pulls[leg][point] > 0.002)
                .then(|| (leg, pulls[leg][point], below_knee(skeleton, leg, surface.points[point])))
        };
        surface.all().map(strongest).collect()
    };
    let (leg, (neck, tail)) = rayon::join(legs, || (neck(surface, skeleton, torso), tail(surface, skeleton)));
    let ends = [skeleton.hips[2].x + skeleton.hips[3].x, skeleton.hips[0].x + skeleton.hips[1].x].map(|sum| sum / 2.0);
    Shares { leg, spine: surface.points.iter().map(|point| ramp(point.x, ends[0], ends[1])).collect(), neck, tail }
}

/// 1 on the free part of a leg and 0 on the body's core, blended by distance over the surface. The core includes the
/// midline, so that no leg pulls on another.
fn leg_pull(surface: &Surface, skeleton: &Skeleton, torso: &Torso, limbs: &[Limb], leg: usize) -> Vec<f32> {
    #[derive(Clone, Copy, PartialEq)]
    enum Zone {
        Leg,
        Between,
        Core,
    }
    let (hip, limb) = (skeleton.hips[leg], &limbs[leg]);
    let midline = (hip.y + skeleton.hips[partner(leg)].y) / 2.0;
    let between_pairs = (skeleton.hips[0].x - skeleton.hips[2].x).abs();
    let thickness = quantile(limb.band(surface, 0.6, 0.9).map(|point| (surface.points[point].x - hip.x).abs()), 0.9);
    let reach = (thickness + 0.55 * torso.radius).min(0.48 * between_pairs);
    let ceiling = hip.z + if is_front(leg) { 0.55 } else { 0.6 } * torso.radius;
    let zone = |p: &Vec3| {
        let rise = ramp(p.z, limb.top, ceiling);
        let along = (p.x - hip.x) / reach;
        let outboard = (p.y - midline) / (hip.y - midline);
        if along * along + rise * rise >= 1.0 || outboard.is_nan() || outboard < 0.08 {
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
    limb.band(surface, 0.0, 0.66).for_each(|point| zones[point] = Zone::Leg);
    let within = |zone: Zone| surface.all().filter(|&point| zones[point] == zone).collect::<Vec<_>>();
    let between = within(Zone::Between);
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

fn below_knee(skeleton: &Skeleton, leg: usize, point: Vec3) -> f32 {
    let (upper, lower) = (skeleton.knees[leg] - skeleton.hips[leg], skeleton.paws[leg] - skeleton.knees[leg]);
    let down = unit_or(unit_or(upper, -Vec3::z()) + unit_or(lower, -Vec3::z()) - Vec3::z(), -Vec3::z());
    let width = 0.35 * lower.norm();
    smoothstep((point - skeleton.knees[leg]).dot(&down), -width, width)
}

fn neck(surface: &Surface, skeleton: &Skeleton, torso: &Torso) -> Vec<[f32; 2]> {
    let (nose, belly) = (surface.nearest(skeleton.nose), surface.nearest(torso.centre - Vec3::z() * torso.radius));
    let negated = |field: Vec<f32>| field.into_iter().map(|value| -value).collect::<Vec<_>>();
    let neck = skeleton.head - skeleton.neck;
    let outward = outward(skeleton.neck, skeleton.head);
    let past_base: Vec<f32> = surface.points.iter().map(|point| (point - skeleton.neck).dot(&outward)).collect();
    // Filling from the belly takes in antlers and hanging ears; filling from the nose leaves out a raised tail.
    let past_base = negated(surface.filled(&negated(surface.filled(&past_base, belly)), nose));
    let from_nose = negated(surface.filled(&negated(surface.distances([nose], |_| true)), belly));
    let skull = 1.3 * (skeleton.nose - skeleton.head).norm();
    let to_head = neck.dot(&outward);
    let (blend, bend) = ((0.55 * neck.norm()).max(0.3 * skull), (0.8 * to_head).max(0.9 * torso.radius));
    let shares = |point: Point| {
        // Near the nose but not on the chest, or else well past the joint, as the back of a large head is.
        let near_nose = smoothstep(from_nose[point], skull + blend, skull)
            * smoothstep(past_base[point], -0.5 * torso.radius, 0.4 * to_head);
        let head = near_nose.max(smoothstep(past_base[point], to_head - 0.6 * blend, to_head + 0.3 * blend));
        let neck = ramp(past_base[point], -0.35 * torso.radius, bend);
        // What is wholly head is wholly neck too, or the head would shear.
        [head + (1.0 - head) * (neck + smoothstep(neck, 0.0, 1.0)) / 2.0, head]
    };
    surface.all().map(shares).collect()
}

fn tail(surface: &Surface, skeleton: &Skeleton) -> Vec<[f32; 3]> {
    let [root, middle, last] = skeleton.tail;
    if (last - root).norm() < surface.step {
        return vec![[0.0; 3]; surface.points.len()];
    }
    let from_tip = surface.distances([surface.nearest(last + 1.2 * (last - middle))], |_| true);
    let starts = skeleton.tail.map(|joint| from_tip[surface.nearest(joint)]);
    let third = (mean([middle - root, last - middle]).norm()).max(surface.step);
    let shares = |&distance: &f32| {
        let whole = smoothstep(distance, starts[0] + 0.1 * third, starts[0] - 0.7 * third);
        let [outer, end] =
            [1, 2].map(|joint| smoothstep(distance, starts[joint] + 0.5 * third, starts[joint] - 0.5 * third));
        [whole, whole * outer, whole * outer * end]
    };
    from_tip.iter().map(shares).collect()
}
