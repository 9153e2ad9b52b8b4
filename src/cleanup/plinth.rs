//! Finds what a model stands on: a ground plane, a plinth, a sheet or a perch.

use super::remnants;
use super::scene::upright;
use crate::lists::{Sets, largest, min_by_key, quantile};
use crate::math::{Bounds, Triangle, Vec3, area_vector, corners, mean};
use crate::mesh::{Pieces, places};

/// For each piece, whether all the rest stands on it: a sheet on any side, or a low block underneath.
pub fn loose(positions: &[Vec3], triangles: &[Triangle], pieces: &Pieces, up: Vec3) -> Vec<bool> {
    let width = |vertices: &[u32]| Bounds::of(vertices.iter().map(|&v| positions[v as usize])).diagonal();
    let widths: Vec<f32> = pieces.vertices().iter().map(width).collect();
    let whole = Bounds::of(positions.iter().copied()).diagonal();
    let mut wide: Vec<usize> = (0..pieces.count).filter(|&p| pieces.count > 1 && widths[p] > 0.3 * whole).collect();
    wide.sort_by(|&a, &b| widths[b].total_cmp(&widths[a]));
    let is_ground = |piece: usize| {
        let faces = pieces.triangles.of(piece).iter().map(|&t| area_vector(corners(positions, triangles[t as usize])));
        let face = min_by_key(faces, |face| -face.norm()).and_then(|face| face.try_normalize(1e-30)).unwrap_or(up);
        [(up, 0.5), (face, 0.01), (-face, 0.01)].into_iter().any(|(up, thickest)| {
            let points = upright(positions, up);
            let [base, rest] = [true, false].map(|inside| {
                let points = points.iter().zip(&pieces.of_vertex).filter(|(_, p)| (**p as usize == piece) == inside);
                Bounds::of(points.map(|(point, _)| *point))
            });
            let shared = (base.high.inf(&rest.high) - base.low.sup(&rest.low)).sup(&Vec3::zeros());
            let height = rest.size().z;
            height > 0.1 * rest.diagonal()
                && base.size().z <= thickest * height.min(base.size().xy().max())
                && base.low.z < rest.low.z + 0.1 * height
                && base.high.z < rest.low.z + 0.15 * height
                && shared.x * shared.y > 0.35 * rest.size().x * rest.size().y
        })
    };
    let mut marked = vec![false; pieces.count];
    wide.into_iter().take(4).for_each(|piece| marked[piece] = is_ground(piece));
    marked
}

/// For each triangle, whether it is part of a base that the feet are one piece with, as on a scan or a 3D print:
/// a wide, low, level top with the body well above it, and everything under that top.
pub fn fused(positions: &[Vec3], triangles: &[Triangle], pieces: &Pieces, up: Vec3) -> Vec<bool> {
    const LEVELS: usize = 25;
    let points = upright(positions, up);
    let bounds = Bounds::of(points.iter().copied());
    let step = 0.01 * bounds.size().z;
    let top = |triangle: Triangle| (largest(corners(&points, triangle).map(|point| point.z)) - bounds.low.z) / step;
    let (mut tops, mut overhead) = ([0.0; LEVELS + 1], 0.0);
    for &triangle in triangles {
        let face = area_vector(corners(&points, triangle)) / 2.0;
        match tops.get_mut(top(triangle) as usize) {
            Some(area) if face.z > 0.97 * face.norm() => *area += face.z,
            Some(_) => {}
            None => overhead += face.z.max(0.0),
        }
    }
    // Two levels at a time, since the top may lie on the line between them.
    let level = min_by_key(0..LEVELS, |&level| -(tops[level] + tops[level + 1])).unwrap_or(0);
    let ceiling = level as f32 + 2.0;
    // A body has an underside, which a block on a wider block has not.
    let above = triangles.iter().filter(|&&triangle| top(triangle) > ceiling);
    let underside = || above.map(|&triangle| (-area_vector(corners(&points, triangle)).z / 2.0).max(0.0)).sum::<f32>();
    let is_base = overhead > 0.0 && tops[level] + tops[level + 1] > 0.8 * overhead && underside() > 0.6 * overhead;
    // Hooves that are merely sunk in the base are no part of it.
    let piece_of = |triangle: Triangle| pieces.of_vertex[triangle[0] as usize] as usize;
    let mut lows = vec![0.0; pieces.count];
    for &triangle in triangles.iter().filter(|&&triangle| is_base && top(triangle) <= ceiling) {
        lows[piece_of(triangle)] += area_vector(corners(&points, triangle)).norm();
    }
    let least_low = 0.2 * largest(lows.iter().copied());
    let base = triangles.iter().map(|&t| lows[piece_of(t)] > least_low && top(t) <= ceiling).collect();
    remnants::added_to(base, triangles, positions, pieces, up)
}

