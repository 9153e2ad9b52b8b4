//! The standard clips and the motions that an animal can use: the built-in ones for its kind of body, and the pipeline's.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::waves::Waves;
use crate::anatomy::LEG_NAMES;
use crate::body::Body;
use crate::body::Plan;
use crate::diagnostics::{Error, Result};
use crate::pipeline::Foot;
use crate::pipeline::{ClipKeys, MotionKeys};
use crate::species::{Hands, Stroke};

/// What a file of the library holds. It is written as a pipeline is.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LibraryFile {
    #[serde(rename = "clip")]
    pub clips: Vec<ClipKeys>,
    #[serde(rename = "motion")]
    pub motions: IndexMap<String, MotionKeys>,
}

/// Parses such a file when it is first needed.
macro_rules! library {
    ($name:literal) => {{
        static PARSED: LazyLock<LibraryFile> = LazyLock::new(|| {
            toml::from_str(include_str!(concat!("../../pipelines/", $name, ".toml"))).expect("a test parses it")
        });
        &*PARSED
    }};
}

/// The standard clips and their motions, and then what replaces some of them for such a body.
pub fn built_in(body: &Body, holds_paws: bool) -> Vec<&'static LibraryFile> {
    let strutting = || library!("motions-strutting");
    let flat_footed = || library!("motions-flat-footed");
    let waddling = || library!("motions-waddling");
    let bowing = || library!("motions-bowing");
    let crouching = || library!("motions-crouching");
    let own = match body.plan {
        Plan::Other | Plan::Walking(Foot::Toe) => vec![],
        Plan::Walking(Foot::Hoof) => vec![library!("motions-hoofed")],
        Plan::Walking(Foot::Flat) => vec![flat_footed()],
        Plan::Sprawling => vec![flat_footed(), library!("motions-sprawling")],
        Plan::Hopping => vec![library!("motions-hopping")],
        Plan::Crouching { has_free_hands: false } => vec![crouching()],
        Plan::Crouching { has_free_hands: true } => vec![crouching(), library!("motions-springing")],
        Plan::Strutting { pecks: true } => vec![strutting()],
        Plan::Strutting { pecks: false } => vec![strutting(), bowing()],
        Plan::Waddling { pecks: true } => vec![strutting(), waddling()],
        Plan::Waddling { pecks: false } => vec![strutting(), waddling(), bowing()],
        Plan::Striding => vec![library!("motions-striding")],
        Plan::Legless(Stroke::Swims) => vec![library!("motions-swimming")],
        Plan::Legless(Stroke::Dives) => vec![library!("motions-diving")],
        Plan::Legless(Stroke::Slithers) => vec![library!("motions-slithering")],
        Plan::Legless(Stroke::Humps) => vec![library!("motions-humping")],
        Plan::Airborne => vec![library!("motions-airborne")],
        Plan::Sitting => vec![library!("motions-sitting")],
    };
    let flying = body.wings.as_ref().map(|_| library!("motions-flying"));
    let Hands { hold_food, sit_up } = if holds_paws { Hands::default() } else { body.hands };
    let sitting_up = sit_up.then(|| library!("motions-sitting-up"));
    let feeding = hold_food.then(|| if sit_up { library!("motions-nibbling") } else { library!("motions-handling") });
    [library!("motion-library")].into_iter().chain(own).chain(flying).chain(sitting_up).chain(feeding).collect()
}

pub struct Library {
    /// A later one replaces an earlier one of its name.
    clips: Vec<&'static ClipKeys>,
    motions: IndexMap<String, Waves>,
}

impl Library {
    /// With `holds_paws`, built-in motions leave the paws in their places.
    pub fn new(body: &Body, own: &IndexMap<String, MotionKeys>, holds_paws: bool) -> Result<Self> {
        let built_in = built_in(body, holds_paws);
        let mut motions = IndexMap::new();
        // They serve any rig, so they may name joints that this one lacks.
        for (name, motion) in built_in.iter().flat_map(|library| &library.motions) {
            let mut waves = resolved(body, motion).0;
            if holds_paws {
                waves.0.retain(|(joint, ..)| body.each_leg().iter().all(|leg| leg.foot != *joint));
            }
            motions.insert(name.clone(), waves);
        }
        for (name, motion) in own {
            let (waves, unknown) = resolved(body, motion);
            if let Some(joint) = unknown {
                let paws = LEG_NAMES.map(|leg| format!("{leg}_paw"));
                let known = body
                    .skeleton
                    .names()
                    .chain(paws.iter().filter(|_| !body.each_leg().is_empty()).map(String::as_str));
                return Err(Error::unknown("joint", joint, known).at_key(format!("motion.{name}.{joint}")));
            }
            if let Some((joint, ..)) = waves.0.iter().find(|(.., wave)| {
                !wave.curve.is_sorted_by(|a, b| a[0] < b[0])
                    || wave.curve.iter().any(|point| !(0.0..=1.0).contains(&point[0]) || point[1].abs() > 360.0)
            }) {
                let remedy = "give [phase, value] points, with phases rising from 0 to 1 and values within 360";
                return Err(Error::new("this `curve` is out of order or range", remedy)
                    .at_key(format!("motion.{name}.{}", body.skeleton.joints[*joint].name)));
            }
            motions.insert(name.clone(), waves);
        }
        // The first file's clips are a quadruped's. Of those, any animal can stand idle.
        let clips = built_in.iter().enumerate().flat_map(|(i, file)| {
            file.clips.iter().filter(move |clip| i > 0 || body.four_legs().is_some() || clip.name == "idle")
        });
        Ok(Self { clips: clips.collect(), motions })
    }

    pub fn standard(&self, name: &str) -> Option<&'static ClipKeys> {
        self.clips.iter().copied().rfind(|clip| clip.name == name)
    }

    /// A later motion replaces an earlier one's wave for a joint and axis. `key` is their clip's.
    pub fn waves(&self, motions: &[impl AsRef<str>], key: &str) -> Result<Waves> {
        let mut all = Waves::default();
        for (i, name) in motions.iter().map(AsRef::as_ref).enumerate() {
            let unknown = || {
                Error::unknown("motion", name, self.motions.keys().map(String::as_str))
                    .at_key(format!("{key}.motions.{i}"))
            };
            for (joint, channel, wave) in &self.motions.get(name).ok_or_else(unknown)?.0 {
                *all.entry(*joint, *channel) = wave.clone();
            }
        }
        Ok(all)
    }
}

/// The motion's waves, and the first joint that the body lacks.
fn resolved<'a>(body: &Body, motion: &'a MotionKeys) -> (Waves, Option<&'a String>) {
    let (mut waves, mut unknown) = (Waves::default(), None);
    for (name, keys) in motion {
        let paw = || body.each_leg().iter().find(|leg| name.strip_suffix("_paw") == Some(LEG_NAMES[leg.index]));
        match body.skeleton.find(name).or_else(|| Some(paw()?.foot)) {
            Some(joint) => waves.0.extend(
                keys.waves()
                    .into_iter()
                    .enumerate()
                    .filter_map(|(channel, wave)| Some((joint, channel, wave?.clone()))),
            ),
            None => unknown = unknown.or(Some(name)),
        }
    }
    (waves, unknown)
}
