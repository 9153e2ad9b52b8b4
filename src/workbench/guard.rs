//! Who and what may get in. Any web page can send requests to this computer, and so can its other users.

use std::collections::BTreeSet;

use toml::Value;

use crate::diagnostics::{Error, Result};
use crate::payload::{digest, hex, names};

/// The keys, in any table of a pipeline, whose values are paths.
const PATH_KEYS: [&str; 4] = ["based_on", "file", "root", "texture"];

pub struct Guard {
    port: u16,
    /// The first step of every address.
    token: String,
}

/// What a request says of itself.
pub struct Claims<'a> {
    pub host: Option<&'a str>,
    pub origin: Option<&'a str>,
    pub token: &'a str,
    pub may_change: bool,
}

impl Guard {
    pub fn new(port: u16) -> Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret)
            .map_err(|error| Error::new(format!("cannot get random numbers: {error}"), "start foxconv again"))?;
        Ok(Self { port, token: hex(&secret) })
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/{}/", self.port, self.token)
    }

    pub fn admits(&self, claims: &Claims) -> bool {
        // A site can have its own name lead to this computer, but the browser still sends that name.
        let is_own = |host: &&str| ["127.0.0.1", "localhost"].iter().any(|own| *host == format!("{own}:{}", self.port));
        let Some(host) = claims.host.filter(is_own) else { return false };
        let is_own_page = claims.origin.map_or(!claims.may_change, |origin| origin == format!("http://{host}"));
        // How long digests take to compare tells nothing of the token.
        is_own_page && digest(claims.token.as_bytes()) == digest(self.token.as_bytes())
    }
}

/// Refuses a path that could leave the folder which it starts from, on any system.
pub fn refuse_outside(path: &str) -> Result<()> {
    if path.split('/').all(names::is_plain) {
        return Ok(());
    }
    let remedy = "use a name that does not start with a dot, and has none of \\ : * ? \" < > |";
    Err(Error::new("this is no name for a file within the project", remedy).in_file(path))
}

/// The user's own lines may name any file. A change from the page may not.
pub fn refuse_new_paths(before: &Value, after: &Value) -> Result<()> {
    paths_in(after).difference(&paths_in(before)).try_for_each(|(_, path)| refuse_outside(path))
}

/// Each with its key.
fn paths_in(value: &Value) -> BTreeSet<(&str, &str)> {
    match value {
        Value::Table(table) => {
            let own = PATH_KEYS.into_iter().filter_map(|key| Some((key, table.get(key)?.as_str()?)));
            own.chain(table.values().flat_map(paths_in)).collect()
        }
        Value::Array(items) => items.iter().flat_map(paths_in).collect(),
        _ => BTreeSet::new(),
    }
}
