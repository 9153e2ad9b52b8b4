//! A payload's files as a folder or a package holds them, and their decoding.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use super::record::Record;
use super::skan::Skan;
use super::{CONVERT_AGAIN, File, Payload, digest, file_digest, json, limits, names};
use crate::diagnostics::{Error, Result, listed};

/// Far enough over the game's largest limit that `check` can still say by how much a file is too big.
const LARGEST_FILE: u64 = 4 * limits::SKAN_BYTES as u64;

#[derive(Debug, Clone)]
pub struct Stored {
    /// The model's file name, without `.skan`.
    pub name: String,
    pub files: BTreeMap<String, Vec<u8>>,
}

impl Stored {
    /// Reads the files that belong to the payload in a folder, or to the one around a `.skan` file.
    pub fn read(path: &Path) -> Result<Self> {
        let is_folder = fs::metadata(path).map_err(|error| Error::io(path, "read it", &error))?.is_dir();
        let parent = path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let folder = if is_folder { path } else { parent };
        let present = file_names(folder).map_err(|error| Error::io(folder, "list it", &error))?;
        let given = [path.file_name().unwrap_or_default().to_string_lossy().into_owned()].into();
        let model = only_model(if is_folder { &present } else { &given }).map_err(|e| e.in_file(path.display()))?;
        let name = &model[..model.len() - names::MODEL.len()];

        let mut stored = Self { name: name.into(), files: BTreeMap::new() };
        stored.load(&folder.join(&model), names::of(name, names::MODEL))?;
        let record_name = names::of(name, names::RECORD);
        stored.load(&folder.join(&record_name), record_name.clone())?;
        if !stored.files.contains_key(&record_name) && folder.join(names::STAGING).join(&record_name).exists() {
            let cause = "a conversion was interrupted here, so the payload is incomplete or mixed";
            return Err(Error::new(cause, CONVERT_AGAIN).in_file(path.display()));
        }
        let sidecars = [names::GROUND_RIG, names::AIM_RIG, names::AUTHORING, names::CREDITS];
        let mut wanted = BTreeSet::from(sidecars.map(|suffix| names::of(name, suffix)));
        match stored.record() {
            Ok(Some(record)) => wanted.extend(record.files.into_keys().chain(record.textures)),
            _ => wanted.extend(
                present.into_iter().filter(|file| names::is_coat(file) || names::SCRIPT_TEXTURES.contains(&&**file)),
            ),
        }
        for file in wanted {
            if !stored.files.contains_key(&file) {
                stored.load(&folder.join(&file), file)?;
            }
        }
        Ok(stored)
    }

    fn load(&mut self, path: &Path, file: String) -> Result<()> {
        self.files.extend(read_if_present(path)?.map(|bytes| (file, bytes)));
        Ok(())
    }

    /// Decodes the animal's file with this suffix, if there is one.
    pub(super) fn part<T>(&self, suffix: &str, decode: impl FnOnce(&[u8]) -> Result<T>) -> Result<Option<T>> {
        let file = names::of(&self.name, suffix);
        self.files.get(&file).map(|bytes| decode(bytes).map_err(|error| error.in_file(&file))).transpose()
    }

    pub(super) fn record(&self) -> Result<Option<Record>> {
        self.part(names::RECORD, Record::from_json)
    }

    pub fn skan(&self) -> Result<Skan> {
        self.part(names::MODEL, Skan::from_bytes)?.ok_or_else(|| missing(&names::of(&self.name, names::MODEL)))
    }

    /// A line for each sign that the files in `folder` are not of one run. A picture may be repainted, so it is none.
    pub fn mixed_files(&self, folder: &Path) -> Vec<String> {
        let Ok(Some(record)) = self.record() else { return Vec::new() };
        let sign = |suffix: &str| {
            let file = names::of(&self.name, suffix);
            match (self.files.get(&file), record.files.get(&file)) {
                (Some(bytes), Some(recorded)) if digest(bytes) == *recorded => None,
                (Some(_), Some(_)) => Some(format!("{file}: it differs from the build record")),
                (Some(_), None) => Some(format!("{file}: the build record does not list it")),
                (None, recorded) => recorded.map(|_| format!("{file}: the file is missing")),
            }
        };
        let is_interrupted = folder.join(names::STAGING).join(names::of(&self.name, names::RECORD)).exists();
        let interrupted = is_interrupted.then(|| "a conversion was interrupted here".to_owned());
        [names::MODEL].into_iter().chain(names::RIGS).filter_map(sign).chain(interrupted).collect()
    }

