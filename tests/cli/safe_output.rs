//! What a run does to its output folder.

use std::fs;
use std::process::{Child, Stdio};

use crate::support::animals::SLUG;
use crate::support::{Desk, Files, assert_same, files_in};

/// Two pipelines whose payloads differ in nearly every file, and those payloads.
fn two_slugs() -> (Desk, [Files; 2]) {
    let desk = Desk::with("slug.obj", SLUG);
    desk.write("old.toml", "source.file = 'slug.obj'\nname = 'slug'\ntexture.size = 64");
    let changes = "\norient.scale = 9\nsnow.coats = 12\nmaterials.'*'.colour = [9, 9, 9]";
    desk.write("new.toml", desk.text("old.toml") + changes);
    let payloads = ["old.toml", "new.toml"].map(|pipeline| desk.payload(&[pipeline]).files);
    (desk, payloads)
}

fn start(desk: &Desk, pipeline: &str) -> Child {
    desk.command(&[pipeline, "--force", "-o", "out"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
}

#[test]
fn the_users_files_stay_and_stale_ones_go() {
    let (desk, [_, mut expected]) = two_slugs();
    desk.run(&["old.toml", "-o", "out"]).succeeded();
    // The last was never foxconv's, though it looks so.
    for own in ["pawprint.png", "notes.txt", "snow-coat-99.png"] {
        desk.write(&format!("out/{own}"), "mine");
        expected.insert(own.into(), "mine".into());
    }
    desk.run(&["new.toml", "-o", "out"]).succeeded();
    assert_same(&files_in(&desk.path("out")), &expected, "after the second run");
}

#[test]
fn another_animals_folder_is_refused() {
    let (desk, [old, _]) = two_slugs();
    desk.run(&["old.toml", "-o", "out"]).succeeded();
    desk.run(&["slug.obj", "--name", "snail", "-o", "out"]).failed(1, &["out: ", "the payload of `slug`", "--output"]);
    assert_same(&files_in(&desk.path("out")), &old, "refused");
}

#[test]
fn a_file_that_cannot_be_replaced_leaves_the_rest_as_it_was() {
    let (desk, _) = two_slugs();
    desk.run(&["new.toml", "-o", "out"]).succeeded();
    fs::create_dir(desk.path("out/snow-coat-16.png")).unwrap();
    let before = files_in(&desk.path("out"));
    desk.run(&["old.toml", "-o", "out"]).failed(1, &["snow-coat-16.png", "a folder has this name"]);
    assert_same(&files_in(&desk.path("out")), &before, "rolled back");
    desk.run(&["old.toml", "-o", "slug.obj/out"]).failed(1, &["slug.obj", "cannot create it", "help:"]);
}

/// A limit on the size of files fails a write halfway, as a full disk does.
#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_old_payload() {
    let (desk, [old, _]) = two_slugs();
    desk.run(&["old.toml", "-o", "out"]).succeeded();
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" new.toml -o out", env!("CARGO_BIN_EXE_foxconv")]);
    crate::support::Outcome::of(shell.current_dir(desk.path(""))).failed(1, &["cannot write it", "help:"]);
    assert_same(&files_in(&desk.path("out")), &old, "out of room");
}

#[test]
fn after_a_kill_no_file_is_half_written_and_the_next_run_repairs() {
    let (desk, [old, new]) = two_slugs();
    let replaced = |name: &str| fs::read(desk.path("out").join(name)).ok().as_ref() == new.get(name);
    let moments: [&dyn Fn() -> bool; 6] = [
        &|| true,
        &|| desk.path("out/.foxconv-lock").exists(),
        &|| desk.path("out/.foxconv-staging/slug.skan").exists(),
        &|| !desk.path("out/snow-coat-13.png").exists(),
        &|| replaced("slug.skan"),
        &|| replaced("snow-coat-09.png"),
    ];
    desk.run(&["old.toml", "-o", "out"]).succeeded();
    for has_come in moments.iter().cycle().take(18) {
        let mut run = start(&desk, "new.toml");
        while !has_come() && run.try_wait().unwrap().is_none() {}
        run.kill().and_then(|()| run.wait()).unwrap();

        let mut left = files_in(&desk.path("out"));
        left.retain(|name, _| !name.starts_with(".foxconv-"));
        assert!(left.iter().all(|(name, bytes)| [&old, &new].iter().any(|files| files.get(name) == Some(bytes))));
        let check = desk.run(&["check", "out"]);
        assert!(check.status == Some(1) || left == old || left == new, "a mixed payload passed");
        desk.run(&["old.toml", "-o", "out"]).succeeded();
        assert_same(&files_in(&desk.path("out")), &old, "repaired");
    }
}

#[test]
fn check_tells_a_mixed_payload() {
    let (desk, [_, new]) = two_slugs();
    desk.run(&["old.toml", "-o", "out"]).succeeded();
    desk.write("out/slug.skan", &new["slug.skan"]);
    let outcome = desk.run(&["check", "out"]);
    assert_eq!(outcome.status, Some(1));
    assert!(outcome.stdout.contains("slug.skan: it differs from the build record"), "{}", outcome.stdout);
}

#[test]
fn runs_into_one_folder_do_not_interleave() {
    let (desk, payloads) = two_slugs();
    for _ in 0..4 {
        let runs = ["old.toml", "new.toml", "old.toml", "new.toml"].map(|pipeline| start(&desk, pipeline));
        assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 4]);
        assert!(payloads.contains(&files_in(&desk.path("out"))));
    }
}

/// As a picture viewer or a virus scanner holds it: others may read it, but not move or delete it.
#[cfg(windows)]
fn hold(path: &std::path::Path) -> fs::File {
    use std::os::windows::fs::OpenOptionsExt;
    fs::File::options()
        .read(true)
        .share_mode(windows_sys::Win32::Storage::FileSystem::FILE_SHARE_READ)
        .open(path)
        .unwrap()
}

#[cfg(windows)]
#[test]
fn a_file_that_another_program_holds_never_leaves_a_mixed_payload() {
    let (desk, [old, new]) = two_slugs();
    desk.run(&["old.toml", "-o", "out"]).succeeded();
    // One is replaced, one is removed, and the record goes last.
    for file in ["snow-coat-09.png", "snow-coat-16.png", "slug-build.json"] {
        let _held = hold(&desk.path("out").join(file));
        for _ in 0..2 {
            desk.run(&["new.toml", "-o", "out"]).failed(1, &[file, "close"]);
            assert_same(&files_in(&desk.path("out")), &old, file);
        }
    }
    desk.run(&["new.toml", "-o", "out"]).succeeded();
    assert_same(&files_in(&desk.path("out")), &new, "let go");
}

#[cfg(windows)]
#[test]
fn a_held_file_is_no_hindrance_if_it_stays_the_same_or_is_soon_let_go() {
    let (desk, [_, new]) = two_slugs();
    desk.run(&["old.toml", "-o", "out"]).succeeded();
    let held = hold(&desk.path("out/snow-coat-09.png"));
    desk.write("credited.toml", desk.text("old.toml") + "\ncredits.author = 'Ann'");
    desk.run(&["credited.toml", "-o", "out"]).succeeded();

    let mut run = start(&desk, "new.toml");
    while !desk.path("out/.foxconv-staging/.snow-coat-08.png.old").exists() && run.try_wait().unwrap().is_none() {}
    std::thread::sleep(std::time::Duration::from_millis(30));
    drop(held);
    assert!(run.wait().unwrap().success());
    assert_same(&files_in(&desk.path("out")), &new, "let go");
}
