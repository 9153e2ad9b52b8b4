//! Finds scenery that touches a statue which is whole without it: a tree at its flank, or rough ground under its feet.

use super::bonds::Bonds;
use super::likeness::{likeliest_animal, stands};
use super::voxels::{Contact, clusters};
use crate::cleanup::scene::{Piece, Scene, Shape};

/// Of the animal's height: how far up its feet reach, and how tall a tree is. A grazing head with antlers is less.
const FEET: f32 = 0.15;
const TOWERS: f32 = 1.4;
/// Where the legs give no proof, a tree is this tall. A peacock's tail is less.
const DWARFS: f32 = 2.3;
/// Ground is at least this share as wide as the animal. Hooves are less.
const WIDE: f32 = 0.6;
/// Of the largest piece's area. A smaller one is not tried as the whole animal.
const LEAST_AREA: f32 = 0.005;

pub fn find(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    let largest = scene.largest(scene.all()).map_or(0.0, |piece| scene.shapes[piece].area);
    let pieces: Vec<Piece> = scene.all().filter(|&piece| scene.shapes[piece].area > LEAST_AREA * largest).collect();
    let whole = scene.shape(&pieces);
    let has_neighbour = |&body: &Piece| {
        let animal = &scene.shapes[body];
        let is_large = |own: &Shape| own.width() > WIDE * animal.width() || whole.height() > TOWERS * animal.height();
        let mut others = pieces.iter().filter(|&&other| other != body).map(|&other| &scene.shapes[other]);
        others.any(|own| is_grounded(own, animal) && is_large(own))
    };
    if !bonds.flexing().is_empty() || !pieces.iter().any(has_neighbour) {
        return Vec::new();
    }
    let body = likeliest_animal(scene, bonds, &Vec::from_iter(pieces.chunks(1)));
    let Some(&[body]) = body.filter(|body| has_neighbour(&body[0])) else { return Vec::new() };
    // First its head and antlers, which a tree may touch as well.
    let is_aloft = |&piece: &Piece| piece == body || !is_grounded(&scene.shapes[piece], &scene.shapes[body]);
    let aloft = clusters(scene, &Vec::from_iter(scene.all().filter(is_aloft)), &[]);
    let animal = aloft.iter().find(|group| group.contains(&body)).unwrap_or_default();
    let others: Vec<Piece> = scene.all().filter(|piece| animal.binary_search(piece).is_err()).collect();
    let groups = clusters(scene, &others, &[]);
    groups.iter().filter(|group| is_scenery(scene, group, animal)).flatten().copied().collect()
}

fn is_grounded(own: &Shape, animal: &Shape) -> bool {
    own.bounds.low.z < animal.level(FEET / 3.0)
}

fn is_scenery(scene: &Scene, group: &[Piece], animal: &[Piece]) -> bool {
    let (own, shape) = (scene.shape(group), scene.shape(animal));
    let rises_to = |heights: f32| own.bounds.high.z > shape.level(heights);
    // A long tail lies on the ground too, but it starts at the rump.
    let is_underfoot = || {
        own.width() > WIDE * shape.width()
            && Contact::between(scene, animal, group).top().is_some_and(|top| top < shape.level(FEET))
    };
    let is_beside_a_whole_animal = || (rises_to(TOWERS) || is_underfoot()) && stands(scene, animal);
    let dwarfs_it = rises_to(DWARFS) && own.bounds.low.z > shape.level(-2.0 * FEET);
    is_grounded(&own, &shape) && (dwarfs_it || is_beside_a_whole_animal()) && !stands(scene, group)
}
