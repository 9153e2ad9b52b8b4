//! Cuts a ring of vertices around a knee or a neck that has none, so that it can bend there and nowhere else.

use rustc_hash::FxHashMap;

use crate::anatomy::axis::outward;
use crate::anatomy::landmarks::Landmarks;
use crate::anatomy::limbs::Limb;
use crate::lists::{largest, quantile};
use crate::math::{Triangle, Vec3, unit_or};
use crate::mesh::bits;
use crate::orient::PlacedMesh;
use crate::payload::skan::Sample;

/// In leg heights: an edge is cut only if both its ends lie farther than this from the joint.
const NEAR_ENOUGH: f32 = 0.045;
/// A cut reaches this many times as far as the limb is thick.
const MARGIN: f32 = 1.5;

struct Disc {
    centre: Vec3,
    normal: Vec3,
    radius: f32,
}

/// `limbs` lie on the animal's surface.
pub fn add(limbs: &[Limb], mut animal: PlacedMesh, joints: &Landmarks) -> PlacedMesh {
    let (surface, height) = (&animal.surface, joints.legs[0].height());
    let mut discs = Vec::new();
    for (leg, limb) in joints.legs.iter().zip(limbs) {
        let [_, _, middle, lower, foot] = leg.chain();
        let rings = [(middle, lower), (lower, foot), (foot, leg.paw), (foot.lerp(&lower, 0.35), foot)];
        for (centre, next) in rings.into_iter().filter(|ring| ring.0.z < limb.top) {
            let around = limb
                .members
                .iter()
                .map(|&point| surface.points[point] - centre)
                .filter(|offset| offset.z.abs() < surface.step);
            discs.push(Disc {
                centre,
                normal: unit_or(unit_or(next - centre, -Vec3::z()) - Vec3::z(), -Vec3::z()),
                radius: MARGIN * largest(around.map(|offset| offset.norm())),
            });
        }
    }
    let normal = outward(joints.neck[0], joints.head());
    for centre in [joints.neck[1], joints.neck[2]] {
        let around =
            surface.points.iter().map(|point| point - centre).filter(|offset| offset.dot(&normal).abs() < surface.step);
        discs.push(Disc { centre, normal, radius: MARGIN * quantile(around.map(|offset| offset.norm()), 0.6) });
    }
    let before = animal.positions.len();
    for disc in &discs {
        cut(&mut animal, disc, NEAR_ENOUGH * height);
    }
    if animal.positions.len() > before {
        animal.remeasure();
    }
    animal
}

/// Keeps the mesh and the positions up to date, and nothing else.
fn cut(animal: &mut PlacedMesh, disc: &Disc, margin: f32) {
    let (mesh, positions) = (&animal.mesh, &animal.positions);
    let side: Vec<f32> = positions.iter().map(|position| (position - disc.centre).dot(&disc.normal)).collect();
    let (mut added, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut crossing = |a: u32, b: u32| {
        // In an order that both sides of a seam agree on.
        let (a, b) = if bits(positions[a as usize]) < bits(positions[b as usize]) {
            (a as usize, b as usize)
        } else {
            (b as usize, a as usize)
        };
        if side[a].min(side[b]) > -margin || side[a].max(side[b]) < margin {
            return None;
        }
        let share = side[a] / (side[a] - side[b]);
        let within = (positions[a].lerp(&positions[b], share) - disc.centre).norm() < disc.radius;
        (within && mesh.shape.fingerprint(a) == mesh.shape.fingerprint(b)).then(|| {
            *numbers.entry((a, b)).or_insert_with(|| {
                added.push((a, b, share));
                (positions.len() + added.len() - 1) as u32
            })
        })
    };
    let mut triangles: Vec<Triangle> = Vec::with_capacity(mesh.triangles.len());
    for &[a, b, c] in &mesh.triangles {
        match [crossing(a, b), crossing(b, c), crossing(c, a)] {
            [Some(ab), None, None] => triangles.extend([[a, ab, c], [ab, b, c]]),
            [None, Some(bc), None] => triangles.extend([[b, bc, a], [bc, c, a]]),
            [None, None, Some(ca)] => triangles.extend([[c, ca, b], [ca, a, b]]),
            [Some(ab), Some(bc), _] => triangles.extend([[ab, b, bc], [a, ab, bc], [a, bc, c]]),
            [None, Some(bc), Some(ca)] => triangles.extend([[bc, c, ca], [b, bc, ca], [b, ca, a]]),
            [Some(ab), None, Some(ca)] => triangles.extend([[ca, a, ab], [c, ca, ab], [c, ab, b]]),
            [None, None, None] => triangles.push([a, b, c]),
        }
    }
    if added.is_empty() {
        return;
    }
    let copied: Vec<u32> =
        (0..positions.len()).chain(added.iter().map(|new| new.0)).map(|vertex| vertex as u32).collect();
    let mut finer = mesh.rebuilt(&copied, triangles);
    for (vertex, &(a, b, share)) in (positions.len()..).zip(&added) {
        let [from, to] = [a, b].map(|end| finer.shape.samples[end]);
        let normal = unit_or(from.normal.lerp(&to.normal, share), from.normal);
        finer.shape.samples[vertex] = Sample { position: from.position.lerp(&to.position, share), normal };
        finer.uvs[vertex] = finer.uvs[a].lerp(&finer.uvs[b], share);
        finer.colours[vertex] =
            std::array::from_fn(|i| finer.colours[a][i] + (finer.colours[b][i] - finer.colours[a][i]) * share);
        animal.positions.push(animal.positions[a].lerp(&animal.positions[b], share));
    }
    animal.mesh = finer;
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_leg_without_a_knee_gets_a_ring_there() {
        let (_, animal, body) = crate::body::specimen::standing();
        for leg in &body.four_legs().unwrap().each {
            let knee = body.pivots[leg.lower];
            let ring = animal
                .positions
                .iter()
                .filter(|position| (position.z - knee.z).abs() < 1.5 && (*position - knee).norm() < 5.0);
            assert!(ring.count() >= 6);
        }
    }
}
