//! A section's mesh while it is being fitted. Its vertices stay vertices of the figure, so any clip can pose them.

use crate::clip::{Deformer, Posture, Subject};
use crate::figure::{compact, pick};
use crate::math::{Triangle, Vec2, Vec3};
use crate::prepare::place::Animal;

#[derive(Debug, Clone, Copy)]
pub struct Vertex {
    /// In the figure.
    pub source: u32,
    /// In the figure's bind space.
    pub normal: Vec3,
    pub uv: Vec2,
    /// An index into the section's paints.
    pub paint: u32,
}

#[derive(Debug, Clone, Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
}

impl Mesh {
    /// Some of the figure's triangles.
    pub fn cut(animal: &Animal, mut triangles: Vec<Triangle>) -> Self {
        let figure = &animal.figure;
        let vertex = |source: u32| Vertex {
            source,
            normal: figure.shape.samples[source as usize].normal,
            uv: figure.uvs[source as usize],
            paint: 0,
        };
        Self { vertices: compact(&mut triangles, figure.parts.len()).into_iter().map(vertex).collect(), triangles }
    }

    /// Other triangles over these vertices.
    pub fn with_triangles(&self, mut triangles: Vec<Triangle>) -> Self {
        Self { vertices: pick(&self.vertices, &compact(&mut triangles, self.vertices.len())), triangles }
    }

    pub fn sources(&self) -> Vec<u32> {
        self.vertices.iter().map(|vertex| vertex.source).collect()
    }

    pub fn uvs(&self) -> Vec<Vec2> {
        self.vertices.iter().map(|vertex| vertex.uv).collect()
    }

    /// At rest.
    pub fn positions(&self, animal: &Animal) -> Vec<Vec3> {
        pick(&animal.positions, &self.sources())
    }

    pub fn paint_of(&self, triangle: Triangle) -> usize {
        self.vertices[triangle[0] as usize].paint as usize
    }

    /// With the mesh's own normals.
    pub fn at_rest(&self, inputs: &super::Inputs) -> Vec<crate::payload::skan::Sample> {
        self.deformer(inputs.subject()).samples(&Posture::default())
    }

    pub fn deformer(&self, subject: Subject) -> Deformer {
        let sources = self.sources();
        let mut shape = subject.animal.figure.shape.select(&sources);
        shape.samples.iter_mut().zip(&self.vertices).for_each(|(sample, vertex)| sample.normal = vertex.normal);
        Deformer::with_shape(subject, &sources, shape)
    }
}
