//! Rigs found from the shape, and generated clips.

use serde_json::{Value, json};

use crate::fox::{GUESSED, PLANTED};
use crate::support::animals::{BACK, DOG, HIPS, NOSE, SLUG, STANDARD_CLIPS, all_clips, dog, dog_distance, skinned_dog};
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, assert_near, turn, vec3};

pub fn number(value: &Value) -> f32 {
    value.as_f64().unwrap() as f32
}

fn point(value: &Value) -> Vec3 {
    vec3(number(&value[0]), number(&value[1]), number(&value[2]))
}

/// Mean X and Y, and lowest Z.
pub fn sole_centre(paw: &Value, pose: &[Vec3]) -> Vec3 {
    let sole: Vec<Vec3> = paw["sole"].as_array().unwrap().iter().map(|i| pose[number(i) as usize - 1]).collect();
    (sole.iter().sum::<Vec3>() / sole.len() as f32).xy().push(sole.iter().map(|p| p.z).fold(f32::MAX, f32::min))
}

/// Where the game puts a paw, from its rest, at `q` of its own cycle.
fn target(gait: &Value, q: f32) -> Vec3 {
    let [stride, stance, lift] = ["stride", "stance", "lift"].map(|key| number(&gait[key]));
    if q < stance {
        return vec3(stride * (stance / 2.0 - q), 0.0, 0.0);
    }
    let t = (q - stance) / (1.0 - stance);
    let forward = stance * (3.0 * t * t - 2.0 * t * t * t - 0.5) - (1.0 - stance) * t * (1.0 - t) * (1.0 - 2.0 * t);
    vec3(stride * forward, 0.0, 16.0 * lift * t * t * (1.0 - t) * (1.0 - t))
}

/// The worst paw's slide over the ground in strides, and its mean distance from the game's target in leg heights.
pub fn slide_and_drift(payload: &Payload, clip: &str) -> (f32, f32) {
    let ground = payload.json("-ground.json");
    let (gait, mut slide, mut drift) = (&ground["clips"][clip], 0.0_f32, 0.0_f32);
    let poses: Vec<_> = (0..64).map(|step| payload.clip(clip).at(step as f32 / 64.0)).collect();
    for (paw, offset) in ground["paws"].as_array().unwrap().iter().zip(gait["offsets"].as_array().unwrap()) {
        let spacing = vec3(1.0, ground.get("paw_spacing").map_or(1.0, number), 0.0);
        let (mut least, mut most, mut distance) = (f32::MAX, f32::MIN, 0.0);
        for (step, pose) in poses.iter().enumerate() {
            let (centre, q) = (sole_centre(paw, pose), (step as f32 / 64.0 + number(offset)).fract());
            distance += (centre - point(&paw["rest"]).component_mul(&spacing) - target(gait, q)).norm() / 64.0;
            if q < number(&gait["stance"]) {
                let over_ground = centre.x / number(&gait["stride"]) + q;
                (least, most) = (least.min(over_ground), most.max(over_ground));
            }
        }
        (slide, drift) = (slide.max(most - least), drift.max(distance / number(&ground["leg_height_cm"])));
    }
    (slide, drift)
}

#[track_caller]
fn assert_planted(payload: &Payload, case: &str) {
    assert_eq!(payload.clip_names()[..9], STANDARD_CLIPS, "{case}");
    for gait in ["walk", "trot", "bound"].into_iter().filter(|gait| payload.record["clips"][gait]["adapt"] == 1) {
        let (slide, drift) = slide_and_drift(payload, gait);
        assert!(slide <= 0.03 && drift <= 0.04, "{case}: {gait} slides {slide} and drifts {drift}");
    }
    let ground = payload.json("-ground.json");
    for (clip, paw) in ["idle", "sniff", "feed", "shake"].iter().flat_map(|clip| (0..4).map(move |paw| (clip, paw))) {
        let centres = Vec::from_iter(payload.clip(clip).frames.iter().map(|f| sole_centre(&ground["paws"][paw], f)));
        let strays = centres.iter().map(|centre| (centre - centres[0].xy().push(0.0)).norm()).fold(0.0, f32::max);
        assert!(strays < 0.02 * number(&ground["leg_height_cm"]), "{case}: in {clip}, paw {paw} strays {strays} cm");
    }
}

