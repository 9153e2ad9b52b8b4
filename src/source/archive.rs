//! Zips and 7z archives, on disk or inside other archives.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::{FILE_BYTES, FILES};
use super::{name, seven_zip};
use crate::contain::contain;
use crate::diagnostics::{Error, Result};

/// Opened afresh for each read, so that threads share no cursor and no file stays open.
#[derive(Clone)]
pub struct Archive(Arc<Shared>);

struct Shared {
    packed: Packed,
    /// A 7z packs its files as one stream, so the first read unpacks them all.
    unpacked: OnceLock<Result<seven_zip::Files>>,
}

enum Packed {
    Disk(PathBuf),
    Memory(Vec<u8>),
}

pub struct Entry {
    pub name: String,
    pub index: usize,
    pub size: u64,
}

trait Reader: Read + Seek {}
impl<T: Read + Seek> Reader for T {}

impl Archive {
    pub fn on_disk(path: PathBuf) -> Self {
        Self::new(Packed::Disk(path))
    }

    pub fn in_memory(bytes: Vec<u8>) -> Self {
        Self::new(Packed::Memory(bytes))
    }

    fn new(packed: Packed) -> Self {
        Self(Arc::new(Shared { packed, unpacked: OnceLock::new() }))
    }

    fn reader(&self) -> Result<Box<dyn Reader + '_>> {
        Ok(match &self.0.packed {
            Packed::Disk(path) => {
                Box::new(BufReader::new(File::open(path).map_err(|error| Error::io(path, "read it", &error))?))
            }
            Packed::Memory(bytes) => Box::new(Cursor::new(bytes.as_slice())),
        })
    }

    fn is_seven_zip(&self) -> Result<bool> {
        let mut start = [0; seven_zip::MAGIC.len()];
        Ok(self.reader()?.read_exact(&mut start).is_ok() && start == seven_zip::MAGIC)
    }

    fn zip(&self) -> Result<ZipArchive<Box<dyn Reader + '_>>> {
        let reader = self.reader()?;
        contain(|| ZipArchive::new(reader)).map_err(damaged)
    }

    /// The files, without links and clutter.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let stored = if self.is_seven_zip()? { seven_zip::entries(self.reader()?)? } else { self.zip_entries()? };
        Ok(stored.into_iter().filter_map(|entry| Some(Entry { name: member_name(&entry.name)?, ..entry })).collect())
    }

    fn zip_entries(&self) -> Result<Vec<Entry>> {
        let zip = self.zip()?;
        FILES.check(zip.len() as u64)?;
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            let path = entry.name().map_err(damaged)?;
            if !path.ends_with(['/', '\\']) && !entry.is_symlink() {
                entries.push(Entry { name: path.to_string(), index, size: entry.size() });
            }
        }
        Ok(entries)
    }

    pub fn read(&self, index: usize) -> Result<Vec<u8>> {
        if self.is_seven_zip()? {
            let files = self.0.unpacked.get_or_init(|| seven_zip::unpack(self.reader()?));
            return files.as_ref().map_err(Error::clone)?.read(index);
        }
        let mut zip = self.zip()?;
        let file = zip.by_index(index).map_err(|error| match error {
            ZipError::UnsupportedArchive(_) | ZipError::CompressionMethodNotSupported(_) => Error::new(
                format!("it is packed in a way that foxconv does not read ({error})"),
                "unzip it with another program, and convert the folder",
            ),
            other => damaged(other),
        })?;
        let size = file.size();
        FILE_BYTES.check(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        // One byte more reaches the end, where the checksum is verified, and exposes a false size.
        contain(|| file.take(size + 1).read_to_end(&mut bytes)).map_err(damaged)?;
        if bytes.len() as u64 == size { Ok(bytes) } else { Err(damaged("a file is not of its stated size")) }
    }
}

/// Names are only labels here, so one that starts at a drive or above the top loses just that start.
fn member_name(path: &str) -> Option<String> {
    let steps: Vec<&str> = path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | "..")).collect();
    let is_wanted = !steps.is_empty() && !steps.iter().any(|step| name::is_clutter(step));
    is_wanted.then(|| steps.join("/").replace(':', "_"))
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the zip is damaged or incomplete ({cause})"), "download it again")
}
