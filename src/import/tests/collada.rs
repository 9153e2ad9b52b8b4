use super::*;
use crate::model::{Channel, Property, Wrap};
use crate::source::testing::assert_refused;

/// A skinned, morphed and animated quad, and a geometry that no node instances.
pub const QUAD: &str = include_str!("quad.dae");

fn model(text: &str) -> Model {
    import_file("a.dae", text).unwrap().0
}

/// The values of the last key at or before `time`.
fn key_at(model: &Model, property: Property, time: f32) -> &[f32] {
    let Channel { times, values, .. } = model.takes[0].channels.iter().find(|c| c.property == property).unwrap();
    values.chunks(values.len() / times.len()).nth(times.partition_point(|&key| key <= time) - 1).unwrap()
}

#[test]
fn each_index_tuple_is_a_vertex_in_order_of_first_use() {
    let model = model(QUAD);
    let [part] = &model.parts[..] else { panic!("{:?}", model.parts) };
    assert_eq!([&part.names.mesh, &part.names.node, &part.names.material], ["quad", "Body", "Coat"]);
    assert_eq!(part.triangles, [[0, 1, 2], [0, 2, 3], [0, 4, 2]]);
    assert_eq!((part.positions[0], part.positions[1], part.positions[4]), (Vec3::y(), Vec3::zeros(), Vec3::zeros()));
    assert_eq!((part.uvs[1].y, part.uvs[4].y), (0.75, 0.0));
    assert_near(world(&model, part.node).point(Vec3::x()), [3.0, 0.0, -93.0]);
    assert_eq!((model.up, model.metres_per_unit), (Vec3::z(), 0.01));
}

#[test]
fn the_way_it_was_saved_makes_no_difference() {
    let utf16: Vec<u8> = format!("\u{feff}{QUAD}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [utf16, format!("\u{feff}\n{}", QUAD.replace('\n', "\r\n")).into_bytes()] {
        assert_eq!(format!("{:?}", import_file("a.dae", saved).unwrap().0), format!("{:?}", model(QUAD)));
    }
}

#[test]
fn a_geometry_outside_the_scene_can_be_named_and_the_rest_are_not_parsed() {
    let text = edited(QUAD, "0 0 0 1 0 0 1 1 0 0 1 0", "never read");
    let request = Request { wanted: &|names| names.mesh == "spare", ..EVERYTHING };
    let (named, _) = import_with(&[("a.dae", text.as_bytes())], "", &request).unwrap();
    assert_eq!((&*named.parts[0].names.mesh, &*named.skipped[0].mesh), ("spare", "quad"));
    assert_eq!(model(&edited(QUAD, "instance_controller", "extra")).parts.len(), 2, "an empty scene shows them all");
}

#[test]
fn a_texture_is_followed_through_sampler_and_surface() {
    let text = edited(QUAD, "<color>0.5 0.5 0.5 1</color>", r#"<texture texture="sampler" texcoord="uv"/>"#);
    let (model, _) = import_folder(&[("a.dae", text.as_bytes()), ("textures/fur_coat.jpg", b"")]).unwrap();
    assert_eq!(image_of(&model, &model.parts[0]).unwrap(), "textures/fur_coat.jpg");
    assert_eq!(model.materials[0].texture.unwrap().wrap, [Wrap::Clamp, Wrap::Repeat]);
}

#[test]
fn a_skin_includes_its_bind_shape_and_a_morph_is_an_offset() {
    let model = model(QUAD);
    let (part, skin) = (&model.parts[0], model.parts[0].skin.as_ref().unwrap());
    assert_eq!(skin.weights.of(0), [(0, 0.5), (1, 0.5)]);
    for &(node, bind) in &skin.joints {
        assert_near((world(&model, node) * bind).point(Vec3::x()), [2.0, 0.0, 0.0]);
    }
    assert_eq!(part.morphs[0].positions, [Vec3::z() * 2.0; 5]);
    assert_eq!(model.nodes[part.node].morph_weights, [0.5]);
}

#[test]
fn a_full_turn_between_two_keys_is_not_lost() {
    let model = model(QUAD);
    assert!(key_at(&model, Property::Rotation, 8.5)[2].abs() > 0.999);
    assert_eq!(key_at(&model, Property::Translation, 8.0), [5.0, 0.0, 0.0]);
}

#[test]
fn single_numbers_follow_their_curves() {
    for (target, property, index) in [
        ("hip/place.Y", Property::Translation, 1),
        ("body/all(3)(1)", Property::Translation, 1),
        ("amounts(0)", Property::MorphWeights, 0),
    ] {
        for (kind, time, expected) in [("BEZIER", 8.25, 56.25), ("STEP", 8.9995, 0.0), ("LINEAR", 9.0, 360.0)] {
            let model = model(&edited(&edited(QUAD, "hip/spin.ANGLE", target), "LINEAR", kind));
            assert!((key_at(&model, property, time)[index] - expected).abs() < 0.1, "{target} {kind}");
        }
    }
}

#[test]
fn matrix_keys_become_poses_and_clips_become_takes() {
    let matrices = "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1  2 0 0 4 0 2 0 0 0 0 2 0 0 0 0 1";
    let text = edited(&edited(QUAD, ">0 360<", &format!(">{matrices}<")), "hip/spin.ANGLE", "body/all");
    let clip =
        r##"<animation_clip name="grow" start="8.5" end="9"><instance_animation url="#turn"/></animation_clip>"##;
    let model =
        model(&edited(&text, "<scene>", &format!("<library_animation_clips>{clip}</library_animation_clips><scene>")));
    assert_eq!((&*model.takes[0].name, &*model.takes[0].channels[0].times), ("grow", &[8.5, 9.0][..]));
    assert_eq!(key_at(&model, Property::Scale, 8.5), [1.5; 3]);
    assert_eq!(key_at(&model, Property::Translation, 9.0), [4.0, 0.0, 0.0]);
}

#[test]
fn a_broken_rule_is_named() {
    for (from, to, expected) in [
        ("<p>3 0", "<p>4 0", "index 4, out of range"),
        ("<vcount>4 3", "<vcount>4 4", "number of indices"),
        (">0 0 0 1 0 0", ">NaN 0 0 1 0 0", "is NaN"),
        (">0 0 0 1 0 0", ">0,5 0 0 1 0 0", "on line 13 holds `0,5`"),
        ("<translate", r##"<instance_node url="#hip"/><translate"##, "cycle"),
        ("#skinned", "other.dae#skinned", "not in the file"),
        (r##"<morph source="#quad""##, r##"<morph source="#skinned""##, "not in the file"),
        (">joint0<", ">joint9<", "joint9"),
        (r#"<polylist count="2""#, r#"<polylist count="9000000""#, "limit of 6000000 triangles"),
        ("</COLLADA>", "", "cut short"),
        ("<COLLADA", r#"<!DOCTYPE a [<!ENTITY b "c">]><COLLADA"#, "invalid"),
    ] {
        assert_refused(import_file("a.dae", edited(QUAD, from, to)), expected);
    }
}

#[test]
fn nodes_that_multiply_or_nest_without_end_are_refused() {
    let level =
        |i| format!(r##"<node id="n{i}"><instance_node url="#n{0}"/><instance_node url="#n{0}"/></node>"##, i + 1);
    let doubling = (0..40).map(level).collect::<String>() + r#"<node id="n40"/>"#;
    let nested = "<node>".repeat(50_000) + &"</node>".repeat(50_000);
    for nodes in [doubling, nested] {
        assert_refused(import_file("a.dae", edited(QUAD, "</visual_scene>", &(nodes + "</visual_scene>"))), "limit");
    }
}
