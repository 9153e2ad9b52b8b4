//! `foxconv new`, `add` and `build`.

use std::fs;

use serde_json::{Value, json};

use crate::support::animals::{DOG, SLUG, dog, skinned_dog};
use crate::support::{Desk, FOX, Outcome, files_in, read_json, repository, unzip};

const KEYS: &str = "mod/foxconv.toml";

impl Desk {
    fn in_project(&self, args: &[&str]) -> Outcome {
        Outcome::of(self.command(args).current_dir(self.path("mod")))
    }

    fn append(&self, file: &str, text: &str) {
        self.write(file, self.text(file) + text);
    }

    /// Writes `keys` under the animal's heading.
    fn set(&self, animal: &str, keys: &str) {
        let heading = format!("[animals.{animal}]\n");
        self.write(KEYS, self.text(KEYS).replace(&heading, &format!("{heading}{keys}\n")));
    }

    fn roster(&self) -> Value {
        let all = read_json(&self.path("mod/Assets/animals.json"))["animals"].take();
        Value::from_iter(
            all.as_array().unwrap().iter().map(|animal| (animal["name"].as_str().unwrap(), animal.clone())),
        )
    }

    /// The data of the page that `build --preview` wrote.
    fn day(&self) -> Value {
        let page = self.text("mod/out/_preview/_day.html");
        let data = page.split_once("application/json\">").unwrap().1.split_once("</script>").unwrap().0;
        serde_json::from_str(data).unwrap()
    }
}

/// A project of slugs with these names.
fn slugs(names: &[&str]) -> Desk {
    let desk = Desk::with("downloads/slug.obj", SLUG);
    desk.run(&["new", "mod", "--id", "you.wolves"]).succeeded();
    names.iter().for_each(|name| drop(desk.in_project(&["add", "../downloads/slug.obj", "--name", name]).succeeded()));
    desk
}

#[test]
fn a_project_holds_its_downloads_and_builds_what_a_bare_run_gives() {
    let desk = slugs(&[]);
    desk.write("downloads/slug.obj", format!("mtllib paint.mtl\nusemtl Skin\n{SLUG}"));
    desk.write("downloads/paint.mtl", "newmtl Skin\nKd 0.9 0.1 0.1\n");
    desk.write("downloads/tax return.pdf", "private");
    desk.write("unzipped/Snail/scene.obj", SLUG);
    desk.in_project(&["build"]).failed(1, &["lists no animal", "foxconv add"]);
    desk.in_project(&["add", "../downloads/*.obj", "../unzipped/Snail", FOX]).succeeded();
    assert_eq!(Vec::from_iter(files_in(&desk.path("mod/animals/slug")).into_keys()), ["paint.mtl", "slug.obj"]);
    desk.run(&["batch", "downloads/slug.obj", "unzipped/Snail", FOX]).succeeded();
    ["downloads", "unzipped"].iter().for_each(|folder| fs::remove_dir_all(desk.path(folder)).unwrap());

    // From a folder within the project.
    let said = Outcome::of(desk.command(&["build"]).current_dir(desk.path("mod/animals"))).succeeded().stdout;
    assert!(said.lines().next().is_some_and(|line| line.starts_with("added fox") && line.ends_with(" MB")), "{said}");
    for file in ["fox/fox.skan", "slug/slug.skan", "slug/skin.png", "snail/snail.skan"] {
        assert!(
            fs::read(desk.path(&format!("mod/out/{file}"))).unwrap()
                == fs::read(desk.path(&format!("out/{file}"))).unwrap(),
            "{file}"
        );
    }
    assert!(unzip(&desk.package())["Assets/fox/fox.skan"] == fs::read(desk.path("out/fox/fox.skan")).unwrap());
    desk.run(&["check", desk.package().to_str().unwrap()]).succeeded();
    assert!(desk.text("mod/.github/workflows/mod.yml").contains("run: foxconv build"));
}

