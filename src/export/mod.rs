//! The animal as a skinned glTF, for Blender and other editors, and the way back in.
//!
//! What a payload knows and glTF cannot say is put in names and bones, since those outlast any editor.

mod armature;
mod correctives;
mod document;
mod glb;
mod returning;

use rayon::prelude::*;

use crate::clip::Clip;
use crate::fit::{Fitted, Inputs};
use crate::math::{Bounds, Vec3};
use crate::mesh::skinning::positions_of;
use crate::payload::Payload;
use crate::pipeline::CreditKeys;
use crate::skeleton::ModelPose;
use crate::skeleton::fit::Fitter;
use armature::Armature;
use correctives::Correctives;
pub use returning::Returning;

/// The armature's name, followed by a colon and the species if that is known.
const ARMATURE: &str = "foxconv";
/// In each clip that is a gait, this bone lies one stride ahead.
const STRIDE_BONE: &str = "clip_stride";
/// This one is raised by `LOOP_METRES` in a clip that loops, and lowered in one that plays once.
const LOOP_BONE: &str = "clip_loops";
const LOOP_METRES: f32 = 0.02;
/// How far a vertex may be from the payload's, as a share of the animal's diagonal.
const TOLERANCE: f32 = 0.005;
const FITTING_ROUNDS: usize = 4;

/// The visible sections, one after another, moved by bones and shape keys. It is still in the payload's space.
struct Skinned {
    armature: Armature,
    /// For each frame of each clip.
    poses: Vec<ModelPose>,
    correctives: Correctives,
}

pub fn glb(payload: &Payload, inputs: &Inputs, fitted: &Fitted, credits: &CreditKeys) -> Vec<u8> {
    // Vertices past a mesh's own are the markers of the eye rig.
    let sections =
        || payload.skan.sections.iter().zip(&fitted.sections).map(|(baked, own)| (baked, own.mesh.vertices.len()));
    let rest: Vec<Vec3> = sections().flat_map(|(section, count)| positions_of(&section.rest[..count])).collect();
    let sources: Vec<u32> = fitted.sections.iter().flat_map(|section| section.mesh.sources()).collect();
    let armature = Armature::new(inputs.subject(), &sources);
    let fitter = Fitter::new(&armature.skeleton, &armature.pivots, &armature.skin, &rest);
    let frames: Vec<(usize, usize)> = fitted
        .timings
        .iter()
        .enumerate()
        .flat_map(|(clip, timing)| (0..timing.frames).map(move |frame| (clip, frame)))
        .collect();
    let pose = |&(index, frame): &(usize, usize)| {
        let clip: &Clip = &inputs.clips.each[index];
        let baked: Vec<Vec3> = sections()
            .flat_map(|(section, count)| positions_of(&section.clips[index].frames[frame][..count]))
            .collect();
        let posture = clip.posture(inputs.subject(), clip.phase(frame as f32, fitted.timings[index].frames));
        let pose = match posture.joints.filter(|_| clip.take.is_none()) {
            Some(joints) if armature.is_the_bodys => armature.posed_as(joints, inputs.sizing, &rest, &baked),
            _ => fitter.fit(&baked, FITTING_ROUNDS),
        };
        let misses = correctives::misses(&armature.skin, &pose, &rest, &baked);
        (pose, misses)
    };
    let (poses, misses) = frames.par_iter().map(pose).unzip();
    let correctives = Correctives::new(misses, TOLERANCE * Bounds::of(rest.iter().copied()).diagonal());
    document::write(payload, fitted, &Skinned { armature, poses, correctives }, credits)
}
