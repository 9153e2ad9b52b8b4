//! `custom-mod.json`. It stays a JSON value throughout, so that keys which foxconv does not know survive.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::dependencies;
use super::json::{Faults, Node};
use crate::payload::names;

pub const FILE: &str = "custom-mod.json";
pub const ENTRY_SCRIPT: &str = "Scripts/main.lua";
pub const FIRST_VERSION: semver::Version = semver::Version::new(0, 1, 0);
pub const ID_RULE: &str =
    "two or more words of a-z and 0-9, joined by `.`, `_` or `-`, as in `you.wolves` (at most 120 characters)";
/// The manifest is the package's 4,096th entry.
const MOST_FILES: usize = 4095;
const MOST_AUTHORS: usize = 32;
const MOST_TAGS: usize = 32;
const LANGUAGE_RULE: &str = "a language code such as \"en\" or \"fr-CA\"";

/// For the command line.
pub fn parse_id(id: &str) -> Result<String, String> {
    if is_id(id) { Ok(id.into()) } else { Err(format!("an id is {ID_RULE}")) }
}

pub fn is_id(id: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit());
    let words: Vec<&str> = id.split(['.', '_', '-']).collect();
    id.len() <= 120 && words.len() >= 2 && words.into_iter().all(is_word)
}

/// The manifest of a new project. `you.grey-wolves` becomes "Grey wolves" by "you".
pub fn starter(id: &str) -> Value {
    let (author, rest) = id.split_once('.').or_else(|| id.split_once(['_', '-'])).unwrap_or((id, id));
    let mut name = rest.replace(['.', '_', '-'], " ");
    if let Some(initial) = name.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    json!({
        "format": { "name": "skieo-mod", "version": "1.0.0" },
        "id": id,
        "metadata": {
            "name": name,
            "description": "Wild animals that rest, feed and roam in their habitats.",
            "version": FIRST_VERSION.to_string(),
            "authors": [author],
        },
        "runtime": "map-api",
        "dependencies": [],
        "script": { "language": "lua", "api": "1.4", "entry": ENTRY_SCRIPT, "permissions": ["gameplay"] },
        "files": [ENTRY_SCRIPT],
        "content": { "assets": [] },
    })
}

/// The `id` and `metadata.version` of a manifest without faults.
pub fn release(manifest: &Value) -> [&str; 2] {
    [&manifest["id"], &manifest["metadata"]["version"]].map(|text| text.as_str().unwrap_or_default())
}

/// The strings in a list.
pub fn strings(list: &Value) -> impl Iterator<Item = &str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

/// Why the game would refuse this path in a package.
pub fn path_fault(path: &str) -> Option<&'static str> {
    // A package may hold a hidden file, which a payload may not.
    let is_legal = |part: &str| names::is_plain(part) || part.starts_with('.') && names::is_plain(&format!("_{part}"));
    if path.len() > 240 {
        Some("is longer than 240 bytes")
    } else if path.contains('\\') {
        Some("must use `/`, not `\\`")
    } else if path.split('/').any(|part| matches!(part, "" | "." | "..")) {
        Some("must be a plain relative path, with no empty, `.` or `..` part")
    } else if !path.split('/').all(is_legal) {
        Some("is not legal on Windows (no <>:\"|?*, no dot or space at a name's end, no device name such as `con`)")
    } else {
        None
    }
}

/// One line for each broken rule, with its JSON path.
pub fn faults(manifest: &Value) -> Vec<String> {
    let root = Node::root(manifest);
    let mut faults = Faults::default();
    if faults.object(&root).is_some() {
        check_identity(&root, &mut faults);
        check_metadata(&root.key("metadata"), &mut faults);
        dependencies::check(&root, &mut faults);
        check_script(&root, &mut faults);
        check_lists(&root, &mut faults);
        check_no_null(&root, &mut faults);
    }
    faults.0
}

fn check_identity(root: &Node, faults: &mut Faults) {
    faults.exactly(&root.key("format").key("name"), "skieo-mod");
    faults.text(&root.key("format").key("version"), "a version such as \"1.0.0\"", |text| {
        semver::Version::parse(text).is_ok_and(|version| text == format!("1.{}.{}", version.minor, version.patch))
    });
    faults.text(&root.key("id"), ID_RULE, is_id);
}

fn check_metadata(metadata: &Node, faults: &mut Faults) {
    faults.text(&metadata.key("version"), "a version such as \"1.2.3\"", |text| semver::Version::parse(text).is_ok());
    let mut texts = vec![metadata.key("name"), metadata.key("description")];
    texts.extend(faults.list(&metadata.key("authors"), 1..=MOST_AUTHORS).unwrap_or_default());
    texts.extend(metadata.key("license").present());
    if let Some(language) = metadata.key("language").present() {
        faults.text(&language, LANGUAGE_RULE, is_language);
    }
    let translations = metadata.key("localizations").present().filter(|all| faults.object(all).is_some());
    for (language, translation) in translations.iter().flat_map(Node::entries) {
        if !is_language(language) {
            faults.add(&translation, format_args!("its key must be {LANGUAGE_RULE}"));
        }
        faults.object(&translation);
        texts.extend(["name", "description", "license"].into_iter().filter_map(|key| translation.key(key).present()));
    }
    let tags = metadata.key("tags").present().and_then(|tags| faults.list(&tags, 0..=MOST_TAGS)).unwrap_or_default();
    let mut seen = BTreeSet::new();
    for tag in tags.iter().filter(|tag| tag.as_str().is_some_and(|text| !seen.insert(text))) {
        faults.add(tag, "is listed twice");
    }
    for node in texts.iter().chain(&tags) {
        faults.text(node, "some text", |text| !text.trim().is_empty());
    }
    if let Some(players) = metadata.key("players").present() {
        let fewest = faults.whole(&players.key("min"), 1..=i32::MAX.into());
        faults.whole(&players.key("max"), fewest.unwrap_or(1)..=i32::MAX.into());
    }
}

