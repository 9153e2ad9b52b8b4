//! Planted takes, motions laid over clips, and keys that would do nothing.

use serde_json::json;

use crate::support::animals::{DOG, NOSE, ROOT, dog, skinned_dog};
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, assert_near, vec3};
use crate::walking::{number, slide_and_drift, sole_centre};

fn following(gltf: &Gltf, pipeline: &str) -> Payload {
    Desk::with("dog.glb", gltf.glb())
        .following("dog.glb", &format!("snow.coats = 0\nclips.generate = false\n{pipeline}"))
}

fn lowest(points: &[Vec3]) -> f32 {
    points.iter().map(|point| point.z).fold(f32::MAX, f32::min)
}

fn lowest_nose(dog: &Payload, clip: &str) -> f32 {
    lowest(&Vec::from_iter(dog.clip(clip).frames.iter().map(|frame| frame[dog.vertex_at(NOSE)])))
}

/// A dog whose body lurches, so that its paws slide.
fn lurching() -> Gltf {
    let mut gltf = skinned_dog(&DOG);
    let lurches = [0.0, 0.025, 0.0, -0.025, 0.0].map(|ahead| [0.0, 0.0, ahead]);
    gltf.idle("Idle").walk("Walk").keys(ROOT, "translation", &[0.0, 0.25, 0.5, 0.75, 1.0], &lurches);
    gltf
}

#[test]
fn a_take_is_planted_by_its_legs_alone_unless_that_is_switched_off() {
    let planted = following(&lurching(), "");
    let free = following(&lurching(), "clip = [{ name = 'walk', takes = ['Walk'], planted = false }]");
    assert!(slide_and_drift(&planted, "walk").0 < 0.02 && slide_and_drift(&free, "walk").0 > 0.06);
    let told = |dog: &Payload| ["planted", "adapt"].map(|key| dog.record["clips"]["walk"][key].clone());
    assert_eq!((told(&planted), told(&free)), ([json!(true), json!(1)], [json!(null), json!(0)]));
    let nose = |dog: &Payload| dog.clip("walk").at(0.25)[dog.vertex_at(NOSE)];
    assert_near(nose(&planted), nose(&free), 0.5);
}

#[test]
fn an_animal_that_moves_by_morphs_alone_is_planted_too() {
    let mut gltf = dog();
    let shuffle = DOG.positions.iter().map(|point| [0.0, 0.0, 0.06 * (1.0 - point.y / 0.3).max(0.0)]);
    let target = gltf.floats(&Vec::from_iter(shuffle));
    gltf.json["meshes"][0]["primitives"][0]["targets"] = json!([{"POSITION": target}]);
    gltf.take("Idle").keys(0, "weights", &[0.0, 1.0, 2.0], &[[0.0], [1.0], [0.0]]);
    let dog = following(&gltf, "");
    let paw = &dog.json("-ground.json")["paws"][0];
    assert_eq!(dog.record["clips"]["idle"]["takes"], json!([0]));
    assert_near(sole_centre(paw, &dog.clip("idle").at(0.5)), sole_centre(paw, &dog.clip("idle").at(0.0)), 0.2);
}

#[test]
fn motions_and_a_nose_height_are_laid_over_a_take_or_a_gait() {
    let clips = "clip = [{ name = 'graze', takes = ['Idle'], nose_height = 0.1 }, { name = 'trot', nose_height = 0.5 },
        { name = 'nod', takes = ['Idle'], motions = ['down'] }, { name = 'idle', takes = ['Idle'] }]\nmotion.down.neck.y.hold = 30";
    let dog = following(&lurching(), clips);
    let [idle, nod, trot, graze] = ["idle", "nod", "trot", "graze"].map(|clip| lowest_nose(&dog, clip));
    assert!(
        idle > 50.0 && (30.0..45.0).contains(&nod) && (18.0..28.0).contains(&trot) && graze < 10.0,
        "{idle} {nod} {trot} {graze}"
    );
    let sways = dog.clip("graze").frames.iter().map(|frame| frame[dog.vertex_at(NOSE)].y.abs());
    assert!(sways.fold(0.0, f32::max) > 3.0, "the take's own look about is lost");
}

