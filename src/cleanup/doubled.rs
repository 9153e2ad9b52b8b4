//! Finds faces that are there twice: as plain copies, or once for each side, as SketchUp writes them.

use super::visibility::Seen;
use crate::lists::{Lists, Sets, number_alike};
use crate::math::{Triangle, Vec3, area_vector, corners, mean, unit_or};
use crate::mesh::{Mesh, Pieces};
use crate::model::Model;

/// Around a vertex of a doubled surface, the faces' normals cancel to less than this share.
const CANCELLED: f32 = 0.45;
/// With a smaller share of such faces, they are the tips of claws and the like.
const DOUBLED_SHARE: f32 = 0.05;
/// A surface goes on around a cube's edge, but not into a face whose normal is turned further than this cosine.
const SHARPEST_BEND: f32 = -0.25;
/// The inner layer shows less than this share of its front. Both sides of an ear show more.
const INNER_SEEN: f32 = 0.05;
/// At a busier edge the neighbours are not sought, since that costs by the square.
const BUSIEST_PLACE: usize = 128;

/// For each triangle, whether another lies in the same place, faces the same way and moves alike. Of such copies, the
/// first with a texture stays.
pub fn copies(mesh: &Mesh, model: &Model, pieces: &Pieces) -> Vec<bool> {
    let key = |&triangle: &Triangle| {
        let mut places = corners(&pieces.place_of_vertex, triangle);
        let first = (0..3).min_by_key(|&corner| places[corner]).unwrap_or(0);
        places.rotate_left(first);
        places
    };
    let (numbers, mut staying) = number_alike(mesh.triangles.iter().map(key));
    if staying.len() == numbers.len() {
        return Vec::new();
    }
    let is_textured = |index: u32| {
        model.materials[model.parts[mesh.part_of(mesh.triangles[index as usize])].material].texture.is_some()
    };
    for (&number, index) in numbers.iter().zip(0..) {
        if is_textured(index) && !is_textured(staying[number as usize]) {
            staying[number as usize] = index;
        }
    }
    let motion = |index: u32| {
        let prints = mesh.triangles[index as usize].map(|vertex| mesh.shape.fingerprint(vertex as usize));
        (!model.takes.is_empty()).then(|| prints.into_iter().fold(0, u64::wrapping_add))
    };
    let is_copy = |(&number, index): (&u32, u32)| {
        let original = staying[number as usize];
        let [a, b, c] = key(&mesh.triangles[index as usize]);
        original != index && motion(original) == motion(index) && a != b && b != c && c != a
    };
    numbers.iter().zip(0..).map(is_copy).collect()
}

/// For each triangle, whether it is the inward, unseen side of a doubled surface.
pub fn backs(mesh: &Mesh, positions: &[Vec3], pieces: &Pieces, seen: &[Seen]) -> Vec<bool> {
    let triangles = &mesh.triangles;
    let places = |index: usize| corners(&pieces.place_of_vertex, triangles[index]);
    let points = |index: usize| corners(positions, triangles[index]);
    let normals: Vec<Vec3> = (0..triangles.len()).map(|i| unit_or(area_vector(points(i)), Vec3::zeros())).collect();
    let each_corner = || (0..triangles.len()).flat_map(|index| places(index).map(|place| (place, index)));
    let mut around = vec![(Vec3::zeros(), 0.0); positions.len()];
    for (place, index) in each_corner() {
        let (sum, count) = &mut around[place as usize];
        (*sum, *count) = (*sum + normals[index], *count + 1.0);
    }
    let cancels: Vec<bool> = around.iter().map(|(sum, count)| sum.norm() < CANCELLED * count).collect();
    let is_doubled = |index: &usize| corners(&cancels, places(*index)) == [true; 3];
    if ((0..triangles.len()).filter(is_doubled).count() as f32) < DOUBLED_SHARE * triangles.len() as f32 {
        return Vec::new();
    }

    let at_place = Lists::grouped(positions.len(), &each_corner().collect::<Vec<_>>());
    let mut layers = Sets::new(triangles.len());
    for (index, corner) in (0..triangles.len()).flat_map(|index| [0, 1, 2].map(|corner| (index, corner))) {
        let (from, to) = (places(index)[corner], places(index)[(corner + 1) % 3]);
        let comes_back =
            |&&other: &&usize| (0..3).any(|i| places(other)[i] == to && places(other)[(i + 1) % 3] == from);
        let across = at_place.of(to as usize).iter().take(BUSIEST_PLACE).filter(comes_back);
        let goes_on = |&&other: &&usize| {
            mesh.part_of(triangles[other]) == mesh.part_of(triangles[index])
                && normals[other] != Vec3::zeros()
                && normals[index] != Vec3::zeros()
                && normals[other].dot(&normals[index]) > SHARPEST_BEND
        };
        // One wrong step would make both layers one, so none is taken at an edge with more than the face's own back
        // and one neighbour across it, or where either would do.
        let mut onward = across.clone().filter(goes_on);
        if let (Some(&other), None, ..=2) = (onward.next(), onward.next(), across.count()) {
            layers.join(index as u32, other as u32);
        }
    }
    let (layer_of, count) = layers.numbered();
    let members = Lists::grouped(count, &layer_of.iter().copied().zip(0..).collect::<Vec<(u32, usize)>>());
    let is_inner = |members: &[usize]| {
        let middle = mean(members.iter().map(|&index| points(index)[0]));
        let volume: f32 = members.iter().map(|&i| area_vector(points(i)).dot(&(points(i)[0] - middle))).sum();
        let whole: Seen = members.iter().map(|&index| seen[index]).sum();
        members.len() > 3
            && 2 * members.iter().copied().filter(is_doubled).count() > members.len()
            && volume < 0.0
            && whole.front < INNER_SEEN * whole.possible
    };
    let inner: Vec<bool> = members.iter().map(is_inner).collect();
    layer_of.iter().map(|&layer| inner[layer as usize]).collect()
}
