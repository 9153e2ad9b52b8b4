//! The animal among things that are not the animal, and parts of it that look like such things.

use serde_json::json;

use super::{assert_is_the_dog, convert, guess};
use crate::support::animals::{DOG, HEAD, ROOT, dog, dog_distance, skinned_dog};
use crate::support::{Desk, Gltf, Mesh, Vec3, assert_same, vec3};

fn ellipsoid(centre: [f32; 3], size: [f32; 3]) -> Mesh {
    let ball = Mesh::ball(12, 8);
    let positions =
        ball.positions.iter().map(|point| point.component_mul(&Vec3::from(size)) + Vec3::from(centre)).collect();
    Mesh { positions, ..ball }
}

fn with(mut gltf: Gltf, things: &[(&str, Mesh)]) -> Gltf {
    for (name, mesh) in things {
        gltf.add(name, mesh);
    }
    gltf
}

/// Level in the middle.
fn hills() -> Mesh {
    let height = |x: f32, z: f32| 0.3 * (libm::hypotf(x, z) - 0.6).max(0.0) * (1.0 + libm::sinf(5.0 * x + 3.0 * z));
    let places = (0..441).map(|at| [at % 21, at / 21].map(|step| step as f32 / 5.0 - 2.0));
    let cells = (0..420).filter(|at| at % 21 < 20);
    Mesh {
        positions: places.map(|[x, z]| vec3(x, height(x, z), z)).collect(),
        triangles: cells.flat_map(|at| [[at, at + 21, at + 1], [at + 1, at + 21, at + 22]]).collect(),
        ..Mesh::default()
    }
}

fn rigged() -> Gltf {
    let mut gltf = skinned_dog(&DOG);
    gltf.idle("Idle");
    gltf
}

#[test]
fn what_is_around_a_statue_goes() {
    let sky = ("Sphere", ellipsoid([0.0; 3], [12.0; 3]));
    let floor = ("Plane", Mesh::block([-7.0, -0.01, -7.0], [7.0, 0.0, 7.0]));
    let trunk = ("Cube", Mesh::block([0.5, 0.0, 0.0], [0.7, 2.0, 0.2]));
    let stones = [[0.0, 0.03, 0.0], [0.18, 0.03, 0.2]].map(|centre| ("Cube", ellipsoid(centre, [0.07; 3])));
    for (case, things) in [
        ("sky", vec![sky.clone()]),
        ("sky and floor", vec![sky, floor]),
        ("backdrop", vec![("Cube", Mesh::block([-0.3, -0.2, -0.7], [-0.28, 1.0, 0.7]))]),
        (
            "crumbs",
            vec![("Cube", ellipsoid([0.25, 0.5, 0.1], [0.015; 3])), ("Cube", ellipsoid([0.0, 0.2, 0.0], [0.015; 3]))],
        ),
        ("tree", vec![trunk, ("Sphere", ellipsoid([0.6, 2.2, 0.1], [1.5; 3]))]),
        ("stones", stones.to_vec()),
        ("tall plinth", vec![("Cube", Mesh::block([-0.25, -1.5, -0.45], [0.25, 0.0, 0.45]))]),
        ("boulder", vec![("Cube", ellipsoid([0.0, -0.34, 0.0], [1.6, 0.75, 2.0]))]),
        ("landscape", vec![("Plane", hills())]),
        ("tree at its flank", vec![("Cube", Mesh::block([0.08, 0.0, -0.05], [0.2, 1.8, 0.05]))]),
        ("named, and touching", vec![("Bush.001", ellipsoid([0.25, 0.3, 0.0], [0.35, 0.6, 0.35]))]),
    ] {
        assert_is_the_dog(&guess(&with(dog(), &things)), case);
    }
}

#[test]
fn what_a_skeleton_leaves_behind_goes() {
    let slab = Mesh::block([-1.0, -0.8, -1.5], [1.0, 0.02, 1.5]);
    let post = Mesh::block([0.08, 0.0, -0.05], [0.3, 0.9, 0.05]);
    for (case, thing) in [("slab", slab.clone()), ("post", post), ("bone's ball", ellipsoid([0.0; 3], [1.0; 3]))] {
        assert_is_the_dog(&guess(&with(rigged(), &[("Object_3", thing)])), case);
    }
    let mut carried = rigged();
    let node = carried.add("Object_3", &slab);
    carried.adopt(ROOT, node);
    assert_is_the_dog(&guess(&carried), "a slab under the root");
    let mut widget = rigged();
    let node = widget.add("WGT-head", &ellipsoid([0.0; 3], [0.3; 3]));
    widget.adopt(HEAD, node);
    assert_is_the_dog(&guess(&widget), "a widget");
}

#[test]
fn a_rough_base_is_cut_from_under_the_paws() {
    let dog = dog_distance();
    let mound = |point: Vec3| {
        let top = -0.12 * point.z * point.z - 0.3 * point.x * point.x + 0.02 + 0.02 * point.z;
        (point.y - top).max(-0.14 - point.y).max(vec3(point.x / 0.25, 0.0, point.z / 0.45).norm() * 0.25 - 0.25)
    };
    let statue = Mesh::implicit(vec3(0.3, 0.8, 0.65), 0.02, |point| dog(point).min(mound(point)));
    assert_is_the_dog(&guess(&Gltf::of(&statue)), "mound");
}

