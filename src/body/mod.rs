//! An animal's body: one skeleton, its skin, and which joints are what. The pipeline declares it, or it is found from
//! the shape and the artist's own skin.

pub mod artist;
mod bind;
mod boxes;
mod declared;
mod edge_loops;
mod found;
mod grip;
pub mod jaw;
mod legs;
pub mod reach;
mod seams;
mod simple;
#[cfg(test)]
pub mod specimen;
mod square;

use indexmap::IndexMap;

use crate::anatomy::{stance, upright};
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::math::Vec3;
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::pipeline::{Foot, GroundKeys, Pipeline};
use crate::skeleton::skin::Skin;
use crate::skeleton::{JointId, ModelPose, Pivots, Skeleton};
use crate::species::{self, Species};
use crate::units::Centimetres;
pub use grip::LegRow;
pub use legs::{FAINT_PULL, Leg, Legs, sole_centre};
pub use square::NEAREST_MIDDLE;

/// How a body gets about, which decides the clips that it is given.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Plan {
    /// These two have four legs and a ground rig.
    Walking(Foot),
    Hopping,
    /// A hopper whose legs are one lump with its body.
    Crouching,
    /// These two have a pair of legs.
    Strutting,
    Waddling,
    Sitting,
    /// It only plays its takes, and the pipeline's motions.
    #[default]
    Other,
}

#[derive(Debug, Default)]
pub struct Body {
    pub plan: Plan,
    /// Empty for an animal that only plays its takes.
    pub skeleton: Skeleton,
    /// In the rest shape.
    pub pivots: Pivots,
    /// For each vertex of the mesh.
    pub skin: Skin,
    /// The four of a ground rig, or a biped's two.
    pub legs: Option<Legs>,
    pub pair: Option<Legs<2>>,
    pub nose: Option<Vec3>,
    /// The height of the back at the shoulders; without legs, the whole height.
    pub back: Centimetres,
    pub is_declared: bool,
    /// For an animal that was caught in mid-stride, or whose jaw was closed.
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

/// The animal comes back with more vertices if it had too few to bend.
pub fn find(
    animal: PlacedMesh,
    model: &Model,
    species: Option<&Species>,
    pipeline: &Pipeline,
    log: &mut Log,
) -> Result<(PlacedMesh, Body, Guesses)> {
    let wanted = pipeline.ground.enabled;
    if !pipeline.rig.joints.is_empty() {
        let (body, guesses) = declared::build(&animal, species.map(|species| species.foot), pipeline, log)?;
        return Ok((animal, body, guesses));
    }
    if !pipeline.ground.legs.is_empty() || !pipeline.rig.regions.is_empty() {
        let key = if pipeline.ground.legs.is_empty() { "rig.region" } else { "ground.legs" };
        return Err(
            Error::new(format!("`{key}` needs `rig.joints`"), "declare the joints, or remove it").at_needless_key(key)
        );
    }
    let remedy = "if it does stand on four legs, correct `orient.up` or give the four `anatomy.*_paw` joints";
    let mut feet = found::feet(&animal, pipeline)?;
    // A tail and a wing can pass for two more legs.
    if species.is_some_and(|species| species.plan == species::Plan::Biped)
        && wanted != Some(true)
        && !pipeline.anatomy.keys().any(|joint| joint.starts_with("front_"))
    {
        feet = Err("it is a biped".into());
    }
    let body = match feet {
        // Legs still tell where the shoulders are.
        Ok(feet) if wanted == Some(false) => Body { back: found::back(&animal, &feet), ..Body::default() },
        Ok(feet) => return found::build(animal, model, &feet, species, pipeline, log),
        Err(why) if wanted == Some(true) => {
            return Err(Error::new(format!("it cannot have a ground rig: {why}"), remedy).at_key("ground.enabled"));
        }
        Err(why) => {
            let body = without_four_legs(&animal, model, species, pipeline);
            let hint = "if it is a bird or sits, name its `species`; `ground.enabled = false` accepts it as it is";
            match (body.plan, species) {
                _ if wanted == Some(false) => {}
                (Plan::Other, None) => {
                    log.warn(WarningKind::NoLegs, "ground.enabled", format!("no ground rig or generated clips, as it is not a standing quadruped: {why}; {remedy}; {hint}")).cure_with(false);
                }
                (Plan::Sitting, _) => {
                    log.warn(WarningKind::Sitting, "ground.enabled", format!("it will not walk, as it seems to be sitting or lying ({why}); {remedy}; `ground.enabled = false` accepts it as it is")).cure_with(false);
                }
                _ => {}
            }
            body
        }
    };
    let ground = GroundKeys { enabled: Some(false), ..pipeline.ground.clone() };
    Ok((animal, body, Guesses { anatomy: pipeline.anatomy.clone(), ground, foot: pipeline.rig.foot }))
}

fn without_four_legs(animal: &PlacedMesh, model: &Model, species: Option<&Species>, pipeline: &Pipeline) -> Body {
    let (size, kind) = (animal.bounds.size(), species.map(|species| species.plan));
    let legs = matches!(kind, None | Some(species::Plan::Biped)).then(|| upright::two_legs(&animal.surface)).flatten();
    let is_flying =
        size.y > size.x.max(size.z) || !model.takes.is_empty() && species.is_some_and(|species| species.flies);
    let plan = match kind {
        _ if size.z < 1e-3 * size.max() => Plan::Other,
        _ if legs.is_some() => Plan::Strutting,
        Some(species::Plan::Biped) if !is_flying => Plan::Strutting,
        Some(species::Plan::Hopper) => Plan::Crouching,
        Some(species::Plan::Walker) => Plan::Sitting,
        None if animal.feet.as_ref().is_err_and(|why| why == stance::SITS) => Plan::Sitting,
        _ => Plan::Other,
    };
    if plan == Plan::Other {
        Body { back: Centimetres(size.z), ..Body::default() }
    } else {
        simple::build(animal, plan, legs, pipeline)
    }
}

impl Body {
    /// Like `Skeleton::find`, with an error at the pipeline's `key`.
    pub fn expect_joint(&self, name: &str, key: String) -> Result<JointId> {
        self.skeleton.find(name).ok_or_else(|| Error::unknown("joint", name, self.skeleton.names()).at_key(key))
    }

    /// For each of the mesh's vertices, how much it follows the joint `name` and those that hang from it.
    pub fn share_of(&self, name: &str, animal: &PlacedMesh) -> Vec<f32> {
        let mut shares = self.skin.shares(&self.skeleton.subtree(self.skeleton.find(name)));
        shares.resize(animal.positions.len(), 0.0);
        shares
    }

    /// Where the joints lie among `PlacedMesh::positions`.
    pub fn found_pivots(&self) -> &Pivots {
        self.squaring.as_ref().map_or(&self.pivots, |squaring| &squaring.found)
    }

    /// The length that a motion's shifts are measured in.
    pub fn leg_height(&self) -> f32 {
        self.legs.as_ref().map(|legs| legs.height).or(self.pair.as_ref().map(|pair| pair.height)).unwrap_or(self.back.0)
    }

    /// Four, two or none.
    pub fn each_leg(&self) -> &[Leg] {
        self.legs
            .as_ref()
            .map(|legs| &legs.each[..])
            .or(self.pair.as_ref().map(|pair| &pair.each[..]))
            .unwrap_or_default()
    }
}
