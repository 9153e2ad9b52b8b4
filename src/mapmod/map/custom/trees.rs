//! Where a map's trees stand, in centimetres.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::{BUILD_IT, CM_PER_METRE, read_file};
use crate::diagnostics::{Error, Result};
use crate::mapmod::manifest;

/// Where `skieomod build` puts the trees that it grows.
const GROWN: &str = "Vegetation/Generated/forest.skxy";

/// As the game's tool chooses: grown trees, or else those placed by hand, or else a finished forest among the assets.
pub fn read(map: &Value, folder: &Path) -> Result<Vec<[f64; 2]>> {
    let vegetation = &map["build"]["vegetation"];
    let (file, decode): (_, fn(&[u8]) -> Result<_>) =
        if vegetation.is_object() && vegetation["trees"]["enabled"] != false {
            (GROWN, from_skxy)
        } else if let Some(file) = map["build"]["forest"]["file"].as_str() {
            (file, from_json)
        } else if let Some(file) = manifest::strings(&map["content"]["assets"]).find(|file| file.ends_with(".skxy")) {
            (file, from_skxy)
        } else {
            return Ok(Vec::new());
        };
    decode(&read_file(folder, file)?).map_err(|error| error.in_file(folder.join(file).display()))
}

fn from_json(bytes: &[u8]) -> Result<Vec<[f64; 2]>> {
    #[derive(Deserialize)]
    struct Tree {
        x: f64,
        y: f64,
    }
    let trees: Vec<Tree> = serde_json::from_str(&crate::text::lossy(bytes)).map_err(|error| {
        Error::new(format!("not a list of trees: {error}"), "write each as {\"x\": 10, \"y\": -20}")
    })?;
    Ok(trees.iter().map(|tree| [tree.x, tree.y].map(|metres| metres * CM_PER_METRE)).collect())
}

/// `SKXY`, the version and the count, and then pairs of floats.
fn from_skxy(bytes: &[u8]) -> Result<Vec<[f64; 2]>> {
    match bytes.as_chunks::<4>() {
        ([[b'S', b'K', b'X', b'Y'], [1, 0, 0, 0], count, numbers @ ..], [])
            if numbers.len() as u64 == 2 * u64::from(u32::from_le_bytes(*count)) =>
        {
            Ok(numbers.as_chunks::<2>().0.iter().map(|tree| tree.map(|n| f32::from_le_bytes(n).into())).collect())
        }
        _ => Err(Error::new("not a whole forest of SKXY version 1", BUILD_IT)),
    }
}
