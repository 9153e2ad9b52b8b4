//! A clip of a cut of the download's own takes.

use super::{GaitChoice, Proposal, Source, refuse_without_legs};
use crate::body::reach::Base;
use crate::clip::action::Action;
use crate::clip::driver::Animator;
use crate::clip::gait::{self, Measured};
use crate::clip::recipe::Detail;
use crate::clip::takes::{Cut, Entry};
use crate::clip::track::Track;
use crate::clip::{Follower, Posture, Subject};
use crate::clip_names;
use crate::diagnostics::{Error, Result};
use crate::payload::rigs::Gait;
use crate::pipeline::ClipKeys;
use crate::skeleton::{JointId, PerJoint, Skeleton};
use crate::units::Degrees;

/// Spans between the keys of what is laid over a take.
const SPANS: usize = 72;
/// Those of a trial. Their ends fall on keys.
const TRIAL_SPANS: usize = 8;
/// In leg heights: a gait that strays less from the game's curve is put on it, so that the game can fit it to slopes.
/// A walk always is.
const NEAR_THE_CURVE: f32 = 0.11;
/// In degrees: forepaws that tip less in a walk or a run look wooden, so they get what they lack.
const LEAST_ROLL: f32 = 45.0;

/// Follows every joint through a take, and then the marks of each sole.
pub fn tracker(subject: Subject) -> Follower {
    let marks = subject.body.each_leg().iter().flat_map(|leg| &leg.marks);
    let joints = Follower::joints(subject, (0..subject.body.skeleton.joints.len()).map(JointId));
    Follower::new(
        subject,
        joints.into_iter().chain(marks.map(|&mark| (subject.animal.positions[mark as usize], vec![mark]))),
    )
}

pub fn bases(subject: Subject, tracker: &Follower, cut: &Cut) -> Vec<Base> {
    let base = |key: usize| {
        let mut points = tracker
            .points(&Posture { take: Some(cut.pose(subject, key as f32 / SPANS as f32)), ..Posture::default() })
            .into_iter();
        let pivots = PerJoint(points.by_ref().take(subject.body.skeleton.joints.len()).collect());
        let mut base = Base { pivots, ..Base::default() };
        subject
            .body
            .each_leg()
            .iter()
            .for_each(|leg| base.soles[leg.index].extend(points.by_ref().take(leg.marks.len())));
        base
    };
    (0..=SPANS).map(base).collect()
}

pub struct Take {
    pub cut: Cut,
    /// None are made for a take that is left as it is.
    bases: Vec<Base>,
    measured: Option<Measured>,
    is_near_the_curve: bool,
}

/// Whether the gait of the clip `name` may be put on the game's curve.
pub fn is_near_the_curve(name: &str, measured: Option<Measured>) -> bool {
    name == "walk" || measured.is_none_or(|measured| measured.drift < NEAR_THE_CURVE)
}

pub fn propose(
    animator: &Animator,
    tracker: &Follower,
    entry: Entry,
    key: &str,
) -> Result<(Source<'static>, Proposal)> {
    let (subject, keys) = (animator.subject, &entry.keys);
    let (body, has_feet) = (subject.body, !subject.body.each_leg().is_empty());
    if !has_feet {
        let asked = [
            ("gait", keys.gait.is_some() && !body.plan.moves_whole()),
            ("planted", keys.planted == Some(true)),
            ("motions", !keys.motions.is_empty() && body.skeleton.joints.is_empty()),
            ("nose_height", keys.nose_height.is_some() && body.head().is_none()),
        ];
        refuse_without_legs(asked, key)?;
    }
    let steps = steps(animator, &entry, key)?;
    let looping = keys.looping == Some(true);
    let lying = keys.lying.unwrap_or(looping && steps.is_none() && clip_names::is_lying(&keys.name));
    let stands = body.four_legs().is_some() && (entry.stands_still || keys.name == "idle" && entry.upright);
    let is_flight = entry.action == Action::BeatingWings || clip_names::is_flight(&keys.name);
    let flying = keys.flying.unwrap_or(is_flight && body.four_legs().is_none());
    let planted =
        has_feet && !lying && !flying && keys.planted.unwrap_or(steps.map_or(stands, |steps| steps.are_known));
    if !planted && keys.gait.as_ref().is_some_and(|gait| gait.roll.is_some()) {
        return Err(Error::new("`roll` is only for a planted clip", "remove it, or `planted = false`")
            .at_needless_key(format!("{key}.gait.roll")));
    }
    let proposal = Proposal {
        looping,
        lying,
        flying,
        planted,
        is_posed: planted || !keys.motions.is_empty() || keys.nose_height.is_some(),
        waves: animator.library.waves(&keys.motions, key)?,
        gaits: steps.map(|steps| GaitChoice::only(steps.gait)).into_iter().collect(),
        nose_height: keys.nose_height,
        ..Proposal::default()
    };
    let is_near_the_curve = is_near_the_curve(&keys.name, entry.measured);
    let cut = entry.cut.unwrap_or_default();
    let bases = if proposal.is_posed { bases(subject, tracker, &cut) } else { Vec::new() };
    Ok((Source::Take(Take { cut, bases, measured: entry.measured, is_near_the_curve }), proposal))
}

#[derive(Clone, Copy)]
struct Steps {
    gait: Gait,
    /// Whether they were measured or given, so that paws can be planted by them.
    are_known: bool,
}

fn steps(animator: &Animator, entry: &Entry, key: &str) -> Result<Option<Steps>> {
    let (body, ClipKeys { name, gait: given, .. }) = (animator.subject.body, &entry.keys);
    if entry.measured.is_none() && given.is_none() {
        return Ok(None);
    }
    let (given, leg) = (given.clone().unwrap_or_default(), body.leg_height());
    let incomplete = match gait::of_keys(&given, entry.measured.map(|measured| measured.gait), leg, key) {
        Ok(gait) => return Ok(Some(Steps { gait, are_known: true })),
        Err(error) => error,
    };
    // Where no steps can be made out, as in a hopper without legs, a stride is all that a script needs to be told.
    let is_enough = body.each_leg().is_empty() || given.stride.is_some() && !entry.stands_still;
    let usual = [name, "walk"].into_iter().find_map(|name| animator.library.standard(name)?.gait.as_ref());
    let usual = gait::of_keys(usual.filter(|_| is_enough).ok_or(incomplete)?, None, leg, key)?;
    Ok(Some(Steps { gait: gait::of_keys(&given, Some(usual), leg, key)?, are_known: false }))
}

impl Take {
    pub fn track(&self, skeleton: &Skeleton, detail: Detail) -> Track {
        let spans = if detail == Detail::Full { SPANS } else { TRIAL_SPANS };
        Track::unposed(skeleton, spans, self.bases.iter().step_by(SPANS / spans).cloned().collect())
    }

    pub fn is_on_the_curve(&self, gait: Gait) -> bool {
        self.is_near_the_curve && gait::suits_game(gait)
    }

    /// How much its forepaws lack of the roll that is `wanted`.
    pub fn lacking_roll(&self, wanted: Option<Degrees>) -> Degrees {
        let own = self.measured.map_or(LEAST_ROLL, |measured| measured.roll.0);
        Degrees((wanted.map_or(LEAST_ROLL, |wanted| wanted.0) - own).max(0.0))
    }
}
