//! Keeps the index of a herd: a folder whose subfolders each hold one animal.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::animal::Outcome;
use super::gallery::{self, Gallery};
use crate::diagnostics::Result;
use crate::output::{self, SetAside};
use crate::payload::record::Record;
use crate::payload::stored::file_names;
use crate::payload::{Payload, names};
use crate::preview::index::{self, Card, PAGE, PORTRAIT};

/// The second serves when an animal is called `index`.
const INDEXES: [&str; 2] = ["index.html", "_index.html"];
/// A failure leaves nothing in the animal's folder, so it is remembered here.
const FAILURES: &str = "_failures.json";

#[derive(Serialize, Deserialize)]
struct Failure {
    /// Absolute, since the next run may start elsewhere.
    input: String,
    name: Option<String>,
    error: String,
}

pub fn file_name(herd: &Path) -> &'static str {
    INDEXES[usize::from(output::record_in(&herd.join("index"), "index").is_some())]
}

pub fn exists(herd: &Path) -> bool {
    let is_index = |file| fs::read_to_string(herd.join(within(file))).is_ok_and(|page| index::is_index(&page));
    INDEXES.into_iter().any(is_index)
}

/// Gives previews to the animals that were converted without. One that cannot be drawn is listed all the same.
pub fn draw_missing(herd: &Path, set_aside: &mut Vec<SetAside>) {
    for (name, _) in animals(herd).into_iter().filter(|(name, _)| !is_drawn(herd, name)) {
        let drawn = Payload::read(&herd.join(&name)).and_then(|payload| gallery::draw(&payload));
        let _ = drawn.and_then(|drawn| Gallery::in_batch(herd, &name).show(&drawn, set_aside));
    }
}

/// Writes the index afresh, and gives its path. With no page to open and no failure to tell, it removes it.
pub fn refresh(herd: &Path, outcomes: &[Outcome], set_aside: &mut Vec<SetAside>) -> Result<Option<PathBuf>> {
    let (failures, animals) = (failures(herd, outcomes), animals(herd));
    let shown = animals.iter().map(|(name, record)| Card {
        name: name.clone(),
        payload: Some((record, model_bytes(herd, name).unwrap_or(0))),
        is_drawn: is_drawn(herd, name),
        error: failures
            .iter()
            .find(|failure| failure.name.as_ref() == Some(name))
            .map(|failure| failure.error.as_str()),
    });
    let unbuilt = failures.iter().filter(|failure| animals.iter().all(|(name, _)| failure.name.as_ref() != Some(name)));
    let unbuilt = unbuilt.map(|Failure { input, name, error }| Card {
        name: name.clone().unwrap_or_else(|| output::folder_and_file(input.as_ref()).1.display().to_string()),
        payload: None,
        is_drawn: false,
        error: Some(error),
    });
    let cards: Vec<Card> = shown.chain(unbuilt).collect();

    let (memory, file) = (herd.join(within(FAILURES)), within(file_name(herd)));
    if failures.is_empty() {
        let _ = fs::remove_file(memory);
    } else {
        output::write_file(&memory, &serde_json::to_vec_pretty(&failures).expect("the keys are strings"))?;
    }
    if cards.iter().all(|card| !card.is_drawn && card.error.is_none()) {
        set_aside.extend(output::remove_preview(herd, &file)?);
        let _ = fs::remove_dir(herd.join(names::PREVIEWS));
        return Ok(None);
    }
    set_aside.extend(output::write_preview(herd, &file, index::page(cards).as_bytes())?);
    Ok(Some(herd.join(file)))
}

/// Those of this run, and the earlier ones whose input is still there and has not been tried again.
fn failures(herd: &Path, outcomes: &[Outcome]) -> Vec<Failure> {
    let input = |outcome: &Outcome| std::path::absolute(&outcome.input).unwrap_or_default().display().to_string();
    let name = |outcome: &Outcome| outcome.place.as_ref().map(|(name, _)| name.clone());
    let remembered = fs::read(herd.join(within(FAILURES))).unwrap_or_default();
    let mut failures: Vec<Failure> = serde_json::from_slice(&remembered).unwrap_or_default();
    failures.retain(|old| {
        let is_retry = |new: &Outcome| input(new) == old.input || old.name.is_some() && name(new) == old.name;
        Path::new(&old.input).exists() && !outcomes.iter().any(is_retry)
    });
    failures.extend(outcomes.iter().filter_map(|outcome| {
        Some(Failure { input: input(outcome), name: name(outcome), error: outcome.error.as_ref()?.to_string() })
    }));
    failures
}

fn animals(herd: &Path) -> Vec<(String, Record)> {
    let with_record = |name: String| {
        let record = output::record_in(&herd.join(&name), &name).filter(|_| model_bytes(herd, &name).is_some())?;
        Some((name, record))
    };
    file_names(&Path::new(".").join(herd)).unwrap_or_default().into_par_iter().filter_map(with_record).collect()
}

fn model_bytes(herd: &Path, name: &str) -> Option<u64> {
    Some(herd.join(name).join(names::of(name, names::MODEL)).metadata().ok()?.len())
}

fn is_drawn(herd: &Path, name: &str) -> bool {
    [PAGE, PORTRAIT].iter().all(|suffix| herd.join(within(&names::of(name, suffix))).exists())
}

fn within(file: &str) -> PathBuf {
    Path::new(names::PREVIEWS).join(file)
}
