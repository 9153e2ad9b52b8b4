//! Brings the animal within the game's limits: sections, vertices, textures and frames.

mod atlas;
mod cost;
mod coverage;
mod creases;
mod frames;
mod guide;
mod outline;
mod paints;
mod rebake;
mod reduce;
mod section;
pub mod section_mesh;
mod wrap;

use std::sync::OnceLock;

use crate::body::Body;
use crate::clip::{Clip, Clips, Deformer, Subject};
use crate::diagnostics::{Error, Log, Result, WarningKind};
use crate::math::{Vec3, corners, spread_out};
use crate::mesh::places;
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::pipeline::{Pipeline, SnowKeys};
use crate::texture::albedo::Images;
use crate::texture::snow::Snowfall;
use crate::units::{Centimetres, GameCentimetres, Sizing, decimals_for, round_to};
use frames::Ladder;
pub use frames::Timing;
pub use outline::Eyes;
use rayon::prelude::*;
use section::Draft;
pub use section::Section;
use section_mesh::SectionMesh;

/// The game poses in Lua. By default an animal costs it no more than the script's fox does, and has no more vertices.
const DEFAULT_COST: usize = 6920;
const DEFAULT_VERTICES: usize = 4000;
/// A budget that is cut to meet the cost is cut by this much more, so that the next try is the last.
const COST_MARGIN: f32 = 0.98;
/// An error in the shape that does not show: at 3 m, a pixel of a 1080p screen covers 0.3 cm.
const UNSEEN: GameCentimetres = GameCentimetres(0.25);
/// As shares of the animal's diagonal, the least and the most that this is. One steps back from a large animal, and
/// up to a small one.
const UNSEEN_SHARES: (f32, f32) = (0.0012, 0.003);
/// A share of the animal's diagonal.
const TOLERANCE: f32 = 0.005;
/// In default tolerances.
const NOTICEABLE: f32 = 3.0;
/// Vertices and MiB.
const FRUGAL: (usize, f32) = (200, 0.8);
const FEWEST_VERTICES: usize = 100;
/// A mesh with so few vertices is light as it is, and one with fewer shows its corners from close by.
const LIGHT_VERTICES: usize = 1200;
/// The least and the most that two eyeballs get when there are not enough for all.
const EYE_VERTICES: (usize, usize) = (40, 140);
const SAMPLE_BYTES: usize = 24;
/// A vertex's rest pose and UV, and its part of the indices, generously.
const VERTEX_BYTES: usize = 32 + 72;
const HEADER_BYTES: usize = 4096;

/// What fitting and baking read.
pub struct Inputs<'a> {
    pub animal: &'a PlacedMesh,
    pub model: &'a Model,
    pub images: &'a Images<'a>,
    pub body: &'a Body,
    pub clips: &'a Clips,
    pub sizing: Sizing,
    pub game_tolerance: GameCentimetres,
    /// The same, in centimetres before `sizing`.
    tolerance: f32,
    /// Whether frames may stray farther where the animal moves too fast to follow. A given tolerance holds everywhere.
    allows_blur: bool,
    /// An error in the shape that does not show, in the same centimetres.
    unseen: f32,
    /// A few vertices from all over, on which frame counts are tried.
    probes: Deformer,
    /// Whether the budget is too small to spend on the roll of the paws.
    is_frugal: bool,
    guide: OnceLock<reduce::Guide>,
}

pub struct Fitted {
    pub sections: Vec<Section>,
    pub eyes: Option<Eyes>,
    /// The name of the hidden section, after `sections`, that an aim rig turns for want of eyes.
    pub placeholder_eyes: Option<String>,
    pub snowfall: Option<Snowfall>,
    /// The pipeline's snow shell; without one, a single triangle serves.
    pub shell: Option<SectionMesh>,
    /// For each clip.
    pub timings: Vec<Timing>,
    pub vertex_budget: usize,
}

