//! Gives a mesh UVs that do not overlap.

mod charts;
mod flatten;
mod pack;
#[cfg(test)]
mod tests;

use rayon::prelude::*;

use crate::lists::number_alike;
use crate::math::{Triangle, Vec2, Vec3, area_vector, corners};
use crate::mesh::{pick, places};
use flatten::Flat;

/// Flattening a chart costs by the cube of its size.
const MOST_FACES: usize = 160;
/// A close-up has this many times the texels to the centimetre, if it then takes no more than this share of them.
const CLOSE_UP: (f32, f32) = (2.4, 0.3);

/// The same triangles in the same order, over more vertices.
pub struct Unwrapped {
    /// For each vertex, the one that it is a copy of.
    pub originals: Vec<u32>,
    pub uvs: Vec<Vec2>,
    pub triangles: Vec<Triangle>,
}

/// A mesh that is cut into flat islands, which have yet to be given their places on a texture.
pub struct Cut {
    islands: Vec<Island>,
    vertices: Vec<Origin>,
    triangles: Vec<Triangle>,
}

/// Where a vertex of the cut mesh comes from.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Origin {
    vertex: u32,
    island: u32,
    /// In that island.
    point: u32,
}

impl Cut {
    pub fn new(positions: &[Vec3], triangles: &[Triangle], is_close_up: impl Fn(Triangle) -> bool) -> Self {
        // Welded, or each hard edge would start a new chart.
        let (place, firsts) = places(positions);
        let welded = triangles.iter().map(|&triangle| corners(&place, triangle)).collect();
        let surface = Surface { points: pick(positions, &firsts), triangles: welded };
        let (close, far): (Vec<u32>, Vec<u32>) =
            (0..triangles.len() as u32).partition(|&face| is_close_up(triangles[face as usize]));
        let affordable = CLOSE_UP.1 / (1.0 - CLOSE_UP.1) * surface.area(&far) / surface.area(&close).max(1e-20);
        let zoom = affordable.sqrt().clamp(1.0, CLOSE_UP.0);
        let (mut islands, close_ups) =
            rayon::join(|| surface.islands(&far, MOST_FACES, 1.0), || surface.islands(&close, MOST_FACES, zoom));
        islands.extend(close_ups);

        let mut origins = vec![[Origin::default(); 3]; triangles.len()];
        for (Island { faces, flat }, island) in islands.iter().zip(0..) {
            for (&face, own) in faces.iter().zip(&flat.triangles) {
                let origin =
                    |corner: usize| Origin { vertex: triangles[face as usize][corner], island, point: own[corner] };
                origins[face as usize] = [0, 1, 2].map(origin);
            }
        }
        let (numbers, firsts) = number_alike(origins.as_flattened().iter());
        Self { islands, vertices: pick(origins.as_flattened(), &firsts), triangles: numbers.as_chunks().0.to_vec() }
    }

    pub fn vertex_count(&self) -> usize {
        self.vertices.len()
    }

    /// None if they fit no texture of this `side`.
    pub fn packed(self, side: usize) -> Option<Unwrapped> {
        let uvs = pack::pack(&Vec::from_iter(self.islands.iter().map(|island| &island.flat)), side)?;
        Some(Unwrapped {
            originals: self.vertices.iter().map(|origin| origin.vertex).collect(),
            uvs: self.vertices.iter().map(|origin| uvs[origin.island as usize][origin.point as usize]).collect(),
            triangles: self.triangles,
        })
    }
}

struct Surface {
    points: Vec<Vec3>,
    triangles: Vec<Triangle>,
}

/// A chart that lies flat.
struct Island {
    /// Among the surface's.
    faces: Vec<u32>,
    flat: Flat,
}

impl Surface {
    fn area(&self, faces: &[u32]) -> f32 {
        faces.iter().map(|&face| area_vector(corners(&self.points, self.triangles[face as usize])).norm() / 2.0).sum()
    }

    /// A chart that will not lie flat is divided again.
    fn islands(&self, faces: &[u32], most_faces: usize, zoom: f32) -> Vec<Island> {
        let laid_flat = |chart: Vec<u32>| {
            let faces = pick(faces, &chart);
            let (flat, fewer) = (self.flat(&faces, zoom), most_faces.min(faces.len()) * 2 / 3);
            if fewer == 0 || flat.is_sound { vec![Island { faces, flat }] } else { self.islands(&faces, fewer, zoom) }
        };
        let charts = charts::charts(&self.points, &pick(&self.triangles, faces), most_faces);
        charts.into_par_iter().flat_map_iter(laid_flat).collect()
    }

    fn flat(&self, faces: &[u32], zoom: f32) -> Flat {
        let corners = pick(&self.triangles, faces).into_flattened();
        let (own, firsts) = number_alike(corners.iter());
        let points = Vec::from_iter(pick(&corners, &firsts).iter().map(|&point| self.points[point as usize] * zoom));
        Flat::new(&points, own.as_chunks().0.to_vec())
    }
}
