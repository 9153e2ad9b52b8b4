//! The download's takes as actions that may become clips: joined, cut apart, and without junk.

use rayon::prelude::*;

use super::action::Action;
use super::takes::{Entry, Reader};
use super::timeline::SAMPLES_A_SECOND;
use super::{gait, take_sets};
use crate::body::Plan;
use crate::clip_names;
use crate::diagnostics::{Log, Result, listed};
use crate::mesh::playback::{Player, take_name};
use crate::pipeline::ClipKeys;
use crate::units::{Seconds, round_to};

/// A shorter take is one action. Of a longer one, no more than this is looked at.
const TIMELINE_SECONDS: std::ops::Range<f32> = 2.0..90.0;

pub struct Candidate<'a> {
    pub entry: Entry,
    pub take_name: &'a str,
    pub words: Vec<String>,
    /// The plain name that its motion suggests, where its own name says nothing.
    pub by_motion: Option<&'static str>,
}

/// From the takes that none of `entries` plays, and that are not `skipped`.
pub fn gather<'a>(
    entries: &[Entry],
    skipped: &[usize],
    reader: &Reader<'a>,
    log: &mut Log,
) -> Result<Vec<Candidate<'a>>> {
    let model = reader.subject.model;
    let is_used = |take: &usize| entries.iter().flat_map(|entry| &entry.cut).any(|cut| cut.takes.contains(take));
    let lasts = |take: &usize| {
        let (from, to) = Player::new(model, &[*take]).span();
        to - from > 1e-4
    };
    let (takes, empty): (Vec<usize>, Vec<usize>) =
        (0..model.takes.len()).filter(|take| !is_used(take) && !skipped.contains(take)).partition(lasts);
    if !empty.is_empty() {
        let names: Vec<String> = empty.iter().map(|&take| format!("`{}`", model.takes[take].name)).collect();
        log.note(format!("skipped the take(s) that last 0 s: {}", listed(&names)));
    }
    let sets = take_sets::group(model, &takes);
    let mut words: Vec<Vec<String>> = sets.iter().map(|set| take_sets::words_of(model, set)).collect();
    drop_shared_words(&mut words);
    let is_alone = sets.len() == 1;
    let found: Vec<Result<_>> =
        sets.par_iter().zip(words).map(|(set, words)| actions(set, words, is_alone, reader)).collect();
    let mut candidates = Vec::new();
    for (set, actions) in sets.iter().zip(found) {
        let (actions, name) = (actions?, &model.takes[set[0]].name);
        if set.len() > 1 {
            log.note(format!(
                "take `{name}` and {} more each move a part of the animal, so they are played together",
                set.len() - 1
            ));
        }
        if actions.len() > 1 {
            log.note(format!("take `{name}` holds {} actions, so it was cut into those", actions.len()));
        }
        candidates.extend(actions);
    }
    let is_junk = |one: &mut Candidate| one.entry.action == Action::Misplaced && !clip_names::may_tip_over(&one.words);
    // Without bones to go by, a model may be anything, and turn any way.
    if reader.subject.model.nodes.len() > 1 && !reader.subject.body.each_leg().is_empty() {
        let junk: Vec<String> = candidates.extract_if(.., is_junk).map(|one| format!("`{}`", one.take_name)).collect();
        if !junk.is_empty() {
            log.note(format!(
                "skipped the take(s) in which the animal is on end or of another size: {}",
                listed(&junk)
            ));
        }
    }
    Ok(candidates)
}

/// Drops what all names start or end with, such as the animal's or the exporter's name.
fn drop_shared_words(names: &mut [Vec<String>]) {
    for from_end in [false, true] {
        let outer = |own: &[String]| if from_end { own.len() - 1 } else { 0 };
        let is_shared = |names: &[Vec<String>], own: &Vec<String>| {
            own.len() > 1
                && own[outer(own)] == names[0][outer(&names[0])]
                && clip_names::standard(&own[outer(own)..][..1]).is_none()
                && !clip_names::is_placeholder(own)
        };
        while names.len() > 2 && names.iter().all(|own| is_shared(names, own)) {
            names.iter_mut().for_each(|own| drop(own.remove(outer(own))));
        }
    }
}

