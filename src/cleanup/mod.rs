//! From a model to one mesh of the animal alone, without the parts that a game has no use for.

mod clear;
mod cracks;
mod cut;
mod doubled;
mod gather;
mod half;
mod herd;
mod hidden;
mod hull;
mod lining;
pub mod materials;
mod mound;
mod patches;
mod plinth;
mod remnants;
mod scene;
mod scenery;
mod sides;
mod stand_ins;
mod stitches;
pub mod strip;
#[cfg(test)]
mod tests;
mod thin;
mod visibility;
mod webbing;
mod winding;

use indexmap::IndexMap;

use crate::diagnostics::{Log, Result};
use crate::mesh::Mesh;
use crate::model::Model;
use crate::pipeline::{Direction, MaterialKeys, PartKeys, SectionKeys};
use crate::texture::albedo::Images;
pub use clear::Cards;
use strip::Found;

/// As a share of the vertices. Fewer torn points are slips of the artist's brush.
const TORN_SKIN: f32 = 0.01;

pub struct Settings<'a> {
    pub parts: &'a PartKeys,
    pub sections: &'a [SectionKeys],
    pub materials: &'a IndexMap<String, MaterialKeys>,
    pub node_transforms: bool,
    pub up: Option<Direction>,
}

pub struct Cleaned {
    pub mesh: Mesh,
    pub found: Found,
    /// Whether anything was left out.
    pub is_stripped: bool,
    /// Whether its weights were made on a skin in pieces. They are then too rough for any but the artist's own takes.
    pub has_torn_skin: bool,
    pub guesses: Guesses,
    pub cards: Option<Cards>,
}

pub struct Guesses {
    /// The names of the parts that went, the pipeline's own among them.
    pub drop: Vec<String>,
    pub animal: Option<usize>,
}

/// An export `is_clean` already, and is only assembled.
pub fn clean(
    model: &mut Model,
    is_clean: bool,
    images: &Images,
    settings: &Settings,
    log: &mut Log,
) -> Result<Cleaned> {
    // These keys pick parts by names that gathering would lose.
    if settings.sections.is_empty() && settings.parts.keep.is_empty() {
        gather::gather(model);
    }
    thin::thin(model);
    let mut mesh = Mesh::assemble(model);
    let whole = mesh.triangles.len();
    let mut cards = None;
    let torn = if settings.sections.is_empty() && !is_clean { stitches::close(&mut mesh) } else { 0 };
    let has_torn_skin = torn as f32 > TORN_SKIN * mesh.parts.len() as f32;
    if has_torn_skin {
        log.note("its own skeleton pulled its seams open, so they were mended");
    }
    // Declared sections are taken as they are, vertex for vertex.
    let (mesh, parts, found) = match settings.sections {
        [] if !is_clean => strip::strip(mesh.welded(), model, images, settings, &mut cards, log)?,
        [] => (mesh.welded(), settings.parts.clone(), Found::Free),
        _ => (mesh, settings.parts.clone(), Found::Free),
    };
    materials::warn_of_missing_images(model, &mesh, log);
    let is_stripped = mesh.triangles.len() < whole || !model.skipped.is_empty();
    Ok(Cleaned {
        mesh,
        found,
        is_stripped,
        has_torn_skin,
        cards,
        guesses: Guesses { drop: parts.drop, animal: parts.animal },
    })
}
