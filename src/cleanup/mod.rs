//! From a model to one mesh of the animal alone, without the parts that a game has no use for.

mod clear;
mod cracks;
mod cut;
mod doubled;
pub mod gather;
mod half;
mod herd;
mod hidden;
mod hull;
mod lining;
pub mod materials;
mod mound;
mod patches;
mod plinth;
mod scene;
mod scenery;
mod sides;
mod stand_ins;
pub mod strip;
#[cfg(test)]
mod tests;
pub mod thin;
mod visibility;
mod webbing;
mod winding;
