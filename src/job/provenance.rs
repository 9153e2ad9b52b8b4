//! Whether the download at hand is the one that the pipeline was written for.

use std::path::Path;

use super::Job;
use crate::diagnostics::{Error, Log, Result};
use crate::pipeline::lineage::WrittenFor;
use crate::source::name;

/// The keys that state a fact about one download.
const FACTS: [&str; 5] = ["credits.title", "credits.author", "credits.url", "credits.licence", "species"];

fn is_same(written: &str, sha256: &str) -> bool {
    written.trim().eq_ignore_ascii_case(sha256)
}

impl Job {
    /// Refuses a source that is not the pinned one.
    pub fn check_digest(&self, sha256: &str, log: &mut Log) -> Result<()> {
        let differs = |written: &Option<String>| written.as_ref().is_some_and(|written| !is_same(written, sha256));
        if differs(&self.pipeline.source.sha256) {
            let cause = format!("the source is not the pinned one: its SHA-256 is {sha256}");
            return Err(Error::new(cause, "get the file that was pinned, or pin this one").at_key("source.sha256"));
        }
        if differs(&self.pipeline.source.known_sha256) {
            log.note("this is not the very file that the pipeline was written for (its SHA-256 differs), so look at the result");
        }
        Ok(())
    }

    /// Whether the pipeline says that it was written for the download with this digest.
    pub fn vouches_for(&self, sha256: &str) -> bool {
        let source = &self.pipeline.source;
        [&source.known_sha256, &source.sha256].into_iter().flatten().any(|written| is_same(written, sha256))
    }

    /// The facts that were written down about another download than the one with this digest.
    pub fn foreign_keys(&self, sha256: &str) -> Vec<&'static str> {
        let own_name = self.source_path.file_name().map(|own| name::folded(&own.to_string_lossy()));
        let is_other = |written_for: WrittenFor| match (written_for.sha256, written_for.file) {
            (Some(known), _) => !is_same(known, sha256),
            (None, Some(file)) => {
                let written =
                    Path::new(&file.replace('\\', "/")).file_name().map(|it| name::folded(&it.to_string_lossy()));
                written.zip(own_name.as_ref()).is_some_and(|(written, own)| written != *own)
            }
            (None, None) => false,
        };
        let is_foreign = |key: &&str| !self.vouches_for(sha256) && self.lineage.written_for(key).is_some_and(is_other);
        let is_option = |key: &&str| *key == "species" && self.is_species_chosen;
        FACTS.into_iter().filter(|key| is_foreign(key) && !is_option(key)).collect()
    }

    /// A built-in pipeline knows its download by what that holds, so its facts outlast a new zip.
    pub fn is_built_in(&self, key: &str) -> bool {
        self.lineage.written_for(key).is_some_and(|written_for| written_for.is_built_in)
    }
}
