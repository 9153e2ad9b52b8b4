//! A payload's poses and pictures for a page on disk, in about a fifth of their size. `unpack.js` reads them.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use libdeflater::{CompressionLvl, Compressor};
use rayon::prelude::*;
use serde::Serialize;

use crate::diagnostics::Result;
use crate::math::Bounds;
use crate::payload::skan::{Sample, Section};
use crate::payload::{File, Payload};

/// The steps in a section's longest side, over all its clips: 0.1 mm each for an animal of 160 cm.
const POSITION_STEPS: f32 = 16_000.0;
const NORMAL_STEPS: f32 = 127.0;
/// A larger coat is shown as a JPEG. Sixteen grainy PNGs would be most of the page.
const LARGEST_EXACT_COAT: usize = 64 << 10;

#[derive(Serialize)]
pub struct Packed {
    sections: Vec<PackedSection>,
    /// Data URLs.
    coats: Vec<String>,
}

#[derive(Serialize)]
struct PackedSection {
    /// A data URL. A hidden section has none.
    texture: Option<String>,
    /// A position is `origin` plus `step` times its packed value.
    origin: [f32; 3],
    step: f32,
    /// See `pack`. The rest pose comes last, as one frame.
    clips: Vec<String>,
}

pub fn of(payload: &Payload) -> Result<Packed> {
    let sections = payload.skan.sections.par_iter().zip(&payload.textures).enumerate();
    Ok(Packed {
        sections: sections
            .map(|(i, (one, texture))| section(one, (!payload.is_hidden(i)).then_some(texture)))
            .collect::<Result<_>>()?,
        coats: payload.coats.par_iter().map(coat).collect::<Result<_>>()?,
    })
}

fn section(section: &Section, texture: Option<&File>) -> Result<PackedSection> {
    let clips = super::data::frames_by_clip(section);
    let bounds = Bounds::of(clips.iter().copied().flatten().flatten().map(|sample| sample.position));
    let step = bounds.size().max().max(1e-6) / POSITION_STEPS;
    let quantise = |sample: &Sample| {
        let (p, n) = ((sample.position - bounds.low) / step, sample.normal * NORMAL_STEPS);
        [p.x, p.y, p.z, n.x, n.y, n.z].map(|value| (value + 0.5f32.copysign(value)) as i16)
    };
    let clip =
        |frames: &[Vec<Sample>]| pack(&Vec::from_iter(frames.iter().flatten().map(quantise)), section.rest.len());
    Ok(PackedSection {
        // Decoding names a damaged PNG now, rather than in the browser.
        texture: texture.map(|file| file.pixels().map(|_| data_url("png", &file.bytes))).transpose()?,
        origin: bounds.low.into(),
        step,
        clips: clips.into_par_iter().map(clip).collect(),
    })
}

/// Base64 of zlib of twelve planes: the low bytes and then the high bytes of each of a sample's six numbers.
/// A number is stored as its change since the frame before, plus 128, so that small changes have no high byte.
fn pack(samples: &[[i16; 6]], vertices: usize) -> String {
    let mut planes = vec![0; 12 * samples.len()];
    for (channel, planes) in planes.chunks_mut(2 * samples.len()).enumerate() {
        let (low, high) = planes.split_at_mut(samples.len());
        for (i, sample) in samples.iter().enumerate() {
            let before = i.checked_sub(vertices).map_or(0, |earlier| samples[earlier][channel]);
            [low[i], high[i]] = sample[channel].wrapping_sub(before).wrapping_add(128).to_le_bytes();
        }
    }
    let mut compressor = Compressor::new(CompressionLvl::default());
    let mut packed = vec![0; compressor.zlib_compress_bound(planes.len())];
    let length = compressor.zlib_compress(&planes, &mut packed).expect("the buffer has the worst case's size");
    BASE64_STANDARD.encode(&packed[..length])
}

fn coat(file: &File) -> Result<String> {
    let pixels = file.pixels()?;
    if file.bytes.len() <= LARGEST_EXACT_COAT {
        return Ok(data_url("png", &file.bytes));
    }
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 88).encode_image(&pixels).expect("a coat is a small RGB image");
    Ok(data_url("jpeg", &jpeg))
}

fn data_url(format: &str, bytes: &[u8]) -> String {
    format!("data:image/{format};base64,{}", BASE64_STANDARD.encode(bytes))
}
