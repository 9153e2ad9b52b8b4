//! `foxconv init`, and correcting what it wrote.

use serde_json::json;

use crate::support::animals::{DOG, NOSE, SLUG, TAIL_TIP, dog, skinned_dog};
use crate::support::{Desk, FOX, Mesh, assert_near, assert_same};

/// Removes the `#` from each commented guess.
fn with_guesses_on(pipeline: &str) -> String {
    pipeline.replace("\n# ", "\n")
}

#[track_caller]
fn round_trip(desk: &Desk, input: &[&str]) -> String {
    let bare = desk.payload(input).for_the_game();
    desk.run(&[&["init", "-o", "project/a.toml"], input].concat()).succeeded();
    let written = desk.text("project/a.toml");
    assert_same(&desk.payload(&["project/a.toml"]).for_the_game(), &bare, "as written");
    desk.write("project/a.toml", with_guesses_on(&written));
    assert_same(&desk.payload(&["project/a.toml"]).for_the_game(), &bare, "with the guesses on");
    written
}

#[test]
fn a_statue_on_a_plinth_round_trips() {
    let mut statue = dog();
    statue.add("Plinth", &Mesh::block([-0.4, -0.05, -0.7], [0.4, 0.0, 0.7]));
    let written = round_trip(&Desk::with("dog.glb", statue.glb()), &["dog.glb"]);
    for line in ["file = \"../dog.glb\"", "drop = [\"Plinth\"]", "forward = \"+z\"", "\n# front_l_paw = ["] {
        assert!(written.contains(line), "no `{line}` in: {written}");
    }
}

#[test]
fn a_rigged_animal_round_trips_at_another_height() {
    let mut dog = skinned_dog(&DOG);
    dog.idle("Armature|Idle").walk("Armature|Walk").idle("Look \"about\"");
    let written = round_trip(&Desk::with("dog.glb", dog.glb()), &["dog.glb", "--height", "70"]);
    assert!(written.contains("takes = [\"Armature|Walk\"]") && written.contains("\n# gait = "), "{written}");
}

#[test]
fn a_legless_animal_round_trips() {
    assert!(round_trip(&Desk::with("slug.obj", SLUG), &["slug.obj"]).contains("# enabled = false"));
}

#[test]
fn the_fox_round_trips() {
    assert!(round_trip(&Desk::new(), &[FOX]).contains("[motion.sway]"));
}

#[test]
fn it_prints_without_a_file_and_keeps_an_existing_one() {
    let desk = Desk::with("slug.obj", SLUG);
    desk.write("slug.toml", "# mine");
    desk.run(&["init", "slug.obj", "-o", "slug.toml"]).failed(1, &["slug.toml", "--force"]);
    assert_eq!(desk.text("slug.toml"), "# mine");
    desk.run(&["init", "slug.obj", "-o", "slug.toml", "--force"]).succeeded();
    assert_eq!(desk.run(&["init", "slug.obj"]).succeeded().stdout, desk.text("slug.toml"));
}

#[test]
fn one_corrected_facing_repairs_everything_that_follows_from_it() {
    let desk = Desk::with("dog.glb", dog().glb());
    // As if the guess had been wrong.
    desk.write("wrong.toml", "orient.forward = '-z'\nsnow.coats = 0");
    desk.run(&["init", "dog.glb", "--pipeline", "wrong.toml", "-o", "dog.toml"]).succeeded();
    let backward = desk.payload(&["dog.toml"]);
    assert!(backward.placed(TAIL_TIP).x > 40.0);
    desk.write("dog.toml", desk.text("dog.toml").replace("forward = \"-z\"", "forward = \"+z\""));
    let repaired = desk.payload(&["dog.toml"]);
    assert!(repaired.placed(NOSE).x > 40.0);
    assert_same(&repaired.for_the_game(), &desk.following("dog.glb", "snow.coats = 0").for_the_game(), "repaired");
}

#[test]
fn one_corrected_joint_moves_that_joint_alone() {
    let desk = Desk::with("dog.glb", dog().glb());
    let pivots = |pipeline: &str| {
        let rig = desk.following("dog.glb", &format!("snow.coats = 0\n{pipeline}")).json("-rig.json");
        rig["bones"].as_array().unwrap().clone()
    };
    let (found, corrected) = (pivots(""), pivots("anatomy.front_l_lower = [26, -7.5, 14]"));
    let changed: Vec<_> = corrected.iter().filter(|joint| !found.contains(joint)).collect();
    assert_eq!(changed.len(), 1, "{changed:?}");
    assert_eq!(changed[0]["name"], json!("front_l_lower"));
    let pivot: [f32; 3] = serde_json::from_value(changed[0]["pivot_cm"].clone()).unwrap();
    assert_near(pivot.into(), [26.0, -7.5, 14.0].into(), 0.01);
}
