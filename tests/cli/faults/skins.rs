//! Skins, morph targets and the rest pose.

use serde_json::json;

use super::{assert_ends_at, convert, guess, once};
use crate::support::animals::{DOG, HEAD, NOSE, RIG, ROOT, skinned_dog};
use crate::support::{Gltf, Mesh, Vec3, assert_near, turn, vec3};

const CORNER: [f32; 3] = [1.0; 3];
const START_AND_END: [f32; 2] = [0.0, 1.0];

/// A cube on one joint, which is node 1.
fn cube_on_a_joint() -> Gltf {
    let mut gltf = Gltf::of(&Mesh::cube());
    let joint = gltf.joint(None, [0.0; 3]);
    gltf.skin(0, &[(joint, [0.0; 3])], &vec![vec![1.0]; 24]);
    gltf
}

#[test]
fn a_scale_that_a_clip_does_not_key_is_the_joints_own() {
    let mut gltf = cube_on_a_joint();
    gltf.node(1)["scale"] = json!([2, 2, 2]);
    for _ in 0..2 {
        gltf.take("").keys(1, "translation", &START_AND_END, &[[0.0; 3], [0.0, 1.0, 0.0]]);
        gltf.take("").keys(1, "scale", &START_AND_END, &[[2.0; 3], [5.0; 3]]);
    }
    let clips = [once("before", "[0]"), once("grow", "[1]"), once("after", "[2]")].concat();
    let cube = convert(&gltf, &clips);
    assert_ends_at(&cube, "before", [2.0; 3], [2.0, 3.0, 2.0]);
    assert_ends_at(&cube, "grow", [2.0; 3], [5.0; 3]);
    assert_ends_at(&cube, "after", [2.0; 3], [2.0, 3.0, 2.0]);
}

#[test]
fn a_skinned_meshs_own_transform_is_ignored_and_its_joints_ancestors_count() {
    let mut gltf = cube_on_a_joint();
    gltf.node(0)["translation"] = json!([50, 0, 0]);
    gltf.node(0)["scale"] = json!([3, 3, 3]);
    let grandparent = gltf.joint(None, [0.0, 2.0, 0.0]);
    let parent = gltf.joint(Some(grandparent), [0.0, 0.0, 4.0]);
    gltf.adopt(parent, 1);
    let cube = convert(&gltf, "");
    assert_near(cube.bounds().0, vec3(400.0, -100.0, 200.0), 0.01);
    assert_near(cube.bounds().1, vec3(500.0, 0.0, 300.0), 0.01);
}

#[test]
fn size_ground_and_rest_come_from_a_standing_frame() {
    let mut plain = skinned_dog(&DOG);
    plain.idle("Idle");
    let (mut tiny, mut lying, mut leaping) = (plain.clone(), plain.clone(), plain.clone());
    tiny.node(RIG)["scale"] = json!([0.01, 0.01, 0.01]);
    tiny.keys(ROOT, "scale", &[0.0], &[[100.0; 3]]);
    lying.node(ROOT)["rotation"] = json!(turn(Vec3::z(), 90.0));
    leaping.node(ROOT)["rotation"] = json!(turn(Vec3::x(), -35.0));
    leaping.node(ROOT)["translation"] = json!([0, 0.6, 0.5]);
    for gltf in [&mut lying, &mut leaping] {
        gltf.keys(ROOT, "rotation", &[0.0], &[[0.0, 0.0, 0.0, 1.0]]);
        gltf.keys(ROOT, "translation", &[0.0], &[[0.0; 3]]);
    }
    let (low, high) = guess(&plain).bounds();
    for dog in [tiny, lying, leaping].iter().map(guess) {
        assert_near(dog.bounds().0, low, 0.1);
        assert_near(dog.bounds().1, high, 0.1);
        assert!(dog.json("-ground.json").is_object());
    }
}

#[test]
fn weights_are_repaired_and_counted_and_a_fifth_is_used() {
    let (cube, mut gltf) = (Mesh::cube(), Gltf::of(&Mesh::cube()));
    let joints = [(); 5].map(|()| (gltf.joint(None, [0.0; 3]), [0.0; 3]));
    let weights = |point: &Vec3| match <[f32; 3]>::from(*point) {
        CORNER => vec![0.0; 5],
        [0.0, 0.0, 0.0] => vec![0.16; 5],
        _ => vec![0.2; 5],
    };
    gltf.skin(0, &joints, &Vec::from_iter(cube.positions.iter().map(weights)));
    gltf.take("Lift").keys(joints[4].0, "translation", &START_AND_END, &[[0.0; 3], [0.0, 5.0, 0.0]]);
    let payload = convert(&gltf, &once("lift", "[0]"));
    cube.positions.iter().for_each(|&point| assert_ends_at(&payload, "lift", point, point + Vec3::y()));
    let notes = payload.record["notes"].as_array().unwrap().iter().map(|note| note.as_str().unwrap());
    assert_eq!(notes.filter(|note| note.contains("weights") && note.contains('3')).count(), 2, "{}", payload.record);
}

#[test]
fn unskinned_antlers_follow_their_bone() {
    let mut gltf = skinned_dog(&DOG);
    let antler = gltf.add("Antler", &Mesh::block([-0.01, 0.15, 0.1], [0.01, 0.4, 0.12]));
    gltf.adopt(HEAD, antler);
    gltf.take("Nod").keys(HEAD, "rotation", &START_AND_END, &[0.0, 90.0].map(|degrees| turn(Vec3::x(), degrees)));
    let tip = [0.01, 0.9, 0.4];
    assert_ends_at(&convert(&gltf, &once("nod", "[0]")), "nod", tip, [0.01, 0.38, 0.68]);

    // In generated clips too, they keep their distance from the nose.
    let stag = guess(&gltf);
    let span = |pose: &[Vec3]| (pose[stag.vertex_at(tip)] - pose[stag.vertex_at(NOSE)]).norm();
    let stretch = span(&stag.clip("feed").frames[0]) - span(&stag.positions);
    assert!(stretch.abs() < 1.0, "{stretch}");
}

#[test]
fn nine_morph_targets_are_summed_before_skinning() {
    let mut gltf = cube_on_a_joint();
    let mut targets = Vec::from_iter((0..8).map(|_| json!({"POSITION": gltf.floats(&[[0.125, 0.0, 0.0]; 24])})));
    let indices = gltf.view(&Vec::from_iter(0..24));
    let values = gltf.view(bytemuck::cast_slice(&[[0.0_f32, 2.0, 0.0]; 24]));
    let sparse = json!({"count": 24, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    let accessor =
        gltf.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 24, "sparse": sparse}));
    targets.push(json!({"POSITION": accessor}));
    gltf.primitive(0)["targets"] = targets.into();
    gltf.take("Morph").keys(0, "weights", &START_AND_END, &[[[0.0]; 9], [[1.0]; 9]].concat());
    gltf.keys(1, "rotation", &START_AND_END, &[0.0, 90.0].map(|degrees| turn(Vec3::y(), degrees)));
    // Morphed to (2, 3, 1), and then turned.
    assert_ends_at(&convert(&gltf, &once("morph", "[0]")), "morph", CORNER, [1.0, 3.0, -2.0]);
}
