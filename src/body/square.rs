//! Stands an animal square. One that was caught in mid-stride or in a leap gets a new rest shape.

use super::reach::{Base, Step};
use super::{Body, Legs, Squaring, Stance};
use crate::anatomy::landmarks::{Landmarks, LegLandmarks};
use crate::anatomy::limbs::Limb;
use crate::anatomy::raised::{LIFTED, PAW_REACH, is_raised};
use crate::anatomy::{bend_sign, is_front, partner};
use crate::lists::min_by_key;
use crate::math::{Bounds, Quat, Rigid, Vec3, mean, pitch, pitch_between, unit_or};
use crate::mesh::pick;
use crate::mesh::surface::Surface;
use crate::skeleton::{PerJoint, carry};

/// In leg heights: a paw this far from beside its partner is in mid-stride.
const STAGGERED: f32 = 0.08;
/// In leg heights: the farthest that a standing paw is from under its hip, and the nearest that it is to the midline
/// and to the middle of the body, by which the game tells front from rear.
const FARTHEST_OUT: f32 = 0.25;
const NEAREST_MIDLINE: f32 = 0.02;
pub const NEAREST_MIDDLE: f32 = 0.05;
/// In leg heights: a standing forepaw is no farther ahead of its elbow.
const AHEAD_OF_ELBOW: f32 = 0.08;
/// In radians: a paw that tips this much more than its partner has left the ground but for its toe.
const PEELED: f32 = 0.45;
/// Its print, which is what lies within this many leg heights of the ground, is then under this share of its partner's.
const TOUCHING: f32 = 0.02;
const PEELED_PRINT: f32 = 0.85;
/// In radians: how far ahead of a paw's middle its toe lies, seen from the joint above.
const TOE_AHEAD: f32 = 0.5;
/// In radians: a standing wrist is bent no more.
const STANDING_WRIST: f32 = 0.15;

/// What lays a paw flat on Z = 0.
#[derive(Debug, Clone, Copy, Default)]
pub struct Flattening {
    pub by: Rigid,
    /// For a paw that is turned: its joint, and the way up the leg from there.
    hangs_from: Option<(Vec3, Vec3)>,
}

impl Flattening {
    /// The Z of a leg's `point` once its paw is turned flat. The leg above does not turn with the paw, or the elbow over
    /// a curled one would come out lower than the sole.
    pub fn level(&self, point: Vec3) -> f32 {
        let turned = |point: Vec3| (self.by.rotation * point).z;
        match self.hangs_from.map(|(foot, up)| (foot, (point - foot).dot(&up))) {
            Some((foot, above)) if above > 0.0 => turned(point).max(turned(foot) + above),
            _ => turned(point),
        }
    }
}

/// The front edge of the sole, among a leg's `points`. It is sought from the paw's own line, since the heel is what lies
/// farthest from a leg that leans forward.
fn toe(points: impl Iterator<Item = Vec3>, &LegLandmarks { lower, foot, paw, .. }: &LegLandmarks) -> Vec3 {
    let beyond: Vec<Vec3> = points.filter(|point| (point - foot).dot(&(foot - lower)) > 0.0).collect();
    let ahead = pitch(-TOE_AHEAD) * (mean(beyond.iter().copied()) - foot).component_mul(&Vec3::new(1.0, 0.0, 1.0));
    min_by_key(beyond, |point| -point.dot(&ahead)).unwrap_or(paw)
}

/// A lifted paw hangs at an angle, and is turned until its toe points as its partner's does.
pub fn flattening(surface: &Surface, limbs: &[Limb], joints: &Landmarks, leg: usize) -> Flattening {
    let [own, other] = [leg, partner(leg)].map(|leg| joints.legs[leg]);
    // A raised leg's limb may take in some of the belly.
    let points = |leg: usize| {
        let members = limbs[leg].members.iter().map(|&point| surface.points[point]);
        members.filter(move |point| (point - joints.legs[leg].paw).norm() < PAW_REACH * other.height())
    };
    let [own_toe, other_toe] = [leg, partner(leg)].map(|leg| toe(points(leg), &joints.legs[leg]));
    let turn = pitch_between(own_toe - own.foot, other_toe - other.foot);
    let footprint = |leg: usize| {
        Bounds::of(points(leg).filter(|point| point.z < limbs[leg].bottom + TOUCHING * other.height())).size().x
    };
    let is_peeling = turn < -PEELED && footprint(leg) < PEELED_PRINT * footprint(partner(leg));
    if !is_raised(&own, &other) && !is_peeling {
        return Flattening { by: Rigid::translation(0.0, 0.0, -own.paw.z), hangs_from: None };
    }
    let by =
        Rigid::from_parts((Vec3::z() * (other_toe.z - other.paw.z - (pitch(turn) * own_toe).z)).into(), pitch(turn));
    Flattening { by, hangs_from: Some((own.foot, unit_or(own.lower - own.foot, Vec3::z()))) }
}

