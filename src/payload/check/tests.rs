//! Each rule at its limit and just past it.

use super::*;
use crate::math::{Vec2, Vec3};
use crate::payload::rigs::{AimGroup, Gait, LegVertex, OneBased, Paw};
use crate::payload::skan::{Clip, Section};
use crate::payload::specimen;

fn faults_after(change: impl FnOnce(&mut Payload)) -> Vec<String> {
    let mut payload = specimen::payload();
    change(&mut payload);
    faults(&payload)
}

#[track_caller]
fn assert_has(faults: &[String], expected: &str) {
    assert!(faults.iter().any(|fault| fault.contains(expected)), "no `{expected}` in {faults:#?}");
}

#[track_caller]
fn refused(expected: &str, change: impl FnOnce(&mut Payload)) {
    assert_has(&faults_after(change), expected);
}

/// The whole payload is valid with each `good` value, and has the `expected` fault with each `bad` one.
#[track_caller]
fn boundary<T: Copy>(expected: &str, good: &[T], bad: &[T], set: impl Fn(&mut Payload, T)) {
    for &value in good {
        assert_eq!(faults_after(|payload| set(payload, value)), [""; 0]);
    }
    for &value in bad {
        refused(expected, |payload| set(payload, value));
    }
}

fn ground(payload: &mut Payload) -> &mut GroundRig {
    payload.ground.as_mut().unwrap()
}

fn paw(payload: &mut Payload) -> &mut Paw {
    &mut ground(payload).paws[0]
}

fn gait(payload: &mut Payload) -> &mut Gait {
    ground(payload).clips["walk"].gait.as_mut().unwrap()
}

fn eye(payload: &mut Payload) -> &mut AimGroup {
    &mut payload.aim.as_mut().unwrap().groups[0]
}

/// Changes `walk` in every section, and drops the ground rig, which would no longer match.
fn walks(payload: &mut Payload, change: impl Fn(&mut Clip)) {
    payload.ground = None;
    payload.skan.sections.iter_mut().for_each(|section| change(&mut section.clips[1]));
}

/// Pads a section with copies of its first vertex.
fn grow(section: &mut Section, vertices: usize) {
    section.uvs.resize(vertices, Vec2::zeros());
    for pose in section.clips.iter_mut().flat_map(|clip| &mut clip.frames).chain([&mut section.rest]) {
        pose.resize(vertices, pose[0]);
    }
}

/// Adds vertices to the first leg, and returns all that it has.
fn grow_leg(payload: &mut Payload, vertices: u32) -> Vec<OneBased> {
    grow(&mut payload.skan.sections[0], 5000);
    let rows = &mut paw(payload).vertices;
    let first = rows[0];
    rows.extend((4..vertices).map(|i| LegVertex { vertex: OneBased(100 + i), ..first }));
    rows.iter().map(|row| row.vertex).collect()
}

#[test]
fn model_counts() {
    boundary("9 sections; the game needs 1 to 8", &[8], &[9], |p, count| {
        p.skan.sections.resize(count, p.skan.sections[2].clone());
        p.textures.resize(count, p.textures[2].clone());
    });
    refused("0 sections", |p| p.skan.sections.clear());
    boundary("12001 vertices; the limit is 12000", &[11_980], &[11_981], |p, n| grow(&mut p.skan.sections[2], n));
    boundary("section 3: 2 vertices", &[3], &[2], |p, count| {
        grow(&mut p.skan.sections[2], count);
        p.skan.sections[2].triangles.truncate(1);
    });
    boundary("the game needs 3 to 72000", &[1, 24_000], &[0, 24_001], |p, count| {
        p.skan.sections[0].triangles.resize(count, [0, 1, 2]);
    });
    boundary("section 1: index 16 is beyond", &[15], &[16], |p, i| p.skan.sections[0].triangles.push([i, i, i]));
    boundary("clips; the game needs 1 to 16", &[1, 16], &[0, 17], |p, count| {
        p.ground = None;
        for Section { clips, .. } in &mut p.skan.sections {
            *clips = (0..count).map(|i| Clip { name: format!("c{i}"), ..clips[0].clone() }).collect();
        }
    });
}

