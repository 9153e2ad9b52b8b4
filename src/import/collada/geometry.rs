//! One of a mesh's lists of faces, as vertices and triangles.

use std::collections::HashMap;

use super::xml::{Element, Library, Table, child, children, fault, required, whole, word_count};
use crate::diagnostics::Result;
use crate::import::builder::Budget;
use crate::import::{polygon, transform};
use crate::math::{Vec2, Vec3};
use crate::model::Part;
use crate::source::limits::TRIANGLES;

pub const FACE_LISTS: [&str; 5] = ["triangles", "polylist", "polygons", "trifans", "tristrips"];

/// An attribute, and which index of a corner's tuple selects its row.
struct Input {
    table: Table,
    offset: usize,
}

/// Fills `part` with one vertex for each distinct index tuple, in order of first use.
/// It returns each vertex's row in the mesh's positions, by which skins and morph targets refer to it.
pub fn read(
    faces: Element,
    uv_set: Option<&str>,
    library: &Library,
    budget: &Budget,
    part: &mut Part,
) -> Result<Vec<usize>> {
    let mut inputs = Vec::new();
    let mut tuple_width = 1;
    for input in children(faces, "input") {
        let offset = whole(input, "offset", 0)?;
        tuple_width = tuple_width.max(offset + 1);
        if input.attribute("semantic") == Some("VERTEX") {
            let vertices = required(faces.parent().unwrap_or(faces), "vertices")?;
            inputs.extend(children(vertices, "input").map(|input| (input, offset)));
        } else {
            inputs.push((input, offset));
        }
    }
    let input = |semantic: &str, set: Option<&str>, width: usize| -> Result<Option<Input>> {
        let matching = inputs.iter().filter(|(input, _)| input.attribute("semantic") == Some(semantic));
        let chosen = matching.min_by_key(|(input, _)| set.is_some() && input.attribute("set") != set);
        let Some(&(input, offset)) = chosen else { return Ok(None) };
        Ok(Some(Input { table: library.table(library.follow(input, "source", &["source"])?, width)?, offset }))
    };
    let positions = input("POSITION", None, 3)?.ok_or_else(|| fault(faces, "has no positions"))?;
    let (normals, uvs, colours) = (input("NORMAL", None, 3)?, input("TEXCOORD", uv_set, 2)?, input("COLOR", None, 3)?);

    let (indices, face_sizes) = corners(faces, tuple_width, library)?;
    budget.triangles.spend(face_sizes.iter().map(|size| size.saturating_sub(2).max(1)).sum(), 1)?;
    let (mut known, mut rows, mut outlines) = (HashMap::new(), Vec::new(), Vec::new());
    for tuple in indices.chunks_exact(tuple_width) {
        let vertex = *known.entry(tuple).or_insert(rows.len() as u32);
        outlines.push(vertex);
        if (vertex as usize) < rows.len() {
            continue;
        }
        budget.vertices.spend(1, 1)?;
        part.positions.push(Vec3::from_row_slice(&positions.row(tuple, None, faces)?[..3]));
        rows.push(tuple[positions.offset] as usize);
        if let Some(normals) = &normals {
            part.normals.push(Vec3::from_row_slice(&normals.row(tuple, Some(&[0.0; 3]), faces)?[..3]));
        }
        if let Some(uvs) = &uvs {
            let uv = uvs.row(tuple, Some(&[0.0; 2]), faces)?;
            part.uvs.push(Vec2::new(uv[0], 1.0 - uv[1]));
        }
        if let Some(colours) = &colours {
            let c = colours.row(tuple, Some(&[1.0; 3]), faces)?;
            part.colours.push(transform::linear_colour([c[0], c[1], c[2], *c.get(3).unwrap_or(&1.0)]));
        }
    }
    let mut rest = outlines.as_slice();
    for size in face_sizes {
        let outline;
        (outline, rest) = rest.split_at(size);
        match faces.tag_name().name() {
            "tristrips" => part.triangles.extend(polygon::strip(outline)),
            "trifans" => part.triangles.extend(polygon::fan(outline)),
            _ => polygon::triangulate(outline, &part.positions, &mut part.triangles),
        }
    }
    Ok(rows)
}

impl Input {
    /// Some exporters write -1 for a corner that lacks an optional attribute; it gets `absent`.
    fn row(&self, tuple: &[i32], absent: Option<&'static [f32]>, faces: Element) -> Result<&[f32]> {
        let (index, count) = (tuple[self.offset], self.table.count);
        let row = if index == -1 { absent } else { usize::try_from(index).ok().and_then(|at| self.table.row(at)) };
        row.ok_or_else(|| fault(faces, &format!("has the index {index}, out of range for {count} entries")))
    }
}

/// Every corner's index tuple, one after another, and the number of corners in each face.
fn corners(faces: Element, tuple_width: usize, library: &Library) -> Result<(Vec<i32>, Vec<usize>)> {
    let (mut indices, mut sizes) = (Vec::new(), Vec::new());
    // A polygon with holes is wrapped in <ph>; its outline alone is taken.
    for list in faces.children().filter_map(|e| if e.has_tag_name("p") { Some(e) } else { child(e, "p") }) {
        let before = indices.len();
        // Every kind of face takes at most three corners for a triangle.
        TRIANGLES.check(((before + word_count(list)) / tuple_width / 3) as u64)?;
        indices.append(&mut library.numbers(list)?);
        sizes.push((indices.len() - before) / tuple_width);
    }
    if faces.has_tag_name("triangles") {
        sizes = vec![3; indices.len() / tuple_width / 3];
    } else if let Some(counts) = child(faces, "vcount") {
        sizes = library.numbers::<u16>(counts)?.into_iter().map(usize::from).collect();
    }
    if sizes.iter().sum::<usize>().checked_mul(tuple_width) != Some(indices.len()) {
        return Err(fault(faces, "does not have the number of indices that its faces need"));
    }
    Ok((indices, sizes))
}
