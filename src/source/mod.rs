//! An input (zip, nested zip, folder or loose file) as named bytes. The only place that reads a download.

use std::path::Path;

use crate::diagnostics::Result;

/// Shared between threads; members are read, and unpacked, only when asked for.
pub struct Source {}

impl Source {
    /// `root` widens the folder that a loose file's references may reach.
    pub fn open(_path: &Path, _root: Option<&Path>) -> Result<Self> {
        todo!()
    }

    /// The exact name of the member that a pipeline or a model means by `name`.
    pub fn find(&self, _name: &str) -> Option<String> {
        todo!()
    }

    /// Every member's name, sorted.
    pub fn names(&self) -> Vec<String> {
        todo!()
    }

    pub fn read(&self, _member: &str) -> Result<Vec<u8>> {
        todo!()
    }

    /// The SHA-256 of the zip or the loose file; for a folder, of its members' names and digests.
    pub fn sha256(&self) -> Result<String> {
        todo!()
    }

    /// Name and SHA-256 of each file on disk that has been read so far, sorted by name.
    pub fn digests(&self) -> Result<Vec<(String, String)>> {
        todo!()
    }
}
