//! Takes out what crookedness a posed rig leaves, by drawing the animal and its mirror image together.
//!
//! Each round matches every node with the nearest of the mirror image, and moves it by a smoothed half of the gap. So
//! a bend goes, but a parted mane stays.

use super::rig::Warp;
use crate::anatomy::figure::Figure;
use crate::anatomy::partner;
use crate::math::{Mat3, Quat, Rigid, Vec3, about, mean, weighted_mean};
use crate::mesh::surface::{Point, Surface};
use crate::skeleton::carry;

const ROUNDS: usize = 10;
/// So many times a node's move is averaged with its neighbours'. That spreads it about as far as a trunk is thick.
const SMOOTHING: usize = 24;
/// Much of the skin slides along its mirror image, and says nothing of the gap. So the rest is made to count for more.
const OVERSHOOT: f32 = 1.5;

/// The mirror is the plane Y = `midline`. `in_head` is how much each node follows the head, which stays rigid.
pub fn even_out(warp: &mut Warp, figure: &Figure, midline: f32, in_head: &[f32]) {
    let graph = &figure.graph;
    let head: Vec<Point> = graph.all().filter(|&node| in_head[node] > 0.99).collect();
    for _ in 0..ROUNDS {
        let places = warp.places();
        let mut moves = gaps(&places, midline);
        (0..figure.legs.len()).for_each(|leg| match_twins(figure, leg, &places, midline, &mut moves));
        let of_head = best_rigid(&head, &places, &moves);
        for _ in 0..SMOOTHING {
            moves = averaged(graph, &moves);
            head.iter().for_each(|&node| moves[node] = carry(&of_head, places[node]) - places[node]);
        }
        let motion = |node: Point| {
            if in_head[node] > 0.99 {
                return of_head;
            }
            let around: Vec<Point> = graph.neighbours(node).chain([node]).collect();
            let turn = best_rigid(&around, &places, &moves).rotation;
            Rigid::from(moves[node]) * about(places[node], turn)
        };
        warp.follow_with(motion);
    }
}

/// From each place, half the way to the nearest place of the mirror image.
fn gaps(places: &[Vec3], midline: f32) -> Vec<Vec3> {
    let mut by_x: Vec<Point> = (0..places.len()).collect();
    by_x.sort_by(|&a, &b| places[a].x.total_cmp(&places[b].x));
    let mut gaps = vec![Vec3::zeros(); places.len()];
    for (rank, &node) in by_x.iter().enumerate() {
        let mut nearest = f32::INFINITY;
        let mut search = |others: &mut dyn Iterator<Item = &Point>| {
            for &other in others {
                let gap = image(places[other], midline) - places[node];
                if gap.x * gap.x >= nearest {
                    break;
                }
                if gap.norm_squared() < nearest {
                    (nearest, gaps[node]) = (gap.norm_squared(), gap * (OVERSHOOT / 2.0));
                }
            }
        };
        search(&mut by_x[rank..].iter());
        search(&mut by_x[..rank].iter().rev());
    }
    gaps
}

fn image(place: Vec3, midline: f32) -> Vec3 {
    Vec3::new(place.x, 2.0 * midline - place.y, place.z)
}

/// A leg in mid-stride is far from its twin's image. So each stretch of it is matched with the same stretch of that.
fn match_twins(figure: &Figure, leg: usize, places: &[Vec3], midline: f32, moves: &mut [Vec3]) {
    const STRETCHES: usize = 5;
    for stretch in 0..STRETCHES {
        let [own, twin] = [leg, partner(leg)].map(|leg| {
            let line = &figure.legs[leg];
            let is_within = |&node: &Point| (line.distances[node] / line.length * STRETCHES as f32) as usize == stretch;
            line.nodes().filter(is_within).collect::<Vec<_>>()
        });
        let middle =
            |nodes: &[Point]| weighted_mean(nodes.iter().map(|&node| (places[node], figure.graph.web.areas[node])));
        if let (Some(from), Some(to)) = (middle(&own), middle(&twin)) {
            own.iter().for_each(|&node| moves[node] = (image(to, midline) - from) / 2.0);
        }
    }
}

fn averaged(graph: &Surface, moves: &[Vec3]) -> Vec<Vec3> {
    let around = |node: Point| {
        let sum: Vec3 = graph.neighbours(node).map(|other| moves[other]).sum();
        (sum + moves[node]) / (graph.web.links.of(node).len() + 1) as f32
    };
    graph.all().map(around).collect()
}

/// The rigid motion that is nearest to the small `moves` of some `nodes`.
fn best_rigid(nodes: &[Point], places: &[Vec3], moves: &[Vec3]) -> Rigid {
    /// As a share of the inertia. Nodes that lie in one line do not tell how they turn about it.
    const DAMPING: f32 = 0.02;
    let centre = mean(nodes.iter().map(|&node| places[node]));
    let shift = mean(nodes.iter().map(|&node| moves[node]));
    let (mut inertia, mut torque) = (Mat3::zeros(), Vec3::zeros());
    for &node in nodes {
        let arm = places[node] - centre;
        inertia += Mat3::identity() * (1.0 + DAMPING) * arm.norm_squared() - arm * arm.transpose();
        torque += arm.cross(&(moves[node] - shift));
    }
    let size = inertia.trace().max(1e-30);
    let spin = (inertia / size).try_inverse().map_or(Vec3::zeros(), |inverse| inverse * torque / size);
    Rigid::from(shift) * about(centre, Quat::from_scaled_axis(spin))
}
