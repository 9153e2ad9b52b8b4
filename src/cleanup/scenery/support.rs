//! Finds a separate piece that the animal stands on, however thick: a landscape, a slab, a boulder or a branch.

use super::bonds::{Bond, Bonds};
use super::likeness::{is_modelled, is_surely_animal};
use super::voxels::{Contact, clusters};
use crate::cleanup::scene::{Piece, Scene, Shape};
use crate::lists::min_by_key;
use crate::math::{Vec3, area_vector};

/// Each one costs a pass over the mesh, so only the widest pieces are tried.
const MOST_TRIED: usize = 3;
/// A support is at least this share as wide as the animal. A foot is less.
const LEAST_WIDTH: f32 = 0.6;
/// A rod's area is less than this share of its diagonal squared.
const ROD_AREA: f32 = 0.4;
/// Feet touch with no more than this share of the skin. A shell touches the body under it with more.
const MOST_CONTACT: f32 = 0.15;
/// Of the animal's width: how far beside its support its middle may be.
const OVERHANG: f32 = 0.15;
/// Of the animal's height: what only stands on a thing touches it no higher up. A head is sunk deeper into its body.
const SOLES: f32 = 0.12;

/// An open sheet that faces up, however hilly, and that reaches further than all the rest.
pub fn terrain(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    /// Of its area. The faces of a closed body cancel.
    const FACES_UP: f32 = 0.5;
    /// Of the height of the rest: how far that may be sunk in it. A body hangs lower under its wings.
    const SUNK: f32 = 0.1;
    let Some(widest) = min_by_key(scene.all(), |&piece| -scene.shapes[piece].width()) else { return Vec::new() };
    let others: Vec<Piece> = scene.all().filter(|&piece| piece != widest).collect();
    let (own, rest) = (&scene.shapes[widest], scene.shape(&others));
    let facing: Vec3 = scene.faces(&[widest]).map(area_vector).sum();
    // The scan of a lying animal has no bottom either. Its eyes are small and coarse beside it, and lie against it.
    let is_terrain = facing.z.abs() / 2.0 > FACES_UP * own.area
        && !bonds.bends(&[widest])
        && own.width() > rest.width()
        && own.bounds.low.z < rest.level(SUNK)
        && own.centre.z < rest.centre.z
        && rest.height() > SUNK * own.height()
        && is_modelled(scene, &others)
        && Contact::between(scene, &others, &[widest]).share < 2.0 * MOST_CONTACT
        && (rest.triangles > own.triangles / 8 || is_surely_animal(scene, bonds, &others));
    Vec::from_iter(is_terrain.then_some(widest))
}

pub fn find(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    let mut candidates: Vec<Piece> = scene.all().filter(|&piece| may_be_rigid(scene, bonds, piece)).collect();
    candidates.sort_by(|&a, &b| scene.shapes[b].width().total_cmp(&scene.shapes[a].width()));
    let Some(support) = candidates.into_iter().take(MOST_TRIED).find(|&piece| is_support(scene, bonds, piece)) else {
        return Vec::new();
    };
    // A plinth may be built in tiers.
    let top = &scene.shapes[support];
    let is_tier = |shape: &Shape| shape.bounds.high.z <= top.bounds.high.z && shape.width() > LEAST_WIDTH * top.width();
    let tiers = scene.all().filter(|&piece| is_tier(&scene.shapes[piece]) && may_be_rigid(scene, bonds, piece));
    tiers.filter(|&piece| piece == support || has_level_top(scene, piece) || scene.is_plain(&[piece])).collect()
}

/// Automatic weights bind a slab to the feet as readily as they bind the skin.
fn may_be_rigid(scene: &Scene, bonds: &Bonds, piece: Piece) -> bool {
    bonds.of_piece[piece] != Bond::Flexing || has_level_top(scene, piece)
}

fn is_support(scene: &Scene, bonds: &Bonds, piece: Piece) -> bool {
    let own = &scene.shapes[piece];
    let above: Vec<Piece> =
        scene.all().filter(|&other| other != piece && scene.shapes[other].centre.z > own.level(0.9)).collect();
    let Some(trunk) = scene.largest(above.iter().copied()) else { return false };
    let is_rod = own.area < ROD_AREA * own.diagonal() * own.diagonal() && scene.part(piece) != scene.part(trunk);
    let is_block = has_level_top(scene, piece);
    if !could_bear(own, &scene.shapes[trunk]) || !is_rod && !is_block && !scene.is_plain(&[piece]) {
        return false;
    }
    // An animal is all of a piece, which two ears on a head are not.
    let groups = clusters(scene, &above, &bonds.flexing());
    let load = groups.iter().find(|group| group.contains(&trunk)).unwrap_or_default();
    let shape = scene.shape(load);
    if !could_bear(own, &shape) || !is_modelled(scene, load) {
        return false;
    }
    let contact = Contact::between(scene, load, &[piece]);
    if contact.share > MOST_CONTACT {
        return false;
    }
    let touches_below = |level: f32| contact.top().is_some_and(|top| top < level);
    let is_on_soles = touches_below(shape.level(SOLES));
    let is_on_feet = touches_below(shape.centre.z) && (is_block || contact.spots() > 1) && !scene.is_plain(load);
    if bonds.bends(&[piece]) {
        return is_on_soles && is_on_feet && !is_held_up(scene, piece);
    }
    // Without proof it could be a round body under its own head or antlers.
    let outweighs = shape.area > 0.8 * own.area || shape.area > 0.05 * own.area && !scene.is_plain(&[trunk]);
    let is_likely = is_on_feet && outweighs || is_on_soles && (is_block || shape.area > 0.05 * own.area);
    is_likely && !is_held_up(scene, piece) || is_on_feet && is_surely_animal(scene, bonds, load)
}

fn could_bear(own: &Shape, load: &Shape) -> bool {
    let nearest = load.centre.sup(&own.bounds.low).inf(&own.bounds.high);
    own.width() > LEAST_WIDTH * load.width()
        && load.centre.z > own.bounds.high.z
        && (nearest - load.centre).xy().norm() < OVERHANG * load.width()
}

fn has_level_top(scene: &Scene, piece: Piece) -> bool {
    let own = &scene.shapes[piece];
    let top = own.level(0.97);
    let group = [piece];
    let on_top = scene.faces(&group).filter(|face| face.iter().all(|corner| corner.z >= top));
    let area: f32 = on_top.map(|face| area_vector(face).z.abs() / 2.0).sum();
    area > 0.5 * own.bounds.size().x * own.bounds.size().y
}

/// Whether legs or a body reach further down than it does. A plinth has only plain tiers under it.
fn is_held_up(scene: &Scene, piece: Piece) -> bool {
    let own = &scene.shapes[piece];
    let lower = scene.all().filter(|&other| scene.shapes[other].bounds.low.z < own.level(-0.02));
    let (narrow, wide): (Vec<Piece>, Vec<Piece>) =
        lower.partition(|&other| scene.shapes[other].width() < LEAST_WIDTH * own.width());
    narrow.len() >= 2 || wide.into_iter().any(|other| !has_level_top(scene, other) && !scene.is_plain(&[other]))
}
