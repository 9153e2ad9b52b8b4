//! The `.skieomod` package: writing it, describing it for a catalogue, and checking it.

use std::collections::BTreeSet;
use std::io::{Cursor, Read, Seek, Write};
use std::path::Path;

use rayon::prelude::*;
use serde_json::{Value, json};
use zip::result::ZipResult;
use zip::write::{PreparedZipFile, SimpleFileOptions};
use zip::{CompressionMethod, ExtraField, ZipArchive, ZipWriter};

use super::json::parse;
use super::roster::{self, Roster};
use super::{Contents, manifest};
use crate::diagnostics::{Error, Result};
use crate::payload::stored::Stored;
use crate::payload::{File, check, digest, names};

const MOST_BYTES: u64 = 256 << 20;
pub const MOST_UNPACKED_BYTES: u64 = 1 << 30;
const MOST_ENTRIES: usize = 4096;

/// The same bytes for the same contents, on every machine.
pub fn zip(contents: &Contents) -> Result<Vec<u8>> {
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .last_modified_time(zip::DateTime::default())
        .system(zip::System::Unix)
        .unix_permissions(0o644);
    let write = || -> ZipResult<Vec<u8>> {
        let entries = contents.par_iter().map(|(path, bytes)| PreparedZipFile::from_data(path, options, bytes));
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        for entry in entries.collect::<ZipResult<Vec<_>>>()? {
            writer.add_prepared_file(entry)?;
        }
        writer.flush()?;
        Ok(writer.finish()?.into_inner())
    };
    let remedy = "split the animals between two mods, or list fewer files";
    let bytes = write().map_err(|error| Error::new(format!("cannot make the package: {error}"), remedy))?;
    match size_fault(bytes.len() as u64, MOST_BYTES, "packed") {
        Some(fault) => Err(Error::new(fault, remedy)),
        None => Ok(bytes),
    }
}

/// What the files under `folder` take up in a package that `zip` made.
pub fn packed_bytes(package: &[u8], folder: &str) -> u64 {
    let mut archive = ZipArchive::new(Cursor::new(package)).expect("it was just written");
    let count = archive.len();
    let size = |index| {
        let entry = archive.by_index_raw(index).ok()?;
        entry.name_raw().starts_with(folder.as_bytes()).then(|| entry.compressed_size())
    };
    (0..count).filter_map(size).sum()
}

pub fn size_fault(bytes: u64, limit: u64, state: &str) -> Option<String> {
    (bytes > limit).then(|| format!("the mod is {bytes} bytes {state}; the limit is {limit} ({} MiB)", limit >> 20))
}

pub fn catalogue_entry(manifest: &Value, contents: &Contents, package: &[u8], download_url: Option<&str>) -> Value {
    let [id, version] = manifest::release(manifest);
    let mut entry = json!({
        "id": id,
        "kind": "mod",
        "version": version,
        "manifest": manifest,
        "size": package.len(),
        "unpacked_size": contents.values().map(Vec::len).sum::<usize>(),
        "sha256": digest(package),
    });
    if let Some(url) = download_url {
        entry["download_url"] = url.into();
    }
    entry
}

/// A package as it was read.
pub struct Package {
    /// One line for each: of the zip, the manifest, the scripts and the animals.
    pub faults: Vec<String>,
    pub(super) contents: Contents,
}

impl Package {
    /// Null, if it has none that can be read.
    pub(super) fn manifest(&self) -> Value {
        self.contents.get(manifest::FILE).and_then(|bytes| serde_json::from_slice(bytes).ok()).unwrap_or_default()
    }

    /// Another author's mod has none.
    pub(super) fn roster(&self) -> Option<Roster> {
        Roster::parse(self.contents.get(roster::FILE)?).ok()
    }
}

pub fn read_package(path: &Path) -> Result<Package> {
    let unreadable = |error| Error::io(path, "read it", &error);
    let file = std::fs::File::open(path).map_err(unreadable)?;
    let size = file.metadata().map_err(unreadable)?.len();
    let mut faults = Vec::from_iter(size_fault(size, MOST_BYTES, "packed"));
    let unzipped = ZipArchive::new(std::io::BufReader::new(file)).and_then(|archive| unzip(archive, &mut faults));
    let unzipped = unzipped.map_err(|error| {
        Error::new(format!("not a readable zip: {error}"), "download it again, or make it again with `foxconv pack`")
            .in_file(path.display())
    })?;
    faults.extend(unzipped.iter().flat_map(|(paths, contents)| content_faults(paths, contents)));
    Ok(Package { faults, contents: unzipped.map(|(_, contents)| contents).unwrap_or_default() })
}

