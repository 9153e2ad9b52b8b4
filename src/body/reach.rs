//! How a leg reaches for a place on the ground.
//!
//! A foreleg is a strut while it bears weight: the wrist locks, and the blade and the elbow give. A hind leg folds
//! like a pantograph, at the stifle and the hock alike.

use super::{Body, Leg, Legs, sole_centre};
use crate::anatomy::{bend_sign, is_front};
use crate::lists::largest;
use crate::math::{Quat, Rigid, Vec3, about, least_turn, mean, pitch, pitch_between};
use crate::skeleton::ik::{Chain, Hinge};
use crate::skeleton::{JointId, LocalPose, ModelPose, Pivots, carry};

/// The share of a foreleg's swing that its shoulder blade takes, and the most, in radians.
const BLADE_SHARE: f32 = 0.45;
const BLADE_RANGE: f32 = 0.3;
/// In radians: 10, 2, 135 and 112 degrees.
const STRAIGHTEST: f32 = 0.17;
const STRAIGHTEST_WRIST: f32 = 0.035;
const TIGHTEST: f32 = 2.35;
const TIGHTEST_WRIST: f32 = 1.95;
/// The share of its shortening by which a foreleg's blade rides up.
const BLADE_RISE: f32 = 0.2;
/// In radians: an elbow or a stifle that opened farther would put a kink in a leg that was modelled straight.
const MOST_OPENING: [f32; 2] = [0.14, 0.5];
/// How much more than the elbow or the stifle the joint under it gives, in the swing.
const WRIST_GIVE: f32 = 1.5;
const HOCK_GIVE: f32 = 1.35;
/// In radians, for a forefoot and a hind foot.
const MOST_CURL: [f32; 2] = [1.05, 1.0];
/// The share of a fold that a hock takes.
const HOCK_FOLD: f32 = 0.35;
/// The share of its shortening by which the stoutest leg is drawn up into the body.
const STOUT_DRAW: f32 = 0.7;
/// Before the body must come down, a leg uses this share of its reserve, and its socket gives this many leg heights.
const RESERVE_USED: f32 = 0.9;
const SOCKET_GIVE: f32 = 0.042;

/// What is wanted of one leg at one moment.
#[derive(Debug, Clone, Copy, Default)]
pub struct Step {
    /// Where the centre of the sole goes.
    pub sole: Vec3,
    /// How the foot is turned from the unposed shape.
    pub turn: Quat,
    /// From 0 while the leg bears weight to 1 while it swings freely.
    pub swing: f32,
    /// Radians by which the wrist folds, however near the ground is.
    pub fold: f32,
}

/// The shape that poses are laid over: the rest shape, or a moment of a take.
#[derive(Debug, Clone, Default)]
pub struct Base {
    pub pivots: Pivots,
    /// The marks of each sole.
    pub soles: [Vec<Vec3>; 4],
}

struct Aim {
    chain: Chain,
    /// Carries the blade, and the leg with it.
    swung: Rigid,
    foot: Rigid,
    hip: Vec3,
    ankle: Vec3,
}

impl Body {
    pub fn base(&self) -> Base {
        let mut base = Base { pivots: self.pivots.clone(), ..Base::default() };
        self.each_leg().iter().for_each(|leg| base.soles[leg.index].clone_from(&leg.marks_at_rest));
        base
    }
}

impl Leg {
    /// How far the wrist or the hock is bent its own way, in radians.
    pub fn knee_bend(&self, pivots: &Pivots) -> f32 {
        let (above, knee) = (pivots[self.middle.unwrap_or(self.upper)], pivots[self.lower]);
        bend_sign(self.index) * pitch_between(knee - above, pivots[self.foot] - knee)
    }

    /// Turns the foot, and puts the centre of its sole in place.
    fn placed(&self, base: &Base, turn: Quat, sole: Vec3) -> Rigid {
        let turned: Vec<Vec3> = base.soles[self.index].iter().map(|mark| turn * mark).collect();
        Rigid::from_parts((sole - sole_centre(&turned)).into(), turn)
    }

    fn aim(&self, model: &ModelPose, base: &Base, step: &Step) -> Aim {
        let now = |joint| carry(&model[joint], base.pivots[joint]);
        let foot = self.placed(base, step.turn, step.sole);
        let ankle = carry(&foot, base.pivots[self.foot]);
        // Where the leg has it. The foot's own motion is part of the step.
        let unplanted = carry(&model[self.lower], base.pivots[self.foot]);
        let swung = self.blade.map_or(Rigid::identity(), |blade| {
            let swing = pitch_between(unplanted - now(blade), ankle - now(blade));
            about(now(blade), pitch(BLADE_RANGE * libm::tanhf(BLADE_SHARE * swing / BLADE_RANGE)))
        });
        let middle = self.middle.map_or_else(|| now(self.upper).lerp(&now(self.lower), 0.5), now);
        let points = [now(self.upper), middle, now(self.lower), unplanted].map(|point| carry(&swung, point));
        let joint = Hinge {
            side: 1.0,
            give: f32::from(self.middle.is_some()),
            fold: 0.0,
            straightest: STRAIGHTEST,
            tightest: TIGHTEST,
        };
        let side = -bend_sign(self.index);
        let bend = side * pitch_between(points[1] - points[0], points[2] - points[1]);
        let upper = Hinge { side, straightest: STRAIGHTEST.max(bend - MOST_OPENING[self.index / 2]), ..joint };
        let hinges = if is_front(self.index) {
            [
                upper,
                Hinge {
                    give: WRIST_GIVE * step.swing,
                    fold: step.fold,
                    straightest: STRAIGHTEST_WRIST,
                    tightest: TIGHTEST_WRIST,
                    ..joint
                },
            ]
        } else {
            [
                upper,
                Hinge { side: -1.0, give: 1.0 + (HOCK_GIVE - 1.0) * step.swing, fold: HOCK_FOLD * step.fold, ..joint },
            ]
        };
        Aim { chain: Chain::new(points, Vec3::y(), hinges), swung, foot, hip: points[0], ankle }
    }
}

