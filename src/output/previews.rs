//! Writes previews, and removes those that no longer show their payload.

use std::fs;
use std::path::Path;

use super::{SetAside, patiently, replace_file, seal, set_aside};
use crate::diagnostics::{Error, Result};

/// Writes a page or a sheet as `file` within `folder`.
pub fn write_preview(folder: &Path, file: &Path, bytes: &[u8]) -> Result<Option<SetAside>> {
    replace_file(folder, file, &seal::sealed(bytes), seal::is_intact)
}

pub fn remove_preview(folder: &Path, file: &Path) -> Result<Option<SetAside>> {
    let path = folder.join(file);
    match fs::read(&path) {
        Err(_) => Ok(None),
        Ok(bytes) if !seal::is_intact(&bytes) => set_aside(folder, file).map(Some),
        Ok(_) => {
            patiently(|| fs::remove_file(&path)).map(|()| None).map_err(|error| Error::io(&path, "remove it", &error))
        }
    }
}
