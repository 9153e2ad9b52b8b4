//! Turns a fitted animal into the game's data: frames, rigs, textures and snow.

mod aim;
pub mod authoring;
pub mod credits;
mod follower;
mod frames;
mod ground;
mod hidden;
mod textures;

use crate::diagnostics::Result;
use crate::fit::{Fitted, Inputs};
use crate::math::Affine;
use crate::motion::Motion;
use crate::payload::Payload;
use crate::payload::record::{ClipRecord, Record};
use crate::payload::rigs::OneBased;
use crate::pipeline::Pipeline;
use crate::units::round_to;

/// The payload without its credits and authoring record, and with only what baking knows in its build record.
pub fn bake(name: &str, inputs: &Inputs, fitted: &Fitted, pipeline: &Pipeline) -> Result<Payload> {
    let stage = frames::Stage::new(inputs, fitted, pipeline);
    let model = || {
        let baked = stage.bake();
        let ground = inputs
            .rig
            .legs
            .as_ref()
            .map(|legs| ground::rig(inputs, legs, &fitted.sections[0].mesh, &baked))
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
        Ok((baked.skan, ground, aim))
    };
    let (model, pictures): (Result<_>, _) = rayon::join(model, || textures::all(inputs, fitted, pipeline));
    let ((skan, ground, aim), (mut textures, coats)) = (model?, pictures?);
    // A filler is never seen either, so it shares the shell's texture.
    textures.resize(skan.sections.len(), textures[textures.len() - 1].clone());
    let mut record = Record {
        hidden: (fitted.sections.len()..skan.sections.len()).map(OneBased::from_index).collect(),
        source_to_payload: (Affine::linear(crate::math::Mat3::identity() * inputs.enlargement)
            * inputs.animal.source_to_payload)
            .row_major()
            .map(|v| v + 0.0),
        vertices: skan.sections.iter().map(|section| section.rest.len()).sum(),
        tolerance_cm: pipeline.fit.tolerance.unwrap_or_default().0,
        ..Record::default()
    };
    for ((clip, timing), baked) in inputs.clips.iter().zip(&fitted.timings).zip(&skan.sections[0].clips) {
        let mut entry = ClipRecord {
            frames: timing.frames,
            error_cm: round_to(timing.error * inputs.enlargement, 3),
            ..ClipRecord::default()
        };
        if let Motion::Takes(takes) = &clip.motion {
            (entry.takes, entry.from, entry.to) = (takes.takes.clone(), Some(takes.from), Some(takes.to));
        }
        if let Some(ground) = &ground {
            (entry.slide, entry.adapt) =
                (ground::slide(ground, baked), Some(u8::from(ground::keeps_stance(ground, baked))));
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
