//! One animal of each way of life, made from numbers, and a mod of them all.

use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::bodies::{bird, lump, statue};
use crate::support::animals::{SLUG, dog};
use crate::support::{Desk, FOX, Files, Gltf, Mesh, Vec3, read_json, turn, unzip};

pub struct Zoo {
    pub package: Files,
    /// The clips of each animal's build record, by its name.
    pub clips: Value,
}

pub static ZOO: LazyLock<Zoo> = LazyLock::new(|| {
    let desk = Desk::with("slug.obj", SLUG);
    desk.write("sheep.glb", dog().glb());
    desk.write("hare.glb", statue(&lump(), 0.015).glb());
    desk.write("crow.glb", winged(true).glb());
    desk.write("eagle.glb", winged(false).glb());
    let light = "texture.size = 64\nsnow.coats = 4\n";
    let facing = "orient.forward = '+z'\n";
    let animals = [
        ("sheep", "sheep.glb", light.to_string()),
        ("black_sheep", "sheep.glb", format!("{light}coat.darken = 1")),
        ("hare", "hare.glb", format!("{facing}snow.coats = 0")),
        ("crow", "crow.glb", format!("{light}{facing}")),
        ("eagle", "eagle.glb", format!("{light}{facing}rig.wings = false")),
        ("slug", "slug.obj", light.into()),
        ("fox", FOX, light.into()),
    ];
    let mut clips = json!({});
    for (name, input, pipeline) in &animals {
        desk.write("pipeline.toml", pipeline);
        desk.run(&[input, "--pipeline", "pipeline.toml", "--name", name, "-o", name]).succeeded();
        clips[name] = read_json(&desk.path(&format!("{name}/{name}-build.json")))["clips"].take();
    }
    desk.pack(&animals.each_ref().map(|animal| animal.0.as_ref()), &[]).succeeded();
    Zoo { package: unzip(&desk.package()), clips }
});

/// A bird with a take of flight. Its wings are folded in its other take, or else it only glides.
fn winged(folds: bool) -> Gltf {
    let mut gltf = statue(&bird(0.0), 0.008);
    let wings = [1.0f32, -1.0].map(|side| {
        let [near, far] = [0.0, 0.3 * side];
        let wing = gltf.add("Wing", &Mesh::block([near.min(far), -0.005, -0.04], [near.max(far), 0.005, 0.04]));
        gltf.node(wing)["translation"] = json!([0.06 * side, 0.27, 0.05]);
        let rest = turn(Vec3::y(), if folds { 88.0 * side } else { 0.0 });
        gltf.node(wing)["rotation"] = json!(rest);
        (wing, side, rest)
    });
    gltf.take("Idle");
    for (wing, side, rest) in wings {
        let stirred = turn(Vec3::y(), if folds { 84.0 } else { 4.0 } * side);
        gltf.keys(wing, "rotation", &[0.0, 1.0, 2.0], &[rest, stirred, rest]);
    }
    gltf.take("Flying");
    for (wing, side, _) in wings {
        gltf.keys(wing, "rotation", &[0.0, 0.25, 0.5], &[30.0, -30.0, 30.0].map(|up| turn(Vec3::z(), up * side)));
    }
    gltf
}
