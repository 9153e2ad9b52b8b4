//! An animal's body: one skeleton, its skin, and which joints are what. The pipeline declares it, or it is found from
//! the shape and the artist's own skin.

pub mod artist;
mod bind;
mod boxes;
mod chains;
mod declared;
mod ears;
mod edge_loops;
mod found;
mod grip;
mod hind_legs;
pub mod jaw;
mod legless;
mod legs;
mod misplaced;
pub mod reach;
mod seams;
mod simple;
#[cfg(test)]
pub mod specimen;
mod square;
pub mod wings;

use indexmap::IndexMap;

pub use crate::anatomy::chains::Role;
use crate::anatomy::limbs;
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::lists::quantile;
use crate::math::Vec3;
use crate::mesh::surface::Point;
use crate::model::Model;
use crate::orient::{Footing, PlacedMesh};
use crate::pipeline::{Foot, GroundKeys, RigKeys};
use crate::skeleton::skin::Skin;
use crate::skeleton::{JointId, ModelPose, Pivots, Skeleton};
use crate::species::{self, Hands, Species, Stroke};
use crate::units::{Centimetres, Spot};
pub use chains::EAR_NAMES;
pub use grip::LegRow;
pub use legs::{FAINT_PULL, Leg, Legs, Paws, sole_centre};
pub use square::NEAREST_MIDDLE;

/// How a body gets about, which decides the clips that it is given.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Plan {
    /// These three have four legs and a ground rig.
    Walking(Foot),
    Sprawling,
    Hopping,
    /// A hopper whose legs are one lump with its body, or that has only two on the ground, as a kangaroo does.
    Crouching {
        has_free_hands: bool,
    },
    /// These three have a pair of legs. The last stands upright on them, as an ape does.
    Strutting {
        pecks: bool,
    },
    Waddling {
        pecks: bool,
    },
    Striding,
    Legless(Stroke),
    /// A bird in flight that shows no legs.
    Airborne,
    Sitting,
    /// It only plays its takes, and the pipeline's motions.
    #[default]
    Other,
}

impl Plan {
    /// Whether it can have a gait, though it has no feet to put down.
    pub fn moves_whole(self) -> bool {
        matches!(self, Self::Crouching { .. } | Self::Legless(_))
    }

    pub fn is_birds(self) -> bool {
        matches!(self, Self::Strutting { .. } | Self::Waddling { .. } | Self::Airborne)
    }

    pub fn swims(self) -> bool {
        matches!(self, Self::Legless(Stroke::Swims | Stroke::Dives))
    }
}

#[derive(Debug, Default)]
pub struct Body {
    pub plan: Plan,
    /// Empty for an animal that only plays its takes.
    pub skeleton: Skeleton,
    /// The spine and the limbs, the left of a pair first.
    pub chains: Vec<chains::Chain>,
    /// In the rest shape.
    pub pivots: Pivots,
    /// For each vertex of the mesh.
    pub skin: Skin,
    pub stance: Stance,
    pub wings: Option<wings::Wings>,
    /// For one that stands on all four.
    pub hands: Hands,
    pub nose: Option<Vec3>,
    /// Where it is bushiest.
    pub tail_radius: f32,
    /// The height of the back at the shoulders; without legs, the whole height.
    pub back: Centimetres,
    /// For an animal that was caught in mid-stride, or whose jaw was closed.
    pub squaring: Option<Squaring>,
}

/// The legs that bend to hold their paws on the ground. `bake` makes the game's ground rig from four.
#[derive(Debug, Default)]
pub enum Stance {
    Four(Box<Legs>),
    Two(Box<Legs<2>>),
    #[default]
    None,
}

/// How the animal as it was found became the rest shape.
#[derive(Debug)]
pub struct Squaring {
    pub found: Pivots,
    pub pose: ModelPose,
}

/// Joints by name.
pub type Spots = IndexMap<String, Spot>;

pub struct Settings<'a> {
    pub pins: &'a Spots,
    /// A declared rig is measured at the size that the animal has at the time.
    pub rig: &'a RigKeys,
    pub ground: &'a GroundKeys,
    pub species: Option<&'a Species>,
    /// Whether the mesh must keep the very vertices that it has.
    pub keeps_vertices: bool,
}

impl Settings<'_> {
    /// Whether the pipeline leaves the legs to foxconv. A guess that fails is then no reason to refuse the download.
    fn is_guess(&self) -> bool {
        self.pins.is_empty() && self.ground.enabled.is_none() && self.ground.paw_ramp.is_none()
    }
}

#[derive(Debug, Default)]
pub struct Guesses {
    pub joints: Spots,
    pub foot: Option<Foot>,
    /// With a ground rig.
    pub paws: Option<Paws>,
    /// The pipeline's pins marked the animal as it came, so the `joints` cannot stand in for them.
    pub needs_its_pins: bool,
}

/// What the animal's size is measured by.
#[derive(Debug, Clone, Copy)]
pub struct Stature {
    /// Of the back at the shoulders; without four legs, the whole height.
    pub height: Centimetres,
    pub is_on_four_legs: bool,
}

