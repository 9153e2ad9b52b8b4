//! Puts a payload's files in a folder, safely.

use std::path::Path;

use crate::diagnostics::Result;
use crate::payload::File;

/// `files` is `Payload::into_files`: the record comes last.
pub fn write(_folder: &Path, _name: &str, _files: &[File]) -> Result<()> {
    todo!()
}
