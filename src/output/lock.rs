//! One writer to a folder at a time.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::patiently;

pub const FILE_NAME: &str = ".foxconv-lock";

/// Windows cannot lock a folder, so this locks an empty file in it, and deletes that file when dropped.
/// The system releases the lock of a killed process.
pub struct FolderLock {
    path: PathBuf,
    file: File,
}

impl FolderLock {
    /// Waits until no other run holds the folder.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        const MOST_WAITS: usize = 10_000;
        let path = folder.join(FILE_NAME);
        for _ in 0..MOST_WAITS {
            let file = patiently(|| File::options().write(true).create(true).truncate(false).open(&path))?;
            match file.lock() {
                // Some network drives have no locks. Writing there unguarded is better than not writing.
                Err(error) if error.kind() != io::ErrorKind::Unsupported => return Err(error),
                _ if file.metadata()?.len() == 0 && path.exists() => return Ok(Self { path, file }),
                _ => {}
            }
        }
        Err(io::Error::other(format!("{FILE_NAME} is not foxconv's own empty file; delete it")))
    }
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        // A run that is waiting on the deleted file would share the folder with one that makes a new file.
        // Its length tells the waiting run to start again.
        if fs::remove_file(&self.path).is_ok() {
            let _ = self.file.set_len(1);
        }
    }
}
