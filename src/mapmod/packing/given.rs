//! A payload that `pack` was given.

use std::path::{Path, PathBuf};

use super::scripts::Scripts;
use crate::diagnostics::{Error, Result};
use crate::mapmod::keys::AnimalKeys;
use crate::mapmod::roster::{self, Animal, Life, Repertoire};
use crate::mapmod::{Contents, light, manifest};
use crate::payload::stored::Stored;
use crate::payload::{CONVERT_AGAIN, Payload, check, names};
use crate::texture::repainted;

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
        let mut payload = stored.decode()?;
        let animal = Animal::of(&payload);
        if let Some(fault) = animal.files().into_iter().find_map(|file| Some((file, manifest::path_fault(file)?))) {
            return Err(Error::new(format!("`{}` {}", fault.0, fault.1), "convert it again with another --name"));
        }
        let as_stored = check::stored_faults(&stored);
        let renewed = repainted::renew_coats(&mut payload);
        stored.files.extend(payload.coats.iter().map(|coat| (coat.name.clone(), coat.bytes.clone())));
        let take = |file: &String| Some((file.clone(), stored.files.remove(animal.file_name(file)?)?));
        let files = animal.files().into_iter().filter_map(take).collect();
        // A repainted texture no longer matches the build record, but the game has nothing against it.
        let faults = if as_stored.is_empty() { Vec::new() } else { animal.faults(&files) };
        if !faults.is_empty() {
            let remedy = "convert the animal again, or undo the edit";
            return Err(Error::new("the payload breaks the game's rules", remedy).with_details(faults));
        }
        let warnings = as_stored.iter().chain(&renewed).map(|line| format!("{}: {line}", path.display())).collect();
        Ok(Self { path: path.into(), payload, animal, files, sources, warnings })
    }

    /// Decides how the animal lives and what it plays, and takes out what the package can do without.
    pub fn prepare(&mut self, keys: &AnimalKeys, scripts: &Scripts) -> Result<()> {
        let life = Life::of(roster::species_of(&self.payload).as_ref(), keys);
        let mut repertoire = Repertoire::of(&self.payload, keys, &life)?;
        // A script that names the animal's folder may count on any file in it.
        let is_exact = keys.exact || scripts.mentions(&roster::folder_of(&self.animal.name));
        if !is_exact && !light::is_the_scripts_fox(&self.payload) {
            if scripts.is_todays_starter {
                repertoire.narrow(&self.payload, &life, |purpose| scripts.modder_names(purpose));
                let left_out =
                    light::keep_clips(&mut self.payload, |clip| repertoire.has(clip) || scripts.modder_names(clip));
                repertoire.left_out = left_out;
            }
            light::compress(&mut self.payload)?;
            self.take_lighter_files();
        }
        self.animal.describe(&self.payload, life, repertoire);
        Ok(())
    }

    fn take_lighter_files(&mut self) {
        let Payload { name, skan, ground, coats, .. } = &self.payload;
        self.files.insert(roster::own_file(name, names::MODEL), skan.to_bytes());
        self.files.extend(ground.as_ref().map(|rig| (roster::own_file(name, names::GROUND_RIG), rig.to_json())));
        self.files.extend(coats.iter().map(|coat| (roster::folder_of(name) + &coat.name, coat.bytes.clone())));
        self.animal = Animal::of(&self.payload);
        let needed = self.animal.files();
        self.files.retain(|path, _| needed.contains(path));
    }

    pub fn credits(&self) -> Option<&str> {
        self.payload.credits.as_deref().filter(|text| !text.trim().is_empty())
    }
}
