//! Brings a mesh under a vertex budget: by softening its creases and by simplifying it, whichever shows less.

use meshopt::{SimplifyOptions, SimplifyVertex, VertexDataAdapter};
use rustc_hash::FxHashSet;

use super::Inputs;
use super::creases::{Creases, Softening};
use super::section_mesh::{SectionMesh, Vertex};
use crate::lists::min_by_key;
use crate::math::{Bounds, Vec2, Vec3, area, corners};
use crate::mesh::{bits, pick, places};
use crate::payload::limits;

const MOST_TRIANGLES: usize = limits::SECTION_INDICES / 3;
/// In a mesh this small the artist has placed every edge, so it keeps its triangles unless the budget forbids.
const MODELLED_VERTICES: usize = 2500;
/// How often creases are weighed against the shape, and the factor within which their errors count as balanced.
const BALANCINGS: usize = 3;
const BALANCED: f32 = 1.3;
/// A mesh is smooth once its creases take less than this share of its vertices.
const FEW_CREASES: f32 = 0.04;
/// As shares of the mesh's size: how far a dense one may stray at first, and any at all.
const FIRST_STRAY: f32 = 0.003;
const FARTHEST_STRAY: f32 = 0.2;
/// In unseen errors: creases that show less are only rounding.
const NO_CREASE: f32 = 0.05;
/// Against a distance error, as meshopt scales them.
const NORMAL_WEIGHT: f32 = 0.2;
const UV_WEIGHT: f32 = 8.0;
/// How far a vertex is moved to stand for one that must stay, as a share of the animal's diagonal.
const FARTHEST_MOVE: f32 = 0.1;

/// What simplification must respect, besides the rest shape.
pub struct Guide {
    /// For a few telling poses, each whole vertex's offset from rest.
    pub poses: Vec<Vec<Vec3>>,
    /// Mesh vertices that stay: soles, and the outlines of small pieces.
    pub kept: Vec<u32>,
}

#[derive(Clone)]
pub struct Reduced {
    pub mesh: SectionMesh,
    /// About how far it is from the original, in centimetres.
    pub error: f32,
}

impl Reduced {
    fn fits(&self, budget: usize) -> bool {
        self.mesh.vertices.len() <= budget && self.mesh.triangles.len() <= MOST_TRIANGLES
    }

    /// Takes a dense mesh down to what the format could hold, once, so that trying budgets on it is quick.
    pub fn start(mesh: SectionMesh, inputs: &Inputs) -> Self {
        let whole = Self { mesh, error: 0.0 };
        if whole.mesh.triangles.len() <= 2 * MOST_TRIANGLES {
            return whole;
        }
        let limit = FIRST_STRAY * inputs.animal.bounds.size().max();
        whole.softened(f32::INFINITY, inputs).simplified(MOST_TRIANGLES, limit, SimplifyOptions::None, inputs)
    }

    /// Without the detail that nobody would see, but with about `fewest` vertices at least.
    pub fn lean(&self, fewest: usize, inputs: &Inputs) -> Self {
        let creases = Creases::new(&self.mesh, inputs);
        let soft = self.with(&creases, &creases.softening_toward(fewest, inputs.unseen));
        if soft.fits(fewest) || self.fits(MODELLED_VERTICES) {
            return soft;
        }
        let triangles = soft.mesh.triangles.len() * fewest / soft.mesh.vertices.len();
        soft.simplified(triangles.max(1), inputs.unseen, SimplifyOptions::None, inputs)
    }

    /// Without the seams of its UVs and paints, for a texture that will be baked afresh.
    pub fn seamless(&self, inputs: &Inputs) -> Self {
        let mut bare = self.clone();
        bare.mesh.vertices.iter_mut().for_each(|vertex| (vertex.uv, vertex.paint) = (Vec2::zeros(), 0));
        bare.softened(NO_CREASE * inputs.unseen, inputs)
    }

