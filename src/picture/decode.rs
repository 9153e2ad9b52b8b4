//! PNG, JPEG, WebP, BMP, TGA and KTX2 to pixels.

use std::io::Cursor;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::Picture;
use crate::contain::contain;
use crate::diagnostics::{Error, Result};
use crate::source::limits::{IMAGE_PIXELS, IMAGE_SIDE};
use crate::source::name::extension;

const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb";

impl Picture {
    /// Decodes by content, whatever `name` claims; `name` is for errors.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let decoded = if bytes.starts_with(KTX2_MAGIC) { ktx2(bytes) } else { common(name, bytes) };
        decoded.map_err(|error| error.in_file(name))
    }
}

fn common(name: &str, bytes: &[u8]) -> Result<Picture> {
    // TGA alone has no signature.
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.or((extension(name) == "tga").then_some(ImageFormat::Tga)).ok_or_else(|| {
        Error::new("it is not a PNG, JPEG, WebP, BMP, TGA or KTX2 image", "save it as PNG, or download it again")
    })?;
    if format == ImageFormat::Jpeg && !jpeg_is_whole(bytes) {
        return Err(damaged("it ends early".into()));
    }
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.limits(image::Limits::default());
    let decoder = contain(|| reader.into_decoder()).map_err(damaged)?;
    let (width, height) = decoder.dimensions();
    check_size(width, height)?;
    let image = contain(|| DynamicImage::from_decoder(decoder)).map_err(damaged)?;
    let (channels, bytes) =
        if image.color().has_alpha() { (4, image.into_rgba8().into_raw()) } else { (3, image.into_rgb8().into_raw()) };
    Ok(Picture { width, height, channels, bytes })
}

/// The decoder paints the rest of a cut-off JPEG grey without a word, so look for the end marker after the scan.
fn jpeg_is_whole(bytes: &[u8]) -> bool {
    let mut at = 2;
    while let Some(&[0xff, marker, high, low]) = bytes.get(at..at + 4) {
        match marker {
            0xda => break,
            0xff => at += 1,
            _ => at += 2 + usize::from(u16::from_be_bytes([high, low])),
        }
    }
    bytes.get(at..).is_some_and(|scan| scan.windows(2).rev().any(|pair| pair == [0xff, 0xd9]))
}

fn ktx2(bytes: &[u8]) -> Result<Picture> {
    let refused = |cause| {
        Error::new(
            format!("the KTX2 image is damaged, or not Basis Universal ({cause})"),
            "take a version of the model with PNG or JPEG textures",
        )
    };
    // The header is read here because opening the texture already sets memory aside.
    let field = |at: usize| bytes.get(at..).and_then(<[u8]>::first_chunk).map_or(0, |word| u32::from_le_bytes(*word));
    let (width, height) = (field(20), field(24));
    check_size(width, height)?;
    let debug = |error| format!("{error:?}");
    let texture = contain(|| Transcoder::new(bytes).map_err(debug)).map_err(refused)?;
    let bytes = contain(|| texture.transcode(0, TargetFormat::Rgba32, DecodeFlags::NONE).map_err(debug));
    let bytes = bytes.map_err(refused)?;
    if bytes.len() != width as usize * height as usize * 4 {
        return Err(refused("its pixels do not fill it".into()));
    }
    Ok(Picture { width, height, channels: 4, bytes })
}

fn check_size(width: u32, height: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(damaged("it has no pixels".into()));
    }
    IMAGE_SIDE.check(width.max(height).into())?;
    IMAGE_PIXELS.check(u64::from(width) * u64::from(height))
}

fn damaged(cause: String) -> Error {
    Error::new(format!("the image is damaged or incomplete ({cause})"), "download it again, or save it anew as PNG")
}
