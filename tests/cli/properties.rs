//! Seeded properties of the whole conversion. `PROPTEST_CASES` asks for more cases.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::animals::{dog_mesh, skinned_dog};
use crate::support::images::{png, quarters};
use crate::support::{Desk, FOX, Gltf, Mesh, repository};

const NUMBERS: [f64; 11] = [0.0, 1.0, 2.0, 3.0, 7.0, -1.0, 0.5, 1e-30, 1e-6, 1e6, 1e30];

fn config(cases: u32) -> Config {
    let cases = if std::env::var_os("PROPTEST_CASES").is_some() { Config::default().cases } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 30, ..Config::default() }
}

/// A coarse dog with a skin, two takes and a textured pack on its back.
static DOG: LazyLock<Gltf> = LazyLock::new(|| {
    let mut gltf = skinned_dog(&dog_mesh(0.05));
    let pack = gltf.add("Pack", &Mesh::cube());
    gltf.node(pack)["translation"] = json!([-0.05, 0.5, -0.05]);
    gltf.node(pack)["scale"] = json!([0.1, 0.1, 0.1]);
    gltf.node(pack)["rotation"] = json!([0, 0, 0, 1]);
    gltf.wrap(pack, &png(quarters(16, 16)));
    gltf.idle("Idle").walk("Walk");
    gltf
});

/// What converts must pass `check`, and what does not must say what to do.
fn converts_or_explains(glb: &[u8], pipeline: &str) -> Result<(), TestCaseError> {
    let desk = Desk::with("dog.glb", glb);
    desk.write("dog.toml", format!("source.file = 'dog.glb'\ntexture.size = 64\n{pipeline}"));
    follows_or_explains(&desk)
}

fn follows_or_explains(desk: &Desk) -> Result<(), TestCaseError> {
    match foxconv::convert(desk.path("dog.toml"), &foxconv::Options::default()) {
        Ok(conversion) => {
            conversion.write(desk.path("out"))?;
            prop_assert_eq!(foxconv::check(desk.path("out"))?, Vec::<String>::new());
        }
        Err(error) => {
            let message = error.to_string();
            prop_assert!(!message.contains("please report"), "{}", message);
            prop_assert!(message.contains("dog.") && message.contains("help: "), "{}", message);
        }
    }
    Ok(())
}

/// Some of these lines, each with values that suit the dog.
fn pipelines() -> impl Strategy<Value = Vec<String>> {
    let line = |text: &'static str, values: std::ops::Range<f32>| {
        values.prop_map(|value| text.replace("@@", &format!("{value:.0}")).replace('@', &format!("{value:.2}"))).boxed()
    };
    let lines = vec![
        line("orient.height = @", 20.0..110.0),
        line("orient.forward = [@, 0, 1]", -0.2..0.2),
        line("orient.origin = [0, 0, @]", -0.1..0.1),
        line("orient.up = [@, 1, 0]", -0.05..0.05),
        line("orient.mirror = true", 0.0..1.0),
        line("orient.pose = { take = 'Walk', at = @ }", 0.0..1.0),
        line("fit.vertices = @@", 250.0..1500.0),
        line("fit.tolerance = @", 0.02..20.0),
        line("fit.megabytes = @", 2.5..5.0),
        line("texture.rebake = true", 0.0..1.0),
        line("snow.coats = @@", 2.0..16.0),
        line("snow.shell_above = @", -10.0..90.0),
        line("snow.height_ramp = [@, 30]", 0.0..60.0),
        line("ground.sole_height = @", 0.5..8.0),
        line("ground.paw_ramp = [@, 2]", 2.0..20.0),
        line("ground.paw_spacing = @", 0.6..1.0),
        line("anatomy.front_l_lower = [@, -7, 18]", 10.0..30.0),
        line("anatomy.rear_r = [-20, 7, @]", 30.0..45.0),
        line("anatomy.rear_l_paw = [@, -7, 0]", -24.0..-16.0),
        line("anatomy.tail_mid = [@, 0, 40]", -50.0..-35.0),
        line("anatomy.nose = [54, 0, @]", 45.0..60.0),
        line("anatomy.neck = [25, 0, @]", 30.0..70.0),
        line("clips = { generate = false, other_takes = false }", 0.0..1.0),
        line("[[clip]]\nname = 'cut'\ntakes = [1, 0]\nfrom = @\nloop = true", 0.0..1.9),
        line("[[clip]]\nname = 'trot'\nframes = @@\ngait.stance = 0.2", 2.0..40.0),
        line("[[clip]]\nname = 'walk'\ntakes = [1]\nduration = 2\ngait = { stride = @, lift = 3 }", 30.0..60.0),
        line("[[clip]]\nname = 'feed'\nnose_height = @", 0.0..5.0),
        line("[[clip]]\nname = 'bound'\ngait.relative_stride = @", 0.1..10.0),
        line("[[clip]]\nname = 'roll'\nduration = 1\nmotions = ['roll']\n[motion.roll]\nbody.x.swing = @", 0.0..360.0),
    ];
    lines.prop_flat_map(|lines| subsequence(lines, 1..8))
}

