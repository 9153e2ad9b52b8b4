//! A TOML file that the page changes, and that a text editor may have open too.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use toml::Value;

use super::rewrite::{rewritten, value_at};
use crate::diagnostics::{Edit, Error, Result, Step};
use crate::output::write_file;
use crate::pipeline::Document;

pub struct EditedFile {
    path: PathBuf,
    done: Vec<Change>,
    undone: Vec<Change>,
}

struct Change {
    before: String,
    after: String,
    paths: Vec<Vec<Step>>,
}

#[derive(Deserialize)]
pub struct Request {
    /// The text that the page had when the user acted.
    seen: String,
    pub action: Action,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Edit(Vec<Edit>),
    Undo,
    Redo,
}

/// The file as the page needs it.
#[derive(Serialize)]
pub struct FileState {
    path: String,
    pub text: String,
    keys: Value,
    can_undo: bool,
    can_redo: bool,
}

impl EditedFile {
    pub fn new(path: PathBuf) -> Self {
        Self { path, done: Vec::new(), undone: Vec::new() }
    }

    pub fn read(&self) -> Result<Document> {
        Document::read(&self.path)
    }

    /// A file that cannot be read counts as empty here. Whoever uses it tells why.
    pub fn state(&self) -> FileState {
        let text = self.read().unwrap_or_default().text;
        let (can_undo, can_redo) = (!self.done.is_empty(), !self.undone.is_empty());
        FileState { path: self.path.display().to_string(), keys: keys_of(&text), text, can_undo, can_redo }
    }

    /// `check` sees the file before and after an edit, and may refuse that.
    pub fn change(&mut self, request: &Request, check: impl Fn(&Document, &Document) -> Result<()>) -> Result<()> {
        let old = self.read()?;
        if old.text != request.seen {
            return Err(changed_meanwhile().in_file(&old.file));
        }
        let (change, history) = match &request.action {
            Action::Edit(edits) => {
                let new = Document { text: edited(&old, edits)?, ..old.clone() };
                check(&old, &new)?;
                let paths = edits.iter().map(|edit| edit.path.clone()).collect();
                self.undone.clear();
                (Some(Change { before: old.text, after: new.text, paths }), &mut self.done)
            }
            Action::Undo => (self.done.pop().map(|change| change.reversed(&old)).transpose()?, &mut self.undone),
            Action::Redo => (self.undone.pop().map(|change| change.reversed(&old)).transpose()?, &mut self.done),
        };
        let Some(change) = change.filter(|change| change.before != change.after) else { return Ok(()) };
        // Checking takes a moment, in which an editor may have saved.
        if Document::read(&self.path)?.text != change.before {
            return Err(changed_meanwhile().in_file(self.path.display()));
        }
        write_file(&self.path, change.after.as_bytes())?;
        history.push(change);
        Ok(())
    }
}

impl Change {
    /// The change that takes this one back, and leaves what else has been written in the file since.
    fn reversed(self, now: &Document) -> Result<Self> {
        if now.text == self.after {
            return Ok(Self { before: self.after, after: self.before, paths: self.paths });
        }
        let [before, after, present] = [&self.before, &self.after, &now.text].map(|text| keys_of(text));
        if self.paths.iter().any(|path| value_at(&present, path) != value_at(&after, path)) {
            let cause = "that value has since been changed in another program, so it was left as it is";
            return Err(Error::new(cause, "set it as you want it").in_file(&now.file));
        }
        let back = |path: &Vec<Step>| Edit {
            path: path.clone(),
            value: value_at(&before, path).and_then(|value| serde_json::to_value(value).ok()),
        };
        let after = edited(now, &Vec::from_iter(self.paths.iter().rev().map(back)))?;
        Ok(Self { before: now.text.clone(), after, paths: self.paths })
    }
}

/// A text that is no TOML has none.
pub fn keys_of(text: &str) -> Value {
    Value::Table(text.parse().unwrap_or_default())
}

fn edited(document: &Document, edits: &[Edit]) -> Result<String> {
    edits.iter().try_fold(document.text.clone(), |text, edit| rewritten(&text, edit)).ok_or_else(|| {
        Error::new("this change does not fit what the file says", "correct the file in a text editor first")
            .in_file(&document.file)
    })
}

fn changed_meanwhile() -> Error {
    Error::new("it has just been changed in another program, and that change was kept", "make yours again")
}
