//! Coats: painting a bare sculpt, dyes, winter and young, baked detail, and painting by hand.

use image::{Rgb, RgbImage, Rgba, RgbaImage};
use serde_json::json;

use crate::bodies::{bird, statue};
use crate::support::animals::{DOG, NOSE, TAIL_TIP, dog, dog_distance, limbs_distance};
use crate::support::images::{BLUE, RED, assert_colour, flat, png};
use crate::support::{Desk, Gltf, Mesh, Payload, Vec3, assert_same, vec3};

const QUICK: &str = "snow.coats = 0\nclips.generate = false\n";
const FLANK: [f32; 3] = [0.11, 0.42, 0.0];
const BACK: [f32; 3] = [0.0, 0.53, 0.0];
const BELLY: [f32; 3] = [0.0, 0.31, 0.0];
const TOE: [f32; 3] = [0.075, 0.008, 0.26];
const ANTLER_TIP: Vec3 = vec3(0.1, 0.95, 0.44);

fn bare() -> Desk {
    Desk::with("sculpt.glb", Gltf::of(&DOG).glb())
}

fn converted(desk: &Desk, keys: &str) -> Payload {
    desk.following("sculpt.glb", &format!("{QUICK}{keys}"))
}

fn lightness(colour: [u8; 3]) -> u32 {
    colour.iter().map(|&channel| u32::from(channel)).sum::<u32>() / 3
}

/// The dog with a pair of long, thin antlers ahead of its ears.
fn stag() -> Gltf {
    let body = dog_distance();
    let antler = |point| limbs_distance(&[(vec3(0.025, 0.65, 0.41), 0.014, ANTLER_TIP, 0.014)], point);
    Gltf::of(&Mesh::implicit(vec3(0.15, 1.0, 0.65), 0.016, |point| body(point).min(antler(point))))
}

/// The dog with its side view for UVs.
fn mapped(colour: [u8; 3]) -> Gltf {
    let mut gltf = Gltf::of(&DOG);
    gltf.wrap(0, &flat(colour));
    gltf.attribute(0, "TEXCOORD_0", &Vec::from_iter(DOG.positions.iter().map(|at| [0.5 + 0.7 * at.z, 1.0 - at.y])));
    gltf
}

/// An occlusion map that is dark around the middle of the `mapped` dog.
fn dark_band() -> Vec<u8> {
    png(RgbImage::from_fn(64, 64, |x, _| Rgb([if (28..36).contains(&x) { 40 } else { 255 }; 3])))
}

/// Points of the head's skin that have about this colour.
fn on_head(animal: &Payload, colour: [u8; 3]) -> Vec<Vec3> {
    let (texture, distance) = (animal.texture().into_rgb8(), dog_distance());
    let step = |index: i32| index as f32 * 0.004;
    let grid =
        (-20..=20).flat_map(|x| (135..175).flat_map(move |y| (85..135).map(move |z| vec3(step(x), step(y), step(z)))));
    let is_alike =
        |point: &Vec3| animal.colour_in(&texture, *point).iter().zip(colour).all(|(a, b)| a.abs_diff(b) < 70);
    grid.filter(|&point| distance(point).abs() < 0.001).filter(is_alike).collect()
}

#[test]
fn a_bare_fox_is_red_above_and_pale_below_with_dark_legs_and_a_white_tip() {
    let fox = converted(&bare(), "species = 'fox'");
    assert!(matches!(fox.colour_at(FLANK), [red, _, blue] if red > blue + 90), "{:?}", fox.colour_at(FLANK));
    assert!(lightness(fox.colour_at(BELLY)) > lightness(fox.colour_at(BACK)) + 60);
    assert!(lightness(fox.colour_at(TOE)) < 60 && lightness(fox.colour_at(TAIL_TIP)) > 190);
    assert!(lightness(fox.colour_at(NOSE + vec3(0.0, 0.012, 0.0))) < 60);
    assert!(fox.notes().contains("model-labelled") && fox.warnings("materials").is_empty());
}

#[test]
fn an_eye_is_on_each_side_of_the_face() {
    let eyes = on_head(&converted(&bare(), "species = 'wolf'\ncoat.eyes = [0, 255, 0]"), [0, 220, 0]);
    assert!(eyes.iter().any(|eye| eye.x < 0.0) && eyes.iter().any(|eye| eye.x > 0.0), "{eyes:?}");
    for eye in eyes {
        assert!(eye.x.abs() > 0.015 && eye.y > 0.585 && (0.39..0.48).contains(&eye.z), "{eye:?}");
    }
}

