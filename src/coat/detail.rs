//! Bakes into the colours what the game cannot show: normal and occlusion maps, a dense sculpt's folds, and fur cards.

use std::sync::Arc;

use super::cards::Fur;
use super::{Inputs, Settings, maps, relief};
use crate::cleanup::materials::in_use;
use crate::diagnostics::{Log, listed};
use crate::math::{Triangle, Vec2, corners};
use crate::model::{ImageId, MaterialId, PartId};
use crate::picture::Picture;
use crate::raster;
use crate::texture::resize::resize;
use crate::texture::retouch::{Retouch, SHADE_SIDE, Shade};

/// The most that a hollow darkens, and that a ridge lightens, as shares of the colour. Half of that is reached at a
/// depth of 1.
const DARKEST: f32 = 0.42;
const LIGHTEST: f32 = 0.2;
/// An artist has mostly painted some shading already, and a scan has photographed it.
const ON_TEXTURES: f32 = 0.6;
/// Maps whose mean depth is less are blank.
const BLANK: f32 = 0.01;

const MAPS: &str = "its normal or occlusion maps";
const SCULPT: &str = "its sculpted folds";
const CARDS: &str = "its fur cards";

/// Gives the parts whose cards it baked.
pub fn add(retouch: &mut Retouch, inputs: &Inputs, settings: &Settings, log: &mut Log) -> Vec<PartId> {
    let (Inputs { model, animal, images, .. }, strength) = (*inputs, settings.keys.detail);
    if strength == 0.0 {
        return Vec::new();
    }
    // Declared sections are taken as they are.
    let relief = settings.parts.sections.is_empty().then(|| relief::of(animal)).flatten();
    let fur = inputs.cards.and_then(|cards| Fur::of(cards, model, images));
    let mut baked = indexmap::IndexSet::new();
    retouch.needs_texels.resize(model.parts.len(), false);
    for id in in_use(model, &animal.mesh) {
        let (material, parts) =
            (&model.materials[id], || (0..model.parts.len()).filter(|&part| model.parts[part].material == id));
        let is_painted = parts().any(|part| retouch.replaces(PartId(part)));
        // A look that the pipeline gave is the user's own.
        let is_given = !is_painted && parts().any(|part| settings.parts.repaints(&model.parts[part].names));
        if is_given && material.texture.is_some()
            || relief.is_none() && fur.is_none() && material.maps == Default::default()
        {
            continue;
        }
        let own = images.albedo(model, material).ok().and_then(|albedo| albedo.picture).filter(|_| !is_painted);
        let (triangles, image) = (triangles_of(inputs, id), material.texture.map(|texture| texture.image));
        let mapped = mapped_depths(inputs, id, &triangles);
        let Some((own, image)) = own.zip(image) else {
            if !settings.keeps_uvs && (mapped.is_some() || relief.is_some()) {
                baked.extend(mapped.as_ref().map(|_| MAPS).into_iter().chain(relief.as_ref().map(|_| SCULPT)));
                retouch.shades.extend(mapped.map(|depths| (id, shade(&depths, strength))));
                parts().for_each(|part| retouch.needs_texels[part] = true);
                retouch.shaded.push(id);
            }
            continue;
        };
        // Materials that share an image each shade their own part of it.
        let mut picture = Picture::clone(retouch.pictures.get(&image).unwrap_or(&own));
        let has_fur =
            !retouch.pictures.contains_key(&image) && fur.as_ref().is_some_and(|fur| lay_fur(fur, &mut picture, image));
        let source = if mapped.is_some() { MAPS } else { SCULPT };
        let depths = mapped.or_else(|| drawn_depths(inputs, &triangles, relief.as_ref()?));
        if let Some(depths) = &depths {
            picture = shade(depths, strength * ON_TEXTURES).over(enlarged(picture));
        }
        if has_fur || depths.is_some() {
            baked.extend(has_fur.then_some(CARDS).into_iter().chain(depths.map(|_| source)));
            retouch.pictures.insert(image, Arc::new(picture));
        }
    }
    if !retouch.shaded.is_empty() {
        retouch.relief = relief.iter().flatten().map(|&depth| factor(depth, strength)).collect();
    }
    let cards = fur.filter(|_| baked.contains(CARDS)).map(|fur| fur.parts()).unwrap_or_default();
    if !baked.is_empty() {
        let baked = listed(&Vec::from_iter(baked));
        log.note(format!(
            "baked into its colours what the game cannot show: {baked}; `coat.detail = 0` leaves that out"
        ));
    }
    cards
}

