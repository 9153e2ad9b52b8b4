//! Snow coats: the coat's texture with more and more snow where the animal faces the sky.

use rayon::prelude::*;

use super::gamma::GAMMA;
use super::spread::spread;
use crate::math::{Triangle, Vec2, corners, ramp, smoothstep};
use crate::payload::skan::Sample;
use crate::picture::Picture;
use crate::raster;

/// In heights of the back: no snow lies below the first, and all of it above the second.
pub const SNOW_RAMP: [f32; 2] = [0.28, 0.58];
/// Some fur always shows through.
const DEEPEST: f32 = 0.82;
/// A Gaussian with a sigma of 1.2 texels, from the middle outward.
const BLUR: [f32; 4] = [0.333_39, 0.235_59, 0.083_13, 0.014_65];
/// Sixteen texels.
const DRIFT_BYTES: usize = 48;

#[derive(Debug, Clone, Copy)]
pub struct Snowfall {
    pub height_ramp: [f32; 2],
}

impl Snowfall {
    pub fn exposure(&self, sample: &Sample) -> f32 {
        smoothstep(sample.normal.z, -0.05, 0.75)
            * smoothstep(sample.position.z, self.height_ramp[0], self.height_ramp[1])
    }
}

/// Texels, from `low` up to but not including `high`.
#[derive(Debug, Clone, Copy)]
pub struct Rect {
    pub low: [usize; 2],
    pub high: [usize; 2],
}

impl Rect {
    pub fn size(&self) -> [usize; 2] {
        [self.high[0] - self.low[0], self.high[1] - self.low[1]]
    }

    pub fn texels(&self) -> impl Iterator<Item = (usize, usize)> {
        (self.low[1]..self.high[1]).flat_map(move |y| (self.low[0]..self.high[0]).map(move |x| (x, y)))
    }

    /// A flat colour has no UVs of its own to keep, so its V says how exposed a vertex is. This is the V, in texels,
    /// for no snow and for full snow.
    pub fn swatch_rows(&self) -> [f32; 2] {
        [0.8, 0.2].map(|share| self.low[1] as f32 + share * self.size()[1] as f32)
    }
}

/// Draws each triangle's exposure where its UVs lie; the largest wins. Undrawn texels stay negative.
pub fn draw_exposure(
    side: usize,
    uvs: &[Vec2],
    exposures: &[f32],
    triangles: impl Iterator<Item = Triangle>,
) -> Vec<f32> {
    let mut map = vec![-1.0f32; side * side];
    for triangle in triangles {
        let ([a, b, c], uvs) = (corners(exposures, triangle), corners(uvs, triangle));
        let tile = ((uvs[0] + uvs[1] + uvs[2]) / 3.0).map(f32::floor);
        let mut drawn = false;
        raster::fill(uvs.map(|uv| (uv - tile) * side as f32), side, side, |texel, [wa, wb, wc]| {
            (map[texel], drawn) = (map[texel].max((a * wa + b * wb + c * wc).max(0.0)), true);
        });
        let texel = texel_under(uvs, side);
        if !drawn && map[texel] < 0.0 {
            map[texel] = (a + b + c) / 3.0;
        }
    }
    map
}

/// The texel under a triangle's middle.
pub fn texel_under([a, b, c]: [Vec2; 3], side: usize) -> usize {
    let middle = ((a + b + c) / 3.0).map(|value| ((value.rem_euclid(1.0) * side as f32) as usize).min(side - 1));
    middle.y * side + middle.x
}

/// Where snow lies on a texture.
pub struct Cover {
    /// How much each texel has in the heaviest coat, in 65,536ths.
    amounts: Vec<u16>,
    /// For each texel that does not show: its neighbour on the way to the nearest UV island, and itself.
    gutters: Vec<(u32, u32)>,
}

impl Cover {
    /// On the texture of a mesh that is at `rest`.
    pub fn on(
        snowfall: Snowfall,
        rest: &[Sample],
        uvs: &[Vec2],
        triangles: &[Triangle],
        side: usize,
        swatches: &[Rect],
    ) -> Self {
        let exposures: Vec<f32> = rest.iter().map(|sample| snowfall.exposure(sample)).collect();
        let mut map = draw_exposure(side, uvs, &exposures, triangles.iter().copied());
        // Where some UVs leave the texture, any texel may show.
        let wraps = uvs.iter().any(|uv| uv.min() < -0.002 || uv.max() > 1.002);
        let drawn: Vec<bool> = map.iter().map(|&exposure| exposure >= 0.0).collect();
        let mut shows = vec![wraps; drawn.len()];
        swatches.iter().flat_map(Rect::texels).for_each(|(x, y)| shows[y * side + x] = true);
        let mut gutters = Vec::with_capacity(drawn.len());
        spread(drawn.clone(), side, |from, to| {
            map[to] = map[from];
            // Filtering shows the texels that touch an island too.
            if !drawn[from] && !shows[to] {
                gutters.push((from as u32, to as u32));
            }
        });
        let mut amounts = amounts(&map, side, swatches);
        gutters.iter().for_each(|&(from, to)| amounts[to as usize] = amounts[from as usize]);
        Self { amounts, gutters }
    }