impl<'a> Inputs<'a> {
    pub fn new(subject: Subject<'a>, images: &'a Images, clips: &'a Clips, pipeline: &Pipeline) -> Self {
        let Subject { model, animal, body, sizing } = subject;
        let diagonal = animal.bounds.diagonal();
        let guess = sizing.in_game(Centimetres(TOLERANCE * diagonal)).0;
        let game_tolerance = pipeline.fit.tolerance.unwrap_or(GameCentimetres(round_to(guess, decimals_for(guess, 2))));
        let probes = Deformer::new(
            subject,
            &spread_out(&animal.positions, &(0..animal.positions.len() as u32).collect::<Vec<_>>(), 96),
        );
        Self {
            animal,
            model,
            images,
            body,
            clips,
            sizing,
            game_tolerance,
            tolerance: sizing.before(game_tolerance).0,
            allows_blur: pipeline.fit.tolerance.is_none(),
            unseen: sizing.before(UNSEEN).0.clamp(UNSEEN_SHARES.0 * diagonal, UNSEEN_SHARES.1 * diagonal),
            probes,
            is_frugal: pipeline.fit.vertices.is_some_and(|vertices| vertices < FRUGAL.0)
                || pipeline.fit.megabytes < FRUGAL.1,
            guide: OnceLock::new(),
        }
    }

    pub fn subject(&self) -> Subject<'a> {
        Subject { model: self.model, animal: self.animal, body: self.body, sizing: self.sizing }
    }

    /// All that fitting sees of a clip.
    fn positions(&self, vertices: &Deformer, clip: &Clip, phase: f32) -> Vec<Vec3> {
        vertices.positions(&clip.posture(self.subject(), phase))
    }

    /// Only a mesh that is simplified needs it. Sections are fitted one after another, so no thread waits here.
    fn guide(&self) -> &reduce::Guide {
        self.guide.get_or_init(|| guide::guide(self))
    }
}

