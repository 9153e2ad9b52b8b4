//! Buffers and buffer views, each loaded or decompressed when first used.

use std::borrow::Cow;
use std::cell::OnceCell;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use draco_gltf::meshopt::{MeshoptFilter, MeshoptMode, decode_buffer_view};
use serde_json::Value;

use super::document::{Document, item, size, whole};
use crate::contain::contain;
use crate::diagnostics::{Error, Result};
use crate::import::builder::Builder;
use crate::import::malformed;

pub struct Data<'a> {
    pub document: &'a Document,
    glb_chunk: Option<&'a [u8]>,
    buffers: Vec<OnceCell<Vec<u8>>>,
    decompressed: Vec<OnceCell<Vec<u8>>>,
}

impl<'a> Data<'a> {
    pub fn new(document: &'a Document, glb_chunk: Option<&'a [u8]>) -> Self {
        let cells = |count| vec![OnceCell::new(); count];
        let (buffers, decompressed) = (cells(document.buffers.len()), cells(document.buffer_views.len()));
        Self { document, glb_chunk, buffers, decompressed }
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(&self, index: usize, builder: &Builder) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.document.buffer_views, index, "buffer view")?;
        let extension = |name| view.extensions.as_ref()?.others.get(name);
        let bytes = match extension("KHR_meshopt_compression").or(extension("EXT_meshopt_compression")) {
            Some(meshopt) => cached(&self.decompressed[index], || self.decompress(meshopt, builder))?,
            None => {
                let offset = view.byte_offset.map_or(0, |offset| size(offset.0));
                self.range(view.buffer.value(), offset, size(view.byte_length.0), builder)?
            }
        };
        Ok((bytes, view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0)))
    }

    fn range(&self, index: usize, offset: usize, length: usize, builder: &Builder) -> Result<&[u8]> {
        let uri = item(&self.document.buffers, index, "buffer")?.uri.as_deref();
        let bytes = match uri {
            Some(uri) => cached(&self.buffers[index], || load(uri, builder))?,
            None => self.glb_chunk.filter(|_| index == 0).unwrap_or_default(),
        };
        bytes.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            let file = uri.filter(|uri| !uri.starts_with("data:")).map_or(format!("buffer {index}"), Into::into);
            let needed = offset.saturating_add(length);
            malformed(format!("{file} is cut short: it has {} bytes, and {needed} are needed", bytes.len()))
        })
    }

    fn decompress(&self, meshopt: &Value, builder: &Builder) -> Result<Vec<u8>> {
        let [buffer, offset, length, count, stride] =
            ["buffer", "byteOffset", "byteLength", "count", "byteStride"].map(|key| whole(&meshopt[key]).unwrap_or(0));
        builder.budget.bytes.spend(count, stride)?;
        let packed = self.range(buffer, offset, length, builder)?;
        let mut bytes = vec![0; count * stride];
        contain(|| {
            let mode = MeshoptMode::from_name(meshopt["mode"].as_str().unwrap_or_default())?;
            let filter = MeshoptFilter::from_name(meshopt["filter"].as_str().unwrap_or("NONE"))?;
            decode_buffer_view(&mut bytes, packed, mode, filter, count, stride)
        })
        .map_err(|cause| malformed(format!("its meshopt data cannot be decoded ({cause})")))?;
        Ok(bytes)
    }
}

fn cached(cell: &OnceCell<Vec<u8>>, make: impl FnOnce() -> Result<Vec<u8>>) -> Result<&[u8]> {
    if let Some(bytes) = cell.get() {
        return Ok(bytes);
    }
    let bytes = make()?;
    Ok(cell.get_or_init(|| bytes))
}

fn load(uri: &str, builder: &Builder) -> Result<Vec<u8>> {
    if let Some(bytes) = data_uri(uri)? {
        return Ok(bytes);
    }
    let remedy = match builder.resolve(uri) {
        Some(member) => return builder.read(&member),
        None if uri.contains("://") => "foxconv fetches nothing; download that file and put it beside the model",
        None if builder.leaves_reach(uri) => "set `source.root` to a folder that holds both, or convert that folder",
        None if builder.source.foreign_archive().is_some() => {
            "it may be in the RAR or other archive that came with it: unpack that (7-Zip can), and convert the folder"
        }
        None => "put that file beside the model, or convert the whole download",
    };
    Err(Error::new(format!("its data is in {uri}, which is not in the input"), remedy))
}

/// The bytes of a `data:` URI; `None` for any other kind.
pub fn data_uri(uri: &str) -> Result<Option<Vec<u8>>> {
    let Some((header, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) else {
        return Ok(None);
    };
    let data: Cow<[u8]> = percent_encoding::percent_decode_str(data).into();
    if !header.ends_with(";base64") {
        return Ok(Some(data.into_owned()));
    }
    let unpadded = &data[..data.len() - data.iter().rev().take_while(|&&byte| byte == b'=').count()];
    STANDARD_NO_PAD.decode(unpadded).map(Some).map_err(|error| malformed(format!("embedded data is corrupt ({error})")))
}
