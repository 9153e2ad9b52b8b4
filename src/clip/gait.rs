//! Measures a take's gait in the game's terms, and settles a clip's gait.

use crate::body::Body;
use crate::diagnostics::{Error, Result};
use crate::lists::{largest, min_by_key, quantile, smallest};
use crate::math::{Vec3, mean};
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, GaitKeys};
use crate::units::{Centimetres, Degrees, LegHeights, round_to, round_to_digits};

pub const PHASES: usize = 64;
/// In cm/s².
pub const GRAVITY: f32 = 981.0;
/// In leg heights: a paw that moves less does not step, a body that travels more sets the stride, and paws that stray
/// more from any curve of the game's are no gait.
const SHORTEST_STEP: f32 = 0.15;
const TRAVELS: f32 = 0.3;
const WILDEST: f32 = 0.6;
/// Of a stride or a lift that is guessed.
const DIGITS: i32 = 4;

#[derive(Debug, Clone, Copy)]
pub struct Measured {
    pub gait: Gait,
    /// Each paw's mean place over the cycle.
    pub centres: [Vec3; 4],
    /// The worst paw's mean distance from the game's target, in leg heights.
    pub drift: f32,
    /// How far the stiffer forepaw tips.
    pub roll: Degrees,
}

/// `paths` hold each sole's centre at `PHASES` phases, in place; `travel` is what was removed for that.
pub fn measure(paths: &[Vec<Vec3>; 4], travel: f32, leg: f32, roll: Degrees) -> Option<Measured> {
    let steps = paths.each_ref().map(|path| step(path, leg).filter(|_| !goes_backward(paths)));
    let steps = [steps[0]?, steps[1]?, steps[2]?, steps[3]?];
    // The paws of a hand-keyed clip disagree, and the game has one stride for all.
    let stride = if travel > TRAVELS * leg { travel } else { steps.iter().map(|step| step.0).sum::<f32>() / 4.0 };
    let lift = steps.iter().map(|step| step.1).sum::<f32>() / 4.0;
    let centres = paths.each_ref().map(|path| mean(path.iter().copied()).xy().push(0.0));
    // A take may float, or sink.
    let ground = Vec3::z() * quantile(paths.iter().flatten().map(|sole| sole.z), 0.15);
    // The game's paws step side by side.
    let stagger = largest([0, 2].map(|left| (centres[left].x - centres[left + 1].x).abs())) / 2.0 / leg;
    let with_stance = |stance: f32| {
        let mut gait = Gait {
            stride: round_to_digits(stride, DIGITS),
            stance,
            lift: round_to_digits(lift, DIGITS),
            offsets: [0.0; 4],
        };
        let curve: Vec<Vec3> =
            (0..PHASES).map(|i| gait.target(0, i as f32 / PHASES as f32)).map(|(x, z)| Vec3::new(x, 0.0, z)).collect();
        let mut drifts = [0.0; 4];
        for paw in 0..4 {
            let miss = |shift: usize| {
                (0..PHASES)
                    .map(|i| (paths[paw][i] - centres[paw] - ground - curve[(i + shift) % PHASES]).norm())
                    .sum::<f32>()
            };
            let shift = min_by_key(0..PHASES, |&shift| miss(shift)).unwrap_or(0);
            (gait.offsets[paw], drifts[paw]) =
                (round_to(shift as f32 / PHASES as f32, 3), miss(shift) / PHASES as f32 / leg);
        }
        (Measured { gait, centres, drift: largest(drifts) + stagger, roll }, drifts.iter().sum::<f32>())
    };
    min_by_key((4..=18).map(|twentieths| with_stance(twentieths as f32 / 20.0)), |fit| fit.1)
        .map(|fit| fit.0)
        .filter(|fit| fit.drift - stagger < WILDEST)
}

