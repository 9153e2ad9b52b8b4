//! New UVs for a section whose own cannot serve, and its colours baked onto them from the full-detail whole.

use rayon::prelude::*;

use super::Inputs;
use super::paints::{srgb, tinted};
use super::section_mesh::{SectionMesh, Vertex};
use crate::diagnostics::Result;
use crate::math::{Bounds, Triangle, Vec2, Vec3, area, corners, mean};
use crate::picture::Picture;
use crate::raster;
use crate::texture::albedo::Albedo;
use crate::texture::dye::{from_bytes, to_bytes};
use crate::texture::nearby::Nearby;
use crate::texture::snow::texel_under;
use crate::texture::spread::spread_within;
use crate::texture::unwrap::{Cut, Unwrapped};

/// So many triangles are baked by one thread at a time.
const RUN: usize = 32;
/// In texels. Filtering reaches no farther out of an island, even in a snow coat of half the side.
const PADDING: usize = 5;
const FIRST_CORNER: [f32; 3] = [1.0, 0.0, 0.0];

/// Along the seams that new UVs need, which adds vertices.
pub fn cut(mesh: &SectionMesh, inputs: &Inputs) -> Cut {
    let (sources, painter) = (mesh.sources(), inputs.palette.retouch().painter.as_deref());
    let is_face =
        |triangle| painter.is_some_and(|painter| corners(&sources, triangle).iter().any(|&v| painter.is_face(v)));
    Cut::new(&mesh.positions(inputs.animal), &mesh.triangles, is_face)
}

/// The same triangles, so `cut`, with UVs that do not overlap. None if they fit no texture.
pub fn unwrap(mesh: &SectionMesh, cut: Cut, side: usize) -> Option<SectionMesh> {
    let Unwrapped { originals, uvs, triangles } = cut.packed(side)?;
    let vertex = |(old, uv): (u32, Vec2)| Vertex { uv, ..mesh.vertices[old as usize] };
    Some(SectionMesh { vertices: originals.into_iter().zip(uvs).map(vertex).collect(), triangles })
}

/// A point of the whole mesh.
#[derive(Clone, Copy)]
struct Spot {
    triangle: Triangle,
    weights: [f32; 3],
}

/// The whole mesh's own colours.
struct Original<'a> {
    inputs: &'a Inputs<'a>,
    /// For each material that shows.
    albedos: Vec<Option<Albedo>>,
}

impl<'a> Original<'a> {
    fn new(triangles: &[Triangle], inputs: &'a Inputs<'a>) -> Result<Self> {
        let (whole, palette) = (&inputs.animal.mesh, inputs.palette);
        let mut albedos: Vec<Option<Albedo>> = vec![None; palette.materials().len()];
        for part in triangles.iter().map(|&triangle| whole.part_of(triangle)) {
            let material = palette.material_of(part);
            if albedos[material.0].is_none() && !palette.retouch().replaces(part) {
                albedos[material.0] = Some(palette.albedo(&palette.materials()[material.0])?);
            }
        }
        Ok(Self { inputs, albedos })
    }

    /// Its sRGB colour, and the shade that goes over that and over any paint.
    fn at(&self, Spot { triangle, weights }: Spot) -> (Vec3, f32) {
        let (whole, palette) = (&self.inputs.animal.mesh, self.inputs.palette);
        let (uvs, colours) = (corners(&whole.uvs, triangle), corners(&whole.colours, triangle));
        let (uv, material) = ((0..3).map(|i| uvs[i] * weights[i]).sum(), palette.material_of(whole.part_of(triangle)));
        let colour = self.albedos[material.0].as_ref().map(|albedo| {
            let tint = std::array::from_fn(|channel| (0..3).map(|i| colours[i][channel] * weights[i]).sum());
            from_bytes(srgb(tinted(albedo.at(uv), tint)))
        });
        (colour.unwrap_or_default(), palette.retouch().shade(material, triangle, weights, uv))
    }
}

/// The colours of a mesh's own texels.
pub struct Texels {
    runs: Vec<Baked>,
    side: usize,
    /// How far its colours are spread into the texels that have none.
    padding: usize,
}

impl Texels {
    /// Each island is padded, on a ground of the mean colour.
    pub fn picture(&self) -> Picture {
        let (Self { runs, side, padding }, width) = (self, self.side as u32);
        let ground = to_bytes(mean(runs.iter().flat_map(|baked| &baked.spares).map(|&(_, colour)| from_bytes(colour))));
        let (mut texels, mut known) = (vec![ground; side * side], vec![false; side * side]);
        for run in runs.iter().map(|baked| &baked.spares).chain(runs.iter().map(|baked| &baked.covered)) {
            run.iter().for_each(|&(texel, colour)| (texels[texel as usize], known[texel as usize]) = (colour, true));
        }
        spread_within(*padding, known, *side, |from, to| texels[to] = texels[from]);
        Picture { width, height: width, channels: 3, bytes: texels.into_flattened() }
    }
}

/// Each texel of `mesh` takes the colour of the nearest of the whole mesh's `triangles` over or under it, and then
/// whatever is painted there.
pub fn bake(mesh: &SectionMesh, triangles: &[Triangle], side: usize, inputs: &Inputs) -> Result<Texels> {
    let baker = Baker::new(mesh, triangles, side, inputs)?;
    let bake_run = |run: Vec<usize>| {
        let mut baked = Baked::default();
        run.into_iter().for_each(|face| baker.bake(face, &mut baked));
        baked
    };
    // Where no original was found, an island has holes of any width.
    let padding = if baker.is_all_paint { PADDING } else { usize::MAX };
    Ok(Texels { runs: (0..mesh.triangles.len()).into_par_iter().chunks(RUN).map(bake_run).collect(), side, padding })
}

