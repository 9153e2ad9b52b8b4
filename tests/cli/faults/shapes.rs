//! Surfaces: which are kept, which way they face, and what simplifying leaves of them.

use std::collections::BTreeMap;

use image::{Rgba, RgbaImage};
use serde_json::json;

use super::{convert, guess, once};
use crate::support::animals::{DOG, dog};
use crate::support::images::png;
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, assert_near, turn, vec3};

#[test]
fn a_mirrored_and_stretched_node_still_faces_outward() {
    let mut gltf = Gltf::of(&Mesh::ball(24, 16));
    gltf.node(0)["scale"] = json!([-2, 1, 0.5]);
    gltf.take("Rise").keys(0, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, 1.0, 0.0]]);
    // Without the repair, which would hide a wrong winding.
    let ball = convert(&gltf, &format!("parts.repair_sides = false\n{}", once("rise", "[0]")));
    for (vertex, position) in ball.positions.iter().enumerate() {
        let outward = position.component_div(&vec3(0.25, 4.0, 1.0)).normalize();
        assert_near(ball.normals[vertex], outward, 0.15);
        assert_near(ball.clip("rise").normals[1][vertex], outward, 0.15);
    }
    for [a, b, c] in ball.triangles.iter().map(|triangle| triangle.map(|vertex| ball.positions[vertex])) {
        assert!((b - a).cross(&(c - a)).dot(&a) < 0.0, "a face is not clockwise from outside");
    }
}

#[test]
fn a_mesh_cut_in_pieces_is_simplified_without_a_crack() {
    let ball = Mesh::ball(300, 230);
    let (first, second) = ball.triangles.split_at(130_000);
    let mut gltf = Gltf::of(&ball.part(first));
    gltf.add("Body_1", &ball.part(second));
    let payload = convert(&gltf, "fit.vertices = 500");
    assert!((100..=500).contains(&payload.positions.len()));
    let place = |vertex: usize| <[i32; 3]>::from(payload.positions[vertex].map(|value| (value * 1e3).round() as i32));
    let mut edges = BTreeMap::<_, i32>::new();
    for [from, to] in payload.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|e| e.map(place)) {
        *edges.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
    }
    assert_eq!(edges.values().filter(|&&balance| balance != 0).count(), 0, "edges have a face on one side only");
}

#[test]
fn a_straight_tube_keeps_the_ring_at_which_it_bends() {
    const BEND: f32 = 0.3;
    let tube = Mesh::lathe(16, 102, |t| (0.05, ((t * 102.0 - 1.0) / 100.0).clamp(0.0, 1.0)));
    let mut gltf = Gltf::of(&tube);
    // Clear of the ground, or its frames would be lifted.
    let root = gltf.joint(None, [0.0, 0.1, 0.0]);
    let elbow = gltf.joint(Some(root), [0.0, 0.0, BEND]);
    let share = |point: &Vec3| ((point.z - BEND) / 0.06 + 0.5).clamp(0.0, 1.0);
    let weights = Vec::from_iter(tube.positions.iter().map(|point| vec![1.0 - share(point), share(point)]));
    gltf.skin(0, &[(root, [0.0; 3]), (elbow, [0.0, 0.0, BEND])], &weights);
    gltf.take("Bend").keys(elbow, "rotation", &[0.0, 1.0], &[0.0, -90.0].map(|degrees| turn(Vec3::x(), degrees)));
    let payload = convert(&gltf, &format!("fit.vertices = 200\n{}", once("bend", "[0]")));
    assert!(payload.positions.len() <= 200);
    let bent = payload.clip("bend").frames.last().unwrap();
    for point in &tube.positions {
        let truth = point.lerp(&vec3(point.x, point.z - BEND, BEND - point.y), share(point));
        let gap = payload.nearest(bent, payload.placed(truth + vec3(0.0, 0.1, 0.0))).2;
        assert!(gap < 1.0, "{point:?} ends {gap} cm from the surface");
    }
}

