//! An input (zip, nested zip, folder or loose file) as named bytes. The only place that reads a download.
//!
//! A zip inside the input is a member, and also a folder of its own members: `source/model.zip/model/model.dae`.

mod archive;
mod digest;
mod disk;
pub mod limits;
mod lookup;
pub mod name;
mod seven_zip;
#[cfg(any(test, fuzzing))]
#[cfg_attr(fuzzing, allow(dead_code))]
pub mod testing;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::diagnostics::{Error, Result};
use archive::Archive;
use disk::{DiskFile, Reach};
use limits::{FILES, Meter, NESTED_ZIP_BYTES, PATH_BYTES, ZIP_NESTING};
use name::Kind;

/// Shared between threads; members are read, and unpacked, only when asked for.
pub struct Source {
    /// The input as the user wrote it, for messages.
    given: PathBuf,
    reach: Reach,
    shape: Shape,
    members: BTreeMap<String, Member>,
    /// Files that were part of a payload here, but have changed. They count only where something names them.
    edited: Vec<DiskFile>,
    /// Zips and links inside the input that could not be opened. That matters only if the model was in one.
    unopened: Vec<Error>,
    /// The files on disk that the result depends on, and whether each was there.
    consulted: Mutex<BTreeMap<String, bool>>,
    hashes: Mutex<BTreeMap<String, String>>,
}

enum Shape {
    Zip(DiskFile),
    Folder,
    Loose(DiskFile),
}

struct Member {
    folded: String,
    size: u64,
    place: Place,
}

enum Place {
    Disk(PathBuf),
    /// `on_disk` names the outermost zip.
    Zipped {
        archive: Archive,
        index: usize,
        on_disk: Arc<str>,
    },
}

impl Source {
    /// `root` widens the folder that a loose file's references may reach.
    pub fn open(path: &Path, root: Option<&Path>) -> Result<Self> {
        let canonical = |path: &Path| path.canonicalize().map_err(|error| Error::io(path, "open it", &error));
        crate::diagnostics::refuse_device(path)?;
        let real = canonical(path)?;
        let mut source = Self {
            given: path.to_owned(),
            reach: Reach { root: real.clone(), store: None },
            edited: Vec::new(),
            shape: Shape::Folder,
            members: BTreeMap::new(),
            unopened: Vec::new(),
            consulted: Mutex::default(),
            hashes: Mutex::default(),
        };
        let opened =
            if real.is_dir() { source.add_folder() } else { source.add_file(real, root.map(canonical).transpose()?) };
        opened.map_err(|error| error.in_file(path.display()))?;
        Ok(source)
    }

    fn add_folder(&mut self) -> Result<()> {
        let nested_bytes = Meter::new(NESTED_ZIP_BYTES);
        let listing = disk::walk(&self.reach, "", &self.reach.root)?;
        self.edited = listing.edited;
        for link in listing.escaping {
            let error = Error::new("it is a link that leads out of the folder", "give the link itself as the input");
            self.unopened.push(error.in_file(self.describe(&link)));
        }
        for file in listing.files {
            if name::kind(&file.name) == Kind::Zip {
                let (archive, prefix) = (Archive::on_disk(file.path.clone()), format!("{}/", file.name));
                if let Err(error) = self.add_zip(&archive, &prefix, &file.name.as_str().into(), 1, &nested_bytes) {
                    self.unopened.push(error.in_file(self.describe(&file.name)));
                }
            }
            self.add(file.name, file.size, Place::Disk(file.path));
            FILES.check(self.members.len() as u64)?;
        }
        Ok(())
    }

    fn add_file(&mut self, path: PathBuf, root: Option<PathBuf>) -> Result<()> {
        let failed = |error| Error::io(&self.given, "read it", &error);
        let metadata = std::fs::metadata(&path).map_err(failed)?;
        if !metadata.is_file() {
            return Err(Error::new("it is neither a file nor a folder", "give a zip, a folder or a model file"));
        }
        let mut magic = Vec::new();
        std::fs::File::open(&path).and_then(|file| file.take(4).read_to_end(&mut magic)).map_err(failed)?;
        let (place, store) = disk::place_of(&self.given, &path).map_err(failed)?;
        let is_zip = match name::kind(&place.to_string_lossy()) {
            Kind::ForeignModel => false,
            Kind::Zip => !magic.starts_with(b"Rar!"),
            _ => magic == b"PK\x03\x04" || magic == seven_zip::MAGIC,
        };
        let root = root.filter(|_| !is_zip).unwrap_or_else(|| place.parent().unwrap_or(&place).to_owned());
        self.reach = Reach { root, store };
        let within =
            place.strip_prefix(&self.reach.root).ok().filter(|rest| !rest.as_os_str().is_empty()).ok_or_else(|| {
                Error::new("it is not inside `source.root`", "name a folder that holds the model").at_key("source.root")
            })?;
        let steps: Vec<_> = within.iter().map(|step| step.to_string_lossy()).collect();
        let file = DiskFile { name: steps.join("/"), size: metadata.len(), path };
        locked(&self.consulted).insert(file.name.clone(), true);
        if is_zip {
            self.shape = Shape::Zip(file.clone());
            let archive = Archive::on_disk(file.path);
            return self.add_zip(&archive, "", &file.name.into(), 1, &Meter::new(NESTED_ZIP_BYTES));
        }
        for member in disk::companions(&self.reach, &file).into_iter().chain([file.clone()]) {
            self.add(member.name, member.size, Place::Disk(member.path));
        }
        self.shape = Shape::Loose(file);
        Ok(())
    }

