//! Zips, on disk or inside other zips.

use std::fs::File;
use std::io::{BufReader, Cursor, Read, Seek};
use std::path::PathBuf;
use std::sync::Arc;

use zip::ZipArchive;
use zip::result::ZipError;

use super::limits::{FILE_BYTES, FILES};
use super::name;
use crate::contain::contain;
use crate::diagnostics::{Error, Result};

/// Opened afresh for each read, so that threads share no cursor and no file stays open.
#[derive(Clone)]
pub enum Archive {
    Disk(Arc<PathBuf>),
    Memory(Arc<Vec<u8>>),
}

pub struct Entry {
    pub name: String,
    pub index: usize,
    pub size: u64,
}

trait Reader: Read + Seek {}
impl<T: Read + Seek> Reader for T {}

impl Archive {
    fn open(&self) -> Result<ZipArchive<Box<dyn Reader + '_>>> {
        let reader: Box<dyn Reader> = match self {
            Self::Disk(path) => {
                Box::new(BufReader::new(File::open(&**path).map_err(|error| Error::io(path, "read it", &error))?))
            }
            Self::Memory(bytes) => Box::new(Cursor::new(bytes.as_slice())),
        };
        contain(|| ZipArchive::new(reader)).map_err(damaged)
    }

    /// The files, without links and clutter.
    pub fn entries(&self) -> Result<Vec<Entry>> {
        let zip = self.open()?;
        FILES.check(zip.len() as u64)?;
        let mut entries = Vec::new();
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(damaged)?;
            let path = entry.name().map_err(damaged)?;
            // Names are only labels here, so one that starts at a drive or above the top loses just that start.
            let steps: Vec<&str> = path.split(['/', '\\']).filter(|step| !matches!(*step, "" | "." | "..")).collect();
            let is_file = !path.ends_with(['/', '\\']) && !entry.is_symlink() && !steps.is_empty();
            if is_file && !steps.iter().any(|step| name::is_clutter(step)) {
                entries.push(Entry { name: steps.join("/").replace(':', "_"), index, size: entry.size() });
            }
        }
        Ok(entries)
    }

    pub fn read(&self, index: usize) -> Result<Vec<u8>> {
        let mut zip = self.open()?;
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

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the zip is damaged or incomplete ({cause})"), "download it again")
}
