//! A clip of a take that another animal lends.

use super::{EFFORTS, GaitChoice, Proposal, Source, take};
use crate::body::Body;
use crate::body::reach::Step;
use crate::clip::action::Action;
use crate::clip::driver::Animator;
use crate::clip::pass::plant;
use crate::clip::pass::retarget::{SampledClip, eased};
use crate::clip::recipe::Detail;
use crate::clip::takes::{Cut, Entry, Reader};
use crate::clip::track::Track;
use crate::clip::{Subject, gait};
use crate::clip_names;
use crate::diagnostics::{Error, Log, Result, listed};
use crate::lists::quantile;
use crate::math::{Quat, Rigid, Vec3, ramp};
use crate::mesh::playback::take_name;
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, TakeName};
use crate::units::{LegHeights, round_to};

/// A trial has every so many keys.
const TRIAL_STEP: usize = 6;
/// A back that tips more than this cosine is falling or rolling, so its paws do not look for the ground.
const UPRIGHT: f32 = 0.6;
/// In leg heights: a lender whose nose comes this low is feeding, and the borrower's comes down to this.
const FEEDING: (f32, f32) = (0.2, 0.03);
/// In leg heights: a paw this high bears no weight.
const AIRBORNE: f32 = 0.08;
/// The share of the lender's wrist fold that is imposed. The rest comes of itself as the paw lifts.
const FOLD_KEPT: f32 = 0.7;
/// The body dips for a paw that is out of reach, and is up again after this share of the cycle. A lender that leaps
/// would otherwise have it crouch throughout.
pub const DIP: f32 = 0.35;
/// The least and the most that a difference in size stretches time.
const TEMPOS: (f32, f32) = (0.5, 2.0);

/// The lender's take, cut as it would be for the lender itself.
pub struct RetargetSource<'a> {
    lender: Subject<'a>,
    entry: Entry,
}

impl<'a> RetargetSource<'a> {
    pub fn new(lender: Subject<'a>, borrower: &Body, keys: &ClipKeys, key: &str) -> Result<Self> {
        let refuse = |cause: String, remedy: String| Err(Error::new(cause, remedy).at_key(format!("{key}.file")));
        let [own, lent] = [borrower, lender.body].map(|body| body.each_leg().len());
        if lender.model.takes.is_empty() {
            return refuse("that download has no animation to lend".into(), "borrow from one that has".into());
        }
        let is_flight = clip_names::is_flight(&keys.name) || keys.flying == Some(true);
        if own != lent && !is_flight || [borrower, lender.body].iter().any(|body| body.skeleton.joints.is_empty()) {
            let cause = format!(
                "the two bodies are too unlike: this animal has {own} legs that can be moved, and that one {lent}"
            );
            return refuse(cause, "borrow from an animal of the same build; each must convert well by itself".into());
        }
        let takes = match (&keys.takes[..], namesake(lender, &keys.name)) {
            ([], Some(take)) => vec![take],
            ([], None) => {
                let known: Vec<&str> = lender.model.takes.iter().map(|take| take.name.as_str()).collect();
                return refuse(
                    format!("that download has no take for `{}`", keys.name),
                    format!("give `takes` one of: {}", listed(&known)),
                );
            }
            (takes, _) => takes.to_vec(),
        };
        Ok(Self { lender, entry: Reader::new(lender).cut(ClipKeys { takes, ..keys.clone() }, key)? })
    }

    pub fn keys(&self) -> &ClipKeys {
        &self.entry.keys
    }

    /// What cutting the take had to say.
    pub fn take_log(&mut self) -> Log {
        std::mem::take(&mut self.entry.log)
    }
}

/// The lender's take that is named as the clip is, or that means the same in the fewest words.
fn namesake(lender: Subject, clip: &str) -> Option<TakeName> {
    let alike = [clip_names::RUNS, [clip_names::REST, clip_names::SLEEP]]
        .into_iter()
        .find(|names| names.contains(&clip))
        .unwrap_or([clip; 2]);
    let takes = lender.model.takes.iter().map(|take| clip_names::meaningful(&take.name)).enumerate();
    let fitting = takes.filter(|(_, words)| {
        clip_names::legal(words) == clip || clip_names::standard(words).is_some_and(|name| alike.contains(&name))
    });
    fitting
        .min_by_key(|(_, words)| (clip_names::legal(words) != clip, words.len()))
        .map(|(index, _)| take_name(lender.model, index))
}

