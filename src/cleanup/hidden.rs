//! Finds pieces that never show from outside, such as muscles and bones under the skin.

use super::strip::is_precious;
use super::visibility::{self, Seen};
use crate::mesh::playback::Player;
use crate::mesh::{Mesh, Pieces};
use crate::model::Model;

/// How many further poses a piece gets to show itself in, shared among at most so many takes.
const MORE_POSES: usize = 8;
const MOST_TAKES: usize = 32;
/// In pixels. A smaller piece gets the benefit of the doubt.
const SMALLEST_JUDGED: f32 = 100.0;
/// A piece that shows less of itself barely pokes through.
const UNSEEN: f32 = 0.004;
/// A rib that shows up to this much goes with the rest of its skeleton, if that is mostly hidden.
const POKES_THROUGH: f32 = 0.15;

/// For each piece, whether it is hidden.
pub fn find(mesh: &Mesh, model: &Model, pieces: &Pieces, seen: &[Seen]) -> Vec<bool> {
    let totals = by_piece(pieces, seen);
    let precious_parts: Vec<bool> = model.parts.iter().map(|part| is_precious(&part.names)).collect();
    let part_of = |index: u32| mesh.part_of(mesh.triangles[index as usize]).0;
    let may_go: Vec<bool> =
        pieces.triangles.iter().map(|indices| indices.iter().all(|&index| !precious_parts[part_of(index)])).collect();
    let mut hidden: Vec<bool> = totals.iter().zip(&may_go).map(|(total, &may_go)| may_go && is_unseen(total)).collect();
    keep_those_that_takes_show(&mut hidden, mesh, model, pieces);

    let parts: Vec<usize> = pieces.triangles.iter().map(|indices| part_of(indices[0])).collect();
    // Positive for a part of which over two thirds are hidden.
    let mut lead = vec![0.0; model.parts.len()];
    for piece in 0..pieces.count {
        lead[parts[piece]] += totals[piece].possible * if hidden[piece] { 1.0 } else { -2.0 };
    }
    for (piece, Seen { front, back, possible }) in totals.into_iter().enumerate() {
        hidden[piece] |= may_go[piece] && lead[parts[piece]] > 0.0 && front + back <= POKES_THROUGH * possible;
    }
    hidden
}

fn keep_those_that_takes_show(hidden: &mut [bool], mesh: &Mesh, model: &Model, pieces: &Pieces) {
    // At least two moments of every take.
    let moments = (MORE_POSES / model.takes.len().max(1)).max(2);
    for take in 0..model.takes.len().min(MOST_TAKES) {
        let player = Player::new(model, &[take]);
        let (from, to) = player.span();
        for moment in 1..=moments {
            if !hidden.contains(&true) {
                return;
            }
            let pose = player.pose(mesh, from + (to - from) * moment as f32 / moments as f32 * 0.99);
            let seen = visibility::look(&mesh.shape.positions(&pose), &mesh.triangles);
            hidden.iter_mut().zip(by_piece(pieces, &seen)).for_each(|(hidden, total)| *hidden &= is_unseen(&total));
        }
    }
}

fn by_piece(pieces: &Pieces, seen: &[Seen]) -> Vec<Seen> {
    pieces.triangles.iter().map(|indices| indices.iter().map(|&index| seen[index as usize]).sum()).collect()
}

fn is_unseen(total: &Seen) -> bool {
    total.possible > SMALLEST_JUDGED && total.front + total.back < UNSEEN * total.possible
}