#[test]
fn a_trunk_is_not_taken_for_the_head() {
    let (body, root, end) = (dog_distance(), NOSE - vec3(0.0, 0.0, 0.02), NOSE + vec3(0.0, -0.12, 0.25));
    let trunk = |point| limbs_distance(&[(root, 0.018, end, 0.018)], point);
    let mesh = Mesh::implicit(vec3(0.15, 0.8, 0.85), 0.012, |point| body(point).min(trunk(point)));
    let desk = Desk::with("sculpt.glb", Gltf::of(&mesh).glb());
    let eyes = on_head(&converted(&desk, "species = 'pig'\ncoat.eyes = [0, 255, 0]"), [0, 220, 0]);
    assert!(!eyes.is_empty() && eyes.iter().all(|eye| eye.y > 0.6 && (0.39..0.46).contains(&eye.z)), "{eyes:?}");
}

#[test]
fn a_lump_gets_a_face_only_where_its_nose_is_pinned() {
    let (skull, nose) = (vec3(0.0, 0.17, 0.17), vec3(0.0, 0.15, 0.27));
    let limbs = [
        (vec3(0.0, 0.1, -0.15), 0.1, vec3(0.0, 0.09, 0.05), 0.09),
        (skull, 0.065, nose - vec3(0.0, 0.0, 0.025), 0.025),
        (vec3(0.0, 0.15, -0.21), 0.025, vec3(0.0, 0.55, -0.1), 0.025),
    ];
    let desk = Desk::with("sculpt.glb", statue(&limbs, 0.012).glb());
    let keys = "species = 'cat'\ncoat.nose = [0, 0, 255]\norient = { forward = '+z', scale = 100 }\n";
    let has_nose =
        |cat: &Payload| cat.texture().into_rgb8().pixels().any(|Rgb([red, _, blue])| *red < 30 && *blue > 200);
    let lump = converted(&desk, keys);
    assert!(!has_nose(&lump) && lump.notes().contains("pin its `nose`"), "{}", lump.notes());
    let cat = converted(&desk, &format!("{keys}joints.nose = {:?}", nose.as_slice()));
    assert!(matches!(cat.colour_at(nose + vec3(0.0, 0.012, 0.0)), [red, _, blue] if red < 60 && blue > 150));
    assert!(cat.warnings("orient.up").is_empty());
}

#[test]
fn snow_coats_over_paint_are_half_the_side_unless_a_size_is_given() {
    let sides = |keys: &str| {
        let desk = bare();
        desk.write("dog.toml", format!("source.file = 'sculpt.glb'\nclips.generate = false\n{keys}"));
        desk.run(&["dog.toml"]).succeeded();
        ["skin", "snow-coat-16"].map(|name| image::open(desk.path(&format!("out/dog/{name}.png"))).unwrap().width())
    };
    assert_eq!(sides(""), [512, 256]);
    assert_eq!(sides("texture.size = 512"), [512, 512]);
    assert_eq!(sides("coat.paint = false"), [512, 512]);
}

#[test]
fn snow_lies_on_the_brow_but_not_on_painted_eyes() {
    let desk = bare();
    desk.write(
        "dog.toml",
        "source.file = 'sculpt.glb'\nspecies = 'wolf'\nclips.generate = false\ncoat.eyes = [0, 255, 0]",
    );
    desk.run(&["dog.toml"]).succeeded();
    let (dog, snow) =
        (Payload::read(&desk.path("out/dog")), image::open(desk.path("out/dog/snow-coat-16.png")).unwrap());
    let (eyes, snow) = (on_head(&dog, [0, 220, 0]), snow.into_rgb8());
    assert!(!eyes.is_empty() && eyes.iter().all(|&eye| dog.colour_in(&snow, eye)[2] < 100));
    let brow = vec3(0.0, 0.68, eyes[0].z);
    assert!(lightness(dog.colour_in(&snow, brow)) > lightness(dog.colour_at(brow)) + 40);
}

