//! The built-in pipeline, on the stand-in for the Fox Anatomy download.

use std::fs;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::animals::STANDARD_CLIPS;
use crate::support::{Desk, FOX, Payload, assert_same, repository, unzip, zipped};

/// Shared between tests, to keep the suite quick.
pub static DEFAULT: LazyLock<Payload> = LazyLock::new(|| Desk::new().payload(&[FOX]));
pub static PLANTED: LazyLock<Payload> =
    LazyLock::new(|| Desk::new().following(FOX, &repository("pipelines/fox-anatomy-planted.toml")));
pub static GUESSED: LazyLock<Payload> = LazyLock::new(|| Desk::new().payload(&[FOX, "--no-pipeline", "--name", "fox"]));

/// The built-in pipeline, with the first `from` replaced.
#[track_caller]
pub fn edited(from: &str, to: &str) -> String {
    let text = repository("pipelines/fox-anatomy.toml");
    assert!(text.contains(from), "{from}");
    text.replacen(from, to, 1)
}

#[test]
fn a_bare_run_writes_the_files_that_the_script_did() {
    let desk = Desk::new();
    let outcome = desk.run(&[FOX]).succeeded().said(&["note: this is not the very file"]);
    assert!(outcome.stdout.starts_with("fox: converted, in out"), "{}", outcome.stdout);
    assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
    desk.run(&["check", "out/fox"]).succeeded();

    let fox = Payload::read(&desk.path("out/fox"));
    let own = ["build.json", "credits.txt", "eyes.json", "ground.json", "rig.json"].map(|end| format!("fox-{end}"));
    let coats = (1..=16).map(|coat| format!("snow-coat-{coat:02}.png"));
    let mut expected = Vec::from_iter(["fox.skan", "skin.png", "eyeballs.png", "snow.png"].map(String::from));
    expected.extend(own.into_iter().chain(coats));
    expected.sort();
    assert_eq!(Vec::from_iter(fox.files.keys().cloned()), expected);
    assert_eq!(fox.clip_names(), STANDARD_CLIPS);
    assert_eq!(fox.record["hidden"], json!([3]));
    assert!(String::from_utf8_lossy(&fox.files["fox-credits.txt"]).contains("Stand-in fox"));
}

/// They were made from the real download, so only what does not depend on the mesh is compared.
#[test]
fn the_anchors_are_those_of_the_published_mod() {
    let published: Value = serde_json::from_str(include_str!("published-anchors.json")).unwrap();
    let (ground, mut compared) = (DEFAULT.json("-ground.json"), 0);
    let figures = |row: &Value| {
        let [hip_x, hip_y, hip_z, knee_x, knee_y, knee_z]: [f32; 6] = serde_json::from_value(row.clone()).unwrap();
        [hip_x, hip_y, knee_x, knee_y, hip_z - knee_z]
    };
    for (paw, clips) in published["paws"].as_object().unwrap() {
        for (clip, frames) in clips.as_object().unwrap() {
            for (frame, theirs) in frames.as_object().unwrap() {
                let ours =
                    &ground["paws"][paw.parse::<usize>().unwrap()]["frames"][clip][frame.parse::<usize>().unwrap()];
                let agree = figures(ours).into_iter().zip(figures(theirs)).all(|(a, b)| (a - b).abs() < 1e-3);
                assert!(agree, "paw {paw}, {clip}, frame {frame}: {ours} is not {theirs}");
                compared += 1;
            }
        }
    }
    assert_eq!(compared, 54);
}

#[test]
fn a_pivot_a_swing_and_a_duration_each_change_the_fox() {
    let text = edited("[16.32, -4.093944, 13.6188]", "[15, -4.093944, 13.6188]")
        .replacen("head.x = { swing = 16.0428", "head.x = { swing = 30", 1)
        .replacen("duration = 0.65", "duration = 0.5", 1);
    let fox = Desk::new().following(FOX, &text);
    let knee = |fox: &Payload| fox.json("-ground.json")["paws"][0]["frames"]["idle"][0][3].as_f64().unwrap();
    assert_eq!((knee(&DEFAULT), knee(&fox)), (16.32, 15.0));
    assert_eq!((DEFAULT.clip("trot").seconds, fox.clip("trot").seconds), (0.65, 0.5));

    let head = || (0..fox.positions.len()).filter(|&vertex| fox.positions[vertex].x > 37.0);
    let moved = |clip: &str| {
        let frames = fox.clip(clip).frames.iter().zip(&DEFAULT.clip(clip).frames);
        frames.flat_map(|(new, old)| head().map(|vertex| (new[vertex] - old[vertex]).norm())).fold(0.0, f32::max)
    };
    assert!(moved("shake") > 1.0 && moved("idle") < 1e-3, "{} {}", moved("shake"), moved("idle"));
}

#[test]
fn the_pipeline_is_chosen_by_contents_whatever_the_input_is_called_or_wrapped_in() {
    let desk = Desk::with("Download (3).ZIP", fs::read(FOX).unwrap());
    let members = unzip(FOX.as_ref());
    members.iter().for_each(|(name, bytes)| desk.write(&format!("unzipped/{name}"), bytes));
    desk.write("rezipped.zip", zipped(members.iter().map(|(name, bytes)| (format!("räv/{name}"), bytes))));
    for input in ["Download (3).ZIP", "unzipped", "rezipped.zip"] {
        assert_same(&desk.payload(&[input]).for_the_game(), &DEFAULT.for_the_game(), input);
    }
}

#[test]
fn the_textures_of_stripped_meshes_are_never_decoded() {
    let mut members = unzip(FOX.as_ref());
    let spoiled =
        members.iter_mut().filter(|(name, _)| ["Muscles", "Bones", "Organs"].iter().any(|n| name.contains(n)));
    assert_eq!(spoiled.map(|(_, bytes)| bytes.truncate(30)).count(), 3);
    let fox = Desk::with("fox.zip", zipped(members)).payload(&["fox.zip"]);
    assert_same(&fox.for_the_game(), &DEFAULT.for_the_game(), "spoiled");
}

#[test]
fn without_its_pipeline_it_has_eyes_and_no_anatomy() {
    assert_eq!(GUESSED.clip_names()[..9], STANDARD_CLIPS);
    assert_eq!(GUESSED.json("-eyes.json")["groups"].as_array().map(Vec::len), Some(2));
    assert!(GUESSED.warnings("parts.keep").contains("never seen from outside"));
    // Some bones poke through the skin, and they go with the rest.
    let relative_area = |fox: &Payload| {
        let corners = fox.triangles.iter().map(|triangle| triangle.map(|vertex| fox.positions[vertex]));
        corners.map(|[a, b, c]| (b - a).cross(&(c - a)).norm()).sum::<f32>()
            / (fox.bounds().1 - fox.bounds().0).norm_squared()
    };
    assert!((relative_area(&GUESSED) / relative_area(&DEFAULT) - 1.0).abs() < 0.01);
}
