//! FBX and OBJ, through ufbx. It is given bytes only, and never opens a file itself.

mod animation;
mod groups;
mod map_options;
mod material;
mod mesh;
mod numbers;
mod presence;

use super::builder::{Builder, empty_part};
use super::repair::Repair;
use super::{malformed, model_text};
use crate::diagnostics::{Error, Result, WarningKind};
use crate::math::Vec3;
use crate::model::{Filter, NodeId, Part};
use crate::source::limits::{FBX_MEMORY, Meter, NODE_DEPTH, TRIANGLES, VERTICES};
use crate::source::name;
use material::Surface;

pub fn read_fbx(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let scene = ufbx::load_memory(bytes, options(ufbx::FileFormat::Fbx)).map_err(refusal)?;
    builder.set_unit(scene.settings.unit_meters as f32);
    builder.model.up = match scene.settings.axes.up {
        ufbx::CoordinateAxis::PositiveX => Vec3::x(),
        ufbx::CoordinateAxis::NegativeX => Vec3::new(-1.0, 0.0, 0.0),
        ufbx::CoordinateAxis::PositiveZ => Vec3::z(),
        ufbx::CoordinateAxis::NegativeZ => Vec3::new(0.0, 0.0, -1.0),
        ufbx::CoordinateAxis::NegativeY => Vec3::new(0.0, -1.0, 0.0),
        ufbx::CoordinateAxis::PositiveY | ufbx::CoordinateAxis::Unknown => Vec3::y(),
    };
    read_scene(&scene, false, builder)
}

pub fn read_obj(obj: &str, builder: &mut Builder) -> Result<()> {
    // OBJ states no sizes, so its lines are counted before ufbx stores them.
    let (vertices, faces) = (Meter::new(VERTICES), Meter::new(TRIANGLES));
    for line in obj.lines() {
        vertices.spend(line.starts_with("v ").into(), 1)?;
        faces.spend(line.starts_with("f ").into(), 1)?;
    }
    let mut options = options(ufbx::FileFormat::Obj);
    let library = material_library(obj, builder)?;
    if !library.is_empty() {
        options.obj_mtl_data = ufbx::BlobOpt::Ref(library.as_bytes());
    }
    let is_merged = groups::are_many(obj);
    (options.obj_merge_objects, options.obj_merge_groups) = (is_merged, is_merged);
    let regrouped = is_merged.then(|| groups::objects_as_groups(obj));
    let scene = ufbx::load_memory(regrouped.as_deref().unwrap_or(obj).as_bytes(), options).map_err(refusal)?;
    read_scene(&scene, is_merged, builder)?;
    // OBJ cannot say how to filter, but this editor makes only pixel art.
    if obj.starts_with("# Made in Blockbench") {
        let textures = builder.model.materials.iter_mut().filter_map(|material| material.texture.as_mut());
        textures.for_each(|texture| texture.filter = Filter::Crisp);
    }
    Ok(())
}

/// The text of the MTL files that an OBJ names, or else of the one that shares its name.
fn material_library(obj: &str, builder: &mut Builder) -> Result<String> {
    const MOST_LIBRARIES: usize = 64;
    let named = obj.lines().filter_map(|line| Some(line.trim_start().strip_prefix("mtllib")?.trim()));
    let named: Vec<&str> = named.take(MOST_LIBRARIES).collect();
    // A line holds one name with spaces in it, or several names.
    let resolve = |line: &&str| match builder.resolve(line) {
        Some(member) => vec![member],
        None => line.split_whitespace().take(MOST_LIBRARIES).filter_map(|word| builder.resolve(word)).collect(),
    };
    let mut members: Vec<String> = named.iter().flat_map(resolve).collect();
    if members.is_empty() {
        members.extend(builder.resolve(&format!("{}.mtl", name::stem(&builder.model.file))));
    }
    if let (Some(missing), true) = (named.first(), members.is_empty()) {
        builder.log.warn(
            WarningKind::MissingMaterials,
            "materials",
            format!("the material library {missing} is not in the input, so its colours are lost"),
        );
    }
    members.dedup();
    members.iter().map(|member| Ok(format!("{}\n", model_text(&builder.read(member)?)?))).collect()
}

