//! Lengths are the game's centimetres, joints are spots on the model, and version 1 keeps its own meaning.

use serde_json::Value;

use crate::support::animals::dog;
use crate::support::{Desk, FOX, Payload, assert_near, assert_same};

const KNEE: [f32; 3] = [0.075, 0.14, 0.26];

fn stride(payload: &Payload) -> f64 {
    payload.record["clips"]["walk"]["stride"].as_f64().unwrap()
}

fn pivot(payload: &Payload, joint: &str) -> [f32; 3] {
    let rig = payload.json("-rig.json");
    let bone = rig["bones"].as_array().unwrap().iter().find(|bone| bone["name"] == joint).unwrap();
    serde_json::from_value::<_>(Value::clone(&bone["pivot_cm"])).unwrap()
}

#[test]
fn a_stride_is_what_was_typed_at_any_height() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.write("a.toml", "snow.coats = 0\nclip = [{ name = 'walk', gait = { stride_cm = 40, lift_cm = 3 } }]");
    for height in ["35", "90"] {
        let payload = desk.payload(&["dog.glb", "--pipeline", "a.toml", "--height", height]);
        let walk = &payload.json("-ground.json")["clips"]["walk"];
        assert_eq!((walk["stride"].as_f64(), walk["lift"].as_f64()), (Some(40.0), Some(3.0)));
        assert_eq!(payload.record["height_cm"].as_f64(), height.parse().ok());
    }
}

#[test]
fn a_pinned_joint_stays_on_its_spot_when_the_size_or_the_facing_changes() {
    let desk = Desk::with("dog.glb", dog().glb());
    for orient in ["height = 30", "height = 120", "scale = 77", "forward = [0.15, 0, 1]", "origin = [0, 0, 0.08]"] {
        let pipeline = format!("version = 2\nsnow.coats = 0\norient.{orient}\njoints.head = [0, 0.6, 0.4]");
        let payload = desk.following("dog.glb", &pipeline);
        assert_near(pivot(&payload, "head").into(), payload.placed([0.0, 0.6, 0.4]), 0.02);
    }
}

#[test]
fn version_1_still_measures_before_the_height_and_init_brings_it_up_to_date() {
    let desk = Desk::with("dog.glb", dog().glb());
    let old = "snow.coats = 0\norient = { scale = 100, height = 100, origin = [0, 0, 0] }\n\
               anatomy.front_l_lower = [26, -7.5, 14]\nclip = [{ name = 'walk', gait = { stride = 40 } }]";
    for version in ["", "version = 1\n"] {
        let payload = desk.following("dog.glb", &format!("{version}{old}"));
        let enlargement = payload.placed([0.0, 1.0, 0.0]).z / 100.0;
        assert!(enlargement > 1.5 && (stride(&payload) / f64::from(enlargement) - 40.0).abs() < 0.01);
        assert_near(pivot(&payload, "front_l_lower").into(), payload.placed(KNEE), 0.05);
    }
    let before = desk.following("dog.glb", old);
    desk.run(&["init", "dog.glb", "--pipeline", "pipeline.toml", "-o", "new.toml"]).succeeded();
    let new = desk.text("new.toml");
    assert!(new.contains("version = 2") && new.contains("\nfront_l_lower = [0.075, 0.14, 0.26]"), "{new}");
    assert_same(&desk.payload(&["new.toml"]).for_the_game(), &before.for_the_game(), "upgraded");
}

#[test]
fn an_old_key_in_a_new_file_is_refused_and_an_error_in_an_old_file_shows_its_line() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.write("new.toml", "version = 2\n[ground]\nsole_height = 2");
    desk.run(&["dog.glb", "--pipeline", "new.toml"]).failed(1, &["new.toml:3", "sole_height_cm"]);
    desk.write("old.toml", "version = 1\n[ground]\nsole_height = -2");
    desk.run(&["dog.glb", "--pipeline", "old.toml"]).failed(1, &["old.toml:3", "sole_height = -2"]);
}

#[test]
fn a_height_resizes_a_declared_animal_whole_but_not_a_length_that_is_typed_beside_it() {
    let desk = Desk::new();
    let (own, tall) = (desk.payload(&[FOX]), desk.payload(&[FOX, "--height", "60"]));
    let enlargement = 60.0 / own.record["height_cm"].as_f64().unwrap();
    assert!((stride(&tall) / stride(&own) / enlargement - 1.0).abs() < 0.001);
    assert!((f64::from(pivot(&tall, "head")[2] / pivot(&own, "head")[2]) / enlargement - 1.0).abs() < 0.001);
    let typed = "based_on = 'fox-anatomy'\norient.height = 60\nclip = [{ name = 'walk', gait = { stride_cm = 44 } }]";
    assert_eq!(stride(&desk.following(FOX, typed)), 44.0);
    desk.run(&["init", FOX, "--height", "60", "-o", "tall.toml"]).succeeded();
    assert_same(&desk.payload(&["tall.toml"]).for_the_game(), &tall.for_the_game(), "written out");
}
