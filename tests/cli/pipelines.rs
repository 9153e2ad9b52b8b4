//! Pipeline files as people write and save them.

use crate::fox::edited;
use crate::reproducible::sha256;
use crate::support::animals::{DOG, SLUG, dog, skinned_dog};
use crate::support::{Desk, FOX, assert_same};

const TIDY: &str = r#"name = "slug"

[source]
file = "models/slug.obj"

[orient]
forward = "+x"
scale = 8.0

[snow]
coats = 2
colour = [250, 240, 230]
"#;

#[track_caller]
fn refused(desk: &Desk, input: &str, text: &str, culprit: &str, remedy: &str) {
    desk.write("mine.toml", text);
    let (index, line) = text.lines().enumerate().find(|(_, line)| line.contains(culprit)).unwrap();
    let (place, quoted) = (format!("mine.toml:{}:", index + 1), format!("{} | {line}", index + 1));
    desk.run(&[input, "--pipeline", "mine.toml"]).failed(1, &[&place, &quoted, remedy]);
    assert!(!desk.path("out").exists());
}

#[test]
fn an_unknown_name_shows_its_line_and_the_nearest_one() {
    let desk = Desk::new();
    for (from, to, nearest) in [
        ("sole_height", "sole_hight", "sole_height_cm"),
        ("[snow]", "[snwo]", "snow"),
        ("tail.z = { swing = 6.8755", "tail.z = { swng = 6.8755", "swing"),
        ("parent = \"neck\"", "parent = \"nek\"", "neck"),
        ("\"tail_mid\", \"tail_tip\"]", "\"tail_mid\", \"tailtip\"]", "tail_tip"),
        ("knee = \"rear_r_lower\"", "knee = \"rear_r_lowr\"", "rear_r_lower"),
        ("spine.x = { swing = 0.6875", "spien.x = { swing = 0.6875", "spine"),
        ("[\"meshId1\"]", "[\"meshd1\"]", "meshId1"),
        ("\"travel\", \"trot\"", "\"travle\", \"trot\"", "travel"),
        ("section = \"eyeballs\"", "section = \"eyebals\"", "eyeballs"),
    ] {
        refused(&desk, FOX, &edited(from, to), to, &format!("did you mean `{nearest}`?"));
    }
}

#[test]
fn so_does_an_unknown_take_material_or_joint_of_the_automatic_rig() {
    let mut dog = skinned_dog(&DOG);
    dog.walk("Walking");
    let desk = Desk::with("dog.glb", dog.glb());
    for (text, culprit, nearest) in [
        ("[[clip]]\nname = \"walk\"\ntakes = [\"Walkng\"]", "Walkng", "Walking"),
        ("\n[materials.Furr]\ncolour = [1, 2, 3]", "Furr", "Fur"),
        ("[joints]\nnoze = [0, 0.5, 0.5]", "noze", "nose"),
        ("[parts]\ndrop = [\"Bdy\"]", "Bdy", "Body"),
        ("based_on = \"fox_anatomy\"", "fox_anatomy", "fox-anatomy"),
    ] {
        refused(&desk, "dog.glb", text, culprit, &format!("did you mean `{nearest}`?"));
    }
}

