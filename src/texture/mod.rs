//! Pixels: reading a model's images, resizing, and writing PNGs that the game accepts.

pub mod albedo;
pub mod dye;
pub mod gamma;
pub mod nearby;
pub mod png;
pub mod repainted;
pub mod resize;
pub mod retouch;
pub mod snow;
pub mod spread;
pub mod unwrap;
