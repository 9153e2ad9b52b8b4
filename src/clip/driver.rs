//! Makes one clip from any source: its recipe is settled step by step, and then posed.

use std::sync::OnceLock;

use super::flaws::Flaws;
use super::gauge::{Gauge, SkinDistortion};
use super::library::Library;
use super::pass::folds::{self, Fold};
use super::pass::nose::{self, Reach};
use super::recipe::{Detail, Recipe};
use super::source::{EFFORTS, GaitChoice, Proposal, Source, motions};
use super::track::Track;
use super::waves::{PITCH, Turns, Waves};
use super::{Clip, Deformer, Posture, Settings, Subject, gait};
use crate::body::Role;
use crate::diagnostics::{Error, Result};
use crate::lists::{min_by_key, smallest};
use crate::math::{Vec3, ramp, spread_out};
use crate::pipeline::{ClipKeys, GaitKeys};

/// For a clip that an animal can do without. Legs that fold under it are thin for only a moment.
const LEAVE_OUT_ABOVE: SkinDistortion =
    SkinDistortion { strain: 1.1, thinning: 0.62, caving: f32::INFINITY, tear: 0.035 };
/// No neck need bend more than artists' do, just to sleep.
const DOZE_ABOVE: SkinDistortion = SkinDistortion { strain: 0.9, thinning: 0.38, caving: 0.66, tear: 0.024 };
/// The way down starts to be calmed, and is at its calmest, at these shares of the limits.
const CALMING: (f32, f32) = (0.7, 1.05);
/// Enough to judge a still pose, one that is held, a reach for the ground, a bite, and the swing of a head or a tail.
const STILL: Detail = Detail::Sketch(1);
const HELD: Detail = Detail::Sketch(2);
const REACH: Detail = Detail::Sketch(3);
const BITE: Detail = Detail::Sketch(4);
const SWING: Detail = Detail::Sketch(7);
/// The shares of its own motions that a standard clip may keep while it reaches down.
const BITES: [f32; 3] = [1.0, 0.65, 0.35];
/// A motion lowers the head if it does so by this many leg heights.
const LOWERS_HEAD: f32 = 0.1;
/// A head or a tail that ploughs the ground is raised by this many degrees at a time.
const RAISING: f32 = 6.0;
const MOST_RAISINGS: usize = 5;
/// When no choice is within the limits, one that is this many times as far past them as the best is as good.
const AS_GOOD: f32 = 1.04;

/// What all of an animal's clips share.
pub struct Animator<'a> {
    pub subject: Subject<'a>,
    pub settings: &'a Settings<'a>,
    pub library: Library,
    pub stands: [Vec3; 4],
    pub probes: Probes,
}

/// The few vertices on which clips are tried.
pub struct Probes {
    gauge: OnceLock<Gauge>,
    /// How it lies. The gauge is there before this is chosen, so no thread that waits for it holds up another.
    fold: OnceLock<Option<Fold>>,
    head: Deformer,
    tail: Deformer,
}

impl Probes {
    pub fn new(subject: Subject, settings: &Settings) -> Self {
        let [head, tail] = [Role::Head, Role::Tail].map(|role| {
            let shares = subject.body.share_in(role, subject.animal);
            let members: Vec<u32> = (0..shares.len() as u32).filter(|&vertex| shares[vertex as usize] > 0.5).collect();
            Deformer::new(subject, &spread_out(&subject.animal.positions, &members, 48))
        });
        let probes = Self { gauge: OnceLock::new(), fold: OnceLock::new(), head, tail };
        // Clips that are taken as written may never need it.
        if !settings.as_written {
            probes.gauge(subject);
        }
        probes
    }

    fn gauge(&self, subject: Subject) -> Option<&Gauge> {
        // Not `get_or_init`: while making one, this thread may take up another clip, which would wait for ever.
        if let (None, Some(legs)) = (self.gauge.get(), subject.body.four_legs()) {
            drop(self.gauge.set(Gauge::new(subject, legs)));
        }
        self.gauge.get()
    }
}

