//! glTF nodes, put in an order in which parents come first.

use gltf::json;
use serde_json::Value;

use super::buffers::Data;
use super::document::{item, whole};
use crate::diagnostics::Result;
use crate::import::builder::Builder;
use crate::import::{malformed, transform};
use crate::model::{NodeId, Trs};
use crate::source::limits::PARTS;

pub struct Graph {
    /// The model's node for each of the file's.
    pub ids: Vec<NodeId>,
    /// Whether each of the file's nodes is visible in the scene. Others may still serve as joints.
    pub shown: Vec<bool>,
}

pub fn read(data: &Data, builder: &mut Builder) -> Result<Graph> {
    let (document, count) = (data.document, data.document.nodes.len());
    let children = |index: usize| document.nodes[index].children.iter().flatten().map(|child| child.value());
    let mut parents = vec![None; count];
    for (parent, child) in (0..count).flat_map(|parent| children(parent).map(move |child| (parent, child))) {
        item(&document.nodes, child, "node")?;
        if parents[child].replace(parent).is_some() {
            return Err(malformed(format!("node {child} has two parents, or is part of a cycle")));
        }
    }
    let mut graph = Graph { ids: vec![NodeId(usize::MAX); count], shown: vec![document.scenes.is_empty(); count] };
    if !document.scenes.is_empty() {
        for &root in &item(&document.scenes, document.scene.unwrap_or(0), "scene")?.nodes {
            item(&document.nodes, root, "node")?;
            graph.shown[root] = true;
        }
    }
    let mut pending: Vec<usize> = (0..count).rev().filter(|&index| parents[index].is_none()).collect();
    let mut hidden = vec![false; count];
    while let Some(index) = pending.pop() {
        let (node, parent) = (&document.nodes[index], parents[index]);
        let (pose, matrix) = match node.matrix {
            Some(matrix) => transform::pose_of(transform::from_columns(&matrix)),
            None => (trs(node.translation, node.rotation.map(|rotation| rotation.0), node.scale), None),
        };
        let name = node.name.as_deref().unwrap_or_default();
        graph.ids[index] = builder.add_node(name, parent.map(|parent| graph.ids[parent]), pose, matrix)?;
        hidden[index] = parent.is_some_and(|p| hidden[p]) || extension(node, "KHR_node_visibility")["visible"] == false;
        graph.shown[index] = (graph.shown[index] || parent.is_some_and(|p| graph.shown[p])) && !hidden[index];
        pending.extend(children(index).rev());
    }
    // A node that no root leads to hangs from a cycle.
    match graph.ids.iter().position(|id| id.0 == usize::MAX) {
        Some(index) => Err(malformed(format!("its nodes form a cycle, at or above node {index}"))),
        None => Ok(graph),
    }
}

/// The nodes that carry `node`'s mesh: itself, or a new child for each GPU instance.
pub fn instances(node: &json::Node, id: NodeId, data: &Data, builder: &mut Builder) -> Result<Vec<NodeId>> {
    let attributes = &extension(node, "EXT_mesh_gpu_instancing")["attributes"];
    let read = |name: &str, width: usize| -> Result<Vec<f32>> {
        let Some(index) = whole(&attributes[name]) else { return Ok(Vec::new()) };
        PARTS.check(data.count(index)? as u64)?;
        Ok(data.floats(index, width..=width, builder)?.values)
    };
    let (shifts, turns, scales) = (read("TRANSLATION", 3)?, read("ROTATION", 4)?, read("SCALE", 3)?);
    let (shifts, turns, scales) = (shifts.as_chunks().0, turns.as_chunks().0, scales.as_chunks().0);
    let count = shifts.len().max(turns.len()).max(scales.len());
    if count == 0 {
        return Ok(vec![id]);
    }
    let name = node.name.as_deref().unwrap_or_default();
    let pose = |i: usize| trs(shifts.get(i).copied(), turns.get(i).copied(), scales.get(i).copied());
    (0..count).map(|instance| builder.add_node(name, Some(id), pose(instance), None)).collect()
}

fn trs(translation: Option<[f32; 3]>, rotation: Option<[f32; 4]>, scale: Option<[f32; 3]>) -> Trs {
    Trs {
        translation: translation.unwrap_or_default().into(),
        rotation: transform::rotation(rotation.unwrap_or_default()),
        scale: scale.unwrap_or([1.0; 3]).into(),
    }
}

fn extension<'a>(node: &'a json::Node, name: &str) -> &'a Value {
    node.extensions.as_ref().and_then(|extensions| extensions.others.get(name)).unwrap_or(&Value::Null)
}
