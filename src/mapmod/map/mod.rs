//! Homes on a map, from either of two files: the game's own `custom-map.json`, or a map declaration.

mod custom;
mod declared;

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

pub use custom::{MOST_HABITATS, MOST_SEED, Wishes};
pub use declared::ZoneIds;

use super::{Package, json};
use crate::diagnostics::Result;

/// The game's limits.
const LEAST_RADIUS_CM: i64 = 100;
const MOST_RADIUS_CM: i64 = 10_000;

/// In the game's map centimetres.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Spot {
    x: i64,
    y: i64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Circle {
    #[serde(flatten)]
    centre: Spot,
    radius: i64,
}

#[derive(Debug, Serialize)]
pub struct Habitat {
    forest: Circle,
    meadow: Circle,
    /// The forest side first.
    crossing: [Spot; 2],
}

pub struct MapFile<'a> {
    path: &'a Path,
    document: Value,
}

impl<'a> MapFile<'a> {
    pub fn read(path: &'a Path) -> Result<Self> {
        Ok(Self { path, document: json::read(path)? })
    }

    /// Whether it is a `custom-map.json`.
    pub fn is_the_games(&self) -> bool {
        self.document["format"]["name"] == custom::FORMAT
    }

    /// One line for each fault, with its JSON path, and what there is to say of a file without any.
    /// A `custom-map.json` is also held to the `packages` of its mods.
    pub fn check(&self, packages: &[&Package]) -> Result<(Vec<String>, Option<String>)> {
        let verdict = match self.is_the_games() {
            true => custom::check(&self.document).map(|(mut faults, remark)| {
                faults.extend(packages.iter().flat_map(|package| custom::mismatches(&self.document, package)));
                (faults, Some(remark))
            }),
            false => declared::check(&self.document).map(|faults| (faults, None)),
        };
        verdict.map_err(|error| error.in_file(self.path.display()))
    }

    /// Habitats among the trees and slopes of a `custom-map.json`, and warnings about them.
    pub fn propose(&self, wishes: &Wishes) -> Result<(Vec<Habitat>, Vec<String>)> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        custom::propose(&self.document, folder, wishes).map_err(|error| error.in_file(self.path.display()))
    }

    /// The habitat in these zones of a declaration, and warnings about it.
    pub fn habitat_in(&self, ids: &ZoneIds) -> Result<(Vec<Habitat>, Vec<String>)> {
        let found = declared::habitat(&self.document, ids).map_err(|error| error.in_file(self.path.display()));
        found.map(|(habitat, warnings)| (vec![habitat], warnings))
    }
}
