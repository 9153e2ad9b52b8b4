use base64::Engine;
use serde_json::json;

use super::gltf_writer::{CORNERS, Gltf};
use super::*;
use crate::math::Vec2;
use crate::model::{Interpolation, Property};

#[test]
fn every_container_gives_the_same_model() {
    let gltf = Gltf::rigged();
    let parts = |model: Model| format!("{:?}", model.parts);
    let uri = format!("data:application/octet-stream;base64,{}", base64::prelude::BASE64_STANDARD.encode(&gltf.bin));
    let with_mark = [b"\xef\xbb\xbf", &gltf.separate(&uri)[..]].concat();
    assert_eq!(parts(import_file("a.gltf", with_mark).unwrap().0), parts(gltf.model()));
    let separate = import_folder(&[("a.gltf", &gltf.separate("my%20data.bin")), ("My Data.bin", &gltf.bin)]);
    assert_eq!(parts(separate.unwrap().0), parts(gltf.model()));
    assert_eq!(parts(import_file("misnamed.fbx", gltf.glb()).unwrap().0), parts(gltf.model()));
}

#[test]
fn quantised_and_interleaved_attributes_match_floats() {
    let mut gltf = Gltf::triangle();
    let vertices: [[i16; 8]; 3] =
        [[0, 0, 0, 0, 0, 127, 0, 0], [1, 0, 0, 0, 0, 127, 32767, 0], [0, 1, 0, 0, 0, 127, 0, -32768]];
    let view = gltf.view(bytemuck::cast_slice(&vertices));
    gltf.json["bufferViews"][view]["byteStride"] = 16.into();
    for (name, offset, component, shape) in
        [("POSITION", 0, 5122, "VEC3"), ("NORMAL", 8, 5120, "VEC3"), ("TEXCOORD_0", 12, 5122, "VEC2")]
    {
        let accessor = json!({
            "bufferView": view, "byteOffset": offset, "componentType": component, "type": shape, "count": 3,
            "normalized": name != "POSITION",
        });
        gltf.primitive()["attributes"][name] = gltf.push("accessors", accessor).into();
    }
    let part = gltf.model().parts.remove(0);
    assert_eq!(part.positions, Gltf::triangle().model().parts[0].positions);
    assert_eq!(part.normals, [Vec3::z(); 3]);
    assert_eq!(part.uvs, [Vec2::zeros(), Vec2::x(), -Vec2::y()]);
}

#[test]
fn meshopt_views_are_decompressed() {
    let mut gltf = Gltf::triangle();
    let view = gltf.view(&meshopt::encode_vertex_buffer(CORNERS.map(|x| x * 2.0).as_chunks::<3>().0).unwrap());
    let mut packed = gltf.json["bufferViews"][view].clone();
    (packed["count"], packed["byteStride"], packed["mode"]) = (3.into(), 12.into(), "ATTRIBUTES".into());
    gltf.json["bufferViews"][0]["extensions"]["EXT_meshopt_compression"] = packed;
    assert_near(gltf.model().parts[0].positions[1], [2.0, 0.0, 0.0]);
}

#[test]
fn strips_and_fans_keep_their_winding() {
    for (mode, triangles) in [(5, [[0, 1, 2], [1, 3, 2]]), (6, [[0, 1, 2], [0, 2, 3]])] {
        let mut gltf = Gltf::triangle();
        gltf.attribute("POSITION", "VEC3", &[0.0; 12]);
        gltf.primitive()["mode"] = mode.into();
        assert_eq!(gltf.model().parts[0].triangles, triangles);
    }
}

#[test]
fn specular_glossiness_gives_its_diffuse() {
    let mut gltf = Gltf::rigged();
    let glossy = json!({"diffuseFactor": [0.5, 0.25, 1, 0.5], "diffuseTexture": {"index": 0}});
    gltf.json["materials"] = json!([{"extensions": {"KHR_materials_pbrSpecularGlossiness": glossy}}]);
    gltf.json["extensionsRequired"] = json!(["KHR_materials_pbrSpecularGlossiness"]);
    let model = gltf.model();
    assert_eq!((model.materials[0].factor, model.materials[0].uses_alpha), ([0.5, 0.25, 1.0, 1.0], false));
    assert_eq!(image_of(&model, &model.parts[0]).unwrap(), "?fur.png");
}

