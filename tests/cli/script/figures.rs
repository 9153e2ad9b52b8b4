//! Holds the figures of `measures.lua` to their limits.

use std::path::Path;

use mlua::{Function, Variadic};

use super::Stage;
use crate::support::animals::dog;
use crate::support::{Desk, Files, unzip};

/// A mod of one animal called `deer`.
fn herd_of(desk: &Desk, download: &str) -> Files {
    desk.run(&[download, "--name", "deer", "--species", "deer", "-o", "deer"]).succeeded();
    desk.pack(&[Path::new("deer")], &[]).succeeded();
    unzip(&desk.package())
}

fn holds_every_limit(package: &Files) {
    let stage = Stage::of(package).unwrap();
    let mut broken = Vec::new();
    for (measure, limits) in [
        ("longest_frame", 0.0..=50.0),
        ("vertex_move", 0.0..=15.0),
        ("paw_slide", 0.0..=20.0),
        ("poses_a_second", 20.0..=f64::MAX),
        ("nearest_skier", 200.0..=f64::MAX),
        ("gap_between_mods", 200.0..=f64::MAX),
    ] {
        let figures = stage.measures.get::<Function>(measure).unwrap().call::<Variadic<f64>>("deer").unwrap();
        println!("{measure}: {:.1?}", &figures[..]);
        if figures.is_empty() || !figures.iter().all(|figure| limits.contains(figure)) {
            broken.push(measure);
        }
    }
    assert_eq!(broken, [""; 0]);
}

#[test]
fn a_deer_made_from_numbers() {
    holds_every_limit(&herd_of(&Desk::with("dog.glb", dog().glb()), "dog.glb"));
}

fn from_corpus(animal: &str) -> String {
    format!("{}/corpus/wild/{animal}", std::env::var("FOXCONV_SHARED").expect("FOXCONV_SHARED names the corpus"))
}

#[test]
#[ignore = "needs the corpus"]
fn the_corpus_deer() {
    holds_every_limit(&herd_of(&Desk::new(), &from_corpus("deer_idle")));
}

#[test]
#[ignore = "needs the corpus"]
fn four_corpus_animals_pack_into_16_megabytes() {
    let desk = Desk::new();
    desk.run(&["new", "mod", "--id", "you.wolves"]).succeeded();
    for animal in ["polar_bear", "crow", "deer_idle", "rabbit_rigged"] {
        desk.run(&["add", "-C", "mod", &from_corpus(animal)]).succeeded();
    }
    println!("{}", desk.run(&["build", "-C", "mod"]).succeeded().stdout);
    assert!(desk.package().metadata().unwrap().len() <= 16_000_000);
}
