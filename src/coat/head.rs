//! All that is known of a head, and where a point lies on it.

use super::face::Face;
use super::lanes::{Lanes, Vectors};
use super::marks::Places;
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
        if body.plan == Plan::Sitting && !animal.has_known_head {
            return None;
        }
        let skull = Skull::find(animal, body, build)?;
        let outgrowths = Outgrowths::find(animal, model, body, &skull, build);
        let face = Face::find(animal, &skull, &outgrowths, build);
        let (behind, turned) = about_line(&skull, face.eyes[1].centre.into());
        let eyes = Vec2::new(behind.0[0].clamp(0.1 * face.poll, 0.95 * face.poll), turned.0[0].clamp(0.1, 0.6));
        Some(Self { skull, outgrowths, face, eyes })
    }

    /// Along, from 0 at the ears to 1 at the tip; and around, from 0 on top to 1 underneath.
    #[inline(always)]
    pub fn places(&self, points: Vectors) -> Places {
        let (behind, turned) = about_line(&self.skull, points);
        // Each is stretched by one factor up to the eyes, and by another beyond them.
        let stretched = |values: Lanes, eyes: f32, before: f32, beyond: f32| {
            values.min(eyes) * before + (values - eyes).max(0.0) * beyond
        };
        let (eyes, brow) = (self.eyes, (self.face.poll - self.eyes.x).max(self.skull.radius));
        Places {
            along: stretched(behind, eyes.x, (EYES.x - 1.0) / eyes.x, -EYES.x / brow) + 1.0,
            around: stretched(turned, eyes.y, EYES.y / eyes.y, (1.0 - EYES.y) / (1.0 - eyes.y)),
        }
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

/// How far behind the tip, and how far around from the top, in half turns.
#[inline(always)]
fn about_line(skull: &Skull, points: Vectors) -> (Lanes, Lanes) {
    let offsets = points.zip(skull.tip, |point, tip| point - tip);
    (offsets.dot(-skull.forward), offsets.dot(skull.right).half_turns_from(offsets.dot(skull.up)))
}
