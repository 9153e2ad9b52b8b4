//! Points that go with the vertices around them, however those are moved: by bones, by morphs or by the skeleton.

use super::{Deformer, Posture, Subject};
use crate::lists::quantile;
use crate::math::{Mat3, Vec3, mean, spread_out};
use crate::mesh::pick;
use crate::skeleton::JointId;

const MOST_VERTICES: usize = 12;
/// A joint follows the skin within so many leg heights, or its nearest few vertices.
const INNER_REACH: f32 = 0.25;
const LIMB_REACH: f32 = 0.1;
const FEWEST_NEAR: f32 = 30.0;
/// No more vertices are looked at.
const MOST_CANDIDATES: usize = 6000;

/// Each point is a fixed blend of vertices, which is exact under any affine motion and needs no fitting.
pub struct Follower {
    deformer: Deformer,
    /// For each point, a weight for each of its vertices, and what they leave over at rest.
    blends: Vec<(Vec<f32>, Vec3)>,
}

impl Follower {
    /// Each point lies among `PlacedMesh::positions`, and comes with the vertices that it may follow.
    pub fn new(subject: Subject, points: impl IntoIterator<Item = (Vec3, Vec<u32>)>) -> Self {
        let (mut all, mut blends) = (Vec::new(), Vec::new());
        for (point, vertices) in points {
            let vertices = spread_out(&subject.animal.positions, &vertices, MOST_VERTICES);
            let positions = pick(&subject.animal.positions, &vertices);
            let middle = mean(positions.iter().copied());
            let spread: Mat3 =
                positions.iter().map(|position| (position - middle) * (position - middle).transpose()).sum();
            // Damped, since the vertices may all lie in one plane.
            let scale = spread.trace().max(1e-20);
            let lever = (spread / scale + Mat3::identity() * 1e-3).try_inverse().unwrap_or_default()
                * ((point - middle) / scale);
            let weights: Vec<f32> = positions
                .iter()
                .map(|position| 1.0 / positions.len() as f32 + (position - middle).dot(&lever))
                .collect();
            let left_over = point - blended(&positions, &weights);
            blends.push((weights, left_over));
            all.extend(vertices);
        }
        Self { deformer: Deformer::new(subject, &all), blends }
    }

    /// What `new` needs to follow these joints of the skeleton through a take.
    pub fn joints(
        Subject { animal, body, .. }: Subject,
        joints: impl Iterator<Item = JointId>,
    ) -> Vec<(Vec3, Vec<u32>)> {
        let legs = || body.each_leg().iter();
        let owner =
            |vertex: usize| (vertex, legs().find(|leg| leg.pull(&body.skin, vertex) > 0.5).map(|leg| leg.index));
        let some = (0..body.skin.weights.len().min(body.modelled_vertices(animal)))
            .step_by(animal.positions.len() / MOST_CANDIDATES + 1);
        let candidates: Vec<(usize, Option<usize>)> = some.map(owner).collect();
        let around = |joint: JointId| {
            let (pivot, leg) = (body.found_pivots()[joint], legs().find(|leg| leg.joints().any(|own| own == joint)));
            let is_free = leg.is_some_and(|leg| joint == leg.lower || joint == leg.foot);
            let is_eligible = |&&(_, owner): &&(usize, Option<usize>)| {
                owner == leg.map(|leg| leg.index) || owner.is_none() && !is_free
            };
            let distances: Vec<(u32, f32)> = candidates
                .iter()
                .filter(is_eligible)
                .map(|&(vertex, _)| (vertex as u32, (animal.positions[vertex] - pivot).norm()))
                .collect();
            let enough = quantile(distances.iter().map(|near| near.1), (FEWEST_NEAR / distances.len() as f32).min(1.0));
            let radius = enough.max(body.leg_height() * if is_free { LIMB_REACH } else { INNER_REACH });
            (pivot, distances.iter().filter(|near| near.1 <= radius).map(|near| near.0).collect())
        };
        joints.map(around).collect()
    }

    pub fn points(&self, posture: &Posture) -> Vec<Vec3> {
        let (positions, mut start) = (self.deformer.positions(posture), 0);
        let point = |(weights, left_over): &(Vec<f32>, Vec3)| {
            start += weights.len();
            blended(&positions[start - weights.len()..start], weights) + left_over
        };
        self.blends.iter().map(point).collect()
    }
}

/// From the first position, so that the result does not suffer far from the origin.
fn blended(positions: &[Vec3], weights: &[f32]) -> Vec3 {
    let first = positions.first().copied().unwrap_or_default();
    first + positions.iter().zip(weights).map(|(position, weight)| (position - first) * *weight).sum::<Vec3>()
}