#[test]
fn parts_that_hover_or_stand_apart_stay() {
    let antler = Mesh::block([0.03, 0.7, 0.42], [0.05, 0.95, 0.44]);
    let hooves = [0.075, -0.075]
        .into_iter()
        .flat_map(|x| [0.2, -0.2].map(|z| ("Cube", ellipsoid([x, -0.03, z], [0.06, 0.05, 0.08]))));
    let things = Vec::from_iter(hooves.chain([("Cube", antler)]));
    let payload = convert(&with(dog(), &things), "");
    assert!(payload.warnings("parts.keep").is_empty(), "{}", payload.warnings("parts.keep"));
    assert!((payload.bounds().1.z - 95.0).abs() < 0.5 && payload.bounds().0.z < -5.0);
}

#[test]
fn a_round_body_is_no_boulder_under_its_own_head() {
    let body = ellipsoid([0.0, 0.3, 0.0], [0.6, 0.6, 0.8]);
    let ears = [0.1, -0.1].map(|x| ("Cube", ellipsoid([x, 0.75, 0.1], [0.08, 0.4, 0.08])));
    assert!(convert(&with(Gltf::of(&body), &ears), "").warnings("parts.keep").is_empty());
}

#[test]
fn a_head_is_no_boulder_under_its_own_ears() {
    let head = ("Cube", ellipsoid([0.0, 0.7, 0.42], [0.25, 0.2, 0.4]));
    let ears = [0.07, -0.07].map(|x| ("Cube", ellipsoid([x, 0.92, 0.42], [0.05, 0.35, 0.2])));
    assert_eq!(convert(&with(with(dog(), &[head]), &ears), "").warnings("parts.keep"), "");
}

#[test]
fn a_round_body_is_no_room_around_its_own_feet() {
    let body = ellipsoid([0.0, 0.4, 0.0], [0.6, 1.0, 0.7]);
    let foot = |x: f32| {
        let bone = |point: Vec3, end: Vec3| {
            let along = (point.dot(&end) / end.norm_squared()).clamp(0.0, 1.0);
            (point - along * end).norm() - 0.015
        };
        let ends = [vec3(0.0, 0.15, -0.1), vec3(0.05, 0.0, 0.08), vec3(-0.05, 0.0, 0.08)];
        let distance = |point| ends.into_iter().map(|end| bone(point, end)).fold(f32::MAX, f32::min);
        let mut foot = Mesh::implicit(vec3(0.1, 0.2, 0.15), 0.01, distance);
        foot.positions.iter_mut().for_each(|point| *point += vec3(x, 0.0, 0.25));
        ("Cube", foot)
    };
    let payload = convert(&with(Gltf::of(&body), &[foot(0.1), foot(-0.1)]), "");
    assert!(payload.bounds().1.z > 89.0 && payload.warnings("parts.keep").is_empty());
}

#[test]
fn an_uneven_plinth_leaves_no_bridge_between_the_paws() {
    let dog = dog_distance();
    let plinth = |point: Vec3| {
        let swelling = 0.035 * (1.0 - vec3(point.x / 0.3, 0.0, (point.z - 0.2) / 0.15).norm_squared()).max(0.0);
        (point.y - 0.005 - swelling).max(-0.1 - point.y).max(point.x.abs() - 0.25).max(point.z.abs() - 0.55)
    };
    let statue = Mesh::implicit(vec3(0.3, 0.8, 0.65), 0.012, |point| dog(point).min(plinth(point)));
    let payload = convert(&Gltf::of(&statue), "");
    let between_the_paws = payload.placed([0.0, 0.04, 0.2]);
    assert!(payload.nearest(&payload.positions, between_the_paws).2 > 2.0);
}

#[test]
fn scenery_can_be_kept_and_init_drops_the_same() {
    let gltf = with(
        dog(),
        &[
            ("Board", Mesh::block([-0.3, 0.0, -0.7], [-0.28, 1.0, 0.7])),
            ("Pebble", ellipsoid([0.3, 0.03, 0.0], [0.07; 3])),
        ],
    );
    assert!(guess(&gltf).warnings("parts.keep").contains("`Pebble`"));
    assert!(convert(&gltf, "parts.keep = ['Board']").bounds().1.z > 99.0);
    let desk = Desk::with("a.glb", gltf.glb());
    desk.run(&["init", "a.glb", "-o", "a.toml"]).succeeded();
    assert_same(&desk.payload(&["a.toml"]).for_the_game(), &desk.payload(&["a.glb"]).for_the_game(), "init");
}

#[test]
fn a_tusk_that_is_partly_clear_stays_but_the_glass_over_an_eye_goes() {
    let mut gltf = with(dog(), &[("Iris", ellipsoid([0.06, 0.62, 0.42], [0.03; 3]))]);
    let tusk = ellipsoid([0.03, 0.54, 0.6], [0.03, 0.03, 0.3]);
    for (name, mesh) in [("Object_2", tusk), ("Eyeball", ellipsoid([0.06, 0.62, 0.42], [0.035; 3]))] {
        let node = gltf.add(name, &mesh);
        gltf.paint(node, json!({"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.4]}}));
    }
    let payload = convert(&gltf, "");
    assert!(payload.bounds().1.x > 74.0 && payload.warnings("parts.keep").contains("`Eyeball`"));
}
