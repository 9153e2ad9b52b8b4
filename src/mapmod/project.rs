//! Creates or updates a mod project, and packages it. Nothing is written until all of it has passed the check.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::credits::{self, Credits};
use super::json::{self, pretty};
use super::ledger::Ledger;
use super::roster::{self, Animal, Roster};
use super::save::save;
use super::{Contents, MOST_ANIMALS, manifest, package};
use crate::diagnostics::{Error, Result};
use crate::output::{Inputs, SetAside};
use crate::payload::stored::{Stored, file_names, read_if_present};
use crate::payload::{CONVERT_AGAIN, check, names};

const BIN: &str = "bin";
const STARTER_SCRIPT: &str = include_str!("main.lua");
/// Snow in shadow. The game shapes a print from the paw's sole and takes only a colour from the texture.
const PAWPRINT_COLOUR: [u8; 3] = [168, 182, 204];

pub struct Request<'a> {
    pub folder: &'a Path,
    pub payloads: &'a [PathBuf],
    /// A new project needs one.
    pub id: Option<&'a str>,
    /// Keys to set in the manifest's `metadata`.
    pub metadata: Vec<(&'static str, Value)>,
    pub download_url: Option<&'a str>,
}

#[derive(Default)]
pub struct Report {
    /// What happened to each animal and script.
    pub changes: Vec<String>,
    pub warnings: Vec<String>,
    pub package: PathBuf,
    pub package_bytes: usize,
    pub catalogue_entry: PathBuf,
}

pub fn is_project(folder: &Path) -> bool {
    folder.join(manifest::FILE).exists()
}

/// Files that were in the way are added to `moved`.
pub fn pack(request: &Request, moved: &mut Vec<SetAside>) -> Result<Report> {
    let mut project = Project::open(request)?;
    project.update_animals(request.payloads)?;
    project.update_scripts()?;
    project.update_lists();
    let contents = project.checked_contents()?;
    let package = package::zip(&contents).map_err(|error| error.in_file(request.folder.display()))?;

    let Project { folder, manifest, mut fresh, stale, inputs, ledger, report, .. } = project;
    let release = manifest::release(&manifest).join("-");
    let [package_file, entry_file] = [".skieomod", ".catalogue.json"].map(|suffix| release.clone() + suffix);
    let report = Report {
        package: folder.join(BIN).join(&package_file),
        package_bytes: package.len(),
        catalogue_entry: folder.join(BIN).join(&entry_file),
        ..report
    };
    let entry = package::catalogue_entry(&manifest, &contents, &package, request.download_url);
    fresh.insert(manifest::FILE.into(), pretty(&manifest).into_bytes());
    fresh.insert(format!("{BIN}/{entry_file}"), pretty(&entry).into_bytes());
    fresh.insert(format!("{BIN}/{package_file}"), package);
    save(folder, &fresh, &stale, &inputs, ledger, moved)?;
    Ok(report)
}

/// A project as it will be.
struct Project<'a> {
    folder: &'a Path,
    manifest: Value,
    /// The files to write. Every other file is packaged as it is on disk.
    fresh: Contents,
    /// The files that scripts must be able to read.
    assets: BTreeSet<String>,
    /// Files of an earlier `pack` that no animal needs now.
    stale: BTreeSet<String>,
    inputs: Inputs,
    ledger: Ledger,
    report: Report,
}

