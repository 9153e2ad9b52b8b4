//! What was read from disk, and whether it is still the same.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::name::{self, Kind};
use super::{Shape, Source, locked};
use crate::diagnostics::{Error, Result};
use crate::payload::{digest, file_digest, hex};

/// Stands for the digest of a file that the model named and that was not there.
const MISSING: &str = "missing";

impl Source {
    /// The SHA-256 of the zip or the loose file; for a folder, of its members' names and digests.
    pub fn sha256(&self) -> Result<String> {
        if let Shape::Zip(file) | Shape::Loose(file) = &self.shape {
            return self.digest(&file.name);
        }
        let mut hasher = Sha256::new();
        // A pipeline kept in the folder must be able to pin the folder, so it does not count.
        for name in self.members.keys().filter(|name| is_pinned(name) && self.on_disk(name).is_some()) {
            hasher.update(format!("{}  {name}\n", self.digest(name)?));
        }
        Ok(hex(&hasher.finalize()))
    }

    /// Name and SHA-256 of each file on disk that has been read so far, sorted by name.
    /// A file that the model looked for in vain has the word `missing` for a digest.
    pub fn digests(&self) -> Result<Vec<(String, String)>> {
        let consulted = locked(&self.consulted).clone();
        let digest = |name: &str, found| if found { self.digest(name) } else { Ok(MISSING.into()) };
        consulted.into_iter().map(|(name, found)| digest(&name, found).map(|digest| (name, digest))).collect()
    }

    /// A digest of the names and model sizes that an import chooses among. It reads no file.
    pub fn offer(&self) -> String {
        let mut hasher = Sha256::new();
        for (name, member) in self.members.iter().filter(|(name, _)| can_matter(name)) {
            let size = if matches!(name::kind(name), Kind::Model(_) | Kind::SideFile) { member.size } else { 0 };
            hasher.update(format!("{size} {name}\n"));
        }
        hex(&hasher.finalize())
    }

    /// Whether an earlier run's `digests` still hold. If `offer` is the same too, an import would give the same model.
    pub fn unchanged(&self, recorded: &BTreeMap<String, String>) -> bool {
        let covers_input = match &self.shape {
            Shape::Zip(file) | Shape::Loose(file) => recorded.contains_key(&file.name),
            Shape::Folder => !recorded.is_empty(),
        };
        covers_input
            && recorded.iter().all(|(name, digest)| match digest.as_str() {
                MISSING => self.still_lacks(name),
                _ => self.digest(name).is_ok_and(|now| now == *digest),
            })
    }

    /// Keeps the digest of the very bytes that were read, so that a file is not read again to be hashed.
    pub(super) fn remember(&self, name: &str, bytes: &[u8]) {
        if !locked(&self.hashes).contains_key(name) {
            let digest = digest(bytes);
            locked(&self.hashes).insert(name.to_owned(), digest);
        }
    }

    fn digest(&self, name: &str) -> Result<String> {
        // Held while hashing, so that a second caller waits for the answer instead of repeating the work.
        let mut hashes = locked(&self.hashes);
        if !hashes.contains_key(name) {
            let path = self.on_disk(name).ok_or_else(|| self.absent(name))?;
            hashes.insert(name.to_owned(), file_digest(&path).map_err(|error| Error::io(&path, "read it", &error))?);
        }
        Ok(hashes[name].clone())
    }
}

/// Pipelines pin a folder's digest, so the kinds of file that it covers cannot grow with those that foxconv reads.
fn is_pinned(name: &str) -> bool {
    can_matter(name) && !["jfif", "dds", "tif", "tiff", "psd"].contains(&name::extension(name).as_str())
}

fn can_matter(name: &str) -> bool {
    name::kind(name) != Kind::Other
}
