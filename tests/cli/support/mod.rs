//! What the tests share: a folder to work in, models to convert, and a reader for the result.

pub mod animals;
mod desk;
mod gltf;
pub mod images;
mod mesh;
mod payload;

pub use desk::{Desk, FOX, Files, Outcome, assert_same, files_in, read_json, repository, unzip, zipped};
pub use gltf::{Gltf, turn};
pub use mesh::{Mesh, Vec3, vec3};
pub use payload::{Payload, assert_near};
