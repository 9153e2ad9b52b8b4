//! The game's formats and limits: write, read back, check.

pub mod check;
pub mod limits;
pub mod record;
pub mod rigs;
pub mod skan;

use std::path::Path;

use crate::diagnostics::Result;
use record::Record;
use rigs::{AimRig, GroundRig};
use skan::Skan;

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

impl Payload {
    /// Reads a payload folder, or the payload around a `.skan` file.
    pub fn read(_path: &Path) -> Result<Self> {
        todo!()
    }

    /// Every file, serialised. The record comes last, its `files` filled in with the digests of the others.
    pub fn into_files(self) -> Vec<File> {
        todo!()
    }
}
