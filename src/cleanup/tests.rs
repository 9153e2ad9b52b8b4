//! Each test of a surface by itself, on blocks. `tests/cli/faults` tries them together, on whole animals.

use super::scene::Scene;
use super::visibility::Seen;
use super::*;
use crate::math::Vec3;
use crate::mesh::testing::{Solid, model_of, positions, volume};
use crate::mesh::{Mesh, Pieces};
use crate::model::Model;

struct Specimen {
    model: Model,
    mesh: Mesh,
    positions: Vec<Vec3>,
    pieces: Pieces,
}

impl Specimen {
    fn of(solids: &[(&str, Solid)]) -> Self {
        let mut model = model_of(solids);
        let mesh = Mesh::assemble(&mut model).welded();
        let positions = positions(&mesh, &model);
        Self { pieces: Pieces::new(&positions, &mesh.triangles), model, mesh, positions }
    }

    fn scene(&self) -> Scene<'_> {
        Scene::new(&self.mesh, &self.model, &self.positions, &self.pieces, Vec3::z())
    }

    fn seen(&self) -> Vec<Seen> {
        visibility::look(&self.positions, &self.mesh.triangles)
    }

    /// The names of the parts that have a marked triangle.
    fn marked(&self, marks: &[bool]) -> Vec<&str> {
        let triangles = self.mesh.triangles.iter().zip(marks).filter(|(_, marked)| **marked);
        let mut names: Vec<&str> =
            triangles.map(|(&triangle, _)| &*self.model.parts[self.mesh.part_of(triangle)].names.mesh).collect();
        names.dedup();
        names
    }

    fn scenery(&self, find: fn(&Scene) -> Vec<usize>) -> Vec<&str> {
        let scene = self.scene();
        self.marked(&scene.mark(find(&scene)))
    }
}

