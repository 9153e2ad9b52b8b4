//! A model with a mesh for each frame, shown in turn by scaling the others to nothing.
//!
//! The game blends between frames, which would show every mesh half shrunk. So one mesh stays, and the others become
//! its morph targets where they have the same triangles.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use crate::diagnostics::Log;
use crate::lists::min_by_key;
use crate::math::{Affine, Triangle, Vec3};
use crate::model::{Channel, Interpolation, Model, Morph, NodeId, Part, Presence, Property, Take};

/// Shares of a node's full scale: below the first it is switched off, and above the second on.
const OFF: f32 = 0.01;
const ON: f32 = 0.5;
/// A scale that hides a node whatever the file's unit.
const VANISHED: f32 = 1e-9;
/// Each frame is a weight in every key, so the numbers grow with the square of this.
const MOST_MORPHS: usize = 512;

/// The switched nodes that are on together.
type Frame = Vec<NodeId>;

pub fn resolve(model: &mut Model, log: &mut Log) {
    let scales = scales(model);
    hide_vanished(model, &scales);
    let switches: BTreeMap<NodeId, Vec3> = scales
        .iter()
        .filter_map(|(&node, keys)| Some((node, full_scale(model.nodes[node].pose.scale, keys)?)))
        .collect();
    if switches.len() < 2 {
        return;
    }
    let mut switch_of: Vec<Option<NodeId>> = Vec::new();
    for (node, id) in model.nodes.iter().zip((0..).map(NodeId)) {
        switch_of.push(switches.contains_key(&id).then_some(id).or(node.parent.and_then(|above| switch_of[above.0])));
    }
    let switch = |part: &Part, triangle: Triangle| switch_of[carrier(part, triangle).0];
    let triangles = || model.parts.iter().flat_map(|part| part.triangles.iter().map(move |&t| switch(part, t)));
    let timelines: Vec<Vec<(f32, Frame)>> = model.takes.iter().map(|take| timeline(take, &switches, model)).collect();
    let frames: IndexSet<&Frame> = timelines.iter().flatten().map(|(_, frame)| frame).collect();
    // Eyelids and props are switched too, but they are a small part of the animal.
    let is_the_animal = 2 * triangles().flatten().count() > triangles().count();
    if frames.len() < 2 || frames.iter().any(|frame| 2 * frame.len() > switches.len()) || !is_the_animal {
        return;
    }

    switches.iter().for_each(|(node, &scale)| model.nodes[node.0].pose.scale = scale);
    let is_switch = |channel: &Channel| channel.property == Property::Scale && switches.contains_key(&channel.node);
    model.takes.iter_mut().for_each(|take| take.channels.retain(|channel| !is_switch(channel)));
    let shows = |frame: &Frame, part: &Part| switch(part, part.triangles[0]).is_some_and(|node| frame.contains(&node));
    let parts_of = |frame: &&Frame| (0..model.parts.len()).filter(|&part| shows(frame, &model.parts[part])).collect();
    let parts: Vec<Vec<usize>> = frames.iter().map(parts_of).collect();
    let outcome = match morphs(model, &parts) {
        Some(morphs) => {
            let nodes: BTreeSet<NodeId> = parts[0].iter().map(|&part| model.parts[part].node).collect();
            parts[0].iter().zip(morphs).for_each(|(&part, morphs)| model.parts[part].morphs = morphs);
            nodes.iter().for_each(|node| model.nodes[node.0].morph_weights = vec![0.0; frames.len()]);
            for (take, timeline) in model.takes.iter_mut().zip(&timelines).filter(|(_, line)| !line.is_empty()) {
                take.channels.extend(nodes.iter().map(|&node| blend(node, timeline, &frames)));
            }
            "they were made one mesh that moves"
        }
        None => "they cannot be blended, so only the first was kept",
    };
    log.note(format!("the model has a mesh for each of {} frames; {outcome}", frames.len()));
    for part in &mut model.parts {
        let stays = |&triangle: &Triangle| switch(part, triangle).is_none_or(|node| frames[0].contains(&node));
        part.triangles = part.triangles.iter().copied().filter(stays).collect();
    }
    model.skipped.extend(model.parts.extract_if(.., |part| part.triangles.is_empty()).map(|part| part.names));
}

/// The node that moves a triangle most.
fn carrier(part: &Part, triangle: Triangle) -> NodeId {
    let joint = |skin: &crate::model::Skin| {
        min_by_key(skin.weights.of(triangle[0] as usize), |(_, weight)| -weight)
            .map(|(joint, _)| skin.joints[*joint as usize].0)
    };
    part.skin.as_ref().and_then(joint).unwrap_or(part.node)
}

fn scale_at_key(channel: &Channel, key: usize) -> Vec3 {
    let set = if channel.interpolation == Interpolation::Cubic { 3 * key + 1 } else { key };
    Vec3::from_row_slice(&channel.values[3 * set..][..3])
}

