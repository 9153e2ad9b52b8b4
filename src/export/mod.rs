//! The animal as a skinned glTF, for Blender and other editors. `convert::returning` is the way back in.
//!
//! What a payload knows and glTF cannot say is put in names and bones, since those outlast any editor.

mod armature;
mod correctives;
mod document;
mod glb;
mod keying;
mod paintable;

use std::ops::Range;

use rayon::prelude::*;

use crate::clip::{Clip, Subject};
use crate::fit::Fitted;
use crate::math::{Bounds, Vec3};
use crate::mesh::skinning::positions_of;
use crate::payload::Payload;
use crate::pipeline::CreditKeys;
use crate::skeleton::ModelPose;
use crate::skeleton::fit::Fitter;
use armature::Armature;
use correctives::Correctives;
use keying::{Key, Keyer};

/// The armature's name, followed by a colon and the species if that is known.
pub const ARMATURE: &str = "foxconv";
/// How far `LOOP_BONE` is moved.
pub const LOOP_METRES: f32 = 0.02;
/// How far a vertex may be from the payload's, as a share of the animal's diagonal.
const TOLERANCE: f32 = 0.005;
/// The same between keys, where bones swing and the game cuts corners.
const LEEWAY: f32 = 0.02;

/// The visible sections, one after another, moved by bones and shape keys. It is still in the payload's space.
struct Skinned {
    armature: Armature,
    /// For each key of each clip. A loop ends on its first frame again.
    poses: Vec<ModelPose>,
    /// Which of them are each clip's.
    clips: Vec<Range<usize>>,
    correctives: Correctives,
}

pub fn glb(payload: &Payload, subject: Subject, clips: &[Clip], fitted: &Fitted, credits: &CreditKeys) -> Vec<u8> {
    // Vertices past a mesh's own are the markers of the eye rig.
    let sections =
        || payload.skan.sections.iter().zip(&fitted.sections).map(|(baked, own)| (baked, own.mesh.vertices.len()));
    let rest: Vec<Vec3> = sections().flat_map(|(section, count)| positions_of(&section.rest[..count])).collect();
    let sources: Vec<u32> = fitted.sections.iter().flat_map(|section| section.mesh.sources()).collect();
    let armature = Armature::new(subject, &sources);
    let fitter = Fitter::new(&armature.skeleton, &armature.pivots, &armature.skin, &rest);
    let size = Bounds::of(rest.iter().copied()).diagonal();
    let keyer = Keyer { armature: &armature, rest: &rest, fitter, leeway: LEEWAY * size };
    let keys_of = |(index, clip): (usize, &Clip)| -> Vec<Key> {
        let count = fitted.timings[index].frames;
        let shape = |frame: usize| -> Vec<Vec3> {
            sections().flat_map(|(section, own)| positions_of(&section.clips[index].frames[frame][..own])).collect()
        };
        let frames: Vec<usize> = (0..count).chain(clip.looping.then_some(0)).collect();
        let Some(track) = clip.track.as_ref().filter(|_| clip.take.is_none() && armature.is_the_bodys) else {
            return keyer.fitted(&Vec::from_iter(frames.into_iter().map(shape)));
        };
        let key = |frame: usize| {
            let (joints, baked) = (track.at(&subject.body.skeleton, clip.phase(frame as f32, count)), shape(frame));
            keyer.key(armature.posed_as(joints, &rest, &baked), &baked)
        };
        frames.into_par_iter().map(key).collect()
    };
    let (mut poses, mut misses, mut ranges) = (Vec::new(), Vec::new(), Vec::new());
    for keys in clips.par_iter().enumerate().map(keys_of).collect::<Vec<_>>() {
        ranges.push(poses.len()..poses.len() + keys.len());
        for key in keys {
            poses.push(key.pose);
            misses.push(key.misses);
        }
    }
    let correctives = Correctives::new(misses, TOLERANCE * size);
    document::write(payload, fitted, &Skinned { armature, poses, clips: ranges, correctives }, credits)
}
