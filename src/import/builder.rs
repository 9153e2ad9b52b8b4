//! Collects what an importer reads, and is the one place that makes `Model`'s guarantees true.

use std::collections::BTreeMap;

use super::repair::{Repair, Repairs};
use super::{Request, malformed, transform, udim};
use crate::diagnostics::{Log, Result, WarningKind};
use crate::math::{Affine, Vec3};
use crate::model::{
    Channel, Image, ImageId, Interpolation, Material, MaterialId, Model, Node, NodeId, Part, PartNames, Presence,
    Property, Take, Trs,
};
use crate::source::Source;
use crate::source::limits::{self, Meter};
use crate::source::name::{self, Kind};

/// Importers spend from these before they allocate.
pub struct Budget {
    pub bytes: Meter,
    pub vertices: Meter,
    pub triangles: Meter,
    pub skin_numbers: Meter,
    pub morph_offsets: Meter,
    pub key_numbers: Meter,
}

pub struct Builder<'a> {
    pub source: &'a Source,
    pub model: Model,
    pub budget: Budget,
    pub repairs: Repairs,
    pub log: &'a mut Log,
    wanted: &'a (dyn Fn(&PartNames) -> bool + Sync),
    parts_offered: Meter,
    depths: Vec<u64>,
    images: BTreeMap<String, ImageId>,
    default_material: Option<MaterialId>,
}

/// White, opaque and without a texture.
pub fn plain_material(name: &str) -> Material {
    Material {
        name: name.into(),
        factor: [1.0; 4],
        texture: None,
        opacity: None,
        uses_alpha: false,
        double_sided: false,
        maps: Default::default(),
    }
}

/// A part that has no geometry yet.
pub fn empty_part(names: PartNames, node: NodeId, material: MaterialId) -> Part {
    let (positions, normals, uvs, colours, triangles, morphs) = Default::default();
    Part {
        names,
        node,
        material,
        positions,
        normals,
        uvs,
        colours,
        triangles,
        skin: None,
        morphs,
        presence: Presence::Shown,
        thinned_by: 1.0,
    }
}

impl<'a> Builder<'a> {
    pub fn new(source: &'a Source, request: &Request<'a>, file: &str, log: &'a mut Log) -> Self {
        Self {
            source,
            model: Model { file: file.into(), up: Vec3::y(), metres_per_unit: 1.0, ..Model::default() },
            budget: Budget {
                bytes: Meter::new(limits::MODEL_BYTES),
                vertices: Meter::new(limits::VERTICES),
                triangles: Meter::new(limits::TRIANGLES),
                skin_numbers: Meter::new(limits::SKIN_NUMBERS),
                morph_offsets: Meter::new(limits::MORPH_OFFSETS),
                key_numbers: Meter::new(limits::KEY_NUMBERS),
            },
            repairs: Repairs::default(),
            log,
            wanted: request.wanted,
            parts_offered: Meter::new(limits::PARTS),
            depths: Vec::new(),
            images: BTreeMap::new(),
            default_material: None,
        }
    }

    /// Reads the model or one of its side files.
    pub fn read(&self, member: &str) -> Result<Vec<u8>> {
        let size = self.source.size(member);
        limits::FILE_BYTES.check(size).map_err(|error| error.in_file(self.source.describe(member)))?;
        self.budget.bytes.spend(size as usize, 1)?;
        self.source.read(member)
    }

    pub fn set_unit(&mut self, metres: f32) {
        if (1e-9..1e9).contains(&metres) {
            self.model.metres_per_unit = metres;
        }
    }

    pub fn add_node(
        &mut self,
        name: &str,
        parent: Option<NodeId>,
        pose: Trs,
        matrix: Option<Affine>,
    ) -> Result<NodeId> {
        let depth = parent.map_or(1, |parent| self.depths[parent.0] + 1);
        limits::NODE_DEPTH.check(depth)?;
        limits::NODES.check(self.depths.len() as u64 + 1)?;
        let numbers = matrix.unwrap_or(Affine::IDENTITY).row_major().into_iter().chain(pose.affine().row_major());
        check_numbers(numbers, || format!("the transform of node `{name}`"))?;
        self.depths.push(depth);
        self.model.nodes.push(Node { name: short(name), parent, pose, matrix, morph_weights: Vec::new() });
        Ok(NodeId(self.depths.len() - 1))
    }

    pub fn set_morph_weights(&mut self, node: NodeId, weights: Vec<f32>) -> Result<()> {
        self.budget.morph_offsets.spend(weights.len(), 1)?;
        let node = &mut self.model.nodes[node.0];
        check_numbers(weights.iter().copied(), || format!("a morph weight of node `{}`", node.name))?;
        node.morph_weights = weights;
        Ok(())
    }

