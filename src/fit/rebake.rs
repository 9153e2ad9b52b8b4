//! New UVs for a section whose own cannot serve, and its colours baked onto them from the full-detail whole.

use rayon::prelude::*;

use super::Inputs;
use super::paints::{srgb, tinted};
use super::section_mesh::{SectionMesh, Vertex};
use crate::diagnostics::Result;
use crate::math::{Bounds, Triangle, Vec2, Vec3, area_vector, corners};
use crate::picture::Picture;
use crate::raster;
use crate::texture::albedo::Albedo;
use crate::texture::dye::{from_bytes, to_bytes};
use crate::texture::nearby::Nearby;
use crate::texture::snow::texel_under;
use crate::texture::spread::spread;
use crate::texture::unwrap::{self, Unwrapped};

/// The same triangles with UVs that do not overlap, and so with more vertices. None if they fit no texture.
pub fn unwrap(mesh: &SectionMesh, side: usize, inputs: &Inputs) -> Option<SectionMesh> {
    let (sources, painter) = (mesh.sources(), inputs.palette.retouch().painter.as_deref());
    let is_face =
        |triangle| painter.is_some_and(|painter| corners(&sources, triangle).iter().any(|&v| painter.is_face(v)));
    let Unwrapped { originals, uvs, triangles } =
        unwrap::unwrap(&mesh.positions(inputs.animal), &mesh.triangles, side, is_face)?;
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

/// Each texel of `mesh` takes the colour of the nearest of the whole mesh's `triangles` over or under it, and then
/// whatever is painted there.
pub fn bake(mesh: &SectionMesh, triangles: &[Triangle], side: usize, inputs: &Inputs) -> Result<Picture> {
    let (animal, retouch) = (inputs.animal, inputs.palette.retouch());
    let (sources, uvs, original) = (mesh.sources(), mesh.uvs(), Original::new(triangles, inputs)?);
    let is_all_paint = original.albedos.iter().all(Option::is_none) && retouch.shaded.is_empty();
    // Where nothing was simplified, a triangle is its own original.
    let is_simplified = mesh.triangles.len() != triangles.len();
    let nearest =
        (is_simplified && !is_all_paint).then(|| Nearest::new(&animal.positions, triangles, mesh.triangles.len()));
    let bake_triangle = |(index, &triangle): (usize, &Triangle)| {
        let (outline, own) = (corners(&uvs, triangle).map(|uv| uv * side as f32), corners(&sources, triangle));
        let (mut texels, mut weights) = (Vec::new(), Vec::new());
        raster::fill(outline, side, side, |texel, at| {
            texels.push(texel);
            weights.push(at);
        });
        let mut spots = match &nearest {
            Some(nearest) => nearest.spots(&texels, outline, corners(&animal.positions, own), side),
            None if is_all_paint => vec![None; texels.len()],
            None => weights.iter().map(|&weights| Some(Spot { triangle: triangles[index], weights })).collect(),
        };
        // A chart can be too small to hold any texel's centre, so a corner's colour comes last, to spare.
        weights.push([1.0, 0.0, 0.0]);
        spots.push(Some(Spot { triangle: [own[0]; 3], weights: [1.0, 0.0, 0.0] }));
        let (mut colours, shades): (Vec<Vec3>, Vec<f32>) =
            spots.iter().map(|spot| spot.map_or((Vec3::zeros(), 1.0), |spot| original.at(spot))).unzip();
        let part = animal.mesh.part_of(own);
        retouch.painter_of(part).iter().for_each(|painter| painter.paint(own, &weights, &mut colours));
        let colour = |at: usize| to_bytes(colours[at] * shades[at]);
        let known = (0..texels.len()).filter(|&at| retouch.replaces(part) || spots[at].is_some());
        (colour(texels.len()), Vec::from_iter(known.map(|at| (texels[at], colour(at)))))
    };
    let baked: Vec<_> = mesh.triangles.par_iter().enumerate().map(bake_triangle).collect();
    let (mut texels, mut known) = (vec![[0; 3]; side * side], vec![false; side * side]);
    let middles = mesh.triangles.iter().zip(&baked).map(|(&t, baked)| (texel_under(corners(&uvs, t), side), baked.0));
    let all = middles.chain(baked.iter().flat_map(|baked| baked.1.iter().copied()));
    all.for_each(|(texel, colour)| (texels[texel], known[texel]) = (colour, true));
    spread(known, side, |from, to| texels[to] = texels[from]);
    Ok(Picture { width: side as u32, height: side as u32, channels: 3, bytes: texels.into_flattened() })
}

/// Finds the original surface from a simplified one.
struct Nearest<'a> {
    nearby: Nearby<'a>,
    /// About the size of a simplified triangle.
    cell: f32,
}

impl<'a> Nearest<'a> {
    fn new(positions: &'a [Vec3], triangles: &'a [Triangle], fitted_count: usize) -> Self {
        let area: f32 = triangles.iter().map(|&triangle| area_vector(corners(positions, triangle)).norm()).sum();
        let cell = (area / fitted_count as f32).sqrt().max(Bounds::of(positions.iter().copied()).diagonal() / 100.0);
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
