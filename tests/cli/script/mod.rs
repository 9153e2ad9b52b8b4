//! Runs packed mods in Lua 5.4, against the stand-in for the game that `build --preview` uses. `released.lua` is the
//! starter script of 0.1.0, byte for byte.

mod figures;
#[path = "../../../src/mapmod/rehearsal/values.rs"]
mod values;
mod zoo;

use std::fs;

use mlua::{Function, Lua, Table};
use serde_json::{Value, json};

use crate::modding::Animal;
use crate::support::{Desk, Files, read_json, unzip};
use values::to_lua;
use zoo::ZOO;

const RELEASED: &str = include_str!("released.lua");

/// A mod in the stand-in, with the scenarios of `rules.lua` and `lives.lua`, and the figures of `measures.lua`.
struct Stage {
    lua: Lua,
    rules: Table,
    lives: Table,
    measures: Table,
}

impl Stage {
    fn of(package: &Files) -> mlua::Result<Self> {
        let lua = Lua::new();
        macro_rules! module {
            ($folder:literal, $file:literal, $needs:expr) => {
                lua.load(include_str!(concat!($folder, $file))).set_name(concat!("@", $file)).call::<Table>($needs)?
            };
            (game $file:literal, $needs:expr) => {
                module!("../../../src/mapmod/rehearsal/game/", $file, $needs)
            };
        }
        let decode = lua.create_function(|lua, text: String| {
            to_lua(lua, &serde_json::from_str(&text).map_err(mlua::Error::runtime)?)
        })?;
        let (files, twins_files) = (lua.create_table()?, lua.create_table()?);
        for (path, bytes) in package {
            let text = lua.create_string(bytes)?;
            files.set(path.as_str(), &text)?;
            twins_files.set(path.as_str(), text)?;
        }
        for path in ["custom-mod.json", "Assets/animals.json"] {
            twins_files.set(path, String::from_utf8_lossy(&package[path]).replace("you.wolves", "you.others"))?;
        }
        let package = module!(game "package.lua", (files, &decode));
        let twin = module!(game "package.lua", (twins_files, decode));
        let mountain = module!(game "mountain.lua", ());
        let game = module!(game "game.lua", (&mountain, module!(game "entity.lua", &mountain)));
        let harness = module!("", "harness.lua", (game, &mountain, package));
        let needs = (&harness, &mountain, &module!("", "watch.lua", &mountain), &twin);
        let (rules, lives) = (module!("", "rules.lua", needs), module!("", "lives.lua", needs));
        let measures = module!("", "measures.lua", needs);
        Ok(Self { lua, rules, lives, measures })
    }
}

/// What the rule returns, or why it is broken.
fn play(package: &Files, rule: &str) -> Result<String, String> {
    let stage = Stage::of(package).unwrap();
    let result = stage.rules.get::<Function>(rule).unwrap().call::<Option<String>>(());
    result.map(Option::unwrap_or_default).map_err(|error| error.to_string())
}

macro_rules! rules {
    ($($rule:ident)*) => {$(
        #[test]
        fn $rule() {
            play(&ZOO.package, stringify!($rule)).unwrap_or_else(|fault| panic!("{fault}"));
        }
    )*};
}

rules! {
    the_fox_mod_keeps_f7_and_its_entities
    the_state_is_saved_every_30_seconds
    animals_far_below_the_camera_are_seldom_posed
    near_animals_share_a_budget
    a_stampede_asks_little_of_the_game_in_any_frame
    a_stray_pawprint_stops_nobody
    no_animal_is_lifted_by_the_snow
    a_pause_stops_everything_and_a_save_resumes_it
    the_seed_decides_and_the_frame_rate_does_not
    a_habitat_over_the_edge_of_the_map
    the_smallest_habitat
    a_map_sets_counts_by_kind
    missing_or_bad_settings
    a_save_from_before_the_map_changed
    f7_visits_each_animal_and_a_near_one_glances_about
    colour_variants_share_a_model_and_a_herd
    a_herd_keeps_away_from_a_busy_piste_and_crosses_a_quiet_one_together
    deep_snow_slows_an_animal_which_leaps_clear_of_it_and_is_never_buried
    an_animal_lies_down_and_along_the_slope
    prey_keeps_its_distance_from_a_predator
    a_bird_takes_off_before_a_skier_arrives
    an_eagle_soars
}