    /// None if seams or loose pieces stand in the way. `ruthless` removes the smallest pieces too.
    pub fn within(&self, budget: usize, ruthless: bool, inputs: &Inputs) -> Option<Self> {
        if self.fits(budget) {
            return Some(self.clone());
        }
        let creases = Creases::new(&self.mesh, inputs);
        let smoothest = creases.softening(f32::INFINITY).vertices as f32;
        let mut limit = inputs.unseen;
        let mut round = 0;
        loop {
            round += 1;
            let softening = creases.softening_toward(budget, limit);
            let is_smooth = smoothest > (1.0 - FEW_CREASES) * softening.vertices as f32;
            let reduced = self.with(&creases, &softening).collapsed(budget, ruthless && is_smooth, inputs);
            limit = match &reduced {
                _ if is_smooth => return reduced,
                Some(fitting) if round >= BALANCINGS || fitting.error <= BALANCED * limit => return reduced,
                Some(fitting) => (limit * fitting.error).sqrt(),
                None => f32::INFINITY,
            };
        }
    }

    /// Simplified until it fits.
    fn collapsed(self, budget: usize, ruthless: bool, inputs: &Inputs) -> Option<Self> {
        if self.fits(budget) {
            return Some(self);
        }
        let limit = FARTHEST_STRAY * Bounds::of(self.mesh.positions(inputs.animal)).size().max();
        let mut reduced = self;
        let mut options = SimplifyOptions::None;
        for round in 0..40 {
            let (vertices, triangles) = (reduced.mesh.vertices.len(), reduced.mesh.triangles.len());
            let aim = budget as f32 / vertices as f32 * (0.995 - 0.005 * round as f32);
            reduced = reduced.simplified(
                ((triangles as f32 * aim) as usize).clamp(1, MOST_TRIANGLES),
                limit,
                options,
                inputs,
            );
            if reduced.fits(budget) {
                return Some(reduced).filter(|reduced| !reduced.mesh.triangles.is_empty());
            }
            if reduced.mesh.triangles.len() >= triangles {
                if !ruthless || options == SimplifyOptions::Prune {
                    break;
                }
                options = SimplifyOptions::Prune;
            }
        }
        None
    }

    fn softened(&self, limit: f32, inputs: &Inputs) -> Self {
        let creases = Creases::new(&self.mesh, inputs);
        self.with(&creases, &creases.softening(limit))
    }

    fn with(&self, creases: &Creases, softening: &Softening) -> Self {
        Self { mesh: creases.apply(softening), error: self.error.max(softening.error) }
    }

