//! The files that a command reads, and so must not write.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::diagnostics::{Error, Result};
use crate::payload::names;

/// Held with their links resolved, so that no other spelling of a path gets past.
#[derive(Default)]
pub struct Inputs(BTreeSet<PathBuf>);

impl Inputs {
    pub fn add(&mut self, paths: impl IntoIterator<Item = PathBuf>) {
        self.0.extend(paths.into_iter().filter_map(|path| path.canonicalize().ok()));
    }

    pub fn into_paths(self) -> Vec<PathBuf> {
        self.0.into_iter().collect()
    }

    pub fn protect(&self, path: &Path, remedy: &str) -> Result<()> {
        if path.canonicalize().is_ok_and(|real| self.0.contains(&real)) {
            return Err(
                Error::new("it is an input of this command, and would be overwritten", remedy).in_file(path.display())
            );
        }
        Ok(())
    }

    /// Refuses a folder in which writing this payload would replace or remove an input.
    pub fn protect_from_payload<'a>(
        &self,
        folder: &Path,
        name: &str,
        files: impl Iterator<Item = &'a str>,
    ) -> Result<()> {
        let earlier = super::record_in(folder, name).unwrap_or_default().files.into_keys();
        let rigs = names::RIGS.map(|suffix| names::of(name, suffix));
        let mut touched = files.map(String::from).chain(earlier).chain(rigs).chain([names::of(name, names::RECORD)]);
        touched.try_for_each(|file| self.protect(&folder.join(file), "give another folder with `--output`"))
    }
}