pub fn fit(inputs: &Inputs, pipeline: &Pipeline, log: &mut Log) -> Result<Fitted> {
    let snowfall = snowfall(inputs, &pipeline.snow)?;
    let (outlines, eyes) = outline::outlines(inputs, pipeline, snowfall)?;
    let placeholder_eyes = eyes.is_none().then(|| outline::placeholder_eyes(&outlines, pipeline)).flatten();
    let ladder = |(clip, keys): (&Clip, &crate::pipeline::ClipKeys)| Ladder::new(clip, keys.frames, inputs);
    let (drafts, ladders) = rayon::join(
        || outlines.into_iter().map(|outline| Draft::new(outline, inputs)).collect::<Result<Vec<_>>>(),
        || inputs.clips.each.par_iter().zip(&inputs.clips.settled).map(ladder).collect::<Vec<_>>(),
    );
    let drafts = drafts?;
    let shell_above = pipeline.snow.shell_above.filter(|_| snowfall.is_some());
    let cut_shell = |coat: &SectionMesh| shell_above.and_then(|above| shell(coat, above.0, inputs));
    // Markers in the eyes, and a triangle each for the shell and for a filler, are vertices too.
    let extras = 8 * usize::from(eyes.as_ref().is_some_and(|eyes| eyes.markers))
        + 4 * usize::from(placeholder_eyes.is_some())
        + snowfall.map_or(0, |_| 3 + 3 * usize::from(drafts.len() == 1 && placeholder_eyes.is_none()));
    let coat_share = 1.0
        / (1.0
            + 1.2
                * cut_shell(drafts[0].mesh())
                    .map_or(0.0, |shell| shell.vertices.len() as f32 / drafts[0].mesh().vertices.len() as f32));
    let budgets = |total: usize| budgets(&drafts, total - extras, coat_share, pipeline.sections.is_empty());
    let bytes = (pipeline.fit.megabytes * 1_048_576.0) as usize - HEADER_BYTES;
    let room = |vertices: usize| (bytes / vertices).saturating_sub(VERTEX_BYTES) / SAMPLE_BYTES;
    let mut total = pipeline.fit.vertices.unwrap_or_else(|| {
        let (lean, wanted) = drafts[0].lean(inputs);
        let rows = cost::of_legs(lean, inputs) as f32 / lean.vertices.len() as f32;
        let is_enough = |&total: &usize| {
            let budgets = budgets(total);
            let has_all = |(draft, budget): (&Draft, &usize)| *budget >= draft.needed_vertices();
            budgets[0] >= wanted && (pipeline.sections.is_empty() || drafts.iter().zip(&budgets).skip(1).all(has_all))
                || total as f32 + rows * budgets[0] as f32 > COST_MARGIN * DEFAULT_COST as f32
        };
        let most = (LIGHT_VERTICES..DEFAULT_VERTICES).find(is_enough).unwrap_or(DEFAULT_VERTICES);
        trade(most, &ladders, room, |total| drafts[0].error_within(budgets(total)[0], inputs))
    });
    // A pinned budget is only the most, and 0.1.0 could stay well under it, so frames pinned beside it may need less.
    let has_room = |&vertices: &usize| room(vertices) >= frames::fewest(&ladders);
    let roomy = (FEWEST_VERTICES..=total).rfind(has_room).filter(|_| pipeline.fit.vertices.is_some());
    let (sections, shell, vertices) = loop {
        let finish = |(draft, budget): (&Draft, usize)| draft.finish(budget, inputs);
        let sections = drafts.iter().zip(budgets(total)).map(finish).collect::<Result<Vec<_>>>()?;
        let shell = cut_shell(&sections[0].mesh);
        let meshes = sections.iter().map(|section| &section.mesh).chain(&shell);
        let vertices = meshes.map(|mesh| mesh.vertices.len()).sum::<usize>() + extras;
        if let Some(roomy) = roomy.filter(|&roomy| roomy < total && !has_room(&vertices)) {
            log.note(format!("it has at most {roomy} vertices, not {total}, to leave room for the clips' frames"));
            total = roomy;
            continue;
        }
        let cost = vertices + cost::of_legs(&sections[0].mesh, inputs);
        if pipeline.fit.vertices.is_some() || cost <= DEFAULT_COST {
            break (sections, shell, vertices);
        }
        total = (COST_MARGIN * (total.min(vertices) * DEFAULT_COST / cost) as f32) as usize;
    };
    if frames::fewest(&ladders) > room(vertices) {
        let cause = format!(
            "{} frames of {vertices} vertices are over {} MiB",
            frames::fewest(&ladders),
            pipeline.fit.megabytes
        );
        return Err(Error::new(cause, "lower the clips' `frames`, list fewer clips, or allow more `fit.megabytes`")
            .at_key("fit.megabytes"));
    }
    let sources: Vec<u32> = sections.iter().flat_map(|section| section.mesh.sources()).collect();
    let distinct = crate::mesh::pick(&sources, &places(&crate::mesh::pick(&inputs.animal.positions, &sources)).1);
    let timings = frames::choose(&ladders, room(vertices), &Deformer::new(inputs.subject(), &distinct), inputs);
    // Past the default tolerance a trained eye might notice, and only well past it would anyone.
    let noticeable = inputs.tolerance * if pipeline.fit.tolerance.is_some() { 1.0 } else { NOTICEABLE };
    let is_coarse =
        |(keys, timing): &(&crate::pipeline::ClipKeys, &Timing)| keys.frames.is_none() && timing.seen > noticeable;
    let coarse = inputs.clips.settled.iter().zip(&timings).filter(is_coarse);
    let coarse: Vec<String> = coarse
        .map(|(keys, timing)| {
            format!("`{}` by {:.2} cm", keys.name, inputs.sizing.in_game(Centimetres(timing.error)).0)
        })
        .collect();
    if !coarse.is_empty() {
        let cure = "lower `fit.vertices` or list fewer clips to make room, or accept it with a larger `fit.tolerance`";
        let worst =
            inputs.sizing.in_game(Centimetres(crate::lists::largest(timings.iter().map(|timing| timing.error)))).0;
        log.warn(
            WarningKind::FewFrames,
            "fit.tolerance",
            format!(
                "the game's limits leave too few frames, so fast moves are cut short, {}: {cure}",
                coarse.join(", ")
            ),
        )
        .cure_with(round_to(1.2 * worst, decimals_for(worst, 2)));
    }
    sections.iter().for_each(|section| section.warn_of_holes(total, log));
    log.notes.extend(sections.iter().filter_map(Section::note));
    Ok(Fitted { sections, eyes, placeholder_eyes, snowfall, shell, timings, vertex_budget: total })
}

