//! Reads a job's download: its model and images, who made it, and what animal it shows.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;

use super::returning::Returning;
use super::settings;
use crate::cleanup::materials;
use crate::credits;
use crate::diagnostics::{Edit, ErrorKind, Log, Result, WarningKind, listed};
use crate::import::{self, Request};
use crate::job::Job;
use crate::mesh::Mesh;
use crate::model::{Credits, MaterialId, Model};
use crate::payload::limits;
use crate::pipeline::{CreditKeys, Pipeline};
use crate::species::{self, Evidence, Species};
use crate::texture::albedo::Images;
use crate::words::words;

/// Of the names of parts, no more are read for the species.
const PART_NAMES: usize = 60;

pub struct Download {
    pub model: Model,
    pub facts: Facts,
    /// If it is an export of foxconv's.
    pub returning: Option<Returning>,
    /// The job's pipeline, with where such an export stands.
    pub keys: Pipeline,
}

pub struct Facts {
    pub sha256: String,
    pub credits: CreditKeys,
    pub species: Option<Species>,
    /// Whether the model is an adult's, and is to be a young animal.
    pub is_made_young: bool,
}

pub fn read(job: &Job, log: &mut Log) -> Result<Download> {
    let sha256 = job.source.sha256()?;
    job.check_digest(&sha256, log)?;
    let parts = settings::cleanup(&job.pipeline);
    let request = Request {
        model: job.pipeline.source.model.as_deref(),
        wanted: &|names| parts.wants(names),
        repainted: &|names| parts.repaints(names),
    };
    let mut model = import::import(&job.source, &request, log).map_err(|error| error.of_kind(ErrorKind::Download))?;
    let credits = credits::settle(&credits_that_apply(job, &sha256, &model.credits, log), &model.credits, log);
    materials::check_patterns(&parts, &model)?;
    materials::apply(&parts, |name, key| job.external.image(&job.source, name, key, log), &mut model)?;
    let (returning, mut keys) = (Returning::of(&model), job.pipeline.clone());
    returning.iter().for_each(|export| export.fill_placement(&mut keys, &model));
    let species = species(job, &keys, &model, &credits, &sha256, log)?;
    let species = if keys.coat.young == Some(true) { species.as_ref().map(Species::as_young) } else { species };
    // An export has been given its proportions already.
    let is_asked = keys.species.is_some() && species.as_ref().is_some_and(Species::is_young) && returning.is_none();
    let is_made_young = keys.coat.young.unwrap_or_else(|| is_asked && names_an_adult(job, &model));
    Ok(Download { model, facts: Facts { sha256, credits, species, is_made_young }, returning, keys })
}

/// The payload's name counts last, since it may be the young one's.
fn names_an_adult(job: &Job, model: &Model) -> bool {
    let file = model.file.rsplit_once('.').map_or("", |(stem, _)| stem);
    let parts = model.parts.iter().flat_map(|part| [&part.names.mesh, &part.names.node, &part.names.material]);
    let titles = vec![model.credits.title.as_deref().unwrap_or_default(), file];
    let parts = parts.take(PART_NAMES).map(String::as_str).collect();
    let own = species::find(&Evidence { titles, parts, author: model.credits.author.as_deref() });
    let found = own.or_else(|| species::find(&Evidence { titles: vec![&job.species_hint()], ..Evidence::default() }));
    found.is_some_and(|found| !found.species.is_young())
}

/// The pipeline's credits, less those that were written down about another download than this, which has its `own`.
fn credits_that_apply(job: &Job, sha256: &str, own: &Credits, log: &mut Log) -> CreditKeys {
    let (mut given, foreign) = (job.pipeline.credits.clone(), job.foreign_keys(sha256));
    let authors = given.author.clone().zip(own.author.clone());
    let is_same_author = authors.as_ref().is_some_and(|(a, b)| words(a).iter().any(|word| words(b).contains(word)));
    let mut doubtful = Vec::new();
    for (key, value, own_value) in [
        ("credits.title", &mut given.title, &own.title),
        ("credits.author", &mut given.author, &own.author),
        ("credits.url", &mut given.url, &own.url),
        ("credits.licence", &mut given.licence, &own.licence),
    ] {
        if !foreign.contains(&key) {
            continue;
        }
        if own_value.is_some() || own.author.is_some() && !is_same_author {
            *value = None;
        } else if !job.is_built_in(key) {
            doubtful.push(format!("`{key}`"));
        }
    }
    if !doubtful.is_empty() {
        let fault = format!("the pipeline gave {} for another file than this download", listed(&doubtful));
        warn_of_other_download(&fault, "credits", sha256, log);
    } else if let Some((written, own)) = authors.filter(|_| given.author.is_some() && !is_same_author)
        && !job.vouches_for(sha256)
    {
        let fault = format!("the pipeline credits {written}, but the download names {own} as its author");
        warn_of_other_download(&fault, "credits.author", sha256, log);
    }
    given
}

