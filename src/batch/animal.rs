//! Builds one animal into its folder, unless it is up to date, and tells how that went.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::gallery::{self, Gallery};
use super::{Handling, Progress, Step};
use crate::convert::{Contents, Stage, convert, convert_with_contents};
use crate::diagnostics::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::output::{self, SetAside};
use crate::payload::outgoing::{Outgoing, recorded};
use crate::payload::record::Record;
use crate::payload::{File, Payload};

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
    pub set_aside: Vec<SetAside>,
    /// The digest of the page that was written.
    pub edition: Option<String>,
    pub converted: Option<(Payload, Contents)>,
}

impl Outcome {
    pub fn failed(input: &Path, error: Error) -> Self {
        Self { error: Some(error), ..Self::begun(input, None) }
    }

    fn begun(input: &Path, place: Option<(String, PathBuf)>) -> Self {
        Self {
            input: input.into(),
            place,
            status: Status::Failed,
            record: None,
            error: None,
            differences: Vec::new(),
            set_aside: Vec::new(),
            edition: None,
            converted: None,
        }
    }
}

pub fn build(input: &Path, job: &Job, gallery: &Gallery, handling: &Handling, progress: Progress) -> Outcome {
    let mut outcome = Outcome::begun(input, Some((job.name.clone(), gallery.folder.clone())));
    progress(&job.name, Step::Began);
    match attempt(job, gallery, handling, progress, &mut outcome) {
        Ok(status) => outcome.status = status,
        Err(error) => outcome.error = Some(error),
    }
    progress(&job.name, Step::Ended);
    outcome
}

fn attempt(
    job: &Job,
    gallery: &Gallery,
    handling: &Handling,
    progress: Progress,
    outcome: &mut Outcome,
) -> Result<Status> {
    let folder = &gallery.folder;
    let progress = |stage: String| progress(&job.name, Step::Reached(stage));
    let deny_warnings = |record: &Option<Record>| match record.as_ref().map_or(0, |record| record.warnings.len()) {
        count @ 1.. if handling.deny_warnings => {
            let remedy = "settle each with the pipeline key in its brackets; `foxconv init` writes most of them";
            Err(Error::new(format!("{count} warning(s), and `--deny-warnings` is set"), remedy)
                .of_kind(ErrorKind::Warnings)
                .in_file(job.source_path.display()))
        }
        _ => Ok(()),
    };
    // From the written files, so that the page is the same whether or not this run made them.
    let show = |outcome: &mut Outcome| -> Result<()> {
        if handling.preview {
            outcome.edition = Some(gallery.show(&gallery::draw(&Payload::read(folder)?)?, &mut outcome.set_aside)?);
        }
        Ok(())
    };
    if !handling.verify {
        output::refuse_foreign(folder, &job.name)?;
    }
    if !handling.verify && !handling.force {
        refuse_namesake(job, folder)?;
        outcome.record =
            output::intact_record(folder, &job.name).filter(|record| !handling.rereads && job.made(record));
    }
    if outcome.record.is_some() {
        deny_warnings(&outcome.record)?;
        show(outcome)?;
        return Ok(Status::Unchanged);
    }
    let reach = |stage: Stage| progress(stage.name());
    let payload = match handling.hands_back {
        true => outcome.converted.insert(convert_with_contents(job, &reach)?).0.clone(),
        false => convert(job, &reach)?,
    };
    outcome.record = payload.record.clone();
    deny_warnings(&outcome.record)?;
    progress("writing".into());
    let parsed = |record: &File| serde_json::from_slice(&record.bytes).ok();
    if !handling.verify {
        let (files, record) = payload.into_outgoing();
        job.inputs().protect_from_payload(folder, &job.name, files.iter().map(Outgoing::name))?;
        let earlier = output::record_in(folder, &job.name);
        let record = || {
            let file = recorded(record, &files);
            outcome.record = parsed(&file);
            file
        };
        output::replace(folder, &job.name, &files, record, &mut outcome.set_aside)?;
        if earlier != outcome.record {
            gallery.remove_outdated(handling.preview, &mut outcome.set_aside)?;
        }
        show(outcome)?;
        return Ok(Status::Converted);
    }
    let files = payload.into_files();
    outcome.record = files.last().and_then(parsed);
    outcome.differences = output::differences(folder, &files);
    if outcome.differences.is_empty() {
        return Ok(Status::Verified);
    }
    let error = Error::new("it differs from a fresh conversion", "run without `--verify` to bring it up to date");
    Err(error.of_kind(ErrorKind::Outdated).in_file(folder.display()).with_details(outcome.differences.clone()))
}

fn refuse_namesake(job: &Job, folder: &Path) -> Result<()> {
    let record = output::record_in(folder, &job.name).unwrap_or_default();
    let Some(other) = job.namesake_in(&record) else { return Ok(()) };
    let cause = format!("it holds the payload of {other}, whose name also becomes `{}`", job.name);
    let remedy = "rename this download or give it a `--name`, or add `--force` to replace that payload";
    Err(Error::new(cause, remedy).in_file(folder.display()))
}
