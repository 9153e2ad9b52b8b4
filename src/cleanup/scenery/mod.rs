//! Tells the animal from the separate pieces around it, by skinning, names, contact and shape.
//!
//! Each test gives the pieces to drop, and gives none unless what would be left could be an animal.

mod bonds;
mod likeness;
mod names;
mod strays;
mod support;
mod touching;
mod voxels;

use super::scene::{Piece, Scene};
use super::strip::is_precious;
use crate::lists::min_by_key;
use bonds::{Bond, Bonds};
use likeness::{could_be_animal, is_modelled, is_surely_animal};
use voxels::Contact;

/// What is around or under all the animals that a file may hold.
pub fn setting(scene: &Scene) -> Vec<Piece> {
    let bonds = Bonds::new(scene);
    first_finding(scene, &bonds, &[enclosure, support::terrain, support::find])
}

/// What is not the one animal.
pub fn props(scene: &Scene) -> Vec<Piece> {
    let bonds = Bonds::new(scene);
    first_finding(scene, &bonds, &[bone_shapes, named, left_behind, strays::find, touching::find])
}

type Test = fn(&Scene, &Bonds) -> Vec<Piece>;

fn first_finding(scene: &Scene, bonds: &Bonds, tests: &[Test]) -> Vec<Piece> {
    tests.iter().map(|test| test(scene, bonds)).find(|found| !found.is_empty()).unwrap_or_default()
}

fn all_but(scene: &Scene, sorted: &[Piece]) -> Vec<Piece> {
    scene.all().filter(|piece| sorted.binary_search(piece).is_err()).collect()
}

/// A sky, a room or a studio's curved backdrop: a plain piece around everything else.
fn enclosure(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    /// Of the enclosure's diagonal: how far things may stick out of it, and how large the animal may be.
    const SLACK: f32 = 0.02;
    const LARGEST_INSIDE: f32 = 0.7;
    /// A ground plane may be wider than the sky.
    const FLAT: f32 = 0.05;
    /// Of the height of what is inside: how far up it may touch, as it does by standing on a studio's floor.
    const FEET: f32 = 0.15;
    let is_flat = |piece: &Piece| scene.shapes[*piece].height() < FLAT * scene.shapes[*piece].width();
    let mut solid: Vec<Piece> = scene.all().filter(|piece| !is_flat(piece)).collect();
    let Some(outer) = min_by_key(solid.iter().copied(), |&piece| -scene.shapes[piece].diagonal()) else {
        return Vec::new();
    };
    solid.retain(|&piece| piece != outer);
    let (own, rest) = (scene.shapes[outer], scene.shape(&solid));
    let sticks_out = (own.bounds.low - rest.bounds.low).max().max((rest.bounds.high - own.bounds.high).max());
    let encloses =
        !solid.is_empty() && sticks_out < SLACK * own.diagonal() && rest.diagonal() < LARGEST_INSIDE * own.diagonal();
    // A round body is around its own eyes and legs too, but those come through its skin.
    let holds_animal = || {
        let stands_clear = || Contact::between(scene, &solid, &[outer]).top().is_none_or(|top| top < rest.level(FEET));
        is_modelled(scene, &solid) && (stands_clear() || is_surely_animal(scene, bonds, &solid))
    };
    let is_enclosure = encloses && bonds.of_piece[outer] != Bond::Flexing && scene.is_plain(&[outer]) && holds_animal();
    Vec::from_iter(is_enclosure.then_some(outer))
}

/// The shapes that an editor draws for bones and their handles.
fn bone_shapes(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    /// Two eyes and a jaw may well be joints, but a skeleton has more.
    const FEWEST_BOXES: usize = 5;
    if bonds.flexing().is_empty() {
        return Vec::new();
    }
    let is_box = |&piece: &Piece| {
        bonds.is_a_joint(scene, piece) && !is_precious(scene.names(piece)) && !is_textured(scene, piece)
    };
    let mut shapes: Vec<Piece> = scene.all().filter(is_box).collect();
    if std::collections::BTreeSet::from_iter(shapes.iter().map(|&piece| scene.part(piece))).len() < FEWEST_BOXES {
        shapes.clear();
    }
    shapes.extend(
        scene.all().filter(|&piece| bonds.of_piece[piece] != Bond::Flexing && names::is_widget(scene.names(piece))),
    );
    shapes
}

fn is_textured(scene: &Scene, piece: Piece) -> bool {
    scene.model.materials[scene.model.parts[scene.part(piece)].material].texture.is_some()
}

/// What the artist calls a rock or a tree.
fn named(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    let is_named: Vec<bool> = scene.model.parts.iter().map(|part| names::is_scenery(&part.names)).collect();
    let is_prop = |&piece: &Piece| {
        bonds.of_piece[piece] == Bond::Loose
            && scene.triangles(&[piece]).all(|triangle| is_named[scene.mesh.part_of(triangle).0])
    };
    let props: Vec<Piece> = scene.all().filter(is_prop).collect();
    let rest = all_but(scene, &props);
    if props.is_empty() || !could_be_animal(scene, &rest) {
        return Vec::new();
    }
    // A scan called `On a rock` is the animal too, and the rest only its eyes or its antlers.
    let is_clear = !bonds.flexing().is_empty()
        || scene
            .largest(rest.iter().copied())
            .is_some_and(|piece| names::is_animal(scene.names(piece)) && !is_precious(scene.names(piece)));
    let triangles = scene.shape(&rest).triangles;
    props
        .into_iter()
        .filter(|&piece| is_clear || scene.shapes[piece].triangles < triangles || scene.is_plain(&[piece]))
        .collect()
}

/// Large things on the floor that a rigged animal would walk away from.
fn left_behind(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    /// Of the animal's diagonal. A smaller piece may be a claw that the artist forgot to bind.
    const LARGE: f32 = 0.15;
    /// Of its height.
    const LOW: f32 = 0.15;
    let flexing = bonds.flexing();
    if flexing.is_empty() || !could_be_animal(scene, &flexing) {
        return Vec::new();
    }
    let animal = scene.shape(&flexing);
    let is_left = |&piece: &Piece| {
        let own = &scene.shapes[piece];
        // With only its tail rigged, the body itself is loose.
        let is_no_body =
            || own.triangles < animal.triangles && !scene.model.takes.is_empty() || scene.is_plain(&[piece]);
        bonds.of_piece[piece] == Bond::Loose
            && own.diagonal() > LARGE * animal.diagonal()
            && own.bounds.low.z < animal.level(LOW)
            && !is_precious(scene.names(piece))
            && is_no_body()
    };
    scene.all().filter(is_left).collect()
}
