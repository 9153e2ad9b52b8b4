//! Thins a scan or a sculpt before anything else looks at it. The game gets a few thousand vertices in the end, so
//! stripping, finding the body and binding have no use for a million triangles.

use meshopt::{SimplifyOptions, VertexDataAdapter};
use rayon::prelude::*;

use crate::lists::number_alike;
use crate::math::{Bounds, Triangle, corners};
use crate::mesh::{bits, compact, pick};
use crate::model::{Model, Part};

/// A part with more triangles is thinned to one in so many, but to no fewer than the last.
pub const DENSE: usize = 80_000;
const ONE_IN: usize = 32;
const FEWEST: usize = 20_000;
/// Colours that lie in the vertices need about one for each texel that they will be baked to.
const FEWEST_PAINTED: usize = 300_000;
/// How far the surface may move, as a share of the part's size: half a millimetre on a fox.
const STRAY: f32 = 0.0005;
/// Against a distance error, as meshopt scales them.
const UV_WEIGHT: f32 = 8.0;
/// So many triangles are simplified at a time, which keeps the work in the cache and shares it among threads.
const PATCH: usize = 50_000;

/// Each part is thinned by itself, so that a pipeline which drops one leaves the others as they were.
pub fn thin(model: &mut Model) {
    // A morph target may move what is flat at rest.
    model.parts.par_iter_mut().filter(|part| part.morphs.is_empty()).for_each(thin_part);
}

fn thin_part(part: &mut Part) {
    let count = part.triangles.len();
    let is_painted = || part.colours.iter().any(|colour| *colour != part.colours[0]);
    let fewest = (count / ONE_IN).max(if count > DENSE && is_painted() { FEWEST_PAINTED } else { FEWEST });
    if count <= DENSE.max(2 * fewest) {
        return;
    }
    // Faces that share no vertices could not be simplified, and facets this small look smooth anyway.
    if part.positions.len() > 2 * count {
        part.normals.clear();
    }
    let all = std::mem::take(&mut part.triangles);
    let thinner = Thinner { limit: STRAY * Bounds::of(part.positions.iter().copied()).size().max(), part };
    // The patches' rims stay as they were, until all is simplified as one.
    let patched = thinner.in_patches(all, 1.5 * fewest as f32 / count as f32);
    let mut triangles = thinner.simplified(&patched, fewest);
    let vertices = compact(&mut triangles, part.positions.len());
    part.thinned_by = count as f32 / triangles.len() as f32;
    part.triangles = triangles;
    keep(&mut part.positions, &vertices);
    keep(&mut part.normals, &vertices);
    keep(&mut part.uvs, &vertices);
    keep(&mut part.colours, &vertices);
    part.skin.iter_mut().for_each(|skin| skin.weights = skin.weights.select(vertices.iter().copied()));
}

fn keep<T: Copy>(values: &mut Vec<T>, vertices: &[u32]) {
    if !values.is_empty() {
        *values = pick(values, vertices);
    }
}

struct Thinner<'a> {
    part: &'a Part,
    /// In the part's own units.
    limit: f32,
}

impl Thinner<'_> {
    /// Toward this `share` of the triangles.
    fn in_patches(&self, triangles: Vec<Triangle>, share: f32) -> Vec<Triangle> {
        if triangles.len() > PATCH {
            let corner = |triangle: &Triangle| self.part.positions[triangle[0] as usize];
            let some = || triangles.iter().step_by(triangles.len() / 1000).map(corner);
            let axis = Bounds::of(some()).size().imax();
            let middle = crate::lists::quantile(some().map(|point| point[axis]), 0.5);
            let (low, high): (Vec<_>, Vec<_>) = triangles.iter().partition(|triangle| corner(triangle)[axis] < middle);
            // Faces that fan out from one point cannot be parted.
            if low.len().min(high.len()) > triangles.len() / 8 {
                drop(triangles);
                let (low, high) = rayon::join(|| self.in_patches(low, share), || self.in_patches(high, share));
                return [low, high].concat();
            }
        }
        self.simplified(&triangles, (share * triangles.len() as f32) as usize)
    }

    /// Toward `target` triangles. Open edges stay, so patches still meet, and cracks can still be closed.
    fn simplified(&self, triangles: &[Triangle], target: usize) -> Vec<Triangle> {
        let Part { positions, normals, uvs, colours, skin, .. } = self.part;
        let (corner_numbers, firsts) = number_alike(triangles.as_flattened().iter().copied());
        let used = pick(triangles.as_flattened(), &firsts);
        let uv = |vertex: u32| <[f32; 2]>::from(uvs.get(vertex as usize).copied().unwrap_or_default());
        let key = |&vertex: &u32| {
            let at = vertex as usize;
            (
                bits(positions[at]),
                normals.get(at).copied().map(bits),
                uv(vertex).map(f32::to_bits),
                colours.get(at).map(|colour| colour.map(f32::to_bits)),
                skin.as_ref().map(|skin| skin.weights.of(at)[0].0),
            )
        };
        let (welded, firsts) = number_alike(used.iter().map(key));
        let vertices = pick(&used, &firsts);
        let points: Vec<[f32; 3]> = vertices.iter().map(|&vertex| positions[vertex as usize].into()).collect();
        let left = meshopt::simplify_with_attributes_and_locks(
            &pick(&welded, &corner_numbers),
            &VertexDataAdapter::new(bytemuck::cast_slice(&points), size_of::<[f32; 3]>(), 0)
                .expect("the stride divides the length"),
            &Vec::from_iter(vertices.iter().flat_map(|&vertex| uv(vertex))),
            &[UV_WEIGHT; 2],
            size_of::<[f32; 2]>(),
            &vec![false; vertices.len()],
            3 * target,
            self.limit,
            SimplifyOptions::LockBorder | SimplifyOptions::ErrorAbsolute,
            None,
        );
        if left.is_empty() {
            return triangles[..1].to_vec();
        }
        left.as_chunks().0.iter().map(|&triangle| corners(&vertices, triangle)).collect()
    }
}
