//! Chooses the frame of the source in which the animal stands most squarely.

use super::reading::Reading;
use crate::anatomy::label::Labelling;
use crate::lists::{largest, min_by_key, quantile, smallest};
use crate::math::{Bounds, Vec3, mean, spread_out, unit_or};
use crate::mesh::Mesh;
use crate::mesh::instant::{Instant, guesses};
use crate::mesh::playback::Player;
use crate::mesh::skinning::Deformable;
use crate::model::Model;
use crate::units::round_to;

const MOST_TAKES: usize = 24;
const FRAMES_A_TAKE: usize = 8;
const EXTREMITIES: usize = 120;
/// In `awkwardness`: a frame that needs no rival, and what is as good as the best.
const SQUARE: f32 = 0.3;
const AS_GOOD: f32 = 0.12;
/// In leg lengths, or in quarters of a short-legged animal: a head that is turned farther
/// is worth looking for a better frame.
const STRAIGHT: f32 = 0.05;
/// A square stance is given up only for one that has less than this share of its crookedness.
const STRAIGHTER: f32 = 0.7;
/// The file's own pose is the most neutral, if it stands on the same ground as the takes. If not, it is the least.
const OWN_POSE: f32 = 0.15;
/// The share of their length along the skin that standing legs rise, at the least.
const STANDING_LEGS: f32 = 0.55;
/// Against a lifted paw. Folded legs count most, as they are the hardest to put right.
const CROOKED: f32 = 1.0;
const LEANING: f32 = 2.0;
const CROUCHING: f32 = 4.0;

/// Watches the animal through a few vertices: each leg's paw and top, pair by pair, and then some from all over.
struct Probes<'a> {
    mesh: &'a Mesh,
    model: &'a Model,
    shape: Deformable,
    legs: usize,
    up: Vec3,
    /// Along the skin.
    leg_length: f32,
}

impl Probes<'_> {
    fn at(&self, instant: Instant) -> Vec<Vec3> {
        self.shape.positions(&instant.pose(self.mesh, self.model))
    }

    fn paws<'p>(&self, points: &'p [Vec3]) -> impl Iterator<Item = &'p Vec3> + Clone + use<'p> {
        points[..2 * self.legs].iter().step_by(2)
    }

    /// From each paw to the top of its leg.
    fn rises(&self, points: &[Vec3]) -> Vec<Vec3> {
        points[..2 * self.legs].chunks(2).map(|leg| leg[1] - leg[0]).collect()
    }

    /// How high the legs hold the body, as a share of their length.
    fn height(&self, points: &[Vec3]) -> f32 {
        mean(self.rises(points)).dot(&self.up) / self.leg_length
    }

    /// About 0 for a square stance. It grows as paws lift or part, legs fold, and the head or the tail turns aside.
    fn awkwardness(&self, points: &[Vec3]) -> f32 {
        let heights = self.paws(points).map(|paw| paw.dot(&self.up));
        let rises = self.rises(points);
        let lift = largest(heights.clone()) - smallest(heights);
        let lean = rises.iter().map(|rise| 1.0 - unit_or(*rise, self.up).dot(&self.up)).sum::<f32>() / self.legs as f32;
        let crouch = (STANDING_LEGS - self.height(points)).max(0.0);
        let crooked = CROOKED * self.crookedness(points);
        (lift + crooked) / (0.8 * self.leg_length) + LEANING * lean + CROUCHING * crouch
    }

    /// How far the head or the tail of a four-legged animal is turned aside.
    fn crookedness(&self, points: &[Vec3]) -> f32 {
        if self.legs < 4 {
            return 0.0;
        }
        let [a, b, c, d] = [1, 3, 5, 7].map(|top| points[top] - self.up * points[top].dot(&self.up));
        let (along, middle) = (unit_or(a + b - c - d, Vec3::zeros()), (a + b + c + d) / 4.0);
        let aside = |direction: Vec3| {
            let reach = |point: &Vec3| (point - middle).dot(&direction);
            let farthest = largest(points.iter().map(reach));
            let end = points.iter().filter(|point| reach(point) >= 0.7 * farthest);
            let offsets = end.map(|point| (point - middle).dot(&self.up.cross(&along)));
            (largest(offsets.clone()) + smallest(offsets)).abs() / 2.0
        };
        aside(along).max(aside(-along))
    }
}

