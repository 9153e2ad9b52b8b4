//! Bends the legs so that the paws hold on the ground.

use crate::anatomy::is_front;
use crate::body::reach::{Base, Step};
use crate::body::{Body, Leg, Legs, sole_centre};
use crate::clip::gait::phases_apart;
use crate::clip::track::Track;
use crate::lists::{largest, quantile, smallest};
use crate::math::{Rigid, Vec3, curve, mean, pitch, ramp, smoothstep};
use crate::payload::rigs::Gait;
use crate::pipeline::Foot;
use crate::skeleton::{LocalPose, carry};

/// How a paw tips through a step, as shares of its roll. From -1 to 0 it is down, and from 0 to 1 in the air: it peels
/// off heel first, trails, and comes down toe up. A hoof breaks over late; a flat foot lifts its heel early and lands on it.
const HOOF_ROLL: [[f32; 2]; 6] = [[-0.2, 0.0], [0.0, 0.34], [0.3, 1.0], [0.6, 0.66], [0.9, -0.07], [1.0, 0.0]];
const TOE_ROLL: [[f32; 2]; 6] = [[-0.3, 0.0], [0.0, 0.42], [0.32, 1.0], [0.6, 0.62], [0.88, -0.1], [1.0, 0.0]];
const FLAT_ROLL: [[f32; 2]; 6] = [[-0.38, 0.0], [0.0, 0.45], [0.3, 1.0], [0.62, 0.45], [0.9, -0.2], [1.0, 0.0]];
/// A hind paw's share of the roll.
const HIND_ROLL: f32 = 0.75;
/// Through the swing: how freely the wrist gives, and how far it folds of itself, as a share of the roll.
const LOOSENESS: [[f32; 2]; 4] = [[-0.12, 0.0], [0.26, 1.0], [0.7, 1.0], [1.0, 0.0]];
const FOLD: [[f32; 2]; 4] = [[-0.08, 0.0], [0.36, 0.55], [0.58, 0.48], [0.94, 0.0]];
/// At a run a paw goes on backward after it lifts, and reaches past its landing place before it strikes. Through the swing:
/// how far ahead and how high that takes it, as shares of its sweep along the ground, and how it tips, in radians.
const FOLLOW_AHEAD: [[f32; 2]; 5] = [[0.0, 0.0], [0.26, -0.4], [0.52, 0.0], [0.76, 0.37], [1.0, 0.0]];
const FOLLOW_UP: [[f32; 2]; 5] = [[0.0, 0.0], [0.22, 0.3], [0.5, 0.0], [0.78, 0.32], [1.0, 0.0]];
const FOLLOW_TIP: [[f32; 2]; 5] = [[0.0, 0.0], [0.22, 0.7], [0.5, 0.0], [0.78, -0.8], [1.0, 0.0]];
/// The shares of the kick and of the reach that a foreleg and a hind leg take.
const FOLLOW_SHARES: [[f32; 2]; 2] = [[0.35, 1.0], [1.0, 0.3]];
/// In leg heights: a paw that a motion lifts this high bears no weight.
const AIRBORNE: f32 = 0.1;
/// In radians: a take's wrist is locked when it is bent less than the first, and free past the second.
const BENT_WRIST: (f32, f32) = (0.2, 0.7);
/// A take's paw is held this much longer at both ends of its stance, so that it holds between frames too.
const HOLD_MARGIN: f32 = 0.02;
/// In leg heights: a take that floats or sinks by more is moved whole.
const AFLOAT: f32 = 0.015;

/// Where the paws are wanted.
#[derive(Clone, Copy)]
pub struct Footing<'a, const COUNT: usize = 4> {
    pub body: &'a Body,
    pub legs: &'a Legs<COUNT>,
    pub stands: [Vec3; 4],
    pub gait: Option<Gait>,
    /// In radians.
    pub roll: f32,
    /// The legs that are off the ground, and keep the pose that they have.
    pub free: [bool; 4],
    pub follows_through: bool,
}

