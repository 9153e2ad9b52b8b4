//! `custom-map.json`, the game's own map format. X runs east and Y south, in centimetres.

mod search;
mod settings;
mod survey;
mod terrain;
mod trees;

use std::path::Path;

use serde_json::Value;

pub use settings::{MOST_HABITATS, MOST_SEED, check, mismatches};

use super::Habitat;
use crate::diagnostics::{Error, Result};
use crate::mapmod::manifest;
use survey::Survey;
use terrain::{Bounds, Heightmap};

pub const FORMAT: &str = "skieo-map";
const BUILD_IT: &str = "run `skieomod build` on the map, and try again";
const CM_PER_METRE: f64 = 100.0;

pub struct Wishes {
    pub homes: usize,
    /// The middle of the map, if there is none.
    pub near: Option<[f64; 2]>,
}

pub fn propose(map: &Value, folder: &Path, wishes: &Wishes) -> Result<(Vec<Habitat>, Vec<String>)> {
    let bounds = Bounds::of(map)?;
    let near = wishes.near.unwrap_or(bounds.middle());
    if !bounds.holds(near, 0.0) {
        let cause = format!("--near {},{} is off the map, which is {bounds}", near[0], near[1]);
        return Err(Error::new(cause, "give a place on it, in centimetres"));
    }
    let survey = Survey::new(&bounds, &Heightmap::read(map, folder)?, &trees::read(map, folder)?);
    let habitats = search::habitats(&survey, near, wishes.homes);
    if habitats.is_empty() {
        let cause = "the map has no gentle wood with open, gentle ground near it";
        return Err(Error::new(cause, "clear a meadow beside some trees, or write the circles by hand"));
    }
    let mut warnings = Vec::new();
    if !survey.has_trees() {
        warnings.push("the map has no trees, so each `forest` is only gentle ground".into());
    }
    if habitats.len() < wishes.homes {
        warnings.push(format!("the map has room for only {} of the {} habitats", habitats.len(), wishes.homes));
    }
    warnings.push(
        "the file does not say where pistes, lifts and buildings are, so look at each circle and crossing in the game"
            .into(),
    );
    Ok((habitats, warnings))
}

/// A file that the map names, which must lie in its folder.
fn read_file(folder: &Path, file: &str) -> Result<Vec<u8>> {
    if let Some(fault) = manifest::path_fault(file) {
        return Err(Error::new(format!("`{file}` {fault}"), "name a file within the map's folder"));
    }
    let path = folder.join(file);
    if !path.is_file() {
        let remedy = format!("keep custom-map.json in its project; if it is there, {BUILD_IT}");
        return Err(Error::new("the map needs this file, but it is missing", remedy).in_file(path.display()));
    }
    std::fs::read(&path).map_err(|error| Error::io(&path, "read it", &error))
}
