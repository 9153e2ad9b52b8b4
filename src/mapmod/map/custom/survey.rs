//! A map as a grid of squares, each with its steepest slope and its trees.

use super::terrain::{Bounds, Heightmap};

const SQUARE_CM: f64 = 1000.0;
/// Along a side. A small map gets smaller squares, and a huge one larger.
const SQUARES: [f64; 2] = [40.0, 2048.0];
/// A circle of one square then has the least radius that the game takes.
const SMALLEST_SQUARE_CM: f64 = 200.0;

/// A column and a row.
pub type Square = [i32; 2];

#[derive(Clone, Copy, Default)]
pub struct Ground {
    /// Rise over run.
    pub slope: f32,
    pub trees: u32,
}

pub struct Survey {
    pub side_cm: f64,
    pub size: Square,
    low: [f64; 2],
    squares: Vec<Ground>,
}

impl Survey {
    pub fn new(bounds: &Bounds, heights: &Heightmap, trees: &[[f64; 2]]) -> Self {
        let [shorter, longer] = [f64::min, f64::max].map(|pick| pick(bounds.size[0], bounds.size[1]));
        let side_cm = SQUARE_CM.min(shorter / SQUARES[0]).max(longer / SQUARES[1]).max(SMALLEST_SQUARE_CM);
        let size = bounds.size.map(|side| (side / side_cm) as i32);
        let spacing = [0, 1].map(|axis| bounds.size[axis] / (heights.vertices[axis] - 1) as f64);
        let slope = |column: usize, row: usize| {
            let [a, b, c, d] = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| heights.height_cm(column + x, row + y));
            let (east, south) = ((b - a + d - c) / 2.0 / spacing[0], (c - a + d - b) / 2.0 / spacing[1]);
            (east * east + south * south).sqrt() as f32
        };
        // The heightmap's own squares that one of ours overlaps.
        let under = |axis: usize, index: i32| {
            let edge = |index: i32| f64::from(index) * side_cm / spacing[axis];
            edge(index) as usize..(edge(index + 1).ceil() as usize).min(heights.vertices[axis] - 1)
        };
        let ground = |x: i32, y: i32| {
            let slopes = under(1, y).flat_map(|row| under(0, x).map(move |column| slope(column, row)));
            Ground { slope: slopes.fold(0.0, f32::max), trees: 0 }
        };
        let squares = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| ground(x, y))).collect();
        let mut survey = Self { side_cm, size, low: bounds.low, squares };
        for tree in trees.iter().filter(|tree| bounds.holds(**tree, 0.0)) {
            if let Some(index) = survey.index([0, 1].map(|axis| ((tree[axis] - bounds.low[axis]) / side_cm) as i32)) {
                survey.squares[index].trees += 1;
            }
        }
        survey
    }

    fn index(&self, [x, y]: Square) -> Option<usize> {
        ((0..self.size[0]).contains(&x) && (0..self.size[1]).contains(&y)).then(|| (y * self.size[0] + x) as usize)
    }

    pub fn has_trees(&self) -> bool {
        self.squares.iter().any(|square| square.trees > 0)
    }

    pub fn centre_cm(&self, square: Square) -> [f64; 2] {
        [0, 1].map(|axis| self.low[axis] + (f64::from(square[axis]) + 0.5) * self.side_cm)
    }

    /// The steepest slope and all the trees within `reach` squares. `None` if that touches the map's edge.
    pub fn around(&self, [x, y]: Square, reach: i32) -> Option<Ground> {
        self.index([x - reach - 1, y - reach - 1]).and(self.index([x + reach + 1, y + reach + 1]))?;
        let mut squares = (y - reach..=y + reach).flat_map(|y| (x - reach..=x + reach).map(move |x| [x, y]));
        squares.try_fold(Ground::default(), |all, square| {
            let one = self.squares[self.index(square)?];
            Some(Ground { slope: all.slope.max(one.slope), trees: all.trees + one.trees })
        })
    }
}
