//! Finds where the eyes and the nose belong.
//!
//! The kind's proportions give the eyes a likely place between the nose and the ears. Eyeballs or sculpted lids near
//! that place outrank it.

use super::outgrowths::Outgrowths;
use super::skull::Skull;
use super::table::{Build, Pigments};
use crate::anatomy::eyes::Ball;
use crate::lists::{largest, min_by_key, quantile};
use crate::math::{Bounds, Triangle, Vec3, area_vector, corners, exit_distance, mean, unit_or};
use crate::mesh::{Pieces, pick};
use crate::orient::PlacedMesh;

/// Lengths here are in radii of the braincase. The ears stand about this far behind its middle, and are believed
/// within these bounds.
const USUAL_POLL: f32 = 0.35;
const POLLS: (f32, f32) = (-0.3, 1.7);
/// However long the muzzle, the eyes lie no farther ahead of its middle.
const FOREMOST_EYES: f32 = 0.9;
/// A head that is longer than this to the ears has eyes that are larger to match.
const USUAL_LENGTH: f32 = 3.4;
/// No skin of the face is farther from the line of the head.
const WIDEST: f32 = 2.0;
/// How far from its likely place an eye is looked for.
const SEARCH: f32 = 0.75;
/// What lies nearer the ears than this is part of them, and what lies nearer the line of the head is a lip or a tusk.
const CLEAR_OF_EARS: f32 = 0.3;
const CLEAR_OF_MOUTH: f32 = 0.1;
/// A loose piece is an eye if its radius is within these bounds.
const EYEBALLS: (f32, f32) = (0.04, 0.55);
/// The share of an eyeball's radius that shows between the lids.
const OPEN: f32 = 0.8;
/// Creases are summed within this distance. Lids have at least this much, as an angle in radians times a length, and
/// this many times what the face around them has.
const LID_REACH: f32 = 0.3;
const LEAST_LIDS: f32 = 0.35;
const LIDS_STAND_OUT: f32 = 2.2;
/// Both eyes together have at least so many creases. Fewer are the brow of a coarse mesh.
const FEWEST_CREASES: usize = 12;
/// The most places on one side at which lids are looked for.
const TRIALS: usize = 150;
/// In half widths of the muzzle, which is measured this far behind the tip: the nose's middle lies this far up.
const MUZZLE_AT: f32 = 0.35;
const NOSE_RISE: f32 = 0.55;

/// A round spot on the skin.
#[derive(Debug, Clone, Copy)]
pub struct Disc {
    pub centre: Vec3,
    pub normal: Vec3,
    pub radius: f32,
}

pub struct Face {
    /// Left, then right.
    pub eyes: [Disc; 2],
    pub nose: Disc,
    /// How far behind the tip the ears stand.
    pub poll: f32,
    /// The vertices of loose eyeballs.
    pub eyeballs: Vec<u32>,
}

/// The head's skin, without its ears and horns.
struct Skin<'a> {
    points: &'a [Vec3],
    triangles: Vec<Triangle>,
    skull: &'a Skull,
}

impl Face {
    pub fn find(animal: &PlacedMesh, skull: &Skull, outgrowths: &Outgrowths, build: &Build) -> Self {
        let skin = Skin::new(animal, skull, outgrowths);
        let ears = outgrowths.poll(skull).map(|poll| (skull.local(poll).x - skull.length()) / skull.radius);
        let poll = skull.length() + skull.radius * ears.map_or(USUAL_POLL, |ears| ears.clamp(POLLS.0, POLLS.1));
        let poll = poll.max(skull.radius);
        // A beak may be of any length, so a bird's eyes are placed from the middle of its braincase.
        let (middle, ahead) = match build.has_beak {
            true => (skull.centre, 1.0 - build.eye_back),
            false => (skin.middle((build.eye_back * poll).max(skull.length() - FOREMOST_EYES * skull.radius)), 0.0),
        };
        let (sine, cosine) = libm::sincosf(build.eye_angle.to_radians());
        let likely = [-1.0, 1.0].map(|side| {
            let way =
                (skull.up * cosine + skull.right * side * sine) * (1.0 - ahead * ahead).sqrt() + skull.forward * ahead;
            skin.hit(middle, way).unwrap_or(middle + way * 0.8 * skull.radius)
        });
        let usual = build.eye_size * if build.has_beak { skull.radius } else { skull.radius.max(poll / USUAL_LENGTH) };
        let is_on_face = |point: Vec3| {
            let at = skull.local(point);
            build.has_beak || at.x < poll - CLEAR_OF_EARS * skull.radius && at.z > CLEAR_OF_MOUTH * skull.radius
        };
        let (centres, radius, eyeballs) = match loose_eyes(animal, skull, likely, is_on_face) {
            Some((balls, vertices)) => {
                (balls.map(|ball| ball.centre), (OPEN * balls[0].radius).clamp(0.8 * usual, 1.25 * usual), vertices)
            }
            None => (skin.lids(likely, is_on_face).unwrap_or(likely), usual, Vec::new()),
        };
        Self { eyes: centres.map(|near| skin.disc(near, radius)), nose: skin.nose(build.nose_size), poll, eyeballs }
    }