#[test]
fn a_bad_value_shows_its_line_and_what_is_allowed() {
    let desk = Desk::with("slug.obj", SLUG);
    for (line, remedy) in [
        ("fit.vertices = 20000", "100 to 12000"),
        ("texture.size = 300", "one of 64, 128, 256, 512"),
        ("orient.scale = -1", "over 0"),
        ("orient.scale = nan", "an ordinary number"),
        ("orient.scale = \"48\"", "without quotes"),
        ("orient.scale =\u{a0}48", "no-break space"),
        ("orient.forward = “+x”", "curly quotes"),
        ("orient.forward = \"north\"", "not one of +x"),
        ("snow.colour = [1, 2]", "exactly 3"),
        ("snow.coats = 1", "2 to 16"),
        ("fit.vertices = 2500.0", "without a decimal point"),
        ("orient.height = 50cm", "no unit"),
        ("orient.height = 50,5", "with a point"),
        ("height = 50", "move it under `[orient]`"),
        ("snow.name = 'a'", "move it above the first header or under `[[section]]`"),
        ("[clip]", "`[[clip]]`, in double brackets"),
        ("[[clips]]", "start each clip with `[[clip]]`"),
        ("[[orient]]", "single brackets"),
        ("version = 3", "a newer foxconv"),
        ("snow.color = [1, 2, 3]", "did you mean `colour`?"),
        ("credits.license = \"CC0\"", "did you mean `licence`?"),
        (r#"source.model = "models\slug.obj""#, "'single quotes'"),
    ] {
        refused(&desk, "slug.obj", &format!("# Mine\n{line}\n"), line, remedy);
    }
}

#[test]
fn a_misplaced_origin_is_explained() {
    let desk = Desk::with("dog.glb", dog().glb());
    for line in ["orient.origin = [0, 1, 0]", "orient.origin = [0, -1, 0]", "orient.origin = [0, 0, 1]"] {
        desk.write("mine.toml", line);
        desk.run(&["dog.glb", "--pipeline", "mine.toml"]).failed(1, &["mine.toml:1", line, "origin`"]);
    }
}

#[test]
fn the_way_it_was_saved_makes_no_difference() {
    let desk = Desk::with("project/models/slug.obj", SLUG);
    let convert = |bytes: Vec<u8>| {
        desk.write("project/slug.toml", bytes);
        desk.payload(&["project/slug.toml"]).files
    };
    let tidy = convert(TIDY.into());
    for (from, to) in [
        ("name =", "\u{feff}name ="),
        ("\n", "\r\n"),
        ("\n", " \t# naïve\n"),
        ("8.0", "8"),
        ("+x", "+X"),
        ("+x", "x"),
        ("\"+x\"", "[1, 0, 0]"),
        ("\"models/slug.obj\"", r"'models\slug.obj'"),
        ("\"models/slug.obj\"", r#"".\\models\\slug.obj""#),
    ] {
        assert_same(&convert(TIDY.replace(from, to).into()), &tidy, to);
    }
    // What `>` writes in Windows PowerShell.
    let utf16 = format!("\u{feff}{TIDY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_same(&convert(utf16), &tidy, "UTF-16");
}

#[test]
fn text_that_would_be_misread_is_refused() {
    let desk = Desk::with("slug.obj", SLUG);
    let cases: [(&[u8], _); 2] = [(b"credits.author = '\xc9lie'", "not UTF-8"), (b"version = 1\rname = 'a'\r", "CRLF")];
    for (bytes, said) in cases {
        desk.write("mine.toml", bytes);
        desk.run(&["slug.obj", "--pipeline", "mine.toml"]).failed(1, &["mine.toml", said]);
    }
}

#[test]
fn a_pinned_source_must_be_that_one() {
    let desk = Desk::with("models/slug.obj", SLUG);
    let pin = format!("sha256 = \"{}\"\nfile", sha256(SLUG.as_bytes()).to_uppercase());
    desk.write("slug.toml", TIDY.replace("file", &pin));
    desk.run(&["slug.toml"]).succeeded();
    let other = format!("{SLUG}# edited\n");
    desk.write("models/slug.obj", &other);
    desk.run(&["slug.toml"]).failed(1, &["slug.toml:4", "not the pinned one", &sha256(other.as_bytes())]);
}

#[test]
fn a_pipeline_as_the_input_must_name_a_source_that_exists() {
    let desk = Desk::with("bare.toml", "name = \"slug\"");
    desk.run(&["bare.toml"]).failed(1, &["bare.toml", "names no source", "`file` under `[source]`"]);
    desk.write("slug.toml", TIDY);
    desk.run(&["slug.toml"]).failed(1, &["slug.obj", "check the path"]);
}