impl<const COUNT: usize> Footing<'_, COUNT> {
    /// On the game's own curve, so that the game has nothing to correct. A paw's own motion is added.
    fn step(&self, leg: &Leg, phase: f32, pose: &LocalPose) -> Step {
        let (own, stand) = (
            pose[leg.foot],
            self.stands[leg.index].component_mul(&Vec3::new(1.0, self.legs.spacing.unwrap_or(1.0), 0.0)),
        );
        let mut step = Step {
            sole: stand + own.shift,
            turn: own.turn,
            swing: ramp(own.shift.z, 0.0, AIRBORNE * self.legs.height).max(f32::from(self.free[leg.index])),
            fold: 0.0,
        };
        step.sole.z = step.sole.z.max(0.0);
        if let Some(gait) = self.gait {
            let ((ahead, up), moment) = (gait.target(leg.index, phase), gait.moment(leg.index, phase));
            let tipping = match self.legs.foot {
                Foot::Hoof => &HOOF_ROLL,
                Foot::Toe => &TOE_ROLL,
                Foot::Flat => &FLAT_ROLL,
            };
            step.sole += Vec3::new(ahead, 0.0, up);
            step.turn = pitch(self.roll * curve(tipping, moment) * if is_front(leg.index) { 1.0 } else { HIND_ROLL })
                * step.turn;
            (step.swing, step.fold) = (step.swing.max(curve(&LOOSENESS, moment)), self.roll * curve(&FOLD, moment));
            if self.follows_through {
                let share = FOLLOW_SHARES[leg.index / 2][usize::from(moment > 0.5)] * (1.0 - self.legs.stoutness);
                let [ahead, up, tip] =
                    [&FOLLOW_AHEAD, &FOLLOW_UP, &FOLLOW_TIP].map(|shape| share * curve(shape, moment));
                step.sole += Vec3::new(ahead, 0.0, up) * gait.stride * gait.stance;
                step.turn = pitch(tip) * step.turn;
                // The wrist opens for the reach.
                step.fold *= smoothstep(moment, 0.75, 0.5);
            }
        }
        step
    }

    fn steps(&self, phase: f32, pose: &LocalPose) -> [Step; COUNT] {
        self.legs.each.each_ref().map(|leg| self.step(leg, phase, pose))
    }

    /// Plants a take, keeping its body and the roll of its paws. Off the game's curve, the paws are only held while
    /// they are down, and keep their own way through the air.
    pub fn take(&self, track: &mut Track, on_curve: bool) {
        let Self { body, legs, .. } = *self;
        let own_phase =
            |leg: usize, key: usize| (track.phase(key) + self.gait.map_or(0.0, |gait| gait.offsets[leg])).fract();
        let mut paths = legs.each.each_ref().map(|leg| leg.index).map(|leg| {
            let moment = |(key, base): (usize, &Base)| (own_phase(leg, key), sole_centre(&base.soles[leg]));
            track.bases.iter().enumerate().map(moment).collect::<Vec<_>>()
        });
        let down = paths.iter().flatten().filter(|(own, _)| self.gait.is_none_or(|gait| *own < gait.stance));
        let afloat = Some(quantile(down.map(|(_, sole)| sole.z), 0.4))
            .filter(|gap| gap.abs() > AFLOAT * legs.height)
            .unwrap_or(0.0);
        paths.iter_mut().flatten().for_each(|(_, sole)| sole.z -= afloat);
        let held = self.gait.filter(|_| !on_curve).map(|gait| paths.each_ref().map(|path| held(path, gait)));
        for (key, (phase, pose, base)) in track.keys_mut().enumerate() {
            let steps = legs.each.each_ref().map(|leg| {
                let step = self.step(leg, phase, pose);
                let bent = if is_front(leg.index) {
                    ramp(leg.knee_bend(&base.pivots), BENT_WRIST.0, BENT_WRIST.1)
                } else {
                    0.0
                };
                let sole = held.as_ref().map_or(step.sole, |held| held[leg.index % COUNT][key] + pose[leg.foot].shift);
                Step { sole, swing: step.swing.max(bent), ..step }
            });
            body.skeleton.move_roots(pose, &base.pivots, Rigid::translation(0.0, 0.0, -afloat));
            legs.take_steps(body, pose, base, &steps);
        }
    }
}

