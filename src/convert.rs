//! The one way through: source, import, mesh, body, clips, fit, bake, check.

mod lenders;
mod rigged;
mod unused;

use std::collections::BTreeMap;

use crate::bake::{self, authoring, credits};
use crate::diagnostics::{Error, ErrorKind, Log, Result, Warning, WarningKind};
use crate::fit::{self, Fitted};
use crate::job::Job;
use crate::payload::record::Record;
use crate::payload::{Payload, check, limits};
use crate::pipeline::{ClipKeys, ClipListKeys, CreditKeys, Pipeline};
use crate::texture::albedo::Images;
use crate::{clip, export};
use lenders::Lender;
use rigged::Rigged;

/// What a conversion reports as it goes.
pub const STAGES: [&str; 6] = ["reading", "stripping", "rigging", "animating", "fitting", "baking"];

/// An animal with its clips, and the pipeline with the guesses so far.
struct Animated<'a> {
    inputs: fit::Inputs<'a>,
    guessed: Pipeline,
    rigged: &'a Rigged,
    lenders: &'a [Lender<'a>],
    log: Log,
}

/// `progress` is told each of `STAGES`.
pub fn convert(job: &Job, progress: &(dyn Fn(&'static str) + Sync)) -> Result<Payload> {
    animate(job, progress, |mut animated| {
        progress(STAGES[4]);
        let fitted = fit::fit(&animated.inputs, &job.pipeline, &mut animated.log)?;
        progress(STAGES[5]);
        finish(job, &animated, &fitted)
    })
}

/// The payload as the bytes of a .glb, and what deserves a look.
pub fn export(job: &Job) -> Result<(Vec<u8>, Vec<Warning>)> {
    animate(job, &|_| (), |mut animated| {
        let fitted = fit::fit(&animated.inputs, &job.pipeline, &mut animated.log)?;
        let payload = finish(job, &animated, &fitted)?;
        let bytes = export::glb(&payload, &animated.inputs, &fitted, &animated.credits());
        Ok((bytes, payload.record.unwrap_or_default().warnings))
    })
}

/// The pipeline with every guess settled, and what deserves a look. An animal that does not fit the game's limits
/// still gets one, since that is where it is corrected.
pub fn settle(job: &Job) -> Result<(Pipeline, Vec<Warning>)> {
    animate(job, &|_| (), |Animated { inputs, mut guessed, mut log, .. }| {
        match fit::fit(&inputs, &job.pipeline, &mut log) {
            Ok(fitted) => {
                (guessed.fit.vertices, guessed.fit.tolerance) =
                    (Some(fitted.vertex_budget), Some(inputs.game_tolerance));
                guessed.snow.height_ramp =
                    fitted.snowfall.map(|snowfall| snowfall.height_ramp.map(crate::units::Centimetres));
                let clips = guessed.listed_clips.into_iter().zip(&fitted.timings);
                guessed.listed_clips =
                    clips.map(|(keys, timing)| ClipKeys { frames: Some(timing.frames), ..keys }).collect();
            }
            Err(error) => {
                let message = format!("as it stands, this pipeline fails: {}; {}", error.cause(), error.remedy());
                log.warn(WarningKind::DoesNotFit, error.key().unwrap_or("fit"), message);
            }
        }
        Ok((guessed, log.warnings))
    })
}

/// Runs the stages up to the clips, and hands their result to `then`.
fn animate<T: Send>(
    job: &Job,
    progress: &(dyn Fn(&'static str) + Sync),
    then: impl FnOnce(Animated) -> Result<T> + Send,
) -> Result<T> {
    let declared = declared_textures(job);
    let images = Images::new(&job.source, declared.clone());
    // Decoding a large texture takes longer than anything else, so it runs alongside, the largest first.
    let mut members: Vec<&String> = declared.keys().collect();
    members.sort_by_key(|member| std::cmp::Reverse(job.source.size(member)));
    let outcome = rayon::scope(|scope| {
        for member in members {
            scope.spawn(|_| drop(images.member(member, false)));
        }
        stages(job, &images, progress, then)
    });
    outcome.map_err(|error| job.locate(error))
}

fn stages<T>(
    job: &Job,
    images: &Images,
    progress: &(dyn Fn(&'static str) + Sync),
    then: impl FnOnce(Animated) -> Result<T>,
) -> Result<T> {
    let mut log = Log::default();
    let rigged = rigged::rig(job, images, progress, &mut log)?;
    let lenders = lenders::rig_all(job, &mut log)?;

    progress(STAGES[3]);
    let others: Vec<_> = lenders.iter().map(|lender| (lender.file, lender.rigged.subject())).collect();
    let clips = clip::clips(rigged.subject(), &others, &rigged.guessed, &mut log)?;
    let guessed = Pipeline {
        clips: ClipListKeys { other_takes: false, ..job.pipeline.clips.clone() },
        listed_clips: clips.settled.clone(),
        ..rigged.guessed.clone()
    };
    let inputs = fit::Inputs::new(rigged.subject(), images, &clips, &job.pipeline);
    then(Animated { inputs, guessed, rigged: &rigged, lenders: &lenders, log })
}

impl Animated<'_> {
    /// With a line for each lender.
    fn credits(&self) -> CreditKeys {
        let own = &self.guessed.credits;
        let loans = self.lenders.iter().map(|lender| lender.credit(self.inputs.clips));
        let also: Vec<String> = own.also.clone().into_iter().chain(loans).collect();
        CreditKeys { also: (!also.is_empty()).then(|| also.join("\n")), ..own.clone() }
    }
}

fn finish(job: &Job, animated: &Animated, fitted: &Fitted) -> Result<Payload> {
    let (Animated { inputs, guessed, rigged, .. }, mut log) = (animated, animated.log.clone());
    let (payload, authoring) = rayon::join(
        || bake::bake(&job.name, inputs, fitted, guessed),
        || authoring::record(&job.name, &rigged.sha256, guessed, inputs, fitted),
    );
    let (mut payload, clips) = (payload?, &inputs.clips.each);
    let outcome = unused::Outcome {
        has_legs: payload.ground.is_some(),
        has_eyes: payload.aim.is_some(),
        joints: inputs.body.skeleton.names().chain(inputs.body.nose.map(|_| "nose")).collect(),
        planted: clips.iter().filter(|clip| clip.planted).map(|clip| clip.name.as_str()).collect(),
        built_in: clip::library::built_in(inputs.body.plan)
            .into_iter()
            .flat_map(|file| file.motions.keys())
            .map(String::as_str)
            .collect(),
    };
    unused::warn(&job.pipeline, &outcome, &mut log);
    let changes = credits::Changes {
        stripped: rigged.stripped,
        recoloured: guessed.coat != Default::default(),
        simplified: fitted.sections.iter().any(|section| section.simplified),
        resampled: clips.iter().any(|clip| clip.take.is_some()),
        animated: clips.iter().any(|clip| clip.track.is_some()),
        snow: fitted.snowfall.is_some(),
    };
    payload.authoring = Some(authoring);
    payload.credits = Some(credits::text(&job.name, &animated.credits(), &changes));
    let baked = payload.record.take().unwrap_or_default();
    let record = payload.record.insert(Record {
        foxconv: env!("CARGO_PKG_VERSION").into(),
        species: rigged.species.as_ref().map(|species| species.name.clone()),
        inputs: job.source.digests()?.into_iter().collect(),
        settings: job.settings(),
        pinned_joints: job.pipeline.anatomy.keys().cloned().collect(),
        warnings: log.warnings,
        notes: log.notes,
        ..baked
    });
    let spoiled = record.clips.iter().filter(|(_, clip)| guessed.clips.always_adapt && clip.adapt == Some(0));
    let spoiled: Vec<String> = spoiled.map(|(name, _)| format!("`{name}`")).collect();
    if !spoiled.is_empty() {
        let message = format!(
            "near the camera the game will bend the legs out of shape in {}: leave those clips to foxconv, or try another `--height`",
            crate::diagnostics::listed(&spoiled)
        );
        record.warnings.push(Warning::new(WarningKind::SpoiltNearCamera, "clips.always_adapt", message));
    }
    lenders::record(animated.lenders, inputs.clips, record)?;

    let faults = check::faults(&payload);
    if !faults.is_empty() {
        let remedy = "run `foxconv init` on the download, and correct the values for what is named";
        return Err(Error::new("the result breaks the game's rules, so it was not written", remedy)
            .of_kind(ErrorKind::GameRules)
            .with_details(faults));
    }
    Ok(payload)
}

/// The images that sections name, with the side that each will have.
fn declared_textures(job: &Job) -> BTreeMap<String, u32> {
    let side = job.pipeline.texture.size.unwrap_or(limits::TEXTURE_SIDE);
    job.pipeline
        .sections
        .iter()
        .filter_map(|section| Some((job.source.find(section.texture.as_ref()?)?, side)))
        .collect()
}
