//! `foxconv batch`, and the options that are meant for CI.

use serde_json::{Value, json};

use crate::support::animals::SLUG;
use crate::support::{Desk, Gltf, Mesh, Outcome, assert_same, files_in, read_json, zipped};

/// A model file, a download and a pipeline.
fn herd() -> Desk {
    let desk = Desk::with("herd/slug.obj", SLUG);
    desk.write("herd/Box Fish.zip", zipped([("scene.glb", Gltf::of(&Mesh::cube()).glb())]));
    desk.write("herd/more/big.toml", "source.file = '../slug.obj'\nname = 'snail'\norient.height = 50");
    desk
}

fn animals(outcome: &Outcome) -> Vec<Value> {
    let mut report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert_eq!((&report["format"], &report["version"]), (&json!("foxconv-report"), &json!(1)));
    serde_json::from_value(report["animals"].take()).unwrap()
}

fn statuses(outcome: &Outcome) -> Vec<String> {
    let line = |animal: &Value| format!("{} {}", animal["name"], animal["status"]).replace('"', "");
    animals(outcome).iter().map(line).collect()
}

#[test]
fn wildcards_are_expanded_and_each_animal_is_as_if_converted_alone() {
    let desk = herd();
    // The slug is named twice, and counts once.
    let outcome = desk.run(&["batch", "herd/*.OBJ", "herd/B?x*", "herd/**/*.toml", "herd/slug.obj"]).succeeded();
    let rows: Vec<Vec<&str>> = outcome.stdout.lines().map(|line| line.split_whitespace().take(2).collect()).collect();
    assert_eq!(rows[1..4], [["slug", "converted"], ["box_fish", "converted"], ["snail", "converted"]]);
    assert!(outcome.stdout.ends_with("3 of 3 succeeded\n"), "{}", outcome.stdout);
    for (name, input) in [("slug", "herd/slug.obj"), ("box_fish", "herd/Box Fish.zip"), ("snail", "herd/more/big.toml")]
    {
        assert_same(&files_in(&desk.path("out").join(name)), &desk.payload(&[input]).files, name);
    }
    desk.run(&["batch", "herd/*.fbx"]).failed(1, &["herd/*.fbx", "nothing matches"]);
}

#[test]
fn namesakes_are_refused_before_any_work() {
    let desk = herd();
    desk.write("other/Slug.obj", SLUG);
    desk.run(&["batch", "herd/*.*", "other/Slug.obj"]).failed(1, &["slug.obj and other/Slug.obj are both `slug`"]);
    assert!(!desk.path("out").exists());
}

#[test]
fn one_bad_animal_does_not_stop_the_others() {
    let desk = herd();
    desk.write("herd/cut.glb", "glTF");
    let outcome = desk.run(&["batch", "absent.zip", "herd/*.*", "-j", "1", "--json"]).said(&["cut.glb", "absent.zip"]);
    assert_eq!(outcome.status, Some(1));
    assert_eq!(statuses(&outcome), ["null failed", "box_fish converted", "cut failed", "slug converted"]);
    assert!(animals(&outcome)[2]["error"].as_str().unwrap().contains("cut short"));
    desk.run(&["check", "out/box_fish", "out/slug"]).succeeded();
}

#[test]
fn the_report_is_the_same_for_any_thread_count_and_holds_each_record() {
    let desk = herd();
    let run = |flags: &[&str]| desk.run(&[&["batch", "herd/*.*", "--json"], flags].concat()).succeeded();
    let first = run(&["-j", "1"]);
    assert_eq!(first.stdout, run(&["-j", "8", "--force"]).stdout);
    let slug = &animals(&first)[1];
    let keys = Vec::from_iter(slug.as_object().unwrap().keys());
    assert_eq!(keys, ["input", "status", "name", "output", "differences", "record"]);
    assert_eq!(slug["record"], read_json(&desk.path("out/slug/slug-build.json")));

    desk.write("herd/slug.obj", SLUG.replace("v 3 ", "v 2 "));
    assert_eq!(statuses(&run(&[])), ["box_fish unchanged", "slug converted"]);
    assert_eq!(statuses(&run(&["--verify"])), ["box_fish verified", "slug verified"]);
}

#[test]
fn a_warning_fails_a_strict_run_until_its_key_settles_it() {
    let desk = Desk::with("slug.obj", SLUG);
    let warned = ["[credits.licence]", "[orient.height]", "[ground.enabled]", "`--deny-warnings` is set"];
    desk.run(&["slug.obj", "--deny-warnings"]).failed(1, &warned);
    assert!(!desk.path("out").exists());
    desk.run(&["slug.obj"]).succeeded();
    desk.run(&["slug.obj", "--deny-warnings"]).failed(1, &warned);

    let keys = "credits.licence = 'CC0'\norient = { height = 10, forward = '+x', up = '+y' }\nground.enabled = false";
    desk.write("slug.toml", format!("{keys}\nmaterials.'*'.colour = [90, 60, 30]"));
    desk.run(&["slug.obj", "--pipeline", "slug.toml", "--deny-warnings"]).succeeded();
}

#[test]
fn previews_have_an_index_and_stay_out_of_the_payloads() {
    let desk = herd();
    desk.run(&["batch", "herd/slug.obj"]).succeeded();
    let before = files_in(&desk.path("out/slug"));
    desk.run(&["batch", "herd/*.*", "--preview"]).succeeded();
    let previews = files_in(&desk.path("out/_preview")).into_keys();
    let own = |name| [".html", ".png", ".portrait.png"].map(|suffix| format!("{name}{suffix}"));
    assert_eq!(Vec::from_iter(previews), [&own("box_fish")[..], &["index.html".into()], &own("slug")].concat());
    let index = desk.text("out/_preview/index.html");
    assert!(index.contains("<b>box_fish</b>") && index.contains("slug.html") && index.contains("slug.png"), "{index}");
    assert_same(&files_in(&desk.path("out/slug")), &before, "previewed");
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Desk::new().run(&["completions", shell]).succeeded().stdout;
        assert!(script.contains("habitats") && script.contains("deny-warnings"), "{shell}");
    }
}
