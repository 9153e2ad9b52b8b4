//! Finds the open seams of a mesh: rims that lie side by side, so that they look like one skin until they move apart.

use crate::lists::min_by_key;
use crate::math::{Triangle, Vec3};

/// Across a seam, a point is nearer than this share of its shortest edge along the rim.
const WIDEST: f32 = 0.5;
/// So many rim points on either side, in order of height, are tried. It bounds the work on a mesh of loose faces.
const NEIGHBOURS: usize = 64;

/// Pairs of `points` that face each other across a seam.
pub fn facing(points: &[Vec3], triangles: &[Triangle]) -> Vec<[usize; 2]> {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let mut edges: Vec<[usize; 2]> = edges.map(|(a, b)| [a.min(b) as usize, a.max(b) as usize]).collect();
    edges.sort_unstable();
    let gap = |[a, b]: [usize; 2]| (points[a] - points[b]).norm();
    let mut shortest = vec![f32::INFINITY; points.len()];
    for alone in edges.chunk_by(|a, b| a == b).filter(|alike| alike.len() == 1).map(|alike| alike[0]) {
        alone.iter().for_each(|&end| shortest[end] = shortest[end].min(gap(alone)));
    }
    let mut rim: Vec<usize> = (0..points.len()).filter(|&point| shortest[point].is_finite()).collect();
    rim.sort_by(|&a, &b| points[a].z.total_cmp(&points[b].z));
    let across = |(place, &point): (usize, &usize)| {
        let near = &rim[place.saturating_sub(NEIGHBOURS)..rim.len().min(place + NEIGHBOURS)];
        min_by_key(near.iter().filter(|&&other| other != point).map(|&other| [point, other]), |&pair| gap(pair))
            .filter(|&pair| gap(pair) < WIDEST * shortest[point])
    };
    rim.iter().enumerate().filter_map(across).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_faces_that_nearly_meet_have_a_seam_and_two_that_share_an_edge_have_none() {
        let points = [(0.0, 0.0), (0.0, 10.0), (-10.0, 5.0), (0.2, 0.0), (0.2, 10.0), (10.0, 5.0)];
        let points = points.map(|(x, z)| Vec3::new(x, 0.0, z));
        assert_eq!(facing(&points, &[[0, 1, 2], [4, 3, 5]]), [[0, 3], [3, 0], [1, 4], [4, 1]]);
        assert!(facing(&points, &[[0, 1, 2], [1, 0, 5]]).is_empty());
    }
}
