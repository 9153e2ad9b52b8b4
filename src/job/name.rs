//! What an animal is called.

use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::Options;
use crate::payload::{digest, names};
use crate::pipeline::is_legal_word;

const LONGEST_NAME: usize = 48;
/// Hexadecimal digits that tell apart names which would otherwise become one.
const MARK_DIGITS: usize = 4;

/// The input's stem, or its folder's where the stem says nothing.
pub fn stem(input: &Path) -> String {
    let path = std::path::absolute(input).unwrap_or_else(|_| input.to_owned());
    let path = if path.file_name().is_none() { path.canonicalize().unwrap_or(path) } else { path };
    let stems = path.ancestors().filter_map(|path| if path.is_dir() { path.file_name() } else { path.file_stem() });
    let telling = |stem: &String| !["scene", "model", "source"].contains(&stem.to_lowercase().as_str());
    stems.map(|stem| stem.to_string_lossy().into_owned()).find(telling).unwrap_or_default()
}

pub fn is_pipeline(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

/// What a job that cannot be opened would most likely be called.
pub fn likely_name(input: &Path, options: &Options) -> String {
    let pipeline = options.pipeline.as_deref().unwrap_or(input);
    let written = || {
        let text = crate::text::read(pipeline).ok()?;
        let (keys, _) = toml::de::DeTable::parse_recoverable(&text);
        Some(keys.get_ref().get("name")?.get_ref().as_str()?.to_owned())
    };
    legal(&options.name.clone().or_else(|| is_pipeline(pipeline).then(written)?).unwrap_or_else(|| stem(input)))
}

/// A lower-case word that is safe in a path and in a script, on every system.
pub fn legal(wanted: &str) -> String {
    let wanted: String = wanted.nfc().collect();
    let latin = deunicode::deunicode_with_tofu(&wanted, " ").to_ascii_lowercase();
    let words: Vec<&str> = latin.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut name = words.join("_");
    let is_cut = name.len() > LONGEST_NAME;
    if is_cut || wanted.contains(loses_its_meaning) || name.is_empty() && !wanted.is_empty() {
        name.truncate(LONGEST_NAME - MARK_DIGITS - 1);
        let mark = &digest(wanted.as_bytes())[..MARK_DIGITS];
        name = if name.is_empty() { format!("animal_{mark}") } else { format!("{name}_{mark}") };
    }
    match name.as_str() {
        "" => "animal".into(),
        _ if is_legal_word(&name) && names::is_plain(&name) => name,
        _ => format!("animal_{name}"),
    }
}

/// Many Chinese characters share a sound: the fox 狐 and the tiger 虎 are both `hu`.
fn loses_its_meaning(c: char) -> bool {
    let is_ideograph = matches!(c, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}');
    is_ideograph || c == char::REPLACEMENT_CHARACTER || !c.is_ascii() && deunicode::deunicode_char(c).is_none()
}

#[cfg(test)]
mod tests {
    use super::legal;

    #[test]
    fn any_name_becomes_a_safe_word() {
        for (wanted, expected) in [
            ("Grey Wolf (1)", "grey_wolf_1"),
            ("räv", "rav"),
            ("ra\u{308}v", "rav"),
            ("../x", "x"),
            ("CON", "animal_con"),
            ("3d cat", "animal_3d_cat"),
            ("Волк", "volk"),
            ("", "animal"),
        ] {
            assert_eq!(legal(wanted), expected);
        }
    }

    #[test]
    fn different_names_stay_different() {
        let long = "wolf".repeat(20);
        let names = ["狐", "虎", "熊", "!!!", "???", &format!("{long}a"), &format!("{long}b")].map(legal);
        assert_eq!(std::collections::BTreeSet::from_iter(&names).len(), names.len(), "{names:?}");
        assert!(names[0].starts_with("hu_") && names.iter().all(|name| legal(name) == *name), "{names:?}");
    }
}
