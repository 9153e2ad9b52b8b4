//! The branches of a shape: whatever ends in a tip, be it a leg, an ear or a tail. They are measured along the skin,
//! so the pose does not change them.

use rayon::prelude::*;

use super::graph::even_sample;
use crate::lists::{Sets, min_by_key};
use crate::math::{Mat3, Vec3};
use crate::mesh::surface::{Point, Surface};

/// Remoteness is the mean distance to so many places.
const PLACES: usize = 20;
/// Enough for four legs, a nose and a tail, besides ears and the largest tines.
const MOST_REMOTE: usize = 15;
/// Stubby legs are hardly remote, so the lowest things are tried as well.
const MOST_LOW: usize = 6;
/// In spans: a lesser bump is no tip, nearer tips are one, and a ring is this wide.
const LEAST_RISE: f32 = 0.012;
const SAME_TIP: f32 = 0.09;
pub const RING: f32 = 0.05;
const RINGS: usize = 64;

pub struct Branches {
    pub graph: Surface,
    /// The mean distance along the skin between two places. It is the unit of every length that is compared.
    pub span: f32,
    pub centre: Vec3,
    pub each: Vec<Branch>,
    remoteness: Vec<f32>,
}

pub struct Branch {
    pub tip: Point,
    /// From the tip to each node, along the skin.
    pub distances: Vec<f32>,
    /// In spans: how far it stands out from a longer branch, and its mean distance from everywhere.
    pub rise: f32,
    pub remoteness: f32,
    rings: Vec<Ring>,
}

/// The skin at one distance from a tip.
#[derive(Clone, Copy, Default)]
pub struct Ring {
    pub centre: Vec3,
    /// In spans.
    pub radius: f32,
    /// The shares of the whole animal's area and detail that lie no farther from the tip.
    pub area: f32,
    pub detail: f32,
    /// Of all that lies no farther: near 0 for a plate, and near 1 for a ball or a rod.
    pub roundness: f32,
}

/// A local maximum of a field over the graph.
#[derive(Clone, Copy)]
struct Peak {
    node: Point,
    /// Over the pass to a higher peak.
    rise: f32,
    /// Of what lies above that pass.
    area: f32,
}

impl Branches {
    /// `up` is only a hint of where to look for short legs.
    pub fn find(graph: Surface, up: Vec3) -> Self {
        let places = even_sample(&graph, &graph.all().collect::<Vec<_>>(), PLACES);
        let fields: Vec<Vec<f32>> = places.par_iter().map(|&place| graph.distances([place], |_| true)).collect();
        let mean_distance = |node: Point| fields.iter().map(|field| field[node]).sum::<f32>() / fields.len() as f32;
        let remoteness: Vec<f32> = graph.all().map(mean_distance).collect();
        let span = (places.iter().map(|&place| remoteness[place]).sum::<f32>() / places.len() as f32).max(graph.step);
        let centre = graph.centre(graph.all()).unwrap_or_default();

        let mut remote = peaks(&graph, &remoteness, LEAST_RISE * span);
        // By bulk as well as length, or whiskers and tines would crowd out the legs.
        remote.sort_by(|a, b| (b.rise * b.area.sqrt()).total_cmp(&(a.rise * a.area.sqrt())));
        remote.truncate(MOST_REMOTE);

        let mut branches = Self { graph, span, centre, each: Vec::new(), remoteness };
        branches.each = remote.par_iter().map(|peak| branches.branch(peak.node, peak.rise)).collect();
        branches.add_lowest(up);
        branches
    }

    /// Adds branches for what hangs lowest, where there are none yet.
    pub fn add_lowest(&mut self, up: Vec3) {
        let depths: Vec<f32> = self.graph.points.iter().map(|point| -point.dot(&up)).collect();
        let mut low = peaks(&self.graph, &depths, 2.0 * LEAST_RISE * self.span);
        low.sort_by(|a, b| (depths[b.node] + b.rise).total_cmp(&(depths[a.node] + a.rise)));
        for peak in low.into_iter().take(MOST_LOW) {
            self.add(peak.node, SAME_TIP);
        }
    }

    /// Adds a branch that ends at `tip`, unless one ends within so many spans of it.
    pub fn add(&mut self, tip: Point, within: f32) {
        if self.each.iter().all(|branch| branch.distances[tip] > within * self.span) {
            self.each.push(self.branch(tip, 0.0));
        }
    }

    fn branch(&self, tip: Point, rise: f32) -> Branch {
        let distances = self.graph.distances([tip], |_| true);
        let rings = self.rings(tip, &distances);
        Branch { tip, distances, rise: rise / self.span, remoteness: self.remoteness[tip] / self.span, rings }
    }

