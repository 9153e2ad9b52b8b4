//! Makes a clip from motions, and suits a standard one to the animal's build.

use std::sync::OnceLock;

use super::gauge::{Gauge, Harm};
use super::library::Library;
use super::pass::lie::{self, Fold};
use super::pass::plant::Footing;
use super::pass::{hop, nose};
use super::track::Track;
use super::waves::{PITCH, Waves};
use super::{Clip, Deformer, Posture, Subject, gait, needs_legs};
use crate::body::{Legs, Plan};
use crate::clip_names;
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::lists::{least, smallest};
use crate::math::{Vec3, pitch_of, ramp, spread_out};
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, GaitKeys};
use crate::units::{Centimetres, Degrees, round_to};

/// Spans between the keys of a clip, of a trial of one, and of a trial of a pose that is held.
const SPANS: usize = 96;
const TRIAL_SPANS: usize = 13;
const HELD_SPANS: usize = 2;
/// A clip that harms the skin is tried at each of these strengths.
pub const EFFORTS: [f32; 6] = [1.0, 0.86, 0.72, 0.58, 0.44, 0.3];
/// What a clip is eased to stay within, and what it is warned of past. Running and lying may thin the legs more.
const BEARABLE: Harm = Harm { strain: 0.95, thinning: 0.38, tear: 0.029 };
const UGLY: Harm = Harm { strain: 1.4, thinning: 0.55, tear: 0.05 };
const FOLDED_THINNING: f32 = 0.18;
/// In leg heights and degrees. Any less looks like shuffling.
const LEAST_STRIDE: f32 = 0.84;
const LEAST_LIFT: f32 = 0.065;
const LEAST_ROLL: f32 = 58.0;
/// A paw sweeps over this many times the gap between the pairs at most, or the hind legs would pass through the front ones.
const OVERTRACK: f32 = 1.35;
/// How far the back may sink for the legs to reach, in its own heights, by the share of the cycle that a paw is down.
const CROUCHES: [[f32; 2]; 3] = [[0.28, 0.1], [0.4, 0.046], [0.6, 0.036]];
/// The library's durations are those of a fox with a back this high, and change by no more than these factors.
const FOX_BACK_CM: f32 = 42.0;
const TEMPOS: (f32, f32) = (0.8, 1.7);
/// In degrees above level: a neck or a tail that is carried so low or so high is not lowered or raised any further.
const NECK_CARRIAGE: (f32, f32) = (0.0, 45.0);
const TAIL_CARRIAGE: (f32, f32) = (15.0, -65.0);
/// A motion lowers the head if it does so by this many leg heights.
const LOWERS_HEAD: f32 = 0.1;

/// The few vertices on which clips are tried.
pub struct Probes {
    gauge: OnceLock<Gauge>,
    pub head: Deformer,
    tail: Deformer,
}

pub struct Animator<'a> {
    pub subject: Subject<'a>,
    pub library: Library,
    pub stands: [Vec3; 4],
    pub probes: Probes,
    /// Whether strides must keep within the game's limits.
    pub always_adapts: bool,
}

/// All that decides a generated track.
#[derive(Clone, Default)]
struct Recipe {
    waves: Waves,
    planted: bool,
    gait: Option<Gait>,
    roll: Degrees,
    fold: Option<Fold>,
}

impl Recipe {
    fn is_folded(&self) -> bool {
        self.fold.is_some() || self.gait.is_some_and(|gait| gait.stance <= CROUCHES[0][0])
    }
}

impl Probes {
    pub fn new(subject: Subject) -> Self {
        let [head, tail] = ["head", "tail"].map(|joint| {
            let shares = subject.body.share_of(joint, subject.animal);
            let members: Vec<u32> = (0..shares.len() as u32).filter(|&vertex| shares[vertex as usize] > 0.5).collect();
            Deformer::new(subject, &spread_out(&subject.animal.positions, &members, 48))
        });
        let probes = Self { gauge: OnceLock::new(), head, tail };
        // A pipeline that spells out its rig may spell out every clip too, and then nothing is gauged.
        if !subject.body.is_declared {
            probes.gauge(subject);
        }
        probes
    }

