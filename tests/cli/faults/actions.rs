//! Each clip is named by what its take does, and is whole.

use serde_json::{Value, json};

use super::guess;
use crate::support::animals::{DOG, HEAD, ROOT, TAIL, skinned_dog};
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, assert_same, turn};

fn takes_of<'a>(payload: &'a Payload, clip: &str) -> &'a Value {
    &payload.record["clips"][clip]["takes"]
}

/// Keys 20 times a second.
fn key(gltf: &mut Gltf, node: usize, axis: Vec3, seconds: usize, degrees: impl Fn(f32) -> f32) {
    let times = Vec::from_iter((0..=20 * seconds).map(|key| key as f32 / 20.0));
    gltf.keys(node, "rotation", &times, &Vec::from_iter(times.iter().map(|&time| turn(axis, degrees(time)))));
}

fn wave(cycles: f32) -> f32 {
    libm::sinf(std::f32::consts::TAU * cycles)
}

const LEGS: [(usize, f32); 4] = [(5, 0.0), (6, 0.5), (7, 0.25), (8, 0.75)];

#[test]
fn a_walk_is_the_walk_in_any_language_or_none() {
    for [idle, walk] in [["Reposo", "Caminar"], ["Покой", "Ходьба"], ["Take 001", "Take 002"], ["rigAction", "Kävely"]]
    {
        let mut gltf = skinned_dog(&DOG);
        gltf.idle(idle).walk(walk);
        let payload = guess(&gltf);
        assert_eq!([takes_of(&payload, "idle"), takes_of(&payload, "walk")], [&json!([0]), &json!([1])], "{walk}");
    }
}

#[test]
fn one_long_timeline_is_cut_into_its_actions() {
    let mut gltf = skinned_dog(&DOG);
    gltf.take("Take 001");
    key(&mut gltf, TAIL, Vec3::y(), 9, |time| if time < 3.0 { 20.0 * wave(time) } else { 0.0 });
    for (leg, offset) in LEGS {
        key(
            &mut gltf,
            leg,
            Vec3::x(),
            9,
            |time| if (3.0..6.0).contains(&time) { 18.0 * wave(time + offset) } else { 0.0 },
        );
    }
    key(&mut gltf, HEAD, Vec3::x(), 9, |time| if time > 6.0 { 20.0 + 20.0 * wave(time - 0.25) } else { 0.0 });
    let payload = guess(&gltf);
    let span = |clip: &str| ["from", "to"].map(|end| payload.record["clips"][clip][end].as_f64().unwrap());
    let [walk, idle, nod] = ["walk", "idle", "idle_2"].map(span);
    assert!(walk[0] >= 3.0 && walk[1] <= 6.0 && (walk[1] - walk[0] - 1.0).abs() < 0.05, "{walk:?}");
    assert!(idle[1] <= 3.0 && nod[0] >= 6.0, "{idle:?} {nod:?}");

    let desk = Desk::with("a.glb", gltf.glb());
    desk.run(&["init", "a.glb", "-o", "a.toml"]).succeeded();
    assert_same(&desk.payload(&["a.toml"]).for_the_game(), &desk.payload(&["a.glb"]).for_the_game(), "init");
}

#[test]
fn an_action_that_is_split_by_object_is_joined() {
    let mut gltf = skinned_dog(&DOG);
    for (leg, offset) in LEGS {
        let name = format!("Leg.{}", ["L", "R", "Back.L", "Back.R"][leg - 5]);
        gltf.take(&format!("{name}Action"));
        gltf.json["nodes"][leg]["name"] = name.into();
        key(&mut gltf, leg, Vec3::x(), 1, |time| 18.0 * wave(time + offset));
    }
    gltf.take("Nod");
    key(&mut gltf, HEAD, Vec3::x(), 1, |time| 10.0 * wave(time));
    let payload = guess(&gltf);
    assert_eq!([takes_of(&payload, "walk"), takes_of(&payload, "nod")], [&json!([0, 1, 2, 3]), &json!([4])]);
}

#[test]
fn a_bind_pose_in_the_first_frame_is_left_out() {
    let mut gltf = skinned_dog(&DOG);
    gltf.idle("Idle").take("Eat");
    key(&mut gltf, HEAD, Vec3::x(), 2, |time| if time == 0.0 { 0.0 } else { 60.0 + 4.0 * wave(time) });
    let payload = guess(&gltf);
    assert!((payload.record["clips"]["feed"]["from"].as_f64().unwrap() - 0.05).abs() < 1e-6);
}

#[test]
fn a_bind_pose_before_a_quick_gait_is_left_out() {
    let mut gltf = skinned_dog(&DOG);
    gltf.idle("Idle").take("Take 001");
    for (leg, offset) in LEGS {
        let swing = |time: f32| 25.0 * wave((time - 0.05) / 0.95 + offset);
        key(&mut gltf, leg, Vec3::x(), 1, |time| if time == 0.0 { 0.0 } else { swing(time) });
    }
    let payload = guess(&gltf);
    assert!((payload.record["clips"]["walk"]["from"].as_f64().unwrap() - 0.05).abs() < 1e-6);
}

#[test]
fn a_take_that_stands_the_animal_on_end_is_dropped() {
    let mut gltf = skinned_dog(&DOG);
    gltf.idle("Idle");
    for name in ["Take 001", "Dead"] {
        gltf.take(name);
        key(&mut gltf, ROOT, Vec3::x(), 1, |time| -90.0 + wave(time));
    }
    let payload = guess(&gltf);
    let own = Vec::from_iter(payload.clip_names().into_iter().filter(|clip| takes_of(&payload, clip).is_array()));
    assert_eq!(own, ["idle", "dead"]);
}

#[test]
fn an_unnamed_wing_beat_is_fly() {
    let mut gltf = Gltf::of(&Mesh::lathe(8, 8, |t| (0.06 * wave(t / 2.0), 0.4 * t - 0.2)));
    let wings = [[0.0, 0.5], [-0.5, 0.0]]
        .map(|[from, to]| gltf.add("Wing", &Mesh::block([from, 0.0, -0.06], [to, 0.01, 0.06])));
    gltf.take("Take 001");
    for (wing, side) in wings.into_iter().zip([1.0, -1.0]) {
        key(&mut gltf, wing, Vec3::z(), 1, |time| side * 40.0 * wave(time));
    }
    let payload = Desk::with("gull.glb", gltf.glb()).following("gull.glb", "orient = { forward = '+z', up = '+y' }");
    assert_eq!(takes_of(&payload, "fly"), &json!([0]));
    assert!(!takes_of(&payload, "idle").is_array());
}
