//! Meshes that are not one closed skin, and budgets that leave little of one.

use super::convert;
use crate::support::animals::{DOG, dog, dog_distance};
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, vec3};

fn area(payload: &Payload) -> f32 {
    let corners = payload.triangles.iter().map(|triangle| triangle.map(|vertex| payload.positions[vertex]));
    corners.map(|[a, b, c]| (b - a).cross(&(c - a)).norm()).sum()
}

#[test]
fn hairline_cracks_cost_no_surface() {
    let jitter = |index: usize| Vec3::from_fn(|axis, _| 2e-5 * libm::sinf((index * 3 + axis) as f32));
    let corners = DOG.triangles.as_flattened().iter().enumerate();
    let positions: Vec<Vec3> = corners.map(|(index, &vertex)| DOG.positions[vertex as usize] + jitter(index)).collect();
    let triangles = Vec::from_iter(0..positions.len() as u32).as_chunks().0.to_vec();
    let [cracked, whole] = [Gltf::of(&Mesh { positions, triangles, ..Mesh::default() }), dog()]
        .map(|gltf| area(&convert(&gltf, "fit.vertices = 800")));
    assert!((cracked / whole - 1.0).abs() < 0.03, "{cracked} against {whole}");
}

/// The dog built of cubes that fill this share of their cells' width.
fn voxels(filling: f32) -> Gltf {
    const CELL: f32 = 0.025;
    let (distance, mut mesh) = (dog_distance(), Mesh::default());
    for (x, y, z) in (-8..8).flat_map(|x| (0..32).flat_map(move |y| (-26..26).map(move |z| (x, y, z)))) {
        let low = vec3(x as f32, y as f32, z as f32);
        if distance(low.add_scalar(0.5) * CELL) < 0.0 {
            let (cube, first) =
                (Mesh::block((low * CELL).into(), (low.add_scalar(filling) * CELL).into()), mesh.positions.len());
            mesh.triangles.extend(cube.triangles.iter().map(|triangle| triangle.map(|vertex| first as u32 + vertex)));
            mesh.positions.extend(cube.positions);
            mesh.normals.extend(cube.normals);
        }
    }
    Gltf::of(&mesh)
}

#[test]
fn an_animal_of_cubes_keeps_its_whole_outside_and_stands() {
    for filling in [0.9, 1.0] {
        let keys = "fit.vertices = 2000\nsnow.coats = 0\ntexture.size = 128";
        let payload = Desk::with("a.glb", voxels(filling).glb()).following("a.glb", keys);
        assert!(!payload.json("-ground.json").is_null() && payload.warnings("fit.vertices").is_empty());
        let is_far = |point: &&Vec3| payload.nearest(&payload.positions, payload.placed(**point)).2 > 3.0;
        assert_eq!(DOG.positions.iter().step_by(7).filter(is_far).count(), 0, "{filling}");
        // The faces of a closed skin cancel, however they are weighed along an axis; those around a hole do not.
        let corners = payload.triangles.iter().map(|triangle| triangle.map(|vertex| payload.positions[vertex]));
        let open: Vec3 = corners.map(|[a, b, c]| (b - a).cross(&(c - a))).sum();
        assert!(open.norm() < 0.005 * area(&payload), "{filling}: {open:?}");
    }
}

#[test]
fn lost_surface_is_warned_of_when_it_cannot_be_helped() {
    let payload = convert(&voxels(0.9), "texture.rebake = false\nfit.vertices = 2000");
    assert!(payload.warnings("fit.vertices").contains("simplifying lost"));
}

#[test]
fn soles_survive_the_smallest_budget() {
    let payload = Desk::with("a.glb", dog().glb()).following("a.glb", "fit.vertices = 100\nsnow.coats = 0");
    for paw in payload.json("-ground.json")["paws"].as_array().unwrap() {
        assert!(paw["rest"][2].as_f64().unwrap().abs() < 0.5, "{}", paw["rest"]);
    }
}

#[test]
fn faces_without_area_are_bad_input() {
    let desk = Desk::with("line.obj", "v 0 0 0\nv 1 2 3\nv 2 4 6\nf 1 2 3\n");
    desk.run(&["line.obj"]).failed(1, &["line.obj", "have no area", "export it again"]);
}
