//! What simplification is told of the animal: its most telling poses, and the vertices that it must keep.

use rayon::prelude::*;

use super::reduce::Guide;
use super::{ClipOutline, Inputs};
use crate::lists::min_by_key;
use crate::math::{Bounds, Vec3, mean, spread_out};
use crate::mesh::Pieces;

/// Each costs meshopt three attributes.
const POSES: usize = 5;
/// A gait moves few vertices far, but folds every joint of the legs, and is watched the most.
const GAIT_WEIGHT: f32 = 2.0;
/// How many eyes, teeth and the like are kept from shrinking away.
const PRECIOUS_PIECES: usize = 4;
/// A share of the animal's height.
const TOUCHING: f32 = 0.005;

pub fn guide(inputs: &Inputs) -> Guide {
    let (animal, soles) = (inputs.animal, &inputs.landmarks.soles);
    // Each next pose is the one least like those chosen.
    let centred = |points: Vec<Vec3>| {
        let middle = mean(points.iter().copied());
        points.into_iter().map(|point| point - middle).collect::<Vec<_>>()
    };
    let moments = inputs.clips.iter().flat_map(|clip| [0.1, 0.35, 0.6, 0.85, 1.0].map(|phase| (clip, phase)));
    let seen: Vec<_> = moments.map(|(clip, phase)| (clip, phase, centred(inputs.probes.at(clip, phase)))).collect();
    let at_rest = centred(inputs.probes.at_rest());
    let difference =
        |a: &[Vec3], b: &[Vec3]| a.iter().zip(b).map(|(a, b)| (a - b).norm()).sum::<f32>() / a.len() as f32;
    let mut novelty: Vec<f32> = seen.iter().map(|moment| difference(&moment.2, &at_rest)).collect();
    let weight = |clip: &ClipOutline| if clip.footfalls.is_some() { GAIT_WEIGHT } else { 1.0 };
    let mut chosen = Vec::new();
    while let Some(next) = min_by_key(0..seen.len(), |&i| -novelty[i] * weight(seen[i].0))
        .filter(|&i| chosen.len() < POSES && novelty[i] > 0.1 * inputs.tolerance)
    {
        chosen.push(&seen[next]);
        novelty
            .iter_mut()
            .zip(&seen)
            .for_each(|(novelty, moment)| *novelty = novelty.min(difference(&moment.2, &seen[next].2)));
    }
    let whole = inputs.motion.select(&(0..animal.positions.len() as u32).collect::<Vec<_>>());
    let offsets = |(clip, phase, _): &&(&ClipOutline, f32, Vec<Vec3>)| {
        let mut offsets = whole.at(clip, *phase);
        offsets.iter_mut().zip(&animal.positions).for_each(|(posed, rest)| *posed -= rest);
        centred(offsets)
    };
    let marks = soles.iter().flat_map(|sole| {
        if inputs.is_frugal() { spread_out(&animal.positions, sole.marks, 3) } else { sole.marks.to_vec() }
    });
    let (poses, outlines) = rayon::join(|| chosen.par_iter().map(offsets).collect(), || precious_outlines(inputs));
    let seat = if soles.is_empty() { seat(inputs) } else { Vec::new() };
    Guide { poses, kept: marks.chain(outlines).chain(seat).collect() }
}

/// A few of the vertices that touch the ground, for an animal without soles.
fn seat(Inputs { animal, .. }: &Inputs) -> Vec<u32> {
    let ground = animal.bounds.low.z + TOUCHING * animal.bounds.size().z;
    let touching = (0..animal.positions.len() as u32).filter(|&vertex| animal.positions[vertex as usize].z <= ground);
    spread_out(&animal.positions, &touching.collect::<Vec<_>>(), 3)
}

/// A few vertices of the largest small pieces that are named as eyes or the like, or that lie in the head.
fn precious_outlines(inputs: &Inputs) -> Vec<u32> {
    let animal = inputs.animal;
    let vertices = Pieces::new(&animal.positions, &animal.mesh.triangles).vertices();
    let in_head = &inputs.landmarks.in_head;
    let size = |piece: &[u32]| Bounds::of(piece.iter().map(|&vertex| animal.positions[vertex as usize])).diagonal();
    let named = |piece: &[u32]| inputs.landmarks.precious_parts[animal.mesh.parts[piece[0] as usize].0];
    let precious = |piece: &&[u32]| {
        size(piece) < 0.1 * animal.bounds.diagonal() && (named(piece) || in_head[piece[0] as usize] > 0.5)
    };
    let mut pieces: Vec<(bool, f32, &[u32])> =
        vertices.iter().filter(precious).map(|piece| (named(piece), size(piece), piece)).collect();
    pieces.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    pieces.iter().take(PRECIOUS_PIECES).flat_map(|piece| spread_out(&animal.positions, piece.2, 5)).collect()
}