struct Baker<'a> {
    mesh: &'a SectionMesh,
    original_triangles: &'a [Triangle],
    side: usize,
    original: Original<'a>,
    /// Where nothing was simplified, a triangle is its own original.
    nearest: Option<Nearest<'a>>,
    /// Whether nothing of the original shows.
    is_all_paint: bool,
}

/// Texels and their colours, from a run of triangles.
#[derive(Default)]
struct Baked {
    covered: Vec<(u32, [u8; 3])>,
    /// A chart can be too small to hold any texel's centre, so each triangle offers a corner's colour to the texel
    /// under its middle.
    spares: Vec<(u32, [u8; 3])>,
    /// These are of one triangle, and are kept for their room.
    texels: Vec<usize>,
    weights: Vec<[f32; 3]>,
    colours: Vec<Vec3>,
}

impl<'a> Baker<'a> {
    fn new(mesh: &'a SectionMesh, triangles: &'a [Triangle], side: usize, inputs: &'a Inputs<'a>) -> Result<Self> {
        let original = Original::new(triangles, inputs)?;
        let is_all_paint = original.albedos.iter().all(Option::is_none) && inputs.palette.retouch().shaded.is_empty();
        let is_simplified = mesh.triangles.len() != triangles.len();
        let nearest = (is_simplified && !is_all_paint)
            .then(|| Nearest::new(&inputs.animal.positions, triangles, mesh.triangles.len()));
        Ok(Self { mesh, original_triangles: triangles, side, original, nearest, is_all_paint })
    }

    fn bake(&self, face: usize, Baked { covered, spares, texels, weights, colours }: &mut Baked) {
        let (inputs, vertices) = (self.original.inputs, corners(&self.mesh.vertices, self.mesh.triangles[face]));
        let (own, uvs) = (vertices.map(|vertex| vertex.source), vertices.map(|vertex| vertex.uv));
        let outline = uvs.map(|uv| uv * self.side as f32);
        texels.clear();
        weights.clear();
        raster::fill(outline, self.side, self.side, |texel, at| {
            texels.push(texel);
            weights.push(at);
        });
        let mut spots = match &self.nearest {
            Some(nearest) => nearest.spots(texels, outline, corners(&inputs.animal.positions, own), self.side),
            None if self.is_all_paint => Vec::new(),
            None => {
                weights.iter().map(|&weights| Some(Spot { triangle: self.original_triangles[face], weights })).collect()
            }
        };
        // The spare comes last.
        weights.push(FIRST_CORNER);
        spots.extend((!self.is_all_paint).then_some(Some(Spot { triangle: [own[0]; 3], weights: FIRST_CORNER })));
        let under = Vec::from_iter(spots.into_iter().map(|spot| spot.map(|spot| self.original.at(spot))));
        colours.clear();
        colours.extend(under.iter().map(|under| under.unwrap_or_default().0));
        colours.resize(weights.len(), Vec3::zeros());

        let (retouch, part) = (inputs.palette.retouch(), inputs.animal.mesh.part_of(own));
        retouch.painter_of(part).iter().for_each(|painter| painter.paint(own, weights, colours));
        colours.iter_mut().zip(&under).for_each(|(colour, under)| *colour *= under.map_or(1.0, |(_, shade)| shade));
        let all = texels.iter().zip(colours.iter()).map(|(&texel, &colour)| (texel as u32, to_bytes(colour)));
        match retouch.replaces(part) {
            true => covered.extend(all),
            false => covered.extend(all.zip(&under).filter_map(|(texel, under)| under.and(Some(texel)))),
        }
        spares.push((texel_under(uvs, self.side) as u32, to_bytes(colours[texels.len()])));
    }
}

/// Finds the original surface from a simplified one.
struct Nearest<'a> {
    nearby: Nearby<'a>,
    /// About the size of a simplified triangle.
    cell: f32,
}

impl<'a> Nearest<'a> {
    fn new(positions: &'a [Vec3], triangles: &'a [Triangle], fitted_count: usize) -> Self {
        // Two triangles make a square.
        let square = 2.0 * area(positions, triangles) / fitted_count as f32;
        let cell = square.sqrt().max(Bounds::of(positions.iter().copied()).diagonal() / 100.0);
        Self { nearby: Nearby::new(positions, triangles, cell, 0.25 * cell), cell }
    }

    /// For each of the texels, in rising order, that are `covered` by the triangle at `outline` and `space`.
    fn spots(&self, covered: &[usize], outline: [Vec2; 3], space: [Vec3; 3], side: usize) -> Vec<Option<Spot>> {
        let mut best = vec![(f32::INFINITY, None); covered.len()];
        self.nearby.project(outline, space, [side, side], |hit| {
            // The other side of a thin ear is near, but it is not this side.
            let distance = hit.height.abs() + if hit.faces_alike { 0.0 } else { self.cell };
            if let Ok(at) = covered.binary_search(&hit.texel)
                && distance < best[at].0
            {
                best[at] = (distance, Some(Spot { triangle: hit.triangle, weights: hit.weights }));
            }
        });
        best.into_iter().map(|(_, spot)| spot).collect()
    }
}
