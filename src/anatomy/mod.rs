//! Finds a quadruped's anatomy from its shape alone: legs, heading, joints, regions of skin and eyeballs.
//!
//! Legs come in the game's order throughout: front left, front right, rear left, rear right.

pub mod axis;
pub mod eyes;
pub mod heading;
pub mod landmarks;
pub mod limbs;
pub mod mouth;
pub mod raised;
pub mod regions;
pub mod stance;
pub mod torso;
pub mod upright;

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
