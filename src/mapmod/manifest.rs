//! `custom-mod.json`. It stays a JSON value throughout, so that keys which foxconv does not know survive.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::json::{Faults, Node};
use crate::payload::names;

pub const FILE: &str = "custom-mod.json";
pub const ENTRY_SCRIPT: &str = "Scripts/main.lua";
pub const FIRST_VERSION: semver::Version = semver::Version::new(0, 1, 0);
const ID_RULE: &str =
    "two or more words of a-z and 0-9, joined by `.`, `_` or `-`, as in `you.wolves` (at most 120 characters)";
/// The manifest is the package's 4,096th entry.
const MOST_FILES: usize = 4095;

/// For the command line.
pub fn parse_id(id: &str) -> Result<String, String> {
    if is_id(id) { Ok(id.into()) } else { Err(format!("an id is {ID_RULE}")) }
}

fn is_id(id: &str) -> bool {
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
        check_dependencies(&root, &mut faults);
        check_script(&root, &mut faults);
        check_lists(&root, &mut faults);
        check_no_null(&root, &mut faults);
    }
    faults.0
}

fn check_identity(root: &Node, faults: &mut Faults) {
    faults.exactly(&root.key("format").key("name"), "skieo-mod");
    faults.exactly(&root.key("format").key("version"), "1.0.0");
    faults.text(&root.key("id"), ID_RULE, is_id);
    let metadata = root.key("metadata");
    faults.text(&metadata.key("version"), "a version such as \"1.2.3\"", |text| semver::Version::parse(text).is_ok());
    let mut texts = vec![metadata.key("name"), metadata.key("description")];
    texts.extend(faults.list(&metadata.key("authors"), 1..=32).unwrap_or_default());
    texts.extend(["license", "language"].into_iter().filter_map(|key| metadata.key(key).present()));
    for node in texts {
        faults.text(&node, "some text", |text| !text.trim().is_empty());
    }
}

fn check_dependencies(root: &Node, faults: &mut Faults) {
    for dependency in faults.optional_list(root.key("dependencies")) {
        faults.text(&dependency.key("id"), ID_RULE, is_id);
        faults.text(&dependency.key("version"), "a requirement such as \"=1.2.3\"", |text| !text.is_empty());
    }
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
    let mut seen = BTreeMap::from([(FILE.to_string(), "the manifest itself, which is never listed")]);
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
    fn every_fault_is_reported_with_its_path() {
        let mut manifest = starter("you.wolves");
        manifest["metadata"]["version"] = json!("1.0");
        manifest["metadata"]["authors"] = json!([]);
        manifest["dependencies"] = json!([{ "id": "a.b" }]);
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
