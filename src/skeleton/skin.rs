//! Moves vertices with the joints that they are bound to.

use nalgebra::{Matrix4, Quaternion, Vector4};

use super::{JointId, ModelPose, PerJoint, carry};
use crate::lists::Lists;
use crate::math::{Quat, Rigid, Vec3, unit_or};
use crate::payload::skan::Sample;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Blending {
    /// The mean of where each joint would put a vertex, as `prepare_fox.py` has it. A bent limb thins.
    #[default]
    Linear,
    /// One rigid motion between the joints' own, which keeps a limb's thickness.
    DualQuaternion,
}

#[derive(Debug, Clone, Default)]
pub struct Skin {
    /// For each vertex. They total 1.
    pub weights: Lists<(JointId, f32)>,
    pub blending: Blending,
}

/// A rigid motion's real and dual quaternion.
type Dual = [Vector4<f32>; 2];

fn dual(motion: &Rigid) -> Dual {
    let real = motion.rotation.into_inner();
    [real.coords, (Quaternion::from_imag(motion.translation.vector) * real).coords]
}

#[inline(always)]
fn blended(pose: &ModelPose, duals: &[Dual], weights: &[(JointId, f32)]) -> Rigid {
    if let [(only, _)] = weights {
        return pose[*only];
    }
    let (first, mut real, mut dual) = (duals[weights[0].0.0][0], Vector4::zeros(), Vector4::zeros());
    for &(joint, weight) in weights {
        let [own_real, own_dual] = &duals[joint.0];
        let weight = weight.copysign(own_real.dot(&first));
        (real, dual) = (real + own_real * weight, dual + own_dual * weight);
    }
    let scale = 1.0 / real.norm().max(1e-12);
    let (real, dual) = (real * scale, dual * scale);
    let shift = dual.xyz() * real.w - real.xyz() * dual.w + real.xyz().cross(&dual.xyz());
    Rigid::from_parts(shift.into(), Quat::new_unchecked(real.into()))
}

#[inline(always)]
fn averaged(matrices: &[Matrix4<f32>], weights: &[(JointId, f32)]) -> Matrix4<f32> {
    weights.iter().fold(Matrix4::zeros(), |sum, &(joint, weight)| sum + matrices[joint.0] * weight)
}

#[inline(always)]
fn turned(by: &Matrix4<f32>, vector: Vec3) -> Vector4<f32> {
    by.column(0) * vector.x + by.column(1) * vector.y + by.column(2) * vector.z
}

impl Skin {
    pub fn select(&self, vertices: &[u32]) -> Self {
        Self { weights: self.weights.select(vertices.iter().copied()), blending: self.blending }
    }

    /// How much `vertex` follows the joints that are `chosen`.
    pub fn share(&self, vertex: usize, chosen: impl Fn(JointId) -> bool) -> f32 {
        self.weights.of(vertex).iter().filter(|(joint, _)| chosen(*joint)).map(|(_, weight)| weight).sum()
    }

    /// For each vertex, how much it follows the joints that are marked.
    pub fn shares(&self, marked: &PerJoint<bool>) -> Vec<f32> {
        (0..self.weights.len()).map(|vertex| self.share(vertex, |joint| marked[joint])).collect()
    }

    pub fn move_positions(&self, positions: &mut [Vec3], pose: &ModelPose) {
        let vertices = positions.iter_mut().zip(self.weights.iter());
        if self.blending == Blending::Linear {
            let matrices: Vec<_> = pose.0.iter().map(Rigid::to_homogeneous).collect();
            for (position, weights) in vertices {
                let by = averaged(&matrices, weights);
                *position = (turned(&by, *position) + by.column(3)).xyz();
            }
        } else {
            let duals: Vec<Dual> = pose.0.iter().map(dual).collect();
            vertices.for_each(|(position, weights)| *position = carry(&blended(pose, &duals, weights), *position));
        }
    }

    pub fn move_samples(&self, samples: &mut [Sample], pose: &ModelPose) {
        let vertices = samples.iter_mut().zip(self.weights.iter());
        if self.blending == Blending::Linear {
            let matrices: Vec<_> = pose.0.iter().map(Rigid::to_homogeneous).collect();
            for (sample, weights) in vertices {
                let by = averaged(&matrices, weights);
                let [position, normal] = [turned(&by, sample.position) + by.column(3), turned(&by, sample.normal)];
                *sample = Sample { position: position.xyz(), normal: unit_or(normal.xyz(), Vec3::z()) };
            }
        } else {
            let duals: Vec<Dual> = pose.0.iter().map(dual).collect();
            for (sample, weights) in vertices {
                let by = blended(pose, &duals, weights);
                *sample = Sample { position: carry(&by, sample.position), normal: by.rotation * sample.normal };
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::{about, pitch};

    #[test]
    fn dual_quaternions_keep_the_thickness_that_linear_blending_loses() {
        let pivot = Vec3::new(5.0, 1.0, 7.0);
        let pose = PerJoint(vec![Rigid::identity(), about(pivot, pitch(120f32.to_radians()))]);
        for (blending, radius) in [(Blending::DualQuaternion, 1.0), (Blending::Linear, 0.5)] {
            let mut skin = Skin { blending, ..Skin::default() };
            skin.weights.push([(JointId(0), 0.5), (JointId(1), 0.5)]);
            let mut samples = [Sample { position: pivot + Vec3::x(), normal: Vec3::x() }];
            skin.move_samples(&mut samples, &pose);
            let halfway = pitch(60f32.to_radians()) * Vec3::x();
            assert!((samples[0].position - pivot - halfway * radius).norm() < 1e-5, "{blending:?}");
            assert!((samples[0].normal - halfway).norm() < 1e-5);
        }
    }
}