/// A language, then perhaps a script, then perhaps a region: `zh-Hant-TW`.
fn is_language(code: &str) -> bool {
    let mut parts = code.split('-').map(str::as_bytes).peekable();
    let is_all = |part: &[u8], length: usize, class: fn(&u8) -> bool| part.len() == length && part.iter().all(class);
    let language = parts.next_if(|part| [2, 3].iter().any(|&length| is_all(part, length, u8::is_ascii_lowercase)));
    parts.next_if(|part| matches!(part, [b'A'..=b'Z', rest @ ..] if is_all(rest, 3, u8::is_ascii_lowercase)));
    parts.next_if(|part| is_all(part, 2, u8::is_ascii_uppercase) || is_all(part, 3, u8::is_ascii_digit));
    language.is_some() && parts.next().is_none()
}

fn check_script(root: &Node, faults: &mut Faults) {
    if let Some(runtime) = root.key("runtime").present() {
        faults.exactly(&runtime, "map-api");
    }
    let script = root.key("script");
    faults.exactly(&script.key("language"), "lua");
    faults.text(&script.key("api"), "a version such as \"1.4\"", |text| {
        text.strip_prefix("1.").is_some_and(|minor| !minor.is_empty() && minor.bytes().all(|c| c.is_ascii_digit()))
    });
    for permission in faults.optional_list(script.key("permissions")) {
        faults.text(&permission, "\"gameplay\" or \"skieo.unrestricted\"", |text| {
            matches!(text, "gameplay" | "skieo.unrestricted")
        });
    }
}

fn check_lists(root: &Node, faults: &mut Faults) {
    let files = faults.list(&root.key("files"), 1..=MOST_FILES).unwrap_or_default();
    let mut seen = BTreeMap::from([
        (FILE.to_string(), "the manifest itself, which is never listed"),
        ("custom-map.json".into(), "a map's manifest, which no mod may hold"),
    ]);
    for file in &files {
        let Some(path) = faults.expect(file, "a path", Value::as_str) else { continue };
        if let Some(fault) = path_fault(path) {
            faults.add(file, format_args!("`{path}` {fault}"));
        } else if let Some(first) = seen.insert(path.to_lowercase(), &file.path) {
            faults.add(file, format_args!("`{path}` is, ignoring case, the same as {first}"));
        }
    }
    let content = root.key("content");
    if content.value.is_some() {
        faults.object(&content);
    }
    let assets = faults.optional_list(content.key("assets"));
    for node in assets.iter().chain([&root.key("script").key("entry")]) {
        faults.text(node, "one of `files`", |path| files.iter().any(|file| file.as_str() == Some(path)));
    }
}

fn check_no_null(node: &Node, faults: &mut Faults) {
    match node.value {
        Some(Value::Null) => faults.add(node, "is null; remove it or give it a value"),
        Some(Value::Object(entries)) => entries.keys().for_each(|key| check_no_null(&node.key(key), faults)),
        _ => node.items().iter().for_each(|item| check_no_null(item, faults)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids() {
        for id in ["a.b", "you.grey-wolves_2", &format!("a.{}", "b".repeat(118))] {
            assert!(is_id(id), "{id}");
            assert_eq!(faults(&starter(id)), [""; 0]);
        }
        for id in
            ["", "wolves", "You.wolves", "a..b", "a.b.", "-a.b", "a.b/c", "é.a", &format!("a.{}", "b".repeat(119))]
        {
            assert!(!is_id(id), "{id}");
        }
    }

    #[test]
    fn paths() {
        for path in ["a", "Assets/condor/com10.png", "Données/a b.txt", ".keep", &"a".repeat(240)] {
            assert_eq!(path_fault(path), None, "{path}");
        }
        for path in ["", "/a", "a/", "a//b", "../a", "a\\b", "C:/a", "a?", "a\n", "a./b", "a ", "x/AUX.png", "lpt1/a"] {
            assert!(path_fault(path).is_some(), "{path}");
        }
        assert!(path_fault(&"a".repeat(241)).is_some());
    }

    #[test]
    fn languages() {
        assert!(["en", "gsw", "fr-CA", "zh-Hant", "zh-Hant-TW", "es-419"].into_iter().all(is_language));
        assert!(!["", "English", "EN", "en_GB", "en-gb", "en-", "-CA", "fr-CA-Hant"].into_iter().any(is_language));
    }

    #[test]
    fn every_fault_is_reported_with_its_path() {
        let mut manifest = starter("you.wolves");
        manifest["metadata"]["version"] = json!("1.0");
        manifest["metadata"]["authors"] = json!([]);
        manifest["dependencies"] = json!([{ "id": "a.b", "version": "1.2" }]);
        manifest["script"]["permissions"] = json!(["root"]);
        manifest["files"] = json!(["a.png", "A.PNG", FILE]);
        manifest["content"]["assets"] = json!(["a.png", "b.png"]);
        manifest["extra"] = json!([{ "x": null }]);
        let faults = faults(&manifest);
        let paths: Vec<_> = faults.iter().filter_map(|fault| fault.split(": ").next()).collect();
        let expected = "$.metadata.version $.metadata.authors $.dependencies[0].version $.script.permissions[0] \
                        $.files[1] $.files[2] $.content.assets[1] $.script.entry $.extra[0].x";
        assert_eq!(paths.join(" "), expected);
    }
}
