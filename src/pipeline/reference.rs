//! Makes `docs/pipeline-keys.md` and `docs/pipeline.schema.json` from the types, and keeps them current.

use std::fmt::Write;
use std::path::Path;

use serde_json::Value as Json;
use toml::{Table, Value};

use super::schema::{SCHEMA, properties, range};
use super::{Document, Lineage};

const INTRODUCTION: &str = "\
# Pipeline keys

Every key of a [pipeline](pipelines.md). Only those marked required must be given, and only if their table is.
In a position, X is forward, Y is to the animal's right and Z is up. Lengths in cm are before `orient.height` is applied.
[pipeline.schema.json](pipeline.schema.json) holds the same facts for editors.

This page is generated from `src/pipeline`. Rewrite it with `FOXCONV_BLESS=1 cargo test --lib reference`.
";

/// A key's doc comment, taken apart.
struct Comment<'a> {
    meaning: String,
    default: Option<&'a str>,
    example: Option<&'a str>,
}

fn comment(schema: &Json) -> Comment<'_> {
    let lines = || schema["description"].as_str().unwrap_or_default().lines();
    let prose = lines().filter(|line| !line.starts_with("Default: ") && !line.starts_with("Example: "));
    Comment {
        meaning: prose.collect::<Vec<_>>().join(" "),
        default: lines().find_map(|line| line.strip_prefix("Default: ")),
        example: lines().find_map(|line| line.strip_prefix("Example: `")?.strip_suffix('`')),
    }
}

/// The schema of the values in a table whose keys are the user's own names.
fn named(schema: &Json) -> Option<&Json> {
    schema.get("additionalProperties").filter(|any| any.is_object())
}

fn is_table(schema: &Json) -> bool {
    schema["type"] == "object" || schema["items"]["type"] == "object"
}

fn type_name(schema: &Json) -> String {
    if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().map(type_name).collect::<Vec<_>>().join(" or ");
    }
    match (schema["type"].as_str().expect("a type"), schema["minItems"].as_u64()) {
        ("array", Some(count)) if schema["maxItems"] == count => format!("{count} × {}", type_name(&schema["items"])),
        ("array", _) => format!("list of {}", type_name(&schema["items"])),
        (name, _) => name.into(),
    }
}

fn row(key: &str, schema: &Json, comment: &Comment, required: bool) -> String {
    let scalar = std::iter::successors(Some(schema), |list| list.get("items")).last().unwrap_or(schema);
    let default = match (comment.default, schema.get("default")) {
        _ if required => "required".into(),
        (Some(words), _) => words.into(),
        (None, Some(value)) => format!("`{}`", Value::try_from(value).expect("a TOML value")),
        (None, None) => "none".into(),
    };
    let example = comment.example.unwrap_or_else(|| panic!("`{key}` has no `Example:` line"));
    let cells = [
        format!("`{key}`"),
        comment.meaning.clone(),
        type_name(schema),
        scalar["x-unit"].as_str().unwrap_or_default().into(),
        range(scalar).unwrap_or_default(),
        default,
        format!("`{example}`"),
    ];
    format!("| {} |\n", cells.map(|cell| cell.replace('|', "\\|")).join(" | "))
}

/// Writes the table at `path`, and then the tables within it.
fn describe(page: &mut String, path: &str, schema: &Json) {
    let about = comment(schema);
    let (mut keys, mut path) = (schema.get("items").unwrap_or(schema), path.to_owned());
    while let Some(inner) = named(keys).filter(|inner| is_table(inner)) {
        (keys, path) = (inner, format!("{path}.{}", if path.ends_with(".NAME") { "JOINT" } else { "NAME" }));
    }
    let _ = match schema.get("items") {
        _ if path.is_empty() => writeln!(page, "\n## Top level"),
        Some(_) => writeln!(page, "\n## `[[{path}]]`\n\n{}", about.meaning),
        None => writeln!(page, "\n## `[{path}]`\n\n{}", about.meaning),
    };
    let _ = about.default.map(|default| writeln!(page, "Default: {default}."));
    let _ = schema["maxItems"].as_u64().map(|most| writeln!(page, "At most {most}."));

    let is_required = |key: &str| keys["required"].as_array().is_some_and(|all| all.contains(&key.into()));
    let values = properties(keys).filter(|(_, schema)| !is_table(schema));
    let mut rows: String = values.map(|(key, schema)| row(key, schema, &comment(schema), is_required(key))).collect();
    rows.extend(named(keys).map(|any| row("NAME", any, &Comment { meaning: "See above.".into(), ..about }, false)));
    if !rows.is_empty() {
        page.push_str("\n| Key | Meaning | Type | Unit | Range | Default | Example |\n");
        page.push_str("| --- | --- | --- | --- | --- | --- | --- |\n");
        page.push_str(&rows);
    }

    let tables: Vec<_> = properties(keys).filter(|(_, schema)| is_table(schema)).collect();
    let below = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    // A joint's six waves have the same keys, so those are listed once.
    if tables.len() > 1 && tables.iter().all(|(_, schema)| properties(schema).any(|(key, _)| key == "swing")) {
        page.push_str("\n| `KEY` | Meaning |\n| --- | --- |\n");
        page.extend(tables.iter().map(|(key, schema)| format!("| `{key}` | {} |\n", comment(schema).meaning)));
        let mut shared = tables[0].1.clone();
        shared["description"] = "Each of those is a table of these keys.".into();
        return describe(page, &below("KEY"), &shared);
    }
    tables.into_iter().for_each(|(key, schema)| describe(page, &below(key), schema));
}

/// A value in which every key has its example.
fn examples(schema: &Json) -> Value {
    let own = comment(schema).example.map(|text| text.parse::<Value>().unwrap_or_else(|e| panic!("{text}: {e}")));
    match (named(schema), own) {
        (Some(any), own) => Table::from_iter([("name".into(), own.unwrap_or_else(|| examples(any)))]).into(),
        (None, Some(own)) => own,
        (None, None) if schema["type"] == "array" => vec![examples(&schema["items"])].into(),
        (None, None) => {
            Table::from_iter(properties(schema).map(|(key, schema)| (key.clone(), examples(schema)))).into()
        }
    }
}

fn keep_current(file: &str, text: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if std::env::var_os("FOXCONV_BLESS").is_some() {
        std::fs::write(&path, text).unwrap();
    }
    let current = std::fs::read_to_string(&path).is_ok_and(|saved| saved == text);
    assert!(current, "{file} is out of date: run the tests with FOXCONV_BLESS=1");
}

#[test]
fn the_key_reference_is_current() {
    let mut page = INTRODUCTION.to_owned();
    describe(&mut page, "", &SCHEMA);
    keep_current("docs/pipeline-keys.md", &page);
}

#[test]
fn the_schema_is_current() {
    keep_current("docs/pipeline.schema.json", &format!("{:#}\n", *SCHEMA));
}

#[test]
fn every_example_parses() {
    let text = toml::to_string(&examples(&SCHEMA)).unwrap();
    let pipeline = Lineage::read(Document { file: "examples".into(), text, path: None })
        .unwrap_or_else(|error| panic!("{error}"))
        .pipeline();
    assert_eq!((pipeline.fit.vertices, pipeline.listed_clips[0].frames), (Some(2500), Some(24)));
}

#[test]
fn every_snippet_of_the_guide_parses() {
    let guide = include_str!("../../docs/pipelines.md");
    let snippets: Vec<&str> = guide.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!snippets.is_empty());
    for text in snippets {
        Document { file: "pipelines.md".into(), text: text.into(), path: None }
            .keys()
            .unwrap_or_else(|error| panic!("{error}"));
    }
}
