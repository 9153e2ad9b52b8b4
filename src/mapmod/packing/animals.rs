//! Which animals a project will hold: the given ones, and those from before that are to stay.

use std::collections::BTreeSet;

use super::given::Given;
use super::{Change, Draft, Packed, credits};
use crate::diagnostics::{Error, Result};
use crate::mapmod::json::pretty;
use crate::mapmod::roster::{self, Animal, Roster};
use crate::mapmod::{Contents, MOST_ANIMALS, manifest};
use crate::payload::stored::{digest_if_present, read_if_present};
use crate::payload::{Payload, check, digest, names};

/// Snow in shadow. The game shapes a print from the paw's sole and takes only a colour from the texture.
const PAWPRINT_COLOUR: [u8; 3] = [168, 182, 204];

impl Draft<'_> {
    /// Adds or replaces the given animals. Unless it is to `prune`, an earlier one stays as long as its folder does.
    pub(super) fn update_animals(&mut self, given: Vec<Given>, prune: bool) -> Result<()> {
        let earlier = self.earlier_animals()?;
        let given_names = BTreeSet::from_iter(given.iter().map(|given| given.animal.name.clone()));
        let mut animals = Vec::new();
        for mut given in given {
            let name = given.animal.name.clone();
            let is_known = earlier.iter().any(|old| old.name == name);
            self.inputs.add(given.sources.iter().cloned());
            self.report.warnings.extend(given.warnings.iter().cloned());
            if let Some(folder) = self.place_to_drop_in(&given, is_known)? {
                self.drop_in(&given, &folder)?;
                self.credit(&given);
                continue;
            }
            given.prepare(&self.request.keys_of(&name), &self.scripts)?;
            self.credit(&given);
            let Given { mut animal, payload, files, .. } = given;
            self.fresh.extend(files);
            self.ground_bare_model(&mut animal, payload);
            animals.push(animal);
        }
        if prune {
            self.forget_unwritten_files(&given_names, &earlier);
        }
        let before = earlier.clone();
        for old in earlier {
            let name = old.name.clone();
            if given_names.contains(&name) {
                self.stale.extend(old.with_own_files().files().into_iter().cloned());
            } else if !prune && self.has(&roster::folder_of(&name)) {
                animals.push(self.keep(old)?);
            } else {
                self.stale.extend(old.with_own_files().files().into_iter().cloned());
                self.remove(&name, if prune { self.why_pruned() } else { "whose folder is gone" });
            }
        }
        let mut roster = Roster::new(manifest::release(&self.manifest)[0], animals);
        self.enrol(&mut roster)?;
        for animal in &roster.animals {
            let old = before.iter().find(|old| old.name == animal.name);
            let change = match old {
                None => Change::Added,
                Some(_) if !given_names.contains(&animal.name) => Change::Kept,
                Some(old) if self.is_unchanged(animal, old) => Change::Unchanged,
                Some(_) => Change::Updated,
            };
            let left_out = animal.repertoire.left_out.clone();
            self.report.animals.push(Packed { name: animal.name.clone(), change, bytes: 0, left_out });
        }
        Ok(())
    }

    fn is_unchanged(&self, animal: &Animal, old: &Animal) -> bool {
        let is_as_before =
            |path: &String| self.fresh.get(path).is_none_or(|bytes| self.ledger.vouches_for(path, bytes));
        pretty(animal) == pretty(old) && animal.files().into_iter().all(is_as_before)
    }

    fn why_pruned(&self) -> &'static str {
        if self.request.project.is_some() { "which foxconv.toml does not list" } else { "which was not given" }
    }

    fn earlier_animals(&self) -> Result<Vec<Animal>> {
        let path = self.folder.join(roster::FILE);
        let roster = read_if_present(&path)?.map(|bytes| Roster::parse(&bytes)).transpose();
        Ok(roster.map_err(|error| error.in_file(path.display()))?.map(|roster| roster.animals).unwrap_or_default())
    }

    fn credit(&mut self, given: &Given) {
        let name = &given.animal.name;
        if self.credits.set(name, given.credits(), self.ledger.credits.get(name).map(String::as_str)) {
            self.report.changes.push(format!("kept what you wrote of {name} in {}", credits::FILE));
        }
        self.ledger.credits.extend(given.credits().map(|text| (name.clone(), text.into())));
    }

    fn remove(&mut self, name: &str, why: &str) {
        self.report.changes.push(format!("removed {name}, {why}"));
        self.credits.remove(name, self.ledger.credits.remove(name).as_deref());
    }

    /// In a checkout without the generated files, the manifest and the credits are all that tell of the last animals.
    fn forget_unwritten_files(&mut self, given: &BTreeSet<String>, earlier: &[Animal]) {
        let listed = Vec::from_iter(manifest::strings(&self.manifest["files"]));
        let mut gone = BTreeSet::new();
        for path in listed.iter().filter(|path| !self.folder.join(path).exists()) {
            let Some(name) = roster::owner_of(path) else { continue };
            let has_model = listed.contains(&roster::own_file(name, names::MODEL).as_str());
            if has_model || given.contains(name) || self.credits.has(name) {
                self.stale.insert(path.to_string());
                gone.insert(name.to_string());
            }
        }
        for name in gone.difference(given).filter(|name| earlier.iter().all(|old| old.name != **name)) {
            self.remove(name, self.why_pruned());
        }
    }

    /// An animal from an earlier `pack`, with its own files again, and described if the list does not say enough.
    fn keep(&mut self, old: Animal) -> Result<Animal> {
        let mut animal = old.clone().with_own_files();
        // A project that was unzipped from its package has a shared file only once.
        for (shared, own) in old.geometry().zip(animal.geometry()).filter(|(shared, own)| shared != own) {
            if !self.has(own) {
                self.fresh.extend(read_if_present(&self.folder.join(shared))?.map(|bytes| (own.clone(), bytes)));
            }
        }
        if let Some(clip) = animal.repertoire.left_out.iter().find(|clip| self.scripts.modder_names(clip)) {
            let name = &animal.name;
            let warning = format!(
                "your scripts name the clip `{clip}`, which `{name}` was packed without; give its payload again"
            );
            self.report.warnings.push(warning);
        }
        if animal.is_described() {
            return Ok(animal);
        }
        let mut files = Contents::new();
        for path in animal.files() {
            files.extend(read_if_present(&self.folder.join(path))?.map(|bytes| (path.clone(), bytes)));
        }
        // The check of the contents reports files that are missing or damaged.
        if let Some(payload) = animal.stored(&files).decode().ok().filter(|payload| check::refusals(payload).is_empty())
        {
            animal.describe_afresh(&payload)?;
            self.ground_bare_model(&mut animal, payload);
        }
        Ok(animal)
    }

    /// Whether the scripts take this animal's files from the roster, and so will follow any change to them.
    fn is_loaded_by_roster(&self, name: &str) -> bool {
        self.reads_roster() && !self.scripts.mentions(&roster::folder_of(name))
    }

    pub(super) fn reads_roster(&self) -> bool {
        self.scripts.mentions(roster::FILE_NAME)
    }

    fn ground_bare_model(&mut self, animal: &mut Animal, payload: Payload) {
        if !payload.coats.is_empty() {
            return;
        }
        let filled = self.is_loaded_by_roster(&animal.name).then(|| animal.fill_for_snow(payload.skan)).flatten();
        match filled {
            Some(model) => drop(self.fresh.insert(animal.model.clone(), model)),
            None => self.report.warnings.push(format!(
                "`{}` has no snow coats, so the game will lift it by the snow's depth; convert it with coats",
                animal.name
            )),
        }
    }

    /// Points each model and rig at the first that has the same bytes. The game then loads it once, and it is packed
    /// once. The project keeps every copy, so that any animal can be removed or updated alone.
    fn share_geometry(&mut self, roster: &mut Roster) -> Result<()> {
        let mut seen: Vec<(String, &str, String)> = Vec::new();
        for animal in &mut roster.animals {
            let (name, may_share) = (animal.name.clone(), self.is_loaded_by_roster(&animal.name));
            for (suffix, path) in animal.geometry_mut() {
                let hash = match self.fresh.get(path) {
                    Some(bytes) => Some(digest(bytes)),
                    None => digest_if_present(&self.folder.join(&*path))?,
                };
                let Some(hash) = hash else { continue };
                match seen.iter().find(|(other, kind, _)| *other == hash && *kind == suffix).filter(|_| may_share) {
                    Some((.., first)) => {
                        if suffix == names::MODEL {
                            self.report.changes.push(format!("{name} shares {first}"));
                        }
                        self.spare.insert(std::mem::replace(path, first.clone()));
                    }
                    None => seen.push((hash, suffix, path.clone())),
                }
            }
        }
        Ok(())
    }

    /// Adds the files that the animals have in common.
    fn enrol(&mut self, roster: &mut Roster) -> Result<()> {
        let own_models = self.own_models();
        let with_credits = own_models.iter().map(|model| &model.name).filter(|name| self.credits.has(name));
        let names = roster.animals.iter().map(|animal| &animal.name).chain(with_credits);
        self.report.warnings.extend(names.filter_map(|name| self.credits.warning(name)));
        self.fresh.insert(credits::FILE.into(), self.credits.text().into_bytes());
        let count = roster.animals.len();
        if count == 0 && (own_models.is_empty() || self.reads_roster()) {
            return Err(Error::new("the mod has no animal", "give a payload folder").in_file(self.folder.display()));
        } else if count == 0 {
            self.stale.insert(roster::FILE.into());
            return Ok(());
        } else if count > MOST_ANIMALS.into() {
            let warning = format!("a map can show only {MOST_ANIMALS} animals, and the mod has {count} kinds");
            self.report.warnings.push(warning);
        }
        self.share_geometry(roster)?;
        roster::form_herds(&mut roster.animals, |name| self.request.keys_of(name));
        self.assets.extend(roster.animals.iter().flat_map(Animal::files).cloned());
        self.stale.retain(|path| !self.assets.contains(path) && !self.spare.contains(path));
        if !self.has(roster::PAWPRINT) {
            let mut png = std::io::Cursor::new(Vec::new());
            let picture = image::RgbImage::from_pixel(8, 8, PAWPRINT_COLOUR.into());
            picture.write_to(&mut png, image::ImageFormat::Png).expect("writing to memory");
            self.fresh.insert(roster::PAWPRINT.into(), png.into_inner());
        }
        self.assets.extend([roster::FILE, roster::PAWPRINT].map(String::from));
        self.fresh.insert(roster::FILE.into(), pretty(roster).into_bytes());
        Ok(())
    }
}
