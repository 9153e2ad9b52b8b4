use serde_json::json;

use super::gltf_writer::Gltf;
use super::*;
use crate::source::testing::assert_refused;

#[test]
fn a_broken_rule_is_named() {
    let cases = [
        ("/nodes/5/children", json!([1, 5]), "cycle"),
        ("/nodes/5/children", json!([1, 1]), "two parents"),
        ("/nodes/0/mesh", json!(7), "mesh 7"),
        ("/nodes/1", json!({"scale": [1e30, 1, 1]}), "not a usable number"),
        ("/scenes/0", json!({}), "no triangles"),
        ("/meshes/0/primitives/0", json!({"attributes": {"POSITION": 0}, "mode": 1}), "no triangles"),
        ("/skins/0/joints", json!([1]), "uses joint 1"),
        ("/accessors/0/type", json!("VEC2"), "wrong type"),
        ("/accessors/0/count", json!(4), "does not fit"),
        ("/accessors/2/count", json!(2), "2 entries for 3 vertices"),
        ("/accessors/5/count", json!(1), "a value without a time"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "cut short"),
        ("/asset/version", json!("1.0"), "it is glTF 1.0"),
        ("/accessors/0/count", json!(u64::MAX), "limit of 3000000 vertices"),
        ("/accessors/4/count", json!(1_u64 << 40), "triangles"),
        ("/accessors/6/count", json!(1_u64 << 40), "animation keys"),
    ];
    for (pointer, value, expected) in cases {
        let mut gltf = Gltf::rigged();
        *gltf.json.pointer_mut(pointer).unwrap() = value;
        assert_refused(gltf.import(), expected);
    }
}

#[test]
fn bad_numbers_are_refused() {
    let mut gltf = Gltf::triangle();
    gltf.primitive()["indices"] = gltf.accessor(5121, "SCALAR", 3, &[0, 1, 3]).into();
    assert_refused(gltf.import(), "a.glb: the model is damaged: a triangle of mesh `mesh0` uses vertex 3");
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", "VEC3", &[f32::NAN; 9]);
    assert_refused(gltf.import(), "a position of mesh `mesh0` is NaN");
    let mut gltf = Gltf::triangle();
    gltf.animate(json!({"node": 0, "path": "scale"}), "LINEAR", &[f32::INFINITY], ("VEC3", &[1.0; 3]));
    assert_refused(gltf.import(), "a key of node");
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let gltf = Gltf::rigged();
    let (glb, json) = (gltf.glb(), gltf.separate("a.bin"));
    for length in [5, 12, 30, glb.len() - 1] {
        assert_refused(import_file("a.glb", &glb[..length]), "cut short");
    }
    assert_refused(import_file("a.gltf", &json[..100]), "not valid glTF");
    assert_refused(import_folder(&[("a.gltf", &json), ("a.bin", &gltf.bin[..40])]), "a.bin is cut short");
}

#[test]
fn data_outside_the_input_is_not_read() {
    let gltf = Gltf::triangle();
    for (uri, expected) in [("../a.bin", "source.root"), ("https://example.invalid/a.bin", "fetches nothing")] {
        let files: Files = &[("in/a.gltf", &gltf.separate(uri)), ("a.bin", &gltf.bin)];
        assert_refused(import_with(files, "in/a.gltf", &EVERYTHING), expected);
    }
}

#[test]
fn unknown_and_corrupt_compression_is_refused() {
    let mut gltf = Gltf::triangle();
    gltf.json["extensionsRequired"] = json!(["VENDOR_packing"]);
    assert_refused(gltf.import(), "VENDOR_packing");
    let mut gltf = Gltf::triangle();
    gltf.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": {"bufferView": 0, "attributes": {}}});
    assert_refused(gltf.import(), "Draco data cannot be decoded");
    for (count, expected) in [(3_u64, "meshopt data cannot be decoded"), (1 << 40, "bytes of model data")] {
        let mut gltf = Gltf::triangle();
        let packed = json!({"buffer": 0, "byteLength": 36, "byteStride": 12, "count": count, "mode": "ATTRIBUTES"});
        gltf.json["bufferViews"][0]["extensions"] = json!({"EXT_meshopt_compression": packed});
        assert_refused(gltf.import(), expected);
    }
}

#[test]
fn copies_and_depth_count_against_the_limits() {
    let mut gltf = Gltf::triangle();
    gltf.json["accessors"][0] = json!({"componentType": 5126, "type": "VEC3", "count": 300_000});
    gltf.json["scenes"] = json!([]);
    gltf.json["nodes"] = vec![json!({"mesh": 0}); 11].into();
    assert_refused(gltf.import(), "vertices, copies included");
    gltf.json["nodes"] = json!([{"mesh": 0}]);
    gltf.primitive()["targets"] = vec![json!({"POSITION": 0}); 101].into();
    assert_refused(gltf.import(), "morph target offsets");
    gltf.json["nodes"] = (1..600).map(|child| json!({"children": [child]})).chain([json!({})]).collect();
    assert_refused(gltf.import(), "levels of nodes");
    gltf.json["nodes"] = vec![json!({}); 100_001].into();
    assert_refused(gltf.import(), "100000 nodes");
}

#[test]
fn an_unwanted_part_is_not_read() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("POSITION", "VEC3", &[f32::NAN; 9]);
    let (model, _) = import_with(&[("a.glb", &gltf.glb())], "", &Request { wanted: &|_| false, ..EVERYTHING }).unwrap();
    assert_eq!((model.parts.len(), &*model.skipped[0].mesh), (0, "mesh0"));
}
