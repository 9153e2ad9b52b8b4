//! Finds an open mouth: the notch in the head's outline, seen from the side.

use crate::lists::{largest, min_by_key};
use crate::math::{Triangle, Vec2, Vec3, corners, pitch_between, pitch_of};
use crate::raster;

/// The outline is drawn this many cells across, over this many lengths of the head around the muzzle.
const CELLS: usize = 160;
const VIEW: f32 = 2.0;
/// In lengths of the head: the least depth of a mouth, how far from the nose it opens, and how wide the head is.
const SHALLOWEST: f32 = 0.1;
const NEAR_NOSE: f32 = 0.75;
const HALF_WIDTH: f32 = 0.45;
/// Rays are cast this many degrees apart, and this far to either side of the line of the muzzle.
const RAY_DEGREES: i32 = 2;
const FAN_DEGREES: i32 = 80;
/// In degrees. A wider notch is the throat, or the brow.
const WIDEST: f32 = 75.0;

/// Seen from the side, so Y is the nose's.
#[derive(Debug, Clone, Copy)]
pub struct Mouth {
    /// Where the lips meet, and the end of each.
    pub corner: Vec3,
    pub upper: Vec3,
    pub lower: Vec3,
}

impl Mouth {
    /// In radians, about `hinge`.
    pub fn gape(&self, hinge: Vec3) -> f32 {
        pitch_between(self.upper - hinge, self.lower - hinge)
    }
}

/// `triangles` are the head's.
pub fn find(positions: &[Vec3], triangles: &[Triangle], skull: Vec3, nose: Vec3) -> Option<Mouth> {
    let (length, centre) = ((nose - skull).norm(), skull.lerp(&nose, 0.7));
    let (cell, middle) = (VIEW * length / CELLS as f32, Vec2::repeat(CELLS as f32 / 2.0));
    let place = |at: Vec2| ((at - middle) * cell + centre.xz()).push(nose.y).xzy();
    let mut is_solid = vec![false; CELLS * CELLS];
    for points in triangles.iter().map(|&triangle| corners(positions, triangle)) {
        if (points[0].y - centre.y).abs() < HALF_WIDTH * length {
            raster::fill(points.map(|point| (point - centre).xz() / cell + middle), CELLS, CELLS, |at, _| {
                is_solid[at] = true
            });
        }
    }
    let solid = |at: Vec2| is_solid[at.y as usize * CELLS + at.x as usize];
    let is_in_view = |at: &Vec2| at.min() >= 0.0 && at.max() < CELLS as f32;
    let ways: Vec<Vec2> = (-FAN_DEGREES..=FAN_DEGREES)
        .step_by(RAY_DEGREES as usize)
        .map(|degrees| libm::sincosf(pitch_of(nose - skull) + (degrees as f32).to_radians()))
        .map(|(sine, cosine)| Vec2::new(cosine, -sine))
        .collect();
    // From the corner of a mouth the way out is a narrow fan, with a lip on either side.
    let mouth_at = |from: Vec2| {
        let hit = |way: &Vec2| (1..).map(|step| from + way * step as f32).take_while(is_in_view).find(|&at| solid(at));
        let hits: Vec<Option<Vec2>> = ways.iter().map(hit).collect();
        let first = hits.iter().position(Option::is_none)?;
        let last = first + hits[first..].iter().position(Option::is_some)?;
        let tip = |way: &Vec2| {
            (1..).map(|step| from + way * step as f32).take_while(is_in_view).filter(|&at| solid(at)).last()
        };
        let [upper, lower] = [tip(&ways[first.checked_sub(1)?])?, tip(&ways[last])?].map(place);
        let mouth = Mouth { corner: place(from), upper, lower };
        let is_at_the_muzzle = largest([upper, lower].map(|lip| (lip - nose).norm())) < NEAR_NOSE * length;
        (is_at_the_muzzle && mouth.gape(mouth.corner) < WIDEST.to_radians()).then_some(mouth)
    };
    let cells = (0..CELLS * CELLS).map(|at| Vec2::new((at % CELLS) as f32 + 0.5, (at / CELLS) as f32 + 0.5));
    let is_against_the_head = |at: &Vec2| {
        let behind = at - ways[ways.len() / 2] * 2.0;
        !solid(*at) && is_in_view(&behind) && solid(behind)
    };
    let depth = |mouth: &Mouth| (mouth.upper - mouth.corner).norm().min((mouth.lower - mouth.corner).norm());
    min_by_key(cells.filter(is_against_the_head).filter_map(mouth_at), |mouth| -depth(mouth))
        .filter(|mouth| depth(mouth) > SHALLOWEST * length)
}
