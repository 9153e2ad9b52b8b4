//! Fits one section: its mesh within a budget, with its own UVs or with new ones.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::atlas::{self, Atlas};
use super::paints::{self, Paints};
use super::reduce::Reduced;
use super::section::{Canvas, Section};
use super::section_mesh::SectionMesh;
use super::{Inputs, LIGHT_VERTICES, Snowfall, coverage, rebake, wrap};
use crate::diagnostics::{Error, Result};
use crate::math::{Triangle, area, corners};
use crate::mesh::{Pieces, places};
use crate::payload::limits;

/// The share of a budget that is left to a mesh before unwrapping adds its seams.
const BEFORE_SEAMS: f32 = 0.72;
/// For each place at which a mesh has vertices, its new seams add at least the first, and seldom more than the second.
const FEWEST_SEAMS: f32 = 0.25;
const AMPLE_SEAMS: f32 = 0.55;
/// Faces with no more area than this, in squares of the diagonal, lie along a line.
const FLAT: f32 = 1e-7;
/// Holes are looked for once simplifying leaves less than this share of the area, in a mesh of so many pieces.
const SHRUNK: f32 = 0.95;
const MANY_PIECES: usize = 50;
/// Below this share they are looked for in any mesh: cubes that touch are one piece.
const MUCH_SHRUNK: f32 = 0.7;
/// A surface has about two triangles a vertex. With more than this, inner walls have collapsed into a tangle.
const TANGLED: usize = 3;
/// The share of the outside that may be missing before another way is tried.
const HOLED: f32 = 0.03;
/// Another way is taken if it leaves at most this share of the holes.
const CLEARLY_FEWER: f32 = 0.7;

/// Some of the whole mesh's triangles, and what the pipeline says of their texture.
pub struct Outline {
    pub name: String,
    pub triangles: Vec<Triangle>,
    pub side: Option<u32>,
    pub rebake: Option<bool>,
    pub snowfall: Option<Snowfall>,
}

/// A section that can be fitted to any budget.
pub struct Draft {
    outline: Outline,
    paints: Paints,
    start: Reduced,
    /// Without what nobody would see, unless that makes holes.
    lean: OnceLock<Option<Reduced>>,
    /// Why its UVs cannot serve, whatever the budget.
    must_rebake: Option<&'static str>,
    area: f32,
    has_many_pieces: OnceLock<bool>,
}

impl Draft {
    pub fn new(outline: Outline, inputs: &Inputs) -> Result<Self> {
        let area = area(&inputs.animal.positions, &outline.triangles);
        if area <= FLAT * inputs.animal.bounds.size().norm_squared() {
            let remedy = "check that the model shows in a viewer, and export it again";
            return Err(Error::new(format!("the faces of `{}` have no area", outline.name), remedy));
        }
        let mut mesh = SectionMesh::cut(inputs.animal, outline.triangles.clone());
        let needs_texels =
            |&triangle: &Triangle| inputs.palette.retouch().needs_texels(inputs.animal.mesh.part_of(triangle));
        let (paints, must_rebake) = match outline.rebake {
            Some(true) => (Paints::default(), Some("as asked")),
            Some(false) => (paints::assign(&mut mesh, inputs, true)?, None),
            None if outline.triangles.iter().any(needs_texels) => (Paints::default(), Some("to be painted on")),
            None => {
                let paints = paints::assign(&mut mesh, inputs, false)?;
                let why = unfit_uvs(&mesh, &paints, outline.snowfall, inputs);
                (paints, why)
            }
        };
        let whole = Reduced { mesh, error: 0.0 };
        let start =
            Reduced::start(if must_rebake.is_some() { whole.seamless(inputs).mesh } else { whole.mesh }, inputs);
        Ok(Self { outline, paints, start, lean: OnceLock::new(), must_rebake, area, has_many_pieces: OnceLock::new() })
    }

    pub fn mesh(&self) -> &SectionMesh {
        &self.start.mesh
    }

    /// About the budget at which nothing more is lost.
    pub fn needed_vertices(&self) -> usize {
        self.mesh().vertices.len() * if self.must_rebake.is_some() { 2 } else { 1 }
    }

