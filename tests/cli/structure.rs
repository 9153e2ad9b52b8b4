//! The shape of the source tree.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

/// In their order. One may use those before it.
const STAGES: [&str; 11] =
    ["source", "import", "cleanup", "orient", "body", "size", "clip", "coat", "fit", "bake", "export"];

/// Each top-level module's code, without its comments and its tests.
fn modules() -> BTreeMap<String, String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut modules = BTreeMap::<String, String>::new();
    for path in glob::glob(&format!("{}/**/*.rs", glob::Pattern::escape(root.to_str().unwrap()))).unwrap() {
        let path = path.unwrap();
        let inside = path.strip_prefix(&root).unwrap().with_extension("");
        if inside.iter().any(|step| ["tests", "testing", "specimen", "lib", "main"].contains(&step.to_str().unwrap())) {
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().take_while(|line| !["#[test]", "mod tests {"].contains(line));
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).flat_map(|line| [line, "\n"]);
        modules.entry(inside.iter().next().unwrap().to_str().unwrap().into()).or_default().extend(code);
    }
    modules
}

fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let modules = modules();
    let first_word =
        |text: &str| String::from_iter(text.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_'));
    let named = |after: &str| match after.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').map(first_word).collect(),
        None => vec![first_word(after)],
    };
    let of = |(name, code): (&String, &String)| {
        let used = code.split("crate::").skip(1).flat_map(named);
        (name.clone(), used.filter(|other| other != name && modules.contains_key(other)).collect())
    };
    modules.iter().map(of).collect()
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut left = imports();
    assert!(STAGES.iter().skip(1).all(|stage| left["convert"].contains(*stage)), "the imports were misread");
    while let Some(leaf) = left.keys().find(|name| left[*name].iter().all(|used| !left.contains_key(used))).cloned() {
        left.remove(&leaf);
    }
    assert!(left.is_empty(), "a circle runs through some of these: {left:#?}");
}

#[test]
fn a_stage_knows_neither_a_later_stage_nor_the_whole_pipeline() {
    let (modules, imports) = (modules(), imports());
    for (index, stage) in STAGES.into_iter().enumerate() {
        for later in &STAGES[index + 1..] {
            assert!(!imports[stage].contains(*later), "`{stage}` imports `{later}`");
        }
        let mut words = modules[stage].split(|c: char| !c.is_alphanumeric());
        assert!(!words.any(|word| word == "Pipeline"), "`{stage}` names `Pipeline`");
    }
    assert!(!imports["fit"].contains("body") && !imports["fit"].contains("clip"), "`fit` is to see only vertices");
}
