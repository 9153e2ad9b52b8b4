//! The one way through: source, import, prepare, anatomy, motion, fit, bake, check.

use std::collections::BTreeMap;

use crate::bake::{authoring, credits};
use crate::diagnostics::{Error, Log, Result, Warning};
use crate::figure::Figure;
use crate::import::{self, Request};
use crate::job::Job;
use crate::payload::record::Record;
use crate::payload::{Payload, check, limits};
use crate::pipeline::Pipeline;
use crate::prepare::{materials, place, strip};
use crate::rig::Rig;
use crate::texture::albedo::Images;
use crate::{bake, fit, motion, rig};

/// What a conversion reports as it goes.
pub const STAGES: [&str; 6] = ["reading", "stripping", "rigging", "animating", "fitting", "baking"];

/// The payload, and the pipeline with every guess settled. `progress` is told each of `STAGES`.
pub fn convert(job: &Job, progress: &(dyn Fn(&'static str) + Sync)) -> Result<(Payload, Pipeline)> {
    let declared = declared_textures(job);
    let images = Images::new(&job.source, declared.clone());
    // Decoding a large texture takes longer than anything else, so it runs alongside.
    let outcome = rayon::scope(|scope| {
        for member in declared.keys() {
            scope.spawn(|_| drop(images.member(member, false)));
        }
        stages(job, &images, progress)
    });
    outcome.map_err(|error| job.locate(error))
}

/// The pipeline with every guess settled, and what deserves a look.
pub fn settle(job: &Job) -> Result<(Pipeline, Vec<Warning>)> {
    let (payload, settled) = convert(job, &|_| ())?;
    Ok((settled, payload.record.unwrap_or_default().warnings))
}

fn stages(job: &Job, images: &Images, progress: &(dyn Fn(&'static str) + Sync)) -> Result<(Payload, Pipeline)> {
    let (mut pipeline, mut log) = (job.pipeline.clone(), Log::default());
    let mut stages = STAGES.into_iter();
    let mut next_stage = || stages.next().map(progress);

    next_stage();
    let sha256 = job.source.sha256()?;
    let another_source = job.check_digest(&sha256, &mut log)?;
    let request = Request {
        model: pipeline.source.model.as_deref(),
        wanted: &|names| materials::is_wanted(&pipeline, names),
        repainted: &|names| pipeline.repaints(materials::section_of(&pipeline, names), &names.material),
    };
    let mut model = import::import(&job.source, &request, &mut log)?;
    if job.source.loose_file().is_none() && pipeline.source.recognise.is_empty() {
        pipeline.source.model = Some(model.file.clone());
    }
    pipeline.credits = credits::settle(&pipeline.credits, &model.credits, another_source, &mut log);
    materials::check_patterns(&pipeline, &model)?;
    materials::apply(&pipeline, &job.source, &mut model)?;

    next_stage();
    let mut figure = Figure::assemble(&mut model);
    let whole = figure.triangles.len();
    // Declared sections are taken as they are, vertex for vertex.
    if pipeline.sections.is_empty() {
        (figure, pipeline.parts) = strip::strip(figure.welded(), &model, images, &pipeline, &mut log)?;
    }
    let stripped = figure.triangles.len() < whole || !model.skipped.is_empty();
    materials::warn_of_missing_images(&model, &figure, &mut log);

    next_stage();
    let used = materials::in_use(&model, &figure);
    let rigged = rayon::scope(|scope| -> Result<_> {
        for &material in used.iter().filter(|_| pipeline.sections.is_empty()) {
            let model = &model;
            scope.spawn(move |_| drop(images.albedo(model, &model.materials[material])));
        }
        let animal = place::place(figure, &model, &mut pipeline, &mut log)?;
        let rig = rig::build(&animal, &mut pipeline, &mut log)?;
        Ok((animal, rig))
    });
    let (animal, mut rig) = rigged?;
    let enlargement = enlargement(&rig, &pipeline)?;

    next_stage();
    let clips = motion::clips(&animal, &model, &mut rig, enlargement, &mut pipeline, &mut log)?;

    next_stage();
    let inputs = fit::Inputs::new(&animal, &model, images, &rig, &clips, enlargement, &mut pipeline);
    let fitted = fit::fit(&inputs, &mut pipeline, &mut log)?;

    next_stage();
    let (payload, authoring) = rayon::join(
        || bake::bake(&job.name, &inputs, &fitted, &pipeline),
        || authoring::record(&job.name, &sha256, pipeline.orient.scale.unwrap_or(1.0), &inputs, &fitted),
    );
    let mut payload = payload?;
    payload.authoring = Some(authoring);
    let changes = credits::Changes {
        stripped,
        simplified: fitted.sections.iter().any(|section| section.simplified),
        resampled: clips.iter().any(|clip| matches!(clip.motion, motion::Motion::Takes(_))),
        animated: clips.iter().any(|clip| matches!(clip.motion, motion::Motion::Rigged(_))),
        snow: fitted.snowfall.is_some(),
    };
    payload.credits = Some(credits::text(&job.name, &pipeline.credits, &changes));
    payload.record = Some(Record {
        foxconv: env!("CARGO_PKG_VERSION").into(),
        inputs: job.source.digests()?.into_iter().collect(),
        settings: job.settings(),
        warnings: log.warnings,
        notes: log.notes,
        ..payload.record.unwrap_or_default()
    });

    let faults = check::faults(&payload);
    if !faults.is_empty() {
        let remedy = "change the pipeline's values for what is named; if there is no pipeline, please report this";
        return Err(
            Error::new("the result breaks the game's rules, so it was not written", remedy).with_details(faults)
        );
    }
    Ok((payload, pipeline))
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

/// The uniform scale that gives `orient.height`, if the game can take the legs at that size.
fn enlargement(rig: &Rig, pipeline: &Pipeline) -> Result<f32> {
    let (key, enlargement) = match pipeline.orient.height {
        Some(_) if rig.back < 1e-3 => {
            return Err(Error::new("the model is flat, so it has no height to set", "set `orient.scale` instead"));
        }
        Some(height) => ("orient.height", height.0 / rig.back),
        None => ("orient.scale", 1.0),
    };
    let (shortest, longest) = limits::LEG_HEIGHT_CM;
    match rig.legs.as_ref().map(|legs| legs.height) {
        Some(leg) if !(shortest + 0.01..longest - 0.01).contains(&(leg * enlargement)) => {
            let cause = format!(
                "the legs would be {:.1} cm, and the game's ground rig takes over {shortest} and under {longest}",
                leg * enlargement
            );
            let (low, high) = ((shortest / leg * rig.back).ceil() + 1.0, (longest / leg * rig.back).floor() - 1.0);
            Err(Error::new(cause, format!("choose a height from {low} to {high} cm, or set `ground.enabled = false`"))
                .at_key(key))
        }
        _ => Ok(enlargement),
    }
}
