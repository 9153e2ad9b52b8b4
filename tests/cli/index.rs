//! The index of a folder of animals, as one run after another leaves it.

use std::fs;

use crate::support::Desk;
use crate::support::animals::SLUG;

/// What the index says of one animal.
fn card(desk: &Desk, name: &str) -> Option<String> {
    let index = desk.text("out/_preview/index.html");
    index.split("<li>").find(|card| card.contains(&format!("<b>{name}</b>"))).map(String::from)
}

#[test]
fn it_lists_every_animal_in_the_folder_with_its_size_and_warnings() {
    let desk = Desk::with("slug.obj", SLUG);
    desk.run(&["slug.obj", "--name", "early", "--height", "12"]).succeeded();
    desk.run(&["batch", "slug.obj", "--preview"]).succeeded();
    desk.write("snail.obj", SLUG);
    desk.run(&["batch", "snail.obj", "--preview"]).succeeded();
    for name in ["early", "slug", "snail"] {
        let card = card(&desk, name).unwrap();
        assert!(card.contains(&format!("{name}.html")) && card.contains("the licence is unknown"), "{card}");
        assert!(desk.text(&format!("out/_preview/{name}.html")).contains("data-index=\"index.html\""));
    }
    assert!(card(&desk, "early").unwrap().contains("12 cm tall"));
}

#[test]
fn a_failure_stays_listed_until_it_is_cured_or_its_input_is_gone() {
    let desk = Desk::with("slug.obj", SLUG);
    desk.write("cut.glb", "glTF");
    desk.write("typo.toml", "source.file = 'slug.obj'\nhieght = 3");
    assert_eq!(desk.run(&["batch", "cut.glb", "typo.toml", "--preview"]).status, Some(1));
    desk.run(&["batch", "slug.obj", "--preview"]).succeeded();
    assert!(card(&desk, "cut").unwrap().contains("cut short"));
    assert!(card(&desk, "typo.toml").unwrap().contains("hieght"));

    fs::remove_file(desk.path("cut.glb")).unwrap();
    desk.write("typo.toml", "source.file = 'slug.obj'");
    desk.run(&["typo.toml", "--preview"]).succeeded();
    assert_eq!([card(&desk, "cut"), card(&desk, "typo.toml")], [None, None]);
    assert!(card(&desk, "typo").is_some());
}

#[test]
fn it_never_opens_the_page_of_an_earlier_payload() {
    let desk = Desk::with("slug.obj", SLUG);
    desk.write("snail.obj", SLUG);
    desk.run(&["batch", "slug.obj", "snail.obj", "--preview"]).succeeded();
    desk.run(&["slug.obj", "--height", "31", "--preview"]).succeeded();
    assert!(card(&desk, "slug").unwrap().contains("31 cm tall"));
    assert!(desk.text("out/_preview/slug.html").contains("\"height_cm\":31"));
    assert!(desk.text("out/slug/_preview/slug.html").contains("data-index=\"../../_preview/index.html\""));

    desk.run(&["slug.obj", "--height", "32"]).succeeded();
    let card = card(&desk, "slug").unwrap();
    assert!(card.contains("32 cm tall") && !card.contains("slug.html"), "{card}");
    assert!(!desk.path("out/_preview/slug.html").exists() && !desk.path("out/_replaced").exists());
}