#[test]
fn a_build_says_what_changed_and_when_a_version_gets_other_bytes() {
    let desk = slugs(&["a", "b"]);
    desk.in_project(&["build"]).succeeded();
    let first = fs::read(desk.package()).unwrap();
    let again = desk.in_project(&["build"]).succeeded();
    assert!(again.stdout.starts_with("unchanged a") && !again.stderr.contains("built before"), "{}", again.stdout);
    assert!(fs::read(desk.package()).unwrap() == first);

    desk.append("mod/animals/b.toml", "[orient]\nheight = 33\n");
    let changed = desk.in_project(&["build"]).succeeded().said(&["version 0.1.0 was built before"]).stdout;
    assert!(changed.contains("unchanged a") && changed.contains("updated b"), "{changed}");

    desk.write(KEYS, desk.text(KEYS).replace("0.1.0", "0.2.0").replace("[animals.b]", ""));
    let next = desk.in_project(&["build"]).succeeded();
    assert!(next.stdout.contains("removed b") && next.stdout.contains("b.toml is not in the mod"), "{}", next.stdout);
    assert!(!next.stderr.contains("built before"));
    let packages = files_in(&desk.path("mod/bin")).into_keys().filter(|file| file.ends_with(".skieomod"));
    assert_eq!(Vec::from_iter(packages), ["you.wolves-0.2.0.skieomod"]);
    assert!(unzip(&desk.path("mod/bin/you.wolves-0.2.0.skieomod")).keys().all(|path| !path.starts_with("Assets/b/")));
    assert!(unzip(&desk.path("mod/bin/earlier/you.wolves-0.1.0.skieomod.zip")).contains_key("Assets/b/b.skan"));
}

#[test]
fn a_fresh_checkout_builds_the_same_package() {
    let desk = slugs(&["a", "b"]);
    desk.in_project(&["build"]).succeeded();
    let first = fs::read(desk.package()).unwrap();
    ["out", "bin", "Assets/a", "Assets/b"]
        .iter()
        .for_each(|made| fs::remove_dir_all(desk.path("mod").join(made)).unwrap());
    fs::remove_file(desk.path("mod/Assets/animals.json")).unwrap();
    assert!(!desk.in_project(&["build"]).succeeded().stderr.contains("built before"));
    assert!(fs::read(desk.package()).unwrap() == first && !desk.path("mod/_replaced").exists());
}

#[test]
fn neither_new_nor_add_nor_build_loses_a_file_or_an_edit() {
    let desk = slugs(&["slug"]);
    desk.run(&["new", "mod", "--id", "you.others"]).failed(1, &["a project already"]);
    desk.write("other/.gitignore", "mine");
    desk.run(&["new", "other", "--id", "you.others"]).succeeded().said(&["kept your"]);
    assert_eq!(desk.text("other/.gitignore"), "mine");

    // As Notepad may save it.
    desk.write(KEYS, format!("\u{feff}{}# my note", desk.text(KEYS)).replace('\n', "\r\n"));
    desk.append("mod/animals/slug.toml", "# mine\n");
    assert!(desk.in_project(&["add", "../downloads/slug.obj"]).succeeded().stdout.contains("already has slug"));
    desk.write("elsewhere/slug.obj", format!("{SLUG}# another"));
    desk.in_project(&["add", "../elsewhere/slug.obj"]).failed(1, &["another animal called `slug`", "--name"]);
    desk.write("junk.glb", "junk");
    desk.in_project(&["add", "../junk.glb"]).failed(1, &["junk.glb"]);
    desk.in_project(&["add", ".."]).failed(1, &[]);
    desk.in_project(&["add", "../elsewhere/slug.obj", "--name", "Große Schnecke"]).succeeded();
    assert!(desk.text(KEYS).ends_with("# my note\r\n\r\n[animals.grosse_schnecke]\r\n"));
    assert!(desk.text("mod/animals/slug.toml").ends_with("# mine\n") && desk.text("mod/animals/slug/slug.obj") == SLUG);
    assert_eq!(files_in(&desk.path("mod/animals")).len(), 4);

    desk.in_project(&["build"]).succeeded();
    desk.run(&["pack", "mod/out/slug", "-o", "mod"]).failed(1, &["foxconv build"]);
    desk.write("mod/custom-mod.json", desk.text("mod/custom-mod.json").replace("\"Wolves\"", "\"Mine\""));
    desk.in_project(&["build"]).succeeded().said(&["_replaced"]);
    assert!(desk.text("mod/_replaced/custom-mod.json").contains("Mine"));
}

#[test]
fn animals_that_are_added_at_once_are_all_listed() {
    let (desk, names) = (slugs(&[]), ["a", "b", "c", "d"]);
    std::thread::scope(|scope| {
        for name in names {
            let desk = &desk;
            scope.spawn(move || desk.in_project(&["add", "../downloads/slug.obj", "--name", name]).succeeded());
        }
    });
    assert!(names.iter().all(|name| desk.text(KEYS).contains(&format!("[animals.{name}]"))));
}

