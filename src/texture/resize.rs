//! Lanczos resizing that gives the same bytes on every CPU.

use fast_image_resize::images::{Image, ImageRef};
use fast_image_resize::{Filter, FilterType, PixelType, ResizeAlg, ResizeOptions, Resizer};

use crate::picture::Picture;

/// The library's own Lanczos filter calls the platform's sine.
fn lanczos(x: f64) -> f64 {
    let sinc = |x: f64| if x == 0.0 { 1.0 } else { libm::sin(x * std::f64::consts::PI) / (x * std::f64::consts::PI) };
    if x.abs() < 3.0 { sinc(x) * sinc(x / 3.0) } else { 0.0 }
}

/// Channels are resized apart, so colour must already have been spread under transparent pixels.
pub fn resize(picture: &Picture, width: u32, height: u32) -> Picture {
    let kind = if picture.channels == 4 { PixelType::U8x4 } else { PixelType::U8x3 };
    let filter = FilterType::Custom(Filter::new("lanczos", lanczos, 3.0).expect("the support is positive"));
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
    let source = ImageRef::new(picture.width, picture.height, &picture.bytes, kind).expect("the size fits the bytes");
    let mut resized = Image::new(width, height, kind);
    Resizer::new().resize(&source, &mut resized, &options).expect("both have one pixel type");
    Picture { width, height, channels: picture.channels, bytes: resized.into_vec() }
}
