//! Makes an edit in a TOML file's text, and keeps its comments, its order and its line ends.

use serde_json::Value as Json;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike, Value};
use toml_parser::lexer::{Token, TokenKind};

use crate::diagnostics::{Edit, Step};

/// Nothing if the text is no TOML, or has something else where the edit's path needs a table or a list.
pub fn rewritten(text: &str, edit: &Edit) -> Option<String> {
    let old = text.replace("\r\n", "\n");
    let mut document: DocumentMut = old.parse().ok()?;
    let closing = document.trailing().as_str().unwrap_or_default().to_owned();
    let unchanged = document.to_string();
    match &edit.value {
        Some(value) => set(document.as_item_mut(), &edit.path, value)?,
        None => remove(document.as_item_mut(), &edit.path),
    }
    let mut new = document.to_string();
    // The comments that close a file are about its last table, so a new table goes below them.
    let added = unchanged.strip_suffix(&closing).and_then(|body| new.strip_prefix(body)?.strip_suffix(&closing));
    if let Some(table) = added.filter(|added| added.starts_with("\n[")) {
        new = format!("{}\n{table}", unchanged.trim_end());
    }
    let new = with_comments_of(&old, in_order_of(&old, &unchanged, &new).unwrap_or(new));
    // The parser's limits, such as that on nesting, hold for what is written too.
    new.parse::<DocumentMut>().ok()?;
    Some(if text.contains("\r\n") { new.replace('\n', "\r\n") } else { new })
}

/// What a file's `keys` have at the end of a path.
pub fn value_at<'a>(keys: &'a toml::Value, path: &[Step]) -> Option<&'a toml::Value> {
    path.iter().try_fold(keys, |value, step| match (value, step) {
        (toml::Value::Array(items), Step::Name(name)) => {
            items.iter().find(|item| item.get("name").and_then(toml::Value::as_str) == Some(name))
        }
        (_, Step::Name(name)) => value.get(name),
        (_, &Step::Index(index)) => value.get(index),
    })
}

/// Where a step leads in a list.
fn place_in(list: &Item, step: &Step) -> Option<usize> {
    match step {
        Step::Name(name) => (0..)
            .map_while(|index| list.get(index))
            .position(|entry| entry.get("name").and_then(Item::as_str) == Some(name)),
        &Step::Index(index) => list.get(index).map(|_| index),
    }
}

fn child<'a>(item: &'a mut Item, step: &Step) -> Option<&'a mut Item> {
    match step {
        Step::Name(name) if item.is_table_like() => item.as_table_like_mut()?.get_mut(name),
        _ => place_in(item, step).and_then(|index| item.get_mut(index)),
    }
}

fn remove(item: &mut Item, path: &[Step]) {
    let Some((last, above)) = path.split_last() else { return };
    let Some(parent) = above.iter().try_fold(item, child) else { return };
    match (place_in(parent, last), parent, last) {
        (Some(index), Item::ArrayOfTables(tables), _) => drop(tables.remove(index)),
        (Some(index), Item::Value(Value::Array(items)), _) => drop(items.remove(index)),
        (_, parent, Step::Name(name)) => drop(parent.as_table_like_mut().and_then(|table| table.remove(name))),
        _ => {}
    }
}

fn set(item: &mut Item, path: &[Step], value: &Json) -> Option<()> {
    let Some((step, below)) = path.split_first() else { return replace(item, value) };
    if let Some(inner) = child(item, step) {
        return set(inner, below, value);
    }
    let Step::Name(name) = step else { return None };
    match item {
        Item::ArrayOfTables(tables) if is_entry(path, value) => tables.push(as_table(value)?),
        Item::Value(Value::Array(items)) if is_entry(path, value) => items.push(as_value(value)?),
        _ => add_key(item.as_table_like_mut()?, name, below, value)?,
    }
    Some(())
}

/// Whether `value` is the whole entry of a list that `path` names.
fn is_entry(path: &[Step], value: &Json) -> bool {
    matches!(path, [Step::Name(name)] if value["name"] == **name)
}

