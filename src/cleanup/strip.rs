//! Drops what a game has no use for: fur cards, ground planes, copies, other animals, and anatomy under the skin.

use std::cell::LazyCell;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::materials::{in_use, names_part, warn_of_no_colour};
use super::visibility::{self, Seen};
use super::{cracks, doubled, herd, hull, plinth, sides, stand_ins};
use crate::diagnostics::{Log, Result, WarningKind, listed};
use crate::math::{Triangle, Vec2, Vec3, area_vector, corners};
use crate::mesh::instant;
use crate::mesh::playback::Player;
use crate::mesh::{Mesh, Pieces};
use crate::model::{Material, Model, PartId, PartNames, Presence};
use crate::pipeline::{PartKeys, Pipeline};
use crate::texture::albedo::Images;
use crate::words::words;

/// Parts that matter even when a shut mouth or lid hides them.
const PRECIOUS: [&str; 9] = ["eye", "iris", "pupil", "teeth", "tooth", "fang", "tusk", "antler", "horn"];
/// How many further poses a piece gets to show itself in.
const MORE_POSES: usize = 8;
/// Editors disagree about which end of an opacity image is solid, so one never takes a piece with this much of the area.
const BODY_SHARE: f32 = 0.5;
/// The `parts.animal` that chooses none.
pub const ALL_ANIMALS: usize = 0;
const LOWER_DETAIL: &str = "another level of detail";
const DOUBLED: &str = "doubled faces";
const GROUND: &str = "ground or plinth";
const SHEET: &str = "the sheet that it lies on";

/// How the animal was found. The ragged edge that a sheet leaves can pass for legs.
#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    Free,
    OnSheet,
}

/// What is left of the mesh, `parts` with what went listed under `drop`, and what that tells of its pose.
pub fn strip(
    mesh: Mesh,
    model: &Model,
    images: &Images,
    pipeline: &Pipeline,
    log: &mut Log,
) -> Result<(Mesh, PartKeys, Found)> {
    let kept = model.parts.iter().map(|part| names_part(&pipeline.parts.keep, &part.names)).collect();
    let mut stripper = Stripper { mesh, model, pipeline, kept, dropped: IndexMap::new() };
    let (keys, mut settled) = (&pipeline.parts, pipeline.parts.clone());
    stripper.drop_declared();
    let (mut is_alone, mut is_mended) = (keys.animal == Some(ALL_ANIMALS), false);
    // Each test starts afresh after a drop, so a pipeline that lists the dropped parts ends in the same state.
    let (pieces, seen) = loop {
        let positions = instant::first_guess(&stripper.mesh, model).positions(&stripper.mesh, model);
        let pieces = Pieces::new(&positions, &stripper.mesh.triangles);
        if keys.drop_transparent
            && stripper.drop("mostly transparent", &stripper.transparent(&positions, &pieces, images)?)
            || keys.drop_copies
                && (stripper.drop_parts(LOWER_DETAIL, &stand_ins::coarser_copies(&stripper.mesh, model, &positions))
                    || stripper.drop(DOUBLED, &doubled::copies(&stripper.mesh, model, &pieces)))
            || keys.drop_ground
                && (stripper.drop(GROUND, &stripper.ground(&positions, &pieces))
                    || model.takes.is_empty()
                        && stripper.drop(SHEET, &plinth::sheet(&positions, &stripper.mesh.triangles, stripper.up())))
        {
            continue;
        }
        if !std::mem::replace(&mut is_alone, true) {
            let herd = herd::find(&stripper.mesh, &positions, &pieces, stripper.up());
            if let Some((number, others)) = herd::choose(herd, &stripper.mesh, model, &stripper.kept, keys.animal, log)?
            {
                settled.animal = Some(number);
                stripper.remove(&others);
                continue;
            }
        }
        let seen = visibility::look(&positions, &stripper.mesh.triangles);
        if keys.drop_copies
            && (stripper.drop(DOUBLED, &doubled::backs(&stripper.mesh, &positions, &pieces, &seen))
                || stripper.drop("a toon outline", &hull::find(&stripper.mesh, model, &positions, &pieces, &seen)))
            || keys.drop_hidden && stripper.drop("never seen from outside", &stripper.hidden(&pieces, &seen))
        {
            continue;
        }
        match (!std::mem::replace(&mut is_mended, true))
            .then(|| cracks::close(&mut stripper.mesh, model, &positions, &pieces))
        {
            Some(moved @ 1..) => log.note(format!("closed hairline cracks, at {moved} vertices")),
            _ => break (pieces, seen),
        }
    };
    let Stripper { mesh, dropped, .. } = stripper;
    warn_of_no_colour(pipeline, model, &mesh, log);
    let stays = present(model, &mesh);
    let found = if dropped.contains_key(SHEET) { Found::OnSheet } else { Found::Free };
    for (reason, parts) in dropped {
        let label = |&part: &PartId| {
            let own = if stays[part.0] { None } else { own_name(model, part, &stays) };
            settled.drop.extend(own.filter(|own| !settled.drop.contains(own)).cloned());
            format!(
                "{}`{}`",
                if stays[part.0] { "pieces of " } else { "" },
                own.unwrap_or(&model.parts[part].names.mesh)
            )
        };
        let labels: indexmap::IndexSet<String> = parts.iter().map(label).collect();
        let message = format!("dropped as {reason}: {}", listed(&Vec::from_iter(labels)));
        // A floor that is a part of its own is never the animal's, and goes without leaving a mark.
        if reason == GROUND && parts.iter().all(|part| !stays[part.0]) {
            log.note(format!("{message}; `parts.keep` brings it back"));
        } else {
            let names = parts.iter().filter_map(|&part| own_name(model, part, &stays).or(any_name(model, part)));
            let keep: indexmap::IndexSet<&String> = keys.keep.iter().chain(names).collect();
            log.warn(WarningKind::DroppedParts, "parts.keep", message).cure_with(keep);
        }
    }
    Ok((if settled.repair_sides { sides::repair(mesh, model, &pieces, &seen, log) } else { mesh }, settled, found))
}

