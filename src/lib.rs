//! Turns a downloaded 3D animal into a payload for the ski game Ski-E-O!
//!
//! ```
//! let fox = foxconv::convert("fixtures/fox-anatomy.zip", &foxconv::Options::default())?;
//! for warning in fox.warnings() {
//!     eprintln!("warning: {warning}");
//! }
//! let folder = tempfile::tempdir()?;
//! fox.write(&folder)?;
//! assert!(folder.path().join("fox.skan").exists());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![warn(missing_docs)]

mod anatomy;
mod api;
mod bake;
mod batch;
mod body;
mod cleanup;
#[doc(hidden)]
pub mod cli;
mod clip;
mod clip_names;
mod coat;
mod contain;
mod convert;
mod credits;
mod diagnostics;
mod export;
mod fit;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
mod import;
mod init;
mod job;
mod lists;
mod mapmod;
mod math;
mod mesh;
mod migration;
mod model;
mod orient;
mod output;
mod payload;
mod picture;
mod pipeline;
mod preview;
mod raster;
mod size;
mod skeleton;
mod source;
mod species;
mod text;
mod texture;
mod units;
mod words;
mod workbench;

pub use api::{Conversion, check, convert};
pub use diagnostics::{Error, Result, Warning};
pub use job::Options;
