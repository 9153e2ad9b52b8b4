//! The rig that is used once, and the smooth motion of space that it makes.

use crate::lists::quantile;
use crate::math::{Quat, Rigid, Vec3, bone};
use crate::mesh::surface::{Point, Surface};
use crate::skeleton::carry;

/// Skinning creases the skin where a joint unfolds. So many rounds of relaxing take that out.
const RELAXING_ROUNDS: usize = 24;
/// How hard a node between two bones is held where skinning put it, against each of its neighbours' 1.
const LOOSEST_HOLD: f32 = 0.12;
/// In steps: how far a node's motion reaches.
const REACH: f32 = 2.2;

/// Bones are laid over one another, like coats of paint.
pub struct Rig<'a> {
    graph: &'a Surface,
    nodes: Vec<Blend>,
}

#[derive(Clone, Copy)]
struct Blend {
    turn: Quat,
    place: Vec3,
    /// 1 for a node that must not give at all.
    rigidity: f32,
}

fn mix(from: Quat, to: Quat, amount: f32) -> Quat {
    let toward = to.into_inner() * from.dot(&to).signum();
    Quat::new_normalize(from.into_inner() * (1.0 - amount) + toward * amount)
}

impl<'a> Rig<'a> {
    pub fn new(graph: &'a Surface, root: Rigid) -> Self {
        let follow = |&point: &Vec3| Blend { turn: root.rotation, place: carry(&root, point), rigidity: 0.0 };
        Self { graph, nodes: graph.points.iter().map(follow).collect() }
    }

    /// Each node follows `bone` by its `share`. Those that follow a `rigid` one wholly keep their shape exactly.
    pub fn lay(&mut self, bone: Rigid, rigid: bool, share: impl Fn(Point) -> f32) {
        for (node, blend) in self.nodes.iter_mut().enumerate() {
            let share = share(node);
            if share > 0.0 {
                blend.turn = mix(blend.turn, bone.rotation, share);
                blend.place = blend.place.lerp(&carry(&bone, self.graph.points[node]), share);
                blend.rigidity += (f32::from(rigid) - blend.rigidity) * share;
            }
        }
    }

    /// Moves each node to where its neighbours would have it, if the skin between them only turned.
    pub fn relaxed(self) -> Warp {
        let Self { graph, nodes } = self;
        let mut places: Vec<Vec3> = nodes.iter().map(|blend| blend.place).collect();
        let edges = |node: Point| -> Vec3 {
            let edge = |other: Point| {
                mix(nodes[node].turn, nodes[other].turn, 0.5) * (graph.points[node] - graph.points[other])
            };
            graph.neighbours(node).map(edge).sum()
        };
        let free: Vec<(Point, Vec3)> =
            graph.all().filter(|&node| nodes[node].rigidity < 0.999).map(|node| (node, edges(node))).collect();
        for _ in 0..RELAXING_ROUNDS {
            for &(node, edges) in &free {
                let hold = LOOSEST_HOLD / (1.0 - nodes[node].rigidity);
                let around: Vec3 = graph.neighbours(node).map(|other| places[other]).sum();
                let count = graph.web.links.of(node).len() as f32;
                places[node] = (around + edges + nodes[node].place * hold) / (count + hold);
            }
        }
        let motions = graph.all().map(|node| bone(nodes[node].turn, graph.points[node], places[node])).collect();
        Warp { graph: graph.clone(), motions }
    }
}

/// An embedded deformation: each node has a rigid motion, which the skin around it follows.
#[derive(Clone)]
pub struct Warp {
    graph: Surface,
    motions: Vec<Rigid>,
}

impl Warp {
    /// Where it takes each node.
    pub fn places(&self) -> Vec<Vec3> {
        self.motions.iter().zip(&self.graph.points).map(|(motion, &point)| carry(motion, point)).collect()
    }

    /// Adds a further motion to each node's.
    pub fn follow_with(&mut self, further: impl Fn(Point) -> Rigid) {
        self.motions.iter_mut().enumerate().for_each(|(node, motion)| *motion = further(node) * *motion);
    }

    /// How much the worst tenth of the skin is stretched or squeezed, as the logarithm of a ratio.
    pub fn strain(&self) -> f32 {
        let (graph, places) = (&self.graph, self.places());
        let of_node = |node: Point| {
            let ratio = |other: Point| {
                let [before, after] =
                    [&graph.points, &places].map(|at| (at[node] - at[other]).norm() + 0.2 * graph.step);
                libm::logf(after / before).abs()
            };
            graph.neighbours(node).map(ratio).fold(0.0, f32::max)
        };
        quantile(graph.all().map(of_node), 0.9)
    }

    /// The motion of `place`, which lies at or near the surface's `point`.
    pub fn at(&self, point: Point, place: Vec3) -> Rigid {
        let own = self.graph.web.of_vertex[point] as Point;
        let (mut turn, mut moved, mut total) = (self.motions[own].rotation, Vec3::zeros(), 0.0);
        for node in [own].into_iter().chain(self.graph.neighbours(own)) {
            let nearness = (1.0 - (self.graph.points[node] - place).norm() / (REACH * self.graph.step)).max(1e-3);
            let weight = nearness * nearness;
            total += weight;
            moved += carry(&self.motions[node], place) * weight;
            turn = mix(turn, self.motions[node].rotation, weight / total);
        }
        bone(turn, place, moved / total)
    }
}
