//! Turns patches of faces that are wound against the skin around them.

use super::patches::hinges;
use super::visibility::Seen;
use crate::lists::Sets;
use crate::math::{Vec3, area_vector, corners, unit_or};
use crate::mesh::{Mesh, Pieces};

/// With a smaller share of backs in view, there is nothing to mend.
const NOTICEABLE: f32 = 0.001;
/// A patch is turned if that shows this many times more of its front. Either side of an ear shows about alike.
const CLEARLY: f32 = 2.0;
/// The cosine within which a file's normal is taken to agree with the mended faces.
const AGREES: f32 = 0.7;

/// Tells how many faces were turned.
pub fn mend(mesh: &mut Mesh, pieces: &Pieces, seen: &[Seen]) -> usize {
    let whole: Seen = seen.iter().copied().sum();
    if whole.back <= NOTICEABLE * whole.front {
        return 0;
    }
    let backward = backward_faces(mesh, pieces, seen);
    for (triangle, _) in mesh.triangles.iter_mut().zip(&backward).filter(|(_, is_backward)| **is_backward) {
        triangle.swap(1, 2);
    }
    mend_normals(mesh, &backward);
    backward.iter().filter(|&&is_backward| is_backward).count()
}

fn backward_faces(mesh: &Mesh, pieces: &Pieces, seen: &[Seen]) -> Vec<bool> {
    // Face `i` has a front, `2 * i`, and a back, `2 * i + 1`. Each set is one side of a surface.
    let mut sides = Sets::new(2 * seen.len());
    let mut hinges = hinges(&mesh.triangles, &pieces.place_of_vertex);
    hinges.sort_by_key(|hinge| !hinge.agrees);
    for hinge in hinges {
        let [one, other] = hinge.triangles.map(|triangle| 2 * triangle);
        let other = other + u32::from(!hinge.agrees);
        // A twisted strip has only one side, so it is left with a seam.
        if sides.root(one) != sides.root(other ^ 1) {
            sides.join(one, other);
            sides.join(one ^ 1, other ^ 1);
        }
    }
    let (side_of, count) = sides.numbered();
    let (mut shown, mut has_fronts) = (vec![0.0; count], vec![false; count]);
    let sides_of_faces = side_of.as_chunks::<2>().0;
    for (&[front, back], seen) in sides_of_faces.iter().zip(seen) {
        shown[front as usize] += seen.front;
        shown[back as usize] += seen.back;
        has_fronts[front as usize] = true;
    }
    // A surface that is inside out all over may be an outline, which is judged as a whole later.
    let is_backward =
        |&[front, back]: &[u32; 2]| has_fronts[back as usize] && shown[back as usize] > CLEARLY * shown[front as usize];
    sides_of_faces.iter().map(is_backward).collect()
}

/// A file's normals were often made from the wrong faces, and then point inward or sideways.
fn mend_normals(mesh: &mut Mesh, turned: &[bool]) {
    let samples = &mut mesh.shape.samples;
    let (mut sums, mut is_touched) = (vec![Vec3::zeros(); samples.len()], vec![false; samples.len()]);
    for (&triangle, &is_turned) in mesh.triangles.iter().zip(turned) {
        let face = area_vector(corners(samples, triangle).map(|sample| sample.position));
        for vertex in triangle.map(|vertex| vertex as usize) {
            sums[vertex] += face;
            is_touched[vertex] |= is_turned;
        }
    }
    for vertex in (0..samples.len()).filter(|&vertex| is_touched[vertex]) {
        let own = samples[vertex].normal;
        let of_faces = unit_or(sums[vertex], own);
        samples[vertex].normal =
            [own, -own].into_iter().find(|normal| normal.dot(&of_faces) > AGREES).unwrap_or(of_faces);
    }
}
