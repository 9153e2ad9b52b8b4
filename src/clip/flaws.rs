//! Warns of clips that still harm the skin after they have been eased.

use super::Clip;
use super::gauge::SkinDistortion;
use super::recipe::{Detail, Recipe};
use crate::diagnostics::{Log, WarningKind, listed};

const WARN_ABOVE: SkinDistortion = SkinDistortion { strain: 1.4, thinning: 0.55, caving: 0.8, tear: 0.05 };
/// A pose that is held shows its flaws for longer.
const LYING: SkinDistortion = SkinDistortion { thinning: 0.45, ..WARN_ABOVE };

#[derive(Clone, Copy)]
pub struct Flaws {
    /// As shares of `WARN_ABOVE`.
    distortion: SkinDistortion,
    /// How a user can ask less of the skin in this clip.
    gentler: &'static str,
}

impl Flaws {
    pub fn of(recipe: &Recipe, gentler: &'static str) -> Self {
        let (detail, limits) =
            if recipe.fold.is_some() { (Detail::Sketch(2), LYING) } else { (Detail::Trial, WARN_ABOVE) };
        Self { distortion: recipe.distortion(&recipe.pose(detail).track, limits), gentler }
    }
}

/// One cause harms many clips, so each flaw is told once.
pub fn warn(clips: &[Clip], log: &mut Log) {
    let mut tell = |kind, key, flaw: &str, joints: &str, shows: fn(SkinDistortion) -> bool| {
        let flawed = clips.iter().filter_map(|clip| Some((clip, clip.flaws.filter(|flaws| shows(flaws.distortion))?)));
        let (names, flaws): (Vec<String>, Vec<Flaws>) =
            flawed.map(|(clip, flaws)| (format!("`{}`", clip.name), flaws)).unzip();
        if let Some(Flaws { gentler, .. }) = flaws.first() {
            log.warn(
                kind,
                key,
                format!("in {} {flaw}: correct {joints} under `[joints]`, or {gentler}", listed(&names)),
            );
        }
    };
    let (neck, legs) = ("`neck` and `head`", "the legs' joints");
    tell(WarningKind::TornSkin, "joints.head", "the skin tears at the head or neck", neck, |skin| skin.tear > 1.0);
    tell(WarningKind::DistortedLegs, "joints", "the legs go thin", legs, |skin| skin.of_legs() > 1.0);
    tell(WarningKind::DistortedLegs, "joints", "the skin stretches badly", legs, |skin| {
        skin.strain > 1.0 && skin.of_legs() <= 1.0
    });
}
