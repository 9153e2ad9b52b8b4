//! One writer to a folder at a time.

use std::fs::File;
use std::io;
use std::path::Path;

pub const FILE_NAME: &str = ".foxconv-lock";

/// An empty file in the folder, which goes when this is dropped. The system releases the lock of a killed process.
pub struct FolderLock {
    #[cfg_attr(windows, expect(dead_code, reason = "closing it is all that is needed"))]
    file: File,
    #[cfg(not(windows))]
    path: std::path::PathBuf,
}

/// Windows lets one program have a file to itself, and deletes it for that program as it lets go.
#[cfg(windows)]
impl FolderLock {
    /// Waits until no other run holds the folder.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        use std::os::windows::fs::OpenOptionsExt;
        use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

        let mut options = File::options();
        options.write(true).create(true).truncate(false).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        loop {
            // A file that is on its way out is refused for a moment, just as a forbidden one is for good.
            let attempt = super::patiently(|| match options.open(folder.join(FILE_NAME)) {
                Err(error) if error.raw_os_error() == Some(super::SHARING_VIOLATION) => Ok(None),
                outcome => outcome.map(Some),
            });
            match attempt? {
                Some(file) => return Ok(Self { file }),
                None => std::thread::sleep(std::time::Duration::from_millis(10)),
            }
        }
    }
}

#[cfg(not(windows))]
impl FolderLock {
    /// Waits until no other run holds the folder.
    pub fn acquire(folder: &Path) -> io::Result<Self> {
        const MOST_WAITS: usize = 10_000;
        let path = folder.join(FILE_NAME);
        for _ in 0..MOST_WAITS {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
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

#[cfg(not(windows))]
impl Drop for FolderLock {
    fn drop(&mut self) {
        // A run that is waiting on the deleted file would share the folder with one that makes a new file.
        // Its length tells the waiting run to start again.
        if std::fs::remove_file(&self.path).is_ok() {
            let _ = self.file.set_len(1);
        }
    }
}
