//! Tints, bleaches, darkens and shifts the hue of a coat. It works on sRGB values, which are even enough to the eye.

use crate::math::{Quat, Vec3, smoothstep};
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
/// What a tint leaves of the markings. What is this much lighter than the rest of the coat, as a white belly is, takes
/// less and less of its colour.
const TINTED_MARKINGS: f32 = 0.75;
const PALER: (f32, f32) = (0.08, 0.4);
const PALE_UNTINTED: f32 = 0.8;
/// The hairs of a tinted coat differ in lightness by this many times their contrast, and by no more than this. A white
/// coat has little, which would not show on brown.
const TINTED_HAIR: (f32, f32) = (1.5, 0.5);

#[derive(Debug, Clone, Copy, Default)]
pub struct Dye {
    /// A colour, and how far toward it the coat goes.
    tint: Option<(Vec3, f32)>,
    pub bleach: f32,
    darken: f32,
    wheel: Quat,
}

impl Dye {
    pub fn of(keys: &CoatKeys) -> Self {
        let wheel = Quat::from_scaled_axis(Vec3::repeat(1.0).normalize() * keys.hue.0.to_radians());
        let tint = keys.tint.map(|colour| (from_bytes(colour), keys.tint_strength));
        Self { tint, bleach: keys.bleach, darken: keys.darken, wheel }
    }

    pub fn does_anything(&self) -> bool {
        self.tint.is_some() || self.bleach > 0.0 || self.darken > 0.0 || self.wheel != Quat::identity()
    }

    /// `marking` is the lightness around `colour`, without its hairs, and `usual` that of the whole coat.
    pub fn applied(&self, mut colour: Vec3, mut marking: f32, mut usual: f32) -> Vec3 {
        if let Some((tint, strength)) = self.tint {
            let (aim, paler) = (lightness(tint), marking - usual);
            // A dark marking stays as much darker, and a pale one goes as far toward white.
            let toward = if paler < 0.0 { aim / usual.max(DIMMEST) } else { (1.0 - aim) / (1.0 - usual).max(0.5) };
            let shade = aim + TINTED_MARKINGS * paler * toward;
            let hair = hair(lightness(colour), marking, TINTED_HAIR);
            let pallor = smoothstep(lightness(colour).max(marking) - usual, PALER.0, PALER.1);
            let colourful = (shade / aim.max(0.01)).min(1.0) * (1.0 - PALE_UNTINTED * pallor);
            let tinted = (tint.add_scalar(-aim) * colourful).add_scalar(shade) * (1.0 + hair);
            colour = colour.lerp(&tinted, strength);
            marking += (shade - marking) * strength;
            usual += (aim - usual) * strength;
        }
        let (light, turned) = (lightness(colour), self.wheel * colour);
        let white = WHITE + MARKINGS_LEFT * (marking - usual) + hair(light, marking, HAIR_CONTRAST);
        let bleached = light + self.bleach * (white - light);
        let left = |all_left: f32, amount: f32| 1.0 - amount * (1.0 - all_left);
        let tint = turned.add_scalar(-lightness(turned)) * left(TINT_LEFT, self.bleach) * left(BLACK.1, self.darken);
        tint.add_scalar(bleached * left(BLACK.0, self.darken))
    }
}

/// How much lighter a hair is than its `marking`, as a share, by a `gain` and up to a `limit`.
fn hair(light: f32, marking: f32, (gain, limit): (f32, f32)) -> f32 {
    let contrast = gain * (light - marking) / marking.max(DIMMEST);
    contrast / (1.0 + contrast.abs() / limit)
}

pub fn from_bytes(bytes: [u8; 3]) -> Vec3 {
    Vec3::from(bytes.map(|byte| f32::from(byte) / 255.0))
}

pub fn to_bytes(colour: Vec3) -> [u8; 3] {
    [colour.x, colour.y, colour.z].map(|value| (value * 255.0 + 0.5) as u8)
}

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

pub fn dyed(picture: &Picture, texels: &[Texel], dye: &Dye) -> Picture {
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
    let dyed = |at: usize| {
        let marking = if texels[at].is_flat { lights[at] } else { sums[at] / totals[at] };
        to_bytes(dye.applied(colours[at], marking, usual).lerp(&colours[at], texels[at].kept))
    };
    Picture { channels: 3, bytes: (0..colours.len()).flat_map(dyed).collect(), ..*picture }
}

#[test]
fn a_bleached_coat_is_pale_and_keeps_its_hairs_and_what_is_not_fur() {
    let bytes = (0..64 * 64).flat_map(|at| if at % 2 == 0 { [150, 80, 30] } else { [110, 55, 20] }).collect();
    let picture = Picture { width: 64, height: 64, channels: 3, bytes };
    let mut texels = vec![Texel { area: 1.0, ..Texel::default() }; 64 * 64];
    texels[0].kept = 1.0;
    let white = dyed(&picture, &texels, &Dye { bleach: 1.0, ..Dye::default() });
    let [light, dark] = [2080, 2081].map(|at| lightness(colours(&white)[at]));
    assert!(dark > 0.75 && light - dark > 0.06, "{light} {dark}");
    assert_eq!(white.bytes[..3], [150, 80, 30]);
    assert_eq!(dyed(&picture, &texels, &Dye::default()).bytes, picture.bytes);
}
