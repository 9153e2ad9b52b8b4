//! `<name>-rig.json`: our rig, for people and their scripts. The game does not read it.

use serde::Serialize;

use crate::fit::mesh::Mesh;
use crate::fit::{Fitted, Inputs};
use crate::payload::{json, names};
use crate::units::{Centimetres, round_to};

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

pub fn record(name: &str, source_sha256: &str, scale: f32, inputs: &Inputs, fitted: &Fitted) -> Vec<u8> {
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
    let weights = |mesh: &Mesh| Weights {
        source: &inputs.model.parts[inputs.animal.figure.parts[mesh.vertices[0].source as usize]].names.mesh,
        weights: if joints.is_empty() { Vec::new() } else { mesh.sources().into_iter().map(row).collect() },
    };
    json::compact(&Authoring {
        format: "skieo-fox-rig",
        version: 1,
        source_sha256,
        scale_cm: sizing.in_game(Centimetres(scale)).0,
        bones: bones.collect(),
        clips: inputs.clips.each.iter().map(|clip| (clip.name.as_str(), clip.seconds, clip.looping)).collect(),
        meshes: fitted.sections.iter().map(|section| &section.mesh).chain(&fitted.shell).map(weights).collect(),
        aim_rig: (fitted.eyes.is_some() || fitted.placeholder_eyes.is_some()).then(|| names::of(name, names::AIM_RIG)),
    })
}
