//! What a download tells of its body beyond the shape: its species, its names and its takes.

use crate::anatomy::branches::Branches;
use crate::anatomy::label::{Evidence, RoleCosts};
use crate::anatomy::mirror::Symmetry;
use crate::lists::{quantile, smallest};
use crate::math::{Bounds, Vec3, mean};
use crate::mesh::Mesh;
use crate::mesh::playback::Player;
use crate::mesh::surface::{Point, Surface};
use crate::model::Model;
use crate::pipeline::Foot;
use crate::species::{Plan, Species};
use crate::words::says;

/// These are costs, on the scale of `anatomy::label`. A species may be misread from a name, so none rules a plan out.
const UNLIKE_ITS_KIND: f32 = 14.0;
/// A bear, an ape or a kangaroo may stand on two legs. A hare's legs may not show, and nor may a bird's.
const UNUSUAL: f32 = 4.0;
const MISNAMED: f32 = 6.0;
/// For facing the way that clear names, a clear stride, and the file format's custom have it.
const BY_NAMES: f32 = 4.0;
const BY_STRIDE: f32 = 4.0;
const BY_CUSTOM: f32 = 0.4;
/// As `way_by_names`: about 25 degrees down.
const HEAD_UNDER_TAIL: f32 = 0.4;
/// In spans: the skin this near to a tip gives it its name.
const TIP_REACH: f32 = 0.12;

const HEAD: [&str; 13] =
    ["head", "neck", "nose", "jaw", "eye", "eyes", "eyeball", "eyeballs", "teeth", "tongue", "beak", "snout", "ear"];

/// `surface` is the mesh's, and `all` are its branches. The ways up are left open.
pub fn gather(mesh: &Mesh, model: &Model, species: Option<&Species>, surface: &Surface, all: &Branches) -> Evidence {
    let [mut heads, mut tails, wings] =
        [&HEAD[..], &["tail"], &["wing"]].map(|words| named(mesh, model, surface, words));
    // Names that put a bird's tail well above its head are not believed.
    let is_biped = species.is_some_and(|species| species.plan == Plan::Biped);
    if is_biped && way_by_names(surface, &heads, &tails).dot(&model.up) < -HEAD_UNDER_TAIL {
        heads.fill(false);
        tails.fill(false);
    }
    let roles = all.each.iter().map(|branch| {
        let is_at_tip = |point: Point| branch.distances[all.graph.web.of_vertex[point] as Point] < TIP_REACH * all.span;
        let tip: Vec<Point> =
            surface.web.of_vertex.iter().map(|&point| point as Point).filter(|&point| is_at_tip(point)).collect();
        let share = |named: &[bool]| tip.iter().filter(|&&point| named[point]).count() as f32 / tip.len().max(1) as f32;
        let leg = MISNAMED * (share(&heads) + share(&tails) + share(&wings)).min(1.0);
        RoleCosts { nose: MISNAMED * (share(&tails) + share(&wings)).min(1.0), foreleg: leg, hind_leg: leg }
    });
    let custom = if model.up.z.abs() > 0.7 { -Vec3::y() } else { Vec3::z() };
    let forward = BY_NAMES * way_by_names(surface, &heads, &tails) + BY_CUSTOM * custom;
    let [four_legs, two_legs, no_legs] = match species.map(|species| (species.plan, species.foot)) {
        None => [0.0; 3],
        Some((Plan::Walker, Foot::Flat)) => [0.0, UNUSUAL, UNLIKE_ITS_KIND],
        Some((Plan::Walker, _)) => [0.0, UNLIKE_ITS_KIND, UNLIKE_ITS_KIND],
        Some((Plan::Hopper, _)) => [0.0, 0.0, UNUSUAL],
        Some((Plan::Biped, _)) => [2.0 * UNLIKE_ITS_KIND, 0.0, UNUSUAL],
        Some((Plan::Other, _)) => [UNLIKE_ITS_KIND, UNLIKE_ITS_KIND, 0.0],
    };
    Evidence {
        ups: Vec::new(),
        forward,
        four_legs,
        two_legs,
        no_legs,
        symmetry: Symmetry::find(surface, model.up),
        roles: roles.collect(),
    }
}