#[test]
fn keys_recolour_a_part_or_leave_it_out_or_leave_the_animal_bare() {
    let desk = bare();
    let fox = converted(&desk, "species = 'fox'\n[coat]\nbelly = [30, 30, 200]\nlegs = false");
    assert_colour(fox.colour_at(BELLY), BLUE, 45);
    assert_colour(fox.colour_at(TOE), fox.colour_at(FLANK), 50);
    let unpainted = converted(&desk, "species = 'fox'\ncoat.paint = false");
    assert_eq!([BACK, BELLY, TOE].map(|point| unpainted.colour_at(point)), [[255; 3]; 3]);
    assert!(unpainted.texture().width() == 512 && unpainted.warnings("materials").is_empty());
    for (keys, cause) in [("coat.like = 'wolff'", "wolf"), ("coat.belly = [1, 2, 300]", "0 to 255")] {
        desk.write("bad.toml", keys);
        desk.run(&["sculpt.glb", "--pipeline", "bad.toml"]).failed(1, &["bad.toml", cause]);
    }
}

#[test]
fn an_artists_colour_is_not_painted_over_unless_that_is_asked() {
    let desk = Desk::with("sculpt.glb", dog().glb());
    let own = converted(&desk, "species = 'fox'\ncoat.belly = [0, 0, 255]");
    assert_eq!(own.colour_at(BELLY), own.colour_at(BACK));
    assert!(own.warnings("coat.belly").contains("no effect"));
    let asked = converted(&desk, "species = 'fox'\ncoat.paint = true");
    assert!(lightness(asked.colour_at(BELLY)) > 170);
}

#[test]
fn what_init_writes_paints_the_same_bytes() {
    let desk = Desk::with("deer.glb", stag().glb());
    desk.run(&["init", "deer.glb", "--species", "fawn", "-o", "written/deer.toml"]).succeeded();
    let direct = desk.payload(&["deer.glb", "--species", "fawn"]);
    assert_same(&desk.payload(&["written/deer.toml"]).for_the_game(), &direct.for_the_game(), "a fawn");
}

#[test]
fn a_stoat_turns_white_but_for_its_tail_tip_and_a_wolf_does_not() {
    let desk = bare();
    let stoat = converted(&desk, "species = 'stoat'\ncoat.winter = true");
    assert!(lightness(stoat.colour_at(BACK)) > 200 && lightness(stoat.colour_at(TAIL_TIP)) < 60);
    assert!(converted(&desk, "species = 'wolf'\ncoat.winter = true").warnings("coat.winter").contains("bleach"));
    let textured =
        converted(&Desk::with("sculpt.glb", mapped([120, 70, 30]).glb()), "species = 'stoat'\ncoat.winter = true");
    assert!(lightness(textured.colour_at(FLANK)) > 200 && lightness(textured.colour_at(TAIL_TIP)) < 110);
}

#[test]
fn a_tint_makes_a_white_coat_brown_and_keeps_the_nose() {
    let (mut gltf, mut nose) = (mapped([240; 3]), Mesh::ball(8, 6));
    nose.positions.iter_mut().for_each(|point| *point = *point * 0.04 + NOSE);
    let node = gltf.add("Tip", &nose);
    gltf.paint(node, json!({"pbrMetallicRoughness": {"baseColorFactor": [0.01, 0.01, 0.01, 1]}}));
    let desk = Desk::with("sculpt.glb", gltf.glb());
    let brown = converted(&desk, "coat.tint = [140, 90, 50]");
    assert_colour(brown.colour_at(FLANK), [140, 90, 50], 8);
    assert_colour(brown.colour_at(NOSE + vec3(0.0, 0.0, 0.02)), [25; 3], 4);
    let half = converted(&desk, "coat.tint = [140, 90, 50]\ncoat.tint_strength = 0.5");
    assert_colour(half.colour_at(FLANK), [190, 165, 145], 8);
}

#[test]
fn a_stag_has_pale_antlers_and_its_fawn_has_none_but_spots_and_a_larger_head() {
    let desk = Desk::with("deer.glb", stag().glb());
    let made = |keys: &str| desk.following("deer.glb", &format!("{QUICK}orient.height = 53\n{keys}"));
    let (adult, fawn) = (made("coat.antlers = [30, 30, 200]"), made("species = 'fawn'\ncoat.markings = [30, 30, 200]"));
    assert_colour(adult.colour_at(ANTLER_TIP), BLUE, 60);
    assert!(adult.bounds().1.z > 90.0 && fawn.bounds().1.z < 82.0, "{:?}", fawn.bounds());
    let head_width = |deer: &Payload| {
        let cheeks =
            deer.positions.iter().filter(|at| at.x > deer.placed([0.0, 0.0, 0.37]).x && (56.0..63.0).contains(&at.z));
        cheeks.map(|at| at.y).fold(0.0, f32::max)
    };
    assert!(head_width(&fawn) > 1.15 * head_width(&adult));
    let texture = fawn.texture().into_rgb8();
    let is_spot = |step: &i32| fawn.colour_in(&texture, [0.08, 0.5, *step as f32 * 0.002])[2] > 150;
    assert!((5..100).contains(&(-75..75).filter(is_spot).count()));
    assert!(made("species = 'fawn'\ncoat.young = false").bounds().1.z > 90.0);
}

