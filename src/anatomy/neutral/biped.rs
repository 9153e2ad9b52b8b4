//! The neutral pose of an animal with two legs: on its feet, with nothing hanging lower, and looking ahead.

use super::Neutral;
use super::leg::{Pair, Stance};
use super::neck::Neck;
use super::rig::Rig;
use crate::anatomy::figure::Figure;
use crate::anatomy::mirror::Mirror;
use crate::lists::{min_by_key, quantile, smallest};
use crate::math::{Quat, Rigid, Vec3, about, mean, pitch, smoothstep, unit_or};
use crate::mesh::surface::Point;
use crate::skeleton::carry;

/// In trunk radii: a tail may rest this far below the soles, and is lifted this far above them if it hangs lower.
const SUNK: f32 = 0.08;
const CLEARANCE: f32 = 0.1;
/// A perched bird gets down in three ways at once. At the most, it tips forward and lifts its tail by so many radians,
/// and rises on its legs by so many trunk radii.
const MOST_TIP: f32 = 0.45;
const MOST_COCK: f32 = 0.9;
const MOST_RISE: f32 = 0.3;
const STEPS: usize = 20;
/// The share of the way from the nose to the legs at which the neck starts.
const NECK_BASE: f32 = 0.65;
/// A bird's head is round, so it is easily taken for turned. It is left unless it is turned by so many degrees.
const LEAST_TURN: f32 = 15.0;
/// In leg lengths between the ankles: it was caught in mid-stride. In trunk radii: shorter legs have no joints to bend.
const STRIDING: f32 = 0.35;
const SHORTEST_STRIDER: f32 = 0.8;
/// The share of the way from the top of the legs to the middle of the body at which the hips lie.
const HIP_DEPTH: f32 = 0.4;

pub fn pose(mut figure: Figure) -> Neutral {
    let first_look = neck(&figure);
    if first_look.finds_another_nose() {
        figure.move_nose(first_look.tip);
    }
    let figure = &figure;
    let hips = hips(figure);
    let pair = Pair::new(figure, 0, hips, Quat::identity(), Stance::BIRD);
    let is_striding = pair.stagger() > STRIDING && figure.legs[0].length > SHORTEST_STRIDER * figure.radius;
    let perch = Perch::new(figure);
    let efforts = (0..=STEPS).map(|step| step as f32 / STEPS as f32);
    let effort =
        if perch.depth(0.0) > SUNK { min_by_key(efforts, |&effort| perch.depth(effort).max(-CLEARANCE)) } else { None };
    // Wings that hang far down are not lifted so: it is in flight.
    let stands = perch.depth(effort.unwrap_or(0.0)) <= SUNK;
    let neck = neck(figure);
    let is_turned = neck.is_turned() && neck.degrees_turned() > LEAST_TURN;
    if !stands || effort.is_none() && !is_turned && !is_striding {
        return Neutral { warp: None, stands_as_it_is: stands };
    }
    let [body, tail] = perch.motions(effort.unwrap_or(0.0));
    let mut rig = Rig::new(&figure.graph, body);
    rig.lay(tail, true, |node| perch.tail_share(node));
    if is_turned {
        neck.straighten(&mut rig, body, false);
    }
    if is_striding {
        let posture = pair.posture();
        let height = pair.floor() + pair.height(&posture);
        let hips = hips.map(|hip| carry(&body, hip)).map(|hip| hip.xy().push(hip.z.max(height)));
        pair.stand(&mut rig, hips, &posture);
    } else {
        let reach = (0.5 * figure.legs[0].length).min(0.5 * figure.radius);
        rig.lay(Rigid::identity(), true, |node| smoothstep(figure.above_pair(0, node), 0.3 * reach, -reach));
    }
    Neutral { warp: Some(rig.relaxed()), stands_as_it_is: effort.is_none() }
}

/// Side by side, a little way into the body from where the legs leave it.
fn hips(figure: &Figure) -> [Vec3; 2] {
    let roots = mean(figure.legs.iter().map(|leg| leg.root()));
    let centre = figure.graph.centre(figure.graph.all()).unwrap_or(roots);
    let middle = roots.lerp(&centre, HIP_DEPTH);
    [0, 1].map(|side| Vec3::new(middle.x, figure.legs[side].root().y, middle.z))
}

fn neck(figure: &Figure) -> Neck<'_> {
    let (graph, stations) = (&figure.graph, figure.stations());
    let length = NECK_BASE * quantile(figure.legs[0].nodes().map(|node| figure.from_nose[node]), 0.0);
    let mirror = Mirror::new(&figure.surface, &figure.points_of(|_| true));
    let plane = mirror.improved(mirror.across(Vec3::y()), 3);
    let around = graph.all().filter(|&node| (figure.from_nose[node] - length).abs() < 2.0 * graph.step);
    let base = plane.foot(graph.centre(around).unwrap_or(mirror.centre));
    Neck::new(figure, stations, base, length, plane)
}

/// How a bird stands over its feet.
struct Perch<'a> {
    figure: &'a Figure,
    floor: f32,
    hips: Vec3,
    /// Where the tail bends, and the way that it points.
    rump: Vec3,
    backward: Vec3,
}

impl<'a> Perch<'a> {
    fn new(figure: &'a Figure) -> Self {
        let graph = &figure.graph;
        let floor = smallest((0..2).map(|leg| figure.surface.points[figure.sole(leg, Vec3::z())].z));
        let hips = mean(figure.legs.iter().map(|leg| leg.root()));
        let centre = graph.centre(graph.all()).unwrap_or(hips);
        let hanging = graph.all().filter(|&node| graph.points[node].z < floor && figure.above_pair(0, node) > 0.0);
        let backward = unit_or(graph.centre(hanging).unwrap_or(centre) - centre, -Vec3::x());
        let rump = centre + backward * (hips - centre).dot(&backward).max(0.5 * figure.radius);
        Self { figure, floor, hips, rump, backward }
    }

    /// Of the body and of the tail, with an `effort` from 0 to 1.
    fn motions(&self, effort: f32) -> [Rigid; 2] {
        let rise = Rigid::translation(0.0, 0.0, effort * MOST_RISE * self.figure.radius);
        let body = rise * about(self.hips, pitch(effort * MOST_TIP));
        [body, body * about(self.rump, pitch(effort * MOST_COCK))]
    }

    fn tail_share(&self, node: Point) -> f32 {
        let behind = (self.figure.graph.points[node] - self.rump).dot(&self.backward) / self.figure.radius;
        smoothstep(behind, -0.6, 0.8)
    }

    /// How far below the soles anything then hangs, in trunk radii.
    fn depth(&self, effort: f32) -> f32 {
        let (figure, motions) = (self.figure, self.motions(effort));
        let height = |node: Point| {
            let [with_body, with_tail] = motions.map(|motion| carry(&motion, figure.graph.points[node]).z);
            with_body + (with_tail - with_body) * self.tail_share(node)
        };
        let body = figure.graph.all().filter(|&node| figure.above_pair(0, node) > 0.5 * figure.radius);
        (self.floor - smallest(body.map(height))) / figure.radius
    }
}