#[test]
fn model_size() {
    // With 122 frames a vertex costs 2,960 bytes, and 11,335 vertices are the most that fit.
    boundary("the limit is 33554432", &[11_315], &[11_316], |p, vertices| {
        walks(p, |clip| clip.frames.resize(120, clip.frames[0].clone()));
        grow(&mut p.skan.sections[2], vertices);
    });
}

#[test]
fn clips() {
    let (good, bad) = (["a", "run_2", "sixteen_letters_"], ["", "Walk", "2nd", "a-b", "seventeen_letters", "gå"]);
    boundary("a name must match", &good, &bad, |p, name| walks(p, |clip| clip.name = name.into()));
    refused("clip `idle`: the name is repeated", |p| walks(p, |clip| clip.name = "idle".into()));
    refused("section 2: its clips are not those", |p| p.skan.sections[1].clips.reverse());
    boundary("over 0 and at most 60", &[1e-3, 60.0], &[0.0, 60.001, f32::NAN], |p, s| {
        walks(p, |clip| clip.seconds = s)
    });
    boundary("frames; the game needs 2 to 120", &[2, 120], &[1, 121], |p, count| {
        walks(p, |clip| clip.frames.resize(count, clip.frames[0].clone()));
    });
}

#[test]
fn numbers() {
    let (good, bad) = ([9.9e7, -9.9e7], [1e8, -1e8, f32::NAN, f32::INFINITY]);
    boundary("fox.skan: section 3: clip `walk`: frame 2 has a number", &good, &bad, |p, x| {
        p.skan.sections[2].clips[1].frames[1][3].position.x = x;
    });
    boundary("section 1: the rest pose has a number", &good, &bad, |p, u| p.skan.sections[0].uvs[0].x = u);
}

#[test]
fn textures_and_coats() {
    boundary("a square power of two", &[(1, 1), (512, 512)], &[(0, 0), (48, 48), (8, 4), (1024, 1024)], |p, (w, h)| {
        p.coats[0].bytes[16..24].copy_from_slice([w, h].map(u32::to_be_bytes).as_flattened());
    });
    boundary("8-bit RGB or RGBA", &[[8, 2], [8, 6]], &[[8, 0], [8, 3], [8, 4], [16, 2]], |p, kind| {
        p.textures[0].bytes[24..26].copy_from_slice(&kind);
    });
    refused("skin.png: not a PNG", |p| p.textures[0].bytes.truncate(25));
    refused("2 textures for 3 sections", |p| p.textures.truncate(2));
    refused("two different textures have this name", |p| p.textures[1].name = "Skin.png".into());
    refused("not a legal file name", |p| p.textures[1].name = "../a.png".into());
    boundary("snow coats; the game needs 2 to 16", &[0, 2, 16], &[1, 17], |p, n| p.coats.resize(n, p.coats[0].clone()));
    refused("snow coats with 2 sections", |p| p.skan.sections.truncate(2));
}

#[test]
fn aim_rig() {
    refused("fox-eyes.json: the game needs format", |p| p.aim.as_mut().unwrap().version = 2);
    boundary("groups; the game needs 1 to 8", &[8], &[0, 9], |p, count| {
        let (section, group) = (p.skan.sections[1].clone(), eye(p).clone());
        p.skan.sections = vec![section; 8];
        p.textures.resize(8, p.textures[2].clone());
        p.ground = None;
        p.aim.as_mut().unwrap().groups =
            (1..=count).map(|i| AimGroup { section: OneBased(i), ..group.clone() }).collect();
    });
    boundary("group 1: section", &[2], &[0, 4], |p, section| eye(p).section = OneBased(section));
    boundary("vertices; the ", &[4, 4096], &[3, 4097], |p, count| {
        grow(&mut p.skan.sections[1], 5000);
        eye(p).vertices = (1..=count).map(OneBased).collect();
    });
    boundary("is not one of 1 to 4", &[], &[0, 5], |p, vertex| eye(p).vertices.push(OneBased(vertex)));
    refused("1 of its vertices are listed twice", |p| eye(p).vertices.push(OneBased(1)));
    boundary("x_pair is not two distinct", &[[3, 1]], &[[1, 1], [1, 5]], |p, pair| eye(p).x_pair = pair.map(OneBased));
    refused("parallel, or one has no length, in the rest pose", |p| eye(p).z_pair = eye(p).x_pair);
    refused("clip `walk`: x_pair and z_pair", |p| walks(p, |clip| clip.frames[1][0] = clip.frames[1][1]));
    boundary("yaw_limit", &[0.1, 45.0], &[0.0, 45.1], |p, limit| eye(p).yaw_limit = limit);
    boundary("pitch_limit", &[0.1, 45.0], &[0.0, f32::NAN], |p, limit| eye(p).pitch_limit = limit);
}

