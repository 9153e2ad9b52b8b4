//! Sorts a section's colours into flat swatches and textured sheets, and tells whether its UVs can serve.

use indexmap::IndexMap;

use super::section_mesh::SectionMesh;
use super::{Inputs, Snowfall};
use crate::diagnostics::Result;
use crate::lists::{Lists, Sets};
use crate::math::{Triangle, Vec2, area_vector, corners};
use crate::model::{Material, Wrap};
use crate::texture::gamma::GAMMA;
use crate::texture::snow::{draw_exposure, texel_under};

/// More cells than this would be too small to filter cleanly.
const MOST_PAINTS: usize = 128;
/// Colours this many sRGB steps apart count as one.
const SAME_COLOUR: u8 = 3;

#[derive(Debug, Clone)]
pub enum Paint {
    Swatch([u8; 3]),
    /// A textured material, any even vertex colour folded into its factor.
    Sheet(Material),
}

#[derive(Default)]
pub struct Paints {
    pub each: Vec<Paint>,
    /// Whether they miss some of the look: vertex colours that blend, or more colours than an atlas holds.
    pub lossy: bool,
}

pub fn srgb(colour: [f32; 4]) -> [u8; 3] {
    let gamma = &*GAMMA;
    [0, 1, 2].map(|channel| gamma.byte(colour[channel]))
}

pub fn tinted(colour: [f32; 4], tint: [f32; 4]) -> [f32; 4] {
    std::array::from_fn(|i| colour[i] * tint[i])
}

fn alike(a: [u8; 3], b: [u8; 3]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.abs_diff(b) <= SAME_COLOUR)
}

/// How many times over the triangles cover their texture.
fn footprint(uvs: &[Vec2], triangles: impl Iterator<Item = Triangle>) -> f32 {
    triangles.map(|triangle| corners(uvs, triangle)).map(|[a, b, c]| (b - a).perp(&(c - a)).abs() / 2.0).sum()
}

/// Sets each vertex's `paint`. With `keep_uvs`, a palette texture stays a sheet.
pub fn assign(mesh: &mut SectionMesh, inputs: &Inputs, keep_uvs: bool) -> Result<Paints> {
    let (whole, palette) = (&inputs.animal.mesh, inputs.palette);
    let material_of =
        |t: &Triangle| palette.material_of(whole.parts[mesh.vertices[t[0] as usize].source as usize]).0 as u32;
    let groups = Lists::grouped(
        palette.materials().len(),
        &mesh.triangles.iter().map(|t| (material_of(t), *t)).collect::<Vec<_>>(),
    );
    let (uvs, colours) = (mesh.uvs(), crate::mesh::pick(&whole.colours, &mesh.sources()));
    let (mut paints, mut lossy) = (IndexMap::new(), false);
    for (id, triangles) in groups.iter().enumerate().filter(|(_, triangles)| !triangles.is_empty()) {
        let material = &palette.materials()[id];
        let vertices = || triangles.as_flattened().iter().map(|&vertex| vertex as usize);
        // A texture that is barely covered is a palette, if each triangle lies on one colour of it.
        if material.texture.is_none() || !keep_uvs && footprint(&uvs, triangles.iter().copied()) < 0.05 {
            let albedo = palette.albedo(material)?;
            let at = |vertex: u32, uv: Vec2| srgb(tinted(albedo.at(uv), colours[vertex as usize]));
            let is_flat = |&[a, b, c]: &Triangle| {
                let [ua, ub, uc] = corners(&uvs, [a, b, c]);
                let spots = [
                    (b, ub),
                    (c, uc),
                    (a, (ua + ub) / 2.0),
                    (b, (ub + uc) / 2.0),
                    (c, (uc + ua) / 2.0),
                    (a, (ua + ub + uc) / 3.0),
                ];
                spots.iter().all(|&(vertex, uv)| alike(at(a, ua), at(vertex, uv)))
            };
            let flat = triangles.iter().all(is_flat);
            if flat || material.texture.is_none() {
                lossy |= !flat;
                for vertex in vertices() {
                    let colour = at(vertex as u32, uvs[vertex]);
                    let near = paints
                        .values()
                        .position(|paint| matches!(paint, Paint::Swatch(other) if alike(*other, colour)));
                    lossy |= near.is_none() && paints.len() >= MOST_PAINTS;
                    let paint = near.or((paints.len() >= MOST_PAINTS).then_some(0));
                    mesh.vertices[vertex].paint = paint
                        .unwrap_or_else(|| paints.insert_full(format!("{colour:?}"), Paint::Swatch(colour)).0)
                        as u32;
                    mesh.vertices[vertex].uv = Vec2::zeros();
                }
                continue;
            }
        }
        let tint = colours[triangles[0][0] as usize];
        lossy |= vertices().any(|vertex| !alike(srgb(colours[vertex]), srgb(tint))) || paints.len() >= MOST_PAINTS;
        let sheet = Material { factor: tinted(material.factor, tint), ..material.clone() };
        let key = format!("{:?} {:?}", sheet.texture, srgb(sheet.factor));
        let paint = if paints.len() >= MOST_PAINTS { 0 } else { paints.insert_full(key, Paint::Sheet(sheet)).0 };
        vertices().for_each(|vertex| mesh.vertices[vertex].paint = paint as u32);
    }
    let paints = Paints { each: paints.into_values().collect(), lossy };
    if !keep_uvs {
        gather_islands(mesh, &paints);
    }
    Ok(paints)
}

