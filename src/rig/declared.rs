//! A rig whose joints and regions the pipeline spells out.

use super::legs::{self, Limb};
use super::{Joint, JointId, Rig};
use crate::anatomy::torso::Torso;
use crate::diagnostics::{Error, Result};
use crate::math::{Vec3, ramp};
use crate::pipeline::{Pipeline, RegionKeys};
use crate::prepare::place::Animal;

pub fn build(animal: &Animal, pipeline: &mut Pipeline) -> Result<Rig> {
    if let Some(name) = pipeline.anatomy.keys().next() {
        let error =
            Error::new("`anatomy` corrects the automatic rig, but `rig.joints` replaces that", "remove one of them");
        return Err(error.at_key(format!("anatomy.{name}")));
    }
    let mut rig = Rig { back: animal.bounds.size().z, ..joints(pipeline)? };
    bind(&mut rig, &animal.positions, &pipeline.rig.regions)?;
    let keys = &mut pipeline.ground;
    if keys.enabled == Some(false) || keys.enabled.is_none() && keys.legs.is_empty() {
        return Ok(rig);
    }
    if keys.legs.len() != 4 {
        let remedy = "list four: front left, front right, rear left, rear right";
        return Err(Error::new(format!("`ground.legs` has {} legs", keys.legs.len()), remedy).at_key("ground.legs"));
    }
    let mut limbs = Vec::new();
    for (i, leg) in keys.legs.iter().enumerate() {
        let hip = rig.expect_joint(&leg.hip, format!("ground.legs.{i}.hip"))?;
        let knee = rig.expect_joint(&leg.knee, format!("ground.legs.{i}.knee"))?;
        if rig.joints[knee].parent != Some(hip) || limbs.iter().any(|other: &Limb| other.hip == hip) {
            let error = Error::new(
                format!("`{}` and `{}` do not make a leg", leg.hip, leg.knee),
                "give each leg its own hip, and a child of it as the knee",
            );
            return Err(error.at_key(format!("ground.legs.{i}")));
        }
        limbs.push(Limb { hip, knee, paw: None });
    }
    rig.back = Torso::measure(&animal.surface, [0, 1, 2, 3].map(|leg| rig.joints[limbs[leg].hip].pivot)).backs[0];
    legs::add(&mut rig, &limbs, &animal.positions, keys)?;
    Ok(rig)
}

fn joints(pipeline: &Pipeline) -> Result<Rig> {
    let keys = &pipeline.rig.joints;
    let orphan = |keys: &crate::pipeline::JointKeys| Joint {
        name: keys.name.clone(),
        parent: None,
        pivot: keys.pivot.map(|v| v.0).into(),
    };
    let mut rig = Rig { joints: keys.iter().map(orphan).collect(), ..Rig::default() };
    for (i, joint) in keys.iter().enumerate() {
        if rig.joint(&joint.name) != Some(JointId(i)) {
            return Err(Error::new(format!("two joints are named `{}`", joint.name), "rename one")
                .at_key(format!("rig.joints.{i}.name")));
        }
        let parent = joint.parent.as_ref().map(|name| rig.expect_joint(name, format!("rig.joints.{i}.parent")));
        rig.joints[i].parent = parent.transpose()?;
    }
    let depth = |id: JointId| std::iter::successors(Some(id), |&id| rig.joints[id].parent).take(keys.len() + 1).count();
    let mut order: Vec<JointId> = (0..keys.len()).map(JointId).collect();
    if let Some(looped) = order.iter().find(|&&id| depth(id) > keys.len()) {
        let error = Error::new(
            format!("the parents of `{}` go round in a circle", rig.joints[*looped].name),
            "leave one joint without a parent",
        );
        return Err(error.at_key(format!("rig.joints.{}.parent", looped.0)));
    }
    order.sort_by_key(|&id| depth(id));
    Ok(Rig { order, ..rig })
}

fn bind(rig: &mut Rig, positions: &[Vec3], regions: &[RegionKeys]) -> Result<()> {
    let mut chains = Vec::new();
    for (i, region) in regions.iter().enumerate() {
        if region.ramps.len() + 1 != region.chain.len() {
            let cause = format!("a chain of {} joints has {} ramps", region.chain.len(), region.ramps.len());
            return Err(Error::new(cause, "give one ramp for each joint after the first")
                .at_key(format!("rig.region.{i}.ramps")));
        }
        let joint = |(link, name): (usize, &String)| rig.expect_joint(name, format!("rig.region.{i}.chain.{link}"));
        chains.push(region.chain.iter().enumerate().map(joint).collect::<Result<Vec<_>>>()?);
    }
    for position in positions {
        let holds = |region: &RegionKeys| {
            let sides = [region.within.x, region.within.y, region.within.z];
            sides
                .iter()
                .zip(position)
                .all(|(side, value)| side.is_none_or(|[low, high]| (low.0..high.0).contains(value)))
        };
        let index = regions.iter().position(holds).ok_or_else(|| {
            let cause =
                format!("no region holds the vertex at [{:.1}, {:.1}, {:.1}]", position.x, position.y, position.z);
            Error::new(cause, "end with a `[[rig.region]]` that has no `within`").at_key("rig.region")
        })?;
        let (region, mut received) = (&regions[index], 1.0);
        let handed =
            region.ramps.iter().map(|[from, to]| ramp(position[region.along as usize], from.0, to.0)).chain([0.0]);
        let weights = chains[index].iter().zip(handed).map(|(joint, share)| {
            let kept = received * (1.0 - share);
            received *= share;
            (joint.0 as u32, kept)
        });
        rig.weights.push(weights.filter(|influence| influence.1 > 0.0));
    }
    Ok(())
}
