//! The keys of a clip: poses of the bones that follow the payload's frames, between the keys as well as at them.

use rayon::prelude::*;

use super::armature::Armature;
use super::correctives;
use crate::lists::largest;
use crate::math::{Rigid, Vec3};
use crate::skeleton::fit::Fitter;
use crate::skeleton::{JointId, ModelPose, PerJoint};

const FITTING_ROUNDS: usize = 4;
/// Bones that stray between two frames get this many keys for each, and failing that are held still.
const KEYS_A_FRAME: [usize; 3] = [1, 2, 4];

pub struct Key {
    pub pose: ModelPose,
    /// What shape keys must add to the rest shape.
    pub misses: Vec<Vec3>,
}

pub struct Keyer<'a> {
    pub armature: &'a Armature,
    pub rest: &'a [Vec3],
    pub fitter: Fitter<'a>,
    /// In centimetres: how far a vertex may stray halfway between two keys.
    pub leeway: f32,
}

impl Keyer<'_> {
    pub fn key(&self, pose: ModelPose, frame: &[Vec3]) -> Key {
        Key { misses: correctives::misses(&self.armature.skin, &pose, self.rest, frame), pose }
    }

    /// Evenly timed keys, from the first of `frames` to the last. Bones that are fitted to a shape which they did not
    /// make, such as a morph's, can swing far between keys that each match.
    pub fn fitted(&self, frames: &[Vec<Vec3>]) -> Vec<Key> {
        for count in KEYS_A_FRAME {
            let shapes = with_inbetweens(frames, count);
            let fit = |shape: &Vec<Vec3>| self.key(self.fitter.fit(shape, FITTING_ROUNDS), shape);
            let keys: Vec<Key> = shapes.par_iter().map(fit).collect();
            let holds = |(keys, shapes): (&[Key], &[Vec<Vec3>])| self.stray(keys, shapes) <= self.leeway;
            if keys.par_windows(2).zip(shapes.par_windows(2)).all(holds) {
                return keys;
            }
        }
        let still = PerJoint(vec![Rigid::identity(); self.armature.pivots.0.len()]);
        frames.par_iter().map(|frame| self.key(still.clone(), frame)).collect()
    }

    /// Halfway between two keys, as a glTF player blends them.
    fn stray(&self, keys: &[Key], shapes: &[Vec<Vec3>]) -> f32 {
        let joints = (0..self.armature.pivots.0.len()).map(JointId);
        let pose = joints.map(|joint| self.halfway(joint, keys) * self.at_rest(joint).inverse()).collect();
        let misses = blend(&keys[0].misses, &keys[1].misses, 0.5);
        let mut played: Vec<Vec3> = self.rest.iter().zip(misses).map(|(rest, miss)| rest + miss).collect();
        self.armature.skin.move_positions(&mut played, &PerJoint(pose));
        largest(played.iter().zip(blend(&shapes[0], &shapes[1], 0.5)).map(|(played, wanted)| (played - wanted).norm()))
    }

    fn at_rest(&self, joint: JointId) -> Rigid {
        self.armature.pivots[joint].into()
    }

    /// Where a bone is. Each is blended within its parent.
    fn halfway(&self, joint: JointId, keys: &[Key]) -> Rigid {
        let parent = self.armature.skeleton.joints[joint].parent;
        let [from, to] = [&keys[0], &keys[1]].map(|key| {
            let world = |joint: JointId| key.pose[joint] * self.at_rest(joint);
            parent.map_or(world(joint), |parent| world(parent).inv_mul(&world(joint)))
        });
        let local = from.try_lerp_slerp(&to, 0.5, 1e-6).unwrap_or(from);
        parent.map_or(local, |parent| self.halfway(parent, keys) * local)
    }
}

fn blend(from: &[Vec3], to: &[Vec3], amount: f32) -> Vec<Vec3> {
    from.iter().zip(to).map(|(from, to)| from.lerp(to, amount)).collect()
}

/// With `count` spans for each of theirs.
fn with_inbetweens(frames: &[Vec<Vec3>], count: usize) -> Vec<Vec<Vec3>> {
    let span =
        |pair: &[Vec<Vec3>]| Vec::from_iter((0..count).map(|i| blend(&pair[0], &pair[1], i as f32 / count as f32)));
    frames.windows(2).flat_map(span).chain(frames.last().cloned()).collect()
}