impl Animator<'_> {
    pub fn gauge(&self) -> Option<&Gauge> {
        self.probes.gauge(self.subject)
    }

    pub fn turns(&self) -> Turns {
        if self.settings.as_written { Turns::AsWritten } else { Turns::Spread }
    }

    /// Whether the skin bears a clip that the animal can do without.
    pub fn bears(&self, clip: &Clip) -> bool {
        let Some((gauge, track)) = self.gauge().zip(clip.track.as_ref()) else { return true };
        let trial = Track { poses: track.poses.iter().step_by(3).cloned().collect(), bases: track.bases.clone() };
        gauge.distortion(self.subject, &trial).over(LEAVE_OUT_ABOVE).worst() < 1.0
    }

    /// The clip, and its gait as a pipeline would give it. `key` is the clip's own in the pipeline.
    pub fn clip(
        &self,
        source: Source,
        proposal: Proposal,
        keys: &ClipKeys,
        key: &str,
    ) -> Result<(Clip, Option<GaitKeys>)> {
        let Proposal { looping, lying, flying, planted, is_standard, .. } = proposal;
        let mut recipe =
            Recipe { flying, free_legs: proposal.free_legs, ..Recipe::of(self, &source, proposal.waves, planted) };

        let (gait_keys, is_borne) = settle_gait(&mut recipe, &proposal.gaits, keys, key)?;
        if lying && recipe.gait.is_none() && matches!(source, Source::Motions(_)) {
            settle_fold(&mut recipe);
        }
        if matches!(source, Source::LyingDown(_)) {
            // Not by steps, which would let two copies of one model lie down differently.
            let calm = ramp(recipe.excess(Detail::Trial), CALMING.0, CALMING.1);
            recipe.effort = 1.0 - (1.0 - EFFORTS[EFFORTS.len() - 1]) * calm;
        } else if proposal.may_ease && !is_borne {
            settle_effort(&mut recipe);
        }
        match proposal.nose_height {
            Some(height) => settle_nose(&mut recipe, height.0 * self.subject.body.leg_height(), is_standard, key)?,
            None if is_standard && !flying => keep_off_ground(&mut recipe, End::Head, !looping),
            None => {}
        }
        if is_standard && !flying && recipe.fold.is_none() {
            keep_off_ground(&mut recipe, End::Tail, !looping);
        }
        let flaws = proposal.gentler.map(|gentler| Flaws::of(&recipe, gentler));

        let (gait, seconds) = (recipe.gait, seconds(&recipe, keys, key)?);
        if gait.is_some() && !looping {
            let error = Error::new(format!("`{}` is a gait, which must loop", keys.name), "remove `loop = false`");
            return Err(error.at_needless_key(format!("{key}.loop")));
        }
        let track = proposal.is_posed.then(|| recipe.pose(Detail::Full).track);
        if track.as_ref().is_some_and(|track| !track.is_finite()) {
            let cause = format!("no pose can be worked out for `{}`", keys.name);
            let remedy =
                "correct or remove the figures that the pipeline gives for it, for the joints and for the paws";
            return Err(Error::new(cause, remedy).at_key(key));
        }
        let (take, borrowed) = match source {
            Source::Motions(_) | Source::LyingDown(_) => (None, None),
            Source::Take(take) => (Some(take.cut), None),
            Source::Borrowed(borrowed) => (None, Some(borrowed.cut)),
        };
        let name = keys.name.clone();
        Ok((Clip { name, seconds, looping, gait, take, borrowed, track, planted, lying, flying, flaws }, gait_keys))
    }
}

/// The first choice whose excess is at most 1; failing that, the first that is about as good as any.
fn first_within_limits<T>(choices: impl IntoIterator<Item = T>, excess: impl FnMut(&T) -> f32) -> Option<T> {
    first_within_limits_or_near(AS_GOOD, choices, excess)
}