/// For each point, whether the bone or the part that moves it has one of these `words` in its name.
fn named(mesh: &Mesh, model: &Model, surface: &Surface, words: &[&str]) -> Vec<bool> {
    /// A name that covers more of the vertices is that of a material which the whole body shares.
    const WHOLE_BODY: f32 = 0.8;
    let bones: Vec<bool> = mesh.bones.iter().map(|(node, _)| says(&model.nodes[*node].name, words)).collect();
    let parts: Vec<bool> =
        model.parts.iter().map(|part| says(&part.names.mesh, words) || says(&part.names.material, words)).collect();
    let is_named = |&vertex: &usize| {
        let weights = mesh.shape.weights.of(vertex).iter().filter(|(bone, _)| bones[*bone as usize]);
        parts[mesh.parts[vertex].0] || weights.map(|(_, weight)| weight).sum::<f32>() > 0.5
    };
    let vertices: Vec<usize> = (0..mesh.parts.len()).filter(is_named).collect();
    let mut named = vec![false; surface.points.len()];
    if (vertices.len() as f32) < WHOLE_BODY * mesh.parts.len() as f32 {
        vertices.iter().for_each(|&vertex| named[surface.web.of_vertex[vertex] as Point] = true);
    }
    named
}

/// From the tail to the head. It is 1 long if they are well apart.
fn way_by_names(surface: &Surface, heads: &[bool], tails: &[bool]) -> Vec3 {
    /// As shares of the diagonal: a name that spreads wider tells nothing, and places this far apart are well apart.
    const WIDEST: f32 = 0.6;
    const APART: f32 = 0.25;
    let bounds = surface.bounds();
    let place = |named: &[bool]| {
        let points = || surface.all().filter(|&point| named[point]).map(|point| surface.points[point]);
        let is_compact = Bounds::of(points()).diagonal() < WIDEST * bounds.diagonal();
        if is_compact {
            Vec3::from_fn(|axis, _| quantile(points().map(|point| point[axis]), 0.5))
        } else {
            bounds.centre()
        }
    };
    ((place(heads) - place(tails)) / (APART * bounds.diagonal()).max(1e-20)).cap_magnitude(1.0)
}

/// The way that the takes carry the animal, as `Evidence::forward`. `paws` are vertices, and `leg` is a leg's length.
pub fn stride(mesh: &Mesh, model: &Model, paws: &[u32], leg: f32, up: Vec3) -> Vec3 {
    const SAMPLES: usize = 32;
    const MOST_TAKES: usize = 6;
    const MOST_SECONDS: f32 = 2.0;
    /// In square leg lengths: the loop that a paw draws in a clear stride.
    const CLEAR_LOOP: f32 = 0.06;
    let probes = mesh.shape.select(paws);
    // Paws go forward in the air and backward on the ground, so the loops that they draw tell the way.
    let sweep = |take: usize| {
        let player = Player::new(model, &[take]);
        let (from, to) = player.span();
        let time = |sample: usize| from + (to - from).min(MOST_SECONDS) * sample as f32 / SAMPLES as f32;
        let path: Vec<Vec<Vec3>> =
            (0..=SAMPLES).map(|sample| probes.positions(&player.pose(mesh, time(sample)))).collect();
        let of_paw = |paw: usize| {
            let ground = smallest(path.iter().map(|paws| paws[paw].dot(&up)));
            let height = |from: Vec3, to: Vec3| (from + to).dot(&up) / 2.0 - ground;
            path.windows(2).map(|step| (step[1][paw] - step[0][paw]) * height(step[0][paw], step[1][paw])).sum::<Vec3>()
        };
        let sweep = mean((0..paws.len()).map(of_paw)) / (CLEAR_LOOP * leg * leg);
        (sweep - up * sweep.dot(&up)).cap_magnitude(1.0)
    };
    let walks = |take: &usize| model.takes.len() == 1 || crate::clip_names::is_locomotion(&model.takes[*take].name);
    let sweeps = (0..model.takes.len()).filter(walks).take(MOST_TAKES).map(sweep);
    BY_STRIDE * mean(sweeps.filter(|sweep| sweep.norm().is_finite()))
}
