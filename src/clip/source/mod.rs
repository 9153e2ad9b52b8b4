//! Where a clip's motion comes from. Each source gives a track, and proposes what the clip's keys leave open.

pub mod borrowed;
pub mod lying_down;
pub mod motions;
pub mod take;

use super::waves::Waves;
use crate::diagnostics::Error;
use crate::payload::rigs::Gait;
use crate::units::{Degrees, LegHeights};

/// A clip that distorts the skin is tried at each of these strengths.
pub const EFFORTS: [f32; 6] = [1.0, 0.86, 0.72, 0.58, 0.44, 0.3];

pub enum Source<'a> {
    /// The rest shape, which motions are laid over.
    Motions(motions::Motions),
    Take(take::Take),
    Borrowed(borrowed::Borrowed<'a>),
    LyingDown(lying_down::LyingDown),
}

/// What a clip is to be, by its keys and else by its source.
#[derive(Default)]
pub struct Proposal {
    pub looping: bool,
    pub lying: bool,
    pub flying: bool,
    pub planted: bool,
    /// The legs that its waves move as arms, and that are not planted.
    pub free_legs: [bool; 4],
    /// Whether the skeleton is posed at all. If not, the source is left as it is.
    pub is_posed: bool,
    pub waves: Waves,
    /// The liveliest first. There are none if it is no gait.
    pub gaits: Vec<GaitChoice>,
    pub nose_height: Option<LegHeights>,
    /// Whether it may be toned down to spare the skin.
    pub may_ease: bool,
    /// Whether it is one of the library's, which is suited to the animal's build.
    pub is_standard: bool,
    /// How a user can ask less of the skin, if that is worth a warning.
    pub gentler: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub struct GaitChoice {
    pub gait: Gait,
    pub roll: Option<Degrees>,
    /// One of `EFFORTS`.
    pub effort: f32,
}

impl GaitChoice {
    fn only(gait: Gait) -> Self {
        Self { gait, roll: None, effort: 1.0 }
    }
}

fn needs_legs(key: &str, name: &str) -> Error {
    let remedy = "remove it, or give the animal a ground rig: see `ground.enabled` and `ground.legs`";
    Error::new(format!("`{name}` needs an animal with four legs"), remedy).at_key(format!("{key}.{name}"))
}

fn needs_wings(key: &str) -> Error {
    let remedy = "remove the clip, or name a `species` of bird that flies, and leave out `rig.wings`";
    Error::new("only a bird with wings can be made to fly", remedy).at_key(format!("{key}.name"))
}

/// Refuses the first of the named keys that is asked for in vain.
fn refuse_without_legs(asked: [(&str, bool); 4], key: &str) -> Result<(), Error> {
    asked.iter().find(|(_, is_in_vain)| *is_in_vain).map_or(Ok(()), |(name, _)| Err(needs_legs(key, name)))
}
