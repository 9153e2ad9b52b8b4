//! A payload as the page's script reads it, but for its poses and pictures. See `animal.js`.

use serde::Serialize;

use super::skeleton::{self, Skeleton};
use crate::payload::record::Record;
use crate::payload::rigs::{AimRig, GroundRig};
use crate::payload::skan::{Clip, Sample, Section};
use crate::payload::{Payload, check, limits};
use crate::preview::cure::{self, Cure};
use crate::preview::sliding::{self, Remark};

#[derive(Serialize)]
pub struct Data<'a> {
    name: &'a str,
    sections: Vec<SectionData<'a>>,
    coat_count: usize,
    ground: Option<&'a GroundRig>,
    skeleton: Option<Skeleton>,
    aim: Option<&'a AimRig>,
    record: Option<&'a Record>,
    /// One for each of the record's warnings.
    cures: Vec<Cure>,
    noticeable_slide: f32,
    sliding: Option<Remark>,
    budgets: Vec<Budget>,
    blemishes: Vec<String>,
    credits: Option<&'a str>,
}

#[derive(Serialize)]
struct SectionData<'a> {
    is_hidden: bool,
    /// Two numbers a vertex.
    uvs: Vec<f32>,
    indices: &'a [u32],
    clips: Vec<ClipData<'a>>,
}

#[derive(Serialize)]
struct ClipData<'a> {
    name: &'a str,
    seconds: f32,
    looping: bool,
    frames: usize,
}

#[derive(Serialize)]
struct Budget {
    label: &'static str,
    used: usize,
    limit: usize,
    is_bytes: bool,
}

pub fn of(payload: &Payload) -> Data<'_> {
    let record = payload.record.as_ref();
    let sections = payload.skan.sections.iter().enumerate();
    Data {
        name: &payload.name,
        sections: sections.map(|(i, one)| section(one, payload.is_hidden(i))).collect(),
        coat_count: payload.coats.len(),
        ground: payload.ground.as_ref(),
        skeleton: skeleton::of(payload),
        aim: payload.aim.as_ref(),
        record,
        cures: record.iter().flat_map(|record| record.warnings.iter().map(cure::of)).collect(),
        noticeable_slide: sliding::NOTICEABLE,
        sliding: record.and_then(sliding::remark),
        budgets: budgets(payload),
        blemishes: check::blemishes(payload),
        credits: payload.credits.as_deref(),
    }
}

/// The page plays the rest pose as one more clip, the last.
pub fn frames_by_clip(section: &Section) -> Vec<&[Vec<Sample>]> {
    section.clips.iter().map(|clip| &clip.frames[..]).chain([std::slice::from_ref(&section.rest)]).collect()
}

fn section(section: &Section, is_hidden: bool) -> SectionData<'_> {
    SectionData {
        is_hidden,
        uvs: section.uvs.iter().flatten().copied().collect(),
        indices: section.triangles.as_flattened(),
        clips: section.clips.iter().map(clip).collect(),
    }
}

fn clip(clip: &Clip) -> ClipData<'_> {
    ClipData { name: &clip.name, seconds: clip.seconds, looping: clip.looping, frames: clip.frames.len() }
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