#[test]
fn hard_edges_are_kept_or_made() {
    let flat = Mesh::cube();
    let first_at = |vertex: u32| flat.positions.iter().position(|p| *p == flat.positions[vertex as usize]).unwrap();
    let shared = flat.triangles.iter().map(|triangle| triangle.map(|vertex| first_at(vertex) as u32)).collect();
    let without_normals = Mesh { positions: flat.positions.clone(), triangles: shared, ..Mesh::default() };
    for mesh in [flat, without_normals] {
        let mut gltf = Gltf::of(&mesh);
        gltf.take("Turn").keys(0, "rotation", &[0.0, 1.0], &[0.0, 50.0].map(|degrees| turn(Vec3::y(), degrees)));
        let cube = convert(&gltf, &once("turn", "[0]"));
        assert_eq!(cube.positions.len(), 24);
        let clip = cube.clip("turn");
        for (pose, normals) in clip.frames.iter().zip(&clip.normals) {
            for &[a, b, c] in &cube.triangles {
                let face = (pose[c] - pose[a]).cross(&(pose[b] - pose[a])).normalize();
                [a, b, c].into_iter().for_each(|vertex| assert_near(normals[vertex], face, 1e-3));
            }
        }
    }
}

#[test]
fn the_budget_counts_vertices_after_splitting_at_hard_edges() {
    // Under the budget as it is stored, and far over it with a normal for each face.
    let ball = Mesh { normals: Vec::new(), ..Mesh::ball(16, 12) };
    let payload = convert(&Gltf::of(&ball), "fit.vertices = 250");
    assert!(ball.positions.len() < 250 && payload.record["vertices"].as_u64().unwrap() <= 250);
    assert_near(payload.bounds().1, Vec3::repeat(50.0), 8.0);
}

/// A dog whose opaque coat is marked as blended, with a fur card, an invisible box and a ground plane.
fn cluttered() -> Gltf {
    let mut gltf = Gltf::of(&Mesh { uvs: vec![[0.5; 2]; DOG.positions.len()], ..DOG.clone() });
    gltf.wrap(0, &png(RgbaImage::from_pixel(8, 8, Rgba([90, 60, 30, 255]))))["alphaMode"] = "BLEND".into();
    let sheet = |low, high, face: usize| {
        let block = Mesh::block(low, high);
        Mesh { triangles: block.triangles[2 * face..][..2].into(), ..block }
    };
    let card = gltf.add("Tuft", &sheet([-0.1, 0.5, -0.1], [0.0, 0.9, 0.1], 1));
    let strands = RgbaImage::from_fn(64, 64, |x, _| Rgba([90, 60, 30, if x % 7 == 0 { 255 } else { 0 }]));
    gltf.wrap(card, &png(strands))["alphaMode"] = "MASK".into();
    let collider = gltf.add("Cube.001", &Mesh::block([-0.5, 0.0, -0.8], [0.5, 1.2, 0.8]));
    gltf.paint(collider, json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}));
    gltf.add("Object_7", &sheet([-2.0, -1.0, -2.0], [2.0, 0.0, 2.0], 3));
    gltf
}

#[test]
fn clutter_is_dropped_by_its_pixels_and_shape_and_can_be_kept() {
    let size = |payload: &Payload| payload.bounds().1 - payload.bounds().0;
    let stripped = guess(&cluttered());
    assert_near(size(&stripped), size(&guess(&dog())), 0.5);
    let said = stripped.warnings("parts.keep") + &stripped.notes();
    assert!(
        ["Tuft", "Cube.001", "Object_7"].iter().all(|name| said.contains(name)) && !said.contains("Body"),
        "{said}"
    );

    let kept = convert(&cluttered(), "parts.keep = ['tuft']");
    assert!((kept.bounds().1.z - 90.0).abs() < 0.1 && !kept.warnings("parts.keep").contains("Tuft"));
}

#[test]
fn a_guess_never_drops_everything() {
    let mut ghost = Gltf::of(&Mesh::cube());
    ghost.paint(0, json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.1]}}));
    assert_eq!(Desk::with("ghost.glb", ghost.glb()).payload(&["ghost.glb"]).triangles.len(), 12);
}
