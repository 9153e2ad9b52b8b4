//! Takes that come in files of their own, such as `Dog@Walk.fbx`, with or without a copy of the mesh.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use crate::diagnostics::{Log, Result, listed};
use crate::lists::quantile;
use crate::math::Bounds;
use crate::model::{Channel, Interpolation, Model, Node, NodeId, Part, Property, Take};
use crate::source::limits::{KEY_NUMBERS, Meter, TAKES};
use crate::source::name;

/// Every file is read to see whose it is, so a whole library of models is not searched to its end.
const MOST_FILES: usize = 400;
/// The share of a take's moving nodes that must be the model's.
const KNOWN_NODES: f32 = 0.5;
/// Bones whose lengths differ by more than this factor are in another unit.
const SAME_UNIT: std::ops::Range<f32> = 0.5..2.0;
/// How far a copy's vertices may be from the model's, as a share of its size.
const SAME_PLACE: f32 = 1e-3;

/// Another model file of the input, without its geometry.
struct Neighbour {
    file: String,
    mesh: Mesh,
    nodes: Vec<Node>,
    takes: Vec<Take>,
}

#[derive(PartialEq)]
enum Mesh {
    None,
    Same,
    OtherAnimal,
    Prop,
}

/// Adds to `model` the takes of those `files` that are its own, and gives these files.
pub fn gather(
    model: &mut Model,
    files: &[&str],
    read: impl Fn(&str) -> Result<Model> + Sync,
    log: &mut Log,
) -> Result<Vec<String>> {
    let mut files = files.to_vec();
    files.retain(|file| has_skin(model) || owner(file).is_some());
    files.sort_by_cached_key(|file| (std::cmp::Reverse(kinship(file, &model.file)), file.to_string()));
    files.truncate(MOST_FILES);
    // A file that cannot be read is told of among the models that were passed over.
    let neighbours: Vec<Neighbour> =
        files.par_iter().filter_map(|file| Some(Neighbour::new(read(file).ok()?, model))).collect();
    let is_ours = |neighbour: &&Neighbour| {
        let mut rivals = neighbours.iter().filter(|other| other.mesh == Mesh::OtherAnimal);
        let ours = kinship(&neighbour.file, &model.file);
        match neighbour.mesh {
            Mesh::Same => true,
            Mesh::None => rivals.all(|rival| kinship(&neighbour.file, &rival.file) <= ours),
            Mesh::OtherAnimal | Mesh::Prop => false,
        }
    };
    let ours: Vec<&Neighbour> = neighbours.iter().filter(is_ours).collect();
    let family: Vec<String> = ours.iter().map(|one| one.file.clone()).chain([model.file.clone()]).collect();
    let (own_count, mut used, numbers) = (model.takes.len(), Vec::new(), Meter::new(KEY_NUMBERS));
    let mut is_one_of_a_set = owner(&model.file).is_some();
    for neighbour in ours {
        let (before, label) = (model.takes.len(), label(&neighbour.file, &family));
        for take in &neighbour.takes {
            let Some(channels) = rebound(take, &neighbour.nodes, model) else { continue };
            let namesake = model.takes.iter().find(|known| known.name == take.name);
            if model.takes.iter().any(|known| known.channels == channels) {
                continue;
            }
            is_one_of_a_set |= neighbour.mesh == Mesh::Same && namesake.is_some();
            let name = match (neighbour.takes.len(), namesake) {
                (1, _) if !label.is_empty() => label.clone(),
                (_, Some(_)) => format!("{label} {}", take.name).trim().into(),
                _ => take.name.clone(),
            };
            numbers.spend(channels.iter().map(|channel| channel.values.len()).sum(), 1)?;
            TAKES.check(model.takes.len() as u64 + 1)?;
            model.takes.push(Take { name, channels });
        }
        if model.takes.len() > before || neighbour.mesh == Mesh::Same && neighbour.takes.is_empty() && is_one_of_a_set {
            used.push(neighbour.file.clone());
        }
    }
    if is_one_of_a_set {
        name_own_take(model, own_count, label(&model.file, &family));
    }
    if model.takes.len() > own_count {
        log.note(format!("added {} take(s), from {}", model.takes.len() - own_count, listed(&used)));
    }
    Ok(used)
}

impl Neighbour {
    fn new(other: Model, model: &Model) -> Self {
        let own_stem = owner(&model.file).unwrap_or_else(|| name::folded(name::stem(&model.file)));
        let largest = model.parts.iter().max_by_key(|part| part.triangles.len());
        let is_copy = largest.is_some_and(|largest| other.parts.iter().any(|part| is_same_shape(part, largest)));
        let mesh = match () {
            () if other.parts.is_empty() && other.skipped.is_empty() => Mesh::None,
            () if is_copy || owner(&other.file) == Some(own_stem) => Mesh::Same,
            () if has_skin(&other) => Mesh::OtherAnimal,
            () => Mesh::Prop,
        };
        let takes = other.takes.into_iter().filter(|take| matches!(mesh, Mesh::None | Mesh::Same) && moves(take));
        Self { takes: takes.collect(), file: other.file, nodes: other.nodes, mesh }
    }
}

fn has_skin(model: &Model) -> bool {
    model.parts.iter().any(|part| part.skin.is_some())
}

fn is_same_shape(a: &Part, b: &Part) -> bool {
    let [ours, theirs] = [a, b].map(|part| Bounds::of(part.positions.iter().copied()));
    let gap = (ours.low - theirs.low).amax().max((ours.high - theirs.high).amax());
    a.triangles.len() == b.triangles.len() && gap <= SAME_PLACE * ours.diagonal()
}

