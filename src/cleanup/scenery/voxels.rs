//! Surfaces as the cells of a grid that they pass through, to tell what touches what.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::cleanup::scene::{Piece, Scene, scatter};
use crate::lists::{Lists, Sets};
use crate::math::Vec3;

pub type Cell = nalgebra::Vector3<i32>;

/// Keeps sums of cells from overflowing, when something lies immensely far away.
const FARTHEST_CELL: f32 = 1e6;

#[derive(Clone, Copy)]
pub struct Grid {
    pub origin: Vec3,
    pub cell_size: f32,
}

impl Grid {
    pub fn cell(&self, point: Vec3) -> Cell {
        ((point - self.origin) / self.cell_size)
            .map(|steps| (steps.clamp(-FARTHEST_CELL, FARTHEST_CELL) + FARTHEST_CELL) as i32)
    }

    /// The cells that some pieces pass through, each once. Of pieces far larger than the cells, only some.
    pub fn cells(&self, scene: &Scene, group: &[Piece]) -> Vec<Cell> {
        const MOST_STEPS_ACROSS: f32 = 256.0;
        let spacing = (0.6 * self.cell_size).max(scene.shape(group).diagonal() / MOST_STEPS_ACROSS);
        let (mut seen, mut cells) = (FxHashSet::default(), Vec::new());
        for face in scene.faces(group) {
            scatter(face, spacing, |point| {
                let cell = self.cell(point);
                if cells.last() != Some(&cell) && seen.insert(cell) {
                    cells.push(cell);
                }
            });
        }
        cells
    }
}

#[derive(Default)]
pub struct Voxels(FxHashSet<Cell>);

impl Voxels {
    pub fn add(&mut self, cells: &[Cell]) {
        self.0.extend(cells);
    }

    /// Whether any lies within `reach` cells.
    pub fn is_near(&self, cell: Cell, reach: i32) -> bool {
        around(reach).any(|offset| self.0.contains(&(cell + offset)))
    }

    /// Whether any lies up to `reach` cells away in a direction.
    pub fn is_ahead(&self, cell: Cell, direction: Cell, reach: i32) -> bool {
        (1..=reach).any(|steps| self.0.contains(&(cell + direction * steps)))
    }

    /// Whether they are all around a cell, as a skin is around a rib. One side may be an open mouth.
    pub fn surround(&self, cell: Cell, reach: i32) -> bool {
        let directions = (0..3).flat_map(|axis| [Cell::ith(axis, 1), Cell::ith(axis, -1)]);
        directions.filter(|&direction| self.is_ahead(cell, direction, reach)).count() >= 5
    }
}

fn around(reach: i32) -> impl Iterator<Item = Cell> {
    let steps = move || -reach..=reach;
    steps().flat_map(move |x| steps().flat_map(move |y| steps().map(move |z| Cell::new(x, y, z))))
}

/// Where one surface touches another.
pub struct Contact {
    grid: Grid,
    cells: Vec<Cell>,
    /// Of the first surface.
    pub share: f32,
}

impl Contact {
    pub fn between(scene: &Scene, first: &[Piece], second: &[Piece]) -> Self {
        const CELLS_ACROSS: f32 = 64.0;
        let shape = scene.shape(first);
        let grid = Grid { origin: shape.bounds.low, cell_size: shape.diagonal() / CELLS_ACROSS };
        let mut voxels = Voxels::default();
        voxels.add(&grid.cells(scene, second));
        let mut cells = grid.cells(scene, first);
        let whole = cells.len();
        cells.retain(|&cell| voxels.is_near(cell, 1));
        Self { grid, share: cells.len() as f32 / whole as f32, cells }
    }

    /// The highest Z of it.
    pub fn top(&self) -> Option<f32> {
        let steps = self.cells.iter().map(|cell| cell.z).max()? - self.grid.cell(self.grid.origin).z;
        Some(self.grid.origin.z + steps as f32 * self.grid.cell_size)
    }

    /// Into how many separate spots it falls.
    pub fn spots(&self) -> usize {
        let indices: FxHashMap<Cell, u32> = self.cells.iter().copied().zip(0..).collect();
        let mut spots = Sets::new(self.cells.len());
        for (cell, index) in self.cells.iter().zip(0..) {
            for &other in around(1).filter_map(|offset| indices.get(&(cell + offset))) {
                spots.join(index, other);
            }
        }
        spots.numbered().1
    }
}

/// The `members`, grouped where they touch. Those in `together`, which is sorted, are one group in any case.
pub fn clusters(scene: &Scene, members: &[Piece], together: &[Piece]) -> Lists<Piece> {
    /// Surfaces that cross share a cell of any size. These are small enough to part a stone from a paw beside it.
    const CELLS_ACROSS: f32 = 128.0;
    let whole = scene.shape(members);
    let grid = Grid { origin: whole.bounds.low, cell_size: whole.diagonal() / CELLS_ACROSS };
    let (mut owners, mut sets) = (FxHashMap::default(), Sets::new(members.len()));
    let mut first_together = None;
    for (&piece, index) in members.iter().zip(0..) {
        for cell in grid.cells(scene, &[piece]) {
            sets.join(index, *owners.entry(cell).or_insert(index));
        }
        if together.binary_search(&piece).is_ok() {
            sets.join(index, *first_together.get_or_insert(index));
        }
    }
    let (cluster_of, count) = sets.numbered();
    Lists::grouped(count, &Vec::from_iter(cluster_of.into_iter().zip(members.iter().copied())))
}
