//! Gives an adult's model a young one's proportions: a larger head, a shorter muzzle, and no horns.
//!
//! The vertices are moved where they are bound, so the download's takes and the body's skin still fit them.

use super::head::Head;
use super::outgrowths::Kind;
use super::table;
use crate::body::{Body, Role};
use crate::diagnostics::Log;
use crate::math::{Bounds, Vec3, smoothstep};
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::species::Species;

/// How much larger the head is against the body, and the share of its length that the muzzle loses.
const HEAD_GROWTH: f32 = 0.28;
const MUZZLE_LOSS: f32 = 0.32;

pub fn reshape(
    mut animal: PlacedMesh,
    mut body: Body,
    model: &Model,
    species: Option<&Species>,
    log: &mut Log,
) -> (PlacedMesh, Body) {
    let build = table::Kind::of(species).build;
    let (Some(head), Some(joint)) = (Head::find(&animal, model, &body, &build), body.head()) else {
        log.note("its head was not found, so it keeps an adult's proportions");
        return (animal, body);
    };
    let pivot = body.found_pivots()[joint];
    // Eyeballs must stay round, so the muzzle starts ahead of them.
    let eye = &head.face.eyes[1];
    let muzzle = (head.skull.local(eye.centre).x - eye.radius).max(0.0);
    let shift = |point: Vec3| {
        let ahead = (muzzle - head.skull.local(point).x).max(0.0);
        let shortened = point - head.skull.forward * MUZZLE_LOSS * ahead * smoothstep(ahead, 0.0, 0.3 * muzzle);
        pivot + (shortened - pivot) * (1.0 + HEAD_GROWTH) - point
    };

    let mut aims = animal.positions.clone();
    let had_horns = remove_horns(&mut animal, &head, &mut aims);
    let in_head = body.share_in(Role::Head, &animal);
    for (vertex, aim) in aims.into_iter().enumerate() {
        let moved = aim + shift(aim) * in_head[vertex] - animal.positions[vertex];
        animal.mesh.shape.shift(vertex, &animal.rest_pose, moved, |normal| normal);
    }
    body.nose = body.nose.map(|nose| nose + shift(nose));
    if let Some(jaw) = body.root_of(Role::Jaw) {
        let moved = shift(body.found_pivots()[jaw]);
        body.pivots[jaw] += moved;
        body.squaring.iter_mut().for_each(|squaring| squaring.found[jaw] += moved);
    }
    let limbs = std::mem::take(&mut animal.limbs);
    animal.remeasure();
    let changes =
        if had_horns { "a larger head, a shorter muzzle and no horns" } else { "a larger head and a shorter muzzle" };
    log.note(format!("the model is an adult's, so it was given {changes}; `coat.young = false` keeps its shape"));
    let bounds = Bounds::of(animal.positions.iter().copied());
    (PlacedMesh { limbs, bounds, is_reshaped: true, ..animal }, body)
}

/// Drops their triangles, and draws the rim of each together at its root, which closes the skin. The vertices stay,
/// since the body counts them, and are tucked into the skull. Tells whether there were any.
fn remove_horns(animal: &mut PlacedMesh, head: &Head, aims: &mut [Vec3]) -> bool {
    let (found, points) = (&head.outgrowths, &animal.surface.web.of_vertex);
    let horn = |vertex: u32| {
        let point = points[vertex as usize] as usize;
        found.owners[point].filter(|_| found.kind_at(point) == Some(Kind::Horn))
    };
    let horns = || (0..points.len() as u32).filter(|&vertex| horn(vertex).is_some());
    horns().for_each(|vertex| aims[vertex as usize] = head.skull.centre);
    animal.mesh.triangles.retain(|triangle| triangle.iter().filter(|&&vertex| horn(vertex).is_some()).count() < 2);
    for &vertex in animal.mesh.triangles.as_flattened() {
        horn(vertex).into_iter().for_each(|owner| aims[vertex as usize] = found.each[owner].root);
    }
    horns().next().is_some()
}