#[test]
fn ground_rig() {
    refused("fox-ground.json: the game needs format", |p| ground(p).format.push('s'));
    boundary("is not one of 1 to 3", &[1], &[0, 4], |p, section| ground(p).section = OneBased(section));
    boundary("leg_height_cm", &[5.01, 99.9], &[5.0, 100.0], |p, height| ground(p).leg_height_cm = height);
    boundary("paw_spacing", &[0.6, 1.0], &[0.59, 1.01], |p, spacing| ground(p).paw_spacing = Some(spacing));
    refused("3 paws", |p| ground(p).paws.truncate(3));
    boundary("paw 1: it rests at X", &[0.01], &[0.0], |p, x| paw(p).rest[0] = x);
    boundary("paw 4: it rests at X", &[0.0], &[0.01], |p, x| ground(p).paws[3].rest[0] = x);
    refused("clip `idle`: it is in the model but not", |p| _ = ground(p).clips.shift_remove("idle"));
    boundary("duration is", &[1.000_009], &[1.000_011], |p, seconds| ground(p).clips["walk"].duration = seconds);
    refused("clip `idle`: loop is true", |p| ground(p).clips["idle"].looping = true);
    boundary("clip `walk`: stride", &[10.01, 150.0], &[10.0, 150.01], |p, stride| gait(p).stride = stride);
    boundary("stance", &[0.2, 0.9], &[0.19, 0.91], |p, stance| gait(p).stance = stance);
    boundary("lift", &[0.0, 30.0], &[-0.01, 30.01], |p, lift| gait(p).lift = lift);
    boundary("offsets", &[0.0, 0.999], &[-0.01, 1.0], |p, offset| gait(p).offsets[3] = offset);
}

#[test]
fn legs() {
    boundary("4097 vertices; the limit is 4096", &[4096], &[4097], |p, count| _ = grow_leg(p, count));
    refused("paw 2: 1 of its vertices are listed twice", |p| paw(p).vertices[3].vertex = OneBased(5));
    boundary("is not one of 1 to 16", &[], &[0, 17], |p, vertex| paw(p).vertices[3].vertex = OneBased(vertex));
    let bad = [(-0.01, 0.0, 0.0), (0.0, -0.01, 0.0), (0.5, 0.500_02, 0.0), (0.0, 0.0, 1.01), (0.0, 0.0, f32::NAN)];
    boundary("vertex 1 has weights", &[(0.0, 0.0, 0.0), (0.5, 0.500_009, 1.0)], &bad, |p, weights| {
        let row = &mut paw(p).vertices[0];
        (row.upper, row.lower, row.paw) = weights;
    });
    boundary("not finite and under 1e7", &[9.9e6], &[1e7, f32::NAN], |p, x| paw(p).vertices[0].normal[0] = x);
    boundary("clip `walk`: an anchor", &[9.9e6], &[1e7, f32::NAN], |p, x| paw(p).frames["walk"][1][5] = x);
    refused("clip `walk`: 1 anchors for 2 frames", |p| paw(p).frames["walk"].truncate(1));
}

#[test]
fn soles() {
    boundary("sole vertices; the game needs 3 to 256", &[3, 255], &[2, 257], |p, count| {
        paw(p).sole = (0..count).map(|i| OneBased(1 + i % 3)).collect();
    });
    refused("its sole has a vertex from outside", |p| paw(p).sole[0] = OneBased(5));
    refused("its triangles use a vertex from outside", |p| paw(p).triangles[0][0] = OneBased(5));
    boundary("the game needs 1 to 512", &[1, 512], &[0, 513], |p, n| {
        paw(p).triangles = vec![[1, 2, 3].map(OneBased); n]
    });
    boundary("its triangles use 257 vertices", &[256], &[257], |p, count| {
        paw(p).triangles = grow_leg(p, count).into_iter().map(|vertex| [vertex; 3]).collect();
    });
    refused("the limit is 524288", |p| _ = paw(p).frames.insert("spare".into(), vec![[0.123_456; 6]; 10_000]));
}

