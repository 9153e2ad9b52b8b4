//! STL, binary or text, through stl_io. It holds a shape and nothing else.

use std::io::Cursor;

use super::builder::Builder;
use super::{malformed, model_text};
use crate::diagnostics::Result;
use crate::lists::number_alike;
use crate::math::Vec3;

const COMMENT_BYTES: usize = 80;
const FACET_BYTES: u64 = 50;

pub fn read(bytes: &[u8], builder: &mut Builder) -> Result<()> {
    // Things are printed from the bed upward, along Z.
    builder.model.up = Vec3::z();
    let material = builder.default_material()?;
    let Some(mut part) = builder.lone_part(material)? else { return Ok(()) };
    let mut corners = Vec::new();
    if is_text(bytes) {
        // stl_io stops at the end of the first solid, and wants each to have a name.
        for solid in model_text(bytes)?.split_inclusive("endsolid") {
            if let Some(start) = solid.find("facet normal") {
                read_facets(format!("solid a\n{}", &solid[start..]).as_bytes(), builder, &mut corners)?;
            }
        }
    } else {
        // The comment may start with "solid", which stl_io takes for text.
        let facets = bytes.get(COMMENT_BYTES..).unwrap_or_default();
        read_facets(&[&[0; COMMENT_BYTES], facets].concat(), builder, &mut corners)?;
    }
    // Facets that share their corners are shaded smoothly.
    let (vertices, firsts) = number_alike(corners.iter().map(|corner| corner.map(|value| (value + 0.0).to_bits())));
    builder.budget.vertices.spend(firsts.len(), 1)?;
    part.positions = firsts.iter().map(|&corner| corners[corner as usize].into()).collect();
    part.triangles = vertices.as_chunks().0.to_vec();
    builder.add_part(part)
}

fn is_text(bytes: &[u8]) -> bool {
    let count = bytes.get(COMMENT_BYTES..).and_then(<[u8]>::first_chunk).map(|count| u32::from_le_bytes(*count));
    let holds_its_facets = count.is_some_and(|count| u64::from(count) * FACET_BYTES < bytes.len() as u64);
    !holds_its_facets && !bytes.iter().take(2 * COMMENT_BYTES).any(|&byte| byte == 0)
}

fn read_facets(file: &[u8], builder: &Builder, corners: &mut Vec<[f32; 3]>) -> Result<()> {
    let mut cursor = Cursor::new(file);
    for facet in stl_io::create_stl_reader(&mut cursor).map_err(malformed)? {
        builder.budget.triangles.spend(1, 1)?;
        corners.extend(facet.map_err(malformed)?.vertices.map(|vertex| vertex.0));
    }
    Ok(())
}
