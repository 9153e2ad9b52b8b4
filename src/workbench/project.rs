//! The mod on the bench. Its `foxconv.toml` is read afresh each time, since a text editor may change it.

use std::path::{Path, PathBuf};

use rayon::ThreadPool;
use serde::Serialize;

use super::edited::{EditedFile, FileState, Request};
use crate::batch::Handling;
use crate::diagnostics::{Error, Result};
use crate::job::Options;
use crate::mapmod::{Addition, Building, Project};

pub struct Mod {
    pub folder: PathBuf,
    pub inbox: PathBuf,
    file: EditedFile,
    /// The last that was built here.
    package: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct ModState {
    file: FileState,
    folder: String,
    /// Whether it was ever built, so that maps and saves may know its id.
    is_built: bool,
    error: Option<String>,
}

#[derive(Serialize)]
pub struct Built {
    package: String,
    bytes: usize,
    remarks: Vec<String>,
}

impl Mod {
    pub fn new(project: &Project) -> Self {
        let file = EditedFile::new(project.file());
        Self { folder: project.folder().into(), inbox: project.inbox(), file, package: None }
    }

    pub fn open(&self) -> Result<Project> {
        Project::parse(self.file.read()?)
    }

    pub fn state(&self) -> ModState {
        ModState {
            file: self.file.state(),
            folder: self.folder.display().to_string(),
            is_built: crate::mapmod::is_project(&self.folder),
            error: self.open().err().map(|error| error.to_string()),
        }
    }

    pub fn change(&mut self, request: &Request) -> Result<()> {
        self.file.change(request, |_, after| Project::parse(after.clone()).map(drop))
    }

    /// Gives the animal's name.
    pub fn add(&self, download: &Path) -> Result<String> {
        let mut project = self.open()?;
        let options = Options { name: Some(project.free_name(download)?), ..Options::default() };
        Ok(project.add(&Addition { input: download, options, is_lender: false })?.name)
    }

    pub fn build(&mut self, pool: &ThreadPool) -> Result<Built> {
        let mut moved = Vec::new();
        let building = Building { handling: Handling::default(), pool, progress: &|_, _| () };
        let built = self.open()?.build(&building, &mut moved)?;
        let report = built.package?;
        moved.extend(built.conversions.into_iter().flat_map(|outcome| outcome.set_aside));
        let remarks = report.warnings.into_iter().chain(moved.iter().map(ToString::to_string)).collect();
        let package = self.package.insert(report.package).display().to_string();
        Ok(Built { package, bytes: report.package_bytes, remarks })
    }

    /// The page that replays a day with the package's scripts.
    pub fn day(&self) -> Result<String> {
        Ok(self.open()?.rehearse(self.package()?, &mut Vec::new())?.0.page())
    }

    /// Opens the package's folder in the system's file manager.
    pub fn reveal(&self) -> Result<()> {
        let folder = self.package()?.parent().unwrap_or(&self.folder);
        open::that_detached(folder).map_err(|error| {
            Error::new(format!("cannot show it: {error}"), "open that folder yourself").in_file(folder.display())
        })
    }

    fn package(&self) -> Result<&Path> {
        self.package.as_deref().ok_or_else(|| Error::new("there is no package yet", "build the mod first"))
    }
}
