//! What posing an animal costs the game: its vertices, and four more for each that has a row in the ground rig.

use super::Inputs;
use super::mesh::Mesh;
use crate::figure::pick;
use crate::lists::least;
use crate::math::{mean, ramp};

const ROW_COST: usize = 4;
/// How much more a vertex with a row may lose. Errors are least in all when they go by the cube root of the cost.
pub const ROW_LENIENCE: f32 = 1.7;
/// A vertex that the game would move by less than this share gets no row.
const FAINT_GRIP: f32 = 0.3;
/// The script's fox has a row for every vertex that follows a leg at all.
const FAINT_DECLARED_GRIP: f32 = 0.001;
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

impl Inputs<'_> {
    /// For a vertex of the figure.
    pub fn leg_row(&self, vertex: u32) -> Option<LegRow> {
        let (Inputs { animal, body, .. }, vertex) = (self, vertex as usize);
        let legs = body.legs.as_ref()?;
        let (leg, pull) = least(legs.each.iter().map(|leg| (leg, leg.pull(&body.skin, vertex))), |pull| -pull.1)
            .filter(|pull| pull.1 > FAINT_DECLARED_GRIP)?;
        let lower = body.skin.share(vertex, |joint| joint == leg.lower || joint == leg.foot);
        if body.is_declared {
            return Some(LegRow { leg: leg.index, upper: pull - lower, lower });
        }
        let hip = body.found_pivots()[leg.upper];
        let line = mean(pick(&animal.positions, &leg.marks)) - hip;
        let depth = (animal.positions[vertex] - hip).dot(&line) / line.norm_squared();
        let free = if legs.are_rigid { 1.0 } else { ramp(depth, GRIP_DEPTHS.0, GRIP_DEPTHS.1) };
        let grip = lower + (pull - lower) * free;
        // It starts from nothing where the rows do, so that a slope leaves no step in the skin.
        let eased = ramp(grip, FAINT_GRIP, 1.0) / grip;
        (grip > FAINT_GRIP).then_some(LegRow { leg: leg.index, upper: (grip - lower) * eased, lower: lower * eased })
    }
}

/// What the ground rig adds to the cost of the coat's vertices.
pub fn of_legs(coat: &Mesh, inputs: &Inputs) -> usize {
    ROW_COST * coat.vertices.iter().filter(|vertex| inputs.leg_row(vertex.source).is_some()).count()
}
