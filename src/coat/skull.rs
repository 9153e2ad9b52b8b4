//! Measures a head: its braincase, the line to its nose, and the thick core that ears, horns and a beak grow from.

use std::ops::Range;

use rayon::prelude::*;

use super::solid::Solid;
use super::table::Build;
use crate::anatomy::eyes::Ball;
use crate::body::Body;
use crate::lists::{largest, min_by_key, smallest};
use crate::math::{Vec3, area, unit_or, weighted_mean};
use crate::orient::PlacedMesh;

/// In distances from the head's joint to the nose: the middle of the cube that is searched, and half its edge.
const SEARCHED: (f32, f32) = (0.25, 0.95);
/// In the same: how far behind the nose the braincase's middle may lie. A bird's joint is often far down its neck.
const BRAINCASE: Range<f32> = 0.35..0.95;
const BIRDS_BRAINCASE: Range<f32> = 0.22..0.95;
/// Those distances are stretched by each of these in turn, until they hold a ball as thick as the kind's head.
const REACHES: [f32; 6] = [1.0, 1.25, 1.55, 1.9, 2.4, 3.0];
/// A ball that lies farther back must be larger by this share of the way, or it is the neck.
const NECK_TAPER: f32 = 0.17;
/// Behind a bird's beak the head swells at once, so a ball must be larger nearly in proportion: to this power.
const BIRDS_TAPER: f32 = 0.86;
/// Without a skeleton, the head is taken to reach this share of the way from the nose to the middle of the body.
const UNJOINTED_HEAD: f32 = 0.5;
/// Balls that score within this share of the best one's radius are averaged, which steadies a flat maximum.
const NEARLY_BEST: f32 = 0.08;
/// In radii of the braincase: what is thinner grows out of the core.
const CORE: f32 = 0.58;
/// A ball whose centre is within this share of a larger one's radius adds little to it.
const REDUNDANT: f32 = 0.45;
/// In radii of the braincase: the depth of the muzzle's end, whose middle is the tip.
const TIP_DEPTH: f32 = 0.3;
/// In the same: a muzzle is at least this thick and at most this long, and what ends this far beyond it is not its nose.
const THINNEST_MUZZLE: f32 = 0.25;
const LONGEST_MUZZLE: f32 = 3.4;
const PROTRUDING: f32 = 0.8;

pub struct Skull {
    pub centre: Vec3,
    pub radius: f32,
    /// The middle of the muzzle's end.
    pub tip: Vec3,
    pub forward: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    core: Vec<Ball>,
}

impl Skull {
    /// None for a head without an inside.
    pub fn find(animal: &PlacedMesh, body: &Body, build: &Build) -> Option<Self> {
        let joint = body.head().map(|head| body.found_pivots()[head]);
        let (joint, nose) = joint.zip(body.nose).or_else(|| front_end(animal))?;
        let (surface, length) = (&animal.surface, (nose - joint).norm().max(animal.surface.step));
        let search = |reach: f32, thinnest: f32| {
            let searched =
                Ball { centre: nose.lerp(&joint, reach * (1.0 - SEARCHED.0)), radius: SEARCHED.1 * reach * length };
            let solid = Solid::new(&surface.points, &surface.web.triangles, searched);
            Some((braincase(&solid, nose, reach * length, thinnest, build.has_beak)?, solid))
        };
        // Where the body's nose is the end of a trunk, a horn or a tongue, its head's joint lies too far forward.
        let thinnest = build.thinnest_head * area(&surface.points, &surface.web.triangles).sqrt();
        let found = REACHES.into_iter().find_map(|reach| search(reach, thinnest));
        let (braincase @ Ball { centre, radius }, solid) = found.or_else(|| search(1.0, 0.0))?;
        let blunt = (!build.has_beak).then(|| muzzle_end(&solid, braincase, nose)).flatten();
        let tip = blunt.unwrap_or_else(|| tip(animal, centre, radius, nose));
        let forward = unit_or(tip - centre, Vec3::x());
        let up = unit_or(forward.cross(&Vec3::y()), Vec3::z());
        Some(Self { centre, radius, tip, forward, right: up.cross(&forward), up, core: core(&solid, radius) })
    }

    /// How far `point` is behind the tip, and to the right of and above the line to it.
    pub fn local(&self, point: Vec3) -> Vec3 {
        let offset = point - self.tip;
        Vec3::new(-offset.dot(&self.forward), offset.dot(&self.right), offset.dot(&self.up))
    }

