//! The largest circle in a rectangle that keeps clear of other rectangles.
//!
//! A best-first search halves blocks of possible centres, each ranked by a radius that none of its centres can beat.
//! For a single centre that bound is exact, so the first one to lead the queue is the answer. All of it is in whole
//! numbers, so rounding never pushes a circle over an edge.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::declaration::Rect;
use super::{Circle, LEAST_RADIUS_CM, MM_PER_CM, MOST_RADIUS_CM, Spot};

/// The centres from `low` to `high`, both included, in centimetres.
struct Block {
    low: [i64; 2],
    high: [i64; 2],
    /// No centre here has room for more.
    radius: i64,
    /// The obstacles near enough to matter.
    obstacles: Vec<Rect>,
}

/// Of several equally large circles, gives the one nearest to the middle of `area`.
pub fn largest(area: Rect, obstacles: Vec<Rect>) -> Option<Circle> {
    let in_cm = |point: [i64; 2]| point.map(|mm| mm / MM_PER_CM);
    let middle = in_cm([0, 1].map(|axis| area.start[axis].midpoint(area.end[axis])));
    let mut queue = BTreeMap::new();
    let mut block = Block::new(in_cm(area.start), in_cm(area.end), &area, &obstacles);
    while block.radius >= LEAST_RADIUS_CM {
        if block.low == block.high {
            return Some(Circle { centre: Spot { x: block.low[0], y: block.low[1] }, radius: block.radius });
        }
        for half in block.halves(&area) {
            let off_middle = squared([0, 1].map(|axis| gap(middle[axis], half.low[axis], half.high[axis])));
            queue.insert((Reverse(half.radius), off_middle, half.low), half);
        }
        block = queue.pop_first()?.1;
    }
    None
}

impl Block {
    fn new(low: [i64; 2], high: [i64; 2], area: &Rect, obstacles: &[Rect]) -> Self {
        let (from, to) = (low.map(|cm| cm * MM_PER_CM), high.map(|cm| cm * MM_PER_CM));
        // Distances stay squared, since a root for each obstacle would take most of the time.
        let farthest = |rect: &Rect| {
            squared(
                [0, 1].map(|a| gap(from[a], rect.start[a], rect.end[a]).max(gap(to[a], rect.start[a], rect.end[a]))),
            )
        };
        let nearest = |rect: &Rect| squared([0, 1].map(|a| (rect.start[a] - to[a]).max(from[a] - rect.end[a]).max(0)));
        let walls = [0, 1].map(|a| (to[a] - area.start[a]).min(area.end[a] - from[a]));
        let clear = obstacles.iter().map(farthest).min().map(|squared| squared.isqrt() as i64);
        let room = clear.into_iter().chain(walls).fold(MOST_RADIUS_CM * MM_PER_CM, i64::min);
        let reach = squared([(room + 1).max(0), 0]);
        let obstacles = obstacles.iter().filter(|rect| nearest(rect) < reach).copied().collect();
        Self { low, high, radius: room / MM_PER_CM, obstacles }
    }

    /// Cuts across the axis that tightens the bounds most, so that a long corridor is not searched centre by centre.
    fn halves(&self, area: &Rect) -> [Self; 2] {
        let cut = |axis: usize| {
            let (mut below, mut above) = (self.high, self.low);
            below[axis] = (self.low[axis] + self.high[axis]).div_euclid(2);
            above[axis] = below[axis] + 1;
            let halves = [(self.low, below), (above, self.high)].map(|(l, h)| Self::new(l, h, area, &self.obstacles));
            ((halves[0].radius + halves[1].radius, self.low[axis] - self.high[axis]), halves)
        };
        let cuts = (0..2).filter(|&axis| self.low[axis] < self.high[axis]).map(cut);
        cuts.min_by_key(|(rank, _)| *rank).expect("a single centre is never cut").1
    }
}

/// How far `at` lies outside `low..=high`.
fn gap(at: i64, low: i64, high: i64) -> i64 {
    (at - at.clamp(low, high)).abs()
}

fn squared(sides: [i64; 2]) -> i128 {
    i128::from(sides[0]).pow(2) + i128::from(sides[1]).pow(2)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rect(x: i64, z: i64, width: i64, depth: i64) -> Rect {
        Rect { start: [x, z], end: [x + width, z + depth] }
    }

    #[test]
    fn a_huge_zone_gets_the_largest_allowed_circle_at_its_middle() {
        let circle = largest(rect(0, -4_000_000, 16_000_000, 12_000_000), vec![]);
        assert_eq!(circle, Some(Circle { centre: Spot { x: 800_000, y: 200_000 }, radius: MOST_RADIUS_CM }));
    }

    #[test]
    fn a_very_long_corridor_is_solved_at_once() {
        let length = 1 << 50;
        let circle = largest(rect(-length, 0, 2 * length, 50_000), vec![rect(-length, 0, 2 * length, 20_000)]);
        assert_eq!(circle, Some(Circle { centre: Spot { x: 0, y: 3500 }, radius: 1500 }));
    }

    #[test]
    fn a_thousand_equal_gaps_are_solved() {
        let posts = (0..33 * 33).map(|i| rect(i % 33 * 10_000, i / 33 * 10_000, 2000, 2000)).collect();
        // Each gap's middle is 4 m along both axes from four corners.
        assert_eq!(largest(rect(0, 0, 322_000, 322_000), posts).map(|circle| circle.radius), Some(565));
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(24))]

        #[test]
        fn agrees_with_trying_every_centre(
            (width, depth) in (1900..4000i64, 1900..4000i64),
            corners in prop::collection::vec((-2500..2500i64, -2500..2500i64, 1..900i64, 1..900i64), 0..4),
        ) {
            let area = rect(-2003, -1995, width, depth);
            let obstacles: Vec<_> = corners.into_iter().map(|(x, z, w, d)| rect(x, z, w, d)).collect();
            let room = |x: i64, y: i64| {
                let (x, z) = (x * 10, y * 10);
                let clear = obstacles.iter().map(|r| {
                    let (dx, dz) = (x - x.clamp(r.start[0], r.end[0]), z - z.clamp(r.start[1], r.end[1]));
                    (dx * dx + dz * dz).isqrt()
                });
                let walls = [x - area.start[0], area.end[0] - x, z - area.start[1], area.end[1] - z];
                clear.chain(walls).min().unwrap() / 10
            };
            let best = (-110..110).flat_map(|x| (-110..110).map(move |y| (x, y))).map(|(x, y)| room(x, y)).max();
            let found = largest(area, obstacles.clone());
            prop_assert_eq!(found.map(|circle| circle.radius), best.filter(|&radius| radius >= LEAST_RADIUS_CM));
            prop_assert!(found.is_none_or(|circle| room(circle.centre.x, circle.centre.y) == circle.radius));
        }
    }
}
