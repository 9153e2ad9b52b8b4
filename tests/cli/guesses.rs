//! What a bare run makes of takes, materials, eyes and licences.

use serde_json::{Value, json};

use crate::support::animals::{DOG, HEAD, NOSE, ROOT, dog, skinned_dog};
use crate::support::images::{BLUE, RED, YELLOW, assert_colour, png, quarters};
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, assert_near, turn, vec3};

#[track_caller]
fn convert(gltf: &Gltf) -> Payload {
    Desk::with("a.glb", gltf.glb()).following("a.glb", "clips.generate = false\nsnow.coats = 2")
}

#[test]
fn a_walks_travel_is_removed_and_becomes_its_stride() {
    let mut gltf = skinned_dog(&DOG);
    gltf.idle("Idle").walk("Walk").keys(ROOT, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, 0.0, 0.38]]);
    let dog = convert(&gltf);
    let nose = dog.vertex_at(NOSE);
    dog.clip("walk").frames.iter().for_each(|frame| assert_near(frame[nose], dog.positions[nose], 2.0));
    let stride = dog.json("-ground.json")["clips"]["walk"]["stride"].as_f64().unwrap();
    assert!((stride - 38.0).abs() < 2.0, "{stride}");
}

#[test]
fn a_loops_seam_is_closed_near_its_end_and_a_one_shot_is_left_open() {
    let mut gltf = Gltf::of(&Mesh::cube());
    for name in ["Idle", "Attack"] {
        gltf.take(name).keys(0, "scale", &[0.0, 1.0, 2.0], &[[1.0; 3], [1.0, 1.5, 1.0], [1.0, 1.1, 1.0]]);
    }
    let cube = convert(&gltf);
    let height = |clip: &str, phase: f32| cube.clip(clip).at(phase)[cube.vertex_at([1.0; 3])].z;
    assert!(cube.clip("idle").looping && !cube.clip("attack").looping);
    for (clip, phase, expected) in [("idle", 0.7, 134.0), ("idle", 0.97, 102.5), ("attack", 1.0, 110.0)] {
        assert!((height(clip, phase) - expected).abs() < 1.5, "{clip} at {phase}: {}", height(clip, phase));
    }
}

#[test]
fn a_long_take_is_reduced_to_a_loop() {
    let mut gltf = skinned_dog(&DOG);
    let times = Vec::from_iter((0..=90_u8).map(f32::from));
    let looks = Vec::from_iter((0..=90).map(|key| turn(Vec3::y(), [0.0, 20.0, -20.0][key % 3])));
    gltf.take("Take 001").keys(HEAD, "rotation", &times, &looks);
    let dog = convert(&gltf);
    let periods = dog.clips[0].seconds / 3.0;
    assert!(dog.clips[0].looping && (periods - periods.round()).abs() < 0.1 && periods > 0.5, "{periods}");
    assert!(dog.record["notes"].to_string().contains("lasts 90.0 s"));
}

#[test]
fn textures_flat_colours_and_vertex_colours_share_the_first_section() {
    let mut gltf = Gltf::of(&Mesh::cube());
    gltf.wrap(0, &png(quarters(64, 64)));
    let flat = gltf.add("Flat", &Mesh::block([1.0, 0.0, 0.0], [2.0, 1.0, 1.0]));
    gltf.paint(flat, json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0.5, 1, 1]}}));
    let shaded = Mesh::block([2.0, 0.0, 0.0], [3.0, 1.0, 1.0]);
    let node = gltf.add("Shaded", &shaded);
    gltf.attribute(node, "COLOR_0", &Vec::from_iter(shaded.positions.iter().map(|point| [point.y, 0.0, 0.0])));
    let payload = convert(&gltf);
    assert_eq!(payload.record["hidden"], json!([2, 3]), "a filler and the snow shell");
    for (x, y, colour) in [
        (0.25, 0.25, RED),
        (0.25, 0.75, BLUE),
        (0.75, 0.75, YELLOW),
        (1.5, 0.5, [0, 188, 255]),
        (2.5, 0.5, [188, 0, 0]),
    ] {
        assert_colour(payload.colour_at([x, y, 1.0]), colour, 4);
    }
}

#[test]
fn round_eyeballs_get_a_section_and_turn_about_their_centres() {
    let (mut gltf, centres) = (dog(), [0.045, -0.045].map(|x| vec3(x, 0.62, 0.425)));
    for centre in centres {
        let ball = Mesh::ball(12, 8);
        let positions = ball.positions.iter().map(|point| centre + point * 0.03).collect();
        gltf.add("Sphere", &Mesh { positions, ..ball });
    }
    let dog = convert(&gltf);
    let groups = dog.json("-eyes.json")["groups"].take();
    assert_eq!(groups.as_array().map(Vec::len), Some(2));
    for (side, centre) in centres.into_iter().enumerate() {
        assert_eq!(groups[side]["section"], 2);
        let end = |i: usize| dog.second_section[groups[side]["x_pair"][i].as_u64().unwrap() as usize - 1];
        assert_near(end(0).lerp(&end(1), 0.5), dog.placed(centre), 0.05);
    }
    assert_eq!(convert(&crate::support::animals::dog()).json("-eyes.json"), Value::Null);
}

#[test]
fn credits_are_carried_over_and_a_doubtful_licence_is_a_warning() {
    for (licence, warning) in
        [(json!("CC-BY-4.0"), ""), (json!("CC-BY-NC-ND-4.0"), "ask its author"), (Value::Null, "is unknown")]
    {
        let mut gltf = Gltf::of(&Mesh::cube());
        gltf.json["asset"]["extras"] = json!({"author": "Zoë", "license": licence});
        let payload = convert(&gltf);
        let (said, credits) = (payload.warnings("credits.licence"), &payload.files["a-credits.txt"]);
        assert!(said.contains(warning) && said.is_empty() == warning.is_empty(), "{said}");
        let credits = String::from_utf8_lossy(credits);
        assert!(credits.contains("Zoë") && credits.contains(licence.as_str().unwrap_or("unknown")), "{credits}");
    }
}