impl Legs {
    /// How far each hip is above where its leg can take its step. It is negative where the leg has length to spare.
    pub fn excesses(&self, model: &ModelPose, base: &Base, steps: &[Step; 4], strained: bool) -> [f32; 4] {
        self.each.each_ref().map(|leg| {
            let Aim { chain, hip, ankle, .. } = leg.aim(model, base, &steps[leg.index]);
            let ((easy, reserve), span) = (chain.reach(), hip - ankle);
            let length = if strained { easy + RESERVE_USED * reserve + SOCKET_GIVE * self.height } else { easy };
            span.z - (length * length - span.xy().norm_squared()).max(0.25 * length * length).sqrt()
        })
    }

    /// How far the shoulders and the haunches must come down for these steps.
    pub fn crouch(&self, model: &ModelPose, base: &Base, steps: &[Step; 4]) -> [f32; 2] {
        let excesses = self.excesses(model, base, steps, true);
        // A leg in the air may stretch instead.
        [0, 2].map(|first| largest((first..first + 2).map(|leg| excesses[leg] * (1.0 - steps[leg].swing))).max(0.0))
    }

    /// The middle of the shoulders and of the haunches, given the `place` of each leg's top joint.
    pub fn girdles(&self, place: impl Fn(JointId) -> Vec3) -> [Vec3; 2] {
        [0, 2].map(|first| mean(self.each[first..first + 2].iter().map(|leg| place(leg.upper))))
    }

    /// What lowers the shoulders and the haunches by so much.
    pub fn lowering(&self, model: &ModelPose, pivots: &Pivots, [front, rear]: [f32; 2]) -> Rigid {
        let [shoulders, haunches] = self.girdles(|hip| carry(&model[hip], pivots[hip]));
        let mut lowering = about(haunches, pitch(libm::atan2f(front - rear, (shoulders.x - haunches.x).abs())));
        lowering.translation.z -= rear;
        lowering
    }
}

impl<const COUNT: usize> Legs<COUNT> {
    /// Bends the legs of `pose` to take these steps.
    pub fn take_steps(&self, body: &Body, pose: &mut LocalPose, base: &Base, steps: &[Step; COUNT]) {
        let mut model = body.skeleton.model_pose(pose, &base.pivots);
        for (leg, step) in self.each.iter().zip(steps) {
            if self.are_rigid {
                let hip = base.pivots[leg.upper];
                let turn =
                    least_turn(sole_centre(&base.soles[leg.index]) - hip, step.sole - carry(&model[leg.upper], hip));
                leg.joints().for_each(|joint| model[joint] = leg.placed(base, turn, step.sole));
            } else {
                let draw = (STOUT_DRAW * self.stoutness).max(if leg.blade.is_some() { BLADE_RISE } else { 0.0 });
                let solve = |step: &Step| {
                    let Aim { chain, swung, foot, ankle, .. } = leg.aim(&model, base, step);
                    (chain.solve(ankle, draw), swung, foot)
                };
                let (mut moves, mut swung, mut foot) = solve(step);
                // A foot in the air curls only so far against its leg.
                let curl =
                    pitch_between((moves[2] * swung * model[leg.lower]).rotation * Vec3::x(), step.turn * Vec3::x());
                let excess = (curl - MOST_CURL[leg.index / 2]) * step.swing;
                if excess > 0.0 {
                    (moves, swung, foot) = solve(&Step { turn: pitch(-excess) * step.turn, ..*step });
                }
                let [upper, middle, lower] = moves;
                // The blade goes along when the socket gives.
                let socket = carry(&swung, carry(&model[leg.upper], base.pivots[leg.upper]));
                let blade = Rigid::from(carry(&upper, socket) - socket);
                for (joint, by) in
                    [(leg.blade, blade), (Some(leg.upper), upper), (leg.middle, middle), (Some(leg.lower), lower)]
                {
                    joint.into_iter().for_each(|joint| model[joint] = by * swung * model[joint]);
                }
                model[leg.foot] = foot;
            }
            leg.joints().for_each(|joint| pose[joint] = body.skeleton.local(joint, &model, &base.pivots));
        }
    }
}