/// For each triangle, whether it is part of a perch that a bird is one piece with: a single stump under thin legs.
pub fn perch(positions: &[Vec3], triangles: &[Triangle], up: Vec3) -> Vec<bool> {
    const LEVELS: usize = 60;
    /// In levels: the lowest and the highest perch, and the shortest legs.
    const HEIGHTS: std::ops::Range<usize> = 6..27;
    const LEGS: usize = 3;
    /// Of the whole diagonal, and of the surface that the stump has at each level.
    const WIDEST_FOOT: f32 = 0.35;
    const THIN: f32 = 0.62;
    let points = upright(positions, up);
    let bounds = Bounds::of(points.iter().copied());
    let level = |z: f32| ((z - bounds.low.z) / bounds.size().z * LEVELS as f32) as usize;
    let foot = Bounds::of(points.iter().copied().filter(|point| level(point.z) < HEIGHTS.start));
    if foot.diagonal() > WIDEST_FOOT * bounds.diagonal() {
        return vec![false; triangles.len()];
    }
    let (place, firsts) = places(positions);
    let top = |triangle: Triangle| level(largest(corners(&points, triangle).map(|point| point.z)));
    let lowest = place[min_by_key(0..points.len(), |&vertex| points[vertex].z).unwrap_or(0)];
    // What is joined to the lowest point from below, level by level. A tail that hangs beside the perch is not.
    let (mut joined, mut areas, mut stump) = (Sets::new(firsts.len()), Vec::new(), vec![usize::MAX; triangles.len()]);
    let tops: Vec<usize> = triangles.iter().map(|&triangle| top(triangle)).collect();
    for level in 0..HEIGHTS.end + LEGS {
        for [a, b, c] in (0..triangles.len()).filter(|&t| tops[t] == level).map(|t| corners(&place, triangles[t])) {
            joined.join(a, b);
            joined.join(a, c);
        }
        let (root, mut area) = (joined.root(lowest), 0.0);
        for t in (0..triangles.len()).filter(|&t| tops[t] <= level) {
            if stump[t] == usize::MAX && joined.root(place[triangles[t][0] as usize]) == root {
                (stump[t], area) = (level, area + area_vector(corners(&points, triangles[t])).norm());
            }
        }
        areas.push(area);
    }
    // A coarse leg has levels with no surface at all, and another foot is not joined to the first.
    let is_perch = |&height: &usize| {
        let usual = quantile(areas[..height].iter().copied(), 0.4);
        let is_whole = (0..triangles.len()).all(|t| tops[t] >= HEIGHTS.start / 2 || stump[t] < height);
        areas[..height].iter().all(|&area| area > THIN * usual)
            && areas[height..height + LEGS].iter().all(|&area| area > 0.0 && area < THIN * usual)
            && is_whole
    };
    let height = HEIGHTS.into_iter().find(is_perch).unwrap_or(0);
    stump.iter().map(|&level| level < height).collect()
}

/// For each triangle, whether it is part of a rumpled sheet that a scanned animal lies on: a wide, low skirt that
/// reaches every side.
pub fn sheet(positions: &[Vec3], triangles: &[Triangle], up: Vec3) -> Vec<bool> {
    const CELLS: usize = 48;
    /// Of the whole height, of the grid, and of what the grid holds.
    const LOW: f32 = 0.27;
    const COVERS: f32 = 0.5;
    const SKIRT: f32 = 0.45;
    /// A body has as much surface facing down as up, where a sheet has one side.
    const UNDERSIDE: f32 = 0.2;
    /// Of the body's area.
    const CREST: f32 = 0.05;
    let points = upright(positions, up);
    let (bounds, mut tops) = (Bounds::of(points.iter().copied()), vec![f32::NAN; CELLS * CELLS]);
    let place = |triangle: Triangle| (mean(corners(&points, triangle)) - bounds.low).component_div(&bounds.size());
    let cell = |place: Vec3| {
        place.xy().iter().fold(0, |cell, share| cell * CELLS + ((share * CELLS as f32) as usize).min(CELLS - 1))
    };
    let places: Vec<Vec3> = triangles.iter().map(|&triangle| place(triangle)).collect();
    places.iter().for_each(|&place| tops[cell(place)] = place.z.max(tops[cell(place)]));
    let count = |holds: fn(&&f32) -> bool| tops.iter().filter(holds).count() as f32;
    let (held, low) = (count(|top| !top.is_nan()), count(|&&top| top < LOW));
    let mut marked: Vec<bool> = places.iter().map(|&place| tops[cell(place)] < LOW).collect();
    let rises = || {
        triangles.iter().zip(&marked).filter(|(_, marked)| **marked).map(|(&t, _)| area_vector(corners(&points, t)).z)
    };
    let is_one_sided = || {
        rises().map(|rise| (-rise).max(0.0)).sum::<f32>() < UNDERSIDE * rises().map(|rise| rise.max(0.0)).sum::<f32>()
    };
    if held < COVERS * tops.len() as f32 || low < SKIRT * held || !is_one_sided() {
        return vec![false; triangles.len()];
    }
    // The crests of its folds go too.
    let (joint, firsts) = crate::mesh::places(positions);
    let (mut joined, mut areas) = (Sets::new(firsts.len()), vec![0.0; firsts.len()]);
    let left: Vec<usize> = (0..triangles.len()).filter(|&t| !marked[t]).collect();
    for [a, b, c] in left.iter().map(|&t| corners(&joint, triangles[t])) {
        joined.join(a, b);
        joined.join(a, c);
    }
    let islands: Vec<usize> = left.iter().map(|&t| joined.root(joint[triangles[t][0] as usize]) as usize).collect();
    left.iter()
        .zip(&islands)
        .for_each(|(&t, &island)| areas[island] += area_vector(corners(&points, triangles[t])).norm());
    let body = largest(areas.iter().copied());
    left.iter().zip(islands).for_each(|(&t, island)| marked[t] = areas[island] < CREST * body);
    marked
}
