//! Joins the takes that are one action, exported as an animation for each object or bone.

use std::collections::BTreeSet;

use crate::clip_names;
use crate::mesh::playback::Player;
use crate::model::{Channel, Model, NodeId, Property, Take};
use crate::words::words;

/// Comparing takes costs by the square.
const MOST_TAKES: usize = 512;

/// Takes that are played together.
struct Set {
    takes: Vec<usize>,
    /// What the names say, without those of the objects.
    words: Vec<String>,
    moved: BTreeSet<(NodeId, bool)>,
    /// Whether a take of it moves a whole skeleton, and so is an action in itself.
    has_skeleton: bool,
    span: (f32, f32),
}

/// The `takes` in groups, in their order. In each, the take that moves most comes first.
pub fn group(model: &Model, takes: &[usize]) -> Vec<Vec<usize>> {
    let mut sets: Vec<Set> = Vec::new();
    for &take in takes {
        let single = Set::of(model, take);
        match sets.iter_mut().take(MOST_TAKES).find(|set| set.goes_with(&single)) {
            Some(set) => set.join(single),
            None => sets.push(single),
        }
    }
    sets.into_iter().map(|set| set.takes).collect()
}

/// What the names of a group's takes say of their action.
pub fn words_of(model: &Model, takes: &[usize]) -> Vec<String> {
    match *takes {
        [only] => clip_names::meaningful(&model.takes[only].name),
        _ => Some(without_object(model, takes[0])).filter(|words| !words.is_empty()).unwrap_or(vec!["action".into()]),
    }
}

/// The words of a take's name. If it moves only one object, they leave out that object's name, as in `Leg.LAction`.
fn without_object(model: &Model, take: usize) -> Vec<String> {
    let Take { name, channels, .. } = &model.takes[take];
    let is_alone = |first: &&Channel| channels.iter().all(|channel| channel.node == first.node);
    let Some(object) = channels.first().filter(is_alone).map(|channel| model.nodes[channel.node].name.as_str()) else {
        return clip_names::meaningful(name);
    };
    let is_action = |word: &String| clip_names::standard(std::slice::from_ref(word)).is_some();
    let own = words(object);
    // An object may itself be called `Walk`, or just `a`.
    let is_cut_out = object.len() > 2 && !own.iter().any(is_action);
    let mut said = clip_names::meaningful(&if is_cut_out { name.replacen(object, " ", 1) } else { name.clone() });
    said.retain(|word| !own.contains(word) || is_action(word));
    said
}

impl Set {
    fn of(model: &Model, take: usize) -> Self {
        let channels = &model.takes[take].channels;
        let moved: BTreeSet<(NodeId, bool)> =
            channels.iter().map(|channel| (channel.node, channel.property == Property::MorphWeights)).collect();
        let posed: BTreeSet<NodeId> = moved.iter().filter(|(_, is_morph)| !is_morph).map(|(node, _)| *node).collect();
        let mut said = without_object(model, take);
        if clip_names::is_placeholder(&said) {
            said.clear();
        }
        Self {
            takes: vec![take],
            words: said,
            moved,
            has_skeleton: posed.len() > 1,
            span: Player::new(model, &[take]).span(),
        }
    }

    fn goes_with(&self, other: &Self) -> bool {
        let shared = self.span.1.min(other.span.1) - self.span.0.max(other.span.0);
        let longer = (self.span.1 - self.span.0).max(other.span.1 - other.span.0);
        self.words == other.words
            && shared > 0.5 * longer
            && !(self.has_skeleton && other.has_skeleton && self.words.is_empty() && shared < longer)
            && self.moved.is_disjoint(&other.moved)
    }

    fn join(&mut self, other: Self) {
        let place = if other.has_skeleton && !self.has_skeleton { 0 } else { self.takes.len() };
        self.takes.splice(place..place, other.takes);
        self.moved.extend(other.moved);
        self.has_skeleton |= other.has_skeleton;
    }
}