    /// From the tip to the middle of the braincase.
    pub fn length(&self) -> f32 {
        (self.tip - self.centre).norm()
    }

    /// How far `point` stands out of the core, in radii of the braincase.
    pub fn clearance(&self, point: Vec3) -> f32 {
        smallest(self.core.iter().map(|ball| (point - ball.centre).norm() - ball.radius)) / self.radius
    }
}

/// The back of the head and the nose of a body that only plays its takes, as a fish or a bird in flight does.
fn front_end(animal: &PlacedMesh) -> Option<(Vec3, Vec3)> {
    let (surface, middle) = (&animal.surface, animal.surface.centre(animal.surface.all())?);
    let nose = *min_by_key(&surface.points, |point| 2.0 * (point.y - middle.y).abs() - point.x)?;
    Some((nose.lerp(&middle, UNJOINTED_HEAD), nose))
}

fn braincase(solid: &Solid, nose: Vec3, length: f32, thinnest: f32, has_beak: bool) -> Option<Ball> {
    let behind = |ball: &Ball| (ball.centre - nose).norm();
    let within = if has_beak { BIRDS_BRAINCASE } else { BRAINCASE };
    // The way from a duck's breast to its bill leads through the air.
    let is_behind_beak =
        |ball: &Ball| [0.35, 0.5, 0.65].iter().all(|&share| solid.holds(ball.centre.lerp(&nose, share)));
    let mut balls: Vec<Ball> =
        solid.balls(thinnest.max(0.04 * length)).filter(|ball| within.contains(&(behind(ball) / length))).collect();
    if has_beak && balls.iter().any(is_behind_beak) {
        balls = balls.into_par_iter().filter(is_behind_beak).collect();
    }
    let score = |ball: &Ball| match has_beak {
        true => ball.radius * libm::powf(0.6 * length / behind(ball), BIRDS_TAPER),
        false => ball.radius - NECK_TAPER * behind(ball),
    };
    let scored: Vec<(&Ball, f32)> = balls.par_iter().map(|ball| (ball, score(ball))).collect();
    let (best, best_score) = *min_by_key(&scored, |(_, score)| -score)?;
    let least = best_score - NEARLY_BEST * best.radius;
    let centre = weighted_mean(scored.iter().map(|(ball, score)| (ball.centre, (score - least).max(0.0))))?;
    Some(Ball { centre, radius: best.radius })
}

/// The far end of what is thick enough to be a muzzle, if the `nose` is on something that sticks out of that.
fn muzzle_end(solid: &Solid, braincase: Ball, nose: Vec3) -> Option<Vec3> {
    let forward = unit_or(nose - braincase.centre, Vec3::x());
    let end = |ball: Ball| ball.centre + unit_or(ball.centre - braincase.centre, forward) * ball.radius;
    let ends = solid.balls(THINNEST_MUZZLE * braincase.radius).map(end);
    let is_near = |end: &Vec3| (end - braincase.centre).norm() < LONGEST_MUZZLE * braincase.radius;
    let end = min_by_key(ends.filter(is_near), |end| -end.dot(&forward))?;
    ((nose - end).dot(&forward) > PROTRUDING * braincase.radius).then_some(end)
}

/// The body's `nose` is one vertex, which may be a corner of a square muzzle, or a lip.
fn tip(animal: &PlacedMesh, centre: Vec3, radius: f32, nose: Vec3) -> Vec3 {
    let (surface, forward) = (&animal.surface, unit_or(nose - centre, Vec3::x()));
    let near: Vec<usize> = surface.all().filter(|&point| (surface.points[point] - nose).norm() < radius).collect();
    let ahead = |point: usize| (surface.points[point] - nose).dot(&forward);
    let foremost = largest(near.iter().map(|&point| ahead(point)));
    let end = surface.centre(near.into_iter().filter(|&point| ahead(point) > foremost - TIP_DEPTH * radius));
    end.map_or(nose, |end| end + forward * (foremost - (end - nose).dot(&forward)))
}

fn core(solid: &Solid, radius: f32) -> Vec<Ball> {
    let mut balls: Vec<Ball> = solid.balls(CORE * radius).collect();
    balls.sort_by(|a, b| b.radius.total_cmp(&a.radius));
    let mut core: Vec<Ball> = Vec::new();
    for ball in balls {
        let is_within = |larger: &Ball| {
            let apart = (ball.centre - larger.centre).norm();
            apart < REDUNDANT * larger.radius || apart + ball.radius < larger.radius + 0.1 * radius
        };
        if !core.iter().any(is_within) {
            core.push(ball);
        }
    }
    core
}
