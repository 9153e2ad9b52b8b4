//! An FBX or MTL material, reduced to its albedo.

use super::map_options::{self, MapOptions};
use super::numbers;
use crate::diagnostics::Result;
use crate::import::builder::{Builder, plain_material};
use crate::import::textures::is_black;
use crate::math::{Affine, Vec2, Vec3};
use crate::model::{Image, ImageId, MaterialId, Opacity, Texture, Wrap};

#[derive(Clone, Copy)]
pub struct Surface<'a> {
    pub id: MaterialId,
    /// The name of the texture's UV set; empty for the first.
    pub uv_set: &'a str,
    uv_transform: Option<Affine>,
}

impl Surface<'_> {
    pub fn plain(id: MaterialId) -> Self {
        Self { id, uv_set: "", uv_transform: None }
    }

    /// The texture's coordinates, V downward.
    pub fn uv(&self, stored: ufbx::Vec2) -> Vec2 {
        let uv = Vec3::new(stored.x as f32, stored.y as f32, 0.0);
        let uv = self.uv_transform.map_or(uv, |transform| transform.point(uv));
        Vec2::new(uv.x, 1.0 - uv.y)
    }
}

pub fn read<'a>(stored: &'a ufbx::Material, is_obj: bool, builder: &mut Builder) -> Result<Surface<'a>> {
    let mut material = plain_material(&stored.element.name);
    let slots = [&stored.pbr.base_color, &stored.fbx.diffuse_color];
    if let Some(slot) = slots.into_iter().find(|slot| slot.has_value) {
        let colour = slot.value_vec4;
        material.factor = [colour.x as f32, colour.y as f32, colour.z as f32, 1.0];
    }
    let opacity = if stored.pbr.opacity.has_value {
        Some(stored.pbr.opacity.value_vec4.x)
    } else {
        ufbx::find_prop(&stored.element.props, "Opacity").map(|opacity| opacity.value_vec4.x)
    };
    // FBX exporters disagree about which end is opaque, so there "invisible" nearly always means solid.
    material.factor[3] = opacity.filter(|&opacity| is_obj || opacity > 0.0).unwrap_or(1.0) as f32;
    let alpha_slots = [&stored.pbr.opacity, &stored.fbx.transparency_color, &stored.fbx.transparency_factor];
    material.uses_alpha = material.factor[3] < 1.0 || alpha_slots.iter().any(|slot| slot.texture.is_some());
    material.double_sided = stored.features.double_sided.enabled;

    let [colour_map, alpha_map] = [&slots[..], &alpha_slots].map(|slots| Map::under(slots, is_obj));
    // A black surface with no image of its own shows whatever it emits or reflects.
    let other_slots = [&stored.fbx.emission_color, &stored.fbx.ambient_color, &stored.fbx.specular_color];
    let colour_map = colour_map.or_else(|| Map::under(&other_slots, is_obj).filter(|_| is_black(material.factor)));
    if let Some(map) = &colour_map {
        material.texture = Some(Texture { wrap: map.wrap, ..Texture::of(image(map, builder)?) });
    }
    if let Some(map) = &alpha_map {
        let image = image(map, builder)?;
        let is_its_own = material.texture.is_none_or(|texture| texture.image != image);
        material.opacity = is_its_own.then_some(Opacity { image, inverted: false });
    }
    let placed_by = colour_map.or(alpha_map);
    Ok(Surface {
        id: builder.add_material(material)?,
        uv_set: placed_by.as_ref().map_or("", |map| &map.texture.uv_set),
        uv_transform: placed_by.and_then(|map| map.uv_transform),
    })
}

/// An image in one of a material's slots.
struct Map<'a> {
    texture: &'a ufbx::Texture,
    path: &'a str,
    wrap: [Wrap; 2],
    uv_transform: Option<Affine>,
}

impl<'a> Map<'a> {
    /// A layered or procedural texture is represented by the first file under it.
    fn under(slots: &[&'a ufbx::MaterialMap], is_obj: bool) -> Option<Self> {
        let mut files = slots.iter().filter_map(|slot| slot.texture.as_deref()).flat_map(|t| t.file_textures.iter());
        let texture: &ufbx::Texture = files.find(|texture| texture.has_file || !texture.content.is_empty())?;
        if let Some(arguments) = ufbx::find_prop(&texture.element.props, "obj|args").filter(|_| is_obj) {
            let MapOptions { file, uv_transform, clamps } = map_options::parse(&arguments.value_str);
            let wrap = [if clamps { Wrap::Clamp } else { Wrap::Repeat }; 2];
            return Some(Self { texture, path: file, wrap, uv_transform });
        }
        let paths = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
        let wrap = [texture.wrap_u, texture.wrap_v].map(|mode| match mode {
            ufbx::WrapMode::Repeat => Wrap::Repeat,
            ufbx::WrapMode::Clamp => Wrap::Clamp,
        });
        Some(Self {
            texture,
            path: paths.into_iter().find(|path| !path.is_empty()).map_or("", |path| path),
            wrap,
            uv_transform: texture.has_uv_transform.then(|| numbers::affine(&texture.texture_to_uv)),
        })
    }
}

fn image(&Map { texture, path, .. }: &Map, builder: &mut Builder) -> Result<ImageId> {
    if texture.content.is_empty() {
        return Ok(builder.referenced_image(path));
    }
    let name = format!("{}/{}", builder.model.file, crate::source::name::file_name(path));
    let is_same = |image: &Image| matches!(image, Image::Embedded { bytes, .. } if **bytes == *texture.content);
    if let Some(index) = builder.model.images.iter().position(is_same) {
        return Ok(ImageId(index));
    }
    builder.budget.bytes.spend(texture.content.len(), 1)?;
    Ok(builder.add_image(Image::Embedded { name, bytes: (*texture.content).into() }))
}
