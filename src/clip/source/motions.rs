//! A clip of motions alone: the pipeline's, or those of the standard clip of its name.

use super::{EFFORTS, GaitChoice, Proposal, Source, needs_legs, needs_wings, refuse_without_legs};
use crate::body::{Body, Legs, Plan};
use crate::clip::driver::Animator;
use crate::clip::gait;
use crate::clip::recipe::Detail;
use crate::clip::track::Track;
use crate::clip::waves::{PITCH, Waves};
use crate::clip_names;
use crate::diagnostics::{Error, Result};
use crate::math::{Vec3, pitch_of, ramp};
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, GaitKeys};
use crate::units::{Degrees, Seconds, round_to};

/// Spans between the keys of a clip, and of a trial of one.
const SPANS: usize = 96;
const TRIAL_SPANS: usize = 13;
/// In leg heights and degrees. Any less looks like shuffling.
const LEAST_STRIDE: f32 = 0.84;
const LEAST_LIFT: f32 = 0.065;
const LEAST_ROLL: f32 = 58.0;
/// In leg heights. A very large animal ambles with steps this short.
const AMBLING_STRIDE: f32 = 0.6;
/// A paw sweeps over this many times the gap between the pairs at most, or the hind legs would pass through the front ones.
const OVERTRACK: f32 = 1.35;
/// The library's durations are those of a fox with a back this high, and change by no more than these factors.
const FOX_BACK_CM: f32 = 42.0;
const TEMPOS: (f32, f32) = (0.8, 1.7);
/// Those of flights are a crow's. A small bird gets no less than this share, or its wings would beat between two frames.
const CROW_SPAN_CM: f32 = 90.0;
const QUICKEST_BEAT: f32 = 0.6;
/// In degrees above level: a neck or a tail that is carried so low or so high is not lowered or raised any further.
const NECK_CARRIAGE: (f32, f32) = (0.0, 45.0);
const TAIL_CARRIAGE: (f32, f32) = (15.0, -65.0);

pub struct Motions {
    /// The standard clip that it starts from, if any.
    base: ClipKeys,
    spans: usize,
}

pub fn propose(animator: &Animator, keys: &ClipKeys, key: &str) -> Result<(Source<'static>, Proposal)> {
    let (body, is_standard) = (animator.subject.body, keys.motions.is_empty());
    let own_waves = animator.library.waves(&keys.motions, key)?;
    let base = base(animator, keys, &own_waves, key)?;
    let looping = keys.looping.or(base.looping).unwrap_or(true);
    if is_standard && body.plan == Plan::Other {
        return Ok((Source::Motions(Motions { base, spans: SPANS }), Proposal { looping, ..Proposal::default() }));
    }
    let lying = keys.lying.or(base.lying).unwrap_or(false);
    let flying = keys.flying.or(base.flying).unwrap_or(false);
    if flying && body.wings.is_none() {
        return Err(needs_wings(key));
    }
    let planted = !lying && !flying && keys.planted.or(base.planted).unwrap_or(false);
    let is_gait = keys.gait.is_some() || base.gait.is_some();
    if body.legs.is_none() {
        let has_feet = body.pair.is_some();
        let asked = [
            ("gait", is_gait && !has_feet && !body.plan.moves_whole()),
            ("planted", planted && !has_feet),
            ("lying", lying),
            ("motions", body.skeleton.joints.is_empty()),
        ];
        refuse_without_legs(asked, key)?;
    }
    let nose_height = keys.nose_height.or(base.nose_height);
    let gentler = match (is_standard, is_gait) {
        (false, _) => "make its motions gentler",
        (true, true) => "give the clip a shorter `gait.stride_cm`",
        (true, false) => "give the clip gentler `motions` or a greater `nose_height`",
    };
    let proposal = Proposal {
        looping,
        lying,
        flying,
        planted,
        is_posed: true,
        waves: if is_standard { carried(body, animator.library.waves(&base.motions, key)?, &base) } else { own_waves },
        gaits: if is_gait { gaits(animator, keys, base.gait.as_ref(), planted, key)? } else { Vec::new() },
        nose_height,
        // A reach for the ground is eased by itself.
        may_ease: is_standard && nose_height.is_none(),
        is_standard,
        gentler: (planted || lying).then_some(gentler),
    };
    // Frames that fall on keys follow the waves exactly.
    let exact_frames = keys.frames.filter(|_| animator.settings.as_written && !planted);
    let spans = SPANS.next_multiple_of(exact_frames.map_or(1, |frames| frames - usize::from(!looping)));
    Ok((Source::Motions(Motions { base, spans }), proposal))
}

/// The keys that a clip starts from: the standard clip's, if it has such a name.
fn base(animator: &Animator, keys: &ClipKeys, waves: &Waves, key: &str) -> Result<ClipKeys> {
    let (body, name) = (animator.subject.body, keys.name.as_str());
    let is_standard_name =
        clip_names::STANDARD.contains(&name) || [clip_names::RUNS[0], clip_names::REST].contains(&name);
    match animator.library.standard(name) {
        Some(standard) if keys.motions.is_empty() => Ok(standard.clone()),
        None if keys.motions.is_empty() && clip_names::FLIGHTS.contains(&name) => Err(needs_wings(key)),
        None if keys.motions.is_empty() && is_standard_name => Err(needs_legs(key, name)),
        None if keys.motions.is_empty() => {
            let cause = format!("the clip `{name}` has neither `takes` nor `motions`");
            let remedy =
                format!("give it one of them, or a standard name: {}, gallop, rest", clip_names::STANDARD.join(", "));
            Err(Error::new(cause, remedy).at_key(format!("{key}.name")))
        }
        Some(standard) if !animator.settings.as_written || keys.duration.is_none() => {
            let swings_legs =
                body.legs.iter().flat_map(|legs| &legs.each).any(|leg| waves.get(leg.upper, PITCH).is_some());
            let planted = standard.planted.filter(|_| !swings_legs && !body.each_leg().is_empty());
            Ok(ClipKeys { planted, ..standard.clone() })
        }
        _ => Ok(ClipKeys::default()),
    }
}

