//! Clips: from the source's takes, from declared motions, or generated. Each ends as a pose at any phase.

mod choose;
mod gait;
mod generate;
mod ik;
mod loops;
pub mod names;
pub mod rigged;
mod takes;

use rayon::prelude::*;

use crate::diagnostics::{Error, Log, Result};
use crate::figure::skinning::{Deformable, Pose};
use crate::lists::Lists;
use crate::math::Vec3;
use crate::model::Model;
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::builtin::LIBRARY;
use crate::pipeline::{ClipKeys, Pipeline, is_legal_word};
use crate::prepare::place::Animal;
use crate::rig::Rig;
use rigged::Rigged;
use takes::TakeClip;

pub struct Clip<'a> {
    pub name: String,
    pub seconds: f32,
    pub looping: bool,
    /// In centimetres before `orient.height`.
    pub gait: Option<Gait>,
    pub motion: Motion<'a>,
}

pub enum Motion<'a> {
    Takes(TakeClip<'a>),
    Rigged(Rigged),
    Still(Pose),
}

impl Clip<'_> {
    /// The pose at `phase`, from 0 to 1, for `Puppet::driven_by`.
    pub fn pose(&self, rig: &Rig, phase: f32) -> Pose {
        match &self.motion {
            Motion::Takes(takes) => takes.pose(phase),
            Motion::Rigged(rigged) => rigged.pose(rig, phase),
            Motion::Still(pose) => pose.clone(),
        }
    }

    /// The phase of a frame, or of a time between frames, when there are `count`.
    pub fn phase(&self, frame: f32, count: usize) -> f32 {
        frame / (count - usize::from(!self.looping)) as f32
    }
}

/// Some vertices, ready to be posed by the source's bones or by our rig.
pub struct Puppet {
    source: Deformable,
    rigged: Deformable,
}

impl Puppet {
    pub fn new(animal: &Animal, rig: &Rig, vertices: &[u32]) -> Self {
        Self::with_shape(animal, rig, vertices, animal.figure.shape.select(vertices))
    }

    /// `source` is the figure's shape at `vertices`, perhaps with other normals.
    pub fn with_shape(animal: &Animal, rig: &Rig, vertices: &[u32], source: Deformable) -> Self {
        let weights =
            if rig.joints.is_empty() { Lists::default() } else { rig.weights.select(vertices.iter().copied()) };
        Self {
            rigged: Deformable { samples: source.samples(&animal.rest_pose), weights, morphs: Lists::default() },
            source,
        }
    }

    /// Moves the rest pose out along its normals. Takes are left as they are: only the hidden shell is inflated.
    pub fn inflate(&mut self, distance: f32) {
        self.rigged.samples.iter_mut().for_each(|sample| sample.position += sample.normal * distance);
    }

    pub fn at_rest(&self) -> &Deformable {
        &self.rigged
    }

    pub fn driven_by(&self, clip: &Clip) -> &Deformable {
        if matches!(clip.motion, Motion::Rigged(_)) { &self.rigged } else { &self.source }
    }

    pub fn positions(&self, clip: &Clip, rig: &Rig, phase: f32) -> Vec<Vec3> {
        self.driven_by(clip).positions(&clip.pose(rig, phase))
    }
}

/// Settles `clip`, and where the paws stand. `enlargement` is the scale that `orient.height` will apply.
pub fn clips<'a>(
    animal: &'a Animal,
    model: &'a Model,
    rig: &mut Rig,
    enlargement: f32,
    pipeline: &mut Pipeline,
    log: &mut Log,
) -> Result<Vec<Clip<'a>>> {
    check_names(&pipeline.listed_clips)?;
    let studio = takes::Studio::new(animal, model, rig);
    let listed = std::mem::take(&mut pipeline.listed_clips);
    let cut = |(i, keys): (usize, ClipKeys)| studio.cut(keys, &format!("clip.{i}"));
    let listed: Vec<_> = listed.into_par_iter().enumerate().map(cut).collect();
    let mut entries = listed.into_iter().collect::<Result<Vec<_>>>()?;
    choose::add_guesses(&mut entries, &studio, &pipeline.clips, enlargement, log)?;
    pipeline.clips.other_takes = false;

    // The game aims each paw at one place in every clip, so that place is taken from the source's own walk.
    let paws = |name: &str| {
        entries.iter().find(|entry| entry.keys.name == name)?.measured.map(|measured| measured.mean_offsets)
    };
    if let (Some(legs), Some(offsets)) = (&mut rig.legs, paws("walk").or_else(|| paws("trot"))) {
        for (index, (leg, offset)) in legs.each.iter_mut().zip(offsets).enumerate() {
            let centre = leg.centre_at_rest() + offset;
            if centre.x * crate::anatomy::bend_sign(index) > 0.05 * legs.height && centre.y * leg.stand.y > 0.0 {
                leg.stand = centre.xy().push(0.0);
            }
        }
    }

    let rig = &*rig;
    let generator = generate::Generator::new(animal, rig, enlargement, pipeline)?;
    let finish = |(i, mut entry): (usize, takes::Entry<'a>)| {
        let mut log = std::mem::take(&mut entry.log);
        let clip = match entry.takes.take() {
            Some(takes) => entry.finish(takes, studio.leg_height, enlargement, &format!("clip.{i}"), &mut log)?,
            None => generator.clip(&mut entry.keys, &format!("clip.{i}"))?,
        };
        if clip.gait.is_some() && !clip.looping {
            let error = Error::new(format!("`{}` is a gait, which must loop", clip.name), "remove `loop = false`");
            return Err(error.at_key(format!("clip.{i}.loop")));
        }
        Ok((clip, entry.keys, log))
    };
    let finished: Vec<Result<_>> = entries.into_par_iter().enumerate().map(finish).collect();
    let mut clips = Vec::new();
    for outcome in finished {
        let (clip, keys, said) = outcome?;
        clips.push(clip);
        pipeline.listed_clips.push(keys);
        log.append(said);
    }
    Ok(clips)
}

pub fn standard_names() -> impl Iterator<Item = &'static str> + Clone {
    LIBRARY.listed_clips.iter().map(|clip| clip.name.as_str())
}

fn check_names(clips: &[ClipKeys]) -> Result<()> {
    for (i, ClipKeys { name, .. }) in clips.iter().enumerate() {
        let (cause, remedy) = if !is_legal_word(name) || name.len() > limits::CLIP_NAME_BYTES {
            (
                format!("the game refuses the clip name `{name}`"),
                format!("try `{}`", names::legal(&crate::pipeline::words(name))),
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
