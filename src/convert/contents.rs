//! What a download holds and what became of it, for the workbench's controls.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;

use super::{Converted, settled};
use crate::clip::library;
use crate::job::Job;
use crate::mesh::pick;
use crate::mesh::playback::take_name;
use crate::model::{PartId, PartNames};
use crate::pipeline::{TakeName, render};
use crate::source::name::{Kind, kind};

#[derive(Serialize)]
pub struct Contents {
    /// The pipeline with every guess.
    settled: toml::Table,
    /// Each part's name, as `parts.drop` takes it. Parts that no name tells apart count as one.
    parts: Vec<String>,
    /// For each drawn section and each of its vertices, an index into `parts`.
    vertex_parts: Vec<Vec<usize>>,
    /// The names of those that are drawn.
    materials: IndexSet<String>,
    takes: Vec<TakeName>,
    /// The clips that foxconv can make for this body.
    makeable: IndexSet<&'static str>,
    /// Files of the download.
    models: Vec<String>,
    images: Vec<String>,
}

pub fn of(job: &Job, Converted { animated, fitted, .. }: &Converted) -> Contents {
    let (model, mesh) = (&animated.animal.model, &animated.animal.mesh.mesh);
    let all = Vec::from_iter(model.parts.iter().map(|part| &part.names).chain(&model.skipped));
    let names = rarest_names(&all);
    // Sorted, so that a part keeps its place when it is dropped.
    let mut parts = IndexSet::<&str>::from_iter(names.iter().copied());
    parts.sort();
    let drawn = fitted.sections.iter().map(|section| section.mesh.sources());
    let drawn = Vec::from_iter(drawn.map(|sources| pick(&mesh.parts, &sources)));
    let index = |part: &PartId| parts.get_index_of(names[part.0]).expect("every name is listed");
    let library = library::built_in(&animated.animal.body, animated.animal.keys.clips.always_adapt);
    let files = job.source.names();
    let files_that = |is_wanted: fn(Kind) -> bool| files.iter().filter(move |file| is_wanted(kind(file))).cloned();
    Contents {
        settled: render::table(&settled::merge(job, animated, Some(fitted)).whole),
        parts: parts.iter().map(|&name| name.into()).collect(),
        vertex_parts: drawn.iter().map(|section| section.iter().map(index).collect()).collect(),
        materials: drawn.iter().flatten().map(|&part| model.parts[part].names.material.clone()).collect(),
        takes: (0..model.takes.len()).map(|take| take_name(model, take)).collect(),
        makeable: library.into_iter().flat_map(|file| &file.clips).map(|clip| clip.name.as_str()).collect(),
        models: files_that(|kind| matches!(kind, Kind::Model(_))).collect(),
        images: files_that(|kind| kind == Kind::Image).collect(),
    }
}

/// For each part, that of its names which picks the fewest others.
fn rarest_names<'a>(parts: &[&'a PartNames]) -> Vec<&'a str> {
    let mut bearers = BTreeMap::<String, usize>::new();
    for part in parts {
        for name in IndexSet::<String>::from_iter(names_of(part).map(str::to_lowercase)) {
            *bearers.entry(name).or_default() += 1;
        }
    }
    let rarest = |part| names_of(part).min_by_key(|name| bearers[&name.to_lowercase()]).unwrap_or_default();
    parts.iter().copied().map(rarest).collect()
}

fn names_of(part: &PartNames) -> impl Iterator<Item = &str> {
    [&part.node, &part.mesh, &part.material].into_iter().map(String::as_str).filter(|name| !name.is_empty())
}
