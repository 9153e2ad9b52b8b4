//! Makes every face that shows a front face, since the game may not draw backs.

use super::visibility::Seen;
use crate::diagnostics::Log;
use crate::math::Triangle;
use crate::mesh::{Mesh, Pieces, compact};
use crate::model::Model;

pub fn repair(mut mesh: Mesh, model: &Model, pieces: &Pieces, seen: &[Seen], log: &mut Log) -> Mesh {
    let (mut inside_out, mut backs) = (vec![false; pieces.count], Vec::<Triangle>::new());
    for (piece, triangles) in pieces.triangles.iter().enumerate() {
        let whole: Seen = triangles.iter().map(|&t| seen[t as usize]).sum();
        inside_out[piece] = whole.back > 0.5 * whole.possible && whole.back > 20.0 * (whole.front + 1.0);
        for &index in triangles {
            let (seen, [a, b, c]) = (seen[index as usize], mesh.triangles[index as usize]);
            let two_sided = model.materials[model.parts[mesh.part_of([a, b, c])].material].double_sided;
            let is_sheet = whole.back > 0.3 * whole.front.max(0.1 * whole.possible);
            if inside_out[piece] {
                mesh.triangles[index as usize] = [a, c, b];
            } else if two_sided && (is_sheet || seen.back > (0.2 * seen.possible).max(3.0)) {
                backs.push([a, c, b]);
            }
        }
    }
    let turned = mesh.shape.samples.iter_mut().zip(&pieces.of_vertex).filter(|(_, piece)| inside_out[**piece as usize]);
    turned.for_each(|(sample, _)| sample.normal = -sample.normal);
    if inside_out.contains(&true) {
        log.note(format!("turned {} inside-out piece(s) the right way", inside_out.iter().filter(|&&is| is).count()));
    }
    if backs.is_empty() {
        return mesh;
    }
    log.note(format!("gave {} two-sided triangle(s) a back", backs.len()));
    let count = mesh.parts.len();
    let vertices: Vec<u32> = (0..count as u32).chain(compact(&mut backs, count)).collect();
    let backs = backs.iter().map(|back| back.map(|vertex| vertex + count as u32));
    let mut mesh = mesh.rebuilt(&vertices, mesh.triangles.iter().copied().chain(backs).collect());
    mesh.shape.samples[count..].iter_mut().for_each(|sample| sample.normal = -sample.normal);
    mesh
}
