//! Chooses the frame of the source in which the animal stands most squarely.

use crate::anatomy::limbs::Limb;
use crate::lists::{largest, least, smallest};
use crate::math::{Bounds, Vec3, spread_out, unit_or};
use crate::mesh::Mesh;
use crate::mesh::instant::{Instant, guesses};
use crate::mesh::playback::Player;
use crate::mesh::surface::Surface;
use crate::model::Model;
use crate::units::round_to;

/// How far the head or the tail is turned aside. The first eight `points` are each leg's foot and top, pair by pair.
fn crookedness(points: &[Vec3], up: Vec3) -> f32 {
    let [a, b, c, d] = [1, 3, 5, 7].map(|top| points[top] - up * points[top].dot(&up));
    let spine = least([a + b - c - d, a + c - b - d, a + d - b - c], |line| -line.norm()).unwrap_or_default();
    let (along, middle) = (unit_or(spine, Vec3::zeros()), (a + b + c + d) / 4.0);
    let aside = |direction: Vec3| {
        let reach = |point: &Vec3| (point - middle).dot(&direction);
        let farthest = largest(points.iter().map(reach));
        let end = points.iter().filter(|point| reach(point) >= 0.7 * farthest);
        let offsets = end.map(|point| (point - middle).dot(&up.cross(&along)));
        (largest(offsets.clone()) + smallest(offsets)).abs() / 2.0
    };
    aside(along).max(aside(-along))
}

/// The frame in which the `limbs` found at `found` stand most squarely. `surface` is upright, by `up`.
pub fn squarest(mesh: &Mesh, model: &Model, found: Instant, surface: &Surface, limbs: &[Limb], up: Vec3) -> Instant {
    let vertex_near = |place: Vec3| {
        let gap = |&vertex: &usize| (surface.points[surface.web.of_vertex[vertex] as usize] - place).norm_squared();
        least(0..mesh.parts.len(), gap).unwrap_or(0) as u32
    };
    let at_found = found.positions(mesh, model);
    let ends = limbs.iter().flat_map(|limb| [limb.along(surface, 0.0), limb.along(surface, 1.0)]).map(vertex_near);
    let extremities = spread_out(&at_found, &(0..at_found.len() as u32).collect::<Vec<_>>(), 120);
    let probes = mesh.shape.select(&ends.chain(extremities).collect::<Vec<_>>());
    let size = |points: &[Vec3]| Bounds::of(points.iter().copied()).diagonal();
    let expected = size(&probes.positions(&found.pose(mesh, model)));
    let awkwardness = |instant: &Instant| {
        let points = probes.positions(&instant.pose(mesh, model));
        let legs: Vec<Vec3> = points[..8].chunks(2).map(|leg| leg[1] - leg[0]).collect();
        let length = legs.iter().map(|leg| leg.norm()).sum::<f32>() / 4.0;
        let feet = || points[..8].iter().step_by(2).map(|foot| foot.dot(&up));
        let lean = legs.iter().map(|leg| 1.0 - leg.dot(&up) / leg.norm()).sum::<f32>() / 4.0;
        let awkward =
            (largest(feet()) - smallest(feet())) / length + 2.0 * lean + 3.0 * crookedness(&points, up) / length;
        if (size(&points) / expected - 1.0).abs() < 0.5 && awkward.is_finite() { awkward } else { f32::INFINITY }
    };
    if awkwardness(&found) < 0.3 {
        return found;
    }
    let frames = guesses(model).into_iter().take(24).flat_map(|start| {
        let (from, to) = Player::new(model, start.take.as_slice()).span();
        (0..8).map(move |i| Instant {
            seconds: if i == 0 { from } else { round_to(from + (to - from) * i as f32 / 8.0, 3) },
            ..start
        })
    });
    let heights = |at: &Instant| Vec::from_iter(probes.positions(&at.pose(mesh, model)).iter().map(|p| p.dot(&up)));
    let usual = heights(&found);
    let handicap = |instant: &Instant| {
        let rises =
            Vec::from_iter(heights(instant).iter().zip(&usual).map(|(now, usual)| (now - usual).abs() / expected));
        match instant.take {
            // A frame with square legs may be grazing, or looking at the sky.
            Some(_) => 2.0 * largest(rises),
            // The file's own pose is the most neutral, if it stands on the same ground as the takes.
            None if smallest(rises[..8].iter().step_by(2).copied()) < 0.02 => -0.15,
            None => 0.15,
        }
    };
    let scored: Vec<_> = [found].into_iter().chain(frames).map(|at| (at, awkwardness(&at) + handicap(&at))).collect();
    // The likeliest of the good ones, so that a hair's difference does not pick a frame of an attack.
    let good = smallest(scored.iter().map(|scored| scored.1)) + 0.12;
    scored.iter().find(|scored| scored.1 < good).map_or(found, |scored| scored.0)
}