#[test]
fn a_statue_gets_the_nine_clips_with_its_paws_planted() {
    let dog = Desk::with("dog.glb", dog().glb()).payload(&["dog.glb"]);
    assert_planted(&dog, "dog");
    assert_eq!(dog.clip_names(), all_clips());
    assert!(["idle", "walk", "trot", "bound"].iter().all(|clip| dog.record["clips"][clip]["adapt"] == 1));
    // It keeps its size, and is not mirrored: glTF's +X is the animal's left.
    assert_near(dog.placed(NOSE), vec3(54.0, 0.0, 56.0), 4.0);
    for (paw, [x, _, z]) in dog.json("-ground.json")["paws"].as_array().unwrap().iter().zip(HIPS) {
        assert_near(point(&paw["rest"]), dog.placed([x, 0.0, z + 0.015]), 2.0);
    }
    let nose = dog.vertex_at(NOSE);
    let is_down = Vec::from_iter(dog.clip("feed").frames.iter().map(|frame| frame[nose].z < 10.0));
    assert!(is_down[0] && !is_down[is_down.len() / 2], "it bites, and then looks up");
    let looping = Vec::from_iter(dog.clips.iter().filter(|clip| !clip.looping).map(|clip| &clip.name));
    assert_eq!(looping, ["pounce", "shake", "lie_down", "call"]);
    let nose_height = |clip: &str| dog.clip(clip).frames[0][nose].z;
    assert!(nose_height("sleep") < 0.6 * nose_height("rest") && nose_height("alert") > nose_height("idle"));
}

#[test]
fn so_does_one_that_is_turned_rescaled_and_moved() {
    for (axis, degrees, scale) in [(Vec3::y(), 180.0, 250.0), (Vec3::y(), 37.0, 0.01), (Vec3::x(), 90.0, 1.5)] {
        let (mut gltf, case) = (dog(), format!("turned {degrees} degrees"));
        let (rotation, shift) = (turn(axis, degrees), vec3(3.0, -2.0, 1.0) * scale);
        *gltf.node(0) =
            json!({"mesh": 0, "rotation": rotation, "scale": [scale, scale, scale], "translation": shift.as_slice()});
        let dog = Desk::with("dog.glb", gltf.glb()).following("dog.glb", "snow.coats = 0");
        assert_planted(&dog, &case);
        let turned = nalgebra::UnitQuaternion::new_normalize(rotation.into());
        let nose = dog.placed(turned * NOSE * scale + shift);
        assert!(nose.normalize().dot(&vec3(54.0, 0.0, 56.0).normalize()) > 0.995, "{case}: the nose is at {nose:?}");
    }
}

#[test]
fn the_fox_can_have_planted_paws_with_its_own_rig_or_one_that_is_found() {
    assert_planted(&PLANTED, "declared");
    assert_planted(&GUESSED, "found");
}

#[test]
fn a_rigged_animal_keeps_its_takes_and_gains_the_rest() {
    let mut gltf = skinned_dog(&DOG);
    // The walk has no name, so only its motion tells what it is.
    gltf.idle("Idle").walk("Take 001");
    let dog = Desk::with("dog.glb", gltf.glb()).following("dog.glb", "snow.coats = 0");
    assert_eq!(dog.clip_names(), all_clips());
    let takes = ["idle", "walk", "trot"].map(|clip| dog.record["clips"][clip]["takes"].clone());
    assert_eq!(takes, [json!([0]), json!([1]), Value::Null]);
    // A paw sweeps 2 * 38 * sin(18 degrees) cm in 65% of the cycle.
    let stride = number(&dog.json("-ground.json")["clips"]["walk"]["stride"]);
    assert!((stride - 36.0).abs() < 4.0, "{stride}");
    assert!(slide_and_drift(&dog, "walk").1 < 0.02, "{:?}", slide_and_drift(&dog, "walk"));
}

#[test]
fn a_legless_animal_says_why_it_does_not_walk() {
    let desk = Desk::with("slug.obj", SLUG);
    desk.run(&["slug.obj"]).succeeded().said(&["warning: no ground rig", "not a standing quadruped: ", "[ground."]);
    let slug = Payload::read(&desk.path("out/slug"));
    assert_eq!((slug.clip_names(), slug.json("-ground.json")), (vec!["idle"], Value::Null));
    desk.write("legs.toml", "ground.enabled = true");
    desk.run(&["slug.obj", "--pipeline", "legs.toml"]).failed(1, &["legs.toml:1", "it cannot have a ground rig"]);
}

