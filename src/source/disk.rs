//! Folders on disk. Nothing here follows a link out of the root that it is given.

use std::fs;
use std::path::{Path, PathBuf};

use super::limits::{FILE_BYTES, FILES, Meter};
use super::name::{self, Kind};
use crate::diagnostics::{Error, Result};
use crate::payload::names::RECORD;
use crate::payload::record::Record;

/// Where exporters and artists put a model's images.
const TEXTURE_FOLDERS: [&str; 6] = ["textures", "texture", "tex", "images", "maps", "materials"];

/// Extensions that come with models, though foxconv reads none of them.
const HARMLESS: [&str; 13] =
    ["toml", "json", "html", "url", "meta", "import", "svg", "psd", "tif", "tiff", "dds", "exr", "gif"];

#[derive(Clone)]
pub struct DiskFile {
    /// Relative to the root.
    pub name: String,
    pub path: PathBuf,
    pub size: u64,
}

#[derive(Default)]
struct Listing {
    files: Vec<DiskFile>,
    /// Each one's name, with a trailing slash, and its path.
    folders: Vec<(String, PathBuf)>,
    is_payload: bool,
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::io(path, "read it", &error);
    FILE_BYTES.check(fs::metadata(path).map_err(failed)?.len())?;
    fs::read(path).map_err(failed)
}

/// `path` as a file, if it is a regular one that lies under the canonical `root` once links are followed.
fn file_within(root: &Path, name: String, path: &Path) -> Option<DiskFile> {
    let path = path.canonicalize().ok().filter(|real| real.starts_with(root))?;
    let size = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?.len();
    Some(DiskFile { name, path, size })
}

/// One folder's contents, sorted, without clutter and without what foxconv itself wrote there.
fn list(root: &Path, prefix: &str, folder: &Path) -> Result<Listing> {
    let mut listing = Listing::default();
    for entry in fs::read_dir(folder).map_err(|error| Error::io(folder, "list it", &error))?.flatten() {
        let step = entry.file_name().to_string_lossy().into_owned();
        if name::is_clutter(&step) {
            continue;
        }
        // Links to folders are not followed: what they reach inside the root is listed anyway.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            listing.folders.push((format!("{prefix}{step}/"), entry.path()));
        } else {
            listing.files.extend(file_within(root, format!("{prefix}{step}"), &entry.path()));
        }
    }
    let written: Vec<String> = listing.files.iter().filter_map(payload_files).flatten().collect();
    listing.files.retain(|file| !written.iter().any(|ours| ours == name::file_name(&file.name)));
    let holds_input = listing.files.iter().any(|file| matches!(name::kind(&file.name), Kind::Model(_) | Kind::Zip));
    listing.is_payload = !written.is_empty() && !holds_input;
    listing.files.sort_by(|a, b| a.name.cmp(&b.name));
    listing.folders.sort();
    Ok(listing)
}

/// If `file` is a build record: its own name and those that it lists.
fn payload_files(file: &DiskFile) -> Option<Vec<String>> {
    file.name.ends_with(RECORD).then_some(())?;
    let record = Record::from_json(&read(&file.path).ok()?).ok()?;
    let own = name::file_name(&file.name).to_owned();
    Some(record.files.into_keys().chain([own]).collect())
}

/// Every file under `folder`, which is named `prefix` within `root`.
pub fn walk(root: &Path, prefix: &str, folder: &Path) -> Result<Vec<DiskFile>> {
    let (mut files, mut pending, seen) = (Vec::new(), vec![(prefix.to_owned(), folder.to_owned())], Meter::new(FILES));
    while let Some((prefix, path)) = pending.pop() {
        let listing = list(root, &prefix, &path)?;
        seen.spend(listing.files.len() + listing.folders.len(), 1)?;
        if !listing.is_payload || path == folder {
            files.extend(listing.files);
            pending.extend(listing.folders);
        }
    }
    Ok(files)
}

/// The files that belong to a loose `model` even if it does not name them: images, licences, material libraries.
/// In a folder that it shares with other things, those are only the ones named after it.
pub fn companions(root: &Path, model: &DiskFile) -> Vec<DiskFile> {
    let (stem, home) = (name::folded(name::stem(&model.name)), name::folder(&model.name));
    let is_namesake = |path: &str| {
        let rest = |step| name::folded(step).strip_prefix(&stem).map(|rest| rest.starts_with(char::is_alphanumeric));
        path.split('/')
            .rev()
            .take(2)
            .any(|step| step != name::file_name(home.trim_end_matches('/')) && rest(step) == Some(false))
    };
    let is_stranger = |file: &DiskFile| match name::kind(&file.name) {
        Kind::Model(_) | Kind::ForeignModel => name::folded(name::stem(&file.name)) != stem,
        Kind::Other => !HARMLESS.contains(&name::extension(&file.name).as_str()),
        _ => false,
    };
    let mut found = Vec::new();
    for prefix in if home.is_empty() { vec![""] } else { vec![home, ""] } {
        // A folder that cannot be listed offers nothing; what the model names is still looked for.
        let Listing { mut files, folders, .. } = list(root, prefix, &root.join(prefix)).unwrap_or_default();
        let is_own = !files.iter().any(is_stranger);
        for (folder, path) in folders {
            let step = name::folded(name::file_name(folder.trim_end_matches('/')));
            if TEXTURE_FOLDERS.contains(&step.as_str()) || step == format!("{stem}.fbm") {
                files.extend(walk(root, &folder, &path).unwrap_or_default());
            }
        }
        files.retain(|file| matches!(name::kind(&file.name), Kind::Image | Kind::SideFile | Kind::Text));
        found.extend(files.into_iter().filter(|file| is_own || is_namesake(&file.name)));
    }
    found
}

/// The file at the normalised path `wanted`, ignoring letter case. It lists only the folders along that path.
pub fn probe(root: &Path, wanted: &str) -> Option<DiskFile> {
    let (mut steps, mut path) = (Vec::new(), root.to_owned());
    for step in wanted.split('/') {
        let folded = name::folded(step);
        let names = fs::read_dir(&path).ok()?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
        let real = names.filter(|real| name::folded(real) == folded).min_by_key(|real| (real != step, real.clone()))?;
        path = path.join(&real).canonicalize().ok().filter(|real| real.starts_with(root))?;
        steps.push(real);
    }
    file_within(root, steps.join("/"), &path)
}
