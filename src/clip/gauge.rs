//! Measures what a track does to the skin: how far it stretches, how thin the legs get, and whether the neck tears.

use rustc_hash::FxHashMap;

use super::track::Track;
use super::{Deformer, Posture, Subject};
use crate::body::{FAINT_PULL, Legs};
use crate::lists::{min_by_key, quantile};
use crate::math::{Triangle, Vec3, area_vector, corners, exit_distance, mean, unit_or};
use crate::mesh::{compact, pick};

const EDGE_TRIANGLES: usize = 800;
const LEG_SPOTS: usize = 360;
const NECK_SPOTS: usize = 2400;
/// In heights of the back: the legs below this are measured, where they are this thick at least; so is what lies above
/// this and ahead of the forelegs, where it is this near to touching.
const LEGS_BELOW: f32 = 0.6;
const THINNEST: f32 = 0.03;
const NECK_ABOVE: f32 = 0.4;
const TOUCHING: f32 = 0.015;
/// In leg heights. It is added to each edge, so that tiny ones do not count for much.
const EDGE_SLACK: f32 = 0.01;
/// A direction that no edge of a model is likely to lie across.
const ASKEW: Vec3 = Vec3::new(0.83, 0.29, 0.47);

#[derive(Debug, Clone, Copy, Default)]
pub struct SkinDistortion {
    /// The absolute log of an edge's change in length, 99th percentile. Artists' rigs reach 0.65 to 1.4.
    pub strain: f32,
    /// The share of their thickness that the legs lose, 90th percentile. Artists' lose about 0.27.
    pub thinning: f32,
    /// Likewise at the 94th. A few places that cave in are as ugly as many that thin.
    pub caving: f32,
    /// How far touching points of the head and neck part, in heights of the back, 99th percentile. Artists': 0.02.
    pub tear: f32,
}

impl SkinDistortion {
    /// As shares of `limits`.
    pub fn over(self, limits: Self) -> Self {
        Self {
            strain: self.strain / limits.strain,
            thinning: self.thinning / limits.thinning,
            caving: self.caving / limits.caving,
            tear: self.tear / limits.tear,
        }
    }

    pub fn worst(self) -> f32 {
        self.strain.max(self.of_legs()).max(self.tear)
    }

    pub fn of_legs(self) -> f32 {
        self.thinning.max(self.caving)
    }
}

/// A point on one of `Gauge::triangles`.
#[derive(Clone, Copy)]
struct Spot(usize, [f32; 3]);

pub struct Gauge {
    deformer: Deformer,
    /// Over the deformer's vertices. The first are there for their edges.
    triangles: Vec<Triangle>,
    rest_lengths: Vec<f32>,
    /// A spot on a leg, the one straight through the leg from it, and how far that is.
    calipers: Vec<(Spot, Spot, f32)>,
    touching: Vec<[Spot; 2]>,
    back: f32,
    slack: f32,
}

impl Spot {
    fn at(self, triangles: &[Triangle], positions: &[Vec3]) -> Vec3 {
        let [a, b, c] = corners(positions, triangles[self.0]);
        a * self.1[0] + b * self.1[1] + c * self.1[2]
    }

    /// Faces are clockwise, so their area vectors point inward.
    fn inward(self, triangles: &[Triangle], positions: &[Vec3]) -> Vec3 {
        unit_or(area_vector(corners(positions, triangles[self.0])), Vec3::zeros())
    }
}

