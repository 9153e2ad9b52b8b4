//! The game's rules for a ground rig.

use std::collections::BTreeSet;

use super::{about, bounded};
use crate::payload::limits::{LEG_HEIGHT_CM, LEG_VERTICES, LIFT_CM, SOLE_TRIANGLES, SOLE_VERTICES, STANCE, STRIDE_CM};
use crate::payload::rigs::{Gait, GroundClip, GroundRig, LegVertex, Paw};
use crate::payload::skan::{Clip, Section, Skan};

const LARGEST_NUMBER: f32 = 1e7;

pub fn faults(rig: &GroundRig, skan: &Skan) -> Vec<String> {
    let mut faults = Vec::new();
    let format = GroundRig::FORMAT;
    need!(faults, rig.format == format && rig.version == 1, "the game needs format `{format}`, version 1");
    let (height, (low, high)) = (rig.leg_height_cm, LEG_HEIGHT_CM);
    need!(
        faults,
        height > low && height < high,
        "leg_height_cm is {height}; the game needs over {low} and under {high}"
    );
    let spacing = rig.paw_spacing.unwrap_or(1.0);
    need!(faults, (0.6..=1.0).contains(&spacing), "paw_spacing is {spacing}; the game needs 0.6 to 1");
    need!(faults, rig.paws.len() == 4, "{} paws; the game needs exactly 4", rig.paws.len());
    let section = skan.sections.get(rig.section.index());
    need!(faults, section.is_some(), "section {} is not one of 1 to {}", rig.section.0, skan.sections.len());

    let mut taken = BTreeSet::new();
    for (i, paw) in rig.paws.iter().enumerate() {
        let mut lines = leg(paw);
        let (x, is_front) = (paw.rest[0], i < 2);
        need!(lines, (x > 0.0) == is_front, "it rests at X = {x}; the game needs X > 0 for paws 1 and 2 only");
        let repeats = paw.vertices.iter().filter(|row| !taken.insert(row.vertex)).count();
        need!(lines, repeats == 0, "{repeats} of its vertices are listed twice, or in another leg too");
        lines.extend(section.into_iter().flat_map(|section| against_section(paw, section)));
        faults.extend(about(&format!("paw {}", i + 1), lines));
    }
    for clip in section.map_or(skan.clips(), |section| &section.clips) {
        faults.extend(about(&format!("clip `{}`", clip.name), timing(rig.clips.get(&clip.name), clip)));
    }
    faults
}

fn leg(paw: &Paw) -> Vec<String> {
    let mut faults = Vec::new();
    need!(faults, paw.vertices.len() <= LEG_VERTICES, "{} vertices; the limit is {LEG_VERTICES}", paw.vertices.len());
    let numbers = paw.vertices.iter().flat_map(|row| row.offset.iter().chain(&row.normal)).chain(&paw.rest);
    need!(faults, bounded(numbers, LARGEST_NUMBER), "it has a number that is not finite and under 1e7");
    let is_weighted = |row: &LegVertex| {
        row.upper >= 0.0 && row.lower >= 0.0 && row.upper + row.lower <= 1.00001 && (0.0..=1.0).contains(&row.paw)
    };
    if let Some(LegVertex { vertex, upper, lower, paw, .. }) = paw.vertices.iter().find(|row| !is_weighted(row)) {
        faults.push(format!(
            "vertex {} has weights {upper}, {lower} and {paw}; none may be negative, nor upper + lower or paw over 1",
            vertex.0
        ));
    }
    let members: BTreeSet<_> = paw.vertices.iter().map(|row| &row.vertex).collect();
    let corners: BTreeSet<_> = paw.triangles.as_flattened().iter().collect();
    let (sole, triangles) = (paw.sole.len(), paw.triangles.len());
    need!(faults, (3..=SOLE_VERTICES).contains(&sole), "{sole} sole vertices; the game needs 3 to {SOLE_VERTICES}");
    need!(faults, paw.sole.iter().all(|vertex| members.contains(vertex)), "its sole has a vertex from outside the leg");
    need!(
        faults,
        (1..=SOLE_TRIANGLES).contains(&triangles),
        "{triangles} sole triangles; the game needs 1 to {SOLE_TRIANGLES}"
    );
    need!(
        faults,
        corners.len() <= SOLE_VERTICES,
        "its triangles use {} vertices; the limit is {SOLE_VERTICES}",
        corners.len()
    );
    need!(faults, corners.is_subset(&members), "its triangles use a vertex from outside the leg");
    faults
}

fn against_section(paw: &Paw, section: &Section) -> Vec<String> {
    let (mut faults, count) = (Vec::new(), section.rest.len());
    if let Some(row) = paw.vertices.iter().find(|row| row.vertex.index() >= count) {
        faults.push(format!("vertex {} is not one of 1 to {count}", row.vertex.0));
    }
    for Clip { name, frames, .. } in &section.clips {
        let anchors = paw.frames.get(name).map_or(&[][..], Vec::as_slice);
        need!(
            faults,
            anchors.len() == frames.len(),
            "clip `{name}`: {} anchors for {} frames",
            anchors.len(),
            frames.len()
        );
        need!(
            faults,
            bounded(anchors.as_flattened(), LARGEST_NUMBER),
            "clip `{name}`: an anchor is not finite and under 1e7"
        );
    }
    faults
}

fn timing(entry: Option<&GroundClip>, clip: &Clip) -> Vec<String> {
    let Some(&GroundClip { duration, looping, gait }) = entry else {
        return vec!["it is in the model but not in `clips`".into()];
    };
    let mut faults = Vec::new();
    need!(faults, (duration - clip.seconds).abs() < 1e-5, "duration is {duration}; the model's is {}", clip.seconds);
    need!(faults, looping == clip.looping, "loop is {looping}; the model's is {}", clip.looping);
    if let Some(Gait { stride, stance, lift, offsets }) = gait {
        let (low, high) = STRIDE_CM;
        need!(
            faults,
            stride > low && stride <= high,
            "stride is {stride}; the game needs over {low} and at most {high}"
        );
        let (low, high) = STANCE;
        need!(faults, (low..=high).contains(&stance), "stance is {stance}; the game needs {low} to {high}");
        need!(faults, (0.0..=LIFT_CM).contains(&lift), "lift is {lift}; the game needs 0 to {LIFT_CM}");
        let in_cycle = offsets.iter().all(|offset| (0.0..1.0).contains(offset));
        need!(faults, in_cycle, "offsets are {offsets:?}; the game needs each from 0 to under 1");
    }
    faults
}
