//! `foxconv pack`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::modding::Animal;
use crate::support::{Desk, files_in, read_json, unzip};

const MANIFEST: &str = "mod/custom-mod.json";

fn list(value: &Value) -> Vec<&str> {
    value.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

fn files_under(path: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => [(path.into(), fs::read(path).unwrap())].into(),
    }
}

/// A project that holds the slug, and the slug's payload.
fn project() -> (Desk, PathBuf) {
    let desk = Desk::new();
    let slug = desk.convert(Animal::Legless);
    desk.pack(&[&slug], &[]).succeeded();
    (desk, slug)
}

/// A second small animal.
fn snail(desk: &Desk) -> PathBuf {
    desk.run(&["slug.obj", "--name", "snail", "-o", "snail"]).succeeded();
    desk.path("snail")
}

#[test]
fn the_package_holds_what_the_game_reads_and_the_catalogue_entry_describes_it() {
    let desk = Desk::new();
    let fox = desk.convert(Animal::Fox);
    let url = "https://example.org/wolves.skieomod";
    let outcome = desk.pack(&[&fox], &["--author", "Zoë", "--author", "Al", "--download-url", url]).succeeded();
    assert_eq!(outcome.stderr, "");

    let mut packaged = unzip(&desk.package());
    let unpacked: usize = packaged.values().map(Vec::len).sum();
    for (path, bytes) in &packaged {
        assert!(fs::read(desk.path("mod").join(path)).unwrap() == *bytes, "{path}");
        if let Some(name) = path.strip_prefix("Assets/fox/") {
            assert!(fs::read(fox.join(name)).unwrap() == *bytes, "{path}");
        }
    }
    let manifest: Value = serde_json::from_slice(&packaged.remove("custom-mod.json").unwrap()).unwrap();
    assert_eq!(manifest["metadata"]["name"], "Wolves");
    assert_eq!(manifest["metadata"]["authors"], json!(["Zoë", "Al"]));
    assert_eq!(list(&manifest["files"]), Vec::from_iter(packaged.keys()));

    let named = ["eyeballs.png", "fox-eyes.json", "fox-ground.json", "fox.skan", "skin.png", "snow.png"];
    let own = named.map(String::from).into_iter().chain((1..=16).map(|n| format!("snow-coat-{n:02}.png")));
    let mut assets: Vec<_> = own.map(|name| format!("Assets/fox/{name}")).collect();
    assets.extend(["Assets/animals.json", "Assets/pawprint.png"].map(String::from));
    let modules = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/mapmod/starter/wildlife"));
    assets.extend(modules.keys().map(|module| format!("Scripts/wildlife/{module}")));
    assets.sort();
    assert_eq!(list(&manifest["content"]["assets"]), assets);
    let others = list(&manifest["files"]).into_iter().filter(|file| !assets.iter().any(|asset| asset == file));
    assert_eq!(Vec::from_iter(others), ["CREDITS.txt", "Scripts/main.lua"]);
    let credits = fs::read_to_string(fox.join("fox-credits.txt")).unwrap();
    assert!(String::from_utf8_lossy(&packaged["CREDITS.txt"]).contains(credits.trim()));

    let bytes = fs::read(desk.package()).unwrap();
    let sha256: String = Sha256::digest(&bytes).iter().map(|byte| format!("{byte:02x}")).collect();
    let entry = json!({
        "id": "you.wolves", "kind": "mod", "version": "0.1.0", "manifest": manifest,
        "size": bytes.len(), "unpacked_size": unpacked, "sha256": sha256, "download_url": url,
    });
    assert_eq!(read_json(&desk.path("mod/bin/you.wolves-0.1.0.catalogue.json")), entry);
}

#[test]
fn the_bytes_depend_on_neither_the_order_nor_the_folder_nor_a_rerun() {
    let (first, second) = (Desk::new(), Desk::new());
    let slug = first.convert(Animal::Legless);
    let snail = snail(&first);
    first.pack(&[&slug, &snail], &[]).succeeded();
    second.pack(&[&snail.join("snail.skan"), &slug], &[]).succeeded();
    let bytes = fs::read(first.package()).unwrap();
    assert!(bytes == fs::read(second.package()).unwrap());
    let before = files_under(&first.path("mod"));
    first.pack(&[&snail], &[]).succeeded();
    first.run(&["pack", "-o", "mod"]).succeeded();
    assert!(files_under(&first.path("mod")) == before);
}

