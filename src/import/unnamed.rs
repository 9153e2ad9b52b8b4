//! Finds the coat of a material that no image is named after, from how the images look and where its UVs lie.

use super::Request;
use super::builder::Builder;
use super::textures::{Candidate, assign, candidates, is_placeholder, is_textured, mapped_materials, subject};
use crate::diagnostics::{Edit, WarningKind};
use crate::lists::min_by_key;
use crate::math::{Vec2, area_vector, corners};
use crate::model::{Image, MaterialId, Model};
use crate::picture::Picture;
use crate::raster;
use crate::source::name;

/// Layouts and images are compared on a grid this many cells wide.
const GRID: usize = 64;
/// Decoding is slow, so only this many images are looked at, the largest first.
const MOST_IMAGES: usize = 8;
/// Parts that share an atlas overlap in no more than this share of the smaller one's cells, along their borders.
const BORDER_SHARE: f32 = 0.2;
/// How many times likelier an image is the coat, if its name says so, or shares a word with the material's or the mesh's.
const NAMED_ALBEDO: f32 = 4.0;
const SHARES_A_WORD: f32 = 8.0;
/// Most grey images are roughness, height or occlusion.
const GREY: f32 = 0.3;

/// The cells of the grid that a material's triangles cover.
struct Layout(Vec<bool>);

/// A spare image, and what it looks like.
struct Swatch {
    candidate: Candidate,
    /// For each cell, how much the colour changes within it and toward the next.
    detail: Vec<f32>,
    is_grey: bool,
    side: f32,
}

/// For the formats that leave textures to convention.
pub fn match_by_look(builder: &mut Builder, request: &Request) {
    let mut bare = bare_materials(&builder.model, request);
    if bare.is_empty() {
        return;
    }
    give_spare_images(builder, &bare, spare_images(builder));
    bare.retain(|&material| !is_textured(&builder.model, material) && is_placeholder(&builder.model, material));
    for material in bare.into_iter().take(MOST_IMAGES) {
        if let Some(owner) = atlas_with_room_for(&builder.model, material) {
            let materials = &mut builder.model.materials;
            materials[material.0].texture = materials[owner].texture;
            let [name, owner] = [material, owner].map(|id| &materials[id].name);
            builder
                .log
                .note(format!("`{name}` names no image, but fits a gap in that of `{owner}`, so it was given that"));
        }
    }
}

/// A zip that was made in another language may garble every name that is not ASCII, and glTF knows images by name alone.
pub fn replace_garbled(builder: &mut Builder, request: &Request) {
    let mut bare = bare_materials(&builder.model, request);
    bare.retain(|&material| lost_image(&builder.model, material).is_some_and(|name| !name.is_ascii()));
    if !bare.is_empty() {
        let mut spare = spare_images(builder);
        spare.retain(|image| !name::file_name(&image.member).is_ascii());
        give_spare_images(builder, &bare, spare);
    }
}

/// The materials that have texture coordinates but no image, the one with the most surface first.
fn bare_materials(model: &Model, request: &Request) -> Vec<MaterialId> {
    let mut bare = mapped_materials(model);
    bare.retain(|&material| !is_textured(model, material));
    bare.retain(|&material| {
        model.parts.iter().any(|part| part.material == material && !(request.repainted)(&part.names))
    });
    if bare.len() > 1 {
        let areas = areas(model);
        bare.sort_by(|a, b| areas[b.0].total_cmp(&areas[a.0]));
    }
    bare
}

/// For each material.
fn areas(model: &Model) -> Vec<f32> {
    let mut areas = vec![0.0; model.materials.len()];
    for part in &model.parts {
        let faces = part.triangles.iter().map(|&triangle| area_vector(corners(&part.positions, triangle)).norm());
        areas[part.material.0] += faces.sum::<f32>();
    }
    areas
}

fn lost_image(model: &Model, material: MaterialId) -> Option<&str> {
    match &model.images[model.materials[material].texture?.image] {
        Image::Missing(name) => Some(name::file_name(name)),
        _ => None,
    }
}

