//! Resizing that gives the same bytes on every CPU.

use std::sync::Arc;

use fast_image_resize::images::{TypedImage, TypedImageRef};
use fast_image_resize::pixels::{U8x3, U8x4};
use fast_image_resize::{Filter, FilterType, PixelTrait, ResizeAlg, ResizeOptions, Resizer};

use crate::picture::Picture;

/// The library's own Lanczos filter calls the platform's sine.
fn lanczos(x: f64) -> f64 {
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { libm::sin(x * std::f64::consts::PI) / (x * std::f64::consts::PI) };
    if x.abs() < 3.0 { sinc(x) * sinc(x / 3.0) } else { 0.0 }
}

/// Channels are resized apart, so colour must already have been spread under transparent pixels.
pub fn resize(picture: &Picture, width: u32, height: u32) -> Picture {
    let filter = FilterType::Custom(Filter::new("lanczos", lanczos, 3.0).expect("the support is positive"));
    filtered(picture, width, height, filter)
}

/// Each pixel is the mean of those that it covers, so no colour reaches across the gap between two UV islands.
pub fn averaged(picture: &Picture, side: u32) -> Picture {
    filtered(picture, side, side, FilterType::Box)
}

fn filtered(picture: &Picture, width: u32, height: u32, filter: FilterType) -> Picture {
    if picture.channels == 4 {
        resize_as::<U8x4>(picture, width, height, filter)
    } else {
        resize_as::<U8x3>(picture, width, height, filter)
    }
}

/// The untyped call would compile the resizer for all thirteen pixel types.
fn resize_as<P: PixelTrait>(picture: &Picture, width: u32, height: u32, filter: FilterType) -> Picture {
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
    let mut bytes = vec![0; width as usize * height as usize * picture.channels];
    let source = TypedImageRef::<P>::from_buffer(picture.width, picture.height, &picture.bytes);
    let mut resized = TypedImage::<P>::from_buffer(width, height, &mut bytes).expect("the size fits the bytes");
    Resizer::new()
        .resize_typed(&source.expect("the size fits the bytes"), &mut resized, &options)
        .expect("nothing is cropped");
    Picture { width, height, channels: picture.channels, bytes }
}

/// At least `side` each way, with each pixel repeated rather than blended.
pub fn enlarged_crisply(picture: &Picture, side: u32) -> Picture {
    let (width, height) = (picture.width.max(side), picture.height.max(side));
    let nearest = |at: u32, from: u32, to: u32| ((2 * at + 1) * from / (2 * to)) as usize;
    let mut bytes = Vec::with_capacity((width * height) as usize * picture.channels);
    for y in 0..height {
        let row = &picture.bytes[nearest(y, picture.height, height) * picture.width as usize * picture.channels..];
        (0..width).for_each(|x| {
            bytes.extend(&row[nearest(x, picture.width, width) * picture.channels..][..picture.channels])
        });
    }
    Picture { width, height, channels: picture.channels, bytes }
}

/// `tiles` in rows, top row first, as one picture of about `side` each way.
pub fn side_by_side(tiles: &[Arc<Picture>], columns: u32, side: u32) -> Picture {
    let rows = tiles.len() as u32 / columns;
    let (tile_width, tile_height) = (side / columns, side / rows);
    let tiles: Vec<Picture> = tiles.iter().map(|tile| resize(tile, tile_width, tile_height)).collect();
    let mut bytes = Vec::new();
    for (row, y) in tiles.chunks(columns as usize).flat_map(|row| (0..tile_height).map(move |y| (row, y))) {
        for tile in row {
            let pixels = tile.bytes.chunks(tile.channels).skip((y * tile_width) as usize).take(tile_width as usize);
            bytes.extend(
                pixels.flat_map(|pixel| [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(u8::MAX)]),
            );
        }
    }
    Picture { width: tile_width * columns, height: tile_height * rows, channels: 4, bytes }
}
