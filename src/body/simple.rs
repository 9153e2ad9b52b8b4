//! A body without a ground rig: a trunk, a neck, a head and a tail, and for a biped two legs.

use super::chains::{ARM_NAMES, WING_NAMES};
use super::hind_legs::{self, found_leg, haunches, hidden_leg, upright_leg};
use super::legs::{Leg, Legs};
use super::{Body, Plan, Squaring, Stance};
use crate::anatomy::chains::{Member, Role};
use crate::anatomy::landmarks::LEG_SUFFIXES;
use crate::anatomy::limbs::Limb;
use crate::anatomy::upright::{self, Upright};
use crate::anatomy::{LEG_NAMES, axis, regions};
use crate::math::{Quat, Vec3, smoothstep};
use crate::mesh::surface::Point;
use crate::orient::PlacedMesh;
use crate::pipeline::Foot;
use crate::skeleton::skin::Blending;
use crate::skeleton::{JointId, carry};
use crate::units::Centimetres;

/// As a share of the whole height: a bird whose legs show less than this waddles.
const SHORTEST_STRUT: f32 = 0.13;
/// In lengths of the bird. One that carries its head higher, as a penguin does, cannot bring it to the ground.
const PECKING: f32 = 0.95;
/// In radians from straight down: arms that are held out farther are lowered to this.
const HANGING: f32 = 0.3;
/// A sole's height, in lengths of the free leg.
const SOLE: f32 = 0.08;
/// From the middle of a bird to its rear end: where its tail starts to follow, and follows wholly.
const BIRD_TAIL: (f32, f32) = (0.4, 0.8);
/// In body radii: what lies this low stays on the ground while the chest breathes.
const SEAT: f32 = 0.5;

/// A spread wing or a free arm.
struct Arm {
    name: &'static str,
    /// The shoulder and the wrist.
    joints: [Vec3; 2],
    /// For each point of the surface, how much it follows each joint or those beyond.
    shares: Vec<[f32; 2]>,
}

fn arms(animal: &PlacedMesh, plan: Plan) -> Vec<Arm> {
    /// As a share of its length: how far a joint's bend reaches.
    const BEND: f32 = 0.12;
    let surface = &animal.surface;
    let members = animal.limbs.iter().filter(|limb| match limb.role {
        Role::Foreleg => matches!(plan, Plan::Crouching { .. }),
        role => matches!(role, Role::Wing | Role::Arm),
    });
    let arm = |(side, limb): (usize, &Member)| {
        let joints = [limb.line[limb.line.len() - 1], limb.line[limb.line.len() / 2]];
        let span = limb.line[0] - joints[0];
        let outside = surface.distances(limb.points.iter().copied(), |_| true);
        // A long wing would take in the whole trunk.
        let root = (BEND * span.norm()).min((joints[0].y - animal.bounds.centre().y).abs().max(surface.step));
        let share = |point: Point| {
            let whole = smoothstep(outside[point], root, 0.0);
            let past_wrist = (surface.points[point] - joints[1]).dot(&span) / span.norm_squared().max(1e-20);
            [whole, whole * smoothstep(past_wrist, -BEND, BEND)]
        };
        let names = if limb.role == Role::Wing && plan != Plan::Striding { WING_NAMES } else { ARM_NAMES };
        Arm { name: names[side % 2], joints, shares: surface.all().map(share).collect() }
    };
    members.enumerate().map(arm).collect()
}