fn add_key(table: &mut dyn TableLike, name: &str, below: &[Step], value: &Json) -> Option<()> {
    let item = match value {
        _ if is_entry(below, value) => as_list(std::slice::from_ref(value))?,
        _ if !below.is_empty() => {
            let mut inner = Table::new();
            inner.set_implicit(true);
            inner.set_dotted(table.is_dotted());
            let mut inner = Item::Table(inner);
            set(&mut inner, below, value)?;
            inner
        }
        Json::Object(_) => Item::Table(as_table(value)?),
        Json::Array(entries) if entries.first().is_some_and(Json::is_object) => as_list(entries)?,
        _ => Item::Value(as_value(value)?),
    };
    table.insert(name, item);
    Some(())
}

/// A table stays where it is, with the lines of the keys that it keeps.
fn replace(item: &mut Item, value: &Json) -> Option<()> {
    if let (Some(table), Json::Object(keys)) = (item.as_table_like_mut(), value) {
        let going = table.iter().map(|(key, _)| key.to_owned()).filter(|key| !keys.contains_key(key));
        Vec::from_iter(going).iter().for_each(|key| drop(table.remove(key)));
        return keys.iter().try_for_each(|(key, value)| set(item, &[Step::Name(key.clone())], value));
    }
    match (item, value) {
        (Item::Value(old), _) => {
            let decor = old.decor().clone();
            *old = as_value(value)?;
            *old.decor_mut() = decor;
        }
        (item @ Item::ArrayOfTables(_), Json::Array(entries)) => *item = as_list(entries)?,
        _ => return None,
    }
    Some(())
}

fn as_value(value: &Json) -> Option<Value> {
    toml::Value::try_from(value).ok()?.to_string().parse().ok()
}

fn as_table(value: &Json) -> Option<Table> {
    Item::Value(as_value(value)?).into_table().ok()
}

fn as_list(entries: &[Json]) -> Option<Item> {
    entries.iter().map(as_table).collect::<Option<ArrayOfTables>>().map(Item::ArrayOfTables)
}

