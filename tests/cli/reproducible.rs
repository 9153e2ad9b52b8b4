//! The bytes depend on the input and the version, and on nothing else.

use std::fs;

use sha2::{Digest, Sha256};

use crate::fox::{DEFAULT, GUESSED, PLANTED};
use crate::support::animals::{DOG, skinned_dog};
use crate::support::{Desk, FOX, Outcome, assert_same, files_in, repository};

/// In the format of `sha256sum`.
const DIGESTS: &str = "tests/cli/digests.txt";

pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn the_fixture_converts_to_the_pinned_digests() {
    let mut lines = String::new();
    for (folder, payload) in [("default", &DEFAULT), ("planted", &PLANTED), ("no-pipeline", &GUESSED)] {
        lines.extend(payload.files.iter().map(|(name, bytes)| format!("{}  {folder}/{name}\n", sha256(bytes))));
    }
    if std::env::var_os("FOXCONV_BLESS").is_some() {
        fs::write(format!("{}/{DIGESTS}", env!("CARGO_MANIFEST_DIR")), &lines).unwrap();
    }
    let pinned = repository(DIGESTS);
    let changed: Vec<&str> = lines.lines().filter(|line| !pinned.contains(line)).map(|line| &line[66..]).collect();
    assert!(lines == pinned, "{changed:?} changed. If that is meant, run the tests with FOXCONV_BLESS=1");
}

#[test]
fn threads_folder_locale_time_zone_and_processor_make_no_difference() {
    let mut dog = skinned_dog(&DOG);
    dog.idle("Idle").walk("Walk");
    let (here, there) = (Desk::with("dog.glb", dog.glb()), Desk::with("a/b ü/dog.glb", dog.glb()));
    here.write("fox.zip", fs::read(FOX).unwrap());
    there.write("a/b ü/fox.zip", fs::read(FOX).unwrap());
    // Under its own vertex count, so that it is simplified too.
    let pipeline = "fit.vertices = 700\ntexture.size = 128\n";
    here.write("small.toml", pipeline);
    there.write("small.toml", pipeline.replace('\n', "\r\n"));
    let elsewhere = [
        ("LC_ALL", "tr_TR.UTF-8"),
        ("LANG", "de_DE.UTF-8"),
        ("TZ", "Pacific/Kiritimati"),
        ("GLIBC_TUNABLES", "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX"),
    ];
    for (input, options) in [("fox.zip", &[][..]), ("dog.glb", &["--pipeline", "small.toml"])] {
        let output = format!("{input}.out");
        Outcome::of(here.command(&[input, "-j", "1", "-o", &output]).args(options)).succeeded();
        let mut far = there.command(&["-j", "8", "-o", &output]);
        Outcome::of(far.arg(there.path("a/b ü").join(input)).args(options).envs(elsewhere)).succeeded();
        assert_same(&files_in(&here.path(&output)), &files_in(&there.path(&output)), input);
    }
}

#[test]
fn a_checkout_with_windows_line_ends_gives_the_same_fox() {
    let fox = Desk::new().following(FOX, &repository("pipelines/fox-anatomy.toml").replace('\n', "\r\n"));
    assert_same(&fox.files, &DEFAULT.files, "CRLF");
}

#[test]
fn the_smallest_pngs_hold_the_same_pixels() {
    let desk = Desk::with("dog.glb", crate::support::animals::dog().glb());
    desk.write("small.toml", "texture.size = 64\nsnow.coats = 2\nclips.generate = false\n");
    let quick = desk.payload(&["dog.glb", "--pipeline", "small.toml"]);
    let small = desk.payload(&["dog.glb", "--pipeline", "small.toml", "--smallest"]);
    let pngs = || quick.files.keys().filter(|name| name.ends_with(".png"));
    assert!(pngs().all(|name| quick.image(name) == small.image(name)));
    let [before, after] = [&quick, &small].map(|payload| pngs().map(|name| payload.files[name].len()).sum::<usize>());
    assert!(after < before, "{after} is not under {before}");
}
