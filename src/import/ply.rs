//! PLY, as scanners and MeshLab write it, through ply-rs-bw: coloured by vertex, by face or by textures.

use ply_rs_bw::parser::{Parser, Reader};
use ply_rs_bw::ply::{ElementDef, Header, Property, PropertyAccess, PropertyAccessResult};

use super::builder::{Builder, plain_material};
use super::{malformed, polygon, transform};
use crate::contain::contain;
use crate::diagnostics::Result;
use crate::lists::number_alike;
use crate::math::{Vec2, Vec3};
use crate::model::{Material, MaterialId, Part, Texture};
use crate::source::limits::ELEMENTS;

/// Marks a colour or a texture coordinate that the file does not give.
const ABSENT: f32 = f32::NAN;

struct Vertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    /// sRGB, from 0 to 1.
    colour: [f32; 3],
}

struct Face {
    /// `None` if an index is negative or no whole number.
    vertices: Option<Vec<u32>>,
    /// Two numbers a corner, or none.
    uvs: Vec<f32>,
    colour: [f32; 3],
    texture: usize,
}

/// An element that says nothing of the surface.
struct Skipped;

/// A vertex of the part. Faces that give a corner their own colour or coordinates split the file's vertices.
#[derive(Clone, Copy)]
struct Corner {
    vertex: u32,
    uv: Vec2,
    colour: [f32; 3],
}

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    let mut reader = Reader::new(bytes);
    let header = contain(|| Parser::<Skipped>::new().read_header(&mut reader)).map_err(malformed)?;
    let (mut vertices, mut faces) = (Vec::<Vertex>::new(), Vec::<Face>::new());
    for element in header.elements.values() {
        match element.name.as_str() {
            "vertex" => {
                if !["x", "y", "z"].iter().all(|&axis| element.properties.contains_key(axis)) {
                    return Err(malformed("its vertices have no x, y and z"));
                }
                builder.budget.vertices.spend(element.count, 1)?;
                vertices = read_elements(&mut reader, element, &header)?;
            }
            "face" => {
                builder.budget.triangles.spend(element.count, 1)?;
                faces = read_elements(&mut reader, element, &header)?;
            }
            _ if !faces.is_empty() && !vertices.is_empty() => break,
            _ => {
                ELEMENTS.check(element.count as u64)?;
                read_elements::<Skipped>(&mut reader, element, &header)?;
            }
        }
    }
    let materials = materials(&header, builder)?;
    faces.iter_mut().for_each(|face| face.texture = face.texture.min(materials.len() - 1));
    faces.sort_by_key(|face| face.texture);
    for faces in faces.chunk_by(|a, b| a.texture == b.texture) {
        if let Some(mut part) = builder.lone_part(materials[faces[0].texture])? {
            fill(&mut part, &vertices, faces, builder)?;
            builder.add_part(part)?;
        }
    }
    Ok(())
}

fn read_elements<E: PropertyAccess>(
    reader: &mut Reader<&[u8]>,
    element: &ElementDef,
    header: &Header,
) -> Result<Vec<E>> {
    contain(|| Parser::<E>::new().read_payload_for_element(reader, element, header)).map_err(malformed)
}

/// One for each texture that the comments name, and at least one.
fn materials(header: &Header, builder: &mut Builder) -> Result<Vec<MaterialId>> {
    let mut materials = Vec::new();
    for (keyword, file) in header.comments.iter().filter_map(|comment| comment.trim().split_once(' ')) {
        if keyword.eq_ignore_ascii_case("TextureFile") {
            let texture = Some(Texture::of(builder.referenced_image(file.trim())));
            let plain = plain_material(&format!("material{}", materials.len()));
            materials.push(builder.add_material(Material { texture, ..plain })?);
        }
    }
    if materials.is_empty() {
        materials.push(builder.default_material()?);
    }
    Ok(materials)
}

