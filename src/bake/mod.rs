//! Turns a fitted animal into the game's data: frames, rigs, textures and snow.

mod adapt;
mod aim;
pub mod authoring;
pub mod credits;
mod features;
mod frames;
mod ground;
mod hidden;
mod textures;

use crate::diagnostics::Result;
use crate::fit::{Fitted, Inputs};
use crate::payload::Payload;
use crate::payload::record::{ClipRecord, Record};
use crate::payload::rigs::OneBased;
use crate::pipeline::Pipeline;
use crate::units::{Centimetres, round_to};

/// The payload without its credits and authoring record, and with only what baking knows in its build record.
/// `pipeline` has the body's guesses.
pub fn bake(name: &str, inputs: &Inputs, fitted: &Fitted, pipeline: &Pipeline) -> Result<Payload> {
    let model = || {
        let baked = frames::bake(inputs, fitted, pipeline);
        let ground = inputs
            .body
            .legs
            .as_ref()
            .map(|legs| {
                ground::rig(
                    inputs,
                    legs,
                    pipeline.ground.paw_ramp.unwrap_or_default(),
                    &fitted.sections[0].mesh,
                    &baked,
                )
            })
            .transpose()?;
        let aim = fitted
            .eyes
            .as_ref()
            .map(|eyes| {
                aim::rig(
                    eyes,
                    &baked.skan,
                    &fitted.sections[eyes.section].mesh.positions(inputs.animal),
                    &pipeline.eyes,
                )
            })
            .transpose()?;
        let placeholder =
            fitted.placeholder_eyes.as_ref().map(|_| aim::placeholder(fitted.sections.len(), &pipeline.eyes));
        Ok((baked.skan, ground, aim.or(placeholder)))
    };
    let (model, pictures): (Result<_>, _) = rayon::join(model, || textures::all(inputs, fitted, pipeline));
    let ((skan, ground, aim), (mut textures, coats)) = (model?, pictures?);
    // A filler is never seen either, so it shares the shell's texture.
    textures.resize(skan.sections.len(), textures[textures.len() - 1].clone());
    let in_game = |length: f32| inputs.sizing.in_game(Centimetres(length));
    let mut record = Record {
        hidden: (fitted.sections.len()..skan.sections.len()).map(OneBased::from_index).collect(),
        source_to_payload: (inputs.sizing.affine() * inputs.animal.source_to_payload).row_major().map(|v| v + 0.0),
        vertices: skan.sections.iter().map(|section| section.rest.len()).sum(),
        height_cm: Some(round_to(in_game(inputs.body.back.0).0, 2)),
        tolerance_cm: inputs.game_tolerance.0,
        ..Record::default()
    };
    for ((clip, timing), baked) in inputs.clips.each.iter().zip(&fitted.timings).zip(&skan.sections[0].clips) {
        let mut entry = ClipRecord {
            frames: timing.frames,
            error_cm: round_to(in_game(timing.error).0, 3),
            ..ClipRecord::default()
        };
        if let Some(cut) = &clip.take {
            (entry.takes, entry.from, entry.to, entry.planted) =
                (cut.takes.clone(), Some(cut.from), Some(cut.to), clip.planted);
        }
        entry.stride = clip.gait.map(|gait| round_to(in_game(gait.stride).0, 3));
        entry.pipeline_stride = clip.gait.map(|gait| round_to(gait.stride, 2));
        if let Some(ground) = &ground {
            let (leg, is_scripted) = (
                in_game(inputs.body.leg_height()),
                inputs.body.is_declared && clip.take.is_none() && !clip.planted && !clip.lying,
            );
            let game_takes_gait = clip.gait.is_none_or(|gait| crate::clip::in_game(gait, inputs.sizing).1);
            let adapts = if is_scripted {
                adapt::keeps_stance(ground, baked, leg)
            } else {
                !clip.lying && adapt::is_on_target(ground, baked, leg)
            };
            entry.slide = clip.gait.and_then(|gait| adapt::slide(ground, baked, in_game(gait.stride)));
            entry.adapt = Some(u8::from(adapts && game_takes_gait));
        }
        record.clips.insert(clip.name.clone(), entry);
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
