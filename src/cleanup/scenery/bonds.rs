//! What the artist's skeleton says of each piece.

use std::collections::BTreeSet;

use crate::cleanup::scene::{Piece, Scene};
use crate::model::{Channel, Model, NodeId};

/// A flag or a blade of grass may have a bone or two. A body has at least this many.
const FEWEST_BONES: usize = 4;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Bond {
    /// Several bones of the animal's skeleton bend it.
    Flexing,
    /// It moves as a whole, with a bone or by itself.
    Carried,
    /// The skeleton leaves it behind, or there is none.
    Loose,
}

pub struct Bonds {
    pub of_piece: Vec<Bond>,
    /// The nodes that move any skinned vertex.
    joints: BTreeSet<NodeId>,
}

impl Bonds {
    pub fn new(scene: &Scene) -> Self {
        let bones: Vec<BTreeSet<NodeId>> = scene.all().map(|piece| skin_joints(scene, piece)).collect();
        let joints: BTreeSet<NodeId> = bones.iter().flatten().copied().collect();
        let main = bones.iter().max_by_key(|bones| bones.len()).filter(|bones| bones.len() >= FEWEST_BONES);
        let Some(main) = main else { return Self { of_piece: vec![Bond::Loose; bones.len()], joints } };
        let model = scene.model;
        let above_skeleton: BTreeSet<NodeId> = main.iter().flat_map(|&joint| lineage(model, joint)).collect();
        let channels = model.takes.iter().flat_map(|take| &take.channels);
        let animated: BTreeSet<NodeId> =
            channels.filter(|channel| varies(channel)).map(|channel| channel.node).collect();
        let carries =
            |node: NodeId| joints.contains(&node) || animated.contains(&node) && !above_skeleton.contains(&node);
        let bond = |piece: Piece| match bones[piece].len() {
            2.. if !bones[piece].is_disjoint(main) => Bond::Flexing,
            1.. => Bond::Carried,
            0 if lineage(model, model.parts[scene.part(piece)].node).any(carries) => Bond::Carried,
            0 => Bond::Loose,
        };
        Self { of_piece: scene.all().map(bond).collect(), joints }
    }

    pub fn flexing(&self) -> Vec<Piece> {
        (0..self.of_piece.len()).filter(|&piece| self.of_piece[piece] == Bond::Flexing).collect()
    }

    pub fn bends(&self, group: &[Piece]) -> bool {
        group.iter().any(|&piece| self.of_piece[piece] == Bond::Flexing)
    }

    /// Whether the piece is itself one of the skin's joints, as the boxes are that 3ds Max draws bones with.
    pub fn is_a_joint(&self, scene: &Scene, piece: Piece) -> bool {
        let node = scene.model.parts[scene.part(piece)].node;
        let own = &scene.model.nodes[node];
        // Sketchfab hangs each mesh from a node of its own, named after the one above.
        let is_namesake = |parent: NodeId| {
            let name = scene.model.nodes[parent].name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
            !name.is_empty() && own.name.starts_with(name)
        };
        self.of_piece[piece] == Bond::Carried
            && (self.joints.contains(&node)
                || own.parent.is_some_and(|parent| self.joints.contains(&parent) && is_namesake(parent)))
    }
}

/// None for a piece that merely hangs from its node.
fn skin_joints(scene: &Scene, piece: Piece) -> BTreeSet<NodeId> {
    let mesh = scene.mesh;
    let (mut joints, mut latest) = (BTreeSet::new(), None);
    for triangle in scene.triangles(&[piece]) {
        let own = scene.model.parts[mesh.part_of(triangle)].node;
        for &(bone, _) in mesh.shape.weights.of(triangle[0] as usize) {
            let node = mesh.bones[bone as usize].0;
            if node != own && latest.replace(node) != Some(node) {
                joints.insert(node);
            }
        }
    }
    joints
}

/// The node, and then each one above it.
fn lineage(model: &Model, node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(node), |&node| model.nodes[node].parent)
}

fn varies(channel: &Channel) -> bool {
    let width = channel.values.len() / channel.times.len();
    channel.values.iter().zip(&channel.values[width..]).any(|(before, after)| (before - after).abs() > 1e-4)
}
