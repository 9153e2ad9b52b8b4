//! Building a project: converting what has changed, and packing what it lists.

use std::path::{Path, PathBuf};

use rayon::ThreadPool;

use super::{ANIMALS, Listed, PAYLOADS, Project};
use crate::batch::animal::{Outcome, Status};
use crate::batch::{Batch, Handling, Order, Progress};
use crate::diagnostics::{Error, Result};
use crate::job::{Job, Options};
use crate::mapmod::rehearsal::{self, Rehearsal};
use crate::mapmod::{MOST_ANIMALS, Report, Request, keys, pack, read_package};
use crate::output::{self, SetAside};
use crate::payload::names;
use crate::payload::stored::file_names;

/// No animal's page has such a name.
const DAY_PAGE: &str = "_day.html";

pub struct Building<'a> {
    pub handling: Handling,
    pub pool: &'a ThreadPool,
    pub progress: Progress<'a>,
}

/// How far a build got.
pub struct Built {
    /// One for each animal.
    pub conversions: Vec<Outcome>,
    /// The page that shows every animal, if previews were asked for.
    pub index: Option<PathBuf>,
    /// The earlier package stays as it is unless every animal converts and the result passes the game's rules.
    pub package: Result<Report>,
}

impl Project {
    /// Files that were in the way are added to `moved`, or to an animal's own outcome.
    pub fn build(&self, building: &Building, moved: &mut Vec<SetAside>) -> Result<Built> {
        let animals = self.animals();
        self.require_pipelines(&animals)?;
        let Building { handling, pool, progress } = *building;
        let batch = Batch { output: &self.folder.join(PAYLOADS), handling, pool, progress };
        let order = |animal: &Listed| Order {
            input: animal.pipeline.clone(),
            options: Options { name: Some(animal.name.clone()), ..Options::default() },
        };
        let conversions = batch.convert(&Vec::from_iter(animals.iter().map(order)))?;
        let index = batch.update_index(&conversions, moved)?;
        let failed = animals.iter().zip(&conversions).filter(|(_, outcome)| outcome.status == Status::Failed);
        let package = match Vec::from_iter(failed.map(|(animal, _)| animal.name.as_str())).join(", ") {
            failed if failed.is_empty() => pool.install(|| self.pack(&animals, moved)),
            failed => {
                let remedy = format!("correct that, or take it out of {}", keys::FILE);
                Err(Error::new(format!("nothing was packed, since {failed} did not convert"), remedy))
            }
        };
        Ok(Built { conversions, index, package })
    }

    /// Runs the scripts of a package that `build` made for a day. Also gives the page that replays it.
    pub fn rehearse(&self, package: &Path, moved: &mut Vec<SetAside>) -> Result<(Rehearsal, PathBuf)> {
        let day = rehearsal::rehearse(&read_package(package)?).map_err(|error| error.in_file(package.display()))?;
        let payloads = self.folder.join(PAYLOADS);
        moved.extend(output::write_preview(&payloads, &day_page(), day.page().as_bytes())?);
        Ok((day, payloads.join(day_page())))
    }

    fn require_pipelines(&self, animals: &[Listed]) -> Result<()> {
        if animals.is_empty() {
            return Err(Error::new("it lists no animal yet", "add a download: foxconv add wolf.zip")
                .in_file(&self.document.file));
        }
        let Some(Listed { name, pipeline, .. }) = animals.iter().find(|animal| !animal.pipeline.is_file()) else {
            return Ok(());
        };
        let remedy =
            "to remove the animal, delete this heading and its keys; to get the file, `foxconv add` its download";
        let error = Error::new(format!("there is no {}", pipeline.display()), remedy);
        Err(self.document.locate(error.at_key(format!("animals.{name}"))))
    }

    fn pack(&self, animals: &[Listed], moved: &mut Vec<SetAside>) -> Result<Report> {
        let about = self.about();
        let request = Request {
            folder: &self.folder,
            payloads: &Vec::from_iter(animals.iter().map(|animal| animal.payload.clone())),
            prune: true,
            id: Some(&about.id),
            metadata: about.metadata(),
            download_url: about.download_url.as_deref(),
            exact: false,
            project: Some(&self.keys),
        };
        let mut report = pack(&request, moved).map_err(|error| self.document.locate(error))?;
        if report.is_new {
            moved.extend(output::remove_preview(&self.folder.join(PAYLOADS), &day_page())?);
        }
        let heads: usize = self.keys.animals.values().filter_map(|keys| keys.count).map(usize::from).sum();
        if heads > MOST_ANIMALS.into() {
            report
                .warnings
                .push(format!("the counts add up to {heads}, but the game shows only {MOST_ANIMALS} animals"));
        }
        let unlisted =
            |name: String| format!("{ANIMALS}/{name}.toml is not in the mod, since {} does not list it", keys::FILE);
        report.changes.extend(self.unused_pipelines(animals).into_iter().map(unlisted));
        Ok(report)
    }

    /// The names of those that are neither an animal, nor the base or the lender of one.
    fn unused_pipelines(&self, animals: &[Listed]) -> Vec<String> {
        let files = file_names(&self.folder.join(ANIMALS)).unwrap_or_default();
        let names = files.iter().filter_map(|file| file.strip_suffix(".toml"));
        let mut unused = Vec::from_iter(names.filter(|name| !self.keys.animals.contains_key(*name)).map(String::from));
        for animal in animals {
            if unused.is_empty() {
                break;
            }
            let Ok(job) = Job::open(&animal.pipeline, &Options::default()) else { continue };
            let used = job.inputs().into_paths();
            unused.retain(|name| !self.pipeline(name).canonicalize().is_ok_and(|path| used.contains(&path)));
        }
        unused
    }
}

fn day_page() -> PathBuf {
    Path::new(names::PREVIEWS).join(DAY_PAGE)
}
