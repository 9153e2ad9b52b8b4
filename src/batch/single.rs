//! One animal by itself, converted once or time and again.

use std::path::{Path, PathBuf};

use super::animal::{Outcome, build};
use super::gallery::Gallery;
use super::{Handling, Progress, index};
use crate::diagnostics::Error;
use crate::job::{Job, Options};

pub struct Single {
    pub input: PathBuf,
    pub options: Options,
    /// The payload's folder, if it is not `out/NAME`.
    pub output: Option<PathBuf>,
    pub is_watched: bool,
}

/// One try at converting it.
pub struct Round {
    pub outcome: Outcome,
    /// This and `files` are lacking if the input could not be opened.
    pub gallery: Option<Gallery>,
    /// Those that were read or missed.
    pub files: Vec<PathBuf>,
    /// Why the index of the herd around it is out of date. The animal is whole either way.
    pub index_error: Option<Error>,
}

impl Single {
    /// It works on the current thread pool.
    pub fn convert(&self, handling: &Handling, progress: Progress) -> Round {
        let job = match Job::open(&self.input, &self.options) {
            Ok(job) => job,
            Err(error) => {
                let outcome = Outcome::failed(&self.input, error);
                return Round { outcome, gallery: None, files: Vec::new(), index_error: None };
            }
        };
        let gallery = self.gallery(&job.name);
        let mut outcome = build(&self.input, &job, &gallery, handling, progress);
        let mut set_aside = Vec::new();
        let herd = gallery.herd().filter(|_| !handling.verify);
        let index_error =
            herd.and_then(|herd| index::refresh(herd, std::slice::from_ref(&outcome), &mut set_aside).err());
        outcome.set_aside.extend(set_aside);
        let files = [job.inputs().into_paths(), job.external.absent].concat();
        Round { outcome, gallery: Some(gallery), files, index_error }
    }

    pub fn gallery(&self, name: &str) -> Gallery {
        let folder = self.output.clone().unwrap_or_else(|| Path::new("out").join(name));
        Gallery::alone(folder, name, self.is_watched)
    }
}