/// toml_edit gathers a table's dotted keys, which the user may have written apart. So this makes the change from
/// `unchanged` to `new` in their own lines, at the first place where it means the same.
fn in_order_of(old: &str, unchanged: &str, new: &str) -> Option<String> {
    let old = format!("{}\n", old.strip_suffix('\n').unwrap_or(old));
    let [old, from, to] = [&old, unchanged, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    if old == from {
        return None;
    }
    let head = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    let tail = from[head..].iter().rev().zip(to[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (removed, added) = (&from[head..from.len() - tail], &to[head..to.len() - tail]);
    let is_place = |&line: &usize| match removed {
        [] => line == old.len() || old[..line].last() == from[..head].last(),
        _ => old[line..].starts_with(removed),
    };
    let changed = |line: usize| [&old[..line], added, &old[line + removed.len()..]].concat().concat();
    let meant = new.parse::<toml::Table>().ok()?;
    (0..=old.len()).filter(is_place).map(changed).find(|text| text.parse().is_ok_and(|keys: toml::Table| keys == meant))
}

/// A key that goes takes the comments around it along. This puts them back, at the line where the texts part.
fn with_comments_of(old: &str, mut new: String) -> String {
    let mut lost = comments(old);
    for kept in comments(&new) {
        lost.iter().position(|&comment| comment == kept).map(|index| lost.remove(index));
    }
    let shared = old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count();
    let line_starts = tokens(&new, TokenKind::Newline).map(|newline| newline.span().end());
    let place = line_starts.take_while(|&start| start <= shared).last().unwrap_or(0);
    new.insert_str(place, &String::from_iter(lost.into_iter().flat_map(|comment| [comment, "\n"])));
    new
}

pub fn comments(text: &str) -> Vec<&str> {
    tokens(text, TokenKind::Comment).map(|comment| &text[comment.span().start()..comment.span().end()]).collect()
}

fn tokens(text: &str, kind: TokenKind) -> impl Iterator<Item = Token> {
    toml_parser::Source::new(text).lex().filter(move |token| token.kind() == kind)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn with(text: &str, path: &[&str], value: Json) -> String {
        rewritten(text, &Edit::set(path, value)).unwrap()
    }

    fn without(text: &str, path: &[&str]) -> String {
        rewritten(text, &Edit::remove(path)).unwrap()
    }

    #[test]
    fn a_changed_value_keeps_its_line_and_its_line_ends() {
        let text = "# Mine\r\n[orient]\r\nheight   = 40 # measured\r\nup = '+y'\r\n";
        assert_eq!(with(text, &["orient", "height"], json!(55)), text.replace("40", "55"));
    }

    #[test]
    fn a_new_key_goes_into_its_table_in_the_style_of_the_file() {
        let coat = ["coat", "bleach"];
        assert_eq!(with("[coat]\nhue = 3\n[fit]\n", &coat, json!(0.5)), "[coat]\nhue = 3\nbleach = 0.5\n[fit]\n");
        assert_eq!(with("coat.hue = 3\n", &coat, json!(0.5)), "coat.hue = 3\ncoat.bleach = 0.5\n");
        assert_eq!(
            with("[fit]\n# vertices = 9\n", &coat, json!(0.5)),
            "[fit]\n# vertices = 9\n\n[coat]\nbleach = 0.5\n"
        );
        assert_eq!(with("[fit]\n", &["species"], json!("elk")), "species = \"elk\"\n[fit]\n");
        let hostile = with("", &["materials", "a\"]\n[b", "colour"], json!([1, 2, 3])).parse::<toml::Table>().unwrap();
        assert!(hostile.len() == 1 && hostile["materials"].get("a\"]\n[b").is_some());
    }

    #[test]
    fn dotted_keys_that_were_written_apart_stay_apart() {
        let text = "coat.hue = 3\nname = 'x'\ncoat.bleach = 1\n";
        assert_eq!(with(text, &["coat", "bleach"], json!(0)), text.replace('1', "0"));
        assert_eq!(with(text, &["coat", "darken"], json!(0)), format!("{text}coat.darken = 0\n"));
        assert_eq!(with(text, &["fit", "vertices"], json!(0)), format!("{text}\n[fit]\nvertices = 0\n"));
        assert_eq!(without(text, &["coat", "bleach"]), "coat.hue = 3\nname = 'x'\n");
    }

    #[test]
    fn comments_outlive_their_key() {
        let text = "[orient]\n# Why\nheight = 40 # measured\nup = '#'\n";
        assert_eq!(without(text, &["orient", "height"]), "[orient]\n# Why\n# measured\nup = '#'\n");
        let list = with("a = 1\ndrop = [\n  'x', # ugly\n  'y',\n]\n", &["drop"], json!(["y"]));
        assert_eq!(list, "a = 1\n# ugly\ndrop = [\"y\"]\n");
    }

    #[test]
    fn an_entry_of_a_list_is_found_by_its_name() {
        let (path, walk) = (["clip", "walk"], json!({"name": "walk", "takes": ["Prowl"]}));
        let expected = toml::Value::try_from(&walk).unwrap();
        for text in ["", "clip = [{ name = 'idle' }]", "[[clip]]\nname = 'idle'", "[[clip]]\nname = 'walk'\nfrom = 1"] {
            let new = with(text, &path, walk.clone());
            let steps = Edit::remove(&path).path;
            assert_eq!(value_at(&toml::from_str(&new).unwrap(), &steps), Some(&expected), "{new}");
            assert_eq!(without(&new, &path).contains("idle"), text.contains("idle"));
            assert!(!without(&new, &path).contains("walk"));
        }
    }

    #[test]
    fn an_edit_that_does_not_fit_the_file_is_refused() {
        for text in ["coat = 3", "coat = [", "[[coat]]"] {
            assert_eq!(rewritten(text, &Edit::set(&["coat", "hue"], 1)), None, "{text}");
        }
    }
}
