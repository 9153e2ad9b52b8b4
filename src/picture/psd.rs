//! The flattened picture that a Photoshop file keeps after its layers.
//!
//! zune-psd refuses extra channels and packed 16-bit files, and mixes up the channels of an unpacked file. A PSD stores
//! its channels one after another, so the decoder is asked for them as one tall grey image of bytes, which it reads well.

use std::io::Cursor;

use zune_core::options::DecoderOptions;
use zune_psd::PSDDecoder;

use super::Picture;
use super::decode::{check_size, damaged};
use crate::contain::contain;
use crate::diagnostics::{Error, Result};

pub const MAGIC: &[u8] = b"8BPS";
const HEADER_BYTES: usize = 26;
/// The magic, the version and a gap, which come before the fields of `Header`.
const PREAMBLE_BYTES: usize = 12;
const GREY: u16 = 1;
const RGB: u16 = 3;
/// Masks are unpacked along with the colours. This is twice what the largest RGBA image takes.
const MOST_BYTES: u64 = 512 << 20;

struct Header {
    channels: u16,
    height: u32,
    width: u32,
    bits: u16,
    mode: u16,
}

impl Header {
    fn read(bytes: &[u8; HEADER_BYTES]) -> Self {
        let short = |at: usize| u16::from_be_bytes([bytes[at], bytes[at + 1]]);
        let long = |at: usize| u32::from(short(at)) << 16 | u32::from(short(at + 2));
        Self { channels: short(12), height: long(14), width: long(18), bits: short(22), mode: short(24) }
    }

    fn to_bytes(&self) -> Vec<u8> {
        let [channels, bits, mode] = [self.channels, self.bits, self.mode].map(u16::to_be_bytes);
        [&channels[..], &self.height.to_be_bytes(), &self.width.to_be_bytes(), &bits, &mode].concat()
    }
}

pub fn decode(bytes: &[u8]) -> Result<Picture> {
    let header = Header::read(bytes.first_chunk().ok_or_else(|| damaged("it ends early".into()))?);
    let Header { channels, height, width, bits, mode } = header;
    check_size(width, height)?;
    let sample_bytes = u32::from(bits / 8);
    let planes =
        Header { channels: 1, height: height * u32::from(channels), width: width * sample_bytes, bits: 8, mode: GREY };
    let wanted: &[usize] = match (mode, channels) {
        (GREY, 1..) => &[0, 0, 0],
        (RGB, 3) => &[0, 1, 2],
        (RGB, 4..) => &[0, 1, 2, 3],
        _ => &[],
    };
    if wanted.is_empty() || !matches!(bits, 8 | 16) || u64::from(planes.height) * u64::from(planes.width) > MOST_BYTES {
        let cause = "it is a Photoshop file, but not plain RGB or grey with 8 or 16 bits";
        return Err(Error::new(cause, "save it as PNG under the same name, beside the original"));
    }
    let samples = unpack(bytes, &planes)?;
    let pixels = width as usize * height as usize;
    let mut interleaved = Vec::with_capacity(pixels * wanted.len());
    for pixel in 0..pixels {
        // The first byte of a 16-bit sample is its high one.
        interleaved.extend(wanted.iter().map(|channel| samples[(channel * pixels + pixel) * sample_bytes as usize]));
    }
    Ok(Picture { width, height, channels: wanted.len(), bytes: interleaved })
}

/// The image data of `file`, read as if it had the header `planes`.
fn unpack(file: &[u8], planes: &Header) -> Result<Vec<u8>> {
    // The decoder reads zeros beyond the end without a word. Only a file that is cut short gets to this spare byte.
    let spare = [0];
    let edited = [&file[..PREAMBLE_BYTES], &planes.to_bytes(), &file[HEADER_BYTES..], &spare].concat();
    let mut cursor = Cursor::new(edited);
    let options = DecoderOptions::default().set_max_width(planes.width as usize).set_max_height(planes.height as usize);
    let samples = contain(|| {
        let decoded = PSDDecoder::new_with_options(&mut cursor, options).decode_raw();
        decoded.map_err(|error| format!("{error:?}").trim().to_owned())
    });
    if cursor.position() > file.len() as u64 {
        return Err(damaged("it ends early".into()));
    }
    samples.map_err(damaged)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::testing::assert_refused;

    /// Two pixels wide and one high. Each row is a channel.
    fn psd(mode: u16, bits: u16, rows: &[&[u8]], is_packed: bool) -> Vec<u8> {
        let header = Header { channels: rows.len() as u16, height: 1, width: 2, bits, mode };
        let mut file = [MAGIC, &[0, 1], &[0; 6], &header.to_bytes(), &[0; 12], &[0, is_packed.into()]].concat();
        if is_packed {
            file.extend(rows.iter().flat_map(|row| [0, row.len() as u8 + 1]));
        }
        for row in rows {
            file.extend(is_packed.then_some(row.len() as u8 - 1));
            file.extend(*row);
        }
        file
    }

    #[test]
    fn channels_are_interleaved_however_they_are_stored() {
        for is_packed in [false, true] {
            let pixels = |mode, bits, rows: &[&[u8]]| decode(&psd(mode, bits, rows, is_packed)).unwrap().bytes;
            assert_eq!(pixels(RGB, 8, &[&[1, 4], &[2, 5], &[3, 6]]), [1, 2, 3, 4, 5, 6]);
            assert_eq!(pixels(RGB, 8, &[&[1, 5], &[2, 6], &[3, 7], &[4, 8], &[9, 9]]), [1, 2, 3, 4, 5, 6, 7, 8]);
            assert_eq!(pixels(GREY, 16, &[&[7, 200, 9, 100]]), [7, 7, 7, 9, 9, 9]);
        }
    }

    #[test]
    fn what_cannot_be_read_is_refused() {
        let rows: [&[u8]; 4] = [&[1, 4], &[2, 5], &[3, 6], &[7, 8]];
        for is_packed in [false, true] {
            let whole = psd(RGB, 8, &rows, is_packed);
            (0..whole.len()).for_each(|length| assert_refused(decode(&whole[..length]), "damaged"));
        }
        assert_refused(decode(&psd(4, 8, &rows, false)), "save it as PNG");
    }
}
