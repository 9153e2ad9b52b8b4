//! Small models that unit tests build.

use super::Mesh;
use crate::math::{Triangle, Vec3};
use crate::model::{Material, MaterialId, Model, Node, NodeId, Part, PartNames, Presence, Trs};

/// Z is up, and faces are counter-clockwise from outside.
#[derive(Clone)]
pub struct Solid {
    pub positions: Vec<Vec3>,
    pub triangles: Vec<Triangle>,
}

impl Solid {
    pub fn block(low: [f32; 3], high: [f32; 3]) -> Self {
        let corner = |bits: usize| Vec3::from_fn(|axis, _| if bits >> axis & 1 == 0 { low[axis] } else { high[axis] });
        let quads = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        Self {
            positions: (0..8).map(corner).collect(),
            triangles: quads.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]).collect(),
        }
    }

    pub fn cube() -> Self {
        Self::block([0.0; 3], [1.0; 3])
    }

    pub fn inside_out(mut self) -> Self {
        self.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
        self
    }
}

/// With a node and a part for each solid, all of one white material.
pub fn model_of(solids: &[(&str, Solid)]) -> Model {
    let white = Material {
        name: String::new(),
        factor: [1.0; 4],
        texture: None,
        opacity: None,
        uses_alpha: false,
        double_sided: false,
        maps: Default::default(),
    };
    let mut model = Model { materials: vec![white], up: Vec3::z(), metres_per_unit: 1.0, ..Model::default() };
    for (name, solid) in solids {
        model.parts.push(Part {
            names: PartNames { mesh: name.to_string(), ..PartNames::default() },
            node: NodeId(model.nodes.len()),
            material: MaterialId(0),
            positions: solid.positions.clone(),
            normals: Vec::new(),
            uvs: Vec::new(),
            colours: Vec::new(),
            triangles: solid.triangles.clone(),
            skin: None,
            morphs: Vec::new(),
            presence: Presence::Shown,
            thinned_by: 1.0,
        });
        model.nodes.push(Node {
            name: name.to_string(),
            parent: None,
            pose: Trs::default(),
            matrix: None,
            morph_weights: Vec::new(),
        });
    }
    model
}

/// In the file's own pose.
pub fn positions(mesh: &Mesh, model: &Model) -> Vec<Vec3> {
    mesh.shape.positions(&super::playback::Player::new(model, &[]).pose(mesh, 0.0))
}

/// Negative for a solid that is inside out.
pub fn volume(positions: &[Vec3], triangles: &[Triangle]) -> f32 {
    triangles
        .iter()
        .map(|&triangle| crate::math::corners(positions, triangle))
        .map(|[a, b, c]| a.cross(&b).dot(&c) / 6.0)
        .sum()
}
