//! Strips, fans and polygons as triangles.

use crate::math::{Triangle, Vec3, area_vector, corners};

/// Ear clipping takes cubic time at worst, and faces larger than this are convex caps in practice.
const MOST_CORNERS_CLIPPED: usize = 64;

/// Without the collapsed triangles that join one strip to the next.
pub fn strip(indices: &[u32]) -> impl Iterator<Item = Triangle> {
    let turned = |(i, w): (usize, &[u32])| if i % 2 == 0 { [w[0], w[1], w[2]] } else { [w[0], w[2], w[1]] };
    indices.windows(3).enumerate().map(turned).filter(|[a, b, c]| a != b && b != c && c != a)
}

pub fn fan(indices: &[u32]) -> impl Iterator<Item = Triangle> {
    indices.windows(2).skip(1).map(|pair| [indices[0], pair[0], pair[1]])
}

/// Adds a polygon that may be concave. A convex one becomes a fan from its first corner.
pub fn triangulate(outline: &[u32], positions: &[Vec3], triangles: &mut Vec<Triangle>) {
    if !(4..=MOST_CORNERS_CLIPPED).contains(&outline.len()) {
        return triangles.extend(fan(outline));
    }
    let normal: Vec3 = fan(outline).map(|triangle| area_vector(corners(positions, triangle))).sum();
    let turns_left = |triangle| area_vector(corners(positions, triangle)).dot(&normal) > 0.0;
    let mut ring = outline.to_vec();
    while ring.len() > 3 {
        let ear = |tip: usize| [ring[tip - 1], ring[tip], ring[(tip + 1) % ring.len()]];
        let is_clear = |[a, b, c]: Triangle| {
            let inside = |&p: &u32| turns_left([a, b, p]) && turns_left([b, c, p]) && !turns_left([a, c, p]);
            turns_left([a, b, c]) && !ring.iter().filter(|p| ![a, b, c].contains(p)).any(inside)
        };
        let Some(tip) = (1..ring.len()).find(|&tip| is_clear(ear(tip))) else { break };
        triangles.push(ear(tip));
        ring.remove(tip);
    }
    triangles.extend(fan(&ring));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_quad_keeps_its_notch() {
        let dart = [(0.0, 0.0), (2.0, 1.0), (4.0, 0.0), (2.0, 4.0)].map(|(x, y)| Vec3::new(x, y, 0.0));
        for first in 0..4 {
            let mut triangles = Vec::new();
            triangulate(&[0, 1, 2, 3].map(|corner| (corner + first) % 4), &dart, &mut triangles);
            let areas: Vec<f32> = triangles.iter().map(|&t| area_vector(corners(&dart, t)).z / 2.0).collect();
            assert_eq!(areas, [3.0, 3.0]);
        }
    }
}
