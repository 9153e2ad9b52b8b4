//! `<name>-rig.json`: our rig, for people and their scripts. The game does not read it.

use serde::Serialize;

use crate::body::Body;
use crate::fit::section_mesh::SectionMesh;
use crate::fit::{Fitted, Inputs};
use crate::math::Vec3;
use crate::payload::{json, names};
use crate::pipeline::Pipeline;
use crate::skeleton::{JointId, carry};
use crate::units::{Centimetres, Sizing, round_to};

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
    /// `anatomy` or `rig.joints`.
    key: &'a str,
    /// The game's centimetres in one of the pipeline's.
    enlargement: f32,
    joints: Vec<WrittenJoint<'a>>,
}

#[derive(Serialize)]
struct WrittenJoint<'a> {
    name: &'a str,
    /// Its own 0-based bone, or for the nose or a sole, the one that carries it.
    bone: usize,
    at: [f32; 3],
    /// Where that is in the model's rest pose.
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

/// `pipeline` has the guesses.
pub fn record(name: &str, source_sha256: &str, pipeline: &Pipeline, inputs: &Inputs, fitted: &Fitted) -> Vec<u8> {
    let Inputs { body, sizing, .. } = *inputs;
    // A declared leg's paw is no joint of the pipeline's: it counts with the lower leg.
    let paws = if body.is_declared && body.legs.is_some() { 4 } else { 0 };
    let joints = &body.skeleton.joints[..body.skeleton.joints.len() - paws];
    let bones = joints.iter().zip(&body.pivots.0).map(|(joint, &pivot)| Bone {
        name: &joint.name,
        parent: joint.parent.map_or(-1, |parent| parent.0 as isize),
        pivot_cm: sizing.point(pivot).map(|value| round_to(value, 4)).into(),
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
        scale_cm: sizing.in_game(Centimetres(pipeline.orient.scale.unwrap_or(1.0))).0,
        bones: bones.collect(),
        clips: inputs.clips.each.iter().map(|clip| (clip.name.as_str(), clip.seconds, clip.looping)).collect(),
        meshes: fitted.sections.iter().map(|section| &section.mesh).chain(&fitted.shell).map(weights).collect(),
        aim_rig: (fitted.eyes.is_some() || fitted.placeholder_eyes.is_some()).then(|| names::of(name, names::AIM_RIG)),
        pipeline: written(body, sizing, pipeline),
    })
}

fn written<'a>(body: &'a Body, sizing: Sizing, pipeline: &'a Pipeline) -> Written<'a> {
    let point = |at: &[Centimetres; 3]| Vec3::from(at.map(|value| value.0));
    let places: Vec<(&str, Vec3)> = if body.is_declared {
        pipeline.rig.joints.iter().map(|joint| (joint.name.as_str(), point(&joint.pivot))).collect()
    } else if body.legs.is_some() {
        pipeline.anatomy.iter().map(|(name, at)| (name.as_str(), point(at))).collect()
    } else {
        // The root has no key.
        let joints = body.skeleton.names().zip(body.found_pivots().0.iter().copied()).skip(1);
        joints.chain(body.nose.map(|nose| ("nose", nose))).collect()
    };
    let carrier = |name: &str| match name.strip_suffix("_paw") {
        Some(leg) => body.skeleton.find(&format!("{leg}_foot")),
        None => body.skeleton.find("head"),
    };
    let joint = |(name, at): (&'a str, Vec3)| {
        let bone: JointId = body.skeleton.find(name).or_else(|| carrier(name))?;
        let squaring = body.squaring.as_ref().map(|squaring| squaring.pose[bone]);
        Some(WrittenJoint {
            name,
            bone: bone.0,
            at: at.map(|value| round_to(value, 6)).into(),
            rest_cm: sizing.point(squaring.map_or(at, |by| carry(&by, at))).map(|value| round_to(value, 4)).into(),
            turn: squaring.map(|by| by.rotation.coords.map(|value| round_to(value, 5)).into()),
        })
    };
    Written {
        key: if body.is_declared { "rig.joints" } else { "anatomy" },
        enlargement: sizing.in_game(Centimetres(1.0)).0,
        joints: places.into_iter().filter_map(joint).collect(),
    }
}
