//! The game's rules for textures and snow coats.

use crate::payload::limits::{COATS, TEXTURE_SIDE};
use crate::payload::skan::Skan;

/// The signature, then the length and type of the chunk that always comes first.
const PNG_START: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";

pub fn counts(skan: &Skan, textures: usize, coats: usize) -> Vec<String> {
    let (mut faults, sections) = (Vec::new(), skan.sections.len());
    need!(faults, textures == sections, "{textures} textures for {sections} sections; the game needs one each");
    if coats > 0 {
        need!(faults, (2..=COATS).contains(&coats), "{coats} snow coats; the game needs 2 to {COATS}");
        need!(faults, sections >= 3, "snow coats with {sections} sections; the game needs 3 or more");
    }
    faults
}

pub fn header(png: &[u8]) -> Vec<String> {
    let Some(&[w0, w1, w2, w3, h0, h1, h2, h3, depth, colour]) =
        png.strip_prefix(PNG_START).and_then(<[u8]>::first_chunk)
    else {
        return vec!["not a PNG".into()];
    };
    let (width, height) = (u32::from_be_bytes([w0, w1, w2, w3]), u32::from_be_bytes([h0, h1, h2, h3]));
    let mut faults = Vec::new();
    let fits = width == height && width.is_power_of_two() && width <= TEXTURE_SIDE;
    need!(faults, fits, "{width} x {height}; the game needs a square power of two up to {TEXTURE_SIDE}");
    let kind = match colour {
        0 | 4 => "grey",
        2 => "RGB",
        3 => "palette",
        6 => "RGBA",
        _ => "unknown",
    };
    need!(faults, depth == 8 && matches!(colour, 2 | 6), "{depth}-bit {kind} pixels; the game needs 8-bit RGB or RGBA");
    faults
}
