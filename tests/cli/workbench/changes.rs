//! What a change does to a pipeline, with a text editor at work on it too.

use serde_json::json;

use super::{Workbench, slug};
use crate::support::{Desk, FOX, assert_same, files_in};

const PIPELINE: &str =
    "# My slug\r\n[source]\r\nfile = 'slug.obj' # found it\r\n\r\n[orient]\r\n# Measured\r\nheight = 9 # cm\r\n";

#[test]
fn a_change_is_saved_among_the_comments_converted_undone_and_redone() {
    let (desk, bench) = slug(PIPELINE);
    let state = bench.set(&["orient", "height"], json!(12)).json();
    assert_eq!((desk.text("slug.toml"), &state["record"]["height_cm"]), (PIPELINE.replace('9', "12"), &json!(12)));
    assert_same(&files_in(&desk.path("out/slug")), &desk.payload(&["slug.toml"]).files, "the payload");

    let guessed = bench.act(json!({ "edit": [{ "path": ["orient", "height"] }] })).json();
    assert!(desk.text("slug.toml").ends_with("[orient]\r\n# Measured\r\n# cm\r\n"), "{}", desk.text("slug.toml"));
    assert_ne!(guessed["record"]["height_cm"], 12.0);

    bench.act(json!("undo")).json();
    let undone = bench.act(json!("undo")).json();
    assert_eq!((desk.text("slug.toml").as_str(), &undone["record"]["height_cm"]), (PIPELINE, &json!(9)));
    assert_eq!(undone["file"]["can_undo"], false);
    assert_eq!(bench.act(json!("redo")).json()["edition"], state["edition"]);
}

#[test]
fn what_a_text_editor_saves_is_shown_and_never_lost() {
    let (desk, bench) = slug(PIPELINE);
    let seen = bench.set(&["orient", "height"], json!(12)).json();
    let typed = desk.text("slug.toml") + "[coat]\r\ndarken = 0.5 # typed\r\n";
    desk.write("slug.toml", &typed);
    bench.act_on(&seen, json!({ "edit": [{ "path": ["coat"], "value": {} }] })).refused(422, "another program");
    bench.act_on(&seen, json!("undo")).refused(422, "another program");
    assert_eq!(desk.text("slug.toml"), typed);
    assert_ne!(bench.state()["edition"], seen["edition"]);

    bench.act(json!("undo")).json();
    assert_eq!(desk.text("slug.toml"), typed.replace("12", "9"));
    desk.write("slug.toml", typed.replace("12", "30"));
    bench.act(json!("redo")).refused(422, "left as it is");
    assert_eq!(bench.state()["record"]["height_cm"], 30.0);
}

#[test]
fn a_slip_is_not_saved_and_a_failure_keeps_the_last_animal() {
    let (desk, bench) = slug(PIPELINE);
    let sound = bench.state();
    bench.set(&["orient", "height"], json!(0)).refused(422, "1 to 10000");
    bench.set(&["species"], json!("wollf")).refused(422, "did you mean `wolf`");
    assert_eq!(desk.text("slug.toml"), PIPELINE);

    desk.write("slug.toml", PIPELINE.replace("height", "hieght"));
    let failed = bench.state();
    assert!(failed["error"].as_str().unwrap().contains("slug.toml:7") && failed["edition"] == sound["edition"]);
    assert_eq!(bench.act(json!({ "edit": failed["error_edit"] })).json()["error"], json!(null));

    desk.write("slug.toml", "[orient");
    bench.set(&["orient", "height"], json!(5)).refused(422, "text editor");
    assert_eq!(desk.text("slug.toml"), "[orient");
}

#[test]
fn a_change_to_one_entry_of_an_inherited_list_keeps_the_others() {
    let desk = Desk::new();
    let bench = Workbench::start(&desk, &[FOX]);
    let before = bench.state();
    let state = bench.set(&["clip", "walk"], json!({ "name": "walk" })).json();
    let [old, new] = [&before, &state].map(|state| &state["record"]["clips"]);
    assert!(new["walk"]["slide"].as_f64().unwrap() < 0.15 && new["trot"] == old["trot"], "{new}");

    let state = bench.set(&["rig", "joints", "head", "pivot"], json!([33, 0, 46])).json();
    assert_eq!(state["error"], json!(null));
    assert!(state["file"]["keys"]["rig"]["joints"].as_array().unwrap().len() > 10);
}
