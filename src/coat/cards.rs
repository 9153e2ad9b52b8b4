//! Lays the fur cards that were dropped onto the skin beneath them.

use rayon::prelude::*;

use crate::cleanup::Cards;
use crate::math::{Bounds, Triangle, Vec2, corners};
use crate::model::{ImageId, Material, Model, PartId};
use crate::picture::Picture;
use crate::texture::albedo::{Albedo, Images};
use crate::texture::gamma::GAMMA;
use crate::texture::nearby::Nearby;
use crate::words::says;

/// As shares of the animal's diagonal: how far under and over the skin a card may be to count as its fur.
const REACH: (f32, f32) = (-0.004, 0.03);
/// A card lies at a slant and lets some skin through, so it covers no more than this.
const OPACITY: f32 = 0.8;
/// These are transparent too, and would leave a stain.
const NOT_FUR: [&str; 10] =
    ["eye", "cornea", "lash", "eyelash", "whisker", "tear", "wet", "shadow", "occlusion", "glass"];

/// A card's colour and its opacity.
struct Look {
    colour: Albedo,
    opacity: Albedo,
}

pub struct Fur<'a> {
    cards: &'a Cards,
    model: &'a Model,
    triangles: Vec<Triangle>,
    /// For each material that is fur.
    looks: Vec<Option<Look>>,
}

impl<'a> Fur<'a> {
    /// None if no card is fur with an image of its own.
    pub fn of(cards: &'a Cards, model: &'a Model, images: &Images) -> Option<Self> {
        let is_fur = |part: PartId| {
            let names = &model.parts[part].names;
            !says(&format!("{} {} {}", names.mesh, names.node, names.material), &NOT_FUR)
        };
        let is_fur: Vec<bool> = (0..model.parts.len()).map(PartId).map(is_fur).collect();
        let mut triangles = cards.dropped.clone();
        triangles.retain(|&triangle| is_fur[cards.mesh.part_of(triangle).0]);
        let material_of = |triangle: Triangle| model.parts[cards.mesh.part_of(triangle)].material.0;
        let look = |(index, material): (usize, &Material)| {
            triangles.iter().find(|&&triangle| material_of(triangle) == index)?;
            let look =
                Look { colour: images.albedo(model, material).ok()?, opacity: images.opacity(model, material).ok()? };
            look.colour.picture.is_some().then_some(look)
        };
        let looks: Vec<Option<Look>> = model.materials.iter().enumerate().map(look).collect();
        triangles.retain(|&triangle| looks[material_of(triangle)].is_some());
        (!triangles.is_empty()).then_some(Self { cards, model, triangles, looks })
    }

    pub fn parts(&self) -> Vec<PartId> {
        let mut parts: Vec<PartId> = self.triangles.iter().map(|&triangle| self.cards.mesh.part_of(triangle)).collect();
        parts.dedup();
        parts
    }

    /// Paints them onto `picture`, which is `image`. Tells whether any lay over it.
    pub fn lay_on(&self, picture: &mut Picture, image: ImageId) -> bool {
        let Cards { mesh, positions, kept, .. } = self.cards;
        let material_of = |triangle: Triangle| self.model.parts[mesh.part_of(triangle)].material;
        let shows_image = |triangle: &&Triangle| {
            self.model.materials[material_of(**triangle)].texture.is_some_and(|texture| texture.image == image)
        };
        // Not of the whole mesh, which may still hold scenery.
        let skin: Vec<Triangle> = kept.iter().filter(shows_image).copied().collect();
        let vertices = skin.iter().chain(&self.triangles).flatten();
        let diagonal = Bounds::of(vertices.map(|&vertex| positions[vertex as usize])).diagonal();
        let nearby = Nearby::new(positions, &self.triangles, REACH.1 * diagonal, REACH.1 * diagonal);
        let size = [picture.width as usize, picture.height as usize];
        let under_cards = |&skin: &Triangle| {
            let material = &self.model.materials[material_of(skin)];
            let mut strands = Vec::new();
            let uvs = corners(&mesh.uvs, skin);
            let tile = (uvs.iter().sum::<Vec2>() / 3.0).map(f32::floor);
            let outline = uvs.map(|uv| (uv - tile).component_mul(&Vec2::new(size[0] as f32, size[1] as f32)));
            nearby.project(outline, corners(positions, skin), size, |hit| {
                let look = self.looks[material_of(hit.triangle).0].as_ref();
                if let Some(look) = look.filter(|_| (REACH.0..REACH.1).contains(&(hit.height / diagonal))) {
                    let uv: Vec2 =
                        corners(&mesh.uvs, hit.triangle).iter().zip(hit.weights).map(|(uv, share)| uv * share).sum();
                    let colour = look.colour.at(uv);
                    // The skin's own tint is multiplied in later.
                    let colour = [0, 1, 2].map(|channel| colour[channel] / material.factor[channel].max(0.01));
                    strands.push(Strand {
                        texel: hit.texel,
                        height: hit.height,
                        colour,
                        cover: OPACITY * look.opacity.at(uv)[3],
                    });
                }
            });
            strands.sort_by(|a, b| a.height.total_cmp(&b.height));
            strands
        };
        let strands: Vec<Vec<Strand>> = skin.par_iter().map(under_cards).collect();
        let gamma = &*GAMMA;
        for strand in strands.iter().flatten() {
            for (byte, fur) in picture.bytes[strand.texel * picture.channels..].iter_mut().zip(strand.colour) {
                let skin = gamma.linear(*byte);
                *byte = gamma.byte(skin + (fur - skin) * strand.cover);
            }
        }
        strands.iter().flatten().any(|strand| strand.cover > 0.0)
    }
}

/// One card over one texel.
struct Strand {
    texel: usize,
    height: f32,
    /// In linear light.
    colour: [f32; 3],
    cover: f32,
}