/// The stride that one paw's speed on the ground implies, and its lift, if it steps at all.
fn step(path: &[Vec3], leg: f32) -> Option<(f32, f32)> {
    let extent = |axis: usize| largest(path.iter().map(|p| p[axis])) - smallest(path.iter().map(|p| p[axis]));
    // A toe may dip lowest while it swings, so the ground is the lower part of the way back.
    let backward = || moves(path).filter(|(a, b)| b.x < a.x);
    let ground = quantile(backward().map(|(a, b)| a.z + b.z), 0.6) + 0.02 * leg;
    let speeds = backward().filter(|(a, b)| a.z + b.z <= ground).map(|(a, b)| (a.x - b.x) * PHASES as f32);
    let stride = quantile(speeds, 0.5).clamp(extent(0) / limits::STANCE.1, extent(0) / limits::STANCE.0);
    (extent(0) > SHORTEST_STEP * leg).then_some((stride, extent(2)))
}

fn moves(path: &[Vec3]) -> impl Iterator<Item = (Vec3, Vec3)> {
    (0..PHASES).map(|i| (path[i], path[(i + 1) % PHASES]))
}

/// Whether the paws mostly go back through the air and forward on the ground.
fn goes_backward(paths: &[Vec<Vec3>; 4]) -> bool {
    let areas = paths.each_ref().map(|path| moves(path).map(|(a, b)| (b.x - a.x) * (a.z + b.z)).sum::<f32>());
    areas.iter().sum::<f32>() < -0.3 * areas.iter().map(|area| area.abs()).sum::<f32>()
}

impl Gait {
    /// How far a `leg` is through its step: from -1 to 0 while it is down, and from 0 to 1 in the air.
    pub(super) fn moment(&self, leg: usize, phase: f32) -> f32 {
        let past_lift_off = (phase + self.offsets[leg]).fract() - self.stance;
        past_lift_off / if past_lift_off < 0.0 { self.stance } else { 1.0 - self.stance }
    }
}

/// The short way round a cycle from one phase to another.
pub fn phases_apart(a: f32, b: f32) -> f32 {
    ((a - b + 0.5).rem_euclid(1.0) - 0.5).abs()
}

/// Whether the pair of legs that starts at `left` lands almost together, as in a run, instead of taking turns.
pub fn lands_together(gait: &Gait, left: usize) -> bool {
    phases_apart(gait.offsets[left], gait.offsets[left + 1]) < 0.35
}

/// The standard name for an unnamed gait, by its order of footfalls.
pub fn name(gait: &Gait) -> &'static str {
    let apart = |a: usize, b: usize| phases_apart(gait.offsets[a], gait.offsets[b]);
    let trots = apart(0, 3).max(apart(1, 2)) < 0.1 && gait.stance < 0.6;
    // The two legs of each side together. Many a walk is near that, but has no leap in it.
    let paces = apart(0, 2).max(apart(1, 3)) < 0.06 && gait.stance < 0.4;
    if lands_together(gait, 0) || lands_together(gait, 2) {
        "run"
    } else if trots || paces {
        "trot"
    } else {
        "walk"
    }
}

/// The keys, filled in from a `guess` where they are silent.
pub fn settled(given: &GaitKeys, guess: Gait) -> GaitKeys {
    // A paw lifted a little less is better than legs that the game cannot fit to the ground. The margin outlasts rounding.
    let highest = if suits_game(Gait { lift: 0.0, ..guess }) { 0.99 * limits::LIFT_CM } else { f32::MAX };
    let length = |given: Option<Centimetres>, guess: f32| given.or(Some(Centimetres(round_to_digits(guess, DIGITS))));
    GaitKeys {
        stride: length(given.stride, guess.stride.max(0.01)),
        lift: length(given.lift, guess.lift.min(highest)),
        stance: Some(guess.stance),
        offsets: Some(guess.offsets),
        relative_stride: None,
        relative_lift: None,
        ..given.clone()
    }
}

