//! A payload that `pack` was given.

use std::path::{Path, PathBuf};

use crate::diagnostics::{Error, Result};
use crate::mapmod::roster::Animal;
use crate::mapmod::{Contents, manifest};
use crate::payload::stored::Stored;
use crate::payload::{CONVERT_AGAIN, Payload, check};

pub struct Given {
    pub path: PathBuf,
    pub payload: Payload,
    pub animal: Animal,
    /// What the game reads, as it is, by its path in the animal's folder of the mod.
    pub files: Contents,
    /// Every file that was read.
    pub sources: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Given {
    /// In the order of their names.
    pub fn read_all(paths: &[PathBuf]) -> Result<Vec<Self>> {
        let mut all = Vec::<Self>::new();
        for path in paths {
            let given = Self::read(path).map_err(|error| error.in_file(path.display()))?;
            let name = &given.animal.name;
            if all.iter().any(|other| other.animal.name.eq_ignore_ascii_case(name)) {
                let remedy = "give each payload once, or convert one of them again with another --name";
                return Err(Error::new(format!("a second animal called `{name}`"), remedy).in_file(path.display()));
            }
            all.push(given);
        }
        all.sort_by(|a, b| a.animal.name.cmp(&b.animal.name));
        Ok(all)
    }

    fn read(path: &Path) -> Result<Self> {
        let mut stored = Stored::read(path)?;
        let home = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let mixed = stored.mixed_files(home);
        if !mixed.is_empty() {
            return Err(Error::new("the payload is mixed from two runs", CONVERT_AGAIN).with_details(mixed));
        }
        let sources = stored.files.keys().map(|file| home.join(file)).collect();
        let payload = stored.decode()?;
        let animal = Animal::of(&payload);
        if let Some(fault) = animal.files().into_iter().find_map(|file| Some((file, manifest::path_fault(file)?))) {
            return Err(Error::new(format!("`{}` {}", fault.0, fault.1), "convert it again with another --name"));
        }
        let as_stored = check::stored_faults(&stored);
        let take = |file: &String| Some((file.clone(), stored.files.remove(animal.file_name(file)?)?));
        let files = animal.files().into_iter().filter_map(take).collect();
        // A repainted texture no longer matches the build record, but the game has nothing against it.
        let faults = if as_stored.is_empty() { Vec::new() } else { animal.faults(&files) };
        if !faults.is_empty() {
            let remedy = "convert the animal again, or undo the edit";
            return Err(Error::new("the payload breaks the game's rules", remedy).with_details(faults));
        }
        let warnings = as_stored.iter().map(|line| format!("{}: {line}", path.display())).collect();
        Ok(Self { path: path.into(), payload, animal, files, sources, warnings })
    }

    pub fn credits(&self) -> Option<&str> {
        self.payload.credits.as_deref().filter(|text| !text.trim().is_empty())
    }
}
