//! Reads glTF, COLLADA, FBX or OBJ into a `Model`.

mod builder;
mod choose;
mod collada;
mod credits;
mod fbx;
mod gltf;
mod polygon;
mod repair;
#[cfg(test)]
mod tests;
mod textures;
mod transform;

use crate::diagnostics::{Error, Log, Result};
use crate::model::{Model, PartNames};
use crate::source::Source;
use crate::source::name::Format;
use builder::Builder;

pub struct Request<'a> {
    /// The pipeline's `source.model`: which member to read when the input holds several models.
    pub model: Option<&'a str>,
    /// Parts that this turns down go to `Model::skipped`. When it turns down all, the model has no parts.
    pub wanted: &'a (dyn Fn(&PartNames) -> bool + Sync),
}

pub fn import(source: &Source, request: &Request, log: &mut Log) -> Result<Model> {
    let (file, format) = choose::model(source, request.model, log).map_err(|e| e.in_file(source.describe("")))?;
    let mut model = read(source, request, &file, format, log).map_err(|e| e.in_file(source.describe(&file)))?;
    credits::complete(source, &mut model)?;
    Ok(model)
}

fn read(source: &Source, request: &Request, file: &str, claimed: Format, log: &mut Log) -> Result<Model> {
    let mut builder = Builder::new(source, request, file, log);
    let bytes = builder.read(file)?;
    let format = choose::format_of(&bytes, claimed)?;
    match format {
        Format::Gltf => gltf::read(&bytes, &mut builder)?,
        Format::Collada => collada::read(&text(&bytes), &mut builder)?,
        Format::Fbx => fbx::read_fbx(&bytes, &mut builder)?,
        Format::Obj => fbx::read_obj(&text(&bytes), &mut builder)?,
    }
    // glTF says exactly what colours a surface. The older formats leave much of that to convention.
    if format != Format::Gltf {
        textures::follow_conventions(&mut builder);
    }
    builder.finish()
}

fn text(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// A model that breaks its own format's rules.
fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::new(
        format!("the model is damaged: {cause}"),
        "download it again, or open it in a 3D editor and export it as glTF (.glb)",
    )
}