fn snowfall(inputs: &Inputs, keys: &SnowKeys) -> Result<Option<Snowfall>> {
    match keys.coats {
        0 => Ok(None),
        1 => {
            Err(Error::new("the game takes no single snow coat", "give 2 to 16, or 0 for no snow").at_key("snow.coats"))
        }
        _ => {
            let guess = [0.28, 0.58].map(|share| Centimetres(round_to(share * inputs.body.back.0, 2)));
            Ok(Some(Snowfall { height_ramp: keys.height_ramp.unwrap_or(guess).map(|height| height.0) }))
        }
    }
}

/// Each section's part of `total`. The coat gets what the others leave, less the share that its shell will take.
fn budgets(drafts: &[Draft], total: usize, coat_share: f32, others_are_eyes: bool) -> Vec<usize> {
    let all: usize = drafts.iter().map(Draft::needed_vertices).sum();
    let fair = |draft: &Draft| {
        let (needed, left) = (draft.needed_vertices(), total.saturating_sub(all - draft.needed_vertices()));
        needed.min(left.max(if others_are_eyes {
            (total / 10).clamp(EYE_VERTICES.0, EYE_VERTICES.1)
        } else {
            (total * needed / all).max(total / 16)
        }))
    };
    let others: Vec<usize> = drafts[1..].iter().map(fair).collect();
    let coat = total.saturating_sub(others.iter().sum()) as f32 * coat_share;
    [coat.ceil() as usize].into_iter().chain(others).collect()
}

/// The vertex budget with the least error. Where bytes bind, fewer vertices buy more frames, until the shape
/// suffers more than the motion.
fn trade(most: usize, ladders: &[Ladder], room: impl Fn(usize) -> usize, shape_error: impl Fn(usize) -> f32) -> usize {
    if room(most) >= frames::ideal(ladders) {
        return most;
    }
    let largest_with =
        |frames: usize| (FEWEST_VERTICES..=most).rfind(|&vertices| room(vertices) >= frames).unwrap_or(FEWEST_VERTICES);
    let (ample, mut vertices) = (largest_with(frames::ideal(ladders) * 21 / 20), largest_with(frames::fewest(ladders)));
    let mut best = (f32::INFINITY, vertices);
    loop {
        let (shape, motion) = (shape_error(vertices), frames::share(ladders, room(vertices)).1);
        if shape.max(motion) < best.0 {
            best = (shape.max(motion), vertices);
        }
        if shape >= motion || vertices <= ample {
            return best.1;
        }
        vertices = (vertices * 5 / 6).max(ample);
    }
}

/// The coat's faces that look up, above a height.
fn shell(coat: &SectionMesh, above: f32, inputs: &Inputs) -> Option<SectionMesh> {
    let rest = crate::mesh::pick(&inputs.animal.rest, &coat.sources());
    let is_exposed = |&triangle: &_| {
        let corners = corners(&rest, triangle);
        corners.iter().map(|corner| corner.normal.z).sum::<f32>() > 3.0 * 0.55
            && corners.iter().all(|corner| corner.position.z > above)
    };
    Some(coat.with_triangles(coat.triangles.iter().copied().filter(is_exposed).collect()))
        .filter(|shell| !shell.triangles.is_empty())
}
