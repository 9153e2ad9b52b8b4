//! A model's images, decoded when first needed, and the colour that a material has at a UV.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};

use super::gamma::GAMMA;
use super::resize::{enlarged_crisply, resize, side_by_side};
use super::retouch::Retouch;
use super::spread::spread;
use crate::diagnostics::Result;
use crate::math::Vec2;
use crate::model::{Filter, Image, ImageId, Material, MaterialId, Model, Opacity, PartId, Texture, Wrap};
use crate::payload::limits::TEXTURE_SIDE;
use crate::picture::Picture;
use crate::source::Source;

/// Images are shrunk to this on arrival: twice the largest texture, which is enough to cut pieces out of.
const KEPT_SIDE: u32 = 1024;
/// An image with a side this short is pixel art or a palette, unless its file says otherwise.
const PIXEL_ART_SIDE: u32 = 64;
/// Nothing shows of a texel with less alpha.
const CLEAR: u8 = 8;

type Slot = Arc<OnceLock<Result<Arc<Picture>>>>;

pub struct Images<'a> {
    source: &'a Source,
    /// Members that will be a texture as they are, with its side, so that they are resized only once.
    final_sides: BTreeMap<String, u32>,
    slots: Mutex<BTreeMap<(String, bool), Slot>>,
}

impl<'a> Images<'a> {
    pub fn new(source: &'a Source, final_sides: BTreeMap<String, u32>) -> Self {
        Self { source, final_sides, slots: Mutex::default() }
    }

    /// Decodes once, however many threads ask.
    fn cached(&self, key: (String, bool), load: impl FnOnce() -> Result<Picture>) -> Result<Arc<Picture>> {
        let slot = self.slots.lock().expect("nothing panics under this lock").entry(key).or_default().clone();
        slot.get_or_init(|| load().map(Arc::new)).clone()
    }

    pub fn member(&self, name: &str, uses_alpha: bool) -> Result<Arc<Picture>> {
        let side = self.final_sides.get(name).copied().unwrap_or(KEPT_SIDE);
        let load = || Ok(tidied(Picture::decode(name, &self.source.read(name)?)?, uses_alpha, side));
        self.cached((format!("member {name}"), uses_alpha), load)
    }

    /// None for an image that is missing.
    pub fn image(&self, model: &Model, id: ImageId, uses_alpha: bool) -> Result<Option<Arc<Picture>>> {
        let key = (format!("image {}", id.0), uses_alpha);
        match &model.images[id] {
            Image::Member(name) => self.member(name, uses_alpha).map(Some),
            Image::Embedded { name, bytes } => {
                self.cached(key, || Ok(tidied(Picture::decode(name, bytes)?, uses_alpha, KEPT_SIDE))).map(Some)
            }
            Image::Tiles { columns, tiles } => {
                let tiles = tiles.iter().map(|&tile| self.image(model, tile, uses_alpha));
                let tiles = tiles.collect::<Result<Option<Vec<_>>>>()?;
                tiles.map(|tiles| self.cached(key, || Ok(side_by_side(&tiles, *columns, KEPT_SIDE)))).transpose()
            }
            Image::Missing(_) => Ok(None),
        }
    }

    pub fn albedo(&self, model: &Model, material: &Material) -> Result<Albedo> {
        let Some(Texture { image, wrap, filter }) = material.texture else {
            return Ok(Albedo { picture: None, factor: material.factor, wrap: [Wrap::Repeat; 2] });
        };
        let mut picture = self.image(model, image, material.uses_alpha)?;
        let is_crisp = |picture: &&Arc<Picture>| match filter {
            Filter::Smooth => false,
            Filter::Crisp => picture.width.min(picture.height) < TEXTURE_SIDE,
            Filter::Unstated => picture.width.min(picture.height) <= PIXEL_ART_SIDE,
        };
        // The game blends between texels, so each must become many.
        if let Some(small) = picture.as_ref().filter(is_crisp) {
            let key = (format!("crisp {}", image.0), material.uses_alpha);
            picture = Some(self.cached(key, || Ok(enlarged_crisply(small, TEXTURE_SIDE)))?);
        }
        Ok(Albedo { picture, factor: material.factor, wrap })
    }

    /// A material's opacity is the alpha of this.
    pub fn opacity(&self, model: &Model, material: &Material) -> Result<Albedo> {
        let own = material.opacity.map(|opacity| Ok((opacity, self.image(model, opacity.image, true)?))).transpose()?;
        let Some((Opacity { image, inverted }, Some(picture))) = own else { return self.albedo(model, material) };
        let mask = self.cached((format!("opacity {}", image.0), inverted), || Ok(as_alpha(&picture, inverted)))?;
        let wrap = material.texture.map_or([Wrap::Repeat; 2], |texture| texture.wrap);
        // Exporters leave any number beside an opacity image, which replaces it.
        Ok(Albedo { picture: Some(mask), factor: [1.0; 4], wrap })
    }
}

