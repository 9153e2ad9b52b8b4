//! Measures a take's gait in the game's terms, and keeps a gait within the game's limits.

use crate::diagnostics::{Error, Result};
use crate::lists::{largest, least, quantile, smallest};
use crate::math::{Vec3, mean};
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::GaitKeys;
use crate::units::{Centimetres, LegHeights, round_to};

pub const PHASES: usize = 64;

#[derive(Debug, Clone, Copy)]
pub struct Measured {
    pub gait: Gait,
    /// Each paw's mean place over the cycle, from its place at rest.
    pub mean_offsets: [Vec3; 4],
    /// The worst paw's mean distance from the game's target, in leg heights.
    pub drift: f32,
}

impl Measured {
    /// About the drift once a stride that is too long for the game has been cut.
    pub fn drift_in_game(&self, leg: f32, enlargement: f32) -> f32 {
        let cut = (self.gait.stride - limits::STRIDE_CM.1 / enlargement).max(0.0);
        self.drift + cut * self.gait.stance / 4.0 / leg
    }
}

/// `paths` hold each sole's offset from rest at `PHASES` phases, in place; `travel` is what was removed for that.
pub fn measure(paths: &[Vec<Vec3>; 4], travel: f32, leg: f32) -> Option<Measured> {
    let steps = paths.each_ref().map(|path| step(path, leg).filter(|_| !goes_backward(paths)));
    let steps = [steps[0]?, steps[1]?, steps[2]?, steps[3]?];
    // The paws of a hand-keyed clip disagree, and the game has one stride for all.
    let stride = if travel > 0.3 * leg { travel } else { steps.iter().map(|step| step.0).sum::<f32>() / 4.0 };
    let lift = steps.iter().map(|step| step.1).sum::<f32>() / 4.0;
    let mean_offsets = paths.each_ref().map(|path| mean(path.iter().copied()).xy().push(0.0));
    let with_stance = |stance: f32| {
        let mut gait = Gait { stride: round_to(stride, 1), stance, lift: round_to(lift, 1), offsets: [0.0; 4] };
        let curve: Vec<Vec3> =
            (0..PHASES).map(|i| gait.target(0, i as f32 / PHASES as f32)).map(|(x, z)| Vec3::new(x, 0.0, z)).collect();
        let mut drifts = [0.0; 4];
        for paw in 0..4 {
            let miss = |shift: usize| {
                (0..PHASES)
                    .map(|i| (paths[paw][i] - mean_offsets[paw] - curve[(i + shift) % PHASES]).norm())
                    .sum::<f32>()
            };
            let shift = least(0..PHASES, |&shift| miss(shift)).unwrap_or(0);
            (gait.offsets[paw], drifts[paw]) =
                (round_to(shift as f32 / PHASES as f32, 3), miss(shift) / PHASES as f32 / leg);
        }
        (Measured { gait, mean_offsets, drift: largest(drifts) }, drifts.iter().sum::<f32>())
    };
    least((4..=18).map(|twentieths| with_stance(twentieths as f32 / 20.0)), |fit| fit.1)
        .map(|fit| fit.0)
        .filter(|fit| fit.drift < 0.6)
}

/// The stride that one paw's speed on the ground implies, and its lift, if it steps at all.
fn step(path: &[Vec3], leg: f32) -> Option<(f32, f32)> {
    let extent = |axis: usize| largest(path.iter().map(|p| p[axis])) - smallest(path.iter().map(|p| p[axis]));
    // A toe may dip lowest while it swings, so the ground is the lower part of the way back.
    let backward = || moves(path).filter(|(a, b)| b.x < a.x);
    let ground = quantile(backward().map(|(a, b)| a.z + b.z), 0.6) + 0.02 * leg;
    let speeds = backward().filter(|(a, b)| a.z + b.z <= ground).map(|(a, b)| (a.x - b.x) * PHASES as f32);
    let stride = quantile(speeds, 0.5).clamp(extent(0) / limits::STANCE.1, extent(0) / limits::STANCE.0);
    (extent(0) > 0.15 * leg).then_some((stride, extent(2)))
}

fn moves(path: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    (0..PHASES).map(|i| (path[i], path[(i + 1) % PHASES]))
}

/// Whether the paws mostly go back through the air and forward on the ground.
fn goes_backward(paths: &[Vec<Vec3>; 4]) -> bool {
    let areas = paths.each_ref().map(|path| moves(path).map(|(a, b)| (b.x - a.x) * (a.z + b.z)).sum::<f32>());
    areas.iter().sum::<f32>() < -0.3 * areas.iter().map(|area| area.abs()).sum::<f32>()
}

/// The standard name for an unnamed gait, by its order of footfalls.
pub fn name(gait: &Gait) -> &'static str {
    let apart = |a: usize, b: usize| ((gait.offsets[a] - gait.offsets[b] + 0.5).rem_euclid(1.0) - 0.5).abs();
    if apart(0, 1) < 0.35 || apart(2, 3) < 0.35 {
        "run"
    } else if apart(0, 3).max(apart(1, 2)) < 0.1 && gait.stance < 0.6 {
        "trot"
    } else {
        "walk"
    }
}

/// Fills `keys` from a `guess` where they are silent, within what the game takes at the final size.
pub fn settle(keys: &mut GaitKeys, guess: Gait, enlargement: f32, key: &str) -> Result<Gait> {
    let (shortest, longest) = (limits::STRIDE_CM.0 / enlargement, limits::STRIDE_CM.1 / enlargement);
    let highest = limits::LIFT_CM / enlargement;
    // The margins outlast the rounding.
    let within = |value: f32, low: f32, high: f32| Centimetres(round_to(value.clamp(low * 1.01, high * 0.999), 2));
    let gait = Gait {
        stride: keys.stride.get_or_insert(within(guess.stride, shortest, longest)).0,
        lift: keys.lift.get_or_insert(within(guess.lift, 0.0, highest)).0,
        stance: *keys.stance.get_or_insert(guess.stance),
        offsets: *keys.offsets.get_or_insert(guess.offsets),
    };
    (keys.relative_stride, keys.relative_lift) = (None, None);
    if gait.stride <= shortest || gait.stride > longest || gait.lift > highest {
        let cause =
            format!("the stride would be {} cm and the lift {} cm", gait.stride * enlargement, gait.lift * enlargement);
        let remedy =
            "the game takes a stride over 10 and up to 150 cm, and a lift up to 30 cm: change them, or the height";
        return Err(Error::new(cause, remedy).at_key(format!("{key}.gait")));
    }
    Ok(gait)
}

/// The gait that `keys` describe, with `measured` filling their gaps.
pub fn guess(keys: &GaitKeys, measured: Option<Gait>, leg: f32, key: &str) -> Result<Gait> {
    let length = |absolute: Option<Centimetres>, relative: Option<LegHeights>| {
        absolute.map(|cm| cm.0).or(relative.map(|legs| legs.0 * leg))
    };
    let whole = || {
        Some(Gait {
            stride: length(keys.stride, keys.relative_stride).or(measured.map(|gait| gait.stride))?,
            lift: length(keys.lift, keys.relative_lift).or(measured.map(|gait| gait.lift))?,
            stance: keys.stance.or(measured.map(|gait| gait.stance))?,
            offsets: keys.offsets.or(measured.map(|gait| gait.offsets))?,
        })
    };
    let remedy = "give `stride`, `stance`, `lift` and `offsets`";
    whole().ok_or_else(|| {
        Error::new("this gait is incomplete, and none could be measured", remedy).at_key(format!("{key}.gait"))
    })
}
