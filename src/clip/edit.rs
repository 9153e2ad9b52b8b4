//! Makes a clip of a cut of the source's takes: planted, and with the pipeline's motions laid over it.

use super::generate::Animator;
use super::pass::nose;
use super::pass::plant::Footing;
use super::takes::{Cut, Entry};
use super::waves::Waves;
use super::{Clip, Follower, Posture, Subject, gait, needs_legs};
use crate::body::Plan;
use crate::body::reach::Base;
use crate::clip_names;
use crate::diagnostics::{Error, Result};
use crate::lists::smallest;
use crate::pipeline::ClipKeys;
use crate::skeleton::{JointId, PerJoint};
use crate::units::Degrees;

/// Spans between the keys of what is laid over a take.
const SPANS: usize = 72;
/// The spans at whose ends the head is looked for. They fall on keys.
const NOSE_SPANS: usize = 8;
/// In leg heights: a gait that strays less from the game's curve is put on it, so that the game can fit it to slopes.
/// A walk always is.
pub const NEAR_THE_CURVE: f32 = 0.11;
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
            .points(&Posture { take: Some(cut.pose(subject, key as f32 / SPANS as f32)), joints: None })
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

/// The clip, and its keys with the gait settled.
pub fn clip(animator: &Animator, tracker: &Follower, entry: Entry, key: &str) -> Result<(Clip, ClipKeys)> {
    let (subject, Entry { mut keys, cut, measured, stands_still, upright, .. }) = (animator.subject, entry);
    let (body, cut) = (subject.body, cut.unwrap_or_default());
    let is_edited = !keys.motions.is_empty() || keys.nose_height.is_some();
    if body.each_leg().is_empty() {
        let wanted = [
            ("gait", keys.gait.is_some() && body.plan != Plan::Crouching),
            ("planted", keys.planted == Some(true)),
            ("motions", !keys.motions.is_empty() && body.skeleton.joints.is_empty()),
            ("nose_height", keys.nose_height.is_some() && body.skeleton.find("head").is_none()),
        ];
        wanted.iter().find(|key| key.1).map_or(Ok(()), |(name, _)| Err(needs_legs(key, name)))?;
    }
    let mut gait = None;
    if measured.is_some() || keys.gait.is_some() {
        let given = keys.gait.take().unwrap_or_default();
        let told = gait::of_keys(&given, measured.map(|measured| measured.gait), body.leg_height(), key);
        // Where no steps can be made out, as in a hopper without legs, a stride is all that a script needs to be told.
        let is_enough = body.each_leg().is_empty() || given.stride.is_some() && !stands_still;
        let usual = [&keys.name, "walk"].into_iter().find_map(|name| animator.library.standard(name)?.gait.as_ref());
        let guess = match usual.filter(|_| is_enough && told.is_err()) {
            Some(usual) => {
                keys.planted = keys.planted.or((!body.each_leg().is_empty()).then_some(false));
                gait::of_keys(
                    &given,
                    Some(gait::of_keys(usual, None, body.leg_height(), key)?),
                    body.leg_height(),
                    key,
                )?
            }
            None => told?,
        };
        gait = Some(gait::of_keys(
            keys.gait.insert(gait::settled(&given, guess, subject.sizing)),
            None,
            body.leg_height(),
            key,
        )?);
    }
    let looping = keys.looping == Some(true);
    let lying = keys.lying.unwrap_or(looping && gait.is_none() && clip_names::is_lying(&keys.name));
    let stands = body.legs.is_some() && (stands_still || keys.name == "idle" && upright);
    let planted = !body.each_leg().is_empty() && !lying && keys.planted.unwrap_or(gait.is_some() || stands);
    let roll = keys.gait.as_ref().and_then(|gait| gait.roll);
    if roll.is_some() && !planted {
        return Err(Error::new("`roll` is only for a planted clip", "remove it, or `planted = false`")
            .at_needless_key(format!("{key}.gait.roll")));
    }
    let seconds = gait::given_seconds(subject, &keys, gait, key)?.unwrap_or(cut.to - cut.from);
    let mut track = None;
    if planted || is_edited {
        let (mut waves, bases) = (animator.library.waves(&keys.motions, key)?, bases(subject, tracker, &cut));
        if let Some(height) = keys.nose_height {
            let some: Vec<Base> = bases.iter().step_by(SPANS / NOSE_SPANS).cloned().collect();
            let lowest = |waves: &Waves| {
                let track = waves.track(body, NOSE_SPANS, some.clone());
                let posture = |key| Posture {
                    take: Some(cut.pose(subject, track.phase(key))),
                    joints: Some(track.model_pose(&body.skeleton, key)),
                };
                smallest(
                    (0..NOSE_SPANS).flat_map(|key| animator.probes.head.positions(&posture(key))).map(|point| point.z),
                )
            };
            waves = nose::reached(
                body,
                &waves,
                &animator.library.waves(&["reaching"], key)?,
                1.0,
                height.0 * body.leg_height(),
                lowest,
            );
        }
        let track = track.insert(waves.track(body, SPANS, bases));
        if let Some(pair) = body.pair.as_ref().filter(|_| planted) {
            Footing { body, legs: pair, stands: animator.stands, gait, roll: roll.unwrap_or_default().0.to_radians() }
                .take(track, gait.is_none());
        }
        if let Some(legs) = body.legs.as_ref().filter(|_| planted) {
            let is_near = keys.name == "walk" || measured.is_none_or(|measured| measured.drift < NEAR_THE_CURVE);
            let on_curve = gait.is_none_or(|gait| is_near && gait::in_game(gait, subject.sizing).1);
            let lacking =
                roll.unwrap_or(Degrees(LEAST_ROLL)).0 - measured.map_or(LEAST_ROLL, |measured| measured.roll.0);
            Footing { body, legs, stands: animator.stands, gait, roll: lacking.max(0.0).to_radians() }
                .take(track, on_curve);
        }
    }
    Ok((
        Clip {
            name: keys.name.clone(),
            seconds,
            looping,
            gait,
            take: Some(cut),
            borrowed: None,
            track,
            planted,
            lying,
        },
        keys,
    ))
}
