//! Clips. `choose` decides which there are. Each starts as a track from a `source`; `driver` settles its `recipe`, and
//! that runs the passes in `pass`.

mod action;
mod candidates;
mod choose;
mod deformer;
mod driver;
mod flaws;
mod follower;
mod gait;
mod gauge;
pub mod library;
mod loops;
pub mod pass;
mod recipe;
mod source;
mod speeds;
mod take_sets;
mod takes;
mod timeline;
mod track;
mod waves;

use indexmap::IndexMap;
use rayon::prelude::*;

use crate::body::Body;
use crate::clip_names;
use crate::diagnostics::{Error, Log, Result};
use crate::math::Vec3;
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, MotionKeys, TakeName, is_legal_word};
pub use deformer::{Deformer, Posture};
use driver::{Animator, Probes};
pub use follower::Follower;
pub use gait::{nearest_in_game, suits_game};
use source::borrowed::{self, RetargetSource};
use source::{lying_down, motions, take};
use takes::{Cut, Entry};
use track::Track;

pub struct Settings<'a> {
    pub listed: &'a [ClipKeys],
    pub motions: &'a IndexMap<String, MotionKeys>,
    /// These are the keys of `[clips]`.
    pub other_takes: bool,
    pub skip_takes: &'a [TakeName],
    pub generate: bool,
    pub standard_only: bool,
    pub always_adapt: bool,
    pub as_written: bool,
    /// Whether its kind howls, barks or bellows.
    pub calls: bool,
}

/// What is being animated.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub model: &'a Model,
    pub animal: &'a PlacedMesh,
    pub body: &'a Body,
}

#[derive(Default)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub looping: bool,
    /// The true one, which the game may be unable to hold.
    pub gait: Option<Gait>,
    /// Without one, it starts from the rest shape.
    pub take: Option<Cut>,
    /// The stretch of another animal's takes that `track` was made from.
    pub borrowed: Option<Cut>,
    /// Without one, it is left as it starts.
    pub track: Option<Track>,
    /// Whether its legs were bent to hold the paws.
    pub planted: bool,
    pub lying: bool,
    pub flying: bool,
    /// None for one whose skin is not foxconv's to judge.
    flaws: Option<flaws::Flaws>,
}

pub struct Clips {
    pub each: Vec<Clip>,
    /// Where each sole's centre stands. The game aims at this one place in every clip.
    pub stands: [Vec3; 4],
    /// Each clip's keys, with all but `frames` settled.
    pub settled: Vec<ClipKeys>,
}

impl Clip {
    /// At `phase`, from 0 to 1.
    pub fn posture(&self, subject: Subject, phase: f32) -> Posture {
        Posture {
            take: self.take.as_ref().map(|cut| cut.pose(subject, phase)),
            joints: self.track.as_ref().map(|track| track.at(&subject.body.skeleton, phase)),
            is_flying: self.flying,
        }
    }

    /// The phase of a frame, or of a time between frames, when there are `count`.
    pub fn phase(&self, frame: f32, count: usize) -> f32 {
        frame / (count - usize::from(!self.looping)) as f32
    }
}

/// `lenders` are the animals that clips name as their `file`.
pub fn clips(subject: Subject, lenders: &[(&str, Subject)], settings: &Settings, log: &mut Log) -> Result<Clips> {
    check_names(settings.listed)?;
    // The game would put a paw that leaves its place back there.
    let library = library::Library::new(subject.body, settings.motions, settings.always_adapt)?;
    let mut lent = lent_takes(subject.body, lenders, settings.listed)?;
    let (entries, probes) =
        rayon::join(|| entries(subject, &lent, &library, settings, log), || Probes::new(subject, settings));
    let entries = entries?;
    lent.resize_with(entries.len(), || None);
    let stands = stands(subject.body, &entries);
    let animator = Animator { subject, settings, library, stands, probes };
    let tracker = entries.iter().any(|entry| entry.cut.is_some()).then(|| take::tracker(subject));
    let waiting = entries.iter().position(|entry| lying_down::is_meant(&entry.keys));
    let waiting = waiting.map(|index| (index, entries[index].keys.clone()));
    let numbered = entries.into_par_iter().zip(lent).with_max_len(1).enumerate();
    let made: Vec<Result<Made>> = numbered
        .filter(|(_, (entry, _))| !lying_down::is_meant(&entry.keys))
        .map(|(i, (entry, lent))| make(&animator, tracker.as_ref(), entry, lent, &format!("clip.{i}")))
        .collect();
    let mut made = made.into_iter().collect::<Result<Vec<_>>>()?;
    if let Some((index, keys)) = waiting {
        match lie_down(&animator, &made, keys, index)? {
            Some(clip) => made.insert(index, clip),
            None => log.note("it has no `lie_down`, as its skin would not bear one; list that clip to get it anyway"),
        }
    }
    let mut clips = Clips { each: Vec::new(), stands, settled: Vec::new() };
    for made in made {
        clips.each.push(made.clip);
        clips.settled.push(made.keys);
        log.append(made.log);
    }
    flaws::warn(&clips.each, log);
    speeds::quicken(&mut clips, settings.listed.len());
    Ok(clips)
}

