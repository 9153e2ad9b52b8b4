//! One wing as feathers. It is a right wing, with its shoulder on the origin and its tip toward +Y.

use std::f32::consts::{FRAC_PI_2, PI};

use super::shape::Shape;
use crate::math::{Vec2, Vec3, ramp};

/// Flight feathers along the arm, and fanned from the hand. Each stands for two or three of a real bird's.
const SECONDARIES: usize = 4;
const PRIMARIES: usize = 7;
/// As shares of the wing's length.
pub const WRIST: f32 = 0.42;
const HAND: f32 = 0.2;
/// As shares of its depth: how far the wrist juts ahead, how high the wing arches, and how thick it is.
const JUT: f32 = 0.16;
const CAMBER: f32 = 0.08;
const THICKNESS: f32 = 0.05;
/// Even the edges have this much, so that the two sides are never welded.
const THINNEST: f32 = 0.006;
/// The share of a feather that the coverts hide, and the least by which it parts from the next.
const COVERED: f32 = 0.42;
const SCALLOP: f32 = 0.06;
/// A feather's end is this share of its width.
const BLUNTNESS: f32 = 0.44;

pub struct Planform<'a> {
    pub shape: &'a Shape,
    pub length: f32,
    pub depth: f32,
}

/// A convex patch of one colour.
pub struct Feather {
    /// Seen from above. `x` is the share of the way through the feathers, and `y` that from root to end.
    pub outline: Vec<Vec2>,
    pub row: Row,
}

#[derive(Clone, Copy)]
pub enum Row {
    Covert,
    Secondary,
    Primary,
}

impl Planform<'_> {
    pub fn feathers(&self) -> Vec<Feather> {
        const COUNT: usize = SECONDARIES + PRIMARIES;
        let notch = |rib: f32| 1.0 - SCALLOP.max(self.shape.fingers * ramp(rib, 0.45, 0.75));
        let pair = |index: usize| {
            let [near, far] = [index, index + 1].map(|rib| rib as f32 / COUNT as f32);
            let [inner, outer] = [-0.5, 0.5].map(|end| near + (far - near) * (0.5 + end * BLUNTNESS));
            let covert = [[near, 0.0], [far, 0.0], [far, COVERED], [near, COVERED]];
            let quill =
                [[near, COVERED], [far, COVERED], [far, notch(far)], [outer, 1.0], [inner, 1.0], [near, notch(near)]];
            [
                Feather { outline: covert.map(Vec2::from).into(), row: Row::Covert },
                Feather {
                    outline: quill.map(Vec2::from).into(),
                    row: if index < SECONDARIES + 1 { Row::Secondary } else { Row::Primary },
                },
            ]
        };
        (0..COUNT).flat_map(pair).collect()
    }

    /// A point of a feather's outline, on the upper `face` for 1 and the lower for -1.
    pub fn point(&self, place: Vec2, face: f32) -> Vec3 {
        let arm = SECONDARIES as f32 / (SECONDARIES + PRIMARIES) as f32;
        let (along_arm, fanned) = (ramp(place.x, 0.0, arm), ramp(place.x, arm, 1.0));
        let (sine, cosine) = libm::sincosf(fanned * FRAC_PI_2);
        let [out, back] = [sine, cosine].map(|value| libm::powf(value.max(0.0), self.shape.point));
        let root = Vec2::new(0.0, WRIST * along_arm + HAND * fanned);
        let end = Vec2::new(back, WRIST * along_arm + (1.0 - WRIST) * out * fanned.sqrt());
        let [back, out]: [f32; 2] = root.lerp(&end, place.y).into();

        let past_wrist = ramp(out, WRIST, 1.0);
        let ahead = JUT * libm::sinf(FRAC_PI_2 * ramp(out, 0.0, WRIST)) * (1.0 - back)
            - self.shape.sweep * past_wrist * past_wrist * (1.0 - 0.5 * back);
        let arch = libm::sinf(PI * back.sqrt()) * (1.0 - past_wrist);
        let is_edge = place.y == 0.0 || place.y > COVERED;
        let thickness = THINNEST + if is_edge { 0.0 } else { THICKNESS * (1.0 - out) };
        Vec3::new((ahead - back) * self.depth, out * self.length, (CAMBER * arch + face * thickness / 2.0) * self.depth)
    }

    /// It leans as if the wing were round at the front, which shades it as one surface.
    pub fn normal(place: Vec2, face: f32) -> Vec3 {
        Vec3::new(0.5 - 0.8 * place.y.sqrt(), 0.0, face).normalize()
    }
}
