//! Replaces a payload in two steps: write every file out of sight, then move them all into place.
//!
//! The build record marks the progress. Once it appears in the staging folder, the files there are complete, so a
//! later run can finish moving them. Once it leaves, the new payload is whole. So for as long as it is there, each of
//! its files must be either beside it or in place.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::{fs, io};

use rayon::prelude::*;

use super::{SetAside, is_as_recorded, patiently, record_in, set_aside};
use crate::diagnostics::{Error, Result};
use crate::payload::outgoing::Outgoing;
use crate::payload::record::Record;
use crate::payload::stored::{digest_if_present, file_names};
use crate::payload::{File, names};

/// Enough for few calls to the system, and little enough to stay in the processor's cache.
const WRITE_BYTES: usize = 1 << 18;

/// Use it only while holding the folder's lock.
pub struct Staging<'a> {
    folder: &'a Path,
    path: PathBuf,
}

/// A change to one of the folder's files.
enum Step {
    BackedUp(String),
    MovedIn(String),
}

struct Setback {
    error: Error,
    /// Whether the folder is as it was.
    is_undone: bool,
}

impl<'a> Staging<'a> {
    pub fn of(folder: &'a Path) -> Self {
        Self { folder, path: folder.join(names::STAGING) }
    }

    /// Finishes a run that was killed while moving its files, so that the folder's record lists all that is ours.
    pub fn recover(&self, moved: &mut Vec<SetAside>) -> Result<()> {
        self.staged_names().iter().try_for_each(|name| self.commit(name, moved).map_err(|setback| setback.error))?;
        self.clear();
        Ok(())
    }

    pub fn replace(
        &self,
        name: &str,
        files: &[Outgoing],
        record: impl FnOnce() -> File + Send,
        moved: &mut Vec<SetAside>,
    ) -> Result<()> {
        let filled = self.fill(files, record).map_err(|error| Setback { error, is_undone: true });
        let outcome = filled.and_then(|()| self.commit(name, moved));
        // Only the staged files can make a mixed folder whole, so then they stay for the next run.
        if !outcome.as_ref().is_err_and(|setback| !setback.is_undone) {
            self.clear();
        }
        outcome.map_err(|setback| setback.error)
    }

    fn staged_names(&self) -> Vec<String> {
        let files = file_names(&self.path).unwrap_or_default();
        files.iter().filter_map(|file| file.strip_suffix(names::RECORD)).map(String::from).collect()
    }

    /// The record goes first. Any other file that a program holds is then only litter, which a later run clears.
    fn clear(&self) {
        let withdraw = |name: &String| patiently(|| fs::remove_file(self.path.join(names::of(name, names::RECORD))));
        if self.staged_names().iter().try_for_each(withdraw).is_ok() {
            let _ = fs::remove_dir_all(&self.path);
        }
    }

    /// Making the `record` means hashing the files, which takes as long as writing them, so the two go on side by side.
    pub fn fill(&self, files: &[Outgoing], record: impl FnOnce() -> File + Send) -> Result<()> {
        let failed = |file: &str, error| Error::io(&self.folder.join(file), "write it", &error);
        fs::create_dir_all(&self.path).map_err(|error| Error::io(self.folder, "write in it", &error))?;
        let write =
            |file: &Outgoing| write_out(&self.path.join(file.name()), file).map_err(|error| failed(file.name(), error));
        let (written, record) = rayon::join(|| files.par_iter().with_max_len(1).try_for_each(write), record);
        written?;
        let draft = self.path.join(".draft");
        fs::write(&draft, &record.bytes)
            .and_then(|()| rename(&draft, &self.path.join(&record.name)))
            .map_err(|error| failed(&record.name, error))
    }

    /// Moves the staged payload into place. On failure, it puts back what was there.
    fn commit(&self, name: &str, moved: &mut Vec<SetAside>) -> Result<(), Setback> {
        let Some(staged) = record_in(&self.path, name) else {
            let cause = "the build record that was just written cannot be read back";
            let error = Error::new(cause, "delete this folder and run again").in_file(self.path.display());
            return Err(Setback { error, is_undone: true });
        };
        let (previous, mut steps, moved_before) = (record_in(self.folder, name), Vec::new(), moved.len());
        let outcome = self
            .in_the_way(name, &staged, previous.as_ref())
            .iter()
            .try_for_each(|file| set_aside(self.folder, file.as_ref()).map(|file| moved.push(file)))
            .and_then(|()| self.move_in(name, staged, previous.unwrap_or_default(), &mut steps));
        outcome.map_err(|error| {
            let is_undone = steps.iter().rev().try_for_each(|step| self.undo(step)).is_ok();
            if is_undone {
                moved.drain(moved_before..).for_each(|file| drop(file.undo()));
            }
            Setback { error, is_undone }
        })
    }

