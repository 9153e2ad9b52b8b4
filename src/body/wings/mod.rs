//! A bird's wings: its artist's if those are spread, or else a pair that is made for it.
//!
//! The mesh has them spread, so they are simplified and painted that way. Every clip but a flight has them folded.

mod made;
mod own;
mod planform;
mod plumage;
mod shape;
mod slices;
#[cfg(test)]
mod tests;
mod trunk;

use super::{Body, Plan, Role, chains};
use crate::clip_names;
use crate::diagnostics::Log;
use crate::math::{Quat, Vec3};
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::payload::skan::Sample;
use crate::species::Species;
use crate::texture::albedo::{Images, Palette};
use trunk::Trunk;

#[derive(Debug)]
pub struct Wings {
    /// Made wings are the last vertices of the mesh, and stay folded in takes.
    pub are_made: bool,
    pub soars: bool,
    /// What turns the trunk from standing to level flight.
    pub tipping: Quat,
    pub folding: Folding,
}

#[derive(Debug)]
pub struct Folding {
    /// In the order of their vertices.
    folds: Vec<Fold>,
    /// What turns the left and the right wing from how the mesh has them to level and straight out.
    pub levelling: [Quat; 2],
    /// From tip to tip, in centimetres.
    pub span: f32,
}

#[derive(Debug)]
struct Fold {
    vertex: u32,
    place: Vec3,
    /// Of its normal.
    turn: Quat,
}

pub struct Settings<'a> {
    pub species: Option<&'a Species>,
    /// Whether its own wings may be folded, and whether the mesh may gain new ones.
    pub may_fold: bool,
    pub may_make: bool,
}

/// Any animal but a bird that flies comes back as it is.
pub fn give(
    animal: &mut PlacedMesh,
    body: &mut Body,
    model: &Model,
    images: &Images,
    settings: &Settings,
    log: &mut Log,
) {
    if !body.plan.is_birds() {
        return;
    }
    let shape = settings.species.and_then(shape::of);
    let is_spread = !body.chain(Role::Wing).is_empty();
    // An artist who made it fly gave it wings, though the rest pose hides them.
    let has_flight = model.takes.iter().any(|take| clip_names::is_flight(&take.name));
    // One who made it walk too has settled how they lie on the ground.
    let is_complete = has_flight && model.takes.iter().any(|take| clip_names::is_locomotion(&take.name));
    let is_wanted =
        if is_spread { settings.may_fold && !is_complete } else { settings.may_make && shape.is_some() && !has_flight };
    let flies = shape.is_some() || settings.species.is_none();
    let Some(trunk) = (is_wanted && flies).then(|| Trunk::measure(animal, body)).flatten() else { return };
    let folding = match shape.filter(|_| !is_spread) {
        Some(shape) => made::add(animal, body, &trunk, shape, Palette::new(model, images, &Default::default())),
        None => own::fold(animal, body, &trunk),
    };
    let Some(folding) = folding else { return };
    match (body.plan, is_spread) {
        (Plan::Airborne, _) => {}
        (_, true) => log.note("its wings are folded in the clips that foxconv makes for the ground"),
        (_, false) => log.note("it was given wings to fly with, which are out of sight on the ground"),
    }
    animal.is_reshaped |= !folding.folds.is_empty();
    body.chains = chains::of(&body.skeleton);
    let soars = shape.is_some_and(|shape| shape.soars);
    body.wings = Some(Wings { are_made: !is_spread, soars, tipping: trunk.tipping, folding });
}

impl Wings {
    /// Where a `vertex` of a wing goes from its `spread` place. None for any other vertex.
    pub fn folded(&self, vertex: u32, spread: Sample) -> Option<Sample> {
        let folds = &self.folding.folds;
        let Fold { place, turn, .. } = folds[folds.binary_search_by_key(&vertex, |fold| fold.vertex).ok()?];
        Some(Sample { position: place, normal: turn * spread.normal })
    }
}

impl Body {
    /// If its artist modelled them spread.
    pub fn own_wings(&self) -> Option<&Wings> {
        self.wings.as_ref().filter(|wings| !wings.are_made)
    }

    /// How many of the mesh's vertices are the download's. They come first.
    pub fn modelled_vertices(&self, animal: &PlacedMesh) -> usize {
        let made = self.wings.as_ref().filter(|wings| wings.are_made);
        animal.positions.len() - made.map_or(0, |wings| wings.folding.folds.len())
    }
}
