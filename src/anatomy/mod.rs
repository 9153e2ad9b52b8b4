//! Understands a body from its shape, in two steps.
//!
//! In any pose: `branches` finds whatever ends in a tip, `label` says which tips are the nose and the paws, `figure`
//! traces their centre lines, `frame` tells up and forward from those, and `neutral` stands the animal square.
//!
//! Once it stands: `landmarks` places its joints, and `regions` divides its skin among them.
//!
//! Legs come in the game's order throughout: front left, front right, rear left, rear right.

pub mod axis;
pub mod branches;
pub mod chains;
mod cues;
pub mod doubt;
pub mod eyes;
pub mod figure;
#[cfg(test)]
mod fitting;
pub mod frame;
pub mod graph;
pub mod label;
pub mod landmarks;
pub mod limbs;
pub mod mirror;
pub mod mouth;
pub mod neutral;
pub mod raised;
pub mod regions;
pub mod torso;
pub mod upright;
pub mod weights;
mod wings;

/// What it costs a labelling to stand the animal another way up than its file does.  Few downloads need that.
pub const OTHER_UP: f32 = 5.0;

pub const LEG_NAMES: [&str; 4] = ["front_l", "front_r", "rear_l", "rear_r"];

pub fn is_front(leg: usize) -> bool {
    leg < 2
}

/// The other leg of the same pair.
pub fn partner(leg: usize) -> usize {
    leg ^ 1
}

/// +1 for a wrist or hock that bends forward, -1 for one that bends backward.
pub fn bend_sign(leg: usize) -> f32 {
    if is_front(leg) { 1.0 } else { -1.0 }
}