    fn add_zip(
        &mut self,
        archive: &Archive,
        prefix: &str,
        on_disk: &Arc<str>,
        level: u64,
        bytes: &Meter,
    ) -> Result<()> {
        for entry in archive.entries()? {
            FILES.check(self.members.len() as u64 + self.unopened.len() as u64)?;
            let name = format!("{prefix}{}", entry.name);
            PATH_BYTES.check(name.len() as u64)?;
            if name::kind(&name) == Kind::Zip {
                // Each read parses the outer directory again, so even an empty zip is charged a mebibyte.
                let charge = usize::try_from(entry.size).unwrap_or(usize::MAX).max(1 << 20);
                let opened = ZIP_NESTING.check(level + 1).and_then(|()| bytes.spend(charge, 1)).and_then(|()| {
                    let inner = Archive::in_memory(archive.read(entry.index)?);
                    self.add_zip(&inner, &format!("{name}/"), on_disk, level + 1, bytes)
                });
                if let Err(error) = opened {
                    self.unopened.push(error.in_file(self.describe(&name)));
                }
            }
            let place = Place::Zipped { archive: archive.clone(), index: entry.index, on_disk: on_disk.clone() };
            self.add(name, entry.size, place);
        }
        Ok(())
    }

    fn add(&mut self, name: String, size: u64, place: Place) {
        let folded = name::folded(&name);
        self.members.insert(name, Member { folded, size, place });
    }

    /// Every member's name, sorted. A loose file's are itself and its companions, though `find` reaches further.
    pub fn names(&self) -> Vec<String> {
        self.members.keys().cloned().collect()
    }

    pub fn read(&self, member: &str) -> Result<Vec<u8>> {
        let (bytes, on_disk) = match self.members.get(member).map(|member| &member.place) {
            Some(Place::Zipped { archive, index, on_disk }) => (archive.read(*index), &**on_disk),
            _ => {
                let path = self.on_disk(member).ok_or_else(|| self.absent(member))?;
                (disk::read(&path).inspect(|bytes| self.remember(member, bytes)), member)
            }
        };
        locked(&self.consulted).insert(on_disk.to_owned(), true);
        bytes.map_err(|error| error.in_file(self.describe(member)))
    }

    /// Where the files that have been read so far lie.
    pub fn paths(&self) -> Vec<PathBuf> {
        locked(&self.consulted).iter().filter(|(_, found)| **found).filter_map(|(name, _)| self.on_disk(name)).collect()
    }

    /// Every file on disk that is offered or has been read, by its name within the input's folder.
    pub fn files(&self) -> BTreeMap<String, PathBuf> {
        let consulted = locked(&self.consulted).clone().into_iter().filter_map(|(name, found)| found.then_some(name));
        consulted.chain(self.names()).filter_map(|name| Some((name.clone(), self.on_disk(&name)?))).collect()
    }

    /// A member's unpacked size in bytes, without reading it.
    pub fn size(&self, member: &str) -> u64 {
        let on_disk = || Some(self.on_disk(member)?.metadata().ok()?.len());
        self.members.get(member).map(|member| member.size).or_else(on_disk).unwrap_or(0)
    }

    /// The member that the user gave, when the input is a loose file.
    pub fn loose_file(&self) -> Option<&str> {
        if let Shape::Loose(file) = &self.shape { Some(&file.name) } else { None }
    }

    /// Whether this is a loose file from a download's `source` folder, whose `textures` lie out of its reach.
    pub fn is_cut_off_from_textures(&self) -> bool {
        let is_source = |folder: &&Path| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("source"));
        let source = self.reach.root.ancestors().take(3).find(is_source);
        self.loose_file().is_some() && source.is_some_and(|folder| folder.with_file_name("textures").is_dir())
    }

    /// An archive in the input of a kind that foxconv cannot look into, such as a RAR.
    pub fn foreign_archive(&self) -> Option<&str> {
        self.members.keys().map(String::as_str).find(|member| name::kind(member) == Kind::ForeignArchive)
    }

    /// Why zips inside the input could not be opened.
    pub fn unopened(&self) -> &[Error] {
        &self.unopened
    }

    /// A member as the user would point to it, for messages. The empty name stands for the input itself.
    pub fn describe(&self, member: &str) -> String {
        match self.loose_file() {
            _ if member.is_empty() => self.given.display().to_string(),
            Some(file) if file == member => self.given.display().to_string(),
            Some(_) => member.to_owned(),
            None => self.given.join(member).display().to_string(),
        }
    }

    /// Where a file that is not inside a zip lies.
    fn on_disk(&self, name: &str) -> Option<PathBuf> {
        match (&self.shape, self.members.get(name).map(|member| &member.place)) {
            (Shape::Zip(file), _) => (file.name == name).then(|| file.path.clone()),
            (_, Some(Place::Disk(path))) => Some(path.clone()),
            (Shape::Loose(_), None) => disk::probe(&self.reach, &name::normalised(name)?).map(|file| file.path),
            (_, None) => self.edited.iter().find(|file| file.name == name).map(|file| file.path.clone()),
            _ => None,
        }
    }

    fn absent(&self, member: &str) -> Error {
        Error::unknown("file", member, self.members.keys().map(String::as_str)).in_file(self.given.display())
    }
}

/// The maps behind these locks are whole after every statement, so a panic elsewhere does not spoil them.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
