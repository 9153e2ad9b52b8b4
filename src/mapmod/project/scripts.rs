//! A project's scripts: the starter's, where there are none, and what the modder's have to say about the assets.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::diagnostics::Result;
use crate::mapmod::{Contents, manifest};
use crate::migration;
use crate::payload::names;
use crate::payload::stored::{file_names, read_if_present};

const STARTER: &str = include_str!("../starter/main.lua");
const MODULE_FOLDER: &str = "wildlife";
const MODULES: [(&str, &str); 9] = [
    ("flight", include_str!("../starter/wildlife/flight.lua")),
    ("habits", include_str!("../starter/wildlife/habits.lua")),
    ("kinds", include_str!("../starter/wildlife/kinds.lua")),
    ("land", include_str!("../starter/wildlife/land.lua")),
    ("maths", include_str!("../starter/wildlife/maths.lua")),
    ("move", include_str!("../starter/wildlife/move.lua")),
    ("places", include_str!("../starter/wildlife/places.lua")),
    ("settings", include_str!("../starter/wildlife/settings.lua")),
    ("show", include_str!("../starter/wildlife/show.lua")),
];

#[derive(Default)]
pub struct Scripts {
    /// The starter's files that the project lacks.
    pub supplied: Contents,
    /// What `require` can reach.
    pub modules: BTreeSet<String>,
    pub changes: Vec<String>,
    pub warnings: Vec<String>,
    /// All of the scripts, one after another.
    text: String,
}

impl Scripts {
    pub fn gather(folder: &Path, manifest: &Value) -> Result<Self> {
        let mut scripts = Self::default();
        let is_legal = |path: &&str| manifest::path_fault(path).is_none();
        // The check of the manifest reports a bad entry.
        let Some(entry) = manifest["script"]["entry"].as_str().filter(is_legal) else { return Ok(scripts) };
        let home = entry.rsplit_once('/').map(|(home, _)| home);
        scripts.take_entry(entry, read_if_present(&folder.join(entry))?);
        if MODULES.iter().any(|(name, _)| scripts.mentions(&format!("{MODULE_FOLDER}.{name}"))) {
            for (name, text) in MODULES {
                let path = format!("{}{MODULE_FOLDER}/{name}.lua", &entry[..home.map_or(0, |home| home.len() + 1)]);
                scripts.take_module(&path, text, read_if_present(&folder.join(&path))?, entry);
            }
        }
        scripts.modules.extend(home.into_iter().flat_map(|home| modules_in(folder, home)).filter(|path| path != entry));
        let listed = manifest::strings(&manifest["files"]).filter(is_legal).filter(|path| path.ends_with(".lua"));
        for path in BTreeSet::from_iter(listed.chain(scripts.modules.iter().map(String::as_str))) {
            scripts.text += &crate::text::lossy(&read_if_present(&folder.join(path))?.unwrap_or_default());
        }
        Ok(scripts)
    }

    fn take_entry(&mut self, entry: &str, found: Option<Vec<u8>>) {
        let Some(found) = found else {
            self.text += STARTER;
            self.supplied.insert(entry.into(), STARTER.into());
            return self.changes.push(format!("added the starter script, {entry}"));
        };
        self.text = with_plain_line_ends(&found);
        if self.text != STARTER {
            self.changes.push(format!("kept your {entry} (without it, you get the starter script)"));
        }
        self.warnings.extend(migration::project::outdated_starter(entry, &self.text));
    }

    fn take_module(&mut self, path: &str, starter: &str, found: Option<Vec<u8>>, entry: &str) {
        self.modules.insert(path.into());
        match found {
            Some(found) if with_plain_line_ends(&found) == starter => {}
            Some(_) => self.changes.push(format!("kept your {path}")),
            None => {
                self.text += starter;
                self.changes.extend((!self.supplied.contains_key(entry)).then(|| format!("added {path}")));
                self.supplied.insert(path.into(), starter.into());
            }
        }
    }

    pub fn mentions(&self, words: &str) -> bool {
        self.text.contains(words)
    }
}

/// Git on Windows changes them.
fn with_plain_line_ends(script: &[u8]) -> String {
    String::from_utf8_lossy(script).replace("\r\n", "\n")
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
