//! The payload's PNGs.

use rayon::prelude::*;

use super::{Inputs, Settings, features};
use crate::anatomy::eyes::Ball;
use crate::diagnostics::Result;
use crate::fit::Fitted;
use crate::math::{Bounds, Vec3, corners, smoothstep};
use crate::payload::File;
use crate::picture::Picture;
use crate::raster;
use crate::texture::{dye, png, resize, snow};

/// In radii of an eye or a nose: no snow lies within the first, and all of it beyond the second.
const CLEARING: (f32, f32) = (1.1, 2.2);

/// One texture for each visible section and then those of the placeholder eyes and the snow shell; and the coats.
pub fn all(inputs: &Inputs, fitted: &Fitted, settings: &Settings) -> Result<(Vec<File>, Vec<File>)> {
    let keys = settings.snow;
    let file = |name: &str, picture: &Picture| File {
        name: format!("{name}.png"),
        bytes: png::encode(picture, settings.smallest_pngs),
    };
    // The coat's last, as it may have to wait for its image.
    let pictures = || Vec::from_par_iter(fitted.sections.par_iter().rev().map(|own| own.texture(inputs.fitting)));
    let cover = || fitted.snowfall.map(|snowfall| snow_cover(fitted, snowfall, inputs));
    let (cover, pictures) = rayon::join(cover, pictures);
    let mut pictures = pictures.into_iter().rev().collect::<Result<Vec<_>>>()?;
    if let Some(dye) = &inputs.coat.dye {
        let texels = features::texels(&fitted.sections[0], &pictures[0], inputs);
        pictures[0] = dye::dyed(&pictures[0], &texels, dye);
    }
    let coats = |cover: snow::Cover| {
        let coats = cover.over(resize::averaged(&pictures[0], fitted.snow_side as u32), keys.colour);
        let coat = |level: usize| file(&format!("snow-coat-{level:02}"), &coats.at(level as f32 / keys.coats as f32));
        (1..keys.coats + 1).into_par_iter().with_max_len(1).map(coat).collect()
    };
    let (coats, mut textures): (_, Vec<File>) = rayon::join(
        || cover.map(coats).unwrap_or_default(),
        || fitted.sections.par_iter().zip(&pictures).map(|(section, picture)| file(&section.name, picture)).collect(),
    );
    let plain = Picture { width: 8, height: 8, channels: 3, bytes: keys.colour.repeat(64) };
    let hidden = fitted.placeholder_eyes.as_deref().into_iter().chain((keys.coats > 0).then_some("snow"));
    textures.extend(hidden.map(|name| file(name, &plain)));
    Ok((textures, coats))
}

fn snow_cover(fitted: &Fitted, snowfall: snow::Snowfall, inputs: &Inputs) -> snow::Cover {
    let coat = &fitted.sections[0];
    let rest = inputs.fitting.motion.at_rest(&coat.mesh);
    let mut cover =
        snow::Cover::on(snowfall, &rest, &coat.mesh.uvs(), &coat.mesh.triangles, fitted.snow_side, &coat.swatches());
    inputs.coat.snowless.iter().for_each(|&ball| clear(&mut cover, ball, fitted, inputs));
    cover
}

fn clear(cover: &mut snow::Cover, Ball { centre, radius }: Ball, fitted: &Fitted, inputs: &Inputs) {
    let (mesh, side) = (&fitted.sections[0].mesh, fitted.snow_side);
    for vertices in mesh.triangles.iter().map(|&triangle| corners(&mesh.vertices, triangle)) {
        let offsets = vertices.map(|vertex| (inputs.animal.positions[vertex.source as usize] - centre) / radius);
        if !Bounds::of(offsets).is_near(Vec3::zeros(), CLEARING.1) {
            continue;
        }
        raster::fill(vertices.map(|vertex| vertex.uv * side as f32), side, side, |texel, [a, b, c]| {
            let distance = (offsets[0] * a + offsets[1] * b + offsets[2] * c).norm();
            cover.thin(texel, smoothstep(distance, CLEARING.0, CLEARING.1));
        });
    }
}
