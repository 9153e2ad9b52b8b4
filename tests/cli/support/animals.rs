//! Animals made from numbers.

use std::sync::LazyLock;

use serde_json::json;

use super::{Gltf, Mesh, Vec3, turn, vec3};

/// An OBJ spindle, lying down.
pub const SLUG: &str = "v 3 0.5 0\nv -3 0.5 0\nv 0 1 0\nv 0 0 0\nv 0 0.5 0.6\nv 0 0.5 -0.6\n\
                        f 1 3 5\nf 1 5 4\nf 1 4 6\nf 1 6 3\nf 2 5 3\nf 2 4 5\nf 2 6 4\nf 2 3 6\n";

pub const STANDARD_CLIPS: [&str; 9] = ["idle", "walk", "trot", "sniff", "pounce", "feed", "bound", "play_bow", "shake"];

/// The standard clips, and those that an animal gains unless its pipeline lists all of those.
pub fn all_clips() -> Vec<&'static str> {
    STANDARD_CLIPS.into_iter().chain(["gallop", "rest", "sleep", "lie_down", "alert", "call"]).collect()
}

/// Front left, front right, rear left, rear right.
pub const HIPS: [[f32; 3]; 4] = [[0.075, 0.38, 0.2], [-0.075, 0.38, 0.2], [0.075, 0.38, -0.2], [-0.075, 0.38, -0.2]];
pub const NOSE: Vec3 = vec3(0.0, 0.56, 0.54);
pub const TAIL_TIP: Vec3 = vec3(0.0, 0.34, -0.6);
/// The height of the back at the shoulders, in metres.
pub const BACK: f32 = 0.53;

/// The nodes of `skinned_dog`. The four hips follow.
pub const RIG: usize = 1;
pub const ROOT: usize = 2;
pub const HEAD: usize = 3;
pub const TAIL: usize = 4;
const FIRST_HIP: usize = 5;

pub static DOG: LazyLock<Mesh> = LazyLock::new(|| dog_mesh(0.03));

/// One closed skin, standing squarely on y = 0, with vertices about `cell` apart.
pub fn dog_mesh(cell: f32) -> Mesh {
    Mesh::implicit(vec3(0.15, 0.8, 0.65), cell, dog_distance())
}

/// How far a point is outside the dog.
pub fn dog_distance() -> impl Fn(Vec3) -> f32 {
    let mut limbs = vec![
        (vec3(0.0, 0.42, -0.2), 0.105, vec3(0.0, 0.42, 0.18), 0.115),
        (vec3(0.0, 0.45, 0.24), 0.07, vec3(0.0, 0.58, 0.36), 0.06),
        (vec3(0.0, 0.6, 0.38), 0.075, NOSE - vec3(0.0, 0.0, 0.035), 0.035),
        (vec3(0.05, 0.64, 0.36), 0.032, vec3(0.06, 0.71, 0.35), 0.025),
        (vec3(0.0, 0.46, -0.29), 0.035, TAIL_TIP + vec3(0.0, 0.0, 0.028), 0.028),
    ];
    for (hip, bend) in [(Vec3::from(HIPS[0]), 0.01), (HIPS[2].into(), -0.04)] {
        let (knee, ankle) = (vec3(hip.x, 0.19, hip.z + bend), vec3(hip.x, 0.02, hip.z));
        limbs.extend([(hip, 0.05, knee, 0.035), (knee, 0.035, ankle, 0.033)]);
        limbs.push((ankle, 0.033, ankle + vec3(0.0, 0.0, 0.03), 0.033));
    }
    move |point| limbs_distance(&limbs, point)
}

/// From one end and its radius to the other and its radius.
pub type Limb = (Vec3, f32, Vec3, f32);

/// To `limbs` that are mirrored in X, and cut off at the ground.
pub fn limbs_distance(limbs: &[Limb], point: Vec3) -> f32 {
    let point = vec3(point.x.abs(), point.y, point.z);
    let distance = |&(from, near, to, far): &Limb| {
        let along = ((point - from).dot(&(to - from)) / (to - from).norm_squared()).clamp(0.0, 1.0);
        (point - from.lerp(&to, along)).norm() - (near + (far - near) * along)
    };
    limbs.iter().map(distance).fold(f32::INFINITY, f32::min).max(-point.y)
}

/// A brown statue.
pub fn dog() -> Gltf {
    statue(&DOG)
}

fn statue(mesh: &Mesh) -> Gltf {
    let mut gltf = Gltf::of(mesh);
    gltf.paint(0, json!({"name": "Fur", "pbrMetallicRoughness": {"baseColorFactor": [0.3, 0.1, 0.03, 1]}}));
    gltf
}

/// With a skeleton, and no takes yet.
pub fn skinned_dog(mesh: &Mesh) -> Gltf {
    let mut gltf = statue(mesh);
    let rig = gltf.joint(None, [0.0; 3]);
    let root = gltf.joint(Some(rig), [0.0; 3]);
    let places = [[0.0, 0.5, 0.28], [0.0, 0.46, -0.3]].into_iter().chain(HIPS);
    let limbs = places.map(|place| (gltf.joint(Some(root), place), place));
    let joints: Vec<_> = [(root, [0.0; 3])].into_iter().chain(limbs).collect();
    let ramp = |value: f32, from: f32, to: f32| ((value - from) / (to - from)).clamp(0.0, 1.0);
    let weights = |point: &Vec3| {
        let (head, tail) = (ramp(point.z, 0.28, 0.36) * ramp(point.y, 0.4, 0.45), ramp(point.z, -0.31, -0.37));
        let leg = ramp(point.y, 0.34, 0.26) * (1.0 - tail);
        let legs = HIPS.map(|[x, _, z]| if x * point.x > 0.0 && z * point.z > 0.0 { leg } else { 0.0 });
        [&[1.0 - head - tail - leg, head, tail][..], &legs].concat()
    };
    gltf.skin(0, &joints, &Vec::from_iter(mesh.positions.iter().map(weights)));
    gltf
}

impl Gltf {
    /// Adds a take of 2 s in which `skinned_dog` stands and looks about.
    pub fn idle(&mut self, name: &str) -> &mut Self {
        let looks = [0.0, 15.0, 0.0, -15.0, 0.0].map(|degrees| turn(Vec3::y(), degrees));
        self.take(name).keys(HEAD, "rotation", &[0.0, 0.5, 1.0, 1.5, 2.0], &looks);
        self
    }

    /// Adds a take of 1 s in which it walks on the spot, with each paw down for 0.65 s.
    pub fn walk(&mut self, name: &str) -> &mut Self {
        let times = Vec::from_iter((0..=20).map(|key| key as f32 / 20.0));
        self.take(name);
        for (leg, offset) in [0, 10, 5, 15].into_iter().enumerate() {
            let pose = |key: usize| {
                let step = ((key + offset) % 20) as f32;
                let swing = ((step - 13.0) / 7.0).max(0.0);
                let angle = -18.0 + 36.0 * ((step / 13.0).min(1.0) - swing);
                let drop = HIPS[leg][1] * (1.0 - libm::cosf(angle.to_radians()));
                let rise = 0.2 * swing * (1.0 - swing) - drop;
                (turn(Vec3::x(), angle), <[f32; 3]>::from(Vec3::from(HIPS[leg]) + vec3(0.0, rise, 0.0)))
            };
            let (turns, places): (Vec<_>, Vec<_>) = (0..=20).map(pose).unzip();
            self.keys(FIRST_HIP + leg, "rotation", &times, &turns);
            self.keys(FIRST_HIP + leg, "translation", &times, &places);
        }
        self
    }
}
