//! From a model to an animal that stands at the origin, facing +X, without the parts that a game has no use for.

mod cracks;
mod doubled;
pub mod gather;
mod herd;
mod hull;
pub mod materials;
pub mod place;
mod plinth;
pub mod rest;
mod sides;
mod stand_ins;
pub mod strip;
mod survey;
pub mod thin;
mod visibility;
