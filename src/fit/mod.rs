//! Brings the animal within the game's limits: sections, vertices, textures and frames.

mod atlas;
mod budget;
mod cost;
mod coverage;
mod creases;
mod draft;
mod frames;
mod guide;
mod inputs;
mod outline;
mod paints;
mod rebake;
mod reduce;
mod section;
pub mod section_mesh;
#[cfg(test)]
mod tests;
mod wrap;

use rayon::prelude::*;

use crate::diagnostics::{Edit, Error, Log, Result, WarningKind};
use crate::lists::largest;
use crate::math::corners;
use crate::mesh::{pick, places};
use crate::texture::snow::{SNOW_RAMP, Snowfall};
use crate::units::{Centimetres, decimals_for, round_to, round_to_digits};
use budget::{Demand, Room};
use cost::{COST_MARGIN, DEFAULT_COST};
use draft::Draft;
use frames::Ladder;
pub use frames::Timing;
pub use inputs::{ClipOutline, Inputs, Landmarks, Motion, Selection, Settings, Sole};
pub use outline::Eyes;
pub use section::Section;
use section_mesh::SectionMesh;

/// In default tolerances. Past one a trained eye might notice, and only well past it would anyone.
const NOTICEABLE: f32 = 3.0;
/// A mesh with so few vertices is light as it is, and one with fewer shows its corners from close by.
const LIGHT_VERTICES: usize = 1200;
/// A shell is left this many times the vertices that it has before the coat is simplified.
const SHELL_MARGIN: f32 = 1.2;

pub struct Fitted {
    pub sections: Vec<Section>,
    pub eyes: Option<Eyes>,
    /// The name of the hidden section, after `sections`, that an aim rig turns for want of eyes.
    pub placeholder_eyes: Option<String>,
    pub snowfall: Option<Snowfall>,
    /// Of the snow coats' textures.
    pub snow_side: usize,
    /// The pipeline's snow shell; without one, a single triangle serves.
    pub shell: Option<SectionMesh>,
    /// For each clip.
    pub timings: Vec<Timing>,
    pub vertex_budget: usize,
    /// How far playback was allowed to stray.
    pub tolerance: Centimetres,
}

pub fn fit(inputs: &Inputs, log: &mut Log) -> Result<Fitted> {
    let snowfall = snowfall(inputs)?;
    let (outlines, eyes) = outline::outlines(inputs, snowfall)?;
    let placeholder_eyes = eyes.is_none().then(|| outline::placeholder_eyes(&outlines, &inputs.settings)).flatten();
    let (drafts, ladders) = rayon::join(
        || outlines.into_iter().map(|outline| Draft::new(outline, inputs)).collect::<Result<Vec<_>>>(),
        || inputs.clips.par_iter().map(|clip| Ladder::new(clip, inputs)).collect::<Vec<_>>(),
    );
    let drafts = drafts?;

    // Markers in the eyes, and a triangle each for the shell and for a filler, are vertices too.
    let extras = 8 * usize::from(eyes.as_ref().is_some_and(|eyes| eyes.markers))
        + 4 * usize::from(placeholder_eyes.is_some())
        + snowfall.map_or(0, |_| 3 + 3 * usize::from(drafts.len() == 1 && placeholder_eyes.is_none()));
    let room = Room::of(inputs.settings.budgets.megabytes);
    let Shape { mut sections, shell, vertices, vertex_budget } = shape(&drafts, extras, &ladders, room, inputs, log)?;
    // Few clips leave a core idle.
    let (timings, painted) = rayon::join(
        || timings(&sections, &ladders, vertices, room, inputs),
        || sections.par_iter().map(|section| section.paint(inputs)).collect::<Result<Vec<_>>>(),
    );
    let timings = timings?;
    sections.iter_mut().zip(painted?).for_each(|(section, painted)| section.painted = painted);

    warn_of_few_frames(&timings, vertex_budget, inputs, log);
    sections.iter().for_each(|section| section.warn_of_holes(vertex_budget, log));
    log.notes.extend(sections.iter().filter_map(Section::note));
    let tolerance = Centimetres(inputs.tolerance);
    let snow_side = snow_side(&sections[0], inputs);
    Ok(Fitted { sections, eyes, placeholder_eyes, snowfall, snow_side, shell, timings, vertex_budget, tolerance })
}

struct Shape {
    sections: Vec<Section>,
    shell: Option<SectionMesh>,
    /// Over all of them, with the extras.
    vertices: usize,
    vertex_budget: usize,
}

