//! A project's scripts: the starter's, unless the modder has edited them, and what the modder's have to say about the assets.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use super::ledger::{Ledger, plain_text};
use crate::diagnostics::{Error, Result};
use crate::mapmod::{Contents, manifest};
use crate::migration::project::is_released_script;
use crate::payload::names;
use crate::payload::stored::{file_names, read_if_present};

const STARTER: &str = include_str!("../starter/main.lua");
const MODULE_FOLDER: &str = "wildlife";
const MODULES: [(&str, &str); 16] = [
    ("body", include_str!("../starter/wildlife/body.lua")),
    ("card", include_str!("../starter/wildlife/card.lua")),
    ("cues", include_str!("../starter/wildlife/cues.lua")),
    ("danger", include_str!("../starter/wildlife/danger.lua")),
    ("flight", include_str!("../starter/wildlife/flight.lua")),
    ("gaze", include_str!("../starter/wildlife/gaze.lua")),
    ("habits", include_str!("../starter/wildlife/habits.lua")),
    ("herds", include_str!("../starter/wildlife/herds.lua")),
    ("kinds", include_str!("../starter/wildlife/kinds.lua")),
    ("land", include_str!("../starter/wildlife/land.lua")),
    ("maths", include_str!("../starter/wildlife/maths.lua")),
    ("move", include_str!("../starter/wildlife/move.lua")),
    ("places", include_str!("../starter/wildlife/places.lua")),
    ("powder", include_str!("../starter/wildlife/powder.lua")),
    ("settings", include_str!("../starter/wildlife/settings.lua")),
    ("show", include_str!("../starter/wildlife/show.lua")),
];

#[derive(Default)]
pub struct Scripts {
    /// The starter's files that the project lacks, or has unedited from an earlier foxconv.
    pub supplied: Contents,
    /// What `require` can reach.
    pub modules: BTreeSet<String>,
    pub changes: Vec<String>,
    pub warnings: Vec<String>,
    /// Whether the scripts are this foxconv's, edited or not, and so play the clips that the roster chooses.
    pub is_todays_starter: bool,
    /// All of the scripts, one after another.
    text: String,
    /// The lines of those that the starter does not have.
    own_lines: String,
}

/// One of the starter's files, and what the project has in its place.
struct Slot {
    path: String,
    starter: &'static str,
    found: Option<Vec<u8>>,
    state: State,
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Missing,
    Current,
    /// As an earlier foxconv wrote it.
    Outdated,
    /// The modder changed today's text.
    Edited,
    /// The modder changed an earlier text.
    EditedOutdated,
    /// Nothing tells what the modder started from.
    Unknown,
}

impl Slot {
    fn read(folder: &Path, path: String, starter: &'static str, ledger: &Ledger) -> Result<Self> {
        let found = read_if_present(&folder.join(&path))?;
        let state = match &found {
            None => State::Missing,
            Some(bytes) if plain_text(bytes) == starter => State::Current,
            Some(bytes) if ledger.vouches_for_text(&path, bytes) || is_released_script(&plain_text(bytes)) => {
                State::Outdated
            }
            Some(_) if ledger.vouches_for(&path, starter.as_bytes()) => State::Edited,
            Some(_) if ledger.knows(&path) => State::EditedOutdated,
            Some(_) => State::Unknown,
        };
        Ok(Self { path, starter, found, state })
    }

    fn is_the_modders(&self) -> bool {
        matches!(self.state, State::Edited | State::EditedOutdated | State::Unknown)
    }

    fn requires(&self, module: &str) -> bool {
        plain_text(self.found.as_deref().unwrap_or_default()).contains(&format!("{MODULE_FOLDER}.{module}"))
    }
}

