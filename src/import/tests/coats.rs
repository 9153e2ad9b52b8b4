//! Colour that is in the download, but not where it should be.

use image::{ImageFormat, Rgb, RgbImage};
use serde_json::json;

use super::gltf_writer::Gltf;
use super::*;
use crate::source::testing::encoded;

/// `Body` is large and lies on the left of its image. `Tail` is small, and has these texture coordinates.
fn obj(tail: [u32; 3]) -> Vec<u8> {
    let [a, b, c] = tail;
    let uvs = "vt 0 0\nvt 0.5 0\nvt 0 1\nvt 0.6 0\nvt 1 0\nvt 1 1\n";
    let faces = format!("usemtl Body\nf 1/1 2/2 3/3\nusemtl Tail\nf 1/{a} 4/{b} 3/{c}\n");
    format!("mtllib a.mtl\nv 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 1\n{uvs}{faces}").into_bytes()
}

/// Mottled brown on the left or on the right, and black elsewhere.
fn painted(on_the_left: bool) -> Vec<u8> {
    let texel =
        |x: u32, y: u32| Rgb(if (x < 32) == on_the_left { [100 + (x * y * 37 % 90) as u8, 60, 20] } else { [0; 3] });
    encoded(RgbImage::from_fn(64, 64, texel), ImageFormat::Png)
}

fn images(files: Files) -> Vec<String> {
    let (model, _) = import_folder(files).unwrap();
    model.parts.iter().map(|part| image_of(&model, part).unwrap_or("-".into())).collect()
}

#[test]
fn a_bare_tail_shares_the_atlas_only_if_there_is_room_for_it() {
    let library = b"newmtl Body\nmap_Kd coat.png\nnewmtl Tail\nKd 1 1 1\n";
    for (tail, expected) in [([4, 5, 6], "coat.png"), ([1, 5, 3], "-")] {
        assert_eq!(images(&[("a.obj", &obj(tail)), ("a.mtl", library), ("coat.png", b"")]), ["coat.png", expected]);
    }
}

#[test]
fn of_unnamed_images_the_one_painted_under_the_layout_is_the_coat() {
    let normals = encoded(RgbImage::from_pixel(512, 512, Rgb([128, 128, 255])), ImageFormat::Png);
    let (model, library) = (obj([4, 5, 6]), b"newmtl Body\nnewmtl Tail\nKd 1 0 0\n");
    let files: Files = &[
        ("a.obj", &model),
        ("a.mtl", library),
        ("1.png", &painted(false)),
        ("2.png", &painted(true)),
        ("3.png", &normals),
    ];
    assert_eq!(images(files), ["2.png", "-"]);
}

#[test]
fn garbled_names_are_matched_by_look() {
    let library = "newmtl Body\nmap_Kd 身体.png\nnewmtl Tail\nmap_Kd 尾巴.png\n".as_bytes();
    let files: Files =
        &[("a.obj", &obj([4, 5, 6])), ("a.mtl", library), ("╬▓░═.png", &painted(false)), ("╔φ╠σ.png", &painted(true))];
    assert_eq!(images(files), ["╔φ╠σ.png", "╬▓░═.png"]);
}

#[test]
fn a_viewport_colour_gives_way_to_an_image_that_is_called_an_albedo() {
    let library = b"newmtl Body\nKd 0.1 0.7 0.2\nnewmtl Tail\nKd 1 0 0\n";
    let files: Files = &[("a.obj", &obj([4, 5, 6])), ("a.mtl", library), ("elk_diffuse.png", &painted(true))];
    assert_eq!(images(files), ["elk_diffuse.png", "-"]);
}

#[test]
fn a_black_surface_shows_its_specular_image() {
    let glossy = json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {
        "diffuseFactor": [0, 0, 0, 1], "diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}}}});
    let converted = json!({"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
        "extensions": {"KHR_materials_specular": {"specularColorTexture": {"index": 1}}}});
    for material in [glossy, converted] {
        let mut gltf = Gltf::triangle();
        gltf.json["materials"] = json!([material]);
        gltf.json["meshes"][0]["primitives"][0]["material"] = 0.into();
        gltf.json["textures"] = json!([{"source": 0}, {"source": 1}]);
        gltf.json["images"] = json!([{"uri": "grey.png"}, {"uri": "coat.png"}]);
        let (model, _) = import_folder(&[("a.glb", &gltf.glb()), ("grey.png", b""), ("coat.png", b"")]).unwrap();
        assert_eq!(
            (image_of(&model, &model.parts[0]).unwrap(), model.materials[0].factor),
            ("coat.png".into(), [1.0; 4])
        );
    }
    let library = b"newmtl Body\nKd 0 0 0\nmap_Ks shine.png\nnewmtl Tail\nKd 1 0 0\nmap_Ks shine.png\n";
    assert_eq!(images(&[("a.obj", &obj([4, 5, 6])), ("a.mtl", library), ("shine.png", b"")]), ["shine.png", "-"]);
}

#[test]
fn a_rar_is_blamed_only_if_a_texture_is_missing() {
    let model = obj([4, 5, 6]);
    let files =
        [("a.obj", &model[..]), ("a.mtl", b"newmtl Body\nmap_Kd coat.png\n"), ("Maps.rar", b"Rar!"), ("coat.png", b"")];
    let blames = |files: Files| {
        import_folder(files).unwrap().1.warnings.iter().any(|said| said.to_string().contains("Maps.rar"))
    };
    assert!(blames(&files[..3]) && !blames(&files));
}
