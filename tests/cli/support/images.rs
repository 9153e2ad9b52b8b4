//! Textures for the tests.

use std::io::Cursor;

use image::{DynamicImage, ImageFormat, Rgb, RgbImage};

pub const RED: [u8; 3] = [200, 30, 30];
pub const GREEN: [u8; 3] = [30, 200, 30];
pub const BLUE: [u8; 3] = [30, 30, 200];
pub const YELLOW: [u8; 3] = [200, 200, 30];

/// Red and green above, blue and yellow below.
pub fn quarters(width: u32, height: u32) -> RgbImage {
    let colours = [[RED, GREEN], [BLUE, YELLOW]];
    RgbImage::from_fn(width, height, |x, y| Rgb(colours[(2 * y / height) as usize][(2 * x / width) as usize]))
}

pub fn flat(colour: [u8; 3]) -> Vec<u8> {
    png(RgbImage::from_pixel(8, 8, Rgb(colour)))
}

pub fn png(image: impl Into<DynamicImage>) -> Vec<u8> {
    encoded(image, ImageFormat::Png)
}

pub fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

#[track_caller]
pub fn assert_colour(actual: [u8; 3], expected: [u8; 3], tolerance: u8) {
    assert!((0..3).all(|i| actual[i].abs_diff(expected[i]) <= tolerance), "{actual:?} is not {expected:?}");
}
