//! An animal's body: one skeleton, its skin, and which joints are what. The pipeline declares it, or it is found from
//! the shape and the artist's own skin.

mod artist;
mod bind;
mod boxes;
mod declared;
mod edge_loops;
mod found;
mod legs;
pub mod reach;
#[cfg(test)]
pub mod specimen;
mod square;

use indexmap::IndexMap;

use crate::diagnostics::{Error, Log, Result};
use crate::math::Vec3;
use crate::model::Model;
use crate::pipeline::{GroundKeys, Pipeline};
use crate::prepare::place::Animal;
use crate::skeleton::skin::Skin;
use crate::skeleton::{JointId, ModelPose, Pivots, Skeleton};
use crate::species::Foot;
use crate::units::Centimetres;
pub use legs::{FAINT_PULL, Leg, Legs, sole_centre};
pub use square::NEAREST_MIDDLE;

#[derive(Debug, Default)]
pub struct Body {
    /// Empty for an animal that only plays its takes.
    pub skeleton: Skeleton,
    /// In the rest shape.
    pub pivots: Pivots,
    /// For each vertex of the figure.
    pub skin: Skin,
    pub legs: Option<Legs>,
    pub nose: Option<Vec3>,
    /// The height of the back at the shoulders; without legs, the whole height.
    pub back: Centimetres,
    pub is_declared: bool,
    /// For an animal that was caught in mid-stride.
    pub squaring: Option<Squaring>,
}

/// How the animal as it was found became the rest shape.
#[derive(Debug)]
pub struct Squaring {
    pub found: Pivots,
    pub pose: ModelPose,
}

/// The keys that `find` settles.
#[derive(Debug, Default)]
pub struct Guesses {
    pub anatomy: IndexMap<String, [Centimetres; 3]>,
    pub ground: GroundKeys,
    pub foot: Option<Foot>,
}

/// The animal comes back with more vertices if it had too few to bend. `foot` is its species'.
pub fn find(
    animal: Animal,
    model: &Model,
    foot: Option<Foot>,
    pipeline: &Pipeline,
    log: &mut Log,
) -> Result<(Animal, Body, Guesses)> {
    let wanted = pipeline.ground.enabled;
    if !pipeline.rig.joints.is_empty() {
        let (body, guesses) = declared::build(&animal, foot, pipeline, log)?;
        return Ok((animal, body, guesses));
    }
    if !pipeline.ground.legs.is_empty() || !pipeline.rig.regions.is_empty() {
        let key = if pipeline.ground.legs.is_empty() { "rig.region" } else { "ground.legs" };
        return Err(Error::new(format!("`{key}` needs `rig.joints`"), "declare the joints, or remove it").at_key(key));
    }
    let remedy = "if it does stand on four legs, correct `orient.up` or give the four `anatomy.*_paw` joints";
    let whole_height = Centimetres(animal.bounds.size().z);
    let back = match found::feet(&animal, pipeline)? {
        // Legs still tell where the shoulders are.
        Ok(feet) if wanted == Some(false) => found::back(&animal, &feet),
        Ok(feet) => return found::build(animal, model, &feet, foot, pipeline, log),
        Err(_) if wanted == Some(false) => whole_height,
        Err(why) if wanted == Some(true) => {
            return Err(Error::new(format!("it cannot have a ground rig: {why}"), remedy).at_key("ground.enabled"));
        }
        Err(why) => {
            log.warn(
                "ground.enabled",
                format!("no ground rig or generated clips, as it is not a standing quadruped: {why}; {remedy}"),
            );
            whole_height
        }
    };
    let ground = GroundKeys { enabled: Some(false), ..pipeline.ground.clone() };
    Ok((
        animal,
        Body { back, ..Body::default() },
        Guesses { anatomy: pipeline.anatomy.clone(), ground, foot: pipeline.rig.foot },
    ))
}

impl Body {
    /// Like `Skeleton::find`, with an error at the pipeline's `key`.
    pub fn expect_joint(&self, name: &str, key: String) -> Result<JointId> {
        self.skeleton.find(name).ok_or_else(|| Error::unknown("joint", name, self.skeleton.names()).at_key(key))
    }

    /// For each of the figure's vertices, how much it follows the joint `name` and those that hang from it.
    pub fn share_of(&self, name: &str, animal: &Animal) -> Vec<f32> {
        let mut shares = self.skin.shares(&self.skeleton.subtree(self.skeleton.find(name)));
        shares.resize(animal.positions.len(), 0.0);
        shares
    }

    /// Where the joints lie among `Animal::positions`.
    pub fn found_pivots(&self) -> &Pivots {
        self.squaring.as_ref().map_or(&self.pivots, |squaring| &squaring.found)
    }

    /// The length that a motion's shifts are measured in.
    pub fn leg_height(&self) -> f32 {
        self.legs.as_ref().map_or(self.back.0, |legs| legs.height)
    }
}
