//! Puts a payload's files in a folder, safely.

mod inputs;
mod lock;
mod previews;
mod replaced;
mod seal;
mod staging;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use rayon::prelude::*;

use crate::diagnostics::{Error, Result};
use crate::payload::outgoing::Outgoing;
use crate::payload::record::Record;
use crate::payload::stored::{digest_if_present, file_names, read_if_present};
use crate::payload::{File, names};
pub use inputs::Inputs;
pub use lock::FolderLock;
pub use previews::{remove_preview, write_preview};
pub use replaced::{SetAside, set_aside};
use staging::Staging;

/// Windows' error for a file that another program has open.
const SHARING_VIOLATION: i32 = 32;

/// `replace`, for a caller with nobody to tell. `files` is `Payload::into_files`: the record comes last.
pub fn write(folder: &Path, name: &str, files: &[File]) -> Result<()> {
    let Some((record, others)) = files.split_last() else { return Ok(()) };
    replace(folder, name, &Vec::from_iter(others.iter().map(Outgoing::from)), || record.clone(), &mut Vec::new())
}

/// Writes `files` and their `record`. What was in the way is added to `moved`.
pub fn replace(
    folder: &Path,
    name: &str,
    files: &[Outgoing],
    record: impl FnOnce() -> File + Send,
    moved: &mut Vec<SetAside>,
) -> Result<()> {
    if let Some(file) = files.iter().map(Outgoing::name).find(|file| !names::is_plain(file)) {
        return Err(Error::new(format!("`{file}` is not a legal file name"), "choose another name"));
    }
    refuse_file(folder)?;
    fs::create_dir_all(folder).map_err(|error| Error::io(folder, "create it", &error))?;
    let _lock = FolderLock::acquire(folder).map_err(|error| Error::io(folder, "write in it", &error))?;
    let staging = Staging::of(folder);
    staging.recover(moved)?;
    refuse_foreign(folder, name)?;
    staging.replace(name, files, record, moved)
}

/// Refuses a folder that holds another animal, whose textures this one would overwrite.
pub fn refuse_foreign(folder: &Path, name: &str) -> Result<()> {
    refuse_file(folder)?;
    let present = file_names(folder).unwrap_or_default();
    let others =
        |suffix| present.iter().filter_map(move |file| file.strip_suffix(suffix)).filter(|&other| other != name);
    let recorded = others(names::RECORD).find(|other| record_in(folder, other).is_some());
    // `prepare_fox.py` leaves no record.
    let is_scripts = present.contains(names::SCRIPT_TEXTURES[0]) && !present.contains(&names::of(name, names::MODEL));
    match recorded.or_else(|| others(names::MODEL).find(|_| is_scripts)) {
        Some(other) => Err(Error::new(
            format!("it holds the payload of `{other}`, which `{name}` would overwrite"),
            format!("give each animal a folder of its own with --output, or pass --name {other} to replace that one"),
        )
        .in_file(folder.display())),
        None => Ok(()),
    }
}

fn refuse_file(folder: &Path) -> Result<()> {
    if folder.is_file() {
        return Err(Error::new("it is a file", "give a folder for the output").in_file(folder.display()));
    }
    Ok(())
}

/// The folder's record, if every file that it lists is there with its digest and no run has left work undone.
pub fn intact_record(folder: &Path, name: &str) -> Option<Record> {
    if [names::STAGING, lock::FILE_NAME].iter().any(|leftover| folder.join(leftover).exists()) {
        return None;
    }
    let record = record_in(folder, name).filter(|record| record.files.contains_key(&names::of(name, names::MODEL)))?;
    let is_whole = || record.files.par_iter().all(|(file, digest)| is_as_recorded(&folder.join(file), digest));
    let is_stray = |rig: &String| !record.files.contains_key(rig) && folder.join(rig).exists();
    (!names::RIGS.map(|suffix| names::of(name, suffix)).iter().any(is_stray) && is_whole()).then_some(record)
}

