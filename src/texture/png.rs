//! PNG encoding.

use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use image::{ExtendedColorType, ImageEncoder};

use crate::picture::Picture;

/// `smallest` takes some hundred times as long.
pub fn encode(picture: &Picture, smallest: bool) -> Vec<u8> {
    let colour = if picture.channels == 4 { ExtendedColorType::Rgba8 } else { ExtendedColorType::Rgb8 };
    // Fur and snow are noise, in which a search for repeats finds little and costs most of a conversion's time.
    let mut png = Vec::with_capacity(picture.bytes.len());
    PngEncoder::new_with_quality(&mut png, CompressionType::Fast, FilterType::Paeth)
        .write_image(&picture.bytes, picture.width, picture.height, colour)
        .expect("a picture has as many bytes as its size says");
    if !smallest {
        return png;
    }
    // Any reduction could give a palette or grey PNG, which the game refuses.
    let options = oxipng::Options {
        bit_depth_reduction: false,
        color_type_reduction: false,
        palette_reduction: false,
        grayscale_reduction: false,
        ..oxipng::Options::from_preset(3)
    };
    oxipng::optimize_from_memory(&png, &options).expect("the PNG was just written")
}
