//! Gives up hard edges. Each one splits its vertices, and the game poses every copy.

use super::Inputs;
use super::section_mesh::{SectionMesh, Vertex};
use crate::lists::{Lists, min_by_key, number_alike};
use crate::math::{Vec3, area_vector, corners, unit_or};
use crate::mesh::places;

/// A crease of over 65 degrees, such as a cube's, always stays.
const SHARPEST_COSINE: f32 = 0.42;
/// Shading a facet wrongly by a radian shows as much as moving it by this share of its width.
const SHADING_WEIGHT: f32 = 0.12;
/// Around a busier point, such as the tip of a cone, only so many facets are compared.
const MOST_FACETS: usize = 32;

/// The vertices of a mesh that differ only in their normals.
pub struct Creases<'a> {
    mesh: &'a SectionMesh,
    groups: Lists<u32>,
    /// Of the faces around each vertex.
    areas: Vec<f32>,
    inputs: &'a Inputs<'a>,
}

/// Which vertices become one.
pub struct Softening {
    /// For each vertex, the one that stands for it, and its normal if that is itself.
    leaders: Vec<u32>,
    normals: Vec<Vec3>,
    /// How many are left.
    pub vertices: usize,
    /// The worst loss, as a distance in centimetres.
    pub error: f32,
}

impl<'a> Creases<'a> {
    pub fn new(mesh: &'a SectionMesh, inputs: &'a Inputs) -> Self {
        let positions = mesh.positions(inputs.animal);
        let key = |(vertex, place): (&Vertex, u32)| {
            let uv = <[i32; 2]>::from(vertex.uv.map(|value| (value * 65536.0) as i32));
            (place, uv, vertex.paint, inputs.animal.mesh.shape.fingerprint(vertex.source as usize))
        };
        let (group, firsts) = number_alike(mesh.vertices.iter().zip(places(&positions).0).map(key));
        let mut areas = vec![1e-12; group.len()];
        for &triangle in &mesh.triangles {
            let area = area_vector(corners(&positions, triangle)).norm() / 2.0;
            triangle.iter().for_each(|&vertex| areas[vertex as usize] += area);
        }
        let groups = Lists::grouped(firsts.len(), &group.into_iter().zip(0u32..).collect::<Vec<_>>());
        Self { mesh, groups, areas, inputs }
    }

    /// Gives up each crease that shows less than an error of `limit` centimetres would: shallow ones, those of small
    /// facets, and sooner on the legs, where a vertex costs more. The larger facet keeps most of its normal.
    pub fn softening(&self, limit: f32) -> Softening {
        let (vertices, mut areas) = (&self.mesh.vertices, self.areas.clone());
        let mut normals: Vec<Vec3> = vertices.iter().map(|vertex| vertex.normal).collect();
        let (mut leaders, mut count, mut error) = (vec![0; vertices.len()], 0, 0.0f32);
        let mut facets: Vec<usize> = Vec::new();
        for members in self.groups.iter() {
            facets.clear();
            let is_dear = members.len() > 1 && self.inputs.motion.has_leg_row(vertices[members[0] as usize].source);
            let limit = if is_dear { limit * super::cost::ROW_LENIENCE } else { limit };
            for member in members.iter().map(|&member| member as usize) {
                let loss = |facet: usize| {
                    let shared = areas[facet] * areas[member] / (areas[facet] + areas[member]);
                    (facet, SHADING_WEIGHT * shared.sqrt() * (normals[facet] - normals[member]).norm())
                };
                let near = facets.iter().copied().take(MOST_FACETS);
                let soft = near.filter(|&facet| normals[facet].dot(&normals[member]) >= SHARPEST_COSINE).map(loss);
                match min_by_key(soft, |pick| pick.1).filter(|pick| pick.1 <= limit) {
                    Some((facet, loss)) => {
                        let sum = normals[facet] * areas[facet] + normals[member] * areas[member];
                        (normals[facet], areas[facet]) = (unit_or(sum, normals[facet]), areas[facet] + areas[member]);
                        (leaders[member], error) = (facet as u32, error.max(loss));
                    }
                    None => {
                        facets.push(member);
                        leaders[member] = member as u32;
                    }
                }
            }
            count += facets.len();
        }
        Softening { leaders, normals, vertices: count, error }
    }

    /// The mildest softening that leaves at most `budget` vertices, or else that of `limit`.
    pub fn softening_toward(&self, budget: usize, limit: f32) -> Softening {
        const HALVINGS: usize = 9;
        let mut best = self.softening(limit);
        if best.vertices <= budget {
            let (mut low, mut high) = (0.0, best.error);
            for _ in 0..HALVINGS {
                let middle = (low + high) / 2.0;
                match self.softening(middle) {
                    milder if milder.vertices <= budget => (best, high) = (milder, middle),
                    _ => low = middle,
                }
            }
        }
        best
    }

    pub fn apply(&self, softening: &Softening) -> SectionMesh {
        let shaded = |(vertex, &normal): (&Vertex, &Vec3)| Vertex { normal, ..*vertex };
        SectionMesh {
            vertices: self.mesh.vertices.iter().zip(&softening.normals).map(shaded).collect(),
            triangles: Vec::new(),
        }
        .with_triangles(self.mesh.triangles.iter().map(|&t| corners(&softening.leaders, t)).collect())
    }
}