/// A trunk, a neck and four legs, on Z = 0.
fn animal_with(others: &[(&'static str, Solid)]) -> Specimen {
    let legs = [[0.0, 0.0], [0.0, 0.3], [0.9, 0.0], [0.9, 0.3]]
        .map(|[x, y]| Solid::block([x + 0.01, y + 0.01, 0.0], [x + 0.09, y + 0.09, 0.55]));
    let body = [Solid::block([0.0, 0.0, 0.5], [1.0, 0.4, 0.8]), Solid::block([0.9, 0.1, 0.7], [1.2, 0.3, 1.2])];
    Specimen::of(&Vec::from_iter(
        body.into_iter().chain(legs).map(|solid| ("Own", solid)).chain(others.iter().cloned()),
    ))
}

#[test]
fn a_block_is_plain_and_an_animal_is_not() {
    let specimen = animal_with(&[]);
    let scene = specimen.scene();
    assert!(scene.is_plain(&[0]) && !scene.is_plain(&Vec::from_iter(scene.all())));
    assert!(specimen.scenery(scenery::setting).is_empty() && specimen.scenery(scenery::props).is_empty());
}

#[test]
fn a_block_under_the_feet_is_a_support_however_tall() {
    let tier = ("Tier", Solid::block([-0.5, -0.5, -3.2], [1.5, 0.9, -3.0]));
    let column = ("Column", Solid::block([-0.1, -0.1, -3.0], [1.1, 0.5, 0.0]));
    // The lowest goes first, and then the tests start afresh.
    assert_eq!(animal_with(&[tier, column.clone()]).scenery(scenery::setting), ["Tier"]);
    assert_eq!(animal_with(&[column]).scenery(scenery::setting), ["Column"]);
}

#[test]
fn a_stone_between_the_legs_is_a_stray_but_a_heart_or_a_hovering_horn_is_not() {
    let specimen = animal_with(&[
        ("Heart", Solid::block([0.4, 0.15, 0.6], [0.5, 0.25, 0.7])),
        ("Spike", Solid::block([1.0, 0.15, 1.23], [1.05, 0.2, 1.5])),
        ("Lump", Solid::block([0.4, 0.1, 0.0], [0.5, 0.2, 0.1])),
    ]);
    assert_eq!(specimen.scenery(scenery::props), ["Lump"]);
}

#[test]
fn a_name_tells_scenery_unless_it_also_tells_an_animal() {
    let touching = Solid::block([0.3, 0.35, 0.0], [0.6, 0.7, 0.7]);
    for (name, goes) in [("Rock_01", true), ("TreeFrog", false), ("Rock_body", false), ("Rocket", false)] {
        assert_eq!(!animal_with(&[(name, touching.clone())]).scenery(scenery::props).is_empty(), goes, "{name}");
    }
}

#[test]
fn a_floor_is_loose_ground() {
    let specimen = animal_with(&[("Floor", Solid::block([-3.0, -3.0, -0.01], [3.0, 3.0, 0.0]))]);
    let is_ground = plinth::loose(&specimen.positions, &specimen.mesh.triangles, &specimen.pieces, Vec3::z());
    assert_eq!(is_ground, [false, false, false, false, false, false, true]);
}

#[test]
fn what_is_inside_is_hidden_unless_it_is_precious() {
    let inner = |at: f32| Solid::block([at; 3], [at + 0.3; 3]);
    let specimen = Specimen::of(&[("Skin", Solid::cube()), ("Liver", inner(0.1)), ("Teeth", inner(0.6))]);
    assert_eq!(hidden::find(&specimen.mesh, &specimen.model, &specimen.pieces, &specimen.seen()), [false, true, false]);
    let exposed = visibility::exposed(&specimen.positions, &specimen.mesh.triangles);
    assert_eq!((specimen.marked(&exposed), &exposed[..12]), (vec!["Skin"], &[true; 12][..]));
}

#[test]
fn copies_and_outlines_are_found() {
    let twice = Specimen::of(&[("First", Solid::cube()), ("Second", Solid::cube())]);
    assert_eq!(twice.marked(&doubled::copies(&twice.mesh, &twice.model, &twice.pieces)), ["Second"]);
    let toon = Specimen::of(&[("Skin", Solid::cube()), ("Hull", Solid::block([-0.02; 3], [1.02; 3]).inside_out())]);
    assert_eq!(
        toon.marked(&hull::find(&toon.mesh, &toon.model, &toon.positions, &toon.pieces, &toon.seen())),
        ["Hull"]
    );
}

#[test]
fn stand_ins_are_known_by_name() {
    let specimen = Specimen::of(&["Dog_LOD0", "Dog_LOD1", "UCX_Dog"].map(|name| (name, Solid::cube())));
    assert_eq!(stand_ins::colliders(&specimen.mesh, &specimen.model), [false, false, true]);
    assert_eq!(stand_ins::named_levels(&specimen.model, &[true; 3], &[false; 3]), [false, true, false]);
}

#[test]
fn backward_faces_are_turned_with_their_normals() {
    let mut cube = Solid::cube();
    cube.triangles[..2].iter_mut().for_each(|triangle| triangle.swap(1, 2));
    let mut specimen = Specimen::of(&[("Cube", cube)]);
    let seen = specimen.seen();
    assert_eq!(winding::mend(&mut specimen.mesh, &specimen.pieces, &seen), 2);
    assert!(
        patches::hinges(&specimen.mesh.triangles, &specimen.pieces.place_of_vertex).iter().all(|hinge| hinge.agrees)
    );
    assert!(
        specimen.mesh.shape.samples.iter().all(|sample| sample.normal.dot(&sample.position.add_scalar(-0.5)) > 0.0)
    );
}

#[test]
fn a_cut_is_closed() {
    let specimen = Specimen::of(&[("Cube", Solid::block([1.0; 3], [2.0; 3]))]);
    let going = Vec::from_iter((0..12).map(|index| index < 2));
    let closed = cut::without(&specimen.mesh, &specimen.pieces.place_of_vertex, &going);
    assert!((volume(&positions(&closed, &specimen.model), &closed.triangles) - 1.0).abs() < 1e-5);
}
