//! Morphing and linear blend skinning, for source takes and for our own rigs alike.

use std::hash::{Hash, Hasher};

use super::{bits, pick};
use crate::lists::Lists;
use crate::math::{Affine, Mat3, Vec3, unit_or};
use crate::model::Weights;
use crate::payload::skan::Sample;

/// Vertices, and what moves them.
#[derive(Debug, Clone, Default)]
pub struct Deformable {
    pub samples: Vec<Sample>,
    pub weights: Weights,
    /// Only looked at in a pose that has morph weights.
    pub morphs: Lists<MorphOffset>,
}

#[derive(Debug, Clone, Copy)]
pub struct MorphOffset {
    pub target: u32,
    pub position: Vec3,
    pub normal: Vec3,
}

#[derive(Debug, Clone, Default)]
pub struct Pose {
    pub bones: Vec<Affine>,
    pub morph_weights: Vec<f32>,
}

impl Pose {
    /// This pose, moved as a whole.
    pub fn then(mut self, outer: Affine) -> Self {
        self.bones.iter_mut().for_each(|bone| *bone = outer * *bone);
        self
    }

    /// Adds `amount` of `to - from`. Skinning is linear in the bones, so the vertices move by as much.
    pub fn add_difference(&mut self, from: &Pose, to: &Pose, amount: f32) {
        for ((bone, from), to) in self.bones.iter_mut().zip(&from.bones).zip(&to.bones) {
            bone.linear += (to.linear - from.linear) * amount;
            bone.shift += (to.shift - from.shift) * amount;
        }
        for ((weight, from), to) in self.morph_weights.iter_mut().zip(&from.morph_weights).zip(&to.morph_weights) {
            *weight += (to - from) * amount;
        }
    }
}

/// A matrix column with a spare lane, so that it fills one SIMD register.
type Column = nalgebra::Vector4<f32>;

fn columns(matrix: Mat3) -> [Column; 3] {
    [0, 1, 2].map(|i| matrix.column(i).push(0.0))
}

/// The inverse transpose up to a positive factor, which also exists for a bone scaled flat.
fn normal_matrix(linear: Mat3) -> Mat3 {
    let linear = linear / linear.amax().max(1e-30);
    let [x, y, z] = [0, 1, 2].map(|i| linear.column(i).into_owned());
    let cofactors = Mat3::from_columns(&[y.cross(&z), z.cross(&x), x.cross(&y)]);
    cofactors / cofactors.norm().max(1e-30).copysign(linear.determinant())
}

fn apply(matrix: &[Column; 3], vector: Vec3) -> Column {
    matrix[0] * vector.x + matrix[1] * vector.y + matrix[2] * vector.z
}

impl Deformable {
    pub fn select(&self, vertices: &[u32]) -> Self {
        Self {
            samples: pick(&self.samples, vertices),
            weights: self.weights.select(vertices.iter().copied()),
            morphs: self.morphs.select(vertices.iter().copied()),
        }
    }

    /// Equal for vertices that are moved alike.
    pub fn fingerprint(&self, vertex: usize) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        self.weights.of(vertex).iter().for_each(|(bone, weight)| (bone, weight.to_bits()).hash(&mut hasher));
        self.morphs.of(vertex).iter().for_each(|offset| bits(offset.position).hash(&mut hasher));
        hasher.finish()
    }

    #[inline(always)]
    fn morphed(&self, vertex: usize, pose: &Pose) -> Sample {
        let mut sample = self.samples[vertex];
        if !pose.morph_weights.is_empty() {
            for offset in self.morphs.of(vertex) {
                let weight = pose.morph_weights[offset.target as usize];
                sample.position += offset.position * weight;
                sample.normal += offset.normal * weight;
            }
        }
        sample
    }

    /// Changes a vertex so that `pose` takes it to `wanted`.
    pub fn place(&mut self, vertex: usize, pose: &Pose, wanted: Sample) {
        let from = self.morphed(vertex, pose).position;
        let now: Vec3 =
            self.weights.of(vertex).iter().map(|&(bone, weight)| pose.bones[bone as usize].point(from) * weight).sum();
        self.shift(vertex, pose, wanted.position - now, |_| wanted.normal);
    }

    /// Changes a vertex so that, in `pose`, it is `moved` and its normal is `turned`. One whose bones are scaled flat
    /// is left.
    pub fn shift(&mut self, vertex: usize, pose: &Pose, moved: Vec3, turned: impl FnOnce(Vec3) -> Vec3) {
        let bones = self.weights.of(vertex).iter();
        let posing: Mat3 = bones.map(|&(bone, weight)| pose.bones[bone as usize].linear * weight).sum();
        let scale = posing.amax().max(1e-30);
        let Some(unposing) = (posing / scale).try_inverse() else { return };
        let own = &mut self.samples[vertex];
        own.position += unposing * moved / scale;
        own.normal = unit_or((posing / scale).transpose() * turned(unposing.transpose() * own.normal), own.normal);
    }

    pub fn positions(&self, pose: &Pose) -> Vec<Vec3> {
        let bones: Vec<_> = pose.bones.iter().map(|bone| (columns(bone.linear), bone.shift.push(0.0))).collect();
        let skin = |(vertex, influences): (usize, &[(u32, f32)])| {
            let (from, mut position) = (self.morphed(vertex, pose).position, Column::zeros());
            for &(bone, weight) in influences {
                let (linear, shift) = &bones[bone as usize];
                position += (apply(linear, from) + shift) * weight;
            }
            position.xyz()
        };
        self.weights.iter().enumerate().map(skin).collect()
    }

    pub fn samples(&self, pose: &Pose) -> Vec<Sample> {
        let matrices =
            |bone: &Affine| (columns(bone.linear), bone.shift.push(0.0), columns(normal_matrix(bone.linear)));
        let bones: Vec<_> = pose.bones.iter().map(matrices).collect();
        let skin = |(vertex, influences): (usize, &[(u32, f32)])| {
            let (from, mut position, mut normal) = (self.morphed(vertex, pose), Column::zeros(), Column::zeros());
            for &(bone, weight) in influences {
                let (linear, shift, for_normals) = &bones[bone as usize];
                position += (apply(linear, from.position) + shift) * weight;
                normal += apply(for_normals, from.normal) * weight;
            }
            Sample { position: position.xyz(), normal: unit_or(normal.xyz(), Vec3::z()) }
        };
        self.weights.iter().enumerate().map(skin).collect()
    }
}

pub fn positions_of(samples: &[Sample]) -> Vec<Vec3> {
    samples.iter().map(|sample| sample.position).collect()
}
