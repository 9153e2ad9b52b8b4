//! A labelled animal as a stick figure: the centre lines of its legs, trunk, neck and tail, in whatever pose it has.

use super::branches::Branches;
use super::label::{Labelling, Legs};
use super::mirror::{Mirror, Plane};
use super::partner;
use crate::lists::{min_by_key, quantile, smallest};
use crate::math::{Affine, Vec3, mean, perpendicular, unit_or, weighted_mean};
use crate::mesh::surface::{Point, Surface};

/// A limb's centre line has so many points.
pub const LINE_POINTS: usize = 16;
/// A leg has met the body where it is this many trunk radii thick, and this many times as thick as halfway up.
const THICKEST_LEG: f32 = 0.68;
const LEG_FLARE: f32 = 1.5;
/// In trunk radii: how much skin above a pair of legs counts as its girdle, and half the thickness of a slice.
const GIRDLE: f32 = 1.3;
const SLICE: f32 = 0.3;
/// In trunk radii: what is farther from the middle of a slice is not the trunk.
const WIDEST_SLICE: f32 = 1.9;
/// In trunk radii from the pelvis: a tail starts within the first, and at the second if it is thick.
const TAIL_ROOT: (f32, f32) = (1.05, 1.7);
const THICKEST_TAIL: f32 = 0.7;

/// A cosine: a mirror plane that is farther from where the legs put it has fitted something else.
const STRAYED: f32 = 0.85;

pub struct Figure {
    /// The mesh's surface, and the nodes that it was boiled down to.
    pub surface: Surface,
    pub graph: Surface,
    /// Four from the front, or two, or none. Twins are neighbours, and the first of each pair is on one side.
    pub legs: Vec<Line>,
    pub nose: Point,
    /// Along the skin, for each node.
    pub from_nose: Vec<f32>,
    /// Half the thickness of the trunk.
    pub radius: f32,
    pub trunk: Option<Trunk>,
}

/// The free part of a leg or a tail.
pub struct Line {
    /// From the tip to each node, along the skin.
    pub distances: Vec<f32>,
    /// The distance at which it meets the body.
    pub length: f32,
    /// Evenly spaced along the skin, from the tip to the body.
    pub points: Vec<Vec3>,
    pub thickness: f32,
}

/// Of an animal with four legs.
#[derive(Clone, Copy)]
pub struct Trunk {
    /// The middle of the body at the hind legs, halfway and at the forelegs.
    pub spine: [Vec3; 3],
    /// The mirror planes of the rear and the front half. Their normals point to the second leg of each pair.
    pub planes: [Plane; 2],
}

impl Line {
    pub fn tip(&self) -> Vec3 {
        self.points[0]
    }

    pub fn root(&self) -> Vec3 {
        self.points[LINE_POINTS - 1]
    }

    pub fn holds(&self, node: Point) -> bool {
        self.distances[node] < self.length
    }

    pub fn nodes(&self) -> impl Iterator<Item = Point> {
        (0..self.distances.len()).filter(|&node| self.holds(node))
    }

    pub fn trace(graph: &Surface, distances: Vec<f32>, length: f32) -> Self {
        let rings = Rings::new(graph, &distances, |node| distances[node] < length + graph.step);
        let tip = graph.points[min_by_key(graph.all(), |&node| distances[node]).unwrap_or(0)];
        let mut points = vec![tip];
        for index in 1..LINE_POINTS {
            let ring = rings.at(length * index as f32 / (LINE_POINTS - 1) as f32);
            points.push(ring.map_or(points[index - 1], |ring| ring.centre));
        }
        let thickness = rings.at(length / 2.0).map_or(0.0, |ring| ring.radius).max(graph.step / 2.0);
        Self { distances, length, points, thickness }
    }
}

/// Some nodes, in the order of their distance from a tip.
pub struct Rings<'a> {
    graph: &'a Surface,
    nodes: Vec<(f32, Point)>,
}

#[derive(Clone, Copy)]
pub struct Ring {
    pub centre: Vec3,
    pub radius: f32,
}

impl<'a> Rings<'a> {
    pub fn new(graph: &'a Surface, distances: &[f32], counts: impl Fn(Point) -> bool) -> Self {
        let mut nodes: Vec<_> = graph.all().filter(|&node| counts(node)).map(|node| (distances[node], node)).collect();
        nodes.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { graph, nodes }
    }

