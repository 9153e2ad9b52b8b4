//! `Assets/animals.json`: all that the script knows of the animals. Names from a download reach it here, as data.
//! It also tells the next `pack` which of a project's files are its own.

mod filler;
mod life;
mod measures;
mod plays;

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::keys::AnimalKeys;
use super::{Contents, manifest};
use crate::diagnostics::{Error, Result};
use crate::payload::record::Record;
use crate::payload::skan::Skan;
use crate::payload::stored::Stored;
use crate::payload::{File, Payload, check, digest, json, names};
pub use life::{Life, form_herds};
use measures::Measures;
pub use measures::species_of;
pub use plays::Repertoire;

pub const FILE: &str = "Assets/animals.json";
pub const FILE_NAME: &str = "animals.json";
pub const PAWPRINT: &str = "Assets/pawprint.png";
const FORMAT: &str = "foxconv-animals";
const VERSION: u32 = 1;
const GEOMETRY: [&str; 3] = [names::MODEL, names::GROUND_RIG, names::AIM_RIG];
/// The game samples the ground a little beyond each paw.
const REACH_MARGIN_CM: f32 = 10.0;

#[derive(Serialize, Deserialize)]
pub struct Roster {
    format: String,
    version: u32,
    /// The mod's id, which a script has no other way to learn.
    #[serde(default)]
    id: String,
    pub animals: Vec<Animal>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Animal {
    pub name: String,
    /// It and the rigs lie in another animal's folder if the two share them.
    pub model: String,
    textures: Vec<String>,
    options: SpawnOptions,
    /// Of the rest pose, in centimetres.
    height: f32,
    /// How far from the origin any part or paw can come, in centimetres.
    reach: f32,
    #[serde(flatten)]
    measures: Option<Measures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    life: Option<Life>,
    #[serde(flatten)]
    pub repertoire: Repertoire,
    clips: Vec<Clip>,
}

/// As `api:spawn_animated` takes them.
#[derive(Clone, Serialize, Deserialize)]
struct SpawnOptions {
    #[serde(skip_serializing_if = "Option::is_none")]
    ground_rig: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    paw_texture: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aim_rig: Option<String>,
    snow_sound: bool,
    snow_coat: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    snow_textures: Option<Vec<String>>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Clip {
    name: String,
    seconds: f32,
    #[serde(rename = "loop")]
    looping: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    stride: Option<f32>,
    /// Only ever 0. Passing 1 would make the game bend legs at any distance, which costs time.
    #[serde(skip_serializing_if = "Option::is_none")]
    adapt: Option<u8>,
    /// Whether it is a clip of flight, which cannot be shown on the ground.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    airborne: bool,
    /// In a clip of flight, the time at which the wings are widest.
    #[serde(skip_serializing_if = "Option::is_none")]
    spread: Option<f32>,
    /// For each other clip, how many centimetres a vertex may have to go in a fade into it.
    #[serde(default)]
    fades: BTreeMap<String, u32>,
}

impl Roster {
    pub fn new(id: &str, mut animals: Vec<Animal>) -> Self {
        animals.sort_by(|a, b| a.name.cmp(&b.name));
        Self { format: FORMAT.into(), version: VERSION, id: id.into(), animals }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let unusable = |why: &dyn std::fmt::Display| {
            let remedy = "move it away, and pack again with every animal's payload";
            Error::new(format!("not a list of animals that this foxconv wrote: {why}"), remedy)
        };
        let roster: Self = serde_json::from_slice(bytes).map_err(|error| unusable(&error))?;
        if (roster.format.as_str(), roster.version) != (FORMAT, VERSION) {
            return Err(unusable(&format_args!("its format is `{}` {}", roster.format, roster.version)));
        }
        // `pack` deletes stale files by this list, so it must not be able to name any other.
        for animal in &roster.animals {
            let is_shared = |path: &String| {
                let is_its_own =
                    |owner: &Animal| owner.file_name(path).is_some() && owner.geometry().any(|own| own == path);
                animal.geometry().any(|part| part == path) && roster.animals.iter().any(is_its_own)
            };
            let own = animal.clone().with_own_files();
            let mut strays = animal.files().into_iter().filter(|path| !is_shared(path)).chain(own.files());
            if let Some(path) = strays.find(|path| animal.file_name(path).is_none()) {
                return Err(unusable(&format_args!("`{path}` is not a file in {}", folder_of(&animal.name))));
            }
        }
        Ok(roster)
    }
}

pub fn folder_of(name: &str) -> String {
    format!("Assets/{name}/")
}

/// The animal whose folder `path` would be in.
pub fn owner_of(path: &str) -> Option<&str> {
    Some(path.strip_prefix("Assets/")?.split_once('/')?.0)
}

/// The path of an animal's model or rig.
pub fn own_file(name: &str, suffix: &str) -> String {
    folder_of(name) + &names::of(name, suffix)
}

impl Animal {
    /// Its files and clips. `describe` adds the rest.
    pub fn of(payload: &Payload) -> Self {
        let folder = folder_of(&payload.name);
        let own = |suffix| own_file(&payload.name, suffix);
        let paths = |files: &[File]| files.iter().map(|file| folder.clone() + &file.name).collect::<Vec<_>>();
        let ground = payload.ground.as_ref();
        let recorded = |name: &str| payload.record.as_ref()?.clips.get(name);
        let clip = |clip: &crate::payload::skan::Clip| Clip {
            name: clip.name.clone(),
            seconds: clip.seconds,
            looping: clip.looping,
            stride: payload.stride(&clip.name),
            adapt: recorded(&clip.name).and_then(|clip| clip.adapt).filter(|&n| n == 0),
            airborne: false,
            spread: None,
            fades: BTreeMap::new(),
        };
        let clips: Vec<Clip> = payload.skan.clips().iter().map(clip).collect();

        let sections = &payload.skan.sections;
        let samples = sections.iter().flat_map(|section| &section.clips).flat_map(|clip| clip.frames.iter().flatten());
        let stride = ground
            .iter()
            .flat_map(|rig| rig.clips.values())
            .filter_map(|clip| Some(clip.gait?.stride))
            .fold(0.0, f32::max);
        let paws = ground.iter().flat_map(|rig| &rig.paws).map(|paw| libm::hypotf(paw.rest[0], paw.rest[1]) + stride);
        let reach = samples.map(|sample| sample.position.xy().norm()).chain(paws).fold(0.0, f32::max);

        Self {
            name: payload.name.clone(),
            model: own(names::MODEL),
            textures: paths(&payload.textures),
            options: SpawnOptions {
                ground_rig: ground.map(|_| own(names::GROUND_RIG)),
                paw_texture: ground.map(|_| PAWPRINT.into()),
                aim_rig: payload.aim.as_ref().map(|_| own(names::AIM_RIG)),
                snow_sound: ground.is_some(),
                snow_coat: !payload.coats.is_empty(),
                snow_textures: Some(paths(&payload.coats)).filter(|coats| !coats.is_empty()),
            },
            height: measures::height(payload),
            reach: (reach + REACH_MARGIN_CM).ceil(),
            measures: None,
            life: None,
            repertoire: Repertoire::default(),
            clips,
        }
    }