#[test]
fn the_modders_work_survives_an_update() {
    let (desk, slug) = project();
    let mut manifest = read_json(&desk.path(MANIFEST));
    manifest["metadata"]["name"] = json!("Limaces géantes");
    manifest["metadata"]["version"] = json!("2.0.0-beta.1");
    manifest["workshop"] = json!({ "z": [1, 2.5], "a": true });
    manifest["content"]["note"] = json!("mine");
    manifest["content"]["assets"].as_array_mut().unwrap().push(json!("Assets/slug/notes.txt"));
    // As Notepad may save it.
    desk.write(MANIFEST, format!("\u{feff}{manifest:#}").replace('\n', "\r\n"));
    let own = ["Scripts/main.lua", "Scripts/ai/pack.lua", "Assets/slug/notes.txt", "CREDITS.txt"];
    let unlisted = ["Scripts/main - Copy.lua", "todo.txt"];
    own.iter().chain(&unlisted).for_each(|file| desk.write(&format!("mod/{file}"), "-- mine\n"));
    let pawprint = fs::read(slug.join(read_json(&slug.join("slug-build.json"))["textures"][0].as_str().unwrap()));
    desk.write("mod/Assets/pawprint.png", pawprint.as_ref().unwrap());

    let outcome = desk.pack(&[&snail(&desk)], &[]).succeeded();
    assert!(
        ["added snail", "kept slug", "kept your Scripts/main.lua"].iter().all(|part| outcome.stdout.contains(part)),
        "{}",
        outcome.stdout
    );
    let packaged = unzip(&desk.path("mod/bin/you.wolves-2.0.0-beta.1.skieomod"));
    assert!(own.iter().all(|file| packaged[*file].starts_with(b"-- mine\n")));
    assert!(unlisted.iter().all(|file| !packaged.contains_key(*file)));
    assert!(packaged["Assets/pawprint.png"] == pawprint.unwrap());
    assert!(packaged.contains_key("Assets/slug/slug.skan") && packaged.contains_key("Assets/snail/snail.skan"));

    let updated = read_json(&desk.path(MANIFEST));
    assert!(list(&updated["content"]["assets"]).contains(&"Scripts/ai/pack.lua"));
    manifest["files"] = updated["files"].clone();
    manifest["content"]["assets"] = updated["content"]["assets"].clone();
    assert_eq!(updated.to_string(), manifest.to_string());
}

#[test]
fn files_and_animals_that_are_gone_leave_the_lists() {
    let (desk, _) = project();
    let fox = desk.convert(Animal::Fox);
    desk.pack(&[&fox], &[]).succeeded();
    // What is left is a payload as prepare_fox.py writes it, without eyes.
    for file in ["fox-build.json", "fox-credits.txt", "fox-eyes.json"] {
        fs::remove_file(fox.join(file)).unwrap();
    }
    fs::remove_dir_all(desk.path("mod/Assets/slug")).unwrap();
    let outcome = desk.pack(&[&fox], &[]).succeeded();
    assert!(outcome.stdout.starts_with("updated fox") && outcome.stdout.contains("removed slug"), "{}", outcome.stdout);
    assert!(!desk.path("mod/Assets/fox/fox-eyes.json").exists());
    for file in [MANIFEST, "mod/Assets/animals.json", "mod/CREDITS.txt"] {
        let text = fs::read_to_string(desk.path(file)).unwrap();
        assert!(text.contains("fox") && !text.contains("slug") && !text.contains("fox-eyes"), "{text}");
    }

    let outcome = Desk::new().pack(&[&fox], &[]).succeeded();
    assert!(outcome.stderr.contains("warning: `fox` has no credits"), "{}", outcome.stderr);
}

#[test]
fn an_edited_payload_packs_with_a_warning_unless_the_game_would_refuse_it() {
    let (desk, slug) = project();
    desk.write("slug/slug-credits.txt", "By Ann\n");
    let outcome = desk.pack(&[&slug], &[]).succeeded();
    assert!(outcome.stderr.contains("slug-credits.txt: it differs from the build record"), "{}", outcome.stderr);
    assert!(String::from_utf8_lossy(&unzip(&desk.package())["CREDITS.txt"]).contains("By Ann"));

    let texture = read_json(&slug.join("slug-build.json"))["textures"][0].as_str().unwrap().to_string();
    image::GrayImage::new(8, 8).save(slug.join(&texture)).unwrap();
    desk.pack(&[&slug], &[]).failed(1, &["breaks the game's rules", &texture]);
}

