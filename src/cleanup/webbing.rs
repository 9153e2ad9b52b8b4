//! Finds the web that a generator or a scanner leaves between two legs that stand side by side.

use super::patches::islands;
use super::scene::{Face, Shape, scatter, upright};
use crate::lists::{largest, min_by_key, smallest};
use crate::math::{Triangle, Vec2, Vec3, corners, mean};
use crate::mesh::Pieces;

/// Of the whole height: the stretch of the shins in which a web is sought.
const SHINS: [f32; 2] = [0.08, 0.22];
/// A pair of legs is measured in this many strips, from left to right.
const STRIPS: usize = 15;
/// A web is no thicker than this share of the thinner leg.
const WAIST: f32 = 0.8;
/// A leg is no thicker than this share of the animal's length. A haunch on the ground is.
const THICKEST_LEG: f32 = 0.15;

/// Lengths along the animal as X, across it as Y, and heights as Z.
struct Web {
    /// From one leg to the other.
    across: [f32; 2],
    /// With a margin before and behind the legs.
    along: [f32; 2],
}

/// For each triangle, whether it is part of a web.
pub fn find(triangles: &[Triangle], positions: &[Vec3], pieces: &Pieces, up: Vec3) -> Vec<bool> {
    let points = lengthwise(upright(positions, up));
    let face = |index: usize| corners(&points, triangles[index]);
    let whole = Shape::of((0..triangles.len()).map(face));
    let [low, high] = SHINS.map(|share| whole.level(share));
    let mut columns =
        islands(triangles, &pieces.place_of_vertex, |index| face(index).iter().any(|corner| corner.z < high));
    columns.retain(|column| column.iter().any(|&index| face(index)[0].z < low));
    let mut marked = vec![false; triangles.len()];
    // One column is a seated animal or a bird, and four are legs already.
    for column in columns.iter().filter(|_| matches!(columns.len(), 2 | 3)) {
        let shins = samples(column.iter().map(|&index| face(index)), &whole, |point| (low..high).contains(&point.z));
        let Some(web) = Web::between(&shins, &whole) else { continue };
        let Some(crotch) = web.crotch((0..triangles.len()).map(face), &whole) else { continue };
        for (index, marked) in marked.iter_mut().enumerate() {
            let middle = mean(face(index));
            *marked |= web.spans(middle) && web.is_beside(middle) && middle.z < crotch;
        }
    }
    marked
}

/// Turned about Z so that the longest way over the ground is X.
fn lengthwise(mut points: Vec<Vec3>) -> Vec<Vec3> {
    let middle = mean(points.iter().copied()).xy();
    // Squaring each offset as a complex number makes opposite directions agree.
    let squares = points
        .iter()
        .map(|point| point.xy() - middle)
        .map(|to| Vec2::new(to.x * to.x - to.y * to.y, 2.0 * to.x * to.y));
    let sum: Vec2 = squares.sum();
    let (sin, cos) = libm::sincosf(libm::atan2f(sum.y, sum.x) / 2.0);
    points
        .iter_mut()
        .for_each(|point| *point = Vec3::new(point.x * cos + point.y * sin, point.y * cos - point.x * sin, point.z));
    points
}

fn samples(faces: impl Iterator<Item = Face>, whole: &Shape, is_wanted: impl Fn(Vec3) -> bool) -> Vec<Vec3> {
    let mut points = Vec::new();
    faces.for_each(|face| {
        scatter(face, whole.diagonal() / 300.0, |point| points.extend(is_wanted(point).then_some(point)))
    });
    points
}

impl Web {
    /// If the `shins` are thick at both sides and thin in the middle.
    fn between(shins: &[Vec3], whole: &Shape) -> Option<Self> {
        let bounds = crate::math::Bounds::of(shins.iter().copied());
        let strip_width = bounds.size().y / STRIPS as f32;
        let mut extents = [[f32::INFINITY, f32::NEG_INFINITY]; STRIPS];
        for point in shins {
            let [back, front] = &mut extents[(((point.y - bounds.low.y) / strip_width) as usize).min(STRIPS - 1)];
            (*back, *front) = (back.min(point.x), front.max(point.x));
        }
        let thickness = extents.map(|[back, front]| front - back);
        let left = min_by_key(0..STRIPS / 3, |&strip| -thickness[strip])?;
        let right = min_by_key(STRIPS - STRIPS / 3..STRIPS, |&strip| -thickness[strip])?;
        let (leg, waist) = (thickness[left].min(thickness[right]), thickness[STRIPS / 2]);
        let is_pair = bounds.size().y > 1.8 * leg && bounds.size().x < THICKEST_LEG * whole.bounds.size().x;
        if !(is_pair && waist > 0.0 && waist < WAIST * leg) {
            return None;
        }
        let is_thin = |strip: &usize| thickness[*strip] < (waist + leg) / 2.0;
        let (first, last) = ((left..right).find(is_thin)?, (left..right).rfind(is_thin)?);
        Some(Self {
            across: [first, last + 1].map(|strip| bounds.low.y + strip as f32 * strip_width),
            along: [bounds.low.x - leg, bounds.high.x + leg],
        })
    }

    fn spans(&self, point: Vec3) -> bool {
        (self.across[0]..self.across[1]).contains(&point.y)
    }

    fn is_beside(&self, point: Vec3) -> bool {
        (self.along[0]..self.along[1]).contains(&point.x)
    }

    /// The height at which the web meets the belly, which is where the surface between the legs leaves their reach.
    fn crotch(&self, faces: impl Iterator<Item = Face>, whole: &Shape) -> Option<f32> {
        let [back, front] = self.along;
        let margin = (front - back) / 6.0;
        let is_at_edge = |point: Vec3| self.is_beside(point) && !(back + margin..front - margin).contains(&point.x);
        let near = faces.filter(|face| {
            largest(face.map(|corner| corner.x)) > back && smallest(face.map(|corner| corner.x)) < front
        });
        let belly =
            samples(near, whole, |point| self.spans(point) && is_at_edge(point) && point.z > whole.level(SHINS[1]));
        let lowest = smallest(belly.iter().map(|point| point.z));
        lowest.is_finite().then_some(lowest - 0.02 * whole.height())
    }
}
