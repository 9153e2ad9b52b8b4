//! Points that go with the vertices around them, however those are moved: by bones, by morphs or by our rig.

use crate::figure::pick;
use crate::figure::skinning::Pose;
use crate::fit::Inputs;
use crate::math::{Mat3, Vec3, mean, spread_out};
use crate::motion::{Clip, Puppet};

const MOST_VERTICES: usize = 20;

/// Each point is a fixed blend of the vertices, which is exact under any affine motion and needs no fitting.
pub struct Follower {
    puppet: Puppet,
    /// For each point, a weight for each vertex, and what they leave over at rest.
    blends: Vec<(Vec<f32>, Vec3)>,
}

impl Follower {
    /// `points` are in the rest pose, and `vertices` of the figure.
    pub fn new(inputs: &Inputs, vertices: &[u32], points: &[Vec3]) -> Self {
        let vertices = spread_out(&inputs.animal.positions, vertices, MOST_VERTICES);
        let positions = pick(&inputs.animal.positions, &vertices);
        let middle = mean(positions.iter().copied());
        let spread: Mat3 = positions.iter().map(|position| (position - middle) * (position - middle).transpose()).sum();
        // Damped, since the vertices may all lie in one plane.
        let scale = spread.trace().max(1e-20);
        let inverse = (spread / scale + Mat3::identity() * 1e-3).try_inverse().unwrap_or_default() / scale;
        let blend = |point: &Vec3| {
            let lever = inverse * (point - middle);
            let weights: Vec<f32> = positions
                .iter()
                .map(|position| 1.0 / positions.len() as f32 + (position - middle).dot(&lever))
                .collect();
            let left_over = point - blended(&positions, &weights);
            (weights, left_over)
        };
        Self { puppet: Puppet::new(inputs.animal, inputs.rig, &vertices), blends: points.iter().map(blend).collect() }
    }

    /// Follows the `eligible` vertices within `radius` of `point`, or enough of the nearest.
    pub fn around(inputs: &Inputs, point: Vec3, radius: f32, eligible: impl Fn(usize) -> bool) -> Self {
        let positions = &inputs.animal.positions;
        let distances: Vec<(u32, f32)> =
            (0..positions.len()).filter(|&v| eligible(v)).map(|v| (v as u32, (positions[v] - point).norm())).collect();
        let enough =
            crate::lists::quantile(distances.iter().map(|near| near.1), (40.0 / distances.len() as f32).min(1.0));
        let near: Vec<u32> = distances.iter().filter(|near| near.1 <= radius.max(enough)).map(|near| near.0).collect();
        Self::new(inputs, &near, &[point])
    }

    /// `clip` is none for a pose of our rig that is in no clip.
    pub fn points(&self, clip: Option<&Clip>, pose: &Pose) -> impl Iterator<Item = Vec3> {
        let positions = clip.map_or(self.puppet.at_rest(), |clip| self.puppet.driven_by(clip)).positions(pose);
        self.blends.iter().map(move |(weights, left_over)| blended(&positions, weights) + left_over)
    }
}

/// From the first position, so that the result does not suffer far from the origin.
fn blended(positions: &[Vec3], weights: &[f32]) -> Vec3 {
    let first = positions.first().copied().unwrap_or_default();
    first + positions.iter().zip(weights).map(|(position, weight)| (position - first) * *weight).sum::<Vec3>()
}