    /// Whether this is a model with nothing to say what its textures are.
    pub fn is_bare_model(&self) -> bool {
        !self.files.keys().any(|file| file.ends_with(".png") || file.ends_with(names::RECORD))
    }

    /// The names of the textures in section order, and of the coats, lightest first.
    pub(super) fn picture_names(&self, record: Option<&Record>) -> (Vec<String>, Vec<String>) {
        let coats = |files: Vec<&String>| files.into_iter().filter(|file| names::is_coat(file)).cloned().collect();
        match record {
            Some(record) => (record.textures.clone(), coats(record.files.keys().collect())),
            None => (names::SCRIPT_TEXTURES.map(String::from).into(), coats(self.files.keys().collect())),
        }
    }

    pub(super) fn file(&self, name: &str) -> Result<File> {
        Ok(File { name: name.into(), bytes: self.files.get(name).ok_or_else(|| missing(name))?.clone() })
    }

    pub fn decode(&self) -> Result<Payload> {
        let record = self.record()?;
        let (textures, coats) = self.picture_names(record.as_ref());
        if textures.len() > limits::SECTIONS {
            let cause = format!("it lists {} textures; the limit is {}", textures.len(), limits::SECTIONS);
            return Err(Error::new(cause, CONVERT_AGAIN).in_file(names::of(&self.name, names::RECORD)));
        }
        Ok(Payload {
            name: self.name.clone(),
            skan: self.skan()?,
            ground: self.part(names::GROUND_RIG, json::parse)?,
            aim: self.part(names::AIM_RIG, json::parse)?,
            textures: textures.iter().map(|name| self.file(name)).collect::<Result<_>>()?,
            coats: coats.iter().map(|name| self.file(name)).collect::<Result<_>>()?,
            authoring: self.part(names::AUTHORING, |bytes| Ok(bytes.to_vec()))?,
            credits: self.part(names::CREDITS, |bytes| Ok(crate::text::lossy(bytes).into_owned()))?,
            record,
        })
    }
}

fn missing(file: &str) -> Error {
    Error::new("the file is missing", CONVERT_AGAIN).in_file(file)
}

fn only_model(files: &BTreeSet<String>) -> Result<String> {
    let is_model = |file: &&String| !file.starts_with("._") && file.to_ascii_lowercase().ends_with(names::MODEL);
    match files.iter().filter(is_model).collect::<Vec<_>>()[..] {
        [model] => Ok(model.clone()),
        [] => Err(Error::new(
            "not a payload: no .skan model",
            "give the folder that a conversion wrote, such as out/fox, or the .skan file in it",
        )),
        ref models => Err(Error::new(format!("several models: {}", listed(models)), "give one of the .skan files")),
    }
}

/// The names in a folder. A payload's are always Unicode, so others are passed over.
pub fn file_names(folder: &Path) -> io::Result<BTreeSet<String>> {
    let entries = fs::read_dir(folder)?.collect::<io::Result<Vec<_>>>()?;
    Ok(entries.into_iter().filter_map(|entry| entry.file_name().into_string().ok()).collect())
}

/// One file of a payload, or `None` when no ordinary file is there.
pub fn read_if_present(path: &Path) -> Result<Option<Vec<u8>>> {
    if_present(path, |path| fs::read(path))
}

/// The digest of what `read_if_present` would give.
pub fn digest_if_present(path: &Path) -> Result<Option<String>> {
    if_present(path, file_digest)
}

fn if_present<T>(path: &Path, read: impl FnOnce(&Path) -> io::Result<T>) -> Result<Option<T>> {
    let unreadable = |error| Error::io(path, "read it", &error);
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(unreadable(error)),
        Ok(found) if !found.is_file() => Ok(None),
        Ok(found) if found.len() > LARGEST_FILE => {
            let cause = format!("{} bytes; no file of a payload may exceed {}", found.len(), limits::SKAN_BYTES);
            Err(Error::new(cause, CONVERT_AGAIN).in_file(path.display()))
        }
        Ok(_) => read(path).map(Some).map_err(unreadable),
    }
}
