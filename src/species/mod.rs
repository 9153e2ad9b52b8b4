//! Kinds of animal: how tall each is, how it is built and how it lives, and which one a download shows.

mod find;
mod kin;
mod table;
#[cfg(test)]
mod tests;
mod words;
mod young;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use find::{Evidence, find};
pub use kin::Pedigree;

use crate::diagnostics::{Error, Result};
use crate::pipeline::Foot;
use table::TABLE;
use young::Entry;

/// One kind of animal, or its young.
#[derive(Debug, Clone, PartialEq)]
pub struct Species {
    /// The name that `named` turns back into this very species.
    pub name: String,
    /// A walker's back at the shoulders. For the rest, the whole height in the usual pose, ears included.
    pub height_cm: f32,
    /// The least and the greatest believable height.
    pub range_cm: [f32; 2],
    pub plan: Plan,
    pub foot: Foot,
    pub feeds: Feeds,
    pub herds: bool,
    pub flies: bool,
    /// Whether its legs stick out to the sides, as a lizard's do.
    pub sprawls: bool,
    /// For one that has no legs to walk on.
    pub stroke: Option<Stroke>,
    /// Whether it howls, barks or bellows.
    pub calls: bool,
    pub hands: Hands,
    pub nocturnal: bool,
    pub habitat: Habitat,
    /// Whether the name is a loose word for animals of many sizes, as "deer" is for a roe and an elk.
    pub vague: bool,
}

impl Species {
    /// Whether it is the `general` kind of that name, or a sort of it.
    pub fn is_a(&self, general: &str) -> bool {
        self.lineage().any(|kind| kind == general)
    }

    /// Whether an animal that goes by this name can be so tall.
    pub fn can_measure(&self, height_cm: f32) -> bool {
        // Enough for an elk that is called a deer. Further off, a wrong unit is likelier than a loose name.
        const VAGUE_MARGIN: f32 = 1.25;
        let margin = if self.vague { VAGUE_MARGIN } else { 1.0 };
        (self.range_cm[0] / margin..=self.range_cm[1] * margin).contains(&height_cm)
    }

    pub fn is_usual(&self, height_cm: f32) -> bool {
        (self.range_cm[0]..=self.range_cm[1]).contains(&height_cm)
    }
}

/// How the body gets about on land.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Plan {
    /// On four legs.
    Walker,
    /// On both hind legs at once, as hares and squirrels do.
    Hopper,
    /// On two legs, as birds do.
    Biped,
    /// In none of these ways, as with fish, snakes and seals.
    Other,
}

/// What it does with its forepaws, besides walking on them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Hands {
    pub hold_food: bool,
    pub sit_up: bool,
}

/// How a body without legs gets about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    /// From side to side, as a fish does, or up and down, as a whale does.
    Swims,
    Dives,
    Slithers,
    /// As a seal does on land.
    Humps,
}

/// How it mostly feeds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Feeds {
    /// Crops plants on the ground.
    Graze,
    /// Takes leaves and twigs.
    Browse,
    /// Digs with its snout or claws.
    Root,
    /// Sniffs about for whatever there is.
    Forage,
    /// Catches prey.
    Hunt,
    /// Picks with its beak.
    Peck,
}

/// Which part of a map's habitat suits it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Habitat {
    /// Among trees.
    Forest,
    /// Any open place.
    Meadow,
}

/// Every kind's own name.
pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.kinds.iter().map(|kind| kind.species.name.as_str())
}

/// The species that a user means by `name`, which is any of its names, or one with a word for young beside it,
/// or with any words before it.
pub fn named(name: &str) -> Result<Species> {
    let listed = Entry::of(name).map(|entry| match entry.has_young_word {
        true => young::of(entry.kind),
        false => TABLE.kinds[entry.kind].species.clone(),
    });
    let species = listed.or_else(|| find::in_phrase(name));
    species.ok_or_else(|| Error::unknown("species", name, TABLE.spellings()))
}
