//! Gives a mesh the neutral pose that `anatomy` found for it.

use crate::anatomy::neutral::Warp;
use crate::math::{Affine, Quat, Rigid, Vec3};
use crate::mesh::Mesh;
use crate::mesh::skinning::Pose;
use crate::mesh::surface::{Point, Surface};
use crate::model::Model;
use crate::skeleton::carry;

/// With fewer bones, a skeleton cannot move four legs and a head.
const FEWEST_BONES: usize = 8;

/// What is changed to reach the new pose.
#[derive(Clone, Copy)]
pub enum Means {
    /// The artist's skeleton is posed, so that the artist's skin does the bending, and the takes stay as they are.
    Bones,
    Vertices,
}

impl Means {
    /// None for a mesh whose takes would be spoilt, as those are that blend or swap whole shapes.
    pub fn of(mesh: &Mesh, model: &Model, rest: &Pose) -> Option<Self> {
        let is_skinned = mesh.shape.weights.iter().any(|weights| weights.len() > 1);
        let is_hidden = |bone: &Affine| bone.linear.try_inverse().is_none();
        let swaps_shapes = rest.bones.iter().any(is_hidden);
        match model.takes.is_empty() {
            true if is_skinned && mesh.bones.len() >= FEWEST_BONES => Some(Self::Bones),
            true => Some(Self::Vertices),
            false if mesh.bones.len() >= FEWEST_BONES && (is_skinned || !swaps_shapes) => Some(Self::Bones),
            false => (mesh.targets.is_empty() && !swaps_shapes).then_some(Self::Vertices),
        }
    }
}

/// Afterwards `rest` takes the mesh to the neutral pose. Before, it took it to `surface`, which `warp` was made for.
pub fn reshape(mesh: &mut Mesh, rest: &mut Pose, surface: &Surface, warp: &Warp, means: Means) {
    let positions = mesh.shape.positions(rest);
    let motion = |(&position, &point): (&Vec3, &u32)| warp.at(point as Point, position);
    let motions: Vec<Rigid> = positions.iter().zip(&surface.web.of_vertex).map(motion).collect();
    match means {
        Means::Bones => pose_bones(mesh, rest, &positions, &motions),
        Means::Vertices => move_vertices(mesh, rest, &positions, &motions),
    }
}

fn move_vertices(mesh: &mut Mesh, rest: &Pose, positions: &[Vec3], motions: &[Rigid]) {
    for (vertex, (&position, motion)) in positions.iter().zip(motions).enumerate() {
        mesh.shape.shift(vertex, rest, carry(motion, position) - position, |normal| motion.rotation * normal);
    }
}

/// Each bone makes the mean motion of the skin that is most its own.
fn pose_bones(mesh: &Mesh, rest: &mut Pose, positions: &[Vec3], motions: &[Rigid]) {
    #[derive(Clone, Copy, Default)]
    struct Sums {
        weight: f32,
        turn: nalgebra::Vector4<f32>,
        from: Vec3,
        to: Vec3,
    }
    // Several parts may have bones of their own for one node, and those must move alike.
    let (nodes, firsts) = crate::lists::number_alike(mesh.bones.iter().map(|bone| bone.0));
    let mut sums = vec![Sums::default(); firsts.len()];
    for ((weights, &position), motion) in mesh.shape.weights.iter().zip(positions).zip(motions) {
        for &(bone, weight) in weights {
            let (sums, weight) = (&mut sums[nodes[bone as usize] as usize], weight * weight * weight);
            sums.weight += weight;
            sums.turn += motion.rotation.coords * weight.copysign(sums.turn.dot(&motion.rotation.coords));
            sums.from += position * weight;
            sums.to += carry(motion, position) * weight;
        }
    }
    for (bone, &node) in rest.bones.iter_mut().zip(&nodes) {
        let Sums { weight, turn, from, to } = sums[node as usize];
        if let Some(turn) = Quat::try_new((turn / weight).into(), 1e-6).filter(|_| weight > 1e-20) {
            let linear = turn.to_rotation_matrix().into_inner();
            *bone = Affine { linear, shift: (to - linear * from) / weight } * *bone;
        }
    }
}
