//! One primitive's vertices and triangles, plain or Draco-compressed.

use std::ops::RangeInclusive;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use serde_json::Value;

use super::accessor::Numbers;
use super::buffers::Data;
use super::document::whole;
use super::material::UvMapping;
use crate::contain::contain;
use crate::diagnostics::Result;
use crate::import::builder::Builder;
use crate::import::{malformed, polygon};
use crate::math::{Affine, Triangle, Vec2, Vec3};
use crate::model::{Morph, NodeId, Part, Skin, Weights};

/// The sizes that a primitive claims, already paid for.
#[derive(Clone, Copy)]
pub struct Size {
    vertices: usize,
    triangles: usize,
    influence_sets: u32,
}

pub fn has_triangles(primitive: &Primitive) -> bool {
    matches!(primitive.mode, Valid(Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan))
        && accessor(primitive, Semantic::Positions).is_some()
}

fn accessor(primitive: &Primitive, semantic: Semantic) -> Option<usize> {
    primitive.attributes.get(&Valid(semantic)).map(|index| index.value())
}

pub fn pay_for(primitive: &Primitive, data: &Data, builder: &Builder) -> Result<Size> {
    let vertices = accessor(primitive, Semantic::Positions).map_or(Ok(0), |index| data.count(index))?;
    let corners = primitive.indices.map_or(Ok(vertices), |index| data.count(index.value()))?;
    let triangles = if primitive.mode == Valid(Mode::Triangles) { corners / 3 } else { corners.saturating_sub(2) };
    let influence_sets = (0..).take_while(|&set| accessor(primitive, Semantic::Joints(set)).is_some()).count();
    let targets = primitive.targets.iter().flatten();
    let morphs = targets.map(|target| 1 + usize::from(target.normals.is_some())).sum();
    builder.budget.vertices.spend(vertices, 1)?;
    builder.budget.triangles.spend(triangles, 1)?;
    builder.budget.skin_numbers.spend(vertices, 4 * influence_sets)?;
    builder.budget.morph_offsets.spend(vertices, morphs)?;
    Ok(Size { vertices, triangles, influence_sets: influence_sets as u32 })
}

pub struct Reader<'a> {
    primitive: &'a Primitive,
    data: &'a Data<'a>,
    builder: &'a Builder<'a>,
    size: Size,
    /// The decoded mesh, and the extension's table of its attributes.
    draco: Option<(draco_core::Mesh, &'a Value)>,
}

impl<'a> Reader<'a> {
    pub fn new(primitive: &'a Primitive, size: Size, data: &'a Data<'a>, builder: &'a Builder<'a>) -> Result<Self> {
        let mut reader = Self { primitive, data, builder, size, draco: None };
        if let Some(draco) = primitive.extensions.as_ref().and_then(|e| e.others.get("KHR_draco_mesh_compression")) {
            let mesh = reader.decode_draco(draco)?;
            // Some encoders leave the accessors' counts as they were before compression.
            builder.budget.vertices.spend(mesh.num_points().saturating_sub(size.vertices), 1)?;
            builder.budget.triangles.spend(mesh.num_faces().saturating_sub(size.triangles), 1)?;
            reader.size.vertices = mesh.num_points();
            reader.draco = Some((mesh, &draco["attributes"]));
        }
        Ok(reader)
    }

