//! Turns a downloaded 3D animal into a payload for the ski game Ski-E-O!
#![allow(dead_code)]

#[doc(hidden)]
pub mod cli;
mod contain;
mod diagnostics;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod import;
mod mapmod;
mod math;
mod model;
mod output;
mod payload;
mod picture;
mod preview;
mod raster;
mod source;

pub use diagnostics::{Error, Result, Warning};
