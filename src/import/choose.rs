//! Which member of an input is the model, and what to say when none is.

use std::cmp::Reverse;

use super::take_files::owner;
use crate::diagnostics::{Error, Log, Result, WarningKind, listed};
use crate::source::Source;
use crate::source::name::{self, Format, Kind};

const KEY: &str = "source.model";
const READABLE: &str = "glTF (.glb, .gltf), FBX, COLLADA (.dae), OBJ, PLY or STL";

struct Candidate {
    file: String,
    format: Format,
    /// Files with the same stem are taken to be one model in several formats.
    stem: String,
    size: u64,
    /// False when the user named another.
    is_meant: bool,
    may_have_mesh: bool,
}

/// The model files of an input, largest first.
pub struct Choice<'a> {
    source: &'a Source,
    candidates: Vec<Candidate>,
    is_named: bool,
}

impl<'a> Choice<'a> {
    pub fn new(source: &'a Source, named: Option<&str>) -> Result<Self> {
        let mut candidates = candidates(source);
        if candidates.is_empty() {
            return Err(no_model(source));
        }
        if let Some(meant) = named.or(source.loose_file()) {
            let found = if named.is_some() { source.find(meant).unwrap_or_default() } else { meant.into() };
            candidates
                .iter_mut()
                .for_each(|c| c.is_meant = c.file == found || c.file.starts_with(&format!("{found}/")));
            if !candidates.iter().any(|candidate| candidate.is_meant) {
                return Err(Error::unknown("model", meant, candidates.iter().map(|c| c.file.as_str())).at_key(KEY));
            }
        }
        // A zip and its unzipped copy hold one model. The unzipped one comes first, being the one that a user can edit.
        let is_zipped = |candidate: &Candidate| candidate.file.contains(".zip/");
        candidates.sort_by_key(|c| (Reverse(c.size), name::file_name(&c.file).to_owned(), !c.is_meant, is_zipped(c)));
        let is_copy =
            |a: &Candidate, b: &Candidate| a.size == b.size && name::file_name(&a.file) == name::file_name(&b.file);
        candidates.sort_by_key(|candidate| candidate.format.is_bare());
        candidates.dedup_by(|b, a| is_copy(a, b) && is_zipped(a) != is_zipped(b));
        Ok(Self { source, candidates, is_named: named.is_some() })
    }

    fn eligible(&self) -> impl Iterator<Item = &Candidate> {
        self.candidates.iter().filter(|candidate| candidate.is_meant && candidate.may_have_mesh)
    }

    fn chosen(&self) -> &Candidate {
        // The largest is the animal itself rather than a prop, a collision shape or a lower level of detail.
        let largest = self.eligible().next().unwrap_or(&self.candidates[0]);
        let owner = owner(&largest.file).filter(|owner| self.eligible().any(|other| other.stem == *owner));
        let stem = owner.as_ref().unwrap_or(&largest.stem);
        self.eligible().min_by_key(|candidate| (candidate.stem != *stem, candidate.format)).unwrap_or(largest)
    }

    pub fn best(&self) -> (String, Format) {
        (self.chosen().file.clone(), self.chosen().format)
    }

    /// Rules out a file that has no mesh, and tells whether any other is left.
    pub fn pass_over(&mut self, file: &str) -> bool {
        self.candidates.iter_mut().filter(|c| c.file == file).for_each(|c| c.may_have_mesh = false);
        self.eligible().next().is_some()
    }

    /// Rules out foxconv's own exports, if there is a model that they may have been made from. `is_export` tells that
    /// of a file with a mesh. Gives the files that were ruled out.
    pub fn pass_over_exports(&mut self, is_export: impl Fn(&str, Format) -> Option<bool>) -> Vec<String> {
        let kinds: Vec<_> = self.eligible().map(|one| (one.file.clone(), is_export(&one.file, one.format))).collect();
        if kinds.iter().all(|(_, kind)| *kind != Some(false)) {
            return Vec::new();
        }
        let exports: Vec<String> = kinds.into_iter().filter(|(_, kind)| *kind == Some(true)).map(|one| one.0).collect();
        self.candidates.retain(|candidate| !exports.contains(&candidate.file));
        exports
    }

    /// Formats turn bones differently, so only a file of the same one can hold takes for `file`.
    pub fn others_like(&self, file: &str, format: Format) -> Vec<&str> {
        self.candidates.iter().filter(|c| c.file != file && c.format == format).map(|c| c.file.as_str()).collect()
    }

    /// Says which models were passed over. `used` are those whose takes were taken.
    pub fn tell(&self, used: &[String], log: &mut Log) {
        let chosen = self.chosen();
        let is_passed_over =
            |other: &&Candidate| other.is_meant && other.file != chosen.file && !used.contains(&other.file);
        let passed_over = || self.candidates.iter().filter(is_passed_over);
        let others: Vec<&str> = passed_over().map(|other| other.file.as_str()).collect();
        let mut rivals = passed_over().filter(|other| other.format.is_bare() == chosen.format.is_bare());
        if rivals.any(|other| other.stem != chosen.stem || other.format == chosen.format) {
            log.warn(
                WarningKind::SeveralModels,
                KEY,
                format!("the input holds several models; took the largest, {}, not {}", chosen.file, listed(&others)),
            )
            .cure_with(&chosen.file);
        } else if !others.is_empty() {
            log.note(format!("read {}, in preference to {}", chosen.file, listed(&others)));
        }
        if let Some(error) = self.source.unopened().first().filter(|_| !self.is_named) {
            let file = error.file().unwrap_or_default();
            let member = file.strip_prefix(&self.source.describe("")).unwrap_or(file).trim_start_matches(['/', '\\']);
            let message = format!("took {}, but could not look inside {member}: {}", chosen.file, error.cause());
            log.warn(WarningKind::UnopenedArchive, KEY, message).cure_with(&chosen.file);
        }
    }
}

fn candidates(source: &Source) -> Vec<Candidate> {
    let candidate = |file: String| {
        let Kind::Model(format) = name::kind(&file) else { return None };
        let buffer = format!("{}{}.bin", name::folder(&file), name::stem(&file));
        let size = source.size(&file).saturating_add(if format == Format::Gltf { source.size(&buffer) } else { 0 });
        Some(Candidate {
            stem: name::folded(name::stem(&file)),
            file,
            format,
            size,
            is_meant: true,
            may_have_mesh: true,
        })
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
        Error::new("it is an archive, but not a zip or a 7z: foxconv cannot open a RAR or a tar", remedy)
            .in_file(source.describe(file))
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
    } else if bytes.starts_with(b"ply\n") || bytes.starts_with(b"ply\r") {
        Ok(Format::Ply)
    } else {
        Ok(claimed)
    }
}
