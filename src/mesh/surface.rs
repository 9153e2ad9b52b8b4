//! A mesh as one connected web of evenly spaced points, over which distances and floods can be run.
//!
//! Working on the surface, rather than in voxels, needs no closed mesh and keeps apart legs that nearly touch.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::lists::{Lists, Sets, min_by_key, number_alike};
use crate::math::{Affine, Bounds, Triangle, Vec3, area_vector, corners, unit_or, weighted_mean};
use crate::mesh::{cells, pick, places};

/// Edges are split until this many fit along the diagonal.
const STEPS: f32 = 70.0;
/// Stops the splitting of a mesh that is all long slivers.
const MOST_SPLITS: usize = 60_000;

/// A mesh with more vertices is thinned first. A smaller one is not, as thinning may join legs that nearly touch.
const DENSE: usize = 100_000;

/// An index into `Surface::points`.
pub type Point = usize;

#[derive(Clone)]
pub struct Surface {
    pub points: Vec<Vec3>,
    /// The longest edge.
    pub step: f32,
    pub web: Arc<Web>,
}

/// What does not change when the surface is turned or scaled.
pub struct Web {
    pub links: Lists<u32>,
    /// Each point's share of the area.
    pub areas: Vec<f32>,
    /// How much the normal swings around each point, as a solid angle: large on eyes, ears and teeth.
    pub detail: Vec<f32>,
    pub of_vertex: Vec<u32>,
    /// The mesh's own triangles, over points.
    pub triangles: Vec<Triangle>,
}

/// For each point, the least cost from any seed, and which seed that was.
pub struct Flood {
    pub costs: Vec<f32>,
    pub seeds: Vec<u32>,
}

impl Surface {
    pub fn new(positions: &[Vec3], triangles: &[Triangle]) -> Self {
        let (of_vertex, firsts) =
            if positions.len() > DENSE { cells(positions, 5.0 * STEPS) } else { places(positions) };
        let mut points = pick(positions, &firsts);
        let step = Bounds::of(points.iter().copied()).diagonal().max(1e-20) / STEPS;
        let over_points = triangles.iter().map(|&t| corners(&of_vertex, t));
        let triangles: Vec<Triangle> = over_points.filter(|&[a, b, c]| a != b && b != c && c != a).collect();
        let mut detail = detail(&points, &triangles, step);
        let fine = split_long_edges(&mut points, &triangles, step);
        detail.resize(points.len(), 0.0);
        let (mut areas, mut edges) = (vec![1e-9; points.len()], Vec::with_capacity(fine.len() * 3));
        for &[a, b, c] in &fine {
            let area = area_vector(corners(&points, [a, b, c]).map(|p| p / step)).norm();
            [a, b, c].iter().for_each(|&point| areas[point as usize] += area);
            edges.extend([(a, b), (b, c), (c, a)].map(|(a, b)| (a.min(b), a.max(b))));
        }
        bridge_pieces(&points, step, &mut edges);
        let mut both_ways = Vec::with_capacity(edges.len());
        for (a, higher) in (0..).zip(Lists::grouped(points.len(), &edges).iter()) {
            let mut higher = higher.to_vec();
            higher.sort_unstable();
            higher.dedup();
            both_ways.extend(higher.into_iter().flat_map(|b| [(a, b), (b, a)]));
        }
        let links = Lists::grouped(points.len(), &both_ways);
        Self { points, step, web: Arc::new(Web { links, areas, detail, of_vertex, triangles }) }
    }

    /// `by` must scale all directions alike.
    pub fn moved(&self, by: Affine) -> Self {
        let points = self.points.iter().map(|&point| by.point(point)).collect();
        Self { points, step: self.step * by.linear.column(0).norm(), web: self.web.clone() }
    }

    pub fn all(&self) -> std::ops::Range<Point> {
        0..self.points.len()
    }

