//! Writes a pipeline out as TOML for a person to edit.

use std::fmt::Write;

use serde_json::Value as Json;
use toml::{Table, Value};

use super::Pipeline;
use super::schema::{SCHEMA, member};

/// Guesses that follow from other keys. They are written commented out, so that an edit elsewhere finds them afresh.
const DEPENDENT: [&str; 16] = [
    "species",
    "coat.young",
    "orient.height",
    "rig.foot",
    "rig.gape",
    "orient.origin",
    "orient.scale",
    "fit.vertices",
    "fit.tolerance",
    "joints.*",
    "ground.enabled",
    "ground.sole_height_cm",
    "ground.paw_ramp_cm",
    "snow.height_ramp_cm",
    "clip.frames",
    "clip.gait",
];

const HEADER: &str = "\
## A foxconv pipeline: run it with `foxconv THIS-FILE`. docs/pipeline-keys.md describes every key.
## A line behind one `#` is a guess that depends on other keys. Remove the `#` to pin or correct it.
";

/// `settled` is what a conversion made of the pipeline that it was `given`.
pub fn render(given: &Pipeline, settled: &Pipeline) -> String {
    let (given, settled) = (table(given), table(settled));
    let mut text = HEADER.to_owned();
    let is_block = |value: &Value| value.is_table() || value.as_array().is_some();
    for (key, value) in settled.iter().filter(|(_, value)| !is_block(value)) {
        let is_guess = DEPENDENT.contains(&key.as_str()) && !given.contains_key(key);
        let _ = writeln!(text, "{}{key} = {value}", if is_guess { "# " } else { "" });
    }
    for (key, value) in &settled {
        let schema = member(&SCHEMA, key).unwrap_or(&Json::Null);
        let given = given.get(key);
        let blocks: Vec<(String, &Value, Option<&Value>)> = match value {
            Value::Array(items) => {
                let twin = |item: &Value| given?.as_array()?.iter().find(|twin| twin.get("name") == item.get("name"));
                items.iter().map(|item| (format!("[[{key}]]"), item, twin(item))).collect()
            }
            Value::Table(named) if schema["additionalProperties"]["type"] == "object" => {
                named.iter().map(|(name, item)| (format!("[{key}.{}]", quoted(name)), item, Some(item))).collect()
            }
            Value::Table(keys) if !keys.is_empty() || schema["properties"].is_object() => {
                vec![(format!("[{key}]"), value, given)]
            }
            _ => Vec::new(),
        };
        for (i, (header, block, given)) in blocks.into_iter().enumerate() {
            text.push('\n');
            let description = schema["description"].as_str().filter(|_| i == 0).unwrap_or_default();
            for line in description.lines().filter(|line| !line.starts_with("Example:")) {
                let _ = writeln!(text, "## {line}");
            }
            let _ = writeln!(text, "{header}");
            write_keys(&mut text, key, block, given);
        }
    }
    text
}

fn write_keys(text: &mut String, table: &str, block: &Value, given: Option<&Value>) {
    for (key, value) in block.as_table().into_iter().flatten() {
        let items = value.as_array().map(Vec::as_slice);
        if items.is_some_and(<[Value]>::is_empty) && table != "parts" {
            continue;
        }
        let dependent = DEPENDENT.iter().any(|pattern| super::matches(pattern, &format!("{table}.{key}")));
        let pinned = given.and_then(|given| given.get(key));
        let (mark, value) = match pinned {
            Some(pinned) if dependent => ("", pinned),
            None if dependent => ("# ", value),
            _ => ("", value),
        };
        let _ = match items.filter(|items| items.iter().any(Value::is_table)) {
            Some(rows) => {
                writeln!(text, "{key} = [\n{}]", rows.iter().map(|row| format!("  {row},\n")).collect::<String>())
            }
            None => writeln!(text, "{mark}{} = {value}", quoted(key)),
        };
    }
}

fn quoted(key: &str) -> String {
    if super::is_legal_word(key) { key.to_owned() } else { Json::from(key).to_string() }
}

/// By way of text, which keeps an `f32` such as 0.68 short.
pub fn table(pipeline: &Pipeline) -> Table {
    toml::to_string(pipeline).ok().and_then(|text| text.parse().ok()).expect("every pipeline is valid TOML")
}
