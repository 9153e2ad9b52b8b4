//! 7z archives, through sevenz-rust2.

use std::collections::BTreeMap;
use std::io::{Read, Seek};

use sevenz_rust2::{ArchiveEntry, ArchiveReader, Error as Refusal, Password};

use super::archive::Entry;
use super::limits::{FILE_BYTES, FILES, SEVEN_ZIP_BYTES};
use crate::contain::contain;
use crate::diagnostics::{Error, Result};

pub const MAGIC: [u8; 4] = *b"7z\xbc\xaf";
/// For the decoder's dictionary. 7-Zip's strongest setting needs half of this.
const DECODER_KILOBYTES: usize = 512 << 10;

/// An unpacked archive.
pub struct Files {
    /// By index, as `entries` gives it.
    names: Vec<String>,
    contents: BTreeMap<String, Vec<u8>>,
}

impl Files {
    pub fn read(&self, index: usize) -> Result<Vec<u8>> {
        let bytes = self.names.get(index).and_then(|name| self.contents.get(name));
        let bytes = bytes.ok_or_else(|| damaged("a file that it lists is not there"))?;
        FILE_BYTES.check(bytes.len() as u64)?;
        Ok(bytes.clone())
    }
}

pub fn entries(packed: impl Read + Seek) -> Result<Vec<Entry>> {
    let reader = open(packed)?;
    let files = reader.archive().files.iter().enumerate().filter(|(_, file)| is_plain_file(file));
    Ok(files.map(|(index, file)| Entry { name: file.name.clone(), index, size: file.size }).collect())
}

pub fn unpack(packed: impl Read + Seek) -> Result<Files> {
    let mut reader = open(packed)?;
    let names = reader.archive().files.iter().map(|file| file.name.clone()).collect();
    let mut contents = BTreeMap::new();
    guarded(|| {
        reader.for_each_entries(|file, stream| {
            let mut bytes = Vec::new();
            stream.read_to_end(&mut bytes)?;
            if bytes.len() as u64 != file.size {
                return Err(Refusal::Other("a file is not of its stated size".into()));
            }
            contents.insert(file.name.clone(), bytes);
            Ok(true)
        })
    })?;
    Ok(Files { names, contents })
}

fn open<R: Read + Seek>(packed: R) -> Result<ArchiveReader<R>> {
    let mut reader = guarded(|| ArchiveReader::new_with_memory_limit(packed, Password::empty(), DECODER_KILOBYTES))?;
    reader.set_thread_count(1);
    let files = &reader.archive().files;
    FILES.check(files.len() as u64)?;
    SEVEN_ZIP_BYTES.check(files.iter().map(|file| file.size).fold(0, u64::saturating_add))?;
    Ok(reader)
}

fn is_plain_file(file: &ArchiveEntry) -> bool {
    // Unix keeps its file mode in the upper half of the attributes.
    const UNIX_LINK: u32 = 0xa;
    !file.is_directory && !file.is_anti_item && file.windows_attributes >> 28 != UNIX_LINK
}

fn guarded<T>(decode: impl FnOnce() -> Result<T, Refusal>) -> Result<T> {
    let outcome = contain(|| Ok::<_, String>(decode())).map_err(damaged)?;
    outcome.map_err(|refusal| match refusal {
        Refusal::UnsupportedCompressionMethod(_)
        | Refusal::Unsupported(_)
        | Refusal::PasswordRequired
        | Refusal::MaxMemLimited { .. } => Error::new(
            "the 7z has a password, or is packed in a way that foxconv does not read",
            "unpack it with 7-Zip, and convert the folder",
        ),
        other => damaged(other),
    })
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("the 7z is damaged or incomplete ({cause})"), "download it again")
}
