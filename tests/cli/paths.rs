//! Paths as Windows users type them, and as their shells hand them over.

use crate::support::animals::SLUG;
use crate::support::{Desk, files_in, zipped};

fn downloads() -> Desk {
    let desk = Desk::with("downloads/slug.zip", zipped([("slug.obj", SLUG)]));
    desk.write("downloads/snail.obj", SLUG);
    desk
}

#[test]
fn every_command_expands_wildcards_in_its_inputs_and_nowhere_else() {
    let desk = downloads();
    desk.run(&["downloads/*.zip"]).succeeded();
    for command in ["convert", "init", "inspect", "export"] {
        desk.run(&[command, "downloads/s?ail.*"]).succeeded();
    }
    desk.run(&["downloads/*"]).failed(2, &["foxconv batch"]);
    desk.run(&["check", "out/*.fbx"]).failed(1, &["out/*.fbx", "nothing matches"]);

    desk.run(&["batch", "--preview", "-o", "herd", "downloads/*"]).succeeded();
    desk.run(&["preview", "herd/sl*", "-o", "slug.html"]).succeeded();
    assert_eq!(desk.run(&["check", "herd/*"]).succeeded().stdout.lines().count(), 2);
    desk.run(&["pack", "--description", "herd/*", "--id", "you.slugs", "-o", "mod", "--", "herd/*"]).succeeded();
    let manifest = desk.text("mod/custom-mod.json");
    assert!(["\"herd/*\"", "slug.skan", "snail.skan"].iter().all(|part| manifest.contains(part)), "{manifest}");
}

#[test]
fn two_stars_find_each_download_once_at_any_depth() {
    let desk = downloads();
    desk.write("downloads/old/limpet.zip", zipped([("limpet.obj", SLUG)]));
    for file in ["old/whelk.obj", "old/conch/source/a.obj", "winkle/model.obj", "winkle/textures/a.txt", ".trash/b.obj"]
    {
        desk.write(&format!("downloads/{file}"), SLUG);
    }
    desk.write("downloads/notes.txt", "");
    desk.run(&["batch", "downloads/**"]).succeeded();
    let names = Vec::from_iter(files_in(&desk.path("out")).into_keys());
    assert_eq!(names, ["conch", "limpet", "slug", "snail", "whelk", "winkle"]);
    assert_eq!(desk.run(&["check", "out/**"]).succeeded().stdout.lines().count(), 6);
}

#[test]
fn a_backslash_in_a_pipelines_path_works_or_is_explained() {
    let desk = Desk::with("downloads/fox.obj", SLUG);
    desk.write("a.toml", r"source.file = 'downloads\fox.obj'");
    desk.run(&["a.toml"]).succeeded();
    for line in [
        r#"source.file = "downloads\fox.obj""#,
        r#"source.file = "downloads\wolf.obj""#,
        r#"based_on = "old\base.toml""#,
        r#"materials.fur.texture = "coats\red.png""#,
        r#"clip = [{ name = "walk", file = "downloads\fox.obj" }]"#,
    ] {
        desk.write("a.toml", format!("name = 'fox'\n{line}"));
        desk.run(&["downloads/fox.obj", "--pipeline", "a.toml"]).failed(1, &["a.toml:2", "write a path with /"]);
    }
}

#[cfg(windows)]
mod windows {
    use std::os::windows::process::CommandExt;

    use super::*;
    use crate::support::Outcome;

    fn typed(desk: &Desk, line: &str) -> Outcome {
        Outcome::of(desk.command(&[]).raw_arg(line))
    }

    #[test]
    fn backslashes_part_the_folders_of_a_pattern() {
        let desk = downloads();
        for line in [r"downloads\*.zip", r"batch .\downloads\**", r"check out\*", r"pack out\* --id you.slugs -o mod"] {
            typed(&desk, line).succeeded();
        }
        assert_eq!(Vec::from_iter(files_in(&desk.path("out")).into_keys()), ["slug", "snail"]);
    }

    #[test]
    fn a_quoted_folder_may_end_in_a_backslash_or_is_explained() {
        let desk = Desk::with("my lynx/model.obj", SLUG);
        typed(&desk, r#""my lynx\""#).succeeded();
        typed(&desk, r#""my lynx" -o "my out\""#).succeeded();
        assert!(desk.path("out/my_lynx/my_lynx.skan").exists() && desk.path("my out/my_lynx.skan").exists());
        typed(&desk, r#""my lynx\" --preview"#).failed(1, &["my lynx: ", r"leave out that last \"]);
    }

    #[test]
    fn a_devices_name_is_explained() {
        let desk = downloads();
        desk.write("a.toml", "source.file = 'downloads/nul'");
        for line in ["con", "a.toml", r"downloads\slug.zip -o nul"] {
            typed(&desk, line).failed(1, &["for a device"]);
        }
        // Windows 11 takes this for an ordinary name.
        if std::path::absolute("con.glb").unwrap().starts_with(r"\\.\con") {
            typed(&desk, "con.glb").failed(1, &["con.glb: ", "for a device"]);
        }
    }

    #[test]
    fn a_message_spells_a_path_as_the_user_would() {
        use std::os::windows::fs::OpenOptionsExt;
        let desk = Desk::with("slug/slug.obj", SLUG);
        let _held = std::fs::File::options().read(true).share_mode(0).open(desk.path("slug/slug.obj")).unwrap();
        let outcome = desk.run(&["slug"]).said(&[r"slug\slug.obj", "close any program"]);
        assert!(!outcome.stderr.contains(r"\\?\"), "{}", outcome.stderr);
    }
}
