//! How many frames each clip gets.

use rayon::prelude::*;

use super::{ClipOutline, Inputs, Selection};
use crate::lists::{largest, min_by_key, smallest};
use crate::math::{Vec3, mean};
use crate::payload::limits;
use crate::payload::rigs::Gait;

/// With fewer, a paw's way through the air shows its corners.
const GAIT_FRAMES: usize = 16;
/// In strides: how far blending between frames may slide a planted paw.
const SLIDE: f32 = 0.018;
/// The game poses an animal no more often than this, in seconds.
const POSE_INTERVAL: f32 = 1.0 / 30.0;
/// The eye cannot place what jumps from pose to pose. It may stray by this share of a jump more than what stands
/// still, up to so many tolerances in all.
const BLUR: f32 = 0.4;
const MOST_BLURRED: f32 = 3.0;

/// A frame count, and how far playback then strays, in centimetres.
#[derive(Debug, Clone, Copy)]
pub struct Timing {
    pub frames: usize,
    pub error: f32,
    /// With what moves fast counting for less. This is what the tolerance applies to.
    pub seen: f32,
}

/// How much an error counts at a point that travels `jump` centimetres from one of the game's poses to the next.
fn sharpness(jump: f32, inputs: &Inputs) -> f32 {
    if inputs.allows_blur() { 1.0 / (1.0 + BLUR * jump / inputs.tolerance).min(MOST_BLURRED) } else { 1.0 }
}

/// A clip's choices, each with more frames and less error than the one before, until one is within the tolerance.
pub struct Ladder {
    rungs: Vec<Timing>,
    pinned: bool,
    footsteps: Option<Footsteps>,
}

impl Ladder {
    /// Estimated on the probes.
    pub fn new(clip: &ClipOutline, inputs: &Inputs) -> Self {
        let pinned = clip.pinned_frames;
        let steps = ((clip.seconds * 50.0) as usize).clamp(96, 360);
        // Motion has a kink at each key. Frames that fall on the keys follow it far better than a few more would.
        let keyed = clip.key_spans;
        let steps = if keyed <= steps { steps.max(2 * keyed).next_multiple_of(keyed) } else { steps };
        let probes = |step: usize| inputs.probes.at(clip, step as f32 / steps as f32);
        let truth: Vec<Vec<Quartet>> = (0..=steps).map(|step| probes(step).chunks(4).map(quartet).collect()).collect();
        let sharpnesses = squared_sharpnesses(&truth, clip, inputs);
        let mut worst_step = 0;
        // None as soon as the error reaches `limit`. The step that was worst last time is tried first.
        let mut timing = |frames: usize, limit: f32| {
            let (spans, mut timing) = (clip.spans(frames), Timing { frames, error: 0.0, seen: 0.0 });
            for step in (worst_step..=steps).chain(0..worst_step) {
                let (span, blend) = split(step * spans, steps, spans);
                let [before, after] = [span, span + 1].map(|frame| {
                    let (step, blend) = split(frame * steps, spans, steps);
                    truth[step].iter().zip(&truth[step + 1]).map(move |(a, b)| a + (b - a) * blend)
                });
                let played = before.zip(after).map(|(a, b)| a + (b - a) * blend);
                let (error, seen) = longest(played.zip(&truth[step]).map(|(a, b)| a - b), &sharpnesses[step]);
                timing.error = timing.error.max(error);
                if seen > timing.seen {
                    (timing.seen, worst_step) = (seen, step);
                }
                if seen >= limit {
                    return None;
                }
            }
            Some(timing)
        };
        let footsteps = pinned.is_none().then(|| Footsteps::of(clip, inputs)).flatten();
        let is_planted = |&frames: &usize| footsteps.as_ref().is_none_or(|steps| steps.hold_with(frames));
        let fewest = pinned.unwrap_or(if footsteps.is_some() { GAIT_FRAMES } else { 2 });
        let mut choices = (fewest..=pinned.unwrap_or(limits::FRAMES)).filter(is_planted);
        let frames = choices.next().unwrap_or(fewest);
        let mut rungs =
            vec![timing(frames, f32::INFINITY).unwrap_or(Timing { frames, error: f32::MAX, seen: f32::MAX })];
        while let Some(&Timing { seen, .. }) = rungs.last()
            && seen > inputs.tolerance
            && let Some(frames) = choices.next()
        {
            // No number of frames follows a jump, so those that hardly help are not worth their bytes.
            rungs.extend(timing(frames, (0.9 * seen).max(inputs.tolerance)));
        }
        Self { rungs, pinned: pinned.is_some(), footsteps }
    }
}

