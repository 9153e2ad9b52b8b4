//! `foxconv habitats`, and the rules of a map declaration.

use serde_json::{Value, json};

use crate::support::{Desk, Outcome};

/// In metres: least x and z, then most.
fn bounds([x0, z0, x1, z1]: [i64; 4]) -> Value {
    json!({ "start_x_mm": x0 * 1000, "start_z_mm": z0 * 1000, "end_x_mm": x1 * 1000, "end_z_mm": z1 * 1000 })
}

fn zone(id: &str, priority: i64, metres: [i64; 4]) -> Value {
    json!({ "id": id, "priority": priority, "bounds": bounds(metres), "population": [] })
}

fn road(metres: &[[i64; 2]]) -> Value {
    let points: Vec<_> = metres.iter().map(|point| point.map(|m| m * 1000)).collect();
    json!({ "operation": "road", "parameters": { "points_mm": points, "width_mm": 6000, "anything": null } })
}

/// Pines to the west, a pasture to the east, and a run between them.
fn valley() -> Value {
    let mut run = zone("run", 1, [-10, 0, 10, 60]);
    run["generator"] = road(&[[0, 0], [0, 60]]);
    json!({
        "kind": "map", "id": "me:valley", "climate": "me:cold", "library": "me:alps", "cell_mm": 1000,
        "bounds": bounds([-50, 0, 90, 60]),
        "anchors": [{ "id": "gate", "position_mm": [0, 0, 0] }],
        "spawn_anchor": "gate",
        "zones": [zone("pines", 0, [-50, 0, 0, 60]), zone("pasture", 0, [0, 0, 90, 60]), run],
    })
}

fn run_on(text: impl AsRef<[u8]>, [forest, meadow, piste]: [&str; 3], options: &[&str]) -> Outcome {
    let desk = Desk::new();
    desk.write("valley.json", text);
    let zones = ["--forest", forest, "--meadow", meadow, "--piste", piste];
    desk.run(&[&["habitats", "valley.json", "--id", "you.wolves"], &zones[..], options].concat())
}

fn run(map: &Value) -> Outcome {
    run_on(map.to_string(), ["pines", "pasture", "run"], &[])
}

fn habitat(outcome: Outcome) -> Value {
    serde_json::from_str::<Value>(&outcome.succeeded().stdout).unwrap()["extensions"]["you.wolves"]["habitats"][0]
        .take()
}

fn banks(habitat: &Value) -> [[i64; 2]; 2] {
    [0, 1].map(|bank| ["x", "y"].map(|axis| habitat["crossing"][bank][axis].as_i64().unwrap()))
}

#[test]
fn prints_the_settings_in_centimetres() {
    let text = format!("\u{feff}{:#}", valley()).replace("1000,", "1000.0,");
    let options = ["--count", "3", "--seed", "77", "--mod-version", "1.2.3"];
    let outcome = run_on(text, ["pines", "pasture", "run"], &options).succeeded();
    assert_eq!(outcome.stderr, "");
    let habitat = json!({
        "forest": { "x": -3000, "y": 3000, "radius": 2000 },
        "meadow": { "x": 4500, "y": 3000, "radius": 3000 },
        "crossing": [{ "x": -500, "y": 3000 }, { "x": 500, "y": 3000 }],
    });
    let expected = json!({
        "dependencies": [{ "id": "you.wolves", "version": "=1.2.3" }],
        "extensions": { "you.wolves": { "count": 3, "seed": 77, "habitats": [habitat] } },
    });
    assert_eq!(serde_json::from_str::<Value>(&outcome.stdout).unwrap(), expected);
}

#[test]
fn the_forest_side_comes_first_whichever_way_the_road_runs() {
    let mut map = valley();
    let base = road(&[[0, 60], [0, 60], [0, 0]]);
    map["zones"][2]["generator"] = json!({ "operation": "scatter", "parameters": { "base": base } });
    assert_eq!(banks(&habitat(run(&map))), [[-500, 3000], [500, 3000]]);
    let swapped = run_on(map.to_string(), ["pasture", "pines", "run"], &[]);
    assert_eq!(banks(&habitat(swapped)), [[500, 3000], [-500, 3000]]);
    let same_side = run_on(map.to_string(), ["pines", "pines", "run"], &[]).succeeded();
    assert!(same_side.stderr.contains("may lie on the same side"), "{}", same_side.stderr);
}

#[test]
fn circles_and_banks_keep_clear_of_other_zones_and_stay_on_the_map() {
    let mut map = valley();
    map["zones"][0]["bounds"] = bounds([-500, -500, 0, 500]);
    let more = [zone("pond", 2, [4, 20, 90, 60]), zone("bedrock", -1, [-50, 0, 90, 60])];
    map["zones"].as_array_mut().unwrap().extend(more);
    let habitat = habitat(run(&map));
    assert_eq!(habitat["forest"], json!({ "x": -3000, "y": 3000, "radius": 2000 }));
    assert_eq!(habitat["meadow"], json!({ "x": 4500, "y": 1000, "radius": 1000 }));
    assert!(banks(&habitat)[1][1] < 2000, "{habitat}");
}

