//! What a download's names say of its species, against its size and against one another.

use crate::support::animals::DOG;
use crate::support::{Desk, Gltf, Payload};

fn converted(file: &str, mesh_name: &str, scale: f32) -> Payload {
    let mut mesh = DOG.clone();
    mesh.positions.iter_mut().for_each(|point| *point *= scale);
    let mut gltf = Gltf::of(&mesh);
    gltf.json["meshes"][0]["name"] = mesh_name.into();
    Desk::with(file, gltf.glb()).following(file, "snow.coats = 0")
}

#[test]
fn an_elk_that_is_called_a_deer_keeps_its_size() {
    let payload = converted("deer.glb", "Body", 2.6);
    let centimetres_a_metre = (payload.placed([1.0, 0.0, 0.0]) - payload.placed([0.0; 3])).norm();
    assert!((centimetres_a_metre - 100.0).abs() < 0.5, "{centimetres_a_metre}");
}

#[test]
fn names_that_disagree_bring_a_warning() {
    assert!(converted("wolf.glb", "Bear", 1.0).warnings("species").contains("bear"));
    assert_eq!(converted("wolf.glb", "Wolf", 1.0).warnings("species"), "");
}
