//! Stands an animal square. One that was caught in mid-stride or in a leap gets a new rest shape.

use super::reach::{Base, Step};
use super::{Body, Legs, Squaring};
use crate::anatomy::landmarks::{Landmarks, LegLandmarks};
use crate::anatomy::limbs::Limb;
use crate::anatomy::surface::Surface;
use crate::anatomy::{bend_sign, is_front, partner};
use crate::figure::pick;
use crate::lists::least;
use crate::math::{Bounds, Quat, Rigid, Vec3, pitch, pitch_between};
use crate::skeleton::{PerJoint, carry};

/// In leg heights: a paw this far off the ground, or this far from beside its partner, is in mid-stride.
const LIFTED: f32 = 0.06;
const STAGGERED: f32 = 0.08;
/// In leg heights: the farthest that a standing paw is from under its hip, and the nearest that it is to the midline
/// and to the middle of the body, by which the game tells front from rear.
const FARTHEST_OUT: f32 = 0.25;
const NEAREST_MIDLINE: f32 = 0.02;
pub const NEAREST_MIDDLE: f32 = 0.05;
/// In radians: a paw that tips this much more than its partner has left the ground but for its toe.
const PEELED: f32 = 0.45;
/// Its print, which is what lies within this many leg heights of the ground, is then under this share of its partner's.
const TOUCHING: f32 = 0.02;
const PEELED_PRINT: f32 = 0.85;
/// In radians: a standing wrist is bent no more.
const STANDING_WRIST: f32 = 0.15;

/// What lays a paw flat on Z = 0. A lifted one hangs at an angle, and is turned until its toe points as its partner's does.
pub fn flattening(surface: &Surface, limbs: &[Limb], joints: &Landmarks, leg: usize) -> Rigid {
    let toe = |leg: usize| {
        let LegLandmarks { lower, foot, paw, .. } = joints.legs[leg];
        let beyond = limbs[leg]
            .members
            .iter()
            .map(|&point| surface.points[point])
            .filter(|point| (point - foot).dot(&(foot - lower)) > 0.0);
        least(beyond, |point| -(point - lower).xz().norm()).unwrap_or(paw)
    };
    let [own, other] = [leg, partner(leg)].map(|leg| joints.legs[leg]);
    let turn = pitch_between(toe(leg) - own.foot, toe(partner(leg)) - other.foot);
    let footprint = |leg: usize| {
        let points = limbs[leg].members.iter().map(|&point| surface.points[point]);
        Bounds::of(points.filter(|point| point.z < limbs[leg].bottom + TOUCHING * other.height())).size().x
    };
    let is_peeling = turn < -PEELED && footprint(leg) < PEELED_PRINT * footprint(partner(leg));
    if own.paw.z - other.paw.z < LIFTED * other.height() && !is_peeling {
        return Rigid::translation(0.0, 0.0, -own.paw.z);
    }
    Rigid::from_parts(
        (Vec3::z() * (toe(partner(leg)).z - other.paw.z - (pitch(turn) * toe(leg)).z)).into(),
        pitch(turn),
    )
}

/// Gives the body its legs, with each pair of paws side by side on the ground under its hips.
pub fn stand(mut body: Body, mut legs: Legs, tilts: [Quat; 4], positions: &[Vec3]) -> Body {
    let found = legs.each.each_ref().map(|leg| super::sole_centre(&leg.marks_at_rest));
    let (height, mut is_striding) = (legs.height, false);
    for leg in &mut legs.each {
        let (own, other, front) = (found[leg.index], found[partner(leg.index)], bend_sign(leg.index));
        let hip = body.pivots[leg.upper].lerp(&body.pivots[leg.lower], 0.3).x;
        let x = ((own.x + other.x) / 2.0).clamp(hip - FARTHEST_OUT * height, hip + FARTHEST_OUT * height);
        // A paw that steps across the midline goes back to its own side.
        let side = if leg.index % 2 == 0 { -1.0 } else { 1.0 };
        leg.stand = Vec3::new(
            front * (front * x).max(NEAREST_MIDDLE * height),
            side * (side * own.y).max(NEAREST_MIDLINE * height),
            0.0,
        );
        is_striding |= tilts[leg.index] != Quat::identity()
            || own.z > LIFTED * height
            || (leg.stand.x - own.x).abs() > STAGGERED * height;
    }
    if is_striding {
        let base =
            Base { pivots: body.pivots.clone(), soles: legs.each.each_ref().map(|leg| leg.marks_at_rest.clone()) };
        let steps = legs.each.each_ref().map(|leg| {
            let [own, other] = [leg, &legs.each[partner(leg.index)]].map(|leg| leg.knee_bend(&body.pivots));
            let fold =
                if is_front(leg.index) { (other.clamp(0.0, STANDING_WRIST) - own).min(0.0) } else { other - own };
            Step { sole: leg.stand, turn: tilts[leg.index], swing: 0.0, fold }
        });
        let mut pose = body.skeleton.unposed();
        let unposed = body.skeleton.model_pose(&pose, &body.pivots);
        // Legs that were spread carry the body higher once they stand under it.
        let excesses = legs.excesses(&unposed, &base, &steps, false);
        let rise = legs.lowering(
            &unposed,
            &body.pivots,
            [0, 2].map(|first| excesses[first].max(excesses[first + 1]).min(0.0)),
        );
        body.skeleton.move_roots(&mut pose, &body.pivots, rise);
        legs.take_steps(&body, &mut pose, &base, &steps);
        let pose = body.skeleton.model_pose(&pose, &body.pivots);
        for leg in &mut legs.each {
            leg.marks_at_rest =
                pick(positions, &leg.marks).into_iter().map(|mark| carry(&pose[leg.foot], mark)).collect();
        }
        body.nose = body.nose.map(|nose| carry(&rise, nose));
        body.pivots = PerJoint(pose.0.iter().zip(&base.pivots.0).map(|(by, &pivot)| carry(by, pivot)).collect());
        body.squaring = Some(Squaring { found: base.pivots, pose });
    }
    Body { legs: Some(legs), ..body }
}

#[cfg(test)]
mod tests {
    use crate::body::{sole_centre, specimen};

    #[test]
    fn only_an_animal_in_mid_stride_gets_a_new_rest_shape() {
        assert!(specimen::standing().2.squaring.is_none());
        let (_, _, body) = specimen::striding(12.0);
        assert!(body.squaring.is_some());
        let soles = body.legs.unwrap().each.map(|leg| sole_centre(&leg.marks_at_rest));
        assert!(soles.iter().all(|sole| sole.z.abs() < 0.01), "{soles:?}");
        assert!((soles[0].x - soles[1].x).abs() < 1.0 && (soles[2].x - soles[3].x).abs() < 1.0, "{soles:?}");
    }
}
