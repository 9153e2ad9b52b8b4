//! Builds one animal for `convert` or `batch`, unless it is up to date, and tells how that went.

use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use super::options::Handling;
use crate::convert::{STAGES, convert};
use crate::diagnostics::{Error, Result, printable};
use crate::job::Job;
use crate::payload::record::Record;
use crate::payload::{Payload, names};
use crate::{output, preview};

/// No animal's name starts like this, and no mod lists it.
pub const PREVIEW_FOLDER: &str = "_preview";

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Converted,
    Unchanged,
    Verified,
    Failed,
}

pub struct Outcome {
    pub input: PathBuf,
    /// The name and the folder, unless the input could not be opened.
    pub place: Option<(String, PathBuf)>,
    pub status: Status,
    pub record: Option<Record>,
    pub error: Option<Error>,
    pub differences: Vec<String>,
}

impl Outcome {
    pub fn failed(input: &Path, error: Error) -> Self {
        Self {
            input: input.into(),
            place: None,
            status: Status::Failed,
            record: None,
            error: Some(error),
            differences: Vec::new(),
        }
    }
}

/// Draws only on a terminal.
pub fn progress_bar(name: &str) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix:20!} {bar:24} {msg}").expect("the template is valid");
    ProgressBar::new(STAGES.len() as u64 + 1).with_style(style).with_prefix(printable(name))
}

pub fn build(
    input: &Path,
    job: &Job,
    folder: &Path,
    previews: &Path,
    handling: &Handling,
    bar: &ProgressBar,
) -> Outcome {
    let place = Some((job.name.clone(), folder.to_owned()));
    let mut outcome = Outcome {
        input: input.into(),
        place,
        status: Status::Failed,
        record: None,
        error: None,
        differences: Vec::new(),
    };
    match attempt(job, folder, previews, handling, bar, &mut outcome) {
        Ok(status) => outcome.status = status,
        Err(error) => outcome.error = Some(error),
    }
    bar.finish_and_clear();
    outcome
}

fn attempt(
    job: &Job,
    folder: &Path,
    previews: &Path,
    handling: &Handling,
    bar: &ProgressBar,
    outcome: &mut Outcome,
) -> Result<Status> {
    let progress = |stage: &'static str| {
        bar.set_message(stage);
        bar.inc(1);
    };
    let deny_warnings = |record: &Option<Record>| match record.as_ref().map_or(0, |record| record.warnings.len()) {
        count @ 1.. if handling.deny_warnings => {
            let remedy = "settle each with the pipeline key in its brackets; `foxconv init` writes most of them";
            Err(Error::new(format!("{count} warning(s), and `--deny-warnings` is set"), remedy)
                .in_file(job.source_path.display()))
        }
        _ => Ok(()),
    };
    if !handling.verify {
        output::refuse_foreign(folder, &job.name)?;
    }
    if !handling.verify && !handling.force {
        outcome.record = output::intact_record(folder, &job.name).filter(|record| job.made(record));
    }
    if outcome.record.is_some() {
        deny_warnings(&outcome.record)?;
        if handling.preview {
            write_previews(&Payload::read(folder)?, previews)?;
        }
        return Ok(Status::Unchanged);
    }
    let payload = convert(job, &progress)?;
    outcome.record = payload.record.clone();
    deny_warnings(&outcome.record)?;
    progress("writing");
    if handling.preview {
        write_previews(&payload, previews)?;
    }
    let files = payload.into_files();
    outcome.record = files.last().and_then(|file| serde_json::from_slice(&file.bytes).ok());
    if !handling.verify {
        return output::write(folder, &job.name, &files).map(|()| Status::Converted);
    }
    outcome.differences = output::differences(folder, &files);
    if outcome.differences.is_empty() {
        return Ok(Status::Verified);
    }
    let error = Error::new("it differs from a fresh conversion", "run without `--verify` to bring it up to date");
    Err(error.in_file(folder.display()).with_details(outcome.differences.clone()))
}

fn write_previews(payload: &Payload, folder: &Path) -> Result<()> {
    let (sheet, page) = rayon::join(|| preview::sheet(payload), || preview::page(payload));
    output::write_file(&folder.join(names::of(&payload.name, ".png")), &sheet?)?;
    output::write_file(&folder.join(names::of(&payload.name, ".html")), page?.as_bytes())
}