/// Gives the body its legs, with each pair of paws side by side on the ground under its hips.
pub fn stand(mut body: Body, mut legs: Legs, flattenings: [Flattening; 4], positions: &[Vec3]) -> Body {
    let tilts = flattenings.map(|flattening| flattening.by.rotation);
    let found = legs.each.each_ref().map(|leg| super::sole_centre(&leg.marks_at_rest));
    let (height, mut is_striding) = (legs.height, false);
    let elbows = mean(legs.each[..2].iter().map(|leg| body.pivots[leg.middle.unwrap_or(leg.upper)])).x;
    for leg in &mut legs.each {
        let (own, other, front) = (found[leg.index], found[partner(leg.index)], bend_sign(leg.index));
        let hip = body.pivots[leg.upper].lerp(&body.pivots[leg.lower], 0.3).x;
        // A foreleg reaches farther ahead than it trails, so a stride's middle is not where it stands.
        let is_reaching = is_front(leg.index) && (own.x - other.x).abs() > 2.0 * STAGGERED * height;
        let farthest = if is_reaching { elbows + AHEAD_OF_ELBOW * height } else { f32::INFINITY };
        let x = ((own.x + other.x) / 2.0).min(farthest).clamp(hip - FARTHEST_OUT * height, hip + FARTHEST_OUT * height);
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
    Body { stance: Stance::Four(Box::new(legs)), ..body }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::{sole_centre, specimen};

    #[test]
    fn the_toe_is_told_from_the_heel_however_the_leg_leans_and_the_hoof_curls() {
        let hoof = [(2.0, -3.0), (-1.5, -3.0), (1.0, -1.5), (-1.0, -1.5)].map(|(x, z)| Vec3::new(x, 0.0, z));
        for (lean, curl) in [(0.0, 0.0), (0.4, 0.0), (-0.5, 0.0), (0.4, 1.2), (1.4, 2.2)] {
            let points = hoof.map(|point| pitch(curl) * point);
            let joints = LegLandmarks { lower: pitch(lean) * Vec3::z() * 8.0, ..LegLandmarks::default() };
            assert_eq!(toe(points.into_iter(), &joints), points[0], "leaning {lean}, curled {curl}");
        }
    }

    #[test]
    fn a_folded_foreleg_is_bent_at_its_own_knee_and_stands_on_its_paw() {
        let (_, animal, body) = specimen::pawing();
        let (leg, [_, knee, _, toe]) = (&body.each_leg()[0], specimen::FOLDED_LEG);
        let found = body.squaring.as_ref().unwrap().found[leg.lower];
        assert!((found - knee).xz().norm() < 3.0, "{found:?}");
        let sole = pick(&animal.positions, &leg.sole);
        assert!(sole.iter().all(|point| (point - toe).xz().norm() < 5.0), "{sole:?}");
        assert!(leg.knee_bend(&body.pivots).abs() < 0.3 && sole_centre(&leg.marks_at_rest).z.abs() < 0.01);
    }

    #[test]
    fn only_an_animal_in_mid_stride_gets_a_new_rest_shape() {
        assert!(specimen::standing().2.squaring.is_none());
        let (_, _, body) = specimen::striding(12.0);
        assert!(body.squaring.is_some());
        let soles = body.four_legs().unwrap().each.each_ref().map(|leg| sole_centre(&leg.marks_at_rest));
        assert!(soles.iter().all(|sole| sole.z.abs() < 0.01), "{soles:?}");
        assert!((soles[0].x - soles[1].x).abs() < 1.0 && (soles[2].x - soles[3].x).abs() < 1.0, "{soles:?}");
    }
}