    /// Toward so many triangles, but straying no more than `limit` centimetres.
    fn simplified(&self, triangles: usize, limit: f32, options: SimplifyOptions, inputs: &Inputs) -> Self {
        let (mesh, guide) = (&self.mesh, inputs.guide());
        let positions = mesh.positions(inputs.animal);
        // meshopt closes seams only where positions are equal to the bit.
        let (place, firsts) = places(&positions);
        let first_here = pick(&firsts, &place);
        let points: Vec<[f32; 3]> = first_here.iter().map(|&first| positions[first as usize].into()).collect();
        let mut flags = vec![SimplifyVertex::None; firsts.len()];
        let spot = |vertex: u32| bits(inputs.animal.positions[vertex as usize]);
        let kept: FxHashSet<[u32; 3]> = guide.kept.iter().copied().map(spot).collect();
        for ((vertex, &first), &place) in mesh.vertices.iter().zip(&first_here).zip(&place) {
            let first = &mesh.vertices[first as usize];
            if (vertex.uv - first.uv).amax() > 1e-4 || vertex.paint != first.paint {
                flags[place as usize] |= SimplifyVertex::Protect;
            }
            if kept.contains(&spot(vertex.source)) {
                flags[place as usize] |= SimplifyVertex::Lock;
            }
        }
        // meshopt weighs an attribute's error by area, so this makes a posed distance count like one at rest.
        let size = Bounds::of(positions.iter().copied()).size().max();
        let area = area(&positions, &mesh.triangles);
        let pose_weight = 0.7 * (triangles as f32 / area.max(1e-12) / guide.poses.len().max(1) as f32).sqrt();
        let mut weights = vec![NORMAL_WEIGHT, NORMAL_WEIGHT, NORMAL_WEIGHT, UV_WEIGHT, UV_WEIGHT];
        weights.resize(5 + 3 * guide.poses.len(), pose_weight);
        let mut attributes = Vec::with_capacity(weights.len() * points.len());
        for vertex in &mesh.vertices {
            attributes.extend(vertex.normal.iter().chain(&vertex.uv));
            attributes.extend(guide.poses.iter().flat_map(|offsets| &offsets[vertex.source as usize]));
        }
        let adapter = VertexDataAdapter::new(bytemuck::cast_slice(&points), size_of::<[f32; 3]>(), 0)
            .expect("the stride divides the length");
        let mut error = 0.0;
        let indices = meshopt::simplify_with_attributes_and_locks(
            mesh.triangles.as_flattened(),
            &adapter,
            &attributes,
            &weights,
            weights.len() * size_of::<f32>(),
            &pick(&flags, &place),
            3 * triangles,
            limit / size,
            options | SimplifyOptions::Permissive,
            Some(&mut error),
        );
        if indices.is_empty() {
            return self.clone();
        }
        let mesh_left = mesh.with_triangles(indices.as_chunks().0.to_vec());
        let mut simplified = Self { mesh: mesh_left, error: self.error.max(error * size) };
        simplified.restore_kept(&mesh.sources(), inputs);
        simplified
    }

    /// Brings back each of the guide's vertices that was among the whole mesh's vertices `before`, by moving the nearest
    /// one there, or else by drawing the nearest triangle out to it.
    /// A locked vertex never moves, but it is lost when all its triangles collapse.
    pub fn restore_kept(&mut self, before: &[u32], inputs: &Inputs) {
        let (animal, kept) = (inputs.animal, &inputs.guide().kept);
        let spot = |vertex: u32| bits(animal.positions[vertex as usize]);
        let spots = |vertices: &[u32]| vertices.iter().map(|&vertex| spot(vertex)).collect::<FxHashSet<_>>();
        let (wanted, mut present) = (spots(kept), spots(&self.mesh.sources()));
        if wanted.is_subset(&present) {
            return;
        }
        let reach = FARTHEST_MOVE * animal.bounds.diagonal();
        for &lost in before.iter().filter(|&&vertex| wanted.contains(&spot(vertex)) && present.insert(spot(vertex))) {
            let gap =
                |vertex: &Vertex| (animal.positions[vertex.source as usize] - animal.positions[lost as usize]).norm();
            let free = self.mesh.vertices.iter().filter(|vertex| !wanted.contains(&spot(vertex.source)));
            match min_by_key(free, |vertex| gap(vertex))
                .filter(|vertex| gap(vertex) < reach)
                .map(|from| spot(from.source))
            {
                Some(from) => {
                    let moving = self.mesh.vertices.iter_mut().filter(|vertex| spot(vertex.source) == from);
                    moving.for_each(|vertex| vertex.source = lost);
                }
                None => {
                    let SectionMesh { vertices, triangles } = &mut self.mesh;
                    let gaps = |&index: &usize| corners(vertices, triangles[index]).iter().map(gap).sum();
                    let Some(nearest) = min_by_key(0..triangles.len(), gaps) else { return };
                    let ([a, b, c], tip) = (triangles[nearest], vertices.len() as u32);
                    vertices.push(Vertex { source: lost, ..vertices[a as usize] });
                    triangles[nearest] = [a, b, tip];
                    triangles.extend([[b, c, tip], [c, a, tip]]);
                }
            }
        }
    }
}
