//! All that fitting knows of an animal: its vertices, their colours, where they go, and which of them matter.

use std::sync::OnceLock;

use super::reduce::Guide;
use super::section_mesh::SectionMesh;
use crate::anatomy::eyes::Eyeballs;
use crate::math::{Vec3, spread_out};
use crate::orient::PlacedMesh;
use crate::payload::rigs::Gait;
use crate::payload::skan::Sample;
use crate::pipeline::{EyeKeys, FitKeys, SectionKeys, SnowKeys, TextureKeys};
use crate::texture::albedo::Palette;
use crate::units::{Centimetres, round_to_digits};

/// An error in the shape that does not show: at 3 m, a pixel of a 1080p screen covers 0.3 cm.
const UNSEEN: Centimetres = Centimetres(0.25);
/// As shares of the animal's diagonal, the least and the most that this is. One steps back from a large animal, and
/// up to a small one.
const UNSEEN_SHARES: (f32, f32) = (0.0012, 0.003);
/// A share of the animal's diagonal.
const TOLERANCE: f32 = 0.005;
/// Vertices and MiB. A smaller budget is not spent on the roll of the paws.
const FRUGAL: (usize, f32) = (200, 0.8);
const PROBES: usize = 96;

pub struct Settings<'a> {
    pub budgets: &'a FitKeys,
    pub sections: &'a [SectionKeys],
    pub texture: &'a TextureKeys,
    pub eyes: &'a EyeKeys,
    pub snow: &'a SnowKeys,
}

/// Moves the mesh's vertices.
pub trait Motion: Sync {
    /// Gets some of them ready to be moved many times.
    fn select(&self, vertices: &[u32]) -> Box<dyn Selection + '_>;
    /// With the section's own normals.
    fn at_rest(&self, mesh: &SectionMesh) -> Vec<Sample>;
    /// Whether the game moves a vertex when it bends a leg.
    fn has_leg_row(&self, vertex: u32) -> bool;
}

pub trait Selection: Sync {
    fn at_rest(&self) -> Vec<Vec3>;
    /// `phase` runs from 0 to 1.
    fn at(&self, clip: &ClipOutline, phase: f32) -> Vec<Vec3>;
}

pub struct ClipOutline<'a> {
    pub index: usize,
    pub name: &'a str,
    pub seconds: f32,
    pub looping: bool,
    /// How many spans there are between an artist's keys; else 1.
    pub key_spans: usize,
    /// The gait that its paws are planted by.
    pub footfalls: Option<Gait>,
    pub pinned_frames: Option<usize>,
}

impl ClipOutline<'_> {
    /// Between so many frames.
    pub fn spans(&self, frames: usize) -> usize {
        frames - usize::from(!self.looping)
    }
}

/// The vertices that a paw stands on.
pub struct Sole<'a> {
    /// In the game's order.
    pub leg: usize,
    pub marks: &'a [u32],
}

pub struct Landmarks<'a> {
    pub soles: Vec<Sole<'a>>,
    /// For each vertex, how much it follows the head.
    pub in_head: Vec<f32>,
    pub eyeballs: Option<Eyeballs>,
    /// For each part of the mesh: its declared section, and whether it is named as an eye, a tooth or the like.
    pub part_sections: Vec<Option<usize>>,
    pub precious_parts: Vec<bool>,
    pub back: Centimetres,
}

pub struct Inputs<'a> {
    pub animal: &'a PlacedMesh,
    pub palette: Palette<'a>,
    pub motion: &'a dyn Motion,
    pub(super) clips: Vec<ClipOutline<'a>>,
    pub(super) landmarks: Landmarks<'a>,
    pub(super) settings: Settings<'a>,
    /// In centimetres, how far playback may stray.
    pub(super) tolerance: f32,
    /// In centimetres, an error in the shape that does not show.
    pub(super) unseen: f32,
    /// A few vertices from all over, on which frame counts are tried.
    pub(super) probes: Box<dyn Selection + 'a>,
    guide: OnceLock<Guide>,
}

impl<'a> Inputs<'a> {
    pub fn new(
        animal: &'a PlacedMesh,
        palette: Palette<'a>,
        motion: &'a dyn Motion,
        clips: Vec<ClipOutline<'a>>,
        landmarks: Landmarks<'a>,
        settings: Settings<'a>,
    ) -> Self {
        let diagonal = animal.bounds.diagonal();
        let tolerance = settings.budgets.tolerance.map_or(round_to_digits(TOLERANCE * diagonal, 2), |given| given.0);
        let unseen = UNSEEN.0.clamp(UNSEEN_SHARES.0 * diagonal, UNSEEN_SHARES.1 * diagonal);
        let all: Vec<u32> = (0..animal.positions.len() as u32).collect();
        let probes = motion.select(&spread_out(&animal.positions, &all, PROBES));
        Self { animal, palette, motion, clips, landmarks, settings, tolerance, unseen, probes, guide: OnceLock::new() }
    }

    /// Whether frames may stray farther where the animal moves too fast to follow. A given tolerance holds everywhere.
    pub(super) fn allows_blur(&self) -> bool {
        self.settings.budgets.tolerance.is_none()
    }

    pub(super) fn is_frugal(&self) -> bool {
        let FitKeys { vertices, megabytes, .. } = *self.settings.budgets;
        vertices.is_some_and(|vertices| vertices < FRUGAL.0) || megabytes < FRUGAL.1
    }

    /// Only a mesh that is simplified needs it. Sections are fitted one after another, so no thread waits here.
    pub(super) fn guide(&self) -> &Guide {
        self.guide.get_or_init(|| super::guide::guide(self))
    }
}
