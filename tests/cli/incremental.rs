//! Skipping what has not changed, `--force` and `--verify`.

use std::fs;

use serde_json::json;

use crate::support::images::{BLUE, RED, flat};
use crate::support::{Desk, Gltf, Mesh, assert_same, files_in, read_json};

/// A model with two side files, converted once.
fn converted() -> Desk {
    let mut gltf = Gltf::of(&Mesh::cube());
    gltf.wrap(0, &[0]);
    gltf.json["images"][0] = json!({"uri": "fur.png"});
    gltf.json["asset"] = json!({"version": "2.0"});
    let desk = Desk::with("in/cube.gltf", gltf.separate("cube.bin"));
    desk.write("in/cube.bin", &gltf.bin);
    desk.write("in/fur.png", flat(RED));
    desk.write("cube.toml", "source.file = 'in/cube.gltf'\nsnow.coats = 2\n");
    assert_eq!(status(&desk, &[]), "converted");
    desk
}

#[track_caller]
fn status(desk: &Desk, flags: &[&str]) -> String {
    let stdout = desk.run(&[&["cube.toml", "-o", "out"], flags].concat()).succeeded().stdout;
    stdout.strip_prefix("cube: ").unwrap().split(',').next().unwrap().into()
}

#[test]
fn an_unchanged_animal_is_skipped_unless_forced() {
    let desk = converted();
    let modified = || fs::metadata(desk.path("out/cube.skan")).unwrap().modified().unwrap();
    let before = modified();
    // Only content counts: not a file's time, nor a comment.
    desk.write("in/fur.png", flat(RED));
    desk.write("cube.toml", desk.text("cube.toml") + "# a comment\n");
    assert_eq!(status(&desk, &["-j", "3"]), "unchanged");
    assert_eq!(modified(), before);
    assert_eq!(status(&desk, &["--force"]), "converted");
}

#[test]
fn every_change_that_matters_rebuilds() {
    let desk = converted();
    let rebuilds = |case: &str, flags: &[&str]| {
        assert_eq!([status(&desk, flags), status(&desk, flags)], ["converted", "unchanged"], "{case}");
        let mut files = files_in(&desk.path("out"));
        files.remove("_replaced");
        assert_same(&files, &desk.payload(&[&["cube.toml"], flags].concat()).files, case);
    };
    let mut buffer = fs::read(desk.path("in/cube.bin")).unwrap();
    buffer[..12].fill(0);
    let mut record = read_json(&desk.path("out/cube-build.json"));
    record["foxconv"] = "0.0.1".into();
    for (file, bytes) in [
        ("out/cube-build.json", record.to_string().into()),
        ("in/fur.png", flat(BLUE)),
        ("in/cube.bin", buffer),
        ("in/license.txt", "Author: Ann\nCC BY 4.0".into()),
        ("cube.toml", desk.text("cube.toml").replace('2', "3").into()),
        ("out/snow-coat-01.png", flat(BLUE)),
    ] {
        desk.write(file, bytes);
        rebuilds(file, &[]);
    }
    for file in ["out/cube.skan", "in/fur.png"] {
        fs::remove_file(desk.path(file)).unwrap();
        rebuilds(file, &[]);
    }
    desk.write("in/fur.png", flat(RED));
    rebuilds("a missing texture arrives", &[]);
    rebuilds("height", &["--height", "30"]);
    rebuilds("smallest", &["--height", "30", "--smallest"]);
}

#[test]
fn verify_names_each_difference_and_writes_nothing() {
    let desk = converted();
    assert_eq!(status(&desk, &["--verify"]), "verified");
    desk.write("out/snow-coat-01.png", "spoiled");
    fs::remove_file(desk.path("out/cube.skan")).unwrap();
    let before = files_in(&desk.path("out"));
    let verify = |folder: &str| desk.run(&["cube.toml", "--verify", "-o", folder]);
    verify("out").failed(1, &["snow-coat-01.png differs", "cube.skan is missing"]);
    assert_same(&files_in(&desk.path("out")), &before, "verified");
    verify("absent").failed(1, &["cube-build.json is missing"]);
    assert!(!desk.path("absent").exists());
}