fn numbers_in(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Number(_) => vec![json],
        Value::Array(items) => items.iter_mut().flat_map(numbers_in).collect(),
        Value::Object(members) => members.values_mut().flat_map(numbers_in).collect(),
        _ => Vec::new(),
    }
}

fn replace_a_number(json: &mut Value, at: Index, number: f64) {
    let mut numbers = numbers_in(json);
    if !numbers.is_empty() {
        // Whole numbers stay integers, or an index would never get past the parser.
        **at.get_mut(&mut numbers) =
            if number.fract() == 0.0 && number < 1e9 { json!(number as i64) } else { json!(number) };
    }
}

/// Writes `number` over some of the floats of one accessor, so that small ones are hit as often as large ones.
fn spoil(gltf: &mut Gltf, accessor: Index, start: Index, count: usize, number: f32) {
    let accessors = gltf.json["accessors"].as_array().unwrap().iter().filter(|one| one["componentType"] == 5126);
    let view =
        &gltf.json["bufferViews"][accessor.get(&Vec::from_iter(accessors))["bufferView"].as_u64().unwrap() as usize];
    let [offset, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap() as usize);
    let words = gltf.bin[offset..offset + length].as_chunks_mut::<4>().0;
    words.iter_mut().skip(start.index(length / 4)).take(count).for_each(|word| *word = number.to_le_bytes());
}

/// What `init` writes for the dog and for the fox, with every guess pinned, and the download that each names.
static WRITTEN: LazyLock<[(Value, Vec<u8>); 2]> = LazyLock::new(|| {
    [("dog.glb", DOG.glb()), ("dog.zip", std::fs::read(FOX).unwrap())].map(|(file, bytes)| {
        let text = Desk::with(file, &bytes).run(&["init", file]).succeeded().stdout;
        // JSON has no infinity.
        let mut keys: Value =
            toml::from_str(&text.replace("\n# ", "\n").replace("inf,", "1e9,").replace("inf]", "1e9]")).unwrap();
        keys["texture"]["size"] = json!(64);
        keys["snow"]["coats"] = json!(2);
        (keys, bytes)
    })
});

/// The JSON pointer and the schema of each value that `keys` has, or could have within its tables.
fn leaves<'a>(schema: &'a Value, keys: &Value, at: &str) -> Vec<(String, &'a Value)> {
    let below = |schema, keys, step: &str| leaves(schema, keys, &format!("{at}/{step}"));
    match (schema["properties"].as_object(), keys) {
        (Some(known), _) => known.iter().flat_map(|(name, schema)| below(schema, &keys[name], name)).collect(),
        (_, Value::Object(named)) => {
            named.iter().flat_map(|(name, keys)| below(&schema["additionalProperties"], keys, name)).collect()
        }
        (_, Value::Array(items)) if !items.is_empty() => {
            items.iter().enumerate().flat_map(|(i, keys)| below(&schema["items"], keys, &i.to_string())).collect()
        }
        _ => vec![(at.into(), schema)],
    }
}

/// A value of the key's type: at the ends of its range, near the `old` one, or far off.
fn wild_value(schema: &Value, old: &Value, choice: Index) -> Value {
    match schema["type"].as_str() {
        Some("boolean") => json!(old != true),
        Some(kind @ ("number" | "integer")) => {
            let near = old.as_f64().into_iter().flat_map(|old| [-old, 0.5 * old, 3.0 * old, old - 0.07, old + 0.3]);
            let ends = ["minimum", "maximum"].into_iter().filter_map(|end| schema[end].as_f64());
            let number = *choice.get(&Vec::from_iter(near.chain(ends).chain([0.0, 1e-30, 1e-4, -1.0, 1e6, -1e11])));
            if kind == "integer" { json!(number as i64) } else { json!(number) }
        }
        Some("array") => {
            let count = schema["minItems"].as_u64().unwrap_or(1) as usize;
            json!(vec![wild_value(&schema["items"], &Value::Null, choice); count])
        }
        _ => choice.get(&[json!(""), json!("*"), json!("head"), json!("walk"), json!("-y"), json!(0)]).clone(),
    }
}