fn first_within_limits_or_near<T>(
    as_good: f32,
    choices: impl IntoIterator<Item = T>,
    mut excess: impl FnMut(&T) -> f32,
) -> Option<T> {
    let mut tried = Vec::new();
    for choice in choices {
        match excess(&choice) {
            ..=1.0 => return Some(choice),
            excess => tried.push((choice, excess)),
        }
    }
    let best = smallest(tried.iter().map(|tried| tried.1));
    min_by_key(tried, |tried| f32::from(tried.1 > as_good * best)).map(|tried| tried.0)
}

/// Takes the longest and liveliest steps that the animal bears. Also tells whether it bears them at full effort.
fn settle_gait(
    recipe: &mut Recipe,
    choices: &[GaitChoice],
    keys: &ClipKeys,
    key: &str,
) -> Result<(Option<GaitKeys>, bool)> {
    let (given, leg) = (keys.gait.clone().unwrap_or_default(), recipe.animator.subject.body.leg_height());
    let mut candidates = Vec::new();
    for choice in choices {
        let written = GaitKeys { roll: given.roll.or(choice.roll), ..gait::settled(&given, choice.gait) };
        let gait = Some(gait::of_keys(&written, None, leg, key)?);
        candidates.push((Recipe { gait, roll: written.roll, ..recipe.clone() }, choice.effort, written));
    }
    let mut is_borne = false;
    let chosen = match choices {
        [_] => candidates.pop(),
        _ => first_within_limits(candidates, |(candidate, effort, _)| {
            let excess = candidate.eased(*effort).excess(Detail::Trial);
            is_borne |= excess <= 1.0 && *effort == 1.0;
            excess
        }),
    };
    let Some((chosen, _, written)) = chosen else { return Ok((keys.gait.clone(), false)) };
    *recipe = chosen;
    Ok((Some(written), is_borne))
}

fn settle_fold(recipe: &mut Recipe) {
    let Some(legs) = recipe.animator.subject.body.four_legs() else { return };
    recipe.animator.gauge();
    // Without the clip's own motions, so that it lies alike in every clip.
    let folded = |&fold: &Fold| Recipe { fold: Some(fold), ..recipe.with_waves(Waves::default()) };
    // A pose that is held for hours is never the second best, if none is borne.
    let choose = || first_within_limits_or_near(1.0, folds::of(legs), |fold| folded(fold).excess(STILL));
    recipe.fold = *recipe.animator.probes.fold.get_or_init(choose);
}

fn settle_effort(recipe: &mut Recipe) {
    if let Some(eased) =
        first_within_limits(EFFORTS.map(|effort| recipe.eased(effort)), |eased| eased.excess(Detail::Trial))
    {
        *recipe = eased;
    }
}