    /// Those of its eyes and its nose that a coat has colours for.
    pub fn painted(&self, pigments: &Pigments) -> impl Iterator<Item = Ball> {
        let all = [("eyes", self.eyes[0]), ("eyes", self.eyes[1]), ("nose", self.nose)];
        let own = all.into_iter().filter(|(mark, _)| pigments.contains_key(mark));
        own.map(|(_, Disc { centre, radius, .. })| Ball { centre, radius })
    }
}

impl<'a> Skin<'a> {
    fn new(animal: &'a PlacedMesh, skull: &'a Skull, outgrowths: &Outgrowths) -> Self {
        let points = &animal.surface.points[..];
        let is_near = |&point: &u32| {
            let at = skull.local(points[point as usize]);
            at.x < skull.length() + WIDEST * skull.radius && at.yz().norm() < WIDEST * skull.radius
        };
        let is_skin = |triangle: &&Triangle| {
            triangle.iter().any(is_near) && triangle.iter().any(|&point| outgrowths.kind_at(point as usize).is_none())
        };
        Self { points, triangles: animal.surface.web.triangles.iter().filter(is_skin).copied().collect(), skull }
    }

    /// Where a ray last leaves the head.
    fn hit(&self, from: Vec3, way: Vec3) -> Option<Vec3> {
        let exits = self.triangles.iter().filter_map(|&t| exit_distance(from, way, corners(self.points, t)));
        let farthest = largest(exits.filter(|&distance| distance < WIDEST * self.skull.radius));
        farthest.is_finite().then(|| from + way * farthest)
    }

    /// A point inside the head, `behind` the tip, that is as far under the brow as the head is wide there. A deep jaw
    /// or an open mouth does not draw it down.
    fn middle(&self, behind: f32) -> Vec3 {
        let Skull { tip, forward, right, up, radius, .. } = *self.skull;
        // A little off the midline, along which a symmetric mesh has edges.
        let on_line = tip - forward * behind + right * 0.003 * radius;
        let (Some(top), Some(side)) = (self.hit(on_line, up), self.hit(on_line, right)) else { return on_line };
        let (height, half_width) = ((top - on_line).norm(), (side - on_line).norm());
        on_line + up * (height - half_width).max(0.0)
    }

    /// On the skin over `near`.
    fn disc(&self, near: Vec3, radius: f32) -> Disc {
        let outward = unit_or(near - self.middle(self.skull.local(near).x), self.skull.up);
        let facing = self.triangles.iter().map(|&triangle| corners(self.points, triangle)).map(|face| {
            let nearness = (1.0 - (mean(face) - near).norm() / (0.6 * self.skull.radius)).max(0.0);
            let normal = -area_vector(face);
            if normal.dot(&outward) > 0.0 { normal * nearness } else { Vec3::zeros() }
        });
        let normal = unit_or(unit_or(facing.sum(), outward) + 0.3 * outward, outward);
        let depth = 0.2 * self.skull.radius;
        let hit = self.hit(near - normal * depth, normal).filter(|hit| (hit - near).norm() < 3.0 * depth);
        Disc { centre: hit.unwrap_or(near), normal, radius }
    }

    fn nose(&self, size: f32) -> Disc {
        let Skull { tip, forward, right, up, radius, .. } = *self.skull;
        let inside = tip - forward * MUZZLE_AT * radius + right * 0.003 * radius;
        let half_width = self.hit(inside, right).map_or(0.4, |side| (side - inside).norm() / radius).clamp(0.36, 0.7);
        let normal = (forward + up * NOSE_RISE).normalize();
        Disc { centre: self.hit(inside, normal).unwrap_or(tip), normal, radius: size * half_width * radius }
    }

