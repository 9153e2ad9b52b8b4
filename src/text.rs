//! Bytes as text: UTF-8, or UTF-16 after a byte-order mark, as Windows editors save it.

use std::borrow::Cow;
use std::path::Path;

use crate::diagnostics::{Error, Result};

/// For a download's own files, in which a stray byte is no reason to stop.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// For a file that the user wrote.
pub fn read(path: &Path) -> Result<String> {
    let bytes = std::fs::read(path).map_err(|error| Error::io(path, "read it", &error))?;
    let (text, _, is_garbled) = encoding_rs::UTF_8.decode(&bytes);
    if is_garbled {
        return Err(Error::new("it is not UTF-8 text", "save it with the encoding UTF-8").in_file(path.display()));
    }
    Ok(text.into_owned())
}
