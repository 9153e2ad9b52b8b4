//! Leaves the animal alone, as one whole skin: without scenery, fur cards, copies, other animals or hidden anatomy.

use std::mem::take;

use indexmap::IndexMap;

use super::materials::names_part;
use super::scene::Scene;
use super::visibility::{self, Seen};
use super::{
    Cards, Settings, clear, cracks, cut, doubled, half, herd, hidden, hull, lining, mound, plinth, scenery, sides,
    stand_ins, webbing, winding,
};
use crate::diagnostics::{Log, Result, WarningKind, listed};
use crate::math::{Triangle, Vec3};
use crate::mesh::{Mesh, Pieces, instant};
use crate::model::{Model, PartId, PartNames, Presence};
use crate::pipeline::PartKeys;
use crate::texture::albedo::Images;
use crate::words::words;

/// Parts that matter even when a shut mouth or lid hides them.
const PRECIOUS: [&str; 9] = ["eye", "iris", "pupil", "teeth", "tooth", "fang", "tusk", "antler", "horn"];
/// The `parts.animal` that chooses none.
pub const ALL_ANIMALS: usize = 0;
const LOWER_DETAIL: &str = "another level of detail";
const DOUBLED: &str = "doubled faces";
const GROUND: &str = "ground or plinth";
const SCENERY: &str = "scenery";
const SHEET: &str = "the sheet that it lies on";

/// How the animal was found. The ragged edge that a sheet leaves can pass for legs.
#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    Free,
    OnSheet,
}

