//! A clip of motions alone: the pipeline's, or those of the standard clip of its name.

use super::{EFFORTS, GaitChoice, Proposal, Source, needs_legs, needs_wings, refuse_without_legs};
use crate::body::{Body, Legs, Plan, Role};
use crate::clip::driver::Animator;
use crate::clip::gait;
use crate::clip::recipe::Detail;
use crate::clip::track::Track;
use crate::clip::waves::{PITCH, Waves};
use crate::clip_names;
use crate::diagnostics::{Error, Result};
use crate::lists::largest;
use crate::math::{Vec3, pitch_of, ramp};
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, Foot, GaitKeys};
use crate::skeleton::JointId;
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
/// A tail is a rod if it is this many heights of the back long, and within so many degrees of level, or nearly so.
const ROD_LENGTH: f32 = 0.28;
const ROD_SLOPES: (f32, f32) = (16.0, 28.0);
/// In degrees: how each of its joints then droops.
const HANGING_TAIL: [f32; 3] = [-34.0, -26.0, -10.0];
const CURVING_TAIL: [f32; 3] = [-24.0, -12.0, 14.0];
const DRAGGING_TAIL: [f32; 3] = [-10.0, 0.0, 8.0];
const STREAMING_PACE: f32 = 1.5;

pub struct Motions {
    /// The standard clip that it starts from, if any.
    base: ClipKeys,
    spans: usize,
    /// Whether its paws may leave the game's curve while they are in the air.
    pub follows_through: bool,
}

pub fn propose(animator: &Animator, keys: &ClipKeys, key: &str) -> Result<(Source<'static>, Proposal)> {
    let (body, is_standard) = (animator.subject.body, keys.motions.is_empty());
    let own_waves = animator.library.waves(&keys.motions, key)?;
    let base = base(animator, keys, &own_waves, key)?;
    let looping = keys.looping.or(base.looping).unwrap_or(true);
    if is_standard && body.plan == Plan::Other {
        return Ok((
            Source::Motions(Motions { base, spans: SPANS, follows_through: false }),
            Proposal { looping, ..Proposal::default() },
        ));
    }
    let lying = keys.lying.or(base.lying).unwrap_or(false);
    let flying = keys.flying.or(base.flying).unwrap_or(false);
    if flying && body.wings.is_none() {
        return Err(needs_wings(key));
    }
    let planted = !lying && !flying && keys.planted.or(base.planted).unwrap_or(false);
    let is_gait = keys.gait.is_some() || base.gait.is_some();
    if body.four_legs().is_none() {
        let has_feet = body.two_legs().is_some();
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
    let waves = if is_standard { carried(body, animator.library.waves(&base.motions, key)?, &base) } else { own_waves };
    let mut free_legs = [false; 4];
    body.each_leg().iter().for_each(|leg| free_legs[leg.index] = is_standard && waves.get(leg.upper, PITCH).is_some());
    let proposal = Proposal {
        free_legs,
        looping,
        lying,
        flying,
        planted,
        is_posed: true,
        waves,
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
    let follows_through = is_standard && keys.name == clip_names::RUNS[0] && !animator.settings.always_adapt;
    Ok((Source::Motions(Motions { base, spans, follows_through }), proposal))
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
            let swings_legs = body
                .four_legs()
                .into_iter()
                .flat_map(|legs| &legs.each)
                .any(|leg| waves.get(leg.upper, PITCH).is_some());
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
    let Some(legs) = body.four_legs() else { return Ok(vec![full]) };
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

/// Suits a standard clip to how the animal carries itself. It lowers the neck and raises the tail, or the reverse, only
/// as far as they are not so already.
fn carried(body: &Body, mut waves: Waves, base: &ClipKeys) -> Waves {
    if body.four_legs().is_none() {
        return waves;
    }
    let mut suit = |joints: Vec<JointId>, flip: f32, (least, most): (f32, f32)| {
        let [from, .., to] = joints[..] else { return };
        let line = (body.pivots[to] - body.pivots[from]).component_mul(&Vec3::new(flip, 1.0, 1.0));
        let share = ramp(-pitch_of(line).to_degrees(), least, most);
        let own = waves.0.iter_mut().filter(|(joint, channel, _)| *channel == PITCH && joints.contains(joint));
        own.for_each(|(.., wave)| wave.hold *= share);
    };
    let neck = [body.chain(Role::Neck), body.chain(Role::Head)].concat();
    if base.gait.is_some() {
        suit(neck, 1.0, NECK_CARRIAGE);
    } else if base.lying.is_some() {
        suit(neck, 1.0, (NECK_CARRIAGE.1, NECK_CARRIAGE.0));
    }
    suit(body.chain(Role::Tail).into(), -1.0, TAIL_CARRIAGE);
    if base.lying.is_none() {
        relax_tail(body, base.gait.as_ref().and_then(|gait| gait.pace).unwrap_or(0.0), &mut waves);
    }
    waves
}

/// Riggers model a tail straight out, and leave it to their clips to let it hang. It streams out again with `pace`.
fn relax_tail(body: &Body, pace: f32, waves: &mut Waves) {
    let (&[root, middle, last], Some(legs)) = (body.chain(Role::Tail), body.four_legs()) else { return };
    let [inner, outer] = [[root, middle], [middle, last]].map(|[from, to]| body.pivots[to] - body.pivots[from]);
    let is_long = (inner + outer).norm() > ROD_LENGTH * legs.back;
    let off_level = largest([inner, outer].map(|link| pitch_of(-link).abs().to_degrees()));
    let share = ramp(off_level, ROD_SLOPES.1, ROD_SLOPES.0) * ramp(pace, STREAMING_PACE, 0.0) * f32::from(is_long);
    let droops = match body.plan {
        Plan::Sprawling => DRAGGING_TAIL,
        Plan::Walking(Foot::Hoof) => HANGING_TAIL,
        _ => CURVING_TAIL,
    };
    for (joint, degrees) in [root, middle, last].into_iter().zip(droops).filter(|_| share > 0.0) {
        waves.entry(joint, PITCH).hold += share * degrees;
    }
}

impl Motions {
    pub fn is_feed(&self) -> bool {
        self.base.name == "feed"
    }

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
