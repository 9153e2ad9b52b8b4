//! Starting a project.

use std::fs;
use std::path::{Path, PathBuf};

use super::{ANIMALS, Project, quoted};
use crate::diagnostics::{Error, Result};
use crate::mapmod::{is_project, keys, manifest};
use crate::output::write_file;

const EXTRAS: [(&str, &str); 3] = [
    (".github/workflows/mod.yml", include_str!("templates/mod.yml")),
    (".gitignore", include_str!("templates/gitignore")),
    (".gitattributes", include_str!("templates/gitattributes")),
];

impl Project {
    /// Also gives the files that were there already, and so were not written.
    pub fn create(folder: &Path, id: &str) -> Result<(Self, Vec<PathBuf>)> {
        let refuse = |cause: &str, remedy: &str| Err(Error::new(cause, remedy).in_file(folder.display()));
        if folder.is_file() {
            return refuse("it is a file", "give a folder for the project");
        } else if folder.join(keys::FILE).exists() {
            return refuse("it is a project already", "use `foxconv add` there, or give another folder");
        } else if is_project(folder) {
            let remedy = "go on using `foxconv pack` for it; or give a new folder, and add the downloads there";
            return refuse("it holds a mod already, whose animals a build would remove", remedy);
        }
        let animals = folder.join(ANIMALS);
        fs::create_dir_all(&animals).map_err(|error| Error::io(&animals, "create it", &error))?;
        let mut kept = Vec::new();
        for (file, text) in EXTRAS {
            let path = folder.join(file);
            if path.exists() { kept.push(path) } else { write_file(&path, text.as_bytes())? }
        }
        write_file(&folder.join(keys::FILE), first_text(id).as_bytes())?;
        Ok((Self::open(folder)?, kept))
    }
}

fn first_text(id: &str) -> String {
    let metadata = &manifest::starter(id)["metadata"];
    let [name, version, description, author] =
        [&metadata["name"], &metadata["version"], &metadata["description"], &metadata["authors"][0]]
            .map(|text| quoted(text.as_str().unwrap_or_default()));
    format!(
        include_str!("templates/foxconv.toml"),
        id = quoted(id),
        name = name,
        version = version,
        description = description,
        author = author
    )
}
