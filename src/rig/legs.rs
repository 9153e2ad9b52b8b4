//! Gives a rig's legs their soles, and paws that can stay flat while the leg swings.

use super::{JointId, Rig};
use crate::anatomy::{LEG_NAMES, bend_sign, is_front, partner};
use crate::diagnostics::{Error, Result};
use crate::lists::{largest, least, smallest};
use crate::math::{Affine, Bounds, Mat3, Vec3, mean, ramp, spread_out, turn_between, weighted_mean};
use crate::model::Weights;
use crate::pipeline::GroundKeys;
use crate::units::{Centimetres, round_to};

/// A paw this many leg heights off the ground is in mid-stride.
const LIFTED: f32 = 0.06;

pub struct Limb {
    pub hip: JointId,
    pub knee: JointId,
    /// Known for a leg that was found. A declared one is taken exactly as it stands.
    pub paw: Option<Vec3>,
}

#[derive(Debug)]
pub struct Legs {
    pub each: Vec<Leg>,
    pub height: f32,
    pub spacing: Option<f32>,
    /// From 0 for legs like a deer's to 1 for legs like a hippo's, which are too thick to fold.
    pub stoutness: f32,
    /// For each vertex of the figure, how much it follows its paw.
    pub paw_shares: Vec<f32>,
    /// Whether the rest pose is mid-stride, so that the payload needs a squared one.
    pub striding: bool,
}

#[derive(Debug)]
pub struct Leg {
    pub hip: JointId,
    pub knee: JointId,
    /// The paw's bone in `Rig::weights`.
    pub paw: usize,
    /// Vertices of the figure, in order.
    pub sole: Vec<u32>,
    /// The lowest of the sole, and a few spread over it: simplification keeps them, and gaits are measured on them.
    pub marks: Vec<u32>,
    /// Lays the paw flat, with the sole's centre at the origin.
    pub flatten: Affine,
    /// Where the lower leg hinges on the paw, at rest.
    pub ankle: Vec3,
    /// Where the sole's centre goes when the animal stands.
    pub stand: Vec3,
}

/// The mean X, mean Y and lowest Z, as the game has it.
pub fn sole_centre(points: &[Vec3]) -> Vec3 {
    mean(points.iter().copied()).xy().push(smallest(points.iter().map(|point| point.z)))
}

