//! Title, author and licence, from the text files that come with a model.

use std::cmp::Reverse;

use crate::diagnostics::Result;
use crate::model::{Credits, Model};
use crate::source::Source;
use crate::source::name::{self, Kind};

/// How such files' names start, the most authoritative first.
const FILES: [&str; 6] = ["license", "licence", "copying", "credits", "attribution", "readme"];
const LONGEST_FILE: u64 = 256 << 10;
const LONGEST_FIELD: usize = 300;

/// Fills in what the model file itself does not say.
pub fn complete(source: &Source, model: &mut Model) -> Result<()> {
    let stem = name::folded(name::stem(&model.file));
    let rank = |file: &str| {
        let own = name::folded(name::file_name(file));
        let rest = own.strip_prefix(&stem).filter(|rest| rest.starts_with(['-', '_', ' ', '.']));
        FILES.iter().position(|start| own.starts_with(start) || rest.is_some_and(|rest| rest[1..].starts_with(start)))
    };
    let mut files = source.names();
    // Only a file in the model's folder, or above it, speaks for the model.
    files.retain(|file| model.file.starts_with(name::folder(file)) && name::kind(file) == Kind::Text);
    files.retain(|file| rank(file).is_some() && source.size(file) <= LONGEST_FILE);
    files.sort_by_key(|file| (Reverse(name::folder(file).len()), rank(file)));
    for file in files {
        let known = &mut model.credits;
        if known.licence.is_some() && known.author.is_some() {
            break;
        }
        let found = parse(&super::text(&source.read(&file)?));
        known.title = known.title.take().or(found.title);
        known.author = known.author.take().or(found.author);
        known.url = known.url.take().or(found.url);
        known.licence = known.licence.take().or(found.licence);
    }
    Ok(())
}

/// A value fit to be one line of a credits file.
pub fn field(value: &str) -> Option<String> {
    let line = value.split_whitespace().collect::<Vec<_>>().join(" ");
    (!line.is_empty()).then(|| line.chars().take(LONGEST_FIELD).collect())
}

fn parse(text: &str) -> Credits {
    let value = |keys: &[&str]| {
        let pairs =
            text.split(['\r', '\n']).filter_map(|line| line.trim_start_matches(['*', '-', ' ', '\t']).split_once(':'));
        pairs.filter(|(key, _)| keys.contains(&key.trim().to_lowercase().as_str())).find_map(|(_, value)| field(value))
    };
    let handle = || field(text.split_once(" by @")?.1.split_whitespace().next()?);
    Credits {
        title: value(&["title"]),
        author: value(&["author", "artist", "creator"]).or_else(handle),
        url: value(&["source", "url"]),
        licence: value(&["license type"]).or_else(|| creative_commons(text)).or_else(|| value(&["license", "licence"])),
        also: None,
    }
}

/// The strictest Creative Commons licence that the text names. The full text of each also mentions CC0.
fn creative_commons(text: &str) -> Option<String> {
    let text = text.to_lowercase().replace("non-commercial", "nc").replace("share alike", "sa");
    let text = text.replace("no derivatives", "nd").replace("share-alike", "sa");
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').map(|word| word.trim_matches('.'));
    let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let term = |word: &&str| match *word {
        "nc" | "noncommercial" => Some("-NC"),
        "sa" | "sharealike" => Some("-SA"),
        "nd" | "noderivs" | "noderivatives" => Some("-ND"),
        _ => None,
    };
    let attribution = (0..words.len()).filter_map(|at| {
        let before = at.checked_sub(1).map_or("", |before| words[before]);
        let terms: Vec<&str> = words[at + 1..].iter().take(2).map_while(term).collect();
        let version = words.get(at + 1 + terms.len()).filter(|word| ["2.0", "2.5", "3.0", "4.0"].contains(word));
        let is_named = match words[at] {
            "by" => matches!(before, "cc" | "licenses"),
            "attribution" => matches!(before, "cc" | "commons") || version.is_some(),
            _ => false,
        };
        let name = || format!("CC-BY{}{}", terms.concat(), version.map_or(String::new(), |v| format!("-{v}")));
        is_named.then(|| ((terms.contains(&"-ND"), terms.len(), version.is_some()), name()))
    });
    let is_zero = words.contains(&"cc0") || text.contains("publicdomain/zero");
    let zero = || is_zero.then(|| "CC0-1.0".into());
    let dedicated = || text.contains("into the public domain").then(|| "public domain".into());
    attribution.max().map(|(_, name)| name).or_else(zero).or_else(dedicated)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_sketchfab_fields() {
        let credits = parse(
            "Model Information:\r\n* title:\tA: B\r\n* source:\thttps://example.com/a\r\n* author:\tme (x)\r\n\r\n\
             Model License:\r\n* license type:\tCC-BY-ND-4.0 (y)\r\n",
        );
        let fields = [credits.title, credits.url, credits.author, credits.licence].map(Option::unwrap);
        assert_eq!(fields, ["A: B", "https://example.com/a", "me (x)", "CC-BY-ND-4.0 (y)"]);
    }

    #[test]
    fn a_line_may_end_in_a_carriage_return_alone() {
        let credits = parse("Title: Wolf\rAuthor: Ann\rLicence: Royalty Free\r");
        assert_eq!(
            [credits.title, credits.author, credits.licence].map(Option::unwrap),
            ["Wolf", "Ann", "Royalty Free"]
        );
    }

    #[test]
    fn names_the_strictest_licence_in_plain_text() {
        for (text, licence) in [
            ("License:\nCC0 1.0 Universal", Some("CC0-1.0")),
            ("Attribution 4.0 International\nThis text is under CC0.", Some("CC-BY-4.0")),
            ("see https://creativecommons.org/licenses/by-nc-sa/3.0/.", Some("CC-BY-NC-SA-3.0")),
            ("Mesh CC BY 4.0. Fur: Creative Commons Attribution-NoDerivs", Some("CC-BY-ND")),
            ("I put this into the public domain.", Some("public domain")),
            ("Licence: Royalty Free", Some("Royalty Free")),
            ("Made by me. Attribution is required. Not public domain.", None),
        ] {
            assert_eq!(parse(text).licence.as_deref(), licence, "{text}");
        }
        assert_eq!(parse("Models by @someone\n").author.as_deref(), Some("someone"));
    }
}