/// Every scale that a take gives each node.
fn scales(model: &Model) -> BTreeMap<NodeId, Vec<Vec3>> {
    let mut scales = BTreeMap::<NodeId, Vec<Vec3>>::new();
    for channel in model.takes.iter().flat_map(|take| &take.channels).filter(|c| c.property == Property::Scale) {
        scales.entry(channel.node).or_default().extend((0..channel.times.len()).map(|key| scale_at_key(channel, key)));
    }
    scales
}

/// Marks the parts that are scaled to nothing at rest and in every take.
fn hide_vanished(model: &mut Model, scales: &BTreeMap<NodeId, Vec<Vec3>>) {
    let mut vanished: Vec<bool> = Vec::new();
    for (node, id) in model.nodes.iter().zip((0..).map(NodeId)) {
        let mut all = scales.get(&id).into_iter().flatten().chain([&node.pose.scale]);
        vanished.push(all.all(|scale| scale.amax() < VANISHED) || node.parent.is_some_and(|above| vanished[above.0]));
    }
    for part in model.parts.iter_mut().filter(|part| part.skin.is_none() && vanished[part.node.0]) {
        part.presence = Presence::Hidden;
    }
}

/// The scale at which a node is on, if it is only ever on or off.
fn full_scale(at_rest: Vec3, keys: &[Vec3]) -> Option<Vec3> {
    let full = *min_by_key(keys.iter().chain([&at_rest]), |scale| -scale.amax())?;
    let is_off = |scale: &Vec3| scale.amax() < OFF * full.amax();
    let is_switched = keys.iter().all(|scale| is_off(scale) || scale.amax() > ON * full.amax());
    (is_switched && keys.iter().chain([&at_rest]).any(is_off)).then_some(full)
}

/// Each time at which a take shows another frame, and its end.
fn timeline(take: &Take, switches: &BTreeMap<NodeId, Vec3>, model: &Model) -> Vec<(f32, Frame)> {
    let channels = take.channels.iter().filter(|c| c.property == Property::Scale && switches.contains_key(&c.node));
    let channels: BTreeMap<NodeId, &Channel> = channels.map(|channel| (channel.node, channel)).collect();
    let mut times: Vec<f32> = channels.values().flat_map(|channel| &channel.times).copied().collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    let mut timeline: Vec<(f32, Frame)> = Vec::new();
    for &time in &times {
        let is_on = |(node, full): &(&NodeId, &Vec3)| {
            let held = |c: &&Channel| scale_at_key(c, c.times.partition_point(|&key| key <= time).saturating_sub(1));
            channels.get(node).map_or(model.nodes[**node].pose.scale, held).amax() > ON * full.amax()
        };
        let frame: Frame = switches.iter().filter(is_on).map(|(&node, _)| node).collect();
        if !frame.is_empty() && timeline.last().is_none_or(|(_, shown)| *shown != frame) {
            timeline.push((time, frame));
        }
    }
    let end = times.last().zip(timeline.last()).filter(|(end, (time, _))| *end > time);
    timeline.extend(end.map(|(&end, (_, frame))| (end, frame.clone())));
    timeline
}

/// For each part of the first frame, the target that gives it each frame's shape.
fn morphs(model: &Model, frames: &[Vec<usize>]) -> Option<Vec<Vec<Morph>>> {
    if frames.len() > MOST_MORPHS || frames[0].is_empty() || frames.iter().any(|parts| parts.len() != frames[0].len()) {
        return None;
    }
    let mut worlds: Vec<Affine> = Vec::new();
    for node in &model.nodes {
        let local = node.matrix.unwrap_or_else(|| node.pose.affine());
        worlds.push(node.parent.map_or(local, |above| worlds[above.0] * local));
    }
    let morph = |base: &Part, other: &Part| {
        let is_plain = |part: &Part| part.skin.is_none() && part.morphs.is_empty();
        let is_twin = base.triangles == other.triangles && base.positions.len() == other.positions.len();
        let from_world =
            worlds[base.node.0].linear.try_inverse().filter(|_| is_twin && is_plain(base) && is_plain(other))?;
        let to_base =
            Affine::linear(from_world) * Affine::translation(-worlds[base.node.0].shift) * worlds[other.node.0];
        let positions: Vec<Vec3> =
            other.positions.iter().zip(&base.positions).map(|(&to, from)| to_base.point(to) - from).collect();
        let turned = |(to, from): (&Vec3, &Vec3)| crate::math::unit_or(to_base.linear * to, *from) - from;
        let normals = other.normals.iter().zip(&base.normals).map(turned).collect();
        positions.iter().flatten().all(|value| value.is_finite()).then_some(Morph { positions, normals })
    };
    let of_part = |(slot, &base): (usize, &usize)| {
        frames.iter().map(|parts| morph(&model.parts[base], &model.parts[parts[slot]])).collect()
    };
    frames[0].iter().enumerate().map(of_part).collect()
}

fn blend(node: NodeId, timeline: &[(f32, Frame)], frames: &IndexSet<&Frame>) -> Channel {
    let values = timeline.iter().flat_map(|(_, shown)| frames.iter().map(move |frame| f32::from(*frame == shown)));
    Channel {
        node,
        property: Property::MorphWeights,
        interpolation: Interpolation::Linear,
        times: timeline.iter().map(|(time, _)| *time).collect(),
        values: values.collect(),
    }
}