#[test]
fn an_occlusion_map_darkens_only_where_it_is_dark_and_a_broken_one_is_passed_over() {
    let with_map = |bytes: &[u8]| {
        let mut gltf = mapped([200; 3]);
        let map = gltf.texture(bytes);
        let coat = gltf.texture(&flat([200; 3]));
        gltf.paint(
            0,
            json!({"pbrMetallicRoughness": {"baseColorTexture": {"index": coat}}, "occlusionTexture": {"index": map}}),
        );
        Desk::with("sculpt.glb", gltf.glb())
    };
    let desk = with_map(&dark_band());
    let (shaded, shoulder) = (converted(&desk, ""), [0.11, 0.42, 0.18]);
    assert!((150..185).contains(&lightness(shaded.colour_at(FLANK))), "{:?}", shaded.colour_at(FLANK));
    assert_colour(shaded.colour_at(shoulder), [200; 3], 2);
    assert_colour(converted(&desk, "coat.detail = 0").colour_at(FLANK), [200; 3], 2);
    assert_colour(converted(&with_map(b"no picture"), "").colour_at(FLANK), [200; 3], 2);
}

#[test]
fn a_map_beside_an_obj_is_found_by_its_name() {
    let vertex = |at: &Vec3| format!("v {} {} {}\nvt {} {}\n", at.x, at.y, at.z, 0.5 + 0.7 * at.z, at.y);
    let face = |[a, b, c]: [u32; 3]| format!("f {a}/{a} {b}/{b} {c}/{c}\n");
    let faces = DOG.triangles.iter().map(|triangle| face(triangle.map(|vertex| vertex + 1)));
    let mesh: String = DOG.positions.iter().map(vertex).chain(faces).collect();
    let desk = Desk::with("dog/dog.obj", format!("mtllib dog.mtl\nusemtl Coat\n{mesh}"));
    desk.write("dog/dog.mtl", "newmtl Coat\nmap_Kd Fur_Base_Color.png\n");
    desk.write("dog/Fur_Base_Color.png", flat([200; 3]));
    desk.write("dog/Fur_Mixed_AO.png", dark_band());
    assert!(lightness(desk.following("dog", QUICK).colour_at(FLANK)) < 185);
}

#[test]
fn a_dense_sculpts_grooves_are_darker_than_its_ridges() {
    let (body, wave) = (dog_distance(), |z: f32| libm::cosf(z * std::f32::consts::TAU / 0.05));
    let mut gltf =
        Gltf::of(&Mesh::implicit(vec3(0.15, 0.8, 0.65), 0.0085, |point| body(point) - 0.004 * wave(point.z)));
    gltf.paint(0, json!({"pbrMetallicRoughness": {"baseColorFactor": [0.5, 0.3, 0.2, 1]}}));
    let sculpt = converted(&Desk::with("sculpt.glb", gltf.glb()), "");
    let [ridge, groove] = [[0.114, 0.42, 0.0], [0.106, 0.42, 0.025]].map(|point| lightness(sculpt.colour_at(point)));
    assert!(ridge > groove + 15 && ridge < groove + 70, "{ridge} {groove}");
}

