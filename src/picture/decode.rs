//! PNG, JPEG, WebP, BMP, TGA, TIFF, DDS, PSD and KTX2 to pixels.

use std::io::Cursor;

use basisu::{DecodeFlags, TargetFormat, Transcoder};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::{Picture, psd};
use crate::contain::contain;
use crate::diagnostics::{Error, Result};
use crate::source::limits::{IMAGE_PIXELS, IMAGE_SIDE};
use crate::source::name::extension;

const DDS_MAGIC: &[u8] = b"DDS ";
const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb";

impl Picture {
    /// Decodes by content, whatever `name` claims; `name` is for errors.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self> {
        let decoded = match bytes {
            _ if bytes.starts_with(KTX2_MAGIC) => ktx2(bytes),
            _ if bytes.starts_with(DDS_MAGIC) => dds(bytes),
            _ if bytes.starts_with(psd::MAGIC) => psd::decode(bytes),
            _ => common(name, bytes),
        };
        decoded.map_err(|error| error.in_file(name))
    }
}

fn common(name: &str, bytes: &[u8]) -> Result<Picture> {
    // TGA alone has no signature.
    let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
    let format = format.or((extension(name) == "tga").then_some(ImageFormat::Tga)).ok_or_else(|| {
        Error::new(
            "it is not a PNG, JPEG, WebP, BMP, TGA, TIFF, DDS, PSD or KTX2 image",
            "save it as PNG, or download it again",
        )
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

fn dds(bytes: &[u8]) -> Result<Picture> {
    let options = dds::header::ParseOptions::new_permissive(Some(bytes.len() as u64));
    let mut decoder = contain(|| dds::Decoder::new_with_options(Cursor::new(bytes), &options)).map_err(damaged)?;
    let size = decoder.main_size();
    check_size(size.width, size.height)?;
    let mut bytes = vec![0; size.width as usize * size.height as usize * 4];
    let view = dds::ImageViewMut::new(&mut bytes, size, dds::ColorFormat::RGBA_U8).expect("the size fits the bytes");
    contain(|| decoder.read_surface(view)).map_err(damaged)?;
    Ok(Picture { width: size.width, height: size.height, channels: 4, bytes })
}

pub(super) fn check_size(width: u32, height: u32) -> Result<()> {
    if width == 0 || height == 0 {
        return Err(damaged("it has no pixels".into()));
    }
    IMAGE_SIDE.check(width.max(height).into())?;
    IMAGE_PIXELS.check(u64::from(width) * u64::from(height))
}

pub(super) fn damaged(cause: String) -> Error {
    Error::new(format!("the image is damaged or incomplete ({cause})"), "download it again, or save it anew as PNG")
}

#[cfg(test)]
mod tests {
    use image::{ImageBuffer, Luma, Rgb, RgbImage, Rgba, RgbaImage};

    use super::*;
    use crate::source::testing::{assert_refused, encoded};

    fn orange() -> RgbImage {
        RgbImage::from_pixel(64, 16, Rgb([200, 100, 50]))
    }

    #[test]
    fn content_decides_the_format() {
        for format in [
            ImageFormat::Png,
            ImageFormat::Jpeg,
            ImageFormat::WebP,
            ImageFormat::Bmp,
            ImageFormat::Tga,
            ImageFormat::Tiff,
        ] {
            let name = if format == ImageFormat::Tga { "fur.TGA" } else { "fur.png" };
            let picture = Picture::decode(name, &encoded(orange(), format)).unwrap();
            assert_eq!((picture.width, picture.height, picture.channels), (64, 16, 3));
            assert!(picture.bytes.iter().zip(orange().iter()).all(|(a, b)| a.abs_diff(*b) <= 2), "{format:?}");
        }
    }

    #[test]
    fn every_kind_of_png_becomes_8_bit_rgb_or_rgba() {
        let bytes = |png: Vec<u8>| Picture::decode("a", &png).unwrap().bytes;
        let deep_grey = ImageBuffer::from_pixel(1, 1, Luma([0x8080_u16]));
        assert_eq!(bytes(encoded(deep_grey, ImageFormat::Png)), [128; 3]);
        assert_eq!(bytes(encoded(RgbaImage::from_pixel(1, 1, Rgba([1, 2, 3, 4])), ImageFormat::Png)), [1, 2, 3, 4]);
        let palette = oxipng::optimize_from_memory(&encoded(orange(), ImageFormat::Png), &Default::default()).unwrap();
        assert_eq!(palette[25], 3, "the colour type of a palette");
        assert_eq!(bytes(palette), orange().into_raw());
    }

    /// One UASTC block in its single-colour mode.
    fn ktx2_of([red, green, blue, alpha]: [u8; 4]) -> Vec<u8> {
        let header = [0, 1, 4, 4, 0, 0, 1, 1, 0, 104, 44, 0, 0, 0, 0, 0, 0];
        let level = [160, 0, 16, 0, 16, 0];
        let descriptor =
            [44, 0, 2 | 40 << 16, 166 | 1 << 8 | 2 << 16, 0x0303, 16, 0, 127 << 16 | 3 << 24, 0, 0, u32::MAX];
        let words = [&header[..], &level, &descriptor, &[0; 3]].concat();
        let block = 0x17 | u128::from(u32::from_le_bytes([red, green, blue, alpha])) << 5;
        let words = words.into_iter().flat_map(u32::to_le_bytes);
        b"\xabKTX 20\xbb\r\n\x1a\n".iter().copied().chain(words).chain(block.to_le_bytes()).collect()
    }

    #[test]
    fn ktx2_is_transcoded() {
        let texture = ktx2_of([200, 100, 50, 255]);
        assert_eq!(Picture::decode("a", &texture).unwrap().bytes, [200, 100, 50, 255].repeat(16));
        assert_refused(Picture::decode("a.ktx2", &texture[..165]), "a.ktx2: the KTX2 image is damaged");
    }

    /// `format` is the header's pixel format after its size: flags, code, bits a pixel, and four masks.
    fn dds_of(side: u32, format: [u32; 7], data: &[u8]) -> Vec<u8> {
        let header = [&[124, 0x1007, side, side][..], &[0; 14], &[32], &format, &[0x1000, 0, 0, 0, 0]].concat();
        DDS_MAGIC.iter().copied().chain(header.into_iter().flat_map(u32::to_le_bytes)).chain(data.to_vec()).collect()
    }

    #[test]
    fn dds_is_read_compressed_or_not() {
        let red_block = [0x00, 0xf8, 0, 0, 0, 0, 0, 0];
        let compressed = dds_of(3, [4, u32::from_le_bytes(*b"DXT1"), 0, 0, 0, 0, 0], &red_block);
        assert_eq!(Picture::decode("a", &compressed).unwrap().bytes, [255, 0, 0, 255].repeat(9));
        let plain = dds_of(1, [0x41, 0, 32, 0xff_0000, 0xff00, 0xff, 0xff00_0000], &[50, 100, 200, 7]);
        assert_eq!(Picture::decode("a", &plain).unwrap().bytes, [200, 100, 50, 7]);
        assert_refused(Picture::decode("a.dds", &compressed[..130]), "a.dds: the image is damaged");
    }

    #[test]
    fn an_image_that_is_cut_short_is_refused() {
        let noise = RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y * 37) as u8, (x * 91) as u8, (y * y) as u8]));
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP, ImageFormat::Bmp, ImageFormat::Tga] {
            let whole = encoded(noise.clone(), format);
            assert_refused(Picture::decode("fur.tga", &whole[..whole.len() * 2 / 3]), "fur.tga: the image is damaged");
        }
        assert_refused(Picture::decode("fur.png", b"<html>"), "not a PNG");
    }

    #[test]
    fn a_huge_image_is_refused_by_its_header() {
        for side in [10_000_u16, 60_000] {
            let mut tga = encoded(orange(), ImageFormat::Tga);
            tga[12..16].copy_from_slice(&side.to_le_bytes().repeat(2));
            assert_refused(Picture::decode("a.tga", &tga), "over the limit");
        }
    }
}