/// None if it would look broken, and the pipeline does not list it.
fn lie_down(animator: &Animator, others: &[Made], keys: ClipKeys, index: usize) -> Result<Option<Made>> {
    let key = &format!("clip.{index}");
    let others = Vec::from_iter(others.iter().map(|made| &made.clip));
    let (source, proposal) = lying_down::propose(animator, &others, &keys, key)?;
    let (clip, _) = animator.clip(source, proposal, &keys, key)?;
    let is_listed = index < animator.settings.listed.len();
    Ok((is_listed || animator.bears(&clip)).then_some(Made { clip, keys, log: Log::default() }))
}

/// For each listed clip, the take that it borrows.
fn lent_takes<'a>(
    borrower: &Body,
    lenders: &[(&str, Subject<'a>)],
    listed: &[ClipKeys],
) -> Result<Vec<Option<RetargetSource<'a>>>> {
    let mut lent = Vec::new();
    for (i, keys) in listed.iter().enumerate() {
        let lender = lenders.iter().find(|(file, _)| Some(*file) == keys.file.as_deref());
        lent.push(
            lender.map(|&(_, lender)| RetargetSource::new(lender, borrower, keys, &format!("clip.{i}"))).transpose()?,
        );
    }
    Ok(lent)
}

/// The listed clips, and then those that are guessed.
fn entries(
    subject: Subject,
    lent: &[Option<RetargetSource>],
    library: &library::Library,
    settings: &Settings,
    log: &mut Log,
) -> Result<Vec<Entry>> {
    let reader = takes::Reader::new(subject);
    let cut = |(i, keys): (usize, &ClipKeys)| match &lent[i] {
        Some(lent) => Ok(Entry { keys: lent.keys().clone(), ..Entry::default() }),
        None => reader.cut(keys.clone(), &format!("clip.{i}")),
    };
    let listed: Vec<_> = settings.listed.par_iter().enumerate().map(cut).collect();
    choose::with_guesses(listed.into_iter().collect::<Result<_>>()?, &reader, library, settings, log)
}

struct Made {
    clip: Clip,
    keys: ClipKeys,
    log: Log,
}

fn make(
    animator: &Animator,
    tracker: Option<&Follower>,
    mut entry: Entry,
    lent: Option<RetargetSource>,
    key: &str,
) -> Result<Made> {
    let (keys, mut log) = (entry.keys.clone(), std::mem::take(&mut entry.log));
    let (source, proposal) = match (lent, tracker) {
        (Some(mut lent), _) => {
            log.append(lent.take_log());
            borrowed::propose(animator, lent, key)?
        }
        (None, Some(tracker)) if entry.cut.is_some() => take::propose(animator, tracker, entry, key)?,
        _ => motions::propose(animator, &keys, key)?,
    };
    // A pinned gait would count as known steps, so what followed from unknown ones is pinned with it.
    let is_unplanted_gait =
        !proposal.gaits.is_empty() && !proposal.planted && !animator.subject.body.each_leg().is_empty();
    let planted = keys.planted.or((is_unplanted_gait && !keys.takes.is_empty()).then_some(false));
    let (clip, gait) = animator.clip(source, proposal, &keys, key)?;
    Ok(Made { clip, keys: ClipKeys { gait, planted, ..keys }, log })
}

/// Where the source has a walk, the paws stand in the middle of its steps, so that it needs the least change.
fn stands(body: &Body, entries: &[Entry]) -> [Vec3; 4] {
    let Some(legs) = body.four_legs() else {
        return [0, 1, 0, 1].map(|side| body.two_legs().map(|pair| pair.each[side].stand).unwrap_or_default());
    };
    let centres = |name: &str| Some(entries.iter().find(|entry| entry.keys.name == name)?.measured?.centres);
    let walked = centres("walk").or_else(|| centres("trot"));
    legs.each.each_ref().map(|leg| {
        let walked = walked.map(|centres| {
            let (own, other) = (centres[leg.index], centres[crate::anatomy::partner(leg.index)]);
            Vec3::new(
                (own.x + other.x) / 2.0,
                (own.y - other.y) / 2.0 + (leg.stand.y + legs.each[leg.index ^ 1].stand.y) / 2.0,
                0.0,
            )
        });
        let is_in_place = |centre: &Vec3| {
            centre.x * leg.stand.x.signum() > crate::body::NEAREST_MIDDLE * legs.height && centre.y * leg.stand.y > 0.0
        };
        walked.filter(is_in_place).unwrap_or(leg.stand)
    })
}

fn check_names(clips: &[ClipKeys]) -> Result<()> {
    for (i, ClipKeys { name, .. }) in clips.iter().enumerate() {
        let (cause, remedy) = if !is_legal_word(name) || name.len() > limits::CLIP_NAME_BYTES {
            (
                format!("the game refuses the clip name `{name}`"),
                format!("try `{}`", clip_names::legal(&crate::words::words(name))),
            )
        } else if clips[..i].iter().any(|other| other.name == *name) {
            (format!("two clips are named `{name}`"), "rename one".into())
        } else if i == limits::CLIPS {
            (format!("{} clips are listed, and the game takes {}", clips.len(), limits::CLIPS), "remove some".into())
        } else {
            continue;
        };
        return Err(Error::new(cause, remedy).at_key(format!("clip.{i}.name")));
    }
    Ok(())
}
