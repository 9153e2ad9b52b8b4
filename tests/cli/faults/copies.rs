//! Downloads that hold more than the one skin that their author saw.

use serde_json::json;

use super::{AS_IT_LIES, WHOLE, convert, guess};
use crate::support::animals::{DOG, dog, dog_mesh};
use crate::support::{Desk, Gltf, Mesh, Payload, assert_same};

fn inside_out(mesh: &Mesh) -> Mesh {
    let triangles = mesh.triangles.iter().map(|&[a, b, c]| [a, c, b]).collect();
    Mesh { triangles, normals: mesh.normals.iter().map(|normal| -normal).collect(), ..mesh.clone() }
}

fn grown(mesh: &Mesh) -> Mesh {
    let positions = mesh.positions.iter().zip(&mesh.normals).map(|(point, normal)| point + normal * 0.005).collect();
    Mesh { positions, ..mesh.clone() }
}

/// The dog with another mesh, in a flat colour.
fn dog_with(name: &str, mesh: &Mesh, shade: f32) -> Gltf {
    let mut gltf = dog();
    let node = gltf.add(name, mesh);
    gltf.paint(node, json!({"pbrMetallicRoughness": {"baseColorFactor": [shade, shade, shade, 1]}}));
    gltf
}

#[track_caller]
fn assert_only_the_dog(gltf: &Gltf, reason: &str) {
    let payload = convert(gltf, "");
    assert!(payload.warnings("parts.keep").contains(reason), "{reason}: {}", payload.record["warnings"]);
    assert_same(&payload.for_the_game(), &convert(&dog(), "").for_the_game(), reason);
}

#[test]
fn a_toon_outline_goes_whichever_way_it_faces() {
    assert_only_the_dog(&dog_with("Copy", &inside_out(&grown(&DOG)), 0.4), "a toon outline");
    assert_only_the_dog(&dog_with("Copy", &grown(&DOG), 0.0), "a toon outline");
    let only_inside_out = convert(&Gltf::of(&inside_out(&DOG)), WHOLE);
    assert_eq!(only_inside_out.triangles.len(), DOG.triangles.len());
}

#[test]
fn colliders_and_nodes_scaled_to_nothing_go() {
    let block = Mesh::block([-0.2, 0.0, -0.7], [0.2, 0.8, 0.7]);
    assert_only_the_dog(&dog_with("UCX_Dog_00", &block, 0.5), "a collision shape");
    let mut vanished = dog_with("Spare", &block, 0.5);
    vanished.node(1)["scale"] = json!([0, 0, 0]);
    assert_only_the_dog(&vanished, "hidden in the file");
}

#[test]
fn one_level_of_detail_stays() {
    let coarse = dog_mesh(0.04);
    let named = dog_with("Body_LOD1", &coarse, 0.5);
    assert_only_the_dog(&named, "level of detail");
    assert_eq!(convert(&named, "parts.keep = ['*LOD1']").triangles.len(), coarse.triangles.len());
    let mut nameless = dog();
    let node = nameless.add("Object_2", &coarse);
    nameless.primitive(node)["material"] = 0.into();
    assert_only_the_dog(&nameless, "level of detail");
}

#[test]
fn doubled_faces_go_but_a_sheet_keeps_both_sides() {
    assert_only_the_dog(&dog_with("Back", &inside_out(&DOG), 0.5), "doubled faces");
    assert_only_the_dog(&dog_with("Again", &DOG, 0.5), "doubled faces");
    // The same quads, cut along their other diagonals.
    let recut = |pair: &[[u32; 3]]| {
        let [first, second] = [pair[0], pair[1]];
        let [a, b, c, d] = if first[2] == second[1] {
            [first[0], first[1], first[2], second[2]]
        } else {
            [first[0], second[1], first[1], first[2]]
        };
        [[b, c, d], [b, d, a]]
    };
    let back = inside_out(&Mesh { triangles: DOG.triangles.chunks(2).flat_map(recut).collect(), ..DOG.clone() });
    let left = convert(&dog_with("Back", &back, 0.5), WHOLE).triangles.len();
    assert!((DOG.triangles.len()..DOG.triangles.len() * 21 / 20).contains(&left), "{left} of {}", DOG.triangles.len());

    let ball = Mesh::ball(16, 12);
    let cup = ball.part(&ball.triangles[..ball.triangles.len() / 2]);
    let mut ear = Gltf::of(&cup);
    ear.add("Back", &inside_out(&cup));
    assert_eq!(convert(&ear, "").triangles.len(), 2 * cup.triangles.len());
}

#[test]
fn one_of_several_animals_is_taken_and_another_can_be() {
    let mut family = dog();
    for (name, x, scale) in [("Cub", -0.6, 0.5), ("Mate", 0.8, 1.0)] {
        let node = family.add(name, &DOG);
        (family.node(node)["translation"], family.node(node)["scale"]) = (json!([x, 0, 0]), vec![scale; 3].into());
    }
    let first = guess(&family);
    assert_eq!(first.triangles.len(), guess(&dog()).triangles.len());
    assert!(first.warnings("parts.animal").contains("3 separate animals; took number 1"));
    assert!(first.warnings("parts.animal").contains("2 is `Cub`"));

    let height = |payload: &Payload| payload.bounds().1.z;
    let [whole, cub] = [1, 2].map(|number| convert(&family, &format!("parts.animal = {number}")));
    assert!((height(&cub) / height(&whole) - 0.5).abs() < 0.01 && cub.warnings("parts.animal").is_empty());
    assert!(convert(&family, "parts.animal = 0").bounds().1.y > 50.0);

    let desk = Desk::with("a.glb", family.glb());
    desk.run(&["init", "a.glb", "-o", "a.toml"]).succeeded();
    assert_same(&desk.payload(&["a.toml"]).for_the_game(), &desk.payload(&["a.glb"]).for_the_game(), "init");
    desk.write("b.toml", format!("{AS_IT_LIES}parts.animal = 4"));
    desk.run(&["a.glb", "--pipeline", "b.toml"]).failed(1, &["there is no animal 4"]);
}
