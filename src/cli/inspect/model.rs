//! What a download holds, under the names that a pipeline uses.

use super::table::table;
use crate::math::Vec3;
use crate::model::{Image, Material, Model, NodeId, Part, Presence, Take};

pub fn describe(model: &Model) -> String {
    [summary(model), meshes(model), materials(model), skeleton(model), takes(model)].join("\n\n")
}

fn summary(model: &Model) -> String {
    let total = |count: fn(&Part) -> usize| model.parts.iter().map(count).sum::<usize>();
    let (vertices, triangles) = (total(|part| part.positions.len()), total(|part| part.triangles.len()));
    let credits = &model.credits;
    let facts = [
        ("file", Some(model.file.clone())),
        ("size", Some(format!("{vertices} vertices, {triangles} triangles"))),
        ("declares", Some(format!("{} up, {} m a unit", axis_name(model.up), model.metres_per_unit))),
        ("title", credits.title.clone()),
        ("author", credits.author.clone()),
        ("url", credits.url.clone()),
        ("licence", credits.licence.clone().or(Some("unknown".into()))),
    ];
    table("Model", ["", ""], facts.into_iter().filter_map(|(key, value)| Some([key.into(), value?])))
}

fn axis_name(direction: Vec3) -> String {
    let axis = direction.iamax();
    format!("{}{}", if direction[axis] < 0.0 { '-' } else { '+' }, ['x', 'y', 'z'][axis])
}

fn meshes(model: &Model) -> String {
    let row = |part: &Part| {
        let features = [
            (part.presence == Presence::Hidden).then(|| "a hidden node".to_owned()),
            (!part.uvs.is_empty()).then(|| "UVs".to_owned()),
            (!part.colours.is_empty()).then(|| "colours".to_owned()),
            part.skin.as_ref().map(|_| "skin".to_owned()),
            (!part.morphs.is_empty()).then(|| format!("morph targets ({})", part.morphs.len())),
        ];
        let features = features.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let (names, vertices, triangles) = (part.names.clone(), part.positions.len(), part.triangles.len());
        [names.mesh, names.node, names.material, vertices.to_string(), triangles.to_string(), features]
    };
    table("Meshes", ["mesh", "node", "material", ">vertices", ">triangles", "has"], model.parts.iter().map(row))
}

fn materials(model: &Model) -> String {
    let row = |material: &Material| {
        let texture = material.texture.map_or(String::new(), |texture| match &model.images[texture.image] {
            Image::Embedded { .. } => "(embedded)".into(),
            Image::Member(member) => member.clone(),
            Image::Missing(wanted) => format!("{wanted} (missing)"),
            Image::Tiles { tiles, .. } => format!("({} UDIM tiles)", tiles.len()),
        });
        let [red, green, blue, alpha] = material.factor;
        let name = if material.name.is_empty() { "(none)".into() } else { material.name.clone() };
        let alpha = if material.uses_alpha { format!("{alpha:.2}") } else { String::new() };
        [name, format!("{red:.2} {green:.2} {blue:.2}"), alpha, texture]
    };
    table("Materials", ["material", "linear RGB", ">alpha", "texture"], model.materials.iter().map(row))
}

/// The joints as a tree, with the number of vertices that each one moves.
fn skeleton(model: &Model) -> String {
    let mut moved: Vec<Option<usize>> = vec![None; model.nodes.len()];
    for (part, skin) in model.parts.iter().filter_map(|part| Some((part, part.skin.as_ref()?))) {
        for (node, _) in &skin.joints {
            moved[node.0].get_or_insert(0);
        }
        for &(joint, _) in (0..part.positions.len()).flat_map(|vertex| skin.weights.of(vertex)) {
            *moved[skin.joints[joint as usize].0.0].get_or_insert(0) += 1;
        }
    }
    let (mut children, mut pending) = (vec![Vec::new(); model.nodes.len()], Vec::new());
    for (index, node) in model.nodes.iter().enumerate().rev() {
        match node.parent {
            Some(parent) => children[parent.0].push(NodeId(index)),
            None => pending.push((NodeId(index), 0)),
        }
    }
    let mut rows = Vec::new();
    while let Some((node, depth)) = pending.pop() {
        let name = &model.nodes[node].name;
        let label = if name.is_empty() { format!("(node {})", node.0) } else { name.clone() };
        rows.extend(moved[node.0].map(|count| [count.to_string(), format!("{}{label}", " ".repeat(depth))]));
        pending.extend(children[node.0].iter().map(|&child| (child, depth + usize::from(moved[node.0].is_some()))));
    }
    table("Skeleton", [">vertices", "joint"], rows)
}

fn takes(model: &Model) -> String {
    let row = |(index, take): (usize, &Take)| {
        let from = take.channels.iter().map(|channel| channel.times[0]).reduce(f32::min).unwrap_or(0.0);
        let to = take.channels.iter().filter_map(|channel| channel.times.last()).fold(from, |a, &b| a.max(b));
        let name = if take.name.is_empty() { "(unnamed)".into() } else { take.name.clone() };
        let [seconds, from, to] = [to - from, from, to].map(|time| format!("{time:.3}"));
        [index.to_string(), name, seconds, from, to, take.channels.len().to_string()]
    };
    let headings = [">index", "take", ">seconds", ">from", ">to", ">channels"];
    table("Takes", headings, model.takes.iter().enumerate().map(row))
}
