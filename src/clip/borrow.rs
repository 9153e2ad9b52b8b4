//! Makes a clip of a take that another animal lends: retargeted, planted, and eased until the skin bears it.

use super::generate::{Animator, EFFORTS, first_bearable};
use super::pass::nose;
use super::pass::plant::{self, Footing};
use super::pass::retarget::{Performance, eased};
use super::takes::{Entry, Reader};
use super::track::Track;
use super::waves::Waves;
use super::{Clip, Posture, Subject, edit, gait};
use crate::body::Body;
use crate::body::reach::Step;
use crate::clip_names;
use crate::diagnostics::{Error, Log, Result, listed};
use crate::lists::{quantile, smallest};
use crate::math::{Quat, Rigid, Vec3, ramp, smoothstep};
use crate::mesh::playback::take_name;
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, TakeName};
use crate::units::{Centimetres, round_to};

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
const DIP: f32 = 0.35;
/// The least and the most that a difference in size stretches time.
const TEMPOS: (f32, f32) = (0.5, 2.0);

/// The lender's take, cut as it would be for the lender itself.
pub struct Loan<'a> {
    pub lender: Subject<'a>,
    entry: Entry,
}

impl<'a> Loan<'a> {
    pub fn take_up(lender: Subject<'a>, borrower: &Body, keys: &ClipKeys, key: &str) -> Result<Self> {
        let refuse = |cause: String, remedy: String| Err(Error::new(cause, remedy).at_key(format!("{key}.file")));
        let [own, lent] = [borrower, lender.body].map(|body| body.each_leg().len());
        if lender.model.takes.is_empty() {
            return refuse("that download has no animation to lend".into(), "borrow from one that has".into());
        }
        if own != lent || [borrower, lender.body].iter().any(|body| body.skeleton.joints.is_empty()) {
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
}

/// The lender's take that is named as the clip is, or that means the same in the fewest words.
fn namesake(lender: Subject, clip: &str) -> Option<TakeName> {
    let alike = clip_names::EXTRAS.into_iter().find(|names| names.contains(&clip)).unwrap_or([clip; 2]);
    let takes = lender.model.takes.iter().map(|take| clip_names::meaningful(&take.name)).enumerate();
    let fitting = takes.filter(|(_, words)| {
        clip_names::legal(words) == clip || clip_names::standard(words).is_some_and(|name| alike.contains(&name))
    });
    fitting
        .min_by_key(|(_, words)| (clip_names::legal(words) != clip, words.len()))
        .map(|(index, _)| take_name(lender.model, index))
}

/// All that decides a borrowed track.
#[derive(Clone)]
struct Recipe<'a> {
    animator: &'a Animator<'a>,
    performance: &'a Performance<'a>,
    /// The lender's own gait, and whether it keeps near the game's curve.
    lent: Option<Gait>,
    is_near_the_curve: bool,
    gait: Option<Gait>,
    planted: bool,
    effort: f32,
    waves: Waves,
}

/// The clip, and its keys with the gait settled.
pub fn clip(animator: &Animator, Loan { lender, entry }: Loan, key: &str, log: &mut Log) -> Result<(Clip, ClipKeys)> {
    let Entry { mut keys, cut, measured, log: said, .. } = entry;
    let (Subject { body, sizing, .. }, cut) = (animator.subject, cut.unwrap_or_default());
    log.append(said);
    let (performance, looping) = (Performance::watch(lender, &cut), keys.looping == Some(true));
    let lying = keys.lying.unwrap_or(looping && measured.is_none() && clip_names::is_lying(&keys.name));
    let mut recipe = Recipe {
        animator,
        performance: &performance,
        lent: measured.map(|measured| measured.gait),
        is_near_the_curve: keys.name == "walk" || measured.is_none_or(|measured| measured.drift < edit::NEAR_THE_CURVE),
        gait: None,
        planted: !body.each_leg().is_empty() && !lying && keys.planted.unwrap_or(performance.uprightness() > UPRIGHT),
        effort: 1.0,
        waves: animator.library.waves(&keys.motions, key)?,
    };
    if measured.is_some() || keys.gait.is_some() {
        let given = keys.gait.take().unwrap_or_default();
        if given.roll.is_some() {
            return Err(Error::new("a borrowed paw rolls as its lender's does", "remove `roll`")
                .at_needless_key(format!("{key}.gait.roll")));
        }
        let choice = |effort: f32| -> Result<_> {
            let scale = performance.scale(body) * if recipe.planted { effort } else { 1.0 };
            let scaled = recipe.lent.map(|lent| Gait { stride: lent.stride * scale, lift: lent.lift * scale, ..lent });
            let settled = gait::settled(&given, gait::of_keys(&given, scaled, body.leg_height(), key)?, sizing);
            Ok((
                Recipe { gait: Some(gait::of_keys(&settled, None, body.leg_height(), key)?), effort, ..recipe.clone() },
                settled,
            ))
        };
        let choices = EFFORTS.into_iter().map(choice).collect::<Result<Vec<_>>>()?;
        (recipe.gait, keys.gait) = first_bearable(choices, |choice| choice.0.fault())
            .map_or((None, None), |(chosen, keys)| (chosen.gait, Some(keys)));
    }
    recipe = first_bearable(EFFORTS.map(|effort| Recipe { effort, ..recipe.clone() }), Recipe::fault).unwrap_or(recipe);
    let feeds =
        recipe.planted && recipe.gait.is_none() && performance.lowest_nose().is_some_and(|nose| nose < FEEDING.0);
    if let Some(height) = keys.nose_height.map(|height| height.0).or(feeds.then_some(FEEDING.1)) {
        let (reaching, lowest) =
            (animator.library.waves(&["reaching"], key)?, |waves: &Waves| recipe.lowest_head(waves));
        recipe.waves = nose::reached(body, &recipe.waves, &reaching, recipe.effort, height * body.leg_height(), lowest);
    }
    animator.warn_of_harm(
        &recipe.track(TRIAL_STEP).0,
        recipe.is_folded(),
        &keys.name,
        "borrow from an animal that is more like it",
        log,
    );
    // A period grows with the square root of size.
    let [own, lent] = [animator.subject, lender].map(|one| one.sizing.in_game(Centimetres(one.body.leg_height())).0);
    let usual = round_to((cut.to - cut.from) * (own / lent).sqrt().clamp(TEMPOS.0, TEMPOS.1), 3);
    let seconds = gait::given_seconds(animator.subject, &keys, recipe.gait, key)?
        .unwrap_or(usual.clamp(0.01, crate::payload::limits::CLIP_SECONDS));
    let (name, track, Recipe { gait, planted, .. }) = (keys.name.clone(), Some(recipe.track(1).0), recipe);
    Ok((Clip { name, seconds, looping, gait, take: None, borrowed: Some(cut), track, planted, lying }, keys))
}

impl Recipe<'_> {
    /// Running, leaping and lying may thin the legs more.
    fn is_folded(&self) -> bool {
        self.gait.is_none_or(|gait| gait.stance < 0.4 || gait::lands_together(&gait, 0))
    }

