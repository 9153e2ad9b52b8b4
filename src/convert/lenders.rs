//! The animals that lend clips: their bodies, their credits and their place in the build record.

use std::collections::BTreeMap;

use super::{Animal, rig};
use crate::clip::Clips;
use crate::credits;
use crate::diagnostics::{Log, Result, WarningKind};
use crate::job::Job;
use crate::payload::record::LenderRecord;
use crate::texture::albedo::Images;

pub struct Lender<'a> {
    /// As the pipeline spells it.
    pub file: &'a str,
    job: &'a Job,
    pub animal: Animal,
}

/// Of all that is said about a lender, only its licence concerns the borrower.
pub fn rig_all<'a>(borrower: &'a Job, log: &mut Log) -> Result<Vec<Lender<'a>>> {
    let mut lenders = Vec::new();
    for (file, (_, job)) in &borrower.external.lenders {
        let mut said = Log::default();
        let animal = rig(job, &Images::new(&job.source, BTreeMap::new()), &|_| (), &mut said);
        lenders.push(Lender { file, job, animal: animal.map_err(|error| job.locate(error))? });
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
    use WarningKind::*;
    matches!(kind, UnknownLicence | LicenceCondition | LicenceBan | LenderLicence | OtherDownload)
}

impl Lender<'_> {
    fn lent(&self, clips: &Clips) -> Vec<String> {
        let lent = clips.settled.iter().filter(|keys| keys.file.as_deref() == Some(self.file));
        lent.map(|keys| keys.name.clone()).collect()
    }

    pub fn credit(&self, clips: &Clips) -> String {
        credits::for_loan(&self.lent(clips), &self.job.name, &self.animal.facts.credits)
    }

    pub fn record(&self, clips: &Clips) -> Result<LenderRecord> {
        Ok(LenderRecord { clips: self.lent(clips), inputs: self.job.source.digests()?.into_iter().collect() })
    }
}
