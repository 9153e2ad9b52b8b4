//! Creates or updates a mod's folder from payloads, and packages it. Nothing is written until all of it has passed the check.

mod animals;
mod credits;
mod drop_in;
mod given;
mod ledger;
mod save;
mod scripts;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::json::{self, pretty};
use super::keys::{self, AnimalKeys, ProjectKeys};
use super::{Contents, manifest, package, roster};
use crate::diagnostics::{Error, Result};
use crate::output::{FolderLock, Inputs, SetAside};
use crate::payload::names;
use credits::Credits;
use given::Given;
use ledger::Ledger;
use scripts::Scripts;

const BIN: &str = "bin";

pub struct Request<'a> {
    pub folder: &'a Path,
    pub payloads: &'a [PathBuf],
    /// Whether to remove the animals that are not among `payloads`.
    pub prune: bool,
    /// A new project needs one.
    pub id: Option<&'a str>,
    /// Keys to set in the manifest's `metadata`.
    pub metadata: Vec<(&'static str, Value)>,
    pub download_url: Option<&'a str>,
    /// Whether to pack the payloads as they are.
    pub exact: bool,
    /// The `foxconv.toml` that asks for this, if any.
    pub project: Option<&'a ProjectKeys>,
}

impl Request<'_> {
    fn keys_of(&self, animal: &str) -> AnimalKeys {
        let listed = self.project.and_then(|project| project.animals.get(animal).cloned());
        listed.unwrap_or(AnimalKeys { exact: self.exact, ..AnimalKeys::default() })
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Added,
    Updated,
    Unchanged,
    /// It was not given.
    Kept,
}

/// An animal in the package.
pub struct Packed {
    pub name: String,
    pub change: Change,
    /// What its own files take up there.
    pub bytes: u64,
    /// The clips that nothing plays.
    pub left_out: Vec<String>,
}

#[derive(Default)]
pub struct Report {
    pub animals: Vec<Packed>,
    /// What else happened.
    pub changes: Vec<String>,
    pub warnings: Vec<String>,
    pub package: PathBuf,
    pub package_bytes: usize,
    /// Whether the package differs from the last of its version.
    pub is_new: bool,
    pub catalogue_entry: PathBuf,
}

pub fn is_project(folder: &Path) -> bool {
    folder.join(manifest::FILE).exists()
}

/// Files that were in the way are added to `moved`.
pub fn pack(request: &Request, moved: &mut Vec<SetAside>) -> Result<Report> {
    let folder = request.folder;
    if folder.is_file() {
        return Err(Error::new("it is a file", "give a folder for the project").in_file(folder.display()));
    }
    if request.project.is_none() && folder.join(keys::FILE).exists() {
        let cause = format!("its {} lists the animals of this mod", keys::FILE);
        return Err(Error::new(cause, "use `foxconv add` and `foxconv build` there").in_file(folder.display()));
    }
    // The working folder may be given as an empty path, so that the paths in messages are short.
    let folder = &Path::new(".").join(folder);
    let new_folders: Vec<&Path> = folder.ancestors().take_while(|path| !path.exists()).collect();
    // Two runs that each read the list of animals would each write it without the other's.
    let lock = fs::create_dir_all(folder).and_then(|()| FolderLock::acquire(folder));
    let lock = lock.map_err(|error| Error::io(folder, "write in it", &error))?;
    let outcome = update(request, moved);
    drop(lock);
    // This removes only those that a failure has left empty.
    new_folders.into_iter().for_each(|new| drop(fs::remove_dir(new)));
    outcome
}

fn update(request: &Request, moved: &mut Vec<SetAside>) -> Result<Report> {
    let mut draft = Draft::open(request)?;
    draft.update_animals(Given::read_all(request.payloads)?, request.prune)?;
    draft.update_scripts();
    draft.update_lists();
    let contents = draft.checked_contents()?;
    let package = package::zip(&contents).map_err(|error| error.in_file(request.folder.display()))?;

    let release = manifest::release(&draft.manifest).join("-");
    // Windows would take `con.wolves-1.0.0` for a device.
    let release = if names::is_plain(&release) { release } else { format!("mod-{release}") };
    let [package_file, entry_file] = [".skieomod", ".catalogue.json"].map(|suffix| release.clone() + suffix);
    let mut report = Report {
        package: request.folder.join(BIN).join(&package_file),
        package_bytes: package.len(),
        catalogue_entry: request.folder.join(BIN).join(&entry_file),
        ..std::mem::take(&mut draft.report)
    };
    for animal in &mut report.animals {
        animal.bytes = package::packed_bytes(&package, &roster::folder_of(&animal.name));
    }
    let package_path = format!("{BIN}/{package_file}");
    report.is_new = !draft.ledger.vouches_for(&package_path, &package);
    if request.project.is_some() && report.is_new && draft.ledger.knows(&package_path) {
        let [_, version] = manifest::release(&draft.manifest);
        report.warnings.push(format!(
            "version {version} was built before with other contents; if you have shared it, raise `version` in {}",
            keys::FILE
        ));
    }
    let earlier = json::read(&report.catalogue_entry).unwrap_or_default();
    let download_url = request.download_url.or(earlier["download_url"].as_str());
    let entry = package::catalogue_entry(&draft.manifest, &contents, &package, download_url);
    draft.fresh.insert(manifest::FILE.into(), pretty(&draft.manifest).into_bytes());
    draft.fresh.insert(format!("{BIN}/{entry_file}"), pretty(&entry).into_bytes());
    draft.fresh.insert(package_path, package);
    save::save(draft, moved)?;
    if request.project.is_some() {
        report.changes.extend(save::shelve_other_packages(&request.folder.join(BIN), &package_file)?);
    }
    Ok(report)
}

