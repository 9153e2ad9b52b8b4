//! A glTF material, reduced to its albedo.

use std::collections::BTreeMap;

use gltf::json;
use gltf::json::material::AlphaMode;
use gltf::json::texture::{Info, MagFilter, WrappingMode};
use gltf::json::validation::Checked::{self, Valid};

use super::buffers::{Data, data_uri};
use super::document::{item, whole};
use crate::diagnostics::Result;
use crate::import::builder::Builder;
use crate::import::malformed;
use crate::import::textures::is_black;
use crate::math::Vec2;
use crate::model::{Filter, Image, ImageId, Maps, Material, MaterialId, Opacity, Texture, Wrap};

/// Which texture coordinates the albedo uses, and how it moves them.
#[derive(Default)]
pub struct UvMapping {
    pub set: u32,
    transform: Option<nalgebra::Matrix2x3<f32>>,
}

impl UvMapping {
    fn of(info: &Info) -> Self {
        let Some(moved) = info.extensions.as_ref().and_then(|extensions| extensions.texture_transform.as_ref()) else {
            return Self { set: info.tex_coord, transform: None };
        };
        let ((sin, cos), [sx, sy], [x, y]) = (libm::sincosf(moved.rotation.0), moved.scale.0, moved.offset.0);
        let transform = nalgebra::Matrix2x3::new(cos * sx, sin * sy, x, -sin * sx, cos * sy, y);
        Self { set: moved.tex_coord.unwrap_or(info.tex_coord), transform: Some(transform) }
    }

    pub fn apply(&self, uv: Vec2) -> Vec2 {
        self.transform.map_or(uv, |transform| transform * uv.push(1.0))
    }
}

/// Adds every material, in the file's order.
pub fn read_all(data: &Data, builder: &mut Builder) -> Result<Vec<(MaterialId, UvMapping)>> {
    let mut images = BTreeMap::new();
    let read = |(index, material): (usize, &json::Material)| {
        let (mut factor, info) = albedo(material);
        let info = info.as_ref();
        let mut uses_alpha = matches!(material.alpha_mode, Valid(AlphaMode::Blend | AlphaMode::Mask));
        if !uses_alpha {
            factor[3] = 1.0;
        }
        let glass = material.extensions.as_ref().and_then(|extensions| extensions.transmission.as_ref());
        // With a transmission map, the factor is only a ceiling, and most of the surface may be solid.
        if let Some(glass) = glass.filter(|g| g.transmission_factor.0 > 0.0 && g.transmission_texture.is_none()) {
            factor[3] *= 1.0 - glass.transmission_factor.0;
            uses_alpha = true;
        }
        // The alpha of a specular image is its gloss, so what cuts the surface out is still the diffuse one.
        let cutout = glossy_diffuse(material)
            .filter(|diffuse| uses_alpha && info.is_some_and(|coat| coat.index != diffuse.index));
        let cutout = cutout.map(|info| texture(info, data, &mut images, builder)).transpose()?.flatten();
        let opacity = cutout.map(|cutout| Opacity { image: cutout.image, inverted: false });
        let texture = info.map(|info| texture(info, data, &mut images, builder)).transpose()?.flatten();
        let name = material.name.clone().filter(|name| !name.is_empty()).unwrap_or(format!("material{index}"));
        let material = Material {
            name,
            factor,
            texture,
            opacity,
            uses_alpha: uses_alpha && opacity.is_none(),
            double_sided: material.double_sided,
            maps: maps(material, info, data, &mut images, builder),
        };
        Ok((builder.add_material(material)?, info.map(UvMapping::of).unwrap_or_default()))
    };
    data.document.materials.iter().enumerate().map(read).collect()
}

/// Those that lie on the `albedo`'s coordinates. A faulty one is only detail lost.
fn maps(
    material: &json::Material,
    albedo: Option<&Info>,
    data: &Data,
    images: &mut BTreeMap<usize, ImageId>,
    builder: &mut Builder,
) -> Maps {
    let set = albedo.map_or(0, |info| info.tex_coord);
    let mut image = |(index, tex_coord)| {
        let info = Info { index, tex_coord, extensions: None, extras: Default::default() };
        Some((tex_coord == set).then(|| texture(&info, data, images, builder).ok())???.image)
    };
    let normals = material.normal_texture.as_ref().filter(|map| map.scale > 0.0);
    let occlusion = material.occlusion_texture.as_ref().filter(|map| map.strength.0 > 0.0);
    Maps {
        normals: normals.and_then(|map| image((map.index, map.tex_coord))),
        occlusion: occlusion.and_then(|map| image((map.index, map.tex_coord))),
    }
}