/// The way that each sole goes through a planted gait.
struct Footsteps {
    gait: Gait,
    /// For each leg, its index and its sole's X at `PHASES` phases.
    paths: Vec<(usize, Vec<f32>)>,
}

impl Footsteps {
    const PHASES: usize = 96;

    fn of(clip: &ClipOutline, inputs: &Inputs) -> Option<Self> {
        let (gait, soles) = (clip.footfalls?, &inputs.landmarks.soles);
        let marks = inputs.motion.select(&Vec::from_iter(soles.iter().flat_map(|sole| sole.marks).copied()));
        let mut paths: Vec<(usize, Vec<f32>)> = soles.iter().map(|sole| (sole.leg, Vec::new())).collect();
        for step in 0..Self::PHASES {
            let mut points = marks.at(clip, step as f32 / Self::PHASES as f32).into_iter();
            for (sole, (_, path)) in soles.iter().zip(&mut paths) {
                path.push(mean(points.by_ref().take(sole.marks.len())).x);
            }
        }
        Some(Self { gait, paths })
    }

    /// Whether the planted paws stay put with so many frames.
    fn hold_with(&self, frames: usize) -> bool {
        let holds = |(leg, path): &(usize, Vec<f32>)| {
            let at_frame = |frame: usize| {
                let (step, blend) = split(frame % frames * Self::PHASES, frames, Self::PHASES);
                path[step] + (path[(step + 1) % Self::PHASES] - path[step]) * blend
            };
            let is_down = |&step: &usize| {
                (step as f32 / Self::PHASES as f32 + self.gait.offsets[*leg]).fract() < self.gait.stance
            };
            let slips = (0..Self::PHASES).filter(is_down).map(|step| {
                let (frame, blend) = split(step * frames, Self::PHASES, frames);
                at_frame(frame) + (at_frame(frame + 1) - at_frame(frame)) * blend - path[step]
            });
            largest(slips.clone()) - smallest(slips) <= SLIDE * self.gait.stride
        };
        self.paths.iter().all(holds)
    }
}

/// For each step of the `truth`, and each probe.
fn squared_sharpnesses(truth: &[Vec<Quartet>], clip: &ClipOutline, inputs: &Inputs) -> Vec<Vec<[f32; 4]>> {
    let steps = truth.len() - 1;
    let apart = POSE_INTERVAL / clip.seconds * steps as f32;
    let reach = (apart as usize).clamp(1, steps);
    let at_step = |step: usize| {
        let [before, after] = match clip.looping {
            true => [(step + steps - reach) % steps, (step + reach) % steps],
            false => [step.saturating_sub(reach), (step + reach).min(steps)],
        };
        let of_quartet = |((before, now), after): ((&Quartet, &Quartet), &Quartet)| {
            let [to, from] = [now - before, after - now].map(squared_lengths);
            std::array::from_fn(|point| {
                let sharpness = sharpness((to[point].sqrt() + from[point].sqrt()) / 2.0 * apart / reach as f32, inputs);
                sharpness * sharpness
            })
        };
        truth[before].iter().zip(&truth[step]).zip(&truth[after]).map(of_quartet).collect()
    };
    (0..=steps).map(at_step).collect()
}

