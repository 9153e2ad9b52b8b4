//! Tells from a take's motion whether it loops, and where.

use crate::lists::{largest, min_by_key};
use crate::math::{Vec3, mean};

/// Some vertices at one moment.
pub type Snapshot = Vec<Vec3>;

/// A loop is cut from a take longer than this; at 120 frames, that is still 12 a second.
pub const LONG_SECONDS: f32 = 10.0;
const LOOP_SECONDS: std::ops::RangeInclusive<f32> = 2.0..=6.0;
const SEARCHED_SECONDS: f32 = 120.0;
const SAMPLES_A_SECOND: f32 = 10.0;

/// The root mean square distance, whatever the travel between them.
pub fn difference(a: &[Vec3], b: &[Vec3]) -> f32 {
    let travel = (mean(b.iter().copied()) - mean(a.iter().copied())).xy().push(0.0);
    (a.iter().zip(b).map(|(a, b)| (b - a - travel).norm_squared()).sum::<f32>() / a.len().max(1) as f32).sqrt()
}

/// How far the end is from the start, as a share of the farthest that the motion gets from it.
pub fn seam(at: impl Fn(f32) -> Snapshot, from: f32, to: f32, size: f32) -> f32 {
    let start = at(from);
    // At uneven phases, which no number of cycles can hide between.
    let amplitude = largest((1..=12).map(|i| difference(&start, &at(from + (to - from) * (i as f32 * 0.618).fract()))));
    difference(&start, &at(to)) / amplitude.max(0.002 * size)
}

/// Whether the key at one `end` of a take is a lone frame, such as the bind pose, from which it jumps to the `next`.
/// Before a quick gait the jump does not stand out, but the take meets its `other_end` only without that frame.
pub fn is_stray_frame(at: impl Fn(f32) -> Snapshot, [end, next, other_end]: [f32; 3], size: f32) -> bool {
    const LONGEST_FRAME_SECONDS: f32 = 0.11;
    /// Of the animal's size, and against the frames that follow.
    const LEAST_JUMP: f32 = 0.01;
    const SUDDEN: f32 = 4.0;
    /// Of the animal's size, and against the seam without the frame.
    const LEAST_SEAM: f32 = 0.002;
    const WIDER_SEAM: f32 = 2.0;
    let frame = next - end;
    if frame.abs() > LONGEST_FRAME_SECONDS {
        return false;
    }
    let jump = difference(&at(end), &at(next));
    let step = |count: u8| difference(&at(next + frame * f32::from(count)), &at(next + frame * f32::from(count + 1)));
    let is_sudden = jump > LEAST_JUMP * size && (0..8).all(|count| jump > SUDDEN * step(count));
    let [with, without] = [end, next].map(|time| difference(&at(time), &at(other_end)));
    is_sudden || with > (LEAST_SEAM * size).max(WIDER_SEAM * without)
}

/// The stretch of a long take whose ends match best for how much happens in it. `unrest` tells how far a snapshot
/// is from standing.
pub fn best_loop(
    at: impl Fn(f32) -> Snapshot,
    from: f32,
    to: f32,
    size: f32,
    unrest: impl Fn(&Snapshot) -> f32,
) -> (f32, f32) {
    let time = |i: usize| from + i as f32 / SAMPLES_A_SECOND;
    let snapshots: Vec<Snapshot> =
        (0..=((to - from).min(SEARCHED_SECONDS) * SAMPLES_A_SECOND) as usize).map(|i| at(time(i))).collect();
    let unrests: Vec<f32> = snapshots.iter().map(unrest).collect();
    let [shortest, longest] =
        [LOOP_SECONDS.start(), LOOP_SECONDS.end()].map(|seconds| (seconds * SAMPLES_A_SECOND) as usize);
    // Each start's difference to the snapshots that follow it.
    let following =
        |i: usize| snapshots[i..].iter().take(longest + 1).map(|later| difference(&snapshots[i], later)).collect();
    let differences: Vec<Vec<f32>> = (0..snapshots.len()).map(following).collect();
    let stretches =
        (0..snapshots.len() - 1).flat_map(|i| (shortest..differences[i + 1].len()).map(move |length| (i, length)));
    let cost = |&(i, length): &(usize, usize)| {
        // Two neighbouring snapshots, so that the speeds match too.
        let gap = differences[i][length] + differences[i + 1][length] + 0.001 * size;
        gap / (largest(differences[i][..=length].iter().copied()) + 1e-5 * size)
            + largest(unrests[i..=i + length].iter().copied())
    };
    min_by_key(stretches, cost).map_or((from, to), |(i, length)| (time(i), time(i + length)))
}

/// How many times the paws repeat themselves within a looping gait.
pub fn cycles(paws_at: impl Fn(f32) -> Snapshot, from: f32, to: f32) -> usize {
    let time = |phase: f32| from + (to - from) * phase;
    let phases = || (0..6).map(|i| (i as f32 * 0.618).fract() / 2.0);
    let early: Vec<Snapshot> = phases().map(|phase| paws_at(time(phase))).collect();
    let amplitude = largest(early.iter().map(|snapshot| difference(&early[0], snapshot)));
    let repeats = |&count: &usize| {
        let same = |(phase, then): (f32, &Snapshot)| {
            difference(then, &paws_at(time(phase + 1.0 / count as f32))) < 0.12 * amplitude
        };
        (to - from) / count as f32 > 0.25 && phases().zip(&early).all(same)
    };
    (2..=16).rfind(repeats).unwrap_or(1)
}
