//! The pipelines that are compiled in.

use std::sync::LazyLock;

use super::{Document, Pipeline};
use crate::body::Plan;
use crate::diagnostics::{Error, Result};
use crate::species::Foot;

const BUILT_IN: [(&str, &str); 3] = [
    ("as-fox", include_str!("../../pipelines/as-fox.toml")),
    ("fox-anatomy", include_str!("../../pipelines/fox-anatomy.toml")),
    ("fox-anatomy-planted", include_str!("../../pipelines/fox-anatomy-planted.toml")),
];

/// A file of clips and motions, parsed when it is first needed.
macro_rules! library {
    ($name:literal) => {{
        static PARSED: LazyLock<Pipeline> = LazyLock::new(|| {
            toml::from_str(include_str!(concat!("../../pipelines/", $name, ".toml"))).expect("a test parses it")
        });
        &*PARSED
    }};
}

/// The standard clips and their motions, and then what replaces some of them for such a body.
pub fn motions(plan: Plan) -> Vec<&'static Pipeline> {
    let strutting = || library!("motions-strutting");
    let own = match plan {
        Plan::Other | Plan::Walking(Foot::Toe) => vec![],
        Plan::Walking(Foot::Hoof) => vec![library!("motions-hoofed")],
        Plan::Walking(Foot::Flat) => vec![library!("motions-flat-footed")],
        Plan::Hopping => vec![library!("motions-hopping")],
        Plan::Crouching => vec![library!("motions-crouching")],
        Plan::Strutting => vec![strutting()],
        Plan::Waddling => vec![strutting(), library!("motions-waddling")],
        Plan::Sitting => vec![library!("motions-sitting")],
    };
    [library!("motion-library")].into_iter().chain(own).collect()
}

pub fn all() -> impl Iterator<Item = Document> {
    BUILT_IN.iter().map(|(name, text)| Document {
        file: format!("built-in {name}.toml"),
        text: (*text).into(),
        path: None,
    })
}

/// The one that was written for a download, of which `holds` tells whether it has a member.
pub fn recognising(holds: impl Fn(&str) -> bool) -> Option<Document> {
    all().find(|document| {
        let members = toml::from_str::<Pipeline>(&document.text).expect("a test parses it").source.recognise;
        !members.is_empty() && members.iter().all(|member| holds(member))
    })
}

pub fn named(name: &str) -> Result<Document> {
    let found = BUILT_IN.iter().zip(all()).find(|((known, _), _)| *known == name);
    found.map(|(_, document)| document).ok_or_else(|| Error::unknown("built-in pipeline", name, BUILT_IN.map(|b| b.0)))
}