#[test]
fn a_take_that_sleeps_in_the_air_is_let_down() {
    let mut gltf = skinned_dog(&DOG);
    gltf.idle("Idle").take("Sleep").keys(
        ROOT,
        "translation",
        &[0.0, 1.0, 2.0],
        &[[0.0, 0.2, 0.0], [0.0, 0.21, 0.0], [0.0, 0.2, 0.0]],
    );
    assert!(following(&gltf, "").clip("sleep").frames.iter().all(|frame| lowest(frame) < 0.01));
    assert!(
        lowest(
            &following(&gltf, "clip = [{ name = 'sleep', takes = ['Sleep'], lying = false }]").clip("sleep").frames[0]
        ) > 19.0
    );
}

#[test]
fn a_standard_clip_with_its_own_motions_keeps_its_duration_and_planting_and_a_paw_turns() {
    let plain = following(&dog(), "clip = [{ name = 'idle' }]");
    let own = following(
        &dog(),
        "clip = [{ name = 'idle', motions = ['m'] }]\n[motion.m]\nbody.up.hold = -0.1\nfront_l_paw.y.swing = 60",
    );
    assert_eq!(own.clip("idle").seconds, plain.clip("idle").seconds);
    let (paws, pose) = (own.json("-ground.json")["paws"].take(), own.clip("idle").at(0.25));
    assert!((0..4).all(|paw| (sole_centre(&paws[paw], &pose).x - number(&paws[paw]["rest"][0])).abs() < 0.3));
    let heel = |paw: usize| {
        paws[paw]["sole"].as_array().unwrap().iter().map(|i| pose[number(i) as usize - 1].z).fold(0.0, f32::max)
    };
    assert!(heel(0) > heel(1) + 3.0, "{} {}", heel(0), heel(1));
}

#[test]
fn a_key_that_does_nothing_is_named() {
    for (key, pipeline) in [
        ("motion.m", "motion.m.head.y.hold = 5"),
        (
            "motion.m.rear_l.y",
            "clip = [{ name = 'a', duration = 1, planted = true, motions = ['m'] }]\nmotion.m.rear_l.y.hold = 5",
        ),
        ("clip.gait.relative_stride", "clip = [{ name = 'walk', gait = { stride = 40, relative_stride = 2 } }]"),
        ("ground.paw_spacing", "ground = { enabled = false, paw_spacing = 0.8 }"),
        ("eyes", "eyes.yaw_limit = 30"),
    ] {
        assert!(following(&dog(), pipeline).warnings(key).contains("has no effect"), "{key}");
    }
}

#[test]
fn declaring_a_joint_says_that_the_automatic_rig_is_gone() {
    let (desk, joint) = (Desk::with("dog.glb", dog().glb()), "rig.joints = [{ name = 'neck', pivot = [20, 0, 45] }]\n");
    desk.write("mine.toml", joint);
    desk.run(&["dog.glb", "--pipeline", "mine.toml"])
        .failed(1, &["mine.toml:1", "replaces the whole automatic rig", "[joints]"]);
    let bound = following(&dog(), &format!("{joint}rig.region = [{{ chain = ['neck'], along = 'x', ramps = [] }}]"));
    assert!(bound.warnings("ground.legs").contains("lost its ground rig"));
}

#[test]
fn a_clip_that_harms_the_skin_is_named_with_its_cure() {
    let clips = "clip = [{ name = 'wring', duration = 1, planted = true, motions = ['m'] }]\n[motion.m]\nhead.up.hold = 1\nfront_l_paw.y.hold = 175\nfront_r_paw.y.hold = 175";
    let dog = following(&dog(), clips);
    assert!(
        dog.warnings("joints.head").contains("in `wring` the skin tears") && dog.warnings("joints").contains("gentler"),
        "{}",
        dog.record["warnings"]
    );
}