    pub fn at(&self, distance: f32) -> Option<Ring> {
        /// In steps. A narrower ring has gaps between its nodes.
        const HALF_WIDTH: f32 = 1.6;
        let half = HALF_WIDTH * self.graph.step;
        let [from, to] = [-half, half].map(|end| self.nodes.partition_point(|node| node.0 < distance + end));
        let weighted = self.nodes[from..to].iter().map(|&(own, node)| {
            (self.graph.points[node], self.graph.web.areas[node] * (1.0 - (own - distance).abs() / half))
        });
        let centre = weighted_mean(weighted.clone())?;
        let gaps = weighted.map(|(point, weight)| (Vec3::x() * (point - centre).norm(), weight));
        Some(Ring { centre, radius: weighted_mean(gaps)?.x })
    }
}

impl Figure {
    /// `all` are the branches of `surface`.
    pub fn trace(surface: &Surface, all: &Branches, labelling: &Labelling) -> Self {
        let branches = match labelling.legs {
            // A hind leg is nearer to the foreleg on its own side.
            Legs::Four { fore: [a, b], hind: [c, d] } if is_crossed(all, [a, b, c, d]) => vec![a, b, d, c],
            legs => legs.branches(),
        };
        let graph = all.graph.clone();
        let fields: Vec<&[f32]> = branches.iter().map(|&branch| &all.each[branch].distances[..]).collect();
        let crotches: Vec<f32> =
            (0..fields.len()).map(|leg| fields[leg][all.each[branches[partner(leg)]].tip] / 2.0).collect();
        let is_above_legs = |node: &Point| fields.iter().zip(&crotches).all(|(field, &crotch)| field[*node] > crotch);
        let radius = trunk_radius(&graph, graph.all().filter(is_above_legs).collect());
        let lengths: Vec<f32> =
            fields.iter().zip(&crotches).map(|(field, &crotch)| free_length(&graph, field, crotch, radius)).collect();
        let trace = |leg: usize| Line::trace(&graph, fields[leg].to_vec(), lengths[leg].min(lengths[partner(leg)]));
        let nose = &all.each[labelling.nose];
        let legs = (0..fields.len()).map(trace).collect();
        let from_nose = nose.distances.clone();
        let figure = Self { surface: surface.clone(), graph, legs, nose: nose.tip, from_nose, radius, trunk: None };
        Self { trunk: (branches.len() == 4).then(|| figure.trace_trunk()), ..figure }
    }

    /// As `turn` has it, which must make it face +X. The left leg of each pair then comes first.
    pub fn facing_ahead(mut self, turn: Affine) -> Self {
        (self.surface, self.graph) = (self.surface.moved(turn), self.graph.moved(turn));
        let spine = self.trunk.iter_mut().flat_map(|trunk| &mut trunk.spine);
        spine.chain(self.legs.iter_mut().flat_map(|leg| &mut leg.points)).for_each(|point| *point = turn.point(*point));
        if self.across().y < 0.0 {
            self.legs.chunks_mut(2).for_each(|pair| pair.swap(0, 1));
        }
        let across = self.across();
        for plane in self.trunk.iter_mut().flat_map(|trunk| &mut trunk.planes) {
            *plane = Plane { through: turn.point(plane.through), normal: turn.linear * plane.normal }.facing(across);
        }
        self
    }

    /// A limb that has met its twin by the `crotch`. `distances` are from its tip.
    pub fn limb(&self, distances: &[f32], crotch: f32) -> Line {
        Line::trace(&self.graph, distances.to_vec(), free_length(&self.graph, distances, crotch, self.radius))
    }

    pub fn move_nose(&mut self, node: Point) {
        (self.nose, self.from_nose) = (node, self.graph.distances([node], |_| true));
    }

    pub fn is_leg(&self, node: Point) -> bool {
        self.legs.iter().any(|leg| leg.holds(node))
    }

    /// The points of the surface whose nodes are `chosen`.
    pub fn points_of(&self, chosen: impl Fn(Point) -> bool) -> Vec<Point> {
        self.surface.all().filter(|&point| chosen(self.graph.web.of_vertex[point] as Point)).collect()
    }

