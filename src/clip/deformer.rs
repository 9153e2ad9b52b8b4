//! Puts some of the mesh's vertices where a clip has them.

use super::Subject;
use crate::math::Vec3;
use crate::mesh::skinning::{Deformable, Pose, positions_of};
use crate::payload::skan::Sample;
use crate::skeleton::ModelPose;
use crate::skeleton::skin::Skin;

/// One moment of a clip. The default is the rest shape.
#[derive(Default)]
pub struct Posture {
    /// The source's own bones and morphs.
    pub take: Option<Pose>,
    /// The skeleton's pose over that.
    pub joints: Option<ModelPose>,
    /// Whether a bird's wings are spread. A take has them as it was keyed.
    pub is_flying: bool,
}

pub struct Deformer {
    source: Deformable,
    rest: Vec<Sample>,
    /// The rest shape with its wings spread, if it has any.
    spread: Option<Vec<Sample>>,
    skin: Skin,
}

impl Deformer {
    pub fn new(subject: Subject, vertices: &[u32]) -> Self {
        Self::with_shape(subject, vertices, subject.animal.mesh.shape.select(vertices))
    }

    /// The `normals` are in the mesh's bind space, and replace its own.
    pub fn with_normals(subject: Subject, vertices: &[u32], normals: impl IntoIterator<Item = Vec3>) -> Self {
        let mut shape = subject.animal.mesh.shape.select(vertices);
        shape.samples.iter_mut().zip(normals).for_each(|(sample, normal)| sample.normal = normal);
        Self::with_shape(subject, vertices, shape)
    }

    fn with_shape(Subject { animal, body, .. }: Subject, vertices: &[u32], mut source: Deformable) -> Self {
        let skin = if body.skeleton.joints.is_empty() { Skin::default() } else { body.skin.select(vertices) };
        let mut rest = source.samples(&animal.rest_pose);
        if let Some(squaring) = &body.squaring {
            skin.move_samples(&mut rest, &squaring.pose);
        }
        let spread = body.wings.as_ref().map(|_| rest.clone());
        if let Some(wings) = &body.wings {
            for (index, &vertex) in vertices.iter().enumerate() {
                let Some(folded) = wings.folded(vertex, rest[index]) else { continue };
                rest[index] = folded;
                if wings.are_made {
                    source.place(index, &animal.rest_pose, folded);
                }
            }
        }
        Self { source, rest, spread, skin }
    }

    /// Moves the rest shape out along its normals. Takes are left as they are: only the hidden shell is inflated.
    pub fn inflate(&mut self, distance: f32) {
        self.rest.iter_mut().for_each(|sample| sample.position += sample.normal * distance);
    }

    fn unposed(&self, posture: &Posture) -> &[Sample] {
        self.spread.as_ref().filter(|_| posture.is_flying).unwrap_or(&self.rest)
    }

    pub fn positions(&self, posture: &Posture) -> Vec<Vec3> {
        let mut positions = posture
            .take
            .as_ref()
            .map_or_else(|| positions_of(self.unposed(posture)), |take| self.source.positions(take));
        posture.joints.iter().for_each(|pose| self.skin.move_positions(&mut positions, pose));
        positions
    }

    pub fn samples(&self, posture: &Posture) -> Vec<Sample> {
        let mut samples =
            posture.take.as_ref().map_or_else(|| self.unposed(posture).to_vec(), |take| self.source.samples(take));
        posture.joints.iter().for_each(|pose| self.skin.move_samples(&mut samples, pose));
        samples
    }
}