/// Moves each UV island of a repeating texture into the first tile, which looks the same.
fn gather_islands(mesh: &mut SectionMesh, paints: &Paints) {
    let mut sets = Sets::new(mesh.vertices.len());
    for &[a, b, c] in &mesh.triangles {
        sets.join(a, b);
        sets.join(a, c);
    }
    let (island, count) = sets.numbered();
    let mut spans = vec![(Vec2::repeat(f32::INFINITY), Vec2::repeat(f32::NEG_INFINITY)); count];
    for (vertex, &island) in mesh.vertices.iter().zip(&island) {
        let (low, high) = &mut spans[island as usize];
        (*low, *high) = (low.inf(&vertex.uv), high.sup(&vertex.uv));
    }
    for (vertex, &island) in mesh.vertices.iter_mut().zip(&island) {
        let Paint::Sheet(Material { texture: Some(texture), .. }) = &paints.each[vertex.paint as usize] else {
            continue;
        };
        let (low, high) = spans[island as usize];
        for axis in (0..2).filter(|&axis| texture.wrap[axis] == Wrap::Repeat) {
            vertex.uv[axis] -= ((low[axis] + high[axis]) / 2.0).floor();
        }
    }
}

/// The share of the area that would get the snow of another place, because both use the same texels.
pub fn misplaced_snow(mesh: &SectionMesh, paints: &Paints, inputs: &Inputs, snowfall: Snowfall) -> f32 {
    const SIDE: usize = 256;
    /// Where faces cover the texture more often than this, a sample of them shows as well how much snow it gets.
    const MOST_LAYERS: f32 = 64.0;
    let (uvs, positions) = (mesh.uvs(), mesh.positions(inputs.animal));
    let exposures: Vec<f32> =
        mesh.vertices.iter().map(|vertex| snowfall.exposure(&inputs.animal.rest[vertex.source as usize])).collect();
    let area = |triangle: Triangle| area_vector(corners(&positions, triangle)).norm();
    let mut misplaced = 0.0;
    for paint in (0..paints.each.len()).filter(|&paint| matches!(paints.each[paint], Paint::Sheet(_))) {
        let triangles = || mesh.triangles.iter().copied().filter(|&triangle| mesh.paint_of(triangle) == paint);
        let one_in = (footprint(&uvs, triangles()) / MOST_LAYERS) as usize + 1;
        let map = draw_exposure(SIDE, &uvs, &exposures, triangles().step_by(one_in));
        let is_wrong = |&t: &Triangle| {
            (map[texel_under(corners(&uvs, t), SIDE)].max(0.0) - corners(&exposures, t).iter().sum::<f32>() / 3.0).abs()
                > 0.45
        };
        misplaced += triangles().filter(is_wrong).map(area).sum::<f32>();
    }
    misplaced / mesh.triangles.iter().map(|&triangle| area(triangle)).sum::<f32>().max(1e-20)
}
