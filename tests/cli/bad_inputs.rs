//! Bad input gets a message with the file, the cause and the remedy, and changes nothing.

use serde_json::{Value, json};

use crate::support::animals::SLUG;
use crate::support::images::{RED, assert_colour, flat, png, quarters};
use crate::support::{Desk, Gltf, Mesh, assert_same, files_in, vec3, zipped};

fn cube_with(edit: impl FnOnce(&mut Gltf)) -> Vec<u8> {
    let mut gltf = Gltf::of(&Mesh::cube());
    edit(&mut gltf);
    gltf.glb()
}

fn cube_where(pointer: &str, value: Value) -> Vec<u8> {
    cube_with(|gltf| *gltf.json.pointer_mut(pointer).unwrap() = value)
}

fn mesh_with(edit: impl FnOnce(&mut Mesh)) -> Vec<u8> {
    let mut mesh = Mesh::cube();
    edit(&mut mesh);
    Gltf::of(&mesh).glb()
}

fn half(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.truncate(bytes.len() / 2);
    bytes
}

#[test]
fn each_is_named_and_the_old_payload_stays() {
    let (glb, zip) = (cube_with(|_| ()), zipped([("slug.obj", SLUG)]));
    let mut corrupt = zip.clone();
    corrupt[50] ^= 0xff;
    let nested = (0..6).fold(zip.clone(), |inner, _| zipped([("inner.zip", inner)]));
    let chain = |gltf: &mut Gltf| _ = (0..600).fold(0, |parent, _| gltf.joint(Some(parent), [0.0; 3]));
    let cycle = |gltf: &mut Gltf| {
        let child = gltf.joint(Some(0), [0.0; 3]);
        gltf.adopt(child, 0);
    };
    let mut huge = b"BM\0\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x30\x75\0\0\x30\x75\0\0\x01\0\x18\0".to_vec();
    huge.resize(64, 0);
    let cases = [
        ("empty.glb", Vec::new(), "empty.glb"),
        ("cut.zip", half(zip), "zip"),
        ("corrupt.zip", corrupt, "slug.obj"),
        ("nested.zip", nested, "levels of zip inside zip"),
        ("pictures.zip", zipped([("a.png", flat(RED))]), "it holds no model"),
        ("cut.glb", half(glb), "cut short"),
        ("page.gltf", "<!DOCTYPE html><title>Sign in</title>".into(), "a web page"),
        ("text.gltf", "{ \"asset\": ".into(), "not valid glTF"),
        ("cut.dae", half(include_bytes!("../../src/import/tests/quad.dae").into()), "XML"),
        ("junk.fbx", vec![7; 100], "not an fbx file"),
        ("wolf.blend", "BLENDER-v300".into(), "glTF"),
        ("wolf.rar", "Rar!\x1a\x07\0".into(), "folder"),
        ("nan.glb", mesh_with(|mesh| mesh.positions[3].y = f32::NAN), "NaN"),
        ("index.glb", mesh_with(|mesh| mesh.triangles[2][1] = 24), "uses vertex 24"),
        ("quad.obj", format!("{SLUG}f 1 2 99 4\n").into(), "index out of range"),
        ("pentagon.obj", format!("{SLUG}f 1 2 -99 4 5\n").into(), "index out of range"),
        (
            "quad.fbx",
            include_str!("../../src/import/tests/quad.fbx").replace("0,1,2,-4", "0,1,99,-4").into(),
            "corrupt",
        ),
        ("point.glb", mesh_with(|mesh| mesh.positions.fill(vec3(1.0, 2.0, 3.0))), "point.glb"),
        ("cycle.glb", cube_with(cycle), "cycle"),
        ("deep.glb", cube_with(chain), "limit of 512"),
        ("nothing.glb", cube_with(|gltf| gltf.json["scenes"] = json!([{}])), "no triangles"),
        ("crowd.glb", cube_where("/accessors/1/count", json!(4_000_000_000_u32)), "limit of 3000000 vertices"),
        ("cut_image.glb", cube_with(|gltf| _ = gltf.wrap(0, &half(png(quarters(64, 64))))), "image is damaged"),
        ("huge_image.glb", cube_with(|gltf| _ = gltf.wrap(0, &huge)), "limit of 16384 pixels"),
    ];
    let desk = Desk::with("slug.obj", SLUG);
    desk.run(&["slug.obj", "-o", "out"]).succeeded();
    let before = files_in(&desk.path("out"));
    for (file, bytes, cause) in cases {
        desk.write(file, bytes);
        desk.run(&[file, "--name", "slug", "-o", "out"]).failed(1, &["error: ", file, cause, "\n  help: "]);
    }
    desk.run(&["absent.glb", "--name", "slug", "-o", "out"]).failed(1, &["absent.glb", "check the path"]);
    assert_same(&files_in(&desk.path("out")), &before, "after the refusals");
}

#[test]
fn bad_usage_exits_2() {
    let desk = Desk::with("slug.obj", SLUG);
    let flags: [&[&str]; 4] =
        [&["--height", "tall"], &["-j", "0"], &["--verify", "--force"], &["--pipeline", "a.toml", "--no-pipeline"]];
    for flags in flags {
        desk.run(&[&["slug.obj"], flags].concat()).failed(2, &[flags[0]]);
    }
    desk.run(&["slug.obj", "snail.obj"]).failed(2, &["more than one input", "foxconv batch"]);
    desk.run(&["chek", "out"]).failed(2, &["did you mean `check`?"]);
    desk.run(&[]).failed(2, &["Usage"]);
}

#[test]
fn a_texture_outside_the_input_is_read_only_if_the_pipeline_widens_it() {
    let desk = Desk::with("fur.png", flat(RED));
    let glb = cube_with(|gltf| {
        gltf.wrap(0, &[0]);
        gltf.json["images"][0] = json!({"uri": "../fur.png"});
    });
    desk.write("model/cube.glb", glb);
    let confined = desk.payload(&["model/cube.glb"]);
    assert!(confined.warnings("materials").contains("../fur.png"));
    assert_colour(confined.colour_at([0.5, 0.5, 1.0]), [255; 3], 0);
    assert_colour(desk.following("model/cube.glb", "source.root = '.'").colour_at([0.5, 0.5, 1.0]), RED, 0);
}

#[test]
fn names_in_a_download_steer_neither_a_path_nor_the_terminal() {
    const NAME: &str = "../../\x1b[2Jx";
    let mut gltf = Gltf::of(&Mesh::cube());
    gltf.node(0)["name"] = NAME.into();
    gltf.json["asset"]["extras"] = json!({"title": NAME, "license": format!("CC-BY-ND {NAME}")});
    gltf.wrap(0, &[0])["name"] = NAME.into();
    gltf.json["images"][0] = json!({"uri": "\x1b[2J.png"});
    gltf.take(NAME).keys(0, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, 1.0, 0.0]]);
    let desk = Desk::with("a/b/cube.glb", gltf.glb());
    for command in ["convert", "init"] {
        let outcome = desk.run(&[command, "a/b/cube.glb"]).succeeded().said(&["\\u{1b}"]);
        assert!(!outcome.stdout.contains('\x1b') && !outcome.stderr.contains('\x1b'));
    }
    assert_eq!(Vec::from_iter(files_in(&desk.path("")).into_keys()), ["a", "out"]);
    assert_eq!(Vec::from_iter(files_in(&desk.path("out")).into_keys()), ["cube"]);
    desk.run(&["check", "out/cube"]).succeeded();
}