    fn decode_draco(&self, extension: &Value) -> Result<draco_core::Mesh> {
        let (bytes, _) = self.data.view(whole(&extension["bufferView"]).unwrap_or(usize::MAX), self.builder)?;
        let mut limits = DecodeLimits::default();
        limits.max_points = self.size.vertices.max(self.size.triangles * 3) as u64 + 1024;
        limits.max_faces = limits.max_points;
        limits.max_decoded_bytes = 256 << 20;
        let mut mesh = draco_core::Mesh::new();
        contain(|| MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh))
            .map_err(|cause| malformed(format!("its Draco data cannot be decoded ({cause})")))?;
        Ok(mesh)
    }

    pub fn fill(&self, part: &mut Part, uv: &UvMapping, joints: Option<Vec<(NodeId, Affine)>>) -> Result<()> {
        part.positions = vectors(self.attribute(Semantic::Positions, 3..=3)?);
        part.normals = vectors(self.attribute(Semantic::Normals, 3..=3)?);
        let set = if accessor(self.primitive, Semantic::TexCoords(uv.set)).is_some() { uv.set } else { 0 };
        if let Some(uvs) = self.attribute(Semantic::TexCoords(set), 2..=2)? {
            part.uvs = uvs.values.chunks_exact(2).map(|pair| uv.apply(Vec2::from_row_slice(pair))).collect();
        }
        if let Some(Numbers { values, width }) = self.attribute(Semantic::Colors(0), 3..=4)? {
            part.colours = values.chunks_exact(width).map(|c| [c[0], c[1], c[2], *c.get(3).unwrap_or(&1.0)]).collect();
        }
        part.triangles = self.triangles()?;
        if let Some(joints) = joints.filter(|_| self.size.influence_sets > 0) {
            part.skin = Some(Skin { joints, weights: self.weights()? });
        }
        for target in self.primitive.targets.iter().flatten() {
            let [positions, normals] = [target.positions, target.normals]
                .map(|index| index.map(|index| self.per_vertex(index.value(), 3..=3)).transpose().map(vectors));
            part.morphs.push(Morph { positions: positions?, normals: normals? });
        }
        Ok(())
    }

    fn attribute(&self, semantic: Semantic, widths: RangeInclusive<usize>) -> Result<Option<Numbers<f32>>> {
        let Some(index) = accessor(self.primitive, semantic.clone()) else { return Ok(None) };
        let name = semantic.to_string();
        let Some((mesh, id)) = self.draco.as_ref().and_then(|(mesh, ids)| Some((mesh, whole(&ids[&name])?))) else {
            return self.per_vertex(index, widths).map(Some);
        };
        self.data.count(index)?;
        let stored = mesh.attribute_by_unique_id(id as u32).filter(|a| widths.contains(&a.num_components().into()));
        let stored = stored.ok_or_else(|| malformed(format!("its Draco data has no usable {name}")))?;
        let width = stored.num_components().into();
        let mut values = stored.read_f32s(self.size.vertices, width);
        if self.data.document.accessors[index].normalized && stored.data_type().is_integral() {
            self.data.normalise(index, &mut values);
        }
        Ok(Some(Numbers { values, width }))
    }

    fn per_vertex(&self, index: usize, widths: RangeInclusive<usize>) -> Result<Numbers<f32>> {
        let (count, vertices) = (self.data.count(index)?, self.size.vertices);
        if count != vertices {
            return Err(malformed(format!("accessor {index} has {count} entries for {vertices} vertices")));
        }
        self.data.floats(index, widths, self.builder)
    }

    fn triangles(&self) -> Result<Vec<Triangle>> {
        let indices = match (&self.draco, self.primitive.indices) {
            (Some((mesh, _)), _) => return Ok(mesh.faces().iter().map(|face| face.map(|point| point.0)).collect()),
            (None, Some(index)) => self.data.indices(index.value(), self.builder)?,
            (None, None) => (0..self.size.vertices as u32).collect(),
        };
        Ok(match self.primitive.mode {
            Valid(Mode::TriangleStrip) => polygon::strip(&indices).collect(),
            Valid(Mode::TriangleFan) => polygon::fan(&indices).collect(),
            _ => indices.as_chunks().0.to_vec(),
        })
    }

    fn weights(&self) -> Result<Weights> {
        let mut sets = Vec::new();
        for set in 0..self.size.influence_sets {
            let joints = self.attribute(Semantic::Joints(set), 4..=4)?;
            let (Some(joints), Some(mut weights)) = (joints, self.attribute(Semantic::Weights(set), 4..=4)?) else {
                return Err(malformed(format!("a mesh has JOINTS_{set} without WEIGHTS_{set}")));
            };
            // Integer weights are fractions even where the file forgets to say so.
            let index = accessor(self.primitive, Semantic::Weights(set));
            if let Some(index) = index.filter(|&index| !self.data.document.accessors[index].normalized) {
                self.data.normalise(index, &mut weights.values);
            }
            sets.push((joints.values, weights.values));
        }
        let mut weights = Weights::default();
        for vertex in 0..self.size.vertices {
            let slots = || vertex * 4..vertex * 4 + 4;
            weights.push(sets.iter().flat_map(|(joints, weights)| slots().map(|i| (joints[i] as u32, weights[i]))));
        }
        Ok(weights)
    }
}

fn vectors(numbers: Option<Numbers<f32>>) -> Vec<Vec3> {
    numbers.map_or(Vec::new(), |numbers| numbers.values.chunks_exact(3).map(Vec3::from_row_slice).collect())
}
