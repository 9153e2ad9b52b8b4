//! Lays a section's paints out on one texture, keeping the source's UVs.

use rayon::prelude::*;

use super::Inputs;
use super::paints::{Paint, Paints, srgb};
use super::section_mesh::SectionMesh;
use crate::diagnostics::Result;
use crate::math::{Vec2, area_vector, corners};
use crate::model::Material;
use crate::payload::limits;
use crate::picture::Picture;
use crate::texture::albedo::Albedo;
use crate::texture::gamma::GAMMA;
use crate::texture::resize::resize;
use crate::texture::snow::Rect;

/// Texels around a sheet that continue it, so that filtering does not reach the next cell.
const MARGIN: f32 = 3.0;
/// How far UVs may stray outside a texture that is still used whole.
const OVERHANG: f32 = 0.01;

pub struct Atlas {
    pub side: usize,
    /// One for each paint.
    cells: Vec<Cell>,
}

struct Cell {
    paint: Paint,
    rect: Rect,
    /// The source UVs that it shows; none when it shows the whole texture, edge to edge.
    window: Option<(Vec2, Vec2)>,
}

/// For each paint, the lowest and the highest UV.
pub fn windows(mesh: &SectionMesh, paints: &Paints) -> Vec<(Vec2, Vec2)> {
    let mut windows = vec![(Vec2::repeat(f32::INFINITY), Vec2::repeat(f32::NEG_INFINITY)); paints.each.len()];
    for vertex in &mesh.vertices {
        let (low, high) = &mut windows[vertex.paint as usize];
        (*low, *high) = (low.inf(&vertex.uv), high.sup(&vertex.uv));
    }
    windows.into_iter().map(|(low, high)| (low, high.sup(&low.add_scalar(1e-3)))).collect()
}

impl Atlas {
    /// `whole` keeps a lone sheet's UVs even where they repeat.
    pub fn new(mesh: &SectionMesh, paints: &Paints, inputs: &Inputs, side: Option<u32>, whole: bool) -> Result<Self> {
        let windows = windows(mesh, paints);
        let side = match side {
            Some(side) => side as usize,
            None => natural_side(paints, inputs)?,
        };
        let page = Rect { low: [0, 0], high: [side, side] };
        if let ([paint @ Paint::Sheet(_)], [(low, high)]) = (&paints.each[..], &windows[..])
            && (whole || low.min() > -OVERHANG && high.max() < 1.0 + OVERHANG)
        {
            return Ok(Self { side, cells: vec![Cell { paint: paint.clone(), rect: page, window: None }] });
        }
        // A sheet's due is the area that it covers, over the share of its window that is used.
        let (positions, uvs) = (mesh.positions(inputs.animal), mesh.uvs());
        let mut areas = vec![(0.0, 0.0); paints.each.len()];
        for &triangle in &mesh.triangles {
            let ([a, b, c], (surface, used)) = (corners(&uvs, triangle), &mut areas[mesh.paint_of(triangle)]);
            *surface += area_vector(corners(&positions, triangle)).norm();
            *used += (b - a).perp(&(c - a)).abs() / 2.0;
        }
        let due = |paint: usize| match paints.each[paint] {
            Paint::Sheet(_) => {
                areas[paint].0 / (areas[paint].1 / (windows[paint].1 - windows[paint].0).product()).clamp(0.3, 1.0)
            }
            Paint::Swatch(_) => 0.0,
        };
        let total = (0..areas.len()).map(due).sum::<f32>().max(1e-20);
        let mut shares: Vec<(usize, f32)> = (0..areas.len()).map(|paint| (paint, due(paint) / total + 0.008)).collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut rects = vec![page; shares.len()];
        divide(page, &shares, &mut rects);
        let cell =
            |((paint, rect), window): ((&Paint, Rect), _)| Cell { paint: paint.clone(), rect, window: Some(window) };
        Ok(Self { side, cells: paints.each.iter().zip(rects).zip(windows).map(cell).collect() })
    }

    /// Moves the mesh's UVs into their cells. `exposures` has one entry a vertex.
    pub fn apply(&self, mesh: &mut SectionMesh, exposures: &[f32]) {
        for (vertex, exposure) in mesh.vertices.iter_mut().zip(exposures) {
            let Cell { paint, rect, window: Some((low, high)) } = &self.cells[vertex.paint as usize] else { continue };
            let texel = match paint {
                Paint::Sheet(_) => {
                    let (corner, size) = inner(rect);
                    corner + (vertex.uv - low).component_div(&(high - low)).component_mul(&size)
                }
                Paint::Swatch(_) => {
                    let [bare, full] = rect.swatch_rows();
                    Vec2::new((rect.low[0] + rect.high[0]) as f32 / 2.0, bare + (full - bare) * exposure)
                }
            };
            vertex.uv = texel / self.side as f32;
        }
    }