    pub fn is_described(&self) -> bool {
        self.measures.is_some() && self.life.is_some() && self.repertoire.is_chosen()
    }

    pub fn describe(&mut self, payload: &Payload, life: Life, repertoire: Repertoire) {
        self.measures = Some(Measures::of(payload, self.species(payload)));
        (self.life, self.repertoire) = (Some(life), repertoire);
        let (all, height) = (payload.skan.clips(), self.height);
        self.clips.par_iter_mut().zip(all).for_each(|(clip, frames)| {
            clip.airborne = measures::is_airborne(payload, &clip.name, height);
            clip.spread = clip.airborne.then(|| measures::widest_moment(frames));
            let others = all.iter().filter(|other| other.name != clip.name);
            clip.fades = others.map(|other| (other.name.clone(), measures::fade_length(frames, other))).collect();
        });
    }

    /// Describes an animal that is in a mod already, by its files there.
    pub fn describe_afresh(&mut self, payload: &Payload) -> Result<()> {
        let keys = AnimalKeys::default();
        let life = Life::of(self.species(payload).as_ref(), &keys);
        let repertoire = Repertoire::of(payload, &keys, &life)?;
        self.describe(payload, life, repertoire);
        Ok(())
    }

    /// A mod keeps no build record, so a species that is known already is the best evidence.
    fn species(&self, payload: &Payload) -> Option<crate::species::Species> {
        let known = self.measures.as_ref().and_then(|measures| crate::species::named(measures.species.as_ref()?).ok());
        known.or_else(|| species_of(payload))
    }