fn gaits(
    animator: &Animator,
    keys: &ClipKeys,
    usual: Option<&GaitKeys>,
    planted: bool,
    key: &str,
) -> Result<Vec<GaitChoice>> {
    let body = animator.subject.body;
    let defaults = usual.map(|usual| gait::of_keys(usual, None, body.leg_height(), key)).transpose()?;
    let gait = gait::of_keys(&keys.gait.clone().unwrap_or_default(), defaults, body.leg_height(), key)?;
    let roll = planted.then(|| usual.and_then(|usual| usual.roll).unwrap_or_default());
    let full = GaitChoice { gait, roll, effort: 1.0 };
    let Some(legs) = &body.legs else { return Ok(vec![full]) };
    let efforts = if planted { &EFFORTS[..] } else { &EFFORTS[..1] };
    Ok(efforts.iter().map(|&effort| eased(animator, legs, full, effort, keys.name == "walk")).collect())
}

/// With shorter and lower steps.
fn eased(animator: &Animator, legs: &Legs, full: GaitChoice, effort: f32, is_walk: bool) -> GaitChoice {
    let ease = |full: f32, least: f32| (full * effort).max(full.min(least));
    let shortest = LEAST_STRIDE * legs.height;
    let room = OVERTRACK * (animator.stands[0].x - animator.stands[2].x) / full.gait.stance;
    let stride = ease(full.gait.stride.min(room.max(shortest)), shortest);
    // An animal mostly walks, so shorter steps are a fair price for legs that the game bends to the slope.
    let may_shorten = is_walk && limits::STRIDE_CM.1 > AMBLING_STRIDE * legs.height;
    let stride = if may_shorten { stride.min(limits::STRIDE_CM.1) } else { stride };
    let stride = if animator.settings.always_adapt { gait::allowed_stride(stride) } else { stride };
    let gait = Gait { stride, lift: ease(full.gait.lift, LEAST_LIFT * legs.height), ..full.gait };
    GaitChoice { gait, roll: full.roll.map(|roll| Degrees(ease(roll.0, LEAST_ROLL).round())), effort }
}

/// A gait lowers the neck and raises the tail only as far as the animal does not carry them so already.
fn carried(body: &Body, mut waves: Waves, base: &ClipKeys) -> Waves {
    if body.legs.is_none() {
        return waves;
    }
    let mut suit = |joints: &[&str], [from, to]: [&str; 2], flip: f32, (least, most): (f32, f32)| {
        let Some((from, to)) = body.skeleton.find(from).zip(body.skeleton.find(to)) else { return };
        let line = (body.pivots[to] - body.pivots[from]).component_mul(&Vec3::new(flip, 1.0, 1.0));
        let share = ramp(-pitch_of(line).to_degrees(), least, most);
        for (joint, _, wave) in waves.0.iter_mut().filter(|own| own.1 == PITCH) {
            wave.hold *= if joints.contains(&body.skeleton.joints[*joint].name.as_str()) { share } else { 1.0 };
        }
    };
    if base.gait.is_some() {
        suit(&["neck", "head"], ["neck", "head"], 1.0, NECK_CARRIAGE);
    }
    suit(&["tail", "tail_mid", "tail_tip"], ["tail", "tail_tip"], -1.0, TAIL_CARRIAGE);
    waves
}

impl Motions {
    pub fn track(&self, body: &Body, detail: Detail) -> Track {
        let spans = match detail {
            Detail::Full => self.spans,
            Detail::Trial => TRIAL_SPANS,
            Detail::Sketch(spans) => spans,
        };
        Track::unposed(&body.skeleton, spans, vec![body.base()])
    }

    /// None if it starts from no standard clip.
    pub fn seconds(&self, body: &Body, gait: Option<Gait>, flying: bool) -> Option<f32> {
        if let (Some(gait), Some(usual @ GaitKeys { pace: Some(pace), .. })) = (gait, &self.base.gait) {
            // An animal that takes short steps neither keeps the speed nor the period, but gives way on both.
            let shortness = gait.stride / (usual.relative_stride.unwrap_or_default().0 * body.leg_height());
            return Some(gait::seconds(body, gait, pace * shortness.clamp(0.5, 1.0)));
        }
        let usual = self.base.duration?;
        Some(match body.wings.as_ref().filter(|_| flying) {
            Some(wings) => round_to(usual.0 * libm::powf(wings.folding.span / CROW_SPAN_CM, 0.6).max(QUICKEST_BEAT), 2),
            None => at_tempo(body, usual),
        })
    }
}

/// How long this body takes over what the library gives a `duration` for.
pub fn at_tempo(body: &Body, duration: Seconds) -> f32 {
    round_to(duration.0 * (gait::back(body) / FOX_BACK_CM).sqrt().clamp(TEMPOS.0, TEMPOS.1), 2)
}
