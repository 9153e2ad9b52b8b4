//! Simple shapes, in glTF's space: metres, +Y up, +Z forward, counter-clockwise faces.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

pub type Vec3 = nalgebra::Vector3<f32>;

pub const fn vec3(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3::new(x, y, z)
}

/// Normals and UVs may be empty.
#[derive(Clone, Default)]
pub struct Mesh {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub uvs: Vec<[f32; 2]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Mesh {
    /// From 0 to 1 on each axis. On the face at z = 1, the UV is (x, y).
    pub fn cube() -> Self {
        Self::block([0.0; 3], [1.0; 3])
    }

    pub fn block(low: [f32; 3], high: [f32; 3]) -> Self {
        let (mut mesh, low, size) = (Self::default(), Vec3::from(low), Vec3::from(high) - Vec3::from(low));
        for (axis, side) in (0..3).flat_map(|axis| [(axis, 0.0), (axis, 1.0)]) {
            let first = mesh.positions.len() as u32;
            for [u, v] in [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]] {
                let corner = Vec3::ith(axis, side) + Vec3::ith((axis + 1) % 3, u) + Vec3::ith((axis + 2) % 3, v);
                mesh.positions.push(low + corner.component_mul(&size));
                mesh.normals.push(Vec3::ith(axis, 2.0 * side - 1.0));
                mesh.uvs.push([u, v]);
            }
            mesh.quad([0, 1, 2, 3].map(|corner| first + corner), side == 0.0);
        }
        mesh
    }

    /// A closed surface around the Z axis. `profile` gives the radius and z, for 0 at the back to 1 at the front.
    pub fn lathe(around: u32, along: u32, profile: impl Fn(f32) -> (f32, f32)) -> Self {
        let mut mesh = Self::default();
        for (ring, step) in (0..=along).flat_map(|ring| (0..around).map(move |step| (ring, step))) {
            let ((radius, z), angle) = (profile(ring as f32 / along as f32), TAU * step as f32 / around as f32);
            let radius = if ring == 0 || ring == along { 0.0 } else { radius };
            mesh.positions.push(vec3(radius * libm::cosf(angle), radius * libm::sinf(angle), z));
            let (here, next) = (ring * around + step, ring * around + (step + 1) % around);
            if ring < along {
                mesh.quad([here, next, next + around, here + around], false);
            }
        }
        let has_area = |&[a, b, c]: &[u32; 3]| {
            let [a, b, c] = [a, b, c].map(|vertex| mesh.positions[vertex as usize]);
            a != b && b != c && c != a
        };
        Self { triangles: mesh.triangles.iter().copied().filter(has_area).collect(), ..mesh }.smooth()
    }

    /// Of radius 0.5, about the origin.
    pub fn ball(around: u32, along: u32) -> Self {
        Self::lathe(around, along, |t| (0.5 * libm::sinf(t * TAU / 2.0), -0.5 * libm::cosf(t * TAU / 2.0)))
    }

    /// The surface on which `distance` is 0, by surface nets, within `reach` of the origin.
    pub fn implicit(reach: Vec3, cell: f32, distance: impl Fn(Vec3) -> f32) -> Self {
        type Cell = nalgebra::Vector3<i32>;
        let point = |cell_at: Cell| cell_at.map(|i| (i as f32 + 0.5) * cell);
        let [nx, ny, nz]: [i32; 3] = reach.map(|reach| (reach / cell) as i32 + 1).into();
        let (mut mesh, mut vertex_of, mut counts) = (Self::default(), BTreeMap::new(), Vec::new());
        for at in (-nx..nx).flat_map(|x| (-ny..ny).flat_map(move |y| (-nz..nz).map(move |z| Cell::new(x, y, z)))) {
            let near = distance(point(at));
            for axis in (0..3).filter(|_| near.abs() < 2.0 * cell) {
                let end = point(at + Cell::ith(axis, 1));
                let far = distance(end);
                if (near < 0.0) == (far < 0.0) {
                    continue;
                }
                let (u, v) = (Cell::ith((axis + 1) % 3, 1), Cell::ith((axis + 2) % 3, 1));
                let corners = [at - u - v, at - v, at, at - u].map(|around| {
                    let vertex = *vertex_of.entry(<[i32; 3]>::from(around)).or_insert(counts.len());
                    if vertex == counts.len() {
                        mesh.positions.push(Vec3::zeros());
                        counts.push(0.0);
                    }
                    mesh.positions[vertex] += point(at).lerp(&end, near / (near - far));
                    counts[vertex] += 1.0;
                    vertex as u32
                });
                mesh.quad(corners, near >= 0.0);
            }
        }
        mesh.positions.iter_mut().zip(counts).for_each(|(sum, count)| *sum /= count);
        mesh.smooth()
    }

    /// The given triangles alone, with only the vertices that they use.
    pub fn part(&self, triangles: &[[u32; 3]]) -> Self {
        let (mut part, mut renumbered) = (Self::default(), BTreeMap::new());
        for triangle in triangles {
            let triangle = triangle.map(|vertex| {
                *renumbered.entry(vertex).or_insert_with(|| {
                    part.positions.push(self.positions[vertex as usize]);
                    part.normals.extend(self.normals.get(vertex as usize));
                    part.positions.len() as u32 - 1
                })
            });
            part.triangles.push(triangle);
        }
        part
    }

    fn quad(&mut self, [a, b, c, d]: [u32; 4], flipped: bool) {
        self.triangles.extend(if flipped { [[a, c, b], [a, d, c]] } else { [[a, b, c], [a, c, d]] });
    }

    fn smooth(mut self) -> Self {
        let key = |position: &Vec3| <[u32; 3]>::from(position.map(|value| (value + 0.0).to_bits()));
        let mut sums = BTreeMap::<_, Vec3>::new();
        for triangle in &self.triangles {
            let [a, b, c] = triangle.map(|vertex| self.positions[vertex as usize]);
            [a, b, c].iter().for_each(|corner| *sums.entry(key(corner)).or_default() += (b - a).cross(&(c - a)));
        }
        self.normals = self.positions.iter().map(|position| sums[&key(position)].normalize()).collect();
        self
    }
}
