//! The place inside the body for the triangles that snow needs but nobody should see.

use super::Inputs;
use crate::fit::Fitted;
use crate::lists::min_by_key;
use crate::math::{Triangle, Vec3, area_vector, corners, exit_distance, mean, unit_or};

/// A point halfway between a central face and the wall opposite it, and the whole mesh's vertices of both.
pub fn core(inputs: &Inputs, fitted: &Fitted) -> (Vec3, Vec<u32>) {
    let (animal, coat) = (inputs.animal, &fitted.sections[0].mesh);
    let (positions, sources) = (coat.positions(animal), coat.sources());
    let body =
        inputs.body.four_legs().map(|legs| mean(legs.each.iter().map(|leg| inputs.body.found_pivots()[leg.upper])));
    let body = body.or(animal.surface.centre(animal.surface.all())).unwrap_or_default();
    let middle = |triangle: Triangle| mean(corners(&positions, triangle));
    let mut faces = coat.triangles.clone();
    faces.sort_by_cached_key(|&triangle| (middle(triangle) - body).norm().to_bits());
    let crossing = |&face: &Triangle| {
        // Faces are clockwise, so their area vectors point inward.
        let (from, inward) = (middle(face), unit_or(area_vector(corners(&positions, face)), Vec3::zeros()));
        let hits = coat
            .triangles
            .iter()
            .filter_map(|&wall| Some((wall, exit_distance(from, inward, corners(&positions, wall))?)));
        min_by_key(hits, |hit| hit.1).map(|(wall, distance)| (from + inward * distance / 2.0, distance, [face, wall]))
    };
    // The thickest of a few, since the nearest face may be on a fin. A flat model has no inside at all.
    let thickest = min_by_key(faces.iter().step_by(3).take(8).filter_map(crossing), |crossing| -crossing.1);
    let (point, _, walls) = thickest.unwrap_or((middle(faces[0]), 0.0, [faces[0]; 2]));
    (point, crate::mesh::pick(&sources, walls.as_flattened()))
}
