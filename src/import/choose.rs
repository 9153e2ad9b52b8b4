//! Which member of an input is the model, and what to say when none is.

use std::cmp::Reverse;

use crate::diagnostics::{Error, Log, Result, listed};
use crate::source::Source;
use crate::source::name::{self, Format, Kind};

const KEY: &str = "source.model";
const READABLE: &str = "glTF (.glb, .gltf), FBX, COLLADA (.dae) or OBJ";

struct Candidate {
    file: String,
    format: Format,
    /// Files with the same stem are taken to be one model in several formats.
    stem: String,
    size: u64,
}

pub fn model(source: &Source, named: Option<&str>, log: &mut Log) -> Result<(String, Format)> {
    let mut candidates = candidates(source);
    if candidates.is_empty() {
        return Err(no_model(source));
    }
    if let Some(named) = named {
        let found = source.find(named).unwrap_or_default();
        let is_meant =
            |candidate: &Candidate| candidate.file == found || candidate.file.starts_with(&format!("{found}/"));
        if !candidates.iter().any(is_meant) {
            return Err(Error::unknown("model", named, candidates.iter().map(|c| c.file.as_str())).at_key(KEY));
        }
        candidates.retain(is_meant);
    }
    // A zip and its unzipped copy hold one model. The unzipped one comes first, being the one that a user can edit.
    candidates.sort_by_key(|c| (Reverse(c.size), name::file_name(&c.file).to_owned(), c.file.contains(".zip/")));
    candidates.dedup_by(|b, a| a.size == b.size && name::file_name(&a.file) == name::file_name(&b.file));

    // The largest is the animal itself rather than a prop, a collision shape or a lower level of detail.
    let stem = candidates[0].stem.clone();
    let best = (0..candidates.len()).min_by_key(|&i| (candidates[i].stem != stem, candidates[i].format)).unwrap_or(0);
    let chosen = candidates.remove(best);
    let others: Vec<&str> = candidates.iter().map(|other| other.file.as_str()).collect();
    if candidates.iter().any(|other| other.stem != stem || other.format == chosen.format) {
        log.warn(
            KEY,
            format!("the input holds several models; took the largest, {}, not {}", chosen.file, listed(&others)),
        );
    } else if !others.is_empty() {
        log.note(format!("read {}, in preference to {}", chosen.file, listed(&others)));
    }
    if let (None, Some(error)) = (named, source.unopened().first()) {
        let cause = error.to_string().lines().next().unwrap_or_default().replace(&source.describe(""), "");
        let cause = cause.trim_start_matches(['/', '\\']);
        log.warn(KEY, format!("took {}, but could not look inside {cause}", chosen.file));
    }
    Ok((chosen.file, chosen.format))
}

fn candidates(source: &Source) -> Vec<Candidate> {
    let candidate = |file: String| {
        let Kind::Model(format) = name::kind(&file) else { return None };
        let buffer = format!("{}{}.bin", name::folder(&file), name::stem(&file));
        let size = source.size(&file).saturating_add(if format == Format::Gltf { source.size(&buffer) } else { 0 });
        Some(Candidate { stem: name::folded(name::stem(&file)), file, format, size })
    };
    source.names().into_iter().filter_map(candidate).collect()
}

fn no_model(source: &Source) -> Error {
    if let Some(error) = source.unopened().first() {
        return error.clone();
    }
    let names = source.loose_file().map_or_else(|| source.names(), |file| vec![file.to_owned()]);
    let first = |kind| names.iter().find(|file| name::kind(file) == kind);
    // A loose `.zip` is one whose contents showed it to be another kind of archive.
    let archive = first(Kind::ForeignArchive).or(source.loose_file().and(first(Kind::Zip)));
    if let Some(file) = first(Kind::ForeignModel) {
        let cause = format!("foxconv does not read .{} files", name::extension(file));
        let remedy = "take the glTF download instead (on Sketchfab: \"glTF\" or \"GLB\", not \"Original format\"), \
                      or open the file in its editor and export it as glTF (.glb)";
        Error::new(cause, remedy).in_file(source.describe(file))
    } else if let Some(file) = archive {
        let remedy = "unpack it where it lies (7-Zip can) and convert the folder, or take the glTF download instead";
        Error::new("it is an archive, but not a zip", remedy).in_file(source.describe(file))
    } else if source.loose_file().is_some() {
        Error::new("it is not a model that foxconv reads", format!("give a zip, a folder, or a file in {READABLE}"))
    } else {
        let held = if names.is_empty() { "it is empty".into() } else { format!("it has {}", listed(&names)) };
        Error::new(format!("it holds no model; {held}"), format!("take a download in {READABLE}"))
    }
}

/// The format that the bytes show, else the `claimed` one. It refuses what a failed download leaves behind.
pub fn format_of(bytes: &[u8], claimed: Format) -> Result<Format> {
    let start = super::text(&bytes[..bytes.len().min(256)]).trim_start().to_ascii_lowercase();
    let not_a_model = |what: &str, remedy| Err(Error::new(format!("it is {what}, not a model"), remedy));
    if bytes.is_empty() {
        not_a_model("an empty file", "download it again")
    } else if start.starts_with("<!doctype html") || start.starts_with("<html") {
        not_a_model("a web page", "download it with the site's download button, not by saving the link")
    } else if start.starts_with("version https://git-lfs") {
        not_a_model("a Git LFS pointer", "run `git lfs pull`, or download the file itself")
    } else if bytes.starts_with(b"glTF") {
        Ok(Format::Gltf)
    } else if bytes.starts_with(b"Kaydara FBX") {
        Ok(Format::Fbx)
    } else {
        Ok(claimed)
    }
}
