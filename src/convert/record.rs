//! Completes a baked payload with its credits and its build record, and holds it to the game's rules.

use super::{Animated, unused};
use crate::credits::{self, Changes};
use crate::diagnostics::{Error, ErrorKind, Log, Result, WarningKind, listed};
use crate::fit::Fitted;
use crate::job::Job;
use crate::payload::record::Record;
use crate::payload::{Payload, check};
use crate::pipeline::CreditKeys;

pub fn finish(mut payload: Payload, job: &Job, animated: &Animated, fitted: &Fitted, mut log: Log) -> Result<Payload> {
    let Animated { animal, lenders, clips, .. } = animated;
    let baked = payload.record.take().unwrap_or_default();
    unused::warn(&job.pipeline, &unused::Outcome::of(&payload, &animal.body, clips), &mut log);
    if job.pipeline.clips.always_adapt {
        warn_of_spoilt_clips(&baked, &mut log);
    }
    payload.credits = Some(credits::text(&job.name, &animated.credits(), &changes(animated, fitted)));
    payload.record = Some(Record {
        foxconv: env!("CARGO_PKG_VERSION").into(),
        species: animal.facts.species.as_ref().map(|species| species.name.clone()),
        inputs: job.source.digests()?.into_iter().collect(),
        lenders: lenders.iter().map(|lender| lender.record(clips)).collect::<Result<_>>()?,
        settings: job.settings(),
        pinned_joints: job.pipeline.joints.keys().cloned().collect(),
        warnings: log.warnings,
        notes: log.notes,
        ..baked
    });
    let faults = check::faults(&payload);
    if !faults.is_empty() {
        let remedy = "run `foxconv init` on the download, and correct the values for what is named";
        return Err(Error::new("the result breaks the game's rules, so it was not written", remedy)
            .of_kind(ErrorKind::GameRules)
            .with_details(faults));
    }
    Ok(payload)
}

impl Animated<'_> {
    /// With a line for each lender.
    pub fn credits(&self) -> CreditKeys {
        let own = &self.animal.facts.credits;
        let loans = self.lenders.iter().map(|lender| lender.credit(&self.clips));
        let also: Vec<String> = own.also.clone().into_iter().chain(loans).collect();
        CreditKeys { also: (!also.is_empty()).then(|| also.join("\n")), ..own.clone() }
    }
}

fn changes(Animated { animal, clips, coat, .. }: &Animated, fitted: &Fitted) -> Changes {
    Changes {
        stripped: animal.is_stripped,
        recoloured: coat.is_recoloured,
        made_young: animal.facts.is_made_young,
        simplified: fitted.sections.iter().any(|section| section.simplified),
        resampled: clips.each.iter().any(|clip| clip.take.is_some()),
        animated: clips.each.iter().any(|clip| clip.track.is_some()),
        snow: fitted.snowfall.is_some(),
    }
}

fn warn_of_spoilt_clips(record: &Record, log: &mut Log) {
    let spoilt = record.clips.iter().filter(|(_, clip)| clip.adapt == Some(0));
    let spoilt: Vec<String> = spoilt.map(|(name, _)| format!("`{name}`")).collect();
    if !spoilt.is_empty() {
        let fault = format!("near the camera the game will bend the legs out of shape in {}", listed(&spoilt));
        let cure = "leave those clips to foxconv, or try another `--height`";
        log.warn(WarningKind::SpoiltNearCamera, "clips.always_adapt", format!("{fault}: {cure}"));
    }
}
