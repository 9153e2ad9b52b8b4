//! Standard output and standard error. Nothing that is printed can steer a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::OnceLock;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostics::{Error, Result, steers_terminal};

static FIRST_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Prints a result. A failure does not stop the work, and is told by `finish`.
pub fn say(line: impl Display) {
    record(writeln!(io::stdout(), "{}", escaped(&line.to_string())));
}

/// Prints an error, a warning or a note.
pub fn complain(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escaped(&line.to_string()));
}

/// A reader that has seen enough, as in `foxconv ... | head`, is no failure.
pub fn record(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        FIRST_FAILURE.get_or_init(|| error);
    }
}

/// Fails if any result did not reach standard output.
pub fn finish() -> Result<()> {
    record(io::stdout().flush());
    FIRST_FAILURE.get().map_or(Ok(()), |error| Err(Error::io("standard output".as_ref(), "write to it", error)))
}

/// In the form that JSON and TOML read back as the same characters. Line ends stay.
fn escaped(text: &str) -> String {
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

/// The same TOML, safe to show. Not every kind of TOML string knows escapes, so those that need one are written anew.
pub fn safe_toml(text: &str) -> String {
    let mut strings = Vec::new();
    if let Ok(table) = DeTable::parse(text) {
        strings_in(&Spanned::new(table.span(), DeValue::Table(table.into_inner())), &mut strings);
    }
    strings.retain(|(_, string)| string.contains(steers_terminal));
    strings.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    let mut safe = text.to_owned();
    for (span, string) in strings {
        safe.replace_range(span, &serde_json::Value::from(string).to_string());
    }
    escaped(&safe)
}

fn strings_in(value: &Spanned<DeValue>, found: &mut Vec<(Range<usize>, String)>) {
    match value.get_ref() {
        DeValue::String(string) => found.push((value.span(), string.to_string())),
        DeValue::Array(items) => items.iter().for_each(|item| strings_in(item, found)),
        DeValue::Table(table) => table.values().for_each(|item| strings_in(item, found)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn safe_toml_means_the_same() {
        let text = "# note\na = 'C:\\x\u{202e}\"'\n[[b]]\nc = [{ d = \"\u{9b}\" }, '''x\ny''']\n[\"e\u{200f}\"]\n";
        let safe = safe_toml(text);
        assert!(safe.is_ascii() && safe.starts_with("# note\n"), "{safe}");
        assert_eq!(safe.parse::<toml::Table>().unwrap(), text.parse().unwrap());
    }
}