/// Exporters add an empty take, or a still one that holds the bind pose.
fn moves(take: &Take) -> bool {
    take.channels.iter().any(|channel| {
        let mut keys = channel.values.chunks((channel.values.len() / channel.times.len()).max(1));
        keys.next().is_some_and(|first| keys.any(|key| key != first))
    })
}

/// The `dog` of `Dog@Walk.fbx`.
pub fn owner(file: &str) -> Option<String> {
    name::stem(file).split_once('@').map(|(owner, _)| name::folded(owner))
}

fn stem_words(file: &str) -> Vec<&str> {
    name::stem(file).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

fn shared_words(a: &str, b: &str) -> usize {
    stem_words(a).into_iter().zip(stem_words(b)).take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
}

/// How closely two files belong together, by their names and then by their folders.
fn kinship(a: &str, b: &str) -> (usize, usize) {
    (shared_words(a, b), name::shared_folders(a, b))
}

/// What sets a file apart from the rest of its `family`: `Walk` for `Dog@Walk.fbx`, `Dog_Walk.fbx` or `Walk/scene.gltf`.
fn label(file: &str, family: &[String]) -> String {
    if let Some((_, take)) = name::stem(file).split_once('@') {
        return take.into();
    }
    let others = || family.iter().filter(|other| *other != file);
    if others().any(|other| name::stem(other) == name::stem(file)) {
        return name::stem(name::folder(file).trim_end_matches('/')).into();
    }
    let shared = others().map(|other| shared_words(file, other)).min().unwrap_or(0);
    let words = stem_words(file);
    // Of `Walk.fbx` and `Walk_Fast.fbx`, the shared word is not the animal's name.
    words[if shared == words.len() { 0 } else { shared }..].join("_")
}

/// Names the one take of the model's own file as those of the other files are named.
fn name_own_take(model: &mut Model, own_count: usize, label: String) {
    let moving: Vec<usize> = (0..own_count).filter(|&take| moves(&model.takes[take])).collect();
    if let (&[only], false) = (&moving[..], label.is_empty()) {
        let former = std::mem::replace(&mut model.takes[only].name, label);
        model.renamed_take = Some((former, only));
    }
}

/// What identifies each node across files: its name without a rig's prefix, and how many before it had that name.
fn identities(nodes: &[Node]) -> Vec<(String, usize)> {
    let (mut identities, mut counts) = (Vec::<(String, usize)>::new(), BTreeMap::new());
    for node in nodes {
        let name = match (node.name.rsplit([':', '|']).next().unwrap_or_default(), node.parent) {
            ("", Some(parent)) => format!("{}/", identities[parent.0].0),
            (name, _) => name.to_lowercase(),
        };
        let count = counts.entry(name.clone()).or_insert(0);
        identities.push((name, *count));
        *count += 1;
    }
    identities
}

/// The channels of a take that moves `nodes`, for the model's nodes of the same names; none if it has too few.
fn rebound(take: &Take, nodes: &[Node], model: &Model) -> Option<Vec<Channel>> {
    let known: BTreeMap<_, _> = identities(&model.nodes).into_iter().zip((0..).map(NodeId)).collect();
    let twins: Vec<Option<NodeId>> = identities(nodes).iter().map(|identity| known.get(identity).copied()).collect();
    let skins = model.parts.iter().filter_map(|part| part.skin.as_ref());
    let joints: BTreeSet<NodeId> = skins.flat_map(|skin| &skin.joints).map(|joint| joint.0).collect();
    let bones =
        || nodes.iter().zip(&twins).filter_map(|(node, twin)| Some((node, twin.filter(|t| joints.contains(t))?)));
    let ratios = bones().map(|(node, twin)| model.nodes[twin].pose.translation.norm() / node.pose.translation.norm());
    let unit = quantile(ratios.filter(|ratio| ratio.is_normal()), 0.5);
    let unit = if unit == 0.0 || SAME_UNIT.contains(&unit) { 1.0 } else { unit };

    let rebind = |channel: &Channel| {
        let node = twins[channel.node.0]?;
        let fits = model.nodes[node].morph_weights.len() == nodes[channel.node].morph_weights.len();
        (fits || channel.property != Property::MorphWeights).then(|| Channel { node, ..channel.clone() })
    };
    let mut channels: Vec<Channel> = take.channels.iter().filter_map(rebind).collect();
    if (channels.len() as f32) < KNOWN_NODES * take.channels.len() as f32 {
        return None;
    }
    // A bone without keys holds the pose that it has in the take's own file.
    let start = channels.iter().map(|channel| channel.times[0]).reduce(f32::min)?;
    let keyed: Vec<(NodeId, Property)> = channels.iter().map(|channel| (channel.node, channel.property)).collect();
    for (Node { pose, .. }, node) in bones() {
        let own = &model.nodes[node].pose;
        for (property, values, differs) in [
            (Property::Translation, pose.translation.as_slice(), pose.translation * unit != own.translation),
            (Property::Rotation, pose.rotation.coords.as_slice(), pose.rotation != own.rotation),
            (Property::Scale, pose.scale.as_slice(), pose.scale != own.scale),
        ] {
            if differs && !keyed.contains(&(node, property)) {
                let (times, values) = (vec![start], values.to_vec());
                channels.push(Channel { node, property, interpolation: Interpolation::Step, times, values });
            }
        }
    }
    let translations = channels.iter_mut().filter(|channel| channel.property == Property::Translation);
    translations.flat_map(|channel| &mut channel.values).for_each(|value| *value *= unit);
    channels.iter().flat_map(|channel| &channel.values).all(|value| value.is_finite()).then_some(channels)
}
