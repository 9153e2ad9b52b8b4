//! What posing an animal costs the game: its vertices, and four more for each that has a row in the ground rig.

use super::Inputs;
use super::section_mesh::SectionMesh;
use crate::body::LegRow;

const ROW_COST: usize = 4;
/// How much more a vertex with a row may lose. Errors are least in all when they go by the cube root of the cost.
pub const ROW_LENIENCE: f32 = 1.7;

impl Inputs<'_> {
    pub fn leg_row(&self, vertex: u32) -> Option<LegRow> {
        self.body.leg_row(&self.animal.positions, vertex)
    }
}

/// What the ground rig adds to the cost of the coat's vertices.
pub fn of_legs(coat: &SectionMesh, inputs: &Inputs) -> usize {
    ROW_COST * coat.vertices.iter().filter(|vertex| inputs.leg_row(vertex.source).is_some()).count()
}
