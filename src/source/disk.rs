//! Folders on disk. Nothing here follows a link out of the reach that it is given.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::limits::{FILE_BYTES, FILES, Meter};
use super::name::{self, Kind};
use crate::diagnostics::{Error, Result};
use crate::payload::names::{PREVIEWS, RECORD, REPLACED};
use crate::payload::record::Record;
use crate::payload::stored::digest_if_present;

/// Where exporters and artists put a model's images.
const TEXTURE_FOLDERS: [&str; 6] = ["textures", "texture", "tex", "images", "maps", "materials"];

/// Extensions that come with models, though foxconv reads none of them.
const HARMLESS: [&str; 9] = ["toml", "json", "html", "url", "meta", "import", "svg", "exr", "gif"];

/// Where an input's files may lie. Both folders are canonical.
pub struct Reach {
    /// The folder that no reference may leave.
    pub root: PathBuf,
    /// When the user gave a link into a cache or a store: that store, into which the links beside it lead too.
    pub store: Option<PathBuf>,
}

impl Reach {
    /// `path` with its links followed, unless they lead out.
    fn real(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok().filter(|real| self.store.iter().chain([&self.root]).any(|top| real.starts_with(top)))
    }
}

#[derive(Clone)]
pub struct DiskFile {
    /// Relative to the root.
    pub name: String,
    pub path: PathBuf,
    pub size: u64,
}

#[derive(Default)]
pub struct Listing {
    pub files: Vec<DiskFile>,
    /// Each one's name, with a trailing slash, and its path.
    folders: Vec<(String, PathBuf)>,
    is_payload: bool,
    /// Files of a payload that are no longer as foxconv wrote them.
    pub edited: Vec<DiskFile>,
    /// The names of models that are links leading out.
    pub escaping: Vec<String>,
}

/// Where a file that the user gave belongs, and `Reach::store`. `real` is its canonical path.
///
/// A link to a download stands for it, among its own textures. A link into a store, where files lie alone or under
/// digests for names, is itself the download.
pub fn place_of(given: &Path, real: &Path) -> std::io::Result<(PathBuf, Option<PathBuf>)> {
    let home = real.parent().unwrap_or(real);
    let is_stored = || !is_download(&real.to_string_lossy()) || fs::read_dir(home).is_ok_and(|all| all.count() == 1);
    match given.file_name().filter(|name| given.is_symlink() && is_download(&name.to_string_lossy()) && is_stored()) {
        Some(name) => {
            let folder = std::path::absolute(given)?.parent().unwrap_or(home).canonicalize()?;
            Ok((folder.join(name), Some(home.to_owned())))
        }
        None => Ok((real.to_owned(), None)),
    }
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    let failed = |error| Error::io(path, "read it", &error);
    FILE_BYTES.check(fs::metadata(path).map_err(failed)?.len())?;
    fs::read(path).map_err(failed)
}

/// `path` as a file, if it is a regular one within reach.
fn file_within(reach: &Reach, name: String, path: &Path) -> Option<DiskFile> {
    let path = reach.real(path)?;
    let size = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?.len();
    Some(DiskFile { name, path, size })
}

/// One folder's contents, sorted, without clutter and without what foxconv itself wrote there.
fn list(reach: &Reach, prefix: &str, folder: &Path) -> Result<Listing> {
    let mut listing = Listing::default();
    for entry in fs::read_dir(folder).map_err(|error| Error::io(folder, "list it", &error))?.flatten() {
        let step = entry.file_name().to_string_lossy().into_owned();
        if name::is_clutter(&step) || [PREVIEWS, REPLACED].contains(&step.as_str()) {
            continue;
        }
        // Links to folders are not followed: what they reach inside the root is listed anyway.
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            listing.folders.push((format!("{prefix}{step}/"), entry.path()));
        } else if let Some(file) = file_within(reach, format!("{prefix}{step}"), &entry.path()) {
            listing.files.push(file);
        } else if is_download(&step) && entry.path().is_file() {
            listing.escaping.push(format!("{prefix}{step}"));
        }
    }
    let written: BTreeMap<String, Option<String>> = listing.files.iter().filter_map(payload_files).flatten().collect();
    let recorded = |file: &DiskFile| written.get(name::file_name(&file.name));
    let ours: Vec<DiskFile> = listing.files.extract_if(.., |file| recorded(file).is_some()).collect();
    listing.is_payload = !written.is_empty() && !listing.files.iter().any(|file| is_download(&file.name));
    let is_edited = |file: &DiskFile| {
        recorded(file)
            .is_some_and(|digest| digest.is_some() && *digest != digest_if_present(&file.path).unwrap_or(None))
    };
    listing.edited = ours.into_iter().filter(|file| !listing.is_payload && is_edited(file)).collect();
    listing.files.sort_by(|a, b| a.name.cmp(&b.name));
    listing.folders.sort();
    Ok(listing)
}