pub struct Borrowed<'a> {
    pub cut: Cut,
    sampled: SampledClip<'a>,
    /// The lender's own gait.
    lent: Option<Gait>,
    is_near_the_curve: bool,
    flying: bool,
}

pub fn propose<'a>(animator: &Animator, source: RetargetSource<'a>, key: &str) -> Result<(Source<'a>, Proposal)> {
    let (body, Entry { keys, cut, measured, action, .. }) = (animator.subject.body, source.entry);
    let is_flight = action == Action::BeatingWings || clip_names::is_flight(&keys.name);
    let cut = cut.unwrap_or_default();
    let sampled = SampledClip::sample(source.lender, &cut);
    let looping = keys.looping == Some(true);
    let lying = keys.lying.unwrap_or(looping && measured.is_none() && clip_names::is_lying(&keys.name));
    let flying = keys.flying.unwrap_or(is_flight && body.four_legs().is_none());
    if flying && (body.wings.is_none() || source.lender.body.wings.is_none()) {
        let remedy =
            "borrow from a bird whose wings are spread when it is converted, for a `species` of bird that flies";
        return Err(Error::new("a flight needs wings on both animals", remedy).at_key(format!("{key}.file")));
    }
    let planted =
        !body.each_leg().is_empty() && !lying && !flying && keys.planted.unwrap_or(sampled.uprightness() > UPRIGHT);
    let is_gait = measured.is_some() || keys.gait.is_some();
    let feeds = planted && !is_gait && sampled.lowest_nose().is_some_and(|nose| nose < FEEDING.0);
    let is_near_the_curve = take::is_near_the_curve(&keys.name, measured);
    let borrowed = Borrowed { cut, sampled, lent: measured.map(|measured| measured.gait), is_near_the_curve, flying };
    let proposal = Proposal {
        free_legs: Default::default(),
        looping,
        lying,
        flying,
        planted,
        is_posed: true,
        waves: animator.library.waves(&keys.motions, key)?,
        gaits: if is_gait { borrowed.gaits(body, &keys, planted, key)? } else { Vec::new() },
        nose_height: keys.nose_height.or(feeds.then_some(LegHeights(FEEDING.1))),
        may_ease: true,
        is_standard: false,
        gentler: Some("borrow from an animal that is more like it"),
    };
    Ok((Source::Borrowed(borrowed), proposal))
}

