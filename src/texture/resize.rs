//! Lanczos resizing that gives the same bytes on every CPU.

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
    if picture.channels == 4 {
        resize_as::<U8x4>(picture, width, height)
    } else {
        resize_as::<U8x3>(picture, width, height)
    }
}

/// The untyped call would compile the resizer for all thirteen pixel types.
fn resize_as<P: PixelTrait>(picture: &Picture, width: u32, height: u32) -> Picture {
    let filter = FilterType::Custom(Filter::new("lanczos", lanczos, 3.0).expect("the support is positive"));
    let options = ResizeOptions::new().resize_alg(ResizeAlg::Convolution(filter)).use_alpha(false);
    let mut bytes = vec![0; width as usize * height as usize * picture.channels];
    let source = TypedImageRef::<P>::from_buffer(picture.width, picture.height, &picture.bytes);
    let mut resized = TypedImage::<P>::from_buffer(width, height, &mut bytes).expect("the size fits the bytes");
    Resizer::new()
        .resize_typed(&source.expect("the size fits the bytes"), &mut resized, &options)
        .expect("nothing is cropped");
    Picture { width, height, channels: picture.channels, bytes }
}
