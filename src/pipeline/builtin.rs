//! The pipelines that are compiled in.

use std::sync::LazyLock;

use super::{Document, Pipeline};
use crate::diagnostics::{Error, Result};

const BUILT_IN: [(&str, &str); 1] = [("fox-anatomy", include_str!("../../pipelines/fox-anatomy.toml"))];

/// The nine standard clips and their motions, for any proportions.
pub static LIBRARY: LazyLock<Pipeline> =
    LazyLock::new(|| toml::from_str(include_str!("../../pipelines/motion-library.toml")).expect("a test parses it"));

pub fn all() -> impl Iterator<Item = Document> {
    BUILT_IN.iter().map(|(name, text)| Document { file: format!("built-in {name}.toml"), text: (*text).into() })
}

pub fn named(name: &str) -> Result<Document> {
    let found = BUILT_IN.iter().zip(all()).find(|((known, _), _)| *known == name);
    found.map(|(_, document)| document).ok_or_else(|| Error::unknown("built-in pipeline", name, BUILT_IN.map(|b| b.0)))
}
