//! The stages from a download to a body of its true size. An animal that only lends clips goes no further.

use super::STAGES;
use crate::bake::credits;
use crate::body::{self, Body};
use crate::cleanup::{gather, materials, strip, thin};
use crate::clip::Subject;
use crate::diagnostics::{ErrorKind, Log, Result};
use crate::export::Returning;
use crate::import::{self, Request};
use crate::job::Job;
use crate::mesh::Mesh;
use crate::model::Model;
use crate::orient::{self, PlacedMesh};
use crate::pipeline::{OrientKeys, Pipeline, RigKeys, SourceKeys};
use crate::size;
use crate::species::Species;
use crate::texture::albedo::Images;
use crate::units::Sizing;

pub struct Rigged {
    model: Model,
    animal: PlacedMesh,
    body: Body,
    sizing: Sizing,
    pub species: Option<Species>,
    /// The job's pipeline, with the guesses so far.
    pub guessed: Pipeline,
    pub sha256: String,
    pub stripped: bool,
}

impl Rigged {
    pub fn subject(&self) -> Subject<'_> {
        Subject { model: &self.model, animal: &self.animal, body: &self.body, sizing: self.sizing }
    }
}

pub fn rig(job: &Job, images: &Images, progress: &(dyn Fn(&'static str) + Sync), log: &mut Log) -> Result<Rigged> {
    let pipeline = &job.pipeline;

    progress(STAGES[0]);
    let sha256 = job.source.sha256()?;
    let another_source = job.check_digest(&sha256, log)?;
    let request = Request {
        model: pipeline.source.model.as_deref(),
        wanted: &|names| materials::is_wanted(pipeline, names),
        repainted: &|names| pipeline.repaints(materials::section_of(pipeline, names), &names.material),
    };
    let mut model = import::import(&job.source, &request, log).map_err(|error| error.of_kind(ErrorKind::Download))?;
    let credits = credits::settle(&pipeline.credits, &model.credits, another_source, log);
    materials::check_patterns(pipeline, &model)?;
    materials::apply(pipeline, |name, key| job.beside.image(&job.source, name, key, log), &mut model)?;
    let returning = Returning::of(&model);
    let pipeline = &returning.iter().fold(pipeline.clone(), |keys, export| export.placed(keys, &model));

    progress(STAGES[1]);
    // These keys pick parts by names that gathering would lose.
    if pipeline.sections.is_empty() && pipeline.parts.keep.is_empty() {
        gather::gather(&mut model);
    }
    thin::thin(&mut model);
    let mesh = Mesh::assemble(&mut model);
    let whole = mesh.triangles.len();
    // Declared sections are taken as they are, vertex for vertex. An export was stripped before it left.
    let (mesh, parts, was) = match pipeline.sections[..] {
        [] if returning.is_none() => strip::strip(mesh.welded(), &model, images, pipeline, log)?,
        [] => (mesh.welded(), pipeline.parts.clone(), strip::Found::Free),
        _ => (mesh, pipeline.parts.clone(), strip::Found::Free),
    };
    let stripped = mesh.triangles.len() < whole || !model.skipped.is_empty();
    materials::warn_of_missing_images(&model, &mesh, log);

    progress(STAGES[2]);
    let used = materials::in_use(&model, &mesh);
    let (species, orient, pipeline, (animal, body, found)) = rayon::scope(|scope| -> Result<_> {
        let model = &model;
        for &material in used.iter().filter(|_| pipeline.sections.is_empty()) {
            scope.spawn(move |_| drop(images.albedo(model, &model.materials[material])));
        }
        let species = size::species(job, pipeline, model, &credits, log)?;
        let (animal, orient) = orient::place(mesh, was, model, &pipeline.orient, log)?;
        let pipeline = returning
            .iter()
            .fold(pipeline.clone(), |keys, export| export.rigged(keys, model, animal.source_to_payload));
        let found = body::find(animal, model, species.as_ref(), &pipeline, log)?;
        Ok((species, orient, pipeline, found))
    })?;
    let (animal, body, gape) = body::jaw::close(animal, body, &pipeline.rig, log);
    let scale = orient.scale.unwrap_or(1.0);
    let (sizing, height) = size::sizing((&animal, &body, &model), species.as_ref(), &pipeline.orient, scale, log)?;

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
        anatomy: found.anatomy,
        rig: RigKeys { foot: found.foot, gape, ..pipeline.rig.clone() },
        ground: found.ground,
        ..pipeline
    };
    Ok(Rigged { model, animal, body, sizing, species, guessed, sha256, stripped })
}
