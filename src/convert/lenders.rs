//! The animals that lend clips: their bodies, their credits and their place in the build record.

use std::collections::BTreeMap;

use super::rigged::{Rigged, rig};
use crate::bake::credits;
use crate::clip::Clips;
use crate::diagnostics::{Log, Result, WarningKind};
use crate::job::Job;
use crate::payload::record::{LenderRecord, Record};
use crate::texture::albedo::Images;

pub struct Lender<'a> {
    /// As the pipeline spells it.
    pub file: &'a str,
    job: &'a Job,
    pub rigged: Rigged,
}

/// Of all that is said about a lender, only its licence concerns the borrower.
pub fn rig_all<'a>(borrower: &'a Job, log: &mut Log) -> Result<Vec<Lender<'a>>> {
    let mut lenders = Vec::new();
    for (file, (_, job)) in &borrower.beside.lenders {
        let mut said = Log::default();
        let rigged = rig(job, &Images::new(&job.source, BTreeMap::new()), &|_| (), &mut said);
        lenders.push(Lender { file, job, rigged: rigged.map_err(|error| job.locate(error))? });
        for warning in said.warnings.iter().filter(|warning| is_about_licence(warning.kind)) {
            let cure = "to settle this, borrow from a pipeline of that download that gives its `credits.licence`";
            log.warn(
                WarningKind::LenderLicence,
                "clip.file",
                format!("for the clips borrowed from `{}`, {}; {cure}", job.name, warning.message),
            );
        }
    }
    Ok(lenders)
}

fn is_about_licence(kind: WarningKind) -> bool {
    matches!(kind, WarningKind::UnknownLicence | WarningKind::LicenceCondition | WarningKind::LicenceBan)
}

impl Lender<'_> {
    fn lent(&self, clips: &Clips) -> Vec<String> {
        let lent = clips.settled.iter().filter(|keys| keys.file.as_deref() == Some(self.file));
        lent.map(|keys| keys.name.clone()).collect()
    }

    pub fn credit(&self, clips: &Clips) -> String {
        credits::for_loan(&self.lent(clips), &self.job.name, &self.rigged.guessed.credits)
    }
}

pub fn record(lenders: &[Lender], clips: &Clips, record: &mut Record) -> Result<()> {
    for lender in lenders {
        let inputs = lender.job.source.digests()?.into_iter().collect();
        record.lenders.push(LenderRecord { clips: lender.lent(clips), inputs });
    }
    for (clip, entry) in clips.each.iter().zip(record.clips.values_mut()) {
        if let Some(cut) = &clip.borrowed {
            (entry.takes, entry.from, entry.to, entry.planted) =
                (cut.takes.clone(), Some(cut.from), Some(cut.to), clip.planted);
        }
    }
    Ok(())
}
