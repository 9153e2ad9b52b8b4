//! `<name>-rig.json`: our rig, for people and their scripts. The game does not read it.

use serde::Serialize;

use super::Inputs;
use crate::body::Role;
use crate::body::Spots;
use crate::fit::Fitted;
use crate::fit::section_mesh::SectionMesh;
use crate::math::{Mat3, Vec3};
use crate::payload::{json, names};
use crate::pipeline::JointKeys;
use crate::skeleton::{JointId, carry};
use crate::units::{Spot, round_to, round_to_digits};

#[derive(Serialize)]
struct Authoring<'a> {
    format: &'a str,
    version: u32,
    source_sha256: &'a str,
    scale_cm: f32,
    bones: Vec<Bone<'a>>,
    /// Name, seconds and whether it loops.
    clips: Vec<(&'a str, f32, bool)>,
    meshes: Vec<Weights<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    aim_rig: Option<String>,
    pipeline: Written<'a>,
}

/// The joints as a pipeline spells them, which lets the preview page turn a dragged joint into lines to paste.
#[derive(Serialize)]
struct Written<'a> {
    /// `joints` or `rig.joints`.
    key: &'a str,
    /// What a centimetre along each of the payload's axes adds to a joint's `at`, and how many decimals that has.
    per_cm: [[f32; 3]; 3],
    decimals: i32,
    joints: Vec<WrittenJoint<'a>>,
}

#[derive(Serialize)]
struct WrittenJoint<'a> {
    name: &'a str,
    /// Its own 0-based bone, or for the nose or a sole, the one that carries it.
    bone: usize,
    at: [f32; 3],
    /// Where that is in the payload's rest pose.
    rest_cm: [f32; 3],
    /// The quaternion, X, Y, Z and W, by which it was turned to stand the animal square.
    #[serde(skip_serializing_if = "Option::is_none")]
    turn: Option<[f32; 4]>,
}

#[derive(Serialize)]
struct Bone<'a> {
    name: &'a str,
    /// -1 for none.
    parent: isize,
    pivot_cm: [f32; 3],
}

#[derive(Serialize)]
struct Weights<'a> {
    source: &'a str,
    /// For each vertex, a weight for each bone.
    weights: Vec<Vec<f32>>,
}

/// The joints in a pipeline's terms.
pub enum Pins<'a> {
    /// Those that a quadruped was found to have. Other bodies have none.
    Found(&'a Spots),
    /// With the factor by which they were resized.
    Declared(&'a [JointKeys], f32),
}

pub fn record(name: &str, source_sha256: &str, pins: Pins, inputs: &Inputs, fitted: &Fitted) -> Vec<u8> {
    let body = inputs.body;
    // A declared leg's paw is no joint of the pipeline's: it counts with the lower leg.
    let joints = match pins {
        Pins::Declared(declared, _) => &body.skeleton.joints[..declared.len()],
        Pins::Found(_) => &body.skeleton.joints[..],
    };
    let bones = joints.iter().zip(&body.pivots.0).map(|(joint, &pivot)| Bone {
        name: &joint.name,
        parent: joint.parent.map_or(-1, |parent| parent.0 as isize),
        pivot_cm: pivot.map(|value| round_to(value, 4)).into(),
    });
    let row = |source: u32| {
        let mut row = vec![0.0; joints.len()];
        for &(joint, weight) in body.skin.weights.of(source as usize) {
            let slot =
                &mut row[body.skeleton.joints[joint].parent.filter(|_| joint.0 >= joints.len()).unwrap_or(joint).0];
            *slot = round_to(*slot + weight, 4);
        }
        row
    };
    let weights = |mesh: &SectionMesh| Weights {
        source: &inputs.model.parts[inputs.animal.mesh.parts[mesh.vertices[0].source as usize]].names.mesh,
        weights: if joints.is_empty() { Vec::new() } else { mesh.sources().into_iter().map(row).collect() },
    };
    json::compact(&Authoring {
        format: "skieo-fox-rig",
        version: 1,
        source_sha256,
        scale_cm: round_to_digits(inputs.animal.scale(), 6),
        bones: bones.collect(),
        clips: inputs.clips.each.iter().map(|clip| (clip.name.as_str(), clip.seconds, clip.looping)).collect(),
        meshes: fitted.sections.iter().map(|section| &section.mesh).chain(&fitted.shell).map(weights).collect(),
        aim_rig: (fitted.eyes.is_some() || fitted.placeholder_eyes.is_some()).then(|| names::of(name, names::AIM_RIG)),
        pipeline: written(inputs, pins),
    })
}

fn written<'a>(Inputs { animal, body, .. }: &Inputs<'a>, pins: Pins<'a>) -> Written<'a> {
    let carrier = |name: &str| match name.strip_suffix("_paw") {
        Some(leg) => body.skeleton.find(&format!("{leg}_foot")),
        None => body.head(),
    };
    let joint = |name: &'a str, at: [f32; 3], found: Vec3| {
        let bone: JointId = body.skeleton.find(name).or_else(|| carrier(name))?;
        let squaring = body.squaring.as_ref().map(|squaring| squaring.pose[bone]);
        Some(WrittenJoint {
            name,
            bone: bone.0,
            at,
            rest_cm: squaring.map_or(found, |by| carry(&by, found)).map(|value| round_to(value, 4)).into(),
            turn: squaring.map(|by| by.rotation.coords.map(|value| round_to(value, 5)).into()),
        })
    };
    let spots: Vec<(&str, Spot)> = match pins {
        Pins::Declared(declared, factor) => {
            let joints = declared.iter().zip(&body.found_pivots().0);
            let joints = joints.filter_map(|(keys, &found)| joint(&keys.name, keys.pivot.map(|cm| cm.0), found));
            let per_cm = (Mat3::identity() / factor).into();
            return Written { key: "rig.joints", per_cm, decimals: 2, joints: joints.collect() };
        }
        Pins::Found(spots) if !spots.is_empty() => spots.iter().map(|(name, &spot)| (name.as_str(), spot)).collect(),
        Pins::Found(_) => {
            // The root has no key.
            let joints = body.skeleton.names().zip(body.found_pivots().0.iter().copied()).skip(1);
            // Ears come last, and no pin moves them.
            let joints = joints.take(body.pivots.0.len().saturating_sub(1 + body.chains(Role::Ear).count()));
            joints.chain(body.nose.map(|nose| ("nose", nose))).map(|(name, at)| (name, animal.spot_at(at))).collect()
        }
    };
    let joints =
        spots.into_iter().filter_map(|(name, spot)| joint(name, spot.map(|unit| unit.0), animal.point_at(spot)));
    Written {
        key: "joints",
        per_cm: animal.per_centimetre().into(),
        decimals: animal.spot_decimals(),
        joints: joints.collect(),
    }
}
