//! A bird's trunk as it lies in level flight: what wings grow from, and fold against.

use super::slices::Slices;
use crate::body::{Body, Role};
use crate::lists::{largest, min_by_key};
use crate::math::{Quat, Triangle, Vec3, area_vector, corners, exit_distance, mean, pitch, pitch_of, weighted_mean};
use crate::orient::PlacedMesh;

/// In radians. Even an owl, which stands bolt upright, flies with its tail a little low.
const MOST_TIPPING: f32 = 1.25;
/// The rear end is what lies beyond this share of the greatest distance from the head.
const REAR_END: f32 = 0.88;
/// Under 1, a cross-section is squarer than an ellipse. A wing that is folded over that does not sink in.
const SQUARENESS: f32 = 0.85;

/// Its width over its depth. What is wider is the root of a wing, or a fanned tail.
const WIDEST: f32 = 1.4;

/// But for `tipping`, all is in the frame of flight.
pub struct Trunk {
    /// From standing to flying.
    pub tipping: Quat,
    pub centre: Vec3,
    pub slices: Slices,
    positions: Vec<Vec3>,
    triangles: Vec<Triangle>,
}

impl Trunk {
    pub fn measure(animal: &PlacedMesh, body: &Body) -> Option<Self> {
        let limbs = [Role::HindLeg, Role::Wing, Role::Head].into_iter().flat_map(|role| body.chains(role));
        let limbs: Vec<_> = limbs.flatten().collect();
        let is_trunk = |vertex: u32| body.skin.share(vertex as usize, |joint| limbs.contains(&&joint)) < 0.5;
        let mut triangles = animal.mesh.triangles.clone();
        triangles.retain(|triangle| triangle.iter().all(|&vertex| is_trunk(vertex)));

        let faces = || triangles.iter().map(|&triangle| corners(&animal.positions, triangle));
        let centre = weighted_mean(faces().map(|face| (mean(face), area_vector(face).norm())))?;
        let head = body.pivots[body.head()?];
        let from_head = |point: &Vec3| (point - head).xz().norm();
        let farthest = largest(faces().flatten().map(|point| from_head(&point)));
        let rear = mean(faces().flatten().filter(|point| from_head(point) > REAR_END * farthest));
        let tipping = pitch((-pitch_of(centre - rear)).clamp(0.0, MOST_TIPPING));

        let positions: Vec<Vec3> = animal.positions.iter().map(|position| tipping * position).collect();
        let slices = Slices::along(0, &positions, &animal.mesh.triangles, is_trunk)?;
        Some(Self { tipping, centre: tipping * centre, slices, positions, triangles })
    }

    /// The middle of the cross-section at `x`.
    pub fn axis(&self, x: f32) -> Vec3 {
        let centre = self.slices.at(x).centre();
        Vec3::new(x, centre.y, centre.z)
    }

    /// From the axis to the skin, so many radians round from the top toward +Y.
    pub fn outward(&self, x: f32, round: f32) -> Vec3 {
        let (half, (sine, cosine)) = (self.slices.at(x).size() / 2.0, libm::sincosf(round));
        let squared = |value: f32| libm::powf(value.abs(), SQUARENESS).copysign(value);
        Vec3::new(0.0, half.y.min(WIDEST * half.z) * squared(sine), half.z * squared(cosine))
    }

    /// The face that shows at that place.
    pub fn face(&self, x: f32, round: f32) -> Triangle {
        let (from, outward) = (self.axis(x), self.outward(x, round));
        let face = |triangle: Triangle| corners(&self.positions, triangle);
        let hits = self.triangles.iter().filter_map(|&one| Some((one, exit_distance(from, outward, face(one))?)));
        let nearest = || min_by_key(self.triangles.iter().copied(), |&one| (mean(face(one)) - from - outward).norm());
        min_by_key(hits, |hit| -hit.1).map(|hit| hit.0).or_else(nearest).unwrap_or_default()
    }
}
