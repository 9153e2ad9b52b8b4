//! The workbench's two pages. They hold no text of the user's: their scripts ask for it.

use crate::preview::{DOM_SCRIPT, Extension, STYLE};
use crate::species;

const BENCH_STYLE: &str = include_str!("page/bench.css");

const HOME_SCRIPT: &str = concat!(
    include_str!("page/file.js"),
    include_str!("page/fields.js"),
    include_str!("page/drop.js"),
    include_str!("page/home.js"),
);

const ANIMAL: Extension = Extension {
    tabs: include_str!("page/tabs.html"),
    panels: include_str!("page/panels.html"),
    style: BENCH_STYLE,
    script: concat!(
        include_str!("page/file.js"),
        include_str!("page/fields.js"),
        include_str!("page/drop.js"),
        include_str!("page/cures.js"),
        include_str!("page/kind.js"),
        include_str!("page/coat.js"),
        include_str!("page/parts.js"),
        include_str!("page/clips.js"),
        include_str!("page/joints.js"),
        include_str!("page/animal.js"),
    ),
};

pub fn home() -> String {
    include_str!("page/home.html")
        .replace("/*STYLE*/", &[STYLE, BENCH_STYLE].concat())
        .replace("/*SCRIPT*/", &[DOM_SCRIPT, HOME_SCRIPT].concat())
}

pub fn animal(is_in_mod: bool) -> String {
    let mut species = Vec::from_iter(species::names());
    species.sort_unstable();
    ANIMAL.page().replace("/*DATA*/", &serde_json::json!({ "species": species, "is_in_mod": is_in_mod }).to_string())
}