/// The images that may be a coat, and that no material has.
fn spare_images(builder: &Builder) -> Vec<Candidate> {
    let stem = |member: &str| name::folded(name::stem(member));
    let used = builder.model.images.iter().filter_map(|image| match image {
        Image::Member(name) | Image::Embedded { name, .. } => Some(stem(name)),
        _ => None,
    });
    let used: Vec<String> = used.collect();
    let mut spare = candidates(builder);
    spare.retain(|image| !used.contains(&stem(&image.member)));
    spare.sort_by_key(|image| (!image.says_albedo, std::cmp::Reverse(builder.source.size(&image.member))));
    spare
}

fn give_spare_images(builder: &mut Builder, bare: &[MaterialId], mut spare: Vec<Candidate>) {
    if spare.is_empty() {
        return;
    }
    let areas = areas(&builder.model);
    let main = min_by_key(0..areas.len(), |&material| -areas[material]).map(MaterialId);
    let may_take = |model: &Model, material: MaterialId, image: &Candidate| {
        let is_main = Some(material) == main;
        match is_placeholder(model, material) {
            // White teeth are white on purpose, and a spare image is more often another coat than theirs.
            true => {
                is_main
                    || lost_image(model, material).is_some_and(|name| !name.is_ascii())
                    || shares_a_word(model, material, image)
            }
            false => is_main && image.says_albedo,
        }
    };
    spare.retain(|image| bare.iter().any(|&material| may_take(&builder.model, material, image)));
    let mut swatches: Vec<Swatch> =
        spare.into_iter().take(MOST_IMAGES).filter_map(|image| Swatch::read(image, builder)).collect();
    for &material in bare {
        let model = &builder.model;
        let allowed: Vec<usize> =
            (0..swatches.len()).filter(|&at| may_take(model, material, &swatches[at].candidate)).collect();
        if allowed.is_empty() {
            continue;
        }
        let layout = Layout::of(model, material);
        let best = min_by_key(allowed.iter().copied(), |&at| -swatches[at].likelihood(model, material, &layout));
        let member = swatches.remove(best.unwrap_or(allowed[0])).candidate.member;
        let message = format!(
            "no image is named for material `{}`, so it was given {member}, which fits best",
            model.materials[material].name
        );
        if allowed.len() > 1 {
            let edit = Edit::set(&["materials", &builder.model.materials[material].name, "texture"], &member);
            builder.log.warn(WarningKind::GuessedImage, "materials", message).cure(edit);
        } else {
            builder.log.note(message);
        }
        assign(builder, material, Image::Member(member));
    }
}

/// Whether the image's name has a word of the material's, its meshes' or its lost image's that no other material has.
fn shares_a_word(model: &Model, material: MaterialId, image: &Candidate) -> bool {
    let parts = model.parts.iter().filter(|part| part.material == material);
    let names = parts.take(MOST_IMAGES).flat_map(|part| [part.names.material.as_str(), &part.names.mesh]);
    let words: Vec<String> = names.chain(lost_image(model, material).map(name::stem)).flat_map(subject).collect();
    let is_its_own = |word: &String| {
        let mut others = model.parts.iter().filter(|part| part.material != material);
        !others.any(|part| subject(&part.names.material).contains(word) || subject(&part.names.mesh).contains(word))
    };
    let is_telling = |word: &&String| word.len() > 2 && !word.starts_with(|c: char| c.is_ascii_digit());
    let singular = |word: &str| word.trim_end_matches('s').to_owned();
    let mut shared = words
        .iter()
        .filter(is_telling)
        .filter(|word| image.subject.iter().any(|other| singular(other) == singular(word)));
    shared.any(is_its_own)
}

