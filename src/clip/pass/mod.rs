//! What is done to a clip once it has its poses. `Recipe::pose` runs the passes in their order, and baking ends
//! with `floor`.

pub mod floor;
pub(super) mod fly;
pub(super) mod folds;
pub(super) mod hands;
pub(super) mod hop;
pub(super) mod lie;
pub(super) mod nose;
pub(super) mod plant;
pub(super) mod retarget;
