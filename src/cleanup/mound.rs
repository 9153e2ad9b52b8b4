//! Finds a rough base that a statue is one piece with: a rock or a mound, with no level top to know it by.

use super::remnants;
use super::scene::{Face, Shape, area, upright};
use crate::lists::{largest, min_by_key, quantile};
use crate::math::{Triangle, Vec2, Vec3, area_vector, corners, mean};
use crate::mesh::Pieces;

/// The model is sliced at this many heights.
const LEVELS: usize = 100;
/// The legs are at their thinnest below this level.
const HIGHEST_LEGS: usize = 36;
/// Slices as shares of the base's: the most through the legs, the least and the most through the body.
const LEGS: f32 = 0.45;
const BODY: std::ops::Range<f32> = 0.25..2.0;
/// The body's slice is at least this many times that of the legs.
const WIDENS: f32 = 1.3;
/// A base fills this share of its own outline. Feet and a tail on the ground leave gaps.
const FILLED: f32 = 0.8;
/// The base's top is mapped on a grid this many cells long.
const CELLS: usize = 14;
/// Of the whole height: how far above that map the base's bumps reach.
const BUMPS: f32 = 0.015;

/// For each triangle, whether it is part of such a base.
pub fn find(triangles: &[Triangle], positions: &[Vec3], pieces: &Pieces, up: Vec3) -> Vec<bool> {
    let points = upright(positions, up);
    let faces: Vec<Face> = triangles.iter().map(|&triangle| corners(&points, triangle)).collect();
    let whole = Shape::of(faces.iter().copied());
    let Some(ankles) = ankles(&faces, &whole) else { return Vec::new() };
    let ground = HeightMap::of(&faces, &whole, ankles);
    let is_base = |face: &Face| mean(*face).z < ankles.min(ground.at(mean(*face).xy()) + BUMPS * whole.height());
    remnants::added_to(faces.iter().map(is_base).collect(), triangles, positions, pieces, up)
}

/// The height at which only legs are left of the slices, if those start with a base and go on to a body.
fn ankles(faces: &[Face], whole: &Shape) -> Option<f32> {
    let slices = slices(faces, whole);
    let thinnest = min_by_key(1..HIGHEST_LEGS, |&level| slices[level])?;
    let (base, legs) = (largest(slices[..thinnest].iter().copied()), slices[thinnest]);
    let body = largest(slices[thinnest..].iter().copied());
    let is_flat_below = slices[1].max(slices[2]) > 0.75 * base;
    if !(is_flat_below && legs > 0.0 && legs < LEGS * base && BODY.contains(&(body / base)) && body > WIDENS * legs) {
        return None;
    }
    let level = (2..=thinnest).find(|&level| slices[level] < legs + 0.1 * (base - legs))?;
    let half_way = whole.level(level as f32 / LEVELS as f32 / 2.0);
    let outline = outline_area(&Vec::from_iter(
        faces.as_flattened().iter().filter(|point| point.z < half_way).map(|point| point.xy()),
    ));
    (base > FILLED * outline).then(|| whole.level(level as f32 / LEVELS as f32))
}

/// The area inside the surface at each level. It is that of all the faces above, seen from above, less their backs.
/// So it holds for a scan with no bottom too.
fn slices(faces: &[Face], whole: &Shape) -> [f32; LEVELS] {
    let mut slices = [0.0; LEVELS];
    for &face in faces {
        let levels = face.map(|corner| ((corner.z - whole.bounds.low.z) / whole.height() * LEVELS as f32) as usize);
        let [low, high] = [levels[0].min(levels[1]).min(levels[2]), levels[0].max(levels[1]).max(levels[2])]
            .map(|level| level.min(LEVELS - 1));
        let each = area_vector(face).z / 2.0 / (high - low + 1) as f32;
        slices[low..=high].iter_mut().for_each(|slice| *slice += each);
    }
    for level in (0..LEVELS - 1).rev() {
        slices[level] += slices[level + 1];
    }
    slices
}

/// Nearly that of their convex hull.
fn outline_area(points: &[Vec2]) -> f32 {
    const DIRECTIONS: usize = 24;
    let farthest = |step: usize| {
        let (sin, cos) = libm::sincosf(std::f32::consts::TAU * step as f32 / DIRECTIONS as f32);
        min_by_key(points.iter().copied(), |point| -(point.x * cos + point.y * sin)).unwrap_or_default()
    };
    let hull: Vec<Vec2> = (0..=DIRECTIONS).map(farthest).collect();
    hull.windows(2).map(|edge| (edge[0] - hull[0]).perp(&(edge[1] - hull[0])) / 2.0).sum()
}

/// The height of the base's top, smooth enough to pass under the paws.
struct HeightMap {
    origin: Vec2,
    cell_size: f32,
    heights: Vec<f32>,
}

impl HeightMap {
    fn of(faces: &[Face], whole: &Shape, ankles: f32) -> Self {
        let mut map = Self {
            origin: whole.bounds.low.xy(),
            cell_size: whole.bounds.size().xy().max() / CELLS as f32,
            heights: Vec::new(),
        };
        let mut samples = vec![Vec::new(); CELLS * CELLS];
        let is_top = |face: &&Face| mean(**face).z < ankles && area_vector(**face).z > 1.5 * area(**face);
        for &face in faces.iter().filter(is_top) {
            super::scene::scatter(face, map.cell_size / 4.0, |point| {
                let [x, y] = map.place(point.xy()).map(|steps| (steps.round() as usize).min(CELLS - 1));
                samples[y * CELLS + x].push(point.z);
            });
        }
        let heights = (0..CELLS * CELLS).map(|cell| {
            let is_near = |other: &usize| {
                (other % CELLS).abs_diff(cell % CELLS) <= 1 && (other / CELLS).abs_diff(cell / CELLS) <= 1
            };
            let around: Vec<f32> =
                (0..CELLS * CELLS).filter(is_near).flat_map(|other| samples[other].iter().copied()).collect();
            if around.is_empty() { ankles } else { quantile(around, 0.7) }
        });
        map.heights = heights.collect();
        map
    }

    /// In cells, from the middle of the first.
    fn place(&self, point: Vec2) -> [f32; 2] {
        ((point - self.origin) / self.cell_size).map(|steps| (steps - 0.5).clamp(0.0, CELLS as f32 - 1.001)).into()
    }

    fn at(&self, point: Vec2) -> f32 {
        let [x, y] = self.place(point);
        let along = |row: usize| {
            let pair = &self.heights[row * CELLS + x as usize..];
            pair[0] + (pair[1] - pair[0]) * x.fract()
        };
        along(y as usize) + (along(y as usize + 1) - along(y as usize)) * y.fract()
    }
}
