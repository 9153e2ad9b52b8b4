//! The skeleton for the page, from `<name>-rig.json`. `skeleton.js` poses it and moves its joints.

use serde::{Deserialize, Serialize};

use crate::math::Vec3;
use crate::payload::Payload;
use crate::payload::rigs::OneBased;
use crate::payload::skan::Sample;

/// A payload has no posed joints, so each rides on this many places of the skin.
const CARRIERS: usize = 16;
/// How well the skin of the bone above, and any other skin, serve for that. The joint's own counts 1.
const PARENT_SKIN: f32 = 0.25;
const OTHER_SKIN: f32 = 0.02;

#[derive(Deserialize)]
struct Authoring {
    bones: Vec<Bone>,
    meshes: Vec<Weights>,
    /// `prepare_fox.py` writes none.
    pipeline: Option<Written>,
}

#[derive(Deserialize)]
struct Bone {
    name: String,
    parent: isize,
    pivot_cm: [f32; 3],
}

#[derive(Deserialize)]
struct Weights {
    weights: Vec<Vec<f32>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Written {
    key: String,
    /// Without it, no joint can be moved.
    per_cm: Option<[[f32; 3]; 3]>,
    decimals: i32,
    joints: Vec<WrittenJoint>,
}

#[derive(Deserialize)]
struct WrittenJoint {
    name: String,
    bone: usize,
    at: [f32; 3],
    rest_cm: [f32; 3],
    turn: Option<[f32; 4]>,
}

#[derive(Serialize)]
pub struct Skeleton {
    /// The pipeline key that holds the joints.
    key: String,
    /// What a centimetre along each axis adds to a joint's figures there, and how many decimals those have.
    per_cm: Option<[[f32; 3]; 3]>,
    decimals: i32,
    joints: Vec<Joint>,
}

#[derive(Serialize)]
struct Joint {
    name: String,
    parent: Option<usize>,
    rest: [f32; 3],
    /// Vertices of the first section.
    carriers: Vec<OneBased>,
    /// As a pipeline has it, if one can.
    written: Option<[f32; 3]>,
    turn: Option<[f32; 4]>,
}

/// The game does not read that file, so a payload whose own is missing or damaged only shows no skeleton.
pub fn of(payload: &Payload) -> Option<Skeleton> {
    let Authoring { bones, meshes, pipeline } = serde_json::from_slice(payload.authoring.as_ref()?).ok()?;
    let (written, weights) = (pipeline.unwrap_or_default(), &meshes.first()?.weights);
    let parent = |bone: usize| usize::try_from(bones[bone].parent).ok().filter(|&parent| parent < bones.len());
    let joint = |name: &str, bone: usize, above: Option<usize>, rest: [f32; 3]| {
        let known = written.joints.iter().find(|joint| joint.name == name);
        let grip = |vertex: usize| {
            let weight = |bone: Option<usize>| weights.get(vertex)?.get(bone?).copied();
            weight(Some(bone)).unwrap_or(0.0) + PARENT_SKIN * weight(parent(bone)).unwrap_or(0.0) + OTHER_SKIN
        };
        Joint {
            name: name.into(),
            parent: above,
            rest,
            carriers: carriers(&payload.skan.sections[0].rest, rest.into(), grip),
            written: known.filter(|_| written.per_cm.is_some()).map(|joint| joint.at),
            turn: known.and_then(|joint| joint.turn),
        }
    };
    let own = bones.iter().enumerate().map(|(i, bone)| joint(&bone.name, i, parent(i), bone.pivot_cm));
    let tips = written.joints.iter().filter(|tip| bones.get(tip.bone).is_some_and(|bone| bone.name != tip.name));
    let joints: Vec<Joint> =
        own.chain(tips.map(|tip| joint(&tip.name, tip.bone, Some(tip.bone), tip.rest_cm))).collect();
    (!joints.is_empty()).then_some(Skeleton {
        key: written.key,
        per_cm: written.per_cm,
        decimals: written.decimals,
        joints,
    })
}

fn carriers(skin: &[Sample], joint: Vec3, grip: impl Fn(usize) -> f32) -> Vec<OneBased> {
    let remoteness = |(vertex, sample): (usize, &Sample)| ((sample.position - joint).norm() / grip(vertex), vertex);
    let mut ranked: Vec<(f32, usize)> = skin.iter().enumerate().map(remoteness).collect();
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Seams and flat shading put several vertices in one place.
    ranked.dedup_by_key(|&mut (_, vertex)| skin[vertex].position);
    ranked.into_iter().take(CARRIERS).map(|(_, vertex)| OneBased::from_index(vertex)).collect()
}