    /// Leaves a texel this share of its snow, at most.
    pub fn thin(&mut self, texel: usize, share: f32) {
        self.amounts[texel] = self.amounts[texel].min((share * DEEPEST * 65536.0) as u16);
    }

    /// The gutters of the `undercoat` come to repeat the islands' edges, which keeps mipmaps clean and compresses well.
    pub fn over(&self, mut undercoat: Picture, colour: [u8; 3]) -> Coats {
        let texels = undercoat.bytes.as_chunks_mut::<3>().0;
        self.gutters.iter().for_each(|&(from, to)| texels[to as usize] = texels[from as usize]);
        let gamma = &*GAMMA;
        let fixed: [i32; 256] = std::array::from_fn(|byte| i32::from(gamma.fixed(byte as u8)));
        let drift = |(index, (bytes, amounts)): (usize, (&[u8], &[u16]))| {
            let mut drift = Drift { start: index * DRIFT_BYTES, fur: [0; DRIFT_BYTES], gain: [0; DRIFT_BYTES] };
            for (at, &byte) in bytes.iter().enumerate() {
                let (fur, snow) = (fixed[usize::from(byte)], fixed[usize::from(colour[at % 3])]);
                drift.fur[at] = fur as i16;
                drift.gain[at] = (((snow - fur) * i32::from(amounts[at / 3])) >> 14) as i16;
            }
            drift
        };
        let runs = undercoat.bytes.par_chunks(DRIFT_BYTES).zip(self.amounts.par_chunks(DRIFT_BYTES / 3)).enumerate();
        let drifts = runs.filter(|(_, (_, amounts))| amounts.iter().any(|&amount| amount > 0)).map(drift).collect();
        Coats { undercoat, drifts }
    }
}

/// What all the coats of one skin have in common.
pub struct Coats {
    undercoat: Picture,
    drifts: Vec<Drift>,
}

/// A run of the undercoat's bytes that has snow on it.
struct Drift {
    start: usize,
    /// As `Gamma::fixed`.
    fur: [i16; DRIFT_BYTES],
    /// Four times what the heaviest coat adds to that.
    gain: [i16; DRIFT_BYTES],
}

impl Coats {
    /// With this share of the heaviest coat's snow, mixed in linear light.
    pub fn at(&self, level: f32) -> Picture {
        let (gamma, level, mut coat) = (&*GAMMA, (level * 16384.0) as i16, self.undercoat.clone());
        let mut lights = [0; DRIFT_BYTES];
        for Drift { start, fur, gain } in &self.drifts {
            // Apart from the look-ups, this loop is vectorised.
            for ((light, &fur), &gain) in lights.iter_mut().zip(fur).zip(gain) {
                *light = (fur + ((i32::from(gain) * i32::from(level)) >> 16) as i16).max(0);
            }
            coat.bytes[*start..].iter_mut().zip(&lights).for_each(|(byte, &light)| *byte = gamma.byte_of_fixed(light));
        }
        coat
    }
}

fn amounts(exposures: &[f32], side: usize, swatches: &[Rect]) -> Vec<u16> {
    let mut map = blurred(exposures, side);
    for (amount, texel) in map.iter_mut().zip(0u32..) {
        *amount = amount.max(0.0) * DEEPEST * (0.8 + 0.2 * grain(texel));
    }
    // Grain would be drawn out into streaks here.
    for swatch in swatches {
        let [bare, full] = swatch.swatch_rows();
        swatch.texels().for_each(|(x, y)| map[y * side + x] = 0.9 * DEEPEST * ramp(y as f32 + 0.5, bare - 0.5, full));
    }
    map.into_iter().map(|amount| (amount * 65536.0) as u16).collect()
}

/// From 0 to 1, and the same for a texel on every run.
fn grain(texel: u32) -> f32 {
    let mixed = (0..2).fold(texel ^ 0x5eed, |bits, _| (bits ^ bits >> 15).wrapping_mul(0x9e37_79b1));
    (mixed >> 16) as f32 / 65535.0
}

fn blurred(map: &[f32], side: usize) -> Vec<f32> {
    let add = |sum: &mut [f32], row: &[f32], weight: f32| {
        sum.iter_mut().zip(row).for_each(|(sum, value)| *sum += value * weight)
    };
    let mut result = vec![0.0; map.len()];
    for (y, row) in result.chunks_mut(side).enumerate() {
        let mut padded = vec![0.0; side + 6];
        for tap in 0..7usize {
            add(
                &mut padded[3..],
                &map[(y + tap).saturating_sub(3).min(side - 1) * side..][..side],
                BLUR[tap.abs_diff(3)],
            );
        }
        let (first, last) = (padded[3], padded[side + 2]);
        padded[..3].fill(first);
        padded[side + 3..].fill(last);
        (0..7usize).for_each(|tap| add(row, &padded[tap..], BLUR[tap.abs_diff(3)]));
    }
    result
}
