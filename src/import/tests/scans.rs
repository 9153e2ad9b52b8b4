//! PLY and STL, and downloads in a 7z.

use super::gltf_writer::Gltf;
use super::*;
use crate::source::testing::{assert_refused, seven_zipped, zipped};

pub const PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n\
    property uchar red\nproperty uchar green\nproperty uchar blue\nelement face 1\n\
    property list uchar int vertex_indices\nend_header\n\
    0 0 0 255 0 0\n1 0 0 188 188 188\n1 1 0 0 0 255\n0 1 0 0 0 0\n4 0 1 2 3\n";
pub const STL: &str =
    "solid\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid\n";

/// Two triangles that share an edge, under a comment that starts as a text file does.
pub fn binary_stl() -> Vec<u8> {
    let mut bytes = format!("{:80}", "solid dog\n").into_bytes();
    bytes.extend(2_u32.to_le_bytes());
    for facet in [[0., 0., 1., 0., 0., 0., 1., 0., 0., 1., 1., 0.], [0., 0., 1., 0., 0., 0., 1., 1., 0., 0., 1., 0.]] {
        bytes.extend(facet.into_iter().flat_map(f32::to_le_bytes).chain([0, 0]));
    }
    bytes
}

#[test]
fn a_ply_has_polygons_and_srgb_colours() {
    let (model, _) = import_file("dog.ply", PLY).unwrap();
    let part = &model.parts[0];
    assert_eq!((&*part.names.mesh, part.triangles.len(), part.uvs.len()), ("dog", 2, 0));
    assert_eq!(part.colours[0], [1.0, 0.0, 0.0, 1.0]);
    assert!((part.colours[1][0] - 0.5).abs() < 0.01);
}

#[test]
fn a_binary_ply_may_have_a_texture_and_coordinates_by_face() {
    let header = "ply\nformat binary_big_endian 1.0\ncomment TextureFile my coat.png\nelement vertex 3\nproperty double x\n\
        property double y\nproperty double z\nelement face 1\nproperty list uchar uint vertex_index\n\
        property list uchar float texcoord\nend_header\n";
    let mut bytes = header.as_bytes().to_vec();
    bytes.extend([0.0, 0.0, 0.0, 2.0, 0.0, 0.0, 0.0, 3.0, 0.0].into_iter().flat_map(f64::to_be_bytes));
    bytes.extend([3].into_iter().chain([0, 1, 2].into_iter().flat_map(u32::to_be_bytes)));
    bytes.extend([6].into_iter().chain([0.0, 0.0, 1.0, 0.0, 0.0, 0.25].into_iter().flat_map(f32::to_be_bytes)));
    let (model, _) = import_folder(&[("a.ply", &bytes), ("my coat.png", b"")]).unwrap();
    assert_eq!(image_of(&model, &model.parts[0]).unwrap(), "my coat.png");
    assert_near(model.parts[0].positions[2], [0.0, 3.0, 0.0]);
    assert_eq!(model.parts[0].uvs[2].as_slice(), [0.0, 0.75]);
}

#[test]
fn a_bad_ply_is_refused() {
    assert_refused(import_file("a.ply", edited(PLY, "4 0 1 2 3", "3 0 1 4")), "out of range");
    assert_refused(import_file("a.ply", edited(PLY, "4 0 1 2 3", "3 0 1 -1")), "out of range");
    assert_refused(import_file("a.ply", edited(PLY, "4 0 1 2 3\n", "")), "damaged");
    assert_refused(import_file("a.ply", edited(PLY, "vertex 4", "vertex 4000000000")), "over the limit");
    assert_refused(import_file("a.ply", edited(PLY, "face 1", "face 0")), "no triangles");
}

#[test]
fn an_stl_is_welded_and_read_to_its_end() {
    let (binary, _) = import_file("a.stl", binary_stl()).unwrap();
    assert_eq!((binary.parts[0].positions.len(), binary.parts[0].triangles.len(), binary.up), (4, 2, Vec3::z()));
    let (two_solids, _) = import_file("a.stl", STL.repeat(2)).unwrap();
    assert_eq!(two_solids.parts[0].triangles.len(), 2);
    assert_refused(import_file("a.stl", &binary_stl()[..150]), "damaged");
    assert_refused(import_file("a.stl", edited(STL, "endsolid\n", "")), "damaged");
}

#[test]
fn a_file_for_printing_gives_way_to_the_real_model() {
    let (model, log) =
        import_folder(&[("print.stl", STL.repeat(99).as_bytes()), ("a.glb", &Gltf::triangle().glb())]).unwrap();
    assert_eq!((&*model.file, log.warnings.len()), ("a.glb", 0));
}

#[test]
fn a_7z_is_read_like_a_zip() {
    let packed =
        seven_zipped(&[("license.txt", b"Author: me"), ("__MACOSX/._a.ply", b"x"), ("in\\a.ply", PLY.as_bytes())]);
    let nested = import_file("a.zip", zipped(&[("source/a.7z", &packed)]));
    for outcome in [import_file("a.7z", &packed), import_file("a.zip", &packed), nested] {
        let (model, _) = outcome.unwrap();
        assert_eq!((model.parts[0].triangles.len(), model.credits.author.as_deref()), (2, Some("me")));
        assert!(model.file.ends_with("in/a.ply"));
    }
    assert_refused(import_file("a.7z", &packed[..packed.len() - 9]), "the 7z is damaged");
    let mut spoiled = packed.clone();
    spoiled[60] ^= 1;
    assert_refused(import_file("a.7z", spoiled), "the 7z is damaged");
}
