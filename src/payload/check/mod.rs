//! Every rule that the game, or good looks, impose on a payload.
//!
//! Each function gives one line for each broken rule, naming the file, the section, the clip and the limit. None
//! panics, whatever the values, and every comparison is written so that NaN fails it.

/// Adds the formatted line to `faults` unless the condition holds.
macro_rules! need {
    ($faults:expr, $holds:expr, $($line:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            $faults.push(format!($($line)+));
        }
    };
}

mod aim;
mod ground;
mod looks;
mod model;
mod pictures;
#[cfg(test)]
mod tests;

use indexmap::IndexSet;
use rayon::prelude::*;

use super::rigs::{AimRig, GroundRig};
use super::skan::Skan;
use super::stored::Stored;
use super::{File, Payload, digest, json, limits, names};
use crate::diagnostics::{Error, Result, printable};

/// Every fault of a payload in memory. Of the PNGs it reads only the headers.
pub fn faults(payload: &Payload) -> Vec<String> {
    let (refusals, blemishes) = rayon::join(|| refusals(payload), || blemishes(payload));
    [refusals, blemishes].concat()
}

/// The faults for which the game would not load the payload. Without any, every index in it is in range.
pub fn refusals(payload: &Payload) -> Vec<String> {
    let Payload { name, skan, ground, aim, textures, coats, .. } = payload;
    let (mut faults, sizes) = rayon::join(
        || geometry(name, skan, ground.as_ref(), aim.as_ref()),
        || {
            let ground = ground.iter().map(|rig| (names::GROUND_RIG, rig.to_json().len()));
            let sizes = ground.chain(aim.iter().map(|rig| (names::AIM_RIG, rig.to_json().len())));
            sizes.flat_map(|(suffix, bytes)| rig_size(name, suffix, bytes)).collect::<Vec<_>>()
        },
    );
    faults.extend(sizes);
    faults.extend(about(&names::of(name, names::MODEL), pictures::counts(skan, textures.len(), coats.len())));
    let pictures: Vec<&File> = textures.iter().chain(coats).collect();
    for (i, picture) in pictures.iter().enumerate() {
        let mut lines = pictures::header(&picture.bytes);
        let clashes = |other: &&File| other.name.eq_ignore_ascii_case(&picture.name) && other != picture;
        need!(lines, !pictures[..i].iter().any(clashes), "two different textures have this name");
        need!(lines, names::is_plain(&picture.name), "not a legal file name");
        faults.extend(about(&picture.name, lines));
    }
    faults
}

/// The faults with which the game loads the payload, but it looks wrong.
pub fn blemishes(payload: &Payload) -> Vec<String> {
    looks::faults(&payload.name, &payload.skan, payload.ground.as_ref())
}

/// Every fault of a payload as it was saved: those of `faults`, and damaged, missing and mixed files too.
pub fn stored_faults(stored: &Stored) -> Vec<String> {
    let mut faults = stored_model_faults(stored);
    let record = match stored.record() {
        Ok(record) => record,
        Err(error) => return [faults, vec![line(&error)]].concat(),
    };
    let (textures, coats) = stored.picture_names(record.as_ref());
    if let Ok(skan) = stored.skan() {
        let counts = pictures::counts(&skan, textures.len(), coats.len());
        faults.extend(about(&names::of(&stored.name, names::MODEL), counts));
    }
    let pictures = Vec::from_iter(textures.iter().chain(&coats).collect::<IndexSet<_>>());
    faults.par_extend(pictures.par_iter().flat_map_iter(|name| match stored.file(name) {
        Ok(file) => png_faults(&file),
        Err(error) => vec![line(&error)],
    }));
    if let Some(record) = record {
        let mixed = "the payload is mixed from two runs, or the file was edited";
        for (name, recorded) in &record.files {
            let mut lines = Vec::new();
            match stored.files.get(name) {
                Some(bytes) => {
                    need!(lines, digest(bytes) == *recorded, "it differs from the build record: {mixed}");
                }
                None => {
                    need!(lines, pictures.contains(&name), "the file is missing");
                }
            }
            faults.extend(about(name, lines));
        }
        for rig in [names::GROUND_RIG, names::AIM_RIG].map(|suffix| names::of(&stored.name, suffix)) {
            if stored.files.contains_key(&rig) && !record.files.contains_key(&rig) {
                faults.extend(about(&rig, vec![format!("the build record does not list it: {mixed}")]));
            }
        }
    }
    // A missing model is found both by decoding and by the record.
    faults.into_iter().collect::<IndexSet<_>>().into_iter().collect()
}

