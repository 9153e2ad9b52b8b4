//! Reads `pipelines/coats.toml` and `pipelines/coat-marks.toml`, and finds a species' coat.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::marks::Mark;
use crate::math::Vec3;
use crate::pipeline::Foot;
use crate::species::{Plan, Species};

/// In the order in which they are painted.
pub static MARKS: LazyLock<IndexMap<String, Mark>> =
    LazyLock::new(|| toml::from_str(include_str!("../../pipelines/coat-marks.toml")).expect("a test parses it"));
static ROWS: LazyLock<IndexMap<String, Row>> =
    LazyLock::new(|| toml::from_str(include_str!("../../pipelines/coats.toml")).expect("a test parses it"));

/// Reading them takes a moment, which can be spent ahead on an idle core.
pub fn read_tables() {
    LazyLock::force(&MARKS);
    LazyLock::force(&ROWS);
}

/// The coat of an animal whose species is not known.
const UNKNOWN: &str = "animal";
/// A young one's eyes are this much larger, and this much nearer its nose.
const YOUNG_EYES: f32 = 1.2;
const YOUNG_MUZZLE: f32 = 0.92;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Row {
    like: Option<String>,
    #[serde(default, rename = "for")]
    others: Vec<String>,
    /// These three are lists of `mark colour`, each perhaps with an opacity.
    #[serde(default)]
    colours: String,
    young: Option<String>,
    winter: Option<String>,
    /// How far behind the nose, how far around the head, and how large.
    eyes: Option<[f32; 3]>,
    head: Option<f32>,
    nose: Option<f32>,
    hair: Option<f32>,
}

/// The shape of a kind's face and fur. `pipelines/coats.toml` gives the units.
#[derive(Debug, Clone, Copy, Default)]
pub struct Build {
    pub eye_back: f32,
    pub eye_angle: f32,
    pub eye_size: f32,
    pub thinnest_head: f32,
    pub nose_size: f32,
    pub hair: f32,
    pub has_horns: bool,
    pub has_beak: bool,
}

impl Build {
    /// Once `young::reshape` has been at it.
    pub fn as_young(self) -> Self {
        Self { has_horns: false, eye_size: YOUNG_EYES * self.eye_size, eye_back: YOUNG_MUZZLE * self.eye_back, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pigment {
    /// In sRGB, from 0 to 1.
    pub colour: Vec3,
    pub opacity: f32,
}

/// By the name of a mark.
pub type Pigments = IndexMap<&'static str, Pigment>;

/// A row with all that it takes over from those that it is like.
pub struct Kind {
    pub build: Build,
    pub pigments: Pigments,
    young: &'static str,
    winter: Option<&'static str>,
}

impl Kind {
    pub fn of(species: Option<&Species>) -> Self {
        Self::named(species.map_or(UNKNOWN, row_of))
    }

    fn named(name: &'static str) -> Self {
        let row = &ROWS[name];
        let blank = || Self { build: Build::default(), pigments: Pigments::new(), young: "", winter: None };
        let mut kind = row.like.as_deref().map_or_else(blank, Self::named);
        lay_over(&mut kind.pigments, &row.colours);
        let Build { eye_back, eye_angle, eye_size, thinnest_head, nose_size, hair, .. } = kind.build;
        let [eye_back, eye_angle, eye_size] = row.eyes.unwrap_or([eye_back, eye_angle, eye_size]);
        let has = |mark: &str| kind.pigments.contains_key(mark);
        let (has_horns, has_beak) = (has("horns") || has("antlers"), has("beak"));
        let (nose_size, hair) = (row.nose.unwrap_or(nose_size), row.hair.unwrap_or(hair));
        let thinnest_head = row.head.unwrap_or(thinnest_head);
        let build = Build { eye_back, eye_angle, eye_size, thinnest_head, nose_size, hair, has_horns, has_beak };
        // That an animal turns white says nothing of its kin.
        Self { build, young: row.young.as_deref().unwrap_or(kind.young), winter: row.winter.as_deref(), ..kind }
    }

    pub fn as_young(&self) -> Pigments {
        let mut pigments = self.pigments.clone();
        lay_over(&mut pigments, self.young);
        pigments
    }

    /// None for a kind that does not turn white.
    pub fn in_winter(&self) -> Option<Pigments> {
        let mut pigments = self.pigments.clone();
        pigments.retain(|mark, _| !MARKS[*mark].part.is_fur());
        lay_over(&mut pigments, self.winter?);
        Some(pigments)
    }

    /// The names of the kinds that turn white.
    pub fn white_in_winter() -> Vec<String> {
        ROWS.iter().filter(|(_, row)| row.winter.is_some()).map(|(name, _)| name.replace('_', " ")).collect()
    }
}

/// The species' own, or that of the nearest kind that it is a sort of, or that of any animal that is built like it.
fn row_of(species: &Species) -> &'static str {
    let listed = species.lineage().find_map(|kind| {
        let key = kind.replace(' ', "_");
        ROWS.iter().find(|(name, row)| **name == key || row.others.contains(&key))
    });
    match (listed, species.plan, species.foot) {
        (Some((name, _)), ..) => name,
        (None, Plan::Walker, Foot::Hoof) => "hoofed",
        (None, ..) => UNKNOWN,
    }
}

/// A colour of `none` takes a mark away, and a new `fur` takes away all that lay on the old one.
fn lay_over(pigments: &mut Pigments, list: &'static str) {
    for entry in list.split(',').map(str::trim).filter(|entry| !entry.is_empty()) {
        let mut words = entry.split_ascii_whitespace();
        let (mark, colour) = words.next().zip(words.next()).expect("a test parses every coat");
        if mark == "fur" {
            pigments.retain(|mark, _| !MARKS[*mark].part.is_fur());
        }
        match colour {
            "none" => drop(pigments.shift_remove(mark)),
            hex => {
                let [_, rgb @ ..] = u32::from_str_radix(hex, 16).expect("a test parses every coat").to_be_bytes();
                let opacity = words.next().map_or(1.0, |word| word.parse().expect("a test parses every coat"));
                pigments.insert(mark, Pigment { colour: crate::texture::dye::from_bytes(rgb), opacity });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::species;

    #[test]
    fn every_coat_has_fur_and_eyes_and_only_known_marks() {
        for name in ROWS.keys() {
            let kind = Kind::named(name);
            for pigments in [kind.pigments.clone(), kind.as_young()].into_iter().chain(kind.in_winter()) {
                assert!(pigments.contains_key("fur") && pigments.contains_key("eyes"), "{name}");
                for (mark, pigment) in pigments {
                    assert!(MARKS.contains_key(mark) && (0.0..=1.0).contains(&pigment.opacity), "{name}: {mark}");
                }
            }
        }
    }

    #[test]
    fn every_coat_is_some_species_own_or_a_family() {
        for (name, row) in ROWS.iter() {
            let is_family = name == "hoofed" || ROWS.values().any(|other| other.like.as_ref() == Some(name));
            let own = (!is_family && row.others.is_empty()).then_some(name);
            for kind in row.others.iter().chain(own) {
                let species = species::named(kind).unwrap();
                assert_eq!((species.name.replace(' ', "_"), row_of(&species)), (kind.clone(), &name[..]));
            }
        }
    }

    #[test]
    fn a_kind_without_a_coat_takes_its_familys() {
        let coat = |name: &str| row_of(&species::named(name).unwrap());
        assert_eq!(["dire wolf", "wolf pup", "fawn", "raven"].map(coat), ["wolf", "wolf", "deer", "crow"]);
    }
}
