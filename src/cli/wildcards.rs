//! `*`, `?` and `**` in a path.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::diagnostics::{Error, Result};
use crate::payload::names;
use crate::payload::stored::file_names;
use crate::source::name::{Kind, folded, is_clutter, kind, stem};

/// What `path` matches, in order. One that exists is itself, brackets and all.
///
/// A `**` at the end is a `*`. With `seeks_downloads`, it also goes into folders that only hold downloads.
pub fn expand(path: PathBuf, seeks_downloads: bool) -> Result<Vec<PathBuf>> {
    let Some(given) = path.to_str().filter(|text| text.contains(['*', '?']) && !path.exists()) else {
        return Ok(vec![path]);
    };
    let refuse = |cause: String| Error::new(cause, "check the pattern, and the folder that you are in").in_file(given);
    let is_deep = path.ends_with("**");
    let pattern = if is_deep { path.with_file_name("*") } else { path.clone() };
    let options = glob::MatchOptions { case_sensitive: false, ..Default::default() };
    let found = glob::glob_with(&pattern.to_string_lossy().replace('[', "[[]"), options)
        .map_err(|error| refuse(error.msg.into()))?;
    let mut found = found.collect::<Result<Vec<_>, _>>().map_err(|error| refuse(error.to_string()))?;
    let is_asked_for = |step: &OsStr| path.iter().any(|own| own == step);
    found.retain(|one| one.iter().all(|step| !is_passed_over(&step.to_string_lossy()) || is_asked_for(step)));
    if is_deep && seeks_downloads {
        found = found.iter().flat_map(|one| downloads_in(one)).collect();
    }
    if found.is_empty() {
        return Err(refuse("nothing matches it".into()));
    }
    Ok(found)
}

fn is_passed_over(name: &str) -> bool {
    name.starts_with('.') || is_clutter(name) || [names::PREVIEWS, names::REPLACED].contains(&name)
}

fn downloads_in(path: &Path) -> Vec<PathBuf> {
    let Ok(inside) = file_names(path) else {
        let is_download = matches!(kind(&path.to_string_lossy()), Kind::Model(_) | Kind::Zip);
        return Vec::from_iter(is_download.then(|| path.to_owned()));
    };
    let inside: Vec<String> = inside.into_iter().filter(|name| !is_passed_over(name)).collect();
    // `Dog.fbx`, `Dog.obj` and `Dog@Walk.fbx` are one animal. Sketchfab keeps its model in `source`.
    let animal = |name: &String| stem(name).split('@').next().map(folded);
    let models: BTreeSet<_> = inside.iter().filter(|name| matches!(kind(name), Kind::Model(_))).map(animal).collect();
    let is_unzipped = models.len() == 1 || inside.iter().any(|name| name.eq_ignore_ascii_case("source"));
    // Links are not gone into, since they may lead in a circle.
    if is_unzipped && !inside.iter().any(|name| kind(name) == Kind::Zip) || path.is_symlink() {
        return vec![path.to_owned()];
    }
    inside.iter().flat_map(|name| downloads_in(&path.join(name))).collect()
}
