//! Faults that other converters have had, each judged on the converted payload.

mod actions;
mod copies;
mod files;
mod looks;
mod loose;
mod motion_files;
mod names;
mod own_files;
mod repairs;
mod scenery;
mod shapes;
mod skins;
mod takes;

use crate::support::animals::DOG;
use crate::support::{Desk, Gltf, Payload, Vec3};

/// Leaves nothing of the placement to guess: a metre is 100 cm, and the origin stays.
const AS_IT_LIES: &str = "orient = { forward = '+z', up = '+y', origin = [0, 0, 0], scale = 100 }\n\
                          ground.enabled = false\nsnow.coats = 0\n";

#[track_caller]
fn convert(gltf: &Gltf, keys: &str) -> Payload {
    Desk::with("a.glb", gltf.glb()).following("a.glb", &format!("{AS_IT_LIES}{keys}"))
}

/// Turns off the thinning that nobody would see, for a test that counts triangles.
const WHOLE: &str = "fit.vertices = 12000\n";

/// With every guess left to foxconv.
#[track_caller]
fn guess(gltf: &Gltf) -> Payload {
    Desk::with("a.glb", gltf.glb()).following("a.glb", "snow.coats = 0")
}

/// Asserts where the vertex that rests at the source point `from` has gone, in the last frame of a clip.
#[track_caller]
fn assert_ends_at(payload: &Payload, clip: &str, from: impl Into<Vec3>, to: impl Into<Vec3>) {
    let last = payload.clip(clip).frames.last().unwrap();
    crate::support::assert_near(last[payload.vertex_at(from)], payload.placed(to), 0.05);
}

/// A pipeline's lines for a clip that plays these takes once, as they are.
fn once(name: &str, takes: &str) -> String {
    format!("[[clip]]\nname = '{name}'\ntakes = {takes}\nloop = false\nin_place = false\n")
}

/// Asserts that the payload is the dog and nothing else, on its four legs.
#[track_caller]
fn assert_is_the_dog(payload: &Payload, case: &str) {
    let source: Vec<Vec3> = DOG.positions.iter().map(|&point| payload.placed(point)).collect();
    let size = (payload.placed([1.0, 0.0, 0.0]) - payload.placed([0.0; 3])).norm();
    let is_stray = |point: &&Vec3| source.iter().all(|own| (own - *point).norm() > 0.04 * size);
    assert_eq!(payload.positions.iter().filter(is_stray).count(), 0, "{case}: vertices that are not the dog's");
    let is_lost = |point: &&Vec3| payload.nearest(&payload.positions, **point).2 > 0.03 * size;
    assert_eq!(source.iter().step_by(9).filter(is_lost).count(), 0, "{case}: points of the dog that are lost");
    assert!(!payload.json("-ground.json").is_null(), "{case}: it has no ground rig");
}
