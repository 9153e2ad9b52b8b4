//! A mod as one project: `foxconv.toml`, and a pipeline in `animals` for each animal that it lists.

mod add;
mod build;
mod new;

use std::path::{Path, PathBuf};

use super::keys::{self, ModKeys, ProjectKeys};
use crate::diagnostics::{Error, Result};
use crate::pipeline::Document;
pub use add::Addition;
pub use build::Building;

const ANIMALS: &str = "animals";
const PAYLOADS: &str = "out";
/// Within `PAYLOADS`. No animal has such a name.
const INBOX: &str = "_inbox";

pub struct Project {
    /// Empty for the working folder.
    folder: PathBuf,
    document: Document,
    keys: ProjectKeys,
}

/// An animal that the project lists.
pub struct Listed {
    pub name: String,
    pub pipeline: PathBuf,
    /// The folder that a build converts it into.
    pub payload: PathBuf,
}

impl Project {
    /// `path` is the project's folder, or its `foxconv.toml`.
    pub fn open(path: &Path) -> Result<Self> {
        let file = if path.is_file() { path.to_owned() } else { path.join(keys::FILE) };
        if !file.is_file() {
            return Err(no_project().in_file(path.display()));
        }
        Self::parse(Document::read(&file)?)
    }

    /// Whether `path` is a project's folder, or its `foxconv.toml`.
    pub fn is_at(path: &Path) -> bool {
        path.join(keys::FILE).is_file() || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(keys::FILE))
    }

    /// The one in the working folder, or else in the nearest folder above it.
    pub fn nearest() -> Result<Self> {
        Self::open(&Self::nearest_folder().ok_or_else(no_project)?)
    }

    pub fn nearest_folder() -> Option<PathBuf> {
        let levels = std::env::current_dir().ok()?.ancestors().position(|folder| folder.join(keys::FILE).is_file())?;
        Some(PathBuf::from_iter(std::iter::repeat_n("..", levels)))
    }

    pub fn parse(document: Document) -> Result<Self> {
        let keys: ProjectKeys = document.parse_as(keys::MANUAL)?;
        keys.check().map_err(|error| document.locate(error))?;
        let folder = document.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).to_owned();
        Ok(Self { folder, document, keys })
    }

    /// As a command takes it.
    pub fn folder(&self) -> &Path {
        if self.folder.as_os_str().is_empty() { Path::new(".") } else { &self.folder }
    }

    /// Its `foxconv.toml`.
    pub fn file(&self) -> PathBuf {
        self.document.path.clone().unwrap_or_default()
    }

    /// Where a download may wait to be added. Unlike the rest of the project, it is no place to stay.
    pub fn inbox(&self) -> PathBuf {
        self.folder.join(PAYLOADS).join(INBOX)
    }

    pub fn about(&self) -> &ModKeys {
        &self.keys.about
    }

    /// In the order of the file.
    pub fn animals(&self) -> Vec<Listed> {
        let payloads = self.folder.join(PAYLOADS);
        let listed =
            |name: &String| Listed { name: name.clone(), pipeline: self.pipeline(name), payload: payloads.join(name) };
        self.keys.animals.keys().map(listed).collect()
    }

    fn pipeline(&self, name: &str) -> PathBuf {
        self.folder.join(ANIMALS).join(format!("{name}.toml"))
    }
}

fn no_project() -> Error {
    let remedy = "go into your project's folder, or start one: foxconv new wolves --id you.wolves";
    Error::new(format!("there is no {} here", keys::FILE), remedy)
}

/// A TOML string that is safe to show.
fn quoted(text: &str) -> String {
    crate::diagnostics::escaped(&serde_json::Value::from(text).to_string())
}
