//! Brings a labelled animal to a neutral pose: a straight, level spine, square legs, and the head carried as usual.
//!
//! Each part is judged on its own, and is left as it is unless it is outside what standing animals show. The parts
//! that change become the bones of a rig that is used once. Everything here faces +X, with +Z up.

mod biped;
mod leg;
mod neck;
mod quadruped;
mod rig;
mod symmetry;
mod tail;

pub use rig::Warp;

use super::figure::Figure;
use crate::math::Vec3;
use crate::pipeline::Foot;

/// What the species and the download say of how it stands.
#[derive(Debug, Clone, Copy, Default)]
pub struct Build {
    pub foot: Option<Foot>,
    /// A crouch is how it stands, as with a hare.
    pub crouches: bool,
    /// Its artist has posed it for its takes, so an easy stance is left as it is.
    pub is_animated: bool,
}

pub struct Neutral {
    /// What stands it square. None if it is so already, or if its limbs are one lump with its body.
    pub warp: Option<Warp>,
    /// Whether its legs could be rigged without that.
    pub stands_as_it_is: bool,
}

pub fn find(figure: Figure, build: Build) -> Neutral {
    match figure.trunk {
        Some(trunk) => quadruped::pose(figure, trunk, build),
        None if figure.legs.is_empty() => Neutral { warp: None, stands_as_it_is: false },
        None => biped::pose(figure),
    }
}

/// An angle in degrees, as standing animals have it.
#[derive(Debug, Clone, Copy)]
struct Natural {
    least: f32,
    usual: f32,
    most: f32,
}

impl Natural {
    const fn new(least: f32, usual: f32, most: f32) -> Self {
        Self { least, usual, most }
    }

    fn allows(self, radians: f32) -> bool {
        (self.least..=self.most).contains(&radians.to_degrees())
    }

    fn usual(self) -> f32 {
        self.usual.to_radians()
    }

    fn clamp(self, radians: f32) -> f32 {
        radians.clamp(self.least.to_radians(), self.most.to_radians())
    }

    fn blend(self, other: Self, amount: f32) -> Self {
        let between = |own: f32, other: f32| own + (other - own) * amount;
        Self::new(between(self.least, other.least), between(self.usual, other.usual), between(self.most, other.most))
    }
}

/// In radians above level. It is over a right angle for what leans back past upright.
fn elevation(direction: Vec3) -> f32 {
    let leans_back = -direction.x > direction.y.abs() && direction.z.abs() > -direction.x;
    libm::atan2f(direction.z, direction.xy().norm() * if leans_back { -1.0 } else { 1.0 })
}

/// Straight ahead, at this `elevation`.
fn ahead(elevation: f32) -> Vec3 {
    Vec3::new(libm::cosf(elevation), 0.0, libm::sinf(elevation))
}

fn degrees_between(a: Vec3, b: Vec3) -> f32 {
    libm::atan2f(a.cross(&b).norm(), a.dot(&b)).to_degrees()
}
