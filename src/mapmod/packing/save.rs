//! Writes a project's files without losing any of the modder's.

use std::fs;
use std::path::Path;

use super::{Draft, credits};
use crate::diagnostics::{Error, Result};
use crate::mapmod::{manifest, roster};
use crate::output::{SetAside, replace_file, set_aside, write_file};
use crate::payload::stored::file_names;

const SHELF: &str = "earlier";

/// Writes the fresh files and removes the stale ones. It adds to `moved` as it goes, so that a failure can still tell
/// of those.
pub fn save(draft: Draft, moved: &mut Vec<SetAside>) -> Result<()> {
    let Draft { folder, fresh, stale, inputs, mut ledger, credits, overrules_edit, .. } = draft;
    // On Windows, a stale name may be a fresh file's in another case.
    let is_replaced = |file: &&String| fresh.keys().any(|fresh| fresh.eq_ignore_ascii_case(file));
    let stale: Vec<&String> = stale.iter().filter(|file| folder.join(file).is_file() && !is_replaced(file)).collect();
    let changes = |(file, bytes): &(&String, &Vec<u8>)| fs::read(folder.join(file)).ok().as_ref() != Some(bytes);
    let changed: Vec<(&String, &Vec<u8>)> = fresh.iter().filter(changes).collect();
    for file in changed.iter().map(|(file, _)| file).chain(&stale) {
        inputs.protect(&folder.join(file), "keep the payloads outside the project's `Assets` folder")?;
    }
    // The roster goes last: until then the old one still names the stale files, so a rerun finishes the job.
    let (last, first): (Vec<_>, Vec<_>) = changed.into_iter().partition(|(file, _)| *file == roster::FILE);
    // A roster that stays as the modder edited it is still theirs, and must be set aside when it does change.
    let is_kept_edit =
        |file: &str, bytes: &[u8]| file == roster::FILE && last.is_empty() && !ledger.vouches_for(file, bytes);
    let ours: Vec<_> = fresh.iter().filter(|(file, bytes)| !is_kept_edit(file, bytes)).collect();
    let write = |(file, bytes): (&String, &Vec<u8>)| {
        // These two already hold what the modder wrote in them.
        if [manifest::FILE, credits::FILE].contains(&file.as_str()) {
            return write_file(&folder.join(file), bytes).map(|()| None);
        }
        replace_file(folder, file.as_ref(), bytes, |old| ledger.vouches_for(file, old))
    };
    for file in first {
        if file.0 == credits::FILE && credits.loses_text || file.0 == manifest::FILE && overrules_edit {
            moved.push(set_aside(folder, file.0.as_ref())?);
        }
        moved.extend(write(file)?);
    }
    for &file in &stale {
        let path = folder.join(file);
        if fs::read(&path).is_ok_and(|old| ledger.vouches_for(file, &old)) {
            fs::remove_file(&path).map_err(|error| Error::io(&path, "remove it", &error))?;
        } else {
            moved.push(set_aside(folder, file.as_ref())?);
        }
        // This works only for the last file of an animal that is gone.
        path.parent().map(fs::remove_dir);
    }
    for file in last {
        moved.extend(write(file)?);
    }
    stale.iter().for_each(|file| ledger.forget(file));
    ours.into_iter().for_each(|(file, bytes)| ledger.enter(file, bytes));
    ledger.save(folder)
}

/// Leaves `current` as the only package, so that a script can pick it up by its ending. Tells what it moved.
pub fn shelve_other_packages(bin: &Path, current: &str) -> Result<Vec<String>> {
    let mut changes = Vec::new();
    for file in
        file_names(bin).unwrap_or_default().iter().filter(|file| file.ends_with(".skieomod") && *file != current)
    {
        let (from, to) = (bin.join(file), bin.join(SHELF).join(format!("{file}.zip")));
        let shelve = || fs::create_dir_all(bin.join(SHELF)).and_then(|()| fs::rename(&from, &to));
        shelve().map_err(|error| Error::io(&from, "move it", &error))?;
        changes.push(format!("moved the earlier package to {}", to.display()));
    }
    Ok(changes)
}
