//! Which clip the starter script plays for what.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::life::Life;
use super::measures::is_airborne;
use crate::clip_names::LIE_DOWN;
use crate::diagnostics::{Error, Result};
use crate::mapmod::keys::{AnimalKeys, CueKeys, When};
use crate::payload::Payload;
use crate::payload::skan::Clip;
use crate::species::Feeds;

/// The words that pick a clip for each use, best first.
const WORDS: [(&str, &[&str]); 15] = [
    ("idle", &["idle", "stand"]),
    ("alert", &["alert"]),
    ("feed", &["feed", "eat", "graz", "peck"]),
    ("sniff", &["sniff"]),
    ("rest", &["rest", "sleep", "lie", "lying", "sitting_idle"]),
    ("sleep", &["sleep"]),
    (LIE_DOWN, &[LIE_DOWN]),
    ("shake", &["shake"]),
    ("pounce", &["pounce"]),
    ("walk", &["walk", "hop", "swim"]),
    ("trot", &["trot"]),
    ("gallop", &["gallop", "run"]),
    ("bound", &["bound"]),
    ("fly", &["fly"]),
    ("glide", &["glide", "soar"]),
];
const CALLS: [&str; 2] = ["call", "howl"];
/// Anything shorter is only a pose.
const SHORTEST_CLIP_SECONDS: f32 = 0.2;
const TALLEST_POUNCER_CM: f32 = 90.0;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Repertoire {
    /// The name of the clip for each use.
    plays: BTreeMap<String, String>,
    /// The clips that play at certain times, by their names.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    cues: BTreeMap<String, CueKeys>,
    /// The payload's clips that the package lacks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
}

impl Repertoire {
    /// An error carries its key within the animal's.
    pub fn of(payload: &Payload, keys: &AnimalKeys, life: &Life) -> Result<Self> {
        let all = payload.skan.clips();
        let names = || all.iter().map(|clip| clip.name.as_str());
        if let Some(unknown) = keys.clips.keys().find(|name| names().all(|known| known != *name)) {
            let detail = format!("the clips of `{}` are {}", payload.name, Vec::from_iter(names()).join(", "));
            let key = format!("animals.{}.clips.{unknown}", payload.name);
            return Err(Error::unknown("clip", unknown, names()).with_details([detail]).at_key(key));
        }
        let is_banned = |clip: &&Clip| keys.clips.get(&clip.name).is_some_and(|cue| cue.when == When::Never);
        let allowed = Vec::from_iter(all.iter().filter(|clip| !is_banned(clip)));
        let cued = keys.clips.iter().filter(|(_, cue)| cue.when != When::Never);
        let mut cues = BTreeMap::from_iter(cued.map(|(name, cue)| (name.clone(), cue.clone())));
        if let Some(call) = find_clip(payload, &allowed, &CALLS) {
            let when = if life.is_nocturnal() { When::Night } else { When::Random };
            cues.entry(call.name.clone()).or_insert(CueKeys { when, says: Some("Calling".into()), every: None });
        }
        let plays = choose(payload, &allowed).into_iter().map(|(purpose, clip)| (purpose.into(), clip.name.clone()));
        Ok(Self { plays: plays.collect(), cues, left_out: Vec::new() })
    }

    pub fn is_chosen(&self) -> bool {
        !self.plays.is_empty()
    }

    /// Forgets the uses that this animal's life has no place for, unless a script of the modder's `names` them.
    pub fn narrow(&mut self, payload: &Payload, life: &Life, names: impl Fn(&str) -> bool) {
        let height = super::measures::height(payload);
        let is_in_the_air = self.plays.contains_key("fly") && is_airborne(payload, &self.plays["idle"], height);
        let is_needed = |purpose: &str| match purpose {
            "idle" | "fly" | "glide" => true,
            _ if is_in_the_air => false,
            "sniff" => !matches!(life.feeds, Feeds::Graze | Feeds::Peck),
            "pounce" => life.feeds == Feeds::Hunt && height <= TALLEST_POUNCER_CM,
            "shake" => !payload.coats.is_empty(),
            _ => true,
        };
        self.plays.retain(|purpose, _| is_needed(purpose) || names(purpose));
    }

    pub fn has(&self, clip: &str) -> bool {
        self.cues.contains_key(clip) || self.plays.values().any(|played| played == clip)
    }
}

fn choose<'a>(payload: &'a Payload, clips: &[&'a Clip]) -> BTreeMap<&'static str, &'a Clip> {
    let found = WORDS.iter().filter_map(|(purpose, words)| Some((*purpose, find_clip(payload, clips, words)?)));
    let mut plays = BTreeMap::from_iter(found);
    let is_spare = |clip: &&Clip| {
        let is_taken = plays.values().any(|played| played.name == clip.name);
        clip.looping && payload.stride(&clip.name).is_none() && !is_taken
    };
    let first_of = |purposes: &[&str]| purposes.iter().find_map(|purpose| plays.get(purpose).copied());
    let walk = first_of(&["walk", "trot", "gallop"]);
    let idle = first_of(&["idle"]).or(clips.iter().copied().find(is_spare)).or(first_of(&["rest"])).or(walk);
    plays.extend(walk.map(|clip| ("walk", clip)));
    plays.extend(idle.or(payload.skan.clips().first()).map(|clip| ("idle", clip)));
    // The game holds an animal with a ground rig to the ground, and lifts no other for a leap.
    let impossible = if payload.ground.is_some() { ["fly", "glide"] } else { ["bound", "pounce"] };
    plays.retain(|purpose, _| !impossible.contains(purpose));
    if !plays.contains_key("rest") {
        plays.remove(LIE_DOWN);
    }
    if let (None, Some(&glide)) = (plays.get("fly"), plays.get("glide")) {
        plays.insert("fly", glide);
    }
    plays
}

/// The clip called one of `words`, or a loop with a word that starts so: `eating`, but neither `death` nor `stand_up`.
fn find_clip<'a>(payload: &Payload, clips: &[&'a Clip], words: &[&str]) -> Option<&'a Clip> {
    let moves = |clip: &&Clip| clip.seconds >= SHORTEST_CLIP_SECONDS || payload.stride(&clip.name).is_some();
    let candidates = || clips.iter().copied().filter(moves);
    words.iter().find_map(|word| {
        let is_like = |clip: &&Clip| clip.looping && format!("_{}", clip.name).contains(&format!("_{word}"));
        candidates().find(|clip| clip.name == *word).or_else(|| candidates().find(is_like))
    })
}