    /// The coat's mesh without what nobody would see, and the budget that it takes.
    pub fn lean(&self, inputs: &Inputs) -> (&SectionMesh, usize) {
        match self.lean_mesh(inputs) {
            Some(Reduced { mesh, .. }) if self.must_rebake.is_none() => (mesh, mesh.vertices.len()),
            // Seams are not to cost it a triangle that its artist placed.
            Some(Reduced { mesh, .. }) if mesh.triangles.len() == self.outline.triangles.len() => {
                (mesh, with_seams(mesh, AMPLE_SEAMS, inputs))
            }
            Some(Reduced { mesh, .. }) => (mesh, (mesh.vertices.len() as f32 / BEFORE_SEAMS) as usize),
            None => (self.mesh(), self.needed_vertices()),
        }
    }

    fn lean_mesh(&self, inputs: &Inputs) -> Option<&Reduced> {
        let make = || {
            let lean = (self.mesh().vertices.len() > LIGHT_VERTICES).then(|| self.start.lean(LIGHT_VERTICES, inputs));
            lean.filter(|lean| self.holes(&lean.mesh, inputs) <= HOLED)
        };
        self.lean.get_or_init(make).as_ref()
    }

    /// The smallest mesh so far that fills `budget`.
    fn start_for(&self, budget: usize, inputs: &Inputs) -> &Reduced {
        let lean = (budget < self.mesh().vertices.len()).then(|| self.lean_mesh(inputs)).flatten();
        lean.filter(|lean| lean.mesh.vertices.len() >= budget).unwrap_or(&self.start)
    }

    /// With the source's UVs, unless their seams leave so little freedom that new ones give a far better shape.
    fn keeping_uvs(&self, budget: usize, inputs: &Inputs) -> Option<Reduced> {
        let pinned = self.outline.rebake == Some(false);
        let kept = self
            .must_rebake
            .is_none()
            .then(|| self.start_for(budget, inputs).within(budget, pinned, inputs))
            .flatten()?;
        let holes = if pinned { 0.0 } else { self.holes(&kept.mesh, inputs) };
        let is_sounder = |other: Reduced| self.holes(&other.mesh, inputs) < CLEARLY_FEWER * holes;
        if holes > HOLED && self.seamless(BEFORE_SEAMS * budget as f32, inputs).is_some_and(is_sounder) {
            return None;
        }
        let is_poor = |other: Reduced| kept.error > 2.0 * other.error;
        let suspect = !pinned && kept.error > 2.5 * inputs.tolerance;
        (!suspect || !self.seamless(BEFORE_SEAMS * budget as f32, inputs).is_some_and(is_poor)).then_some(kept)
    }