fn options<'a>(file_format: ufbx::FileFormat) -> ufbx::LoadOpts<'a> {
    ufbx::LoadOpts {
        file_format,
        temp_allocator: memory_cap(),
        result_allocator: memory_cap(),
        node_depth_limit: NODE_DEPTH.most as u32,
        // Gaps in UVs and normals are common and harmless; one in positions is refused later.
        index_error_handling: ufbx::IndexErrorHandling::NoIndex,
        // Extra nodes express what a plain hierarchy of translation, rotation and scale cannot.
        geometry_transform_handling: ufbx::GeometryTransformHandling::HelperNodes,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        use_blender_pbr_material: true,
        // The default depends on the platform.
        path_separator: b'/',
        ..Default::default()
    }
}

fn memory_cap() -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts { memory_limit: FBX_MEMORY.most as usize, ..Default::default() }
}

fn refusal(error: ufbx::Error) -> Error {
    match error.type_ {
        ufbx::ErrorType::MemoryLimit | ufbx::ErrorType::OutOfMemory => FBX_MEMORY.exceeded(),
        ufbx::ErrorType::NodeDepthLimit => NODE_DEPTH.exceeded(),
        _ => malformed(format!("it is cut short or corrupt ({})", error.description.to_lowercase())),
    }
}

/// With `by_group`, each face group is a part of its own.
fn read_scene(scene: &ufbx::Scene, by_group: bool, builder: &mut Builder) -> Result<()> {
    // ufbx lists parents before their children.
    let mut nodes: Vec<NodeId> = Vec::new();
    for node in &scene.nodes {
        let parent = node.parent.as_ref().map(|parent| nodes.get(parent.element.typed_id as usize).copied());
        let parent = parent.map(|known| known.ok_or_else(|| malformed("its nodes form a cycle"))).transpose()?;
        // A helper that carries a mesh answers to the name of the node that it was split from.
        let is_helper = node.is_geometry_transform_helper || (node.is_scale_helper && node.mesh.is_some());
        let named = node.parent.as_deref().filter(|_| is_helper).unwrap_or(node);
        nodes.push(builder.add_node(&named.element.name, parent, numbers::pose(&node.local_transform), None)?);
    }
    let is_obj = scene.metadata.file_format == ufbx::FileFormat::Obj;
    let surfaces = scene.materials.iter().map(|stored| material::read(stored, is_obj, builder));
    let surfaces = surfaces.collect::<Result<Vec<_>>>()?;

    let mut pending = Vec::new();
    for ((stored, &node), presence) in scene.nodes.iter().zip(&nodes).zip(presence::of_nodes(scene)) {
        let Some(mesh) = stored.mesh.as_deref() else { continue };
        builder.set_morph_weights(node, mesh::blend_channels(mesh).map(|blend| blend.weight as f32).collect())?;
        builder.repairs.count(Repair::LinesOrPoints, usize::from(mesh.num_line_faces + mesh.num_point_faces > 0));
        let names = [&*mesh.element.name, &builder.model.nodes[node].name];
        let name = names.into_iter().find(|name| !name.is_empty());
        let name = name.map_or_else(|| format!("mesh{}", mesh.element.typed_id), Into::into);
        for faces in mesh.material_parts.iter().filter(|faces| faces.num_triangles > 0) {
            let look = match stored.materials.get(faces.index as usize) {
                Some(material) => surfaces[material.element.typed_id as usize],
                None => Surface::plain(builder.default_material()?),
            };
            let whole = || [("", faces.face_indices.to_vec())].into();
            for (group, faces) in if by_group { groups::split(mesh, &faces.face_indices) } else { whole() } {
                let names = builder.names(if group.is_empty() { &name } else { group }, node, look.id);
                if builder.wants(&names)? {
                    let triangles = |&face: &u32| mesh.faces[face as usize].num_indices.saturating_sub(2) as usize;
                    builder.budget.triangles.spend(faces.iter().map(triangles).sum(), 1)?;
                    pending.push((Part { presence, ..empty_part(names, node, look.id) }, mesh, faces, look));
                }
            }
        }
    }
    for (mut part, mesh, faces, look) in pending {
        let points = mesh::surface(mesh, &faces, &look, &builder.budget, &mut part)?;
        part.skin = mesh::skin(mesh, &points, part.node, &nodes, builder)?;
        part.morphs = mesh::morphs(mesh, &points, builder)?;
        builder.add_part(part)?;
    }
    animation::read_all(scene, &nodes, builder)
}
