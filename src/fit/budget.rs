//! How the vertices and the bytes are shared out, among the sections and between shape and motion.

use super::cost::{self, COST_MARGIN, DEFAULT_COST};
use super::draft::Draft;
use super::frames::{self, Ladder};
use super::{Inputs, LIGHT_VERTICES};

/// By default an animal has no more vertices than the script's fox.
const DEFAULT_VERTICES: usize = 4000;
const FEWEST_VERTICES: usize = 100;
/// The least and the most that two eyeballs get when there are not enough for all.
const EYE_VERTICES: (usize, usize) = (40, 140);
const SAMPLE_BYTES: usize = 24;
/// A vertex's rest pose and UV, and its part of the indices, generously.
const VERTEX_BYTES: usize = 32 + 72;
const HEADER_BYTES: usize = 4096;

/// The size that the SKAN may have.
#[derive(Clone, Copy)]
pub struct Room {
    bytes: usize,
}

impl Room {
    pub fn of(mebibytes: f32) -> Self {
        Self { bytes: (mebibytes * 1_048_576.0) as usize - HEADER_BYTES }
    }

    /// Over all clips.
    pub fn frames_with(self, vertices: usize) -> usize {
        (self.bytes / vertices).saturating_sub(VERTEX_BYTES) / SAMPLE_BYTES
    }

    /// The most vertices, up to `most`, that leave room for so many frames.
    pub fn vertices_with(self, frames: usize, most: usize) -> Option<usize> {
        (FEWEST_VERTICES..=most).rfind(|&vertices| self.frames_with(vertices) >= frames)
    }
}

/// What each section asks of the vertices.
pub struct Demand {
    /// For each section, the coat first.
    pub needed: Vec<usize>,
    /// Vertices that belong to no section's mesh.
    pub extras: usize,
    /// The share of the coat's part that is not left to its snow shell.
    pub coat_share: f32,
    pub others_are_eyes: bool,
}

impl Demand {
    /// Each section's part of `total`. The coat gets what the others leave.
    pub fn shares(&self, total: usize) -> Vec<usize> {
        let (total, all) = (total.saturating_sub(self.extras), self.needed.iter().sum::<usize>());
        let fair = |&needed: &usize| {
            let left = total.saturating_sub(all - needed);
            let least = match self.others_are_eyes {
                true => (total / 10).clamp(EYE_VERTICES.0, EYE_VERTICES.1),
                false => (total * needed / all).max(total / 16),
            };
            needed.min(left.max(least))
        };
        let others: Vec<usize> = self.needed[1..].iter().map(fair).collect();
        let coat = total.saturating_sub(others.iter().sum()) as f32 * self.coat_share;
        [coat.ceil() as usize].into_iter().chain(others).collect()
    }
}

/// As many vertices as show, as far as the game's time and the bytes allow.
pub fn guess(coat: &Draft, demand: &Demand, ladders: &[Ladder], room: Room, inputs: &Inputs) -> usize {
    let (lean, wanted) = coat.lean(inputs);
    let row_cost = cost::of_legs(lean, inputs) as f32 / lean.vertices.len() as f32;
    let is_enough = |&total: &usize| {
        let shares = demand.shares(total);
        let others_have_all = demand.others_are_eyes || shares.iter().zip(&demand.needed).skip(1).all(|(a, b)| a >= b);
        let is_too_dear = total as f32 + row_cost * shares[0] as f32 > COST_MARGIN * DEFAULT_COST as f32;
        shares[0] >= wanted && others_have_all || is_too_dear
    };
    let most = (LIGHT_VERTICES..DEFAULT_VERTICES).find(is_enough).unwrap_or(DEFAULT_VERTICES);
    trade(most, ladders, room, |total| coat.error_within(demand.shares(total)[0], inputs))
}

/// The vertex budget with the least error. Where bytes bind, fewer vertices buy more frames, until the shape
/// suffers more than the motion.
fn trade(most: usize, ladders: &[Ladder], room: Room, shape_error: impl Fn(usize) -> f32) -> usize {
    if room.frames_with(most) >= frames::ideal(ladders) {
        return most;
    }
    let largest_with = |frames: usize| room.vertices_with(frames, most).unwrap_or(FEWEST_VERTICES);
    let ample = largest_with(frames::ideal(ladders) * 21 / 20);
    let mut vertices = largest_with(frames::fewest(ladders));
    let mut best = (f32::INFINITY, vertices);
    loop {
        let (shape, motion) = (shape_error(vertices), frames::share(ladders, room.frames_with(vertices)).1);
        if shape.max(motion) < best.0 {
            best = (shape.max(motion), vertices);
        }
        if shape >= motion || vertices <= ample {
            return best.1;
        }
        vertices = (vertices * 5 / 6).max(ample);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eyes_keep_all_that_they_need_until_the_coat_runs_short() {
        let demand = Demand { needed: vec![3000, 400], extras: 0, coat_share: 1.0, others_are_eyes: true };
        assert_eq!(demand.shares(4000), [3600, 400]);
        assert_eq!(demand.shares(1000), [900, 100]);
    }

    #[test]
    fn declared_sections_give_way_alike_and_the_shell_is_left_its_part() {
        let demand = Demand { needed: vec![3000, 1000], extras: 8, coat_share: 0.5, others_are_eyes: false };
        assert_eq!(demand.shares(2008), [750, 500]);
    }

    #[test]
    fn the_most_vertices_for_some_frames_are_the_last_that_leave_room() {
        let room = Room::of(1.0);
        let vertices = room.vertices_with(100, 12000).unwrap();
        assert!(room.frames_with(vertices) >= 100 && room.frames_with(vertices + 1) < 100);
        assert_eq!(room.vertices_with(1000, 12000), None);
    }
}
