//! How like an animal some pieces are.

use super::bonds::Bonds;
use super::names;
use crate::cleanup::herd;
use crate::cleanup::scene::{Piece, Scene};
use crate::lists::{largest, min_by_key};
use crate::math::Vec3;

/// Five boxes.
const FEWEST_TRIANGLES: usize = 60;
/// Only so many groups are weighed as the animal, those with the most triangles.
const MOST_CONTENDERS: usize = 6;

/// Less than `could_be_animal`: it also holds for an owl or a curled cat, and for many a stone.
pub fn is_modelled(scene: &Scene, group: &[Piece]) -> bool {
    scene.shape(group).triangles >= FEWEST_TRIANGLES && !scene.is_primitive(group)
}

pub fn could_be_animal(scene: &Scene, group: &[Piece]) -> bool {
    scene.shape(group).triangles >= FEWEST_TRIANGLES && !scene.is_plain(group)
}

/// Whether a skeleton bends it or it stands on four legs. Nothing else is proof, since an ear is not plain either.
pub fn is_surely_animal(scene: &Scene, bonds: &Bonds, group: &[Piece]) -> bool {
    bonds.bends(group) || could_be_animal(scene, group) && stands(scene, group)
}

pub fn stands(scene: &Scene, group: &[Piece]) -> bool {
    herd::stands(&Vec::from_iter(scene.triangles(group)), &scene.points, Vec3::z())
}

pub fn likeliest_animal<'a>(scene: &Scene, bonds: &Bonds, groups: &[&'a [Piece]]) -> Option<&'a [Piece]> {
    let mut contenders = groups.to_vec();
    contenders.sort_by_cached_key(|group| std::cmp::Reverse(scene.shape(group).triangles));
    if let Some(bent) = contenders.iter().find(|group| bonds.bends(group)) {
        return Some(bent);
    }
    contenders.truncate(MOST_CONTENDERS);
    contenders.retain(|group| scene.shape(group).triangles >= FEWEST_TRIANGLES);
    if let [only] = contenders[..] {
        return Some(only);
    }
    let scored = contenders.iter().map(|&group| (group, likeness(scene, group, &contenders)));
    min_by_key(scored, |(_, likeness)| -likeness).map(|(group, _)| group)
}

/// In doublings of the triangle count. Artists spend their triangles on their subject.
fn likeness(scene: &Scene, group: &[Piece], rivals: &[&[Piece]]) -> f32 {
    const NAMED: f32 = 4.0;
    const STANDS: f32 = 6.0;
    /// An owl is nearly as plain as a boulder, so that alone does not rule one out.
    const PLAIN: f32 = 3.0;
    const PRIMITIVE: f32 = 6.0;
    /// Feet, eyes and planted trees come in copies.
    const COPY: f32 = 3.0;
    /// Artists model their subject at the origin, and put the rest around it.
    const AT_ORIGIN: f32 = 2.0;
    /// Of the largest rival's diagonal. Above this, size tells nothing, since a tree is larger than a deer.
    const LARGE_ENOUGH: f32 = 0.4;
    let shape = scene.shape(group);
    let size = shape.diagonal() / largest(rivals.iter().map(|rival| scene.shape(rival).diagonal()));
    let names = scene.names(scene.largest(group.iter().copied()).unwrap_or(group[0]));
    let is_copy = |rival: &&[Piece]| *rival != group && scene.shape(rival).triangles == shape.triangles;
    let is_plain = scene.is_plain(group);
    let signs = [
        (NAMED, names::is_animal(names)),
        (-NAMED, names::is_scenery(names)),
        (STANDS, !is_plain && stands(scene, group)),
        (AT_ORIGIN, shape.bounds.low.xy().max() <= 0.0 && shape.bounds.high.xy().min() >= 0.0),
        (-PLAIN, is_plain),
        (-PRIMITIVE, is_plain && scene.is_primitive(group)),
        (-COPY, rivals.iter().any(is_copy)),
    ];
    let evidence: f32 = signs.into_iter().filter(|(_, holds)| *holds).map(|(weight, _)| weight).sum();
    // Size counts too, or a finely made tooth would outweigh a coarse body.
    libm::log2f(shape.triangles as f32) + 2.0 * libm::log2f(size.min(LARGE_ENOUGH)) + evidence
}
