//! The keys of `foxconv.toml`. docs/project.md describes them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::manifest;
use crate::diagnostics::{Error, Result};
use crate::payload::names;
use crate::pipeline::is_legal_word;
use crate::species::{Feeds, Habitat};
use crate::units::Seconds;

pub const FILE: &str = "foxconv.toml";
pub const MANUAL: &str = "docs/project.md";
/// The game's limits for a card, in bytes.
const LONGEST_TITLE: usize = 96;
const LONGEST_NOTE: usize = 512;
const LONGEST_VALUE: usize = 128;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ProjectKeys {
    #[serde(rename = "mod")]
    pub about: ModKeys,
    #[serde(default)]
    pub animals: IndexMap<String, AnimalKeys>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ModKeys {
    pub id: String,
    pub version: String,
    name: Option<String>,
    description: Option<String>,
    #[schemars(length(min = 1, max = 32))]
    authors: Option<Vec<String>>,
    licence: Option<String>,
    pub download_url: Option<String>,
}

/// How one animal lives. What is left out is as its species has it.
#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnimalKeys {
    #[schemars(range(min = 0, max = 16))]
    pub count: Option<u8>,
    pub herds: Option<bool>,
    pub herds_with: Option<String>,
    pub habitat: Option<Habitat>,
    pub awake: Option<Awake>,
    pub feeds: Option<Feeds>,
    pub title: Option<String>,
    pub subtitle: Option<String>,
    pub note: Option<String>,
    /// Packs the payload as it is, with every clip and coat.
    pub exact: bool,
    pub clips: IndexMap<String, CueKeys>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "`awake` is \"day\", \"night\", \"always\" or two hours, as in [17, 7]")]
pub enum Awake {
    Usual(Period),
    Between([f32; 2]),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Period {
    Day,
    Night,
    Always,
}

/// When a clip plays.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, expecting = "a table such as { when = \"night\" }")]
pub struct CueKeys {
    pub when: When,
    /// What the card says meanwhile.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub says: Option<String>,
    /// The usual time from one playing to the next.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 5, max = 3600))]
    pub every: Option<Seconds>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum When {
    Day,
    Night,
    Alarmed,
    Random,
    Never,
}

impl Awake {
    /// From and to, on the game's clock.
    pub fn hours(self) -> [f32; 2] {
        match self {
            Self::Usual(Period::Day) => [6.0, 20.0],
            Self::Usual(Period::Night) => [17.0, 7.0],
            Self::Usual(Period::Always) => [0.0, 24.0],
            Self::Between(hours) => hours,
        }
    }
}

impl ProjectKeys {
    /// What the schema cannot tell. An error carries its key.
    pub fn check(&self) -> Result<()> {
        self.about.check()?;
        for (name, keys) in &self.animals {
            let at = |key: &str| format!("animals.{name}{key}");
            if !is_legal_word(name) || !names::is_plain(name) {
                let remedy =
                    "use a-z, 0-9 and _, as its file in `animals` does; `title` gives the name that players see";
                return Err(Error::new(format!("`{name}` cannot be an animal's name"), remedy).at_key(at("")));
            }
            if let Some(other) = &keys.herds_with {
                let Some(others_keys) = self.animals.get(other) else {
                    let known = self.animals.keys().map(String::as_str);
                    return Err(Error::unknown("animal", other, known).at_key(at(".herds_with")));
                };
                if [keys, others_keys].iter().any(|keys| keys.herds == Some(false)) {
                    let cause = format!("`{name}` is to herd with `{other}`, but one of them has `herds = false`");
                    return Err(Error::new(cause, "remove one of the two keys").at_key(at(".herds_with")));
                }
            }
            if let Some(Awake::Between(hours @ [from, to])) = keys.awake
                && (from == to || hours.iter().any(|hour| !(0.0..=24.0).contains(hour)))
            {
                let remedy = "give two different hours from 0 to 24, as in [17, 7]";
                return Err(Error::new(format!("it is awake from {from} to {to}"), remedy).at_key(at(".awake")));
            }
            check_length(&keys.title, LONGEST_TITLE, at(".title"))?;
            check_length(&keys.subtitle, LONGEST_TITLE, at(".subtitle"))?;
            check_length(&keys.note, LONGEST_NOTE, at(".note"))?;
            for (clip, cue) in &keys.clips {
                check_length(&cue.says, LONGEST_VALUE, at(&format!(".clips.{clip}.says")))?;
            }
        }
        Ok(())
    }
}

fn check_length(text: &Option<String>, most_bytes: usize, key: String) -> Result<()> {
    if text.as_ref().is_some_and(|text| text.len() > most_bytes) {
        let remedy = format!("shorten it to {most_bytes} letters; one with an accent counts twice");
        return Err(Error::new("this is too long for the game's card", remedy).at_key(key));
    }
    Ok(())
}

impl ModKeys {
    fn check(&self) -> Result<()> {
        if !manifest::is_id(&self.id) {
            let remedy = format!("give {}", manifest::ID_RULE);
            return Err(Error::new(format!("`{}` cannot be a mod's id", self.id), remedy).at_key("mod.id"));
        }
        if semver::Version::parse(&self.version).is_err() {
            let cause = format!("`{}` is not a version", self.version);
            return Err(Error::new(cause, "give three numbers, as in \"1.0.0\"").at_key("mod.version"));
        }
        let singles = [("name", &self.name), ("description", &self.description), ("licence", &self.licence)];
        let singles = singles.into_iter().filter_map(|(key, text)| Some((key, text.as_ref()?)));
        let authors = self.authors.iter().flatten().map(|author| ("authors", author));
        match singles.chain(authors).find(|(_, text)| text.trim().is_empty()) {
            Some((key, _)) => {
                Err(Error::new(format!("`{key}` is empty"), "fill it in, or remove it").at_key(format!("mod.{key}")))
            }
            None => Ok(()),
        }
    }

    /// As `custom-mod.json` spells them.
    pub fn metadata(&self) -> Vec<(&'static str, Value)> {
        let all = [
            ("name", json!(self.name)),
            ("description", json!(self.description)),
            ("version", json!(self.version)),
            ("authors", json!(self.authors)),
            ("license", json!(self.licence)),
        ];
        all.into_iter().filter(|(_, value)| !value.is_null()).collect()
    }
}
