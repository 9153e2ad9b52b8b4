//! Cuts a take that holds several actions, one after another, into those actions.
//!
//! It is cut where the pose jumps. Then each stride that repeats is taken out, and what is left is cut where the
//! animal comes back to one pose and goes on to move other parts.

use std::ops::Range;

use super::loops::{Snapshot, difference};
use crate::lists::{largest, min_by_key, smallest};

pub const SAMPLES_A_SECOND: f32 = 30.0;
/// In samples.
const SHORTEST_ACTION: usize = 12;
const STRIDES: Range<usize> = 8..76;
/// Poses are the same if they differ by less than this share of the motion between them.
const SAME_POSE: f32 = 0.2;
/// Of the animal's diagonal: the least that counts as moving, and as a jump.
const MOVES: f32 = 0.002;
const JUMP: f32 = 0.02;
const MOST_ACTIONS: usize = 32;

/// A take, sampled evenly.
pub struct Timeline {
    pub poses: Vec<Snapshot>,
    /// For each sample, where the paws are under the body. It has none if no legs were found.
    pub paws: Vec<Snapshot>,
    pub size: f32,
    pub leg_height: f32,
}

/// From one sample to another, both included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stretch {
    pub first: usize,
    pub last: usize,
}

pub struct Actions {
    /// In order of time. Of a gait, only one stride.
    pub each: Vec<Stretch>,
    /// Whether the pose jumps between any two, which shows that the artist meant them to be cut.
    pub has_jumps: bool,
    pub has_strides: bool,
}

impl Stretch {
    fn length(self) -> usize {
        self.last.saturating_sub(self.first)
    }

    /// Without the few samples in which it gives way to one of its `neighbours`.
    fn clear_of(self, neighbours: &[Self]) -> Self {
        const BLEND: usize = 3;
        let margin = |adjoins: bool| if adjoins { BLEND } else { 0 };
        Self {
            first: self.first + margin(neighbours.iter().any(|other| other.last == self.first)),
            last: self.last - margin(neighbours.iter().any(|other| other.first == self.last)),
        }
    }
}

impl Timeline {
    pub fn actions(&self) -> Actions {
        let is_stepping = self.stepping();
        let mut pending = self.between_jumps();
        let has_jumps = pending.len() > 1;
        let (mut each, mut gaits) = (Vec::new(), Vec::new());
        while let Some(stretch) = pending.pop().filter(|_| each.len() < MOST_ACTIONS) {
            let Some(stride) = self.stride(stretch, &is_stepping) else {
                let stretch = stretch.clear_of(&gaits);
                each.extend(self.between_rests(stretch).into_iter().map(|action| self.looped(action)));
                continue;
            };
            each.push(stride);
            let gait = self.repeats(stride, stretch);
            gaits.push(gait);
            let around = [Stretch { last: gait.first, ..stretch }, Stretch { first: gait.last, ..stretch }];
            pending.extend(around.into_iter().filter(|rest| rest.length() >= SHORTEST_ACTION));
        }
        each.retain(|&action| self.amplitude(action) > MOVES * self.size);
        each.sort_by_key(|action| action.first);
        Actions { each, has_jumps, has_strides: !gaits.is_empty() }
    }

    fn gap(&self, a: usize, b: usize) -> f32 {
        difference(&self.poses[a], &self.poses[b])
    }

    fn amplitude(&self, stretch: Stretch) -> f32 {
        largest((stretch.first..=stretch.last).map(|sample| self.gap(stretch.first, sample)))
    }

    fn between_jumps(&self) -> Vec<Stretch> {
        /// A jump is this many times as fast as anything near it. It may be spread over a key or two.
        const SUDDEN: f32 = 3.0;
        const NEAR: Range<usize> = 3..8;
        let steps: Vec<f32> = (1..self.poses.len()).map(|sample| self.gap(sample - 1, sample)).collect();
        let is_jump = |step: usize| {
            let near =
                NEAR.flat_map(|apart| [step.wrapping_sub(apart), step + apart]).filter_map(|other| steps.get(other));
            steps[step] > JUMP * self.size && steps[step] > SUDDEN * largest(near.copied())
        };
        let (mut stretches, mut first) = (Vec::new(), 0);
        for step in (0..steps.len()).filter(|&step| is_jump(step)) {
            stretches.push(Stretch { first, last: step.saturating_sub(1) });
            first = step + 2;
        }
        stretches.push(Stretch { first, last: steps.len() });
        stretches.retain(|stretch| stretch.length() >= SHORTEST_ACTION);
        stretches
    }

    /// For each sample, whether every paw swings within half a second of it.
    fn stepping(&self) -> Vec<bool> {
        const WINDOW: usize = 15;
        /// In leg heights.
        const SWING: f32 = 0.12;
        let swings = |window: &[Snapshot], paw: usize| {
            let places = window.iter().map(|paws| paws[paw].x);
            largest(places.clone()) - smallest(places) > SWING * self.leg_height
        };
        let at = |sample: usize| {
            let window = &self.paws[sample.saturating_sub(WINDOW)..self.paws.len().min(sample + WINDOW)];
            !window[0].is_empty() && (0..window[0].len()).all(|paw| swings(window, paw))
        };
        (0..self.paws.len()).map(at).collect()
    }

