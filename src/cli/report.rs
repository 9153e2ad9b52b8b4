//! Tells people, or programs, how the builds went.

use std::process::ExitCode;

use serde::Serialize;

use super::{complain, say, tell_set_aside};
use crate::batch::animal::{Outcome, Status};
use crate::diagnostics::{Edit, Error, ErrorKind, printable};
use crate::payload::names;
use crate::payload::record::Record;

#[derive(Serialize)]
struct Report<'a> {
    format: &'a str,
    version: u32,
    animals: Vec<Animal<'a>>,
}

#[derive(Serialize)]
struct Animal<'a> {
    input: String,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error_kind: Option<ErrorKind>,
    #[serde(skip_serializing_if = "<[Edit]>::is_empty")]
    error_edit: &'a [Edit],
    differences: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    record: Option<&'a Record>,
}

pub fn exit_code(outcomes: &[Outcome]) -> ExitCode {
    if outcomes.iter().any(|outcome| outcome.status == Status::Failed) { ExitCode::FAILURE } else { ExitCode::SUCCESS }
}

pub fn json(outcomes: &[Outcome]) {
    let animals = outcomes.iter().map(|outcome| Animal {
        input: outcome.input.display().to_string(),
        status: outcome.status,
        name: outcome.place.as_ref().map(|(name, _)| name.as_str()),
        output: outcome.place.as_ref().map(|(_, folder)| folder.display().to_string()),
        error: outcome.error.as_ref().map(ToString::to_string),
        error_kind: outcome.error.as_ref().map(Error::kind),
        error_edit: outcome.error.as_ref().map_or(&[], Error::edit),
        differences: &outcome.differences,
        record: outcome.record.as_ref(),
    });
    let report = Report { format: "foxconv-report", version: 1, animals: animals.collect() };
    say(serde_json::to_string_pretty(&report).expect("the keys are strings"));
}

/// Notes, warnings and the error, each behind `prefix`.
pub fn remarks(outcome: &Outcome, prefix: &str) {
    for record in outcome.record.iter() {
        record.notes.iter().for_each(|note| complain(format_args!("note: {prefix}{}", printable(note))));
        record.warnings.iter().for_each(|warning| complain(format_args!("warning: {prefix}{warning}")));
    }
    if let Some(error) = &outcome.error {
        complain(format_args!("error: {error}"));
    }
}

/// What was set aside and what there is to say, for each animal of a batch.
pub fn all_remarks(outcomes: &[Outcome]) {
    for outcome in outcomes {
        tell_set_aside(&outcome.set_aside);
        remarks(outcome, &outcome.place.as_ref().map(|(name, _)| format!("{name}: ")).unwrap_or_default());
    }
}

fn status(outcome: &Outcome) -> String {
    format!("{:?}", outcome.status).to_lowercase()
}

fn rigs(record: &Record) -> &'static str {
    let has = |suffix: &str| record.files.contains_key(&names::of(&record.name, suffix));
    match (has(names::GROUND_RIG), has(names::AIM_RIG)) {
        (true, true) => "ground and eye rigs",
        (true, false) => "ground rig",
        (false, true) => "eye rig",
        (false, false) => "no rigs",
    }
}

pub fn summary(outcome: &Outcome) {
    let (Some((name, folder)), Some(record), None) = (&outcome.place, &outcome.record, &outcome.error) else { return };
    say(format_args!("{name}: {}, in {}", status(outcome), printable(&folder.display().to_string())));
    if outcome.status != Status::Converted {
        return;
    }
    let coats = record.files.keys().filter(|file| names::is_coat(file)).count();
    say(format_args!(
        "  {} vertices, {}, {coats} snow coats, {} files",
        record.vertices,
        rigs(record),
        record.files.len() + 1
    ));
    for (name, clip) in &record.clips {
        let origin = clip.takes.first().map_or("generated".into(), |take| format!("take {take}"));
        let slide = clip.slide.map(|slide| format!(", paws slide {slide:.2} strides")).unwrap_or_default();
        say(format_args!("  {name:16} {origin:9} {:3} frames, within {:.2} cm{slide}", clip.frames, clip.error_cm));
    }
}

pub fn table(outcomes: &[Outcome]) {
    let label = |outcome: &Outcome| {
        printable(&outcome.place.as_ref().map_or_else(|| outcome.input.display().to_string(), |place| place.0.clone()))
    };
    let width = outcomes.iter().map(|outcome| label(outcome).chars().count()).fold("animal".len(), usize::max);
    say(format_args!("{:width$}  status     vertices  clips  warnings  rigs", "animal"));
    for outcome in outcomes {
        let figures = outcome.record.as_ref().filter(|_| outcome.error.is_none());
        let figures =
            figures.map(|r| format!("{:8}  {:5}  {:8}  {}", r.vertices, r.clips.len(), r.warnings.len(), rigs(r)));
        say(format!("{:width$}  {:9}  {}", label(outcome), status(outcome), figures.unwrap_or_default()).trim_end());
    }
    let failed = outcomes.iter().filter(|outcome| outcome.status == Status::Failed).count();
    say(format_args!("{} of {} succeeded", outcomes.len() - failed, outcomes.len()));
}
