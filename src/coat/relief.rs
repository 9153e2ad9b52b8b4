//! Shading for a sculpt's fur and folds, which simplifying will smooth away: hollows darker and ridges lighter.

use crate::math::{Triangle, Vec3, area_vector, corners, unit_or};
use crate::orient::PlacedMesh;

/// A mesh with fewer triangles keeps most of them, and the game's light shows its form.
const DENSE: usize = 24_000;
/// As a share of the animal's diagonal: a hollow of this radius has a depth of 1.
const FOLD: f32 = 0.028;
/// Rounds of smoothing. The first takes out the mesh's own noise, and what outlasts the second is the body's form.
const ROUNDS: (usize, usize) = (1, 14);
/// A mesh is sculpted, and not merely fine, if this share of it is deeper or higher than this.
const SCULPTED: (f32, f32) = (0.12, 0.35);

/// For each vertex, from about -1 in a fold to about 1 on a ridge. None for a mesh that has nothing to lose.
pub fn of(animal: &PlacedMesh) -> Option<Vec<f32>> {
    if animal.mesh.triangles.len() < DENSE {
        return None;
    }
    let (points, web) = (&animal.surface.points, &animal.surface.web);
    let mut fine = curvatures(points, &web.triangles);
    fine.iter_mut().for_each(|curvature| *curvature = (*curvature * FOLD * animal.bounds.diagonal()).clamp(-6.0, 6.0));
    let fine = smoothed(fine, &web.triangles, ROUNDS.0);
    let form = smoothed(fine.clone(), &web.triangles, ROUNDS.1);
    let depth = |point: usize| fine[point] - form[point];
    let carved = (0..points.len()).filter(|&point| depth(point).abs() > SCULPTED.1);
    let is_sculpted = carved.map(|point| web.areas[point]).sum::<f32>() > SCULPTED.0 * web.areas.iter().sum::<f32>();
    is_sculpted.then(|| web.of_vertex.iter().map(|&point| depth(point as usize)).collect())
}

/// The mean curvature at each point, positive where the surface bulges.
fn curvatures(points: &[Vec3], triangles: &[Triangle]) -> Vec<f32> {
    let mut normals = vec![Vec3::zeros(); points.len()];
    for &triangle in triangles {
        let normal = -area_vector(corners(points, triangle));
        triangle.iter().for_each(|&point| normals[point as usize] += normal);
    }
    normals.iter_mut().for_each(|normal| *normal = unit_or(*normal, Vec3::zeros()));
    let mut sums = vec![(0.0, 1e-20); points.len()];
    for [from, to] in
        triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|edge| edge.map(|end| end as usize))
    {
        let edge = points[to] - points[from];
        let (turn, square) = ((normals[to] - normals[from]).dot(&edge), edge.norm_squared());
        [from, to].iter().for_each(|&end| sums[end] = (sums[end].0 + turn, sums[end].1 + square));
    }
    sums.into_iter().map(|(turn, square)| turn / square).collect()
}

fn smoothed(mut values: Vec<f32>, triangles: &[Triangle], rounds: usize) -> Vec<f32> {
    let mut counts = vec![0.0_f32; values.len()];
    triangles.as_flattened().iter().for_each(|&point| counts[point as usize] += 3.0);
    for _ in 0..rounds {
        let mut sums = vec![0.0; values.len()];
        for &[a, b, c] in triangles {
            let [a, b, c] = [a as usize, b as usize, c as usize];
            let sum = values[a] + values[b] + values[c];
            sums[a] += sum;
            sums[b] += sum;
            sums[c] += sum;
        }
        values = sums.into_iter().zip(&counts).map(|(sum, count)| sum / count.max(1.0)).collect();
    }
    values
}
