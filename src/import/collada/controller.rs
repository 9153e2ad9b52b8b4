//! Skins and morphs, which COLLADA wraps around a geometry.

use std::collections::HashMap;

use super::scene::Placed;
use super::xml::{self, Element, Library, child, children, fault, required, whole};
use crate::diagnostics::Result;
use crate::import::builder::{Budget, Builder};
use crate::import::{malformed, transform};
use crate::math::{Affine, Vec3};
use crate::model::{Morph, NodeId, Skin, Trs, Weights};

/// What an `<instance_geometry>` or `<instance_controller>` comes down to.
#[derive(Clone, Copy)]
pub struct Deformed<'a> {
    pub geometry: Element<'a>,
    pub skin: Option<Element<'a>>,
    pub morph: Option<Element<'a>>,
}

pub fn unwrap<'a>(instance: Element<'a>, library: &Library<'a>) -> Result<Deformed<'a>> {
    let kind = if instance.has_tag_name("instance_geometry") { "geometry" } else { "controller" };
    let mut found = Deformed { geometry: library.follow(instance, "url", &[kind])?, skin: None, morph: None };
    if let Some(skin) = child(found.geometry, "skin") {
        found = Deformed {
            geometry: library.follow(skin, "source", &["geometry", "controller"])?,
            skin: Some(skin),
            ..found
        };
    }
    if let Some(morph) = child(found.geometry, "morph") {
        found = Deformed { geometry: library.follow(morph, "source", &["geometry"])?, morph: Some(morph), ..found };
    }
    if found.geometry.has_tag_name("geometry") { Ok(found) } else { Err(fault(found.geometry, "leads to no geometry")) }
}

/// The nodes that a joint's name may mean: by scoped id, then id, then name.
pub struct JointNames<'a>(HashMap<&'a str, Vec<NodeId>>);

