//! Our own rules. The game loads a payload that breaks them, but it looks wrong.

use rayon::prelude::*;

use super::about;
use crate::math::{Vec3, area_vector};
use crate::payload::names;
use crate::payload::rigs::{GroundRig, Paw};
use crate::payload::skan::{Clip, Sample, Section, Skan};

/// Smooth normals lean past a few thin faces in any real mesh.
const BACKWARD_SHARE: f64 = 0.03;
const NORMAL_SLACK: f32 = 1e-3;
const GROUND_SLACK_CM: f32 = 1e-3;
const OFFSET_SLACK_CM: f32 = 0.01;
/// In leg heights.
const HOVER: f32 = 0.03;

pub fn faults(name: &str, skan: &Skan, ground: Option<&GroundRig>) -> Vec<String> {
    let mut faults = Vec::new();
    for (i, section) in skan.sections.iter().enumerate() {
        let mut lines = Vec::from_iter(winding(section));
        lines.par_extend(section.clips.par_iter().zip(skan.clips()).flat_map_iter(|(clip, first)| {
            about(&format!("clip `{}`", clip.name), samples(clip, first, ground.is_some()))
        }));
        faults.extend(about(&format!("{}: section {}", names::of(name, names::MODEL), i + 1), lines));
    }
    if let Some(rig) = ground
        && let Some(section) = skan.sections.get(rig.section.index())
    {
        for (i, paw) in rig.paws.iter().enumerate() {
            let place = format!("{}: paw {}", names::of(name, names::GROUND_RIG), i + 1);
            faults.extend(about(&place, stance(paw, rig.leg_height_cm, &section.rest)));
        }
    }
    faults
}

fn winding(section: &Section) -> Option<String> {
    let (mut backward, mut total) = (0.0, 0.0);
    for triangle in &section.triangles {
        let [a, b, c] = triangle.map(|index| section.rest.get(index as usize));
        let [a, b, c] = [a?, b?, c?];
        let facing = area_vector([a.position, b.position, c.position]).dot(&(a.normal + b.normal + c.normal));
        backward += f64::from(facing.max(0.0));
        total += f64::from(facing.abs());
    }
    if total == 0.0 {
        return Some("its faces have no area, or no normals".into());
    }
    let percent = 100.0 * backward / total;
    (backward >= BACKWARD_SHARE * total)
        .then(|| format!("{percent:.0}% of its area is not wound clockwise, and is drawn inside out; the limit is 3%"))
}

fn samples(clip: &Clip, first: &Clip, has_ground_rig: bool) -> Vec<String> {
    let mut faults = Vec::new();
    let timing = |clip: &Clip| (clip.seconds.to_bits(), clip.looping, clip.frames.len());
    need!(faults, timing(clip) == timing(first), "its duration, loop flag or frame count differs from section 1's");
    let (shortest, longest) = (1.0 - NORMAL_SLACK, 1.0 + NORMAL_SLACK);
    let (mut all_unit, mut all_above) = (true, true);
    for frame in &clip.frames {
        for Sample { position, normal: n } in frame {
            let square = n.x * n.x + n.y * n.y + n.z * n.z;
            all_unit &= (square > shortest * shortest) & (square < longest * longest);
            all_above &= position.z >= -GROUND_SLACK_CM;
        }
    }
    need!(faults, all_unit, "its normals are not of unit length, within {NORMAL_SLACK}");
    let lowest = || clip.frames.iter().flatten().map(|sample| sample.position.z).fold(0.0, f32::min);
    need!(faults, all_above || !has_ground_rig, "it sinks to Z = {} cm; with a ground rig the limit is 0", lowest());
    faults
}

fn stance(paw: &Paw, leg_height_cm: f32, rest: &[Sample]) -> Vec<String> {
    let mut faults = Vec::new();
    let (z, limit) = (paw.rest[2], HOVER * leg_height_cm);
    need!(faults, z.abs() < limit, "it rests at Z = {z}; the limit is {limit:.2} cm from the ground");
    if let Some(centre) = paw.sole_centre(rest) {
        let matches = paw.vertices.iter().all(|row| {
            let error = |sample: &Sample| (sample.position - centre - Vec3::from(row.offset)).amax();
            rest.get(row.vertex.index()).is_none_or(|sample| error(sample) < OFFSET_SLACK_CM)
        });
        need!(
            faults,
            matches,
            "its offsets are not the rest pose minus the sole's centre, within {OFFSET_SLACK_CM} cm"
        );
    }
    faults
}
