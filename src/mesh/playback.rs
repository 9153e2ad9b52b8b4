//! Plays a model's takes.

use nalgebra::{Quaternion, Vector4};

use super::Mesh;
use super::skinning::Pose;
use crate::diagnostics::{Error, Result};
use crate::lists::{largest, smallest};
use crate::math::{Affine, Quat, Vec3};
use crate::model::{Channel, Interpolation, Model, NodeId, Property, Trs};
use crate::pipeline::TakeName;

/// Some takes played together; with none, the file's own pose.
#[derive(Clone)]
pub struct Player<'a> {
    model: &'a Model,
    channels: Vec<&'a Channel>,
}

impl<'a> Player<'a> {
    pub fn new(model: &'a Model, takes: &[usize]) -> Self {
        Self { model, channels: takes.iter().flat_map(|&take| &model.takes[take].channels).collect() }
    }

    /// The times of the earliest and the latest key.
    pub fn span(&self) -> (f32, f32) {
        if self.channels.is_empty() {
            return (0.0, 0.0);
        }
        let times = || self.channels.iter().map(|channel| &channel.times);
        (smallest(times().map(|times| times[0])), largest(times().map(|times| times[times.len() - 1])))
    }

    /// The times of the second key and of the last but one, if there are keys enough to spare the outer ones.
    pub fn inner_keys(&self) -> Option<[f32; 2]> {
        const FEWEST_KEYS: usize = 4;
        let (first, last) = self.span();
        let dense = || self.channels.iter().map(|channel| &channel.times).filter(|times| times.len() >= FEWEST_KEYS);
        let second = smallest(dense().filter_map(|times| times.iter().copied().find(|&time| time > first)));
        let last_but_one = largest(dense().filter_map(|times| times.iter().copied().rfind(|&time| time < last)));
        (second < last_but_one).then_some([second, last_but_one])
    }

    /// Into how many spans the most densely keyed channel cuts a stretch of time.
    pub fn spans_between(&self, from: f32, to: f32) -> usize {
        let keys_before = |channel: &Channel, time: f32| channel.times.partition_point(|&key| key < time);
        let inner =
            |channel: &&Channel| keys_before(channel, to - 1e-3).saturating_sub(keys_before(channel, from + 1e-3));
        self.channels.iter().map(inner).max().unwrap_or(0) + 1
    }

    /// Each node's matrix in world space.
    pub fn worlds(&self, time: f32) -> Vec<Affine> {
        let nodes = &self.model.nodes;
        let mut moved: Vec<Option<Trs>> = vec![None; nodes.len()];
        for channel in self.channels.iter().filter(|channel| channel.property != Property::MorphWeights) {
            let pose = moved[channel.node.0].get_or_insert(nodes[channel.node].pose);
            let at = Moment::new(channel, time);
            let vector = || Vec3::from_fn(|i, _| at.value(3, i));
            match channel.property {
                Property::Translation => pose.translation = vector(),
                Property::Scale => pose.scale = vector(),
                _ => pose.rotation = at.rotation(),
            }
        }
        let mut worlds: Vec<Affine> = Vec::with_capacity(nodes.len());
        for (node, moved) in nodes.iter().zip(moved) {
            let local = moved.map(|pose| pose.affine()).or(node.matrix).unwrap_or_else(|| node.pose.affine());
            worlds.push(node.parent.map_or(local, |parent| worlds[parent.0] * local));
        }
        worlds
    }

    pub fn pose(&self, mesh: &Mesh, time: f32) -> Pose {
        let worlds = self.worlds(time);
        let morphing: Vec<_> =
            self.channels.iter().filter(|channel| channel.property == Property::MorphWeights).collect();
        let weight = |&(node, index): &(NodeId, usize)| {
            let defaults = &self.model.nodes[node].morph_weights;
            match morphing.iter().rfind(|channel| channel.node == node && index < defaults.len()) {
                Some(channel) => Moment::new(channel, time).value(defaults.len(), index),
                None => defaults.get(index).copied().unwrap_or(0.0),
            }
        };
        Pose {
            bones: mesh.bones.iter().map(|&(node, inverse_bind)| worlds[node.0] * inverse_bind).collect(),
            morph_weights: mesh.targets.iter().map(weight).collect(),
        }
    }
}

