//! Finds what a level cut leaves of an uneven base: its top between the paws, and the crests of its bumps.

use super::patches::{hinges, islands};
use super::scene::{Shape, area, upright};
use crate::lists::{Sets, largest};
use crate::math::{Triangle, Vec3, area_vector, corners};
use crate::mesh::Pieces;

/// Of the whole height: how far above the cut the top may rise, and how far a crest.
const TOP: f32 = 0.03;
const CREST: f32 = 0.15;
/// The cosine of the steepest slope of the top. The side of a paw is steeper.
const LEVEL: f32 = 0.85;

/// `base` tells of each triangle whether it is part of one. The result has the remnants too.
pub fn added_to(
    mut base: Vec<bool>,
    triangles: &[Triangle],
    positions: &[Vec3],
    pieces: &Pieces,
    up: Vec3,
) -> Vec<bool> {
    if !base.contains(&true) {
        return base;
    }
    let (points, place) = (upright(positions, up), &pieces.place_of_vertex);
    let face = |index: usize| corners(&points, triangles[index]);
    let top = |index: usize| largest(face(index).map(|corner| corner.z));
    let height = Shape::of((0..triangles.len()).map(face)).height();
    let cut = largest((0..triangles.len()).filter(|&index| base[index]).map(top));

    let is_top =
        |index: usize| top(index) < cut + TOP * height && area_vector(face(index)).z / 2.0 > LEVEL * area(face(index));
    let mut joined = Sets::new(triangles.len());
    for [one, other] in hinges(triangles, place).into_iter().map(|hinge| hinge.triangles) {
        if [one, other].iter().all(|&index| base[index as usize] || is_top(index as usize)) {
            joined.join(one, other);
        }
    }
    let (patch_of, count) = joined.numbered();
    let mut reaches_base = vec![false; count];
    patch_of.iter().zip(&base).for_each(|(&patch, &is_base)| reaches_base[patch as usize] |= is_base);
    base = patch_of.into_iter().map(|patch| reaches_base[patch as usize]).collect();

    // A hoof that is a piece of its own is low too, but it was never part of the base.
    let piece_of = |index: usize| pieces.of_vertex[triangles[index][0] as usize] as usize;
    let mut is_cut = vec![false; pieces.count];
    (0..triangles.len()).for_each(|index| is_cut[piece_of(index)] |= base[index]);
    for island in islands(triangles, place, |index| !base[index] && is_cut[piece_of(index)]) {
        if island.iter().all(|&index| top(index) < cut + CREST * height) {
            island.into_iter().for_each(|index| base[index] = true);
        }
    }
    base
}
