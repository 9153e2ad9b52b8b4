//! One closed skin around an animal of loose pieces, such as cubes or cards, which simplifying could only throw away.
//!
//! The pieces fill cells of a grid. The outside of those cells is the skin, and each of its corners is then moved onto
//! the nearest vertex of the whole mesh, so that any clip can pose it.

use super::Inputs;
use super::reduce::Reduced;
use super::section_mesh::{SectionMesh, Vertex};
use crate::lists::{min_by_key, number_alike};
use crate::math::{Bounds, Triangle, Vec2, Vec3, area_vector, corners, unit_or};

/// Cells along the diagonal, tried in turn. The first keeps thin legs apart, and the last fits any budget.
const CELLS: [f32; 7] = [110.0, 80.0, 56.0, 40.0, 28.0, 20.0, 14.0];
/// Empty cells around the animal, through which the outside is connected.
const MARGIN: usize = 1;
/// How often the budget is lowered to make room for the vertices that shading adds.
const ATTEMPTS: usize = 3;
/// Normals that sum to less than this share of their lengths belong to both sides of a sheet.
const CANCELLED: f32 = 0.2;

/// `original` is triangles of the whole mesh.
pub fn within(original: &[Triangle], budget: usize, inputs: &Inputs) -> Option<Reduced> {
    CELLS.into_iter().find_map(|cells| {
        let grid = Grid::new(original, &inputs.animal.positions, cells);
        let mut mesh = SectionMesh::cut(inputs.animal, grid.skin());
        mesh.vertices.iter_mut().for_each(|vertex| vertex.uv = Vec2::zeros());
        let mut whole = Reduced { mesh, error: grid.cell / 2.0 };
        whole.restore_kept(original.as_flattened(), inputs);
        whole.mesh = shaded(&whole.mesh, inputs);
        let mut aim = budget;
        for _ in 0..ATTEMPTS {
            let reduced = whole.within(aim, false, inputs)?;
            let mesh = shaded(&reduced.mesh, inputs);
            if mesh.vertices.len() <= budget {
                return Some(Reduced { mesh, ..reduced }).filter(|reduced| !reduced.mesh.triangles.is_empty());
            }
            aim = aim * budget / mesh.vertices.len() * 19 / 20;
        }
        None
    })
}

struct Grid {
    cell: f32,
    /// How far apart neighbours along each axis are in the lists below. A cell has the index of its lowest corner.
    strides: [usize; 3],
    filled: Vec<bool>,
    /// For each corner, the squared distance to the nearest vertex so far, and that vertex.
    nearest: Vec<(f32, u32)>,
}

impl Grid {
    fn new(triangles: &[Triangle], positions: &[Vec3], cells: f32) -> Self {
        let bounds = Bounds::of(triangles.as_flattened().iter().map(|&vertex| positions[vertex as usize]));
        let cell = bounds.diagonal().max(1e-20) / cells;
        let size = bounds.size().map(|length| (length / cell) as usize + 2 + 2 * MARGIN);
        let (strides, count) = ([1, size.x, size.x * size.y], size.product());
        let mut grid = Self { cell, strides, filled: vec![false; count], nearest: vec![(f32::INFINITY, 0); count] };
        for &triangle in triangles {
            let points =
                corners(positions, triangle).map(|point| ((point - bounds.low) / cell).add_scalar(MARGIN as f32));
            let [a, b, c] = points;
            // Two samples to a cell leave none out.
            let steps = (2.0 * (b - a).amax().max((c - a).amax())) as usize + 1;
            for (i, j) in (0..=steps).flat_map(|i| (0..=steps - i).map(move |j| (i, j))) {
                let sample = a + ((b - a) * i as f32 + (c - a) * j as f32) / steps as f32;
                let own = min_by_key(0..3, |&corner| (points[corner] - sample).norm_squared()).unwrap_or(0);
                let low = sample.zip_map(&size, |value, size| (value as usize).clamp(MARGIN, size - 2 - MARGIN));
                grid.fill(low.into(), points[own], triangle[own]);
            }
        }
        grid
    }

