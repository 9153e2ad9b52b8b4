//! Seeded properties of the whole conversion. `PROPTEST_CASES` asks for more cases.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use crate::support::animals::{dog_mesh, skinned_dog};
use crate::support::images::{png, quarters};
use crate::support::{Desk, Gltf, Mesh};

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
    match foxconv::convert(desk.path("dog.toml"), &foxconv::Options::default()) {
        Ok(conversion) => {
            conversion.write(desk.path("out"))?;
            prop_assert_eq!(foxconv::check(desk.path("out"))?, Vec::<String>::new());
        }
        Err(error) => {
            let message = error.to_string();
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