/// What some takes, played together, hold. With `is_alone`, the download has no others.
fn actions<'a>(takes: &[usize], words: Vec<String>, is_alone: bool, reader: &Reader<'a>) -> Result<Vec<Candidate<'a>>> {
    let model = reader.subject.model;
    let keys = ClipKeys { takes: takes.iter().map(|&take| take_name(model, take)).collect(), ..ClipKeys::default() };
    let take_name = model.takes[takes[0]].name.as_str();
    if clip_names::tells_action(&words) {
        return Ok(vec![Candidate { entry: reader.cut(keys, "clip")?, take_name, words, by_motion: None }]);
    }
    if let Some(entries) = cut_apart(takes, &keys, reader)? {
        let candidate = |entry: Entry| Candidate {
            by_motion: name_of_motion(&entry, reader),
            entry,
            take_name,
            words: vec!["action".into()],
        };
        return Ok(entries.into_iter().map(candidate).collect());
    }
    let entry = reader.cut(keys, "clip")?;
    // A name that foxconv does not know may well be that of a trick, which is done on the spot too.
    let may_be_calm = clip_names::is_placeholder(&words) || is_alone || !take_name.is_ascii();
    let by_motion = name_of_motion(&entry, reader).filter(|name| may_be_calm || !["idle", "feed"].contains(name));
    Ok(vec![Candidate { entry, take_name, words, by_motion }])
}

/// `None` unless the takes are clearly a timeline of several actions.
fn cut_apart(takes: &[usize], keys: &ClipKeys, reader: &Reader) -> Result<Option<Vec<Entry>>> {
    let player = Player::new(reader.subject.model, takes);
    let (start, end) = player.span();
    if end - start < TIMELINE_SECONDS.start {
        return Ok(None);
    }
    let actions = reader.timeline(&player, start, end.min(start + TIMELINE_SECONDS.end)).actions();
    if actions.each.len() < 2 || !actions.has_jumps && !actions.has_strides {
        return Ok(None);
    }
    let time = |sample: usize| Some(Seconds(round_to(start + sample as f32 / SAMPLES_A_SECOND, 4)));
    let longest = (super::loops::LONG_SECONDS * SAMPLES_A_SECOND) as usize;
    let (mut entries, mut gaits) = (Vec::new(), Vec::new());
    for action in actions.each {
        let looping = (action.last - action.first > longest).then_some(true);
        let keys = ClipKeys {
            from: time(action.first),
            to: time(action.last.min(action.first + longest)),
            looping,
            ..keys.clone()
        };
        let entry = reader.cut(keys, "clip")?;
        let gait = entry.measured.and(name_of_motion(&entry, reader));
        if gait.is_none() || !gaits.contains(&gait) {
            gaits.extend(gait.map(Some));
            entries.push(entry);
        }
    }
    let also_stands = entries.iter().any(|entry| entry.stays_put && entry.measured.is_none());
    Ok((actions.has_jumps || gaits.len() > usize::from(!also_stands)).then_some(entries))
}

fn name_of_motion(entry: &Entry, reader: &Reader) -> Option<&'static str> {
    /// Speed squared over gravity and leg height, above which two legs run.
    const RUNNING_PACE: f32 = 0.5;
    /// In leg heights. No walk has a longer one, however slowly it is played.
    const RUNNING_STRIDE: f32 = 2.5;
    /// A cycle that is shorter, in seconds, is a run's.
    const RUNNING_CYCLE: f32 = 0.7;
    let (body, cut) = (reader.subject.body, entry.cut.as_ref()?);
    if entry.keys.looping != Some(true) {
        return None;
    }
    let seconds = cut.to - cut.from;
    match (entry.measured, entry.action) {
        (_, Action::BeatingWings) => Some("fly"),
        (Some(measured), _) if body.two_legs().is_some() => {
            let (speed, leg) = (measured.gait.stride / seconds, body.leg_height());
            let is_fast = speed * speed > RUNNING_PACE * gait::GRAVITY * leg;
            let leaps = measured.gait.stance < 0.45 || measured.gait.stride > RUNNING_STRIDE * leg;
            Some(if is_fast || leaps { "run" } else { "walk" })
        }
        (Some(measured), _) if body.plan == Plan::Hopping => {
            Some(if measured.gait.stance > 0.5 { "walk" } else { "run" })
        }
        (Some(measured), _) => Some(gait::name(&measured.gait)),
        (None, Action::Stepping) => Some(if seconds < RUNNING_CYCLE { "run" } else { "walk" }),
        (None, Action::Feeding) => Some("feed"),
        (None, _) => entry.stays_put.then_some("idle"),
    }
}
