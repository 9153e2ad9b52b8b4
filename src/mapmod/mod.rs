//! From payloads to a playable mod, and a home for it on a map.

mod dependencies;
mod json;
mod keys;
mod light;
mod manifest;
mod map;
mod package;
mod packing;
mod project;
mod rehearsal;
mod roster;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub use manifest::{FIRST_VERSION, parse_id};
pub use map::{MOST_HABITATS, MOST_SEED, MapFile, Wishes, ZoneIds};
pub use package::{Package, read_package};
pub use packing::{Change, Packed, Report, Request, is_project, pack};
pub use project::{Addition, Building, Project};
pub use rehearsal::Rehearsal;

/// The most animals that the game shows on a map, of all its mods together.
pub const MOST_ANIMALS: u8 = 16;

/// Files by their path within a mod.
type Contents = BTreeMap<String, Vec<u8>>;
