//! The one way through: source, import, mesh, body, clips, fit, bake, check.

use std::collections::BTreeMap;

use crate::bake::{self, authoring, credits};
use crate::clip::{self, Subject};
use crate::diagnostics::{Error, Log, Result, Warning};
use crate::figure::Figure;
use crate::fit::{self, Fitted};
use crate::import::{self, Request};
use crate::job::Job;
use crate::payload::record::Record;
use crate::payload::{Payload, check, limits};
use crate::pipeline::{ClipKeys, ClipListKeys, OrientKeys, Pipeline, RigKeys, SourceKeys, builtin, unused};
use crate::prepare::{materials, place, strip};
use crate::species::Species;
use crate::texture::albedo::Images;
use crate::{body, size};

/// What a conversion reports as it goes.
pub const STAGES: [&str; 6] = ["reading", "stripping", "rigging", "animating", "fitting", "baking"];

/// An animal with its clips, and the pipeline with the guesses so far.
struct Animated<'a> {
    inputs: fit::Inputs<'a>,
    guessed: Pipeline,
    species: Option<Species>,
    sha256: String,
    stripped: bool,
    log: Log,
}

/// `progress` is told each of `STAGES`.
pub fn convert(job: &Job, progress: &(dyn Fn(&'static str) + Sync)) -> Result<Payload> {
    animate(job, progress, |mut animated| {
        progress(STAGES[4]);
        let fitted = fit::fit(&animated.inputs, &job.pipeline, &mut animated.log)?;
        progress(STAGES[5]);
        finish(job, animated, &fitted)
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
            Err(error) => log.warn(
                error.key().unwrap_or("fit"),
                format!("as it stands, this pipeline fails: {}", error.to_string().replace("\n ", ";")),
            ),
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
    // Decoding a large texture takes longer than anything else, so it runs alongside.
    let outcome = rayon::scope(|scope| {
        for member in declared.keys() {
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
    let (pipeline, mut log) = (&job.pipeline, Log::default());

    progress(STAGES[0]);
    let sha256 = job.source.sha256()?;
    let another_source = job.check_digest(&sha256, &mut log)?;
    let request = Request {
        model: pipeline.source.model.as_deref(),
        wanted: &|names| materials::is_wanted(pipeline, names),
        repainted: &|names| pipeline.repaints(materials::section_of(pipeline, names), &names.material),
    };
    let mut model = import::import(&job.source, &request, &mut log)?;
    let credits = credits::settle(&pipeline.credits, &model.credits, another_source, &mut log);
    materials::check_patterns(pipeline, &model)?;
    materials::apply(pipeline, &job.source, &mut model)?;

    progress(STAGES[1]);
    let figure = Figure::assemble(&mut model);
    let (model, whole) = (&model, figure.triangles.len());
    // Declared sections are taken as they are, vertex for vertex.
    let (figure, parts, was) = match pipeline.sections[..] {
        [] => strip::strip(figure.welded(), model, images, pipeline, &mut log)?,
        _ => (figure, pipeline.parts.clone(), strip::Found::Free),
    };
    let stripped = figure.triangles.len() < whole || !model.skipped.is_empty();
    materials::warn_of_missing_images(model, &figure, &mut log);

    progress(STAGES[2]);
    let used = materials::in_use(model, &figure);
    let (species, orient, (animal, body, rigged)) = rayon::scope(|scope| -> Result<_> {
        for &material in used.iter().filter(|_| pipeline.sections.is_empty()) {
            scope.spawn(move |_| drop(images.albedo(model, &model.materials[material])));
        }
        let species = size::species(job, model, &credits)?;
        let (animal, orient) = place::place(figure, was, model, &pipeline.orient, &mut log)?;
        let found = body::find(animal, model, species.as_ref(), pipeline, &mut log)?;
        Ok((species, orient, found))
    })?;
    let scale = orient.scale.unwrap_or(1.0);
    let (sizing, height) = size::sizing((&animal, &body, model), species.as_ref(), &pipeline.orient, scale, &mut log)?;

    progress(STAGES[3]);
    let subject = Subject { model, animal: &animal, body: &body, sizing };
    let clips = clip::clips(subject, pipeline, &mut log)?;

    let names_model = job.source.loose_file().is_none() && pipeline.source.recognise.is_empty();
    let guessed = Pipeline {
        source: SourceKeys {
            model: names_model.then(|| model.file.clone()).or(pipeline.source.model.clone()),
            ..pipeline.source.clone()
        },
        species: species.as_ref().map(|species| species.name.clone()),
        credits,
        parts,
        orient: OrientKeys { height, ..orient },
        anatomy: rigged.anatomy,
        rig: RigKeys { foot: rigged.foot, ..pipeline.rig.clone() },
        ground: rigged.ground,
        clips: ClipListKeys { other_takes: false, ..pipeline.clips.clone() },
        listed_clips: clips.settled.clone(),
        ..pipeline.clone()
    };
    then(Animated {
        inputs: fit::Inputs::new(subject, images, &clips, pipeline),
        guessed,
        species,
        sha256,
        stripped,
        log,
    })
}

fn finish(
    job: &Job,
    Animated { inputs, guessed, species, sha256, stripped, mut log }: Animated,
    fitted: &Fitted,
) -> Result<Payload> {
    let (payload, authoring) = rayon::join(
        || bake::bake(&job.name, &inputs, fitted, &guessed),
        || authoring::record(&job.name, &sha256, &guessed, &inputs, fitted),
    );
    let (mut payload, clips) = (payload?, &inputs.clips.each);
    let outcome = unused::Outcome {
        has_legs: payload.ground.is_some(),
        has_eyes: payload.aim.is_some(),
        joints: inputs.body.skeleton.names().chain(inputs.body.nose.map(|_| "nose")).collect(),
        planted: clips.iter().filter(|clip| clip.planted).map(|clip| clip.name.as_str()).collect(),
        built_in: builtin::motions(inputs.body.plan)
            .into_iter()
            .flat_map(|file| file.motions.keys())
            .map(String::as_str)
            .collect(),
    };
    unused::warn(&job.pipeline, &outcome, &mut log);
    let changes = credits::Changes {
        stripped,
        simplified: fitted.sections.iter().any(|section| section.simplified),
        resampled: clips.iter().any(|clip| clip.take.is_some()),
        animated: clips.iter().any(|clip| clip.track.is_some()),
        snow: fitted.snowfall.is_some(),
    };
    payload.authoring = Some(authoring);
    payload.credits = Some(credits::text(&job.name, &guessed.credits, &changes));
    payload.record = Some(Record {
        foxconv: env!("CARGO_PKG_VERSION").into(),
        species: species.map(|species| species.name),
        inputs: job.source.digests()?.into_iter().collect(),
        settings: job.settings(),
        pinned_joints: job.pipeline.anatomy.keys().cloned().collect(),
        warnings: log.warnings,
        notes: log.notes,
        ..payload.record.unwrap_or_default()
    });

    let faults = check::faults(&payload);
    if !faults.is_empty() {
        let remedy = "run `foxconv init` on the download, and correct the values for what is named";
        return Err(
            Error::new("the result breaks the game's rules, so it was not written", remedy).with_details(faults)
        );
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
