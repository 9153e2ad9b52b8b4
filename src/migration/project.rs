//! Mod projects that an earlier `pack` started.

use crate::payload::digest;

/// The SHA-256 of the starter script that 0.1.0 wrote.
const FIRST_STARTER: &str = "f52232f5e8535f55ab9b75cd360822d8fcffca0c7c177662515f9622bd9dc72d";

/// What to tell the owner of an untouched starter script that should be replaced. It is theirs, so it is left as it is.
pub fn outdated_starter(entry: &str, script: &str) -> Option<String> {
    (digest(script.as_bytes()) == FIRST_STARTER).then(|| {
        format!(
            "{entry} is the starter script of foxconv 0.1.0, which slows the game and can stop a map with the \
             fox mod from loading; delete it and pack again to get the current one"
        )
    })
}