/// A textured material whose layout leaves free the very cells that `material` lies on.
fn atlas_with_room_for(model: &Model, material: MaterialId) -> Option<MaterialId> {
    let mut owners = mapped_materials(model);
    owners.retain(|&owner| is_textured(model, owner));
    let areas = areas(model);
    let owner = min_by_key(owners, |owner| -areas[owner.0])?;
    let (own, taken) = (Layout::of(model, material), Layout::of(model, owner));
    let shared = own.0.iter().zip(&taken.0).filter(|(own, taken)| **own && **taken).count();
    // A palette's users cover hardly a cell, and leave room for anything.
    let is_atlas = taken.count() > GRID * GRID / 10;
    (is_atlas && (shared as f32) < BORDER_SHARE * own.count().min(taken.count()) as f32).then_some(owner)
}

impl Layout {
    fn of(model: &Model, material: MaterialId) -> Self {
        let mut cells = vec![false; GRID * GRID];
        for part in model.parts.iter().filter(|part| part.material == material && !part.uvs.is_empty()) {
            for &triangle in &part.triangles {
                let uvs = corners(&part.uvs, triangle);
                let tile: Vec2 = ((uvs[0] + uvs[1] + uvs[2]) / 3.0).map(f32::floor);
                raster::fill(uvs.map(|uv| (uv - tile) * GRID as f32), GRID, GRID, |cell, _| cells[cell] = true);
            }
        }
        Self(cells)
    }

    fn count(&self) -> usize {
        self.0.iter().filter(|&&is_covered| is_covered).count()
    }
}

impl Swatch {
    /// `None` for a normal map, and for what cannot be decoded.
    fn read(candidate: Candidate, builder: &Builder) -> Option<Self> {
        /// Samples along a cell's side.
        const FINE: usize = 4;
        let picture = Picture::decode(&candidate.member, &builder.source.read(&candidate.member).ok()?).ok()?;
        let (mut detail, mut coloured, mut bluish) = (vec![0.0; GRID * GRID], 0, 0);
        let side = GRID * FINE;
        for (x, y) in (0..side * side).map(|sample| (sample % side, sample / side)) {
            let [here, next] = [0, 1].map(|step| texel(&picture, x + step, y + step, side + 1));
            let change: u32 = here.iter().zip(next).map(|(here, next)| u32::from(here.abs_diff(next))).sum();
            detail[y / FINE * GRID + x / FINE] += (change as f32).sqrt();
            let [red, green, blue] = here;
            coloured += usize::from(red.abs_diff(green).max(green.abs_diff(blue)) > 8);
            bluish += usize::from(blue > 200 && red.abs_diff(128) < 64 && green.abs_diff(128) < 64);
        }
        let is_normal_map = 2 * bluish > side * side;
        let is_grey = 50 * coloured < side * side;
        (!is_normal_map).then_some(Self { candidate, detail, is_grey, side: picture.width.min(picture.height) as f32 })
    }

    /// Only for comparing swatches. An artist paints inside a layout's islands, and gives the coat the largest image.
    fn likelihood(&self, model: &Model, material: MaterialId, layout: &Layout) -> f32 {
        let [inside, outside] = [true, false].map(|is_covered| {
            let cells = self.detail.iter().zip(&layout.0).filter(|(_, covered)| **covered == is_covered);
            let (sum, count) = cells.fold((0.0, 0.0), |(sum, count), (detail, _)| (sum + detail, count + 1.0));
            1.0 + sum / f32::max(count, 1.0)
        });
        let fit = inside / (inside + outside);
        let factor = |holds: bool, factor: f32| if holds { factor } else { 1.0 };
        fit * fit
            * self.side.sqrt()
            * factor(self.is_grey, GREY)
            * factor(self.candidate.says_albedo, NAMED_ALBEDO)
            * factor(shares_a_word(model, material, &self.candidate), SHARES_A_WORD)
    }
}

/// The colour at a place of a grid that is `side` cells wide.
fn texel(picture: &Picture, x: usize, y: usize, side: usize) -> [u8; 3] {
    let (width, height) = (picture.width as usize, picture.height as usize);
    let at = (y * height / side * width + x * width / side) * picture.channels;
    [picture.bytes[at], picture.bytes[at + 1], picture.bytes[at + 2]]
}
