//! Importers are tested from files on disk to `Model`, on small inputs that the tests write.

mod coats;
mod collada;
mod downloads;
mod fbx;
mod gltf;
mod gltf_refusals;
mod gltf_writer;
mod maps;
mod mutations;
mod scans;

use super::{Request, import};
use crate::diagnostics::{Log, Result};
use crate::math::{Affine, Vec3};
use crate::model::{Image, Model, NodeId, Part};
use crate::source::Source;
use crate::source::testing::{Files, folder};

const EVERYTHING: Request = Request::EVERYTHING;

/// Imports `entry` among `files`; the empty name means their folder.
fn import_with(files: Files, entry: &str, request: &Request) -> Result<(Model, Log)> {
    let (folder, mut log) = (folder(files), Log::default());
    let model = import(&Source::open(&folder.path().join(entry), None)?, request, &mut log)?;
    Ok((model, log))
}

fn import_folder(files: Files) -> Result<(Model, Log)> {
    import_with(files, "", &EVERYTHING)
}

fn import_file(name: &str, bytes: impl AsRef<[u8]>) -> Result<(Model, Log)> {
    import_with(&[(name, bytes.as_ref())], name, &EVERYTHING)
}

/// `text` with `from` replaced, which must be there.
#[track_caller]
fn edited(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from}");
    text.replace(from, to)
}

/// A node's place in the default pose.
fn world(model: &Model, id: NodeId) -> Affine {
    let node = &model.nodes[id];
    node.parent.map_or(Affine::IDENTITY, |parent| world(model, parent)) * node.matrix.unwrap_or(node.pose.affine())
}

/// The name of a part's image, marked with `?` when it is missing.
fn image_of(model: &Model, part: &Part) -> Option<String> {
    Some(match &model.images[model.materials[part.material].texture?.image] {
        Image::Member(name) | Image::Embedded { name, .. } => name.clone(),
        Image::Missing(name) => format!("?{name}"),
        Image::Tiles { columns, tiles } => format!("{} tiles in {columns} columns", tiles.len()),
    })
}

#[track_caller]
fn assert_near(actual: Vec3, expected: [f32; 3]) {
    assert!((actual - Vec3::from(expected)).norm() < 1e-3, "{actual:?} is not {expected:?}");
}
