//! An RGB image to draw on, with smooth lines.

use crate::math::{Vec2, Vec3};
use crate::raster;

pub type Colour = [u8; 3];

pub struct Canvas {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Colour>,
}

impl Canvas {
    pub fn new(width: usize, height: usize, background: Colour) -> Self {
        Self { width, height, pixels: vec![background; width * height] }
    }

    /// Copies `other`, which must fit, with its top left corner at `x` and `y`.
    pub fn paste(&mut self, other: &Canvas, x: usize, y: usize) {
        for (row, pixels) in other.pixels.chunks(other.width).enumerate() {
            self.pixels[(y + row) * self.width + x..][..other.width].copy_from_slice(pixels);
        }
    }

    /// Draws a line through `points`, with round ends and corners. One point makes a dot.
    pub fn stroke(&mut self, points: &[Vec2], thickness: f32, colour: Colour) {
        let Some(&first) = points.first() else { return };
        let reach = thickness / 2.0 + 0.5;
        let (low, high) = points.iter().fold((first, first), |(low, high), point| (low.inf(point), high.sup(point)));
        let span = |low: f32, high: f32, size: usize| (low - reach) as usize..((high + reach + 1.0) as usize).min(size);
        for y in span(low.y, high.y, self.height) {
            for x in span(low.x, high.x, self.width) {
                let centre = Vec2::new(x as f32 + 0.5, y as f32 + 0.5);
                let segments = points.windows(2).map(|ends| distance_to_segment(centre, ends[0], ends[1]));
                let distance = segments.fold((centre - first).norm(), f32::min);
                let pixel = &mut self.pixels[y * self.width + x];
                *pixel = mix(*pixel, colour, (reach - distance).clamp(0.0, 1.0));
            }
        }
    }

    pub fn fill(&mut self, corners: [Vec2; 3], colour: Colour) {
        raster::fill(corners, self.width, self.height, |pixel, _| self.pixels[pixel] = colour);
    }
}

fn distance_to_segment(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    let along = to - from;
    let share = ((point - from).dot(&along) / along.norm_squared().max(1e-12)).clamp(0.0, 1.0);
    (point - from - along * share).norm()
}

pub fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    rounded(channels(from).lerp(&channels(to), share))
}

pub fn channels(colour: Colour) -> Vec3 {
    colour.map(f32::from).into()
}

pub fn rounded(channels: Vec3) -> Colour {
    [channels.x, channels.y, channels.z].map(|channel| (channel + 0.5) as u8)
}
