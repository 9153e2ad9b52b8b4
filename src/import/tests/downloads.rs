//! Layouts: which model is read, which textures and credits go with it.

use serde_json::json;

use super::collada::QUAD;
use super::gltf_writer::Gltf;
use super::*;
use crate::source::testing::{assert_refused, zipped};

/// An OBJ with one mapped triangle for each material.
fn obj(materials: &[&str]) -> String {
    let faces: String = materials.iter().map(|name| format!("usemtl {name}\nf 1/1 2/1 3/1\n")).collect();
    format!("v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n{faces}")
}

/// The image that each material gets from among `images`; `-` for none.
fn matched(materials: &[&str], images: &[&str]) -> Vec<String> {
    let obj = obj(materials);
    let files: Vec<_> = images.iter().map(|&name| (name, &b""[..])).chain([("a.obj", obj.as_bytes())]).collect();
    let (model, _) = import_folder(&files).unwrap();
    model.parts.iter().map(|part| image_of(&model, part).unwrap_or("-".into())).collect()
}

#[test]
fn an_original_download_is_one_model_zipped_or_not() {
    let inner = zipped(&[("model/model.dae", QUAD.as_bytes())]);
    let mut files: Vec<(&str, &[u8])> = vec![
        ("räv/source/model.zip", &inner),
        ("räv/textures/Coat_albedo.jpg", b""),
        ("räv/textures/Coat_normal.png", b""),
        ("räv/license.txt", b"* author:\tme\n* license type:\tCC0-1.0"),
        ("__MACOSX/räv/source/._model.zip", b""),
    ];
    let as_zip = import_file("a.zip", zipped(&files));
    let as_folder = import_folder(&files);
    files.push(("räv/source/model/model/model.dae", QUAD.as_bytes()));
    for (model, log) in [as_zip, as_folder, import_folder(&files)].map(Result::unwrap) {
        assert_eq!(image_of(&model, &model.parts[0]).unwrap(), "räv/textures/Coat_albedo.jpg");
        assert_eq!((model.materials[0].factor, model.credits.author.as_deref()), ([1.0; 4], Some("me")));
        assert_eq!((log.warnings.len(), log.notes.len()), (0, 1), "{log:?}");
    }
}

#[test]
fn textures_match_materials_by_name() {
    let images =
        ["Fox_v2_Skin_BaseColor.png", "Fox_v2_Skin_Normal.png", "Fox_v2_Eyeballs_BaseColo.png", "Teeth_Roughne.png"];
    assert_eq!(matched(&["Skin", "Eyeballs", "Teeth", "Eye"], &images), [images[0], images[2], "-", "-"]);
    let images = ["Material.001_albedo.jpg", "Material.002_albedo.jpg", "Material.001_AO.jpg"];
    assert_eq!(matched(&["Material", "Material.002", "Material.001"], &images), ["-", images[1], images[0]]);
    let images = ["T_WolfBody_D.tga", "T_WolfBody_N.tga", "fur_AlbedoTransparency.png", "claw_diffuse_2k.png"];
    assert_eq!(matched(&["WolfBody_mat", "M_Fur", "claw"], &images), [images[0], images[2], images[3]]);
}

#[test]
fn a_lone_albedo_serves_when_no_name_matches() {
    assert_eq!(matched(&["lambert1"], &["cow_texture.png", "cow_normal.png", "Preview.png"]), ["cow_texture.png"]);
    assert_eq!(matched(&["lambert1"], &["a1.png", "cow_diffuse.png"]), ["cow_diffuse.png"]);
    assert_eq!(matched(&["lambert1"], &["brown.png", "white.png"]), ["?lambert1_albedo.png"]);
    let files: Files =
        &[("a.obj", &obj(&["Red"]).into_bytes()), ("a.mtl", b"newmtl Red\nKd 1 0 0"), ("photo.png", b"")];
    assert!(import_folder(files).unwrap().0.images.is_empty(), "a coloured material is meant to be flat");
}

#[test]
fn a_loose_original_says_that_its_textures_are_out_of_reach() {
    let files: Files = &[("source/model.dae", QUAD.as_bytes()), ("textures/Coat_albedo.jpg", b"")];
    let (model, log) = import_with(files, "source/model.dae", &EVERYTHING).unwrap();
    assert_eq!((model.images.len(), &*log.warnings[0].key), (0, "source.root"));
}

#[test]
fn the_largest_model_is_taken_in_its_best_format() {
    let (glb, large) = (Gltf::triangle().glb(), obj(&["a"; 99]).into_bytes());
    let (model, log) = import_folder(&[("obj/Wolf.obj", &large), ("gltf/wolf.glb", &glb)]).unwrap();
    assert_eq!((&*model.file, log.warnings.len(), log.notes.len()), ("gltf/wolf.glb", 0, 1));

    let files: Files = &[("wolf.obj", &large), ("rock.glb", &glb)];
    let (model, log) = import_folder(files).unwrap();
    assert_eq!((&*model.file, &*log.warnings[0].key), ("wolf.obj", "source.model"));
    let (model, log) = import_with(files, "", &Request { model: Some("Rock.glb"), ..EVERYTHING }).unwrap();
    assert_eq!((&*model.file, log.warnings.len()), ("rock.glb", 0));
    assert_refused(
        import_with(files, "", &Request { model: Some("rok.glb"), ..EVERYTHING }),
        "did you mean `rock.glb`",
    );
}

#[test]
fn what_is_not_a_model_gets_advice() {
    assert_refused(import_file("a.zip", zipped(&[("source/fox.blend", b"")])), "take the glTF download");
    assert_refused(
        import_file("a.zip", zipped(&[("source/fox.rar", b"")])),
        "fox.rar: it is an archive, but not a zip",
    );
    assert_refused(import_file("a.zip", "Rar!\x1a\x07"), "not a zip");
    assert_refused(import_file("a.usdz", zipped(&[("a.png", b"")])), "does not read .usdz");
    assert_refused(import_file("a.zip", zipped(&[("source/model.zip", b"PK")])), "model.zip: the zip is damaged");
    assert_refused(import_file("a.zip", zipped(&[("a.png", b"")])), "holds no model; it has a.png");
    assert_refused(import_file("a.png", "pixels"), "not a model");
    assert_refused(import_file("a.glb", ""), "an empty file");
    assert_refused(import_file("a.glb", "\n<!DOCTYPE html>"), "a web page");
    assert_refused(import_file("a.fbx", "version https://git-lfs.github.com/spec/v1"), "Git LFS");
}

#[test]
fn credits_come_from_the_model_then_from_the_nearest_licence_above_it() {
    let mut gltf = Gltf::triangle();
    gltf.json["asset"]["extras"] = json!({"author": "me\nand you", "title": 7});
    let files: Files = &[
        ("fox/a.glb", &gltf.glb()),
        ("fox/LICENSE-CC0.MD", b"Author: other\nCC0 1.0 Universal"),
        ("license.txt", b"CC BY 4.0"),
        ("fox/font/license.txt", b"CC BY-ND 4.0"),
    ];
    let credits = import_folder(files).unwrap().0.credits;
    assert_eq!(
        (credits.author.unwrap(), credits.licence.unwrap(), credits.title),
        ("me and you".into(), "CC0-1.0".into(), None)
    );
}
