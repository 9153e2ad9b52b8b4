//! Tells which parts of a download have no colour that an artist chose.

use crate::cleanup::{self, materials::in_use};
use crate::math::{Vec3, area_vector, corners};
use crate::model::{Image, MaterialId, Model};
use crate::orient::PlacedMesh;
use crate::texture::gamma::GAMMA;

/// In sRGB steps. Editors' defaults are greys, some a little warm or cool, and none as dark as a black animal.
const GREY: u8 = 14;
const DARKEST_DEFAULT: u8 = 70;
const SAME: u8 = 4;
/// Parts whose image is lost are painted if they have this share of the skin. Less is a collar or a tongue.
const MOST: f32 = 0.5;

/// For each part of the model.
pub fn parts(model: &Model, animal: &PlacedMesh, given: &cleanup::Settings) -> Vec<bool> {
    let mesh = &animal.mesh;
    let is_free: Vec<bool> = model.parts.iter().map(|part| !given.repaints(&part.names)).collect();
    let image = |material: MaterialId| model.materials[material].texture.map(|texture| &model.images[texture.image]);
    let is_lost = |material: MaterialId| matches!(image(material), Some(Image::Missing(_)));
    let colour = |vertex: usize| {
        let factor = model.materials[model.parts[mesh.parts[vertex]].material].factor;
        [0, 1, 2].map(|channel| GAMMA.byte(factor[channel] * mesh.colours[vertex][channel]))
    };
    let is_alike = |a: [u8; 3], b: [u8; 3]| a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= SAME);
    let is_plain = |vertex: usize| is_free[mesh.parts[vertex].0] && is_alike(colour(vertex), colour(0));
    let has_no_image = in_use(model, mesh).into_iter().all(|material| image(material).is_none() || is_lost(material));
    if has_no_image && is_default_grey(colour(0)) && (0..mesh.parts.len()).all(is_plain) {
        return vec![true; model.parts.len()];
    }

    let mut lost: Vec<bool> =
        model.parts.iter().zip(&is_free).map(|(part, &free)| free && is_lost(part.material)).collect();
    if !lost.contains(&true) {
        return lost;
    }
    // Vertex colours under a lost image are still the artist's.
    for (part, tint) in mesh.parts.iter().zip(&mesh.colours) {
        lost[part.0] &= (Vec3::new(tint[0], tint[1], tint[2]) - Vec3::repeat(1.0)).amax() < 0.02;
    }
    let area = |wanted: &dyn Fn(usize) -> bool| -> f32 {
        let triangles = mesh.triangles.iter().filter(|&&triangle| wanted(mesh.part_of(triangle).0));
        triangles.map(|&triangle| area_vector(corners(&animal.positions, triangle)).norm()).sum()
    };
    if area(&|part| lost[part]) > MOST * area(&|_| true) { lost } else { vec![false; lost.len()] }
}

fn is_default_grey([red, green, blue]: [u8; 3]) -> bool {
    let (darkest, lightest) = (red.min(green).min(blue), red.max(green).max(blue));
    lightest - darkest <= GREY && lightest >= DARKEST_DEFAULT
}