/// Every file's path, and the files that could be read. `None` if there is too much to unpack.
fn unzip(
    mut archive: ZipArchive<impl Read + Seek>,
    faults: &mut Vec<String>,
) -> ZipResult<Option<(BTreeSet<String>, Contents)>> {
    if archive.len() > MOST_ENTRIES {
        faults.push(format!("the zip has {} entries; the limit is {MOST_ENTRIES}", archive.len()));
        return Ok(None);
    }
    if archive.has_duplicate_names() {
        faults.push("the zip holds two entries of the same name".into());
    }
    if archive.offset() != 0 {
        faults.push(format!("{} stray bytes come before the zip", archive.offset()));
    }
    let mut is_zip64 = archive.raw_zip64_extensible_data_sector().is_some();
    let (mut paths, mut readable, mut unpacked) = (BTreeSet::new(), Vec::new(), 0u64);
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        // The game takes a name's bytes as they are, whatever encoding the zip claims.
        let path = String::from_utf8_lossy(entry.name_raw()).into_owned();
        is_zip64 |= entry.extra_data_fields().any(|field| matches!(field, ExtraField::Zip64ExtendedInformation(_)));
        unpacked = unpacked.saturating_add(entry.size());
        let fault = if entry.encrypted() {
            Some("is encrypted")
        } else if entry.is_symlink() {
            Some("is a link")
        } else if !matches!(entry.compression(), CompressionMethod::Stored | CompressionMethod::Deflated) {
            Some("is compressed by another method than Deflate or Store")
        } else {
            manifest::path_fault(path.strip_suffix('/').unwrap_or(&path))
        };
        faults.extend(fault.map(|fault| format!("the entry `{path}` {fault}")));
        if !path.ends_with('/') {
            readable.extend(fault.is_none().then(|| (index, path.clone())));
            paths.insert(path);
        }
    }
    if is_zip64 {
        faults.push("the zip has a zip64 record, which the game cannot read".into());
    }
    if let Some(fault) = size_fault(unpacked, MOST_UNPACKED_BYTES, "unpacked") {
        faults.push(fault);
        return Ok(None);
    }
    let mut contents = Contents::new();
    for (index, path) in readable {
        let entry = archive.by_index(index)?;
        let (size, mut bytes) = (entry.size(), Vec::new());
        match entry.take(size + 1).read_to_end(&mut bytes) {
            Ok(read) if read as u64 == size => drop(contents.insert(path, bytes)),
            Ok(_) => faults.push(format!("the entry `{path}` is damaged: it is not the {size} bytes that it claims")),
            Err(error) => faults.push(format!("the entry `{path}` is damaged: {error}")),
        }
    }
    Ok(Some((paths, contents)))
}

fn content_faults(paths: &BTreeSet<String>, contents: &Contents) -> Vec<String> {
    let file = manifest::FILE;
    let manifest = match contents.get(file).map(|bytes| std::str::from_utf8(bytes)) {
        None if paths.contains(file) => return Vec::new(),
        None => return vec![format!("there is no {file} at the top of the zip")],
        Some(Ok(text)) if !text.starts_with('\u{feff}') => match parse(text) {
            Ok(manifest) => manifest,
            Err(error) => return vec![error.in_file(file).headline()],
        },
        Some(_) => return vec![format!("{file}: must be UTF-8 without a byte-order mark")],
    };
    let mut faults: Vec<_> = manifest::faults(&manifest).iter().map(|fault| format!("{file}: {fault}")).collect();
    let listed: BTreeSet<String> = manifest::strings(&manifest["files"]).chain([file]).map(String::from).collect();
    faults.extend(listed.difference(paths).map(|path| format!("`{path}` is in `files`, but not in the zip")));
    faults.extend(paths.difference(&listed).map(|path| format!("`{path}` is in the zip, but not in `files`")));
    faults.extend(asset_faults(&manifest, contents));
    faults
}

/// Compiles a script without running it.
fn syntax_fault(path: &str, script: &[u8]) -> Option<String> {
    let lua = mlua::Lua::new();
    match lua.load(script).set_name(format!("@{path}")).set_mode(mlua::chunk::ChunkMode::Text).into_function() {
        Ok(_) => None,
        Err(mlua::Error::SyntaxError { message, .. }) if message.starts_with(path) => Some(message),
        Err(error) => Some(format!("{path}: {error}")),
    }
}

/// The faults of the scripts and the animals.
pub fn asset_faults(manifest: &Value, contents: &Contents) -> Vec<String> {
    let mut faults = Vec::new();
    for (path, bytes) in contents.iter().filter(|(path, _)| path.ends_with(".lua")) {
        // Lua skips a byte-order mark in a file, but the game hands it a package's scripts as strings.
        if [&b"\xef\xbb\xbf"[..], b"\xff\xfe", b"\xfe\xff"].iter().any(|mark| bytes.starts_with(mark)) {
            faults.push(format!("{path}: Lua cannot load it; save it as UTF-8 without a byte-order mark"));
        } else {
            faults.extend(syntax_fault(path, bytes));
        }
    }
    // Another author's mod may have a file of this name that means something else.
    let roster = contents.get(roster::FILE).and_then(|bytes| Roster::parse(bytes).ok());
    let animals = roster.map(|roster| roster.animals).unwrap_or_default();
    let assets: BTreeSet<&str> = manifest::strings(&manifest["content"]["assets"]).collect();
    let mut needed: BTreeSet<&str> = animals.first().map(|_| roster::FILE).into_iter().collect();
    for animal in &animals {
        needed.extend(animal.files().into_iter().chain(animal.pawprint()).map(String::as_str));
        faults.extend(animal.faults(contents).iter().map(|fault| roster::folder_of(&animal.name) + fault));
    }
    faults.extend(needed.difference(&assets).map(|path| format!("`{path}` is needed, but not in `content.assets`")));
    if let Some(bytes) = contents.get(roster::PAWPRINT).filter(|_| needed.contains(roster::PAWPRINT)) {
        faults.extend(check::png_faults(&File { name: roster::PAWPRINT.into(), bytes: bytes.clone() }));
    }
    // Only its script knows the textures of any other model, but its rigs usually lie beside it.
    let others = contents.keys().filter(|path| !needed.contains(path.as_str()));
    for name in others.filter_map(|path| path.strip_suffix(names::MODEL)) {
        let parts = [names::MODEL, names::GROUND_RIG, names::AIM_RIG].map(|suffix| names::of(name, suffix));
        let files = parts.into_iter().filter_map(|path| Some((path.clone(), contents.get(&path)?.clone()))).collect();
        faults.extend(check::stored_model_faults(&Stored { name: name.into(), files }));
    }
    faults
}
