//! `<name>-credits.txt`: who made the model, on what terms, and what was changed.

use crate::diagnostics::{Log, printable};
use crate::model::Credits;
use crate::pipeline::{CreditKeys, words};

/// The pipeline's credits, filled in from the download's `own`. With `another_source`, the pipeline's credits are those of some other file.
pub fn settle(given: &CreditKeys, own: &Credits, another_source: bool, log: &mut Log) -> CreditKeys {
    let mut keys = given.clone();
    if another_source && *own != Credits::default() {
        keys = CreditKeys { also: keys.also.take(), ..CreditKeys::default() };
    }
    for (key, own) in [
        (&mut keys.title, &own.title),
        (&mut keys.author, &own.author),
        (&mut keys.url, &own.url),
        (&mut keys.licence, &own.licence),
    ] {
        *key = key.take().filter(|given| !given.trim().is_empty()).or(own.clone());
    }
    match &keys.licence {
        None => {
            log.warn("credits.licence", "the licence is unknown: make sure that you may change and share this model")
        }
        Some(licence) if keys.licence == own.licence && forbids_derivatives(licence) => {
            log.warn(
                "credits.licence",
                format!("the licence ({licence}) does not let you share a changed model: ask its author first"),
            );
        }
        Some(_) => {}
    }
    keys
}

fn forbids_derivatives(licence: &str) -> bool {
    let words = words(licence);
    let joined = words.concat();
    words.iter().any(|word| word == "nd")
        || ["noderiv", "sketchfabstandard", "editorial", "allrightsreserved"].iter().any(|mark| joined.contains(mark))
}

/// What a conversion did to the model, which its licence may require to be told.
pub struct Changes {
    pub stripped: bool,
    pub simplified: bool,
    pub resampled: bool,
    pub animated: bool,
    pub snow: bool,
}

pub fn text(name: &str, keys: &CreditKeys, made: &Changes) -> String {
    let line = |label: &str, value: Option<&str>| {
        value.map(|value| format!("{label}{}\n", printable(value))).unwrap_or_default()
    };
    let changes = [
        (true, "turned, scaled and converted to baked vertex frames"),
        (made.stripped, "parts removed"),
        (made.simplified, "mesh simplified"),
        (made.resampled, "animations resampled"),
        (made.animated, "a rig and animations added"),
        (true, "textures resized or merged"),
        (made.snow, "snow coats added"),
    ];
    let changes: Vec<&str> = changes.iter().filter(|change| change.0).map(|change| change.1).collect();
    [
        line("Title: ", keys.title.as_deref().or(Some(name))),
        line("Author: ", keys.author.as_deref().or(Some("unknown"))),
        line("Source: ", keys.url.as_deref()),
        line("Licence: ", keys.licence.as_deref().or(Some("unknown"))),
        line("", keys.also.as_deref()),
        line("Changes, made with foxconv: ", Some(&changes.join("; "))),
    ]
    .concat()
}
