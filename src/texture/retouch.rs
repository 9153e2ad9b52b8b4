//! What the `coat` stage changes of a model's colours, as `fit` needs to know it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::math::{Triangle, Vec2, Vec3};
use crate::model::{ImageId, MaterialId, PartId};
use crate::picture::Picture;

/// As fine as the game's textures.
pub const SHADE_SIDE: usize = crate::payload::limits::TEXTURE_SIDE as usize;

/// Colours any point of the whole mesh.
pub trait Paints: Send + Sync {
    /// Paints over the `colours` that the model has at `texels`, which are barycentric in any three of the mesh's
    /// vertices that lie near each other. The colours are sRGB, from 0 to 1.
    fn paint(&self, triangle: Triangle, texels: &[[f32; 3]], colours: &mut [Vec3]);
    /// A face needs more texels than the rest, or an eye would have a handful.
    fn is_face(&self, vertex: u32) -> bool;
}

#[derive(Default)]
pub struct Retouch {
    pub painter: Option<Box<dyn Paints>>,
    /// For each part: whether the painter replaces its colours, and whether each point of it needs a texel of its own.
    /// Either may be empty for none.
    pub replaced: Vec<bool>,
    pub needs_texels: Vec<bool>,
    /// These stand in for the model's images.
    pub pictures: BTreeMap<ImageId, Arc<Picture>>,
    /// The materials that have no image to hold their shading. It is by their UVs, or for each vertex, or both.
    pub shaded: Vec<MaterialId>,
    pub shades: BTreeMap<MaterialId, Shade>,
    pub relief: Vec<f32>,
}

/// For each texel, a factor on its sRGB colour.
pub struct Shade(pub Vec<f32>);

impl Shade {
    pub fn at(&self, uv: Vec2) -> f32 {
        let texel = uv.map(|value| ((value.rem_euclid(1.0) * SHADE_SIDE as f32) as usize).min(SHADE_SIDE - 1));
        self.0[texel.y * SHADE_SIDE + texel.x]
    }

    pub fn over(&self, mut picture: Picture) -> Picture {
        let (width, height, channels) = (picture.width as usize, picture.height as usize, picture.channels);
        let columns: Vec<usize> = (0..width).map(|x| x * SHADE_SIDE / width).collect();
        for (y, row) in picture.bytes.chunks_mut(width * channels).enumerate() {
            let factors = &self.0[y * SHADE_SIDE / height * SHADE_SIDE..];
            for (texel, &column) in row.chunks_mut(channels).zip(&columns) {
                texel[..3].iter_mut().for_each(|byte| *byte = (f32::from(*byte) * factors[column] + 0.5) as u8);
            }
        }
        picture
    }
}

impl Retouch {
    pub fn replaces(&self, part: PartId) -> bool {
        self.replaced.get(part.0) == Some(&true)
    }

    pub fn needs_texels(&self, part: PartId) -> bool {
        self.needs_texels.get(part.0) == Some(&true)
    }

    pub fn painter_of(&self, part: PartId) -> Option<&dyn Paints> {
        self.painter.as_deref().filter(|_| self.replaced.is_empty() || self.replaces(part))
    }

    /// The factor on the colour of `material` at a point of the whole mesh.
    pub fn shade(&self, material: MaterialId, triangle: Triangle, weights: [f32; 3], uv: Vec2) -> f32 {
        if !self.shaded.contains(&material) {
            return 1.0;
        }
        let relief = |corner: usize| self.relief.get(triangle[corner] as usize).unwrap_or(&1.0) * weights[corner];
        (0..3).map(relief).sum::<f32>() * self.shades.get(&material).map_or(1.0, |shade| shade.at(uv))
    }
}
