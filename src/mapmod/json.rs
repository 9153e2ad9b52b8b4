//! Reading hand-edited JSON, and reporting each of its faults with its path.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::Path;

use serde_json::Value;

use crate::diagnostics::{Error, Result, printable};
use crate::payload::json::{Hazard, hazards};

pub fn read(path: &Path) -> Result<Value> {
    parse(&crate::text::read(path)?).map_err(|error| error.in_file(path.display()))
}

/// Refuses a repeated key, as the game does. serde_json alone would drop the first of the two.
pub fn parse(text: &str) -> Result<Value> {
    let value = serde_json::from_str(text)
        .map_err(|error| Error::new(format!("invalid JSON: {error}"), "correct it at that place"))?;
    match hazards(text.as_bytes()).into_iter().find(|hazard| *hazard != Hazard::Null) {
        Some(repeat) => Err(Error::new(repeat.to_string(), "merge the two into one")),
        None => Ok(value),
    }
}

pub fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}

/// A place in a document, which may hold nothing.
#[derive(Clone)]
pub struct Node<'a> {
    pub value: Option<&'a Value>,
    pub path: String,
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value: Some(value), path: "$".into() }
    }

    pub fn key(&self, key: &str) -> Self {
        Self { value: self.value.and_then(|value| value.get(key)), path: format!("{}.{key}", self.path) }
    }

    /// Empty unless this is a list.
    pub fn items(&self) -> Vec<Self> {
        let items = self.value.and_then(Value::as_array).into_iter().flatten().enumerate();
        items.map(|(i, value)| Self { value: Some(value), path: format!("{}[{i}]", self.path) }).collect()
    }

    /// Empty unless this is an object.
    pub fn entries(&self) -> Vec<(&'a str, Self)> {
        let keys = self.value.and_then(Value::as_object).into_iter().flat_map(|object| object.keys());
        keys.map(|key| (key.as_str(), self.key(key))).collect()
    }

    /// This node, unless its key is absent.
    pub fn present(self) -> Option<Self> {
        self.value.is_some().then_some(self)
    }

    pub fn as_str(&self) -> Option<&'a str> {
        self.value?.as_str()
    }
}

/// One line a fault. Each reading method gives the value if it is sound, and else records why not.
#[derive(Default)]
pub struct Faults(pub Vec<String>);

impl Faults {
    pub fn add(&mut self, node: &Node, fault: impl Display) {
        self.0.push(printable(&format!("{}: {fault}", node.path)));
    }

    pub fn expect<'a, T>(
        &mut self,
        node: &Node<'a>,
        wanted: impl Display,
        read: impl FnOnce(&'a Value) -> Option<T>,
    ) -> Option<T> {
        let sound = node.value.and_then(read);
        if sound.is_none() {
            let found = match node.value {
                None => "missing".into(),
                Some(Value::Array(items)) => format!("a list of {}", items.len()),
                Some(Value::Object(_)) => "an object".into(),
                Some(Value::String(text)) if text.len() > 140 => format!("{} characters long", text.chars().count()),
                Some(other) => other.to_string(),
            };
            self.add(node, format_args!("must be {wanted}, but is {found}"));
        }
        sound
    }

    pub fn object(&mut self, node: &Node) -> Option<()> {
        self.expect(node, "an object", |value| value.is_object().then_some(()))
    }

    pub fn text<'a>(&mut self, node: &Node<'a>, wanted: impl Display, fits: impl Fn(&str) -> bool) -> Option<&'a str> {
        self.expect(node, wanted, |value| value.as_str().filter(|text| fits(text)))
    }

    pub fn exactly(&mut self, node: &Node, wanted: &str) {
        self.text(node, format_args!("\"{wanted}\""), |text| text == wanted);
    }

    /// `1000.0` counts as whole, since some writers know no other form.
    pub fn whole(&mut self, node: &Node, range: RangeInclusive<i64>) -> Option<i64> {
        self.expect(node, format_args!("a whole number from {} to {}", range.start(), range.end()), |value| {
            value.as_f64().filter(|n| n.fract() == 0.0).map(|n| n as i64).filter(|n| range.contains(n))
        })
    }

    pub fn number(&mut self, node: &Node, range: RangeInclusive<f64>) -> Option<f64> {
        self.expect(node, format_args!("a number from {} to {}", range.start(), range.end()), |value| {
            value.as_f64().filter(|n| range.contains(n))
        })
    }

    pub fn list<'a>(&mut self, node: &Node<'a>, length: RangeInclusive<usize>) -> Option<Vec<Node<'a>>> {
        let wanted = match (*length.start(), *length.end()) {
            (0, usize::MAX) => "a list".into(),
            (least, usize::MAX) => format!("a list of {least} or more"),
            (least, most) if least == most => format!("a list of {least}"),
            (least, most) => format!("a list of {least} to {most}"),
        };
        self.expect(node, wanted, |value| length.contains(&value.as_array()?.len()).then(|| node.items()))
    }

    /// The items of a list that may be absent or empty.
    pub fn optional_list<'a>(&mut self, node: Node<'a>) -> Vec<Node<'a>> {
        node.present().and_then(|node| self.list(&node, 0..=usize::MAX)).unwrap_or_default()
    }
}
