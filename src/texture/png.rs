//! PNG encoding.

use oxipng::{BitDepth, ColorType, Deflater, FilterStrategy, Options, RawImage, indexset};

use crate::picture::Picture;

/// `smallest` takes about a hundred times as long.
pub fn encode(picture: &Picture, smallest: bool) -> Vec<u8> {
    let effort = if smallest {
        Options::from_preset(4)
    } else {
        let deflater = Deflater::Libdeflater { compression: 1 };
        Options { filters: indexset! { FilterStrategy::PAETH }, deflater, ..Options::from_preset(0) }
    };
    // Any reduction could give a palette or grey PNG, which the game refuses.
    let options = Options {
        bit_depth_reduction: false,
        color_type_reduction: false,
        palette_reduction: false,
        grayscale_reduction: false,
        ..effort
    };
    let colour = if picture.channels == 4 { ColorType::RGBA } else { ColorType::RGB { transparent_color: None } };
    RawImage::new(picture.width, picture.height, colour, BitDepth::Eight, picture.bytes.clone())
        .and_then(|image| image.create_optimized_png(&options))
        .expect("a picture has as many bytes as its size says")
}