impl Scripts {
    /// The `ledger` learns of each script that is foxconv's own.
    pub fn gather(folder: &Path, manifest: &Value, ledger: &mut Ledger) -> Result<Self> {
        let mut scripts = Self::default();
        let is_legal = |path: &&str| manifest::path_fault(path).is_none();
        // The check of the manifest reports a bad entry.
        let Some(entry) = manifest["script"]["entry"].as_str().filter(is_legal) else { return Ok(scripts) };
        let home = entry.rsplit_once('/').map(|(home, _)| home);
        let main = Slot::read(folder, entry.into(), STARTER, ledger)?;
        if !main.is_the_modders() || MODULES.iter().any(|(name, _)| main.requires(name)) {
            let prefix = &entry[..home.map_or(0, |home| home.len() + 1)];
            let mut slots = vec![main];
            for (name, text) in MODULES {
                slots.push(Slot::read(folder, format!("{prefix}{MODULE_FOLDER}/{name}.lua"), text, ledger)?);
            }
            scripts.take_starter(&slots, ledger).map_err(|error| error.in_file(folder.display()))?;
        } else {
            scripts.changes.push(format!("kept your {entry} (without it, you get the starter script)"));
        }
        scripts.modules.extend(home.into_iter().flat_map(|home| modules_in(folder, home)));
        scripts.modules.extend(scripts.supplied.keys().cloned());
        scripts.modules.remove(entry);
        let listed = manifest::strings(&manifest["files"]).filter(is_legal).filter(|path| path.ends_with(".lua"));
        for path in BTreeSet::from_iter(listed.chain(scripts.modules.iter().map(String::as_str)).chain([entry])) {
            let bytes = scripts.supplied.get(path).cloned().or(read_if_present(&folder.join(path))?);
            scripts.text += &(crate::text::lossy(&bytes.unwrap_or_default()) + "\n");
        }
        let starters = BTreeSet::from_iter(MODULES.iter().map(|(_, text)| *text).chain([STARTER]).flat_map(str::lines));
        scripts.own_lines = scripts.text.lines().filter(|line| !starters.contains(line)).collect();
        Ok(scripts)
    }

    /// The starter's files work only with those of their own edition. So an edit of an earlier one holds them all back.
    fn take_starter(&mut self, slots: &[Slot], ledger: &mut Ledger) -> Result<()> {
        let any = |state: State| slots.iter().any(|slot| slot.state == state);
        let paths = |holds: fn(&Slot) -> bool| {
            Vec::from_iter(slots.iter().filter(|slot| holds(slot)).map(|slot| slot.path.clone()))
        };
        let edited = paths(Slot::is_the_modders);
        self.changes.extend(edited.iter().map(|path| format!("kept your {path}")));
        if any(State::EditedOutdated) || any(State::Unknown) && any(State::Outdated) {
            let advice =
                format!("move {} out of the project, run this again, and redo your edits", edited.join(" and "));
            let is_required = |module: &str| slots.iter().any(|slot| slot.requires(module));
            let needed =
                slots[1..].iter().zip(MODULES).filter(|(_, (name, _))| is_required(name)).map(|(slot, _)| slot);
            if let Some(lost) = needed.chain(&slots[..1]).find(|slot| slot.state == State::Missing) {
                let cause =
                    format!("{} is missing, and today's would not fit your scripts of an earlier foxconv", lost.path);
                return Err(Error::new(cause, format!("restore it; or {advice}")));
            }
            self.warnings.push(format!(
                "you have edited the scripts of an earlier foxconv, so none is updated; to get today's, {advice}"
            ));
            return Ok(());
        }
        self.is_todays_starter = true;
        for slot in slots.iter().filter(|slot| !slot.is_the_modders()) {
            if slot.state == State::Current {
                ledger.enter(&slot.path, slot.starter.as_bytes());
            } else {
                slot.found.iter().for_each(|bytes| ledger.enter(&slot.path, bytes));
                self.supplied.insert(slot.path.clone(), slot.starter.into());
            }
        }
        if any(State::Outdated) {
            self.changes.push("updated the scripts that you have not edited".into());
        } else if slots[0].state == State::Missing {
            self.changes.push(format!("added the starter script, {}", slots[0].path));
        } else {
            self.changes.extend(paths(|slot| slot.state == State::Missing).iter().map(|path| format!("added {path}")));
        }
        Ok(())
    }

    pub fn mentions(&self, words: &str) -> bool {
        self.text.contains(words)
    }

    /// Whether a line that the modder wrote has `word` as a string, or as a field as in `plays.pounce`.
    pub fn modder_names(&self, word: &str) -> bool {
        [format!("'{word}'"), format!("\"{word}\""), format!(".{word}"), format!("{word} =")]
            .iter()
            .any(|form| self.own_lines.contains(form))
    }
}

/// Only names that `require` accepts, which leaves out an editor's backups and "main - Copy.lua".
fn modules_in(project: &Path, folder: &str) -> Vec<String> {
    let is_word = |word: &str| word.bytes().all(|c| c.is_ascii_alphanumeric() || b"_-".contains(&c));
    let modules = |name: String| {
        let path = format!("{folder}/{name}");
        match fs::symlink_metadata(project.join(&path)) {
            Ok(found) if found.is_dir() && is_word(&name) && name != names::REPLACED => modules_in(project, &path),
            Ok(found) if found.is_file() && name.strip_suffix(".lua").is_some_and(is_word) => vec![path],
            _ => Vec::new(),
        }
    };
    file_names(&project.join(folder)).unwrap_or_default().into_iter().flat_map(modules).collect()
}
