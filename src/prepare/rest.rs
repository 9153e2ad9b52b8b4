//! Chooses the moment of the source that serves as the standing rest pose.
//!
//! A file's own pose may be a leap, or at another scale than its takes, so a frame of a take is preferred.

use crate::anatomy::limbs::Limb;
use crate::anatomy::surface::Surface;
use crate::clip::names;
use crate::diagnostics::Result;
use crate::figure::Figure;
use crate::figure::playback::{Player, find_take, take_name};
use crate::figure::skinning::Pose;
use crate::lists::{largest, least, smallest};
use crate::math::{Bounds, Vec3, spread_out, unit_or};
use crate::model::Model;
use crate::pipeline::{PoseKeys, has_word};
use crate::units::{Seconds, round_to};

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Instant {
    take: Option<usize>,
    seconds: f32,
}

impl Instant {
    pub fn from_keys(keys: &PoseKeys, model: &Model) -> Result<Self> {
        let take = keys.take.as_ref().map(|take| find_take(model, take)).transpose();
        let take = take.map_err(|error| error.at_key("orient.pose.take"))?;
        Ok(Self { take, seconds: keys.at.map_or_else(|| Player::new(model, take.as_slice()).span().0, |at| at.0) })
    }

    pub fn to_keys(self, model: &Model) -> PoseKeys {
        PoseKeys { take: self.take.map(|take| take_name(model, take)), at: self.take.map(|_| Seconds(self.seconds)) }
    }

    pub fn pose(self, figure: &Figure, model: &Model) -> Pose {
        Player::new(model, self.take.as_slice()).pose(figure, self.seconds)
    }

    pub fn positions(self, figure: &Figure, model: &Model) -> Vec<Vec3> {
        figure.shape.positions(&self.pose(figure, model))
    }
}

/// The start of each take, the likeliest to stand first, and then the file's own pose.
pub fn guesses(model: &Model) -> Vec<Instant> {
    let rank = |take: &usize| {
        let words = names::meaningful(&model.takes[*take].name);
        let has = |known: &[&str]| has_word(&words, known);
        let class = if has(&["sit", "lie", "lying", "lay", "laydown", "sleep", "swim", "dead", "fall", "to"]) {
            3
        } else if has(&["idle", "stand", "survey", "breathe"]) {
            0
        } else {
            1 + u8::from(has(&["walk", "run", "trot", "gallop", "jump"]))
        };
        (class, words.len())
    };
    let mut takes: Vec<usize> = (0..model.takes.len()).filter(|&take| !model.takes[take].channels.is_empty()).collect();
    takes.sort_by_cached_key(rank);
    let starts =
        takes.into_iter().map(|take| Instant { take: Some(take), seconds: Player::new(model, &[take]).span().0 });
    starts.chain([Instant { take: None, seconds: 0.0 }]).collect()
}

/// The first of `guesses` in which the figure is not shrunk to nothing.
pub fn first_guess(figure: &Figure, model: &Model) -> Instant {
    let guesses = guesses(model);
    let has_size = |instant: &&Instant| Bounds::of(instant.positions(figure, model)).diagonal() > 1e-9;
    *guesses.iter().find(has_size).unwrap_or(&guesses[0])
}

/// How far the head or the tail is turned aside. The first eight `points` are each leg's foot and top, pair by pair.
fn crookedness(points: &[Vec3], up: Vec3) -> f32 {
    let [a, b, c, d] = [1, 3, 5, 7].map(|top| points[top] - up * points[top].dot(&up));
    let spine = least([a + b - c - d, a + c - b - d, a + d - b - c], |line| -line.norm()).unwrap_or_default();
    let (along, middle) = (unit_or(spine, Vec3::zeros()), (a + b + c + d) / 4.0);
    let aside = |direction: Vec3| {
        let reach = |point: &Vec3| (point - middle).dot(&direction);
        let farthest = largest(points.iter().map(reach));
        let end = points.iter().filter(|point| reach(point) >= 0.7 * farthest);
        let offsets = end.map(|point| (point - middle).dot(&up.cross(&along)));
        (largest(offsets.clone()) + smallest(offsets)).abs() / 2.0
    };
    aside(along).max(aside(-along))
}

/// The frame in which the `limbs` found at `found` stand most squarely. `surface` is upright, by `up`.
pub fn squarest(
    figure: &Figure,
    model: &Model,
    found: Instant,
    surface: &Surface,
    limbs: &[Limb],
    up: Vec3,
) -> Instant {
    let vertex_near = |place: Vec3| {
        let gap = |&vertex: &usize| (surface.points[surface.web.of_vertex[vertex] as usize] - place).norm_squared();
        least(0..figure.parts.len(), gap).unwrap_or(0) as u32
    };
    let at_found = found.positions(figure, model);
    let ends = limbs.iter().flat_map(|limb| [limb.along(surface, 0.0), limb.along(surface, 1.0)]).map(vertex_near);
    let extremities = spread_out(&at_found, &(0..at_found.len() as u32).collect::<Vec<_>>(), 120);
    let probes = figure.shape.select(&ends.chain(extremities).collect::<Vec<_>>());
    let size = |points: &[Vec3]| Bounds::of(points.iter().copied()).diagonal();
    let expected = size(&probes.positions(&found.pose(figure, model)));
    let awkwardness = |instant: &Instant| {
        let points = probes.positions(&instant.pose(figure, model));
        let legs: Vec<Vec3> = points[..8].chunks(2).map(|leg| leg[1] - leg[0]).collect();
        let length = legs.iter().map(|leg| leg.norm()).sum::<f32>() / 4.0;
        let feet = || points[..8].iter().step_by(2).map(|foot| foot.dot(&up));
        let lean = legs.iter().map(|leg| 1.0 - leg.dot(&up) / leg.norm()).sum::<f32>() / 4.0;
        let awkward =
            (largest(feet()) - smallest(feet())) / length + 2.0 * lean + 3.0 * crookedness(&points, up) / length;
        if (size(&points) / expected - 1.0).abs() < 0.5 && awkward.is_finite() { awkward } else { f32::INFINITY }
    };
    if awkwardness(&found) < 0.3 {
        return found;
    }
    let frames = guesses(model).into_iter().take(24).flat_map(|start| {
        let (from, to) = Player::new(model, start.take.as_slice()).span();
        (0..8).map(move |i| Instant {
            seconds: if i == 0 { from } else { round_to(from + (to - from) * i as f32 / 8.0, 3) },
            ..start
        })
    });
    let heights = |at: &Instant| Vec::from_iter(probes.positions(&at.pose(figure, model)).iter().map(|p| p.dot(&up)));
    let usual = heights(&found);
    let handicap = |instant: &Instant| {
        let rises =
            Vec::from_iter(heights(instant).iter().zip(&usual).map(|(now, usual)| (now - usual).abs() / expected));
        match instant.take {
            // A frame with square legs may be grazing, or looking at the sky.
            Some(_) => 2.0 * largest(rises),
            // The file's own pose is the most neutral, if it stands on the same ground as the takes.
            None if smallest(rises[..8].iter().step_by(2).copied()) < 0.02 => -0.15,
            None => 0.15,
        }
    };
    let scored: Vec<_> = [found].into_iter().chain(frames).map(|at| (at, awkwardness(&at) + handicap(&at))).collect();
    // The likeliest of the good ones, so that a hair's difference does not pick a frame of an attack.
    let good = smallest(scored.iter().map(|scored| scored.1)) + 0.12;
    scored.iter().find(|scored| scored.1 < good).map_or(found, |scored| scored.0)
}
