//! Finds a separate piece that the animal stands on, however thick: a slab, a boulder or a branch.

use super::bonds::{Bond, Bonds};
use super::voxels::{Grid, Voxels, count_spots};
use crate::cleanup::scene::{Piece, Scene, Shape};
use crate::math::area_vector;

/// Each one costs a pass over the mesh, so only the widest pieces are tried.
const MOST_TRIED: usize = 3;
/// A support is at least this share as wide as the animal. A foot is less.
const LEAST_WIDTH: f32 = 0.6;
/// A rod's area is less than this share of its diagonal squared.
const ROD_AREA: f32 = 0.4;
/// Feet touch with no more than this share of the skin. A shell touches the body under it with more.
const MOST_CONTACT: f32 = 0.15;
const CELLS_ACROSS: f32 = 64.0;

pub fn find(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    let mut candidates: Vec<Piece> = scene.all().filter(|&piece| bonds.of_piece[piece] != Bond::Flexing).collect();
    candidates.sort_by(|&a, &b| scene.shapes[b].width().total_cmp(&scene.shapes[a].width()));
    let Some(support) = candidates.into_iter().take(MOST_TRIED).find(|&piece| is_support(scene, bonds, piece)) else {
        return Vec::new();
    };
    // A plinth may be built in tiers.
    let top = &scene.shapes[support];
    let is_tier = |shape: &Shape| shape.bounds.high.z <= top.bounds.high.z && shape.width() > LEAST_WIDTH * top.width();
    scene.all().filter(|&piece| is_tier(&scene.shapes[piece]) && bonds.of_piece[piece] != Bond::Flexing).collect()
}

fn is_support(scene: &Scene, bonds: &Bonds, piece: Piece) -> bool {
    let own = &scene.shapes[piece];
    let above: Vec<Piece> =
        scene.all().filter(|&other| other != piece && scene.shapes[other].centre.z > own.level(0.9)).collect();
    let Some(trunk) = scene.largest(above.iter().copied()) else { return false };
    let load = scene.shape(&above);
    if own.width() < LEAST_WIDTH * load.width() || load.centre.z < own.bounds.high.z || scene.is_plain(&above) {
        return false;
    }
    let is_rod = own.area < ROD_AREA * own.diagonal() * own.diagonal() && scene.part(piece) != scene.part(trunk);
    let is_block = has_level_top(scene, piece);
    if !is_rod && !is_block && !scene.is_plain(&[piece]) {
        return false;
    }
    // Else it could be a round body under its own ears or antlers.
    let bears_an_animal = bonds.of_piece[trunk] == Bond::Flexing
        || load.area > 0.8 * own.area
        || load.area > 0.05 * own.area && !scene.is_plain(&[trunk]) && !has_legs(scene, piece);
    let footprints = footprints(scene, piece, &above);
    bears_an_animal && footprints >= if is_block { 1 } else { 2 }
}

fn has_level_top(scene: &Scene, piece: Piece) -> bool {
    let own = &scene.shapes[piece];
    let top = own.level(0.97);
    let group = [piece];
    let on_top = scene.faces(&group).filter(|face| face.iter().all(|corner| corner.z >= top));
    let area: f32 = on_top.map(|face| area_vector(face).z.abs() / 2.0).sum();
    area > 0.5 * own.bounds.size().x * own.bounds.size().y
}

/// Whether narrow pieces reach further down than it does.
fn has_legs(scene: &Scene, piece: Piece) -> bool {
    let own = &scene.shapes[piece];
    let is_leg = |shape: &&Shape| shape.bounds.low.z < own.level(-0.02) && shape.width() < LEAST_WIDTH * own.width();
    scene.shapes.iter().filter(is_leg).count() >= 2
}

/// In how many spots the `load` touches the piece. None if it is not balanced over it, or lies against it broadly.
fn footprints(scene: &Scene, piece: Piece, load: &[Piece]) -> usize {
    let shape = scene.shape(load);
    let grid = Grid { origin: shape.bounds.low, cell_size: shape.diagonal() / CELLS_ACROSS };
    let support = grid.cells(scene, &[piece]);
    let middle = grid.cell(shape.centre);
    let leeway = (0.12 * shape.width() / grid.cell_size) as i32 + 1;
    if !support.iter().any(|cell| (cell - middle).xy().abs().max() <= leeway) {
        return 0;
    }
    let mut voxels = Voxels::default();
    voxels.add(&support);
    let mut contact = grid.cells(scene, load);
    let whole = contact.len();
    let top = grid.cell(scene.shapes[piece].bounds.high).z + 1;
    contact.retain(|&cell| cell.z <= top && voxels.is_near(cell, 1));
    if contact.len() as f32 > MOST_CONTACT * whole as f32 { 0 } else { count_spots(&contact) }
}