    /// The best closed stride.
    fn stride(&self, within: Stretch, is_stepping: &[bool]) -> Option<Stretch> {
        let paw_gap = |a: usize, b: usize| difference(&self.paws[a], &self.paws[b]);
        let mismatch = |&Stretch { first, last }: &Stretch| {
            let length = last - first;
            // In a stride, the paws keep moving: a pause would also end as it began.
            let quarters = [0, 1, 2, 3, 4].map(|quarter| first + length * quarter / 4);
            let slowest = smallest(quarters.windows(2).map(|pair| paw_gap(pair[0], pair[1])));
            // The speeds must match too, or a swing there and back would pass.
            let turn = (paw_gap(first + 1, last - 1) - paw_gap(first, first + 1) - paw_gap(last - 1, last)).abs();
            if slowest > 0.05 * self.leg_height { (paw_gap(first, last) + turn / 2.0) / slowest } else { f32::INFINITY }
        };
        let best = |within: Stretch, longest: usize| {
            let of_length = |length: usize| {
                let starts = within.first..(within.last + 1).saturating_sub(length);
                starts.map(move |first| Stretch { first, last: first + length })
            };
            let strides = STRIDES.take_while(|&length| length <= longest).flat_map(of_length);
            min_by_key(strides.filter(|stride| is_stepping[stride.first] && is_stepping[stride.last]), mismatch)
                .filter(|best| mismatch(best) < 2.0 * SAME_POSE)
        };
        // Two strides close as well as one.
        std::iter::successors(best(within, usize::MAX), |&outer| best(outer, 2 * outer.length() / 3)).last()
    }

    /// As far as the paws go on repeating a `stride`, both ways.
    fn repeats(&self, stride: Stretch, within: Stretch) -> Stretch {
        let length = stride.length();
        let swing =
            largest((0..length).map(|step| difference(&self.paws[stride.first], &self.paws[stride.first + step])));
        let is_repeated =
            |sample: usize| difference(&self.paws[sample], &self.paws[sample + length]) < SAME_POSE * swing;
        let before = (within.first..stride.first).rev().take_while(|&sample| is_repeated(sample)).count();
        let after = (stride.first + 1..=within.last - length).take_while(|&sample| is_repeated(sample)).count();
        Stretch { first: stride.first - before, last: stride.last + after }
    }

    fn between_rests(&self, stretch: Stretch) -> Vec<Stretch> {
        /// Of the whole stretch's motion.
        const AT_REST: f32 = 0.08;
        let near = AT_REST * self.amplitude(stretch);
        let from_rest = |sample: usize| self.gap(stretch.first, sample);
        let is_rest = |sample: usize| {
            from_rest(sample) < near && from_rest(sample) <= from_rest(sample - 1).min(from_rest(sample + 1))
        };
        let (mut actions, mut first) = (Vec::<Stretch>::new(), stretch.first);
        for last in stretch.first + SHORTEST_ACTION..=stretch.last {
            let may_end = last - first >= SHORTEST_ACTION && last + SHORTEST_ACTION <= stretch.last;
            if last == stretch.last || may_end && is_rest(last) {
                let next = Stretch { first, last };
                match actions.last_mut() {
                    Some(before) if self.move_alike(*before, next) => before.last = last,
                    _ => actions.push(next),
                }
                first = last;
            }
        }
        actions
    }

    /// Whether the same vertices move about as far in both.
    fn move_alike(&self, a: Stretch, b: Stretch) -> bool {
        let reaches = |stretch: Stretch| {
            let poses = &self.poses[stretch.first..=stretch.last];
            Vec::from_iter(
                (0..poses[0].len())
                    .map(|vertex| largest(poses.iter().map(|pose| (pose[vertex] - poses[0][vertex]).norm()))),
            )
        };
        let (a, b) = (reaches(a), reaches(b));
        let unlike: f32 = a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum();
        let both: f32 = a.iter().zip(&b).map(|(a, b)| a.max(*b)).sum();
        // Slight movements are all one idle.
        unlike < 0.6 * both || both < 0.02 * self.size * a.len() as f32
    }

    /// With its ends trimmed to where they meet, if they nearly do.
    fn looped(&self, action: Stretch) -> Stretch {
        let slack = (action.length() / 3).min(STRIDES.end);
        let trims = (0..=slack / 2).flat_map(|start| (0..=slack).map(move |end| (start, end)));
        let amplitude = self.amplitude(action).max(MOVES * self.size);
        let mismatch = |stretch: &Stretch| {
            let ends = self.gap(stretch.first, stretch.last - 1) + self.gap(stretch.first + 1, stretch.last);
            ends / 2.0 / amplitude + 0.3 * (1.0 - stretch.length() as f32 / action.length() as f32)
        };
        let trimmed = trims.map(|(start, end)| Stretch { first: action.first + start, last: action.last - end });
        min_by_key(trimmed, mismatch).filter(|best| mismatch(best) < 1.5 * SAME_POSE).unwrap_or(action)
    }
}
