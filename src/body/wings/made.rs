//! Makes wings for a bird that was modelled with its own closed.

use std::f32::consts::FRAC_PI_2;

use super::planform::{Feather, Planform, WRIST};
use super::plumage::Plumage;
use super::shape::Shape;
use super::trunk::Trunk;
use super::{Fold, Folding};
use crate::body::chains::WING_NAMES;
use crate::body::{Body, Role};
use crate::math::{Quat, Triangle, Vec2, Vec3, corners, mean, smoothstep};
use crate::orient::PlacedMesh;
use crate::payload::skan::Sample;
use crate::skeleton::JointId;
use crate::texture::albedo::Palette;

/// From the middle of the trunk (0) to its front (1).
const SHOULDER_AHEAD: f32 = 0.5;
/// The shoulder lies so many radians round from the top, and this share of the way out to the skin.
const SHOULDER_ROUND: f32 = 0.85;
const SHOULDER_OUT: f32 = 0.6;
/// The share of a face's UVs that a feather takes its colour from.
const PATCH: f32 = 0.5;
/// Folded, a wing is this share of its size, and lies inside the trunk.
const SHRUNK: f32 = 0.02;
/// As a share of the wing's length: how far the bend of the wrist reaches.
const BEND: f32 = 0.17;

/// A new vertex, in the frame of the wing.
struct Vertex {
    sample: Sample,
    uv: Vec2,
    /// The vertex of the flank that it takes its material and colour from.
    like: u32,
}

pub fn add(
    animal: &mut PlacedMesh,
    body: &mut Body,
    trunk: &Trunk,
    shape: &Shape,
    palette: Palette,
) -> Option<Folding> {
    let x = trunk.centre.x + SHOULDER_AHEAD * (trunk.slices.to - trunk.centre.x);
    let span = shape.span * length_in_flight(body, trunk)?;
    let out = trunk.outward(x, SHOULDER_ROUND) * SHOULDER_OUT;
    let planform = Planform { shape, length: (span / 2.0 - out.y).max(span / 4.0), depth: span / shape.aspect };
    let (vertices, triangles) = feathered(&planform, &Plumage::of(animal, trunk, x, palette), animal);

    let (standing, spine) = (trunk.tipping.inverse(), body.root_of(Role::Spine)?);
    // Takes carry the wings along with this one vertex.
    let anchor = trunk.face(trunk.centre.x, 0.0)[0];
    let mut folds = Vec::new();
    for (name, side) in WING_NAMES.into_iter().zip([-1.0, 1.0]) {
        let sided = |vector: Vec3| vector.component_mul(&Vec3::new(1.0, side, 1.0));
        let shoulder = standing * (trunk.axis(x) + sided(out));
        let placed = |point: Vec3| shoulder + standing * sided(point);
        let arm = push_joint(body, name, spine, shoulder);
        let hand = push_joint(body, &format!("{name}_lower"), arm, placed(Vec3::y() * WRIST * planform.length));
        // It hangs as a closed wing does, so it gets a flank's share of snow.
        let hanging = standing * Quat::from_axis_angle(&Vec3::x_axis(), -side * FRAC_PI_2) * trunk.tipping;
        let first = animal.mesh.parts.len() as u32;
        for (&Vertex { sample, uv, like }, vertex) in vertices.iter().zip(first..) {
            let spread = Sample { position: placed(sample.position), normal: standing * sided(sample.normal) };
            animal.mesh.push_vertex(anchor, like, uv);
            animal.mesh.shape.place(vertex as usize, &animal.rest_pose, spread);
            let in_hand = smoothstep(sample.position.y / planform.length, WRIST - BEND, WRIST + BEND);
            body.skin.weights.push([(arm, 1.0 - in_hand), (hand, in_hand)].into_iter().filter(|weight| weight.1 > 0.0));
            let place = standing * trunk.axis(trunk.centre.x) + hanging * (spread.position - shoulder) * SHRUNK;
            folds.push(Fold { vertex, place, turn: hanging });
        }
        let own = |&[a, b, c]: &Triangle| (if side > 0.0 { [a, b, c] } else { [a, c, b] }).map(|corner| first + corner);
        animal.mesh.triangles.extend(triangles.iter().map(own));
    }
    animal.remeasure();
    Some(Folding { folds, levelling: [trunk.tipping; 2], span })
}

fn push_joint(body: &mut Body, name: &str, parent: JointId, pivot: Vec3) -> JointId {
    body.pivots.0.push(pivot);
    body.skeleton.push(name, Some(parent))
}

/// With the neck stretched out.
fn length_in_flight(body: &Body, trunk: &Trunk) -> Option<f32> {
    let [neck, head] = [body.root_of(Role::Neck)?, body.head()?].map(|joint| body.pivots[joint]);
    Some((trunk.tipping * neck).x - trunk.slices.from + (head - neck).norm() + (body.nose? - head).norm())
}

fn feathered(planform: &Planform, plumage: &Plumage, animal: &PlacedMesh) -> (Vec<Vertex>, Vec<Triangle>) {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for Feather { outline, row } in planform.feathers() {
        let middle = outline.iter().sum::<Vec2>() / outline.len() as f32;
        for face in [1.0, -1.0] {
            let flank = plumage.face(row, face > 0.0);
            let (uvs, first) = (corners(&animal.mesh.uvs, flank), vertices.len() as u32);
            let centre = mean(uvs.map(|uv| uv.push(0.0))).xy();
            vertices.extend(outline.iter().map(|&place| {
                let within = (place - middle).component_mul(&Vec2::new(4.0, 1.0)) * PATCH;
                Vertex {
                    sample: Sample { position: planform.point(place, face), normal: Planform::normal(place, face) },
                    uv: centre + (uvs[0] - centre) * within.x + (uvs[1] - centre) * within.y,
                    like: flank[0],
                }
            }));
            let fan = (1..outline.len() as u32 - 1).map(|corner| [first, first + corner + 1, first + corner]);
            triangles.extend(fan.map(|[a, b, c]| if face > 0.0 { [a, b, c] } else { [a, c, b] }));
        }
    }
    (vertices, triangles)
}