/// The part of `stored_faults` that concerns the model and its rigs.
pub fn stored_model_faults(stored: &Stored) -> Vec<String> {
    fn decoded<T>(part: Result<T>, faults: &mut Vec<String>) -> Option<T> {
        part.map_err(|error| faults.push(line(&error))).ok()
    }
    let mut faults = Vec::new();
    let skan = decoded(stored.skan(), &mut faults);
    let ground: Option<GroundRig> = decoded(stored.part(names::GROUND_RIG, json::parse), &mut faults).flatten();
    let aim: Option<AimRig> = decoded(stored.part(names::AIM_RIG, json::parse), &mut faults).flatten();
    for suffix in [names::GROUND_RIG, names::AIM_RIG] {
        let file = names::of(&stored.name, suffix);
        if let Some(bytes) = stored.files.get(&file) {
            faults.extend(rig_size(&stored.name, suffix, bytes.len()));
            let hazards =
                json::hazards(bytes).into_iter().map(|hazard| format!("{hazard}, which the game cannot read"));
            faults.extend(about(&file, hazards.collect()));
        }
    }
    if let Some(skan) = skan {
        faults.extend(geometry(&stored.name, &skan, ground.as_ref(), aim.as_ref()));
        faults.extend(looks::faults(&stored.name, &skan, ground.as_ref()));
    }
    faults
}

/// The faults of one texture, decoded in full.
pub fn png_faults(file: &File) -> Vec<String> {
    let faults = about(&file.name, pictures::header(&file.bytes));
    if !faults.is_empty() {
        return faults;
    }
    file.pixels().err().iter().map(line).collect()
}

/// The game's rules for a model and its rigs.
fn geometry(name: &str, skan: &Skan, ground: Option<&GroundRig>, aim: Option<&AimRig>) -> Vec<String> {
    let parts = [
        (names::MODEL, Some(model::faults(skan))),
        (names::GROUND_RIG, ground.map(|rig| ground::faults(rig, skan))),
        (names::AIM_RIG, aim.map(|rig| aim::faults(rig, skan))),
    ];
    parts.into_iter().flat_map(|(suffix, lines)| about(&names::of(name, suffix), lines.unwrap_or_default())).collect()
}

fn rig_size(name: &str, suffix: &str, bytes: usize) -> Vec<String> {
    let limit = if suffix == names::GROUND_RIG { limits::GROUND_RIG_BYTES } else { limits::AIM_RIG_BYTES };
    let mut lines = Vec::new();
    need!(lines, bytes <= limit, "{bytes} bytes; the limit is {limit} ({} KiB)", limit >> 10);
    about(&names::of(name, suffix), lines)
}

/// Puts the place in front of each line, and makes the whole safe to print.
fn about(place: &str, lines: Vec<String>) -> Vec<String> {
    lines.into_iter().map(|line| printable(&format!("{place}: {line}"))).collect()
}

/// An error's file and cause.
fn line(error: &Error) -> String {
    error.to_string().lines().next().unwrap_or_default().into()
}

/// Whether every number is finite and under `limit` in size.
fn bounded<'a>(numbers: impl IntoIterator<Item = &'a f32>, limit: f32) -> bool {
    numbers.into_iter().all(|number| number.abs() < limit)
}
