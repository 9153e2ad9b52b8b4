//! The two legs of a bird, an upright ape or a crouching hopper: their joints, and the skin that follows them.

use crate::anatomy::chains::{Member, Role};
use crate::anatomy::limbs::Limb;
use crate::anatomy::torso::Torso;
use crate::lists::{largest, min_by_key};
use crate::math::{Vec3, smoothstep};
use crate::mesh::surface::{Point, Surface};
use crate::orient::PlacedMesh;

/// As a share of the whole height.
const LOWEST_HIP: f32 = 0.2;
/// As shares of the whole height: how high the feet reach, and how wide apart they are, where no legs show.
const HIDDEN_LEG: (f32, f32) = (0.07, 0.08);
/// In lengths of the free leg: the heights of the hip, the hock and the foot's joint, and how far the hock juts back.
const HIP: f32 = 1.5;
const HOCK: f32 = 0.8;
const ANKLE: f32 = 0.16;
const HOCK_BEHIND: f32 = 0.1;
/// Likewise the hip, the knee and the heel of an upright animal.
const UPRIGHT_JOINTS: [f32; 3] = [1.2, 0.62, 0.2];
/// As shares of the whole height: a hopper's foot lies lower than the first, and its heel no lower than the second.
const HOPPER_FOOT: f32 = 0.18;
const HOPPER_HEEL: f32 = 0.1;
/// In body radii: how far past the leg itself its haunch follows it.
const HAUNCH_REACH: f32 = 0.8;

/// A leg's joints from the hip down, and for each point of the surface how much it follows the leg.
pub struct Shape {
    pub joints: Vec<Vec3>,
    pub length: f32,
    pulls: Vec<f32>,
}

impl Shape {
    /// How much a point at the height `z` follows each joint or those under it.
    pub fn shares(&self, point: Point, z: f32) -> Vec<f32> {
        let [_, ref bends @ .., ankle] = self.joints[..] else { return Vec::new() };
        let foot = smoothstep(z, 2.2 * ankle.z, ankle.z);
        let bends = bends.iter().map(|bend| foot.max(smoothstep(z, 1.25 * bend.z, 0.75 * bend.z)));
        [1.0].into_iter().chain(bends).chain([foot]).map(|share| share * self.pulls[point]).collect()
    }
}

pub fn found_leg(surface: &Surface, limb: &Limb, height: f32) -> Shape {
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
pub fn upright_leg(surface: &Surface, limb: &Limb, height: f32) -> Shape {
    let Shape { joints, length, pulls } = found_leg(surface, limb, height);
    let [hip, knee, heel] = UPRIGHT_JOINTS.map(|share| limb.bottom + share * length);
    let [knee, heel] = [(0.65, knee), (0.25, heel)].map(|(along, z)| limb.along(surface, along).xy().push(z));
    let joints = vec![joints[0].xy().push(hip), knee, heel, heel.xy().push((heel.z + limb.bottom) / 2.0)];
    Shape { joints, length, pulls }
}

/// The lowest part of one `side` of the body stands in for a leg.
pub fn hidden_leg(surface: &Surface, centre: Vec3, side: f32, height: f32) -> Shape {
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

pub fn haunches(animal: &PlacedMesh, torso: &Torso) -> Option<[Shape; 2]> {
    let limbs = animal.limbs.iter().filter(|limb| limb.role == Role::HindLeg);
    Vec::from_iter(limbs.filter_map(|limb| haunch(animal, limb, torso))).try_into().ok()
}

/// Whether anything ahead of a hopper's toes is on the ground.
pub fn has_forepaws_down(animal: &PlacedMesh, [left, right]: &[Shape; 2], torso: &Torso) -> bool {
    let toes = left.joints[2].x.max(right.joints[2].x) + torso.radius / 4.0;
    animal.surface.points.iter().any(|point| point.x > toes && point.z < HOPPER_HEEL * animal.bounds.size().z)
}
