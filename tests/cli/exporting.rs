//! `export`, and converting its file again.

use serde_json::{Value, json};

use crate::support::animals::{DOG, NOSE, SLUG, dog, skinned_dog};
use crate::support::{Desk, FOX, Payload, assert_near};

fn document(desk: &Desk, file: &str) -> Value {
    serde_json::from_slice(&gltf::Glb::from_slice(&std::fs::read(desk.path(file)).unwrap()).unwrap().json).unwrap()
}

/// The payload of `input`, and that of its export.
fn there_and_back(desk: &Desk, input: &str) -> (Payload, Payload) {
    desk.run(&["export", input, "-o", "back.glb"]).succeeded();
    (desk.payload(&[input]), desk.payload(&["back.glb"]))
}

#[track_caller]
fn assert_kept(there: &Payload, back: &Payload) {
    assert_eq!(there.clip_names(), back.clip_names());
    let size = (there.bounds().1 - there.bounds().0).norm();
    assert_near(back.bounds().0, there.bounds().0, 0.005 * size);
    assert_near(back.bounds().1, there.bounds().1, 0.005 * size);
    for (before, after) in there.clips.iter().zip(&back.clips) {
        assert!((before.seconds - after.seconds).abs() < 0.002 && before.looping == after.looping, "{}", before.name);
        let [was, is] = [there, back].map(|one| one.record["clips"][&before.name]["stride"].as_f64().unwrap_or(0.0));
        assert!((was - is).abs() <= 0.01 * was, "{}: a stride of {was} became {is}", before.name);
    }
    for rig in ["-ground.json", "-eyes.json"] {
        assert_eq!(there.json(rig).is_null(), back.json(rig).is_null(), "{rig}");
    }
}

#[test]
fn an_export_is_a_skinned_animal_in_metres_with_every_clip_and_its_credits() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.run(&["export", "dog.glb"]).succeeded();
    let (file, payload) = (document(&desk, "out/dog.glb"), desk.payload(&["dog.glb"]));
    let names =
        |list: &str| Vec::from_iter(file[list].as_array().unwrap().iter().map(|one| one["name"].as_str().unwrap()));
    assert_eq!(names("animations"), payload.clip_names());
    assert!(["head", "front_l_lower", "rear_r_paw"].iter().all(|bone| names("nodes").contains(bone)));
    let positions = file["meshes"][0]["primitives"][0]["attributes"]["POSITION"].as_u64().unwrap() as usize;
    let top = file["accessors"][positions]["max"][1].as_f64().unwrap() as f32;
    assert!((100.0 * top - payload.bounds().1.z).abs() < 0.01, "{top}");
    assert_eq!(file["asset"]["extras"]["author"], "the foxconv project");
    assert_eq!(file["images"][0]["mimeType"], "image/png");
}

#[test]
fn a_statue_an_animated_animal_and_the_fox_come_back_as_they_left() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.write("wolf.glb", skinned_dog(&DOG).idle("Idle").walk("Walk").glb());
    desk.write("slug.obj", SLUG);
    for input in ["dog.glb", "wolf.glb", "slug.obj", FOX] {
        let (there, back) = there_and_back(&desk, input);
        assert_kept(&there, &back);
        assert_eq!(there.record["species"], back.record["species"]);
    }
}

#[test]
fn the_motion_and_the_credits_come_back_too() {
    let desk = Desk::with("dog.glb", dog().glb());
    let (there, back) = there_and_back(&desk, "dog.glb");
    let nose = there.vertex_at(NOSE);
    let twin = back.positions.iter().position(|point| (point - there.positions[nose]).norm() < 0.01).unwrap();
    for (clip, phase) in [("feed", 0.5), ("pounce", 0.4), ("gallop", 0.25)] {
        assert_near(back.clip(clip).at(phase)[twin], there.clip(clip).at(phase)[nose], 1.5);
    }
    let credits = String::from_utf8_lossy(&back.files["back-credits.txt"]).into_owned();
    assert!(["A test", "the foxconv project", "CC0"].iter().all(|part| credits.contains(part)), "{credits}");
    assert_eq!(back.record["warnings"], json!([]));
}

#[test]
fn an_export_replaces_neither_its_input_nor_an_animators_work() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.run(&["export", "dog.glb", "-o", "dog.glb"]).failed(1, &["dog.glb", "--output"]);
    desk.run(&["export", "dog.glb", "-o", "dog.fbx"]).failed(1, &["dog.fbx", ".glb"]);
    desk.write("polished.glb", "an evening's work");
    desk.run(&["export", "dog.glb", "-o", "polished.glb"]).succeeded().said(&["_replaced"]);
    assert_eq!(desk.text("_replaced/polished.glb"), "an evening's work");
}

#[test]
fn an_export_in_the_downloads_folder_does_not_take_the_models_place() {
    let desk = Desk::with("seal/seal.obj", SLUG);
    desk.run(&["export", "seal", "-o", "seal/out/seal.glb"]).succeeded();
    let payload = desk.payload(&["seal"]);
    assert!(payload.notes().contains("out/seal.glb") && payload.record["clips"]["idle"]["takes"].is_null());
    assert!(payload.record["inputs"]["seal.obj"].is_string());
}

#[test]
fn a_lenders_terms_come_back_with_the_export() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.write("wolf.glb", skinned_dog(&DOG).walk("Walk").glb());
    desk.write("wolf.toml", "source.file = 'wolf.glb'\ncredits.licence = 'CC BY-ND 4.0'");
    desk.write("dog.toml", "source.file = 'dog.glb'\nclip = [{ name = 'walk', file = 'wolf.toml' }]");
    assert!(there_and_back(&desk, "dog.toml").1.warnings("credits.also").contains("a changed model"));
}

#[test]
fn a_lying_animal_does_not_sink_from_trip_to_trip() {
    let desk = Desk::with("0.glb", dog().glb());
    for trip in 0..3 {
        desk.run(&["export", &format!("{trip}.glb"), "-o", &format!("{}.glb", trip + 1)]).succeeded();
    }
    let top = |file| desk.payload(&[file]).clip("rest").at(0.0).iter().map(|point| point.z).fold(0.0, f32::max);
    let (there, back) = (top("0.glb"), top("3.glb"));
    assert!((there - back).abs() < 0.01 * there, "{there} became {back}");
}
