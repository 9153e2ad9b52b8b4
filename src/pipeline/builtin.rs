//! The pipelines that are compiled in.

use super::{Document, Pipeline};
use crate::diagnostics::{Error, Result};

const BUILT_IN: [(&str, &str); 3] = [
    ("as-fox", include_str!("../../pipelines/as-fox.toml")),
    ("fox-anatomy", include_str!("../../pipelines/fox-anatomy.toml")),
    ("fox-anatomy-planted", include_str!("../../pipelines/fox-anatomy-planted.toml")),
];

pub fn all() -> impl Iterator<Item = Document> {
    BUILT_IN.iter().map(|(name, text)| Document {
        file: format!("built-in {name}.toml"),
        text: (*text).into(),
        path: None,
    })
}

/// The one that was written for a download, of which `holds` tells whether it has a member.
pub fn recognising(holds: impl Fn(&str) -> bool) -> Option<Document> {
    named(name_recognising(holds)?).ok()
}

pub fn name_recognising(holds: impl Fn(&str) -> bool) -> Option<&'static str> {
    BUILT_IN.into_iter().find_map(|(name, text)| {
        let members = toml::from_str::<Pipeline>(text).expect("a test parses it").source.recognise;
        (!members.is_empty() && members.iter().all(|member| holds(member))).then_some(name)
    })
}

pub fn named(name: &str) -> Result<Document> {
    let found = BUILT_IN.iter().zip(all()).find(|((known, _), _)| *known == name);
    found.map(|(_, document)| document).ok_or_else(|| Error::unknown("built-in pipeline", name, BUILT_IN.map(|b| b.0)))
}
