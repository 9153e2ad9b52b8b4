//! What a payload holds, and how much of the game's limits it uses.

use super::table::table;
use crate::math::Bounds;
use crate::payload::skan::{Clip, Section};
use crate::payload::{Payload, limits};

pub fn describe(payload: &Payload) -> String {
    [summary(payload), sections(payload), clips(payload), budgets(payload)].join("\n\n")
}

fn summary(payload: &Payload) -> String {
    let shown = payload.skan.sections.iter().enumerate().filter(|(index, _)| !payload.is_hidden(*index));
    let size = Bounds::of(shown.flat_map(|(_, section)| &section.rest).map(|sample| sample.position)).size();
    let facts = [
        ("name", Some(payload.name.clone())),
        ("size", Some(format!("{:.1} cm long, {:.1} cm wide, {:.1} cm high", size.x, size.y, size.z))),
        ("in a pipeline", payload.height_key()),
        ("ground rig", payload.ground.as_ref().map(|rig| format!("legs of {:.1} cm", rig.leg_height_cm))),
        ("aim groups", payload.aim.as_ref().map(|rig| rig.groups.len().to_string())),
        ("snow coats", (!payload.coats.is_empty()).then(|| payload.coats.len().to_string())),
        ("made by", payload.record.as_ref().map(|record| format!("foxconv {}", record.foxconv))),
    ];
    table("Payload", ["", ""], facts.into_iter().filter_map(|(key, value)| Some([key.into(), value?])))
}

fn sections(payload: &Payload) -> String {
    let row = |(index, section): (usize, &Section)| {
        let texture = payload.textures.get(index).map(|file| file.name.clone()).unwrap_or_default();
        let seen = if payload.is_hidden(index) { "hidden" } else { "shown" };
        let [number, vertices, triangles] =
            [index + 1, section.rest.len(), section.triangles.len()].map(|n| n.to_string());
        [number, texture, vertices, triangles, seen.into()]
    };
    let headings = [">section", "texture", ">vertices", ">triangles", "in game"];
    table("Sections", headings, payload.skan.sections.iter().enumerate().map(row))
}

fn clips(payload: &Payload) -> String {
    let row = |clip: &Clip| {
        let record = payload.record.as_ref().and_then(|record| record.clips.get(&clip.name));
        let takes: Vec<String> = record.iter().flat_map(|record| &record.takes).map(usize::to_string).collect();
        [
            clip.name.clone(),
            format!("{:.3}", clip.seconds),
            clip.frames.len().to_string(),
            if clip.looping { "loop" } else { "once" }.into(),
            payload.stride(&clip.name).map_or(String::new(), |stride| format!("{stride:.1}")),
            record.map_or(String::new(), |record| format!("{:.2}", record.error_cm)),
            takes.join(", "),
        ]
    };
    let headings = ["clip", ">seconds", ">frames", "plays", ">stride cm", ">error cm", "takes"];
    table("Clips", headings, payload.skan.clips().iter().map(row))
}

fn budgets(payload: &Payload) -> String {
    let skan = &payload.skan;
    let indices = skan.sections.iter().map(|section| section.triangles.len() * 3).max();
    let budgets = [
        ("model bytes", Some(skan.byte_count()), limits::SKAN_BYTES),
        ("vertices", Some(skan.vertex_count()), limits::VERTICES),
        ("sections", Some(skan.sections.len()), limits::SECTIONS),
        ("indices in a section", indices, limits::SECTION_INDICES),
        ("clips", Some(skan.clips().len()), limits::CLIPS),
        ("frames in a clip", skan.clips().iter().map(|clip| clip.frames.len()).max(), limits::FRAMES),
        ("ground rig bytes", payload.ground.as_ref().map(|rig| rig.to_json().len()), limits::GROUND_RIG_BYTES),
        ("aim rig bytes", payload.aim.as_ref().map(|rig| rig.to_json().len()), limits::AIM_RIG_BYTES),
    ];
    let row = |(what, used, limit): (&str, Option<usize>, usize)| {
        used.map(|used| {
            [what.into(), used.to_string(), limit.to_string(), format!("{}%", (used * 100 + limit / 2) / limit)]
        })
    };
    table("Budgets", ["budget", ">used", ">limit", ">share"], budgets.into_iter().filter_map(row))
}

#[cfg(test)]
mod tests {
    #[test]
    fn sections_clips_and_budgets_are_listed() {
        let text = super::describe(&crate::payload::specimen::payload());
        let rows: Vec<String> =
            text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
        for row in ["3 snow.png 4 4 hidden", "walk 1.000 2 loop 30.0", "sections 3 8 38%"] {
            assert!(rows.iter().any(|other| other == row), "{row}:\n{text}");
        }
    }
}
