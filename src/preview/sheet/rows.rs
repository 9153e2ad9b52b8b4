//! What a contact sheet shows, row by row.

use super::canvas::Colour;
use super::render::View;
use super::rigs::LEGS;
use crate::payload::Payload;

pub const COLUMNS: usize = 6;

const SIDE: View = View { around: 0.0, above: 0.0 };
const FRONT: View = View { around: 90.0, above: 0.0 };
const TOP: View = View { around: 0.0, above: 90.0 };
const BELOW: View = View { around: 0.0, above: -90.0 };
/// Level, so that the ground is one line and a paw that hovers or sinks is plain to see.
const LEVEL: View = View { around: 20.0, above: 0.0 };
const RAISED: View = View { around: 30.0, above: 30.0 };

pub struct Row {
    pub title: String,
    pub detail: String,
    pub legend: &'static [(&'static str, Colour)],
    pub shots: Vec<Shot>,
}

/// One picture.
pub struct Shot {
    pub caption: String,
    pub view: View,
    pub clip: usize,
    pub phase: f32,
    /// The 0-based snow coat that replaces the first section's texture.
    pub coat: Option<usize>,
    pub shows_rigs: bool,
}

impl Shot {
    fn new(caption: impl Into<String>, view: View, clip: usize) -> Self {
        Self { caption: caption.into(), view, clip, phase: 0.0, coat: None, shows_rigs: false }
    }
}

pub fn clip(payload: &Payload, index: usize) -> Row {
    let clip = &payload.skan.clips()[index];
    let ending = if clip.looping { "loop" } else { "once" };
    let mut detail = format!("{:.2} s {ending}, {} frames", clip.seconds, clip.frames.len());
    if let Some(stride) = payload.stride(&clip.name) {
        detail += &format!(", stride {stride:.0} cm");
    }
    let shot = |column: usize| {
        let phase = column as f32 / (COLUMNS - usize::from(!clip.looping)) as f32;
        Shot { phase, ..Shot::new(format!("{:.2} s", phase * clip.seconds), LEVEL, index) }
    };
    Row { title: clip.name.clone(), detail, legend: &[], shots: (0..COLUMNS).map(shot).collect() }
}

/// The standing animal from several sides, then as many gaits as fit, with the paths of the game's paw targets.
pub fn rigs(payload: &Payload) -> Row {
    let clips = payload.skan.clips().iter().enumerate();
    let gaits =
        clips.filter(|(_, clip)| payload.ground.as_ref().is_some_and(|rig| rig.clips[&clip.name].gait.is_some()));
    let gaits: Vec<_> = gaits.take(3).map(|(i, clip)| Shot::new(format!("{} targets", clip.name), SIDE, i)).collect();
    let behind = View { around: 215.0, ..RAISED };
    let views =
        [("side", SIDE), ("front", FRONT), ("below", BELOW), ("top", TOP), ("ahead", RAISED), ("behind", behind)];
    let views =
        views.into_iter().take(COLUMNS - gaits.len()).map(|(name, view)| Shot::new(name, view, standing(payload)));
    let legs =
        payload.ground.as_ref().map_or("no ground rig".into(), |rig| format!("legs of {:.0} cm", rig.leg_height_cm));
    let eyes = if payload.aim.is_some() { "eyes that aim" } else { "no aim rig" };
    let shows_rigs = payload.ground.is_some() || payload.aim.is_some();
    Row {
        title: "rigs".into(),
        detail: format!("{legs}, {eyes}"),
        legend: if payload.ground.is_some() { &LEGS } else { &[] },
        shots: views.chain(gaits).map(|shot| Shot { shows_rigs, ..shot }).collect(),
    }
}

pub fn portrait(payload: &Payload) -> Row {
    let shot = Shot::new("", View { around: 32.0, above: 12.0 }, standing(payload));
    Row { title: String::new(), detail: String::new(), legend: &[], shots: vec![shot] }
}

/// From bare to the heaviest coat.
pub fn snow(payload: &Payload) -> Option<Row> {
    let coats = payload.coats.len();
    let steps = coats.min(COLUMNS - 1);
    let shot = |step: usize| {
        let level = step * coats / steps;
        let caption = if level == 0 { "bare".into() } else { format!("coat {level}") };
        Shot { coat: level.checked_sub(1), ..Shot::new(caption, RAISED, standing(payload)) }
    };
    (coats > 0).then(|| Row {
        title: "snow".into(),
        detail: format!("{coats} coats"),
        legend: &[],
        shots: (0..=steps).map(shot).collect(),
    })
}

/// The clip whose first frame shows the animal at rest.
pub fn standing(payload: &Payload) -> usize {
    payload.skan.clips().iter().position(|clip| clip.name == "idle").unwrap_or(0)
}