/// The gait that `keys` describe, with `defaults` filling their gaps.
pub fn of_keys(keys: &GaitKeys, defaults: Option<Gait>, leg: f32, key: &str) -> Result<Gait> {
    let length = |absolute: Option<Centimetres>, relative: Option<LegHeights>| {
        absolute.map(|cm| cm.0).or(relative.map(|legs| legs.0 * leg))
    };
    let whole = || {
        Some(Gait {
            stride: length(keys.stride, keys.relative_stride).or(defaults.map(|gait| gait.stride))?,
            lift: length(keys.lift, keys.relative_lift).or(defaults.map(|gait| gait.lift))?,
            stance: keys.stance.or(defaults.map(|gait| gait.stance))?,
            offsets: keys.offsets.or(defaults.map(|gait| gait.offsets))?,
        })
    };
    let remedy = "give `stride_cm`, `stance`, `lift_cm` and `offsets`";
    whole().ok_or_else(|| {
        Error::new("this gait is incomplete, and none could be measured", remedy).at_key(format!("{key}.gait"))
    })
}

/// The nearest gait that the game takes.
pub fn nearest_in_game(gait: Gait) -> Gait {
    let stride = gait.stride.clamp(limits::STRIDE_CM.0 + 0.001, limits::STRIDE_CM.1);
    Gait { stride, lift: gait.lift.min(limits::LIFT_CM), ..gait }
}

pub fn suits_game(gait: Gait) -> bool {
    nearest_in_game(gait) == gait
}

/// The nearest stride that the game takes. The margin outlasts rounding.
pub fn allowed_stride(stride: f32) -> f32 {
    stride.clamp(1.02 * limits::STRIDE_CM.0, 0.99 * limits::STRIDE_CM.1)
}

/// The height that sets an animal's tempo.
pub fn back(body: &Body) -> f32 {
    body.four_legs().map_or(body.back.0, |legs| legs.back)
}

/// How long a cycle takes at a `pace`. Animals of any size move alike at the same pace.
pub fn seconds(body: &Body, gait: Gait, pace: f32) -> f32 {
    round_to(gait.stride / (pace * GRAVITY * back(body)).sqrt(), 3).clamp(0.01, limits::CLIP_SECONDS)
}

/// The duration that a clip's own keys ask for.
pub fn given_seconds(body: &Body, keys: &ClipKeys, gait: Option<Gait>, key: &str) -> Result<Option<f32>> {
    match (keys.duration, gait.zip(keys.gait.as_ref().and_then(|gait| gait.pace))) {
        (Some(_), Some(_)) => Err(Error::new("`pace` and `duration` both set the duration", "remove one")
            .at_needless_key(format!("{key}.gait.pace"))),
        (duration, paced) => {
            Ok(duration.map(|seconds| seconds.0).or(paced.map(|(gait, pace)| seconds(body, gait, pace))))
        }
    }
}

#[test]
fn the_games_own_curve_measures_as_itself() {
    let trot = Gait { stride: 80.0, stance: 0.4, lift: 9.0, offsets: [0.25, 0.75, 0.75, 0.25] };
    let path = |paw| {
        (0..PHASES).map(|i| trot.target(paw, i as f32 / PHASES as f32)).map(|(x, z)| Vec3::new(x, 0.0, z)).collect()
    };
    let measured = measure(&[0, 1, 2, 3].map(path), 0.0, 50.0, Degrees(0.0)).unwrap().gait;
    assert!(
        (measured.stride - 80.0).abs() < 1.0 && (measured.stance, measured.offsets) == (trot.stance, trot.offsets),
        "{measured:?}"
    );
    assert_eq!(name(&measured), "trot");
    let lateral = |stance| Gait { stance, offsets: [0.0, 0.5, 0.0, 0.5], ..trot };
    assert_eq!([name(&lateral(0.3)), name(&lateral(0.65))], ["trot", "walk"]);
    let too_long = Gait { stride: 160.0, ..trot };
    assert!(suits_game(trot) && !suits_game(too_long));
    assert_eq!((nearest_in_game(too_long).stride, nearest_in_game(too_long).lift), (150.0, 9.0));
}
