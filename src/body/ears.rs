//! Gives joints to ears that stand up, so that they can flick and trail. Ears that hang lie against the head, and stay so.

use super::chains::EAR_NAMES;
use super::{Body, Role};
use crate::lists::{Lists, min_by_key};
use crate::math::{Vec3, smoothstep, weighted_mean};
use crate::mesh::surface::Point;
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::pipeline::Foot;
use crate::skeleton::carry;
use crate::species::{Plan, Species};
use crate::words::says;

/// In lengths of the head: a shorter bump is no ear.
const SHORTEST: f32 = 0.15;
/// The shorter of the two over the longer.
const ALIKE: f32 = 0.6;
/// A sine: an ear that rises less steeply does not stand.
const STANDING: f32 = 0.4;
/// How much a tip counts for lying out to the side, against lying high. It passes over a crest or a forelock.
const OUTWARD: f32 = 0.3;
/// As a share of its length: how far up an ear its bend reaches.
const BEND: f32 = 0.55;

struct Ear {
    root: Vec3,
    length: f32,
    /// For each point of the surface.
    shares: Vec<f32>,
}

pub fn add(body: &mut Body, animal: &PlacedMesh, model: &Model, species: &Species) {
    let is_mammal =
        matches!(species.plan, Plan::Walker | Plan::Hopper) && !species.sprawls && !species.is_a("dinosaur");
    let (Some(head), Some(nose), true) = (body.head(), body.nose, is_mammal) else { return };
    let (surface, in_head) = (&animal.surface, body.share_in(Role::Head, animal));
    // By its shape a horn is much like an ear, so on a kind that may have horns only the artist can tell.
    let named: Vec<bool> = animal.mesh.bones.iter().map(|(node, _)| says(&model.nodes[*node].name, &["ear"])).collect();
    let may_be_ear = |vertex: usize| {
        let is_named =
            || animal.mesh.shape.weights.of(vertex).iter().any(|&(bone, weight)| named[bone as usize] && weight > 0.5);
        in_head[vertex] > 0.9 && (species.foot != Foot::Hoof || is_named())
    };
    let candidates: Vec<Point> = (0..in_head.len())
        .filter(|&vertex| may_be_ear(vertex))
        .map(|vertex| surface.web.of_vertex[vertex] as Point)
        .collect();
    if candidates.is_empty() {
        return;
    }
    let (skull, face) = (body.found_pivots()[head], nose - body.pivots[head]);
    // An ear is a hill on the head, which ends at the pass between the two.
    let heights: Vec<f32> = surface.points.iter().map(|point| point.z).collect();
    let summit = |side: f32| {
        let own = candidates.iter().copied().filter(|&point| (surface.points[point].y - skull.y) * side > 0.0);
        min_by_key(own, |&point| -heights[point] - OUTWARD * (surface.points[point].y - skull.y).abs())
    };
    let (Some(left), Some(right)) = (summit(-1.0), summit(1.0)) else { return };
    let pass = surface.levelled(&heights, left)[right];
    let stands_out = |point: Point| heights[point] - pass;
    let ear = |tip: Point, side: f32| {
        let length = stands_out(tip);
        let from_tip = surface.distances([tip], |point| stands_out(point) > 0.0);
        let share = |point: Point| {
            if from_tip[point].is_finite() { smoothstep(stands_out(point), 0.0, BEND * length) } else { 0.0 }
        };
        let shares: Vec<f32> = surface.all().map(share).collect();
        let in_bend = |point: Point| surface.web.areas[point] * shares[point] * (1.0 - shares[point]);
        let root = weighted_mean(surface.all().map(|point| (surface.points[point], in_bend(point))))?;
        let line = surface.points[tip] - root;
        let is_apart = (surface.all().filter(|&point| shares[point] > 0.5))
            .all(|point| (surface.points[point].y - skull.y) * side > 0.0);
        (length > SHORTEST * face.norm() && line.z > STANDING * line.norm() && is_apart).then_some(Ear {
            root,
            length,
            shares,
        })
    };
    let (Some(left), Some(right)) = (ear(left, -1.0), ear(right, 1.0)) else { return };
    if left.length.min(right.length) < ALIKE * left.length.max(right.length) {
        return;
    }
    for (name, ear) in EAR_NAMES.into_iter().zip([left, right]) {
        let joint = body.skeleton.push(name, Some(head));
        let mut pivot = ear.root;
        if let Some(squaring) = &mut body.squaring {
            pivot = carry(&squaring.pose[head], pivot);
            squaring.found.0.push(ear.root);
            squaring.pose.0.push(squaring.pose[head]);
        }
        body.pivots.0.push(pivot);
        let mut weights = Lists::default();
        for (own, &point) in body.skin.weights.iter().zip(&surface.web.of_vertex) {
            let share = ear.shares[point as usize];
            let kept = own.iter().map(|&(joint, weight)| (joint, weight * (1.0 - share)));
            weights.push(kept.chain([(joint, share)]).filter(|weight| weight.1 > 0.0));
        }
        body.skin.weights = weights;
    }
}
