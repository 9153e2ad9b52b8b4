//! What a pipeline recorded about one download is not taken for true of another, and does not hide what is new in it.

use crate::support::animals::{DOG, SLUG, skinned_dog};
use crate::support::{Desk, Payload};

fn credits(payload: &Payload) -> String {
    let file = payload.files.iter().find(|(name, _)| name.ends_with("-credits.txt")).unwrap();
    String::from_utf8_lossy(file.1).into_owned()
}

/// With a pipeline for Ann's seal.
fn desk() -> Desk {
    let desk = Desk::with("a/seal.obj", SLUG);
    desk.write("a/license.txt", "Author: Ann\nSource: https://example.com/ann\nLicence: CC0");
    desk.run(&["init", "a", "-o", "a.toml"]).succeeded();
    desk
}

#[test]
fn another_download_brings_its_own_credits_and_species() {
    let desk = desk();
    desk.write("b/walrus.obj", SLUG);
    desk.write("b/license.txt", "Author: Bo\nLicence: CC BY-ND 4.0");
    desk.write("b.toml", "based_on = 'a.toml'\nsource = { file = 'b', model = 'walrus.obj' }\ncredits.title = 'Mine'");
    let payload = desk.payload(&["b.toml"]);
    let text = credits(&payload);
    assert!(text.contains("Author: Bo") && text.contains("Title: Mine") && !text.contains("/ann"), "{text}");
    assert!(payload.warnings("credits.licence").contains("a changed model"));
    assert_eq!(payload.record["species"], "walrus");
}

#[test]
fn credits_that_a_replaced_file_cannot_confirm_are_kept_with_a_warning() {
    let desk = desk();
    assert_eq!(desk.payload(&["a.toml"]).warnings("credits"), "");
    std::fs::remove_file(desk.path("a/license.txt")).unwrap();
    let payload = desk.payload(&["a.toml"]);
    assert!(credits(&payload).contains("Author: Ann") && payload.warnings("credits").contains("`credits.author`"));
}

#[test]
fn a_species_that_was_given_for_another_file_is_doubted_if_the_names_disagree() {
    let desk = Desk::with("walrus.obj", SLUG);
    let given = |file: &str| desk.following("walrus.obj", &format!("species = 'seal'\nsource.file = '{file}'"));
    assert!(given("seal.obj").warnings("species").contains("walrus"));
    assert_eq!(given("walrus.obj").warnings("species"), "");
}

#[test]
fn a_take_that_is_added_after_init_becomes_a_clip_and_one_that_was_left_out_stays_out() {
    let mut dog = skinned_dog(&DOG);
    let desk = Desk::with("dog.glb", dog.idle("Idle").idle("Yawn").glb());
    desk.write("skip.toml", "clips.skip_takes = ['Yawn']");
    desk.run(&["init", "dog.glb", "--pipeline", "skip.toml", "-o", "dog.toml"]).succeeded();
    desk.write("dog.glb", dog.idle("Howl").glb());
    let payload = desk.payload(&["dog.toml"]);
    assert!(payload.clip_names().contains(&"howl") && !payload.clip_names().contains(&"yawn"));
}
