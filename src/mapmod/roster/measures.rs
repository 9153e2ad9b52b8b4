//! What the script needs to know of an animal's kind, size and weight on the game.

use serde::{Deserialize, Serialize};

use crate::payload::Payload;
use crate::payload::skan::{Clip, Sample};
use crate::species::{self, Feeds, Habitat, Plan};

/// Posing a vertex of a leg takes this many times more again, since the game bends it.
const LEG_ROW_COST: usize = 4;
/// Of the widest beat in flight. Folded wings are well under half as wide.
const SPREAD_WINGS: f32 = 0.7;
/// Of its height: a clip that never comes this near to the ground is not on it.
const ALOFT: f32 = 0.2;

#[derive(Clone, Serialize, Deserialize)]
pub struct Measures {
    #[serde(skip_serializing_if = "Option::is_none")]
    species: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    traits: Option<Traits>,
    /// From nose to tail, in centimetres.
    length: f32,
    /// The height of a ground rig's legs, in centimetres.
    #[serde(skip_serializing_if = "Option::is_none")]
    leg: Option<f32>,
    /// What a pose takes, in vertices.
    cost: usize,
}

#[derive(Clone, Serialize, Deserialize)]
struct Traits {
    body: Plan,
    feeds: Feeds,
    habitat: Habitat,
    herds: bool,
    nocturnal: bool,
}

impl Measures {
    pub fn of(payload: &Payload) -> Self {
        // The payload of `prepare_fox.py` has no record, but a name may tell too.
        let recorded = payload.record.as_ref().and_then(|record| species::named(record.species.as_ref()?).ok());
        let species = recorded.or_else(|| {
            species::find(&species::Evidence { titles: vec![&payload.name], ..Default::default() })
                .map(|found| found.species)
        });
        let rest = payload.skan.sections.iter().flat_map(|section| &section.rest);
        let leg_rows: usize = payload.ground.iter().flat_map(|rig| &rig.paws).map(|paw| paw.vertices.len()).sum();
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
            cost: payload.skan.vertex_count() + LEG_ROW_COST * leg_rows,
        }
    }
}

/// Whether an animal that can fly is in the air throughout the clip called `name`.
pub fn is_airborne(payload: &Payload, name: &str, height: f32) -> bool {
    let find = |name: &str| payload.skan.clips().iter().find(|clip| clip.name == name);
    let (Some(flight), Some(clip), None) = (find("fly"), find(name), &payload.ground) else { return false };
    let widths = |clip: &Clip| Vec::from_iter(clip.frames.iter().map(|frame| extent(frame.iter(), 1)));
    let span = widths(flight).into_iter().fold(0.0, f32::max);
    name == "fly"
        || widths(clip).into_iter().all(|width| width > SPREAD_WINGS * span)
        || clip.frames.iter().flatten().all(|sample| sample.position.z > ALOFT * height)
}

fn extent<'a>(samples: impl Iterator<Item = &'a Sample> + Clone, axis: usize) -> f32 {
    let along = samples.map(|sample| sample.position[axis]);
    along.clone().fold(f32::MIN, f32::max) - along.fold(f32::MAX, f32::min)
}