    pub fn swatches(&self) -> Vec<Rect> {
        self.cells.iter().filter(|cell| matches!(cell.paint, Paint::Swatch(_))).map(|cell| cell.rect).collect()
    }

    pub fn draw(&self, inputs: &Inputs) -> Result<Picture> {
        let draw = |cell: &Cell| match &cell.paint {
            Paint::Swatch(colour) => Ok(vec![*colour; cell.rect.texels().count()]),
            Paint::Sheet(material) => draw_sheet(cell, material, inputs),
        };
        let drawn: Vec<Result<Vec<[u8; 3]>>> = self.cells.par_iter().map(draw).collect();
        let mut texels = vec![[0; 3]; self.side * self.side];
        for (cell, drawn) in self.cells.iter().zip(drawn) {
            cell.rect.texels().zip(drawn?).for_each(|((x, y), colour)| texels[y * self.side + x] = colour);
        }
        Ok(Picture { width: self.side as u32, height: self.side as u32, channels: 3, bytes: texels.into_flattened() })
    }
}

/// The smallest side that loses nothing, up to the game's limit.
fn natural_side(paints: &Paints, inputs: &Inputs) -> Result<usize> {
    let mut texels = 0;
    for paint in &paints.each {
        texels += match paint {
            Paint::Swatch(_) => 32 * 32,
            Paint::Sheet(material) => {
                // Snow needs some detail of its own.
                let side = inputs.palette.albedo(material)?.picture.map_or(0, |p| p.width.max(p.height)).max(256);
                (side * side) as usize
            }
        };
    }
    Ok(((texels - 1).isqrt() + 1).next_power_of_two().clamp(64, limits::TEXTURE_SIDE as usize))
}

/// Cuts `rect` in proportion to the shares, which come largest first.
fn divide(rect: Rect, shares: &[(usize, f32)], rects: &mut [Rect]) {
    if let [(paint, _)] = shares {
        return rects[*paint] = rect;
    }
    let sum = |shares: &[(usize, f32)]| shares.iter().map(|share| share.1).sum::<f32>();
    let count =
        (1..shares.len()).find(|&count| sum(&shares[..count]) >= 0.45 * sum(shares)).unwrap_or(shares.len() - 1);
    let axis = usize::from(rect.size()[1] > rect.size()[0]);
    let length = rect.size()[axis];
    let narrowest = (length / 3).min(16);
    let cut = rect.low[axis]
        + ((length as f32 * sum(&shares[..count]) / sum(shares)) as usize).clamp(narrowest, length - narrowest);
    let (mut first, mut second) = (rect, rect);
    (first.high[axis], second.low[axis]) = (cut, cut);
    divide(first, &shares[..count], rects);
    divide(second, &shares[count..], rects);
}

/// The corner and the size of a cell without its margin.
fn inner(rect: &Rect) -> (Vec2, Vec2) {
    let size = Vec2::from(rect.size().map(|texels| texels as f32));
    let margin = size.map(|length| MARGIN.min(length / 4.0));
    (Vec2::from(rect.low.map(|texels| texels as f32)) + margin, size - 2.0 * margin)
}

fn draw_sheet(cell: &Cell, material: &Material, inputs: &Inputs) -> Result<Vec<[u8; 3]>> {
    let albedo = inputs.palette.albedo(material)?;
    let Some(picture) = &albedo.picture else { return Ok(vec![srgb(albedo.factor); cell.rect.texels().count()]) };
    let Some((low, high)) = cell.window else {
        let gamma = &*GAMMA;
        let tints: [[u8; 256]; 3] = [0, 1, 2]
            .map(|channel| std::array::from_fn(|byte| gamma.byte(gamma.linear(byte as u8) * albedo.factor[channel])));
        let [width, height] = cell.rect.size().map(|texels| texels as u32);
        let tinted = |texel: &[u8]| [0, 1, 2].map(|channel| tints[channel][usize::from(texel[channel])]);
        return Ok(resize(picture, width, height).bytes.chunks(picture.channels).map(tinted).collect());
    };
    // Shrunk first to the cell's own density, so that sampling it does not alias.
    let (corner, size) = inner(&cell.rect);
    let density = size.component_div(&(high - low));
    let shrunk =
        resize(picture, (density.x as u32).clamp(1, picture.width), (density.y as u32).clamp(1, picture.height));
    let albedo = Albedo { picture: Some(shrunk.into()), ..albedo.clone() };
    let colour = |(x, y): (usize, usize)| {
        srgb(albedo.at(low + (Vec2::new(x as f32 + 0.5, y as f32 + 0.5) - corner).component_div(&density)))
    };
    Ok(cell.rect.texels().map(colour).collect())
}
