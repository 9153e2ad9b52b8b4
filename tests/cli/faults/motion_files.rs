//! Motion that is stored in other files than the mesh, or as other meshes.

use serde_json::json;

use super::{AS_IT_LIES, assert_ends_at, convert, once};
use crate::support::{Desk, Gltf, Mesh, vec3};

/// A cube on the second of two bones. With `rise`, a take lifts that bone by so much.
fn rigged(mesh: Option<&Mesh>, prefix: &str, unit: f32, rise: Option<f32>) -> Vec<u8> {
    let mut gltf = Gltf::new();
    let root = gltf.joint(None, [0.0; 3]);
    let bone = gltf.joint(Some(root), [unit, 0.0, 0.0]);
    (gltf.node(root)["name"], gltf.node(bone)["name"]) =
        (json!(format!("{prefix}Root")), json!(format!("{prefix}Spine")));
    if let Some(mesh) = mesh {
        let node = gltf.add("Body", mesh);
        gltf.skin(node, &[(root, [0.0; 3]), (bone, [1.0, 0.0, 0.0])], &vec![vec![0.0, 1.0]; mesh.positions.len()]);
    }
    if let Some(rise) = rise {
        // So many keys that the file is larger than the one with the mesh.
        let times = Vec::from_iter((0..=500).map(|key| key as f32 / 500.0));
        let places = Vec::from_iter(times.iter().map(|time| [unit, unit * rise * time, 0.0]));
        gltf.take("Take 001").keys(bone, "translation", &times, &places);
    }
    gltf.glb()
}

fn takes(desk: &Desk, input: &str) -> Vec<String> {
    let listing = desk.run(&["inspect", input]).succeeded().stdout;
    let rows = listing.split("Takes").nth(1).unwrap().lines().skip(2);
    let mut names: Vec<String> = rows.map(|row| row.split_whitespace().nth(1).unwrap().into()).collect();
    names.sort();
    names
}

#[test]
fn takes_without_a_mesh_are_matched_by_bone_name() {
    let desk = Desk::with("in/Dog.glb", rigged(Some(&Mesh::cube()), "", 1.0, None));
    desk.write("in/Dog@Hop.glb", rigged(None, "rig:", 100.0, Some(2.0)));
    desk.write("in/anims/Dog_Leap.glb", rigged(None, "", 1.0, Some(3.0)));
    desk.write("in/Cat.glb", rigged(Some(&Mesh::block([0.0; 3], [0.5; 3])), "", 1.0, None));
    desk.write("in/anims/Cat_Purr.glb", rigged(None, "", 1.0, Some(4.0)));
    let keys = format!("{AS_IT_LIES}source.model = 'Dog.glb'\n{}{}", once("hop", "['Hop']"), once("leap", "['Leap']"));
    let payload = desk.following("in", &keys);
    assert_ends_at(&payload, "hop", [1.0; 3], [1.0, 3.0, 1.0]);
    assert_ends_at(&payload, "leap", [1.0; 3], [1.0, 4.0, 1.0]);
    assert!(!payload.clip_names().concat().contains("purr"));
    assert_eq!(takes(&desk, "in/Dog.glb"), ["Hop"]);
    desk.run(&["in/Dog@Hop.glb"]).failed(1, &["no triangles", "the folder that also holds the mesh"]);
}

#[test]
fn takes_that_each_bring_the_mesh_are_one_animal() {
    let desk = Desk::new();
    for (file, rise) in [("in/Dog_Hop.glb", 1.0), ("in/Dog_Leap.glb", 2.0), ("in/Dog_Soar.glb", 3.0)] {
        desk.write(file, rigged(Some(&Mesh::cube()), "", 1.0, Some(rise)));
    }
    assert_eq!(takes(&desk, "in"), ["Hop", "Leap", "Soar"]);
    // A pipeline may know the first file's take by the name that it has in there.
    let payload = desk.following("in", &format!("{AS_IT_LIES}{}", once("own", "['Take 001']")));
    assert_ends_at(&payload, "own", [1.0; 3], [1.0, 2.0, 1.0]);
    assert_eq!(payload.warnings("source.model"), "");
}

fn flipbook(frames: &[Mesh]) -> Gltf {
    let mut gltf = Gltf::new();
    let nodes = Vec::from_iter(frames.iter().map(|mesh| gltf.add("Frame", mesh)));
    let times = Vec::from_iter((0..frames.len()).map(|frame| frame as f32));
    gltf.take("Grow");
    for node in nodes {
        gltf.node(node)["scale"] = json!([0, 0, 0]);
        let scales = Vec::from_iter((0..frames.len()).map(|frame| [f32::from(frame == node); 3]));
        gltf.keys(node, "scale", &times, &scales)["interpolation"] = "STEP".into();
    }
    gltf
}

#[test]
fn a_mesh_a_frame_becomes_one_that_moves_or_else_stands() {
    let blocks = [1.0, 1.5, 2.0].map(|height| Mesh::block([0.0; 3], [1.0, height, 1.0]));
    let payload = convert(&flipbook(&blocks), &once("grow", "[0]"));
    assert_eq!(payload.triangles.len(), 12);
    assert_ends_at(&payload, "grow", [1.0; 3], [1.0, 2.0, 1.0]);

    let unlike = convert(&flipbook(&[Mesh::cube(), Mesh::ball(8, 6), Mesh::ball(9, 6)]), "");
    assert_eq!((unlike.triangles.len(), unlike.bounds().1), (12, vec3(100.0, 0.0, 100.0)));
    let frames = unlike.clips.iter().flat_map(|clip| &clip.frames);
    assert!(frames.into_iter().all(|frame| frame.iter().any(|point| point.z > 99.0)));
}
