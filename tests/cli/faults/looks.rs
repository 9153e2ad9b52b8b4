//! Colours.

use image::{Rgba, RgbaImage};
use serde_json::json;

use super::convert;
use crate::support::animals::{BACK, DOG, HIPS};
use crate::support::images::{BLUE, GREEN, RED, YELLOW, assert_colour, flat, png, quarters};
use crate::support::{Desk, Gltf, Mesh, Payload, vec3};

const FRONT: [f32; 3] = [0.5, 0.5, 1.0];

#[test]
fn specular_glossiness_is_its_diffuse_texture_times_its_factor() {
    const EXTENSION: &str = "KHR_materials_pbrSpecularGlossiness";
    let mut gltf = Gltf::of(&Mesh::cube());
    let diffuse =
        json!({"diffuseTexture": {"index": gltf.texture(&flat([255, 188, 255]))}, "diffuseFactor": [1, 0.5, 0, 1]});
    gltf.paint(0, json!({"extensions": {EXTENSION: diffuse}}));
    gltf.json["extensionsRequired"] = json!([EXTENSION]);
    assert_colour(convert(&gltf, "").colour_at(FRONT), [255, 137, 0], 1);
}

#[test]
fn half_is_188_as_a_factor_or_a_vertex_colour() {
    let (mut factor, mut vertices) = (Gltf::of(&Mesh::cube()), Gltf::of(&Mesh::cube()));
    factor.paint(0, json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.5, 0.5, 1]}}));
    vertices.attribute(0, "COLOR_0", &[[0.5; 3]; 24]);
    assert_eq!([factor, vertices].map(|gltf| convert(&gltf, "").colour_at(FRONT)), [[188; 3]; 2]);
}

#[test]
fn a_colour_beside_transparent_black_gets_no_dark_outline() {
    let mut gltf = Gltf::of(&Mesh::cube());
    let holed = |x: u32, y: u32| Rgba(if x % 101 < 30 && y % 101 < 30 { [0; 4] } else { [200, 30, 30, 255] });
    gltf.wrap(0, &png(RgbaImage::from_fn(1024, 1024, holed)))["alphaMode"] = "MASK".into();
    let payload = convert(&gltf, "texture.size = 128");
    let texture = payload.texture().to_rgb8();
    for step in 1..200 {
        assert_colour(payload.colour_in(&texture, [step as f32 / 200.0, 0.51, 1.0]), RED, 6);
    }
}

/// Asserts that the cube's front shows `quarters`, `times` over in each direction.
#[track_caller]
fn assert_shows_quarters(payload: &Payload, times: usize) {
    let texture = payload.texture().to_rgb8();
    for (column, row) in (0..2 * times).flat_map(|column| (0..2 * times).map(move |row| (column, row))) {
        let [x, y] = [column, row].map(|cell| (cell as f32 + 0.5) / (2 * times) as f32);
        assert_colour(payload.colour_in(&texture, [x, y, 1.0]), [[RED, GREEN], [BLUE, YELLOW]][row % 2][column % 2], 4);
    }
}

#[test]
fn a_second_uv_set_a_transform_and_repeats_keep_the_look() {
    let cube = |uv: &dyn Fn(f32) -> f32, texture: serde_json::Value| {
        let mut gltf =
            Gltf::of(&Mesh { uvs: Mesh::cube().uvs.iter().map(|pair| pair.map(uv)).collect(), ..Mesh::cube() });
        gltf.attribute(0, "TEXCOORD_1", &Mesh::cube().uvs);
        gltf.wrap(0, &png(quarters(64, 64)))["pbrMetallicRoughness"]["baseColorTexture"] = texture;
        convert(&gltf, "")
    };
    assert_shows_quarters(&cube(&|_| 0.1, json!({"index": 0, "texCoord": 1})), 1);
    let transform = json!({"KHR_texture_transform": {"scale": [4, 4], "offset": [-1, -1]}});
    assert_shows_quarters(&cube(&|uv| 0.25 + uv / 4.0, json!({"index": 0, "extensions": transform})), 1);
    assert_shows_quarters(&cube(&|uv| uv - 7.0, json!({"index": 0})), 1);
    assert_shows_quarters(&cube(&|uv| 2.0 * uv - 1.0, json!({"index": 0})), 2);
    assert_shows_quarters(&cube(&|uv| 5.0 * uv, json!({"index": 0})), 5);
}

