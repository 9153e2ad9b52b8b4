//! Lays a chart flat with little stretch: as rigidly as possible, after Liu, Zhang, Xu, Gotsman and Gortler (2008).

use nalgebra::{Complex, DMatrix, Dyn, OMatrix, U2};

use super::charts::neighbours;
use crate::math::{Triangle, Vec2, Vec3, area_vector, corners, least_turn, perpendicular, unit_or};

/// Each round turns the faces to suit the layout, and then finds the layout that suits them best.
const ROUNDS: usize = 3;
/// About the cotangent of the sharpest corner that counts as it is.
const SHARPEST: f64 = 1e4;
/// A face's area may change by this factor, and by this share of the mean face's more, so that slivers decide nothing.
const MOST_STRETCH: (f32, f32) = (3.0, 0.005);

/// A place or a way in the plane. Multiplying turns it.
type Planar = Complex<f64>;
/// A row for each point.
type Layout = OMatrix<f64, Dyn, U2>;

pub struct Flat {
    /// In the units of the surface.
    pub points: Vec<Vec2>,
    pub triangles: Vec<Triangle>,
    /// The ends of each side that has no face beyond it.
    pub border: Vec<[Vec2; 2]>,
    /// Whether no face is turned over, squashed, or on top of another.
    pub is_sound: bool,
}

impl Flat {
    pub fn new(surface: &[Vec3], triangles: Vec<Triangle>) -> Self {
        let points = flattened(surface, &triangles).unwrap_or_else(|| vec![Vec2::zeros(); surface.len()]);
        let mut border = Vec::new();
        for (&triangle, around) in triangles.iter().zip(neighbours(&triangles)) {
            let ends = corners(&points, triangle);
            border.extend((0..3).filter(|&side| around[side].is_none()).map(|side| [ends[side], ends[(side + 1) % 3]]));
        }
        let is_sound = keeps_areas(surface, &points, &triangles) && !crosses_itself(&border);
        Self { points, triangles, border, is_sound }
    }

    pub fn area(&self) -> f32 {
        self.triangles.iter().map(|&triangle| signed_area(corners(&self.points, triangle)).abs()).sum()
    }
}

fn signed_area([a, b, c]: [Vec2; 3]) -> f32 {
    (b - a).perp(&(c - a)) / 2.0
}

fn keeps_areas(surface: &[Vec3], points: &[Vec2], triangles: &[Triangle]) -> bool {
    let areas = Vec::from_iter(triangles.iter().map(|&triangle| area_vector(corners(surface, triangle)).norm() / 2.0));
    let slack = MOST_STRETCH.1 * areas.iter().sum::<f32>() / areas.len() as f32;
    triangles.iter().zip(areas).all(|(&triangle, area)| {
        (area / MOST_STRETCH.0 - slack..=area * MOST_STRETCH.0 + slack)
            .contains(&signed_area(corners(points, triangle)))
    })
}

fn crosses_itself(border: &[[Vec2; 2]]) -> bool {
    let parts = |[a, b]: [Vec2; 2], [c, d]: [Vec2; 2]| signed_area([a, b, c]) * signed_area([a, b, d]) < 0.0;
    (0..border.len()).any(|at| border[..at].iter().any(|&other| parts(border[at], other) && parts(other, border[at])))
}

/// A side of a face that lies flat by itself.
struct Side {
    from: usize,
    to: usize,
    way: Planar,
    /// The cotangent of the corner opposite.
    stiffness: f64,
}

fn flattened(points: &[Vec3], triangles: &[Triangle]) -> Option<Vec<Vec2>> {
    let axis = unit_or(triangles.iter().map(|&triangle| area_vector(corners(points, triangle))).sum(), Vec3::z());
    let faces: Vec<[Side; 3]> = triangles.iter().map(|&triangle| sides(points, triangle, axis)).collect();
    // A slight pull toward the origin holds the chart in place. The solver reads only the lower half.
    let mut laplacian = DMatrix::from_diagonal_element(points.len(), points.len(), 1e-9);
    for &Side { from, to, stiffness, .. } in faces.as_flattened().iter().filter(|side| side.from != side.to) {
        laplacian[(from, from)] += stiffness;
        laplacian[(to, to)] += stiffness;
        laplacian[(from.max(to), from.min(to))] -= stiffness;
    }
    let solver = laplacian.cholesky()?;
    let mut layout = Layout::zeros(points.len());
    for _ in 0..ROUNDS {
        let mut pulls = Layout::zeros(points.len());
        for face in &faces {
            let turn = best_turn(face, &layout);
            for side in face {
                let pull = turn * side.way * side.stiffness;
                for (column, pull) in [pull.re, pull.im].into_iter().enumerate() {
                    pulls[(side.to, column)] += pull;
                    pulls[(side.from, column)] -= pull;
                }
            }
        }
        solver.solve_mut(&mut pulls);
        layout = pulls;
    }
    Some(layout.row_iter().map(|place| Vec2::new(place[0] as f32, place[1] as f32)).collect())
}

/// The face is tipped the shortest way to look along `axis`, which is a good first guess at how it will lie.
fn sides(points: &[Vec3], triangle: Triangle, axis: Vec3) -> [Side; 3] {
    let [a, b, c] = corners(points, triangle);
    let (tipping, right) = (least_turn(axis, area_vector([a, b, c])), perpendicular(axis));
    let (right, up) = (tipping * right, tipping * axis.cross(&right));
    let ways = [b - a, c - b, a - c].map(|way| Planar::new(way.dot(&right).into(), way.dot(&up).into()));
    let least_area = ways.iter().map(Planar::norm_sqr).sum::<f64>() / SHARPEST + f64::MIN_POSITIVE;
    let area = (ways[0].conj() * ways[1]).im.abs().max(least_area);
    [0, 1, 2].map(|side| {
        let (next, last) = ((side + 1) % 3, (side + 2) % 3);
        let stiffness = -(ways[next].conj() * ways[last]).re / area;
        Side { from: triangle[side] as usize, to: triangle[next] as usize, way: ways[side], stiffness }
    })
}

/// No turn at all while the layout is still one point.
fn best_turn(face: &[Side; 3], layout: &Layout) -> Planar {
    let place = |point: usize| Planar::new(layout[(point, 0)], layout[(point, 1)]);
    let turn = |side: &Side| (place(side.to) - place(side.from)) * side.way.conj() * side.stiffness;
    let sum: Planar = face.iter().map(turn).sum();
    let length = sum.norm_sqr().sqrt();
    if length > 0.0 { sum / length } else { Planar::new(1.0, 0.0) }
}
