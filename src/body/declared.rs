//! A body whose joints and regions the pipeline spells out.

use super::legs::{self, Leg, Legs, Paws};
use super::{Body, Guesses, Plan, Settings, sole_centre};
use crate::anatomy::LEG_NAMES;
use crate::anatomy::torso::Torso;
use crate::diagnostics::{Edit, Error, Log, Result, WarningKind};
use crate::lists::{largest, smallest};
use crate::math::{Vec3, ramp};
use crate::mesh::pick;
use crate::orient::PlacedMesh;
use crate::pipeline::Foot;
use crate::pipeline::{GroundKeys, JointKeys, RegionKeys};
use crate::skeleton::skin::Skin;
use crate::skeleton::{Joint, JointId, PerJoint, Skeleton};
use crate::units::Centimetres;

/// Where a leg starts to follow its paw and follows it wholly, as shares of the leg's height and at most of the knee's.
const PAW_RAMP: [(f32, f32); 2] = [(0.22, 0.7), (0.08, 0.3)];

/// The height of the back at the shoulders, if the rig has four legs.
pub fn back(animal: &PlacedMesh, settings: &Settings) -> Option<Centimetres> {
    let pivot = |name: &String| settings.rig.joints.iter().find(|joint| joint.name == *name).map(pivot_of);
    let hips: Vec<Vec3> = settings.ground.legs.iter().map(|leg| pivot(&leg.hip)).collect::<Option<_>>()?;
    let hips = hips.try_into().ok().filter(|&hips| legs::check_placement(hips, None).is_ok())?;
    (settings.ground.enabled != Some(false)).then(|| Centimetres(Torso::measure(&animal.surface, hips).backs[0]))
}

fn pivot_of(joint: &JointKeys) -> Vec3 {
    joint.pivot.map(|length| length.0).into()
}

pub fn build(animal: &PlacedMesh, settings: &Settings, log: &mut Log) -> Result<(Body, Guesses)> {
    let skin_key = settings.rig.skin.map(|_| "rig.skin".to_owned());
    if let Some(key) = settings.pins.keys().next().map(|name| format!("joints.{name}")).or(skin_key) {
        let cause = format!("`{key}` corrects the automatic rig, but `rig.joints` replaces that");
        return Err(Error::new(cause, "remove one of them").at_needless_key(key));
    }
    let correcting = "to move a joint of the automatic rig instead, give it under `[joints]`";
    if settings.rig.regions.is_empty() {
        let cause =
            "`rig.joints` replaces the whole automatic rig, and no `[[rig.region]]` binds the skin to the new one";
        return Err(Error::new(cause, correcting).at_key("rig.joints"));
    }
    let mut body = Body { back: Centimetres(animal.bounds.size().z), ..joints(&settings.rig.joints)? };
    body.skin = bind(&body, &animal.positions, &settings.rig.regions)?;
    let keys = settings.ground;
    if keys.enabled == Some(false) || keys.enabled.is_none() && keys.legs.is_empty() {
        if keys.enabled.is_none() && matches!(animal.footing, crate::orient::Footing::Four(_)) {
            let lost =
                "`rig.joints` replaces the whole automatic rig, so it has lost its ground rig and generated clips";
            let message = format!("{lost}: name the four legs in `ground.legs`, or, {correcting}");
            log.warn(WarningKind::NoDeclaredLegs, "ground.legs", message)
                .cure(Edit::set(&["ground", "enabled"], false));
        }
        return Ok((body, Guesses::default()));
    }
    let foot = settings.rig.foot.or(settings.species.map(|species| species.foot)).unwrap_or(Foot::Toe);
    let paws = add_legs(&mut body, animal, foot, keys)?;
    Ok((body, Guesses { paws: Some(paws), foot: Some(foot), ..Guesses::default() }))
}

