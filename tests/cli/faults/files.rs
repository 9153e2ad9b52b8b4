//! How a download's files are named and stored.

use image::{DynamicImage, ImageFormat};
use serde_json::json;

use super::{AS_IT_LIES, convert};
use crate::support::images::{BLUE, GREEN, RED, YELLOW, assert_colour, encoded, flat, png, quarters};
use crate::support::{Desk, Gltf, Mesh, assert_same, zipped};

fn cube_with_image_at(uri: &str) -> Gltf {
    let mut gltf = Gltf::of(&Mesh::cube());
    gltf.wrap(0, &[0]);
    gltf.json["images"][0] = json!({"uri": uri});
    gltf
}

#[test]
fn an_image_is_found_however_it_is_spelled_or_else_named() {
    let convert = |uri: &str| {
        let files = [("a.glb", cube_with_image_at(uri).glb()), ("maps/a b.jpeg", flat(RED)), ("b.png", flat(BLUE))];
        Desk::with("a.zip", zipped(files)).following("a.zip", AS_IT_LIES)
    };
    for uri in ["maps/a%20b.jpeg", "MAPS/A B.JPEG", r"maps\a b.jpeg", "maps/a b.jpg", r"C:\Users\ann\a b.jpeg"] {
        assert_eq!(convert(uri).colour_at([0.5, 0.5, 1.0]), RED, "{uri}");
    }
    assert!(convert("maps/other.png").warnings("materials").contains("maps/other.png"));
}

#[test]
fn odd_names_mac_litter_and_another_folder_change_nothing() {
    let convert = |folder: &str, image: &str, stored_as: &str, litter: &[&str]| {
        let gltf = cube_with_image_at(image);
        let files = [("scene.gltf", gltf.separate("scene.bin")), ("scene.bin", gltf.bin), (stored_as, flat(RED))];
        let files = files.into_iter().map(|(name, bytes)| (format!("{folder}{name}"), bytes));
        let zip = zipped(files.chain(litter.iter().map(|name| (name.to_string(), vec![0; 9999]))));
        Desk::with("a.zip", zip).following("a.zip", AS_IT_LIES).for_the_game()
    };
    let clean = convert("", "fur.png", "fur.png", &[]);
    // macOS stores the letter and its dots apart.
    assert_same(&convert("狐 (1)/räv/", "päls.png", "pa\u{308}ls.png", &[]), &clean, "not ASCII");
    let litter = ["__MACOSX/toy/._scene.gltf", "__MACOSX/toy/._fur.png", "toy/.DS_Store"];
    assert_same(&convert("toy/", "fur.png", "fur.png", &litter), &clean, "from a Mac");
}

#[test]
fn any_kind_of_image_becomes_a_square_of_8_bit_rgb() {
    let picture = DynamicImage::from(quarters(64, 64));
    let palette = oxipng::optimize_from_memory(&png(picture.clone()), &oxipng::Options::default()).unwrap();
    assert_eq!(palette[25], 3, "the colour type of a palette");
    let colours = [RED, GREEN, BLUE, YELLOW];
    let grey = image::GrayImage::from_fn(64, 64, |x, y| [(40 + x / 32 * 50 + y / 32 * 100) as u8].into());
    for (image, expected) in [
        (encoded(picture.clone(), ImageFormat::Jpeg), colours),
        (png(picture.to_rgb16()), colours),
        (png(grey), [[40; 3], [90; 3], [140; 3], [190; 3]]),
        (palette, colours),
        (png(quarters(1024, 256)), colours),
    ] {
        let mut gltf = Gltf::of(&Mesh::cube());
        gltf.wrap(0, &image);
        let payload = convert(&gltf, "");
        let texture = payload.texture();
        assert_eq!((texture.color(), texture.width()), (image::ColorType::Rgb8, texture.height()));
        for ([x, y], colour) in [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]].into_iter().zip(expected) {
            assert_colour(payload.colour_at([x, y, 1.0]), colour, 4);
        }
    }
}

#[test]
fn quantised_and_interleaved_attributes_give_the_same_as_floats() {
    let (cube, mut bytes) = (Mesh::cube(), Vec::new());
    for ((position, normal), uv) in cube.positions.iter().zip(&cube.normals).zip(&cube.uvs) {
        bytes.extend(position.push(0.0).iter().flat_map(|value| ((value * 1024.0) as u16).to_le_bytes()));
        bytes.extend(normal.push(0.0).iter().map(|value| (value * 127.0) as i8 as u8));
        bytes.extend(uv.iter().flat_map(|value| ((value * 32767.0) as i16).to_le_bytes()));
    }
    let mut plain = Gltf::of(&cube);
    plain.wrap(0, &png(quarters(64, 64)));
    let mut packed = plain.clone();
    let view = packed.view(&bytes);
    packed.json["bufferViews"][view]["byteStride"] = 16.into();
    packed.json["extensionsRequired"] = json!(["KHR_mesh_quantization"]);
    packed.node(0)["scale"] = vec![1.0 / 1024.0; 3].into();
    for (name, offset, component, shape) in
        [("POSITION", 0, 5123, "VEC3"), ("NORMAL", 8, 5120, "VEC3"), ("TEXCOORD_0", 12, 5122, "VEC2")]
    {
        let accessor = json!({
            "bufferView": view, "byteOffset": offset, "componentType": component, "type": shape, "count": 24,
            "normalized": offset > 0,
        });
        packed.primitive(0)["attributes"][name] = packed.push("accessors", accessor).into();
    }
    assert_same(&convert(&packed, "").for_the_game(), &convert(&plain, "").for_the_game(), "quantised");
}
