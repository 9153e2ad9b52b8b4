//! Our own skeleton and skin weights, declared by the pipeline or found from the shape. They drive the clips that do
//! not come from the source, and tell the game which vertices are legs.

mod automatic;
mod declared;
mod legs;

use crate::diagnostics::{Error, Log, Result};
use crate::math::{Vec3, index_type};
use crate::model::Weights;
use crate::pipeline::Pipeline;
use crate::prepare::place::Animal;
pub use legs::{Leg, Legs, sole_centre};

index_type!(JointId => Joint);

#[derive(Debug, Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<JointId>,
    pub pivot: Vec3,
}

#[derive(Debug, Default)]
pub struct Rig {
    /// None for an animal that only plays its takes.
    pub joints: Vec<Joint>,
    /// The joints, parents first.
    pub order: Vec<JointId>,
    /// For each vertex of the figure. The bones are the joints and then, with legs, the four paws.
    pub weights: Weights,
    pub legs: Option<Legs>,
    pub nose: Option<Vec3>,
    /// The height of the back at the shoulders; without legs, the whole height.
    pub back: f32,
}

/// Settles `anatomy` and `ground`.
pub fn build(animal: &Animal, pipeline: &mut Pipeline, log: &mut Log) -> Result<Rig> {
    let wanted = pipeline.ground.enabled;
    if !pipeline.rig.joints.is_empty() {
        return declared::build(animal, pipeline);
    }
    if !pipeline.ground.legs.is_empty() || !pipeline.rig.regions.is_empty() {
        let key = if pipeline.ground.legs.is_empty() { "rig.region" } else { "ground.legs" };
        return Err(Error::new(format!("`{key}` needs `rig.joints`"), "declare the joints, or remove it").at_key(key));
    }
    let legless = Rig { back: animal.bounds.size().z, ..Rig::default() };
    let remedy = "if it does stand on four legs, correct `orient.up` or give the four `anatomy.*_paw` joints";
    let rig = match automatic::feet(animal, pipeline)? {
        // Legs still tell where the shoulders are.
        Ok(feet) if wanted == Some(false) => Rig { back: automatic::back(animal, &feet), ..legless },
        Ok(feet) => automatic::build(animal, &feet, pipeline)?,
        Err(_) if wanted == Some(false) => legless,
        Err(why) if wanted == Some(true) => {
            return Err(Error::new(format!("it cannot have a ground rig: {why}"), remedy).at_key("ground.enabled"));
        }
        Err(why) => {
            log.warn(
                "ground.enabled",
                format!("no ground rig or generated clips, as it is not a standing quadruped: {why}; {remedy}"),
            );
            legless
        }
    };
    pipeline.ground.enabled = Some(rig.legs.is_some());
    Ok(rig)
}

impl Rig {
    pub fn joint(&self, name: &str) -> Option<JointId> {
        self.joints.iter().position(|joint| joint.name == name).map(JointId)
    }

    /// Like `joint`, with an error at the pipeline's `key`.
    pub fn expect_joint(&self, name: &str, key: String) -> Result<JointId> {
        self.joint(name)
            .ok_or_else(|| Error::unknown("joint", name, self.joints.iter().map(|j| j.name.as_str())).at_key(key))
    }

    /// How much `vertex` follows `bone`.
    pub fn weight(&self, vertex: usize, bone: usize) -> f32 {
        self.weights
            .of(vertex)
            .iter()
            .filter(|influence| influence.0 as usize == bone)
            .map(|influence| influence.1)
            .sum()
    }

    /// For each vertex, how much it follows the joints whose names start with `prefix`.
    pub fn share_of(&self, prefix: &str, vertex_count: usize) -> Vec<f32> {
        let chosen: Vec<bool> = self.joints.iter().map(|joint| joint.name.starts_with(prefix)).collect();
        let share =
            |list: &[(u32, f32)]| list.iter().filter(|i| chosen.get(i.0 as usize) == Some(&true)).map(|i| i.1).sum();
        let mut shares: Vec<f32> = self.weights.iter().map(share).collect();
        shares.resize(vertex_count, 0.0);
        shares
    }
}
