//! Finds an inner wall that is one piece with the skin, as generators and shelling tools make it.

use super::patches::{hinges, islands};
use super::scene::{Shape, area};
use super::visibility::{self, Seen};
use crate::math::{Vec3, area_vector, corners};
use crate::mesh::{Mesh, Pieces};

/// A lined skin shows about half of itself, and a plain one most.
const MOST_SEEN: f32 = 0.58;
/// Of the piece's area. A mouth has less, and no lining is much larger than the skin around it.
const LINING: std::ops::Range<f32> = 0.3..0.6;
/// A shred that the lining leaves has less.
const LARGEST_SHRED: f32 = 0.02;
/// For each triangle. A closed skin has one and a half.
const LEAST_HINGES: f32 = 1.3;
/// How often each face takes on the mean of its neighbours, which clears up single wrong ones.
const SMOOTHING_ROUNDS: usize = 4;

/// For each triangle, whether it is part of a lining.
pub fn find(mesh: &Mesh, positions: &[Vec3], pieces: &Pieces, seen: &[Seen]) -> Vec<bool> {
    let seen_of = |piece: usize| pieces.triangles.of(piece).iter().map(|&index| seen[index as usize]).sum::<Seen>();
    // A skin that is inside out shows too, though only its back.
    let shown = |piece: usize| seen_of(piece).front + seen_of(piece).back;
    let Some(skin) = crate::lists::min_by_key(0..pieces.count, |&piece| -shown(piece)) else { return Vec::new() };
    if shown(skin) > MOST_SEEN * seen_of(skin).possible {
        return Vec::new();
    }
    let triangles = crate::mesh::pick(&mesh.triangles, pieces.triangles.of(skin));
    let place = &pieces.place_of_vertex;
    let face = |index: usize| corners(positions, triangles[index]);
    let whole = Shape::of((0..triangles.len()).map(face));
    let hinges = hinges(&triangles, place);
    // A heap of cubes is mostly unseen too, but its faces meet four at an edge, so there is no wall to peel off.
    if (hinges.len() as f32) < LEAST_HINGES * triangles.len() as f32 {
        return Vec::new();
    }
    let is_outer = smoothed(visibility::exposed(positions, &triangles), &hinges);
    let share = |island: &[usize]| island.iter().map(|&index| area(face(index))).sum::<f32>() / whole.area;
    let faces_inward = |island: &[usize]| {
        let volumes = island.iter().map(|&index| area_vector(face(index)).dot(&(face(index)[0] - whole.centre)));
        volumes.sum::<f32>() < 0.0
    };
    let mut is_lining = vec![false; triangles.len()];
    for island in islands(&triangles, place, |index| !is_outer[index]) {
        if LINING.contains(&share(&island)) && faces_inward(&island) {
            island.into_iter().for_each(|index| is_lining[index] = true);
        }
    }
    if !is_lining.contains(&true) {
        return Vec::new();
    }
    for island in islands(&triangles, place, |index| !is_lining[index]) {
        if share(&island) < LARGEST_SHRED {
            island.into_iter().for_each(|index| is_lining[index] = true);
        }
    }
    let mut marked = vec![false; mesh.triangles.len()];
    pieces.triangles.of(skin).iter().zip(is_lining).for_each(|(&index, is_lining)| marked[index as usize] = is_lining);
    marked
}

fn smoothed(labels: Vec<bool>, hinges: &[super::patches::Hinge]) -> Vec<bool> {
    let mut votes: Vec<f32> = labels.into_iter().map(|label| if label { 1.0 } else { -1.0 }).collect();
    for _ in 0..SMOOTHING_ROUNDS {
        let mut sums = votes.clone();
        for [one, other] in hinges.iter().map(|hinge| hinge.triangles.map(|triangle| triangle as usize)) {
            sums[one] += votes[other];
            sums[other] += votes[one];
        }
        votes = sums;
    }
    votes.into_iter().map(|vote| vote > 0.0).collect()
}
