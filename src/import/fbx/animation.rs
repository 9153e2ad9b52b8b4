//! FBX takes. ufbx bakes their layers, pivots and Euler curves into linear keys.

use super::mesh::blend_channels;
use super::numbers::{quaternion, steady, vector};
use super::{memory_cap, refusal};
use crate::diagnostics::Result;
use crate::import::builder::Builder;
use crate::model::{Channel, Interpolation, NodeId, Property};

/// Curves that are not baked already are sampled this often.
const SAMPLES_PER_SECOND: f64 = 60.0;

/// `nodes` holds the model's node for each of the scene's.
pub fn read_all(scene: &ufbx::Scene, nodes: &[NodeId], builder: &mut Builder) -> Result<()> {
    for stack in &scene.anim_stacks {
        let options = ufbx::BakeOpts {
            temp_allocator: memory_cap(),
            result_allocator: memory_cap(),
            resample_rate: SAMPLES_PER_SECOND,
            max_keyframe_segments: 256,
            ..Default::default()
        };
        let baked = ufbx::bake_anim(scene, &stack.anim, options).map_err(refusal)?;
        let mut channels = Vec::new();
        for moved in &baked.nodes {
            let node = nodes[moved.typed_id as usize];
            let count = moved.translation_keys.len() + moved.rotation_keys.len() + moved.scale_keys.len();
            builder.budget.key_numbers.spend(count, 5)?;
            for (property, keys) in
                [(Property::Translation, &moved.translation_keys), (Property::Scale, &moved.scale_keys)]
            {
                channels.push(channel(node, property, keys.iter().map(|key| (key.time, vector(key.value)))));
            }
            let turns = moved.rotation_keys.iter().map(|key| (key.time, quaternion(key.value)));
            channels.push(channel(node, Property::Rotation, turns));
        }
        for (stored, &node) in scene.nodes.iter().zip(nodes) {
            if let Some(mesh) = &stored.mesh {
                channels.extend(morph_channel(mesh, node, &baked, builder)?);
            }
        }
        // ufbx keys a property that has no curve at the ends of the timeline, which would lengthen the take.
        if let Some((first, last)) = keyed_span(stack) {
            channels
                .iter_mut()
                .flat_map(|channel| &mut channel.times)
                .for_each(|time| *time = time.max(first).min(last));
        }
        builder.add_take(&stack.element.name, channels)?;
    }
    Ok(())
}

/// The times of the first and last keys that the file itself holds.
fn keyed_span(stack: &ufbx::AnimStack) -> Option<(f32, f32)> {
    let values = stack.layers.iter().flat_map(|layer| layer.anim_values.iter());
    let curves = values.flat_map(|value| value.curves.iter().flatten());
    let spans =
        curves.filter_map(|curve| Some((steady(curve.keyframes.first()?.time), steady(curve.keyframes.last()?.time))));
    spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

fn channel<V: IntoIterator<Item = f32>>(
    node: NodeId,
    property: Property,
    keys: impl Iterator<Item = (f64, V)>,
) -> Channel {
    let (mut times, mut values) = (Vec::new(), Vec::new());
    for (time, value) in keys {
        times.push(steady(time));
        values.extend(value);
    }
    Channel { node, property, interpolation: Interpolation::Linear, times, values }
}

/// Each blend channel has keys of its own; a node's morph weights share theirs.
fn morph_channel(
    mesh: &ufbx::Mesh,
    node: NodeId,
    baked: &ufbx::BakedAnim,
    builder: &Builder,
) -> Result<Option<Channel>> {
    let keys_of = |blend: &ufbx::BlendChannel| {
        let index = baked.elements.binary_search_by_key(&blend.element.element_id, |e| e.element_id).ok()?;
        let keys = &baked.elements[index].props.iter().find(|prop| prop.name == "DeformPercent")?.keys;
        Some(&**keys).filter(|keys| !keys.is_empty())
    };
    let curves: Vec<_> = blend_channels(mesh).map(|blend| (blend.weight, keys_of(blend))).collect();
    let mut times: Vec<f64> = curves.iter().filter_map(|(_, keys)| *keys).flatten().map(|key| key.time).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    builder.budget.key_numbers.spend(times.len() + 1, curves.len())?;
    let weight = |time: f64, &(still, keys): &(f64, Option<&[ufbx::BakedVec3]>)| {
        steady(keys.map_or(still, |keys| ufbx::evaluate_baked_vec3(keys, time).x / 100.0))
    };
    let keys = times.iter().map(|&time| (time, curves.iter().map(move |curve| weight(time, curve))));
    Ok((!times.is_empty()).then(|| channel(node, Property::MorphWeights, keys)))
}
