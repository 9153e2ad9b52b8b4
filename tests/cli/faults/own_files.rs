//! A user's own files are never lost, and nothing of an earlier run stays to mislead.

use std::fs;

use crate::support::animals::SLUG;
use crate::support::images::{BLUE, RED, flat};
use crate::support::{Desk, Gltf, Mesh, assert_same, files_in};

/// A download in `wolf` whose texture has the name of the one that foxconv writes.
fn download() -> Desk {
    let mut gltf = Gltf::of(&Mesh::cube());
    gltf.wrap(0, &[0]);
    gltf.json["images"][0] = serde_json::json!({"uri": "skin.png"});
    let desk = Desk::with("wolf/wolf.glb", gltf.glb());
    desk.write("wolf/skin.png", flat(RED));
    desk
}

#[test]
fn no_command_overwrites_its_input() {
    let desk = download();
    desk.write("wolf/wolf.toml", "source.file = 'wolf.glb'");
    let before = files_in(&desk.path("wolf"));
    for command in [
        "batch wolf -o .",
        "wolf/wolf.glb -o wolf/../wolf --force --preview",
        "init wolf/wolf.glb -o wolf/wolf.glb --force",
        "init wolf -o wolf/skin.png --force",
        "init wolf/wolf.toml -o wolf/wolf.toml --force",
    ] {
        let outcome = desk.run(&Vec::from_iter(command.split(' '))).said(&["an input of this command", "--output"]);
        assert_eq!(outcome.status, Some(1));
        assert_same(&files_in(&desk.path("wolf")), &before, command);
    }
    let converted = foxconv::convert(desk.path("wolf"), &Default::default()).unwrap();
    assert!(converted.write(desk.path("wolf")).unwrap_err().to_string().contains("an input of this command"));
}

#[test]
fn a_texture_that_comes_back_over_ours_is_an_input_again() {
    let desk = download();
    fs::remove_file(desk.path("wolf/skin.png")).unwrap();
    desk.run(&["wolf", "-o", "wolf"]).succeeded();
    desk.write("wolf/skin.png", flat(BLUE));
    desk.run(&["wolf", "-o", "wolf"]).failed(1, &["an input of this command"]);
}

#[test]
fn what_is_in_the_way_is_set_aside_never_over_an_earlier_copy() {
    let desk = Desk::with("slug.obj", SLUG);
    // As `prepare_fox.py` leaves them: without a record, and with a rig that the slug has not.
    let script = ["slug.skan", "skin.png", "slug-eyes.json"];
    script.iter().for_each(|file| desk.write(&format!("out/{file}"), file));
    desk.run(&["slug.obj", "-o", "out"]).succeeded().said(&["slug.skan was in the way", "_replaced"]);
    desk.run(&["check", "out"]).succeeded();
    desk.write("out/skin.png", "repainted");
    desk.run(&["slug.obj", "-o", "out"]).succeeded().said(&["skin-2.png"]);
    desk.run(&["slug.obj", "-o", "out", "--height", "30"]).succeeded();
    let expected = script.map(|file| (file, file)).into_iter().chain([("skin-2.png", "repainted")]);
    let expected = expected.map(|(file, text)| (file.into(), text.into())).collect();
    assert_same(&files_in(&desk.path("out/_replaced")), &expected, "set aside");
}

#[test]
fn a_failed_run_puts_back_what_it_set_aside() {
    let desk = Desk::with("slug.obj", SLUG);
    desk.write("out/skin.png", "mine");
    fs::create_dir(desk.path("out/snow.png")).unwrap();
    let before = files_in(&desk.path("out"));
    desk.run(&["slug.obj", "-o", "out"]).failed(1, &["a folder has this name"]);
    assert_same(&files_in(&desk.path("out")), &before, "rolled back");
}

#[test]
fn init_and_preview_set_aside_all_but_their_own() {
    let desk = Desk::with("slug.obj", SLUG);
    ["slug.toml", "photo.png"].iter().for_each(|file| desk.write(file, "mine"));
    desk.run(&["slug.obj"]).succeeded();
    for width in ["600", "700"] {
        desk.run(&["init", "slug.obj", "-o", "slug.toml", "--force"]).succeeded();
        desk.run(&["preview", "out/slug", "-o", "photo.png", "--width", width]).succeeded();
    }
    let expected = ["slug.toml", "photo.png"].map(|file| (file.into(), "mine".into())).into();
    assert_same(&files_in(&desk.path("_replaced")), &expected, "set aside");
}

#[test]
fn a_rebuild_removes_the_previews_of_the_old_payload() {
    let desk = Desk::with("sea slug.obj", SLUG);
    desk.run(&["batch", "sea slug.obj", "--preview"]).succeeded();
    desk.run(&["sea slug.obj", "--preview"]).succeeded();
    let previews = || ["out/_preview", "out/sea_slug/_preview"].map(|folder| desk.path(folder).exists());
    desk.run(&["sea slug.obj", "--force"]).succeeded();
    assert_eq!(previews(), [true; 2]);
    desk.run(&["sea slug.obj", "--height", "30"]).succeeded();
    assert_eq!(previews(), [false; 2]);
}

#[test]
fn two_names_do_not_share_a_folder() {
    let desk = Desk::new();
    for (file, comment) in ["狐.obj", "虎.obj", "räv.obj", "rav.obj"].into_iter().zip(0..) {
        desk.write(file, format!("{SLUG}# {comment}\n"));
    }
    for file in ["狐.obj", "虎.obj", "räv.obj"] {
        desk.run(&[file]).succeeded();
    }
    assert_eq!(files_in(&desk.path("out")).len(), 3);
    desk.run(&["rav.obj"]).failed(1, &["the payload of räv.obj", "--name", "--force"]);
    desk.run(&["rav.obj", "--force"]).succeeded();
}

#[cfg(target_os = "linux")]
#[test]
fn a_result_that_cannot_be_printed_is_a_failure() {
    let desk = Desk::with("slug.obj", SLUG);
    for command in [&["init", "slug.obj"][..], &["slug.obj", "--json"], &["--help"]] {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        crate::support::Outcome::of(desk.command(command).stdout(full)).failed(1, &["standard output"]);
    }
}

#[test]
fn a_downloads_text_is_printed_escaped_and_reads_back_the_same() {
    const TITLE: &str = "a\\b\u{9b}2J\u{202e}\u{200f}\u{7f}\"c";
    let mut gltf = Gltf::of(&Mesh::cube());
    gltf.json["asset"]["extras"] = serde_json::json!({"title": TITLE, "license": format!("CC-BY-ND {TITLE}")});
    let desk = Desk::with("cube.glb", gltf.glb());
    let [toml, json] = [["init", "cube.glb"], ["cube.glb", "--json"]].map(|args| desk.run(&args).succeeded().stdout);
    assert!([&toml, &json].iter().all(|text| text.is_ascii() && !text.contains('\u{7f}')));
    assert_eq!(toml.parse::<toml::Table>().unwrap()["credits"]["title"].as_str(), Some(TITLE));
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert!(report["animals"][0]["record"]["warnings"][0]["message"].as_str().unwrap().contains(TITLE));
}