fn glossy_diffuse(material: &json::Material) -> Option<&Info> {
    material.extensions.as_ref()?.pbr_specular_glossiness.as_ref()?.diffuse_texture.as_ref()
}

fn albedo(material: &json::Material) -> ([f32; 4], Option<Info>) {
    let pbr = &material.pbr_metallic_roughness;
    let (factor, info) = match material.extensions.as_ref().and_then(|e| e.pbr_specular_glossiness.as_ref()) {
        Some(glossy) => (glossy.diffuse_factor.0, glossy.diffuse_texture.as_ref()),
        None => (pbr.base_color_factor.0, pbr.base_color_texture.as_ref()),
    };
    // A shadeless look is often made from a black surface that emits its colours.
    let [red, green, blue] = material.emissive_factor.0;
    if factor[..3] == [0.0; 3] && red + green + blue > 0.0 {
        return ([red, green, blue, factor[3]], material.emissive_texture.clone());
    }
    // Without gloss, a specular colour looks much like a diffuse one, and some artists put the coat there.
    let glossy = material.extensions.as_ref().and_then(|extensions| extensions.pbr_specular_glossiness.as_ref());
    if let Some(glossy) = glossy.filter(|glossy| is_black(factor) && glossy.specular_glossiness_texture.is_some()) {
        let [red, green, blue] = glossy.specular_factor.0;
        return ([red, green, blue, factor[3]], glossy.specular_glossiness_texture.clone());
    }
    if let Some(coat) = specular_colour(material).filter(|_| is_black(factor)) {
        return ([1.0, 1.0, 1.0, factor[3]], Some(coat));
    }
    (factor, info.cloned())
}

/// Where converters put the specular image of a specular-glossiness material.
fn specular_colour(material: &json::Material) -> Option<Info> {
    let specular = material.extensions.as_ref()?.others.get("KHR_materials_specular")?;
    serde_json::from_value(specular.get("specularColorTexture")?.clone()).ok()
}

fn texture(
    info: &Info,
    data: &Data,
    images: &mut BTreeMap<usize, ImageId>,
    builder: &mut Builder,
) -> Result<Option<Texture>> {
    let texture = item(&data.document.textures, info.index.value(), "texture")?;
    let from = |extension: &str| whole(&texture.extensions.as_ref()?.others.get(extension)?["source"]);
    // The gltf crate marks an absent source with the largest index.
    let plain = Some(texture.source.value()).filter(|&index| index != u32::MAX as usize);
    let sources = [
        plain,
        from("EXT_texture_webp"),
        from("KHR_texture_basisu"),
        from("EXT_texture_avif"),
        from("MSFT_texture_dds"),
    ];
    let Some(index) = sources.into_iter().flatten().next() else { return Ok(None) };
    let image = images.get(&index).copied().map_or_else(|| image(index, data, builder), Ok)?;
    images.insert(index, image);
    let sampler = texture.sampler.map(|index| item(&data.document.samplers, index.value(), "sampler")).transpose()?;
    let wrap = |mode: Checked<WrappingMode>| match mode {
        Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    let filter = match sampler.and_then(|sampler| sampler.mag_filter) {
        Some(Valid(MagFilter::Nearest)) => Filter::Crisp,
        Some(_) => Filter::Smooth,
        None => Filter::Unstated,
    };
    Ok(Some(Texture { image, wrap: sampler.map_or([Wrap::Repeat; 2], |s| [wrap(s.wrap_s), wrap(s.wrap_t)]), filter }))
}

fn image(index: usize, data: &Data, builder: &mut Builder) -> Result<ImageId> {
    let image = item(&data.document.images, index, "image")?;
    let bytes = match (image.buffer_view, &image.uri) {
        (Some(view), _) => {
            let (bytes, _) = data.view(view.value(), builder)?;
            builder.budget.bytes.spend(bytes.len(), 1)?;
            bytes.into()
        }
        (None, Some(uri)) => match data_uri(uri)? {
            Some(bytes) => bytes.into(),
            None => return Ok(builder.referenced_image(uri)),
        },
        (None, None) => return Err(malformed(format!("image {index} has no data"))),
    };
    let label = image.name.clone().filter(|name| !name.is_empty()).unwrap_or(index.to_string());
    Ok(builder.add_image(Image::Embedded { name: format!("image {label} in {}", builder.model.file), bytes }))
}
