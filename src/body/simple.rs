//! A body without a ground rig: a trunk, a neck, a head and a tail, and for a biped two legs.

use super::chains::{ARM_NAMES, WING_NAMES};
use super::legs::{Leg, Legs};
use super::{Body, Plan, Squaring, Stance};
use crate::anatomy::chains::{Member, Role};
use crate::anatomy::landmarks::LEG_SUFFIXES;
use crate::anatomy::limbs::Limb;
use crate::anatomy::torso::Torso;
use crate::anatomy::upright::{self, Upright};
use crate::anatomy::{LEG_NAMES, axis, regions};
use crate::lists::{largest, min_by_key};
use crate::math::{Quat, Vec3, smoothstep};
use crate::mesh::surface::{Point, Surface};
use crate::orient::PlacedMesh;
use crate::pipeline::Foot;
use crate::skeleton::skin::Blending;
use crate::skeleton::{JointId, carry};
use crate::units::Centimetres;

/// As shares of the whole height: a bird whose legs show less than this waddles, and its hips are at least this high.
const SHORTEST_STRUT: f32 = 0.13;
const LOWEST_HIP: f32 = 0.2;
/// In lengths of the bird. One that carries its head higher, as a penguin does, cannot bring it to the ground.
const PECKING: f32 = 0.95;
/// As shares of the whole height: how high the feet reach, and how wide apart they are, where no legs show.
const HIDDEN_LEG: (f32, f32) = (0.07, 0.08);
/// In lengths of the free leg: the heights of the hip, the hock and the foot's joint, and how far the hock juts back.
const HIP: f32 = 1.5;
const HOCK: f32 = 0.8;
const ANKLE: f32 = 0.16;
const HOCK_BEHIND: f32 = 0.1;
/// Likewise the hip, the knee and the heel of an upright animal.
const UPRIGHT_JOINTS: [f32; 3] = [1.2, 0.62, 0.2];
/// In radians from straight down: arms that are held out farther are lowered to this.
const HANGING: f32 = 0.3;
/// A sole's height, in lengths of the free leg.
const SOLE: f32 = 0.08;
/// From the middle of a bird to its rear end: where its tail starts to follow, and follows wholly.
const BIRD_TAIL: (f32, f32) = (0.4, 0.8);
/// As shares of the whole height: a hopper's foot lies lower than the first, and its heel no lower than the second.
const HOPPER_FOOT: f32 = 0.18;
const HOPPER_HEEL: f32 = 0.1;
/// In body radii: how far past the leg itself its haunch follows it.
const HAUNCH_REACH: f32 = 0.8;
/// In body radii: what lies this low stays on the ground while the chest breathes.
const SEAT: f32 = 0.5;

/// A leg's joints from the hip down, and for each point of the surface how much it follows the leg.
struct Shape {
    joints: Vec<Vec3>,
    length: f32,
    pulls: Vec<f32>,
}

impl Shape {
    /// How much a point at the height `z` follows each joint or those under it.
    fn shares(&self, point: Point, z: f32) -> Vec<f32> {
        let [_, ref bends @ .., ankle] = self.joints[..] else { return Vec::new() };
        let foot = smoothstep(z, 2.2 * ankle.z, ankle.z);
        let bends = bends.iter().map(|bend| foot.max(smoothstep(z, 1.25 * bend.z, 0.75 * bend.z)));
        [1.0].into_iter().chain(bends).chain([foot]).map(|share| share * self.pulls[point]).collect()
    }
}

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

fn found_leg(surface: &Surface, limb: &Limb, height: f32) -> Shape {
    let (length, mut is_member) = (limb.length(), vec![false; surface.points.len()]);
    limb.members.iter().for_each(|&point| is_member[point] = true);
    let lowest = limb.band(surface, 0.0, 0.55).collect::<Vec<Point>>();
    let from_shank = surface.distances(lowest, |point| is_member[point] || surface.points[point].z >= limb.top);
    let pulls = from_shank.iter().map(|&distance| smoothstep(distance, 0.6 * length, 0.0)).collect();
    let hip = limb.root(surface).xy().push(limb.bottom + (HIP * length).max(LOWEST_HIP * height));
    let ankle =
        limb.along(surface, 0.35).lerp(&limb.along(surface, 0.55), -0.7).xy().push(limb.bottom + ANKLE * length);
    Shape { joints: vec![hip, limb.along(surface, HOCK) - Vec3::x() * HOCK_BEHIND * length, ankle], length, pulls }
}