#[test]
fn a_refusal_changes_nothing() {
    let (desk, slug) = project();
    let snail = snail(&desk);
    let refused = |file: &str, edit: &dyn Fn(&str) -> String, parts: &[&str]| {
        let original = fs::read_to_string(desk.path(file)).unwrap();
        desk.write(file, edit(&original));
        let before = files_under(&desk.path("mod"));
        desk.pack(&[&snail], &[]).failed(1, parts);
        assert!(files_under(&desk.path("mod")) == before);
        desk.write(file, original);
    };
    for (from, to, fault) in [
        ("you.wolves", "you.bears", "this is the mod `you.bears`, not `you.wolves`"),
        ("\"runtime\"", ",\"runtime\"", "invalid JSON: key must be a string at line"),
        ("\"runtime\"", "\"files\": [], \"runtime\"", "it repeats the key `files`"),
        ("\"0.1.0\"", "\"1.0\"", "$.metadata.version: must be a version"),
        ("\"CREDITS.txt\"", "\"../slug.obj\"", "`../slug.obj` must be a plain relative path"),
        ("\"CREDITS.txt\"", "\"LICENSE\"", "lists it, but there is no such file"),
        ("\"authors\"", "\"language\": \"English\", \"authors\"", "$.metadata.language: must be a language code"),
        ("\"dependencies\": []", r#""dependencies": [{"id": "you.wolves"}]"#, "nothing can depend on itself"),
        ("\"dependencies\": []", r#""dependencies": [{"id": "a.b", "version": "1.2"}]"#, "three numbers"),
        ("\"CREDITS.txt\"", "7", "must be a path, but is 7"),
    ] {
        refused(MANIFEST, &|text| text.replace(from, to), &["custom-mod.json", fault]);
    }
    refused(MANIFEST, &|_| "[]".into(), &["$: must be an object"]);
    refused("mod/Scripts/main.lua", &|text| format!("\u{feff}{text}"), &["Scripts/main.lua", "byte-order mark"]);
    refused("mod/Scripts/wildlife/land.lua", &|text| format!("\nif then\n{text}"), &["Scripts/wildlife/land.lua:2:"]);
    refused("mod/Assets/animals.json", &|_| "{}".into(), &["animals.json", "move it away"]);
    let outside = |text: &str| text.replace("Assets/slug/slug.skan", "Assets/slug/../../Scripts/main.lua");
    refused("mod/Assets/animals.json", &outside, &["is not a file in Assets/slug/"]);

    desk.pack(&[&slug, &slug], &[]).failed(1, &["a second animal called `slug`"]);
    desk.pack(&[Path::new("slug.obj")], &[]).failed(1, &["slug.obj: not a payload"]);
}

#[test]
fn a_new_project_needs_a_payload_and_a_sound_id() {
    let desk = Desk::new();
    desk.run(&["pack", "slug", "-o", "mod"]).failed(2, &["no mod project here yet", "--id"]);
    desk.pack(&[], &[]).failed(2, &["give a payload"]);
    desk.run(&["pack", "slug", "--id", "Wolves", "-o", "mod"]).failed(2, &["as in `you.wolves`"]);
    desk.pack(&[Path::new("slug")], &[]).failed(1, &["slug: cannot read it"]);
    assert!(!desk.path("mod").exists());
}

#[test]
fn the_modders_own_asset_is_set_aside_and_never_packed() {
    let (desk, slug) = project();
    desk.run(&["slug.obj", "--height", "30", "-o", "slug"]).succeeded();
    desk.pack(&[&slug], &[]).succeeded();
    assert!(!desk.path("mod/_replaced").exists(), "files that pack wrote are simply replaced");

    desk.write("mod/Assets/slug/skin.png", "repainted");
    desk.write("mod/Assets/snail/skin.png", "hand-made");
    desk.pack(&[&slug, &snail(&desk)], &[]).succeeded().said(&["_replaced"]);
    assert_eq!(desk.text("mod/_replaced/Assets/slug/skin.png"), "repainted");
    assert_eq!(desk.text("mod/_replaced/Assets/snail/skin.png"), "hand-made");
    assert!(unzip(&desk.package()).keys().all(|file| !file.contains("_replaced") && !file.starts_with('.')));
}

#[test]
fn unknown_credits_are_warned_of_until_they_are_filled_in() {
    let (desk, slug) = project();
    desk.pack(&[&slug], &[]).succeeded().said(&["the credits of `slug` lack its author and licence"]);
    let filled = desk.text("mod/CREDITS.txt").replace("Author: unknown", "Author: Ann").replace("unknown", "CC0");
    desk.write("mod/CREDITS.txt", &filled);
    assert_eq!(desk.pack(&[&slug], &[]).succeeded().stderr, "");
    assert_eq!(desk.text("mod/CREDITS.txt"), filled);
}

#[test]
fn a_payload_mixed_from_two_runs_is_refused() {
    let (desk, slug) = project();
    desk.run(&["slug.obj", "--height", "30", "-o", "other"]).succeeded();
    fs::copy(desk.path("other/slug.skan"), slug.join("slug.skan")).unwrap();
    desk.pack(&[&slug], &[]).failed(1, &["mixed from two runs", "slug.skan"]);
}

#[test]
fn a_dependency_needs_no_version() {
    let (desk, _) = project();
    desk.write(MANIFEST, desk.text(MANIFEST).replace("\"dependencies\": []", r#""dependencies": [{"id": "a.b"}]"#));
    assert!(desk.pack(&[], &[]).succeeded().stdout.contains("skieomod publish"));
    assert!(String::from_utf8_lossy(&unzip(&desk.package())["custom-mod.json"]).contains("a.b"));
}

#[test]
fn pruning_drops_what_is_not_given_even_in_a_checkout_without_assets() {
    for is_checkout in [false, true] {
        let (desk, slug) = project();
        let snail = snail(&desk);
        desk.pack(&[&slug, &snail], &[]).succeeded();
        if is_checkout {
            fs::remove_dir_all(desk.path("mod/Assets")).unwrap();
            fs::remove_file(desk.path("mod/.foxconv-packed.json")).unwrap();
        }
        assert!(desk.pack(&[&snail], &["--prune"]).succeeded().stdout.contains("removed slug"));
        let package = unzip(&desk.package());
        assert!(package.contains_key("Assets/snail/snail.skan") && !package.keys().any(|path| path.contains("slug")));
        assert!(!desk.path("mod/Assets/slug").exists());
        // Without its ledger, `pack` cannot tell whether the modder wrote in the credits that it removes.
        assert_eq!(desk.path("mod/_replaced").exists(), is_checkout);
    }
}

#[test]
fn colour_variants_share_a_model_and_either_can_go() {
    let (desk, slug) = project();
    desk.write("pale.toml", "source.file = 'slug.obj'\ncoat.bleach = 1");
    desk.run(&["pale.toml", "-o", "pale"]).succeeded();
    let models = || Vec::from_iter(unzip(&desk.package()).into_keys().filter(|path| path.ends_with(".skan")));
    desk.pack(&[&desk.path("pale"), &slug], &["--exact"]).succeeded();
    assert_eq!(models(), ["Assets/pale/pale.skan"]);
    desk.run(&["check", desk.package().to_str().unwrap()]).succeeded();
    fs::remove_dir_all(desk.path("mod/Assets/pale")).unwrap();
    desk.pack(&[], &[]).succeeded();
    assert_eq!(models(), ["Assets/slug/slug.skan"]);
    assert!(unzip(&desk.package())["Assets/slug/slug.skan"] == fs::read(slug.join("slug.skan")).unwrap());
}

#[test]
fn the_starters_modules_are_the_modders_to_change() {
    let (desk, _) = project();
    let (habits, land) = ("mod/Scripts/wildlife/habits.lua", "mod/Scripts/wildlife/land.lua");
    let (edited, original) = (desk.text(habits) + "-- mine\n", desk.text(land));
    desk.write(habits, &edited);
    fs::remove_file(desk.path(land)).unwrap();
    desk.pack(&[], &[]).succeeded();
    assert_eq!((desk.text(habits), desk.text(land)), (edited, original));
}

#[test]
fn packs_at_once_take_turns() {
    let desk = Desk::with("slug.obj", crate::support::animals::SLUG);
    let names = ["a", "b", "c", "d"];
    names.iter().for_each(|name| drop(desk.run(&["slug.obj", "--name", name]).succeeded()));
    let start = |name| desk.command(&["pack", &format!("out/{name}"), "--id", "you.wolves", "-o", "mod"]).output();
    std::thread::scope(|scope| {
        for name in names {
            scope.spawn(move || assert!(start(name).unwrap().status.success()));
        }
    });
    assert_eq!(read_json(&desk.path("mod/Assets/animals.json"))["animals"].as_array().unwrap().len(), names.len());
}

#[test]
fn packing_again_keeps_the_download_address_and_never_loses_an_edit_of_the_roster() {
    let desk = Desk::with("slug.obj", crate::support::animals::SLUG);
    desk.run(&["slug.obj"]).succeeded();
    desk.run(&["pack", "out/slug", "--id", "con.slugs", "-o", "mod", "--download-url", "https://example.org/a"])
        .succeeded();
    let edited = desk.text("mod/Assets/animals.json").replacen("\"reach\": ", "\"reach\": 77", 1);
    desk.write("mod/Assets/animals.json", &edited);
    desk.run(&["pack", "-o", "mod"]).succeeded();
    let entry = read_json(&desk.path("mod/bin/mod-con.slugs-0.1.0.catalogue.json"));
    assert_eq!(entry["download_url"], "https://example.org/a");
    desk.run(&["pack", "out/slug", "-o", "mod"]).succeeded().said(&["_replaced"]);
    assert_eq!(desk.text("mod/_replaced/Assets/animals.json"), edited);
}

/// Makes the project's scripts look like those of an earlier foxconv, which wrote `-- earlier` below each.
fn with_earlier_scripts(desk: &Desk, scripts: &[&str]) {
    let mut ledger = read_json(&desk.path("mod/.foxconv-packed.json"));
    for script in scripts {
        let text = desk.text(&format!("mod/{script}")) + "-- earlier\n";
        ledger["files"][script] =
            json!(Sha256::digest(&text).iter().map(|byte| format!("{byte:02x}")).collect::<String>());
        desk.write(&format!("mod/{script}"), text.replace('\n', "\r\n"));
    }
    desk.write("mod/.foxconv-packed.json", ledger.to_string());
}

#[test]
fn unedited_scripts_are_updated_unless_an_edited_one_needs_them_as_they_are() {
    let (desk, _) = project();
    let [habits, land, maths] = ["habits", "land", "maths"].map(|name| format!("Scripts/wildlife/{name}.lua"));
    let text = |script: &str| desk.text(&format!("mod/{script}"));
    let (todays_land, own_maths) = (text(&land), text(&maths) + "-- mine\n");
    desk.write(&format!("mod/{maths}"), &own_maths);
    with_earlier_scripts(&desk, &[&habits, &land]);
    let (earlier_land, own_habits) = (text(&land), text(&habits) + "-- mine\n");
    desk.write(&format!("mod/{habits}"), &own_habits);
    desk.pack(&[], &[]).succeeded().said(&["none is updated", &habits]);
    assert_eq!((text(&land), text(&habits)), (earlier_land, own_habits));

    fs::remove_file(desk.path(&format!("mod/{habits}"))).unwrap();
    assert!(desk.pack(&[], &[]).succeeded().stdout.contains("updated the scripts"));
    assert_eq!((text(&land), text(&maths)), (todays_land, own_maths));
    assert!(!desk.path("mod/_replaced").exists());
}

#[test]
fn a_package_is_light_and_plays_within_a_millimetre_of_its_payload() {
    let desk = Desk::with("sheep.glb", crate::support::animals::dog().glb());
    desk.run(&["sheep.glb", "-o", "sheep"]).succeeded();
    let pack = |options: &[&str]| {
        let said = desk.pack(&[Path::new("sheep")], options).succeeded().stdout;
        desk.run(&["check", desk.package().to_str().unwrap()]).succeeded();
        (said, desk.package().metadata().unwrap().len(), unzip(&desk.package()))
    };
    let (_, exact_bytes, exact) = pack(&["--exact"]);
    assert!(exact["Assets/sheep/sheep.skan"] == fs::read(desk.path("sheep/sheep.skan")).unwrap());
    let (said, light_bytes, light) = pack(&[]);
    assert!(said.contains("without sniff, pounce, play_bow"), "{said}");
    assert!(light_bytes * 2 < exact_bytes, "{light_bytes} of {exact_bytes}");
    let coats = Vec::from_iter(light.keys().filter_map(|path| path.strip_prefix("Assets/sheep/snow-coat-")));
    assert_eq!(coats, ["04.png", "08.png", "12.png", "16.png"]);

    let first_frames = |model: &[u8], clip: &str| {
        let name = format!("{clip:\0<16}");
        let start = model.windows(16).position(|window| window == name.as_bytes())? + 28;
        Some(Vec::from_iter(
            model[start..start + 24 * 2000].as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)),
        ))
    };
    let [before, after] =
        [&exact, &light].map(|package| first_frames(&package["Assets/sheep/sheep.skan"], "walk").unwrap());
    assert!(before != after && before.iter().zip(&after).all(|(a, b)| (a - b).abs() < 0.1));

    // A clip that a script of the modder's names is in use.
    desk.write("mod/Scripts/tricks.lua", "return { 'play_bow' }");
    desk.pack(&[], &[]).succeeded().said(&["`play_bow`", "give its payload again"]);
    assert!(first_frames(&pack(&[]).2["Assets/sheep/sheep.skan"], "play_bow").is_some());
}
