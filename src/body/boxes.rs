//! A model made of boxes, whose pieces move whole rather than bend.

use super::found::Layout;
use crate::lists::min_by_key;
use crate::mesh::{Pieces, places};
use crate::orient::PlacedMesh;
use crate::skeleton::JointId;
use crate::skeleton::skin::Skin;

/// A body, a head and four legs.
const FEWEST_BOXES: usize = 6;
/// More pieces are the voxels of a shape that can bend.
const MOST_BOXES: usize = 150;
/// Boxes that share a corner count as one piece, so a piece may have a few boxes' worth.
const MOST_CORNERS: usize = 24;

pub fn is_boxy(animal: &PlacedMesh) -> bool {
    let pieces = Pieces::new(&animal.positions, &animal.mesh.triangles);
    let has_few_corners = |piece: &[u32]| {
        piece.len() <= 6 * MOST_CORNERS && places(&crate::mesh::pick(&animal.positions, piece)).1.len() <= MOST_CORNERS
    };
    (FEWEST_BOXES..=MOST_BOXES).contains(&pieces.count) && pieces.vertices().iter().all(has_few_corners)
}

/// Gives each piece to the one part that it follows most: a whole leg, the head, the tail or the body.
/// None if that leaves a leg without a piece, as when its box is joined to the trunk's.
pub fn rigid(skin: &Skin, animal: &PlacedMesh, layout: &Layout) -> Option<Skin> {
    let part = |joint: JointId| match layout.legs.iter().find(|leg| leg.contains(&joint)) {
        Some(leg) => leg[4],
        None if layout.neck.contains(&joint) || layout.jaw == Some(joint) => layout.neck[3],
        None if layout.tail.contains(&joint) => layout.tail[0],
        None => layout.root,
    };
    let (pieces, trunk_size) = (Pieces::new(&animal.positions, &animal.mesh.triangles), 0.4 * animal.bounds.size().x);
    let owner = |piece: &[u32]| {
        let parts = [layout.root, layout.neck[3], layout.tail[0]].into_iter().chain(layout.legs.map(|leg| leg[4]));
        let pull = |&candidate: &JointId| {
            piece.iter().map(|&vertex| skin.share(vertex as usize, |joint| part(joint) == candidate)).sum::<f32>()
        };
        let bounds = crate::math::Bounds::of(piece.iter().map(|&vertex| animal.positions[vertex as usize]));
        // The trunk's corners lie by the legs and the neck, but it spans the middle.
        let is_trunk = bounds.low.x < 0.0 && bounds.high.x > 0.0 && bounds.size().x > trunk_size;
        min_by_key(parts, |candidate| -pull(candidate)).filter(|_| !is_trunk).unwrap_or(layout.root)
    };
    let owners: Vec<JointId> = pieces.vertices().iter().map(owner).collect();
    let mut rigid = Skin::default();
    pieces.of_vertex.iter().for_each(|&piece| rigid.weights.push([(owners[piece as usize], 1.0)]));
    layout.legs.iter().all(|leg| owners.contains(&leg[4])).then_some(rigid)
}
