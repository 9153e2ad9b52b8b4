//! A section with UVs that can be painted on. A flat colour or a palette gives a whole body one line or point of its
//! texture, so such a section is unwrapped, and its colours are copied over.

use crate::fit::Section;
use crate::math::{Triangle, Vec2, Vec3, area_vector, corners};
use crate::model::Wrap;
use crate::payload::{File, limits, skan};
use crate::picture::Picture;
use crate::raster;
use crate::texture::albedo::Albedo;
use crate::texture::gamma::GAMMA;
use crate::texture::snow::texel_under;
use crate::texture::unwrap::{Cut, Unwrapped};
use crate::texture::{png, spread::spread};

/// A triangle is starved of texels if its share of the texture is less than this much of its share of the skin.
const STARVED: f32 = 0.03;
/// With less of the skin starved, as by a flat nose on a textured body, the artist's UVs are worth more.
const TOLERATED: f32 = 0.08;

pub struct Paintable {
    pub mesh: Unwrapped,
    pub png: Vec<u8>,
}

pub fn of(own: &Section, baked: &skan::Section, texture: &File) -> Paintable {
    // Vertices past the mesh's own are the markers of the eye rig.
    let count = own.mesh.vertices.len();
    let (uvs, triangles) = (&baked.uvs[..count], &baked.triangles);
    let positions: Vec<Vec3> = baked.rest[..count].iter().map(|sample| sample.position).collect();
    let unwrapped = || {
        let side = limits::TEXTURE_SIDE as usize;
        let mesh =
            Cut::new(&positions, triangles, |_| false).packed(side).filter(|mesh| mesh.uvs.len() < u16::MAX.into())?;
        let picture = Picture::decode(&texture.name, &texture.bytes).ok()?;
        Some(Paintable { png: png::encode(&copied(picture, uvs, &mesh, side), false), mesh })
    };
    is_starved(&positions, uvs, triangles).then(unwrapped).flatten().unwrap_or_else(|| Paintable {
        mesh: Unwrapped { originals: (0..count as u32).collect(), uvs: uvs.into(), triangles: triangles.clone() },
        png: texture.bytes.clone(),
    })
}

fn is_starved(positions: &[Vec3], uvs: &[Vec2], triangles: &[Triangle]) -> bool {
    let area = |&triangle: &Triangle| area_vector(corners(positions, triangle)).norm();
    let whole: f32 = triangles.iter().map(area).sum();
    let starved = triangles.iter().filter(|&triangle| {
        let [a, b, c] = corners(uvs, *triangle);
        (b - a).perp(&(c - a)).abs() / 2.0 < STARVED * area(triangle) / whole
    });
    starved.map(area).sum::<f32>() > TOLERATED * whole
}

/// `picture` on the `old` UVs, as it is on the mesh's.
fn copied(picture: Picture, old: &[Vec2], mesh: &Unwrapped, side: usize) -> Picture {
    let (albedo, gamma) =
        (Albedo { picture: Some(picture.into()), factor: [1.0; 4], wrap: [Wrap::Repeat; 2] }, &*GAMMA);
    let (mut texels, mut known) = (vec![[0; 3]; side * side], vec![false; side * side]);
    for &triangle in &mesh.triangles {
        let (from, to) = (corners(old, corners(&mesh.originals, triangle)), corners(&mesh.uvs, triangle));
        let mut copy = |texel: usize, [a, b, c]: [f32; 3]| {
            let [red, green, blue, _] = albedo.at(from[0] * a + from[1] * b + from[2] * c);
            (texels[texel], known[texel]) = ([red, green, blue].map(|light| gamma.byte(light)), true);
        };
        // A triangle can be too small to hold any texel's centre.
        copy(texel_under(to, side), [1.0 / 3.0; 3]);
        raster::fill(to.map(|uv| uv * side as f32), side, side, copy);
    }
    spread(known, side, |from, to| texels[to] = texels[from]);
    Picture { width: side as u32, height: side as u32, channels: 3, bytes: texels.into_flattened() }
}