#[test]
fn glass_is_low_alpha_and_a_black_emitter_shows_its_emission() {
    let mut gltf = Gltf::triangle();
    gltf.json["materials"] = json!([
        {"extensions": {"KHR_materials_transmission": {"transmissionFactor": 0.75}}},
        {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]}, "emissiveFactor": [1, 0.5, 0]},
    ]);
    let looks: Vec<_> = gltf.model().materials.iter().map(|m| (m.factor, m.uses_alpha)).collect();
    assert_eq!(looks[..2], [([1.0, 1.0, 1.0, 0.25], true), ([1.0, 0.5, 0.0, 1.0], false)]);
}

#[test]
fn the_albedo_s_own_coordinates_are_taken_and_transformed() {
    let mut gltf = Gltf::rigged();
    gltf.attribute("TEXCOORD_1", "VEC2", &[1.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    gltf.attribute("COLOR_0", "VEC3", &[0.5; 9]);
    let transform = json!({"offset": [5, 0], "scale": [2, 3], "rotation": std::f32::consts::FRAC_PI_2});
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
        json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": transform}});
    let part = gltf.model().parts.remove(0);
    assert_near(part.uvs[0].push(0.0), [5.0, -2.0, 0.0]);
    assert_near(part.uvs[1].push(0.0), [8.0, 0.0, 0.0]);
    assert_eq!(part.colours[0], [0.5, 0.5, 0.5, 1.0]);
}

#[test]
fn an_image_is_found_however_its_path_is_spelled() {
    let spellings = [
        "textures/a%20b.jpeg",
        "TEXTURES/A B.JPEG",
        ".\\textures\\a b.jpeg",
        "textures/a b.jpg",
        "C:\\Users\\artist\\fox\\a b.jpeg",
        "file:///home/artist/a%20b.jpeg",
    ];
    for (uri, entry) in spellings.into_iter().flat_map(|uri| [(uri, ""), (uri, "a.glb")]) {
        let mut gltf = Gltf::rigged();
        gltf.textured(uri);
        // The document makes the folder a shared one, where only what the model names is taken.
        let files: Files = &[("a.glb", &gltf.glb()), ("textures/a b.jpeg", b""), ("letter.pdf", b"")];
        let (model, _) = import_with(files, entry, &EVERYTHING).unwrap();
        assert_eq!(image_of(&model, &model.parts[0]).unwrap(), "textures/a b.jpeg", "{uri}");
    }
}

#[test]
fn a_texture_may_have_only_a_webp_or_ktx2_source() {
    for extension in ["EXT_texture_webp", "KHR_texture_basisu"] {
        let mut gltf = Gltf::rigged();
        gltf.json["textures"] = json!([{"extensions": {extension: {"source": 0}}}]);
        gltf.json["images"] = json!([{"bufferView": gltf.view(b"pixels")}]);
        assert!(matches!(&gltf.model().images[0], Image::Embedded { bytes, .. } if **bytes == *b"pixels"));
    }
}

#[test]
fn weights_are_repaired_and_counted_and_all_are_used() {
    let mut gltf = Gltf::rigged();
    gltf.attribute("WEIGHTS_0", "VEC4", [[0.6, 0.2, 0.0, 0.0], [0.0; 4], [0.2; 4]].as_flattened());
    gltf.attribute("WEIGHTS_1", "VEC4", [[0.0; 4], [0.0; 4], [0.2, 0.0, 0.0, 0.0]].as_flattened());
    gltf.primitive()["attributes"]["JOINTS_1"] = gltf.accessor(5121, "VEC4", 3, &[4, 99, 99, 99].repeat(3)).into();
    let (model, log) = gltf.import().unwrap();
    let weights = &model.parts[0].skin.as_ref().unwrap().weights;
    assert_eq!(weights.of(0), [(0, 0.75), (1, 0.25)]);
    assert_eq!(weights.of(1), weights.of(0));
    assert_eq!(weights.of(2).iter().map(|&(joint, _)| joint).collect::<Vec<_>>(), [0, 1, 2, 3, 4]);
    assert!(log.notes[0].ends_with("renormalised: 1") && log.notes[1].ends_with("neighbours: 1"), "{:?}", log.notes);
}

#[test]
fn bad_normals_are_remade() {
    let mut gltf = Gltf::triangle();
    gltf.attribute("NORMAL", "VEC3", &[f32::NAN, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]);
    let (model, log) = gltf.import().unwrap();
    assert_eq!(model.parts[0].normals, [Vec3::z(), Vec3::z(), Vec3::x()]);
    assert!(log.notes[0].ends_with(": 2"));
}

#[test]
fn nine_morph_targets_are_kept_one_of_them_sparse_without_a_view() {
    let mut gltf = Gltf::triangle();
    let (indices, values) = (gltf.view(&[2]), gltf.view(bytemuck::cast_slice(&[0.0_f32, 0.0, 7.0])));
    let sparse = json!({"count": 1, "indices": {"bufferView": indices, "componentType": 5121}, "values": {"bufferView": values}});
    let sparse = gltf.push("accessors", json!({"componentType": 5126, "type": "VEC3", "count": 3, "sparse": sparse}));
    gltf.primitive()["targets"] = (0..9).map(|i| json!({"POSITION": if i == 8 { sparse } else { 0 }})).collect();
    gltf.json["meshes"][0]["weights"] = vec![0.5; 9].into();
    let model = gltf.model();
    assert_eq!(model.nodes[0].morph_weights, [0.5; 9]);
    assert_eq!(model.parts[0].morphs[8].positions, [Vec3::zeros(), Vec3::zeros(), Vec3::z() * 7.0]);
}

#[test]
fn takes_keep_their_index_clock_and_interpolation() {
    let mut gltf = Gltf::triangle();
    gltf.animate(json!({"path": "scale"}), "LINEAR", &[0.0], ("VEC3", &[1.0; 3]));
    gltf.animate(json!({"node": 0, "path": "rotation"}), "CUBICSPLINE", &[8.0, 9.0], ("VEC4", &[0.25; 24]));
    let pointer = json!({"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": "/nodes/0/scale"}}});
    gltf.animate(pointer, "STEP", &[2.0, 1.0], ("VEC3", &[1.0; 6]));
    let takes = gltf.model().takes;
    assert!(takes[0].channels.is_empty());
    let (cubic, step) = (&takes[1].channels[0], &takes[2].channels[0]);
    assert_eq!(
        (cubic.interpolation, &*cubic.times, &*cubic.values),
        (Interpolation::Cubic, &[8.0, 9.0][..], &[0.25; 24][..])
    );
    assert_eq!(
        (step.interpolation, step.property, &*step.times),
        (Interpolation::Step, Property::Scale, &[2.0; 2][..])
    );
}