    fn fault(&self) -> f32 {
        let (track, crouch) = self.track(TRIAL_STEP);
        self.animator.fault_of(&track, self.is_folded(), self.gait, crouch)
    }

    fn lowest_head(&self, waves: &Waves) -> f32 {
        let track = Self { waves: waves.clone(), ..self.clone() }.track(TRIAL_STEP).0;
        let posture =
            |key| Posture { take: None, joints: Some(track.model_pose(&self.animator.subject.body.skeleton, key)) };
        smallest(
            (0..track.poses.len())
                .flat_map(|key| self.animator.probes.head.positions(&posture(key)))
                .map(|point| point.z),
        )
    }

    /// With every `step`th key. Also tells how far the body came down for the legs to reach.
    fn track(&self, step: usize) -> (Track, f32) {
        let body = self.animator.subject.body;
        let mut track = self.performance.on(body, self.effort, !self.planted, step);
        let over = self.waves.track(body, track.poses.len() - 1, Vec::new());
        for (own, added) in
            track.poses.iter_mut().flat_map(|pose| &mut pose.0).zip(over.poses.iter().flat_map(|pose| &pose.0))
        {
            (own.turn, own.shift) = (added.turn * own.turn, own.shift + added.shift);
        }
        if !self.planted {
            return (track, 0.0);
        }
        let (afloat, legs) = (self.afloat(), body.each_leg());
        let paths: Vec<Vec<Step>> = (0..legs.len()).map(|leg| self.steps(leg, afloat)).collect();
        let mut steps: Vec<[Step; 4]> = Vec::new();
        for (key, (_, pose, base)) in track.keys_mut().enumerate() {
            body.skeleton.move_roots(
                pose,
                &base.pivots,
                Rigid::translation(0.0, 0.0, -afloat * self.performance.scale(body)),
            );
            steps.push([0, 1, 2, 3].map(|leg| {
                let (lent, own) = (paths[leg % legs.len()][key * step], pose[legs[leg % legs.len()].foot]);
                Step { sole: lent.sole + own.shift, turn: own.turn * lent.turn, ..lent }
            }));
            body.pair.iter().for_each(|pair| pair.take_steps(body, pose, base, &[steps[key][0], steps[key][1]]));
        }
        let footing = body.legs.as_ref().map(|legs| Footing {
            body,
            legs,
            stands: self.animator.stands,
            gait: self.gait,
            roll: 0.0,
        });
        let crouch =
            footing.map_or(0.0, |footing| footing.stepping(&mut track, &steps, |apart| smoothstep(apart, DIP, 0.0)));
        (track, crouch)
    }

    /// How high above the ground the lender's paws are when they are down.
    fn afloat(&self) -> f32 {
        let keys = |leg| (0..self.performance.spans()).map(move |key| self.performance.paw(leg, key).shift.z);
        quantile(
            (0..self.performance.lender.each_leg().len()).flat_map(keys),
            self.lent.map_or(0.05, |gait| gait.stance / 2.0),
        )
    }

    /// What the `index`th leg does at each key.
    fn steps(&self, index: usize, afloat: f32) -> Vec<Step> {
        let (Subject { body, sizing, .. }, performance) = (self.animator.subject, self.performance);
        let (leg, keys, scale) = (body.each_leg()[index].index, 0..=performance.spans(), performance.scale(body));
        let spacing = body.legs.as_ref().and_then(|legs| legs.spacing).unwrap_or(1.0);
        let stand = self.animator.stands[leg].component_mul(&Vec3::new(1.0, spacing, 0.0));
        let phase = |key: usize| key as f32 / performance.spans() as f32;
        let shift = |key: usize| performance.paw(index, key).shift - Vec3::z() * afloat;
        let soles: Vec<Vec3> = match (self.gait, self.lent) {
            (Some(gait), Some(lent)) if !self.is_near_the_curve || !gait::in_game(gait, sizing).1 => {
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
            let (paw, swing) = (performance.paw(index, key), ramp(sole.z, 0.0, AIRBORNE * body.leg_height()));
            let lively = 0.5 + 0.5 * self.effort;
            Step { sole, turn: eased(Quat::identity(), paw.turn, lively), swing, fold: paw.fold * lively * FOLD_KEPT }
        };
        soles.into_iter().enumerate().map(step).collect()
    }
}