impl<'a> JointNames<'a> {
    pub fn new(placed: &[Placed<'a>]) -> Self {
        let mut nodes: HashMap<_, Vec<_>> = HashMap::new();
        for attribute in ["sid", "id", "name"] {
            for (name, id) in placed.iter().filter_map(|node| Some((node.element.attribute(attribute)?, node.id))) {
                nodes.entry(name).or_default().push(id);
            }
        }
        Self(nodes)
    }

    /// Two skeletons may use the same names, so one under the instance's `<skeleton>` is preferred.
    fn find(&self, name: &str, roots: &[Element], placed: &[Placed]) -> Option<NodeId> {
        let nodes = self.0.get(name)?;
        let is_under_root = |node: &&NodeId| placed[node.0].element.ancestors().any(|above| roots.contains(&above));
        nodes.iter().take(64).find(is_under_root).or(nodes.first()).copied()
    }
}

/// A geometry's skin, with weights for each row of its positions.
pub struct MeshSkin {
    skin: Skin,
    rows: usize,
}

impl MeshSkin {
    /// The skin of a part whose vertices come from these rows.
    pub fn for_rows(&self, rows: &[usize], budget: &Budget) -> Result<Skin> {
        budget.skin_numbers.spend(self.skin.joints.len(), 16)?;
        let mut weights = Weights::default();
        for &row in rows {
            if row >= self.rows {
                return Err(malformed("a skin has weights for fewer vertices than its mesh has"));
            }
            budget.skin_numbers.spend(self.skin.weights.of(row).len(), 1)?;
            weights.push(self.skin.weights.of(row).iter().copied());
        }
        Ok(Skin { joints: self.skin.joints.clone(), weights })
    }
}

pub fn skin(
    skin: Element,
    instance: Element,
    (placed, names): (&[Placed], &JointNames),
    library: &Library,
    builder: &mut Builder,
) -> Result<MeshSkin> {
    let shape = match child(skin, "bind_shape_matrix").map(|matrix| library.numbers(matrix)).transpose()? {
        Some(numbers) if numbers.len() == 16 => transform::from_rows(&numbers),
        Some(_) => return Err(fault(skin, "has a bind shape that is not 16 numbers")),
        None => Affine::IDENTITY,
    };
    let roots: Vec<Element> =
        children(instance, "skeleton").filter_map(|r| library.find(xml::text(r), &["node"])).collect();
    let list = required(skin, "joints")?;
    let binds = library.table(library.source(list, "INV_BIND_MATRIX")?, 16)?;
    builder.budget.skin_numbers.spend(binds.count, 16)?;
    let mut joints = Vec::new();
    for (index, name) in xml::names(library.source(list, "JOINT")?).into_iter().enumerate() {
        let node = names.find(name, &roots, placed);
        let node = node.ok_or_else(|| fault(skin, &format!("has the joint `{name}`, which is not in the scene")))?;
        let bind = binds.row(index).ok_or_else(|| fault(skin, "has fewer bind matrices than joints"))?;
        joints.push((node, transform::from_rows(bind) * shape));
    }

    let table = required(skin, "vertex_weights")?;
    let amounts = library.table(library.source(table, "WEIGHT")?, 1)?;
    let offset = |semantic| xml::input(table, semantic).map_or(Ok(0), |input| whole(input, "offset", 0));
    let (joint_at, weight_at) = (offset("JOINT")?, offset("WEIGHT")?);
    let indices: Vec<i32> = library.numbers(required(table, "v")?)?;
    let mut pairs = indices.chunks_exact(joint_at.max(weight_at) + 1);
    // Joint -1, and a vertex without any, mean the bind shape itself: a joint that never moves.
    let (still, mut needs_still) = (joints.len() as u32, false);
    let mut weights = Weights::default();
    let counts: Vec<u16> = library.numbers(required(table, "vcount")?)?;
    for &count in &counts {
        let mut influences = Vec::new();
        for _ in 0..count {
            let pair = pairs.next().filter(|pair| (-1..still as i32).contains(&pair[joint_at]));
            let influence = pair.and_then(|pair| {
                let weight = amounts.row(usize::try_from(pair[weight_at]).ok()?)?[0];
                Some((u32::try_from(pair[joint_at]).unwrap_or(still), weight))
            });
            influences.push(influence.ok_or_else(|| fault(table, "has an index that is missing or out of range"))?);
        }
        if influences.is_empty() {
            influences.push((still, 0.0));
        }
        needs_still |= influences.iter().any(|&(joint, _)| joint == still);
        builder.budget.skin_numbers.spend(influences.len(), 1)?;
        weights.push(influences);
    }
    if needs_still {
        joints.push((builder.add_node("", None, Trs::default(), None)?, shape));
    }
    Ok(MeshSkin { skin: Skin { joints, weights }, rows: counts.len() })
}

pub fn morph_weights(morph: Element, library: &Library) -> Result<Vec<f32>> {
    let targets = required(morph, "targets")?;
    let mut weights = library.table(library.source(targets, "MORPH_WEIGHT")?, 1)?.all().to_vec();
    weights.resize(xml::names(library.source(targets, "MORPH_TARGET")?).len(), 0.0);
    Ok(weights)
}

/// The targets' offsets for the vertices that come from `rows` of the geometry's positions, which are `base`.
pub fn morphs(morph: Element, rows: &[usize], base: &[Vec3], library: &Library, budget: &Budget) -> Result<Vec<Morph>> {
    let targets = xml::names(library.source(required(morph, "targets")?, "MORPH_TARGET")?);
    budget.morph_offsets.spend(rows.len().max(1), targets.len())?;
    let is_relative = morph.attribute("method") == Some("RELATIVE");
    let read = |id: &str| {
        let unfit = || fault(morph, &format!("has the target `{id}`, which is absent or does not fit the mesh"));
        let vertices = required(required(library.find(id, &["geometry"]).ok_or_else(unfit)?, "mesh")?, "vertices")?;
        let table = library.table(library.source(vertices, "POSITION")?, 3)?;
        let offset = |(&row, base): (&usize, &Vec3)| {
            let target = Vec3::from_row_slice(&table.row(row).ok_or_else(unfit)?[..3]);
            Ok(if is_relative { target } else { target - base })
        };
        Ok(Morph { positions: rows.iter().zip(base).map(offset).collect::<Result<_>>()?, normals: Vec::new() })
    };
    targets.into_iter().map(read).collect()
}