    pub fn add_material(&mut self, mut material: Material) -> Result<MaterialId> {
        limits::MATERIALS.check(self.model.materials.len() as u64 + 1)?;
        check_numbers(material.factor, || format!("the colour of material `{}`", material.name))?;
        material.name = short(&material.name);
        material.factor = material.factor.map(|channel| channel.clamp(0.0, 1.0));
        self.model.materials.push(material);
        Ok(MaterialId(self.model.materials.len() - 1))
    }

    /// For parts to which the file gives none.
    pub fn default_material(&mut self) -> Result<MaterialId> {
        let id = self.default_material.map_or_else(|| self.add_material(plain_material("")), Ok)?;
        Ok(*self.default_material.insert(id))
    }

    pub fn add_image(&mut self, image: Image) -> ImageId {
        if let Image::Member(member) = &image {
            let same = |known: &Image| matches!(known, Image::Member(other) if other == member);
            if let Some(index) = self.model.images.iter().position(same) {
                return ImageId(index);
            }
        }
        self.model.images.push(image);
        ImageId(self.model.images.len() - 1)
    }

    /// The member that the model means by a path or a URI.
    pub fn resolve(&self, reference: &str) -> Option<String> {
        let (file, decoded) = (&self.model.file, percent_encoding::percent_decode_str(reference).decode_utf8_lossy());
        let as_written = || self.source.resolve(file, reference).filter(|_| decoded != reference);
        self.source.resolve(file, &decoded).or_else(as_written)
    }

    /// The image that the model means by a path or a URI. Sites convert images, so any extension will do.
    pub fn referenced_image(&mut self, reference: &str) -> ImageId {
        if let Some(&id) = self.images.get(reference) {
            return id;
        }
        let decoded = percent_encoding::percent_decode_str(reference).decode_utf8_lossy();
        let converted = || {
            let loose = |name: &str| name::folded(name).replace(' ', "_");
            let wanted = [loose(name::stem(&decoded)), loose(name::file_name(&decoded))];
            let same =
                |member: &String| name::kind(member) == Kind::Image && wanted.contains(&loose(name::stem(member)));
            let mut namesakes: Vec<String> = self.source.names().into_iter().filter(same).collect();
            namesakes.sort_by_key(|member| is_working_file(member));
            self.source.nearest(&self.model.file, namesakes.into_iter())
        };
        let found =
            self.resolve(reference).filter(|member| name::kind(member) == Kind::Image && !is_working_file(member));
        let first_tile = || udim::spelled_out(&decoded).find_map(|tile| self.resolve(&tile));
        let found = found.or_else(converted).or_else(|| self.resolve(reference)).or_else(first_tile);
        if found.is_none() && self.leaves_reach(&decoded) {
            self.log.warn(
                WarningKind::OutsideFolder,
                "source.root",
                format!("the image {decoded} lies outside the model's folder, so it was not read"),
            );
        }
        let id = self.add_image(found.map_or_else(|| Image::Missing(decoded.into()), Image::Member));
        self.images.insert(reference.into(), id);
        id
    }

    /// Whether a wider `source.root` could make a relative reference reachable.
    pub fn leaves_reach(&self, reference: &str) -> bool {
        let path = format!("{}{reference}", name::folder(&self.model.file));
        self.source.loose_file().is_some() && reference.starts_with("..") && name::normalised(&path).is_none()
    }

    /// The names of a part, given its mesh's.
    pub fn names(&self, mesh: &str, node: NodeId, material: MaterialId) -> PartNames {
        let (node, material) = (self.model.nodes[node].name.clone(), self.model.materials[material].name.clone());
        PartNames { mesh: short(mesh), node, material }
    }

    /// The only part of a file that has no scene, named after the file. `None` if it is not wanted.
    pub fn lone_part(&mut self, material: MaterialId) -> Result<Option<Part>> {
        let node = self.add_node("", None, Trs::default(), None)?;
        let stem = Some(name::stem(&self.model.file)).filter(|stem| !stem.is_empty());
        let names = self.names(stem.unwrap_or("mesh0"), node, material);
        Ok(self.wants(&names)?.then(|| empty_part(names, node, material)))
    }

    /// Whether to read a part. One that is turned down is listed as skipped.
    pub fn wants(&mut self, names: &PartNames) -> Result<bool> {
        self.parts_offered.spend(1, 1)?;
        let wanted = (self.wanted)(names);
        if !wanted {
            self.model.skipped.push(names.clone());
        }
        Ok(wanted)
    }

