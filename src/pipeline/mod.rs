//! The pipeline language: every choice of a conversion, as data.
//!
//! A key left out is guessed. A stage rounds its guess before using it and returns it, so the pipeline with every guess
//! merged in reproduces the conversion, and is what `init` writes. No stage sees a `Pipeline`: `convert::settings` tells
//! each what concerns it.
//!
//! The doc comments of keys become the JSON Schema and `docs/pipeline-keys.md`: a description, a `Default:` line
//! where the type cannot tell, and an `Example:` line.

pub mod builtin;
mod coat_keys;
mod direction;
mod document;
pub mod edit;
mod lengths;
pub mod lineage;
mod motion_keys;
#[cfg(test)]
mod reference;
pub mod render;
mod schema;
mod shape_keys;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use coat_keys::*;
pub use direction::Direction;
pub use document::Document;
pub use lengths::AtScale;
pub use lineage::Lineage;
pub use motion_keys::*;
pub use shape_keys::*;

use crate::units::Spot;

/// The version of the language that this release writes.
pub const VERSION: u32 = 2;

/// How foxconv turns one download into one payload.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(title = "foxconv pipeline")]
pub struct Pipeline {
    /// The version of this language. CHANGELOG.md tells how version 1 differs.
    /// Default: 1, in which the keys of version 2 work too
    /// Example: `2`
    #[schemars(range(min = 1))]
    pub version: Option<u32>,
    /// The payload's name, which its files start with.
    /// Default: the input's name
    /// Example: `"wolf"`
    pub name: Option<String>,
    /// The kind of animal, which decides its size and how it moves. See docs/species.md. `--species` overrides it.
    /// Default: found from the title and the names of files and meshes
    /// Example: `"polar bear"`
    pub species: Option<String>,
    /// With `false`, the `name` is only there to suit a script, and says nothing of the species.
    /// Default: `true`
    /// Example: `false`
    pub species_from_name: Option<bool>,
    /// A pipeline to start from: a built-in one by name, or a file of yours, relative to this one. Keys given here replace
    /// its own, and a list replaces the whole list. A file's `name` is not taken over.
    /// Example: `"fox-anatomy"`
    pub based_on: Option<String>,
    /// Where the model comes from.
    pub source: SourceKeys,
    /// Who made the model. A key left out is read from the download, as all are from another download than this file's.
    pub credits: CreditKeys,
    /// Which parts stay. A pattern matches a mesh, node or material name, ignoring case, with `*` and `?`.
    pub parts: PartKeys,
    /// Replaces the look of the materials whose names match the table's name, which is a pattern.
    pub materials: IndexMap<String, MaterialKeys>,
    /// Paints an animal that has no colour, and dyes any, keeping its detail, eyes and nose. See docs/coats.md.
    pub coat: CoatKeys,
    /// Stands the model up, facing forward: subtract `origin`, turn `forward` to +X and `up` to +Z, multiply by `scale`.
    pub orient: OrientKeys,
    /// The payload's sections, the coat first. Meshes that no section names are stripped, and no others are.
    /// Without any, foxconv makes a coat section, and one for separate eyeballs.
    #[serde(rename = "section")]
    pub sections: Vec<SectionKeys>,
    /// How textures are made.
    pub texture: TextureKeys,
    /// The budgets.
    pub fit: FitKeys,
    /// Joints of the automatic rig, as X, Y, Z in the download's own axes and units, so that each stays on its spot of the
    /// model at any size and facing. Each one given replaces the one found. They are `pelvis`, `loin`, `spine`,
    /// `chest`, `neck`, `neck_mid`, `neck_top`, `head`, `jaw`, `nose`, `tail`, `tail_mid`, `tail_tip`, and for `front_l`,
    /// `front_r`, `rear_l` and `rear_r` that name (the shoulder or hip), with `_middle` (the elbow or stifle), `_lower`
    /// (the wrist or hock), `_foot` (the ankle), `_paw` (the sole) and, in front, `_blade` (the top of the shoulder blade).
    /// Example: `[0, 0.44, 0.315]`
    pub joints: IndexMap<String, Spot>,
    /// The rig: found automatically, unless `joints` declares another in its place.
    pub rig: RigKeys,
    /// The ground rig, with which the game plants the paws.
    pub ground: GroundKeys,
    /// The aim rig, with which the game turns the eyes.
    pub eyes: EyeKeys,
    /// Snow coats.
    pub snow: SnowKeys,
    /// Which clips are added to those listed.
    pub clips: ClipListKeys,
    /// A clip, from `takes` of the source or from `motions`. With neither, it is the standard clip of that name.
    #[serde(rename = "clip")]
    pub listed_clips: Vec<ClipKeys>,
    /// Named motions, each a table of joints. At phase p a value is `hold + swing * sin(360 * cycles * p + phase)`.
    /// A joint turns about its pivot by X, then Y, then Z, shifts, and then follows its parent. Unless `clips.as_written`, a turn
    /// of `neck`, `spine` or `pelvis` is spread over the joints of that part.
    #[serde(rename = "motion")]
    pub motions: IndexMap<String, MotionKeys>,
}

impl Pipeline {
    /// Each image that it names, with its dotted key.
    pub fn textures_mut(&mut self) -> impl Iterator<Item = (String, &mut String)> {
        let materials = self.materials.iter_mut().map(|(name, keys)| (format!("materials.{name}"), &mut keys.texture));
        let sections =
            self.sections.iter_mut().enumerate().map(|(i, keys)| (format!("section.{i}"), &mut keys.texture));
        materials.chain(sections).filter_map(|(table, texture)| Some((format!("{table}.texture"), texture.as_mut()?)))
    }

    /// Each download that it borrows from, with its dotted key.
    pub fn lenders_mut(&mut self) -> impl Iterator<Item = (String, &mut String)> {
        let clips = self.listed_clips.iter_mut().enumerate();
        clips.filter_map(|(i, clip)| Some((format!("clip.{i}.file"), clip.file.as_mut()?)))
    }
}

/// Whether `name` matches a pipeline's pattern.
pub fn matches(pattern: &str, name: &str) -> bool {
    !name.is_empty() && wildmatch::WildMatch::new_case_insensitive(pattern).matches(name)
}

/// Whether the game accepts `name` for a clip. Payloads and sections keep to the same rule.
pub fn is_legal_word(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_')
}