    /// The point of a leg that lies farthest down.
    pub fn sole(&self, leg: usize, up: Vec3) -> Point {
        let line = &self.legs[leg];
        let points = self.points_of(|node| line.distances[node] <= 0.6 * line.length);
        min_by_key(points, |&point| self.surface.points[point].dot(&up)).unwrap_or(0)
    }

    /// From the first leg of each pair to the second.
    pub fn across(&self) -> Vec3 {
        unit_or(gaps(&self.legs.iter().map(Line::root).collect::<Vec<_>>()).into_iter().sum(), Vec3::y())
    }

    /// How far a node is above the pair of legs that starts at `first`, along the skin.
    pub fn above_pair(&self, first: usize, node: Point) -> f32 {
        smallest(self.legs[first..][..2].iter().map(|leg| leg.distances[node] - leg.length))
    }

    fn trace_trunk(&self) -> Trunk {
        let graph = &self.graph;
        let is_trunk = |node: Point| {
            !self.is_leg(node) && self.above_pair(0, node).min(self.above_pair(2, node)) < 3.5 * self.radius
        };
        let girdle = |first: usize| {
            let own = |&node: &Point| {
                !self.is_leg(node)
                    && self.above_pair(first, node) < (GIRDLE * self.radius).min(self.above_pair(2 - first, node))
            };
            graph.centre(graph.all().filter(own)).unwrap_or(mean(self.legs[first..][..2].iter().map(Line::root)))
        };
        let nodes: Vec<Vec3> = graph.all().filter(|&node| is_trunk(node)).map(|node| graph.points[node]).collect();
        let mut spine = [girdle(2), girdle(2).lerp(&girdle(0), 0.5), girdle(0)];
        for _ in 0..2 {
            let along = unit_or(spine[2] - spine[0], Vec3::x());
            spine = spine.map(|guess| self.middle_of_slice(&nodes, guess, along));
        }
        let chord = unit_or(spine[2] - spine[0], Vec3::x());
        let across = self.across();
        let planes = [0, 1].map(|half| {
            let (along, middle) = (unit_or(spine[half + 1] - spine[half], chord), spine[2 * half].lerp(&spine[1], 0.4));
            let reach = ((spine[half + 1] - spine[half]).norm() * 0.7).max(0.8 * self.radius);
            let part = self.points_of(|node| {
                let offset = graph.points[node] - middle;
                is_trunk(node)
                    && offset.dot(&along).abs() < reach
                    && offset.cross(&along).norm() < WIDEST_SLICE * self.radius
            });
            let guess = Plane { through: middle, normal: unit_or(across - along * across.dot(&along), across) };
            let plane = Mirror::new(&self.surface, &part).improved(guess, 6);
            if plane.normal.dot(&guess.normal) > STRAYED { plane } else { guess }
        });
        let middle = planes[0].foot(spine[1]).lerp(&planes[1].foot(spine[1]), 0.5);
        Trunk { spine: [planes[0].foot(spine[0]), middle, planes[1].foot(spine[2])], planes }
    }

    /// By its outline, which is not swayed by the gaps where the legs were.
    fn middle_of_slice(&self, nodes: &[Vec3], guess: Vec3, along: Vec3) -> Vec3 {
        let half = (SLICE * self.radius).max(self.graph.step);
        let offsets = nodes.iter().map(|node| node - guess);
        let slice: Vec<Vec3> = offsets
            .filter(|offset| offset.dot(&along).abs() < half && offset.norm() < WIDEST_SLICE * self.radius)
            .collect();
        let up = unit_or(along.cross(&self.across()), perpendicular(along));
        let shift = |axis: Vec3| {
            let ends = [0.02, 0.98].map(|share| quantile(slice.iter().map(|offset| offset.dot(&axis)), share));
            axis * (ends[0] + ends[1]) / 2.0
        };
        guess + shift(up) + shift(up.cross(&along))
    }

    /// The distance from the nose, but on an ear, a foreleg or a tail it stays that of the root. So what grows from one
    /// place is moved as one piece.
    pub fn stations(&self) -> Vec<f32> {
        let hind = &self.legs[self.legs.len().saturating_sub(2)..];
        let ends = hind.iter().filter_map(|leg| min_by_key(leg.nodes(), |&node| leg.distances[node]));
        let seeds: Vec<(Point, f32)> = ends.map(|node| (node, -self.from_nose[node])).collect();
        let flood = self.graph.flood(&seeds, |level, _, to| level.max(-self.from_nose[to]));
        flood.costs.into_iter().map(|level| -level).collect()
    }

