//! Keys, and how takes become clips.

use serde_json::json;

use super::{assert_ends_at, convert, guess, once};
use crate::support::animals::{DOG, ROOT, STANDARD_CLIPS, TAIL, TAIL_TIP, skinned_dog};
use crate::support::{Gltf, Mesh, Payload, Vec3, assert_near, turn};

const CORNER: [f32; 3] = [1.0; 3];

/// Asserts where the cube's far corner is shown at `phase`.
#[track_caller]
fn assert_corner(payload: &Payload, clip: &str, phase: f32, expected: [f32; 3]) {
    assert_near(payload.clip(clip).at(phase)[payload.vertex_at(CORNER)], payload.placed(expected), 1.0);
}

#[test]
fn a_clip_starts_at_its_earliest_key_with_all_channels_shifted_alike() {
    let mut gltf = Gltf::of(&Mesh::cube());
    gltf.take("Rise").keys(0, "translation", &[8.0, 10.0], &[[0.0; 3], [0.0, 2.0, 0.0]]);
    gltf.keys(0, "scale", &[9.0, 10.0], &[[1.0; 3], [3.0, 1.0, 1.0]]);
    let cube = convert(&gltf, &once("rise", "[0]"));
    assert_eq!((cube.clip("rise").seconds, &cube.record["clips"]["rise"]["from"]), (2.0, &json!(8.0)));
    assert_corner(&cube, "rise", 0.25, [1.0, 1.5, 1.0]);
    assert_corner(&cube, "rise", 0.75, [2.0, 2.5, 1.0]);
}

#[test]
fn one_take_can_be_cut_and_several_played_together() {
    let mut gltf = Gltf::of(&Mesh::cube());
    let parent = gltf.joint(None, [0.0; 3]);
    gltf.adopt(parent, 0);
    gltf.take("All").keys(0, "translation", &[0.0, 1.0, 3.0], &[[0.0; 3], [0.0, 1.0, 0.0], [0.0, 5.0, 0.0]]);
    gltf.take("Parent").keys(parent, "translation", &[0.0, 3.0], &[[0.0; 3], [0.3, 0.0, 0.0]]);
    let cuts = [once("first", "['All']"), "to = 1\n".into(), once("second", "['All']"), "from = 1\n".into()];
    let cube = convert(&gltf, &(cuts.concat() + &once("both", "['All', 'Parent']")));
    assert_eq!(Vec::from_iter(cube.clips.iter().map(|clip| clip.seconds)), [1.0, 2.0, 3.0]);
    assert_ends_at(&cube, "first", CORNER, [1.0, 2.0, 1.0]);
    assert_corner(&cube, "second", 0.0, [1.0, 2.0, 1.0]);
    assert_ends_at(&cube, "second", CORNER, [1.0, 6.0, 1.0]);
    assert_ends_at(&cube, "both", CORNER, [1.3, 6.0, 1.0]);
}

#[test]
fn rigid_parts_keep_their_size_and_turn_the_short_way() {
    let (mut gltf, times) = (Gltf::of(&Mesh::cube()), [0.0, 1.0]);
    let [start, end] = [0.0, 90.0].map(|degrees| turn(Vec3::y(), degrees));
    let cubic = [[0.0; 4], start, [0.0; 4], [0.0; 4], end, [0.0; 4]];
    gltf.take("").keys(0, "rotation", &times, &cubic)["interpolation"] = "CUBICSPLINE".into();
    gltf.take("").keys(0, "rotation", &times, &[start, end.map(|part| -part)]);
    gltf.take("").keys(0, "rotation", &[0.0, 0.5, 1.0], &[start, end, end])["interpolation"] = "STEP".into();
    let cube = convert(
        &gltf,
        &["fit.tolerance = 0.9\n".into(), once("cubic", "[0]"), once("flipped", "[1]"), once("step", "[2]")].concat(),
    );
    let corner = cube.vertex_at(CORNER);
    for frame in cube.clips.iter().flat_map(|clip| &clip.frames) {
        assert!((frame[corner].norm() - cube.positions[corner].norm()).abs() < 0.01);
    }
    for clip in ["cubic", "flipped"] {
        assert_corner(&cube, clip, 0.5, [std::f32::consts::SQRT_2, 1.0, 0.0]);
    }
    assert_corner(&cube, "step", 0.35, CORNER);
    assert_corner(&cube, "step", 0.65, [1.0, 1.0, -1.0]);
}

fn cube_with_takes(names: &[&str]) -> Gltf {
    let mut gltf = Gltf::of(&Mesh::cube());
    for name in names {
        gltf.take(name).keys(0, "scale", &[0.0, 0.5, 1.0], &[[1.0; 3], [1.1; 3], [1.0; 3]]);
    }
    gltf
}

#[test]
fn messy_names_become_distinct_legal_ones_and_an_empty_take_is_skipped() {
    let mut gltf = cube_with_takes(&["Walk", "walk", "Idle", "Armature|Idle 2", "abcdefghijklmnopqrstuvwxyzabcd"]);
    gltf.take("T-Pose").keys(0, "scale", &[0.0], &[[1.0; 3]]);
    let cube = convert(&gltf, "");
    let mut names = cube.clip_names();
    names.sort_unstable();
    assert_eq!(names, ["abcdefghijklmnop", "idle", "idle_2", "walk", "walk_2"]);
    assert!(cube.notes().contains("T-Pose"));
}

#[test]
fn past_sixteen_the_standard_clips_and_locomotion_are_kept_first() {
    let tricks = Vec::from_iter((1..=16).map(|number| format!("Trick {number}")));
    let names = Vec::from_iter(tricks.iter().map(String::as_str).chain(["Gallop", "Eating"]));
    let cube = convert(&cube_with_takes(&names), "");
    assert_eq!((cube.clips.len(), &cube.clip_names()[..2]), (16, &["feed", "gallop"][..]));
    assert!(cube.notes().contains("Trick 15, Trick 16"), "{}", cube.notes());
}

#[test]
fn a_frame_that_sinks_is_lifted_whole_but_a_grazing_tail_is_clamped() {
    let mut gltf = skinned_dog(&DOG);
    gltf.idle("Idle").take("Death").keys(ROOT, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, -0.25, 0.0]]);
    let limp = gltf.take("Hit");
    limp.keys(TAIL, "rotation", &[0.0, 1.0], &[0.0, -65.0].map(|degrees| turn(Vec3::x(), degrees)));
    limp.keys(TAIL, "scale", &[0.0, 1.0], &[[1.0; 3], [1.55; 3]]);
    let dog = guess(&gltf);
    assert_eq!(dog.clip_names()[..9], STANDARD_CLIPS);
    let back = dog.vertex_at([0.0, 0.53, 0.0]);
    let [dead, hit] = ["death", "hit"].map(|clip| dog.clip(clip).frames.last().unwrap());
    assert_near(dead[back], dog.positions[back], 2.0);
    assert_near(hit[back], dog.positions[back], 0.1);
    assert_eq!(hit[dog.vertex_at(TAIL_TIP)].z, 0.0);
}
