//! The files that an animal is made from, as they were at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::payload::stored::file_names;

#[derive(PartialEq)]
enum Look {
    Missing,
    File {
        bytes: u64,
        modified: Option<SystemTime>,
    },
    /// Its names tell when a missing texture arrives.
    Folder(BTreeSet<String>),
}

#[derive(Default, PartialEq)]
pub struct Watched(BTreeMap<PathBuf, Look>);

impl Watched {
    pub fn of<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        Self(paths.into_iter().map(|path| (path.clone(), look(path))).collect())
    }

    /// The same files as they are now.
    pub fn again(&self) -> Self {
        Self::of(self.0.keys())
    }

    /// Adds the files that a conversion read, and their folders.
    pub fn add(&mut self, files: &[PathBuf], started: SystemTime) {
        for path in files.iter().flat_map(|file| file.ancestors().take(2)) {
            self.0.entry(path.to_owned()).or_insert_with(|| match look(path) {
                // It was saved while it was being read, so the next look must find it changed.
                Look::File { modified: Some(modified), .. } if modified > started => Look::Missing,
                look => look,
            });
        }
    }

    /// Whether more has changed than the names in a folder.
    pub fn is_edited_since(&self, earlier: &Self) -> bool {
        self.0.iter().any(|(path, look)| !matches!(look, Look::Folder(_)) && earlier.0.get(path) != Some(look))
    }
}

fn look(path: &Path) -> Look {
    match fs::metadata(path) {
        Err(_) => Look::Missing,
        Ok(found) if found.is_dir() => {
            Look::Folder(file_names(path).into_iter().flatten().filter(|name| !name.starts_with('.')).collect())
        }
        Ok(found) => Look::File { bytes: found.len(), modified: found.modified().ok() },
    }
}
