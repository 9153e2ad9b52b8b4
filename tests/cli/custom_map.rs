//! `check` and `habitats` on the game's own `custom-map.json`.

use serde_json::{Value, json};

use crate::support::{Desk, Outcome};

const MAP: &str = "valley/custom-map.json";
/// The map is 600 m square about the origin, with a height every 4 m.
const HALF_CM: f64 = 30_000.0;
const SAMPLES: usize = 151;

fn map() -> Value {
    json!({
        "format": { "name": "skieo-map", "version": "1.4.0" }, "id": "you.valley",
        "terrain": {
            "size_meters": [600, 600], "origin_centimeters": [-HALF_CM, -HALF_CM, 0],
            "source": {
                "file": "Terrain/heightmap.r16", "format": "r16le", "vertices": [SAMPLES, SAMPLES],
                "row_order": "north_to_south", "height_scale_meters": 0.025,
            },
        },
        "content": { "assets": ["Vegetation/forest.skxy"] },
        "extensions": { "other.lifts": { "count": 99 } },
    })
}

/// The north (negative Y) is a face of 45 degrees. A wood covers the west, on the face and below it.
fn valley(map: &Value) -> Desk {
    let desk = Desk::with(MAP, map.to_string());
    let row = |row: usize| (160 * 75u16.saturating_sub(row as u16)).to_le_bytes().repeat(SAMPLES);
    desk.write("valley/Terrain/heightmap.r16", Vec::from_iter((0..SAMPLES).flat_map(row)));
    let trees = (0..40).flat_map(|x| (0..120).flat_map(move |y| [-29_800 + 500 * x, -29_800 + 500 * y]));
    let header = [*b"SKXY", 1u32.to_le_bytes(), 4800u32.to_le_bytes()];
    let forest = header.into_iter().chain(trees.map(|cm| (cm as f32).to_le_bytes())).flatten();
    desk.write("valley/Vegetation/forest.skxy", Vec::from_iter(forest));
    desk
}

fn habitats(desk: &Desk, options: &[&str]) -> Outcome {
    desk.run(&[&["habitats", MAP, "--id", "you.wolves"], options].concat())
}

fn with_settings(settings: Value) -> Value {
    let mut map = map();
    map["dependencies"] = json!([{ "id": "you.wolves" }]);
    map["extensions"]["you.wolves"] = settings;
    map
}

#[test]
fn proposed_circles_lie_in_the_wood_and_in_the_open_on_gentle_ground_and_pass_the_check() {
    let desk = valley(&map());
    let outcome = habitats(&desk, &["--homes", "2", "--counts", "wolf=2,deer=5"]).succeeded().said(&["pistes"]);
    let settings = serde_json::from_str::<Value>(&outcome.stdout).unwrap()["extensions"]["you.wolves"].take();
    assert_eq!(settings["counts"], json!({ "wolf": 2, "deer": 5 }));
    let homes = settings["habitats"].as_array().unwrap();
    assert_eq!(homes.len(), 2);
    for home in homes {
        let [forest, meadow] =
            ["forest", "meadow"].map(|side| ["x", "y", "radius"].map(|key| home[side][key].as_f64().unwrap()));
        assert!(forest[0] < -10_300.0 && meadow[0] - meadow[2] > -10_300.0, "{home}");
        assert!([forest, meadow].iter().all(|[_, y, radius]| y - radius >= 0.0 && *radius >= 1000.0), "{home}");
    }
    desk.write(MAP, with_settings(settings).to_string());
    let checked = desk.run(&["check", MAP]).succeeded().stdout;
    assert!(checked.contains("ok (the settings of you.wolves") && checked.contains("crossings need a look"));
}

#[test]
fn rows_that_start_in_the_south_put_the_face_there() {
    let mut flipped = map();
    flipped["terrain"]["source"]["row_order"] = json!("south_to_north");
    let settings: Value = serde_json::from_str(&habitats(&valley(&flipped), &[]).succeeded().stdout).unwrap();
    assert!(settings["extensions"]["you.wolves"]["habitats"][0]["meadow"]["y"].as_i64().unwrap() < 0);
}