#[test]
fn parents_come_first_and_matrices_survive_mirror_and_shear() {
    let mirror = json!([0, 2, 0, 0, 3, 0, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1]);
    let shear = json!([1, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);
    let mut gltf = Gltf::triangle();
    gltf.json["nodes"] = json!([{"mesh": 0, "matrix": shear}, {"children": [0], "matrix": mirror}, {"mesh": 0}]);
    gltf.json["scenes"][0]["nodes"] = json!([1]);
    let model = gltf.model();
    assert_eq!(model.parts.len(), 1, "a node outside the scene is not shown");
    assert_eq!((model.nodes[0].matrix.is_some(), model.nodes[1].matrix.is_some()), (false, true));
    assert_near(world(&model, model.parts[0].node).point(Vec3::y()), [3.0, 2.0, 5.0]);
}

#[test]
fn gpu_instances_become_parts_and_invisible_nodes_do_not() {
    let mut gltf = Gltf::triangle();
    let shifts = gltf.floats("VEC3", &[1.0, 0.0, 0.0, 2.0, 0.0, 0.0]);
    gltf.json["nodes"][0]["extensions"] = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": shifts}}});
    gltf.push("nodes", json!({"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": false}}}));
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    let model = gltf.model();
    assert_eq!(model.parts.iter().map(|part| world(&model, part.node).shift.x).collect::<Vec<_>>(), [1.0, 2.0]);
}
