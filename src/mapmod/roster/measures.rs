//! What the script needs to know of an animal's kind, size and weight on the game.

use serde::{Deserialize, Serialize};

use crate::lists::min_by_key;
use crate::payload::Payload;
use crate::payload::skan::{Clip, Sample};
use crate::species::{self, Feeds, Habitat, Plan, Species};
use crate::units::round_to;

/// Posing a vertex of a leg takes this many times more again, since the game bends it.
const LEG_ROW_COST: usize = 4;
/// Of the widest beat in flight. Folded wings are well under half as wide.
const SPREAD_WINGS: f32 = 0.7;
/// Of its height: a clip that never comes this near to the ground is not on it.
const ALOFT: f32 = 0.2;
/// How much of a clip plays while it fades in, and how many frames of each clip are compared.
const FADE_SECONDS: f32 = 0.6;
const FADE_SAMPLES: usize = 8;

#[derive(Clone, Serialize, Deserialize)]
pub struct Measures {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub species: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    traits: Option<Traits>,
    /// From nose to tail, in centimetres.
    length: f32,
    /// The height of a ground rig's legs, in centimetres.
    #[serde(skip_serializing_if = "Option::is_none")]
    leg: Option<f32>,
    /// How far the farthest paw stands from the origin, in centimetres.
    #[serde(skip_serializing_if = "Option::is_none")]
    paw_radius: Option<f32>,
    /// What a pose takes, in vertices, while the game bends the legs.
    cost: usize,
    /// What it takes otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    vertices: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Traits {
    body: Plan,
    feeds: Feeds,
    habitat: Habitat,
    herds: bool,
    nocturnal: bool,
}

/// The payload of `prepare_fox.py` has no record, but a name may tell too.
pub fn species_of(payload: &Payload) -> Option<Species> {
    let recorded = payload.record.as_ref().and_then(|record| species::named(record.species.as_ref()?).ok());
    let evidence = species::Evidence { titles: vec![&payload.name], ..Default::default() };
    recorded.or_else(|| Some(species::find(&evidence)?.species))
}

/// Of the rest pose, in centimetres.
pub fn height(payload: &Payload) -> f32 {
    let rest = payload.skan.sections.iter().flat_map(|section| &section.rest);
    rest.map(|sample| sample.position.z).fold(1.0, f32::max).ceil()
}

impl Measures {
    pub fn herds(&self) -> bool {
        self.traits.as_ref().is_some_and(|traits| traits.herds)
    }

    pub fn of(payload: &Payload, species: Option<Species>) -> Self {
        let paws = payload.ground.iter().flat_map(|rig| &rig.paws);
        let rest = payload.skan.sections.iter().flat_map(|section| &section.rest);
        let leg_rows: usize = paws.clone().map(|paw| paw.vertices.len()).sum();
        Self {
            traits: species.as_ref().map(|species| Traits {
                body: species.plan,
                feeds: species.feeds,
                habitat: species.habitat,
                herds: species.herds,
                nocturnal: species.nocturnal,
            }),
            species: species.map(|species| species.name),
            length: extent(rest, 0).max(1.0).ceil(),
            leg: payload.ground.as_ref().map(|rig| rig.leg_height_cm),
            paw_radius: paws.map(|paw| libm::hypotf(paw.rest[0], paw.rest[1]).ceil()).reduce(f32::max),
            vertices: Some(payload.skan.vertex_count()),
            cost: payload.skan.vertex_count() + LEG_ROW_COST * leg_rows,
        }
    }
}

/// Whether an animal that can fly is in the air throughout the clip called `name`.
pub fn is_airborne(payload: &Payload, name: &str, height: f32) -> bool {
    let find = |name: &str| payload.skan.clips().iter().find(|clip| clip.name == name);
    let (Some(flight), Some(clip), None) = (find("fly"), find(name), &payload.ground) else { return false };
    let span = widths(flight).into_iter().fold(0.0, f32::max);
    name == "fly"
        || widths(clip).into_iter().all(|width| width > SPREAD_WINGS * span)
        || clip.frames.iter().flatten().all(|sample| sample.position.z > ALOFT * height)
}

/// The time in a clip of flight at which the wings are spread widest.
pub fn widest_moment(clip: &Clip) -> f32 {
    let widest = min_by_key(widths(clip).into_iter().enumerate(), |(_, width)| -width).map_or(0, |(frame, _)| frame);
    round_to(clip.seconds * widest as f32 / (clip.frames.len() - usize::from(!clip.looping)).max(1) as f32, 3)
}

/// The farthest that a vertex has to go in a fade from any moment of one clip into the start of another.
pub fn fade_length(from: &Clip, to: &Clip) -> u32 {
    let start = (to.frames.len() as f32 * (FADE_SECONDS / to.seconds).min(1.0)).ceil() as usize;
    let farthest = |one: &Vec<Sample>, other: &Vec<Sample>| {
        one.iter().zip(other).map(|(a, b)| (a.position - b.position).norm_squared()).fold(0.0, f32::max)
    };
    let pairs = some_of(&from.frames).flat_map(|one| some_of(&to.frames[..start]).map(move |other| (one, other)));
    pairs.map(|(one, other)| farthest(one, other)).fold(0.0, f32::max).sqrt().ceil() as u32
}

fn some_of<T>(frames: &[T]) -> impl Iterator<Item = &T> {
    frames.iter().rev().step_by(frames.len().div_ceil(FADE_SAMPLES).max(1))
}

fn widths(clip: &Clip) -> Vec<f32> {
    clip.frames.iter().map(|frame| extent(frame.iter(), 1)).collect()
}

fn extent<'a>(samples: impl Iterator<Item = &'a Sample> + Clone, axis: usize) -> f32 {
    let along = samples.map(|sample| sample.position[axis]);
    along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min)
}