    /// `start` or `lean`, which have none left if the section must be rebaked.
    fn without_seams<'a>(&self, own: &'a Reduced, inputs: &Inputs) -> Cow<'a, Reduced> {
        if self.must_rebake.is_some() { Cow::Borrowed(own) } else { Cow::Owned(own.seamless(inputs)) }
    }

    fn seamless(&self, budget: f32, inputs: &Inputs) -> Option<Reduced> {
        let plain =
            self.without_seams(self.start_for(budget as usize, inputs), inputs).within(budget as usize, true, inputs);
        let holes = plain.as_ref().map_or(1.0, |plain| self.holes(&plain.mesh, inputs));
        let wrapped = (holes > HOLED).then(|| wrap::within(&self.outline.triangles, budget as usize, inputs)).flatten();
        wrapped.filter(|wrapped| self.missing(&wrapped.mesh, inputs) < CLEARLY_FEWER * holes).or(plain)
    }

    /// The share of the outside that is missing from `mesh` because loose pieces were thrown away.
    fn holes(&self, mesh: &SectionMesh, inputs: &Inputs) -> f32 {
        let count_pieces = || {
            Pieces::new(&inputs.animal.positions, &self.outline.triangles)
                .triangles
                .iter()
                .filter(|piece| !piece.is_empty())
                .count()
        };
        let left = area(&mesh.positions(inputs.animal), &mesh.triangles) / self.area;
        let is_suspect =
            left < MUCH_SHRUNK || left < SHRUNK && *self.has_many_pieces.get_or_init(|| count_pieces() >= MANY_PIECES);
        let is_tangled = mesh.triangles.len() > TANGLED * mesh.vertices.len();
        if is_suspect || is_tangled { self.missing(mesh, inputs) } else { 0.0 }
    }

    fn missing(&self, mesh: &SectionMesh, inputs: &Inputs) -> f32 {
        let sources = mesh.sources();
        let left: Vec<Triangle> = mesh.triangles.iter().map(|&triangle| corners(&sources, triangle)).collect();
        coverage::lost(&inputs.animal.positions, &self.outline.triangles, &left)
    }

    /// About how far the section would be from the original within `budget`, in centimetres.
    pub fn error_within(&self, budget: usize, inputs: &Inputs) -> f32 {
        let reduced = self.keeping_uvs(budget, inputs).or_else(|| self.seamless(BEFORE_SEAMS * budget as f32, inputs));
        reduced.map_or(f32::INFINITY, |reduced| reduced.error)
    }

    pub fn finish(&self, budget: usize, inputs: &Inputs) -> Result<Section> {
        let Outline { name, side, rebake, snowfall, .. } = &self.outline;
        let (mesh, canvas) = if let Some(Reduced { mut mesh, .. }) = self.keeping_uvs(budget, inputs) {
            let atlas = Atlas::new(&mesh, &self.paints, inputs, *side, *rebake == Some(false))?;
            let exposure = |sample| snowfall.map_or(0.0, |snowfall| snowfall.exposure(sample));
            let exposures: Vec<f32> = inputs.motion.at_rest(&mesh).iter().map(exposure).collect();
            atlas.apply(&mut mesh, &exposures);
            (mesh, Canvas::Atlas(atlas))
        } else {
            let side = side.unwrap_or(limits::TEXTURE_SIDE) as usize;
            let mesh = (*rebake != Some(false)).then(|| self.unwrapped(budget, side, inputs)).flatten().ok_or_else(|| {
                let remedy = "raise `fit.vertices`, `fit.megabytes` or `texture.size`, allow `texture.rebake`, or drop parts with `parts.drop`";
                Error::new(format!("the section `{name}` cannot be brought down to {budget} vertices"), remedy).at_key("fit.vertices")
            })?;
            let why = self.must_rebake.unwrap_or("as its seams or loose pieces took too many vertices");
            (mesh, Canvas::Rebaked { original: self.outline.triangles.clone(), side, why })
        };
        Ok(Section {
            simplified: mesh.triangles.len() != self.outline.triangles.len(),
            holes: self.holes(&mesh, inputs),
            name: name.clone(),
            mesh,
            canvas,
            painted: None,
        })
    }

    fn unwrapped(&self, budget: usize, side: usize, inputs: &Inputs) -> Option<SectionMesh> {
        let whole = &self.without_seams(&self.start, inputs).mesh;
        // A mesh that may fit as it is gets the chance to stay whole.
        let mut aim = if with_seams(whole, FEWEST_SEAMS, inputs) <= budget {
            whole.vertices.len() as f32
        } else {
            let like = &self.without_seams(self.lean_mesh(inputs).unwrap_or(&self.start), inputs).mesh;
            (budget * like.vertices.len() / with_seams(like, AMPLE_SEAMS, inputs)) as f32
        };
        for _ in 0..8 {
            let mesh = self.seamless(aim, inputs)?.mesh;
            let cut = rebake::cut(&mesh, inputs);
            if cut.vertex_count() > budget {
                aim = 0.95 * mesh.vertices.len() as f32 * budget as f32 / cut.vertex_count() as f32;
            } else if let Some(unwrapped) = rebake::unwrap(&mesh, cut, side) {
                return Some(unwrapped);
            } else {
                aim = 0.6 * mesh.vertices.len() as f32;
            }
        }
        None
    }
}

/// About how many vertices `mesh` has once it is unwrapped.
fn with_seams(mesh: &SectionMesh, seams: f32, inputs: &Inputs) -> usize {
    mesh.vertices.len() + (seams * places(&mesh.positions(inputs.animal)).1.len() as f32) as usize
}

fn unfit_uvs(mesh: &SectionMesh, paints: &Paints, snowfall: Option<Snowfall>, inputs: &Inputs) -> Option<&'static str> {
    if paints.lossy {
        Some("as its colours blend or are too many for an atlas")
    } else if atlas::windows(mesh, paints).iter().any(|(low, high)| (high - low).product() > 4.1) {
        Some("as its texture is tiled")
    } else if snowfall.is_some_and(|snowfall| paints::misplaced_snow(mesh, paints, inputs, snowfall) > 0.04) {
        Some("as its back shares texels with parts that get no snow")
    } else {
        None
    }
}