/// What is left of the mesh, `parts` with what went listed under `drop`, and what that tells of its pose.
/// What is dropped as transparent goes to `cards`.
pub fn strip(
    mesh: Mesh,
    model: &Model,
    images: &Images,
    settings: &Settings,
    cards: &mut Option<Cards>,
    log: &mut Log,
) -> Result<(Mesh, PartKeys, Found)> {
    let kept = model.parts.iter().map(|part| names_part(&settings.parts.keep, &part.names)).collect();
    let mut stripper = Stripper { mesh, model, settings, kept, dropped: IndexMap::new() };
    let mut settled = settings.parts.clone();
    stripper.drop_declared();
    let mut pending =
        Pending { herd: settled.animal != Some(ALL_ANIMALS), half: true, winding: true, cracks: true, webbing: true };
    // The tests start afresh after each change, so a pipeline that lists the dropped parts ends in the same state.
    let (pieces, seen) = loop {
        let posed = Posed::of(&stripper.mesh, model);
        if stripper.drop_unreal(&posed, images, cards)? || stripper.drop_setting(&posed) {
            continue;
        }
        if take(&mut pending.herd)
            && let Some(number) = stripper.choose_animal(&posed, log)?
        {
            settled.animal = Some(number);
            continue;
        }
        if stripper.drop_props(&posed) || take(&mut pending.half) && stripper.complete_half(log) {
            continue;
        }
        let seen = visibility::look(&posed.positions, &stripper.mesh.triangles);
        let has_changed = take(&mut pending.winding) && stripper.mend_winding(&posed, &seen, log)
            || stripper.drop_unseen(&posed, &seen)
            || take(&mut pending.cracks) && stripper.close_cracks(&posed, log)
            || take(&mut pending.webbing) && stripper.part_legs(&posed);
        if !has_changed {
            break (posed.pieces, seen);
        }
    };
    let Stripper { mesh, dropped, .. } = stripper;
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
            let keep: indexmap::IndexSet<&String> = settings.parts.keep.iter().chain(names).collect();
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

/// The steps that are taken only once, and are still to come.
struct Pending {
    herd: bool,
    half: bool,
    winding: bool,
    cracks: bool,
    webbing: bool,
}

/// The mesh in the pose that is likeliest to stand.
struct Posed {
    positions: Vec<Vec3>,
    pieces: Pieces,
}

impl Posed {
    fn of(mesh: &Mesh, model: &Model) -> Self {
        let positions = instant::first_guess(mesh, model).positions(mesh, model);
        Self { pieces: Pieces::new(&positions, &mesh.triangles), positions }
    }
}

/// Each step tells whether it changed the mesh.
struct Stripper<'a> {
    mesh: Mesh,
    model: &'a Model,
    settings: &'a Settings<'a>,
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
        let (model, keys) = (self.model, self.settings.parts);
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
        self.settings.up.map_or(self.model.up, |up| up.unit())
    }

    fn mark_pieces(&self, pieces: &Pieces, marked: &[bool]) -> Vec<bool> {
        self.mesh.triangles.iter().map(|t| marked[pieces.of_vertex[t[0] as usize] as usize]).collect()
    }

    /// Like `drop`, for triangles that are one piece with the skin. The holes that they leave are closed.
    fn cut(&mut self, reason: &'static str, marked: &[bool], posed: &Posed) -> bool {
        let parts = self.mesh.triangles.iter().map(|&triangle| self.mesh.part_of(triangle));
        let going: Vec<bool> = parts.clone().zip(marked).map(|(part, &marked)| marked && !self.kept[part.0]).collect();
        if !going.contains(&true) || !going.contains(&false) {
            return false;
        }
        let mut losers: Vec<PartId> = parts.zip(&going).filter(|(_, goes)| **goes).map(|(part, _)| part).collect();
        losers.dedup();
        self.dropped.entry(reason).or_default().extend(losers);
        self.mesh = cut::without(&self.mesh, &posed.pieces.place_of_vertex, &going);
        true
    }

    /// What the artist never saw as a solid surface of its own.
    fn drop_unreal(
        &mut self,
        Posed { positions, pieces }: &Posed,
        images: &Images,
        cards: &mut Option<Cards>,
    ) -> Result<bool> {
        let (model, keys) = (self.model, self.settings.parts);
        if keys.drop_transparent {
            let marked = clear::find(&self.mesh, model, positions, pieces, images)?;
            let found = Cards::of(&self.mesh, positions, &marked, &self.kept);
            if self.drop("mostly transparent", &marked) {
                *cards = cards.take().or(found);
                return Ok(true);
            }
        }
        Ok(keys.drop_copies
            && (self.drop_parts(LOWER_DETAIL, &stand_ins::coarser_copies(&self.mesh, model, positions))
                || self.drop(DOUBLED, &doubled::copies(&self.mesh, model, pieces))))
    }

    /// What is under and around the animals.
    fn drop_setting(&mut self, posed: &Posed) -> bool {
        let (Posed { positions, pieces }, up) = (posed, self.up());
        if !self.settings.parts.drop_ground {
            return false;
        }
        let loose = plinth::loose(positions, &self.mesh.triangles, pieces, up);
        self.drop(GROUND, &self.mark_pieces(pieces, &loose))
            || self.drop_scenery(posed, scenery::setting)
            || self.cut(GROUND, &plinth::fused(positions, &self.mesh.triangles, pieces, up), posed)
    }

    /// What is not the one animal that is left.
    fn drop_props(&mut self, posed: &Posed) -> bool {
        let (Posed { positions, pieces }, up, keys) = (posed, self.up(), self.settings.parts);
        if !keys.drop_ground {
            return false;
        }
        if keys.animal != Some(ALL_ANIMALS) && self.drop_scenery(posed, scenery::props) {
            return true;
        }
        let is_statue = self.model.takes.is_empty();
        is_statue
            && (self.cut(GROUND, &plinth::perch(positions, &self.mesh.triangles, up), posed)
                || self.drop(SHEET, &plinth::sheet(positions, &self.mesh.triangles, up))
                || !self.dropped.contains_key(SHEET)
                    && self.cut(GROUND, &mound::find(&self.mesh.triangles, positions, pieces, up), posed))
    }

    fn drop_scenery(&mut self, posed: &Posed, find: fn(&Scene) -> Vec<usize>) -> bool {
        if posed.pieces.count < 2 {
            return false;
        }
        let scene = Scene::new(&self.mesh, self.model, &posed.positions, &posed.pieces, self.up());
        let marked = scene.mark(find(&scene));
        self.drop(SCENERY, &marked)
    }

    /// The number of the animal that was taken, if there were several.
    fn choose_animal(&mut self, posed: &Posed, log: &mut Log) -> Result<Option<usize>> {
        let herd = herd::find(&self.mesh, &posed.positions, &posed.pieces, self.up());
        let choice = herd::choose(herd, &self.mesh, self.model, &self.kept, self.settings.parts.animal, log)?;
        let Some((number, others)) = choice else { return Ok(None) };
        self.remove(&others);
        Ok(Some(number))
    }

    fn drop_unseen(&mut self, posed: &Posed, seen: &[Seen]) -> bool {
        let (Posed { positions, pieces }, model, keys) = (posed, self.model, self.settings.parts);
        keys.drop_copies
            && (self.drop(DOUBLED, &doubled::backs(&self.mesh, positions, pieces, seen))
                || self.drop("a toon outline", &hull::find(&self.mesh, model, positions, pieces, seen)))
            || keys.drop_hidden
                && (self.drop(
                    "never seen from outside",
                    &self.mark_pieces(pieces, &hidden::find(&self.mesh, model, pieces, seen)),
                ) || self.cut("an inner wall", &lining::find(&self.mesh, positions, pieces, seen), posed))
    }

    fn complete_half(&mut self, log: &mut Log) -> bool {
        let whole = self.settings.parts.repair_sides.then(|| half::completed(&self.mesh, self.model, self.up()));
        let Some(whole) = whole.flatten() else { return false };
        log.note("it was only one half of an animal, so the other was mirrored from it");
        self.mesh = whole;
        true
    }

    fn mend_winding(&mut self, posed: &Posed, seen: &[Seen], log: &mut Log) -> bool {
        let turned =
            if self.settings.parts.repair_sides { winding::mend(&mut self.mesh, &posed.pieces, seen) } else { 0 };
        if turned > 0 {
            log.note(format!("turned {turned} backward triangle(s) the right way"));
        }
        turned > 0
    }

    fn close_cracks(&mut self, posed: &Posed, log: &mut Log) -> bool {
        let moved = cracks::close(&mut self.mesh, self.model, &posed.positions, &posed.pieces);
        if moved > 0 {
            log.note(format!("closed hairline cracks, at {moved} vertices"));
        }
        moved > 0
    }

    fn part_legs(&mut self, posed: &Posed) -> bool {
        if !self.settings.parts.repair_sides || !self.model.takes.is_empty() {
            return false;
        }
        let web = webbing::find(&self.mesh.triangles, &posed.positions, &posed.pieces, self.up());
        self.cut("a web between two legs", &web, posed)
    }
}

pub fn is_precious(names: &PartNames) -> bool {
    let words = words(&format!("{} {} {}", names.mesh, names.node, names.material));
    words.iter().any(|word| PRECIOUS.iter().any(|precious| word.starts_with(precious)))
}
