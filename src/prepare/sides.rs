//! Makes every face that shows a front face, since the game may not draw backs.

use super::visibility::Seen;
use crate::diagnostics::Log;
use crate::figure::{Figure, Pieces, compact};
use crate::math::Triangle;
use crate::model::Model;

pub fn repair(mut figure: Figure, model: &Model, pieces: &Pieces, seen: &[Seen], log: &mut Log) -> Figure {
    let (mut inside_out, mut backs) = (vec![false; pieces.count], Vec::<Triangle>::new());
    for (piece, triangles) in pieces.triangles.iter().enumerate() {
        let whole: Seen = triangles.iter().map(|&t| seen[t as usize]).sum();
        inside_out[piece] = whole.back > 0.5 * whole.possible && whole.back > 20.0 * (whole.front + 1.0);
        for &index in triangles {
            let (seen, [a, b, c]) = (seen[index as usize], figure.triangles[index as usize]);
            let two_sided = model.materials[model.parts[figure.part_of([a, b, c])].material].double_sided;
            let is_sheet = whole.back > 0.3 * whole.front.max(0.1 * whole.possible);
            if inside_out[piece] {
                figure.triangles[index as usize] = [a, c, b];
            } else if two_sided && (is_sheet || seen.back > (0.2 * seen.possible).max(3.0)) {
                backs.push([a, c, b]);
            }
        }
    }
    let turned =
        figure.shape.samples.iter_mut().zip(&pieces.of_vertex).filter(|(_, piece)| inside_out[**piece as usize]);
    turned.for_each(|(sample, _)| sample.normal = -sample.normal);
    if inside_out.contains(&true) {
        log.note(format!("turned {} inside-out piece(s) the right way", inside_out.iter().filter(|&&is| is).count()));
    }
    if backs.is_empty() {
        return figure;
    }
    log.note(format!("gave {} two-sided triangle(s) a back", backs.len()));
    let count = figure.parts.len();
    let vertices: Vec<u32> = (0..count as u32).chain(compact(&mut backs, count)).collect();
    let backs = backs.iter().map(|back| back.map(|vertex| vertex + count as u32));
    let mut figure = figure.rebuilt(&vertices, figure.triangles.iter().copied().chain(backs).collect());
    figure.shape.samples[count..].iter_mut().for_each(|sample| sample.normal = -sample.normal);
    figure
}