impl Footing<'_> {
    /// Plants a generated track, as `stepping` does. A gait comes down by one amount throughout, so that it does not
    /// bob to reach.
    pub fn generated(&self, track: &mut Track) -> f32 {
        let steps: Vec<[Step; 4]> = track.keys_mut().map(|(phase, pose, _)| self.steps(phase, pose)).collect();
        if self.free[0] && self.free[1] {
            track.keys_mut().for_each(|(_, pose, _)| self.sit_up(pose));
        }
        let free = self.legs.each.iter().filter(|leg| self.free[leg.index]).flat_map(Leg::joints);
        let kept: Vec<_> =
            free.map(|joint| (joint, Vec::from_iter(track.poses.iter().map(|pose| pose[joint])))).collect();
        let crouch = self.stepping(track, &steps, |_| 1.0);
        for (joint, locals) in kept {
            track.poses.iter_mut().zip(locals).for_each(|(pose, local)| pose[joint] = local);
        }
        crouch
    }

    /// Has the body turn about its haunches, instead of about its middle.
    fn sit_up(&self, pose: &mut LocalPose) {
        let Body { skeleton, pivots, .. } = self.body;
        let model = skeleton.model_pose(pose, pivots);
        let [_, strayed] = self.legs.girdles(|hip| carry(&model[hip], pivots[hip]) - pivots[hip]);
        let wanted = skeleton.root_shift(pose);
        skeleton.move_roots(pose, pivots, Rigid::from(wanted - strayed));
    }

    /// Has each key take its `steps`. The body comes down as far as the paws need. In a gait, a share of that need
    /// `lingers`, by how far away in the cycle it is. Tells how far the body usually came down.
    pub fn stepping(&self, track: &mut Track, steps: &[[Step; 4]], lingers: impl Fn(f32) -> f32) -> f32 {
        let Self { body, legs, .. } = *self;
        let models: Vec<_> = (0..track.poses.len()).map(|key| track.model_pose(&body.skeleton, key)).collect();
        let needs: Vec<[f32; 2]> =
            models.iter().zip(steps).map(|(model, steps)| legs.crouch(model, track.base(0), steps)).collect();
        let depth = |key: usize, end: usize| {
            let apart = |other: usize| phases_apart(track.phase(key), track.phase(other));
            let lingering = needs.iter().enumerate().map(|(other, need)| need[end] * lingers(apart(other)));
            if self.gait.is_some() { largest(lingering) } else { needs[key][end] }
        };
        let depths: Vec<[f32; 2]> = (0..needs.len()).map(|key| [0, 1].map(|end| depth(key, end))).collect();
        for (key, (_, pose, base)) in track.keys_mut().enumerate() {
            body.skeleton.move_roots(pose, &base.pivots, legs.lowering(&models[key], &base.pivots, depths[key]));
            legs.take_steps(body, pose, base, &steps[key]);
        }
        let [front, rear] = [0, 1].map(|end| quantile(depths.iter().map(|depth| depth[end]), 0.5));
        (front + rear) / 2.0
    }
}

impl Footing<'_, 2> {
    /// Plants a generated track. A bird's thighs are hidden, so they give instead of the body coming down.
    pub fn generated(&self, track: &mut Track) {
        track
            .keys_mut()
            .for_each(|(phase, pose, base)| self.legs.take_steps(self.body, pose, base, &self.steps(phase, pose)));
    }
}