#[test]
fn height_is_one_uniform_scale_to_the_back_at_the_shoulders() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.write("dog.toml", "source.file = 'dog.glb'\nsnow.coats = 0\norient.height = 30");
    let (small, large) = (desk.payload(&["dog.toml"]), desk.payload(&["dog.toml", "--height", "90"]));
    let back = large.placed([0.0, BACK, 0.15]).z;
    assert!((back - 90.0).abs() < 4.0, "{back}");
    assert_near(large.bounds().1, small.bounds().1 * 3.0, 0.01);
    assert_planted(&large, "90 cm");
}

#[test]
fn any_size_walks_with_its_true_stride_and_a_period_to_match() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.write("dog.toml", "source.file = 'dog.glb'\nsnow.coats = 0");
    let [mouse, dog, giant] = ["5", "50", "200"].map(|height| desk.payload(&["dog.toml", "--height", height]));
    let walk = |payload: &Payload, key: &str| number(&payload.record["clips"]["walk"][key]);
    let trot = |payload: &Payload, key: &str| number(&payload.record["clips"]["trot"][key]);
    assert_eq!([&mouse, &dog, &giant].map(|payload| walk(payload, "adapt")), [0.0, 1.0, 1.0]);
    assert_eq!((walk(&giant, "stride"), trot(&giant, "adapt")), (150.0, 0.0), "only the walk is shortened to fit");
    assert!((trot(&giant, "stride") / trot(&dog, "stride") - 4.0).abs() < 0.01 && walk(&mouse, "stride") < 10.0);
    assert!([&mouse, &giant].iter().all(|payload| walk(payload, "slide") < 0.02));
    assert!((giant.clip("trot").seconds / dog.clip("trot").seconds - 2.0).abs() < 0.01);
    let ground = giant.json("-ground.json");
    assert_eq!((number(&ground["clips"]["trot"]["stride"]), number(&ground["leg_height_cm"])), (150.0, 99.0));
}

#[test]
fn a_print_steps_off_the_plinth_that_it_is_one_piece_with() {
    let plinth = |point: Vec3| ((point + Vec3::y() * 0.04).abs() - vec3(0.22, 0.05, 0.5)).max();
    let outside = dog_distance();
    let mesh = Mesh::implicit(vec3(0.3, 0.8, 0.7), 0.025, |point| outside(point).min(plinth(point)));
    let dog = Desk::with("dog.glb", Gltf::of(&mesh).glb()).following("dog.glb", "snow.coats = 0");
    assert!(dog.warnings("parts.keep").contains("ground or plinth"));
    assert!(dog.bounds().1.y < 15.0, "{:?}", dog.bounds());
    assert_planted(&dog, "print");
}

#[test]
fn a_sitting_animal_is_given_no_legs_but_comes_alive() {
    // Squashed until the rump is all but on the ground.
    let sunk = |point: Vec3| vec3(point.x, point.y / (0.65 + 1.9 * point.z).clamp(0.2, 1.0), point.z);
    let outside = dog_distance();
    let mesh = Mesh::implicit(vec3(0.15, 0.8, 0.65), 0.015, |point| outside(sunk(point)));
    let dog = Desk::with("dog.glb", Gltf::of(&mesh).glb()).following("dog.glb", "snow.coats = 0");
    assert!(dog.warnings("ground.enabled").contains("sitting"), "{}", dog.record["warnings"]);
    assert_eq!(dog.clip_names(), ["idle"]);
    let (first, lowest) = (&dog.clips[0].frames[0], dog.vertex_at([0.075, 0.0, 0.2]));
    let farthest = |vertex: usize| {
        dog.clips[0].frames.iter().map(|frame| (frame[vertex] - first[vertex]).norm()).fold(0.0, f32::max)
    };
    assert!(farthest(dog.vertex_at(NOSE)) > 3.0 && farthest(lowest) < 0.2, "it must look about, and stay put");
}

#[test]
fn a_gait_must_loop_and_a_paw_ramp_must_run_down() {
    let desk = Desk::with("dog.glb", dog().glb());
    for (text, cause) in
        [("clip = [{ name = 'walk', loop = false }]", "must loop"), ("ground.paw_ramp = [2, 8]", "upward")]
    {
        desk.write("mine.toml", text);
        desk.run(&["dog.glb", "--pipeline", "mine.toml"]).failed(1, &["mine.toml:1", cause]);
    }
}
