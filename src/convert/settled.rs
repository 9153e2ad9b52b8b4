//! Merges what the stages guessed into the pipeline, for `init` to write.

use super::{Animal, Animated};
use crate::cleanup::materials::names_part;
use crate::clip::Clips;
use crate::fit::Fitted;
use crate::job::Job;
use crate::mesh::playback::{find_take, take_name};
use crate::model::Model;
use crate::pipeline::{OrientKeys, Pipeline, TakeName};
use crate::size::Size;
use crate::units::{Centimetres, Degrees};
use crate::{body, cleanup, orient};

/// Those of the stages up to the body.
pub struct Guesses {
    pub cleanup: cleanup::Guesses,
    pub orient: orient::Guesses,
    pub size: Size,
    pub body: body::Guesses,
    pub gape: Option<Degrees>,
}

pub struct Settled {
    /// What the pipeline gave, in today's units.
    pub given: Pipeline,
    /// The same with every guess, which gives the same payload.
    pub whole: Pipeline,
}

pub fn merge(job: &Job, Animated { animal, clips, coat, .. }: &Animated, fitted: Option<&Fitted>) -> Settled {
    let given = given(job, animal);
    let mut whole = animal.keys.clone();
    add_download(&mut whole, job, animal);
    // A part that is listed is never read, so its fur could not be baked.
    for &part in &coat.baked_cards {
        whole.parts.drop.retain(|name| {
            !names_part(std::slice::from_ref(name), &animal.model.parts[part].names) || given.parts.drop.contains(name)
        });
    }
    add_body(&mut whole, &animal.guesses, given.orient.scale);
    add_clips(&mut whole, clips, &animal.model);
    if let Some(fitted) = fitted {
        add_fit(&mut whole, fitted);
    }
    Settled { given, whole }
}

fn given(job: &Job, Animal { keys, guesses, .. }: &Animal) -> Pipeline {
    let mut given = job.pipeline.clone();
    given.joints.iter_mut().for_each(|(name, spot)| *spot = keys.joints[name]);
    job.at_scale.resize(&mut given, guesses.size.factor);
    if !given.rig.joints.is_empty() {
        // The rig was measured at this scale, and the other lengths now are at this height.
        given.orient.scale = Some(guesses.orient.scale);
        given.orient.height = guesses.size.height;
    }
    given
}

fn add_download(whole: &mut Pipeline, job: &Job, Animal { model, facts, guesses, .. }: &Animal) {
    if job.source.loose_file().is_none() && whole.source.recognise.is_empty() {
        whole.source.model = Some(model.file.clone());
    }
    whole.source.known_sha256 = Some(facts.sha256.clone());
    whole.species = facts.species.as_ref().map(|species| species.name.clone());
    whole.coat.young =
        facts.species.as_ref().filter(|species| species.is_young()).map(|_| facts.is_made_young).or(whole.coat.young);
    whole.credits = facts.credits.clone();
    whole.parts.drop = guesses.cleanup.drop.clone();
    whole.parts.animal = guesses.cleanup.animal;
}

fn add_body(whole: &mut Pipeline, Guesses { orient, size, body, gape, .. }: &Guesses, scale: Option<f32>) {
    whole.orient = OrientKeys {
        pose: orient.pose.clone(),
        forward: orient.forward,
        up: orient.up,
        mirror: whole.orient.mirror,
        neutral: orient.neutral,
        origin: Some(orient.origin),
        scale,
        height: size.height,
    };
    if !body.joints.is_empty() && !body.needs_its_pins {
        whole.joints = body.joints.clone();
    }
    whole.rig.foot = body.foot.or(whole.rig.foot);
    whole.rig.gape = *gape;
    whole.ground.enabled = Some(body.paws.is_some());
    if let Some(paws) = body.paws {
        whole.ground.sole_height = Some(paws.sole_height);
        whole.ground.paw_ramp = Some(paws.ramp);
    }
}

/// Takes that no clip plays are skipped by name, so that one which is added later still becomes a clip.
fn add_clips(whole: &mut Pipeline, clips: &Clips, model: &Model) {
    whole.listed_clips = clips.settled.clone();
    if whole.clips.other_takes {
        let own = || clips.settled.iter().filter(|keys| keys.file.is_none()).flat_map(|keys| &keys.takes);
        let is_played = |take: usize| own().any(|name: &TakeName| find_take(model, name).ok() == Some(take));
        let unplayed = (0..model.takes.len()).filter(|&take| !is_played(take));
        whole.clips.skip_takes = unplayed.map(|take| take_name(model, take)).collect();
    }
}

fn add_fit(whole: &mut Pipeline, fitted: &Fitted) {
    whole.fit.vertices = Some(fitted.vertex_budget);
    whole.fit.tolerance = Some(fitted.tolerance);
    whole.snow.height_ramp = fitted.snowfall.map(|snowfall| snowfall.height_ramp.map(Centimetres));
    for (keys, timing) in whole.listed_clips.iter_mut().zip(&fitted.timings) {
        keys.frames = Some(timing.frames);
    }
}
