//! COLLADA 1.4 and 1.5.

mod animation;
mod controller;
mod curve;
mod geometry;
mod material;
mod scene;
mod xml;

use std::collections::{HashMap, HashSet};

use super::builder::{Builder, empty_part};
use super::repair::Repair;
use crate::diagnostics::Result;
use crate::math::Vec3;
use crate::model::{NodeId, Part, Presence, Trs};
use crate::source::limits::{Meter, PARTS, TRIANGLES};
use controller::{Deformed, JointNames};
use material::Bound;
use scene::Placed;
use xml::{Element, Library, child, children};

/// A geometry on a node.
struct Instance<'a> {
    node: NodeId,
    /// What binds its materials and skeleton; the geometry itself when no node instances it.
    element: Element<'a>,
    shape: Deformed<'a>,
}

/// A part whose numbers are still to be read.
struct Pending<'a> {
    part: Part,
    faces: Element<'a>,
    uv_set: Option<&'a str>,
}

pub fn read(text: &str, builder: &mut Builder) -> Result<()> {
    let document = xml::parse(text)?;
    let library = Library::new(document.root_element());
    read_axes(&library, builder);
    let placed = scene::read(&library, builder)?;
    let mut materials = HashMap::new();
    for element in library.all("library_materials", "material") {
        materials.insert(element.id(), material::read(element, &library, builder)?);
    }

    // The stated face counts are added up before any number is parsed, so that too large a model is refused at once.
    let (stated, mut work, mut morphed) = (Meter::new(TRIANGLES), Vec::new(), HashMap::<_, Vec<_>>::new());
    for instance in instances(&library, &placed, builder)? {
        let pending = wanted_parts(&instance, &materials, &library, builder)?;
        for Pending { faces, .. } in &pending {
            stated.spend(xml::whole(*faces, "count", 0)?, 1)?;
        }
        if let Some(morph) = instance.shape.morph {
            builder.set_morph_weights(instance.node, controller::morph_weights(morph, &library)?)?;
            let weights = library.source(xml::required(morph, "targets")?, "MORPH_WEIGHT")?;
            morphed.entry(weights.attribute("id").unwrap_or_default()).or_default().push(instance.node);
        }
        work.push((instance, pending));
    }
    let joint_names = JointNames::new(&placed);
    for (Instance { element, shape, .. }, pending) in work.into_iter().filter(|(_, pending)| !pending.is_empty()) {
        let read_skin = |skin| controller::skin(skin, element, (&placed, &joint_names), &library, builder);
        let skin = shape.skin.map(read_skin).transpose()?;
        for Pending { mut part, faces, uv_set } in pending {
            let rows = geometry::read(faces, uv_set, &library, &builder.budget, &mut part)?;
            part.skin = skin.as_ref().map(|skin| skin.for_rows(&rows, &builder.budget)).transpose()?;
            if let Some(morph) = shape.morph {
                part.morphs = controller::morphs(morph, &rows, &part.positions, &library, &builder.budget)?;
                part.morphs.truncate(builder.model.nodes[part.node].morph_weights.len());
            }
            builder.add_part(part)?;
        }
    }
    animation::read_all(&library, &placed, &morphed, builder)
}

fn read_axes(library: &Library, builder: &mut Builder) {
    let setting = |tag| child(child(library.root, "asset")?, tag);
    builder.model.up = match setting("up_axis").map(xml::text) {
        Some("Z_UP") => Vec3::z(),
        Some("X_UP") => Vec3::x(),
        _ => Vec3::y(),
    };
    builder.set_unit(setting("unit").and_then(|unit| unit.attribute("meter")?.trim().parse().ok()).unwrap_or(1.0));
}

/// The scene's geometries; then those outside it that are asked for by name, or all of them if the scene has none.
fn instances<'a>(library: &Library<'a>, placed: &[Placed<'a>], builder: &mut Builder) -> Result<Vec<Instance<'a>>> {
    let mut instances = Vec::new();
    for node in placed {
        for element in children(node.element, "instance_geometry").chain(children(node.element, "instance_controller"))
        {
            instances.push(Instance { node: node.id, element, shape: controller::unwrap(element, library)? });
            PARTS.check(instances.len() as u64)?;
        }
    }
    let in_scene: HashSet<_> = instances.iter().map(|instance| instance.shape.geometry.id()).collect();
    for geometry in library.all("library_geometries", "geometry").filter(|geometry| !in_scene.contains(&geometry.id()))
    {
        if in_scene.is_empty() || builder.asks_for(&mesh_name(geometry)) {
            let node = builder.add_node("", None, Trs::default(), None)?;
            instances.push(Instance { node, element: geometry, shape: Deformed { geometry, skin: None, morph: None } });
        }
    }
    Ok(instances)
}

fn mesh_name(geometry: Element) -> String {
    let position = || geometry.prev_siblings().filter(|other| other.has_tag_name("geometry")).count() - 1;
    geometry.attribute("id").filter(|id| !id.is_empty()).map_or_else(|| format!("mesh{}", position()), Into::into)
}

fn wanted_parts<'a>(
    instance: &Instance<'a>,
    materials: &HashMap<roxmltree::NodeId, Bound>,
    library: &Library,
    builder: &mut Builder,
) -> Result<Vec<Pending<'a>>> {
    let bindings = child(instance.element, "bind_material").and_then(|binding| child(binding, "technique_common"));
    let mut pending = Vec::new();
    for faces in child(instance.shape.geometry, "mesh").iter().flat_map(Element::children) {
        if !geometry::FACE_LISTS.contains(&faces.tag_name().name()) {
            builder.repairs.count(Repair::LinesOrPoints, usize::from(faces.tag_name().name().starts_with("line")));
            continue;
        }
        // The same symbol may mean another material on each instance. Unbound, it is tried as a material's id.
        let symbol = faces.attribute("material");
        let offered = || bindings.into_iter().flat_map(|bindings| children(bindings, "instance_material"));
        let binding = offered().find(|binding| symbol.is_none() || binding.attribute("symbol") == symbol);
        let target = binding.and_then(|binding| binding.attribute("target")).or(symbol);
        let bound = target.and_then(|url| materials.get(&library.find(url, &["material"])?.id()));
        let material = bound.map_or_else(|| builder.default_material(), |bound| Ok(bound.id))?;
        let mut uv_links = binding.into_iter().flat_map(|binding| children(binding, "bind_vertex_input"));
        let uv_link = uv_links.find(|link| link.attribute("semantic") == bound.and_then(|bound| bound.texcoord));
        let names = builder.names(&mesh_name(instance.shape.geometry), instance.node, material);
        if builder.wants(&names)? {
            let uv_set = uv_link.and_then(|link| link.attribute("input_set"));
            let presence = if scene::is_hidden(instance.element) { Presence::Hidden } else { Presence::Shown };
            pending.push(Pending {
                part: Part { presence, ..empty_part(names, instance.node, material) },
                faces,
                uv_set,
            });
        }
    }
    Ok(pending)
}
