//! A pipeline's text: parsing it, and showing the line that an error is about.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::schema::{SCHEMA, schema_of, validate};
use super::{Pipeline, VERSION, edit};
use crate::diagnostics::{Error, ErrorKind, Result};
use crate::migration;

const BACKSLASH_REMEDY: &str =
    "write a path with / or in 'single quotes', since \\ starts an escape in \"double quotes\"";

#[derive(Debug, Clone, Default)]
pub struct Document {
    /// What errors call it.
    pub file: String,
    pub text: String,
    /// A built-in one has none.
    pub path: Option<PathBuf>,
}

/// A document's own keys, as today's version spells them.
pub struct Keys {
    pub table: Table,
    /// Those of them that a version 1 file measured before `orient.height`.
    pub at_scale: BTreeSet<String>,
    pub is_version_1: bool,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        let text = crate::text::read(path).map_err(|error| error.of_kind(ErrorKind::Pipeline))?;
        Ok(Self { file: path.display().to_string(), text, path: Some(path.to_owned()) })
    }

    /// Where a path that it holds leads.
    pub fn beside(&self, relative: &str) -> PathBuf {
        self.path.as_deref().and_then(Path::parent).unwrap_or(Path::new("")).join(relative.replace('\\', "/"))
    }

    /// Its own keys, once they are known to be sound.
    pub fn keys(&self) -> Result<Keys> {
        self.parse().map_err(|error| self.locate(error.of_kind(ErrorKind::Pipeline)))
    }

    fn parse(&self) -> Result<Keys> {
        let refuse = |error| self.refuse(&error, "docs/pipeline-keys.md");
        let mut file = DeTable::parse(&self.text).map_err(refuse)?;
        let is_version_1 = migration::pipeline::is_version_1(file.get_ref());
        let at_scale = migration::pipeline::upgrade(file.get_mut());
        let table = Table::deserialize(toml::Deserializer::from(file.clone())).map_err(refuse)?;
        // Before the keys, since those of a later version would only be called unknown.
        if let Some(version) = table.get("version").and_then(Value::as_integer).filter(|&v| v > VERSION.into()) {
            let cause = format!("this pipeline is version {version}, and this foxconv reads up to {VERSION}");
            return Err(Error::new(cause, "install a newer foxconv").at_key("version"));
        }
        validate(&Value::Table(table.clone()), &SCHEMA, &SCHEMA, "")?;
        self.refuse_escaped_paths(Pipeline::deserialize(toml::Deserializer::from(file)).map_err(refuse)?)?;
        Ok(Keys { table, at_scale, is_version_1 })
    }

    /// Reads a file that is no pipeline with the same care. `manual` is the page that lists its keys.
    pub fn parse_as<T: serde::de::DeserializeOwned + schemars::JsonSchema>(&self, manual: &str) -> Result<T> {
        let table: Table = self.text.parse().map_err(|error| self.refuse(&error, manual))?;
        validate(&Value::Table(table), &schema_of::<T>(), &serde_json::Value::Null, "")
            .map_err(|error| self.locate(error))?;
        toml::from_str(&self.text).map_err(|error| self.refuse(&error, manual))
    }

    fn refuse(&self, error: &toml::de::Error, manual: &str) -> Error {
        let line = error.span().and_then(|span| self.text.lines().nth(self.text[..span.start].matches('\n').count()));
        let cause = error.message().trim_end();
        let remedy = remedy(line.unwrap_or_default(), cause)
            .map_or_else(|| format!("correct that line; {manual} lists every key"), String::from);
        self.quote(Error::new(cause, remedy), error.span())
    }

    /// `"downloads\fox.zip"` is sound TOML, in which `\f` stands for a form feed.
    fn refuse_escaped_paths(&self, mut pipeline: Pipeline) -> Result<()> {
        let check = |(key, path): (String, &mut String)| {
            if path.contains(char::is_control) && !self.beside(path).exists() {
                return Err(Error::new("a backslash has spoilt this path", BACKSLASH_REMEDY).at_key(key));
            }
            Ok(())
        };
        let Pipeline { based_on, source, .. } = &mut pipeline;
        [("based_on", based_on), ("source.file", &mut source.file), ("source.root", &mut source.root)]
            .into_iter()
            .filter_map(|(key, path)| Some((key.into(), path.as_mut()?)))
            .try_for_each(check)?;
        pipeline.textures_mut().try_for_each(check)?;
        pipeline.lenders_mut().try_for_each(check)
    }

    /// Adds the file and the line to an error about a key.
    pub fn locate(&self, error: Error) -> Error {
        let span = error.key().and_then(|key| self.span_of(key));
        if error.key().is_none() || self.file.is_empty() {
            return error;
        }
        let edit = self.text.parse().ok().and_then(|keys| edit::curing(&error, &keys));
        self.quote(error.with_edit(edit.unwrap_or_default()), span)
    }

    fn span_of(&self, key: &str) -> Option<Range<usize>> {
        let mut file = DeTable::parse(&self.text).ok()?.into_inner();
        migration::pipeline::upgrade(&mut file);
        span_of(&DeValue::Table(file), key).filter(|span| !span.is_empty())
    }

    fn quote(&self, error: Error, span: Option<Range<usize>>) -> Error {
        let Some(span) = span else { return error.in_file(&self.file) };
        let before = &self.text[..span.start];
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let number = (before.matches('\n').count() + 1).to_string();
        let line = self.text[start..].lines().next().unwrap_or_default().replace('\t', " ");
        let column = before[start..].chars().count();
        let width = self.text[span].lines().next().map_or(1, |marked| marked.chars().count().max(1));
        let marks = format!("{} | {}{}", " ".repeat(number.len()), " ".repeat(column), "^".repeat(width));
        error.in_file(format!("{}:{number}", self.file)).with_details([format!("{number} | {line}"), marks])
    }
}

/// The parser's own words seldom name the slips that are hard to see.
fn remedy(line: &str, cause: &str) -> Option<&'static str> {
    Some(if line.contains('\r') {
        "save the file with LF or CRLF line ends"
    } else if line.contains(|c: char| c.is_whitespace() && !c.is_ascii()) {
        "that line holds a no-break space, as pasted text may; type plain spaces"
    } else if line.contains(['“', '”', '‘', '’']) {
        "that line holds curly quotes; type \"straight ones\""
    } else if line.contains('\\') {
        BACKSLASH_REMEDY
    } else if cause.starts_with("duplicate key") {
        "it is written twice; keep one, and move what stands under a second heading to the first"
    } else if cause.starts_with("invalid type: string") {
        "write numbers, `true` and `false` without quotes, and a list in [brackets]"
    } else if cause.starts_with("invalid type: floating point") {
        "write a whole number, without a decimal point"
    } else if cause.starts_with("string values must be quoted") || cause.starts_with("unexpected key or value") {
        "put text in \"quotes\", and write a number with a point and no unit, as in 42.5"
    } else {
        return None;
    })
}

/// Where the dotted `path` is written, or as much of it as is.
fn span_of(value: &DeValue, path: &str) -> Option<Range<usize>> {
    let (span, inner, rest) = match value {
        DeValue::Table(table) => {
            table.iter().find_map(|(key, inner)| Some((key.span(), inner, edit::after(path, key.get_ref())?)))?
        }
        DeValue::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(i, item)| Some((item.span(), item, edit::after(path, &i.to_string())?)))?,
        _ => return None,
    };
    span_of(inner.get_ref(), rest).or(Some(span))
}
