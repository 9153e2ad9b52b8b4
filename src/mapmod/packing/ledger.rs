//! What `pack` last wrote into a project, by which the next one tells its own files from the modder's.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::diagnostics::Result;
use crate::mapmod::json::pretty;
use crate::output::write_file;
use crate::payload::digest;

const FILE: &str = ".foxconv-packed.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Ledger {
    /// The SHA-256 of each file, by its path within the project.
    files: BTreeMap<String, String>,
    /// Each animal's credits, as its payload gave them.
    pub credits: BTreeMap<String, String>,
}

pub fn plain_text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace("\r\n", "\n")
}

impl Ledger {
    /// One that is missing or damaged vouches for no file.
    pub fn read(folder: &Path) -> Self {
        std::fs::read(folder.join(FILE)).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }

    pub fn save(&self, folder: &Path) -> Result<()> {
        write_file(&folder.join(FILE), pretty(self).as_bytes())
    }

    pub fn vouches_for(&self, file: &str, bytes: &[u8]) -> bool {
        self.files.get(file).is_some_and(|recorded| *recorded == digest(bytes))
    }

    /// Git on Windows changes line ends, which is no edit.
    pub fn vouches_for_text(&self, file: &str, bytes: &[u8]) -> bool {
        self.vouches_for(file, plain_text(bytes).as_bytes())
    }

    pub fn knows(&self, file: &str) -> bool {
        self.files.contains_key(file)
    }

    pub fn enter(&mut self, file: &str, bytes: &[u8]) {
        self.files.insert(file.into(), digest(bytes));
    }

    pub fn forget(&mut self, file: &str) {
        self.files.remove(file);
    }
}
