//! Gives a part normals that agree with its faces.

use super::bits;
use crate::lists::{Lists, number_alike};
use crate::math::{Triangle, Vec3, area_vector, corners, unit_or};
use crate::model::Part;

/// Faces that meet at over 55 degrees keep a hard edge.
const CREASE_COSINE: f32 = 0.57;
/// Around a busier point all faces are averaged, since comparing them costs by the square.
const BUSIEST_POINT: usize = 64;

pub struct Shaded {
    /// A vertex of the part, and its normal.
    pub vertices: Vec<(u32, Vec3)>,
    pub triangles: Vec<Triangle>,
}

pub fn shade(part: &Part) -> Shaded {
    let faces: Vec<Vec3> = part.triangles.iter().map(|&t| area_vector(corners(&part.positions, t))).collect();
    let blank = part.normals.iter().filter(|normal| normal.norm() < 1e-6).count();
    if part.normals.is_empty() || blank * 20 > part.normals.len() {
        return creased(part, &faces);
    }
    // Where the file's winding contradicts its normals, the normals are what its author saw.
    let normals: Vec<Vec3> = part.normals.iter().map(|&normal| unit_or(normal, Vec3::z())).collect();
    let facing = |(face, &triangle): (&Vec3, &Triangle)| face.dot(&corners(&normals, triangle).iter().sum::<Vec3>());
    let facing: Vec<f32> = faces.iter().zip(&part.triangles).map(facing).collect();
    let against: f32 = facing.iter().map(|f| (-f).max(0.0)).sum();
    let contradicts = against > 0.02 * facing.iter().map(|f| f.abs()).sum::<f32>();
    let wound =
        |(&[a, b, c], &facing): (&Triangle, &f32)| if contradicts && facing < 0.0 { [a, c, b] } else { [a, b, c] };
    Shaded {
        vertices: (0..).zip(normals).collect(),
        triangles: part.triangles.iter().zip(&facing).map(wound).collect(),
    }
}

fn creased(part: &Part, faces: &[Vec3]) -> Shaded {
    let corners = part.triangles.as_flattened();
    // Triangles that share no vertex were exported as facets.
    let faceted = corners.len() == part.positions.len();
    let (place, firsts) = number_alike(part.positions.iter().map(|&position| bits(position)));
    let pairs: Vec<(u32, u32)> = corners.iter().zip(0..).map(|(&v, corner)| (place[v as usize], corner / 3)).collect();
    let around = Lists::grouped(firsts.len(), &pairs);
    let directions: Vec<Vec3> = faces.iter().map(|&face| unit_or(face, Vec3::zeros())).collect();
    let averages: Vec<Vec3> = around.iter().map(|list| list.iter().map(|&face| faces[face as usize]).sum()).collect();
    let normal = |&(place, face): &(u32, u32)| {
        let (own, around) = (directions[face as usize], around.of(place as usize));
        if around.len() > BUSIEST_POINT || own == Vec3::zeros() {
            return unit_or(averages[place as usize], own);
        }
        let smooth = around.iter().filter(|&&other| !faceted && own.dot(&directions[other as usize]) > CREASE_COSINE);
        unit_or(smooth.map(|&other| faces[other as usize]).sum(), own)
    };
    let normals: Vec<Vec3> = pairs.iter().map(normal).collect();
    let (numbers, firsts) = number_alike(corners.iter().zip(&normals).map(|(&vertex, &normal)| (vertex, bits(normal))));
    Shaded {
        vertices: firsts.iter().map(|&corner| (corners[corner as usize], normals[corner as usize])).collect(),
        triangles: numbers.as_chunks().0.to_vec(),
    }
}
