//! The JSON of a .gltf or .glb. It uses the gltf crate's types, except where they refuse valid files.

use std::borrow::Cow;

use gltf::json;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::contain::contain;
use crate::diagnostics::{Error, Result};
use crate::import::{count_bytes, malformed, model_text};
use crate::source::limits::{ELEMENTS, MATERIALS, NODES, PARTS, TAKES};

/// Extensions that are read, or that touch neither shape, motion nor albedo. A name's start is enough.
const UNDERSTOOD: [&str; 18] = [
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_animation_pointer",
    "KHR_node_",
    "KHR_texture_transform",
    "KHR_texture_basisu",
    "EXT_texture_",
    "MSFT_texture_dds",
    "KHR_materials_",
    "EXT_materials_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_xmp",
    "KHR_audio",
    "KHR_interactivity",
];

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub asset: Value,
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<json::Node>,
    pub meshes: Vec<json::Mesh>,
    pub skins: Vec<json::Skin>,
    pub animations: Vec<Animation>,
    pub materials: Vec<json::Material>,
    pub textures: Vec<json::Texture>,
    pub samplers: Vec<json::texture::Sampler>,
    pub images: Vec<json::Image>,
    pub accessors: Vec<json::Accessor>,
    pub buffer_views: Vec<json::buffer::View>,
    pub buffers: Vec<json::Buffer>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
    pub samplers: Vec<json::animation::Sampler>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Target {
    pub node: Option<usize>,
    pub path: String,
    pub extensions: Value,
}

/// The lengths of the lists whose items are far larger in memory than in the file. Counting them allocates nothing.
#[derive(Deserialize, Default)]
#[serde(default)]
struct Census {
    nodes: Vec<IgnoredAny>,
    meshes: Vec<IgnoredAny>,
    materials: Vec<IgnoredAny>,
    animations: Vec<IgnoredAny>,
}

/// The document, and a GLB's binary chunk.
pub fn parse(bytes: &[u8]) -> Result<(Document, Option<Cow<'_, [u8]>>)> {
    if !bytes.starts_with(b"glTF") {
        return Ok((parse_json(&model_text(bytes)?)?, None));
    }
    if bytes.get(4) == Some(&1) {
        return Err(other_version("1.0"));
    }
    let glb = contain(|| gltf::Glb::from_slice(bytes));
    let glb = glb.map_err(|cause| malformed(format!("the GLB is cut short or corrupt ({cause})")))?;
    // Some writers pad the chunk with zeros instead of spaces.
    Ok((parse_json(model_text(&glb.json)?.trim_end_matches('\0'))?, glb.bin))
}

fn parse_json(json: &str) -> Result<Document> {
    #[derive(Deserialize)]
    struct Header {
        asset: json::Asset,
    }
    let invalid = |error| malformed(format!("its JSON is not valid glTF ({error})"));
    ELEMENTS.check(count_bytes(json.as_bytes(), |byte| byte == b'{'))?;
    // An object has some ten members at most, so this bounds the lists of bare numbers.
    ELEMENTS.check(count_bytes(json.as_bytes(), |byte| byte == b',') / 5)?;
    if let Ok(Header { asset }) = serde_json::from_str(json)
        && !asset.version.starts_with('2')
    {
        return Err(other_version(&asset.version));
    }
    let census: Census = serde_json::from_str(json).map_err(invalid)?;
    NODES.check(census.nodes.len() as u64)?;
    PARTS.check(census.meshes.len() as u64)?;
    MATERIALS.check(census.materials.len() as u64)?;
    TAKES.check(census.animations.len() as u64)?;
    let document: Document = serde_json::from_str(json).map_err(invalid)?;
    match document.extensions_required.iter().find(|name| !UNDERSTOOD.iter().any(|known| name.starts_with(known))) {
        Some(name) => Err(Error::new(
            format!("it needs the glTF extension {name}, which foxconv does not read"),
            "export it without that extension, or take the download in another format",
        )),
        None => Ok(document),
    }
}

fn other_version(version: &str) -> Error {
    Error::new(format!("it is glTF {version}, and foxconv reads glTF 2"), "export or download it as glTF 2.0")
}

/// Item `index` of one of the document's lists.
pub fn item<'a, T>(list: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    list.get(index).ok_or_else(|| malformed(format!("it refers to {kind} {index}, but has only {}", list.len())))
}

/// A count, an offset or an index in an extension's JSON.
pub fn whole(value: &Value) -> Option<usize> {
    value.as_u64().map(size)
}

/// Too large a number stays too large, on 32-bit machines too.
pub fn size(number: u64) -> usize {
    usize::try_from(number).unwrap_or(usize::MAX)
}