/// Four points, a row each, so that one SIMD instruction serves them all.
type Quartet = nalgebra::Matrix4x3<f32>;

/// With fewer than four points, the last is repeated.
fn quartet(points: &[Vec3]) -> Quartet {
    Quartet::from_fn(|point, axis| points[point.min(points.len() - 1)][axis])
}

#[inline]
fn squared_lengths(offsets: Quartet) -> [f32; 4] {
    let [x, y, z] = offsets.data.0;
    [0, 1, 2, 3].map(|row| x[row] * x[row] + y[row] * y[row] + z[row] * z[row])
}

/// The longest offset, as it is and as it is seen.
#[inline]
fn longest(offsets: impl Iterator<Item = Quartet>, squared_sharpnesses: &[[f32; 4]]) -> (f32, f32) {
    let (mut plain, mut seen) = ([0.0; 4], [0.0; 4]);
    let greater = |a: f32, b: f32| if a > b { a } else { b };
    for (squares, weights) in offsets.map(squared_lengths).zip(squared_sharpnesses) {
        for row in 0..4 {
            (plain[row], seen[row]) =
                (greater(squares[row], plain[row]), greater(squares[row] * weights[row], seen[row]));
        }
    }
    (largest(plain).sqrt(), largest(seen).sqrt())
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
        let error = |clip: usize| ladders[clip].rungs[rungs[clip]].seen;
        match min_by_key(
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
pub fn choose(ladders: &[Ladder], total: usize, vertices: &dyn Selection, inputs: &Inputs) -> Vec<Timing> {
    let (estimates, _) = share(ladders, total);
    let spare = total.saturating_sub(estimates.iter().map(|timing| timing.frames).sum()) / ladders.len();
    let settle = |((clip, ladder), estimate): ((&ClipOutline, &Ladder), Timing)| {
        let measured = measure(clip, estimate.frames, vertices, inputs);
        let mut best =
            Timing { error: estimate.error.max(measured.error), seen: estimate.seen.max(measured.seen), ..estimate };
        let (mut tried, most) = (best, (estimate.frames + spare).min(limits::FRAMES));
        for _ in 0..4 {
            if ladder.pinned
                || estimate.seen > inputs.tolerance
                || best.seen <= inputs.tolerance
                || tried.frames == most
            {
                break;
            }
            let enough = ((tried.frames as f32 * (tried.seen / inputs.tolerance).sqrt()) as usize + 1).min(most);
            let is_planted = |&frames: &usize| ladder.footsteps.as_ref().is_none_or(|steps| steps.hold_with(frames));
            let Some(frames) = (enough..=most).find(is_planted) else { break };
            tried = measure(clip, frames, vertices, inputs);
            best = if tried.seen < best.seen { tried } else { best };
        }
        best
    };
    inputs.clips.par_iter().zip(ladders).zip(estimates).map(settle).collect()
}

/// The largest miss of any vertex halfway between two frames.
fn measure(clip: &ClipOutline, frames: usize, vertices: &dyn Selection, inputs: &Inputs) -> Timing {
    let at = |frame: f32| vertices.at(clip, frame / clip.spans(frames) as f32);
    let spans = clip.spans(frames);
    let poses_apart = clip.seconds / spans as f32 / POSE_INTERVAL;
    let (mut before, mut timing) = (at(0.0), Timing { frames, error: 0.0, seen: 0.0 });
    for frame in 0..spans {
        let (truth, after) = (at(frame as f32 + 0.5), at(((frame + 1) % frames) as f32));
        for ((a, b), truth) in before.iter().zip(&after).zip(truth) {
            let miss = ((a + b) / 2.0 - truth).norm();
            if miss > timing.seen {
                let jump = ((truth - a).norm() + (b - truth).norm()) / poses_apart;
                (timing.error, timing.seen) = (timing.error.max(miss), timing.seen.max(miss * sharpness(jump, inputs)));
            }
        }
        before = after;
    }
    timing
}