    /// Whether the request singles this mesh out, rather than taking whatever it is offered.
    pub fn asks_for(&self, mesh: &str) -> bool {
        (self.wanted)(&PartNames { mesh: mesh.into(), ..PartNames::default() }) && !(self.wanted)(&PartNames::default())
    }

    /// Checks and mends `part`. Its skin's weights may be as the file has them, but each vertex must list a joint.
    pub fn add_part(&mut self, mut part: Part) -> Result<()> {
        let (count, mesh) = (part.positions.len(), part.names.mesh.clone());
        let place = |what: &str| format!("{what} of mesh `{mesh}`");
        if let Some(index) = part.triangles.as_flattened().iter().find(|&&index| index as usize >= count) {
            return Err(malformed(format!("{} uses vertex {index}, but there are only {count}", place("a triangle"))));
        }
        if part.triangles.is_empty() {
            return Ok(());
        }
        check_numbers(part.positions.iter().flatten().copied(), || place("a position"))?;
        check_numbers(part.colours.as_flattened().iter().copied(), || place("a colour"))?;
        part.colours.as_flattened_mut().iter_mut().for_each(|channel| *channel = channel.clamp(0.0, 1.0));
        self.repairs.surface(&mut part);
        for morph in &mut part.morphs {
            check_numbers(morph.positions.iter().flatten().copied(), || place("a morph target"))?;
            if part.normals.is_empty() || !morph.normals.iter().flatten().all(|x| x.abs() < LARGEST) {
                morph.normals.clear();
            }
        }
        if let Some(skin) = &mut part.skin {
            let influences = || (0..count).flat_map(|vertex| skin.weights.of(vertex));
            check_numbers(influences().map(|&(_, weight)| weight), || place("a skin weight"))?;
            check_numbers(skin.joints.iter().flat_map(|(_, bind)| bind.row_major()), || place("a bind matrix"))?;
            skin.weights = self.repairs.weights(&skin.weights, count, &part.triangles);
            let joints = skin.joints.len();
            if let Some((joint, _)) = (0..count).flat_map(|v| skin.weights.of(v)).find(|(j, _)| *j as usize >= joints) {
                return Err(malformed(format!(
                    "{} uses joint {joint}, but there are only {joints}",
                    place("a vertex")
                )));
            }
        }
        self.model.parts.push(part);
        Ok(())
    }

    /// Checks and mends an animation. Channels without keys are dropped.
    pub fn add_take(&mut self, name: &str, mut channels: Vec<Channel>) -> Result<()> {
        limits::TAKES.check(self.model.takes.len() as u64 + 1)?;
        channels.retain(|channel| !channel.times.is_empty());
        for channel in &mut channels {
            let node = &self.model.nodes[channel.node];
            let place = || format!("a key of node `{}` in animation {} `{name}`", node.name, self.model.takes.len());
            let width = match channel.property {
                Property::Translation | Property::Scale => 3,
                Property::Rotation => 4,
                Property::MorphWeights => node.morph_weights.len(),
            };
            let is_cubic = channel.interpolation == Interpolation::Cubic;
            if channel.values.len() != channel.times.len() * width * if is_cubic { 3 } else { 1 } {
                return Err(malformed(format!("{} has a time without a value, or a value without a time", place())));
            }
            check_numbers(channel.times.iter().chain(&channel.values).copied(), place)?;
            for key in 1..channel.times.len() {
                if channel.times[key] < channel.times[key - 1] {
                    channel.times[key] = channel.times[key - 1];
                    self.repairs.count(Repair::KeyOrder, 1);
                }
            }
            if channel.property == Property::Rotation && !is_cubic {
                for key in channel.values.as_chunks_mut::<4>().0 {
                    *key = transform::rotation(*key).coords.into();
                }
            }
        }
        self.model.takes.push(Take { name: short(name), channels });
        Ok(())
    }

    /// The model may have no parts, as a file with only a take has none.
    pub fn finish(self) -> Model {
        self.repairs.tell(self.log);
        self.model
    }
}

/// An image that was exported from a Photoshop file is preferred to that file, which may show guides or a draft.
pub fn is_working_file(member: &str) -> bool {
    name::extension(member) == "psd"
}

/// Names are copied into every part, so an endless one would multiply.
fn short(name: &str) -> String {
    name.chars().take(256).collect()
}

/// Beyond this, products of coordinates overflow.
const LARGEST: f32 = 1e12;

fn check_numbers(numbers: impl IntoIterator<Item = f32>, place: impl FnOnce() -> String) -> Result<()> {
    match numbers.into_iter().find(|number| number.is_nan() || number.abs() > LARGEST) {
        Some(number) => Err(malformed(format!("{} is {number:e}, which is not a usable number", place()))),
        None => Ok(()),
    }
}
