//! Bleaches, darkens and shifts the hue of a coat. It works on sRGB values, which are even enough to the eye.

use crate::math::{Quat, Vec3};
use crate::picture::Picture;
use crate::pipeline::CoatKeys;

/// A bleached coat's mean lightness. Some room is left above it, for the light hairs and for snow to show.
const WHITE: f32 = 0.87;
/// What bleaching leaves of the markings, and of the colour.
const MARKINGS_LEFT: f32 = 0.2;
const TINT_LEFT: f32 = 0.07;
/// The hairs of a bleached coat differ in lightness by this share of their contrast, and by no more than this.
const HAIR_CONTRAST: (f32, f32) = (0.4, 0.13);
/// Hairs are what is finer than this share of the texture's side.
const HAIR_WIDTH: usize = 64;
/// Contrast is reckoned against at least this lightness, or the noise in a black coat would pass for hair.
const DIMMEST: f32 = 0.2;
/// A blackened coat keeps this share of its lightness and of its colour.
const BLACK: (f32, f32) = (0.22, 0.05);

/// What a texel shows.
#[derive(Debug, Clone, Copy, Default)]
pub struct Texel {
    /// How much of the animal it covers, in any unit.
    pub area: f32,
    /// From 0 for fur to 1 for an eye or the nose.
    pub kept: f32,
    /// Whether it is part of a flat colour, whose neighbours are other colours and no hairs.
    pub is_flat: bool,
}

pub fn colours(picture: &Picture) -> Vec<Vec3> {
    let colour = |texel: &[u8]| Vec3::from_fn(|channel, _| f32::from(texel[channel]) / 255.0);
    picture.bytes.chunks(picture.channels).map(colour).collect()
}

pub fn lightness(colour: Vec3) -> f32 {
    colour.dot(&Vec3::new(0.299, 0.587, 0.114))
}

/// The mean of the square around each texel, within `radius`.
pub fn blurred(values: &[f32], side: usize, radius: usize) -> Vec<f32> {
    // It turns the picture over its diagonal, so that two passes blur both ways.
    let across = |values: &[f32]| -> Vec<f32> {
        let at = |texel: usize| {
            let (x, row) = (texel / side, &values[texel % side * side..][..side]);
            let near = &row[x.saturating_sub(radius)..(x + radius + 1).min(side)];
            near.iter().sum::<f32>() / near.len() as f32
        };
        (0..values.len()).map(at).collect()
    };
    across(&across(values))
}

pub fn dyed(picture: &Picture, texels: &[Texel], keys: &CoatKeys) -> Picture {
    let (colours, side) = (colours(picture), picture.width as usize);
    let lights: Vec<f32> = colours.iter().copied().map(lightness).collect();
    let fur = |texel: &Texel| texel.area * (1.0 - texel.kept);
    let usual = texels.iter().zip(&lights).map(|(texel, light)| fur(texel) * light).sum::<f32>()
        / texels.iter().map(fur).sum::<f32>().max(1e-20);
    // Only shown fur counts, or the blank around each island of the texture would give it a rim.
    let shown: Vec<f32> =
        texels.iter().map(|texel| if fur(texel) > 0.0 { 1.0 - texel.kept } else { 0.0 } + 1e-3).collect();
    let weighted: Vec<f32> = lights.iter().zip(&shown).map(|(light, shown)| light * shown).collect();
    let [sums, totals] = [weighted, shown].map(|values| blurred(&values, side, side / HAIR_WIDTH));
    let wheel = Quat::from_scaled_axis(Vec3::repeat(1.0).normalize() * keys.hue.0.to_radians());
    let dye = |at: usize| {
        let (light, turned) = (lights[at], wheel * colours[at]);
        let marking = if texels[at].is_flat { light } else { sums[at] / totals[at] };
        let contrast = HAIR_CONTRAST.0 * (light - marking) / marking.max(DIMMEST);
        let hair = contrast / (1.0 + contrast.abs() / HAIR_CONTRAST.1);
        let bleached = light + keys.bleach * (WHITE + MARKINGS_LEFT * (marking - usual) + hair - light);
        let left = |all_left: f32, amount: f32| 1.0 - amount * (1.0 - all_left);
        let tint = turned.add_scalar(-lightness(turned)) * left(TINT_LEFT, keys.bleach) * left(BLACK.1, keys.darken);
        let colour = tint.add_scalar(bleached * left(BLACK.0, keys.darken)).lerp(&colours[at], texels[at].kept);
        <[u8; 3]>::from(colour.map(|value| (value * 255.0).round() as u8))
    };
    Picture { channels: 3, bytes: (0..colours.len()).flat_map(dye).collect(), ..*picture }
}

#[test]
fn a_bleached_coat_is_pale_and_keeps_its_hairs_and_what_is_not_fur() {
    let bytes = (0..64 * 64).flat_map(|at| if at % 2 == 0 { [150, 80, 30] } else { [110, 55, 20] }).collect();
    let picture = Picture { width: 64, height: 64, channels: 3, bytes };
    let mut texels = vec![Texel { area: 1.0, ..Texel::default() }; 64 * 64];
    texels[0].kept = 1.0;
    let white = dyed(&picture, &texels, &CoatKeys { bleach: 1.0, ..CoatKeys::default() });
    let [light, dark] = [2080, 2081].map(|at| lightness(colours(&white)[at]));
    assert!(dark > 0.75 && light - dark > 0.06, "{light} {dark}");
    assert_eq!(white.bytes[..3], [150, 80, 30]);
    assert_eq!(dyed(&picture, &texels, &CoatKeys::default()).bytes, picture.bytes);
}
