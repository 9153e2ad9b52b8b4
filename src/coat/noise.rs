//! Noise that is the same on every run and machine. Each function has features about 1 apart.

use multiversion::multiversion;

use super::lanes::{LANES, Lanes, Vectors};

/// Adding this rounds a number, and leaves the whole number in the low bits. SSE2 has no `floor`.
const ROUNDER: f32 = (3 << 22) as f32;
/// Large odd numbers, one for each axis.
const STRIDES: [u32; 3] = [0x8da6_b343, 0xd816_3841, 0xcb1a_b31f];
const CORNERS: [[u32; 3]; 8] = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [1, 0, 1], [0, 1, 1], [1, 1, 1]];

/// For each texel, the cube of the grid that it is in.
struct Cells {
    indices: [u32; LANES],
    /// From 0 to 1.
    within: Vectors,
}

impl Cells {
    #[inline(always)]
    fn of(points: Vectors) -> Self {
        let rounded = points.map(|axis| axis - 0.5 + ROUNDER);
        let mut indices = [0u32; LANES];
        for (axis, stride) in [(rounded.x, STRIDES[0]), (rounded.y, STRIDES[1]), (rounded.z, STRIDES[2])] {
            for (index, value) in indices.iter_mut().zip(&axis.0) {
                *index = index.wrapping_add(value.to_bits().wrapping_sub(ROUNDER.to_bits()).wrapping_mul(stride));
            }
        }
        Self { indices, within: points.zip(rounded, |axis, rounded| axis - (rounded - ROUNDER)) }
    }

    /// Random bits for a corner, which is 0 or 1 along each axis.
    #[inline(always)]
    fn bits(&self, lane: usize, [x, y, z]: [u32; 3]) -> u32 {
        let offset = (x * STRIDES[0]).wrapping_add(y * STRIDES[1]).wrapping_add(z * STRIDES[2]);
        scrambled(self.indices[lane].wrapping_add(offset))
    }
}

#[inline(always)]
fn scrambled(index: u32) -> u32 {
    (index ^ index >> 15).wrapping_mul(0x9e37_79b1)
}

/// Smooth, from -1 to 1.
#[multiversion(targets("x86_64+avx2"))]
pub fn value(points: Vectors) -> Lanes {
    let cells = Cells::of(points);
    let eased = cells.within.map(|t| t * t * (t * -2.0 + 3.0));
    let mut at_corners = [Lanes::default(); 8];
    for (lanes, corner) in at_corners.iter_mut().zip(CORNERS) {
        *lanes = Lanes::from_fn(|lane| cells.bits(lane, corner) as i32 as f32);
    }
    let [a, b, c, d, e, f, g, h] = at_corners;
    let near = a.lerp(b, eased.x).lerp(c.lerp(d, eased.x), eased.y);
    let far = e.lerp(f, eased.x).lerp(g.lerp(h, eased.x), eased.y);
    near.lerp(far, eased.z) * (1.0 / i32::MAX as f32)
}

/// The distance along a surface with these `normals` to the nearest of some scattered dots, which differ in size.
#[multiversion(targets("x86_64+avx2"))]
pub fn to_dot(points: Vectors, normals: Vectors) -> Lanes {
    /// A dot strays this far from the middle of its cell.
    const JITTER: f32 = 0.3;
    let cells = Cells::of(points.map(|axis| axis - 0.5));
    let squared_distance = |corner: [u32; 3]| {
        let bits: [u32; LANES] = std::array::from_fn(|lane| scrambled(cells.bits(lane, corner)));
        let lot = |byte: usize| Lanes::from_fn(|lane| f32::from((bits[lane] >> (24 - 8 * byte)) as u8) / 127.5 - 1.0);
        let dot = Vectors::from_axes(|axis| lot(axis) * JITTER + corner[axis] as f32);
        let offset = dot.zip(cells.within, |dot, point| dot - point);
        // Dots near the surface are dropped onto it, or most would show as mere specks.
        let depth = offset.dot(normals);
        let sunk = (depth.map(f32::abs) - 0.4).max(0.0);
        (offset.dot(offset) - depth * depth + sunk * sunk * 4.0) * (lot(3) * 0.35 + 1.0)
    };
    CORNERS.into_iter().map(squared_distance).fold(Lanes::from(f32::INFINITY), Lanes::min).max(0.0).map(f32::sqrt)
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