/// What is known of a body before its size is.
pub struct Located {
    pub stature: Stature,
    finding: Finding,
}

enum Finding {
    Declared,
    FourLegs(found::Joints),
    /// It has four, but is to have no ground rig.
    UnwantedLegs(Vec<Point>),
    /// With the reason.
    NoFourLegs(String),
}

/// Height over length. Of birds, only a penguin is as upright.
const MANLIKE: f32 = 2.0;

const LEGS_REMEDY: &str = "if it does stand on four legs, correct `orient.up` or give the four `joints.*_paw`";

/// Finds the joints, as spots on the model, so that they hold at whatever size it is then given.
pub fn locate(animal: &PlacedMesh, model: &Model, settings: &Settings, log: &mut Log) -> Result<Located> {
    let on_four_legs = |height| Stature { height, is_on_four_legs: true };
    let upright = Stature { height: Centimetres(animal.bounds.size().z), is_on_four_legs: false };
    let wanted = settings.ground.enabled;
    if !settings.rig.joints.is_empty() {
        let stature = declared::back(animal, settings).map_or(upright, on_four_legs);
        return Ok(Located { stature, finding: Finding::Declared });
    }
    if !settings.ground.legs.is_empty() || !settings.rig.regions.is_empty() {
        let key = if settings.ground.legs.is_empty() { "rig.region" } else { "ground.legs" };
        return Err(
            Error::new(format!("`{key}` needs `rig.joints`"), "declare the joints, or remove it").at_needless_key(key)
        );
    }
    let (stature, finding) = match found::feet(animal, settings.pins)? {
        // Legs still tell where the shoulders are.
        Ok(feet) if wanted == Some(false) => (on_four_legs(found::back(animal, &feet)), Finding::UnwantedLegs(feet)),
        Ok(feet) => match found::locate(animal, model, &feet, settings, log)? {
            Some(joints) => (on_four_legs(joints.back(animal)), Finding::FourLegs(joints)),
            None => (upright, Finding::NoFourLegs("its legs are too short or too bent to have knees".into())),
        },
        Err(why) if wanted == Some(true) => {
            return Err(Error::new(format!("it cannot have a ground rig: {why}"), LEGS_REMEDY).at_key("ground.enabled"));
        }
        Err(why) => (upright, Finding::NoFourLegs(why)),
    };
    Ok(Located { stature, finding })
}

/// Gives the animal, now at its true size, a skeleton and a skin. It comes back with more vertices if it had too few
/// to bend.
pub fn build(
    animal: PlacedMesh,
    model: &Model,
    located: Located,
    settings: &Settings,
    log: &mut Log,
) -> Result<(PlacedMesh, Body, Guesses)> {
    let mut animal = animal;
    let (mut body, guesses) = match located.finding {
        Finding::Declared => declared::build(&animal, settings, log)?,
        Finding::FourLegs(joints) => {
            animal = found::cut(animal, model, &joints, settings);
            match found::build(&animal, model, joints, settings, log) {
                Err(_) if settings.is_guess() => (
                    simpler(&animal, model, "a leg has too few vertices to stand on", settings, log),
                    Guesses::default(),
                ),
                built => built?,
            }
        }
        Finding::UnwantedLegs(feet) => {
            (Body { back: found::back(&animal, &feet), ..Body::default() }, Guesses::default())
        }
        Finding::NoFourLegs(why) => (simpler(&animal, model, &why, settings, log), Guesses::default()),
    };
    body.chains = chains::of(&body.skeleton);
    let in_tail = body.share_in(Role::Tail, &animal);
    let tail = animal.positions.iter().zip(in_tail).filter(|(_, share)| *share > 0.9).map(|(position, _)| position.y);
    body.tail_radius = (quantile(tail.clone(), 0.97) - quantile(tail, 0.03)).min(0.4 * body.back.0) / 2.0;
    let is_boxy = body.four_legs().is_some_and(|legs| legs.are_rigid);
    if let Some(species) = settings.species.filter(|_| settings.rig.joints.is_empty() && !is_boxy) {
        ears::add(&mut body, &animal, model, species);
        body.chains = chains::of(&body.skeleton);
    }
    Ok((animal, body, guesses))
}

/// A body without a ground rig, and a warning with `why` if it should have had one.
fn simpler(animal: &PlacedMesh, model: &Model, why: &str, settings: &Settings, log: &mut Log) -> Body {
    let body = without_four_legs(animal, model, settings.species, settings.pins);
    let accept = "`ground.enabled = false` accepts it as it is";
    let (kind, message) = match (body.plan, settings.species) {
        _ if settings.ground.enabled == Some(false) => return body,
        (Plan::Other, None) => {
            let fault = "no ground rig or generated clips, as it is not a standing quadruped";
            (
                WarningKind::NoLegs,
                format!("{fault}: {why}; {LEGS_REMEDY}; if it is a bird or sits, name its `species`; {accept}"),
            )
        }
        (Plan::Sitting, _) => (
            WarningKind::Sitting,
            format!("it will not walk, and stays sitting or lying as it came: {why}; {LEGS_REMEDY}; {accept}"),
        ),
        _ => return body,
    };
    log.warn(kind, "ground.enabled", message).cure_with(false);
    body
}

