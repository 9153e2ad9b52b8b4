//! The payload's PNGs.

use rayon::prelude::*;

use crate::diagnostics::Result;
use crate::fit::{Fitted, Section, Setting};
use crate::payload::File;
use crate::picture::Picture;
use crate::pipeline::Pipeline;
use crate::texture::{png, snow};

/// One texture for each visible section and then, with snow, the shell's; and the coats.
pub fn all(setting: &Setting, fitted: &Fitted, pipeline: &Pipeline) -> Result<(Vec<File>, Vec<File>)> {
    let keys = &pipeline.snow;
    let file = |name: &str, picture: &Picture| File {
        name: format!("{name}.png"),
        bytes: png::encode(picture, pipeline.texture.smallest),
    };
    let pictures = || fitted.sections.par_iter().map(|section| section.texture(setting)).collect::<Vec<_>>();
    let amounts = || fitted.snowfall.map(|snowfall| snow_amounts(&fitted.sections[0], snowfall, setting));
    let (amounts, pictures) = rayon::join(amounts, pictures);
    let pictures = pictures.into_iter().collect::<Result<Vec<_>>>()?;
    let coat = |level: usize| {
        let picture = snow::coat(
            &pictures[0],
            amounts.as_deref().unwrap_or_default(),
            keys.colour,
            level as f32 / keys.coats as f32,
        );
        file(&format!("snow-coat-{level:02}"), &picture)
    };
    let (coats, mut textures): (_, Vec<File>) = rayon::join(
        || (1..keys.coats + 1).into_par_iter().with_max_len(1).map(coat).collect(),
        || fitted.sections.par_iter().zip(&pictures).map(|(section, picture)| file(&section.name, picture)).collect(),
    );
    if keys.coats > 0 {
        textures.push(file("snow", &Picture { width: 8, height: 8, channels: 3, bytes: keys.colour.repeat(64) }));
    }
    Ok((textures, coats))
}

fn snow_amounts(coat: &Section, snowfall: snow::Snowfall, setting: &Setting) -> Vec<f32> {
    let puppet = coat.mesh.puppet(setting.animal, setting.rig);
    let exposures: Vec<f32> = puppet.at_rest().samples.iter().map(|sample| snowfall.exposure(sample)).collect();
    let map = snow::draw_exposure(coat.side(), &coat.mesh.uvs(), &exposures, coat.mesh.triangles.iter().copied());
    snow::amounts(map, coat.side(), &coat.swatches())
}