/// Settles `ground.sole_height` and `ground.paw_ramp`.
pub fn add(rig: &mut Rig, limbs: &[Limb], positions: &[Vec3], keys: &mut GroundKeys) -> Result<()> {
    let height = largest(limbs.iter().map(|limb| rig.joints[limb.hip].pivot.z));
    check_placement(rig, limbs, height)?;
    let knee = smallest(limbs.iter().map(|limb| rig.joints[limb.knee].pivot.z));
    let length = |centimetres: f32| Centimetres(round_to(centimetres, 2).max(0.01));
    let sole_height = keys.sole_height.get_or_insert(length(0.04 * height)).0;
    let stoutness = ramp(limbs.iter().map(|limb| girth(rig, limb, positions)).sum::<f32>() / 4.0 / height, 0.15, 0.42);
    // A thick ankle needs more room to bend in.
    let ankle = [
        (0.22 * height).min(0.7 * knee) * (1.0 + stoutness),
        (0.08 * height).min(0.3 * knee) * (1.0 - 0.5 * stoutness),
    ];
    let paw_ramp = keys.paw_ramp.get_or_insert(ankle.map(length)).map(|v| v.0);
    if paw_ramp[0] < paw_ramp[1] {
        return Err(Error::new("`paw_ramp` runs upward", "give the greater height first").at_key("ground.paw_ramp"));
    }
    let (mut paw_shares, mut owners, mut each) = (vec![0.0; positions.len()], vec![None; positions.len()], Vec::new());
    let mut rigid = vec![false; positions.len()];
    for (leg, limb) in limbs.iter().enumerate() {
        let pull = |vertex: u32| rig.weight(vertex as usize, limb.hip.0) + rig.weight(vertex as usize, limb.knee.0);
        let members: Vec<u32> = (0..positions.len() as u32).filter(|&vertex| pull(vertex) > 0.0).collect();
        let tilt = tilt(rig, limbs, leg, height);
        let level = |vertex: u32| (tilt * positions[vertex as usize]).z;
        let mut own: Vec<u32> = members.iter().copied().filter(|&vertex| pull(vertex) > 0.5).collect();
        own.sort_by(|&a, &b| level(a).total_cmp(&level(b)));
        let sole = sole(&own, positions, level, sole_height).ok_or_else(|| {
            let cause = format!("the leg `{}` has too few vertices for a sole", LEG_NAMES[leg]);
            Error::new(cause, "correct its joints or regions, or set `ground.enabled = false`").at_key("ground.legs")
        })?;
        let centre = sole_centre(&sole.iter().map(|&vertex| tilt * positions[vertex as usize]).collect::<Vec<_>>());
        let ground = if limb.paw.is_some() { centre.z } else { 0.0 };
        for &vertex in &members {
            paw_shares[vertex as usize] = ramp(level(vertex) - ground, paw_ramp[0], paw_ramp[1]);
            owners[vertex as usize] = Some(leg);
        }
        for &vertex in &sole {
            (paw_shares[vertex as usize], rigid[vertex as usize]) = (1.0, limb.paw.is_some());
        }
        let at_rest = tilt.transpose() * centre;
        let blending =
            members.iter().map(|&v| (positions[v as usize], paw_shares[v as usize] * (1.0 - paw_shares[v as usize])));
        let above_sole = at_rest + tilt.transpose() * Vec3::z() * (paw_ramp[0] + paw_ramp[1]) / 2.0;
        let ankle = weighted_mean(blending.chain([(above_sole, 0.1)])).unwrap_or(above_sole);
        let marks = [own[0]].into_iter().chain(spread_out(positions, &sole, 5)).collect();
        let flatten = Affine { linear: tilt, shift: -centre };
        each.push(Leg {
            hip: limb.hip,
            knee: limb.knee,
            paw: rig.joints.len() + leg,
            sole,
            marks,
            flatten,
            ankle,
            stand: at_rest,
        });
    }
    let mut weights = Weights::default();
    for (vertex, list) in rig.weights.iter().enumerate() {
        match owners[vertex].map(|leg| &each[leg]) {
            Some(leg) if rigid[vertex] => weights.push([(leg.paw as u32, 1.0)]),
            Some(leg) => {
                let handed = rig.weight(vertex, leg.knee.0) * paw_shares[vertex];
                let kept = list.iter().map(|&(bone, w)| {
                    (bone, if bone as usize == leg.knee.0 { w * (1.0 - paw_shares[vertex]) } else { w })
                });
                weights.push(kept.chain([(leg.paw as u32, handed)]).filter(|influence| influence.1 > 0.0));
            }
            None => weights.push(list.iter().copied()),
        }
    }
    rig.weights = weights;
    let mut legs = Legs { each, height, spacing: keys.paw_spacing, stoutness, paw_shares, striding: false };
    if limbs[0].paw.is_some() {
        square_up(rig, &mut legs);
    } else {
        legs.height = largest(legs.each.iter().map(|leg| rig.joints[leg.hip].pivot.z - leg.stand.z));
    }
    rig.legs = Some(legs);
    Ok(())
}

/// The width of a lower leg.
fn girth(rig: &Rig, limb: &Limb, positions: &[Vec3]) -> f32 {
    let lower = (0..positions.len()).filter(|&vertex| rig.weight(vertex, limb.knee.0) > 0.5);
    Bounds::of(lower.map(|vertex| positions[vertex])).size().xy().min().max(0.0)
}

/// The game takes Z = 0 for the ground, and tells front legs from rear ones by the sign of X.
fn check_placement(rig: &Rig, limbs: &[Limb], height: f32) -> Result<()> {
    let ground = smallest(limbs.iter().filter_map(|limb| Some(limb.paw?.z)));
    let astride = limbs.iter().enumerate().all(|(leg, limb)| rig.joints[limb.hip].pivot.x * bend_sign(leg) > 0.0);
    let cause = if height <= 0.0 {
        "the hips would be under the ground".into()
    } else if ground.is_finite() && ground.abs() > 0.3 * (height - ground) {
        format!("the paws would stand at a height of {ground:.1} cm, not on the ground")
    } else if !astride {
        "the front hips must lie ahead of the origin, and the rear hips behind it".into()
    } else {
        return Ok(());
    };
    Err(Error::new(cause, "correct `orient.origin`, or leave it out; or correct the legs' joints")
        .at_key("orient.origin"))
}

