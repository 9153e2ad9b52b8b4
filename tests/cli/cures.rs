//! Each warning's edit, made in the file that `init` wrote or in an empty one, settles it.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::animals::{DOG, SLUG, dog, skinned_dog};
use crate::support::{Desk, Mesh};

fn apply(keys: &mut Value, path: &[Value], value: Option<&Value>) {
    let (step, below) = path.split_first().unwrap();
    let inner = match (keys, step) {
        (Value::Array(items), Value::String(_)) => items.iter_mut().find(|item| item["name"] == *step).unwrap(),
        (Value::Array(items), index) => &mut items[index.as_u64().unwrap() as usize],
        (Value::Object(table), Value::String(name)) if below.is_empty() && value.is_none() => {
            return drop(table.remove(name));
        }
        (table, name) => table.as_object_mut().unwrap().entry(name.as_str().unwrap()).or_insert(json!({})),
    };
    match value {
        Some(value) if below.is_empty() => *inner = value.clone(),
        _ => apply(inner, below, value),
    }
}

fn edited(text: &str, edits: &Value) -> String {
    let mut keys: Value = toml::from_str(text).unwrap();
    for edit in edits.as_array().unwrap() {
        apply(&mut keys, edit["path"].as_array().unwrap(), edit.get("value"));
    }
    toml::to_string(&keys).unwrap()
}

/// Gives the kinds of the warnings that were cured.
fn cured(desk: &Desk, input: &str, pipeline: &str) -> BTreeSet<String> {
    let pipeline = format!("texture.size = 64\n{pipeline}");
    let warnings = desk.following(input, &pipeline).record["warnings"].clone();
    let written = desk.run(&["init", input, "--pipeline", "pipeline.toml"]).succeeded().stdout;
    let mut kinds = BTreeSet::new();
    for warning in warnings.as_array().unwrap().iter().filter(|warning| warning.get("edit").is_some()) {
        for text in [&pipeline, &written] {
            let left = desk.following(input, &edited(text, &warning["edit"])).record["warnings"].clone();
            let is_same = |other: &Value| other["kind"] == warning["kind"] && other["key"] == warning["key"];
            assert!(!left.as_array().unwrap().iter().any(is_same), "{warning} is left after its cure of: {text}");
        }
        kinds.insert(warning["kind"].as_str().unwrap().to_owned());
    }
    kinds
}

#[track_caller]
fn assert_cured(desk: &Desk, input: &str, pipeline: &str, kinds: &[&str]) {
    let cured = cured(desk, input, pipeline);
    assert!(kinds.iter().all(|kind| cured.contains(*kind)), "only these were met: {cured:?}");
}

#[test]
fn those_of_a_bare_nameless_download() {
    let desk = Desk::with("bundle/thing.obj", format!("{SLUG}\n# the larger"));
    desk.write("bundle/other.obj", SLUG);
    desk.write("bundle/license.txt", "Author: Ann\nLicence: CC BY-NC 4.0");
    assert_cured(&desk, "bundle", "", &["several_models", "no_colour", "licence_condition", "unknown_species"]);
}

#[test]
fn those_of_lost_images_and_parts() {
    let mut statue = dog();
    let pebble = statue.add("Pebble", &Mesh::block([-0.02, 0.4, -0.02], [0.02, 0.44, 0.02]));
    statue.paint(pebble, json!({"name": "Stone"}));
    statue.push("images", json!({"uri": "lost.png"}));
    let texture = statue.push("textures", json!({"source": 0}));
    statue.paint(0, json!({"name": "Fur.001", "pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}}));
    assert_cured(&Desk::with("dog.glb", statue.glb()), "dog.glb", "", &["missing_image", "dropped_parts"]);
}

#[test]
fn those_of_keys_that_ask_in_vain() {
    let desk = Desk::with("dog.glb", skinned_dog(&DOG).walk("Walk").glb());
    let pipeline = "rig.close_jaw = true\nsnow = { coats = 0, colour = [1, 2, 3] }\nmotion.spare.head.x.swing = 3\n\
                    clip = [{ name = 'trot', gait = { stride_cm = 60, relative_stride = 2 } }]";
    assert_cured(&desk, "dog.glb", pipeline, &["no_open_mouth", "unused_key"]);
    assert_cured(&desk, "dog.glb", "fit = { tolerance = 0.01, megabytes = 3 }", &["few_frames"]);
    assert_cured(&desk, "dog.glb", "credits.author = 'Somebody Else'", &["other_download"]);
}

#[test]
fn a_hint_goes_by_meaning_before_spelling() {
    let desk = Desk::with("dog.glb", dog().glb());
    for (slip, hint) in [
        ("[coat]\ncolour = [9, 9, 9]", "did you mean `tint`?"),
        ("[joints]\nfront_l_knee = [0.075, 0.19, 0.2]", "did you mean `front_l_lower`?"),
        ("[joints]\nrear_r_hip = [-0.075, 0.38, -0.2]", "did you mean `rear_r`?"),
        ("[snow]\ncolor = [9, 9, 9]", "did you mean `colour`?"),
    ] {
        desk.write("slip.toml", slip);
        desk.run(&["dog.glb", "--pipeline", "slip.toml"]).failed(1, &[hint]);
    }
}

#[test]
fn an_errors_report_has_its_kind_and_its_edit() {
    let desk = Desk::with("dog.glb", dog().glb());
    let slip = "[orient]\nheigth = 50";
    desk.write("slip.toml", slip);
    let report: Value =
        serde_json::from_str(&desk.run(&["dog.glb", "--pipeline", "slip.toml", "--json"]).stdout).unwrap();
    assert_eq!(report["animals"][0]["error_kind"], "pipeline");
    assert_eq!(desk.following("dog.glb", &edited(slip, &report["animals"][0]["error_edit"])).record["height_cm"], 50.0);
}
