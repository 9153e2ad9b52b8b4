//! Tells what an animal does in a take from a few of its vertices, whether or not its legs were found.

use super::loops::Snapshot;
use crate::lists::{largest, min_by_key, quantile, smallest};
use crate::math::{Bounds, Vec3, mean};

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Action {
    #[default]
    Other,
    /// Its lowest parts swing fore and aft, all the time.
    Stepping,
    BeatingWings,
    /// Its foremost part stays near the ground.
    Feeding,
    /// It is stood on end, upside down or at another scale throughout, as exporters leave some takes.
    Misplaced,
}

/// `snapshots` are spread over the take, and are of the vertices that lie at `rest`.
pub fn recognise(rest: &[Vec3], snapshots: &[Snapshot]) -> Action {
    let bounds = Bounds::of(rest.iter().copied());
    if snapshots.iter().all(|snapshot| is_misplaced(rest, snapshot)) {
        return Action::Misplaced;
    }
    // About the middle, so that travel and bouncing do not count.
    let middles: Vec<Vec3> = snapshots.iter().map(|snapshot| mean(snapshot.iter().copied())).collect();
    let path = |vertex: usize| {
        Vec::from_iter(snapshots.iter().zip(&middles).map(|(snapshot, middle)| snapshot[vertex] - middle))
    };
    let paths: Vec<Vec<Vec3>> = (0..rest.len()).map(path).collect();
    if beats_wings(&paths, &bounds) {
        Action::BeatingWings
    } else if steps(rest, &paths, &bounds) {
        Action::Stepping
    } else if feeds(rest, snapshots, &bounds) {
        Action::Feeding
    } else {
        Action::Other
    }
}

fn is_misplaced(rest: &[Vec3], now: &[Vec3]) -> bool {
    /// A shape whose distances from its middle change by less than this share is the same shape, turned.
    const SAME_SHAPE: f32 = 0.12;
    /// Heights that agree less with those at rest, as a cosine, are of an animal that is not upright.
    const UPRIGHT: f32 = 0.35;
    let [rest, now] = [rest, now].map(|points| {
        let middle = mean(points.iter().copied());
        Vec::from_iter(points.iter().map(|point| point - middle))
    });
    let size = |points: &[Vec3]| points.iter().map(Vec3::norm).sum::<f32>();
    if !(0.33..3.0).contains(&(size(&now) / size(&rest))) {
        return true;
    }
    let change: f32 = rest.iter().zip(&now).map(|(rest, now)| (rest.norm() - now.norm()).abs()).sum();
    let heights = |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| a.z * b.z).sum::<f32>();
    change < SAME_SHAPE * size(&rest)
        && heights(&rest, &now) < UPRIGHT * (heights(&rest, &rest) * heights(&now, &now)).sqrt()
}

fn extent(path: &[Vec3], axis: usize) -> f32 {
    largest(path.iter().map(|point| point[axis])) - smallest(path.iter().map(|point| point[axis]))
}

/// Whether something far out on each side goes a long way up and down, both together.
fn beats_wings(paths: &[Vec<Vec3>], bounds: &Bounds) -> bool {
    /// Of the animal's length. Ears span less.
    const SPAN: f32 = 0.8;
    /// Of the animal's diagonal.
    const REACH: f32 = 0.22;
    const BEAT: f32 = 0.15;
    let (size, length) = (bounds.diagonal(), bounds.size().x);
    let tip = |side: f32| {
        let outer = paths.iter().filter(|path| {
            path.iter().all(|point| point.y * side > 0.0) && path.iter().any(|point| point.y * side > REACH * size)
        });
        min_by_key(outer, |path| -extent(path, 2)).filter(|path| extent(path, 2) > BEAT * size)
    };
    let (Some(left), Some(right)) = (tip(-1.0), tip(1.0)) else { return false };
    let mirrored = right.iter().map(|point| Vec3::new(point.x, -point.y, point.z));
    let gaps: Vec<Vec3> = left.iter().zip(mirrored).map(|(left, right)| left - right).collect();
    // An animal that rears up or turns round moves its flanks too, but only once.
    let keeps_on = left.chunks(left.len().div_ceil(2)).all(|half| extent(half, 2) > 0.25 * extent(left, 2));
    let spans = left.iter().zip(right).any(|(left, right)| (left.y - right.y).abs() > SPAN * length);
    keeps_on && spans && (0..3).all(|axis| extent(&gaps, axis) < 0.5 * extent(left, 2))
}

fn steps(rest: &[Vec3], paths: &[Vec<Vec3>], bounds: &Bounds) -> bool {
    /// Of the animal's height.
    const FEET: f32 = 0.2;
    const STEP: f32 = 0.15;
    let height = bounds.size().z;
    let feet = paths.iter().zip(rest).filter(|(_, rest)| rest.z < bounds.low.z + FEET * height).map(|(path, _)| path);
    // In both halves, or it only shifts its feet once.
    let swings = feet.map(|path| smallest(path.chunks(path.len().div_ceil(2)).map(|half| extent(half, 0))));
    quantile(swings, 0.6) > STEP * height
}

fn feeds(rest: &[Vec3], snapshots: &[Snapshot], bounds: &Bounds) -> bool {
    /// Of the nose's height at rest.
    const LOWERED: f32 = 0.45;
    let Some(nose) = min_by_key(0..rest.len(), |&vertex| -rest[vertex].x) else { return false };
    let total_height = |points: &[Vec3]| points.iter().map(|point| point.z).sum::<f32>();
    let grazes = |snapshot: &&Snapshot| {
        snapshot[nose].z < LOWERED * rest[nose].z && total_height(snapshot) > 0.65 * total_height(rest)
    };
    rest[nose].z > 0.4 * bounds.size().z && 2 * snapshots.iter().filter(grazes).count() > snapshots.len()
}