#[test]
fn a_variant_is_an_animal_and_a_lender_is_not() {
    let desk = slugs(&["slug"]);
    desk.in_project(&["add", "../downloads/slug.obj", "--name", "teacher", "--lender"]).succeeded();
    desk.write("mod/animals/pale.toml", "based_on = 'slug.toml'\ncoat.bleach = 1\n");
    desk.write("outside.toml", "source.file = 'downloads/slug.obj'\norient.height = 44\n");
    desk.in_project(&["add", "animals/pale.toml", "../outside.toml"]).succeeded();
    fs::remove_dir_all(desk.path("downloads")).unwrap();
    desk.in_project(&["build"]).succeeded();
    let roster = desk.roster();
    assert_eq!(Vec::from_iter(roster.as_object().unwrap().keys()), ["outside", "pale", "slug"]);
    assert_eq!((&roster["pale"]["model"], &roster["outside"]["height"]), (&roster["slug"]["model"], &json!(44.0)));
}

#[test]
fn a_clip_is_borrowed_from_a_lender_that_stays_out_of_the_mod() {
    let desk = slugs(&[]);
    desk.write("teacher.glb", skinned_dog(&DOG).walk("Walk").glb());
    desk.write("pupil.glb", dog().glb());
    desk.in_project(&["add", "--lender", "../teacher.glb"]).succeeded();
    desk.in_project(&["add", "../pupil.glb"]).succeeded();
    desk.append("mod/animals/pupil.toml", "[[clip]]\nname = 'walk'\nfile = 'teacher.toml'\ntakes = ['Walk']\n");
    assert!(!desk.in_project(&["build"]).succeeded().stdout.contains("teacher"));
    assert_eq!(read_json(&desk.path("mod/out/pupil/pupil-build.json"))["lenders"][0]["clips"], json!(["walk"]));
    assert!(unzip(&desk.package()).keys().all(|path| !path.contains("teacher")));
}

#[test]
fn a_slip_in_the_keys_is_shown_with_its_line_and_leaves_the_package() {
    let desk = slugs(&["slug", "snail"]);
    desk.in_project(&["build"]).succeeded();
    let (sound, package) = (desk.text(KEYS), fs::read(desk.package()).unwrap());
    let place = format!("foxconv.toml:{}", sound.lines().count() + 1);
    for (slip, said) in [
        ("cuont = 3", "did you mean `count`"),
        ("count = 17", "0 to 16"),
        ("count = '3'", "without quotes"),
        ("herds_with = 'slugg'", "did you mean `slug`"),
        ("habitat = 'sea'", "`forest` or `meadow`"),
        ("awake = 'dusk'", "[17, 7]"),
        ("awake = [7, 25]", "0 to 24"),
        ("clips.howl = 'night'", "when = "),
        ("clips.howl = { when = 'night' }", "the clips of `snail` are"),
        (&format!("title = '{}'", "é".repeat(49)), "too long"),
        ("[animals.slug]", "written twice"),
        ("[animals.yeti]", "foxconv add"),
        ("[animals.'../x']", "cannot be an animal's name"),
    ] {
        desk.write(KEYS, format!("{sound}{slip}\n"));
        desk.in_project(&["build"]).failed(1, &[&place, said]);
    }
    desk.write(KEYS, sound.replace("0.1.0", "1.0"));
    desk.in_project(&["build"]).failed(1, &["foxconv.toml:4", "three numbers"]);
    desk.write(KEYS, sound);
    desk.write("mod/animals/snail/slug.obj", "");
    desk.in_project(&["build"]).failed(1, &["nothing was packed, since snail"]);
    assert!(fs::read(desk.package()).unwrap() == package);
    desk.run(&["build"]).failed(1, &["no foxconv.toml", "foxconv new"]);
}

#[test]
fn a_family_herds_together_unless_the_keys_say_otherwise() {
    let desk = slugs(&["stag", "hind", "fawn", "reindeer", "moose", "bear", "cub", "sheep", "goat"]);
    for (name, species) in [("hind", "hind"), ("cub", "bear cub")] {
        let pipeline = format!("mod/animals/{name}.toml");
        desk.write(&pipeline, format!("species = '{species}'\n{}", desk.text(&pipeline)));
    }
    let herds = || {
        desk.in_project(&["build"]).succeeded();
        let herd =
            |(name, animal): (&String, &Value)| format!("{name}:{}", animal["life"]["herd"].as_str().unwrap_or("-"));
        Vec::from_iter(desk.roster().as_object().unwrap().iter().map(herd)).join(" ")
    };
    assert_eq!(
        herds(),
        "bear:bear cub:bear fawn:fawn goat:goat hind:fawn moose:- reindeer:reindeer sheep:sheep stag:fawn"
    );
    desk.set("stag", "herds = false");
    desk.set("sheep", "herds_with = 'goat'");
    assert_eq!(herds(), "bear:bear cub:bear fawn:fawn goat:goat hind:fawn moose:- reindeer:reindeer sheep:goat stag:-");
}

