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
/// Charts that overflow by no more than this factor are squeezed down to fit, which spares another try.
const SQUEEZE: f32 = 1.2;
/// What the room that is left empty under a chart counts for, against how high the chart lies.
const WASTE: f32 = 1.5;

/// A height in whole texels. The search for a landing is most of the work, and compares eight of these at once.
type Level = i16;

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
        let mut skyline = Skyline { heights: vec![0; room], gap: 2 * margin };
        let outlines =
            |(chart, stances): (&&Flat, &[Stance; 4])| stances.each_ref().map(|own| Outline::new(chart, own, density));
        let outlines: Vec<[Outline; 4]> = charts.par_iter().zip(&stances).map(outlines).collect();
        let mut texels = vec![Vec::new(); charts.len()];
        for &chart in &order {
            let (stance, corner) = skyline.add(&outlines[chart])?;
            let texel = |&point: &Vec2| corner + stances[chart][stance].texel(point, density);
            texels[chart] = charts[chart].points.iter().map(texel).collect();
        }
        let height = largest(texels.iter().flatten().map(|texel| texel.y)).max(1.0);
        if height <= SQUEEZE * room as f32 {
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
    bottoms: Vec<Level>,
    tops: Vec<Level>,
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
        // Rounded outward.
        Self {
            bottoms: bottoms.into_iter().map(|bottom| bottom as Level).collect(),
            tops: tops.into_iter().map(|top| top as Level + 1).collect(),
        }
    }
}

struct Skyline {
    /// For each column, where the free room starts.
    heights: Vec<Level>,
    /// In texels, between two charts.
    gap: usize,
}

/// Where an outline comes to rest.
struct Landing {
    column: usize,
    height: Level,
    cost: f32,
}

impl Skyline {
    /// Which of a chart's `outlines` lands best, and where its corner is then, in texels.
    fn add(&mut self, outlines: &[Outline]) -> Option<(usize, Vec2)> {
        let choices = outlines.iter().enumerate().filter_map(|(at, outline)| Some((at, self.best_landing(outline)?)));
        let (chosen, landing) = min_by_key(choices, |(_, landing)| landing.cost)?;
        for (column, top) in (landing.column..).zip(&outlines[chosen].tops) {
            let free = landing.height.saturating_add(top + (SQUEEZE * self.gap as f32).ceil() as Level);
            let near = self.heights.iter_mut().take(column + self.gap + 1).skip(column.saturating_sub(self.gap));
            near.for_each(|height| *height = free.max(*height));
        }
        Some((chosen, Vec2::new(landing.column as f32, landing.height.into())))
    }

    fn best_landing(&self, outline: &Outline) -> Option<Landing> {
        let width = outline.bottoms.len();
        // For each column that it could start in. This order of the loops lets them be vectorised.
        let mut rests = vec![0; (self.heights.len() + 1).checked_sub(width)?];
        for (offset, bottom) in outline.bottoms.iter().enumerate() {
            for (rest, height) in rests.iter_mut().zip(&self.heights[offset..]) {
                *rest = (height - bottom).max(*rest);
            }
        }
        let sum = |levels: &[Level]| levels.iter().map(|&level| i32::from(level)).sum::<i32>();
        let (bottom, top, per_column) = (sum(&outline.bottoms), sum(&outline.tops), 1.0 / width as f32);
        // Of the columns under the chart, as it moves along.
        let mut ground = sum(&self.heights[..width - 1]);
        let landing = |(column, height): (usize, Level)| {
            ground += i32::from(self.heights[column + width - 1]);
            let waste = f32::from(height) + (bottom - ground) as f32 * per_column;
            ground -= i32::from(self.heights[column]);
            Landing { column, height, cost: f32::from(height) + top as f32 * per_column + WASTE * waste }
        };
        min_by_key(rests.into_iter().enumerate().map(landing), |landing| landing.cost)
    }
}
