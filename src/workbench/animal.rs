//! One animal on the bench: its pipeline, and what that last came to.

use std::sync::Arc;
use std::time::SystemTime;

use serde::Serialize;
use toml::Value;

use super::edited::{Action, EditedFile, FileState, Request, keys_of};
use super::guard;
use super::rewrite::value_at;
use crate::batch::Handling;
use crate::batch::animal::Outcome;
use crate::batch::single::Single;
use crate::batch::watched::Watched;
use crate::convert::Contents;
use crate::diagnostics::{Edit, Error, Result};
use crate::payload::record::Record;
use crate::payload::{Payload, digest};
use crate::pipeline::{Document, Lineage};
use crate::preview::sliding;
use crate::species;

pub struct Animal {
    single: Single,
    file: EditedFile,
    /// The pipeline's text at the last conversion. There is none if the job could not even be opened.
    converted_text: Option<String>,
    watched: Watched,
    error: Option<Error>,
    /// Which files were moved out of the way.
    notes: Vec<String>,
    /// It outlasts a failure.
    pub shown: Option<Arc<Shown>>,
}

pub struct Shown {
    /// It changes whenever the payload does.
    pub edition: String,
    record: Record,
    pub payload: Payload,
    pub contents: Contents,
}

#[derive(Serialize)]
pub struct AnimalState<'a> {
    file: FileState,
    error: Option<String>,
    /// What cures that error.
    error_edit: &'a [Edit],
    notes: &'a [String],
    edition: Option<&'a str>,
    record: Option<&'a Record>,
    /// Why its paws slide.
    sliding: Option<String>,
}

impl Animal {
    pub fn new(single: Single) -> Self {
        let file = EditedFile::new(single.input.clone());
        Self {
            single,
            file,
            converted_text: None,
            watched: Watched::default(),
            error: None,
            notes: vec![],
            shown: None,
        }
    }

    /// Converts it first, if anything that it is made from has changed.
    pub fn state(&mut self) -> AnimalState<'_> {
        let file = self.file.state();
        if self.converted_text.as_ref() != Some(&file.text) || self.watched.again() != self.watched {
            self.convert(&file.text);
        }
        // A fault in the pipeline that this one is based on cannot be corrected here.
        let own_name = self.single.input.display().to_string();
        let own_error = self.error.as_ref().filter(|error| error.file().is_some_and(|at| at.starts_with(&own_name)));
        AnimalState {
            file,
            error: self.error.as_ref().map(Error::to_string),
            error_edit: own_error.map_or(&[], Error::edit),
            notes: &self.notes,
            edition: self.shown.as_ref().map(|shown| shown.edition.as_str()),
            record: self.shown.as_ref().map(|shown| &shown.record),
            sliding: self.shown.as_ref().and_then(|shown| sliding::remark(&shown.record)).map(|remark| remark.message),
        }
    }

    pub fn change(&mut self, mut request: Request) -> Result<()> {
        if let Action::Edit(edits) = &mut request.action {
            edits.splice(..0, inherited_lists(&self.file.read()?, edits));
        }
        self.file.change(&request, check)
    }

    fn convert(&mut self, text: &str) {
        let mut outcome = self.round(text, self.shown.is_none());
        let is_shown = self.shown.as_ref().map(|shown| &shown.record) == outcome.record.as_ref();
        if outcome.error.is_none() && outcome.converted.is_none() && !is_shown {
            // Another run has brought the folder up to date, but only a conversion tells the contents.
            outcome = self.round(text, true);
        }
        self.error = outcome.error;
        if let (None, Some(record), Some((payload, contents))) = (&self.error, outcome.record, outcome.converted) {
            self.shown = Some(Arc::new(Shown { edition: digest(&record.to_json()), record, payload, contents }));
        }
    }

    fn round(&mut self, text: &str, rereads: bool) -> Outcome {
        let started = SystemTime::now();
        self.watched = self.watched.again();
        let round = self.single.convert(&Handling { rereads, hands_back: true, ..Handling::default() }, &|_, _| ());
        self.watched.add(&round.files, started);
        self.converted_text = round.gallery.map(|_| text.to_owned());
        self.notes.extend(round.outcome.set_aside.iter().map(ToString::to_string));
        round.outcome
    }
}

/// A list replaces the whole list of the pipeline that it is based on. So to change one entry, all must be written.
fn inherited_lists(document: &Document, edits: &[Edit]) -> Vec<Edit> {
    let Ok(lineage) = Lineage::read(document.clone()) else { return Vec::new() };
    let (own, merged) = (keys_of(&document.text), Value::Table(lineage.merged()));
    let above = edits.iter().flat_map(|edit| (1..edit.path.len()).map(|length| &edit.path[..length]));
    let mut lists: Vec<Edit> = Vec::new();
    for path in above.filter(|path| value_at(&own, path).is_none()) {
        if let Some(list) = value_at(&merged, path).filter(|value| value.is_array())
            && lists.iter().all(|known| known.path != path)
        {
            lists.push(Edit { path: path.into(), value: serde_json::to_value(list).ok() });
        }
    }
    lists
}

/// A slip that shows without converting is not saved, unless the file has faults already.
fn check(before: &Document, after: &Document) -> Result<()> {
    guard::refuse_new_paths(&keys_of(&before.text), &keys_of(&after.text))?;
    if check_keys(before).is_ok() { check_keys(after) } else { Ok(()) }
}

fn check_keys(document: &Document) -> Result<()> {
    document.keys()?.table.get("species").and_then(Value::as_str).map(species::named).transpose().map(drop)
}