#[test]
fn no_bank_lands_on_the_next_leg_of_a_hairpin() {
    let mut map = valley();
    map["zones"][2]["generator"] = road(&[[-4, 0], [-4, 40], [0, 40], [0, 20], [4, 20], [4, 60]]);
    let [forest, meadow] = banks(&habitat(run(&map)));
    // The three legs touch, so the road can be crossed only below or above them.
    assert!(forest[0] + 1000 == meadow[0] && !(1600..4400).contains(&forest[1]), "{forest:?} {meadow:?}");
}

#[test]
fn zones_that_cannot_serve_are_named() {
    let map = valley().to_string();
    run_on(&map, ["pine", "pasture", "run"], &[]).failed(1, &["valley.json: unknown zone `pine`", "mean `pines`?"]);
    run_on(&map, ["pines", "pasture", "pines"], &[]).failed(1, &["zone `pines` has no road", "with a road: run"]);
    run_on(&map, ["pines", "pasture", "run"], &["--count", "17"]).failed(2, &["--count"]);

    let mut map = valley();
    map["zones"][2]["bounds"] = bounds([-49, 0, 10, 60]);
    run(&map).failed(1, &["zone `pines` has no room"]);
    map = valley();
    map["zones"][2]["generator"] = road(&[[-9, 1], [9, 1]]);
    run(&map).failed(1, &["no place with room for a bank on each side"]);
}

#[test]
fn other_files_are_told_apart() {
    let zones = ["pines", "pasture", "run"];
    run_on(r#"{"format": {"name": "skieo-map"}}"#, zones, &[]).failed(2, &["custom-map.json has no zones"]);
    run_on("{\n  kind", zones, &[]).failed(1, &["invalid JSON", "line 2"]);
    run_on(b"{\"caf\xe9\": 1}", zones, &[]).failed(1, &["not UTF-8"]);
    run_on("[]", zones, &[]).failed(1, &["$: must be an object"]);
}

#[test]
fn each_fault_of_a_declaration_has_its_path() {
    let many = |item: fn(String) -> Value| (0..4097).map(|n| item(format!("n{n}"))).collect::<Value>();
    let gate = json!({ "id": "gate" });
    let points = "/zones/2/generator/parameters/points_mm";
    let cases = [
        ("/kind", json!("mod"), "$.kind: must be \"map\", but is \"mod\""),
        ("/id", json!("valley"), "$.id: must be an id"),
        ("/climate", json!("me:Cold"), "$.climate: must be an id"),
        ("/library", json!(format!("{}:a", "a".repeat(33))), "$.library: must be an id"),
        ("/cell_mm", json!(0), "$.cell_mm: must be a whole number from 1 to 2147483647"),
        ("/cell_mm", json!(2147483648u32), "$.cell_mm: must be a whole number"),
        ("/bounds/end_z_mm", json!(0), "$.bounds.end_z_mm: must be more than start_z_mm (0)"),
        ("/bounds/start_x_mm", json!(-49500), "$.bounds.start_x_mm: must be a multiple of cell_mm (1000)"),
        ("/bounds/start_x_mm", json!(-1e300), "$.bounds.start_x_mm: must be a whole number"),
        ("/anchors", json!([]), "$.anchors: must be a list of 1 to 4096"),
        ("/anchors", many(|id| json!({ "id": id })), "$.anchors: must be a list of 1 to 4096, but is a list of 4097"),
        ("/anchors", json!([gate, gate]), "$.anchors[1].id: must be unique"),
        ("/spawn_anchor", json!("Gate"), "$.spawn_anchor: must be a name"),
        ("/spawn_anchor", json!("door"), "$.spawn_anchor: must be the id of one of $.anchors"),
        ("/zones", many(|id| zone(&id, 0, [0, 0, 1, 1])), "$.zones: must be a list of 1 to 4096"),
        ("/zones/1", json!(3), "$.zones[1]: must be an object"),
        ("/zones/1/id", json!("pines"), "$.zones[1].id: must be unique"),
        ("/zones/1/priority", json!(0.5), "$.zones[1].priority: must be a whole number"),
        ("/zones/2/bounds/end_x_mm", json!(10001), "$.zones[2].bounds.end_x_mm: must be a multiple"),
        ("/zones/1/bounds/end_z_mm", json!(59000), "none covers x 10000 to 90000, z 59000 to 60000 mm"),
        ("/zones/0/bounds/start_z_mm", json!(2000), "$.zones: must cover the whole map"),
        ("/zones/2/priority", json!(0), "$.zones[2].bounds: overlaps zone `pines`, of the same priority"),
        ("/zones/0/population", json!([{ "anchors": ["gate", "den"] }]), "$.zones[0].population[0].anchors[1]: must"),
        (points, json!([[0, 0]]), "$.zones[2].generator.parameters.points_mm: must be a list of 2 or more"),
        (points, json!([[0, 0], [0, 0]]), "points_mm: must hold two different points"),
        (points, json!([[0, 0], [1, 2, 3]]), "points_mm[1]: must be a list of 2,"),
        ("/zones/2/generator/parameters/width_mm", json!(0), "parameters.width_mm: must be a whole number from 1"),
    ];
    for (pointer, value, fault) in cases {
        let mut map = valley();
        *map.pointer_mut(pointer).unwrap() = value;
        run(&map).failed(1, &["valley.json: not a valid map declaration", fault]);
    }
    let missing = ["kind", "id", "climate", "library", "cell_mm", "bounds", "anchors", "spawn_anchor", "zones"];
    run(&json!({})).failed(1, &missing.map(|key| format!("$.{key}: must be")).each_ref().map(String::as_str));
}