/// The thigh shows too, and the knee bends forward.
fn upright_leg(surface: &Surface, limb: &Limb, height: f32) -> Shape {
    let Shape { joints, length, pulls } = found_leg(surface, limb, height);
    let [hip, knee, heel] = UPRIGHT_JOINTS.map(|share| limb.bottom + share * length);
    let [knee, heel] = [(0.65, knee), (0.25, heel)].map(|(along, z)| limb.along(surface, along).xy().push(z));
    let joints = vec![joints[0].xy().push(hip), knee, heel, heel.xy().push((heel.z + limb.bottom) / 2.0)];
    Shape { joints, length, pulls }
}

/// The lowest part of one `side` of the body stands in for a leg.
fn hidden_leg(surface: &Surface, centre: Vec3, side: f32, height: f32) -> Shape {
    let (length, apart) = (HIDDEN_LEG.0 * height, HIDDEN_LEG.1 * height);
    let pull = |point: &Vec3| {
        smoothstep(point.z, 2.5 * length, 0.7 * length)
            * smoothstep((point.y - centre.y) * side, -0.3 * apart, 0.3 * apart)
    };
    let at = |behind: f32, z: f32| Vec3::new(centre.x - behind * length, centre.y + side * apart, z);
    Shape {
        joints: vec![at(0.0, LOWEST_HIP * height), at(HOCK_BEHIND, 1.5 * length), at(0.0, length)],
        length: 3.0 * length,
        pulls: surface.points.iter().map(pull).collect(),
    }
}

/// A hopper's hind leg, whose long foot lies along the ground. None if the limb does not reach the ground.
fn haunch(animal: &PlacedMesh, limb: &Member, torso: &Torso) -> Option<Shape> {
    let (surface, height) = (&animal.surface, animal.bounds.size().z);
    let low = || limb.points.iter().map(|&point| surface.points[point]).filter(|point| point.z < HOPPER_FOOT * height);
    let (toe, rear) = (min_by_key(low(), |point| point.z - point.x)?, min_by_key(low(), |point| point.x)?);
    let side = (toe.y - torso.centre.y).signum();
    // A foot may slope up from its toes.
    let instep = largest(low().filter(|point| point.x > (toe.x + rear.x) / 2.0).map(|point| point.z));
    let heel = Vec3::new(rear.x + 0.15 * (toe.x - rear.x), toe.y, (HOPPER_HEEL * height).max(1.4 * instep));
    let hip = Vec3::new(heel.x + 0.15 * (toe.x - rear.x), toe.y, torso.centre.z);
    let outside = surface.distances(limb.points.iter().copied(), |_| true);
    let pull = |point: Point| {
        let outboard = (surface.points[point].y - torso.centre.y) * side / torso.radius;
        let own = smoothstep(outside[point], surface.step, 0.0);
        smoothstep(outside[point], HAUNCH_REACH * torso.radius, 0.0) * smoothstep(outboard, 0.0, 0.35).max(own)
    };
    Some(Shape { joints: vec![hip, heel, toe], length: hip.z, pulls: surface.all().map(pull).collect() })
}

fn haunches(animal: &PlacedMesh, torso: &Torso) -> Option<[Shape; 2]> {
    let limbs = animal.limbs.iter().filter(|limb| limb.role == Role::HindLeg);
    Vec::from_iter(limbs.filter_map(|limb| haunch(animal, limb, torso))).try_into().ok()
}

/// `limbs` are a biped's legs, if they show.
pub fn build(animal: &PlacedMesh, plan: Plan, limbs: Option<[Limb; 2]>, pins: &super::Spots) -> Body {
    let pinned = |name: &str, found: Vec3| pins.get(name).map_or(found, |&pin| animal.point_at(pin));
    let (surface, height) = (&animal.surface, animal.bounds_without_wings().size().z);
    let (arms, is_bird) = (arms(animal, plan), plan.is_birds());
    let in_arms: Vec<bool> = surface.all().map(|point| arms.iter().any(|arm| arm.shares[point][0] > 0.5)).collect();
    let found = upright::find(surface, &in_arms, is_bird);
    let Upright { torso, outward, neck, head, nose, long_neck } = match &arms[..] {
        [left, right] if plan == Plan::Striding => found.above(surface, left.joints[0].lerp(&right.joints[0], 0.5)),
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
            (Plan::Crouching { .. }, Some([left, right])) => {
                let toes = left.joints[2].x.max(right.joints[2].x) + torso.radius / 4.0;
                let is_forepaw = |point: &Vec3| point.x > toes && point.z < HOPPER_HEEL * height;
                Plan::Crouching { has_free_hands: !surface.points.iter().any(is_forepaw) }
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
