//! Keeps a frame on the ground. It works on the baked vertices, since only they tell what touches.

use crate::body::{Body, Plan};
use crate::clip::Clip;
use crate::lists::{quantile, smallest};

/// How far a toe may sink, as a share of the animal's diagonal, and be flattened rather than lift the whole frame.
const GRAZE: f32 = 0.01;
/// The share of the vertices that may graze.
const FEW: f32 = 0.05;
/// As a share of its diagonal: how high a bird without legs flies in its takes. Its ground is where a wing tip reaches
/// in one frame.
const HOVER: f32 = 0.15;

pub struct Floor {
    /// Vertices of the coat.
    pub soles: Vec<usize>,
    pub is_tail: Vec<bool>,
    /// The animal's diagonal.
    pub size: f32,
}

impl Floor {
    /// The height at which a frame is flattened. What flies or swims has none.
    pub fn level(body: &Body, clip: &Clip) -> f32 {
        let is_adrift = body.plan == Plan::Other || body.plan.swims() || clip.flying;
        let is_grounded = body.four_legs().is_some() || clip.planted || clip.take.is_none() && !is_adrift;
        if is_grounded { 0.0 } else { f32::NEG_INFINITY }
    }

    /// How far a frame must rise, given the height of each vertex of its coat. What is then under the ground is flattened.
    pub fn rise(&self, body: &Body, clip: &Clip, heights: &[f32]) -> f32 {
        let hover = if body.plan == Plan::Airborne && clip.take.is_some() { HOVER * self.size } else { 0.0 };
        self.settling(clip, heights) + hover
    }

    fn settling(&self, clip: &Clip, heights: &[f32]) -> f32 {
        match (clip.take.as_ref().or(clip.borrowed.as_ref()), clip.lying) {
            _ if clip.planted || clip.flying => 0.0,
            (None, true) => -self.lowest(heights).max(0.0),
            // Waves know nothing of the ground, so the animal is let down until a sole touches.
            (None, false) => {
                self.soles.iter().map(|&vertex| heights[vertex]).reduce(f32::min).map_or(0.0, |lowest| -lowest.max(0.0))
            }
            // One that floats is pressed in a little, so as to lie on more than a point. One that lies is left so.
            (Some(_), true) => match self.lowest(heights) {
                gap if gap > 0.0 => -gap - gap.min(0.5 * GRAZE * self.size),
                _ => self.lift(heights),
            },
            (Some(_), false) => self.lift(heights),
        }
    }

    fn lowest(&self, heights: &[f32]) -> f32 {
        smallest(heights.iter().zip(&self.is_tail).filter(|(_, is_tail)| !**is_tail).map(|(&z, _)| z)).min(f32::MAX)
    }

    /// So that only a grazing toe or tail is left under the ground.
    fn lift(&self, heights: &[f32]) -> f32 {
        let (graze, few) = (GRAZE * self.size, FEW * heights.len() as f32);
        let sunken: Vec<f32> = heights.iter().copied().filter(|&z| z < -0.1 * graze).collect();
        let bulk = if sunken.len() as f32 > few {
            -quantile(sunken.iter().copied(), few / sunken.len() as f32) - 0.1 * graze
        } else {
            0.0
        };
        (-self.lowest(heights) - graze).max(bulk).max(0.0)
    }
}

#[test]
fn a_take_that_sinks_is_lifted_and_one_that_lies_in_the_air_is_let_down() {
    let floor = Floor { soles: vec![0], is_tail: vec![false, false, true], size: 100.0 };
    let take = |lying| Clip { take: Some(Default::default()), lying, ..Clip::default() };
    assert_eq!(floor.settling(&take(false), &[20.0, 30.0, 5.0]), 0.0);
    assert_eq!(floor.settling(&take(true), &[20.0, 30.0, 5.0]), -20.5);
    assert_eq!(floor.settling(&take(true), &[0.0, 30.0, 5.0]), 0.0);
    assert!(floor.settling(&take(false), &[-10.0, 30.0, 5.0]) > 9.0);
    assert_eq!(floor.settling(&Clip::default(), &[4.0, 2.0, 5.0]), -4.0);
}
