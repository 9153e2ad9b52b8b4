//! A section's mesh while it is being fitted. Its vertices stay vertices of the whole mesh, so any clip can pose them.

use crate::math::{Triangle, Vec2, Vec3};
use crate::mesh::{compact, pick};
use crate::orient::PlacedMesh;

#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    /// In the whole mesh.
    pub source: u32,
    /// In the whole mesh's bind space.
    pub normal: Vec3,
    pub uv: Vec2,
    /// An index into the section's paints.
    pub paint: u32,
}

#[derive(Debug, Clone, Default)]
pub struct SectionMesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
}

impl SectionMesh {
    /// Some of the whole mesh's triangles.
    pub fn cut(animal: &PlacedMesh, mut triangles: Vec<Triangle>) -> Self {
        let whole = &animal.mesh;
        let vertex = |source: u32| Vertex {
            source,
            normal: whole.shape.samples[source as usize].normal,
            uv: whole.uvs[source as usize],
            paint: 0,
        };
        Self { vertices: compact(&mut triangles, whole.parts.len()).into_iter().map(vertex).collect(), triangles }
    }

    /// Other triangles over these vertices.
    pub fn with_triangles(&self, mut triangles: Vec<Triangle>) -> Self {
        Self { vertices: pick(&self.vertices, &compact(&mut triangles, self.vertices.len())), triangles }
    }

    pub fn sources(&self) -> Vec<u32> {
        self.vertices.iter().map(|vertex| vertex.source).collect()
    }

    pub fn normals(&self) -> impl Iterator<Item = Vec3> {
        self.vertices.iter().map(|vertex| vertex.normal)
    }

    pub fn uvs(&self) -> Vec<Vec2> {
        self.vertices.iter().map(|vertex| vertex.uv).collect()
    }

    /// At rest.
    pub fn positions(&self, animal: &PlacedMesh) -> Vec<Vec3> {
        pick(&animal.positions, &self.sources())
    }

    pub fn paint_of(&self, triangle: Triangle) -> usize {
        self.vertices[triangle[0] as usize].paint as usize
    }
}