#[test]
fn each_fault_of_the_settings_has_its_path() {
    let circle = |x: i32, radius: i32| json!({ "x": x, "y": 0, "radius": radius });
    let home = |forest: Value| json!({ "habitats": [{ "forest": forest, "meadow": circle(0, 500) }] });
    for (settings, fault) in [
        (home(circle(31_000, 500)), "habitats[0].forest: lies off the map, which is x -30000 to 30000"),
        (home(circle(29_900, 500)), "forest: reaches over the edge"),
        (home(circle(0, 50)), "forest.radius"),
        (json!({ "counts": { "wolf": 9, "deer": 9 } }), "18 animals"),
        (json!({ "count": 2, "seed": 0 }), "seed"),
    ] {
        let outcome = Desk::with(MAP, with_settings(settings).to_string()).run(&["check", MAP]);
        assert!(outcome.stdout.contains(fault), "{fault}: {}", outcome.stdout);
        assert_eq!(outcome.status, Some(1));
    }
    let mut unloaded = with_settings(home(circle(0, 500)));
    unloaded["dependencies"] = json!([]);
    assert!(Desk::with(MAP, unloaded.to_string()).run(&["check", MAP]).stdout.contains("not in $.dependencies"));
}

#[test]
fn a_map_that_cannot_be_surveyed_says_why() {
    habitats(&Desk::with(MAP, map().to_string()), &[]).failed(1, &["heightmap.r16", "skieomod build"]);
    let desk = valley(&map());
    habitats(&desk, &["--near", "-40000,0"]).failed(1, &["off the map"]);
    desk.write("valley/Vegetation/forest.skxy", "SKXY");
    habitats(&desk, &[]).failed(1, &["forest.skxy", "not a whole forest"]);
    desk.write("valley/Terrain/heightmap.r16", [0; 10]);
    habitats(&desk, &[]).failed(1, &["heightmap.r16", "151 by 151"]);
    let mut outside = map();
    outside["terrain"]["source"]["file"] = json!("../heightmap.r16");
    habitats(&valley(&outside), &[]).failed(1, &["within the map's folder"]);
}

#[test]
fn a_map_is_held_to_the_version_and_the_animals_of_a_package() {
    let desk = valley(&map());
    desk.pack(&[&desk.convert(crate::modding::Animal::Legless)], &["--mod-version", "0.1.2"]).succeeded();
    let check = |dependency: Value, animal: &str| {
        let mut map = with_settings(json!({ "counts": { animal: 2 } }));
        map["dependencies"] = json!([dependency]);
        desk.write(MAP, map.to_string());
        desk.run(&["check", MAP, "mod/bin/you.wolves-0.1.2.skieomod"])
    };
    for version in ["=0.1.2", "0.1.2", "^0.1.0", ">=0.1.0 <0.2.0", "*"] {
        check(json!({ "id": "you.wolves", "version": version }), "slug").succeeded();
    }
    for (id, version, animal, fault) in [
        ("you.wolves", "0.1.0", "slug", "asks for you.wolves 0.1.0, but the package is version 0.1.2"),
        ("you.wolves", "^0.2.0", "slug", "but the package is version 0.1.2"),
        ("you.wolves", "*", "slugs", "counts.slugs: the package has no such animal; it has slug"),
        ("you.bears", "*", "slug", "lacks `you.wolves`"),
    ] {
        let outcome = check(json!({ "id": id, "version": version }), animal);
        assert!(outcome.status == Some(1) && outcome.stdout.contains(fault), "{}", outcome.stdout);
    }
}

#[test]
fn in_a_project_the_settings_name_its_id_and_version_and_leave_the_counts_to_it() {
    let desk = valley(&map());
    desk.write("foxconv.toml", "mod = { id = 'you.alps', version = '1.2.3' }");
    let settings: Value = serde_json::from_str(&desk.run(&["habitats", MAP]).succeeded().stdout).unwrap();
    assert_eq!(settings["dependencies"], json!([{ "id": "you.alps", "version": "=1.2.3" }]));
    assert_eq!(Vec::from_iter(settings["extensions"]["you.alps"].as_object().unwrap().keys()), ["seed", "habitats"]);
}
