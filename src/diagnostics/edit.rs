//! A change to a pipeline that cures a warning or an error.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Sets one key, or removes it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    /// From the top of the file down to the key.
    pub path: Vec<Step>,
    /// Without one, the key is removed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Step {
    /// A key of a table; or in a list of tables, the one with this `name`.
    Name(String),
    /// Counted from 0, in a list whose entries have no names.
    Index(usize),
}

impl Edit {
    pub fn set(path: &[&str], value: impl Serialize) -> Self {
        // By way of text, which keeps an `f32` such as 0.68 short.
        let value = serde_json::to_string(&value).and_then(|text| serde_json::from_str(&text));
        Self { value: Some(value.expect("a key's value is plain data")), ..Self::remove(path) }
    }

    pub fn remove(path: &[&str]) -> Self {
        Self { path: path.iter().map(|&name| Step::Name(name.into())).collect(), value: None }
    }
}

impl fmt::Display for Step {
    /// As TOML spells a key.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_bare = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match self {
            Self::Name(name) if is_bare(name) => write!(f, "{name}"),
            Self::Name(name) => write!(f, "{}", Value::from(name.as_str())),
            Self::Index(index) => write!(f, "{index}"),
        }
    }
}