/// A line for each file that `write` would change: one that differs, is missing or is stale. It writes nothing.
pub fn differences(folder: &Path, files: &[File]) -> Vec<String> {
    let difference = |file: &File| match read_if_present(&folder.join(&file.name)) {
        Ok(Some(bytes)) if bytes == file.bytes => None,
        Ok(Some(_)) => Some(format!("{} differs", file.name)),
        Ok(None) => Some(format!("{} is missing", file.name)),
        Err(_) => Some(format!("{} cannot be read", file.name)),
    };
    let mut lines: Vec<String> = files.par_iter().filter_map(difference).collect();
    let animal = files.last().and_then(|record| record.name.strip_suffix(names::RECORD)).unwrap_or_default();
    let previous = record_in(folder, animal).unwrap_or_default().files.into_keys();
    for name in BTreeSet::from_iter(previous.chain(names::RIGS.map(|suffix| names::of(animal, suffix)))) {
        if files.iter().all(|file| file.name != name) && folder.join(&name).exists() {
            lines.push(format!("{name} is stale"));
        }
    }
    lines
}

/// Writes `file` within `folder`. Another file there is set aside first, unless `is_ours` knows its bytes.
pub fn replace_file(
    folder: &Path,
    file: &Path,
    bytes: &[u8],
    is_ours: impl FnOnce(&[u8]) -> bool,
) -> Result<Option<SetAside>> {
    let path = folder.join(file);
    if fs::metadata(&path).is_ok_and(|found| !found.is_file()) {
        return Err(
            Error::new("it is not an ordinary file", "choose another name, or move it away").in_file(path.display())
        );
    }
    let is_in_the_way =
        fs::symlink_metadata(&path).is_ok() && !fs::read(&path).is_ok_and(|old| old == bytes || is_ours(&old));
    let moved = is_in_the_way.then(|| set_aside(folder, file)).transpose()?;
    write_file(&path, bytes).inspect_err(|_| drop(moved.as_ref().map(SetAside::undo)))?;
    Ok(moved)
}

/// A path as its folder and its name.
pub fn folder_and_file(path: &Path) -> (&Path, &Path) {
    (path.parent().unwrap_or(Path::new("")), path.file_name().map_or(path, Path::new))
}

/// Writes one file, and its folder if need be. The file appears whole or not at all.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<()> {
    let folder = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let attempt = || {
        fs::create_dir_all(folder)?;
        // `tempfile`'s own files are private to their owner.
        let mut draft =
            tempfile::Builder::new().prefix(".foxconv-").make_in(folder, |path| fs::File::create_new(path))?;
        draft.as_file_mut().write_all(bytes)?;
        let mut draft = draft.into_temp_path();
        patiently(|| fs::rename(&draft, path))?;
        draft.disable_cleanup(true);
        Ok(())
    };
    attempt().map_err(|error| Error::io(path, "write it", &error))
}

/// A record that is missing, damaged or not ours vouches for no file.
pub fn record_in(folder: &Path, name: &str) -> Option<Record> {
    Record::from_json(&read_if_present(&folder.join(names::of(name, names::RECORD))).ok()??).ok()
}

fn is_as_recorded(path: &Path, recorded: &str) -> bool {
    matches!(digest_if_present(path), Ok(Some(digest)) if digest == recorded)
}

/// On Windows, virus scanners and indexers hold a new file for a moment, and moving it fails meanwhile.
fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_held = |error: &io::Error| {
        error.kind() == io::ErrorKind::PermissionDenied || error.raw_os_error() == Some(SHARING_VIOLATION)
    };
    for pause_ms in [10, 40, 150, 300, 500, 1000] {
        match attempt() {
            Err(error) if cfg!(windows) && is_held(&error) => std::thread::sleep(Duration::from_millis(pause_ms)),
            outcome => return outcome,
        }
    }
    attempt()
}