    fn rings(&self, tip: Point, distances: &[f32]) -> Vec<Ring> {
        let (web, origin) = (&self.graph.web, self.graph.points[tip]);
        let mut bands = [Moments::default(); RINGS + 1];
        for node in self.graph.all() {
            let band = ((distances[node] / (RING * self.span)) as usize).min(RINGS);
            bands[band].add((self.graph.points[node] - origin) / self.span, web.areas[node], web.detail[node]);
        }
        let whole = bands.iter().fold(Moments::default(), Moments::with);
        let mut within = Moments::default();
        let mut rings: Vec<Ring> = Vec::with_capacity(RINGS);
        for pair in bands.windows(2) {
            within = within.with(&pair[0]);
            // Two bands together always close around the limb.
            let around = pair[0].with(&pair[1]);
            let ring = Ring {
                centre: origin + around.mean() * self.span,
                radius: around.spread().trace().max(0.0).sqrt(),
                area: within.area / whole.area,
                detail: within.detail / whole.detail.max(1e-20),
                roundness: roundness(within.spread()),
            };
            rings.push(if around.area > 0.0 { ring } else { rings.last().copied().unwrap_or(ring) });
        }
        rings
    }

    pub fn tip(&self, branch: usize) -> Vec3 {
        self.graph.points[self.each[branch].tip]
    }

    /// Between two tips, along the skin, in spans.
    pub fn apart(&self, a: usize, b: usize) -> f32 {
        self.each[a].distances[self.each[b].tip] / self.span
    }

    /// The branch whose tip is nearest to `node` along the skin.
    pub fn nearest(&self, node: Point) -> usize {
        min_by_key(0..self.each.len(), |&branch| self.each[branch].distances[node]).unwrap_or(0)
    }
}

impl Branch {
    /// The ring so many spans from the tip.
    pub fn ring(&self, along: f32) -> Ring {
        let place = (along / RING - 1.0).clamp(0.0, RINGS as f32 - 1.001);
        let [near, far] = [0, 1].map(|next| self.rings[place as usize + next]);
        let between = |near: f32, far: f32| near + (far - near) * place.fract();
        Ring {
            centre: near.centre.lerp(&far.centre, place.fract()),
            radius: between(near.radius, far.radius),
            area: between(near.area, far.area),
            detail: between(near.detail, far.detail),
            roundness: between(near.roundness, far.roundness),
        }
    }

    /// In spans. Seen from either of two twins, as much of the animal lies within any distance.
    pub fn unlikeness(&self, other: &Self) -> f32 {
        self.rings.iter().zip(&other.rings).map(|(own, other)| (own.area - other.area).abs() * RING).sum()
    }
}

#[derive(Clone, Copy, Default)]
struct Moments {
    area: f32,
    detail: f32,
    first: Vec3,
    second: Mat3,
}

impl Moments {
    fn add(&mut self, offset: Vec3, area: f32, detail: f32) {
        *self = self.with(&Self { area, detail, first: offset * area, second: offset * area * offset.transpose() });
    }

    fn with(self, other: &Self) -> Self {
        Self {
            area: self.area + other.area,
            detail: self.detail + other.detail,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }

    fn mean(&self) -> Vec3 {
        self.first / self.area.max(1e-20)
    }

    fn spread(&self) -> Mat3 {
        self.second / self.area.max(1e-20) - self.mean() * self.mean().transpose()
    }
}

/// Near 0 for a plate, and near 1 for a ball or a rod.
pub fn roundness_of(graph: &Surface, nodes: impl Iterator<Item = Point>) -> f32 {
    let (mut moments, mut origin) = (Moments::default(), None);
    for node in nodes {
        let offset = graph.points[node] - *origin.get_or_insert(graph.points[node]);
        moments.add(offset / graph.step, graph.web.areas[node], 0.0);
    }
    roundness(moments.spread())
}

fn roundness(spread: Mat3) -> f32 {
    let spread = spread / spread.trace().max(1e-12);
    // With spreads a >= b >= c that total 1, this is about ab, and the determinant is abc.
    let pairs = (1.0 - (spread * spread).trace()) / 2.0;
    (3.0 * spread.determinant().max(0.0) / (pairs * pairs).max(1e-6)).sqrt().min(1.0)
}

/// The highest peak comes first, and is given the rise of the next.
fn peaks(graph: &Surface, field: &[f32], least_rise: f32) -> Vec<Peak> {
    let mut order: Vec<Point> = graph.all().collect();
    order.sort_by(|&a, &b| field[b].total_cmp(&field[a]));
    let mut ranks = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&node, rank)| ranks[node] = rank);
    let mut areas: Vec<f32> = order.iter().map(|&node| graph.web.areas[node]).collect();
    // Over ranks, a set's root is its peak.
    let mut hills = Sets::new(order.len());
    let mut peaks = Vec::new();
    for (&node, rank) in order.iter().zip(0..) {
        for other in graph.neighbours(node).map(|other| ranks[other]).filter(|&other| other < rank) {
            let roots = [hills.root(rank), hills.root(other)];
            let (higher, lower) = (roots[0].min(roots[1]) as usize, roots[0].max(roots[1]) as usize);
            if hills.join(roots[0], roots[1]) {
                peaks.push(Peak { node: order[lower], rise: field[order[lower]] - field[node], area: areas[lower] });
                areas[higher] += areas[lower];
            }
        }
    }
    peaks.retain(|peak| peak.rise > least_rise);
    let next = min_by_key(peaks.iter().copied(), |peak| -peak.rise);
    peaks.insert(0, Peak { node: order[0], rise: next.map_or(least_rise, |peak| peak.rise), area: areas[0] });
    peaks
}
