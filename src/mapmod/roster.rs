//! `Assets/animals.json`: all that the script knows of the animals. Names from a download reach it here, as data.
//! It also tells the next `pack` which of a project's files are its own.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Contents, manifest};
use crate::diagnostics::{Error, Result};
use crate::payload::record::Record;
use crate::payload::stored::Stored;
use crate::payload::{File, Payload, check, digest, json, names};

pub const FILE: &str = "Assets/animals.json";
pub const PAWPRINT: &str = "Assets/pawprint.png";
const FORMAT: &str = "foxconv-animals";
const VERSION: u32 = 1;
/// The game samples the ground a little beyond each paw.
const REACH_MARGIN_CM: f32 = 10.0;

#[derive(Serialize, Deserialize)]
pub struct Roster {
    format: String,
    version: u32,
    pub animals: Vec<Animal>,
}

#[derive(Serialize, Deserialize)]
pub struct Animal {
    pub name: String,
    pub model: String,
    textures: Vec<String>,
    options: SpawnOptions,
    /// Of the rest pose, in centimetres.
    height: f32,
    /// How far from the origin any part or paw can come, in centimetres.
    reach: f32,
    clips: Vec<Clip>,
}

/// As `api:spawn_animated` takes them.
#[derive(Serialize, Deserialize)]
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

#[derive(Serialize, Deserialize)]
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
}

impl Roster {
    pub fn new(mut animals: Vec<Animal>) -> Self {
        animals.sort_by(|a, b| a.name.cmp(&b.name));
        Self { format: FORMAT.into(), version: VERSION, animals }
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
            if let Some(path) = animal.files().into_iter().find(|path| animal.file_name(path).is_none()) {
                return Err(unusable(&format_args!("`{path}` is not a file in {}", folder_of(&animal.name))));
            }
        }
        Ok(roster)
    }
}

pub fn folder_of(name: &str) -> String {
    format!("Assets/{name}/")
}

impl Animal {
    pub fn of(payload: &Payload) -> Self {
        let folder = folder_of(&payload.name);
        let own = |suffix| folder.clone() + &names::of(&payload.name, suffix);
        let paths = |files: &[File]| files.iter().map(|file| folder.clone() + &file.name).collect::<Vec<_>>();
        let ground = payload.ground.as_ref();
        let recorded = |name: &str| payload.record.as_ref()?.clips.get(name);
        let clip = |clip: &crate::payload::skan::Clip| Clip {
            name: clip.name.clone(),
            seconds: clip.seconds,
            looping: clip.looping,
            stride: payload.stride(&clip.name),
            adapt: recorded(&clip.name).and_then(|clip| clip.adapt).filter(|&n| n == 0),
        };
        let clips: Vec<Clip> = payload.skan.clips().iter().map(clip).collect();

        let sections = &payload.skan.sections;
        let height = sections.iter().flat_map(|section| &section.rest).map(|s| s.position.z).fold(1.0, f32::max);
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
            height: height.ceil(),
            reach: (reach + REACH_MARGIN_CM).ceil(),
            clips,
        }
    }

    /// The files in the animal's folder that the game reads.
    pub fn files(&self) -> BTreeSet<&String> {
        let SpawnOptions { ground_rig, aim_rig, snow_textures, .. } = &self.options;
        let pictures = self.textures.iter().chain(snow_textures.iter().flatten());
        pictures.chain([&self.model]).chain(ground_rig).chain(aim_rig).collect()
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
        let in_folder = |path: &String| Some((self.file_name(path)?.to_string(), contents.get(path)?.clone()));
        let mut files: Contents = self.files().into_iter().filter_map(in_folder).collect();
        // The checker learns which pictures are which from a build record, and a mod has none.
        let record = Record {
            format: Record::FORMAT.into(),
            version: Record::VERSION,
            textures: self.textures.iter().filter_map(|path| Some(self.file_name(path)?.into())).collect(),
            files: files.iter().map(|(name, bytes)| (name.clone(), digest(bytes))).collect(),
            ..Record::default()
        };
        files.insert(names::of(&self.name, names::RECORD), json::compact(&record));
        check::stored_faults(&Stored { name: self.name.clone(), files })
    }
}
