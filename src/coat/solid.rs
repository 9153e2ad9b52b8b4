//! The inside of a head, as a grid of depths, from which its thick core can be told from what grows out of it.
//!
//! A cell is inside if there is skin on both sides of it along each axis. That needs no closed mesh, and sees neither
//! the inside of a mouth nor where loose pieces pass through each other.

use rayon::prelude::*;

use crate::anatomy::eyes::Ball;
use crate::math::{Triangle, Vec2, Vec3, corners};
use crate::raster;

/// Cells along an edge. A slender skull is then some ten cells wide.
const SIDE: usize = 56;
const STRIDES: [usize; 3] = [1, SIDE, SIDE * SIDE];
/// The steps to a neighbour across a face, an edge and a corner, in thirds of a cell: a chamfer distance.
const STEPS: [u16; 3] = [3, 4, 5];

pub struct Solid {
    low: Vec3,
    cell: f32,
    /// For each cell, the chamfer distance to the outside.
    depths: Vec<u16>,
    /// The cells that have any.
    inside: Vec<usize>,
}

impl Solid {
    /// Of the cube that holds `within`.
    pub fn new(positions: &[Vec3], triangles: &[Triangle], within: Ball) -> Self {
        let (low, cell) = (within.centre.add_scalar(-within.radius), 2.0 * within.radius / SIDE as f32);
        let in_cells = Vec::from_iter(positions.iter().map(|point| (point - low) / cell));
        let spans: Vec<_> = (0..3).into_par_iter().map(|axis| spans(&in_cells, triangles, axis)).collect();
        let is_inside = |at: [usize; 3]| {
            (0..3).all(|axis| {
                let (from, to) = spans[axis][at[(axis + 2) % 3] * SIDE + at[(axis + 1) % 3]];
                (from..to).contains(&(at[axis] as f32 + 0.5))
            })
        };
        let mut depths = vec![0; SIDE * SIDE * SIDE];
        let mut inside = Vec::new();
        // The outermost cells stay outside, so every other has all its neighbours.
        for (z, y) in (1..SIDE - 1).flat_map(|z| (1..SIDE - 1).map(move |y| (z, y))) {
            let (from, to) = spans[0][z * SIDE + y];
            let row = (from as usize).max(1)..(to.ceil() as usize).min(SIDE - 1);
            inside.extend(row.filter(|&x| is_inside([x, y, z])).map(|x| x + y * STRIDES[1] + z * STRIDES[2]));
        }
        inside.iter().for_each(|&cell| depths[cell] = u16::MAX / 2);
        deepen(&mut depths, &inside);
        Self { low, cell, depths, inside }
    }

    pub fn holds(&self, point: Vec3) -> bool {
        let at = ((point - self.low) / self.cell).map(|value| (value as usize).min(SIDE - 1));
        self.depths[(0..3).map(|axis| at[axis] * STRIDES[axis]).sum::<usize>()] > 0
    }

    /// The largest ball that fits around each cell, of those whose radius is at least `least`.
    pub fn balls(&self, least: f32) -> impl Iterator<Item = Ball> {
        let per_step = self.cell / f32::from(STEPS[0]);
        // The skin lies half a cell short of the first cell that is outside.
        let shallowest = ((least + self.cell / 2.0) / per_step).ceil() as u16;
        let deep = self.inside.iter().filter(move |&&index| self.depths[index] >= shallowest);
        deep.map(move |&index| Ball {
            centre: self.low + Vec3::from(STRIDES.map(|stride| (index / stride % SIDE) as f32 + 0.5)) * self.cell,
            radius: f32::from(self.depths[index]) * per_step - self.cell / 2.0,
        })
    }
}

/// For each line of cells along `axis`, where it first and last meets the skin.
fn spans(in_cells: &[Vec3], triangles: &[Triangle], axis: usize) -> Vec<(f32, f32)> {
    let mut spans = vec![(f32::INFINITY, f32::NEG_INFINITY); SIDE * SIDE];
    let seen = Vec::from_iter(in_cells.iter().map(|point| Vec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3])));
    // A bit for each side of the cube that a point lies beyond.
    let beyond = |at: f32| u8::from(at < 0.0) | u8::from(at > SIDE as f32) << 1;
    let beyond = Vec::from_iter(seen.iter().map(|point| beyond(point.x) | beyond(point.y) << 2));
    for &triangle in triangles {
        if corners(&beyond, triangle).into_iter().fold(u8::MAX, |all, own| all & own) != 0 {
            continue;
        }
        let face = corners(in_cells, triangle);
        raster::fill(corners(&seen, triangle), SIDE, SIDE, |line, [a, b, c]| {
            let at = face[0][axis] * a + face[1][axis] * b + face[2][axis] * c;
            spans[line] = (spans[line].0.min(at), spans[line].1.max(at));
        });
    }
    spans
}

/// One sweep each way gives every cell its distance.
fn deepen(depths: &mut [u16], inside: &[usize]) {
    let middle: usize = STRIDES.iter().sum();
    let neighbour = |number: usize| {
        let at = [number % 3, number / 3 % 3, number / 9];
        let index: usize = (0..3).map(|axis| at[axis] * STRIDES[axis]).sum();
        (middle - index, STEPS[at.iter().filter(|&&step| step != 1).count() - 1])
    };
    let earlier: [(usize, u16); 13] = std::array::from_fn(neighbour);
    for &cell in inside {
        depths[cell] = earlier.iter().fold(depths[cell], |least, &(back, step)| least.min(depths[cell - back] + step));
    }
    for &cell in inside.iter().rev() {
        depths[cell] = earlier.iter().fold(depths[cell], |least, &(on, step)| least.min(depths[cell + on] + step));
    }
}

#[test]
fn the_deepest_ball_of_a_tube_lies_on_its_axis_and_is_as_thick() {
    use crate::body::specimen::{Tube, obj, placed};
    let (_, tube) = placed(&obj(&[Tube::new(Vec3::new(-30.0, 0.0, 10.0), Vec3::new(30.0, 0.0, 10.0), 10.0, 4)]));
    let centre = tube.bounds.centre();
    let solid = Solid::new(&tube.positions, &tube.mesh.triangles, Ball { centre, radius: 20.0 });
    let deepest = crate::lists::min_by_key(solid.balls(1.0), |ball| -ball.radius).unwrap();
    assert!((deepest.radius - 9.2).abs() < 1.0 && (deepest.centre - centre).yz().norm() < 1.5, "{deepest:?}");
}
