//! Reads glTF, COLLADA, FBX, OBJ, PLY or STL into a `Model`.

mod builder;
mod choose;
mod collada;
mod credits;
mod fbx;
mod flipbook;
mod gltf;
mod maps;
mod ply;
mod polygon;
mod repair;
mod stl;
mod take_files;
#[cfg(test)]
mod tests;
mod textures;
mod transform;
mod udim;
mod unnamed;

use std::borrow::Cow;

use crate::diagnostics::{Error, Log, Result};
use crate::model::{Model, PartNames};
use crate::source::Source;
use crate::source::limits::{NON_ASCII_BYTES, TEXT_BYTES};
use crate::source::name::Format;
use crate::text::lossy as text;
use builder::Builder;
pub use builder::plain_material;
use choose::Choice;

pub struct Request<'a> {
    /// The pipeline's `source.model`: which member to read when the input holds several models.
    pub model: Option<&'a str>,
    /// Parts that this turns down go to `Model::skipped`. When it turns down all, the model has no parts.
    pub wanted: &'a (dyn Fn(&PartNames) -> bool + Sync),
    /// Parts whose look the pipeline replaces, so that a guess at their texture is not worth a note.
    pub repainted: &'a (dyn Fn(&PartNames) -> bool + Sync),
}

impl Request<'_> {
    pub const EVERYTHING: Self = Self { model: None, wanted: &|_| true, repainted: &|_| false };
}

pub fn import(source: &Source, request: &Request, log: &mut Log) -> Result<Model> {
    let mut choice = Choice::new(source, request.model).map_err(|error| error.in_file(source.describe("")))?;
    let read = |file: &str, format, log: &mut Log| {
        read(source, request, file, format, log).map_err(|error| error.in_file(source.describe(file)))
    };
    let first = choice.best().0;
    let (mut model, mut said) = loop {
        let ((file, format), mut said) = (choice.best(), Log::default());
        let model = read(&file, format, &mut said)?;
        if model.is_export() {
            let exports = choice.pass_over_exports(|other, format| match other == file {
                true => Some(true),
                false => read(other, format, &mut Log::default()).ok().filter(has_mesh).map(|other| other.is_export()),
            });
            if !exports.is_empty() {
                let exports = crate::diagnostics::listed(&exports);
                log.note(format!(
                    "passed over what `foxconv export` made, {exports}; to convert that, give it as the input"
                ));
                continue;
            }
        }
        if has_mesh(&model) {
            break (model, said);
        }
        // It may be a take, which can be larger than the mesh that it is for.
        if !choice.pass_over(&file) {
            let remedy = "take a download that holds the animal's surface, not only its bones, lines or points; \
                          for a file with only an animation, give the folder that also holds the mesh";
            return Err(Error::new("its scene has no triangles", remedy).in_file(source.describe(&first)));
        }
    };
    let (file, format) = choice.best();
    // An export's clips are the model's own takes over again.
    let read_other = |other: &str| {
        let other = read(other, format, &mut Log::default())?;
        Ok(if other.is_export() { Model { takes: Vec::new(), ..other } } else { other })
    };
    let used = take_files::gather(&mut model, &choice.others_like(&file, format), read_other, &mut said);
    choice.tell(&used.map_err(|error| error.in_file(source.describe("")))?, log);
    log.append(said);
    flipbook::resolve(&mut model, log);
    credits::complete(source, &mut model)?;
    Ok(model)
}

fn has_mesh(model: &Model) -> bool {
    !model.parts.is_empty() || !model.skipped.is_empty()
}

fn read(source: &Source, request: &Request, file: &str, claimed: Format, log: &mut Log) -> Result<Model> {
    let mut builder = Builder::new(source, request, file, log);
    let bytes = builder.read(file)?;
    let format = choose::format_of(&bytes, claimed)?;
    match format {
        Format::Gltf => gltf::read(&bytes, &mut builder)?,
        Format::Collada => collada::read(&model_text(&bytes)?, &mut builder)?,
        Format::Fbx => fbx::read_fbx(&bytes, &mut builder)?,
        Format::Obj => fbx::read_obj(&model_text(&bytes)?, &mut builder)?,
        Format::Ply => ply::read(&bytes, &mut builder)?,
        Format::Stl => stl::read(&bytes, &mut builder)?,
    }
    // glTF says exactly what colours a surface. The older formats leave much of that to convention.
    if format != Format::Gltf {
        textures::follow_conventions(&mut builder, request);
        maps::match_by_name(&mut builder);
        udim::join_tiles(&mut builder, request);
    } else {
        unnamed::replace_garbled(&mut builder, request);
        textures::forget_black_tints(&mut builder);
    }
    textures::blame_foreign_archive(&mut builder);
    textures::forget_unpainted_colours(&mut builder);
    Ok(builder.finish())
}

/// `text` for a whole model. Each byte that is not UTF-8 is slow to decode and triples in size, hence the limits.
fn model_text(bytes: &[u8]) -> Result<Cow<'_, str>> {
    TEXT_BYTES.check(bytes.len() as u64)?;
    NON_ASCII_BYTES.check(count_bytes(bytes, |byte| !byte.is_ascii()))?;
    Ok(text(bytes))
}

/// Sums in bytes, a block at a time, which the compiler turns into vector instructions.
fn count_bytes(bytes: &[u8], counts: impl Fn(u8) -> bool) -> u64 {
    let in_block = |block: &[u8]| block.iter().fold(0_u8, |sum, &byte| sum.wrapping_add(counts(byte).into()));
    bytes.chunks(128).map(|block| u64::from(in_block(block))).sum()
}

/// A model that breaks its own format's rules.
fn malformed(cause: impl std::fmt::Display) -> Error {
    Error::new(
        format!("the model is damaged: {cause}"),
        "download it again, or open it in a 3D editor and export it as glTF (.glb)",
    )
}
