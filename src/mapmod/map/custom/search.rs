//! Pairs a gentle wood with a gentle clearing that an animal can walk to.

use std::collections::BTreeSet;

use super::survey::{Square, Survey};
use crate::mapmod::map::{Circle, Habitat, MOST_RADIUS_CM, Spot};

/// Rise over run: 30 degrees. The starter script turns back at 35.
const GENTLE: f32 = 0.577;
/// How many squares a circle reaches beyond its middle one. A smaller circle is for a map without room.
const REACHES: [i32; 3] = [2, 1, 0];
/// In squares: the least gap between the circles, where a piste can run, and the farthest that their middles may be.
const GAP: i32 = 2;
const FARTHEST: i32 = 20;
/// A wood is dense if only this share of the map's woods are denser, and will do with half as many trees.
const DENSEST_SHARE: usize = 10;
/// How many squares farther away a dense wood may be, and still beat one with half its trees.
const WORTH_OF_DENSITY: f64 = 20.0;
/// Between one habitat and the next, in squares, if the map is large enough.
const APART: i32 = 30;

pub fn habitats(survey: &Survey, near: [f64; 2], wanted: usize) -> Vec<Habitat> {
    let mut found = Vec::new();
    for reach in REACHES {
        let apart = APART.min(survey.size[0].min(survey.size[1]) / 4).max(2 * REACHES[0] + 1);
        let ways = ways_to_a_meadow(reach);
        let is_open =
            |square: &Square| survey.around(*square, reach).is_some_and(|all| all.slope <= GENTLE && all.trees == 0);
        let meadows = BTreeSet::from_iter(squares(survey, 1 + reach / 2).filter(is_open));
        for forest in woods(survey, reach, near) {
            let is_free = |square: Square| {
                found.iter().all(|(pair, _): &([Square; 2], i32)| {
                    pair.iter().all(|&other| distance(square, other) >= apart.into())
                })
            };
            if found.len() == wanted || meadows.is_empty() {
                break;
            } else if is_free(forest) {
                let mut near = ways.iter().map(|way| [forest[0] + way[0], forest[1] + way[1]]);
                let meadow =
                    near.find(|&to| meadows.contains(&to) && is_free(to) && is_gentle_between(survey, forest, to));
                found.extend(meadow.map(|meadow| ([forest, meadow], reach)));
            }
        }
        if found.len() == wanted {
            break;
        }
    }
    found.into_iter().map(|(pair, reach)| habitat(survey, pair, reach)).collect()
}

fn squares(survey: &Survey, step: i32) -> impl Iterator<Item = Square> {
    let [columns, rows] = survey.size.map(|count| (0..count).step_by(step as usize));
    rows.flat_map(move |y| columns.clone().map(move |x| [x, y]))
}

/// The best first. On a map without trees, any gentle ground is one.
fn woods(survey: &Survey, reach: i32, near: [f64; 2]) -> Vec<Square> {
    let gentle = |square| Some((square, survey.around(square, reach).filter(|all| all.slope <= GENTLE)?.trees));
    let least = u32::from(survey.has_trees());
    let woods = Vec::from_iter(squares(survey, 1 + reach / 2).filter_map(gentle).filter(|&(_, trees)| trees >= least));
    let mut counts = Vec::from_iter(woods.iter().map(|&(_, trees)| trees));
    counts.sort_unstable_by(|a, b| b.cmp(a));
    let dense = counts.get(counts.len() / DENSEST_SHARE).copied().unwrap_or_default();
    let rank = |(square, trees): (Square, u32)| {
        let [x, y] = survey.centre_cm(square);
        let thinness = f64::from(dense.saturating_sub(trees)) / f64::from(dense.max(1));
        (libm::hypot(x - near[0], y - near[1]) / survey.side_cm + 2.0 * WORTH_OF_DENSITY * thinness, square)
    };
    let mut ranked = Vec::from_iter(woods.into_iter().filter(|&(_, trees)| 2 * trees >= dense).map(rank));
    ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
    ranked.into_iter().map(|(_, square)| square).collect()
}

/// The shortest first.
fn ways_to_a_meadow(reach: i32) -> Vec<Square> {
    let all = (-FARTHEST..=FARTHEST).flat_map(|y| (-FARTHEST..=FARTHEST).map(move |x| [x, y]));
    let lengths = f64::from(2 * reach + 1 + GAP)..=FARTHEST.into();
    let mut ways = Vec::from_iter(all.filter(|&way| lengths.contains(&distance(way, [0, 0]))));
    ways.sort_by_key(|[x, y]| x * x + y * y);
    ways
}

fn distance(a: Square, b: Square) -> f64 {
    libm::hypot((a[0] - b[0]).into(), (a[1] - b[1]).into())
}

fn is_gentle_between(survey: &Survey, from: Square, to: Square) -> bool {
    let samples = 2 * distance(from, to).ceil() as i32;
    (0..=samples).all(|sample| {
        let square = [0, 1]
            .map(|axis| from[axis] + (f64::from((to[axis] - from[axis]) * sample) / f64::from(samples)).round() as i32);
        survey.around(square, 0).is_some_and(|ground| ground.slope <= GENTLE)
    })
}

/// The banks are where the circles face each other.
fn habitat(survey: &Survey, pair: [Square; 2], reach: i32) -> Habitat {
    let radius = ((f64::from(reach) + 0.5) * survey.side_cm).min(MOST_RADIUS_CM as f64);
    let share = radius / survey.side_cm / distance(pair[0], pair[1]);
    let [forest, meadow] = pair.map(|square| survey.centre_cm(square));
    let along = |share: f64| {
        let [x, y] = [0, 1].map(|axis| (forest[axis] + (meadow[axis] - forest[axis]) * share).round() as i64);
        Spot { x, y }
    };
    let [forest, meadow] = [0.0, 1.0].map(|share| Circle { centre: along(share), radius: radius as i64 });
    Habitat { forest, meadow, crossing: [share, 1.0 - share].map(along) }
}
