//! Edits to a pipeline: the one that cures an error, and how to tell a person to make one.

use toml::{Table, Value};

use super::schema::{SCHEMA, member};
use crate::diagnostics::{Edit, Error, Fix, Step};

/// The edit that the error's fix comes to in a file with these `keys`, if the file has the key at fault.
pub fn curing(error: &Error, keys: &Table) -> Option<Vec<Edit>> {
    let root = Value::Table(keys.clone());
    let (path, value) = find(&root, error.key()?)?;
    let Fix::Respell { wrong, right } = error.fix()? else {
        return Some(vec![Edit { path, value: None }]);
    };
    if value.as_str() == Some(wrong) {
        return Some(vec![Edit { path, value: Some(right.as_str().into()) }]);
    }
    let (last, table) = path.split_last()?;
    if *last != Step::Name(wrong.clone()) {
        return None;
    }
    let renamed = [table, &[Step::Name(right.clone())]].concat();
    let value = serde_json::to_value(value).ok()?;
    Some(vec![Edit { path, value: None }, Edit { path: renamed, value: Some(value) }])
}

/// The steps to the dotted `key`, and its value. A name may have dots of its own, as in `materials.Fur.001`.
fn find<'a>(value: &'a Value, key: &str) -> Option<(Vec<Step>, &'a Value)> {
    if key.is_empty() {
        return Some((Vec::new(), value));
    }
    let below = |name: &str, step: Step, inner: &'a Value| {
        let (mut path, found) = find(inner, after(key, name)?)?;
        path.insert(0, step);
        Some((path, found))
    };
    match value {
        Value::Table(table) => table.iter().find_map(|(name, inner)| below(name, Step::Name(name.clone()), inner)),
        Value::Array(items) => items.iter().enumerate().find_map(|(index, item)| {
            let name = item.get("name").and_then(Value::as_str);
            below(&index.to_string(), name.map_or(Step::Index(index), |name| Step::Name(name.into())), item)
        }),
        _ => None,
    }
}

/// What is left of the dotted `key` below its first part, if that is `name`.
pub fn after<'a>(key: &'a str, name: &str) -> Option<&'a str> {
    if key == name { Some("") } else { key.strip_prefix(name)?.strip_prefix('.') }
}

/// An edit in words, and the line to write, if there is one. What stands between backticks is code.
///
/// The line comes without its table's header, which a file may hold only once.
pub fn instruction(edit: &Edit) -> (String, Option<String>) {
    let is_list = |name: &str| member(&SCHEMA, name).is_some_and(|schema| schema["type"] == "array");
    let (place, key) = match &edit.path[..] {
        [Step::Name(list), Step::Name(name), key @ ..] if is_list(list) && !key.is_empty() => {
            (format!("In the `[[{list}]]` named `{name}`"), dotted(key))
        }
        [table @ .., key] if !table.is_empty() => (format!("Under `[{}]`", dotted(table)), key.to_string()),
        key => ("At the top of your pipeline".into(), dotted(key)),
    };
    match edit.value.as_ref().and_then(|value| Value::try_from(value).ok()) {
        Some(value) => {
            (format!("{place}, write this in place of any `{key}` there:"), Some(format!("{key} = {value}")))
        }
        None => (format!("{place}, delete `{key}`."), None),
    }
}

fn dotted(steps: &[Step]) -> String {
    Vec::from_iter(steps.iter().map(Step::to_string)).join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cure(error: Error, text: &str) -> String {
        serde_json::to_string(&curing(&error, &text.parse().unwrap())).unwrap()
    }

    #[test]
    fn a_misspelt_value_is_replaced_and_a_misspelt_key_is_renamed() {
        let motion = Error::unknown("motion", "swey", ["sway"]).at_key("clip.0.motions.1");
        assert_eq!(
            cure(motion, "clip = [{ name = 'idle', motions = ['nod', 'swey'] }]"),
            r#"[{"path":["clip","idle","motions",1],"value":"sway"}]"#
        );
        let material = Error::unknown("material", "Fur.01", ["Fur.001"]).at_key("materials.Fur.01");
        assert_eq!(
            cure(material, "materials.'Fur.01'.colour = [1, 2, 3]"),
            r#"[{"path":["materials","Fur.01"]},{"path":["materials","Fur.001"],"value":{"colour":[1,2,3]}}]"#
        );
    }

    #[test]
    fn a_key_that_the_file_lacks_gets_no_edit() {
        assert_eq!(cure(Error::new("", "").at_needless_key("rig.skin"), "rig.foot = 'toe'"), "null");
    }

    #[test]
    fn an_instruction_names_the_table_and_keeps_names_as_they_are() {
        let (words, line) = instruction(&Edit::set(&["materials", "Fur.1", "colour"], [1, 2, 3]));
        assert!(words.starts_with("Under `[materials.\"Fur.1\"]`"), "{words}");
        assert_eq!(line.unwrap(), "colour = [1, 2, 3]");
        let line = instruction(&Edit::set(&["parts", "keep"], ["a\"b", "c\\d"])).1.unwrap();
        assert_eq!(line.parse::<Table>().unwrap()["keep"], Value::from(vec!["a\"b", "c\\d"]));
        let removal = instruction(&Edit::remove(&["clip", "walk", "gait", "roll"]));
        assert_eq!(removal, ("In the `[[clip]]` named `walk`, delete `gait.roll`.".into(), None));
    }
}
