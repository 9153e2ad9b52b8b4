//! Bringing a download into a project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{ANIMALS, Project, quoted};
use crate::convert::{Settled, settle};
use crate::diagnostics::{Error, ErrorKind, Result};
use crate::init::{Places, pipeline_text, relative};
use crate::job::{Job, Options};
use crate::mapmod::keys;
use crate::output::{FolderLock, write_file};
use crate::payload::file_digest;
use crate::pipeline::{Document, VERSION, builtin};

const ADVICE: &str = "\
# All else is guessed. `foxconv init` with this file prints every guess, and docs/pipeline-keys.md describes every key.
";

pub struct Addition<'a> {
    /// A download, or a pipeline that names one.
    pub input: &'a Path,
    pub options: Options,
    /// Whether it only lends clips to the animals, and so is not listed.
    pub is_lender: bool,
}

pub struct Added {
    pub name: String,
    pub pipeline: PathBuf,
    /// Whether the project lacked the pipeline or its listing.
    pub is_new: bool,
    pub warnings: Vec<String>,
}

/// Where a download will lie in the project.
struct Copy {
    source: PathBuf,
    root: Option<PathBuf>,
    /// Where each file comes from, by where it goes.
    files: BTreeMap<PathBuf, PathBuf>,
}

impl Project {
    /// Copies the download in, writes its pipeline and lists it. It replaces no file.
    pub fn add(&mut self, addition: &Addition) -> Result<Added> {
        let job = Job::open(addition.input, &addition.options)?;
        let mut added = match self.own_pipeline(addition)? {
            Some(name) => Added { pipeline: self.pipeline(&name), name, is_new: false, warnings: Vec::new() },
            None => self.take_in(&job, addition)?,
        };
        added.is_new |= !addition.is_lender && self.list(&added.name)?;
        Ok(added)
    }

    /// A name for a download that no other animal here has: `wolf`, or else `wolf_2` and so on.
    pub fn free_name(&self, download: &Path) -> Result<String> {
        let job = Job::open(download, &Options::default())?;
        let sha256 = job.source.sha256()?;
        let is_free = |name: &String| match Job::open(&self.pipeline(name), &Options::default()) {
            Ok(other) => other.source.sha256().is_ok_and(|other| other == sha256),
            Err(_) => !self.pipeline(name).exists() && !self.folder.join(ANIMALS).join(name).exists(),
        };
        let mut names = std::iter::once(job.name.clone()).chain((2..).map(|copy| format!("{}_{copy}", job.name)));
        Ok(names.find(is_free).expect("the names never end"))
    }

    /// The name of the input, if it is a pipeline in `animals`.
    fn own_pipeline(&self, addition: &Addition) -> Result<Option<String>> {
        let name = addition.input.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let real = |path: &Path| path.canonicalize().ok();
        if real(addition.input) != real(&self.pipeline(&name)) {
            return Ok(None);
        }
        let Options { name: other_name, species, height_cm, .. } = &addition.options;
        if other_name.is_some() || species.is_some() || height_cm.is_some() {
            let remedy = "leave out --name, --species and --height; rename the file, or write those in it";
            return Err(Error::new("this pipeline is in the project already", remedy).in_file(addition.input.display()));
        }
        Ok(Some(name))
    }

    fn take_in(&self, job: &Job, addition: &Addition) -> Result<Added> {
        // Only reading a model tells which files belong to it. A fault that a pipeline can cure is left for the build.
        let settled = match settle(job) {
            Err(error) if matches!(error.kind(), ErrorKind::Download | ErrorKind::File) => return Err(error),
            outcome => outcome.map(|(settled, _)| settled),
        };
        let (copy, pipeline) = (self.plan_copy(job)?, self.pipeline(&job.name));
        let text = self.text_for(job, addition, &copy, settled)?;
        let outside = job.external.paths().into_iter().filter(|path| !self.holds(path));
        let warnings =
            outside.map(|path| format!("`{}` uses {}, which is outside the project", job.name, path.display()));

        let _lock = self.lock()?;
        let is_new = !pipeline.exists();
        let is_other = |(to, from): (&PathBuf, &PathBuf)| to.exists() && file_digest(to).ok() != file_digest(from).ok();
        if copy.files.iter().any(is_other) || !is_new && !is_pipeline_of(&pipeline, &copy.source) {
            let remedy = format!("give this one a --name; to replace the other, first delete it from `{ANIMALS}`");
            let cause = format!("the project has another animal called `{}`", job.name);
            return Err(Error::new(cause, remedy).in_file(addition.input.display()));
        }
        for (to, from) in copy.files.iter().filter(|(to, _)| !to.exists()) {
            write_file(to, &fs::read(from).map_err(|error| Error::io(from, "read it", &error))?)?;
        }
        if is_new {
            write_file(&pipeline, text.as_bytes())?;
        }
        Ok(Added { name: job.name.clone(), pipeline, is_new, warnings: warnings.collect() })
    }