#[test]
fn looks() {
    boundary("not wound clockwise", &[34], &[32], |p, right_way| {
        p.skan.sections[2].triangles = [vec![[0, 1, 2]; right_way], vec![[0, 2, 1]]].concat();
    });
    boundary("section 1: clip `idle`: its normals", &[0.9991, 1.0009], &[0.9989, 1.0011], |p, length| {
        p.skan.sections[0].clips[0].frames[1][2].normal = Vec3::z() * length;
    });
    let sink = |p: &mut Payload, z| p.skan.sections[2].clips[1].frames[0][0].position.z = z;
    boundary("it sinks to Z = -0.002", &[-0.001], &[-0.002], sink);
    boundary("", &[-5.0], &[], |p, z| {
        p.ground = None;
        sink(p, z);
    });
    refused("section 2: clip `idle`: its duration", |p| p.skan.sections[1].clips[0].seconds = 2.0);
    boundary("it rests at Z", &[0.89, -0.89], &[0.91], |p, z| paw(p).rest[2] = z);
    boundary("its offsets are not", &[0.009], &[0.011], |p, error| paw(p).vertices[3].offset[1] = error);
}

#[test]
fn every_fault_is_reported_and_printable() {
    let faults = faults_after(|p| {
        gait(p).lift = 31.0;
        eye(p).yaw_limit = 0.0;
        p.textures[0].bytes[25] = 3;
        p.skan.sections.iter_mut().for_each(|section| section.clips[0].name = "\x1b[2J".into());
    });
    for file in ["fox.skan: ", "fox-ground.json: ", "fox-eyes.json: ", "skin.png: "] {
        assert_has(&faults, file);
    }
    assert!(!faults.concat().contains('\x1b'));
}

fn stored() -> Stored {
    let files = specimen::payload().into_files().into_iter().map(|file| (file.name, file.bytes));
    Stored { name: "fox".into(), files: files.collect() }
}

#[test]
fn a_stored_payload_decodes_to_the_same_files() {
    assert_eq!(stored_faults(&stored()), [""; 0]);
    let (decoded, original) = (stored().decode().unwrap(), specimen::payload());
    assert_eq!((&decoded.ground, &decoded.aim), (&original.ground, &original.aim));
    assert_eq!(decoded.into_files(), original.into_files());
}

#[test]
fn stored_json_is_judged_as_saved() {
    let padding = |bytes: usize| format!("{}{{", " ".repeat(bytes));
    for (file, from, to, expected) in [
        ("fox-eyes.json", "{", padding(64 << 10), "the limit is 65536"),
        ("fox-eyes.json", "{", "\u{feff}{".into(), "byte-order mark"),
        ("fox-eyes.json", "{", r#"{"note":null,"#.into(), "it holds `null`"),
        ("fox-eyes.json", "[2,1]", "[2,1.5]".into(), "1.5 is not an index"),
        ("fox-ground.json", r#""frames":{"#, r#""frames":{"idle":[],"#.into(), "it repeats the key `idle`"),
        ("fox-ground.json", r#""lift":5,"#, String::new(), "also needs `stance`, `lift`"),
        ("fox-build.json", "skin.png", "../skin.png".into(), "not the name of a file beside it"),
    ] {
        let mut stored = stored();
        let text = String::from_utf8(stored.files[file].clone()).unwrap();
        stored.files.insert(file.into(), text.replacen(from, &to, 1).into());
        assert_has(&stored_faults(&stored), expected);
    }
}

#[test]
fn mixed_missing_and_damaged_files_are_named() {
    let mut stored = stored();
    stored.files.insert("skin.png".into(), specimen::png("", [1, 2, 3]).bytes);
    stored.files.get_mut("snow.png").unwrap().truncate(45);
    stored.files.remove("snow-coat-02.png");
    stored.files.remove("fox-eyes.json");
    let faults = stored_faults(&stored);
    assert_has(&faults, "skin.png: it differs from the build record");
    assert_has(&faults, "snow-coat-02.png: the file is missing");
    assert_has(&faults, "fox-eyes.json: the file is missing");
    assert_eq!(faults.iter().filter(|fault| fault.starts_with("snow.png")).count(), 2, "{faults:#?}");
}