impl Borrowed<'_> {
    fn gaits(&self, body: &Body, keys: &ClipKeys, planted: bool, key: &str) -> Result<Vec<GaitChoice>> {
        let given = keys.gait.clone().unwrap_or_default();
        if given.roll.is_some() {
            return Err(Error::new("a borrowed paw rolls as its lender's does", "remove `roll`")
                .at_needless_key(format!("{key}.gait.roll")));
        }
        let efforts = if planted { &EFFORTS[..] } else { &EFFORTS[..1] };
        let mut choices = Vec::new();
        for &effort in efforts {
            let scale = self.sampled.scale(body) * effort;
            let scaled = self.lent.map(|lent| Gait { stride: lent.stride * scale, lift: lent.lift * scale, ..lent });
            choices.push(GaitChoice {
                gait: gait::of_keys(&given, scaled, body.leg_height(), key)?,
                roll: None,
                effort,
            });
        }
        Ok(choices)
    }

    /// Legs that are to be `planted` are left for that.
    pub fn track(&self, body: &Body, effort: f32, planted: bool, detail: Detail) -> Track {
        let step = if detail == Detail::Full { 1 } else { TRIAL_STEP };
        let flight = self.flying.then(|| self.sampled.flight_on(body, step)).flatten();
        flight.unwrap_or_else(|| self.sampled.on(body, effort, !planted, step))
    }

    /// A period grows with the square root of size.
    pub fn seconds(&self, body: &Body) -> f32 {
        let size = |body: &Body| {
            body.wings.as_ref().filter(|_| self.flying).map_or(body.leg_height(), |wings| wings.folding.span)
        };
        let tempo = (size(body) / size(self.sampled.lender)).sqrt().clamp(TEMPOS.0, TEMPOS.1);
        round_to((self.cut.to - self.cut.from) * tempo, 3).clamp(0.01, limits::CLIP_SECONDS)
    }

    /// Brings `track` down to the ground, and tells what each leg does at each of its keys. A biped's two repeat.
    pub fn grounded_steps(
        &self,
        animator: &Animator,
        gait: Option<Gait>,
        effort: f32,
        track: &mut Track,
    ) -> Vec<[Step; 4]> {
        let (body, afloat) = (animator.subject.body, self.afloat());
        let (legs, keys_apart) = (body.each_leg(), self.sampled.spans() / (track.poses.len() - 1));
        let paths: Vec<Vec<Step>> =
            (0..legs.len()).map(|leg| self.steps(animator, gait, effort, leg, afloat)).collect();
        let lowering = Rigid::translation(0.0, 0.0, -afloat * self.sampled.scale(body));
        let mut steps = Vec::new();
        for (key, (_, pose, base)) in track.keys_mut().enumerate() {
            body.skeleton.move_roots(pose, &base.pivots, lowering);
            steps.push([0, 1, 2, 3].map(|leg| {
                let (lent, own) = (paths[leg % legs.len()][key * keys_apart], pose[legs[leg % legs.len()].foot]);
                Step { sole: lent.sole + own.shift, turn: own.turn * lent.turn, ..lent }
            }));
        }
        steps
    }

    /// How high above the ground the lender's paws are when they are down.
    fn afloat(&self) -> f32 {
        let heights = |leg| (0..self.sampled.spans()).map(move |key| self.sampled.paw(leg, key).shift.z);
        let share_down = self.lent.map_or(0.05, |gait| gait.stance / 2.0);
        quantile((0..self.sampled.lender.each_leg().len()).flat_map(heights), share_down)
    }

    /// What the `index`th leg does at each of the lender's keys.
    fn steps(&self, animator: &Animator, gait: Option<Gait>, effort: f32, index: usize, afloat: f32) -> Vec<Step> {
        let (body, sampled) = (animator.subject.body, &self.sampled);
        let (leg, keys, scale) = (body.each_leg()[index].index, 0..=sampled.spans(), sampled.scale(body));
        let spacing = body.four_legs().and_then(|legs| legs.spacing).unwrap_or(1.0);
        let stand = animator.stands[leg].component_mul(&Vec3::new(1.0, spacing, 0.0));
        let phase = |key: usize| key as f32 / sampled.spans() as f32;
        let shift = |key: usize| sampled.paw(index, key).shift - Vec3::z() * afloat;
        let soles: Vec<Vec3> = match (gait, self.lent) {
            (Some(gait), Some(lent)) if !self.is_near_the_curve || !gait::suits_game(gait) => {
                let stretch = Vec3::new(gait.stride / lent.stride, scale, gait.lift / lent.lift.max(1e-3));
                let moment =
                    |key| ((phase(key) + gait.offsets[leg]).fract(), stand + shift(key).component_mul(&stretch));
                plant::held(&keys.map(moment).collect::<Vec<_>>(), gait)
            }
            (Some(gait), _) => keys
                .map(|key| gait.target(leg, phase(key)))
                .map(|(ahead, up)| stand + Vec3::new(ahead, 0.0, up))
                .collect(),
            (None, _) => {
                keys.map(|key| stand + shift(key) * scale).map(|sole| sole.xy().push(sole.z.max(0.0))).collect()
            }
        };
        let step = |(key, sole): (usize, Vec3)| {
            let (paw, swing) = (sampled.paw(index, key), ramp(sole.z, 0.0, AIRBORNE * body.leg_height()));
            let lively = 0.5 + 0.5 * effort;
            Step { sole, turn: eased(Quat::identity(), paw.turn, lively), swing, fold: paw.fold * lively * FOLD_KEPT }
        };
        soles.into_iter().enumerate().map(step).collect()
    }
}