    /// The middle of each edge at which the skin folds inward or ends, with its angle times its length.
    fn creases(&self) -> Vec<(Vec3, f32)> {
        let sides = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]);
        let mut sides: Vec<Triangle> = sides.collect();
        let edge = |&[a, b, _]: &Triangle| (a.min(b), a.max(b));
        sides.sort_unstable_by_key(|side| (edge(side), *side));
        let normal = |side: Triangle| unit_or(-area_vector(corners(self.points, side)), Vec3::zeros());
        let crease = |sides: &[Triangle]| {
            let [a, b, _] = corners(self.points, sides[0]);
            let &[one, other] = sides else { return None };
            let is_hollow = (self.points[other[2] as usize] - a).dot(&normal(one)) > 0.0;
            let length = ((b - a).norm() / self.skull.radius).min(LID_REACH);
            is_hollow.then(|| (a.lerp(&b, 0.5), (normal(one) - normal(other)).norm() * length))
        };
        sides.chunk_by(|a, b| edge(a) == edge(b)).filter_map(crease).collect()
    }

    /// The place near the `likely` one around which both sides of the face are most creased, if that stands out.
    fn lids(&self, likely: [Vec3; 2], is_on_face: impl Fn(Vec3) -> bool) -> Option<[Vec3; 2]> {
        let Skull { radius, right, .. } = *self.skull;
        let between = mean(likely);
        let mirrored = |point: Vec3| point - right * 2.0 * (point - between).dot(&right);
        let on_right = |point: Vec3| if (point - between).dot(&right) < 0.0 { mirrored(point) } else { point };
        let astray = |point: Vec3| (point - likely[1]).norm() / (SEARCH * radius);
        let mut creases: Vec<(Vec3, f32)> =
            self.creases().into_iter().map(|(at, fold)| (on_right(at), fold / 2.0)).collect();
        creases.retain(|&(at, _)| astray(at) < 1.0 + LID_REACH / SEARCH && is_on_face(at));
        let around = |middle: Vec3| {
            let reach = LID_REACH * radius;
            let nearness = move |at: Vec3| (1.0 - (at - middle).norm_squared() / (reach * reach)).max(0.0);
            creases.iter().map(move |&(at, fold)| (at, fold * nearness(at)))
        };
        let total = |middle: Vec3| around(middle).map(|crease| crease.1).sum::<f32>();
        let spots = self.triangles.iter().map(|&triangle| mean(corners(self.points, triangle)));
        let mut spots: Vec<Vec3> = spots.filter(|&spot| astray(spot) < 1.0).collect();
        // One to a cell, so that a finely meshed eye does not pass for the whole face.
        spots = pick(&spots, &crate::mesh::cells(&spots, (TRIALS as f32).sqrt()).1);
        let totals: Vec<f32> = spots.iter().map(|&spot| total(spot)).collect();
        let best = min_by_key(0..spots.len(), |&at| -totals[at] * (1.0 - 0.6 * astray(spots[at]) * astray(spots[at])))?;
        let is_ringed = around(spots[best]).filter(|crease| crease.1 > 0.0).count() >= FEWEST_CREASES;
        if !is_ringed || totals[best] < LEAST_LIDS.max(LIDS_STAND_OUT * quantile(totals.iter().copied(), 0.4)) {
            return None;
        }
        let middle = crate::math::weighted_mean(around(spots[best]))?;
        Some([mirrored(middle), middle])
    }
}

/// A small loose piece near each `likely` place, and all the vertices that lie with them.
fn loose_eyes(
    animal: &PlacedMesh,
    skull: &Skull,
    likely: [Vec3; 2],
    is_on_face: impl Fn(Vec3) -> bool,
) -> Option<([Ball; 2], Vec<u32>)> {
    let pieces = Pieces::new(&animal.positions, &animal.mesh.triangles).vertices();
    let ball = |vertices: &[u32]| {
        let bounds = Bounds::of(vertices.iter().map(|&vertex| animal.positions[vertex as usize]));
        Ball { centre: bounds.centre(), radius: bounds.size().max() / 2.0 }
    };
    let balls: Vec<Ball> = pieces.iter().map(ball).collect();
    let nearest = |place: Vec3| {
        let is_small = |ball: &&Ball| (EYEBALLS.0..EYEBALLS.1).contains(&(ball.radius / skull.radius));
        let is_aside = |ball: &&Ball| skull.local(ball.centre).y * skull.local(place).y.signum() > 0.15 * skull.radius;
        let gap = |ball: &Ball| (ball.centre - place).norm() - ball.radius;
        let candidates = balls.iter().filter(is_small).filter(is_aside).filter(|ball| is_on_face(ball.centre));
        min_by_key(candidates, |ball| gap(ball)).filter(|ball| gap(ball) < SEARCH * skull.radius).copied()
    };
    let eyes = [nearest(likely[0])?, nearest(likely[1])?];
    let [left, right] = eyes.map(|eye| skull.local(eye.centre));
    if (left - right).xz().norm() > 0.3 * skull.radius || (eyes[0].radius / eyes[1].radius - 1.0).abs() > 0.25 {
        return None;
    }
    let is_eye =
        |ball: &Ball| eyes.iter().any(|eye| (ball.centre - eye.centre).norm() + ball.radius < 1.3 * eye.radius);
    let vertices = pieces.iter().zip(&balls).filter(|(_, ball)| is_eye(ball)).flat_map(|(vertices, _)| vertices);
    Some((eyes, vertices.copied().collect()))
}
