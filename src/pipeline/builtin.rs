//! The pipelines that are compiled in.

use std::sync::LazyLock;

use super::{Document, Pipeline};
use crate::diagnostics::{Error, Result};
use crate::species::Foot;

const BUILT_IN: [(&str, &str); 1] = [("fox-anatomy", include_str!("../../pipelines/fox-anatomy.toml"))];

fn library(text: &str) -> Pipeline {
    toml::from_str(text).expect("a test parses it")
}

/// The standard clips and their motions, and then what replaces some of them for an animal with such feet.
pub fn motions(foot: Foot) -> Vec<&'static Pipeline> {
    static ALL: LazyLock<Pipeline> = LazyLock::new(|| library(include_str!("../../pipelines/motion-library.toml")));
    static HOOFED: LazyLock<Pipeline> = LazyLock::new(|| library(include_str!("../../pipelines/motions-hoofed.toml")));
    static FLAT: LazyLock<Pipeline> =
        LazyLock::new(|| library(include_str!("../../pipelines/motions-flat-footed.toml")));
    match foot {
        Foot::Toe => vec![&ALL],
        Foot::Hoof => vec![&ALL, &HOOFED],
        Foot::Flat => vec![&ALL, &FLAT],
    }
}

pub fn all() -> impl Iterator<Item = Document> {
    BUILT_IN.iter().map(|(name, text)| Document { file: format!("built-in {name}.toml"), text: (*text).into() })
}

pub fn named(name: &str) -> Result<Document> {
    let found = BUILT_IN.iter().zip(all()).find(|((known, _), _)| *known == name);
    found.map(|(_, document)| document).ok_or_else(|| Error::unknown("built-in pipeline", name, BUILT_IN.map(|b| b.0)))
}