fn set(keys: &mut Value, pointer: &str, value: Value) {
    let slot = pointer.split('/').skip(1).try_fold(keys, |keys, step| match step.parse::<usize>() {
        Ok(index) => keys.get_mut(index),
        Err(_) => Some(keys.as_object_mut()?.entry(step).or_insert(json!({}))),
    });
    slot.into_iter().for_each(|slot| *slot = value.clone());
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn no_value_of_any_key_panics(animal in 0..4usize, changes in prop::collection::vec(any::<[Index; 3]>(), 1..3)) {
        let schema: Value = serde_json::from_str(&repository("docs/pipeline.schema.json"))?;
        let (written, download) = &WRITTEN[animal / 3];
        let desk = Desk::with(written["source"]["file"].as_str().unwrap(), download);
        let (mut keys, leaves) = (written.clone(), leaves(&schema, written, ""));
        // Each table gets its turn, however many keys the others have.
        let table_of = |pointer: &str| pointer.split('/').nth(1).unwrap().to_owned();
        let tables = ["joints", "joints", "joints", "clip", "clip", "clip", "rig", "rig", "orient", "orient", "ground", "motion"];
        let tables = Vec::from_iter(schema["properties"].as_object().unwrap().keys().map(String::as_str).chain(tables));
        for [table, leaf, choice] in changes {
            let within = Vec::from_iter(leaves.iter().filter(|(pointer, _)| table_of(pointer) == *table.get(&tables)));
            if !within.is_empty() {
                let (pointer, schema) = leaf.get(&within);
                let value = wild_value(schema, written.pointer(pointer).unwrap_or(&Value::Null), choice);
                println!("{pointer} = {value}");
                set(&mut keys, pointer, value);
            }
        }
        keys["source"]["file"] = written["source"]["file"].clone();
        desk.write("dog.toml", toml::to_string(&keys)?);
        follows_or_explains(&desk)?;
    }
}

proptest! {
    #![proptest_config(config(20))]

    #[test]
    fn a_sensible_pipeline_gives_a_payload_that_passes_check(lines in pipelines()) {
        let desk = Desk::with("dog.glb", DOG.glb());
        desk.write("dog.toml", format!("source.file = 'dog.glb'\ntexture.size = 64\n{}", lines.join("\n")));
        foxconv::convert(desk.path("dog.toml"), &foxconv::Options::default())?.write(desk.path("out"))?;
        prop_assert_eq!(foxconv::check(desk.path("out"))?, Vec::<String>::new());
    }

    #[test]
    fn a_wild_pipeline_is_refused_or_passes_check(lines in pipelines(), at: Index, number in select(&NUMBERS[..])) {
        let mut keys: Value = toml::from_str(&lines.join("\n"))?;
        replace_a_number(&mut keys, at, number);
        // Inline tables, and none for `texture`, since `converts_or_explains` sets a key of that.
        let lines = toml::Table::try_from(keys)?.into_iter().filter(|(key, _)| key != "texture");
        converts_or_explains(&DOG.glb(), &String::from_iter(lines.map(|(key, value)| format!("{key} = {value}\n"))))?;
    }

    #[test]
    fn a_model_with_spoiled_data_never_panics(
        spoils in prop::collection::vec((any::<(Index, Index)>(), select(&[1, 4, 30, 3000][..]), select(&NUMBERS[..])), 1..4),
    ) {
        let mut gltf = DOG.clone();
        for ((accessor, start), count, number) in spoils {
            spoil(&mut gltf, accessor, start, count, number as f32);
        }
        converts_or_explains(&gltf.glb(), "snow.coats = 2")?;
    }

    #[test]
    fn a_model_with_a_spoiled_structure_never_panics(
        list in select(&["nodes", "nodes", "meshes", "skins", "animations", "accessors"][..]),
        at: Index,
        number in select(&NUMBERS[..]),
    ) {
        let mut gltf = DOG.clone();
        replace_a_number(&mut gltf.json[list], at, number);
        converts_or_explains(&gltf.glb(), "snow.coats = 2")?;
    }
}
