//! Which vertices the game moves when it bends a leg to the ground, and how far.

use super::Body;
use crate::lists::min_by_key;
use crate::math::{Vec3, mean, ramp};

/// A vertex that the game would move by less than this share gets no row.
const FAINT_GRIP: f32 = 0.15;
/// Where the game plants the paws, each vertex that follows a leg at all has a row.
const FAINTEST_PULL: f32 = 0.001;
/// In shares of the way from the hip to the sole: where the game's grip on a leg starts, and where it is whole.
/// So a slope bends the leg from the elbow or the stifle down, and the shoulder and the haunch need no rows.
const GRIP_DEPTHS: (f32, f32) = (0.17, 0.55);

/// How the game moves a vertex when it bends a leg to the ground.
#[derive(Clone, Copy)]
pub struct LegRow {
    pub leg: usize,
    /// The shares by which it follows the bones above and below the knee.
    pub upper: f32,
    pub lower: f32,
}

impl Body {
    /// For a vertex of the mesh, which rests at `positions`.
    pub fn leg_row(&self, positions: &[Vec3], vertex: u32) -> Option<LegRow> {
        let vertex = vertex as usize;
        let legs = self.four_legs()?;
        let (leg, pull) = min_by_key(legs.each.iter().map(|leg| (leg, leg.pull(&self.skin, vertex))), |pull| -pull.1)
            .filter(|pull| pull.1 > FAINTEST_PULL)?;
        let lower = self.skin.share(vertex, |joint| joint == leg.lower || joint == leg.foot);
        if legs.game_plants {
            return Some(LegRow { leg: leg.index, upper: pull - lower, lower });
        }
        let hip = self.found_pivots()[leg.upper];
        let line = mean(leg.marks.iter().map(|&mark| positions[mark as usize])) - hip;
        let depth = (positions[vertex] - hip).dot(&line) / line.norm_squared();
        let free = if legs.are_rigid { 1.0 } else { ramp(depth, GRIP_DEPTHS.0, GRIP_DEPTHS.1) };
        let grip = lower + (pull - lower) * free;
        // It starts from nothing where the rows do, so that a slope leaves no step in the skin.
        let eased = ramp(grip, FAINT_GRIP, 1.0) / grip;
        (grip > FAINT_GRIP).then_some(LegRow { leg: leg.index, upper: (grip - lower) * eased, lower: lower * eased })
    }
}
