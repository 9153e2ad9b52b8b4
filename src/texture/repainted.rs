//! Makes a payload's snow coats again, after its skin was repainted by hand.

use super::png;
use super::snow::{Cover, SNOW_RAMP, Snowfall};
use crate::payload::record::Record;
use crate::payload::skan::{Sample, Section};
use crate::payload::{File, Payload, digest, limits};
use crate::picture::Picture;

/// Gives the repainted skin to each coat that is still as it was converted; one that was edited too is the user's.
/// Tells what was done, if anything. A skin that the game would refuse is left for the check to name.
pub fn renew_coats(payload: &mut Payload) -> Option<String> {
    let record = payload.record.as_ref()?;
    let is_as_converted = |file: &File| record.files.get(&file.name) == Some(&digest(&file.bytes));
    let skin = payload.textures.first().filter(|skin| !is_as_converted(skin))?;
    let stale: Vec<usize> = (0..payload.coats.len()).filter(|&coat| is_as_converted(&payload.coats[coat])).collect();
    let pixels = skin.pixels().ok().filter(|_| !stale.is_empty())?;
    let side = pixels.width();
    if pixels.height() != side || !side.is_power_of_two() || side > limits::TEXTURE_SIDE {
        return None;
    }
    // The last texture is plain snow. A record from before the ramp was noted had the usual one, as a rule.
    let colour = payload.textures.last()?.pixels().ok()?.get_pixel_checked(0, 0)?.0;
    let height_ramp = record.snow_ramp_cm.or(record.height_cm.map(|back| SNOW_RAMP.map(|share| share * back)))?;
    let section = payload.skan.sections.first()?;
    let shape = on_the_ground(section, record);
    let cover = Cover::on(Snowfall { height_ramp }, shape, &section.uvs, &section.triangles, side as usize, &[]);
    let coats = cover.over(Picture { width: side, height: side, channels: 3, bytes: pixels.into_raw() }, colour);
    let message = format!("{} was repainted, so the snow coats were made again from it", skin.name);
    for index in stale {
        let level = (index + 1) as f32 / payload.coats.len() as f32;
        payload.coats[index].bytes = png::encode(&coats.at(level), false);
    }
    Some(message)
}

/// The shape that snow falls on. A bird's rest shape may have its wings spread; the idle that foxconv made has not.
fn on_the_ground<'a>(section: &'a Section, record: &Record) -> &'a [Sample] {
    let is_made = record.clips.get("idle").is_some_and(|idle| idle.takes.is_empty());
    let idle = section.clips.iter().find(|clip| clip.name == "idle" && is_made && record.clips.contains_key("fly"));
    idle.and_then(|idle| idle.frames.first()).unwrap_or(&section.rest)
}