/// For each part, whether any of it is in the mesh.
fn present(model: &Model, mesh: &Mesh) -> Vec<bool> {
    let mut present = vec![false; model.parts.len()];
    mesh.parts.iter().for_each(|part| present[part.0] = true);
    present
}

/// A name that picks this part and none that `stays`.
fn own_name<'a>(model: &'a Model, part: PartId, stays: &[bool]) -> Option<&'a String> {
    let PartNames { mesh, node, material } = &model.parts[part].names;
    let staying = || model.parts.iter().zip(stays).filter(|(_, stays)| **stays);
    let own = |name: &&String| {
        !name.is_empty() && !staying().any(|(other, _)| names_part(std::slice::from_ref(name), &other.names))
    };
    [node, mesh, material].into_iter().find(own)
}

fn any_name(model: &Model, part: PartId) -> Option<&String> {
    let PartNames { mesh, node, material } = &model.parts[part].names;
    [mesh, node, material].into_iter().find(|name| !name.is_empty())
}

struct Stripper<'a> {
    mesh: Mesh,
    model: &'a Model,
    pipeline: &'a Pipeline,
    /// For each part, whether `parts.keep` names it.
    kept: Vec<bool>,
    dropped: IndexMap<&'static str, Vec<PartId>>,
}

impl Stripper<'_> {
    /// Removes the `marked` triangles, unless they are to be kept or are all there is. Gives the parts that lost any.
    fn remove(&mut self, marked: &[bool]) -> Vec<PartId> {
        if !marked.contains(&true) {
            return Vec::new();
        }
        let (mut going, mut staying) = (Vec::new(), Vec::new());
        for (&triangle, &marked) in self.mesh.triangles.iter().zip(marked) {
            let part = self.mesh.part_of(triangle);
            if marked && !self.kept[part.0] { going.push(part) } else { staying.push(triangle) }
        }
        if going.is_empty() || staying.is_empty() {
            return Vec::new();
        }
        going.dedup();
        self.mesh = self.mesh.with_triangles(staying);
        going
    }

    /// Like `remove`, with a reason to give. Tells whether any went.
    fn drop(&mut self, reason: &'static str, marked: &[bool]) -> bool {
        let gone = self.remove(marked);
        if !gone.is_empty() {
            self.dropped.entry(reason).or_default().extend(&gone);
        }
        !gone.is_empty()
    }

    /// `marked` has an entry for each part.
    fn drop_parts(&mut self, reason: &'static str, marked: &[bool]) -> bool {
        let of_triangle = |&triangle: &Triangle| marked[self.mesh.part_of(triangle).0];
        marked.contains(&true) && self.drop(reason, &Vec::from_iter(self.mesh.triangles.iter().map(of_triangle)))
    }

    /// Drops what the file itself says is not the animal to be seen.
    fn drop_declared(&mut self) {
        let (model, keys) = (self.model, &self.pipeline.parts);
        if keys.drop_hidden {
            self.drop_parts(
                "hidden in the file",
                &Vec::from_iter(model.parts.iter().map(|part| part.presence == Presence::Hidden)),
            );
            self.drop_parts("a collision shape", &stand_ins::colliders(&self.mesh, model));
        }
        if keys.drop_copies {
            self.drop_parts(LOWER_DETAIL, &stand_ins::named_levels(model, &present(model, &self.mesh), &self.kept));
        }
    }

    fn up(&self) -> Vec3 {
        self.pipeline.orient.up.map_or(self.model.up, |up| up.unit())
    }

    fn mark_pieces(&self, pieces: &Pieces, marked: &[bool]) -> Vec<bool> {
        self.mesh.triangles.iter().map(|t| marked[pieces.of_vertex[t[0] as usize] as usize]).collect()
    }

    /// Judged by the pixels, since many an opaque body is marked as blended.
    fn transparent(&self, positions: &[Vec3], pieces: &Pieces, images: &Images) -> Result<Vec<bool>> {
        const SPOTS: [[f32; 3]; 4] = [[0.33, 0.33, 0.34], [0.7, 0.15, 0.15], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]];
        let (mesh, model) = (&self.mesh, self.model);
        let is_blended = |material: &Material| material.uses_alpha || material.opacity.is_some();
        let blended: Vec<_> = in_use(model, mesh).into_iter().filter(|&id| is_blended(&model.materials[id])).collect();
        let albedos: Vec<_> = blended.par_iter().map(|&id| images.opacity(model, &model.materials[id])).collect();
        let albedos = albedos.into_iter().collect::<Result<Vec<_>>>()?;
        let mut totals = rustc_hash::FxHashMap::<_, (f32, f32)>::default();
        let group = |t: Triangle| (mesh.part_of(t), pieces.of_vertex[t[0] as usize]);
        for &triangle in &mesh.triangles {
            let Ok(index) = blended.binary_search(&model.parts[mesh.part_of(triangle)].material) else { continue };
            let (uvs, colours) = (corners(&mesh.uvs, triangle), corners(&mesh.colours, triangle));
            let alpha = |spot: &[f32; 3]| {
                let uv: Vec2 = (0..3).map(|i| uvs[i] * spot[i]).sum();
                albedos[index].at(uv)[3] * (0..3).map(|i| colours[i][3] * spot[i]).sum::<f32>()
            };
            let (area, total) =
                (area_vector(corners(positions, triangle)).norm(), totals.entry(group(triangle)).or_default());
            *total = (total.0 + area * SPOTS.iter().map(alpha).sum::<f32>() / 4.0, total.1 + area);
        }
        let whole =
            LazyCell::new(|| mesh.triangles.iter().map(|&t| area_vector(corners(positions, t)).norm()).sum::<f32>());
        let is_clear = |&triangle: &Triangle| {
            let has_own_image = || model.materials[model.parts[mesh.part_of(triangle)].material].opacity.is_some();
            totals
                .get(&group(triangle))
                .is_some_and(|&(opaque, area)| opaque < 0.6 * area && !(has_own_image() && area > BODY_SHARE * *whole))
        };
        Ok(mesh.triangles.iter().map(is_clear).collect())
    }

    fn ground(&self, positions: &[Vec3], pieces: &Pieces) -> Vec<bool> {
        let (up, triangles) = (self.up(), &self.mesh.triangles);
        let loose = plinth::loose(positions, triangles, pieces, up);
        if loose.contains(&true) {
            return self.mark_pieces(pieces, &loose);
        }
        // Only a statue is one piece with a perch.
        let tests = &[plinth::fused, plinth::perch][..if self.model.takes.is_empty() { 2 } else { 1 }];
        tests
            .iter()
            .map(|test| test(positions, triangles, up))
            .find(|marked| marked.contains(&true))
            .unwrap_or(vec![false; triangles.len()])
    }

    fn hidden(&self, pieces: &Pieces, seen: &[Seen]) -> Vec<bool> {
        let (mesh, model) = (&self.mesh, self.model);
        let total =
            |seen: &[Seen], piece: usize| pieces.triangles.of(piece).iter().map(|&t| seen[t as usize]).sum::<Seen>();
        // A piece too small to cover some pixels gets the benefit of the doubt; one that barely pokes through does not.
        let unseen = |seen: &[Seen], piece: usize| {
            let whole = total(seen, piece);
            whole.possible > 100.0 && whole.front + whole.back < 0.004 * whole.possible
        };
        let precious: Vec<bool> = model.parts.iter().map(|part| is_precious(&part.names)).collect();
        let is_plain = |piece: usize| {
            pieces.triangles.of(piece).iter().all(|&t| !precious[mesh.part_of(mesh.triangles[t as usize]).0])
        };
        let mut marked: Vec<bool> = (0..pieces.count).map(|piece| unseen(seen, piece) && is_plain(piece)).collect();
        // At least two moments of every take.
        let moments = (MORE_POSES / model.takes.len().max(1)).max(2);
        for (take, moment) in
            (0..model.takes.len().min(32)).flat_map(|take| (1..=moments).map(move |moment| (take, moment)))
        {
            if marked.contains(&true) {
                let player = Player::new(model, &[take]);
                let (from, to) = player.span();
                let pose = player.pose(mesh, from + (to - from) * moment as f32 / moments as f32 * 0.99);
                let seen = visibility::look(&mesh.shape.positions(&pose), &mesh.triangles);
                (0..pieces.count).for_each(|piece| marked[piece] &= unseen(&seen, piece));
            }
        }
        // A rib that pokes through the skin goes with the rest of its skeleton.
        let part_of = |piece: usize| mesh.part_of(mesh.triangles[pieces.triangles.of(piece)[0] as usize]).0;
        let mut hidden_lead = vec![0.0; model.parts.len()];
        for piece in 0..pieces.count {
            hidden_lead[part_of(piece)] += total(seen, piece).possible * if marked[piece] { 1.0 } else { -2.0 };
        }
        for (piece, marked) in marked.iter_mut().enumerate() {
            let Seen { front, back, possible } = total(seen, piece);
            *marked |= hidden_lead[part_of(piece)] > 0.0 && front + back <= 0.15 * possible && is_plain(piece);
        }
        self.mark_pieces(pieces, &marked)
    }
}

pub fn is_precious(names: &PartNames) -> bool {
    let words = words(&format!("{} {} {}", names.mesh, names.node, names.material));
    words.iter().any(|word| PRECIOUS.iter().any(|precious| word.starts_with(precious)))
}
