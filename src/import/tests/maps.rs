//! What the older formats say of images, groups and visibility.

use super::collada::QUAD as COLLADA;
use super::fbx::QUAD as FBX;
use super::*;
use crate::model::{Filter, Presence};

const TRIANGLE: &str = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0.5 0.25\nusemtl Fur\nf 1/1 2/1 3/1\n";

fn with_library(obj: &str, library: &str, images: &[&str]) -> (Model, Log) {
    let files = [("a.obj", obj.as_bytes()), ("a.mtl", library.as_bytes())];
    import_folder(&Vec::from_iter(images.iter().map(|&image| (image, &b""[..])).chain(files))).unwrap()
}

fn opacity_of(model: &Model) -> Option<&str> {
    match &model.images[model.materials[model.parts[0].material].opacity?.image] {
        Image::Member(name) => Some(name),
        _ => None,
    }
}

#[test]
fn mtl_options_move_the_texture() {
    let library = "newmtl Fur\nmap_Kd -s 2 2 -o 0.125 0 0 -clamp on red fur.png\n";
    let (model, _) = with_library(TRIANGLE, library, &["red fur.png", "fur.png"]);
    assert_eq!(image_of(&model, &model.parts[0]).unwrap(), "red fur.png");
    assert_eq!(model.parts[0].uvs[0].as_slice(), [1.125, 0.5]);
    assert_eq!(model.materials[0].texture.unwrap().wrap, [crate::model::Wrap::Clamp; 2]);
}

#[test]
fn an_opacity_image_is_named_or_found() {
    let (named, _) = with_library(TRIANGLE, "newmtl Fur\nmap_Kd a.png\nmap_d b.png\n", &["a.png", "b.png"]);
    assert_eq!(opacity_of(&named), Some("b.png"));
    let (found, _) = with_library(TRIANGLE, "newmtl Fur\n", &["Fur_albedo.jpg", "Fur_opacity.jpg", "Eye_opacity.jpg"]);
    assert_eq!(opacity_of(&found), Some("Fur_opacity.jpg"));
    let (same, _) = with_library(TRIANGLE, "newmtl Fur\nmap_Kd a.png\nmap_d a.png\n", &["a.png"]);
    assert!(opacity_of(&same).is_none() && same.materials[0].uses_alpha);
}

#[test]
fn tiles_are_joined_only_where_there_are_several_images() {
    let obj = format!("{TRIANGLE}vt 1.5 1.5\nf 1/2 3/2 2/2\n");
    let tiles = ["fur.1001.png", "fur.1012.png"];
    for named in [tiles[0], tiles[1], "fur.<UDIM>.png"] {
        let (model, log) = with_library(&obj, &format!("newmtl Fur\nmap_Kd {named}\n"), &tiles);
        assert_eq!(image_of(&model, &model.parts[0]).unwrap(), "4 tiles in 2 columns");
        assert_eq!([0, 3].map(|at| <[f32; 2]>::from(model.parts[0].uvs[at])), [[0.25, 0.875], [0.75, 0.25]]);
        assert!(log.warnings.is_empty(), "{log:?}");
    }
    let (_, log) = with_library(&obj, "newmtl Fur\nmap_Kd fur.1001.png\n", &tiles[..1]);
    assert!(log.warnings[0].message.contains("fur.1012.png"));
    let (model, log) = with_library(&obj, "newmtl Fur\nmap_Kd fur_1024.png\n", &["fur_1024.png"]);
    assert!(model.parts[0].uvs[3].x == 1.5 && log.warnings.is_empty());
}

#[test]
fn blockbench_means_its_textures_crisp() {
    let (model, _) =
        with_library(&format!("# Made in Blockbench 4\n{TRIANGLE}"), "newmtl Fur\nmap_Kd a.png", &["a.png"]);
    assert_eq!(model.materials[0].texture.unwrap().filter, Filter::Crisp);
}

#[test]
fn thousands_of_scattered_groups_keep_their_names() {
    const VERTICES: usize = 40_000;
    let vertices: String = (0..VERTICES).map(|i| format!("v {i} {} 0\n", i % 7)).collect();
    for keyword in ["g", "o"] {
        let groups: String = (2..5000).map(|i| format!("{keyword} part {i}\r\nf 1 {i} {VERTICES}\r\n")).collect();
        let (model, _) = import_file("a.obj", vertices.clone() + &groups).unwrap();
        assert_eq!((model.parts.len(), &*model.parts[40].names.mesh), (4998, "part 42"));
    }
}

#[test]
fn a_node_that_is_switched_off_is_hidden() {
    let presence = |name: &str, text: String| import_file(name, text).unwrap().0.parts[0].presence;
    let body = "\"Model::Body\", \"Mesh\" {\n";
    let off = "Properties70: {\nP: \"Visibility\", \"Visibility\", \"\", \"A\",0\n}\n";
    assert_eq!(presence("a.fbx", FBX.into()), Presence::Shown);
    assert_eq!(presence("a.fbx", edited(FBX, body, &format!("{body}{off}"))), Presence::Hidden);
    let off = "<extra><technique profile=\"FCOLLADA\"><visibility>0</visibility></technique></extra></node>";
    assert_eq!(presence("a.dae", COLLADA.into()), Presence::Shown);
    assert_eq!(presence("a.dae", edited(COLLADA, "</node>", off)), Presence::Hidden);
}