/// Brings the head to `height`, in centimetres.
fn settle_nose(recipe: &mut Recipe, height: f32, is_standard: bool, key: &str) -> Result<()> {
    let Animator { subject: Subject { body, .. }, library, probes, .. } = recipe.animator;
    if body.head().is_none() && !is_standard {
        return Err(Error::new("`nose_height` needs a joint named `head`", "declare one, or remove it")
            .at_needless_key(format!("{key}.nose_height")));
    }
    let (waves, margin) = (&recipe.waves, LOWERS_HEAD * body.leg_height());
    let lowest = |waves: &Waves| recipe.with_waves(waves.clone()).lowest(&probes.head, REACH);
    if !is_standard && !waves.0.is_empty() && lowest(waves) < lowest(&waves.scaled(0.0, 1.0)) - margin {
        recipe.waves = nose::eased(waves, height, lowest);
        return Ok(());
    }
    let supplenesses = EFFORTS.into_iter().filter(|&suppleness| suppleness <= recipe.effort);
    let reached = if recipe.fold.is_some() {
        let holds = &library.waves(&["drooping"], key)?;
        // A sleeper's curl asks as much of its neck as the drooping does.
        let droop = |suppleness| {
            nose::reached(body, &waves.scaled(suppleness, 1.0), Reach { holds, suppleness, lies: true }, height, lowest)
        };
        // One whose neck is too stiff may as well doze with its head up.
        first_within_limits(supplenesses.map(droop), |droop| {
            let drooping = recipe.with_waves(droop.clone());
            drooping.distortion(&drooping.pose(HELD).track, DOZE_ABOVE).worst()
        })
    } else {
        let (holds, mut braced) = (&library.waves(&["reaching"], key)?, waves.clone());
        // A paw that is set ahead would leave a gait's curve.
        if is_standard && recipe.gait.is_none() && height < margin {
            braced.0.extend(library.waves(&["bracing"], key)?.0);
        }
        // The reach comes first, and its own motions are then as lively as the neck still bears.
        let livelinesses = if is_standard { &BITES[..] } else { &BITES[..1] };
        let calmest = livelinesses[livelinesses.len() - 1];
        let calm = braced.scaled(1.0, calmest);
        let reach = |suppleness| nose::reached(body, &calm, Reach { holds, suppleness, lies: false }, height, lowest);
        let reach = first_within_limits(supplenesses.map(reach), |reach| {
            recipe.with_waves(reach.clone()).excess(HELD).max((lowest(reach) - height) / (0.5 * margin))
        });
        let lively = reach.iter().flat_map(|reach| livelinesses.iter().map(|share| reach.scaled(1.0, share / calmest)));
        first_within_limits_or_near(1.0, lively, |waves| recipe.with_waves(waves.clone()).excess(BITE))
    };
    recipe.waves = reached.unwrap_or_default();
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum End {
    Head,
    Tail,
}

/// Pitches a low head or tail up until it no longer ploughs the ground. With `fade`, the clip still starts at rest.
fn keep_off_ground(recipe: &mut Recipe, end: End, fade: bool) {
    let Animator { subject, probes, .. } = recipe.animator;
    let (part, role, upward) = match end {
        End::Head => (&probes.head, Role::Neck, -1.0),
        End::Tail => (&probes.tail, Role::Tail, 1.0),
    };
    let Some(joint) = subject.body.root_of(role) else { return };
    let floor = smallest(part.positions(&Posture::default()).iter().map(|point| point.z)).min(0.0);
    let lies = recipe.fold.is_some();
    for _ in 0..MOST_RAISINGS {
        if recipe.lowest(part, if lies { HELD } else { SWING }) >= floor {
            break;
        }
        let wave = recipe.waves.entry(joint, PITCH);
        wave.hold += RAISING * upward;
        wave.fade |= fade;
    }
}

fn seconds(recipe: &Recipe, keys: &ClipKeys, key: &str) -> Result<f32> {
    let body = recipe.animator.subject.body;
    let usual = match recipe.source {
        Source::Motions(motions) => motions.seconds(body, recipe.gait, recipe.flying),
        Source::Take(take) => Some(take.cut.to - take.cut.from),
        Source::Borrowed(borrowed) => Some(borrowed.seconds(body)),
        Source::LyingDown(_) => recipe
            .animator
            .library
            .standard(&keys.name)
            .and_then(|usual| usual.duration)
            .map(|usual| motions::at_tempo(body, usual)),
    };
    gait::given_seconds(body, keys, recipe.gait, key)?.or(usual).ok_or_else(|| {
        Error::new(format!("the clip `{}` has no `duration`", keys.name), "give it in seconds")
            .at_key(format!("{key}.name"))
    })
}

#[test]
fn the_first_choice_within_the_limits_wins_and_else_the_first_of_the_best() {
    assert_eq!(first_within_limits([1.5, 0.9, 0.2], |&excess| excess), Some(0.9));
    assert_eq!(first_within_limits([2.0, 1.51, 1.5], |&excess| excess), Some(1.51));
}
