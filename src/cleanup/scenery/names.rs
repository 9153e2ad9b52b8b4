//! What the artist's names say of each piece.

use crate::model::PartNames;
use crate::species::{self, Evidence};
use crate::words::{has_word, says, words};

const SCENERY: [&str; 33] = [
    "ground",
    "floor",
    "terrain",
    "plinth",
    "pedestal",
    "podium",
    "platform",
    "backdrop",
    "background",
    "sky",
    "skybox",
    "skydome",
    "tree",
    "bush",
    "branch",
    "twig",
    "rock",
    "stone",
    "pebble",
    "boulder",
    "cliff",
    "grass",
    "plant",
    "fern",
    "flower",
    "mushroom",
    "log",
    "stump",
    "perch",
    "fence",
    "wall",
    "iceberg",
    "foliage",
];
/// Rigify's and Auto-Rig Pro's, as in `WGT-spine` and `cs_foot`.
const WIDGET_PREFIXES: [&str; 3] = ["WGT-", "WGT_", "cs_"];
/// A rock dove's body and a tree frog's eye are no scenery.
const ANATOMY: [&str; 16] = [
    "body", "head", "leg", "foot", "feet", "paw", "hoof", "tail", "wing", "ear", "eye", "horn", "antler", "fur",
    "skin", "shell",
];

pub fn is_scenery(names: &PartNames) -> bool {
    // Sketchfab adds the material's name to the mesh's, and a statue is often made of `Stone`.
    let own = [&names.mesh, &names.node].map(|name| match name.rfind(&format!("_{}", names.material)) {
        Some(at) if !names.material.is_empty() => &name[..at],
        _ => name,
    });
    let words = words(&own.join(" "));
    has_word(&words, &SCENERY) && !has_word(&words, &ANATOMY) && !names_animal(own.to_vec())
}

pub fn is_animal(names: &PartNames) -> bool {
    names_animal(vec![&names.mesh, &names.node]) || says(&names.mesh, &ANATOMY) || says(&names.material, &ANATOMY)
}

pub fn is_widget(names: &PartNames) -> bool {
    [&names.mesh, &names.node].iter().any(|name| WIDGET_PREFIXES.iter().any(|prefix| name.starts_with(prefix)))
}

fn names_animal(parts: Vec<&str>) -> bool {
    species::find(&Evidence { parts, ..Evidence::default() }).is_some()
}
