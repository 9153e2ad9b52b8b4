//! The game's rules for a SKAN model.

use rayon::prelude::*;

use super::{about, bounded};
use crate::payload::limits::{
    CLIP_NAME_BYTES, CLIP_SECONDS, CLIPS, FRAMES, SECTION_INDICES, SECTIONS, SKAN_BYTES, VERTICES,
};
use crate::payload::skan::{Clip, Sample, Section, Skan};

const LARGEST_NUMBER: f32 = 1e8;

pub fn faults(skan: &Skan) -> Vec<String> {
    let mut faults = Vec::new();
    let (bytes, sections, vertices) = (skan.byte_count(), skan.sections.len(), skan.vertex_count());
    need!(faults, bytes <= SKAN_BYTES, "{bytes} bytes; the limit is {SKAN_BYTES} (32 MiB)");
    need!(faults, (1..=SECTIONS).contains(&sections), "{sections} sections; the game needs 1 to {SECTIONS}");
    need!(faults, vertices <= VERTICES, "{vertices} vertices; the limit is {VERTICES}");
    let clips = skan.clips();
    need!(faults, (1..=CLIPS).contains(&clips.len()), "{} clips; the game needs 1 to {CLIPS}", clips.len());
    for (i, Clip { name, .. }) in clips.iter().enumerate() {
        need!(
            faults,
            is_clip_name(name),
            "clip `{name}`: a name must match [a-z][a-z0-9_]* within {CLIP_NAME_BYTES} letters"
        );
        need!(faults, clips[..i].iter().all(|other| other.name != *name), "clip `{name}`: the name is repeated");
    }
    for (i, section) in skan.sections.iter().enumerate() {
        let mut lines = mesh(section);
        let same_names = section.clips.iter().map(|clip| &clip.name).eq(clips.iter().map(|clip| &clip.name));
        need!(lines, same_names, "its clips are not those of section 1");
        lines.par_extend(section.clips.par_iter().flat_map_iter(|one| clip(one, section.rest.len())));
        faults.extend(about(&format!("section {}", i + 1), lines));
    }
    faults
}

fn is_clip_name(name: &str) -> bool {
    name.len() <= CLIP_NAME_BYTES
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

fn mesh(section: &Section) -> Vec<String> {
    let mut faults = Vec::new();
    let (vertices, indices) = (section.rest.len(), 3 * section.triangles.len());
    need!(faults, vertices >= 3, "{vertices} vertices; the game needs 3 or more");
    need!(faults, (3..=SECTION_INDICES).contains(&indices), "{indices} indices; the game needs 3 to {SECTION_INDICES}");
    need!(faults, section.uvs.len() == vertices, "{} UVs for {vertices} vertices", section.uvs.len());
    if let Some(index) = section.triangles.as_flattened().iter().find(|&&index| index as usize >= vertices) {
        faults.push(format!("index {index} is beyond its {vertices} vertices"));
    }
    let is_bounded = is_bounded(&section.rest) && bounded(section.uvs.iter().flatten(), LARGEST_NUMBER);
    need!(faults, is_bounded, "the rest pose has a number that is not finite and under 1e8");
    faults
}

fn clip(Clip { name, seconds, frames, .. }: &Clip, vertices: usize) -> Vec<String> {
    let (mut faults, count) = (Vec::new(), frames.len());
    need!(
        faults,
        *seconds > 0.0 && *seconds <= CLIP_SECONDS,
        "{seconds} s; the game needs over 0 and at most {CLIP_SECONDS}"
    );
    need!(faults, (2..=FRAMES).contains(&count), "{count} frames; the game needs 2 to {FRAMES}");
    need!(faults, frames.iter().all(|frame| frame.len() == vertices), "a frame does not have {vertices} samples");
    if let Some(frame) = frames.iter().position(|frame| !is_bounded(frame)) {
        faults.push(format!("frame {} has a number that is not finite and under 1e8", frame + 1));
    }
    about(&format!("clip `{name}`"), faults)
}

/// It has no early exit, so that the compiler can vectorise it: every sample of every conversion passes through.
fn is_bounded(samples: &[Sample]) -> bool {
    samples.iter().fold(true, |all, Sample { position: p, normal: n }| {
        [p.x, p.y, p.z, n.x, n.y, n.z].iter().fold(all, |all, number| all & (number.abs() < LARGEST_NUMBER))
    })
}