#[test]
fn an_island_a_triangle_is_rebaked_rather_than_smeared() {
    let (ball, mut mesh) = (Mesh::ball(40, 24), Mesh::default());
    let mut image = image::RgbImage::new(512, 512);
    // Neighbouring triangles get cells far apart in the texture. The left half is red, and the right half blue.
    for (index, triangle) in (0_u32..).zip(&ball.triangles) {
        let cell = index * 1237 % 4096;
        let (left, top) = (cell % 64 * 8, cell / 64 * 8);
        let colour = if triangle.iter().map(|&v| ball.positions[v as usize].x).sum::<f32>() > 0.0 { RED } else { BLUE };
        (0..64).for_each(|texel| image.put_pixel(left + texel % 8, top + texel / 8, colour.into()));
        mesh.positions.extend(triangle.map(|vertex| ball.positions[vertex as usize]));
        mesh.normals.extend(triangle.map(|vertex| ball.normals[vertex as usize]));
        mesh.uvs.extend([[2, 2], [6, 2], [2, 6]].map(|[x, y]| [(left + x) as f32 / 512.0, (top + y) as f32 / 512.0]));
        mesh.triangles.push([0, 1, 2].map(|corner| 3 * index + corner));
    }
    let mut gltf = Gltf::of(&mesh);
    gltf.wrap(0, &png(image));
    let payload = convert(&gltf, "fit.vertices = 400\ntexture.size = 256");
    assert!(payload.positions.len() <= 400);
    let texture = payload.texture().to_rgb8();
    for &point in ball.positions.iter().filter(|point| point.x.abs() > 0.08).step_by(3) {
        assert_colour(payload.colour_in(&texture, point), if point.x > 0.0 { RED } else { BLUE }, 12);
    }
}

#[test]
fn snow_lies_on_the_back_only_when_the_whole_animal_shares_one_texel() {
    let mut gltf = Gltf::of(&Mesh { uvs: vec![[0.25; 2]; DOG.positions.len()], ..DOG.clone() });
    gltf.wrap(0, &png(quarters(8, 8)));
    let dog = Desk::with("dog.glb", gltf.glb()).following("dog.glb", "clips.generate = false\nsnow.coats = 2");
    let (bare, coat) = (dog.texture().to_rgb8(), dog.image("snow-coat-02.png").to_rgb8());
    for z in [-0.15, 0.0, 0.1] {
        assert_colour(dog.colour_in(&bare, [0.0, BACK, z]), RED, 2);
        let snowy = dog.colour_in(&coat, [0.0, BACK, z]);
        assert!(snowy[2] > 170, "the back is {snowy:?}");
    }
    let shins = HIPS.map(|[x, _, z]| vec3(1.5 * x, 0.08, z));
    for point in shins.into_iter().chain([vec3(0.0, 0.3, 0.0)]) {
        assert_colour(dog.colour_in(&coat, point), RED, 8);
    }
}

#[test]
fn black_vertex_colours_do_not_hide_a_texture_and_no_colour_is_a_warning() {
    let mut gltf = Gltf::of(&Mesh::cube());
    assert!(convert(&gltf, "").warnings("materials").contains("no colour"));
    assert_eq!(convert(&gltf, "materials.'*'.colour = [255, 255, 255]").warnings("materials"), "");
    gltf.wrap(0, &flat(RED));
    gltf.attribute(0, "COLOR_0", &[[0.0; 3]; 24]);
    assert_eq!(convert(&gltf, "").colour_at(FRONT), RED);
}

#[test]
fn pixel_art_stays_crisp_unless_its_file_asks_for_blending() {
    let beside_the_edge = |filter: Option<u32>| {
        let mut gltf = Gltf::of(&Mesh::cube());
        gltf.wrap(0, &png(quarters(8, 8)));
        if let Some(filter) = filter {
            gltf.json["textures"][0]["sampler"] = gltf.push("samplers", json!({"magFilter": filter})).into();
        }
        convert(&gltf, "").colour_at([0.49, 0.25, 1.0])
    };
    assert_eq!([Some(9728), None].map(beside_the_edge), [RED; 2]);
    assert_ne!(beside_the_edge(Some(9729)), RED);
}

/// Two squares side by side that face +Z, in the materials `Body` and `Card`. Their U runs from 0 to 2.
const SQUARES: &str = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 2 0 0\nv 0 1 0\nv 1 1 0\nv 2 1 0\n\
                       vt 0 0\nvt 1 0\nvt 2 0\nvt 0 1\nvt 1 1\nvt 2 1\n\
                       usemtl Body\nf 1/1 2/2 5/5 4/4\nusemtl Card\nf 2/2 3/3 6/6 5/5\n";

#[test]
fn udim_tiles_each_show_their_own_image() {
    let desk = Desk::with("a.obj", SQUARES.replace("usemtl Card\n", ""));
    desk.write("a.mtl", "newmtl Body\nmap_Kd fur_1001.png");
    desk.write("fur_1001.png", flat(RED));
    desk.write("fur_1002.png", png(quarters(128, 128)));
    let payload = desk.following("a.obj", super::AS_IT_LIES);
    for (point, colour) in [([0.5, 0.5, 0.0], RED), ([1.75, 0.75, 0.0], GREEN), ([1.25, 0.25, 0.0], BLUE)] {
        assert_colour(payload.colour_at(point), colour, 2);
    }
}

#[test]
fn an_opacity_image_of_its_own_cuts_a_card_out() {
    let triangles_left = |solid_columns: u32| {
        let desk = Desk::with("a.obj", SQUARES);
        desk.write("a.mtl", "newmtl Body\nKd 1 0 0\nnewmtl Card\nKd 0 1 0\nmap_d cut.png");
        let grey = |x: u32, _| [if x < solid_columns { 255 } else { 0 }].into();
        desk.write("cut.png", png(image::GrayImage::from_fn(64, 64, grey)));
        desk.following("a.obj", super::AS_IT_LIES).triangles.len()
    };
    assert_eq!([4, 62].map(triangles_left), [2, 4]);
}