/// A sole's `path`, as its own phases and places, with the least change that holds it while it is down.
pub fn held(path: &[(f32, Vec3)], gait: Gait) -> Vec<Vec3> {
    let since = |own: f32| (own + HOLD_MARGIN).fract();
    let span = gait.stance + 2.0 * HOLD_MARGIN;
    let travel = |own: f32| Vec3::x() * gait.stride * since(own);
    let down = || path.iter().filter(|(own, _)| since(*own) <= span);
    let print = mean(down().map(|(own, sole)| sole + travel(*own))).xy().push(0.0);
    let change = |&(own, sole): &(f32, Vec3)| print - travel(own) - sole;
    let [landing, leaving] = [1.0, -1.0].map(|sign| {
        let first = smallest(down().map(|(own, _)| sign * since(*own)));
        down().find(|(own, _)| sign * since(*own) == first).map(change).unwrap_or_default()
    });
    let place = |moment: &(f32, Vec3)| {
        let in_air = leaving.lerp(&landing, smoothstep(since(moment.0), span, 1.0));
        let sole = moment.1 + if since(moment.0) <= span { change(moment) } else { in_air };
        sole.xy().push(sole.z.max(0.0))
    };
    path.iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::body::specimen;
    use crate::clip::waves::Waves;
    use crate::skeleton::{PerJoint, carry};

    const WALK: Gait = Gait { stride: 60.0, stance: 0.6, lift: 6.0, offsets: [0.0, 0.5, 0.25, 0.75] };

    #[test]
    fn a_paw_follows_the_games_curve_and_rolls_while_its_wrist_locks_under_weight() {
        let (_, _, body) = specimen::standing();
        let legs = body.four_legs().unwrap();
        let (leg, stands) = (&legs.each[0], legs.each.each_ref().map(|leg| leg.stand));
        let mut track = Waves::default().track(&body, 20);
        Footing { body: &body, legs, stands, gait: Some(WALK), roll: 1.4, free: [false; 4], follows_through: false }
            .generated(&mut track);
        let (mut most_roll, mut most_fold) = (0.0f32, 0.0f32);
        for key in 0..20 {
            let (model, (ahead, up)) = (track.model_pose(&body.skeleton, key), WALK.target(0, track.phase(key)));
            let sole =
                sole_centre(&Vec::from_iter(leg.marks_at_rest.iter().map(|&mark| carry(&model[leg.foot], mark))));
            assert!((sole - leg.stand - Vec3::new(ahead, 0.0, up)).norm() < 0.01);
            let posed = PerJoint(model.0.iter().zip(&body.pivots.0).map(|(by, &pivot)| carry(by, pivot)).collect());
            let fold = leg.knee_bend(&posed) - leg.knee_bend(&body.pivots);
            assert!(track.phase(key) > 0.85 * WALK.stance || fold.abs() < 0.02, "it buckles by {fold} at key {key}");
            (most_roll, most_fold) = (most_roll.max(model[leg.foot].rotation.angle()), most_fold.max(fold));
        }
        assert!(most_roll > 1.3 && most_fold > 0.7, "{most_roll} {most_fold}");
    }

    #[test]
    fn the_body_dips_only_near_a_step_that_is_out_of_reach() {
        let (_, _, body) = specimen::standing();
        let legs = body.four_legs().unwrap();
        let stands = legs.each.each_ref().map(|leg| leg.stand);
        let mut track = Waves::default().track(&body, 10);
        let mut steps = vec![stands.map(|sole| Step { sole, ..Step::default() }); 11];
        steps[1][0].sole.x += 0.7 * legs.height;
        let footing = Footing {
            body: &body,
            legs,
            stands,
            gait: Some(WALK),
            roll: 0.0,
            free: [false; 4],
            follows_through: false,
        };
        footing.stepping(&mut track, &steps, |apart| smoothstep(apart, 0.3, 0.0));
        let (chest, shoulder) = (body.skeleton.roots().next().unwrap(), body.pivots[legs.each[0].upper]);
        let dip = |key| shoulder.z - carry(&track.model_pose(&body.skeleton, key)[chest], shoulder).z;
        assert!(dip(1) > dip(2) && dip(2) > dip(3) && dip(3) > 0.0 && dip(6).abs() < 1e-3);
        assert!((dip(9) - dip(3)).abs() < 1e-3, "the cycle goes round");
    }

    #[test]
    fn a_sliding_paw_is_held_and_keeps_its_own_height_in_the_air() {
        let sliding = |own: f32| if own < 0.65 { Vec3::x() * -40.0 * own } else { Vec3::new(-10.0, 0.0, 14.0) };
        let path: Vec<_> = (0..40).map(|key| key as f32 / 40.0).map(|own| (own, sliding(own))).collect();
        let held = held(&path, WALK);
        assert!(held[..24].windows(2).all(|pair| (pair[1] - pair[0] + Vec3::x() * 1.5).norm() < 1e-3));
        assert_eq!(held[32].z, 14.0);
    }
}