    fn gauge(&self, subject: Subject) -> Option<&Gauge> {
        // Not `get_or_init`: while making one, this thread may take up another clip, which would wait for ever.
        if let (None, Some(legs)) = (self.gauge.get(), &subject.body.legs) {
            drop(self.gauge.set(Gauge::new(subject, legs)));
        }
        self.gauge.get()
    }
}

/// The first choice whose fault is at most 1; failing that, the first that is about as good as any.
pub fn first_bearable<T>(choices: impl IntoIterator<Item = T>, fault: impl Fn(&T) -> f32) -> Option<T> {
    let mut tried = Vec::new();
    for choice in choices {
        match fault(&choice) {
            ..=1.0 => return Some(choice),
            fault => tried.push((choice, fault)),
        }
    }
    let best = smallest(tried.iter().map(|tried| tried.1));
    least(tried, |tried| f32::from(tried.1 > 1.04 * best)).map(|tried| tried.0)
}

impl Animator<'_> {
    /// The clip, and its keys with the gait settled.
    pub fn clip(&self, mut keys: ClipKeys, key: &str, log: &mut Log) -> Result<(Clip, ClipKeys)> {
        let (body, is_standard) = (self.subject.body, keys.motions.is_empty());
        let waves = self.library.waves(&keys.motions, key)?;
        let base = self.base(&keys, &waves, key)?;
        let looping = keys.looping.or(base.looping).unwrap_or(true);
        let lying = keys.lying.or(base.lying).unwrap_or(false);
        let planted = !lying && keys.planted.or(base.planted).unwrap_or(false);
        let mut clip = Clip { name: keys.name.clone(), looping, ..Clip::default() };
        let mut recipe = Recipe {
            waves: if is_standard { self.carried(self.library.waves(&base.motions, key)?, &base) } else { waves },
            planted,
            ..Recipe::default()
        };
        match &body.legs {
            None if is_standard && (body.plan == Plan::Other) => {
                clip.seconds = keys.duration.or(base.duration).unwrap_or_default().0;
                return Ok((clip, keys));
            }
            None => {
                let (has_gait, has_feet) = (keys.gait.is_some() || base.gait.is_some(), body.pair.is_some());
                let wanted = [
                    ("gait", has_gait && !has_feet && body.plan != Plan::Crouching),
                    ("planted", planted && !has_feet),
                    ("lying", lying),
                    ("motions", body.skeleton.joints.is_empty()),
                ];
                wanted.iter().find(|key| key.1).map_or(Ok(()), |(name, _)| Err(needs_legs(key, name)))?;
                if has_gait {
                    let (given, leg) = (keys.gait.take().unwrap_or_default(), body.leg_height());
                    let usual = base.gait.as_ref().map(|usual| gait::of_keys(usual, None, leg, key)).transpose()?;
                    let settled = keys.gait.insert(gait::settled(
                        &given,
                        gait::of_keys(&given, usual, leg, key)?,
                        self.subject.sizing,
                    ));
                    recipe.gait = Some(gait::of_keys(settled, None, leg, key)?);
                    recipe.roll = given.roll.or(base.gait.as_ref().and_then(|usual| usual.roll)).unwrap_or_default();
                }
            }
            Some(legs) if keys.gait.is_some() || base.gait.is_some() => {
                let settled =
                    self.suit_gait(&recipe, legs, keys.gait.take().unwrap_or_default(), base.gait.as_ref(), key)?;
                (recipe.gait, recipe.roll) =
                    (Some(gait::of_keys(&settled, None, legs.height, key)?), settled.roll.unwrap_or_default());
                keys.gait = Some(settled);
            }
            Some(legs) if lying => {
                let folds = lie::folds(body, legs).map(Some);
                recipe.fold =
                    first_bearable(folds, |&fold| self.fault(&Recipe { fold, ..recipe.clone() }, HELD_SPANS)).flatten();
            }
            Some(_) => {}
        }
        if let Some(height) = keys.nose_height.or(base.nose_height) {
            recipe = self.with_nose_at(&recipe, height.0 * body.leg_height(), is_standard, key)?;
        } else if is_standard {
            let eased = EFFORTS.map(|effort| Recipe { waves: recipe.waves.scaled(effort, effort), ..recipe.clone() });
            recipe = first_bearable(eased, |eased| self.fault(eased, TRIAL_SPANS)).unwrap_or(recipe);
            self.raise(&mut recipe, &self.probes.head, "neck", -1.0, !looping);
        }
        if is_standard {
            self.raise(&mut recipe, &self.probes.tail, "tail", 1.0, !looping);
        }
        if planted || lying {
            let gentler = match (is_standard, recipe.gait) {
                (false, _) => "make its motions gentler",
                (true, Some(_)) => "give the clip a shorter `gait.stride`",
                (true, None) => "give the clip gentler `motions` or a greater `nose_height`",
            };
            self.warn_of_harm(&self.track(&recipe, TRIAL_SPANS).0, recipe.is_folded(), &keys.name, gentler, log);
        }
        // Frames that fall on keys follow the waves exactly, as the script's fox must.
        let frame_spans =
            keys.frames.filter(|_| body.is_declared && !planted).map_or(1, |frames| frames - usize::from(!looping));
        (clip.seconds, clip.track) = (
            self.seconds(&keys, &base, recipe.gait, key)?,
            Some(self.track(&recipe, SPANS.next_multiple_of(frame_spans)).0),
        );
        Ok((Clip { gait: recipe.gait, planted, lying, ..clip }, keys))
    }

    /// The keys that a clip starts from: the standard clip's, if it has such a name.
    fn base(&self, keys: &ClipKeys, waves: &Waves, key: &str) -> Result<ClipKeys> {
        let body = self.subject.body;
        match self.library.standard(&keys.name) {
            Some(standard) if keys.motions.is_empty() => Ok(standard.clone()),
            None if keys.motions.is_empty()
                && clip_names::STANDARD
                    .iter()
                    .chain(clip_names::EXTRAS.map(|names| names[0]).iter())
                    .any(|name| *name == keys.name) =>
            {
                Err(needs_legs(key, &keys.name))
            }
            None if keys.motions.is_empty() => {
                let cause = format!("the clip `{}` has neither `takes` nor `motions`", keys.name);
                let remedy = format!(
                    "give it one of them, or a standard name: {}, gallop, rest",
                    clip_names::STANDARD.join(", ")
                );
                Err(Error::new(cause, remedy).at_key(format!("{key}.name")))
            }
            // A rig and clips that are all spelled out, as the script's fox is, are taken as written.
            Some(standard) if !body.is_declared || keys.duration.is_none() => {
                let swings_legs =
                    body.legs.iter().flat_map(|legs| &legs.each).any(|leg| waves.get(leg.upper, PITCH).is_some());
                Ok(ClipKeys {
                    planted: standard.planted.filter(|_| !swings_legs && !body.each_leg().is_empty()),
                    ..standard.clone()
                })
            }
            _ => Ok(ClipKeys::default()),
        }
    }

    fn seconds(&self, keys: &ClipKeys, base: &ClipKeys, gait: Option<Gait>, key: &str) -> Result<f32> {
        let Subject { body, sizing, .. } = self.subject;
        if let Some(seconds) = gait::given_seconds(self.subject, keys, gait, key)? {
            return Ok(seconds);
        }
        if let (Some(gait), Some(usual @ GaitKeys { pace: Some(pace), .. })) = (gait, &base.gait) {
            // An animal that takes short steps neither keeps the speed nor the period, but gives way on both.
            let shortness = gait.stride / (usual.relative_stride.unwrap_or_default().0 * body.leg_height());
            return Ok(gait::seconds(self.subject, gait, pace * shortness.clamp(0.5, 1.0)));
        }
        let missing = || {
            Error::new(format!("the clip `{}` has no `duration`", keys.name), "give it in seconds")
                .at_key(format!("{key}.name"))
        };
        let back = sizing.in_game(body.legs.as_ref().map_or(body.back, |legs| Centimetres(legs.back)));
        Ok(round_to(base.duration.ok_or_else(missing)?.0 * (back.0 / FOX_BACK_CM).sqrt().clamp(TEMPOS.0, TEMPOS.1), 2))
    }

    /// The track, and how far the body came down for the legs to reach.
    fn track(&self, recipe: &Recipe, spans: usize) -> (Track, f32) {
        let body = self.subject.body;
        let (mut track, mut crouch) = (recipe.waves.track(body, spans, vec![body.base()]), 0.0);
        match (&body.legs, recipe.fold) {
            (Some(legs), Some(fold)) => lie::lie(body, legs, fold, &mut track),
            (Some(legs), None) if recipe.planted => {
                crouch =
                    Footing { body, legs, stands: self.stands, gait: recipe.gait, roll: recipe.roll.0.to_radians() }
                        .generated(&mut track);
            }
            _ => match (&body.pair, recipe.gait) {
                (Some(pair), gait) if recipe.planted => {
                    Footing { body, legs: pair, stands: self.stands, gait, roll: recipe.roll.0.to_radians() }
                        .generated(&mut track)
                }
                (None, Some(gait)) if body.plan == Plan::Crouching => hop::hop(body, gait, &mut track),
                _ => {}
            },
        }
        (track, crouch)
    }

    /// The harm to the skin, as shares of `limits`.
    fn harm(&self, track: &Track, is_folded: bool, limits: Harm) -> Harm {
        let harm = self.probes.gauge(self.subject).map(|gauge| gauge.harm(self.subject, track)).unwrap_or_default();
        let thinning = harm.thinning / (limits.thinning + if is_folded { FOLDED_THINNING } else { 0.0 });
        Harm { strain: harm.strain / limits.strain, thinning, tear: harm.tear / limits.tear }
    }

    fn fault(&self, recipe: &Recipe, spans: usize) -> f32 {
        let (track, crouch) = self.track(recipe, spans);
        self.fault_of(&track, recipe.is_folded(), recipe.gait, crouch)
    }

    /// Over 1 if the skin does not bear it, or a gait crawls.
    pub fn fault_of(&self, track: &Track, is_folded: bool, gait: Option<Gait>, crouch: f32) -> f32 {
        let harm = self.harm(track, is_folded, BEARABLE);
        let allowed = gait
            .zip(self.subject.body.legs.as_ref())
            .map(|(gait, legs)| crate::math::curve(&CROUCHES, gait.stance) * legs.back);
        harm.strain.max(harm.thinning).max(harm.tear).max(allowed.map_or(0.0, |allowed| crouch / allowed))
    }

    /// `gentler` is a way to ask less of the skin in the clip `name`.
    pub fn warn_of_harm(&self, track: &Track, is_folded: bool, name: &str, gentler: &str, log: &mut Log) {
        let harm = self.harm(track, is_folded, UGLY);
        if harm.tear > 1.0 {
            log.warn(WarningKind::TornSkin, "anatomy.head", format!("in `{name}` the skin tears at the head or neck: correct `neck` and `head` under `[anatomy]`, or {gentler}"));
        }
        if harm.thinning > 1.0 || harm.strain > 1.0 {
            let fault = if harm.thinning > 1.0 { "the legs go thin" } else { "the skin stretches badly" };
            log.warn(
                WarningKind::DistortedLegs,
                "anatomy",
                format!("in `{name}` {fault}: correct the legs' joints under `[anatomy]`, or {gentler}"),
            );
        }
    }

    /// The keys, filled in with the longest and liveliest steps that the animal bears.
    fn suit_gait(
        &self,
        recipe: &Recipe,
        legs: &Legs,
        given: GaitKeys,
        usual: Option<&GaitKeys>,
        key: &str,
    ) -> Result<GaitKeys> {
        let defaults = usual.map(|usual| gait::of_keys(usual, None, legs.height, key)).transpose()?;
        let full = gait::of_keys(&given, defaults, legs.height, key)?;
        let full_roll = usual.and_then(|usual| usual.roll).unwrap_or_default().0;
        let room = OVERTRACK * (self.stands[0].x - self.stands[2].x) / full.stance;
        let choice = |effort: f32| {
            let eased = |full: f32, least: f32| (full * effort).max(full.min(least));
            let stride = eased(full.stride.min(room.max(LEAST_STRIDE * legs.height)), LEAST_STRIDE * legs.height);
            let stride = if self.always_adapts { gait::allowed_stride(stride, self.subject.sizing) } else { stride };
            let guess = Gait { stride, lift: eased(full.lift, LEAST_LIFT * legs.height), ..full };
            let roll = given.roll.or(Some(Degrees(eased(full_roll, LEAST_ROLL).round())).filter(|_| recipe.planted));
            (effort, GaitKeys { roll, ..gait::settled(&given, guess, self.subject.sizing) })
        };
        let fault = |(effort, keys): &(f32, GaitKeys)| {
            let gait = gait::of_keys(keys, None, legs.height, key).ok().filter(|_| recipe.planted);
            let eased = |gait| Recipe {
                waves: recipe.waves.scaled(*effort, *effort),
                gait: Some(gait),
                roll: keys.roll.unwrap_or_default(),
                ..recipe.clone()
            };
            gait.map_or(0.0, |gait| self.fault(&eased(gait), TRIAL_SPANS))
        };
        Ok(first_bearable(EFFORTS.map(choice), fault).unwrap_or(choice(1.0)).1)
    }

    /// A gait lowers the neck and raises the tail only as far as the animal does not carry them so already.
    fn carried(&self, mut waves: Waves, base: &ClipKeys) -> Waves {
        let body = self.subject.body;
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

    fn lowest(&self, part: &Deformer, recipe: &Recipe, spans: usize) -> f32 {
        let track = self.track(recipe, spans).0;
        let posture =
            |key: usize| Posture { take: None, joints: Some(track.model_pose(&self.subject.body.skeleton, key)) };
        smallest((0..spans).flat_map(|key| part.positions(&posture(key))).map(|point| point.z))
    }

    fn with_nose_at(&self, recipe: &Recipe, height: f32, is_standard: bool, key: &str) -> Result<Recipe> {
        let body = self.subject.body;
        if body.skeleton.find("head").is_none() && !is_standard {
            return Err(Error::new("`nose_height` needs a joint named `head`", "declare one, or remove it")
                .at_needless_key(format!("{key}.nose_height")));
        }
        let with = |waves: Waves| Recipe { waves, ..recipe.clone() };
        let lowest = |waves: &Waves| self.lowest(&self.probes.head, &with(waves.clone()), 3);
        if !is_standard
            && lowest(&recipe.waves) < lowest(&recipe.waves.scaled(0.0, 1.0)) - LOWERS_HEAD * body.leg_height()
        {
            return Ok(with(nose::eased(&recipe.waves, height, lowest)));
        }
        let (reaching, mut braced) = (self.library.waves(&["reaching"], key)?, recipe.waves.clone());
        // A paw that is set ahead would leave a gait's curve.
        if is_standard && recipe.gait.is_none() && height < LOWERS_HEAD * body.leg_height() {
            braced.0.extend(self.library.waves(&["bracing"], key)?.0);
        }
        let choices = EFFORTS
            .into_iter()
            .map(|suppleness| with(nose::reached(body, &braced, &reaching, suppleness, height, lowest)));
        let short = |choice: &Recipe| (lowest(&choice.waves) - height) / (0.5 * LOWERS_HEAD * body.leg_height());
        Ok(first_bearable(choices, |choice| self.fault(choice, HELD_SPANS).max(short(choice))).unwrap_or_default())
    }

    /// Pitches `joint`, by the `sign` that lifts it, until a low head or tail no longer ploughs the ground.
    fn raise(&self, recipe: &mut Recipe, part: &Deformer, joint: &str, sign: f32, fade: bool) {
        const STEP_DEGREES: f32 = 6.0;
        let Some(joint) = self.subject.body.skeleton.find(joint) else { return };
        let floor = smallest(part.positions(&Posture::default()).iter().map(|point| point.z)).min(0.0);
        let spans = if recipe.fold.is_some() { HELD_SPANS } else { 7 };
        for _ in 0..if recipe.fold.is_some() && sign > 0.0 { 12 } else { 5 } {
            if self.lowest(part, recipe, spans) >= floor {
                break;
            }
            let wave = recipe.waves.entry(joint, PITCH);
            (wave.hold, wave.fade) = (wave.hold + STEP_DEGREES * sign, wave.fade || fade);
        }
    }
}