/// A triangle's lot, from 0 to 1. It follows from where the triangle lies, so that a model is sampled alike however
/// its file orders and rounds it.
fn lot(subject: Subject, triangle: usize) -> f32 {
    let (triangles, positions) = (&subject.animal.mesh.triangles, &subject.animal.positions);
    // A few cells to an edge.
    let cell = subject.body.back.0 / (triangles.len().next_power_of_two() as f32).sqrt();
    let place = mean(corners(positions, triangles[triangle])).map(|value| (value / cell).floor() as i64);
    let mix = |hash: u64, &value: &i64| (hash.rotate_left(29) ^ value as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (place.iter().chain(&[0]).fold(1, mix) >> 40) as f32 / (1 << 24) as f32
}

/// About `count` spots, spread by area over the `chosen` triangles.
fn scatter(subject: Subject, chosen: &[usize], count: usize) -> Vec<Spot> {
    let points = |triangle: usize| corners(&subject.animal.positions, subject.animal.mesh.triangles[triangle]);
    let area = |&triangle: &usize| area_vector(points(triangle)).norm();
    let (each, mut spots) = (chosen.iter().map(area).sum::<f32>() / count as f32, Vec::new());
    for triangle in chosen {
        let lot = lot(subject, *triangle);
        for spot in 0..(area(triangle) / each + lot) as usize {
            // Two irrational steps, which never fall into a pattern.
            let [u, v] = [0.754_877_7, 0.569_840_3].map(|step: f32| (step * (spot as f32 + 997.0 * lot)).fract());
            let mut weights = if u + v < 1.0 { [1.0 - u - v, u, v] } else { [u + v - 1.0, 1.0 - u, 1.0 - v] };
            // A file may start a triangle at any corner.
            weights.rotate_right(min_by_key(0..3, |&corner| points(*triangle)[corner].dot(&ASKEW)).unwrap_or(0));
            spots.push(Spot(*triangle, weights));
        }
    }
    spots
}

/// `some` are a few triangles from all over.
fn calipers(subject: Subject, legs: &Legs, some: &[usize]) -> Vec<(Spot, Spot, f32)> {
    let (triangles, positions) = (&subject.animal.mesh.triangles, &subject.animal.positions);
    let middle = |triangle: usize| mean(corners(positions, triangles[triangle]));
    let owner = |vertex: usize| legs.each.iter().position(|leg| leg.pull(&subject.body.skin, vertex) > FAINT_PULL);
    let owners: Vec<Option<usize>> = (0..positions.len()).map(owner).collect();
    let owned = [0, 1, 2, 3].map(|leg| {
        Vec::from_iter((0..triangles.len()).filter(|&t| corners(&owners, triangles[t]).contains(&Some(leg))))
    });
    // The thick shoulder and haunch would hide what happens to the leg below them.
    let is_free = |&t: &usize| triangles[t].iter().any(|&vertex| subject.body.leg_row(positions, vertex).is_some());
    let lows = owned.each_ref().map(|own| {
        Vec::from_iter(own.iter().copied().filter(|&t| middle(t).z < LEGS_BELOW * legs.back).filter(is_free))
    });
    let areas = lows
        .each_ref()
        .map(|low| low.iter().map(|&t| area_vector(corners(positions, triangles[t])).norm()).sum::<f32>());
    let mut calipers = Vec::new();
    for ((own, low), area) in owned.iter().zip(&lows).zip(areas) {
        for near in scatter(subject, low, (LEG_SPOTS as f32 * area / areas.iter().sum::<f32>()) as usize) {
            let (from, inward) = (near.at(triangles, positions), near.inward(triangles, positions));
            let exits = own
                .iter()
                .filter_map(|&wall| Some((wall, exit_distance(from, inward, corners(positions, triangles[wall]))?)));
            let through_leg = min_by_key(exits, |exit| exit.1).map(|(wall, depth)| {
                let [a, b, c] = corners(positions, triangles[wall]).map(|corner| corner - from - inward * depth);
                let weights = Vec3::new(b.cross(&c).norm(), c.cross(&a).norm(), a.cross(&b).norm());
                Spot(wall, (weights / weights.sum()).into())
            });
            // Where the way leads into the body, a face near enough to it serves.
            let through_body = || {
                min_by_key(some, |&&wall| -unit_or(middle(wall) - from, -inward).dot(&inward))
                    .map(|&wall| Spot(wall, [1.0 / 3.0; 3]))
            };
            let caliper = through_leg
                .or_else(through_body)
                .map(|far| (near, far, (far.at(triangles, positions) - from).dot(&inward)));
            calipers.extend(caliper.filter(|caliper| caliper.2 > THINNEST * legs.back));
        }
    }
    calipers
}

fn touching(subject: Subject, legs: &Legs) -> Vec<[Spot; 2]> {
    let (triangles, positions, reach) =
        (&subject.animal.mesh.triangles, &subject.animal.positions, TOUCHING * legs.back);
    let is_ahead = |middle: Vec3| middle.x > legs.each[0].stand.x - 4.0 * reach && middle.z > NECK_ABOVE * legs.back;
    let ahead: Vec<usize> =
        (0..triangles.len()).filter(|&t| is_ahead(mean(corners(positions, triangles[t])))).collect();
    let (mut cells, mut pairs) = (FxHashMap::<[i32; 3], Vec<(Spot, Vec3)>>::default(), Vec::new());
    for spot in scatter(subject, &ahead, NECK_SPOTS) {
        // The pairs that a cell's wall parts are missed, which leaves a fair sample.
        let place = spot.at(triangles, positions);
        let cell = cells.entry(place.map(|value| (value / (4.0 * reach)).floor() as i32).into()).or_default();
        pairs.extend(
            cell.iter().filter(|(_, other)| (other - place).norm() < reach).take(3).map(|&(other, _)| [other, spot]),
        );
        cell.push((spot, place));
    }
    pairs
}

impl Gauge {
    pub fn new(subject: Subject, legs: &Legs) -> Self {
        let all = &subject.animal.mesh.triangles;
        let some: Vec<usize> =
            (0..all.len()).filter(|&t| lot(subject, t) * (all.len() as f32) < EDGE_TRIANGLES as f32).collect();
        let (mut calipers, mut touching) = rayon::join(|| calipers(subject, legs, &some), || touching(subject, legs));
        let mut triangles: Vec<Triangle> = some.iter().map(|&triangle| all[triangle]).collect();
        let edged = triangles.len();
        for spot in calipers.iter_mut().flat_map(|(near, far, _)| [near, far]).chain(touching.as_flattened_mut()) {
            triangles.push(all[std::mem::replace(&mut spot.0, triangles.len())]);
        }
        // One vertex for each place, since seams and facets repeat them.
        let used = compact(&mut triangles, subject.animal.positions.len());
        let (place, firsts) = crate::mesh::places(&pick(&subject.animal.positions, &used));
        triangles.iter_mut().for_each(|triangle| *triangle = corners(&place, *triangle));
        let (deformer, slack) = (Deformer::new(subject, &pick(&used, &firsts)), EDGE_SLACK * legs.height);
        let rest = deformer.positions(&Posture::default());
        let rest_lengths = edge_lengths(&triangles[..edged], &rest, slack);
        Self { deformer, triangles, rest_lengths, calipers, touching, back: legs.back, slack }
    }

    /// At the track's keys, but for the last, which is a loop's first again.
    pub fn distortion(&self, subject: Subject, track: &Track) -> SkinDistortion {
        let (triangles, mut ratios) = (&self.triangles[..], vec![1.0f32; self.rest_lengths.len()]);
        let (mut losses, mut gaps) = (vec![0.0f32; self.calipers.len()], vec![0.0f32; self.touching.len()]);
        for key in 0..track.poses.len() - 1 {
            let mut positions = self.deformer.positions(&Posture {
                joints: Some(track.model_pose(&subject.body.skeleton, key)),
                ..Posture::default()
            });
            // Baking flattens what sinks into the ground, and that distorts the skin too.
            positions.iter_mut().for_each(|position| position.z = position.z.max(0.0));
            let lengths = edge_lengths(&triangles[..self.rest_lengths.len() / 3], &positions, self.slack);
            for ((ratio, then), now) in ratios.iter_mut().zip(&self.rest_lengths).zip(lengths) {
                *ratio = ratio.max(now.max(*then) / now.min(*then));
            }
            let between = |from: Spot, to: Spot| to.at(triangles, &positions) - from.at(triangles, &positions);
            for (loss, &(near, far, depth)) in losses.iter_mut().zip(&self.calipers) {
                *loss = loss.max(1.0 - between(near, far).dot(&near.inward(triangles, &positions)) / depth);
            }
            gaps.iter_mut().zip(&self.touching).for_each(|(gap, &[a, b])| *gap = gap.max(between(a, b).norm()));
        }
        SkinDistortion {
            strain: libm::logf(quantile(ratios, 0.99).max(1.0)),
            thinning: quantile(losses.iter().copied(), 0.9),
            caving: quantile(losses, 0.94),
            tear: quantile(gaps, 0.99) / self.back,
        }
    }
}

fn edge_lengths(triangles: &[Triangle], positions: &[Vec3], slack: f32) -> Vec<f32> {
    let lengths = |&triangle: &Triangle| {
        let [a, b, c] = corners(positions, triangle);
        [(a - b).norm() + slack, (b - c).norm() + slack, (c - a).norm() + slack]
    };
    Vec::from_iter(triangles.iter().map(lengths)).into_flattened()
}
