//! The text of a pipeline that spells out every guess, as `init` and `add` write it.

use std::ffi::OsStr;
use std::ops::Range;
use std::path::{Component, Path};

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::convert::Settled;
use crate::diagnostics::{Error, Result, escaped, steers_terminal};
use crate::job::Job;
use crate::pipeline::render::render;

/// Where a pipeline will lie, and the download that it is to name.
pub struct Places<'a> {
    pub folder: &'a Path,
    pub source: &'a Path,
    pub root: Option<&'a Path>,
}

pub fn pipeline_text(job: &Job, settled: Settled, places: &Places) -> Result<String> {
    let Settled { given, mut whole } = settled;
    let spell = |path: &Path| relative(path, places.folder);
    whole.source.file = Some(spell(places.source)?);
    whole.source.root = places.root.map(spell).transpose()?;
    job.external.respell(&job.source, &mut whole, spell)?;
    Ok(safe_toml(&render(&given, &whole)))
}

/// The way from `folder` to `path`, with forward slashes, so that a project can be moved and shared.
pub fn relative(path: &Path, folder: &Path) -> Result<String> {
    // The folder may not exist yet, so only the part that does can have its links resolved.
    let resolved = |path: &Path| {
        let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
        let real = |base: &Path| Some(base.canonicalize().ok()?.join(path.strip_prefix(base).ok()?));
        path.ancestors().find_map(real).unwrap_or(path.clone())
    };
    let (target, folder) = (resolved(path), resolved(folder));
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let text = |part: &OsStr| {
        let cause = "its path has letters in an old encoding, which a pipeline cannot hold";
        part.to_str().map(String::from).ok_or_else(|| Error::new(cause, "rename it").in_file(path.display()))
    };
    if shared == 0 {
        // On another drive.
        return text(std::path::absolute(path).unwrap_or(target).as_os_str());
    }
    let steps = folder.components().skip(shared).map(|_| Component::ParentDir).chain(target.components().skip(shared));
    let steps: Vec<String> = steps.map(|step| text(step.as_os_str())).collect::<Result<_>>()?;
    Ok(if steps.is_empty() { ".".into() } else { steps.join("/") })
}

/// The same TOML, safe to show. Not every kind of TOML string knows escapes, so those that need one are written anew.
fn safe_toml(text: &str) -> String {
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
