//! Finds what does not touch the animal: backdrops, trees, stones and crumbs in the air.

use super::bonds::{Bond, Bonds};
use super::likeness::likeliest_animal;
use super::voxels::{Cell, Grid, Voxels, clusters};
use crate::cleanup::scene::{Piece, Scene, Shape};
use crate::math::Vec3;

/// Along the animal's diagonal.
const CELLS_ACROSS: i32 = 64;
/// In cells, how far a piece may hover: a crumb hardly at all, an antler more, and what a bone carries most.
const CRUMB_REACH: i32 = 1;
const PART_REACH: i32 = 3;
const CARRIED_REACH: i32 = 5;
/// Of the animal's height. What ends this near to its lowest point is on the floor.
const FLOOR: f32 = 0.1;
/// Each round takes in what hovers beside the pieces of the round before.
const MOST_ROUNDS: usize = 64;

/// Pieces that touch one another, but not the animal.
struct Cluster<'a> {
    pieces: &'a [Piece],
    shape: Shape,
    cells: Vec<Cell>,
    is_carried: bool,
}

/// The animal, as far as it is known.
struct Animal {
    shape: Shape,
    grid: Grid,
    voxels: Voxels,
}

pub fn find(scene: &Scene, bonds: &Bonds) -> Vec<Piece> {
    let groups = clusters(scene, &Vec::from_iter(scene.all()), &bonds.flexing());
    let groups: Vec<&[Piece]> = groups.iter().collect();
    let main = (groups.len() > 1).then(|| likeliest_animal(scene, bonds, &groups));
    let Some(main) = main.flatten() else { return Vec::new() };
    let shape = scene.shape(main);
    let grid = Grid { origin: shape.bounds.low, cell_size: shape.diagonal() / CELLS_ACROSS as f32 };
    let mut animal = Animal { shape, grid, voxels: Voxels::default() };
    animal.voxels.add(&grid.cells(scene, main));

    let others = groups.into_iter().filter(|&group| group != main).map(|pieces| Cluster {
        pieces,
        shape: scene.shape(pieces),
        cells: grid.cells(scene, pieces),
        is_carried: pieces.iter().all(|&piece| bonds.of_piece[piece] == Bond::Carried),
    });
    let mut strays: Vec<Cluster> = others.collect();
    // From the top down, so that a leg is taken in before its hoof.
    strays.sort_by(|a, b| b.shape.centre.z.total_cmp(&a.shape.centre.z));
    for _ in 0..MOST_ROUNDS {
        let before = strays.len();
        strays.retain(|cluster| !animal.take_in(cluster));
        if strays.len() == before {
            return strays.iter().flat_map(|cluster| cluster.pieces).copied().collect();
        }
    }
    Vec::new()
}

impl Animal {
    /// Tells whether the cluster was a part of the animal.
    fn take_in(&mut self, cluster: &Cluster) -> bool {
        let belongs = self.has(cluster);
        if belongs {
            self.shape.add(&cluster.shape);
            self.voxels.add(&cluster.cells);
        }
        belongs
    }

    fn has(&self, cluster: &Cluster) -> bool {
        let (own, whole) = (&cluster.shape, &self.shape);
        let gap = (own.bounds.low.sup(&whole.bounds.low) - own.bounds.high.inf(&whole.bounds.high)).max();
        if gap > (CARRIED_REACH + 1) as f32 * self.grid.cell_size {
            return false;
        }
        let is_inside =
            own.diagonal() < whole.diagonal() && self.voxels.surround(self.grid.cell(own.centre), CELLS_ACROSS);
        if is_inside || cluster.is_carried && self.is_near(cluster, CARRIED_REACH) {
            return true;
        }
        if (own.bounds.low.z - whole.bounds.low.z).abs() < FLOOR * whole.height() {
            return self.holds_up(cluster);
        }
        // A wall or a tree rises from below the animal to above it.
        let towers = own.bounds.low.z < whole.bounds.low.z && own.bounds.high.z > whole.bounds.high.z;
        let reach = ((own.diagonal() / self.grid.cell_size / 2.0) as i32).clamp(CRUMB_REACH, PART_REACH);
        !towers && self.is_near(cluster, reach)
    }

    fn is_near(&self, cluster: &Cluster, reach: i32) -> bool {
        let stride = cluster.cells.len() / 1000 + 1;
        cluster.cells.iter().step_by(stride).any(|&cell| self.voxels.is_near(cell, reach))
    }

    /// Of what is on the floor, a hoof has its leg right above it, and a leg or a tail meets the body at its top.
    /// A stone or a plant only stands beside them.
    fn holds_up(&self, cluster: &Cluster) -> bool {
        let upper = self.grid.cell(Vec3::z() * cluster.shape.level(0.8)).z;
        let is_tall = cluster.shape.bounds.high.z > self.shape.level(2.0 * FLOOR);
        let mut top = cluster.cells.iter().filter(|cell| cell.z >= upper);
        top.any(|&cell| self.voxels.is_ahead(cell, Cell::z(), 2) || is_tall && self.voxels.is_near(cell, 1))
    }
}
