//! `--pipeline as-fox`, and packing its payload into a mod that loads its fox by name.

use std::path::Path;

use serde_json::json;

use crate::support::animals::{DOG, SLUG, STANDARD_CLIPS, dog, skinned_dog};
use crate::support::{Desk, FOX, Payload, unzip};
use crate::walking::slide_and_drift;

/// What the published fox mod's script loads.
fn loaded_files() -> Vec<String> {
    let named = ["fox.skan", "skin.png", "eyeballs.png", "snow.png", "fox-eyes.json", "fox-ground.json"];
    named.map(String::from).into_iter().chain((1..=16).map(|n| format!("snow-coat-{n:02}.png"))).collect()
}

/// A project with that mod's layout, holding our stand-in fox.
fn fox_mod(desk: &Desk) {
    let (fox, files) = (desk.payload(&[FOX]), loaded_files());
    files.iter().for_each(|file| desk.write(&format!("foxes/Assets/{file}"), &fox.files[file]));
    desk.write("foxes/Scripts/main.lua", "return function(api) api:spawn_animated('Assets/fox.skan'):pose('trot') end");
    let assets = Vec::from_iter(files.iter().map(|file| format!("Assets/{file}")));
    let manifest = json!({
        "format": { "name": "skieo-mod", "version": "1.0.0" }, "id": "you.foxes", "runtime": "map-api",
        "metadata": { "name": "Foxes", "description": "Foxes.", "version": "0.4.0", "authors": ["you"] },
        "script": { "language": "lua", "api": "1.4", "entry": "Scripts/main.lua", "permissions": ["gameplay"] },
        "files": ([&assets[..], &["Scripts/main.lua".into()]].concat()), "content": { "assets": assets },
    });
    desk.write("foxes/custom-mod.json", manifest.to_string());
}

fn as_fox(desk: &Desk, options: &[&str]) -> Payload {
    desk.run(&[&["dog.glb", "--pipeline", "as-fox", "-o", "new"], options].concat()).succeeded();
    Payload::read(&desk.path("new"))
}

#[test]
fn any_quadruped_has_the_foxs_files_and_clips_that_bear_the_games_leg_bending() {
    // At 220 cm a natural stride would be longer than the game takes.
    for (model, height) in [(dog().glb(), "50"), (dog().glb(), "220"), (skinned_dog(&DOG).walk("Walk").glb(), "50")] {
        let dog = as_fox(&Desk::with("dog.glb", model), &["--height", height]);
        assert!(loaded_files().iter().all(|file| dog.files.contains_key(file)), "{:?}", dog.files.keys());
        assert_eq!(dog.record["textures"], json!(["skin.png", "eyeballs.png", "snow.png"]));
        assert_eq!(dog.clips.len(), STANDARD_CLIPS.len());
        for clip in STANDARD_CLIPS {
            assert_eq!(dog.record["clips"][clip]["adapt"], 1, "{clip} at {height} cm");
        }
        assert!(["walk", "trot"].iter().all(|gait| slide_and_drift(&dog, gait).0 < 0.03));
    }
}

#[test]
fn it_takes_the_foxs_place_in_the_package() {
    let desk = Desk::with("dog.glb", dog().glb());
    fox_mod(&desk);
    let dog = as_fox(&desk, &[]);
    desk.run(&["pack", "new", "-o", "foxes"]).succeeded().said(&["still describe the old model"]);
    let package = unzip(&desk.path("foxes/bin/you.foxes-0.4.0.skieomod"));
    assert!(loaded_files().iter().all(|file| package[&format!("Assets/{file}")] == dog.files[file]));
    assert_eq!(package.keys().filter(|path| path.ends_with(".skan")).count(), 1);
    assert!(desk.path("foxes").join(Path::new("_replaced/Assets/fox.skan")).exists());
}

#[test]
fn an_animal_that_the_script_could_not_show_is_refused() {
    let desk = Desk::with("slug.obj", SLUG);
    fox_mod(&desk);
    desk.run(&["slug.obj", "-o", "slug"]).succeeded();
    desk.run(&["pack", "slug", "-o", "foxes"]).failed(1, &["would never show `slug`", "--pipeline as-fox"]);
    desk.run(&["slug.obj", "--name", "fox", "-o", "renamed"]).succeeded();
    desk.run(&["pack", "renamed", "-o", "foxes"]).failed(1, &["fox-ground.json", "trot", "--pipeline as-fox"]);
    desk.run(&["slug.obj", "--pipeline", "as-fox", "-o", "legless"]).failed(1, &["cannot have a ground rig"]);
}
