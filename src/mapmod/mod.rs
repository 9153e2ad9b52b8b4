//! From payloads to a playable mod, and a home for it on a map.

mod dependencies;
mod json;
mod manifest;
mod map;
mod package;
mod project;
mod roster;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use manifest::{FIRST_VERSION, parse_id};
pub use map::{MOST_HABITATS, MOST_SEED, MapFile, Wishes, ZoneIds};
pub use package::check_package;
pub use project::{Request, is_project, pack};

/// The most animals that the game shows on a map, of all its mods together.
pub const MOST_ANIMALS: u8 = 16;

/// Files by their path within a mod.
type Contents = BTreeMap<String, Vec<u8>>;
