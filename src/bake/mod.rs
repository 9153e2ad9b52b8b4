//! Turns a fitted animal into the game's data: frames, rigs, textures and snow.

mod adapt;
mod aim;
pub mod authoring;
mod features;
mod frames;
mod ground;
mod hidden;
mod sides;
mod textures;

use crate::body::Body;
use crate::clip::{self, Clip, Clips, Subject};
use crate::coat::Coat;
use crate::diagnostics::Result;
use crate::fit::{self, Fitted, Timing};
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::payload::Payload;
use crate::payload::record::{ClipRecord, Record};
use crate::payload::rigs::{AimRig, GroundRig, OneBased};
use crate::payload::skan::{self, Skan};
use crate::pipeline::{EyeKeys, SnowKeys};
use crate::units::{Centimetres, round_to};

pub struct Inputs<'a> {
    pub model: &'a Model,
    pub animal: &'a PlacedMesh,
    pub body: &'a Body,
    pub clips: &'a Clips,
    pub coat: &'a Coat,
    /// What the sections were fitted from, which their textures are drawn from too.
    pub fitting: &'a fit::Inputs<'a>,
}

impl<'a> Inputs<'a> {
    pub fn subject(&self) -> Subject<'a> {
        Subject { model: self.model, animal: self.animal, body: self.body }
    }
}

pub struct Settings<'a> {
    pub eyes: &'a EyeKeys,
    pub snow: &'a SnowKeys,
    pub paw_ramp: [Centimetres; 2],
    pub smallest_pngs: bool,
}

/// The payload without its credits and authoring record, and with only what baking knows in its build record.
pub fn bake(name: &str, inputs: &Inputs, fitted: &Fitted, settings: &Settings) -> Result<Payload> {
    let (moving, pictures) =
        rayon::join(|| moving(inputs, fitted, settings), || textures::all(inputs, fitted, settings));
    let Moving { skan, ground, aim } = moving?;
    let (mut textures, coats) = pictures?;
    // A filler is never seen either, so it shares the shell's texture.
    textures.resize(skan.sections.len(), textures[textures.len() - 1].clone());
    let mut record = Record {
        hidden: (fitted.sections.len()..skan.sections.len()).map(OneBased::from_index).collect(),
        source_to_payload: inputs.animal.source_to_payload.row_major().map(|v| v + 0.0),
        reshaped: inputs.animal.is_reshaped,
        vertices: skan.sections.iter().map(|section| section.rest.len()).sum(),
        height_cm: Some(round_to(inputs.body.back.0, 2)),
        snow_ramp_cm: fitted.snowfall.map(|snowfall| snowfall.height_ramp),
        tolerance_cm: fitted.tolerance.0,
        ..Record::default()
    };
    for ((clip, timing), baked) in inputs.clips.each.iter().zip(&fitted.timings).zip(&skan.sections[0].clips) {
        record.clips.insert(clip.name.clone(), clip_record(clip, timing, baked, inputs.body, ground.as_ref()));
    }
    Ok(Payload {
        name: name.into(),
        skan,
        ground,
        aim,
        textures,
        coats,
        authoring: None,
        credits: None,
        record: Some(record),
    })
}

struct Moving {
    skan: Skan,
    ground: Option<GroundRig>,
    aim: Option<AimRig>,
}

fn moving(inputs: &Inputs, fitted: &Fitted, settings: &Settings) -> Result<Moving> {
    let baked = frames::bake(inputs, fitted, settings);
    let ground = match inputs.body.four_legs() {
        Some(legs) => Some(ground::rig(inputs, legs, settings.paw_ramp, &fitted.sections[0].mesh, &baked)?),
        None => None,
    };
    let aim = match &fitted.eyes {
        Some(eyes) => {
            let positions = fitted.sections[eyes.section].mesh.positions(inputs.animal);
            Some(aim::rig(eyes, &baked.skan, &positions, settings.eyes)?)
        }
        None => fitted.placeholder_eyes.as_ref().map(|_| aim::placeholder(fitted.sections.len(), settings.eyes)),
    };
    Ok(Moving { skan: baked.skan, ground, aim })
}

fn clip_record(
    clip: &Clip,
    timing: &Timing,
    baked: &skan::Clip,
    body: &Body,
    ground: Option<&GroundRig>,
) -> ClipRecord {
    let cut = clip.take.as_ref().or(clip.borrowed.as_ref());
    let stride = clip.gait.map(|gait| gait.stride);
    ClipRecord {
        takes: cut.map(|cut| cut.takes.clone()).unwrap_or_default(),
        from: cut.map(|cut| cut.from),
        to: cut.map(|cut| cut.to),
        planted: cut.is_some() && clip.planted,
        stride,
        pipeline_stride: stride,
        frames: timing.frames,
        error_cm: round_to(timing.error, 3),
        slide: ground.zip(stride).and_then(|(ground, stride)| adapt::slide(ground, baked, Centimetres(stride))),
        adapt: ground.map(|ground| u8::from(may_adapt(clip, baked, body, ground))),
    }
}

/// Whether the game can bend the legs to the ground without spoiling the clip.
fn may_adapt(clip: &Clip, baked: &skan::Clip, body: &Body, ground: &GroundRig) -> bool {
    if clip.lying || clip.gait.is_some_and(|gait| !clip::suits_game(gait)) {
        return false;
    }
    let leg = Centimetres(body.leg_height());
    let is_left_to_game = body.four_legs().is_some_and(|legs| legs.game_plants) && clip.take.is_none() && !clip.planted;
    if is_left_to_game { adapt::keeps_stance(ground, baked, leg) } else { adapt::is_on_target(ground, baked, leg) }
}
