//! All that is known of a head, and where a point lies on it.

use super::face::Face;
use super::outgrowths::Outgrowths;
use super::skull::Skull;
use super::table::Build;
use crate::anatomy::eyes::Ball;
use crate::body::{Body, Plan};
use crate::math::{Vec2, Vec3, smoothstep};
use crate::model::Model;
use crate::orient::PlacedMesh;

/// Marks are laid out about the eyes, which are always here along and around the head.
const EYES: Vec2 = Vec2::new(0.5, 0.3);
/// In radii of the braincase: the head fades into the neck over these distances behind the ears, and from its line.
const NAPE: (f32, f32) = (0.7, 0.0);
const THROAT: (f32, f32) = (2.1, 1.5);
/// In the same: how far from its likely place an eye may reach.
const EYES_ASTRAY: f32 = 0.85;

pub struct Head {
    pub skull: Skull,
    pub outgrowths: Outgrowths,
    pub face: Face,
    /// How far behind the tip the eyes are, and how far around.
    eyes: Vec2,
}

impl Head {
    pub fn find(animal: &PlacedMesh, model: &Model, body: &Body, build: &Build) -> Option<Self> {
        // Eyes on a rump are worse than none.
        if body.plan == Plan::Sitting && !animal.is_understood {
            return None;
        }
        let skull = Skull::find(animal, body, build.has_beak)?;
        let outgrowths = Outgrowths::find(animal, model, body, &skull, build);
        let face = Face::find(animal, &skull, &outgrowths, build);
        let eye = skull.local(face.eyes[1].centre);
        let eyes = Vec2::new(eye.x.clamp(0.1 * face.poll, 0.95 * face.poll), around(eye).clamp(0.1, 0.6));
        Some(Self { skull, outgrowths, face, eyes })
    }

    /// Along, from 0 at the ears to 1 at the tip; and around, from 0 on top to 1 underneath.
    pub fn place(&self, point: Vec3) -> Vec2 {
        let at = self.skull.local(point);
        let (behind, turned) = (at.x, around(at));
        let along = match behind < self.eyes.x {
            true => 1.0 - (1.0 - EYES.x) * behind / self.eyes.x,
            false => EYES.x * (1.0 - (behind - self.eyes.x) / (self.face.poll - self.eyes.x).max(self.skull.radius)),
        };
        let around = match turned < self.eyes.y {
            true => EYES.y * turned / self.eyes.y,
            false => EYES.y + (1.0 - EYES.y) * (turned - self.eyes.y) / (1.0 - self.eyes.y),
        };
        Vec2::new(along, around)
    }

    /// Balls that hold the eyes that an artist painted, wherever exactly those are.
    pub fn about_eyes(&self) -> [Ball; 2] {
        self.face.eyes.map(|eye| Ball { centre: eye.centre, radius: EYES_ASTRAY * self.skull.radius })
    }

    /// How much a point of the neck or beyond belongs to the head.
    pub fn share(&self, point: Vec3) -> f32 {
        let (at, radius) = (self.skull.local(point), self.skull.radius);
        smoothstep((at.x - self.face.poll) / radius, NAPE.0, NAPE.1)
            * smoothstep(at.yz().norm() / radius, THROAT.0, THROAT.1)
    }
}

fn around(local: Vec3) -> f32 {
    libm::atan2f(local.y.abs(), local.z) / std::f32::consts::PI
}
