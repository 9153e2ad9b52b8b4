//! Moves vertices with the joints that they are bound to.

use nalgebra::{Quaternion, Vector4};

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
fn blended(duals: &[Dual], weights: &[(JointId, f32)]) -> Rigid {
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
        let duals: Vec<Dual> = pose.0.iter().map(dual).collect();
        for (position, weights) in positions.iter_mut().zip(self.weights.iter()) {
            *position = match (weights, self.blending) {
                ([(only, _)], _) => carry(&pose[*only], *position),
                (_, Blending::DualQuaternion) => carry(&blended(&duals, weights), *position),
                (_, Blending::Linear) => {
                    weights.iter().map(|&(joint, weight)| carry(&pose[joint], *position) * weight).sum()
                }
            };
        }
    }

    pub fn move_samples(&self, samples: &mut [Sample], pose: &ModelPose) {
        let duals: Vec<Dual> = pose.0.iter().map(dual).collect();
        let moved = |by: &Rigid, from: &Sample| Sample {
            position: carry(by, from.position),
            normal: by.rotation * from.normal,
        };
        for (sample, weights) in samples.iter_mut().zip(self.weights.iter()) {
            *sample = match (weights, self.blending) {
                ([(only, _)], _) => moved(&pose[*only], sample),
                (_, Blending::DualQuaternion) => moved(&blended(&duals, weights), sample),
                (_, Blending::Linear) => {
                    let (mut position, mut normal) = (Vec3::zeros(), Vec3::zeros());
                    for &(joint, weight) in weights {
                        let own = moved(&pose[joint], sample);
                        (position, normal) = (position + own.position * weight, normal + own.normal * weight);
                    }
                    Sample { position, normal: unit_or(normal, Vec3::z()) }
                }
            };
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
