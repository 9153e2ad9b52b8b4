//! Packs flat charts onto a square. The largest first, each is dropped onto the skyline of those before it.

use nalgebra::Matrix2;
use rayon::prelude::*;

use super::flatten::Flat;
use crate::lists::{largest, min_by_key};
use crate::math::Vec2;

/// The share of the square that the first try hopes to cover.
const HOPED_COVER: f32 = 0.56;
const TRIES: usize = 12;
/// Each try aims this much lower again than the last one's overflow asks.
const CAUTION: f32 = 0.99;
/// What the room that is left empty under a chart counts for, against how high the chart lies.
const WASTE: f32 = 1.5;

/// The UVs of each chart's points. None if there is no room for the gaps between them.
pub fn pack(charts: &[&Flat], side: usize) -> Option<Vec<Vec<Vec2>>> {
    let margin = if side >= 256 { 2 } else { 1 };
    let room = side.checked_sub(2 * margin).filter(|&room| room > 1)?;
    let stances: Vec<[Stance; 4]> = charts.par_iter().map(|chart| Stance::all(chart)).collect();
    let areas: Vec<f32> = charts.iter().map(|chart| chart.area()).collect();
    let mut order: Vec<usize> = (0..charts.len()).collect();
    order.sort_by(|&a, &b| stances[b][0].size.sum().total_cmp(&stances[a][0].size.sum()));
    let longest = largest(stances.iter().map(|stances| stances[0].size.max())).max(1e-20);
    let mut density = (room as f32 * (HOPED_COVER / areas.iter().sum::<f32>()).sqrt()).min((room - 1) as f32 / longest);
    let mut caution = 1.0;
    for _ in 0..TRIES {
        let mut skyline = Skyline { heights: vec![0.0; room], gap: 2 * margin };
        let mut texels = vec![Vec::new(); charts.len()];
        for &chart in &order {
            texels[chart] = skyline.add(charts[chart], &stances[chart], density)?;
        }
        let height = largest(texels.iter().flatten().map(|texel| texel.y)).max(1.0);
        if height <= room as f32 {
            let uv = |texel: Vec2| {
                Vec2::new(texel.x, texel.y * room as f32 / height).add_scalar(margin as f32) / side as f32
            };
            return Some(texels.into_iter().map(|chart| chart.into_iter().map(uv).collect()).collect());
        }
        caution *= CAUTION;
        density *= caution * (room as f32 / height).sqrt();
    }
    None
}

/// One way up for a chart, with the box that it then fills.
struct Stance {
    turn: Matrix2<f32>,
    low: Vec2,
    size: Vec2,
}

impl Stance {
    /// On each side of its smallest box.
    fn all(chart: &Flat) -> [Self; 4] {
        let ways = chart.border.iter().filter_map(|[from, to]| (to - from).try_normalize(1e-20));
        let way = min_by_key(ways, |&way| Self::along(way, chart).size.product()).unwrap_or(Vec2::x());
        let across = Vec2::new(-way.y, way.x);
        [way, across, -way, -across].map(|way| Self::along(way, chart))
    }

    fn along(way: Vec2, chart: &Flat) -> Self {
        let turn = Matrix2::new(way.x, way.y, -way.y, way.x);
        let (mut low, mut high) = (Vec2::repeat(f32::INFINITY), Vec2::repeat(f32::NEG_INFINITY));
        for point in chart.points.iter().map(|point| turn * point) {
            (low, high) = (low.inf(&point), high.sup(&point));
        }
        Self { turn, low, size: high - low }
    }

    fn texel(&self, point: Vec2, density: f32) -> Vec2 {
        (self.turn * point - self.low) * density
    }
}

/// A chart's lowest and highest point in each column of texels.
struct Outline {
    bottoms: Vec<f32>,
    tops: Vec<f32>,
}

impl Outline {
    fn new(chart: &Flat, stance: &Stance, density: f32) -> Self {
        let size = stance.size * density;
        let width = size.x as usize + 1;
        let (mut bottoms, mut tops) = (vec![size.y; width], vec![0.0f32; width]);
        for ends in &chart.border {
            let [a, b] = ends.map(|end| stance.texel(end, density));
            let (left, right) = if a.x < b.x { (a, b) } else { (b, a) };
            let slope = (right.y - left.y) / (right.x - left.x);
            let (last, mut entry) = ((right.x as usize).min(width - 1), left.y);
            for column in left.x as usize..=last {
                let exit = if column == last { right.y } else { left.y + slope * ((column + 1) as f32 - left.x) };
                bottoms[column] = bottoms[column].min(entry.min(exit));
                tops[column] = tops[column].max(entry.max(exit));
                entry = exit;
            }
        }
        Self { bottoms, tops }
    }
}

struct Skyline {
    /// For each column, where the free room starts.
    heights: Vec<f32>,
    /// In texels, between two charts.
    gap: usize,
}

/// Where an outline comes to rest.
struct Landing {
    column: usize,
    height: f32,
    cost: f32,
}

impl Skyline {
    /// Where the chart's points are then, in texels.
    fn add(&mut self, chart: &Flat, stances: &[Stance; 4], density: f32) -> Option<Vec<Vec2>> {
        let choices = stances.iter().filter_map(|stance| {
            let outline = Outline::new(chart, stance, density);
            Some((self.best_landing(&outline)?, outline, stance))
        });
        let (landing, outline, stance) = min_by_key(choices, |(landing, ..)| landing.cost)?;
        for (column, top) in (landing.column..).zip(outline.tops) {
            let free = landing.height + top + self.gap as f32;
            let near = self.heights.iter_mut().take(column + self.gap + 1).skip(column.saturating_sub(self.gap));
            near.for_each(|height| *height = height.max(free));
        }
        let corner = Vec2::new(landing.column as f32, landing.height);
        Some(chart.points.iter().map(|&point| corner + stance.texel(point, density)).collect())
    }

    fn best_landing(&self, outline: &Outline) -> Option<Landing> {
        let width = outline.bottoms.len();
        // For each column that it could start in. This order of the loops lets them be vectorised.
        let mut rests = vec![0.0; (self.heights.len() + 1).checked_sub(width)?];
        let mut grounds = rests.clone();
        for (offset, bottom) in outline.bottoms.iter().enumerate() {
            for ((rest, ground), height) in rests.iter_mut().zip(&mut grounds).zip(&self.heights[offset..]) {
                *rest = if height - bottom > *rest { height - bottom } else { *rest };
                *ground += height;
            }
        }
        let mean = |values: &[f32]| values.iter().sum::<f32>() / width as f32;
        let (bottom, top) = (mean(&outline.bottoms), mean(&outline.tops));
        let landing = |(column, (height, ground)): (usize, (f32, f32))| {
            let waste = height + bottom - ground / width as f32;
            Landing { column, height, cost: height + top + WASTE * waste }
        };
        min_by_key(rests.into_iter().zip(grounds).enumerate().map(landing), |landing| landing.cost)
    }
}
