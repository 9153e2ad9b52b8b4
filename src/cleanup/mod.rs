//! From a model to one mesh of the animal alone, without the parts that a game has no use for.

mod cracks;
mod doubled;
pub mod gather;
mod herd;
mod hull;
pub mod materials;
mod plinth;
mod sides;
mod stand_ins;
pub mod strip;
pub mod thin;
mod visibility;
