//! Pixels: reading a model's images, resizing, and writing PNGs that the game accepts.

pub mod albedo;
pub mod dye;
pub mod gamma;
pub mod png;
pub mod resize;
pub mod snow;
pub mod spread;
