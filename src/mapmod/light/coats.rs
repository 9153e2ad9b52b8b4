//! Fewer snow coats, in fewer shades.

use rayon::prelude::*;

use crate::diagnostics::Result;
use crate::payload::File;

const MOST_COATS: usize = 4;
/// Of 255. The noise of fur and snow hides steps of this size.
const SHADE_STEP: u8 = 8;

/// Evenly spaced ones, up to the whitest.
pub fn thinned(coats: &[File]) -> Result<Vec<File>> {
    let count = coats.len().min(MOST_COATS);
    (1..count + 1).into_par_iter().map(|level| in_fewer_shades(&coats[level * coats.len() / count - 1])).collect()
}

fn in_fewer_shades(coat: &File) -> Result<File> {
    let mut pixels = coat.pixels()?;
    pixels.iter_mut().for_each(|shade| *shade = *shade / SHADE_STEP * SHADE_STEP + SHADE_STEP / 2);
    let mut png = Vec::new();
    let encoder = image::codecs::png::PngEncoder::new_with_quality(
        &mut png,
        image::codecs::png::CompressionType::Default,
        image::codecs::png::FilterType::Adaptive,
    );
    pixels.write_with_encoder(encoder).expect("writing to memory");
    Ok(if png.len() < coat.bytes.len() { File { name: coat.name.clone(), bytes: png } } else { coat.clone() })
}
