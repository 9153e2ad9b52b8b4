//! glTF animations.

use gltf::json::animation::Interpolation as Stored;
use gltf::json::validation::Checked::{Invalid, Valid};

use super::buffers::Data;
use super::document::{Target, item};
use crate::diagnostics::Result;
use crate::import::builder::Builder;
use crate::import::malformed;
use crate::import::repair::Repair;
use crate::model::{Channel, Interpolation, NodeId, Property};

/// `nodes` holds the model's node for each of the file's.
pub fn read_all(data: &Data, nodes: &[NodeId], builder: &mut Builder) -> Result<()> {
    for animation in &data.document.animations {
        for channel in &animation.channels {
            let Some((_, property)) = target(&channel.target) else { continue };
            let sampler = item(&animation.samplers, channel.sampler, "animation sampler")?;
            builder.budget.key_numbers.spend(data.count(sampler.input.value())?, 1)?;
            builder.budget.key_numbers.spend(data.count(sampler.output.value())?, width(property))?;
        }
    }
    for animation in &data.document.animations {
        let mut channels = Vec::new();
        for channel in &animation.channels {
            let Some((node, property)) = target(&channel.target) else {
                builder.repairs.count(Repair::ForeignChannel, 1);
                continue;
            };
            let node = *item(nodes, node, "node")?;
            if property == Property::MorphWeights && builder.model.nodes[node].morph_weights.is_empty() {
                builder.repairs.count(Repair::ForeignChannel, 1);
                continue;
            }
            let sampler = &animation.samplers[channel.sampler];
            let interpolation = match sampler.interpolation {
                Valid(Stored::Step) => Interpolation::Step,
                Valid(Stored::Linear) => Interpolation::Linear,
                Valid(Stored::CubicSpline) => Interpolation::Cubic,
                Invalid => {
                    return Err(malformed(format!("animation `{}` has an unknown interpolation", animation.name)));
                }
            };
            let times = data.floats(sampler.input.value(), 1..=1, builder)?.values;
            let values = data.floats(sampler.output.value(), width(property)..=width(property), builder)?.values;
            channels.push(Channel { node, property, interpolation, times, values });
        }
        builder.add_take(&animation.name, channels)?;
    }
    Ok(())
}

/// The numbers in one element of the output accessor.
fn width(property: Property) -> usize {
    match property {
        Property::Translation | Property::Scale => 3,
        Property::Rotation => 4,
        Property::MorphWeights => 1,
    }
}

fn target(target: &Target) -> Option<(usize, Property)> {
    let (node, path) = match target.extensions["KHR_animation_pointer"]["pointer"].as_str() {
        Some(pointer) => {
            let (node, path) = pointer.strip_prefix("/nodes/")?.split_once('/')?;
            (node.parse().ok()?, path)
        }
        None => (target.node?, target.path.as_str()),
    };
    let property = match path {
        "translation" => Property::Translation,
        "rotation" => Property::Rotation,
        "scale" => Property::Scale,
        "weights" => Property::MorphWeights,
        _ => return None,
    };
    Some((node, property))
}
