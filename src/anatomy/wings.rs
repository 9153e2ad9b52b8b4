//! Finds spread wings. Their feathers make many tips, so they are told by how far they lie from the midline instead.

use super::chains::{Member, Role};
use super::figure::{LINE_POINTS, Rings};
use crate::lists::{largest, min_by_key, smallest};
use crate::math::{Bounds, Vec3};
use crate::mesh::surface::{Point, Surface};

/// In trunk radii along the skin: a flank is no farther from the back or the belly.
const FLANK: f32 = 1.9;
/// A spread wing reaches more than so many trunk radii from the midline, and this share of the bird's length.
const SHORTEST: (f32, f32) = (4.0, 0.5);
/// The shoulder lies this share of the way from where the wing leaves the flank to the midline.
const SHOULDER_DEPTH: f32 = 0.4;

/// The left and the right one of a bird that faces +X. Its `legs` are passed over.
pub fn find(surface: &Surface, legs: &[Member]) -> Option<[Member; 2]> {
    let middle = surface.bounds().centre().y;
    let aside = |point: Point| surface.points[point].y - middle;
    let midline: Vec<Point> = surface.all().filter(|&point| aside(point).abs() < surface.step).collect();
    let (from_midline, radius) =
        (surface.distances(midline.iter().copied(), |_| true), trunk_radius(surface, &midline));
    let length = Bounds::of(midline.iter().map(|&point| surface.points[point])).size().xz().norm();
    let is_leg = |point: Point| legs.iter().any(|leg| leg.points.binary_search(&point).is_ok());
    let wing = |side: f32| {
        let is_out = |point: Point| aside(point) * side > 0.0 && from_midline[point] > FLANK * radius && !is_leg(point);
        let tip = min_by_key(surface.all().filter(|&point| is_out(point)), |&point| -from_midline[point])?;
        let reach = from_midline[tip];
        if reach < (SHORTEST.0 * radius).max(SHORTEST.1 * length) {
            return None;
        }
        // Loose feathers may be joined to the wing only at its root.
        let from_tip = surface.distances([tip], is_out);
        let is_wing = |point: Point| from_tip[point].is_finite() || is_out(point) && aside(point).abs() > 2.0 * radius;
        let rings = Rings::new(surface, &from_midline, is_wing);
        let ring = |index: usize| {
            let distance = reach + (FLANK * radius - reach) * index as f32 / (LINE_POINTS - 1) as f32;
            rings.at(distance).map_or(surface.points[tip], |ring| ring.centre)
        };
        let mut line: Vec<Vec3> = (0..LINE_POINTS).map(ring).collect();
        line[LINE_POINTS - 1].y += (middle - line[LINE_POINTS - 1].y) * SHOULDER_DEPTH;
        Some(Member { role: Role::Wing, line, points: surface.all().filter(|&point| is_wing(point)).collect() })
    };
    Some([wing(-1.0)?, wing(1.0)?])
}

/// That of the largest circle that fits into the outline of the midline.
fn trunk_radius(surface: &Surface, midline: &[Point]) -> f32 {
    const TRIES: usize = 20;
    let outline = || midline.iter().map(|&point| surface.points[point]);
    let bounds = Bounds::of(outline());
    let radius = |station: usize| {
        let x = bounds.low.x + bounds.size().x * station as f32 / TRIES as f32;
        let centre = Bounds::of(outline().filter(|point| (point.x - x).abs() < surface.step)).centre();
        smallest(outline().map(|point| (point - centre).xz().norm()))
    };
    largest((1..TRIES).map(radius).filter(|radius| radius.is_finite())).max(surface.step)
}