fn fill(part: &mut Part, vertices: &[Vertex], faces: &[Face], builder: &Builder) -> Result<()> {
    let mut corners = Vec::new();
    for face in faces {
        let outline = face.vertices.as_ref().filter(|outline| outline.iter().all(|&at| (at as usize) < vertices.len()));
        let outline = outline.ok_or_else(|| malformed("a face has a vertex index out of range"))?;
        builder.budget.triangles.spend(outline.len().saturating_sub(3), 1)?;
        corners.extend((0..outline.len()).map(|at| face.corner(at, outline[at], vertices)));
    }
    let (numbers, firsts) = number_alike(corners.iter().map(Corner::key));
    builder.budget.vertices.spend(firsts.len().saturating_sub(vertices.len()), 1)?;
    let has_uvs = corners.iter().any(|corner| !corner.uv.x.is_nan());
    let has_colours = corners.iter().all(|corner| !corner.colour.iter().any(|channel| channel.is_nan()));
    let has_normals = vertices.iter().any(|vertex| vertex.normal != Vec3::zeros());
    for Corner { vertex, uv, colour: [red, green, blue] } in firsts.iter().map(|&first| corners[first as usize]) {
        let vertex = &vertices[vertex as usize];
        part.positions.push(vertex.position);
        part.normals.extend(has_normals.then_some(vertex.normal));
        part.uvs.extend(has_uvs.then(|| Vec2::new(uv.x, 1.0 - uv.y)));
        part.colours.extend(has_colours.then(|| transform::linear_colour([red, green, blue, 1.0])));
    }
    let mut remaining = &numbers[..];
    for face in faces {
        let (outline, rest) = remaining.split_at(face.vertices.as_ref().map_or(0, Vec::len));
        polygon::triangulate(outline, &part.positions, &mut part.triangles);
        remaining = rest;
    }
    Ok(())
}

impl Corner {
    fn key(&self) -> (u32, [u32; 2], [u32; 3]) {
        (self.vertex, [self.uv.x, self.uv.y].map(f32::to_bits), self.colour.map(f32::to_bits))
    }
}

impl Face {
    fn corner(&self, at: usize, vertex: u32, vertices: &[Vertex]) -> Corner {
        let own = &vertices[vertex as usize];
        Corner {
            vertex,
            uv: self.uvs.get(2 * at..2 * at + 2).map_or(own.uv, Vec2::from_column_slice),
            colour: if own.colour[0].is_nan() { self.colour } else { own.colour },
        }
    }
}

/// Sets the channel of `colour` that the property is, if it is one. Whole numbers run up to their type's usual top.
fn set_channel(colour: &mut [f32; 3], name: &str, property: &Property) {
    let channel = match name.trim_start_matches("diffuse_") {
        "red" | "r" => 0,
        "green" | "g" => 1,
        "blue" | "b" => 2,
        _ => return,
    };
    let top = match property {
        Property::Float(_) | Property::Double(_) => 1.0,
        Property::UShort(_) => f32::from(u16::MAX),
        _ => f32::from(u8::MAX),
    };
    colour[channel] = property.to_f32_lossy().map_or(ABSENT, |value| value / top);
}

impl PropertyAccess for Vertex {
    fn new() -> Self {
        Self { position: Vec3::zeros(), normal: Vec3::zeros(), uv: Vec2::repeat(ABSENT), colour: [ABSENT; 3] }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        let value = property.to_f32_lossy().unwrap_or(ABSENT);
        match name {
            "x" => self.position.x = value,
            "y" => self.position.y = value,
            "z" => self.position.z = value,
            "nx" => self.normal.x = value,
            "ny" => self.normal.y = value,
            "nz" => self.normal.z = value,
            "s" | "u" | "texture_u" | "texture_s" => self.uv.x = value,
            "t" | "v" | "texture_v" | "texture_t" => self.uv.y = value,
            _ => set_channel(&mut self.colour, name, &property),
        }
        PropertyAccessResult::Set
    }
}

impl PropertyAccess for Face {
    fn new() -> Self {
        Self { vertices: Some(Vec::new()), uvs: Vec::new(), colour: [ABSENT; 3], texture: 0 }
    }

    fn set_property(&mut self, name: &str, property: Property) -> PropertyAccessResult {
        match (name, property) {
            ("vertex_indices" | "vertex_index", indices) => self.vertices = indices.to_u32_list(),
            ("texcoord", Property::ListFloat(uvs)) => self.uvs = uvs,
            ("texcoord", Property::ListDouble(uvs)) => self.uvs = uvs.into_iter().map(|value| value as f32).collect(),
            ("texnumber", number) => self.texture = number.to_f32_lossy().unwrap_or_default() as usize,
            (_, other) => set_channel(&mut self.colour, name, &other),
        }
        PropertyAccessResult::Set
    }
}

impl PropertyAccess for Skipped {
    fn new() -> Self {
        Self
    }
}
