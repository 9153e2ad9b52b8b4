//! A payload as the page's script reads it, packed to about a fifth of its size. `animal.js` unpacks it.

use base64::prelude::{BASE64_STANDARD, Engine};
use image::codecs::jpeg::JpegEncoder;
use libdeflater::{CompressionLvl, Compressor};
use rayon::prelude::*;
use serde::Serialize;

use super::skeleton::{self, Skeleton};
use crate::diagnostics::Result;
use crate::math::Bounds;
use crate::payload::record::Record;
use crate::payload::rigs::{AimRig, GroundRig};
use crate::payload::skan::{Clip, Sample, Section};
use crate::payload::{File, Payload, check, limits};
use crate::preview::cure::{self, Cure};

/// The steps in a section's longest side, over all its clips: 0.1 mm each for an animal of 160 cm.
const POSITION_STEPS: f32 = 16_000.0;
const NORMAL_STEPS: f32 = 127.0;
/// A larger coat is shown as a JPEG. Sixteen grainy PNGs would be most of the page.
const LARGEST_EXACT_COAT: usize = 64 << 10;

#[derive(Serialize)]
pub struct Data<'a> {
    name: &'a str,
    sections: Vec<SectionData>,
    coats: Vec<String>,
    ground: Option<&'a GroundRig>,
    skeleton: Option<Skeleton>,
    aim: Option<&'a AimRig>,
    record: Option<&'a Record>,
    /// One for each of the record's warnings.
    cures: Vec<Cure>,
    budgets: Vec<Budget>,
    blemishes: Vec<String>,
    credits: Option<&'a str>,
}

#[derive(Serialize)]
struct SectionData {
    /// A data URL. A hidden section has none.
    texture: Option<String>,
    /// Two numbers a vertex.
    uvs: Vec<f32>,
    indices: Vec<u32>,
    /// A position is `origin` plus `step` times its packed value.
    origin: [f32; 3],
    step: f32,
    /// The rest pose, as one frame.
    rest: String,
    clips: Vec<ClipData>,
}

#[derive(Serialize)]
struct ClipData {
    name: String,
    seconds: f32,
    looping: bool,
    frames: usize,
    /// See `pack`.
    samples: String,
}

#[derive(Serialize)]
struct Budget {
    label: &'static str,
    used: usize,
    limit: usize,
    is_bytes: bool,
}

pub fn of(payload: &Payload) -> Result<Data<'_>> {
    let sections = payload.skan.sections.par_iter().zip(&payload.textures).enumerate();
    let record = payload.record.as_ref();
    Ok(Data {
        name: &payload.name,
        sections: sections
            .map(|(i, (one, texture))| section(one, (!payload.is_hidden(i)).then_some(texture)))
            .collect::<Result<_>>()?,
        coats: payload.coats.par_iter().map(coat).collect::<Result<_>>()?,
        ground: payload.ground.as_ref(),
        skeleton: skeleton::of(payload),
        aim: payload.aim.as_ref(),
        record,
        cures: record.iter().flat_map(|record| record.warnings.iter().map(cure::of)).collect(),
        budgets: budgets(payload),
        blemishes: check::blemishes(payload),
        credits: payload.credits.as_deref(),
    })
}

fn section(section: &Section, texture: Option<&File>) -> Result<SectionData> {
    let poses = section.clips.iter().flat_map(|clip| &clip.frames).chain([&section.rest]);
    let bounds = Bounds::of(poses.flatten().map(|sample| sample.position));
    let step = bounds.size().max().max(1e-6) / POSITION_STEPS;
    let quantise = |sample: &Sample| {
        let (p, n) = ((sample.position - bounds.low) / step, sample.normal * NORMAL_STEPS);
        [p.x, p.y, p.z, n.x, n.y, n.z].map(|value| (value + 0.5f32.copysign(value)) as i16)
    };
    let clip = |clip: &Clip| ClipData {
        name: clip.name.clone(),
        seconds: clip.seconds,
        looping: clip.looping,
        frames: clip.frames.len(),
        samples: pack(&Vec::from_iter(clip.frames.iter().flatten().map(quantise)), section.rest.len()),
    };
    Ok(SectionData {
        // Decoding names a damaged PNG now, rather than in the browser.
        texture: texture.map(|file| file.pixels().map(|_| data_url("png", &file.bytes))).transpose()?,
        uvs: section.uvs.iter().flatten().copied().collect(),
        indices: section.triangles.concat(),
        origin: bounds.low.into(),
        step,
        rest: pack(&Vec::from_iter(section.rest.iter().map(quantise)), section.rest.len()),
        clips: section.clips.par_iter().map(clip).collect(),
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

fn budgets(payload: &Payload) -> Vec<Budget> {
    let skan = &payload.skan;
    let count = |label, used, limit| Budget { label, used, limit, is_bytes: false };
    let bytes = |label, used, limit| Budget { label, used, limit, is_bytes: true };
    let triangles = skan.sections.iter().map(|section| section.triangles.len()).max().unwrap_or(0);
    let mut budgets = vec![
        bytes("Model", skan.byte_count(), limits::SKAN_BYTES),
        count("Vertices", skan.vertex_count(), limits::VERTICES),
        count("Triangles in a section", triangles, limits::SECTION_INDICES / 3),
        count("Sections", skan.sections.len(), limits::SECTIONS),
        count("Clips", skan.clips().len(), limits::CLIPS),
    ];
    budgets
        .extend(payload.ground.as_ref().map(|rig| bytes("Ground rig", rig.to_json().len(), limits::GROUND_RIG_BYTES)));
    budgets.extend(payload.aim.as_ref().map(|rig| bytes("Aim rig", rig.to_json().len(), limits::AIM_RIG_BYTES)));
    budgets
}