    /// A download that lies in the project stays where it is.
    fn plan_copy(&self, job: &Job) -> Result<Copy> {
        let real = job.source_path.canonicalize().unwrap_or_default();
        if self.folder().canonicalize().is_ok_and(|project| project.starts_with(&real)) {
            let remedy = "give the downloads themselves, as in: foxconv add \"downloads/*.zip\"";
            return Err(Error::new("this folder holds the project", remedy).in_file(job.source_path.display()));
        } else if self.holds(&real) {
            return Ok(Copy { source: job.source_path.clone(), root: job.root.clone(), files: BTreeMap::new() });
        }
        let (mut home, files) = (self.folder.join(ANIMALS).join(&job.name), job.source.files());
        // A folder's name may be all that tells the species.
        home.extend(real.file_name().filter(|own| real.is_dir() && *own != job.name.as_str()));
        let main = job.source.loose_file().or(files.keys().next().map(String::as_str)).filter(|_| !real.is_dir());
        Ok(Copy {
            source: main.map_or(home.clone(), |file| home.join(file)),
            root: job.root.as_ref().map(|_| home.clone()),
            files: files.iter().map(|(name, from)| (home.join(name), from.clone())).collect(),
        })
    }

    /// A download gets a short pipeline, so that a later foxconv can guess better. A pipeline is written out in full.
    fn text_for(&self, job: &Job, addition: &Addition, copy: &Copy, settled: Result<Settled>) -> Result<String> {
        let folder = self.folder.join(ANIMALS);
        if job.source_path != addition.input {
            return pipeline_text(
                job,
                settled?,
                &Places { folder: &folder, source: &copy.source, root: copy.root.as_deref() },
            );
        }
        let mut lines = vec![format!("version = {VERSION}"), format!("name = {}", quoted(&job.name))];
        let built_in = builtin::name_recognising(|member| job.source.find(member).is_some());
        lines.extend(built_in.map(|name| format!("based_on = {}", quoted(name))));
        lines.extend(addition.options.species.as_ref().map(|species| format!("species = {}", quoted(species))));
        lines.push(format!("\n[source]\nfile = {}", quoted(&relative(&copy.source, &folder)?)));
        lines.extend(addition.options.height_cm.map(|height| format!("\n[orient]\nheight = {height}")));
        Ok(format!("{ADVICE}{}\n", lines.join("\n")))
    }

    /// Adds a heading to `foxconv.toml`, and leaves the rest as it was written. Tells whether it had to.
    fn list(&mut self, name: &str) -> Result<bool> {
        let _lock = self.lock()?;
        let path = self.file();
        // Another run may have added an animal since this one read the file.
        *self = Self::open(&path)?;
        if self.keys.animals.contains_key(name) {
            return Ok(false);
        }
        let old = &self.document.text;
        let line_end = if old.contains("\r\n") { "\r\n" } else { "\n" };
        let text = format!("{}{line_end}{line_end}[animals.{name}]{line_end}", old.trim_end());
        let longer = Self::parse(Document { text, ..self.document.clone() }).map_err(|error| {
            let remedy =
                "name the file with a-z, 0-9 and _, and give each animal an `[animals.NAME]` heading of its own";
            Error::new(format!("cannot list `{name}`: {}", error.cause()), remedy).in_file(keys::FILE)
        })?;
        write_file(&path, longer.document.text.as_bytes())?;
        *self = longer;
        Ok(true)
    }

    fn holds(&self, path: &Path) -> bool {
        is_within(path, self.folder()) && !is_within(path, &self.inbox())
    }

    fn lock(&self) -> Result<FolderLock> {
        FolderLock::acquire(self.folder()).map_err(|error| Error::io(self.folder(), "write in it", &error))
    }
}

fn is_within(path: &Path, folder: &Path) -> bool {
    matches!((path.canonicalize(), folder.canonicalize()), (Ok(path), Ok(folder)) if path.starts_with(&folder))
}

fn is_pipeline_of(pipeline: &Path, download: &Path) -> bool {
    let real = |path: &Path| path.canonicalize().ok();
    Job::open(pipeline, &Options::default()).is_ok_and(|job| real(&job.source_path) == real(download))
}
