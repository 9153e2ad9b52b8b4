//! Poses our own rig from waves, with the paws planted by inverse kinematics where a clip asks for that.

use std::f32::consts::{PI, TAU};

use super::ik::TwoBones;
use crate::anatomy::bend_sign;
use crate::figure::skinning::Pose;
use crate::lists::largest;
use crate::math::{Affine, Mat3, Vec3, mean, turn_about};
use crate::payload::rigs::Gait;
use crate::pipeline::Wave;
use crate::rig::{Legs, Rig};

/// The share of a paw's swing that its hip slides along, as a shoulder blade does. It spares the animal a crouch.
const HIP_SLIDE: f32 = 0.25;

#[derive(Debug, Clone, Default)]
pub struct Rigged {
    /// For each bone, three turns and three shifts.
    pub waves: Vec<[Option<Wave>; 6]>,
    pub planted: bool,
    /// Only followed when planted.
    pub gait: Option<Gait>,
    /// How far the shoulders and the haunches are lowered at least, so that a gait does not bob to reach.
    pub crouch: [f32; 2],
}

fn value(wave: &Wave, phase: f32) -> f32 {
    let sine = libm::sinf(TAU * wave.cycles * phase + wave.phase.0.to_radians());
    let fade = if wave.fade { libm::sinf(PI * phase) } else { 1.0 };
    (wave.hold + wave.swing * if wave.half { sine.max(0.0) } else { sine }) * fade * fade
}

impl Rigged {
    /// Standing square on the ground.
    pub fn standing() -> Self {
        Self { planted: true, ..Self::default() }
    }

    /// A bone's turn, and its shift in centimetres.
    fn own_motion(&self, rig: &Rig, bone: usize, phase: f32) -> (Mat3, Vec3) {
        let values =
            self.waves.get(bone).unwrap_or(&[None; 6]).map(|wave| wave.map_or(0.0, |wave| value(&wave, phase)));
        let turns = (0..3)
            .filter(|&axis| values[axis] != 0.0)
            .map(|axis| turn_about(Vec3::ith(axis, 1.0), values[axis].to_radians()));
        let leg = rig.legs.as_ref().map_or(rig.back, |legs| legs.height);
        (turns.fold(Mat3::identity(), |so_far, turn| turn * so_far), Vec3::new(values[3], values[4], values[5]) * leg)
    }

    fn joints(&self, rig: &Rig, phase: f32) -> Vec<Affine> {
        let mut bones = vec![Affine::IDENTITY; rig.joints.len()];
        for &id in &rig.order {
            let (turn, shift) = self.own_motion(rig, id.0, phase);
            let own = Affine::translation(shift) * Affine::about(rig.joints[id].pivot, turn);
            bones[id.0] = rig.joints[id].parent.map_or(own, |parent| bones[parent.0] * own);
        }
        bones
    }

    fn aims(&self, rig: &Rig, legs: &Legs, bones: &[Affine], phase: f32) -> [Aim; 4] {
        [0, 1, 2, 3].map(|index| {
            let leg = &legs.each[index];
            let (ahead, up) = self.gait.map_or((0.0, 0.0), |gait| gait.target(index, phase));
            let stand = leg.stand.component_mul(&Vec3::new(1.0, legs.spacing.unwrap_or(1.0), 0.0));
            let shift = self.own_motion(rig, leg.paw, phase).1;
            let paw = leg.paw_at(stand + Vec3::new(ahead, 0.0, up) + shift);
            let bones_at_rest = TwoBones {
                hip: rig.joints[leg.hip].pivot,
                knee: rig.joints[leg.knee].pivot,
                ankle: leg.ankle,
                bend: bend_sign(index),
            };
            let socket = Affine::translation(Vec3::x() * HIP_SLIDE * (ahead + shift.x)) * bones[leg.hip.0];
            Aim { leg: bones_at_rest, socket, paw }
        })
    }

    /// In a gait, lowers the shoulders and the haunches as far as the paws ever need.
    pub fn settle_crouch(&mut self, rig: &Rig, legs: &Legs) {
        const PHASES: usize = 64;
        let phases = (0..PHASES).map(|i| i as f32 / PHASES as f32).filter(|_| self.gait.is_some());
        let needs = phases.map(|phase| crouch_for(&self.aims(rig, legs, &self.joints(rig, phase), phase)));
        self.crouch = needs.fold([0.0; 2], |[front, rear], need| [need[0].max(front), need[1].max(rear)]);
    }

    pub fn pose(&self, rig: &Rig, phase: f32) -> Pose {
        let mut bones = self.joints(rig, phase);
        match &rig.legs {
            Some(legs) if self.planted => {
                let aims = self.aims(rig, legs, &bones, phase);
                let needed = crouch_for(&aims);
                let [front, rear] = [0, 1].map(|pair| needed[pair].max(self.crouch[pair]));
                let [shoulders, haunches] = [0, 2].map(|leg| mean([aims[leg].hip(), aims[leg + 1].hip()]));
                let pitch = libm::atan2f(front - rear, (shoulders.x - haunches.x).abs());
                let lowered =
                    Affine::translation(-Vec3::z() * rear) * Affine::about(haunches, turn_about(Vec3::y(), pitch));
                bones.iter_mut().for_each(|bone| *bone = lowered * *bone);
                for (leg, aim) in legs.each.iter().zip(aims) {
                    // A stout leg is drawn up into the body rather than folded.
                    let socket = lowered * aim.socket;
                    let slack = -excess(socket.point(aim.leg.hip) - aim.ankle(), (aim.leg.hip - aim.leg.ankle).norm());
                    let drawn_up = Affine::translation(Vec3::z() * 0.9 * legs.stoutness * slack.max(0.0));
                    [bones[leg.hip.0], bones[leg.knee.0]] = aim.leg.solve(drawn_up * socket, aim.ankle());
                    bones.push(aim.paw);
                }
            }
            Some(legs) => legs.each.iter().for_each(|leg| bones.push(bones[leg.knee.0])),
            None => {}
        }
        Pose { bones, morph_weights: Vec::new() }
    }
}

/// Where a leg's two ends are wanted.
struct Aim {
    leg: TwoBones,
    socket: Affine,
    paw: Affine,
}

impl Aim {
    fn hip(&self) -> Vec3 {
        self.socket.point(self.leg.hip)
    }

    fn ankle(&self) -> Vec3 {
        self.paw.point(self.leg.ankle)
    }
}

/// How much higher a hip is than a leg of this `length` can bear, when `span` leads to it from the ankle.
fn excess(span: Vec3, length: f32) -> f32 {
    span.z - (length * length - span.xy().norm_squared()).max(0.25 * length * length).sqrt()
}

fn crouch_for(aims: &[Aim; 4]) -> [f32; 2] {
    let needed = |aim: &Aim| excess(aim.hip() - aim.ankle(), aim.leg.reach());
    [&aims[..2], &aims[2..]].map(|pair| largest(pair.iter().map(needed)).max(0.0))
}
