//! What posing an animal costs the game: its vertices, and four more for each that has a row in the ground rig.

use super::Inputs;
use super::section_mesh::SectionMesh;

/// The game poses in Lua. By default an animal costs it no more than the script's fox does.
pub const DEFAULT_COST: usize = 6920;
/// A budget that is cut to meet the cost is cut by this much more, so that the next try is the last.
pub const COST_MARGIN: f32 = 0.98;
const ROW_COST: usize = 4;
/// How much more a vertex with a row may lose. Errors are least in all when they go by the cube root of the cost.
pub const ROW_LENIENCE: f32 = 1.7;

/// What the ground rig adds to the cost of the coat's vertices.
pub fn of_legs(coat: &SectionMesh, inputs: &Inputs) -> usize {
    ROW_COST * coat.vertices.iter().filter(|vertex| inputs.motion.has_leg_row(vertex.source)).count()
}
