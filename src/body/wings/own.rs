//! Folds the wings of a bird that was modelled with them spread.
//!
//! No few bones can do that, as feathers slide over one another. So each wing is mapped, by its own outline, onto the
//! leaf that a closed wing makes on the flank.

use super::slices::Slices;
use super::trunk::Trunk;
use super::{Fold, Folding};
use crate::body::{Body, Plan, Role};
use crate::math::{
    Quat, Vec3, area_vector, corners, curve, least_turn, mean, ramp, smoothstep, unit_or, weighted_mean,
};
use crate::orient::PlacedMesh;
use crate::skeleton::JointId;

/// The edges of the leaf, by the share of the way from the wing's root to its tip. They lie these shares of the way
/// from the shoulder to the tail's end, and so many radians round from the top.
const LEADING_BACK: [[f32; 2]; 3] = [[0.0, -0.06], [0.35, 0.04], [1.0, 0.94]];
const LEADING_ROUND: [[f32; 2]; 4] = [[0.0, 0.9], [0.35, 1.75], [0.65, 1.7], [1.0, 0.9]];
const TRAILING_BACK: [[f32; 2]; 3] = [[0.0, 0.45], [0.5, 0.68], [1.0, 0.96]];
const TRAILING_ROUND: [[f32; 2]; 3] = [[0.0, 0.35], [0.5, 0.6], [1.0, 0.6]];
/// In radii of the trunk: how far the wing lies off it, and how thick it then is.
const CLEARANCE: f32 = 0.22;
const THICKNESS: f32 = 0.12;
/// Of a level wing's middle, the tangent of the angle by which it lies behind the shoulder.
const SWEEP: f32 = 0.15;

pub fn fold(animal: &PlacedMesh, body: &Body, trunk: &Trunk) -> Option<Folding> {
    let mut roots = body.chains(Role::Wing).map(|wing| wing[0]);
    let mut wing = |side: f32| Wing::measure(animal, body, trunk, roots.next()?, side);
    let wings = [wing(-1.0)?, wing(1.0)?];
    let lands = body.plan != Plan::Airborne;
    let mut folds: Vec<Fold> = wings.iter().filter(|_| lands).flat_map(|wing| wing.folds(animal, trunk)).collect();
    folds.sort_by_key(|fold| fold.vertex);
    folds.dedup_by_key(|fold| fold.vertex);
    let [left, right] = &wings;
    let span = (right.shoulder - left.shoulder).norm() + right.slices.to - left.slices.from;
    Some(Folding { folds, levelling: wings.map(|wing| wing.levelling), span })
}

struct Wing {
    /// -1 for the left.
    side: f32,
    shoulder: Vec3,
    /// For each vertex.
    shares: Vec<f32>,
    levelling: Quat,
    /// Of the level wing, from its shoulder.
    slices: Slices,
}

impl Wing {
    fn measure(animal: &PlacedMesh, body: &Body, trunk: &Trunk, root: JointId, side: f32) -> Option<Self> {
        let (shares, shoulder) = (body.skin.shares(&body.skeleton.subtree(Some(root))), body.pivots[root]);
        let is_own = |vertex: u32| shares[vertex as usize] > 0.5;
        let own = animal.mesh.triangles.iter().filter(|triangle| triangle.iter().any(|&vertex| is_own(vertex)));
        let faces = || own.clone().map(|&triangle| corners(&animal.positions, triangle));
        let outward = weighted_mean(faces().map(|face| (mean(face), area_vector(face).norm())))? - shoulder;
        // Its two faces look opposite ways, so each is turned toward where the top is likely to be.
        let likely_top = (trunk.tipping.inverse() * Vec3::x()).cross(&outward) * side;
        let top = faces().map(area_vector).map(|face| face * face.dot(&likely_top).signum()).sum::<Vec3>();
        let flat = least_turn(trunk.tipping * top, Vec3::z()) * trunk.tipping;
        let levelling = least_turn((flat * outward).xy().push(0.0), Vec3::new(-SWEEP, side, 0.0)) * flat;
        let level: Vec<Vec3> = animal.positions.iter().map(|position| levelling * (position - shoulder)).collect();
        let slices = Slices::along(1, &level, &animal.mesh.triangles, |vertex| shares[vertex as usize] > 0.0)?;
        Some(Self { side, shoulder, shares, levelling, slices })
    }

    fn folds(&self, animal: &PlacedMesh, trunk: &Trunk) -> Vec<Fold> {
        let (standing, shoulder_x) = (trunk.tipping.inverse(), (trunk.tipping * self.shoulder).x);
        let radius = trunk.outward(trunk.centre.x, 1.0).norm();
        let tip = if self.side > 0.0 { self.slices.to } else { self.slices.from };
        let fold = |(vertex, &share): (u32, &f32)| {
            let rest = animal.rest[vertex as usize];
            let level = self.levelling * (rest.position - self.shoulder);
            let slice = self.slices.at(level.y);
            let (out, across) = (ramp(level.y, 0.0, tip), ramp(level.x, slice.high.x, slice.low.x));
            let between = |leading: &[[f32; 2]], trailing: &[[f32; 2]]| {
                curve(leading, out) * (1.0 - across) + curve(trailing, out) * across
            };
            let x = shoulder_x + (trunk.slices.from - shoulder_x) * between(&LEADING_BACK, &TRAILING_BACK);
            let outward = trunk.outward(x, self.side * between(&LEADING_ROUND, &TRAILING_ROUND));
            let normal = unit_or(outward, Vec3::z());
            let lift = radius * (CLEARANCE + THICKNESS / 2.0 * (self.levelling * rest.normal).z);
            let place = standing * (trunk.axis(x) + outward + normal * lift);
            let turn = standing * least_turn(Vec3::z(), normal) * self.levelling;
            // What is far out goes all the way, or it would be left as a spike.
            let share = smoothstep(share, 0.0, 0.7);
            let turn = Quat::from_scaled_axis(turn.scaled_axis() * share);
            Fold { vertex, place: rest.position.lerp(&place, share), turn }
        };
        (0..).zip(&self.shares).filter(|(_, share)| **share > 0.0).map(fold).collect()
    }
}
