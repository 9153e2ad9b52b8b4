//! What is being worked on: a mod and its animals, or one pipeline that belongs to no mod.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::ThreadPool;

use super::animal::Animal;
use super::project::Mod;
use crate::batch::single::Single;
use crate::diagnostics::{Error, Result};
use crate::job::{Job, Options, is_pipeline, likely_name};
use crate::mapmod::Project;
use crate::pipeline::Document;

/// The project of a user who is in none, within the working folder. The page lets them choose a better id.
const FIRST_FOLDER: &str = "my-mod";
const FIRST_ID: &str = "me.my-mod";

pub struct Bench {
    subject: Subject,
    /// By name, once they have been asked for.
    animals: BTreeMap<String, Animal>,
    pub(super) pool: Arc<ThreadPool>,
}

enum Subject {
    Mod(Mod),
    Pipeline(PathBuf),
}

impl Bench {
    /// Also gives the name of the animal that `input` stands for, if it is no project.
    pub fn open(input: Option<&Path>, pool: ThreadPool) -> Result<(Self, Option<String>)> {
        let (subject, name) = match input.map(absolute).transpose()? {
            None => (Subject::Mod(Mod::new(&usual_project()?)), None),
            Some(path) if Project::is_at(&path) => (Subject::Mod(Mod::new(&Project::open(&path)?)), None),
            Some(path) if is_pipeline(&path) => of_pipeline(path)?,
            Some(download) => {
                // A mistyped path must not leave a project behind.
                Job::open(&download, &Options::default())?;
                let project = Mod::new(&usual_project()?);
                let name = pool.install(|| project.add(&download))?;
                (Subject::Mod(project), Some(name))
            }
        };
        let mut animals = BTreeMap::new();
        if let (Subject::Pipeline(path), Some(name)) = (&subject, &name) {
            let single = Single { input: path.clone(), options: Options::default(), output: None, is_watched: false };
            animals.insert(name.clone(), Animal::new(single));
        }
        Ok((Self { subject, animals, pool: Arc::new(pool) }, name))
    }

    /// Where changes are saved.
    pub fn place(&self) -> &Path {
        match &self.subject {
            Subject::Mod(project) => &project.folder,
            Subject::Pipeline(path) => path,
        }
    }

    pub(super) fn project(&mut self) -> Result<&mut Mod> {
        match &mut self.subject {
            Subject::Mod(project) => Ok(project),
            Subject::Pipeline(path) => {
                let remedy = "to make a mod, run `foxconv edit` without a pipeline";
                Err(Error::new("this pipeline belongs to no mod", remedy).in_file(path.display()))
            }
        }
    }

    /// `name` comes from an address, so it is only compared with those that the project lists.
    pub(super) fn animal(&mut self, name: &str) -> Result<&mut Animal> {
        let unknown = || Error::new(format!("there is no animal called `{name}`"), "go back to the list of animals");
        let (vacancy, project) = match (self.animals.entry(name.into()), &self.subject) {
            (Entry::Occupied(known), _) => return Ok(known.into_mut()),
            (Entry::Vacant(vacancy), Subject::Mod(project)) => (vacancy, project.open()?),
            (Entry::Vacant(_), Subject::Pipeline(_)) => return Err(unknown()),
        };
        let listed = project.animals().into_iter().find(|listed| listed.name == name).ok_or_else(unknown)?;
        let options = Options { name: Some(listed.name), ..Options::default() };
        let single = Single { input: listed.pipeline, options, output: Some(listed.payload), is_watched: false };
        Ok(vacancy.insert(Animal::new(single)))
    }
}

/// The one that the user is in, or else the first.
fn usual_project() -> Result<Project> {
    let first = absolute(FIRST_FOLDER.as_ref())?;
    // From the working folder, and not from `..`, so that the page can show the path.
    match first.ancestors().skip(1).chain([first.as_path()]).find(|folder| Project::is_at(folder)) {
        Some(folder) => Project::open(folder),
        None => Ok(Project::create(&first, FIRST_ID)?.0),
    }
}

/// One that a project lists is opened within that.
fn of_pipeline(path: PathBuf) -> Result<(Subject, Option<String>)> {
    Document::read(&path)?;
    let real = path.canonicalize().ok();
    if let Some(project) = path.ancestors().nth(2).and_then(|folder| Project::open(folder).ok())
        && let Some(listed) = project.animals().into_iter().find(|listed| listed.pipeline.canonicalize().ok() == real)
    {
        return Ok((Subject::Mod(Mod::new(&project)), Some(listed.name)));
    }
    let name = likely_name(&path, &Options::default());
    Ok((Subject::Pipeline(path), Some(name)))
}

fn absolute(path: &Path) -> Result<PathBuf> {
    std::path::absolute(path).map_err(|error| Error::io(path, "open it", &error))
}