/// Plays every scenario of `lives.lua`. `clips` are those on which the animal's part in them depends.
fn lives_as_its_kind(mut kind: Value, clips: &[&str]) {
    kind["clips"] = ZOO.clips[kind["name"].as_str().unwrap()].clone();
    // The scenarios fail on any clip that is not listed here, and spread wings are never to be seen on the ground.
    if kind["spread"] == true {
        kind["clips"].as_object_mut().unwrap().retain(|clip, _| ["idle", "fly"].contains(&clip.as_str()));
    }
    let telling = ["walk", "trot", "gallop", "feed", "rest", "fly"].into_iter();
    assert_eq!(Vec::from_iter(telling.filter(|clip| kind["clips"].get(clip).is_some())), clips);
    let stage = Stage::of(&ZOO.package).unwrap();
    let scenarios = stage.lives.pairs::<String, Function>().map(Result::unwrap);
    let fault = |(name, scenario): (String, Function)| {
        Some(format!("{name}: {}", scenario.call::<()>(to_lua(&stage.lua, &kind).unwrap()).err()?))
    };
    let faults = Vec::from_iter(scenarios.filter_map(fault));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

const ON_FOUR_LEGS: &[&str] = &["walk", "trot", "gallop", "feed", "rest"];

#[test]
fn a_grazer() {
    let sheep = json!({ "name": "sheep", "title": "Sheep", "home": "meadow", "awake": 12, "asleep": 2, "herds": true });
    lives_as_its_kind(sheep, ON_FOUR_LEGS);
}

#[test]
fn a_hunter() {
    let fox = json!({
        "name": "fox", "title": "Fox", "home": "forest", "awake": 2, "asleep": 12, "outing": 21, "hunts": true,
    });
    lives_as_its_kind(fox, ON_FOUR_LEGS);
}

#[test]
fn a_hopper() {
    let hare = json!({ "name": "hare", "title": "Hare", "home": "meadow", "awake": 2, "asleep": 12 });
    lives_as_its_kind(hare, &["walk", "gallop", "feed"]);
}

#[test]
fn a_bird() {
    let crow = json!({ "name": "crow", "title": "Crow", "home": "meadow", "awake": 12, "asleep": 2, "flies": true });
    lives_as_its_kind(crow, &["walk", "feed", "fly"]);
}

#[test]
fn a_bird_that_cannot_fold_its_wings() {
    let eagle = json!({
        "name": "eagle", "title": "Eagle", "home": "meadow", "awake": 12, "asleep": 2, "flies": true, "spread": true,
    });
    lives_as_its_kind(eagle, &["fly"]);
}

#[test]
fn a_sitter() {
    lives_as_its_kind(json!({ "name": "slug", "title": "Slug", "home": "meadow", "awake": 12, "asleep": 2 }), &[]);
}

/// A project as 0.1.0 left it: with its script, its list of animals and a slug without snow coats.
fn released_project() -> Desk {
    let desk = Desk::with("mod/Scripts/main.lua", "return function() end");
    let [fox, _] = [Animal::Fox, Animal::Legless].map(|animal| desk.convert(animal));
    desk.write("bare.toml", "snow.coats = 0");
    desk.run(&["slug.obj", "--pipeline", "bare.toml", "-o", "slug"]).succeeded();
    desk.pack(&[&fox, &desk.path("slug")], &[]).succeeded().said(&["`slug` has no snow coats"]);
    let mut roster = read_json(&desk.path("mod/Assets/animals.json"));
    let known = ["name", "model", "textures", "options", "height", "reach", "clips"];
    for animal in roster["animals"].as_array_mut().unwrap() {
        animal.as_object_mut().unwrap().retain(|key, _| known.contains(&key.as_str()));
    }
    desk.write("mod/Assets/animals.json", roster.to_string());
    desk.write("mod/Scripts/main.lua", RELEASED);
    desk
}

#[test]
fn the_stand_in_finds_each_fault_of_the_released_script() {
    let mut package = unzip(&released_project().package());
    package.insert("Scripts/main.lua".into(), RELEASED.into());
    for (rule, fault) in [
        ("the_fox_mod_keeps_f7_and_its_entities", "the map failed to load"),
        ("the_state_is_saved_every_30_seconds", "saved 2"),
        ("animals_far_below_the_camera_are_seldom_posed", "times a second from 500 m"),
        ("near_animals_share_a_budget", "poses take"),
        ("a_stray_pawprint_stops_nobody", "froze: a callback is cancelled"),
        ("no_animal_is_lifted_by_the_snow", "slug is lifted"),
    ] {
        let found = play(&package, rule).unwrap_err();
        assert!(found.contains(fault), "{rule}: {found}");
    }
}

#[test]
fn a_released_mod_works_when_packed_again_and_gets_the_new_script_unless_it_was_edited() {
    let desk = released_project();
    let edited = format!("{RELEASED}-- mine\n");
    desk.write("mod/Scripts/main.lua", &edited);
    desk.run(&["pack", "-o", "mod"]).succeeded();
    let package = unzip(&desk.package());
    assert!(package["Scripts/main.lua"] == edited.as_bytes());
    assert_eq!(package.keys().filter(|path| path.starts_with("Scripts/")).count(), 1);
    play(&package, "animals_roam_at_home").unwrap();

    desk.write("mod/Scripts/main.lua", RELEASED.replace('\n', "\r\n"));
    assert!(desk.run(&["pack", "-o", "mod"]).succeeded().stdout.contains("updated the scripts"));
    assert_eq!(read_json(&desk.path("mod/Assets/animals.json"))["animals"][0]["traits"]["feeds"], "hunt");
    play(&unzip(&desk.package()), "no_animal_is_lifted_by_the_snow").unwrap();
}

#[test]
fn clips_are_chosen_by_name_when_there_is_no_ground_rig() {
    let desk = Desk::new();
    let payload = desk.convert(Animal::Fox);
    let model = fs::read(payload.join("fox.skan")).unwrap();
    for file in ["fox-ground.json", "fox-build.json"] {
        fs::remove_file(payload.join(file)).unwrap();
    }
    // Of the fox's clips, only pounce and shake do not loop.
    let cases: [(&[(&str, &str)], &str); 3] = [
        (
            &[("idle", "survey"), ("walk", "walk_slow"), ("feed", "eating")],
            "eating sniff survey trot walk_slow, roaming",
        ),
        (&[("walk", "a"), ("trot", "b"), ("feed", "death"), ("sniff", "c"), ("shake", "peck")], "idle peck, still"),
        (&[("idle", "take"), ("walk", "a"), ("trot", "swim"), ("feed", "b"), ("sniff", "c")], "swim take, roaming"),
    ];
    for (renames, expected) in cases {
        let mut renamed = model.clone();
        for (from, to) in renames {
            let [from, to] = [from, to].map(|name| format!("{name:\0<16}").into_bytes());
            for at in model.windows(16).enumerate().filter(|(_, window)| *window == from).map(|(at, _)| at) {
                renamed[at..at + 16].copy_from_slice(&to);
            }
        }
        fs::write(payload.join("fox.skan"), renamed).unwrap();
        desk.pack(&[&payload], &[]).succeeded();
        assert_eq!(play(&unzip(&desk.package()), "repertoire").unwrap(), expected);
    }
}