    fn undo(&self, step: &Step) -> io::Result<()> {
        match step {
            Step::BackedUp(file) => rename(&self.backup(file), &self.folder.join(file)),
            Step::MovedIn(file) => rename(&self.folder.join(file), &self.path.join(file)),
        }
    }

    /// The folder's files that the staged payload cannot live beside, and that no run of foxconv would bring back.
    fn in_the_way(&self, name: &str, staged: &Record, previous: Option<&Record>) -> Vec<String> {
        let rigs = names::RIGS.map(|suffix| names::of(name, suffix));
        let mut files: Vec<String> = rigs.into_iter().filter(|rig| !staged.files.contains_key(rig)).collect();
        files.extend(staged.files.keys().cloned().chain(previous.is_none().then(|| names::of(name, names::RECORD))));
        let is_foreign = |file: &String| {
            let path = self.folder.join(file);
            let is_known = |found: String| {
                previous.into_iter().chain([staged]).any(|record| record.files.get(file) == Some(&found))
            };
            fs::symlink_metadata(&path).is_ok_and(|found| !found.is_dir())
                && !digest_if_present(&path).ok().flatten().is_some_and(is_known)
        };
        files.into_par_iter().with_max_len(1).filter(is_foreign).collect()
    }

    /// Call it once nothing is in the way.
    fn move_in(&self, name: &str, staged: Record, previous: Record, steps: &mut Vec<Step>) -> Result<()> {
        // Stale files go first: where case is ignored, the old `Skin.png` is the new `skin.png`.
        for (file, digest) in &previous.files {
            let target = self.folder.join(file);
            if !staged.files.contains_key(file) && is_as_recorded(&target, digest) {
                rename(&target, &self.backup(file)).map_err(|error| Error::io(&target, "remove it", &error))?;
                steps.push(Step::BackedUp(file.clone()));
            }
        }
        for (file, digest) in staged.files {
            let (source, target) = (self.path.join(&file), self.folder.join(&file));
            // A file that stays the same is left alone, so it may be open in a viewer.
            let stays = previous.files.get(&file) == Some(&digest) && target.is_file() && !target.is_symlink();
            if stays || !source.exists() {
                continue;
            }
            let failed = |error| Error::io(&target, "replace it", &error);
            steps.extend(self.back_up(&file).map_err(failed)?.then(|| Step::BackedUp(file.clone())));
            rename(&source, &target).map_err(failed)?;
            steps.push(Step::MovedIn(file));
        }
        let record = names::of(name, names::RECORD);
        let target = self.folder.join(&record);
        rename(&self.path.join(&record), &target).map_err(|error| Error::io(&target, "replace it", &error))
    }

    /// Keeps the folder's `file` for a rollback, and tells whether there is one.
    fn back_up(&self, file: &str) -> io::Result<bool> {
        let (target, backup) = (self.folder.join(file), self.backup(file));
        match fs::symlink_metadata(&target) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            Ok(found) if found.is_dir() => Err(io::Error::other("a folder has this name")),
            // On Windows, a link to a file that a program holds could not be removed again.
            _ if cfg!(windows) => rename(&target, &backup).map(|()| true),
            // A link leaves the file in place until it is replaced. FAT has no links.
            _ => fs::hard_link(&target, &backup).or_else(|_| rename(&target, &backup)).map(|()| true),
        }
    }

    /// No file of a payload starts with a dot, so this name is free.
    fn backup(&self, file: &str) -> PathBuf {
        self.path.join(format!(".{file}.old"))
    }
}

fn write_out(path: &Path, file: &Outgoing) -> io::Result<()> {
    let (mut writer, mut outcome) = (io::BufWriter::with_capacity(WRITE_BYTES, fs::File::create(path)?), Ok(()));
    file.emit(|piece| {
        if outcome.is_ok() {
            outcome = writer.write_all(piece);
        }
    });
    outcome.and_then(|()| writer.flush())
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    patiently(|| fs::rename(from, to))
}
