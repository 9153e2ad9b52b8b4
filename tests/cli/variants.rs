//! One animal made from another: pipelines that build on each other, coats, and a closed jaw.

use serde_json::json;

use crate::support::animals::{NOSE, dog, dog_distance};
use crate::support::images::{BLUE, assert_colour, flat};
use crate::support::{Desk, FOX, Gltf, Mesh, Payload, assert_same, repository, vec3};

const FLANK: [f32; 3] = [0.11, 0.42, 0.0];
const BASE: &str =
    "name = 'dog'\nsource.file = 'dog.glb'\norient.height = 70\nsnow.coats = 0\nclips.generate = false\n";

#[test]
fn a_variant_builds_on_the_users_own_pipeline_and_keeps_its_own_name_and_texture() {
    let mut gltf = dog();
    gltf.attribute(0, "TEXCOORD_0", &vec![[0.5, 0.5]; crate::support::animals::DOG.positions.len()]);
    let desk = Desk::with("dog.glb", gltf.glb());
    desk.write("dog.toml", BASE);
    desk.write("winter/blue.toml", "based_on = '../dog.toml'\nmaterials.Fur.texture = 'pelt.png'");
    desk.write("winter/pelt.png", flat(BLUE));
    desk.run(&["winter/blue.toml"]).succeeded();
    let (blue, brown) = (Payload::read(&desk.path("out/blue")), desk.payload(&["dog.toml"]));
    assert_colour(blue.colour_at(FLANK), BLUE, 3);
    assert_eq!(blue.bounds(), brown.bounds());

    desk.write("winter/pelt.png", flat([9, 9, 9]));
    desk.run(&["winter/blue.toml"]).succeeded();
    assert_colour(Payload::read(&desk.path("out/blue")).colour_at(FLANK), [9, 9, 9], 3);
}

#[test]
fn a_base_that_is_missing_wrong_or_circular_is_named() {
    let desk = Desk::with("a.toml", "based_on = 'b.toml'");
    desk.run(&["a.toml"]).failed(1, &["a.toml", "no pipeline `b.toml`"]);
    desk.write("b.toml", "orient.hieght = 3");
    desk.run(&["a.toml"]).failed(1, &["b.toml", "height"]);
    desk.write("b.toml", "based_on = 'a.toml'");
    desk.run(&["a.toml"]).failed(1, &["in a circle"]);
}

#[test]
fn a_built_in_pipeline_is_chosen_by_name() {
    let desk = Desk::new();
    let named = desk.payload(&[FOX, "--pipeline", "fox-anatomy-planted"]);
    assert_same(&named.files, &desk.following(FOX, &repository("pipelines/fox-anatomy-planted.toml")).files, "by name");
    desk.run(&[FOX, "--pipeline", "fox-anatomy-plnted"]).failed(1, &["fox-anatomy-planted"]);
}

#[test]
fn a_coat_is_bleached_darkened_or_shifted_and_the_nose_keeps_its_colour() {
    let (mut gltf, mut nose) = (dog(), Mesh::ball(8, 6));
    nose.positions.iter_mut().for_each(|point| *point = *point * 0.04 + NOSE);
    let node = gltf.add("Tip", &nose);
    gltf.paint(
        node,
        json!({"name": "Material.002", "pbrMetallicRoughness": {"baseColorFactor": [0.01, 0.01, 0.01, 1]}}),
    );
    let desk = Desk::with("dog.glb", gltf.glb());
    let dyed = |keys: &str| desk.following("dog.glb", &format!("snow.coats = 0\nclips.generate = false\n{keys}"));
    let [plain, white, black, green] = ["", "coat.bleach = 1", "coat.darken = 1", "coat.hue = 100"].map(dyed);
    assert!(white.colour_at(FLANK).iter().all(|&channel| channel > 200), "{:?}", white.colour_at(FLANK));
    assert!(black.colour_at(FLANK).iter().all(|&channel| channel < 45), "{:?}", black.colour_at(FLANK));
    assert!(matches!(green.colour_at(FLANK), [red, green, blue] if green > red.max(blue) + 30));
    let tip = NOSE + vec3(0.0, 0.0, 0.02);
    assert_colour(white.colour_at(tip), plain.colour_at(tip), 3);
    assert_eq!(white.files["dog.skan"], plain.files["dog.skan"]);
}

#[test]
fn an_open_mouth_is_closed_in_every_clip_and_a_closed_one_says_so() {
    let (hinge, chin, body) = (vec3(0.0, 0.55, 0.38), vec3(0.0, 0.465, 0.5), dog_distance());
    let jaw = move |point: crate::support::Vec3| {
        let along = ((point - hinge).dot(&(chin - hinge)) / (chin - hinge).norm_squared()).clamp(0.0, 1.0);
        (point - hinge.lerp(&chin, along)).norm() - 0.02
    };
    let mesh = Mesh::implicit(vec3(0.15, 0.8, 0.65), 0.018, |point| body(point).min(jaw(point)));
    let desk = Desk::with("dog.glb", Gltf::of(&mesh).glb());
    let [open, closed] =
        [false, true].map(|close| desk.following("dog.glb", &format!("snow.coats = 0\nrig.close_jaw = {close}")));
    let gap =
        |dog: &Payload, pose: &[crate::support::Vec3]| dog.nearest(pose, dog.placed(chin - vec3(0.0, 0.02, 0.0))).2;
    assert!(
        gap(&open, &open.positions) < 0.7 && gap(&closed, &closed.positions) > 1.8,
        "{}",
        gap(&closed, &closed.positions)
    );
    assert!(gap(&closed, &closed.clip("idle").at(0.0)) > 1.0);
    assert_eq!(closed.warnings("rig.close_jaw"), "");
    let shut = Desk::with("dog.glb", dog().glb()).following("dog.glb", "snow.coats = 0\nrig.close_jaw = true");
    assert!(shut.warnings("rig.close_jaw").contains("no open mouth"));
}