impl<'a> Project<'a> {
    fn open(request: &Request<'a>) -> Result<Self> {
        let Request { folder, id, .. } = *request;
        if folder.is_file() {
            return Err(Error::new("it is a file", "give a folder for the project").in_file(folder.display()));
        }
        let path = folder.join(manifest::FILE);
        let mut manifest = match id {
            Some(id) if !is_project(folder) => manifest::starter(id),
            _ => json::read(&path)?,
        };
        if let Some((id, own)) = id.zip(manifest["id"].as_str()).filter(|(id, own)| id != own) {
            let remedy = "give another folder for a new mod; to rename this one, change `id` in the file";
            return Err(Error::new(format!("this is the mod `{own}`, not `{id}`"), remedy).in_file(path.display()));
        }
        if let Some(metadata) = manifest.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata.extend(request.metadata.iter().map(|(key, value)| (key.to_string(), value.clone())));
        }
        let (fresh, assets, stale, inputs, report) = Default::default();
        Ok(Self { folder, manifest, fresh, assets, stale, inputs, ledger: Ledger::read(folder), report })
    }

    fn has(&self, path: &str) -> bool {
        self.folder.join(path).exists()
    }

    /// Adds or replaces the given animals. An earlier one stays for as long as its folder does.
    fn update_animals(&mut self, payloads: &[PathBuf]) -> Result<()> {
        let (roster_path, credits_path) = (self.folder.join(roster::FILE), self.folder.join(credits::FILE));
        let earlier = read_if_present(&roster_path)?.map(|bytes| Roster::parse(&bytes)).transpose();
        let earlier = earlier.map_err(|error| error.in_file(roster_path.display()))?;
        let earlier = earlier.map(|roster| roster.animals).unwrap_or_default();
        let old_credits = self.has(credits::FILE).then(|| json::read_text(&credits_path)).transpose()?;
        let mut credits = Credits::new(old_credits.as_deref());

        let mut given = Vec::new();
        for path in payloads {
            let (animal, text) = self.take_payload(path).map_err(|error| error.in_file(path.display()))?;
            given.push((animal, text));
        }
        given.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
        let mut animals = Vec::new();
        for (animal, text) in given {
            let verb = if earlier.iter().any(|old| old.name == animal.name) { "updated" } else { "added" };
            self.report.changes.push(format!("{verb} {}", animal.name));
            let last = self.ledger.credits.get(&animal.name).map(String::as_str);
            if credits.set(&animal.name, text.as_deref(), last) {
                self.report.changes.push(format!("kept what you wrote of {} in {}", animal.name, credits::FILE));
            }
            self.ledger.credits.extend(text.map(|text| (animal.name.clone(), text)));
            animals.push(animal);
        }
        for old in earlier {
            self.stale.extend(old.files().into_iter().cloned());
            if animals.iter().any(|animal| animal.name == old.name) {
                continue;
            } else if self.has(&roster::folder_of(&old.name)) {
                self.report.changes.push(format!("kept {}", old.name));
                animals.push(old);
            } else {
                self.report.changes.push(format!("removed {}, whose folder is gone", old.name));
                credits.remove(&old.name);
                self.ledger.credits.remove(&old.name);
            }
        }
        self.enrol(Roster::new(animals), &credits)
    }

    /// The animal and its credits. Its files are copied as they are.
    fn take_payload(&mut self, path: &Path) -> Result<(Animal, Option<String>)> {
        let mut stored = Stored::read(path)?;
        let home = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        let mixed = stored.mixed_files(home);
        if !mixed.is_empty() {
            return Err(Error::new("the payload is mixed from two runs", CONVERT_AGAIN).with_details(mixed));
        }
        self.inputs.add(stored.files.keys().map(|file| home.join(file)));
        let payload = stored.decode()?;
        let animal = Animal::of(&payload);
        if let Some(fault) = animal.files().into_iter().find_map(|file| Some((file, manifest::path_fault(file)?))) {
            return Err(Error::new(format!("`{}` {}", fault.0, fault.1), "convert it again with another --name"));
        }
        if self.fresh.keys().any(|file| file.eq_ignore_ascii_case(&animal.model)) {
            let remedy = "give each payload once, or convert one of them again with another --name";
            return Err(Error::new(format!("a second animal called `{}`", animal.name), remedy));
        }
        let as_stored = check::stored_faults(&stored);
        let take = |file: &String| Some((file.clone(), stored.files.remove(animal.file_name(file)?)?));
        self.fresh.extend(animal.files().into_iter().filter_map(take));
        // A repainted texture no longer matches the build record, but the game has nothing against it.
        if !as_stored.is_empty() {
            let faults = animal.faults(&self.fresh);
            if !faults.is_empty() {
                let remedy = "convert the animal again, or undo the edit";
                return Err(Error::new("the payload breaks the game's rules", remedy).with_details(faults));
            }
            self.report.warnings.extend(as_stored.iter().map(|line| format!("{}: {line}", path.display())));
        }
        Ok((animal, payload.credits.filter(|text| !text.trim().is_empty())))
    }

    /// Adds the files that the animals share.
    fn enrol(&mut self, roster: Roster, credits: &Credits) -> Result<()> {
        let count = roster.animals.len();
        if count == 0 {
            return Err(Error::new("the mod has no animal", "give a payload folder").in_file(self.folder.display()));
        } else if count > MOST_ANIMALS.into() {
            self.report
                .warnings
                .push(format!("the starter script shows only the first {MOST_ANIMALS} of {count} kinds"));
        }
        for animal in &roster.animals {
            self.assets.extend(animal.files().into_iter().cloned());
            if credits.lacks(&animal.name) {
                let warning =
                    format!("`{}` has no credits; write them in {} before you share it", animal.name, credits::FILE);
                self.report.warnings.push(warning);
            } else if let Some(unknown) = credits.unknown(&animal.name) {
                let advice = format!("complete them in {} before you share it", credits::FILE);
                self.report.warnings.push(format!("the credits of `{}` lack its {unknown}; {advice}", animal.name));
            }
        }
        self.stale.retain(|path| !self.assets.contains(path));
        if !self.has(roster::PAWPRINT) {
            let mut png = std::io::Cursor::new(Vec::new());
            let picture = image::RgbImage::from_pixel(8, 8, PAWPRINT_COLOUR.into());
            picture.write_to(&mut png, image::ImageFormat::Png).expect("writing to memory");
            self.fresh.insert(roster::PAWPRINT.into(), png.into_inner());
        }
        self.assets.extend([roster::FILE, roster::PAWPRINT].map(String::from));
        self.fresh.insert(roster::FILE.into(), pretty(&roster).into_bytes());
        self.fresh.insert(credits::FILE.into(), credits.text().into_bytes());
        Ok(())
    }

    /// Supplies the entry script if there is none, and declares the modules beside it.
    fn update_scripts(&mut self) -> Result<()> {
        // The check of the manifest reports a bad entry.
        let entry = self.manifest["script"]["entry"].as_str().filter(|entry| manifest::path_fault(entry).is_none());
        let Some(entry) = entry.map(String::from) else { return Ok(()) };
        match read_if_present(&self.folder.join(&entry))? {
            None => {
                self.fresh.insert(entry.clone(), STARTER_SCRIPT.into());
                self.report.changes.push(format!("added the starter script, {entry}"));
            }
            Some(script) if script == STARTER_SCRIPT.as_bytes() => {}
            Some(_) => self.report.changes.push(format!("kept your {entry} (without it, you get the starter script)")),
        }
        let mut folders = Vec::from_iter(entry.rsplit_once('/').map(|(folder, _)| folder.to_string()));
        while let Some(folder) = folders.pop() {
            let names = file_names(&self.folder.join(&folder)).unwrap_or_default();
            // Only a name that `require` accepts, which leaves out an editor's backups and "main - Copy.lua".
            let is_word = |word: &str| word.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c));
            for name in names {
                let path = format!("{folder}/{name}");
                let Ok(found) = fs::symlink_metadata(self.folder.join(&path)) else { continue };
                if found.is_dir() && is_word(&name) && name != names::REPLACED {
                    folders.push(path);
                } else if found.is_file() && name.strip_suffix(".lua").is_some_and(is_word) && path != entry {
                    self.assets.insert(path);
                }
            }
        }
        Ok(())
    }

    /// Lists that are malformed stay so, for the check to report.
    fn update_lists(&mut self) {
        let Some(root) = self.manifest.as_object_mut() else { return };
        let update = |list: &mut Value, wanted: Vec<String>| {
            if list.as_array().is_some_and(|items| items.iter().all(Value::is_string)) {
                let kept = manifest::strings(list).filter(|path| !self.stale.contains(*path)).map(String::from);
                *list = json!(kept.chain(wanted).collect::<BTreeSet<_>>());
            }
        };
        let mut files = vec![credits::FILE.to_string()];
        files.extend(root.get("script").and_then(|script| script["entry"].as_str()).map(String::from));
        if let Some(content) = root.entry("content").or_insert(json!({})).as_object_mut() {
            let assets = content.entry("assets").or_insert(json!([]));
            update(assets, self.assets.iter().cloned().collect());
            files.extend(manifest::strings(assets).map(String::from));
        }
        update(root.entry("files").or_insert(json!([])), files);
    }

    /// Everything that the package will hold.
    fn checked_contents(&self) -> Result<Contents> {
        let refuse = |place: &Path, faults: Vec<String>| {
            let error = Error::new("the game would refuse it", "correct these faults and pack again");
            if faults.is_empty() { Ok(()) } else { Err(error.with_details(faults).in_file(place.display())) }
        };
        refuse(&self.folder.join(manifest::FILE), manifest::faults(&self.manifest))?;
        let mut contents = self.fresh.clone();
        contents.insert(manifest::FILE.into(), pretty(&self.manifest).into_bytes());
        let mut unpacked = contents.values().map(|bytes| bytes.len() as u64).sum::<u64>();
        for file in manifest::strings(&self.manifest["files"]).filter(|file| !self.fresh.contains_key(*file)) {
            let path = self.folder.join(file);
            if file.split('/').any(|step| step.eq_ignore_ascii_case(names::REPLACED)) {
                let cause = format!("{} lists it, but nothing in {} is packed", manifest::FILE, names::REPLACED);
                return Err(Error::new(cause, "move it elsewhere, or take it off the lists").in_file(path.display()));
            }
            let Some(found) = fs::metadata(&path).ok().filter(fs::Metadata::is_file) else {
                let remedy = match self.assets.contains(file) {
                    true => "give that animal's payload again, or delete its whole folder to remove it",
                    false => "restore it, or take it out of `files` and `content.assets`",
                };
                let cause = format!("{} lists it, but there is no such file", manifest::FILE);
                return Err(Error::new(cause, remedy).in_file(path.display()));
            };
            unpacked += found.len();
            refuse(
                self.folder,
                Vec::from_iter(package::size_fault(unpacked, package::MOST_UNPACKED_BYTES, "unpacked")),
            )?;
            contents.insert(file.into(), fs::read(&path).map_err(|error| Error::io(&path, "read it", &error))?);
        }
        refuse(self.folder, package::asset_faults(&self.manifest, &contents))?;
        Ok(contents)
    }
}