    /// What grows farthest from the `pelvis`, behind the hind legs.
    pub fn tail(&self, pelvis: Vec3) -> Option<Line> {
        let graph = &self.graph;
        let waist = quantile(self.legs[2].nodes().map(|node| self.from_nose[node]), 0.0) - self.radius;
        let is_behind = |node: Point| {
            !self.is_leg(node) && self.above_pair(2, node) < self.above_pair(0, node) && self.from_nose[node] > waist
        };
        let tip = min_by_key(graph.all().filter(|&node| is_behind(node)), |&node| -self.above_pair(2, node))?;
        let distances = graph.distances([tip], |node| !self.is_leg(node));
        let rings = Rings::new(graph, &distances, |node| distances[node].is_finite());
        let whole = self.above_pair(2, tip);
        let has_ended = |&distance: &f32| {
            rings.at(distance).is_none_or(|ring| {
                let gap = (ring.centre - pelvis).norm() / self.radius;
                let is_near = distance > whole - 3.0 * self.radius;
                is_near && (gap < TAIL_ROOT.0 || gap < TAIL_ROOT.1 && ring.radius > THICKEST_TAIL * self.radius)
            })
        };
        let length = (1..).map(|steps| steps as f32 * graph.step).find(has_ended)? - graph.step;
        (length > self.radius).then(|| Line::trace(graph, distances, length))
    }
}

/// For each pair of `tops`, the way from the first to the second. What a stride adds to that is left out.
fn gaps(tops: &[Vec3]) -> Vec<Vec3> {
    let along = match *tops {
        [a, b, c, d] => unit_or(a + b - c - d, Vec3::zeros()),
        _ => Vec3::zeros(),
    };
    tops.chunks(2)
        .map(|pair| pair[1] - pair[0])
        .map(|gap| unit_or(gap - along * gap.dot(&along), Vec3::zeros()))
        .collect()
}

fn is_crossed(all: &Branches, [a, b, c, d]: [usize; 4]) -> bool {
    let top = |(leg, twin): (usize, usize)| all.each[leg].ring(0.4 * all.apart(leg, twin)).centre;
    let gaps = gaps(&[(a, b), (b, a), (c, d), (d, c)].map(top));
    let agreement = gaps[0].dot(&gaps[1]);
    agreement + 2.0 * (all.apart(a, d) + all.apart(b, c) - all.apart(a, c) - all.apart(b, d)) < 0.0
}

/// The trunk is the bulk of what is not leg, so the skin nearest to the middle of that is the waist.
fn trunk_radius(graph: &Surface, nodes: Vec<Point>) -> f32 {
    /// The share of the skin that is taken for the waist.
    const WAIST: f32 = 0.3;
    let mut centre = graph.centre(graph.all()).unwrap_or_default();
    let mut radius = 0.0;
    for _ in 0..3 {
        let gap = |node: Point| (graph.points[node] - centre).norm();
        let reach = quantile(nodes.iter().map(|&node| gap(node)), 2.0 * WAIST);
        radius = quantile(nodes.iter().map(|&node| gap(node)), WAIST / 2.0);
        centre = graph.centre(nodes.iter().copied().filter(|&node| gap(node) <= reach)).unwrap_or(centre);
    }
    radius.max(graph.step)
}

/// How far a leg runs before it flares into the body. It has met its twin by the `crotch`.
fn free_length(graph: &Surface, distances: &[f32], crotch: f32, trunk_radius: f32) -> f32 {
    let rings = Rings::new(graph, distances, |node| distances[node] < crotch + 2.0 * graph.step);
    let thickness = |distance: f32| rings.at(distance).map_or(0.0, |ring| ring.radius);
    let thickest = (THICKEST_LEG * trunk_radius).max(LEG_FLARE * thickness(0.4 * crotch));
    let has_met = |&distance: &f32| thickness(distance) > thickest || distance + 0.5 * thickness(distance) > crotch;
    (16..40).map(|fortieths| crotch * fortieths as f32 / 40.0).find(has_met).unwrap_or(crotch)
}
