//! Clips that another download lends.

use serde_json::json;

use crate::support::animals::{DOG, NOSE, SLUG, dog, skinned_dog};
use crate::support::{Desk, assert_same};
use crate::walking::slide_and_drift;

const BORROWER: &str = "source.file = 'dog.glb'\nsnow.coats = 0\n[[clip]]\nname = 'walk'\nfile = 'lent/wolf.glb'\n";

fn lender(licence: &str) -> Vec<u8> {
    let mut gltf = skinned_dog(&DOG);
    gltf.json["asset"]["extras"] =
        json!({"title": "The lending wolf", "author": "the foxconv project", "license": licence});
    gltf.idle("Look").walk("Walk").glb()
}

fn desk(pipeline: &str) -> Desk {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.write("lent/wolf.glb", lender("CC0-1.0"));
    desk.write("dog.toml", pipeline);
    desk
}

#[test]
fn a_statue_walks_and_looks_about_as_its_lender_does() {
    let look = "[[clip]]\nname = 'idle'\nfile = 'lent/wolf.glb'\ntakes = ['Look']";
    let dog = desk(&format!("{BORROWER}{look}")).payload(&["dog.toml"]);
    assert!(slide_and_drift(&dog, "walk").0 < 0.02);
    assert_eq!(dog.record["clips"]["walk"]["planted"], true);
    let aside = |phase| dog.clip("idle").at(phase)[dog.vertex_at(NOSE)].y;
    assert!(aside(0.25) < -3.0 && aside(0.75) > 3.0 && aside(0.5).abs() < 1.0, "{} {}", aside(0.25), aside(0.75));
}

#[test]
fn the_lender_is_credited_checked_and_watched_for_changes() {
    let desk = desk(BORROWER);
    let dog = desk.payload(&["dog.toml"]);
    assert!(String::from_utf8_lossy(&dog.files["dog-credits.txt"]).contains("The lending wolf"));
    assert_eq!(dog.record["lenders"][0]["clips"], json!(["walk"]));
    assert_eq!(dog.warnings("clip.file"), "");
    desk.run(&["dog.toml"]).succeeded();
    desk.write("lent/wolf.glb", lender("CC-BY-ND-4.0"));
    desk.run(&["dog.toml"]).succeeded().said(&["borrowed from `wolf`"]);
    let changed = crate::support::Payload::read(&desk.path("out/dog"));
    assert_ne!(changed.record["lenders"][0]["inputs"], dog.record["lenders"][0]["inputs"]);
}

#[test]
fn what_init_writes_elsewhere_borrows_the_same() {
    let desk = desk(BORROWER);
    desk.run(&["init", "dog.toml", "-o", "spelled/dog.toml"]).succeeded();
    let [short, spelled] = ["dog.toml", "spelled/dog.toml"].map(|file| desk.payload(&[file]).for_the_game());
    assert_same(&short, &spelled, "init");
}

#[test]
fn a_loan_that_cannot_be_made_says_why() {
    for (file, more, parts) in [
        ("lent/fox.glb", "", &["dog.toml", "no file `lent/fox.glb`"][..]),
        ("dog.glb", "", &["no animation to lend"]),
        ("lent/wolf.glb", "takes = ['Wlak']", &["Wlak", "Walk"]),
    ] {
        desk(&(BORROWER.replace("lent/wolf.glb", file) + more)).run(&["dog.toml"]).failed(1, parts);
    }
    desk(&BORROWER.replace("'walk'", "'swim'")).run(&["dog.toml"]).failed(1, &["no take for `swim`", "Look"]);
    let legless = desk(&BORROWER.replace("dog.glb", "slug.obj"));
    legless.write("slug.obj", SLUG);
    legless.run(&["dog.toml"]).failed(1, &["too unlike"]);
}
