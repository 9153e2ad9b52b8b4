//! Finds what is mostly transparent: fur cards, invisible boxes and the glassy covers of eyes. The game would draw
//! them solid. Pieces are judged by their pixels, since many an opaque body is marked as blended.

use indexmap::IndexMap;
use rayon::prelude::*;

use super::materials::in_use;
use super::scene::{Shape, area};
use super::strip::is_precious;
use crate::diagnostics::Result;
use crate::math::{Triangle, Vec2, Vec3, area_vector, corners};
use crate::mesh::{Mesh, Pieces};
use crate::model::{Model, PartId};
use crate::texture::albedo::{Albedo, Images};
use crate::words::says;

/// Where each triangle is sampled.
const SPOTS: [[f32; 3]; 4] = [[0.33, 0.33, 0.34], [0.7, 0.15, 0.15], [0.15, 0.7, 0.15], [0.15, 0.15, 0.7]];
/// With a lower mean alpha a piece is mostly transparent.
const SOLID: f32 = 0.6;
/// With a lower alpha, nothing shows.
const INVISIBLE: f32 = 0.15;
/// A tinted tusk or fin has holes in less than this share of it. Fur has them between its strands.
const FEW_HOLES: f32 = 0.1;
/// Editors disagree about which end of an opacity image is solid, so one never takes a piece with this much of the area.
const BODY_SHARE: f32 = 0.5;
/// The faces of a closed or tubular piece cancel to less than this share of its area.
const CLOSED: f32 = 0.3;

/// The triangles that one part has in one piece.
struct Patch {
    part: PartId,
    triangles: Vec<usize>,
    shape: Shape,
    is_closed: bool,
    mean_alpha: f32,
    /// The share of its area that does not show at all.
    holes: f32,
}

/// The mesh as it was when its transparent pieces went, so that fur cards can be baked onto the skin.
pub struct Cards {
    pub mesh: Mesh,
    pub positions: Vec<Vec3>,
    pub dropped: Vec<Triangle>,
    pub kept: Vec<Triangle>,
}

impl Cards {
    /// `marked` is what `find` gives, and `stays` has an entry for each part.
    pub fn of(mesh: &Mesh, positions: &[Vec3], marked: &[bool], stays: &[bool]) -> Option<Self> {
        let goes = |index: &usize| marked[*index] && !stays[mesh.part_of(mesh.triangles[*index]).0];
        let (dropped, kept): (Vec<usize>, Vec<usize>) = (0..marked.len()).partition(goes);
        let [dropped, kept] = [dropped, kept].map(|group| Vec::from_iter(group.iter().map(|&at| mesh.triangles[at])));
        (!dropped.is_empty()).then(|| Self { mesh: mesh.clone(), positions: positions.into(), dropped, kept })
    }
}

/// For each triangle, whether it is to go.
pub fn find(mesh: &Mesh, model: &Model, positions: &[Vec3], pieces: &Pieces, images: &Images) -> Result<Vec<bool>> {
    let mut blended = in_use(model, mesh);
    blended.retain(|&id| model.materials[id].uses_alpha || model.materials[id].opacity.is_some());
    if blended.is_empty() {
        return Ok(Vec::new());
    }
    let opacities: Vec<_> = blended.par_iter().map(|&id| images.opacity(model, &model.materials[id])).collect();
    let opacities = opacities.into_iter().collect::<Result<Vec<_>>>()?;
    let mut groups = IndexMap::<_, Vec<usize>, rustc_hash::FxBuildHasher>::default();
    for (index, &triangle) in mesh.triangles.iter().enumerate() {
        groups.entry((mesh.part_of(triangle), pieces.of_vertex[triangle[0] as usize])).or_default().push(index);
    }
    let patches = groups.into_iter().map(|((part, _), triangles)| {
        let opacity = blended.binary_search(&model.parts[part].material).ok().map(|index| &opacities[index]);
        Patch::measure(mesh, positions, part, triangles, opacity)
    });
    let (solid, clear): (Vec<Patch>, Vec<Patch>) = patches.partition(|patch| patch.mean_alpha >= SOLID);
    let whole: f32 = solid.iter().chain(&clear).map(|patch| patch.shape.area).sum();
    let mut marked = vec![false; mesh.triangles.len()];
    for patch in &clear {
        let has_opacity_image = model.materials[model.parts[patch.part].material].opacity.is_some();
        let is_body = has_opacity_image && patch.shape.area > BODY_SHARE * whole;
        let stays = is_body || patch.is_real(model) && !solid.iter().any(|other| patch.covers(other));
        patch.triangles.iter().for_each(|&index| marked[index] = !stays);
    }
    Ok(marked)
}

impl Patch {
    fn measure(mesh: &Mesh, positions: &[Vec3], part: PartId, triangles: Vec<usize>, opacity: Option<&Albedo>) -> Self {
        let faces = || triangles.iter().map(|&index| corners(positions, mesh.triangles[index]));
        let shape = Shape::of(faces());
        let is_closed = faces().map(area_vector).sum::<Vec3>().norm() / 2.0 < CLOSED * shape.area;
        let (mut clearness, mut holes) = (0.0, 0.0);
        if let Some(opacity) = opacity.filter(|_| shape.area > 0.0) {
            for (&index, face) in triangles.iter().zip(faces()) {
                let share = area(face) / shape.area / SPOTS.len() as f32;
                for alpha in SPOTS.map(|spot| alpha_at(mesh, mesh.triangles[index], spot, opacity)) {
                    clearness += share * (1.0 - alpha);
                    holes += share * f32::from(alpha < INVISIBLE);
                }
            }
        }
        Self { part, triangles, shape, is_closed, mean_alpha: 1.0 - clearness, holes }
    }

    /// Whether it is a part of the animal that is better solid than missing.
    fn is_real(&self, model: &Model) -> bool {
        let names = &model.parts[self.part].names;
        let is_film = [&names.mesh, &names.material].iter().any(|name| {
            says(
                name,
                &[
                    "lash",
                    "eyelash",
                    "brow",
                    "eyebrow",
                    "cornea",
                    "tear",
                    "wet",
                    "occlusion",
                    "shadow",
                    "whisker",
                    "hair",
                ],
            )
        });
        let is_named = is_precious(names) && (self.is_closed || self.mean_alpha > SOLID / 2.0);
        !is_film && (is_named || self.holes < FEW_HOLES && (self.is_closed || self.triangles.len() > 8))
    }

    /// Whether making it solid would hide the other, as a cornea would hide its iris, or a shell of fur the skin.
    fn covers(&self, other: &Self) -> bool {
        let sizes = [self.shape.diagonal(), other.shape.diagonal()];
        let is_long_and_thin = self.shape.area < 0.3 * sizes[0] * sizes[0];
        let is_alike = sizes[1] > 0.2 * sizes[0] && sizes[1] < 3.0 * sizes[0];
        is_alike && !is_long_and_thin && (self.shape.centre - other.shape.centre).norm() < 0.35 * sizes[0].max(sizes[1])
    }
}

fn alpha_at(mesh: &Mesh, triangle: Triangle, spot: [f32; 3], opacity: &Albedo) -> f32 {
    let (uvs, colours) = (corners(&mesh.uvs, triangle), corners(&mesh.colours, triangle));
    let uv: Vec2 = (0..3).map(|corner| uvs[corner] * spot[corner]).sum();
    opacity.at(uv)[3] * (0..3).map(|corner| colours[corner][3] * spot[corner]).sum::<f32>()
}
