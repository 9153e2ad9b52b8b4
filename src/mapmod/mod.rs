//! From payloads to a playable mod, and a home for it on a map.

mod credits;
mod json;
mod ledger;
mod manifest;
mod map;
mod package;
mod project;
mod roster;
mod save;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use manifest::{FIRST_VERSION, parse_id};
pub use map::{ZoneIds, habitat};
pub use project::{Request, is_project, pack};
#[allow(unused_imports, reason = "for `foxconv check`")]
pub use {map::check_map, package::check_package};

/// The most animals that a map may ask of one mod.
pub const MOST_ANIMALS: u8 = 8;

/// Files by their path within a mod.
type Contents = BTreeMap<String, Vec<u8>>;