    pub fn neighbours(&self, point: Point) -> impl Iterator<Item = Point> {
        self.web.links.of(point).iter().map(|&other| other as Point)
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    pub fn nearest(&self, to: Vec3) -> Point {
        min_by_key(self.all(), |&point| (self.points[point] - to).norm_squared()).unwrap_or(0)
    }

    /// By area, so that finely meshed spots do not pull on it.
    pub fn centre(&self, points: impl IntoIterator<Item = Point>) -> Option<Vec3> {
        weighted_mean(points.into_iter().map(|point| (self.points[point], self.web.areas[point])))
    }

    /// Dijkstra's search. `onward(cost, from, to)` gives the cost at `to`, never less than `cost`; infinite to stop.
    pub fn flood(&self, seeds: &[(Point, f32)], onward: impl Fn(f32, Point, Point) -> f32) -> Flood {
        // Flips a float's bits so that they order as integers.
        let rank = |cost: f32| cost.to_bits() ^ (((cost.to_bits() as i32) >> 31) as u32 | 1 << 31);
        let entry = |cost: f32, point: Point| Reverse(u64::from(rank(cost)) << 32 | point as u64);
        let count = self.points.len();
        let mut flood = Flood { costs: vec![f32::INFINITY; count], seeds: vec![u32::MAX; count] };
        for (&(point, cost), index) in seeds.iter().zip(0..) {
            (flood.costs[point], flood.seeds[point]) = (cost, index);
        }
        let on_edge = |seed: &&(Point, f32)| self.neighbours(seed.0).any(|other| flood.costs[other] > seed.1);
        let mut queue: BinaryHeap<_> = seeds.iter().filter(on_edge).map(|&(point, cost)| entry(cost, point)).collect();
        while let Some(top) = queue.pop() {
            let from = top.0 as u32 as Point;
            let cost = flood.costs[from];
            if top != entry(cost, from) {
                continue;
            }
            for to in self.neighbours(from) {
                if flood.costs[to] > cost {
                    let cost = onward(cost, from, to);
                    if cost < flood.costs[to] {
                        (flood.costs[to], flood.seeds[to]) = (cost, flood.seeds[from]);
                        queue.push(entry(cost, to));
                    }
                }
            }
        }
        flood
    }

    /// Distances over the surface from the nearest of `from`, going only through points that are `open`.
    pub fn distances(&self, from: impl IntoIterator<Item = Point>, open: impl Fn(Point) -> bool) -> Vec<f32> {
        let seeds: Vec<_> = from.into_iter().map(|point| (point, 0.0)).collect();
        let onward = |cost, from: Point, to| {
            if open(to) { cost + (self.points[to] - self.points[from]).norm() } else { f32::INFINITY }
        };
        self.flood(&seeds, onward).costs
    }

    /// Lowers each hill of `field` to the pass by which it is reached from `from`. In distances from the nose, and seen
    /// from the tail, an ear or a fin thereby gets the one value of its root.
    pub fn levelled(&self, field: &[f32], from: Point) -> Vec<f32> {
        let negated = |field: &[f32]| Vec::from_iter(field.iter().map(|value| -value));
        negated(&self.filled(&negated(field), from))
    }

    /// Raises each hollow of `field` to the pass by which it is reached from `from`. An antler that sweeps back
    /// thereby gets the one value of its root.
    pub fn filled(&self, field: &[f32], from: Point) -> Vec<f32> {
        self.flood(&[(from, field[from])], |level, _, to| level.max(field[to])).costs
    }
}

fn detail(points: &[Vec3], triangles: &[Triangle], step: f32) -> Vec<f32> {
    let mut normals = vec![Vec3::zeros(); points.len()];
    for &triangle in triangles {
        let face = area_vector(corners(points, triangle).map(|p| p / step));
        triangle.iter().for_each(|&point| normals[point as usize] += face);
    }
    normals.iter_mut().for_each(|normal| *normal = unit_or(*normal, Vec3::zeros()));
    let mut detail = vec![0.0; points.len()];
    for &triangle in triangles {
        detail[triangle[0] as usize] += area_vector(corners(&normals, triangle)).norm();
    }
    detail
}

fn split_long_edges(points: &mut Vec<Vec3>, triangles: &[Triangle], step: f32) -> Vec<Triangle> {
    let (mut fine, mut middles) = (Vec::with_capacity(triangles.len()), FxHashMap::default());
    let mut waiting = std::collections::VecDeque::from(triangles.to_vec());
    while let Some([a, b, c]) = waiting.pop_front() {
        let length = |[a, b, _]: &Triangle| (points[*a as usize] - points[*b as usize]).norm_squared();
        let [a, b, c] = min_by_key([[a, b, c], [b, c, a], [c, a, b]], |turned| -length(turned)).unwrap_or([a, b, c]);
        if length(&[a, b, c]) <= step * step || middles.len() > MOST_SPLITS {
            fine.push([a, b, c]);
            continue;
        }
        let middle = *middles.entry((a.min(b), a.max(b))).or_insert_with(|| {
            points.push((points[a as usize] + points[b as usize]) / 2.0);
            points.len() as u32 - 1
        });
        waiting.extend([[a, middle, c], [middle, b, c]]);
    }
    fine
}

/// Links separate pieces where they touch, and any that touch nothing to their nearest.
fn bridge_pieces(points: &[Vec3], step: f32, edges: &mut Vec<(u32, u32)>) {
    let mut sets = Sets::new(points.len());
    for &(a, b) in edges.iter() {
        sets.join(a, b);
    }
    let (piece, count) = sets.numbered();
    if count == 1 {
        return;
    }
    let (low, reach) = (Bounds::of(points.iter().copied()).low, 0.6 * step);
    let cell = |point: u32, size: f32| <[i32; 3]>::from((points[point as usize] - low).map(|v| (v / size) as i32));
    // One point a piece in each small cell is enough, and bounds the work on a dense mesh.
    let (_, scouts) =
        number_alike((0..points.len() as u32).map(|point| (cell(point, reach / 2.0), piece[point as usize])));
    let mut cells = FxHashMap::<[i32; 3], Vec<u32>>::default();
    let mut joined = Sets::new(count);
    let gap = |a: u32, b: u32| (points[a as usize] - points[b as usize]).norm_squared();
    for &scout in &scouts {
        let [x, y, z] = cell(scout, reach);
        let around = (0..27).filter_map(|i| cells.get(&[x + i % 3 - 1, y + i / 3 % 3 - 1, z + i / 9 - 1]));
        let others = around
            .flat_map(|cell| cell.iter().take(32).copied())
            .filter(|&other| piece[other as usize] != piece[scout as usize]);
        if let Some(other) =
            min_by_key(others, |&other| gap(scout, other)).filter(|&other| gap(scout, other) < reach * reach)
        {
            edges.push((other, scout));
            joined.join(piece[other as usize], piece[scout as usize]);
        }
        cells.entry([x, y, z]).or_default().push(scout);
    }
    let (group, count) = joined.numbered();
    let groups = Lists::grouped(
        count,
        &scouts.iter().map(|&scout| (group[piece[scout as usize] as usize], scout)).collect::<Vec<_>>(),
    );
    let main = min_by_key(0..count, |&group| -(groups.of(group).len() as f32)).unwrap_or(0);
    let some = |group: usize, most: usize| groups.of(group).iter().copied().step_by(groups.of(group).len() / most + 1);
    for group in (0..count).filter(|&group| group != main) {
        let pairs = some(group, 64).flat_map(|a| some(main, 200_000 / count + 50).map(move |b| (a.min(b), a.max(b))));
        edges.extend(min_by_key(pairs, |&(a, b)| gap(a, b)));
    }
}
