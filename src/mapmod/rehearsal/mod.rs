//! Runs a package's own scripts for a day, in a stand-in for the game, and makes a page that replays it.

mod lua;
mod values;

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Package, manifest};
use crate::diagnostics::{Error, Result};
use crate::payload::json;

/// What `day.lua` gives.
#[derive(Deserialize)]
struct Day {
    animals: Vec<Track>,
    errors: Vec<String>,
    log: Vec<String>,
    /// The slope, its skiers and its weather, which only the page reads.
    #[serde(flatten)]
    scene: BTreeMap<String, Value>,
}

/// One animal's day.
#[derive(Serialize, Deserialize)]
struct Track {
    name: String,
    title: String,
    first_sample: usize,
    /// For each sample: X, Y and height in decimetres, yaw, and the index of its activity.
    track: Vec<i64>,
    activities: Vec<String>,
    clips: Vec<String>,
    played: Vec<String>,
}

const NUMBERS_A_SAMPLE: usize = 5;

/// What all the animals of one name did.
#[derive(Serialize)]
pub struct Kind {
    pub name: String,
    title: String,
    pub count: usize,
    /// The share of their time that each activity took, the greatest first.
    pub activities: Vec<(String, f32)>,
    /// Clips in the package.
    pub never_played: Vec<String>,
    left_out: Vec<String>,
}

#[derive(Serialize)]
pub struct Rehearsal {
    name: String,
    pub kinds: Vec<Kind>,
    /// Animals of the package that no script showed.
    pub absent: Vec<String>,
    pub errors: Vec<String>,
    /// What else the scripts logged.
    pub log: Vec<String>,
    animals: Vec<Track>,
    scene: BTreeMap<String, Value>,
}

pub fn rehearse(package: &Package) -> Result<Rehearsal> {
    let failed = |cause: String| {
        Error::new(format!("cannot run the scripts: {cause}"), "look for a script that never ends, or fills the memory")
    };
    let text = lua::run_a_day(&package.contents).map_err(|error| failed(error.to_string()))?;
    let Day { animals, errors, log, scene } = serde_json::from_str(&text).map_err(|error| failed(error.to_string()))?;
    let listed = package.roster().map(|roster| roster.animals).unwrap_or_default();
    let mut by_name = BTreeMap::<&str, Vec<&Track>>::new();
    animals.iter().for_each(|animal| by_name.entry(&animal.name).or_default().push(animal));
    let left_out =
        |name: &str| listed.iter().find(|animal| animal.name == name).map(|animal| animal.repertoire.left_out.clone());
    let kinds = by_name.iter().map(|(name, tracks)| summary(tracks, left_out(name).unwrap_or_default())).collect();
    let absent =
        listed.iter().map(|animal| animal.name.clone()).filter(|name| !by_name.contains_key(name.as_str())).collect();
    let name = manifest::release(&package.manifest()).join(" ");
    Ok(Rehearsal { name, kinds, absent, errors, log, animals, scene })
}

fn summary(tracks: &[&Track], left_out: Vec<String>) -> Kind {
    let mut samples = IndexMap::<&str, usize>::new();
    for animal in tracks {
        for [.., activity] in animal.track.as_chunks::<NUMBERS_A_SAMPLE>().0 {
            *samples.entry(&animal.activities[*activity as usize]).or_default() += 1;
        }
    }
    samples.sort_by(|_, one, _, other| other.cmp(one));
    let total = samples.values().sum::<usize>() as f32;
    let is_unplayed = |clip: &&String| tracks.iter().all(|animal| !animal.played.contains(clip));
    Kind {
        name: tracks[0].name.clone(),
        title: tracks[0].title.clone(),
        count: tracks.len(),
        activities: samples.into_iter().map(|(activity, count)| (activity.into(), count as f32 / total)).collect(),
        never_played: tracks[0].clips.iter().filter(is_unplayed).cloned().collect(),
        left_out,
    }
}

impl Rehearsal {
    /// It opens from disk and uses no network.
    pub fn page(&self) -> String {
        // Text from a script reaches the page only in this JSON. With no `<` in it, none can end the element.
        let data = String::from_utf8_lossy(&json::compact(self)).replace('<', "\\u003c");
        let style = [crate::preview::STYLE, include_str!("page.css")].concat();
        include_str!("page.html")
            .replace("/*STYLE*/", &style)
            .replace("/*SCRIPT*/", include_str!("page.js"))
            .replace("/*DATA*/", &data)
    }
}
