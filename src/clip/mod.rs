//! Clips. Each is a track of joint-local poses, laid over the rest shape or over a take of the source, and shaped by
//! the passes in `pass`.

mod action;
mod borrow;
mod candidates;
mod choose;
mod deformer;
mod edit;
mod follower;
mod gait;
mod gauge;
mod generate;
pub mod library;
mod loops;
pub mod pass;
mod take_sets;
mod takes;
mod timeline;
mod track;
mod waves;

use rayon::prelude::*;

use crate::body::Body;
use crate::clip_names;
use crate::diagnostics::{Error, Log, Result};
use crate::math::Vec3;
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, Pipeline, is_legal_word};
use crate::units::Sizing;
use borrow::Loan;
pub use deformer::{Deformer, Posture};
pub use follower::Follower;
pub use gait::in_game;
use takes::{Cut, Entry};
use track::Track;

/// What is being animated.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub model: &'a Model,
    pub animal: &'a PlacedMesh,
    pub body: &'a Body,
    pub sizing: Sizing,
}

#[derive(Default)]
pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub looping: bool,
    /// The true one, in centimetres before `orient.height`.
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
        }
    }

    /// The phase of a frame, or of a time between frames, when there are `count`.
    pub fn phase(&self, frame: f32, count: usize) -> f32 {
        frame / (count - usize::from(!self.looping)) as f32
    }
}

/// `lenders` are the animals that clips name as their `file`.
pub fn clips(subject: Subject, lenders: &[(&str, Subject)], pipeline: &Pipeline, log: &mut Log) -> Result<Clips> {
    check_names(&pipeline.listed_clips)?;
    let library = library::Library::new(subject.body, pipeline)?;
    let loan = |(i, keys): (usize, &ClipKeys)| {
        let lender = lenders.iter().find(|lender| Some(lender.0) == keys.file.as_deref());
        lender.map(|lender| Loan::take_up(lender.1, subject.body, keys, &format!("clip.{i}"))).transpose()
    };
    let mut loans = pipeline.listed_clips.iter().enumerate().map(loan).collect::<Result<Vec<_>>>()?;
    let entries = || {
        let reader = takes::Reader::new(subject);
        let cut = |(i, keys): (usize, &ClipKeys)| match &loans[i] {
            Some(loan) => Ok(Entry { keys: loan.keys().clone(), ..Entry::default() }),
            None => reader.cut(keys.clone(), &format!("clip.{i}")),
        };
        let listed: Vec<_> = pipeline.listed_clips.par_iter().enumerate().map(cut).collect();
        choose::with_guesses(listed.into_iter().collect::<Result<_>>()?, &reader, &library, &pipeline.clips, log)
    };
    let (entries, probes) = rayon::join(entries, || generate::Probes::new(subject));
    let entries = entries?;
    let stands = stands(subject.body, &entries);
    let animator = generate::Animator { subject, library, stands, probes, always_adapts: pipeline.clips.always_adapt };
    let tracker = entries.iter().any(|entry| entry.cut.is_some()).then(|| edit::tracker(subject));
    let finish = |(i, (mut entry, loan)): (usize, (Entry, Option<Loan>))| {
        let (key, mut log) = (format!("clip.{i}"), std::mem::take(&mut entry.log));
        let (clip, keys) = match (loan, &tracker) {
            (Some(loan), _) => borrow::clip(&animator, loan, &key, &mut log)?,
            (None, Some(tracker)) if entry.cut.is_some() => edit::clip(&animator, tracker, entry, &key)?,
            _ => animator.clip(entry.keys, &key, &mut log)?,
        };
        if clip.gait.is_some() && !clip.looping {
            let error = Error::new(format!("`{}` is a gait, which must loop", clip.name), "remove `loop = false`");
            return Err(error.at_needless_key(format!("{key}.loop")));
        }
        Ok((clip, keys, log))
    };
    loans.resize_with(entries.len(), || None);
    let finished: Vec<Result<_>> = entries.into_par_iter().zip(loans).with_max_len(1).enumerate().map(finish).collect();
    let mut clips = Clips { each: Vec::new(), stands, settled: Vec::new() };
    for outcome in finished {
        let (clip, keys, said) = outcome?;
        clips.each.push(clip);
        clips.settled.push(keys);
        log.append(said);
    }
    Ok(clips)
}

/// Where the source has a walk, the paws stand in the middle of its steps, so that it needs the least change.
fn stands(body: &Body, entries: &[Entry]) -> [Vec3; 4] {
    let Some(legs) = &body.legs else {
        return [0, 1, 0, 1].map(|side| body.pair.as_ref().map(|pair| pair.each[side].stand).unwrap_or_default());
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

fn needs_legs(key: &str, name: &str) -> Error {
    let remedy = "remove it, or give the animal a ground rig: see `ground.enabled` and `ground.legs`";
    Error::new(format!("`{name}` needs an animal with four legs"), remedy).at_key(format!("{key}.{name}"))
}
