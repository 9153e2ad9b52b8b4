//! Poses of the skeleton through a clip.

use crate::body::reach::Base;
use crate::skeleton::{LocalPose, ModelPose, PerJoint, Skeleton};

/// Keys at even phases, from 0 to 1 with both included.
#[derive(Clone)]
pub struct Track {
    pub poses: Vec<LocalPose>,
    /// What each key is laid over. A single one serves them all.
    pub bases: Vec<Base>,
}

impl Track {
    /// With `spans` between its keys.
    pub fn unposed(skeleton: &Skeleton, spans: usize, bases: Vec<Base>) -> Self {
        Self { poses: vec![skeleton.unposed(); spans + 1], bases }
    }

    pub fn is_finite(&self) -> bool {
        let mut joints = self.poses.iter().flat_map(|pose| &pose.0);
        joints.all(|local| (local.turn.coords.norm_squared() + local.shift.norm_squared()).is_finite())
    }

    pub fn phase(&self, key: usize) -> f32 {
        key as f32 / (self.poses.len() - 1) as f32
    }

    pub fn base(&self, key: usize) -> &Base {
        &self.bases[key.min(self.bases.len() - 1)]
    }

    /// Each key's phase, pose and base, for a pass to work on.
    pub fn keys_mut(&mut self) -> impl Iterator<Item = (f32, &mut LocalPose, &Base)> {
        let spans = (self.poses.len() - 1) as f32;
        self.poses
            .iter_mut()
            .zip(self.bases.iter().cycle())
            .enumerate()
            .map(move |(key, (pose, base))| (key as f32 / spans, pose, base))
    }

    pub fn model_pose(&self, skeleton: &Skeleton, key: usize) -> ModelPose {
        skeleton.model_pose(&self.poses[key], &self.base(key).pivots)
    }

    pub fn at(&self, skeleton: &Skeleton, phase: f32) -> ModelPose {
        let along = phase * (self.poses.len() - 1) as f32;
        let key = (along as usize).min(self.poses.len() - 2);
        let (amount, [before, after]) =
            (along - key as f32, [key, key + 1].map(|key| (&self.poses[key].0, &self.base(key).pivots.0)));
        let pose = PerJoint(before.0.iter().zip(after.0).map(|(from, to)| from.blend(to, amount)).collect());
        skeleton.model_pose(
            &pose,
            &PerJoint(before.1.iter().zip(after.1).map(|(from, to)| from.lerp(to, amount)).collect()),
        )
    }
}
