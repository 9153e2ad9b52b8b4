//! Makes a payload lighter for a package: fewer clips, frames that deflate, and fewer bytes of snow.

mod coats;
mod rounding;

use crate::clip_names::STANDARD;
use crate::diagnostics::Result;
use crate::payload::{Payload, names};

/// Whether it has the files and the clips of the fox of `prepare_fox.py`, which scripts may count on to the byte.
pub fn is_the_scripts_fox(payload: &Payload) -> bool {
    let textures = payload.textures.iter().map(|texture| texture.name.as_str());
    textures.eq(names::SCRIPT_TEXTURES) && payload.skan.clips().iter().map(|clip| clip.name.as_str()).eq(STANDARD)
}

/// Gives the names of the clips that were left out.
pub fn keep_clips(payload: &mut Payload, is_kept: impl Fn(&str) -> bool) -> Vec<String> {
    let left_out = payload.skan.clips().iter().map(|clip| clip.name.clone()).filter(|name| !is_kept(name)).collect();
    for section in &mut payload.skan.sections {
        section.clips.retain(|clip| is_kept(&clip.name));
    }
    if let Some(rig) = &mut payload.ground {
        rig.clips.retain(|name, _| is_kept(name));
        rig.paws.iter_mut().for_each(|paw| paw.frames.retain(|name, _| is_kept(name)));
    }
    left_out
}

/// Scripts of any age can play the result.
pub fn compress(payload: &mut Payload) -> Result<()> {
    rounding::round_frames(&mut payload.skan, payload.aim.as_ref());
    payload.coats = coats::thinned(&payload.coats)?;
    Ok(())
}