/// The vertices within `height` of the lowest; on a pointed leg, as many more as it takes to have three corners.
fn sole(lowest_first: &[u32], positions: &[Vec3], level: impl Fn(u32) -> f32, height: f32) -> Option<Vec<u32>> {
    let mut corners: Vec<Vec3> = Vec::new();
    let is_third = |&&vertex: &&u32| {
        let position = positions[vertex as usize];
        if corners.iter().all(|corner| (corner - position).norm() > 0.1 * height) {
            corners.push(position);
        }
        corners.len() == 3
    };
    let third = level(*lowest_first.iter().find(is_third)?);
    let ceiling = level(lowest_first[0]) + height;
    let mut sole: Vec<u32> =
        lowest_first.iter().copied().take_while(|&v| level(v) < ceiling || level(v) <= third).collect();
    sole.sort_unstable();
    Some(sole)
}

/// A lifted paw hangs at an angle. This turns it until its lower leg slopes as its partner's does.
fn tilt(rig: &Rig, limbs: &[Limb], leg: usize, height: f32) -> Mat3 {
    let shank = |leg: usize| {
        limbs[leg]
            .paw
            .map(|paw| (paw.z, (rig.joints[limbs[leg].knee].pivot - paw).component_mul(&Vec3::new(1.0, 0.0, 1.0))))
    };
    match (shank(leg), shank(partner(leg))) {
        (Some((z, own)), Some((other_z, other))) if z - other_z > LIFTED * height => turn_between(own, other),
        _ => Mat3::identity(),
    }
}

/// Puts each pair of paws side by side on the ground under its hips, and each knee on the side that it bends to.
fn square_up(rig: &mut Rig, legs: &mut Legs) {
    let found = legs.each.iter().map(|leg| leg.stand).collect::<Vec<_>>();
    for (index, leg) in legs.each.iter_mut().enumerate() {
        let (hip, knee) = (rig.joints[leg.hip].pivot, rig.joints[leg.knee].pivot);
        let x = ((found[index].x + found[partner(index)].x) / 2.0)
            .clamp(hip.x - 0.22 * legs.height, hip.x + 0.22 * legs.height);
        // The game tells front from rear by the sign.
        let x = if is_front(index) { x.max(0.05 * legs.height) } else { x.min(-0.05 * legs.height) };
        // A paw that steps across the midline goes back to its own side.
        let side = if index % 2 == 0 { -1.0 } else { 1.0 };
        leg.stand = Vec3::new(x, side * (side * found[index].y).max(0.02 * legs.height), 0.0);
        legs.striding |= found[index].z > LIFTED * legs.height || (x - found[index].x).abs() > 0.12 * legs.height;
        let line_to = |end: Vec3| hip.lerp(&end, ramp(knee.z, hip.z, end.z)).x + 0.012 * legs.height * bend_sign(index);
        let farthest = least([knee.x, line_to(leg.ankle), line_to(found[index])], |x| -x * bend_sign(index));
        rig.joints[leg.knee.0].pivot.x = farthest.unwrap_or(knee.x);
    }
}

impl Leg {
    /// How much `vertex` follows this leg.
    pub fn pull(&self, rig: &Rig, vertex: usize) -> f32 {
        [self.hip.0, self.knee.0, self.paw].iter().map(|&bone| rig.weight(vertex, bone)).sum()
    }

    pub fn centre_at_rest(&self) -> Vec3 {
        -(self.flatten.linear.transpose() * self.flatten.shift)
    }

    /// Puts the paw flat, with the sole's centre at `target`.
    pub fn paw_at(&self, target: Vec3) -> Affine {
        Affine::translation(target) * self.flatten
    }
}