/// The first block of this language after `heading` in the manual.
fn from_manual(heading: &str, language: &str) -> String {
    let manual = repository("docs/project.md");
    let block = manual.split_once(heading).unwrap().1.split_once(&format!("```{language}\n")).unwrap().1;
    block.split_once("```").unwrap().0.into()
}

#[test]
fn the_manuals_wolf_howls_at_night_and_the_preview_shows_it() {
    let desk = slugs(&[]);
    desk.write("wolf.glb", dog().glb());
    desk.in_project(&["add", "../wolf.glb"]).succeeded();
    desk.append("mod/animals/wolf.toml", &from_manual("If the download has no howl", "toml"));
    for clip in ["alert", "call"] {
        desk.append(
            "mod/animals/wolf.toml",
            &format!("[[clip]]\nname = '{clip}'\nduration = 2\nmotions = ['howling']\n"),
        );
    }
    let clips = "clips.howl = { when = 'night', says = 'Howling' }\nclips.play_bow = { when = 'alarmed', says = 'Bowing' }\nclips.shake.when = 'never'";
    desk.set("wolf", &format!("count = 2\ntitle = '</script>Grey'\nhabitat = 'meadow'\nawake = 'always'\n{clips}"));
    assert!(desk.in_project(&["build", "--preview"]).succeeded().stdout.contains("2 x wolf"));

    let day = desk.day();
    assert_eq!((&day["errors"], &day["kinds"][0]["title"]), (&json!([]), &json!("</script>Grey")));
    assert!(day["kinds"][0]["left_out"].as_array().unwrap().contains(&json!("shake")));
    let played = day["animals"][0]["played"].as_array().unwrap();
    assert!(played.contains(&json!("alert")) && played.contains(&json!("call")), "{played:?}");
    let (mut howls, mut bows) = (0, 0);
    for wolf in day["animals"].as_array().unwrap() {
        assert!(wolf["track"][0].as_i64().unwrap() > 0, "the meadow is in the east");
        for (sample, numbers) in wolf["track"].as_array().unwrap().chunks(5).enumerate() {
            let hour = (6.0 + sample as f64 / 120.0) % 24.0;
            match wolf["activities"][numbers[4].as_u64().unwrap() as usize].as_str().unwrap() {
                "Howling" if !(6.0..20.0).contains(&hour) => howls += 1,
                "Bowing" if (9.0..17.0).contains(&hour) => bows += 1,
                activity @ ("Howling" | "Bowing" | "Sleeping") => panic!("{activity} at {hour}"),
                _ => {}
            }
        }
    }
    assert!(howls > 50 && bows > 0, "{howls} and {bows}");
}

#[test]
fn the_preview_reports_what_a_script_does_wrong() {
    let desk = slugs(&["slug"]);
    desk.in_project(&["build", "--preview"]).succeeded();
    let (script, first_page) = ("mod/Scripts/wildlife/habits.lua", desk.text("mod/out/_preview/_day.html"));
    desk.in_project(&["build", "--preview"]).succeeded();
    assert!(desk.text("mod/out/_preview/_day.html") == first_page);

    let (sound, step) = (desk.text(script), "function Habits.step(world, animal)");
    let line = sound.lines().position(|line| line == step).unwrap() + 1;
    for (slip, said) in [
        (
            "if world.now.hour < 2 then os.exit() end",
            format!("habits.lua:{line}: attempt to index a nil value (global 'os')"),
        ),
        ("animal.view.handle:pose('dance', 0, 0, 0, 0, 0)", format!("habits.lua:{line}: slug has no clip `dance`")),
        ("while true do end", "would freeze the game".into()),
    ] {
        desk.write(script, sound.replace(step, &format!("{step} {slip}")));
        assert_eq!(desk.in_project(&["build", "--preview"]).said(&[&said]).status, Some(1));
        assert!(desk.day()["errors"].to_string().contains(&said));
    }
    desk.write(script, sound.replace(step, &format!("{step} if")));
    desk.in_project(&["build"]).failed(1, &["error: the game would refuse it", "habits.lua:"]);
    desk.write(script, sound);
    desk.in_project(&["build"]).succeeded();
    assert!(!desk.path("mod/out/_preview/_day.html").exists(), "it shows another package");
}
