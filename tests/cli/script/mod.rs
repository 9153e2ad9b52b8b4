//! Runs the packed starter script in Lua 5.4, against the stand-in for the game in `game.lua`.

use std::fs;
use std::path::Path;

use mlua::{Function, IntoLua, Lua, Table};
use serde_json::{Value, json};

use crate::modding::Animal;
use crate::support::{Desk, read_json, unzip};

const FOR_ANY_ANIMAL: [&str; 8] = [
    "ten_minutes",
    "the_seed_decides_and_the_frame_rate_does_not",
    "a_habitat_over_the_edge_of_the_map",
    "the_smallest_habitat",
    "missing_or_bad_settings",
    "a_save_from_before_the_map_changed",
    "other_mods_hold_the_entities_and_the_key",
    "f7_visits_each_animal_and_far_ones_cost_less",
];

fn to_lua(lua: &Lua, value: &Value) -> mlua::Result<mlua::Value> {
    let table = lua.create_table()?;
    match value {
        Value::Null => return Err(mlua::Error::runtime("JSON for the game may not hold null")),
        Value::Bool(flag) => return flag.into_lua(lua),
        Value::Number(n) => return n.as_i64().map_or_else(|| n.as_f64().into_lua(lua), |whole| whole.into_lua(lua)),
        Value::String(text) => return text.as_str().into_lua(lua),
        Value::Array(items) => items.iter().try_for_each(|item| table.push(to_lua(lua, item)?))?,
        Value::Object(map) => map.iter().try_for_each(|(key, item)| table.set(key.as_str(), to_lua(lua, item)?))?,
    }
    table.into_lua(lua)
}

/// Packs the payloads and plays scenarios of `scenarios.lua`. Gives what each returned.
fn play(payloads: &[&Path], expect: &Value, scenarios: &[&str]) -> Vec<String> {
    let desk = Desk::new();
    desk.pack(payloads, &[]).succeeded();
    let lua = Lua::new();
    let load = || -> mlua::Result<Table> {
        let files = lua.create_table()?;
        for (path, bytes) in unzip(&desk.package()) {
            files.set(path, lua.create_string(bytes)?)?;
        }
        let decode = lua.create_function(|lua, text: String| {
            to_lua(lua, &serde_json::from_str(&text).map_err(mlua::Error::runtime)?)
        })?;
        let game: Table = lua.load(include_str!("game.lua")).set_name("@game.lua").call((files, decode))?;
        lua.load(include_str!("scenarios.lua")).set_name("@scenarios.lua").call((game, to_lua(&lua, expect)?))
    };
    let all = load().unwrap();
    let play = |name: &&str| match all.get::<Function>(*name).unwrap().call::<Option<String>>(()) {
        Ok(result) => result.unwrap_or_default(),
        Err(error) => panic!("{name}: {error}"),
    };
    scenarios.iter().map(play).collect()
}

/// Plays every scenario that suits the animal.
fn lives_well(animal: Animal, legs: bool) {
    let desk = Desk::new();
    let payload = desk.convert(animal);
    let record = read_json(&payload.join(format!("{}-build.json", animal.name())));
    let clips = record["clips"].as_object().unwrap().iter();
    let expect = json!({
        "legs": legs,
        "eyes": payload.join(format!("{}-eyes.json", animal.name())).exists(),
        "coats": payload.join("snow-coat-01.png").exists(),
        "adapt": clips.filter_map(|(name, clip)| Some((name, clip.get("adapt")?.clone()))).collect::<Value>(),
    });
    let gait: &[&str] = if legs { &["a_gait_advances_by_distance"] } else { &[] };
    play(&[&payload], &expect, &[&FOR_ANY_ANIMAL, gait].concat());
}

#[test]
fn the_fox() {
    lives_well(Animal::Fox, true);
}

#[test]
fn an_animal_with_generated_gaits() {
    lives_well(Animal::Generated, true);
}

#[test]
fn a_legless_animal() {
    lives_well(Animal::Legless, false);
}

#[test]
fn several_kinds_share_a_mod() {
    let desk = Desk::new();
    let payloads = [Animal::Fox, Animal::Legless].map(|animal| desk.convert(animal));
    play(&[&payloads[0], &payloads[1]], &json!({ "kinds": 2 }), &["every_kind_appears"]);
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
        (&[("idle", "survey"), ("walk", "walk_slow"), ("feed", "eating")], "eating survey walk_slow, roaming"),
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
        assert_eq!(play(&[&payload], &json!({}), &["repertoire"]), [expected]);
    }
}
