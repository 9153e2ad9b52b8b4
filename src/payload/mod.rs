//! The game's formats and limits: write, read back, check.

pub mod check;
pub mod json;
pub mod limits;
pub mod names;
pub mod outgoing;
pub mod record;
pub mod rigs;
pub mod skan;
#[cfg(any(test, fuzzing))]
pub mod specimen;
pub mod stored;

use std::fs;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use crate::diagnostics::{Error, Result};
use record::Record;
use rigs::{AimRig, GroundRig, OneBased};
use skan::Skan;
use stored::Stored;

/// The remedy for a damaged payload.
pub const CONVERT_AGAIN: &str = "convert the animal again";

/// One animal, as the game reads it.
#[derive(Debug, Clone)]
pub struct Payload {
    pub name: String,
    pub skan: Skan,
    pub ground: Option<GroundRig>,
    pub aim: Option<AimRig>,
    /// One PNG a section.
    pub textures: Vec<File>,
    /// Snow coats, lightest first.
    pub coats: Vec<File>,
    /// `<name>-rig.json`, an authoring record that the game does not read.
    pub authoring: Option<Vec<u8>>,
    pub credits: Option<String>,
    /// Absent from the output of `prepare_fox.py`.
    pub record: Option<Record>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct File {
    pub name: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// Decodes a texture as the game does: as a PNG and nothing else, and for its colour only.
    pub fn pixels(&self) -> Result<image::RgbImage> {
        match image::load_from_memory_with_format(&self.bytes, image::ImageFormat::Png) {
            Ok(image) => Ok(image.into_rgb8()),
            Err(error) => Err(Error::new(format!("a damaged PNG: {error}"), CONVERT_AGAIN).in_file(&self.name)),
        }
    }
}

impl Payload {
    /// Reads a payload folder, or the payload around a `.skan` file. It may still break rules: see `check`.
    pub fn read(path: &Path) -> Result<Self> {
        Stored::read(path)?.decode().map_err(|error| error.in_file(path.display()))
    }

    /// Whether the game never shows the 0-based `section`: the snow shell, or a filler.
    pub fn is_hidden(&self, section: usize) -> bool {
        let is_shell = !self.coats.is_empty() && section + 1 == self.skan.sections.len();
        is_shell || self.record.as_ref().is_some_and(|record| record.hidden.contains(&OneBased::from_index(section)))
    }

    /// How far a gait truly goes in a cycle. A rig holds no more than the game allows, but not every payload has a record.
    pub fn stride(&self, clip: &str) -> Option<f32> {
        let recorded = self.record.as_ref().and_then(|record| record.clips.get(clip)?.stride);
        recorded.or_else(|| Some(self.ground.as_ref()?.clips.get(clip)?.gait?.stride))
    }

    /// What to type into a pipeline for this size, since it is neither the length nor the whole height.
    pub fn height_key(&self) -> Option<String> {
        Some(format!("height = {}", self.record.as_ref()?.height_cm?))
    }
}

/// SHA-256, as the build record spells it.
pub fn digest(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

/// As `digest`, a block at a time: filling a buffer of the whole size costs as much as hashing it.
pub fn file_digest(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut block) = (fs::File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut block)? {
            0 => return Ok(hex(&hasher.finalize())),
            count => hasher.update(&block[..count]),
        }
    }
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
