//! glTF 2.0, as .gltf or .glb.

mod accessor;
mod animation;
mod buffers;
mod document;
mod material;
mod primitive;
mod scene;

use gltf::json;

use super::builder::{Builder, empty_part};
use super::repair::Repair;
use super::{credits, malformed, transform};
use crate::diagnostics::Result;
use crate::math::Affine;
use crate::model::{Credits, NodeId};
use buffers::Data;
use document::item;
use material::UvMapping;

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let (document, glb_chunk) = document::parse(bytes)?;
    let data = Data::new(&document, glb_chunk.as_deref());
    let graph = scene::read(&data, builder)?;
    let materials = material::read_all(&data, builder)?;
    let unmapped = UvMapping::default();

    // Everything is paid for before anything is read, so that too large a model is refused at once.
    let mut pending = Vec::new();
    for (index, node) in document.nodes.iter().enumerate() {
        let Some(mesh_index) = node.mesh.map(|mesh| mesh.value()).filter(|_| graph.shown[index]) else { continue };
        let mesh = item(&document.meshes, mesh_index, "mesh")?;
        let numbered = format!("mesh{mesh_index}");
        let name = mesh.name.as_ref().filter(|name| !name.is_empty()).unwrap_or(&numbered);
        for carrier in scene::instances(node, graph.ids[index], &data, builder)? {
            builder.set_morph_weights(carrier, morph_weights(node, mesh))?;
            for primitive in &mesh.primitives {
                if !primitive::has_triangles(primitive) {
                    builder.budget.triangles.spend(1, 1)?;
                    builder.repairs.count(Repair::LinesOrPoints, 1);
                    continue;
                }
                let (material, uv) = match primitive.material {
                    Some(index) => item(&materials, index.value(), "material").map(|(id, uv)| (*id, uv))?,
                    None => (builder.default_material()?, &unmapped),
                };
                let names = builder.names(name, carrier, material);
                if builder.wants(&names)? {
                    let size = primitive::pay_for(primitive, &data, builder)?;
                    pending.push((empty_part(names, carrier, material), primitive, size, uv, node.skin));
                }
            }
        }
    }
    animation::read_all(&data, &graph.ids, builder)?;
    for (mut part, primitive, size, uv, skin) in pending {
        let joints = skin.map(|skin| joints(skin.value(), &graph.ids, &data, builder)).transpose()?;
        primitive::Reader::new(primitive, size, &data, builder)?.fill(&mut part, uv, joints)?;
        builder.add_part(part)?;
    }

    let extra = |key: &str| credits::field(document.asset["extras"][key].as_str()?);
    let lines = document.asset["extras"]["also_credit"].as_array().into_iter().flatten();
    let also = lines.filter_map(|line| credits::field(line.as_str()?)).reduce(|all, line| all + "\n" + &line);
    builder.model.credits = Credits {
        title: extra("title"),
        author: extra("author"),
        url: extra("source"),
        licence: extra("license"),
        also,
    };
    Ok(())
}

/// One default weight for each morph target.
fn morph_weights(node: &json::Node, mesh: &json::Mesh) -> Vec<f32> {
    let targets = mesh.primitives.iter().map(|primitive| primitive.targets.as_ref().map_or(0, Vec::len)).max();
    let given = node.weights.as_ref().or(mesh.weights.as_ref()).into_iter().flatten().copied();
    given.chain(std::iter::repeat(0.0)).take(targets.unwrap_or(0)).collect()
}

fn joints(index: usize, nodes: &[NodeId], data: &Data, builder: &Builder) -> Result<Vec<(NodeId, Affine)>> {
    let skin = item(&data.document.skins, index, "skin")?;
    let accessor = skin.inverse_bind_matrices.map(|accessor| accessor.value());
    let count = accessor.map_or(Ok(skin.joints.len()), |accessor| data.count(accessor))?;
    if count < skin.joints.len() {
        return Err(malformed(format!("skin {index} has {count} bind matrices for {} joints", skin.joints.len())));
    }
    builder.budget.skin_numbers.spend(count, 16)?;
    let binds = match accessor {
        Some(at) => data.floats(at, 16..=16, builder)?.values.chunks_exact(16).map(transform::from_columns).collect(),
        None => vec![Affine::IDENTITY; count],
    };
    skin.joints.iter().zip(binds).map(|(joint, bind)| Ok((*item(nodes, joint.value(), "node")?, bind))).collect()
}
