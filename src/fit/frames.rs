//! How many frames each clip gets.

use rayon::prelude::*;

use super::Inputs;
use crate::clip::{Clip, Deformer};
use crate::lists::{largest, least};
use crate::math::Vec3;
use crate::payload::limits;

/// With fewer, a gait's planted paws would slide by over 0.02 strides between frames.
const GAIT_FRAMES: usize = 24;

/// A frame count, and how far playback then strays, in centimetres.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    pub frames: usize,
    pub error: f32,
}

/// A clip's choices, each with more frames and less error than the one before, until one is within the tolerance.
pub struct Ladder {
    rungs: Vec<Timing>,
    pinned: bool,
}

impl Ladder {
    /// Estimated on the probes.
    pub fn new(clip: &Clip, pinned: Option<usize>, inputs: &Inputs) -> Self {
        let steps = ((clip.seconds * 50.0) as usize).clamp(96, 360);
        // Motion has a kink at each key. Frames that fall on the keys follow it far better than a few more would.
        let keyed = clip.take.as_ref().map_or(1, |cut| cut.spans);
        let steps = if keyed <= steps { steps.max(2 * keyed).next_multiple_of(keyed) } else { steps };
        let probes = |step: usize| inputs.positions(&inputs.probes, clip, step as f32 / steps as f32);
        let truth: Vec<Vec<Quartet>> = (0..=steps).map(|step| probes(step).chunks(4).map(quartet).collect()).collect();
        let mut worst_step = 0;
        // None as soon as the error reaches `limit`. The step that was worst last time is tried first.
        let mut timing = |frames: usize, limit: f32| {
            let (spans, mut worst) = (frames - usize::from(!clip.looping), 0.0);
            for step in (worst_step..=steps).chain(0..worst_step) {
                let (span, blend) = split(step * spans, steps, spans);
                let [before, after] = [span, span + 1].map(|frame| {
                    let (step, blend) = split(frame * steps, spans, steps);
                    truth[step].iter().zip(&truth[step + 1]).map(move |(a, b)| a + (b - a) * blend)
                });
                let played = before.zip(after).map(|(a, b)| a + (b - a) * blend);
                let miss = longest(played.zip(&truth[step]).map(|(a, b)| a - b));
                if miss > worst {
                    (worst, worst_step) = (miss, step);
                }
                if miss >= limit {
                    return None;
                }
            }
            Some(Timing { frames, error: worst })
        };
        let is_planted_gait = clip.planted && clip.gait.is_some();
        let fewest = pinned.unwrap_or(if is_planted_gait { GAIT_FRAMES } else { 2 });
        let mut rungs = vec![timing(fewest, f32::INFINITY).unwrap_or(Timing { frames: fewest, error: f32::MAX })];
        for frames in fewest + 1..=pinned.unwrap_or(limits::FRAMES) {
            let error = rungs[rungs.len() - 1].error;
            if error <= inputs.tolerance {
                break;
            }
            // No number of frames follows a jump, so those that hardly help are not worth their bytes.
            rungs.extend(timing(frames, (0.9 * error).max(inputs.tolerance)));
        }
        Self { rungs, pinned: pinned.is_some() }
    }
}

/// Four points, a row each, so that one SIMD instruction serves them all.
type Quartet = nalgebra::Matrix4x3<f32>;

/// With fewer than four points, the last is repeated.
fn quartet(points: &[Vec3]) -> Quartet {
    Quartet::from_fn(|point, axis| points[point.min(points.len() - 1)][axis])
}

#[inline]
fn longest(offsets: impl Iterator<Item = Quartet>) -> f32 {
    let mut squares = [0.0; 4];
    for offset in offsets {
        let [x, y, z] = offset.data.0;
        for (row, most) in squares.iter_mut().enumerate() {
            let square = x[row] * x[row] + y[row] * y[row] + z[row] * z[row];
            *most = if square > *most { square } else { *most };
        }
    }
    largest(squares).sqrt()
}

/// The fraction `above / below` as the index of one of `count` spans, and the way through it.
fn split(above: usize, below: usize, count: usize) -> (usize, f32) {
    let index = (above / below).min(count - 1);
    (index, (above - index * below) as f32 / below as f32)
}

pub fn fewest(ladders: &[Ladder]) -> usize {
    ladders.iter().map(|ladder| ladder.rungs[0].frames).sum()
}

pub fn ideal(ladders: &[Ladder]) -> usize {
    ladders.iter().map(|ladder| ladder.rungs[ladder.rungs.len() - 1].frames).sum()
}

/// Shares out `total` frames, always helping the worst clip first. Also gives the worst error that more would cure.
pub fn share(ladders: &[Ladder], total: usize) -> (Vec<Timing>, f32) {
    let (mut rungs, mut left) = (vec![0; ladders.len()], total.saturating_sub(fewest(ladders)));
    loop {
        let step = |clip: usize| {
            ladders[clip].rungs.get(rungs[clip] + 1).map(|next| next.frames - ladders[clip].rungs[rungs[clip]].frames)
        };
        let error = |clip: usize| ladders[clip].rungs[rungs[clip]].error;
        match least(
            (0..ladders.len()).filter_map(|clip| Some((clip, step(clip).filter(|&step| step <= left)?))),
            |pick| -error(pick.0),
        ) {
            Some((clip, step)) => (rungs[clip], left) = (rungs[clip] + 1, left - step),
            None => {
                let curable = largest((0..ladders.len()).filter(|&clip| step(clip).is_some()).map(error)).max(0.0);
                return (ladders.iter().zip(rungs).map(|(ladder, rung)| ladder.rungs[rung]).collect(), curable);
            }
        }
    }
}

/// Shares out `total` frames, measures the result on `vertices`, and spends what is left where the probes missed something.
pub fn choose(ladders: &[Ladder], total: usize, vertices: &Deformer, inputs: &Inputs) -> Vec<Timing> {
    let (estimates, _) = share(ladders, total);
    let spare = total.saturating_sub(estimates.iter().map(|timing| timing.frames).sum()) / ladders.len();
    let settle = |((clip, ladder), estimate): ((&Clip, &Ladder), Timing)| {
        let mut best =
            Timing { error: estimate.error.max(measure(clip, estimate.frames, vertices, inputs)), ..estimate };
        let (mut tried, most) = (best, (estimate.frames + spare).min(limits::FRAMES));
        for _ in 0..4 {
            if ladder.pinned
                || estimate.error > inputs.tolerance
                || best.error <= inputs.tolerance
                || tried.frames == most
            {
                break;
            }
            let frames = ((tried.frames as f32 * (tried.error / inputs.tolerance).sqrt()) as usize + 1).min(most);
            tried = Timing { frames, error: measure(clip, frames, vertices, inputs) };
            best = if tried.error < best.error { tried } else { best };
        }
        best
    };
    inputs.clips.each.par_iter().zip(ladders).zip(estimates).map(settle).collect()
}

/// The largest miss of any vertex halfway between two frames.
fn measure(clip: &Clip, frames: usize, vertices: &Deformer, inputs: &Inputs) -> f32 {
    let at = |frame: f32| inputs.positions(vertices, clip, clip.phase(frame, frames));
    let (mut before, mut worst) = (at(0.0), 0.0f32);
    for frame in 0..frames - usize::from(!clip.looping) {
        let (truth, after) = (at(frame as f32 + 0.5), at(((frame + 1) % frames) as f32));
        worst = worst.max(largest(
            before.iter().zip(&after).zip(truth).map(|((a, b), truth)| ((a + b) / 2.0 - truth).norm_squared()),
        ));
        before = after;
    }
    worst.sqrt()
}
