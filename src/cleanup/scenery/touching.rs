//! Finds scenery that touches a statue which is whole without it: a tree at its flank, or rough ground under its feet.

use super::bonds::Bonds;
use super::likeness::{likeliest_animal, stands};
use super::voxels::{Contact, clusters};
use crate::cleanup::scene::{Piece, Scene, Shape};

/// Of the animal's height: how far up its feet reach, and how tall a tree is. A grazing head with antlers is less.
const FEET: f32 = 0.15;
const TOWERS: f32 = 1.4;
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
    let Some(body) = body.filter(|body| has_neighbour(&body[0]) && stands(scene, body)) else { return Vec::new() };
    let others: Vec<Piece> = scene.all().filter(|piece| !body.contains(piece)).collect();
    let groups = clusters(scene, &others, &[]);
    groups.iter().filter(|group| is_scenery(scene, group, body)).flatten().copied().collect()
}

fn is_grounded(own: &Shape, animal: &Shape) -> bool {
    own.bounds.low.z < animal.level(FEET / 3.0)
}

fn is_scenery(scene: &Scene, group: &[Piece], body: &[Piece]) -> bool {
    let (own, animal) = (scene.shape(group), scene.shape(body));
    let towers = own.bounds.high.z > animal.level(TOWERS);
    // A long tail lies on the ground too, but it starts at the rump.
    let is_underfoot = || {
        own.width() > WIDE * animal.width()
            && Contact::between(scene, body, group).top().is_some_and(|top| top < animal.level(FEET))
    };
    is_grounded(&own, &animal) && (towers || is_underfoot()) && !stands(scene, group)
}