pub fn is_download(file: &str) -> bool {
    matches!(name::kind(file), Kind::Model(_) | Kind::Zip)
}

/// If `file` is a build record: its own name, and those that it lists with their digests.
fn payload_files(file: &DiskFile) -> Option<Vec<(String, Option<String>)>> {
    file.name.ends_with(RECORD).then_some(())?;
    let record = Record::from_json(&read(&file.path).ok()?).ok()?;
    let own = (name::file_name(&file.name).to_owned(), None);
    Some(record.files.into_iter().map(|(file, digest)| (file, Some(digest))).chain([own]).collect())
}

/// Everything under `folder`, which is named `prefix` within the root.
pub fn walk(reach: &Reach, prefix: &str, folder: &Path) -> Result<Listing> {
    let (mut all, mut pending, seen) =
        (Listing::default(), vec![(prefix.to_owned(), folder.to_owned())], Meter::new(FILES));
    while let Some((prefix, path)) = pending.pop() {
        let listing = list(reach, &prefix, &path)?;
        seen.spend(listing.files.len() + listing.folders.len(), 1)?;
        if !listing.is_payload || path == folder {
            all.files.extend(listing.files);
            all.edited.extend(listing.edited);
            all.escaping.extend(listing.escaping);
            pending.extend(listing.folders);
        }
    }
    all.escaping.sort();
    Ok(all)
}

/// The files that belong to a loose `model` even if it does not name them: images, licences, material libraries,
/// and takes such as `Dog@Walk.fbx`.
/// In a folder that it shares with other things, those are only the ones named after it.
pub fn companions(reach: &Reach, model: &DiskFile) -> Vec<DiskFile> {
    let (stem, home) = (name::folded(name::stem(&model.name)), name::folder(&model.name));
    let is_namesake = |path: &str| {
        let rest = |step| name::folded(step).strip_prefix(&stem).map(|rest| rest.starts_with(char::is_alphanumeric));
        path.split('/')
            .rev()
            .take(2)
            .any(|step| step != name::file_name(home.trim_end_matches('/')) && rest(step) == Some(false))
    };
    let is_take = |file: &DiskFile| {
        let owner = name::stem(&file.name).split_once('@').map(|(owner, _)| name::folded(owner));
        name::kind(&file.name) == name::kind(&model.name) && owner.as_ref() == Some(&stem)
    };
    let is_stranger = |file: &DiskFile| match name::kind(&file.name) {
        _ if is_take(file) => false,
        Kind::Model(_) | Kind::ForeignModel => name::folded(name::stem(&file.name)) != stem,
        Kind::Other => !HARMLESS.contains(&name::extension(&file.name).as_str()),
        _ => false,
    };
    let mut found = Vec::new();
    for prefix in if home.is_empty() { vec![""] } else { vec![home, ""] } {
        // A folder that cannot be listed offers nothing; what the model names is still looked for.
        let Listing { mut files, folders, .. } = list(reach, prefix, &reach.root.join(prefix)).unwrap_or_default();
        let is_own = !files.iter().any(is_stranger);
        for (folder, path) in folders {
            let step = name::folded(name::file_name(folder.trim_end_matches('/')));
            if TEXTURE_FOLDERS.contains(&step.as_str()) || step == format!("{stem}.fbm") {
                files.extend(walk(reach, &folder, &path).unwrap_or_default().files);
            }
        }
        files.retain(|file| {
            matches!(name::kind(&file.name), Kind::Image | Kind::SideFile | Kind::Text) || is_take(file)
        });
        found.extend(files.into_iter().filter(|file| is_own || is_namesake(&file.name)));
    }
    found
}

/// The file at the normalised path `wanted`, ignoring letter case. It lists only the folders along that path.
pub fn probe(reach: &Reach, wanted: &str) -> Option<DiskFile> {
    let (mut steps, mut path) = (Vec::new(), reach.root.clone());
    for step in wanted.split('/') {
        let folded = name::folded(step);
        let names = fs::read_dir(&path).ok()?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
        let real = names.filter(|real| name::folded(real) == folded).min_by_key(|real| (real != step, real.clone()))?;
        path = reach.real(&path.join(&real))?;
        steps.push(real);
    }
    file_within(reach, steps.join("/"), &path)
}