fn without_four_legs(animal: &PlacedMesh, model: &Model, species: Option<&Species>, pins: &Spots) -> Body {
    let (size, kind) = (animal.bounds.size(), species.map(|species| species.plan));
    let legs = match &animal.footing {
        Footing::Two(feet) if kind != Some(species::Plan::Hopper) => limbs::grow(&animal.surface, feet).try_into().ok(),
        _ => None,
    };
    let has = |role: Role| animal.limbs.iter().any(|limb| limb.role == role);
    let is_flying =
        size.y > size.x.max(size.z) || !model.takes.is_empty() && species.is_some_and(|species| species.flies);
    let is_ape = kind.map_or(size.z > MANLIKE * size.x, |kind| kind == species::Plan::Walker);
    // A bird of prey bends over what it holds down, and tears at it.
    let pecks = species.is_none_or(|species| species.feeds != species::Feeds::Hunt);
    let plan = match (kind, species.and_then(|species| species.stroke)) {
        _ if size.z < 1e-3 * size.max() => Plan::Other,
        (_, Some(stroke)) => Plan::Legless(stroke),
        // Its own takes suit a figure that may be anything better than a guess would.
        (None, _) if is_ape && !model.takes.is_empty() => Plan::Other,
        _ if legs.is_some() && is_ape => Plan::Striding,
        _ if legs.is_some() => Plan::Strutting { pecks },
        (Some(species::Plan::Biped), _) if has(Role::Wing) => Plan::Airborne,
        (Some(species::Plan::Biped), _) if !is_flying => Plan::Strutting { pecks },
        (Some(species::Plan::Hopper), _) => Plan::Crouching { has_free_hands: false },
        (Some(species::Plan::Walker), _) => Plan::Sitting,
        (None, _) if matches!(animal.footing, Footing::Lump | Footing::Down(_) | Footing::Four(_)) => Plan::Sitting,
        _ => Plan::Other,
    };
    let body = match plan {
        Plan::Other => None,
        Plan::Legless(stroke) => legless::build(animal, stroke),
        _ => Some(simple::build(animal, plan, legs, pins)),
    };
    body.unwrap_or_else(|| Body { back: Centimetres(size.z), ..Body::default() })
}

impl Body {
    /// The joints of each chain with this role, from the body outward.
    pub fn chains(&self, role: Role) -> impl Iterator<Item = &[JointId]> {
        self.chains.iter().filter(move |chain| chain.role == role).map(|chain| &chain.joints[..])
    }

    /// The first of those. Empty if there is none.
    pub fn chain(&self, role: Role) -> &[JointId] {
        self.chains(role).next().unwrap_or_default()
    }

    /// The joint that the whole of that chain hangs from.
    pub fn root_of(&self, role: Role) -> Option<JointId> {
        self.chain(role).first().copied()
    }

    pub fn head(&self) -> Option<JointId> {
        self.root_of(Role::Head)
    }

    /// Like `Skeleton::find`, with an error at the pipeline's `key`.
    pub fn expect_joint(&self, name: &str, key: String) -> Result<JointId> {
        self.skeleton.find(name).ok_or_else(|| Error::unknown("joint", name, self.skeleton.names()).at_key(key))
    }

    /// For each of the mesh's vertices, how much it follows that chain and all that hangs from it.
    pub fn share_in(&self, role: Role, animal: &PlacedMesh) -> Vec<f32> {
        let mut shares = self.skin.shares(&self.skeleton.subtree(self.root_of(role)));
        shares.resize(animal.positions.len(), 0.0);
        shares
    }

    /// Where the joints lie among `PlacedMesh::positions`.
    pub fn found_pivots(&self) -> &Pivots {
        self.squaring.as_ref().map_or(&self.pivots, |squaring| &squaring.found)
    }

    /// The length that a motion's shifts are measured in.
    pub fn leg_height(&self) -> f32 {
        match (&self.stance, self.plan) {
            (Stance::Four(legs), _) => legs.height,
            (Stance::Two(pair), _) => pair.height,
            (_, Plan::Legless(_)) => legless::length(self),
            _ => self.back.0,
        }
    }

    /// Four, two or none.
    pub fn each_leg(&self) -> &[Leg] {
        match &self.stance {
            Stance::Four(legs) => &legs.each,
            Stance::Two(pair) => &pair.each,
            Stance::None => &[],
        }
    }

    pub fn four_legs(&self) -> Option<&Legs> {
        if let Stance::Four(legs) = &self.stance { Some(legs) } else { None }
    }

    pub fn two_legs(&self) -> Option<&Legs<2>> {
        if let Stance::Two(pair) = &self.stance { Some(pair) } else { None }
    }
}
