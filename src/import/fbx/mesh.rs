//! One material's faces of a ufbx mesh, with its skin and blend shapes.

use std::collections::HashMap;

use super::material::Surface;
use super::numbers;
use crate::diagnostics::Result;
use crate::import::builder::{Budget, Builder};
use crate::import::repair::Repair;
use crate::import::{malformed, transform};
use crate::math::{Affine, Vec2, Vec3};
use crate::model::{Morph, NodeId, Part, Skin, Weights};

/// The blend channels of a mesh, in the order of its morph weights.
pub fn blend_channels(mesh: &ufbx::Mesh) -> impl Iterator<Item = &ufbx::BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| deformer.channels.iter()).map(|channel| &**channel)
}

/// Fills `part` with one vertex for each distinct corner. It returns the control point that each comes from.
pub fn surface(
    mesh: &ufbx::Mesh,
    faces: &[u32],
    look: &Surface,
    budget: &Budget,
    part: &mut Part,
) -> Result<Vec<usize>> {
    let named_set = mesh.uv_sets.iter().find(|set| !look.uv_set.is_empty() && set.name == look.uv_set);
    let (uvs, normals, colours) =
        (named_set.map_or(&mesh.vertex_uv, |set| &set.vertex_uv), &mesh.vertex_normal, &mesh.vertex_color);
    let (mut known, mut points, mut corners) = (HashMap::new(), Vec::new(), Vec::new());
    for &face in faces {
        let face = mesh.faces[face as usize];
        // ufbx reads the positions of a polygon's corners unchecked.
        let indices = &mesh.vertex_indices.as_ref()[face.index_begin as usize..][..face.num_indices as usize];
        if indices.iter().any(|&point| point as usize >= mesh.vertices.len()) {
            return Err(malformed(format!("a face of mesh `{}` has a vertex index out of range", part.names.mesh)));
        }
        let count = ufbx::triangulate_face_vec(&mut corners, mesh, face) as usize;
        for triangle in &corners.as_chunks::<3>().0[..count] {
            let mut vertices = [0; 3];
            for (vertex, corner) in vertices.iter_mut().zip(triangle.map(|corner| corner as usize)) {
                let point = mesh.vertex_indices[corner] as usize;
                let normal = at(&normals.values, &normals.indices, corner).map_or(Vec3::zeros(), numbers::stored);
                let uv = at(&uvs.values, &uvs.indices, corner).map_or(Vec2::zeros(), |uv| look.uv(uv));
                let colour = at(&colours.values, &colours.indices, corner);
                let colour = colour.map_or([1.0; 4], |c| [c.x, c.y, c.z, c.w].map(|channel| channel as f32));
                let bits = [normal.x, normal.y, normal.z, uv.x, uv.y].map(f32::to_bits);
                *vertex = *known.entry((point, bits, colour.map(f32::to_bits))).or_insert(points.len() as u32);
                if *vertex as usize == points.len() {
                    budget.vertices.spend(1, 1)?;
                    points.push(point);
                    part.positions.push(numbers::stored(mesh.vertices[point]));
                    part.normals.extend(normals.exists.then_some(normal));
                    part.uvs.extend(uvs.exists.then_some(uv));
                    part.colours.extend(colours.exists.then(|| transform::linear_colour(colour)));
                }
            }
            part.triangles.push(vertices);
        }
    }
    Ok(points)
}

/// A corner's value, unless the attribute is absent or has a gap there.
fn at<T: Copy>(values: &[T], indices: &[u32], corner: usize) -> Option<T> {
    values.get(*indices.get(corner)? as usize).copied()
}

/// `own` is the mesh's node, which holds whatever no bone does.
pub fn skin(
    mesh: &ufbx::Mesh,
    points: &[usize],
    own: NodeId,
    nodes: &[NodeId],
    builder: &mut Builder,
) -> Result<Option<Skin>> {
    let Some(deformer) = mesh.skin_deformers.iter().find(|deformer| !deformer.weights.is_empty()) else {
        return Ok(None);
    };
    let is_dual = deformer.skinning_method == ufbx::SkinningMethod::DualQuaternion || deformer.num_dq_weights > 0;
    builder.repairs.count(Repair::DualQuaternionSkin, is_dual.into());
    builder.budget.skin_numbers.spend(deformer.clusters.len(), 16)?;
    let mut joints = Vec::new();
    for cluster in &deformer.clusters {
        let bone = cluster.bone_node.as_ref().map(|bone| nodes[bone.element.typed_id as usize]);
        joints.push(bone.map_or((own, Affine::IDENTITY), |bone| (bone, numbers::affine(&cluster.geometry_to_bone))));
    }
    let (mut weights, mut needs_own) = (Weights::default(), false);
    for &point in points {
        let range = |v: &ufbx::SkinVertex| v.weight_begin as usize..v.weight_begin as usize + v.num_weights as usize;
        let influences = deformer.vertices.get(point).and_then(|v| deformer.weights.get(range(v))).unwrap_or_default();
        builder.budget.skin_numbers.spend(influences.len(), 1)?;
        needs_own |= influences.is_empty();
        let fallback = influences.is_empty().then_some((joints.len() as u32, 0.0));
        weights.push(influences.iter().map(|one| (one.cluster_index, one.weight as f32)).chain(fallback));
    }
    joints.extend(needs_own.then_some((own, Affine::IDENTITY)));
    Ok(Some(Skin { joints, weights }))
}

pub fn morphs(mesh: &ufbx::Mesh, points: &[usize], builder: &mut Builder) -> Result<Vec<Morph>> {
    builder.budget.morph_offsets.spend(points.len(), blend_channels(mesh).count())?;
    let morph = |channel: &ufbx::BlendChannel| {
        builder.repairs.count(Repair::InBetweenShape, channel.keyframes.len().saturating_sub(1));
        let Some(shape) = &channel.target_shape else { return Morph::default() };
        let offset = |&point: &usize| numbers::stored(ufbx::get_blend_shape_vertex_offset(shape, point));
        Morph { positions: points.iter().map(offset).collect(), normals: Vec::new() }
    };
    Ok(blend_channels(mesh).map(morph).collect())
}
