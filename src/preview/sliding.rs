//! Why an animal's paws slide. It is no warning, since the fox of `prepare_fox.py` is meant to come out so.

use serde::Serialize;

use super::cure::Cure;
use crate::diagnostics::{Edit, listed};
use crate::payload::names;
use crate::payload::record::Record;

/// A paw that slides this many strides catches the eye.
pub const NOTICEABLE: f32 = 0.15;

#[derive(Serialize)]
pub struct Remark {
    pub message: String,
    pub cure: Cure,
}

pub fn remark(record: &Record) -> Option<Remark> {
    let sliding = record.clips.iter().filter(|(_, clip)| clip.slide.is_some_and(|slide| slide >= NOTICEABLE));
    let clips = Vec::from_iter(sliding.map(|(name, _)| format!("`{name}`")));
    if clips.is_empty() {
        return None;
    }
    let fault = format!("seen from afar, its paws slide in {}", listed(&clips));
    if record.textures != names::SCRIPT_TEXTURES {
        let advice = "Correct the clip's `stride_cm`, or leave only `name` in its `[[clip]]` to have foxconv make it.";
        return Some(Remark { message: fault, cure: Cure::new(advice.into(), &[]) });
    }
    let message = format!("{fault}, since this fox moves exactly as the one in the published fox mod does");
    let advice =
        "For paws that stay put, convert it with `--pipeline fox-anatomy-planted`, or name that in its pipeline.";
    Some(Remark { message, cure: Cure::new(advice.into(), &[Edit::set(&["based_on"], "fox-anatomy-planted")]) })
}
