//! `<name>-rig.json`: our rig, for people and their scripts. The game does not read it.

use serde::Serialize;

use crate::fit::mesh::Mesh;
use crate::fit::{Fitted, Inputs};
use crate::payload::{json, names};
use crate::units::round_to;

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
    let Inputs { rig, enlargement, .. } = *inputs;
    let bones = rig.joints.iter().map(|joint| Bone {
        name: &joint.name,
        parent: joint.parent.map_or(-1, |parent| parent.0 as isize),
        pivot_cm: joint.pivot.map(|value| round_to(value * enlargement, 4)).into(),
    });
    let row = |source: u32| {
        let mut row = vec![0.0; rig.joints.len()];
        for &(bone, weight) in rig.weights.of(source as usize) {
            // A paw is no joint of its own here: it counts with its lower leg.
            let leg = rig.legs.iter().flat_map(|legs| &legs.each).find(|leg| leg.paw == bone as usize);
            let slot = &mut row[leg.map_or(bone as usize, |leg| leg.knee.0)];
            *slot = round_to(*slot + weight, 4);
        }
        row
    };
    let weights = |mesh: &Mesh| Weights {
        source: &inputs.model.parts[inputs.animal.figure.parts[mesh.vertices[0].source as usize]].names.mesh,
        weights: if rig.joints.is_empty() { Vec::new() } else { mesh.sources().into_iter().map(row).collect() },
    };
    json::compact(&Authoring {
        format: "skieo-fox-rig",
        version: 1,
        source_sha256,
        scale_cm: scale * enlargement,
        bones: bones.collect(),
        clips: inputs.clips.iter().map(|clip| (clip.name.as_str(), clip.seconds, clip.looping)).collect(),
        meshes: fitted.sections.iter().map(|section| &section.mesh).chain(&fitted.shell).map(weights).collect(),
        aim_rig: fitted.eyes.as_ref().map(|_| names::of(name, names::AIM_RIG)),
    })
}
