//! Motions as a pipeline writes them: a wave for each joint and axis.

use std::f32::consts::{PI, TAU};

use super::track::Track;
use crate::body::Body;
use crate::math::{Quat, Vec3, curve};
use crate::pipeline::Wave;
use crate::skeleton::JointId;

/// The channel of a turn about Y. Channels 0 to 2 are turns, and 3 to 5 shifts.
pub const PITCH: usize = 1;

/// Where one joint's turn is spread over several, each one's share.
const SPREADS: [(&str, &[(&str, f32)]); 3] = [
    ("neck", &[("neck", 0.56), ("neck_mid", 0.27), ("neck_top", 0.17)]),
    ("spine", &[("spine", 0.6), ("chest", 0.4)]),
    ("pelvis", &[("loin", 0.55), ("pelvis", 0.45)]),
];

/// Whether a turn is spread over the joints of its part.
#[derive(Clone, Copy, PartialEq)]
pub enum Turns {
    Spread,
    AsWritten,
}

#[derive(Debug, Clone, Default)]
pub struct Waves(pub Vec<(JointId, usize, Wave)>);

fn value(wave: &Wave, phase: f32) -> f32 {
    let sine = if wave.swing == 0.0 { 0.0 } else { libm::sinf(TAU * wave.cycles * phase + wave.phase.0.to_radians()) };
    let fade = if wave.fade { libm::sinf(PI * phase) } else { 1.0 };
    (wave.hold + wave.swing * if wave.half { sine.max(0.0) } else { sine } + curve(&wave.curve, phase)) * fade * fade
}

impl Waves {
    pub fn get(&self, joint: JointId, channel: usize) -> Option<&Wave> {
        self.0.iter().find(|own| (own.0, own.1) == (joint, channel)).map(|own| &own.2)
    }

    /// A still wave is added if there is none.
    pub fn entry(&mut self, joint: JointId, channel: usize) -> &mut Wave {
        let index = self.0.iter().position(|own| (own.0, own.1) == (joint, channel)).unwrap_or_else(|| {
            self.0.push((joint, channel, Wave::default()));
            self.0.len() - 1
        });
        &mut self.0[index].2
    }

    pub fn scaled(&self, holds: f32, swings: f32) -> Self {
        let mut scaled = self.clone();
        for (.., wave) in &mut scaled.0 {
            (wave.hold, wave.swing) = (wave.hold * holds, wave.swing * swings);
            wave.curve.iter_mut().for_each(|point| point[1] *= swings);
        }
        scaled
    }

    pub fn lay_over(&self, body: &Body, turns: Turns, track: &mut Track) {
        let targets: Vec<_> = self.0.iter().map(|&(joint, channel, _)| targets(body, turns, joint, channel)).collect();
        for (phase, pose, _) in track.keys_mut() {
            let mut values = vec![[0.0; 6]; body.skeleton.joints.len()];
            for ((_, channel, wave), targets) in self.0.iter().zip(&targets) {
                let value = value(wave, phase);
                targets.iter().for_each(|(joint, share)| values[joint.0][*channel] += value * share);
            }
            for (local, values) in pose.0.iter_mut().zip(values) {
                for axis in (0..3).filter(|&axis| values[axis] != 0.0) {
                    local.turn =
                        Quat::from_axis_angle(&Vec3::ith_axis(axis), f32::to_radians(values[axis])) * local.turn;
                }
                local.shift += Vec3::new(values[3], values[4], values[5]) * body.leg_height();
            }
        }
    }

    /// Over the rest shape.
    #[cfg(test)]
    pub fn track(&self, body: &Body, spans: usize) -> Track {
        let mut track = Track::unposed(&body.skeleton, spans, vec![body.base()]);
        self.lay_over(body, Turns::Spread, &mut track);
        track
    }
}

/// The joints that a wave of `joint` moves, each with its share. That of a joint which the body lacks stays with `joint`.
fn targets(body: &Body, turns: Turns, joint: JointId, channel: usize) -> Vec<(JointId, f32)> {
    let spread = SPREADS.iter().find(|spread| spread.0 == body.skeleton.joints[joint].name);
    match spread.filter(|_| turns == Turns::Spread && channel < 3) {
        Some((_, shares)) => {
            shares.iter().map(|&(name, share)| (body.skeleton.find(name).unwrap_or(joint), share)).collect()
        }
        None => vec![(joint, 1.0)],
    }
}

#[test]
fn a_curve_passes_through_its_points_and_never_overshoots() {
    let wave = Wave { hold: 1.0, curve: vec![[0.1, 0.0], [0.3, 10.0], [0.4, 30.0], [0.8, 30.0]], ..Wave::default() };
    assert_eq!([0.0, 0.3, 0.6, 1.0].map(|phase| value(&wave, phase)), [1.0, 11.0, 31.0, 31.0]);
    assert!((0..100).map(|i| value(&wave, i as f32 / 100.0)).is_sorted());
}
