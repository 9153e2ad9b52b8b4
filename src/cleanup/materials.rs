//! Applies what the pipeline says of sections and materials to the model.

use super::Settings;
use crate::diagnostics::{Edit, Error, Log, Result, WarningKind};
use crate::mesh::Mesh;
use crate::model::{Image, ImageId, Material, MaterialId, Model, Node, NodeId, PartNames, Texture, Trs};
use crate::pipeline::{MaterialKeys, matches};
use crate::texture::gamma::GAMMA;

pub fn names_part(patterns: &[String], names: &PartNames) -> bool {
    patterns.iter().any(|pattern| [&names.mesh, &names.node, &names.material].iter().any(|name| matches(pattern, name)))
}

impl Settings<'_> {
    /// The declared section that takes a part.
    pub fn section_of(&self, names: &PartNames) -> Option<usize> {
        self.sections.iter().position(|section| names_part(&section.meshes, names))
    }

    pub fn wants(&self, names: &PartNames) -> bool {
        (self.sections.is_empty() || self.section_of(names).is_some())
            && (names_part(&self.parts.keep, names) || !names_part(&self.parts.drop, names))
    }

    /// Whether the pipeline replaces the look of a part.
    pub fn repaints(&self, names: &PartNames) -> bool {
        let has_texture = |section: usize| self.sections[section].texture.is_some();
        self.section_of(names).is_some_and(has_texture) || self.repaints_material(&names.material)
    }

    fn repaints_material(&self, material: &str) -> bool {
        let is_chosen = |pattern: &str| pattern == "*" || matches(pattern, material);
        self.materials.iter().any(|(pattern, keys)| is_chosen(pattern) && *keys != MaterialKeys::default())
    }
}

/// Refuses a pattern that matches nothing, since that is a slip of the pen.
pub fn check_patterns(settings: &Settings, model: &Model) -> Result<()> {
    let all = || model.parts.iter().map(|part| &part.names).chain(&model.skipped);
    let sections =
        settings.sections.iter().enumerate().map(|(i, section)| (format!("section.{i}.meshes"), &section.meshes));
    let lists = [("parts.keep".into(), &settings.parts.keep), ("parts.drop".into(), &settings.parts.drop)];
    for (key, patterns) in sections.chain(lists) {
        if let Some(i) = (0..patterns.len()).find(|&i| !all().any(|names| names_part(&patterns[i..=i], names))) {
            let known =
                all().flat_map(|names| [&names.mesh, &names.node, &names.material]).filter(|name| !name.is_empty());
            let known: indexmap::IndexSet<&str> = known.map(String::as_str).collect();
            return Err(Error::unknown("mesh", &patterns[i], known).at_key(format!("{key}.{i}")));
        }
    }
    if model.parts.is_empty() {
        return Err(
            Error::new("every part is dropped", "drop fewer, or name some in `parts.keep`").at_key("parts.drop")
        );
    }
    Ok(())
}

/// `find` gives the image that a key names.
pub fn apply(settings: &Settings, mut find: impl FnMut(&str, &str) -> Result<Image>, model: &mut Model) -> Result<()> {
    let mut texture = |name: &str, key: String| -> Result<Texture> {
        model.images.push(find(name, &key)?);
        Ok(Texture::of(ImageId(model.images.len() - 1)))
    };
    for (pattern, keys) in settings.materials {
        let key = format!("materials.{pattern}");
        // `*` also reaches the nameless material of a model that has none.
        let chosen = |material: &Material| pattern == "*" || matches(pattern, &material.name);
        let skipped = model.skipped.iter().any(|names| matches(pattern, &names.material));
        if !skipped && !model.materials.iter().any(chosen) {
            return Err(
                Error::unknown("material", pattern, model.materials.iter().map(|m| m.name.as_str())).at_key(key)
            );
        }
        let texture = keys.texture.as_ref().map(|name| texture(name, format!("{key}.texture"))).transpose()?;
        let [r, g, b] = keys.colour.unwrap_or([255; 3]).map(|byte| GAMMA.linear(byte));
        for material in model.materials.iter_mut().filter(|m| chosen(m) && (texture.is_some() || keys.colour.is_some()))
        {
            (material.texture, material.opacity, material.factor) = (texture, None, [r, g, b, 1.0]);
        }
    }
    for (i, section) in settings.sections.iter().enumerate() {
        let Some(name) = &section.texture else { continue };
        let texture = Some(texture(name, format!("section.{i}.texture"))?);
        model.materials.push(Material { texture, ..crate::import::plain_material(&section.name) });
        for part in model.parts.iter_mut().filter(|part| settings.section_of(&part.names) == Some(i)) {
            (part.material, part.colours) = (MaterialId(model.materials.len() - 1), Vec::new());
        }
    }
    if !settings.node_transforms {
        ignore_nodes(model);
    }
    Ok(())
}

fn ignore_nodes(model: &mut Model) {
    let mut seen = std::collections::BTreeSet::new();
    // Without their nodes, the instances of a mesh would lie in one another.
    model
        .parts
        .retain(|part| seen.insert((part.names.mesh.clone(), part.names.material.clone(), part.triangles.clone())));
    for part in &mut model.parts {
        (part.node, part.skin, part.morphs) = (NodeId(0), None, Vec::new());
    }
    model.nodes =
        vec![Node { name: String::new(), parent: None, pose: Trs::default(), matrix: None, morph_weights: Vec::new() }];
    model.takes.clear();
}

/// The materials that the mesh shows, in the model's order.
pub fn in_use(model: &Model, mesh: &Mesh) -> Vec<MaterialId> {
    let mut used = vec![false; model.materials.len()];
    mesh.parts.iter().for_each(|&part| used[model.parts[part].material.0] = true);
    (0..used.len()).filter(|&i| used[i]).map(MaterialId).collect()
}

pub fn warn_of_missing_images(model: &Model, mesh: &Mesh, log: &mut Log) {
    for material in in_use(model, mesh).into_iter().map(|id| &model.materials[id]) {
        if let Some(Image::Missing(name)) = material.texture.map(|texture| &model.images[texture.image]) {
            let message =
                format!("the image `{name}` is not in the input, so material `{}` lacks its texture", material.name);
            let pattern = if material.name.is_empty() { "*" } else { &material.name };
            log.warn(WarningKind::MissingImage, "materials", message).cure(painted_brown(pattern));
        }
        if let Some(Image::Missing(name)) = material.opacity.map(|opacity| &model.images[opacity.image]) {
            let message = format!("the opacity image `{name}` is not in the input, so `{}` is solid", material.name);
            log.warn(WarningKind::MissingImage, "materials", message);
        }
    }
}

/// A start for the user's own choice of colour.
pub fn painted_brown(pattern: &str) -> Edit {
    Edit::set(&["materials", pattern, "colour"], [150, 110, 70])
}