    fn fill(&mut self, cell: [usize; 3], point: Vec3, vertex: u32) {
        let index = |at: [usize; 3]| (0..3).map(|axis| at[axis] * self.strides[axis]).sum::<usize>();
        self.filled[index(cell)] = true;
        for corner in (0..8).map(|i| [0, 1, 2].map(|axis| cell[axis] + (i >> axis & 1))) {
            let distance = (point - Vec3::from(corner.map(|at| at as f32))).norm_squared();
            if distance < self.nearest[index(corner)].0 {
                self.nearest[index(corner)] = (distance, vertex);
            }
        }
    }

    /// Clockwise from outside, over the whole mesh's vertices.
    fn skin(&self) -> Vec<Triangle> {
        let (mut outside, mut pending, mut skin) = (vec![false; self.filled.len()], vec![0_usize], Vec::new());
        outside[0] = true;
        while let Some(cell) = pending.pop() {
            for (axis, onward) in (0..3).flat_map(|axis| [(axis, true), (axis, false)]) {
                let [step, u, v] = [0, 1, 2].map(|i| self.strides[(axis + i) % 3]);
                // A step off one side of the grid comes in at the margin of the other, which is outside too.
                let next = if onward { cell + step } else { cell.wrapping_sub(step) };
                match self.filled.get(next) {
                    Some(true) => {
                        let low = cell.max(next);
                        let [a, b, c, d] = [low, low + u, low + u + v, low + v].map(|corner| self.nearest[corner].1);
                        skin.extend(if onward { [[a, b, c], [a, c, d]] } else { [[a, c, b], [a, d, c]] });
                    }
                    Some(false) if !std::mem::replace(&mut outside[next], true) => pending.push(next),
                    _ => {}
                }
            }
        }
        skin.retain(|[a, b, c]| a != b && b != c && c != a);
        skin
    }
}

/// With normals made from its faces: one at each place, or two where both sides of a sheet meet.
fn shaded(mesh: &SectionMesh, inputs: &Inputs) -> SectionMesh {
    let positions = mesh.positions(inputs.animal);
    let (place, firsts) = crate::mesh::places(&positions);
    let triangles = mesh.triangles.iter().map(|&triangle| corners(&place, triangle));
    let triangles: Vec<Triangle> = triangles.filter(|[a, b, c]| a != b && b != c && c != a).collect();
    let face = |&triangle: &Triangle| -area_vector(corners(&positions, corners(&firsts, triangle)));
    let faces: Vec<Vec3> = triangles.iter().map(face).collect();
    let each_corner =
        || triangles.iter().zip(&faces).flat_map(|(triangle, face)| triangle.map(|at| (at as usize, *face)));
    let mut around = vec![(Vec3::zeros(), 0.0, Vec3::zeros()); firsts.len()];
    for (at, face) in each_corner() {
        let (sum, total, largest) = around[at];
        around[at] = (sum + face, total + face.norm(), if face.norm() > largest.norm() { face } else { largest });
    }
    let side = |(at, face): (usize, Vec3)| {
        let (sum, total, largest) = around[at];
        (at, face.dot(if sum.norm() > CANCELLED * total { &sum } else { &largest }) < 0.0)
    };
    let (numbers, first_corners) = number_alike(each_corner().map(side));
    let mut normals = vec![Vec3::zeros(); first_corners.len()];
    numbers.iter().zip(each_corner()).for_each(|(&number, (_, face))| normals[number as usize] += face);
    let vertex = |&corner: &u32| mesh.vertices[firsts[triangles.as_flattened()[corner as usize] as usize] as usize];
    let mut shaded =
        SectionMesh { vertices: first_corners.iter().map(vertex).collect(), triangles: numbers.as_chunks().0.to_vec() };
    // A mesh's normals are in bind space. Posing each axis shows how that is turned at each vertex.
    let axes = [Vec3::x(), Vec3::y(), Vec3::z()].map(|normal| {
        let vertices = shaded.vertices.iter().map(|&vertex| Vertex { normal, ..vertex }).collect();
        inputs.motion.at_rest(&SectionMesh { vertices, triangles: Vec::new() })
    });
    for (index, (vertex, normal)) in shaded.vertices.iter_mut().zip(normals).enumerate() {
        vertex.normal = unit_or(Vec3::from_fn(|axis, _| axes[axis][index].normal.dot(&normal)), Vec3::z());
    }
    shaded
}