/// A mod's folder as it will be.
struct Draft<'a> {
    request: &'a Request<'a>,
    folder: &'a Path,
    manifest: Value,
    /// Whether the manifest on disk has edits that this one undoes.
    overrules_edit: bool,
    /// The files to write. Every other file is packaged as it is on disk.
    fresh: Contents,
    /// The files that scripts must be able to read.
    assets: BTreeSet<String>,
    /// Files of an earlier `pack` that no animal needs now.
    stale: BTreeSet<String>,
    /// Copies of another animal's files. They stay in the project, and out of the package.
    spare: BTreeSet<String>,
    scripts: Scripts,
    credits: Credits,
    inputs: Inputs,
    ledger: Ledger,
    report: Report,
}

impl<'a> Draft<'a> {
    fn open(request: &'a Request<'a>) -> Result<Self> {
        let Request { folder, id, .. } = *request;
        let path = folder.join(manifest::FILE);
        let mut manifest = match id {
            Some(id) if !is_project(folder) => manifest::starter(id),
            _ => json::read(&path)?,
        };
        let found = manifest.clone();
        if let (Some(project), Some(root)) = (request.project, manifest.as_object_mut()) {
            root.insert("id".into(), json!(project.about.id));
        } else if let Some((id, own)) = id.zip(manifest["id"].as_str()).filter(|(id, own)| id != own) {
            let remedy = "give another folder for a new mod; to rename this one, change `id` in the file";
            return Err(Error::new(format!("this is the mod `{own}`, not `{id}`"), remedy).in_file(path.display()));
        }
        if let Some(metadata) = manifest.get_mut("metadata").and_then(Value::as_object_mut) {
            metadata.extend(request.metadata.iter().map(|(key, value)| (key.to_string(), value.clone())));
        }
        let mut ledger = Ledger::read(folder);
        let is_edited = || {
            fs::read(&path)
                .is_ok_and(|bytes| ledger.knows(manifest::FILE) && !ledger.vouches_for_text(manifest::FILE, &bytes))
        };
        let overrules_edit = request.project.is_some() && manifest != found && is_edited();
        let scripts = Scripts::gather(folder, &manifest, &mut ledger)?;
        let credits = Some(folder.join(credits::FILE)).filter(|path| path.exists());
        let credits = Credits::new(credits.map(|path| crate::text::read(&path)).transpose()?.as_deref());
        let (fresh, assets, stale, spare, inputs, report) = Default::default();
        Ok(Self {
            request,
            folder,
            manifest,
            overrules_edit,
            fresh,
            assets,
            stale,
            spare,
            scripts,
            credits,
            inputs,
            ledger,
            report,
        })
    }

    fn has(&self, path: &str) -> bool {
        self.folder.join(path).exists()
    }

    fn update_scripts(&mut self) {
        self.fresh.append(&mut self.scripts.supplied);
        self.assets.append(&mut self.scripts.modules);
        self.report.changes.append(&mut self.scripts.changes);
        self.report.warnings.append(&mut self.scripts.warnings);
    }

    /// Lists that are malformed stay so, for the check to report.
    fn update_lists(&mut self) {
        let Some(root) = self.manifest.as_object_mut() else { return };
        let update = |list: &mut Value, wanted: Vec<String>| {
            if list.as_array().is_some_and(|items| items.iter().all(Value::is_string)) {
                let kept = manifest::strings(list)
                    .filter(|path| !self.stale.contains(*path) && !self.spare.contains(*path))
                    .map(String::from);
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
            let error = Error::new("the game would refuse it", "correct these faults and try again");
            if faults.is_empty() { Ok(()) } else { Err(error.with_details(faults).in_file(place.display())) }
        };
        refuse(&self.folder.join(manifest::FILE), manifest::faults(&self.manifest))?;
        let packed = self.fresh.iter().filter(|(path, _)| !self.spare.contains(*path));
        let mut contents = Contents::from_iter(packed.map(|(path, bytes)| (path.clone(), bytes.clone())));
        contents.insert(manifest::FILE.into(), pretty(&self.manifest).into_bytes());
        let mut unpacked = contents.values().map(|bytes| bytes.len() as u64).sum::<u64>();
        for file in manifest::strings(&self.manifest["files"]).filter(|file| !self.fresh.contains_key(*file)) {
            let path = self.folder.join(file);
            if file.split('/').any(|step| step.eq_ignore_ascii_case(names::REPLACED)) {
                let cause = format!("{} lists it, but nothing in {} is packed", manifest::FILE, names::REPLACED);
                return Err(Error::new(cause, "move it elsewhere, or take it off the lists").in_file(path.display()));
            }
            let Some(found) = fs::metadata(&path).ok().filter(fs::Metadata::is_file) else {
                let remedy = match roster::owner_of(file) {
                    Some(_) if self.assets.contains(file) => {
                        "give that animal's payload again, or delete its whole folder to remove it"
                    }
                    Some(name) if self.credits.has(name) => {
                        "give that animal's payload, or pack with --prune to keep only those that you give"
                    }
                    _ => "restore it, or take it out of `files` and `content.assets`",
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