    /// Lets the script ask for a snow coat for a model that has none, and gives the model that this takes.
    pub fn fill_for_snow(&mut self, model: Skan) -> Option<Vec<u8>> {
        let model = if self.options.snow_coat { model } else { filler::filled(model)? };
        self.textures.resize(model.sections.len(), self.textures.first()?.clone());
        self.options.snow_coat = true;
        Some(model.to_bytes())
    }

    /// The model and the rigs, each with the suffix of its kind.
    pub fn geometry_mut(&mut self) -> impl Iterator<Item = (&'static str, &mut String)> {
        let paths = [Some(&mut self.model), self.options.ground_rig.as_mut(), self.options.aim_rig.as_mut()];
        GEOMETRY.into_iter().zip(paths).filter_map(|(suffix, path)| Some((suffix, path?)))
    }

    pub fn geometry(&self) -> impl Iterator<Item = &String> {
        [&self.model].into_iter().chain(&self.options.ground_rig).chain(&self.options.aim_rig)
    }

    /// As it would be if it shared nothing.
    pub fn with_own_files(mut self) -> Self {
        let name = self.name.clone();
        for (suffix, path) in self.geometry_mut().filter(|(_, path)| owner_of(path) != Some(&name)) {
            *path = own_file(&name, suffix);
        }
        self
    }

    /// The animal's files that the game reads.
    pub fn files(&self) -> BTreeSet<&String> {
        self.textures.iter().chain(self.options.snow_textures.iter().flatten()).chain(self.geometry()).collect()
    }

    /// The name of `path` in the animal's folder, if it is a legal path there.
    pub fn file_name<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&folder_of(&self.name)).filter(|_| manifest::path_fault(path).is_none())
    }

    pub fn pawprint(&self) -> Option<&String> {
        self.options.paw_texture.as_ref()
    }

    /// The payload rules, applied to the animal's files in `contents`.
    pub fn faults(&self, contents: &Contents) -> Vec<String> {
        check::stored_faults(&self.stored(contents))
    }

    /// The animal's files in `contents`, as a payload of its own.
    pub fn stored(&self, contents: &Contents) -> Stored {
        let own = self.clone().with_own_files();
        let pictures = self.textures.iter().chain(self.options.snow_textures.iter().flatten());
        let paths = own.geometry().zip(self.geometry()).chain(pictures.map(|path| (path, path)));
        let file =
            |(own, path): (&String, &String)| Some((self.file_name(own)?.to_string(), contents.get(path)?.clone()));
        let mut files: Contents = paths.filter_map(file).collect();
        // The checker learns which pictures are which from a build record, and a mod has none.
        let record = Record {
            format: Record::FORMAT.into(),
            version: Record::VERSION,
            textures: self.textures.iter().filter_map(|path| Some(self.file_name(path)?.into())).collect(),
            files: files.iter().map(|(name, bytes)| (name.clone(), digest(bytes))).collect(),
            ..Record::default()
        };
        files.insert(names::of(&self.name, names::RECORD), json::compact(&record));
        Stored { name: self.name.clone(), files }
    }
}