/// `limbs` are a biped's legs, if they show.
pub fn build(animal: &PlacedMesh, plan: Plan, limbs: Option<[Limb; 2]>, pins: &super::Spots) -> Body {
    let pinned = |name: &str, found: Vec3| pins.get(name).map_or(found, |&pin| animal.point_at(pin));
    let (surface, height) = (&animal.surface, animal.bounds_without_wings().size().z);
    let (arms, is_bird) = (arms(animal, plan), plan.is_birds());
    let in_arms: Vec<bool> = surface.all().map(|point| arms.iter().any(|arm| arm.shares[point][0] > 0.5)).collect();
    let found = upright::find(surface, &in_arms, is_bird);
    let found = match &arms[..] {
        [left, right] if plan == Plan::Striding => found.above(surface, left.joints[0].lerp(&right.joints[0], 0.5)),
        _ => found,
    };
    let Upright { torso, outward, neck, head, nose, long_neck } = match pins.get("nose") {
        Some(&nose) if !pins.contains_key("head") => found.with_nose(animal.point_at(nose)),
        _ => found,
    };
    let [neck, head, nose] = [pinned("neck", neck), pinned("head", head), pinned("nose", nose)];
    let shapes = matches!(plan, Plan::Strutting { .. } | Plan::Striding).then(|| match &limbs {
        Some(limbs) if plan == Plan::Striding => limbs.each_ref().map(|limb| upright_leg(surface, limb, height)),
        Some(limbs) => limbs.each_ref().map(|limb| found_leg(surface, limb, height)),
        None => [-1.0, 1.0].map(|side| hidden_leg(surface, torso.centre, side, height)),
    });
    let has_feet = shapes.is_some();
    let shapes = shapes.or_else(|| matches!(plan, Plan::Crouching { .. }).then(|| haunches(animal, &torso))?);
    let waddles = matches!(plan, Plan::Strutting { .. })
        && limbs.as_ref().is_none_or(|limbs| limbs[0].length() < SHORTEST_STRUT * height);
    let (tail, tail_shares) = if is_bird {
        let behind =
            |share: f32| torso.centre.x + share * (animal.bounds.low.x - torso.centre.x).min(-2.0 * torso.radius);
        let share = |point: &Vec3| [smoothstep(point.x, behind(BIRD_TAIL.0), behind(BIRD_TAIL.1)), 0.0, 0.0];
        (
            [Vec3::new(behind(BIRD_TAIL.0), torso.centre.y, torso.centre.z); 3],
            surface.points.iter().map(share).collect(),
        )
    } else {
        let tail =
            axis::tail(surface, &vec![false; surface.points.len()], torso.centre - Vec3::x() * torso.radius, &torso);
        // With no tail, the farthest thing behind an upright animal is the back of its head.
        let tail = if plan == Plan::Striding && tail[0].z > torso.centre.z { [torso.centre; 3] } else { tail };
        (tail, regions::tail(surface, tail))
    };
    let neck_shares = match long_neck {
        Some(progress) if !pins.contains_key("neck") && !pins.contains_key("head") => {
            progress.into_iter().map(regions::along_neck).collect()
        }
        _ => regions::neck(surface, [neck, head, nose], outward, &torso),
    };

    let mut body = Body {
        plan: match (plan, &shapes) {
            (Plan::Strutting { pecks }, _) if waddles => {
                Plan::Waddling { pecks: pecks && head.z < PECKING * animal.bounds.size().x }
            }
            (Plan::Crouching { .. }, Some(haunches)) => {
                Plan::Crouching { has_free_hands: !hind_legs::has_forepaws_down(animal, haunches, &torso) }
            }
            _ => plan,
        },
        nose: Some(nose),
        back: Centimetres(height),
        ..Body::default()
    };
    let body_plan = body.plan;
    let mut add = |name: &str, parent: Option<JointId>, pivot: Vec3| {
        body.pivots.0.push(pinned(name, pivot));
        body.skeleton.push(name, parent)
    };
    // A biped tips over its hips.
    let root = add(
        "body",
        None,
        shapes.as_ref().map_or(torso.centre, |[left, right]| left.joints[0].lerp(&right.joints[0], 0.5)),
    );
    let spine = add("spine", Some(root), torso.centre);
    let mut chain = |names: &[String], pivots: &[Vec3], mut last: JointId| {
        let link = |(name, &pivot): (&String, &Vec3)| {
            last = add(name, Some(last), pivot);
            last
        };
        names.iter().zip(pivots).map(link).collect::<Vec<JointId>>()
    };
    let necks = chain(
        &crate::anatomy::landmarks::NECK_NAMES.map(String::from),
        &[0.0, 1.0, 2.0, 3.0].map(|third| neck.lerp(&head, third / 3.0)),
        spine,
    );
    let tails = chain(&crate::anatomy::landmarks::TAIL_NAMES.map(String::from), &tail, root);
    // Forelegs that it sits on stay under it when it bows.
    let shoulders = if body_plan == (Plan::Crouching { has_free_hands: false }) { root } else { spine };
    let arm_joints: Vec<Vec<JointId>> = arms
        .iter()
        .map(|arm| chain(&[arm.name.into(), format!("{}_lower", arm.name)], &arm.joints, shoulders))
        .collect();
    let legs = shapes.as_ref().map(|shapes| {
        [0, 1].map(|side| {
            let suffixes =
                LEG_SUFFIXES[1..].iter().enumerate().filter(|(link, _)| *link != 1 || plan == Plan::Striding);
            let names = Vec::from_iter(suffixes.map(|(_, suffix)| format!("{}{suffix}", LEG_NAMES[2 + side])));
            chain(&names, &shapes[side].joints, root)
        })
    });

    body.skin.blending = Blending::DualQuaternion;
    for (&point, position) in surface.web.of_vertex.iter().zip(&animal.positions) {
        let (point, mut left, mut weights) = (point as usize, 1.0, Vec::new());
        let mut hand_out = |joints: &[JointId], shares: &[f32]| {
            weights.extend(
                joints
                    .iter()
                    .enumerate()
                    .map(|(link, &joint)| (joint, left * (shares[link] - shares.get(link + 1).unwrap_or(&0.0)))),
            );
            left *= 1.0 - shares[0];
        };
        for (shape, joints) in shapes.iter().flatten().zip(legs.iter().flatten()) {
            hand_out(joints, &shape.shares(point, position.z));
        }
        arms.iter().zip(&arm_joints).for_each(|(arm, joints)| hand_out(joints, &arm.shares[point]));
        hand_out(&necks, &neck_shares[point]);
        hand_out(&tails, &tail_shares[point]);
        let chest = smoothstep(position.z, 0.0, 2.0 * SEAT * torso.radius)
            * smoothstep((position - torso.centre).dot(&outward), -torso.radius, torso.radius);
        hand_out(&[root, spine], &[1.0, chest]);
        weights.retain(|weight| weight.1 > 1e-4);
        let total: f32 = weights.iter().map(|weight| weight.1).sum();
        body.skin.weights.push(weights.into_iter().map(|(joint, weight)| (joint, weight / total)));
    }
    if let Some((shapes, joints)) = shapes.zip(legs).filter(|_| has_feet) {
        let each = [0, 1].map(|side| {
            let (own, count) = (&joints[side], joints[side].len());
            Leg { middle: (count > 3).then_some(own[1]), ..Leg::new(2 + side, own[0], own[count - 2], own[count - 1]) }
        });
        let foot = if plan == Plan::Striding { Foot::Flat } else { Foot::Toe };
        let sole_height = Centimetres(SOLE * shapes[0].length);
        match Legs::measure(&body, each, Default::default(), &animal.positions, &torso, foot, sole_height) {
            Ok(mut pair) => {
                let ahead = (pair.each[0].stand.x + pair.each[1].stand.x) / 2.0;
                pair.each.iter_mut().for_each(|leg| leg.stand.x = ahead);
                (pair.back, pair.stoutness) = (height, if waddles { 1.0 } else { 0.0 });
                pair.are_hidden = limbs.is_none();
                (body.skin, body.stance) = (pair.with_rigid_soles(&body.skin), Stance::Two(Box::new(pair)));
            }
            Err(_) => body.plan = Plan::Sitting,
        }
    }
    if body.plan == Plan::Striding {
        lower_arms(&mut body, &arm_joints);
    }
    body
}

/// Most figures are modelled with their arms held out.
fn lower_arms(body: &mut Body, arms: &[Vec<JointId>]) {
    let mut pose = body.skeleton.unposed();
    for arm in arms {
        let line = body.pivots[arm[1]] - body.pivots[arm[0]];
        let raised = (libm::atan2f(line.y.abs(), -line.z) - HANGING).max(0.0);
        pose[arm[0]].turn = Quat::from_axis_angle(&Vec3::x_axis(), -raised.copysign(line.y));
    }
    let (pose, found) = (body.skeleton.model_pose(&pose, &body.pivots), body.pivots.clone());
    body.pivots.0.iter_mut().zip(&pose.0).for_each(|(pivot, by)| *pivot = carry(by, *pivot));
    body.squaring = Some(Squaring { found, pose });
}