/// A few of each take, the likeliest to stand first.
fn frames(model: &Model) -> impl Iterator<Item = Instant> {
    guesses(model).into_iter().take(MOST_TAKES).flat_map(|start| {
        let (from, to) = Player::new(model, start.take.as_slice()).span();
        let later =
            (1..=FRAMES_A_TAKE).map(move |frame| round_to(from + (to - from) * frame as f32 / FRAMES_A_TAKE as f32, 3));
        [from].into_iter().chain(later.filter(move |_| to > from)).map(move |seconds| Instant { seconds, ..start })
    })
}

/// The frame in which the body is highest above its own lowest point. That needs no knowledge of its legs.
pub fn tallest_frame(mesh: &Mesh, model: &Model, up: Vec3) -> Instant {
    let count = mesh.parts.len();
    let shape = mesh.shape.select(&Vec::from_iter((0..count as u32).step_by(count / (4 * EXTREMITIES) + 1)));
    let height = |instant: &Instant| {
        let points = shape.positions(&instant.pose(mesh, model));
        let heights = || points.iter().map(|point| point.dot(&up));
        (quantile(heights(), 0.5) - smallest(heights())) / Bounds::of(points.iter().copied()).diagonal().max(1e-20)
    };
    min_by_key(frames(model), |instant| -height(instant)).unwrap_or(Instant::OWN)
}

/// The legs are known from one `reading`, and are followed through the takes.
pub fn standing_frame(mesh: &Mesh, model: &Model, reading: &Reading, labelling: &Labelling) -> Instant {
    let figure = reading.figure(labelling);
    let Some(leg) = figure.legs.first() else { return reading.rest };
    let soles = (0..figure.legs.len()).map(|leg| reading.surface.points[figure.sole(leg, labelling.up)]);
    let ends = soles.zip(&figure.legs).flat_map(|(sole, leg)| [sole, leg.root()]).map(|end| reading.vertex_near(end));
    let vertices: Vec<u32> = (0..mesh.parts.len() as u32).collect();
    let extremities = spread_out(&reading.rest.positions(mesh, model), &vertices, EXTREMITIES);
    let shape = mesh.shape.select(&ends.chain(extremities).collect::<Vec<_>>());
    let leg_length = (leg.length + figure.legs[figure.legs.len() - 1].length) / 2.0;
    let probes = Probes { mesh, model, shape, legs: figure.legs.len(), up: labelling.up, leg_length };

    let usual = probes.at(reading.rest);
    let size = |points: &[Vec3]| Bounds::of(points.iter().copied()).diagonal();
    let (is_square, crookedness) = (probes.awkwardness(&usual) < SQUARE, probes.crookedness(&usual));
    if is_square && crookedness < STRAIGHT * leg_length.max(size(&usual) / 4.0) {
        return reading.rest;
    }
    let was_standing = probes.height(&usual) > STANDING_LEGS;
    let cost = |instant: Instant| {
        let points = probes.at(instant);
        let rises = points.iter().zip(&usual).map(|(now, then)| (now - then).dot(&probes.up).abs() / size(&usual));
        let handicap = match instant.take {
            // A frame with square legs may be grazing, or looking at the sky.
            Some(_) => 2.0 * largest(rises) * f32::from(was_standing),
            None if smallest(rises.take(2 * probes.legs).step_by(2)) < 0.02 => -OWN_POSE,
            None => OWN_POSE,
        };
        let cost = probes.awkwardness(&points) + handicap;
        if (size(&points) / size(&usual) - 1.0).abs() < 0.5 && cost.is_finite() { cost } else { f32::INFINITY }
    };
    let costs: Vec<(Instant, f32)> = [reading.rest].into_iter().chain(frames(model)).map(|at| (at, cost(at))).collect();
    // The likeliest of the good ones, so that a hair's difference does not pick a frame of an attack.
    let good = smallest(costs.iter().map(|frame| frame.1)) + AS_GOOD;
    let best = costs.iter().find(|frame| frame.1 < good).map_or(reading.rest, |frame| frame.0);
    let is_straighter = probes.crookedness(&probes.at(best)) < STRAIGHTER * crookedness;
    if is_square && !is_straighter { reading.rest } else { best }
}
