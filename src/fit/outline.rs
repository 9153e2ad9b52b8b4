//! Divides the whole mesh into sections: those that the pipeline declares, or a coat and the eyeballs.

use super::draft::Outline;
use super::{Inputs, Settings, Snowfall};
use crate::anatomy::eyes::{Ball, fit_ball};
use crate::diagnostics::{Error, Result};
use crate::math::{Triangle, Vec3};
use crate::payload::{limits, names};
use crate::pipeline::is_legal_word;

/// Eyes are a few centimetres across.
const EYE_TEXTURE_SIDE: u32 = 128;

pub struct Eyes {
    pub section: usize,
    /// Left, then right.
    pub balls: [Ball; 2],
    pub markers: bool,
}

pub fn outlines(inputs: &Inputs, snowfall: Option<Snowfall>) -> Result<(Vec<Outline>, Option<Eyes>)> {
    let (animal, settings, keys) = (inputs.animal, &inputs.settings, inputs.settings.eyes);
    let outline = |name: &str, belongs: &dyn Fn(Triangle) -> bool| Outline {
        name: name.into(),
        triangles: animal.mesh.triangles.iter().copied().filter(|&triangle| belongs(triangle)).collect(),
        side: settings.texture.size,
        rebake: None,
        snowfall: None,
    };
    let part_sections = &inputs.landmarks.part_sections;
    let mut outlines = Vec::new();
    for (i, section) in settings.sections.iter().enumerate() {
        let mut declared =
            outline(&section.name, &|triangle| part_sections[animal.mesh.part_of(triangle).0] == Some(i));
        check(settings, i, &declared)?;
        if section.texture.is_some() {
            (declared.side, declared.rebake) = (declared.side.or(Some(limits::TEXTURE_SIDE)), Some(false));
        }
        outlines.push(declared);
    }
    let mut eyes = None;
    if let Some(name) = keys.section.as_ref().filter(|_| keys.enabled) {
        let known = || settings.sections.iter().map(|section| section.name.as_str());
        let section = known()
            .position(|known| known == name)
            .ok_or_else(|| Error::unknown("section", name, known()).at_key("eyes.section"))?;
        let balls = declared_balls(&outlines[section], &animal.positions)?;
        eyes = Some(Eyes { section, balls, markers: keys.markers.unwrap_or(false) });
    }
    if outlines.is_empty() {
        outlines.push(outline("skin", &|_| true));
    }
    if keys.enabled
        && eyes.is_none()
        && let Some(found) = &inputs.landmarks.eyeballs
    {
        let is_eye = |triangle: &Triangle| found.members[triangle[0] as usize];
        let markers = keys.markers.unwrap_or(true);
        let own_section = outlines.iter().position(|outline| outline.triangles.iter().all(is_eye));
        let others =
            || outlines.iter().enumerate().filter(|(index, _)| Some(*index) != own_section).map(|(_, outline)| outline);
        match own_section {
            Some(section) if others().all(|outline| !outline.triangles.iter().any(is_eye)) => {
                eyes = Some(Eyes { section, balls: found.balls, markers })
            }
            None if has_room(&outlines, settings) => {
                let name = name_for_eyes(&outlines);
                let side = Some(EYE_TEXTURE_SIDE.min(settings.texture.size.unwrap_or(u32::MAX)));
                outlines.iter_mut().for_each(|outline| outline.triangles.retain(|triangle| !is_eye(triangle)));
                outlines.push(Outline { side, ..outline(&name, &|triangle| is_eye(&triangle)) });
                eyes = Some(Eyes { section: outlines.len() - 1, balls: found.balls, markers });
            }
            _ => {}
        }
    }
    (outlines[0].snowfall, outlines[0].rebake) = (snowfall, settings.texture.rebake.or(outlines[0].rebake));
    Ok((outlines, eyes))
}

fn has_room(outlines: &[Outline], settings: &Settings) -> bool {
    outlines.len() + usize::from(settings.snow.coats > 0) < limits::SECTIONS
}

fn name_for_eyes(outlines: &[Outline]) -> String {
    crate::clip_names::distinct("eyeballs", |name| outlines.iter().any(|outline| outline.name == name))
}

/// For an animal without eyeballs: the name of the section that stands in for them, if one is asked for.
pub fn placeholder_eyes(outlines: &[Outline], settings: &Settings) -> Option<String> {
    (settings.eyes.enabled && settings.eyes.placeholder && has_room(outlines, settings))
        .then(|| name_for_eyes(outlines))
}

fn check(settings: &Settings, index: usize, outline: &Outline) -> Result<()> {
    let name = &outline.name;
    let most = limits::SECTIONS - usize::from(settings.snow.coats > 0);
    let (cause, remedy) = if !is_legal_word(name) || name.len() > 64 || !names::is_plain(name) || name == "snow" {
        (
            format!("`{name}` cannot name a section and its PNG"),
            "use a-z, 0-9 and _, starting with a letter, and not `snow`",
        )
    } else if settings.sections[..index].iter().any(|other| other.name == *name) {
        (format!("two sections are named `{name}`"), "rename one")
    } else if outline.triangles.is_empty() {
        (format!("the section `{name}` is empty"), "its meshes are dropped or in an earlier section; remove it")
    } else if index >= most {
        (format!("there is room for {most} sections"), "merge some")
    } else {
        return Ok(());
    };
    Err(Error::new(cause, remedy).at_key(format!("section.{index}.name")))
}

/// The section's left half, and its right half.
fn declared_balls(outline: &Outline, positions: &[Vec3]) -> Result<[Ball; 2]> {
    let points = crate::mesh::pick(positions, outline.triangles.as_flattened());
    let middle = crate::math::Bounds::of(points.iter().copied()).centre().y;
    let (left, right): (Vec<Vec3>, Vec<Vec3>) = points.iter().partition(|point| point.y < middle);
    fit_ball(&left).zip(fit_ball(&right)).map(<[Ball; 2]>::from).ok_or_else(|| {
        let cause = format!("the section `{}` does not hold two round eyeballs side by side", outline.name);
        Error::new(cause, "name another, or set `eyes.enabled = false`").at_key("eyes.section")
    })
}
