//! Noise that is the same on every run and machine. Each function has features about 1 apart.

use multiversion::multiversion;

use super::lanes::{LANES, Lanes, Vectors};

/// Adding this rounds a number, and leaves the whole number in the low bits. SSE2 has no `floor`.
const ROUNDER: f32 = (3 << 22) as f32;
/// Large odd numbers, one for each axis.
const STRIDES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];

/// Along one axis: what the grid's cell adds to the index of a cube, and how far `at` lies within it, from 0 to 1.
#[inline(always)]
fn cell(at: f32, axis: usize) -> (u32, f32) {
    let rounded = at - 0.5 + ROUNDER;
    (rounded.to_bits().wrapping_sub(ROUNDER.to_bits()).wrapping_mul(STRIDES[axis]), at - (rounded - ROUNDER))
}

/// Random bits for a corner of the cube at `index`, which is 0 or 1 along each axis.
#[inline(always)]
fn bits(index: u32, [x, y, z]: [u32; 3]) -> u32 {
    scrambled(index.wrapping_add(x * STRIDES[0]).wrapping_add(y * STRIDES[1]).wrapping_add(z * STRIDES[2]))
}

#[inline(always)]
fn scrambled(index: u32) -> u32 {
    (index ^ index >> 15).wrapping_mul(0x9e37_79b1)
}

/// The index of the cube that a texel is in, and where in that it lies.
#[inline(always)]
fn cube(points: &Vectors, lane: usize) -> (u32, [f32; 3]) {
    let (x, y, z) = (cell(points.x.0[lane], 0), cell(points.y.0[lane], 1), cell(points.z.0[lane], 2));
    (x.0.wrapping_add(y.0).wrapping_add(z.0), [x.1, y.1, z.1])
}

/// Smooth, from -1 to 1.
#[inline(always)]
pub fn value(points: Vectors) -> Lanes {
    let mut values = Lanes::default();
    // Written for one texel, it is vectorised whole.
    for (lane, value) in values.0.iter_mut().enumerate() {
        let (index, [x, y, z]) = cube(&points, lane);
        let at = |corner: [u32; 3]| bits(index, corner) as i32 as f32;
        let eased = |from: f32, to: f32, t: f32| from + (to - from) * (t * t * (t * -2.0 + 3.0));
        let near = eased(eased(at([0, 0, 0]), at([1, 0, 0]), x), eased(at([0, 1, 0]), at([1, 1, 0]), x), y);
        let far = eased(eased(at([0, 0, 1]), at([1, 0, 1]), x), eased(at([0, 1, 1]), at([1, 1, 1]), x), y);
        *value = eased(near, far, z) * (1.0 / i32::MAX as f32);
    }
    values
}

/// The distance along a surface with these `normals` to the nearest of some scattered dots, which differ in size.
#[multiversion(targets("x86_64+avx2"))]
pub fn to_dot(points: Vectors, normals: Vectors) -> Lanes {
    /// A dot strays this far from the middle of its cell.
    const JITTER: f32 = 0.3;
    let points = points.map(|axis| axis - 0.5);
    let cubes: [(u32, [f32; 3]); LANES] = std::array::from_fn(|lane| cube(&points, lane));
    let within = Vectors::from_axes(|axis| Lanes::from_fn(|lane| cubes[lane].1[axis]));
    let squared_distance = |corner: u32| {
        let corner = [corner & 1, corner >> 1 & 1, corner >> 2];
        let bits: [u32; LANES] = std::array::from_fn(|lane| scrambled(bits(cubes[lane].0, corner)));
        let lot = |byte: usize| Lanes::from_fn(|lane| f32::from((bits[lane] >> (24 - 8 * byte)) as u8) / 127.5 - 1.0);
        let dot = Vectors::from_axes(|axis| lot(axis) * JITTER + corner[axis] as f32);
        let offset = dot.zip(within, |dot, point| dot - point);
        // Dots near the surface are dropped onto it, or most would show as mere specks.
        let depth = offset.dot(normals);
        let sunk = (depth.map(f32::abs) - 0.4).max(0.0);
        (offset.dot(offset) - depth * depth + sunk * sunk * 4.0) * (lot(3) * 0.35 + 1.0)
    };
    (0..8).map(squared_distance).fold(Lanes::from(f32::INFINITY), Lanes::min).max(0.0).map(f32::sqrt)
}

#[test]
fn noise_fills_its_range_and_has_no_steps() {
    let along = |first: i32| {
        let steps = Lanes::from_fn(|lane| first as f32 + lane as f32);
        value(Vectors::from(crate::math::Vec3::new(0.013, 0.007, 0.011)).scaled(steps)).0
    };
    let values: Vec<f32> = (-2000..2000).step_by(LANES).flat_map(along).collect();
    assert!(values.iter().any(|&value| value > 0.6) && values.iter().any(|&value| value < -0.6));
    assert!(values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1 && pair[0].abs() <= 1.0));
}