/// The index of the take that a pipeline means. The armature's prefix, as in `Armature|Walk`, may be left out.
pub fn find_take(model: &Model, take: &TakeName) -> Result<usize> {
    let names = || model.takes.iter().map(|take| take.name.as_str());
    match take {
        TakeName::Index(index) if *index < model.takes.len() => Ok(*index),
        TakeName::Index(index) => Err(Error::new(
            format!("there is no take {index}: the model has {}, counted from 0", model.takes.len()),
            "`foxconv inspect` lists the takes",
        )),
        TakeName::Name(name) => names()
            .position(|known| known == name)
            .or_else(|| {
                names().position(|known| known.rsplit('|').next().is_some_and(|k| k.eq_ignore_ascii_case(name)))
            })
            .or_else(|| model.renamed_take.as_ref().filter(|(former, _)| former == name).map(|(_, index)| *index))
            .ok_or_else(|| Error::unknown("take", name, names())),
    }
}

/// How a pipeline can name take `index`: by its name where that is unambiguous.
pub fn take_name(model: &Model, index: usize) -> TakeName {
    let name = &model.takes[index].name;
    let unique = !name.is_empty() && model.takes.iter().filter(|take| take.name == *name).count() == 1;
    if unique { TakeName::Name(name.clone()) } else { TakeName::Index(index) }
}

/// A time between two keys of a channel.
struct Moment<'a> {
    channel: &'a Channel,
    before: usize,
    after: usize,
    blend: f32,
    seconds: f32,
}

impl<'a> Moment<'a> {
    fn new(channel: &'a Channel, time: f32) -> Self {
        let next = channel.times.partition_point(|&key| key <= time);
        let (before, after) = (next.saturating_sub(1), next.min(channel.times.len() - 1));
        let seconds = channel.times[after] - channel.times[before];
        let holds = seconds <= 0.0 || channel.interpolation == Interpolation::Step;
        Self {
            channel,
            before,
            after,
            seconds,
            blend: if holds { 0.0 } else { (time - channel.times[before]) / seconds },
        }
    }

    /// Number `i` of the `width` that a key has.
    fn value(&self, width: usize, i: usize) -> f32 {
        let (at, t) = (|set: usize| self.channel.values[set * width + i], self.blend);
        if self.channel.interpolation != Interpolation::Cubic {
            return at(self.before) + (at(self.after) - at(self.before)) * t;
        }
        let (from, leaving) = (at(3 * self.before + 1), at(3 * self.before + 2));
        let (arriving, to) = (at(3 * self.after), at(3 * self.after + 1));
        from + (to - from) * t * t * (3.0 - 2.0 * t)
            + self.seconds * t * (1.0 - t) * (leaving * (1.0 - t) - arriving * t)
    }

    fn rotation(&self) -> Quat {
        let key = |key: usize| Vector4::from_column_slice(&self.channel.values[4 * key..][..4]);
        let blended = if self.channel.interpolation == Interpolation::Cubic {
            Vector4::from_fn(|i, _| self.value(4, i))
        } else {
            let (from, to, t) = (key(self.before), key(self.after), self.blend);
            // Opposite signs are one rotation: take the short way.
            let (cosine, to) = (from.dot(&to).abs(), to * from.dot(&to).signum());
            if cosine > 0.9995 {
                from.lerp(&to, t)
            } else {
                let angle = libm::acosf(cosine);
                from * libm::sinf(angle * (1.0 - t)) + to * libm::sinf(angle * t)
            }
        };
        Quat::try_new(Quaternion::from(blended), 1e-12).unwrap_or_default()
    }
}
