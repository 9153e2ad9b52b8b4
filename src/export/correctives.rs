//! Shape keys for what bones cannot do: a knee that keeps its thickness, a belly that flattens on the ground, an ear or
//! a morph of the artist's.

use rayon::prelude::*;

use crate::lists::{largest, min_by_key};
use crate::math::{Mat3, Vec3};
use crate::skeleton::ModelPose;
use crate::skeleton::skin::Skin;

const MOST_SHAPES: usize = 96;
/// Keeps a miss finite where opposed bones squash the skin flat.
const DAMPING: f32 = 1e-3;

pub struct Correctives {
    /// For each shape, an offset for each vertex.
    pub shapes: Vec<Vec<Vec3>>,
    /// For each frame, a weight for each shape, from -1 to 1.
    pub weights: Vec<Vec<f32>>,
}

/// How far each vertex must be moved at `rest`, for `pose` to take it where it is `wanted`.
pub fn misses(skin: &Skin, pose: &ModelPose, rest: &[Vec3], wanted: &[Vec3]) -> Vec<Vec3> {
    let turns: Vec<Mat3> = pose.0.iter().map(|by| by.rotation.to_rotation_matrix().into_inner()).collect();
    let mut posed = rest.to_vec();
    skin.move_positions(&mut posed, pose);
    let miss = |vertex: usize| {
        let blend: Mat3 = skin.weights.of(vertex).iter().map(|&(joint, weight)| turns[joint.0] * weight).sum();
        let undo = (blend.transpose() * blend + Mat3::identity() * DAMPING).try_inverse().unwrap_or_default();
        undo * (blend.transpose() * (wanted[vertex] - posed[vertex]))
    };
    (0..rest.len()).map(miss).collect()
}

impl Correctives {
    /// What the worst frame still misses becomes the next shape, until no vertex misses by more than `tolerance`.
    pub fn new(mut misses: Vec<Vec<Vec3>>, tolerance: f32) -> Self {
        let worst = |frame: &[Vec3]| largest(frame.iter().map(Vec3::norm_squared)).sqrt();
        let dot = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.dot(b)).sum::<f32>();
        let mut found = Self { shapes: Vec::new(), weights: vec![Vec::new(); misses.len()] };
        while found.shapes.len() < MOST_SHAPES
            && let Some(shape) =
                min_by_key(&misses, |frame| -worst(frame)).filter(|frame| worst(frame) > tolerance).cloned()
        {
            let size = dot(&shape, &shape);
            let use_up = |frame: &mut Vec<Vec3>| {
                let weight = dot(frame, &shape) / size;
                frame.iter_mut().zip(&shape).for_each(|(miss, offset)| *miss -= offset * weight);
                weight
            };
            let weights: Vec<f32> = misses.par_iter_mut().map(use_up).collect();
            let fullest = largest(weights.iter().map(|weight| weight.abs()));
            found.weights.iter_mut().zip(weights).for_each(|(frame, weight)| frame.push(weight / fullest));
            found.shapes.push(shape.into_iter().map(|offset| offset * fullest).collect());
        }
        found
    }
}

#[test]
fn frames_that_miss_alike_share_a_shape() {
    let frames = vec![
        vec![Vec3::x(), Vec3::zeros()],
        vec![Vec3::x() * -2.0, Vec3::zeros()],
        vec![Vec3::zeros(), Vec3::y() * 0.05],
    ];
    let found = Correctives::new(frames, 0.1);
    assert_eq!(found.shapes, [[Vec3::x() * -2.0, Vec3::zeros()]]);
    assert_eq!(found.weights, [[-0.5], [1.0], [0.0]]);
}
