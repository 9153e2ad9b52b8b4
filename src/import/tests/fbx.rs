use super::*;
use crate::model::Property;
use crate::source::testing::assert_refused;

/// A skinned quad with a blend shape and one take.
pub const QUAD: &str = include_str!("quad.fbx");
pub const OBJ: &str = "mtllib my coat.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0.25\no Body\nusemtl Coat\nf 1/1 2/1 3/1\n";

#[test]
fn fbx_gives_geometry_skin_and_shapes() {
    let (model, log) = import_folder(&[("source/a.fbx", QUAD.as_bytes()), ("textures/fur.png", b"")]).unwrap();
    let part = &model.parts[0];
    assert_eq!([&part.names.mesh, &part.names.node, &part.names.material], ["Quad", "Body", "Coat"]);
    assert_eq!((part.positions.len(), part.triangles.len(), part.uvs[0].y), (4, 2, 0.75));
    assert_eq!((model.up, model.metres_per_unit), (Vec3::z(), 1.0));
    assert_eq!((image_of(&model, part).unwrap(), model.materials[0].factor), ("textures/fur.png".into(), [1.0; 4]));
    let skin = part.skin.as_ref().unwrap();
    assert!((0..4).all(|vertex| skin.weights.of(vertex) == [(0, 1.0)]) && log.notes.len() == 2, "{log:?}");
    assert_near((world(&model, skin.joints[0].0) * skin.joints[0].1).point(Vec3::x()), [1.0, 0.0, 0.0]);
    assert_eq!(part.morphs[0].positions[2], Vec3::z() * 3.0);
}

#[test]
fn an_fbx_take_is_baked_on_its_own_clock() {
    let (model, _) = import_file("a.fbx", QUAD).unwrap();
    let channel = |property| model.takes[0].channels.iter().find(|channel| channel.property == property).unwrap();
    let (turn, lift) = (channel(Property::Rotation), channel(Property::MorphWeights));
    assert_eq!((&*model.takes[0].name, turn.times[0], turn.times.last()), ("Walk", 1.0, Some(&2.0)));
    assert_eq!(turn.values.last_chunk().unwrap().map(f32::abs), [0.0, 0.0, 1.0, 0.0], "with its pre-rotation");
    assert!(model.takes[0].channels.iter().all(|channel| channel.times[0] == 1.0), "channels without curves too");
    assert_eq!(lift.values.last(), Some(&0.9));
    assert_eq!(model.materials[0].factor, [0.5, 0.25, 0.0, 1.0], "the colour stays while the texture is missing");
}

#[test]
fn obj_reads_its_material_library() {
    let library = b"\xef\xbb\xbfnewmtl Coat\r\nKd 0.5 0.25 0\r\nd 0.5\r\n";
    let (model, _) = import_folder(&[("a.obj", OBJ.as_bytes()), ("My Coat.mtl", library)]).unwrap();
    assert_eq!((&*model.parts[0].names.mesh, model.parts[0].uvs[0].y), ("Body", 0.75));
    assert_eq!((model.materials[0].factor, model.materials[0].uses_alpha), ([0.5, 0.25, 0.0, 0.5], true));

    let library = b"newmtl Coat\nmap_Kd maps\\red fur.png\n";
    let files: Files = &[("a.obj", OBJ.as_bytes()), ("a.mtl", library), ("maps/red fur.png", b""), ("coat.png", b"")];
    let (model, _) = import_folder(files).unwrap();
    assert_eq!(image_of(&model, &model.parts[0]).unwrap(), "maps/red fur.png");

    let (model, log) = import_file("a.obj", OBJ).unwrap();
    assert_eq!((model.materials[0].factor, &*log.warnings[0].key), ([1.0; 4], "materials"));
}

#[test]
fn obj_vertex_colours_are_srgb() {
    let (model, _) = import_file("a.obj", "v 0 0 0 1 0.5 0\nv 1 0 0 1 1 1\nv 0 1 0 1 1 1\nf 1 2 3\n").unwrap();
    assert_near(Vec3::from_row_slice(&model.parts[0].colours[0][..3]), [1.0, 0.214, 0.0]);
}

#[test]
fn broken_files_are_refused() {
    assert_refused(import_file("a.fbx", &QUAD[..600]), "a.fbx: the model is damaged");
    assert_refused(import_file("a.fbx", b"Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0\x10"), "damaged");
    assert_refused(import_file("a.fbx", edited(QUAD, "0,1,2,-4", "0,1,9,-4")), "damaged");
    assert_refused(import_file("a.fbx", edited(QUAD, "\"OO\",3,0", "\"OO\",3,3")), "a.fbx");
    assert_refused(import_file("a.obj", edited(OBJ, "3/1", "4/1")), "out of range");
    assert_refused(import_file("a.obj", edited(OBJ, "v 1 0 0", "v nan 0 0")), "NaN");
    assert_refused(import_file("a.obj", "v 0 0 0\n"), "no triangles");
    assert_refused(import_file("a.obj", "v 0\n".repeat(3_000_001)), "limit of 3000000 vertices");
    assert_refused(import_file("a.obj", vec![0xfd; 9 << 20]), "not ASCII");
}
