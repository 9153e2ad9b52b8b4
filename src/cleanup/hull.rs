//! Finds a toon outline: a slightly larger copy of the animal, which a viewer shows only around its edges.

use super::visibility::Seen;
use crate::lists::{Lists, number_alike};
use crate::math::{Bounds, Triangle, Vec3, area_vector, corners, mean};
use crate::mesh::{Mesh, Pieces};
use crate::model::{Model, Part};
use crate::words::words;

/// An inside-out piece shows this many times more of its back than of its front.
const INSIDE_OUT: f32 = 4.0;
/// Linear light below which a flat colour is ink.
const INK: f32 = 0.03;
/// What an outline wraps has at least these shares of its area and of its diagonal...
const WRAPPED_AREA: f32 = 0.5;
const WRAPPED_SIZE: f32 = 0.75;
/// ...and shows no more than this share of itself.
const WRAPPED_SEEN: f32 = 0.3;
/// Each suspect costs a pass over the mesh, so only the largest are tried, and the rest go with their part.
const MOST_SUSPECTS: usize = 32;
const OUTLINE_PART_SHARE: f32 = 0.6;
/// An outline hides the animal, so suspects that fill less of the view than this are none.
const LEAST_VIEW: f32 = 0.3;

/// For each triangle, whether it is part of an outline.
pub fn find(mesh: &Mesh, model: &Model, positions: &[Vec3], pieces: &Pieces, seen: &[Seen]) -> Vec<bool> {
    let triangles = &mesh.triangles;
    let is_ink: Vec<bool> = model.parts.iter().map(|part| is_ink(part, model)).collect();
    let suspect_view =
        |(&t, seen): (&Triangle, &Seen)| seen.back + if is_ink[mesh.part_of(t).0] { seen.front } else { 0.0 };
    let whole: Seen = seen.iter().copied().sum();
    if triangles.iter().zip(seen).map(suspect_view).sum::<f32>() < LEAST_VIEW * (whole.front + whole.back) {
        return Vec::new();
    }
    // By part as well, since an outline may be joined to the skin along its rims.
    let (shell_of, firsts) =
        number_alike(triangles.iter().map(|&t| (mesh.part_of(t), pieces.of_vertex[t[0] as usize])));
    let shells = Lists::grouped(firsts.len(), &shell_of.iter().copied().zip(0..).collect::<Vec<(u32, usize)>>());
    let part_of = |shell: usize| mesh.part_of(triangles[firsts[shell] as usize]).0;
    let measure = |members: &[usize]| {
        let faces = || members.iter().map(|&index| corners(positions, triangles[index]));
        let seen: Seen = members.iter().map(|&index| seen[index]).sum();
        (faces().map(|face| area_vector(face).norm()).sum::<f32>(), Bounds::of(faces().flatten()), seen)
    };
    let measures: Vec<(f32, Bounds, Seen)> = shells.iter().map(measure).collect();
    let inside_out: Vec<bool> = measures.iter().map(|(_, _, seen)| seen.back > INSIDE_OUT * seen.front).collect();
    let wraps = |&shell: &usize| {
        let (area, bounds, _) = measures[shell];
        let is_wrapped = |&index: &usize| {
            let (other, middle) = (shell_of[index] as usize, mean(corners(positions, triangles[index])));
            other != shell && !inside_out[other] && middle >= bounds.low && middle <= bounds.high
        };
        let wrapped: Vec<usize> = (0..triangles.len()).filter(is_wrapped).collect();
        let (inner_area, inner, inner_seen) = measure(&wrapped);
        // Only being a copy tells an outline that faces outward from a black coat over muscles.
        let is_copy =
            || wrapped.iter().any(|&index| shells.of(shell_of[index] as usize).len() == shells.of(shell).len());
        inner_area > WRAPPED_AREA * area
            && inner.diagonal() > WRAPPED_SIZE * bounds.diagonal()
            && inner_seen.front < WRAPPED_SEEN * inner_seen.possible
            && (inside_out[shell] || is_copy())
    };
    let mut suspects: Vec<usize> =
        (0..firsts.len()).filter(|&shell| inside_out[shell] || is_ink[part_of(shell)]).collect();
    suspects.sort_by(|&a, &b| measures[b].0.total_cmp(&measures[a].0));
    let outlines: Vec<usize> = suspects.into_iter().take(MOST_SUSPECTS).filter(wraps).collect();
    let mut lead = vec![0.0; model.parts.len()];
    for (shell, (area, ..)) in measures.iter().enumerate() {
        lead[part_of(shell)] += area * (f32::from(outlines.contains(&shell)) - OUTLINE_PART_SHARE);
    }
    shell_of.iter().map(|&shell| outlines.contains(&(shell as usize)) || lead[part_of(shell as usize)] > 0.0).collect()
}

fn is_ink(part: &Part, model: &Model) -> bool {
    let material = &model.materials[part.material];
    let is_named = |name: &&String| words(name).iter().any(|word| word.starts_with("outline"));
    material.factor[..3].iter().all(|&channel| channel < INK)
        || [&part.names.mesh, &part.names.node, &part.names.material].iter().any(is_named)
}
