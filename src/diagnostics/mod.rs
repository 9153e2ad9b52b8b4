//! Errors, warnings and notes: everything that foxconv says about an input.

mod edit;
mod error;
mod synonyms;
mod warning;

use std::path::{Component, Path, Prefix};

pub(crate) use edit::{Edit, Step};
pub use error::{Error, Result};
pub(crate) use error::{ErrorKind, Fix};
pub(crate) use synonyms::synonym;
pub use warning::Warning;
pub(crate) use warning::{Log, WarningKind};

/// Windows takes `con.glb` for the keyboard, and `nul` for nowhere.
pub(crate) fn refuse_device(path: &Path) -> Result<()> {
    let is_device = |full: std::path::PathBuf| matches!(full.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::DeviceNS(_)));
    if std::path::absolute(path).is_ok_and(is_device) {
        let cause = "Windows keeps that name for a device, as it does CON, PRN, AUX, NUL, COM1 and LPT1";
        return Err(Error::new(cause, "use another name; a zip that holds such a file converts as it is")
            .in_file(path.display()));
    }
    Ok(())
}

/// Escapes control and direction characters, so that text from a download cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if steers_terminal(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// In the form that JSON and TOML read back as the same characters. Line ends stay.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c != '\n' && steers_terminal(c) {
            safe.push_str(&format!("\\u{:04x}", u32::from(c)));
        } else {
            safe.push(c);
        }
    }
    safe
}

pub(crate) fn steers_terminal(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Names joined by commas, cut short when there are many.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 20;
    let shown = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}