/// The sections within the given budget, or else within what the game can pose in good time.
fn shape(
    drafts: &[Draft],
    extras: usize,
    ladders: &[Ladder],
    room: Room,
    inputs: &Inputs,
    log: &mut Log,
) -> Result<Shape> {
    let coat = drafts[0].mesh();
    let shell_share = shell(coat, inputs).map_or(0.0, |shell| shell.vertices.len() as f32 / coat.vertices.len() as f32);
    let demand = Demand {
        needed: drafts.iter().map(Draft::needed_vertices).collect(),
        extras,
        coat_share: 1.0 / (1.0 + SHELL_MARGIN * shell_share),
        others_are_eyes: inputs.settings.sections.is_empty(),
    };
    let within = |vertex_budget: usize| -> Result<Shape> {
        let finished =
            drafts.iter().zip(demand.shares(vertex_budget)).map(|(draft, share)| draft.finish(share, inputs));
        let sections = finished.collect::<Result<Vec<_>>>()?;
        let shell = shell(&sections[0].mesh, inputs);
        let meshes = sections.iter().map(|section| &section.mesh).chain(&shell);
        let vertices = meshes.map(|mesh| mesh.vertices.len()).sum::<usize>() + extras;
        Ok(Shape { sections, shell, vertices, vertex_budget })
    };
    if let Some(most) = inputs.settings.budgets.vertices {
        let (shape, fewest) = (within(most)?, frames::fewest(ladders));
        // A given budget is only the most, so it gives way to the frames that the clips cannot do without.
        return match room.vertices_with(fewest, most).filter(|_| room.frames_with(shape.vertices) < fewest) {
            Some(fewer) => {
                log.note(format!("it has at most {fewer} vertices, not {most}, to leave room for the clips' frames"));
                within(fewer)
            }
            None => Ok(shape),
        };
    }
    let mut shape = within(budget::guess(&drafts[0], &demand, ladders, room, inputs))?;
    loop {
        let cost = shape.vertices + cost::of_legs(&shape.sections[0].mesh, inputs);
        if cost <= DEFAULT_COST {
            return Ok(shape);
        }
        let affordable = shape.vertex_budget.min(shape.vertices) * DEFAULT_COST / cost;
        shape = within((COST_MARGIN * affordable as f32) as usize)?;
    }
}

fn timings(
    sections: &[Section],
    ladders: &[Ladder],
    vertices: usize,
    room: Room,
    inputs: &Inputs,
) -> Result<Vec<Timing>> {
    let (fewest, most) = (frames::fewest(ladders), room.frames_with(vertices));
    if fewest > most {
        let cause =
            format!("{fewest} frames of {vertices} vertices are over {} MiB", inputs.settings.budgets.megabytes);
        return Err(Error::new(cause, "lower the clips' `frames`, list fewer clips, or allow more `fit.megabytes`")
            .at_key("fit.megabytes"));
    }
    let sources: Vec<u32> = sections.iter().flat_map(|section| section.mesh.sources()).collect();
    let distinct = pick(&sources, &places(&pick(&inputs.animal.positions, &sources)).1);
    Ok(frames::choose(ladders, most, &*inputs.motion.select(&distinct), inputs))
}

fn warn_of_few_frames(timings: &[Timing], vertex_budget: usize, inputs: &Inputs, log: &mut Log) {
    let noticeable = inputs.tolerance * if inputs.allows_blur() { NOTICEABLE } else { 1.0 };
    let coarse = inputs
        .clips
        .iter()
        .zip(timings)
        .filter(|(clip, timing)| clip.pinned_frames.is_none() && timing.seen > noticeable);
    let coarse: Vec<String> =
        coarse.map(|(clip, timing)| format!("`{}` by {:.2} cm", clip.name, timing.error)).collect();
    if coarse.is_empty() {
        return;
    }
    let fault = format!("the game's limits leave too few frames, so fast moves are cut short, {}", coarse.join(", "));
    let cure = "lower `fit.vertices` or list fewer clips to make room, or accept it with a larger `fit.tolerance`";
    let worst = largest(timings.iter().map(|timing| timing.error));
    log.warn(WarningKind::FewFrames, "fit.tolerance", format!("{fault}: {cure}"))
        .cure_with(round_to(1.2 * worst, decimals_for(worst, 2)))
        // Or the room that this makes would go to more vertices.
        .cure(Edit::set(&["fit", "vertices"], vertex_budget));
}

fn snowfall(inputs: &Inputs) -> Result<Option<Snowfall>> {
    let keys = inputs.settings.snow;
    match keys.coats {
        0 => Ok(None),
        1 => {
            Err(Error::new("the game takes no single snow coat", "give 2 to 16, or 0 for no snow").at_key("snow.coats"))
        }
        _ => {
            let guess = SNOW_RAMP.map(|share| Centimetres(round_to_digits(share * inputs.landmarks.back.0, 4)));
            Ok(Some(Snowfall { height_ramp: keys.height_ramp.unwrap_or(guess).map(|height| height.0) }))
        }
    }
}

/// The snow coats are most of an animal's pictures, and show only after a blizzard. Over our own paint they are half
/// the side, and so a little softer. An artist's texture, and a size that was asked for, stay as they are.
fn snow_side(coat: &Section, inputs: &Inputs) -> usize {
    if coat.painted.is_some() && inputs.settings.texture.size.is_none() { coat.side() / 2 } else { coat.side() }
}

/// The coat's faces that look up, if the pipeline asks for a snow shell of them.
fn shell(coat: &SectionMesh, inputs: &Inputs) -> Option<SectionMesh> {
    let snow = inputs.settings.snow;
    let Centimetres(above) = snow.shell_above.filter(|_| snow.coats > 0)?;
    let rest = pick(&inputs.animal.rest, &coat.sources());
    let is_exposed = |&triangle: &_| {
        let corners = corners(&rest, triangle);
        corners.iter().map(|corner| corner.normal.z).sum::<f32>() > 3.0 * 0.55
            && corners.iter().all(|corner| corner.position.z > above)
    };
    Some(coat.with_triangles(coat.triangles.iter().copied().filter(is_exposed).collect()))
        .filter(|shell| !shell.triangles.is_empty())
}