fn lay_fur(fur: &Fur, picture: &mut Picture, image: ImageId) -> bool {
    let mut furred = enlarged(picture.clone());
    let has_fur = fur.lay_on(&mut furred, image);
    if has_fur {
        *picture = furred;
    }
    has_fur
}

/// With room for the detail.
fn enlarged(picture: Picture) -> Picture {
    let (width, height) = (picture.width.max(SHADE_SIDE as u32), picture.height.max(SHADE_SIDE as u32));
    if (width, height) == (picture.width, picture.height) { picture } else { resize(&picture, width, height) }
}

fn factor(depth: f32, strength: f32) -> f32 {
    1.0 + strength * if depth < 0.0 { DARKEST } else { LIGHTEST } * depth / (1.0 + depth.abs())
}

fn shade(depths: &[f32], strength: f32) -> Shade {
    Shade(depths.iter().map(|&depth| factor(depth, strength)).collect())
}

fn triangles_of(Inputs { model, animal, .. }: &Inputs, material: MaterialId) -> Vec<Triangle> {
    let is_own = |&triangle: &Triangle| model.parts[animal.mesh.part_of(triangle)].material == material;
    animal.mesh.triangles.iter().copied().filter(is_own).collect()
}

/// Calls `visit(texel, triangle, weights)` for each texel of a shade that the `triangles` show.
fn each_texel(inputs: &Inputs, triangles: &[Triangle], mut visit: impl FnMut(usize, Triangle, [f32; 3])) {
    for &triangle in triangles {
        let uvs = corners(&inputs.animal.mesh.uvs, triangle);
        let tile = (uvs.iter().sum::<Vec2>() / 3.0).map(f32::floor);
        let outline = uvs.map(|uv| (uv - tile) * SHADE_SIDE as f32);
        raster::fill(outline, SHADE_SIDE, SHADE_SIDE, |texel, weights| visit(texel, triangle, weights));
    }
}

/// From the material's maps. One that is missing or damaged is only detail lost, so it is no fault.
fn mapped_depths(inputs: &Inputs, material: MaterialId, triangles: &[Triangle]) -> Option<Vec<f32>> {
    let own = inputs.model.materials[material].maps;
    let load = |image: Option<ImageId>| inputs.images.image(inputs.model, image?, false).ok()?;
    let (normals, occlusion) = (load(own.normals), load(own.occlusion));
    normals.as_ref().or(occlusion.as_ref())?;
    let mut used = vec![false; SHADE_SIDE * SHADE_SIDE];
    each_texel(inputs, triangles, |texel, _, _| used[texel] = true);
    let layers = [
        normals.and_then(|picture| maps::of_normals(&picture, &used)),
        occlusion.map(|picture| maps::of_occlusion(&picture, &used)),
    ];
    let depth = |texel: usize| layers.iter().flatten().map(|layer| layer[texel]).sum::<f32>();
    let depths: Vec<f32> = (0..used.len()).map(|texel| if used[texel] { depth(texel) } else { 0.0 }).collect();
    let count = used.iter().filter(|used| **used).count();
    (depths.iter().map(|depth| depth.abs()).sum::<f32>() > BLANK * count as f32).then_some(depths)
}

/// The `relief` of the vertices, on the material's UVs. None if those are a tile's or a palette's, whose texels each
/// show in many places.
fn drawn_depths(inputs: &Inputs, triangles: &[Triangle], relief: &[f32]) -> Option<Vec<f32>> {
    /// A mirrored skin shows each texel twice, and any skin uses this share of its texture.
    const MOST_USES: f32 = 2.5;
    const LEAST_USED: f32 = 0.05;
    let mut sums = vec![(0.0, 0.0_f32); SHADE_SIDE * SHADE_SIDE];
    each_texel(inputs, triangles, |texel, triangle, weights| {
        sums[texel].0 += corners(relief, triangle).iter().zip(weights).map(|(depth, share)| depth * share).sum::<f32>();
        sums[texel].1 += 1.0;
    });
    let used = sums.iter().filter(|sum| sum.1 > 0.0).count() as f32;
    let is_own = used > LEAST_USED * sums.len() as f32 && sums.iter().map(|sum| sum.1).sum::<f32>() < MOST_USES * used;
    is_own.then(|| sums.into_iter().map(|(sum, count)| sum / count.max(1.0)).collect())
}