#[test]
fn a_model_of_boxes_moves_as_rigid_pieces() {
    let mut gltf = Gltf::of(&Mesh::block([-0.15, 0.38, -0.35], [0.15, 0.65, 0.35]));
    gltf.add("Head", &Mesh::block([-0.1, 0.52, 0.34], [0.1, 0.75, 0.58]));
    for [x, z] in [[-0.13, 0.2], [0.04, 0.2], [-0.13, -0.3], [0.04, -0.3]] {
        gltf.add("Leg", &Mesh::block([x, 0.0, z], [x + 0.09, 0.4, z + 0.09]));
    }
    let toy = following(&gltf, "orient.forward = '+z'\nclip = [{ name = 'walk' }, { name = 'sniff' }]");
    for frame in toy.clips.iter().flat_map(|clip| &clip.frames) {
        let change = |a: usize, b: usize| (frame[a] - frame[b]).norm() - (toy.positions[a] - toy.positions[b]).norm();
        assert!(toy.triangles.iter().all(|&[a, b, c]| change(a, b).abs().max(change(b, c).abs()) < 0.05));
    }
    assert!(slide_and_drift(&toy, "walk").0 < 0.02);
}

#[test]
fn the_species_decides_the_size_unless_the_pipeline_does() {
    let desk = Desk::with("Moose.glb", dog().glb());
    let back = |pipeline: &str| {
        desk.following("Moose.glb", &format!("snow.coats = 0\nclips.generate = false\n{pipeline}"))
            .placed(vec3(0.0, 0.53, 0.15))
            .z
    };
    assert!((170.0..210.0).contains(&back("")) && back("species = 'fennec'") < 25.0);
    assert!((back("orient.scale = 100") - 53.0).abs() < 1.0 && (back("species = 'Hund'") - 53.0).abs() < 1.0);
    desk.run(&["Moose.glb", "--species", "mooose"]).failed(1, &["did you mean `moose`?"]);
    let nameless = Desk::with("a.glb", dog().glb()).following("a.glb", "snow.coats = 0\nclips.generate = false");
    assert!(nameless.warnings("orient.height").contains("--species"));
}

#[test]
fn eyes_are_found_in_declared_sections_and_whatever_their_material_is_called() {
    let mut gltf = dog();
    for x in [0.045, -0.045] {
        let ball = Mesh::ball(12, 8);
        let node = gltf.add(
            "Sphere",
            &Mesh {
                positions: ball.positions.iter().map(|point| vec3(x, 0.62, 0.425) + point * 0.03).collect(),
                ..ball
            },
        );
        gltf.paint(node, json!({"name": "SolidColor"}));
    }
    for sections in [
        "",
        "section = [{ name = 'all', meshes = ['*'] }]",
        "section = [{ name = 'a', meshes = ['Body'] }, { name = 'b', meshes = ['Sphere'] }]",
    ] {
        assert_eq!(following(&gltf, sections).json("-eyes.json")["groups"][1]["section"], 2, "{sections}");
    }
}

#[test]
fn init_writes_a_pipeline_that_does_not_fit_yet() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.write("tight.toml", "fit = { vertices = 4000, megabytes = 0.1 }");
    desk.run(&["init", "dog.glb", "--pipeline", "tight.toml", "-o", "dog.toml"])
        .succeeded()
        .said(&["this pipeline fails"]);
    assert!(desk.text("dog.toml").contains("megabytes = 0.1"));
}

#[test]
fn a_knee_that_is_moved_away_from_the_artists_gets_weights_to_match() {
    let walk = |keys: &str| {
        let dog = following(&skinned_dog(&DOG), &format!("clip = [{{ name = 'walk' }}]\n{keys}"));
        dog.clip("walk").frames.clone()
    };
    let [usual, artists] = ["", "rig.skin = 'source'"].map(walk);
    let knee = "anatomy.front_l_lower = [20, -7.5, 25]";
    let [moved, moved_artists] = [knee, &format!("{knee}\nrig.skin = 'source'")].map(walk);
    assert!(usual == artists && moved != moved_artists);
}
