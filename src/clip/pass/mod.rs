//! What is done to a clip once it has its poses. The passes run in this order: `nose`, `lie`, `hop` or `plant`, and `floor`.

pub mod floor;
pub(super) mod hop;
pub(super) mod lie;
pub(super) mod nose;
pub(super) mod plant;
pub(super) mod retarget;
