//! The game's rules for an aim rig.

use std::collections::BTreeSet;

use super::about;
use crate::payload::limits::{AIM_DEGREES, AIM_GROUPS, AIM_VERTICES};
use crate::payload::rigs::{AimGroup, AimRig, OneBased};
use crate::payload::skan::{Sample, Section, Skan};

/// The game cannot make a direction of a shorter vector.
const SHORTEST_AXIS: f32 = 1e-5;

pub fn faults(rig: &AimRig, skan: &Skan) -> Vec<String> {
    let (mut faults, groups) = (Vec::new(), rig.groups.len());
    need!(
        faults,
        rig.format == AimRig::FORMAT && rig.version == 1,
        "the game needs format `{}`, version 1",
        AimRig::FORMAT
    );
    need!(faults, (1..=AIM_GROUPS).contains(&groups), "{groups} groups; the game needs 1 to {AIM_GROUPS}");
    let mut taken = BTreeSet::new();
    for (i, group) in rig.groups.iter().enumerate() {
        let (mut lines, count) = (Vec::new(), group.vertices.len());
        need!(lines, count >= 4, "{count} vertices; the game needs 4 or more");
        let repeats = group.vertices.iter().filter(|&&vertex| !taken.insert((group.section, vertex))).count();
        need!(lines, repeats == 0, "{repeats} of its vertices are listed twice, or in another group too");
        for (key, limit) in [("yaw_limit", group.yaw_limit), ("pitch_limit", group.pitch_limit)] {
            need!(
                lines,
                limit > 0.0 && limit <= AIM_DEGREES,
                "{key} is {limit}; the game needs over 0 and at most {AIM_DEGREES}"
            );
        }
        for (key, [from, to]) in [("x_pair", group.x_pair), ("z_pair", group.z_pair)] {
            let are_members = from != to && group.vertices.contains(&from) && group.vertices.contains(&to);
            need!(lines, are_members, "{key} is not two distinct vertices of the group");
        }
        match skan.sections.get(group.section.index()) {
            Some(section) => lines.extend(against_section(group, section)),
            None => lines.push(format!("section {} is not one of 1 to {}", group.section.0, skan.sections.len())),
        }
        faults.extend(about(&format!("group {}", i + 1), lines));
    }
    need!(faults, taken.len() <= AIM_VERTICES, "{} vertices; the limit is {AIM_VERTICES}", taken.len());
    faults
}

fn against_section(group: &AimGroup, section: &Section) -> Vec<String> {
    let (mut faults, count) = (Vec::new(), section.rest.len());
    if let Some(vertex) = group.vertices.iter().find(|vertex| vertex.index() >= count) {
        faults.push(format!("vertex {} is not one of 1 to {count}", vertex.0));
    }
    let problem = "x_pair and z_pair are parallel, or one has no length";
    if has_axes(group, &section.rest) == Some(false) {
        faults.push(format!("{problem}, in the rest pose"));
        return faults;
    }
    for clip in &section.clips {
        if let Some(frame) = clip.frames.iter().position(|frame| has_axes(group, frame) == Some(false)) {
            faults.push(format!("clip `{}`: {problem}, in frame {}", clip.name, frame + 1));
        }
    }
    faults
}

/// `None` when a pair is out of range.
fn has_axes(group: &AimGroup, pose: &[Sample]) -> Option<bool> {
    let axis = |[from, to]: [OneBased; 2]| Some(pose.get(to.index())?.position - pose.get(from.index())?.position);
    let (x, z) = (axis(group.x_pair)?, axis(group.z_pair)?);
    Some([x, z, x.normalize().cross(&z.normalize())].iter().all(|vector| vector.norm() > SHORTEST_AXIS))
}
