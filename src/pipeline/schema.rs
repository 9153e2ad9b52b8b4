//! The JSON Schema of the language, and the check of a document's keys and ranges against it.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use serde_json::Value as Json;
use toml::Value;

use super::Pipeline;
use crate::diagnostics::{Error, Result, synonym};

/// Beyond any real mesh, and small enough that squaring it stays finite in an `f32`.
const LARGEST_NUMBER: f64 = 1e12;

pub static SCHEMA: LazyLock<Json> = LazyLock::new(schema_of::<Pipeline>);

pub fn schema_of<T: schemars::JsonSchema>() -> Json {
    // TOML has no null: an optional key is simply absent.
    let without_null = RecursiveTransform(|schema: &mut schemars::Schema| {
        if let Some(first) = schema.get("type").and_then(|types| types.get(0)).cloned() {
            schema.insert("type".into(), first);
        }
        if let Some(Json::Array(choices)) = schema.get_mut("enum") {
            choices.retain(|choice| !choice.is_null());
        }
        if let Some(Json::Array(choices)) = schema.get_mut("anyOf") {
            choices.retain(|choice| choice["type"] != "null");
            if let [Json::Object(only)] = &choices.clone()[..] {
                schema.remove("anyOf");
                // The key's own description outranks its type's.
                let own = std::mem::replace(schema.ensure_object(), only.clone());
                schema.ensure_object().extend(own);
            }
        }
        if schema.get("default").is_some_and(|default| default.is_null() || default.is_object()) {
            schema.remove("default");
        }
        // An `f32` such as 0.35 would otherwise show as 0.3499999940395355.
        if let Some(default) = schema.get_mut("default").filter(|default| default.is_f64()) {
            *default = (default.as_f64().unwrap_or_default() as f32).to_string().parse().expect("a JSON number");
        }
        schema.remove("format");
    });
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    settings.with_transform(without_null).into_generator().into_root_schema_for::<T>().to_value()
}

/// The schema of `key` within a table's `schema`.
pub fn member<'a>(schema: &'a Json, key: &str) -> Option<&'a Json> {
    schema["properties"].get(key).or(schema.get("additionalProperties").filter(|any| any.is_object()))
}

/// The bounds of a number in words, if it has any.
pub fn range(schema: &Json) -> Option<String> {
    if let Some(choices) = schema["enum"].as_array() {
        return Some(format!("one of {}", choices.iter().map(Json::to_string).collect::<Vec<_>>().join(", ")));
    }
    let bound = |key: &str| schema[key].as_f64();
    Some(match (bound("exclusiveMinimum"), bound("minimum"), bound("maximum")) {
        (Some(low), _, Some(high)) => format!("over {low}, at most {high}"),
        (Some(low), _, None) => format!("over {low}"),
        (None, Some(low), Some(high)) => format!("{low} to {high}"),
        (None, Some(low), None) => format!("{low} or more"),
        (None, None, _) => return None,
    })
}

pub fn properties(schema: &Json) -> impl Iterator<Item = (&String, &Json)> {
    schema["properties"].as_object().into_iter().flatten()
}

/// In TOML a key belongs to the header above it, so a line added at either end of a file often lands in the wrong table.
fn unknown_key(key: &str, schema: &Json, root: &Json) -> Error {
    let known = || properties(schema).map(|(known, _)| known.as_str());
    let header = |(name, table): (&String, &Json)| match table.get("items") {
        Some(item) => item["properties"].get(key).map(|_| format!("under `[[{name}]]`")),
        None => table["properties"].get(key).map(|_| format!("under `[{name}]`")),
    };
    let top = root["properties"].get(key).map(|_| "above the first header".to_owned());
    let homes: Vec<String> = top.into_iter().chain(properties(root).filter_map(header)).collect();
    let is_misspelt = known().any(|known| strsim::damerau_levenshtein(known, key) <= 1);
    if homes.is_empty() || is_misspelt || synonym(key, known()).is_some() {
        return Error::unknown("key", key, known());
    }
    Error::new(format!("the key `{key}` does not belong here"), format!("move it {}", homes.join(" or ")))
}

/// Refuses unknown keys and values out of range. Wrong types are left to serde, which words them well.
/// A stray key is told where in `root` it belongs.
pub fn validate(value: &Value, schema: &Json, root: &Json, path: &str) -> Result<()> {
    let below = |key: &str| if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
    let refuse = |cause: String, remedy: String| Err(Error::new(cause, remedy).at_key(path));
    let name = path.rsplit('.').find(|key| key.parse::<usize>().is_err()).unwrap_or(path);
    match value {
        Value::Table(table) if schema["type"] == "object" => table.iter().try_for_each(|(key, value)| {
            let member = member(schema, key).ok_or_else(|| unknown_key(key, schema, root).at_key(below(key)))?;
            validate(value, member, root, &below(key))
        }),
        Value::Table(_) if schema["items"]["type"] == "object" => {
            refuse(format!("`{name}` is a list of tables"), format!("start each with `[[{path}]]`, in double brackets"))
        }
        // serde would take the entries for the table's values, in order.
        Value::Array(_) if schema["type"] == "object" => {
            let remedy =
                if path == "clips" { "start each clip with `[[clip]]`" } else { "use single brackets for its header" };
            refuse(format!("`{name}` is one table, not a list"), remedy.into())
        }
        Value::Array(items) => {
            let (fewest, most) = (schema["minItems"].as_u64().unwrap_or(0), schema["maxItems"].as_u64());
            let count = items.len() as u64;
            if let Some(limit) = most.filter(|&most| count > most).or((count < fewest).then_some(fewest)) {
                let word = if most == Some(fewest) {
                    "exactly"
                } else if count < fewest {
                    "at least"
                } else {
                    "at most"
                };
                return refuse(format!("`{name}` has {count} entries"), format!("give {word} {limit}"));
            }
            let check = |(i, item): (usize, &Value)| validate(item, &schema["items"], root, &below(&i.to_string()));
            items.iter().enumerate().try_for_each(check)
        }
        Value::Integer(_) | Value::Float(_) => {
            let number = value.as_float().or(value.as_integer().map(|whole| whole as f64)).unwrap_or_default();
            let open_end = number.is_infinite() && path.contains(".within.");
            if number.is_nan() || number.abs() > LARGEST_NUMBER && !open_end {
                return refuse(format!("`{name}` is {value}"), "give an ordinary number".into());
            }
            let breaks =
                |key: &str, beyond: fn(&f64, &f64) -> bool| schema[key].as_f64().is_some_and(|b| beyond(&number, &b));
            let unlisted =
                schema["enum"].as_array().is_some_and(|all| all.iter().all(|one| one.as_f64() != Some(number)));
            if unlisted
                || breaks("minimum", f64::lt)
                || breaks("exclusiveMinimum", f64::le)
                || breaks("maximum", f64::gt)
            {
                return refuse(
                    format!("`{name}` is {value}"),
                    format!("make it {}", range(schema).unwrap_or_default()),
                );
            }
            Ok(())
        }
        _ => Ok(()),
    }
}
