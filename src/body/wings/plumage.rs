//! Which faces of the bird lend their colours to made wings: those where each row of feathers lies when it is closed.

use super::planform::Row;
use super::trunk::Trunk;
use crate::math::{Triangle, Vec2, corners};
use crate::orient::PlacedMesh;
use crate::texture::albedo::Palette;

/// Where a row shows: shares of the way from the shoulder to the tail's end, and radians round from the top. Of the
/// faces there, it takes the one that is lighter than this share of the others, so a stray spot is passed over.
struct Patch {
    back: [f32; 3],
    round: [f32; 3],
    lightness: f32,
}

const COVERTS: Patch = Patch { back: [0.1, 0.2, 0.3], round: [0.8, 1.1, 1.4], lightness: 0.5 };
const SECONDARIES: Patch = Patch { back: [0.34, 0.44, 0.54], round: [0.7, 1.0, 1.3], lightness: 0.4 };
const PRIMARIES: Patch = Patch { back: [0.5, 0.6, 0.7], round: [0.7, 1.0, 1.3], lightness: 0.25 };
/// The breast, which lines the wing.
const LINING: Patch = Patch { back: [0.05, 0.15, 0.25], round: [2.0, 2.3, 2.6], lightness: 0.5 };

pub struct Plumage([Triangle; 4]);

impl Plumage {
    pub fn of(animal: &PlacedMesh, trunk: &Trunk, shoulder_x: f32, palette: Palette) -> Self {
        let lightness = |face: Triangle| {
            let material = &palette.materials()[palette.material_of(animal.mesh.part_of(face))];
            let uv = corners(&animal.mesh.uvs, face).iter().sum::<Vec2>() / 3.0;
            // An image that cannot be read is reported when the coat is drawn.
            let colour = palette.albedo(material).map_or([1.0; 4], |albedo| albedo.at(uv));
            (0..3).map(|channel| colour[channel] * animal.mesh.colours[face[0] as usize][channel]).sum::<f32>()
        };
        Self([COVERTS, SECONDARIES, PRIMARIES, LINING].map(|patch| {
            let stations = patch.back.map(|share| shoulder_x + (trunk.slices.from - shoulder_x) * share);
            let mut faces = stations.map(|x| patch.round.map(|round| trunk.face(x, round))).concat();
            faces.sort_by(|&a, &b| lightness(a).total_cmp(&lightness(b)));
            faces[(patch.lightness * faces.len() as f32) as usize]
        }))
    }

    pub fn face(&self, row: Row, is_top: bool) -> Triangle {
        let [coverts, secondaries, primaries, lining] = self.0;
        match row {
            Row::Covert if is_top => coverts,
            Row::Covert => lining,
            Row::Secondary => secondaries,
            Row::Primary => primaries,
        }
    }
}