fn warn_of_other_download(fault: &str, key: &str, sha256: &str, log: &mut Log) {
    let cure = format!("correct that or, if it is right, give `known_sha256 = \"{sha256}\"` under `[source]`");
    log.warn(WarningKind::OtherDownload, key, format!("{fault}: {cure}"))
        .cure(Edit::set(&["source", "known_sha256"], sha256));
}

fn species(
    job: &Job,
    keys: &Pipeline,
    model: &Model,
    credits: &CreditKeys,
    sha256: &str,
    log: &mut Log,
) -> Result<Option<Species>> {
    let hint = job.species_hint();
    let parts = model.parts.iter().flat_map(|part| [&part.names.mesh, &part.names.node, &part.names.material]);
    let file = model.file.rsplit_once('.').map_or("", |(stem, _)| stem);
    let mut evidence = Evidence {
        titles: vec![credits.title.as_deref().unwrap_or_default(), &hint, file],
        parts: parts.take(PART_NAMES).map(String::as_str).collect(),
        author: credits.author.as_deref(),
    };
    let is_foreign = job.foreign_keys(sha256).contains(&"species");
    if let Some(name) = &keys.species {
        let given = species::named(name).map_err(|error| error.at_key("species"))?;
        // The pipeline's name would speak for the download that it was written for.
        evidence.titles.remove(1);
        let shown = is_foreign.then(|| species::find(&evidence)).flatten();
        if let Some(shown) = shown.filter(|shown| !given.name.contains(&shown.species.name)) {
            let (given, shown) = (&given.name, &shown.species.name);
            let fault = format!("the species, {given}, was given for another file, and this one's names say {shown}");
            warn_of_other_download(&fault, "species", sha256, log);
        }
        return Ok(Some(given));
    }
    let Some(found) = species::find(&evidence) else { return Ok(None) };
    if let Some(rival) = &found.rival {
        let (taken, rival) = (&found.species.name, &rival.name);
        let message =
            format!("its names disagree about the species; took {taken}. If it is not, try `--species \"{rival}\"`");
        log.warn(WarningKind::UnsureSpecies, "species", message).cure_with(taken);
    }
    Ok(Some(found.species))
}

pub fn images(job: &Job) -> Images<'_> {
    Images::new(&job.source, declared_textures(job))
}

/// The images that sections name, with the side that each will have.
fn declared_textures(job: &Job) -> BTreeMap<String, u32> {
    let side = job.pipeline.texture.size.unwrap_or(limits::TEXTURE_SIDE);
    let members = job.pipeline.sections.iter().filter_map(|section| job.source.find(section.texture.as_ref()?));
    members.map(|member| (member, side)).collect()
}

/// Decodes ahead of need. An image's fault is told when it is needed.
pub fn decode_declared(job: &Job, images: &Images) {
    let mut members: Vec<String> = declared_textures(job).into_keys().collect();
    members.sort_by_key(|member| Reverse(job.source.size(member)));
    members.par_iter().for_each(|member| drop(images.member(member, false)));
}

/// The materials that will be drawn, where no declared section says.
pub fn coats(model: &Model, mesh: &Mesh, keys: &Pipeline) -> Vec<MaterialId> {
    if keys.sections.is_empty() { materials::in_use(model, mesh) } else { Vec::new() }
}

/// Like `decode_declared`.
pub fn decode_coats(model: &Model, coats: &[MaterialId], images: &Images) {
    coats.par_iter().for_each(|&coat| drop(images.albedo(model, &model.materials[coat])));
}