/// The colours of one model's parts.
#[derive(Clone, Copy)]
pub struct Palette<'a> {
    model: &'a Model,
    images: &'a Images<'a>,
    retouch: &'a Retouch,
}

impl<'a> Palette<'a> {
    pub fn new(model: &'a Model, images: &'a Images<'a>, retouch: &'a Retouch) -> Self {
        Self { model, images, retouch }
    }

    pub fn retouch(self) -> &'a Retouch {
        self.retouch
    }

    pub fn materials(self) -> &'a [Material] {
        &self.model.materials
    }

    pub fn material_of(self, part: PartId) -> MaterialId {
        self.model.parts[part].material
    }

    pub fn albedo(self, material: &Material) -> Result<Albedo> {
        let own = self.images.albedo(self.model, material)?;
        let retouched = material.texture.and_then(|texture| self.retouch.pictures.get(&texture.image));
        Ok(Albedo { picture: retouched.cloned().or(own.picture), ..own })
    }
}

fn as_alpha(picture: &Picture, inverted: bool) -> Picture {
    let texels = || picture.bytes.chunks(picture.channels);
    let channel = if texels().any(|texel| texel.get(3).is_some_and(|&alpha| alpha < u8::MAX)) { 3 } else { 1 };
    let flip = if inverted { u8::MAX } else { 0 };
    // Nobody paints a surface that is clear all over: the exporter meant the other end as solid.
    let flip = if texels().all(|texel| texel[channel] ^ flip < CLEAR) { !flip } else { flip };
    Picture { channels: 4, bytes: texels().flat_map(|texel| [0, 0, 0, texel[channel] ^ flip]).collect(), ..*picture }
}

fn tidied(mut picture: Picture, uses_alpha: bool, side: u32) -> Picture {
    if picture.channels == 4 {
        // What lies under transparent pixels is arbitrary, and would darken the edges when scaled down.
        let pixels = picture.bytes.as_chunks_mut::<4>().0;
        let shows = |[r, g, b, a]: &[u8; 4]| *a >= CLEAR || !uses_alpha && *r.max(g).max(b) >= 8;
        let known: Vec<bool> = pixels.iter().map(shows).collect();
        if known.contains(&false) {
            spread(known, picture.width as usize, |from, to| {
                let ([r, g, b, _], alpha) = (pixels[from], pixels[to][3]);
                pixels[to] = [r, g, b, alpha];
            });
        }
    }
    if picture.width.max(picture.height) <= side {
        picture
    } else {
        resize(&picture, picture.width.min(side), picture.height.min(side))
    }
}

/// A material's colour.
#[derive(Clone)]
pub struct Albedo {
    pub picture: Option<Arc<Picture>>,
    pub factor: [f32; 4],
    pub wrap: [Wrap; 2],
}

impl Albedo {
    /// Linear RGBA, filtered bilinearly.
    pub fn at(&self, uv: Vec2) -> [f32; 4] {
        let Some(picture) = &self.picture else { return self.factor };
        let gamma = &*GAMMA;
        let (columns, rows) = (taps(uv.x, picture.width, self.wrap[0]), taps(uv.y, picture.height, self.wrap[1]));
        let mut sum = [0.0; 4];
        for (y, down) in rows {
            for (x, across) in columns {
                let texel = &picture.bytes[(y * picture.width as usize + x) * picture.channels..][..picture.channels];
                let alpha = texel.get(3).map_or(1.0, |&alpha| f32::from(alpha) / 255.0);
                let colour = [gamma.linear(texel[0]), gamma.linear(texel[1]), gamma.linear(texel[2]), alpha];
                sum = std::array::from_fn(|i| sum[i] + colour[i] * down * across);
            }
        }
        std::array::from_fn(|i| sum[i] * self.factor[i])
    }
}

/// The two texels around a coordinate, with their weights.
fn taps(coordinate: f32, size: u32, wrap: Wrap) -> [(usize, f32); 2] {
    let (at, size) = ((coordinate * size as f32 - 0.5).clamp(-1e8, 1e8), size as i32);
    let first = at as i32 - i32::from(at < 0.0);
    let wrapped = |texel: i32| match wrap {
        _ if (0..size).contains(&texel) => texel,
        Wrap::Repeat => texel.rem_euclid(size),
        Wrap::Clamp => texel.clamp(0, size - 1),
        Wrap::Mirror => texel.rem_euclid(2 * size).min(2 * size - 1 - texel.rem_euclid(2 * size)),
    } as usize;
    let past = at - first as f32;
    [(wrapped(first), 1.0 - past), (wrapped(first + 1), past)]
}
