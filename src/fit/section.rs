//! A fitted section: its mesh, and how to draw all its colours on one texture.

use super::Inputs;
use super::atlas::Atlas;
use super::rebake::{self, Texels};
use super::section_mesh::SectionMesh;
use crate::diagnostics::{Log, Result, WarningKind};
use crate::math::Triangle;
use crate::payload::limits;
use crate::picture::Picture;
use crate::texture::snow::Rect;

/// The share of the outside that may be missing before the user is warned.
const BADLY_HOLED: f32 = 0.15;

pub struct Section {
    pub name: String,
    pub mesh: SectionMesh,
    pub simplified: bool,
    pub(super) canvas: Canvas,
    /// What `paint` gave, if that was done ahead.
    pub(super) painted: Option<Texels>,
    /// The share of its outside that simplifying lost.
    pub(super) holes: f32,
}

pub(super) enum Canvas {
    Atlas(Atlas),
    Rebaked { original: Vec<Triangle>, side: usize, why: &'static str },
}

impl Section {
    /// What was done to it, if anything.
    pub fn note(&self) -> Option<String> {
        let changes = match (&self.canvas, self.simplified) {
            (Canvas::Atlas(_), false) => return None,
            (Canvas::Atlas(_), true) => "simplified".into(),
            (Canvas::Rebaked { why, .. }, false) => format!("given new UVs, {why}"),
            (Canvas::Rebaked { why, .. }, true) => format!("simplified, and given new UVs, {why}"),
        };
        Some(format!("`{}` was {changes}; it has {} vertices", self.name, self.mesh.vertices.len()))
    }

    /// `budget` is the most vertices that all sections had.
    pub fn warn_of_holes(&self, budget: usize, log: &mut Log) {
        if self.holes <= BADLY_HOLED {
            return;
        }
        let percent = 100.0 * self.holes;
        let lost = format!("simplifying lost {percent:.0}% of the outside of `{}`", self.name);
        let message = format!("{lost}; allow more vertices, or `texture.rebake`");
        let warning = log.warn(WarningKind::Holes, "fit.vertices", message);
        if budget < limits::VERTICES {
            warning.cure_with(limits::VERTICES);
        }
    }

    /// Of its texture.
    pub fn side(&self) -> usize {
        match self.canvas {
            Canvas::Atlas(Atlas { side, .. }) | Canvas::Rebaked { side, .. } => side,
        }
    }

    pub fn texture(&self, inputs: &Inputs) -> Result<Picture> {
        match (&self.canvas, &self.painted) {
            (_, Some(texels)) => Ok(texels.picture()),
            (Canvas::Atlas(atlas), _) => atlas.draw(inputs),
            (Canvas::Rebaked { original, side, .. }, _) => {
                Ok(rebake::bake(&self.mesh, original, *side, inputs)?.picture())
            }
        }
    }

    /// None unless all its colours are our own paint, and so wait for no image.
    pub(super) fn paint(&self, inputs: &Inputs) -> Result<Option<Texels>> {
        let is_painted = |vertex: u32| inputs.palette.retouch().replaces(inputs.animal.mesh.parts[vertex as usize]);
        match &self.canvas {
            Canvas::Rebaked { original, side, .. } if original.iter().all(|triangle| is_painted(triangle[0])) => {
                rebake::bake(&self.mesh, original, *side, inputs).map(Some)
            }
            _ => Ok(None),
        }
    }

    /// The cells of the texture that hold flat colours.
    pub fn swatches(&self) -> Vec<Rect> {
        match &self.canvas {
            Canvas::Atlas(atlas) => atlas.swatches(),
            Canvas::Rebaked { .. } => Vec::new(),
        }
    }
}