#[test]
fn a_dropped_fur_card_leaves_its_colour_on_the_skin() {
    let mut gltf = mapped(BLUE);
    let positions = [[0.38, -0.06], [0.38, 0.06], [0.46, 0.06], [0.46, -0.06]].map(|[y, z]| vec3(0.12, y, z)).into();
    let card = gltf.add("Tuft", &Mesh { positions, triangles: vec![[0, 2, 1], [0, 3, 2]], ..Mesh::default() });
    let strands = RgbaImage::from_fn(64, 64, |x, _| Rgba([RED[0], RED[1], RED[2], if x < 24 { 255 } else { 0 }]));
    gltf.wrap(card, &png(strands))["alphaMode"] = "MASK".into();
    gltf.attribute(card, "TEXCOORD_0", &[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    let desk = Desk::with("sculpt.glb", gltf.glb());
    let furred = converted(&desk, "");
    desk.run(&["init", "sculpt.glb", "-o", "written/sculpt.toml"]).succeeded();
    assert_eq!(
        desk.payload(&["written/sculpt.toml"]).files["skin.png"],
        desk.payload(&["sculpt.glb"]).files["skin.png"]
    );
    assert!(furred.warnings("parts.keep").contains("transparent"));
    assert!(furred.colour_at([0.11, 0.42, -0.04])[0] > 150, "{:?}", furred.colour_at([0.11, 0.42, -0.04]));
    assert_colour(furred.colour_at([0.11, 0.42, 0.04]), BLUE, 3);
}

#[test]
fn an_export_of_flat_colours_can_be_painted_in_one_place_alone() {
    let desk = Desk::with("dog.glb", dog().glb());
    desk.run(&["export", "dog.glb", "-o", "edit.glb"]).succeeded();
    let back = desk.following("edit.glb", "snow.coats = 0");
    assert_colour(back.colour_at(FLANK), desk.following("dog.glb", QUICK).colour_at(FLANK), 2);
    // Each texel's colour tells where it is.
    let ruler = RgbImage::from_fn(256, 256, |x, y| Rgb([x as u8, y as u8, 0]));
    let texels = DOG.positions.iter().step_by(10).map(|&point| back.colour_in(&ruler, point));
    assert!(texels.collect::<std::collections::BTreeSet<_>>().len() > DOG.positions.len() / 11);
}

#[test]
fn pack_makes_the_snow_coats_again_from_a_repainted_skin_but_keeps_an_edited_coat() {
    let desk = Desk::with("dog.glb", mapped(RED).glb());
    desk.write("dog.toml", "source.file = 'dog.glb'\nclips.generate = false\nsnow.coats = 3");
    desk.run(&["dog.toml"]).succeeded();
    desk.write("out/dog/skin.png", png(RgbImage::from_pixel(256, 256, Rgb(BLUE))));
    desk.write("out/dog/snow-coat-01.png", flat([1, 2, 3]));
    desk.run(&["pack", "out/dog", "--exact", "--id", "a.b", "-o", "mod"])
        .succeeded()
        .said(&["snow coats were made again"]);
    let dog = Payload::read(&desk.path("out/dog"));
    let packed =
        |coat: &str| image::open(desk.path(&format!("mod/Assets/dog/snow-coat-{coat}.png"))).unwrap().into_rgb8();
    assert_colour(dog.colour_in(&packed("03"), BELLY), BLUE, 3);
    assert!(matches!(dog.colour_in(&packed("03"), BACK), [red, _, blue] if red > 150 && blue > red));
    assert_eq!(packed("01").get_pixel(0, 0).0, [1, 2, 3]);
}

#[test]
fn pack_lays_the_snow_of_a_bird_with_spread_wings_as_converting_does() {
    let spar = |z: f32| (vec3(0.04, 0.26, z), 0.014, vec3(0.42, 0.26, z), 0.014);
    let limbs = [bird(0.0), [-0.04, -0.02, 0.0, 0.02, 0.04].map(spar).into()].concat();
    let desk = Desk::with("crow.glb", statue(&limbs, 0.012).glb());
    desk.write(
        "crow.toml",
        "source.file = 'crow.glb'\nsnow.coats = 2\ntexture.size = 512\norient = { forward = '+z', scale = 100 }",
    );
    desk.run(&["crow.toml"]).succeeded().said(&["its wings are folded"]);
    let open = |path: &str| image::open(desk.path(path)).unwrap().into_rgb8();
    let mut skin = open("out/crow/skin.png");
    skin.put_pixel(0, 0, Rgb(BLUE));
    desk.write("out/crow/skin.png", png(skin));
    desk.run(&["pack", "out/crow", "--exact", "--id", "a.b", "-o", "mod"]).succeeded().said(&["made again"]);
    let (converted, packed) = (open("out/crow/snow-coat-02.png"), open("mod/Assets/crow/snow-coat-02.png"));
    let changed = converted.iter().zip(packed.iter()).filter(|(a, b)| a.abs_diff(**b) > 24).count();
    assert!(changed < converted.len() / 50, "{changed}");
}