/// A declared leg is taken exactly as it stands. It gains a paw, which can stay flat while the leg swings.
fn add_legs(body: &mut Body, animal: &PlacedMesh, foot: Foot, keys: &GroundKeys) -> Result<Paws> {
    let mut each: Vec<Leg> = Vec::new();
    for (i, leg) in keys.legs.iter().enumerate() {
        let hip = body.expect_joint(&leg.hip, format!("ground.legs.{i}.hip"))?;
        let knee = body.expect_joint(&leg.knee, format!("ground.legs.{i}.knee"))?;
        if body.skeleton.joints[knee].parent != Some(hip) || each.iter().any(|other| other.upper == hip) {
            let cause = format!("`{}` and `{}` do not make a leg", leg.hip, leg.knee);
            return Err(Error::new(cause, "give each leg its own hip, and a child of it as the knee")
                .at_key(format!("ground.legs.{i}")));
        }
        each.push(Leg::new(i, hip, knee, JointId(body.skeleton.joints.len() + i)));
    }
    let each: [Leg; 4] = each.try_into().map_err(|_| {
        let remedy = "list four: front left, front right, rear left, rear right";
        Error::new(format!("`ground.legs` has {} legs", keys.legs.len()), remedy).at_key("ground.legs")
    })?;
    let hips = each.each_ref().map(|leg| body.pivots[leg.upper]);
    legs::check_placement(hips, None)?;
    let (hip, knee) = (largest(hips.map(|hip| hip.z)), smallest(each.iter().map(|leg| body.pivots[leg.lower].z)));
    let paws = Paws::settle(keys, hips, PAW_RAMP.map(|(of_leg, of_knee)| (of_leg * hip).min(of_knee * knee)))?;
    let [high, low] = paws.ramp.map(|height| height.0);
    let torso = Torso::measure(&animal.surface, hips);
    let mut legs = Legs::measure(body, each, Default::default(), &animal.positions, &torso, foot, paws.sole_height)?;
    legs.spacing = keys.paw_spacing;
    legs.game_plants = keys.game_plants;
    body.plan = Plan::Walking(foot);
    let soles = legs.each.each_ref().map(|leg| sole_centre(&pick(&animal.positions, &leg.sole)));
    legs.height = largest((0..4).map(|leg| hips[leg].z - soles[leg].z));
    for (leg, sole) in legs.each.iter().zip(soles) {
        body.skeleton.push(&format!("{}_paw", LEG_NAMES[leg.index]), Some(leg.lower));
        body.pivots.0.push(sole.xy().push((high + low) / 2.0));
    }
    let mut skin = Skin::default();
    for ((weights, position), vertex) in body.skin.weights.iter().zip(&animal.positions).zip(0u32..) {
        let split = |&(joint, weight): &(JointId, f32)| match legs.each.iter().find(|leg| leg.lower == joint) {
            Some(leg) => {
                let handed = if leg.sole.binary_search(&vertex).is_ok() { 1.0 } else { ramp(position.z, high, low) };
                [(joint, weight * (1.0 - handed)), (leg.foot, weight * handed)]
            }
            None => [(joint, weight), (joint, 0.0)],
        };
        skin.weights.push(weights.iter().flat_map(split).filter(|weight| weight.1 > 0.0));
    }
    (body.skin, body.back, body.stance) = (skin, Centimetres(torso.backs[0]), super::Stance::Four(Box::new(legs)));
    Ok(paws)
}

fn joints(keys: &[JointKeys]) -> Result<Body> {
    let find = |name: &String| keys.iter().position(|joint| joint.name == *name).map(JointId);
    let mut joints = Vec::new();
    for (i, JointKeys { name, parent, .. }) in keys.iter().enumerate() {
        if find(name) != Some(JointId(i)) {
            return Err(Error::new(format!("two joints are named `{name}`"), "rename one")
                .at_key(format!("rig.joints.{i}.name")));
        }
        let unknown = |parent: &String| {
            Error::unknown("joint", parent, keys.iter().map(|joint| joint.name.as_str()))
                .at_key(format!("rig.joints.{i}.parent"))
        };
        joints.push(Joint {
            name: name.clone(),
            parent: parent.as_ref().map(|parent| find(parent).ok_or_else(|| unknown(parent))).transpose()?,
        });
    }
    let skeleton = Skeleton::new(joints).map_err(|JointId(looped)| {
        Error::new(
            format!("the parents of `{}` go round in a circle", keys[looped].name),
            "leave one joint without a parent",
        )
        .at_key(format!("rig.joints.{looped}.parent"))
    })?;
    Ok(Body { skeleton, pivots: PerJoint(keys.iter().map(pivot_of).collect()), ..Body::default() })
}

fn bind(body: &Body, positions: &[Vec3], regions: &[RegionKeys]) -> Result<Skin> {
    let (mut chains, mut skin) = (Vec::new(), Skin::default());
    for (i, region) in regions.iter().enumerate() {
        if region.ramps.len() + 1 != region.chain.len() {
            let cause = format!("a chain of {} joints has {} ramps", region.chain.len(), region.ramps.len());
            return Err(Error::new(cause, "give one ramp for each joint after the first")
                .at_key(format!("rig.region.{i}.ramps")));
        }
        let joint = |(link, name): (usize, &String)| body.expect_joint(name, format!("rig.region.{i}.chain.{link}"));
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
            (*joint, kept)
        });
        skin.weights.push(weights.filter(|influence| influence.1 > 0.0));
    }
    Ok(skin)
}
