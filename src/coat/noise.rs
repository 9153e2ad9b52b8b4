//! Noise that is the same on every run and machine. Each function has features about 1 apart.

use crate::math::Vec3;

/// The cell that a point is in, and where in it. Truncating is much quicker than `floor` without SSE4.
fn split(point: Vec3) -> ([i32; 3], [f32; 3]) {
    let cell = [point.x, point.y, point.z].map(|value| (value as i32).wrapping_sub(i32::from(value < 0.0)));
    (cell, [point.x - cell[0] as f32, point.y - cell[1] as f32, point.z - cell[2] as f32])
}

/// Large odd numbers, one for each axis.
const STRIDES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];

fn index([x, y, z]: [i32; 3]) -> u32 {
    (x as u32)
        .wrapping_mul(STRIDES[0])
        .wrapping_add((y as u32).wrapping_mul(STRIDES[1]))
        .wrapping_add((z as u32).wrapping_mul(STRIDES[2]))
}

fn scrambled(index: u32) -> u32 {
    (index ^ index >> 15).wrapping_mul(0x9e37_79b1)
}

/// Smooth, from -1 to 1.
pub fn value(point: Vec3) -> f32 {
    let (cell, within) = split(point);
    let [x, y, z] = within.map(|t| t * t * (3.0 - 2.0 * t));
    let at = |index: u32| scrambled(index) as i32 as f32;
    let mix = |from: f32, to: f32, share: f32| from + (to - from) * share;
    let row = |index: u32| mix(at(index), at(index.wrapping_add(STRIDES[0])), x);
    let sheet = |index: u32| mix(row(index), row(index.wrapping_add(STRIDES[1])), y);
    let first = index(cell);
    mix(sheet(first), sheet(first.wrapping_add(STRIDES[2])), z) / i32::MAX as f32
}

/// The distance along a surface with this `normal` to the nearest of some scattered dots, which differ in size.
pub fn to_dot(point: Vec3, normal: Vec3) -> f32 {
    /// A dot strays this far from the middle of its cell.
    const JITTER: f32 = 0.3;
    let (cell, within) = split(point.add_scalar(-0.5));
    let distance = |corner: usize| {
        let step = [corner & 1, corner >> 1 & 1, corner >> 2];
        let bits = scrambled(scrambled(index([0, 1, 2].map(|axis| cell[axis].wrapping_add(step[axis] as i32)))));
        let [a, b, c, size] = bits.to_be_bytes().map(|byte| f32::from(byte) / 127.5 - 1.0);
        let offset = Vec3::from_fn(|axis, _| step[axis] as f32 - within[axis]) + Vec3::new(a, b, c) * JITTER;
        // Dots near the surface are dropped onto it, or most would show as mere specks.
        let depth = offset.dot(&normal);
        let squared = offset.norm_squared() - depth * depth + 4.0 * (depth.abs() - 0.4).max(0.0) * (depth.abs() - 0.4);
        squared * (1.0 + 0.35 * size)
    };
    (0..8).map(distance).fold(f32::INFINITY, f32::min).max(0.0).sqrt()
}

#[test]
fn noise_fills_its_range_and_has_no_steps() {
    let values: Vec<f32> = (-2000..2000).map(|step| value(Vec3::new(0.013, 0.007, 0.011) * step as f32)).collect();
    assert!(values.iter().any(|&value| value > 0.6) && values.iter().any(|&value| value < -0.6));
    assert!(values.windows(2).all(|pair| (pair[0] - pair[1]).abs() < 0.1 && pair[0].abs() <= 1.0));
}
