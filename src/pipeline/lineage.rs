//! A pipeline together with those that it is `based_on`.

use std::path::{Path, PathBuf};

use toml::{Table, Value};

use super::document::Keys;
use super::{AtScale, Document, Pipeline, builtin};
use crate::diagnostics::{Error, Result};

/// The pipeline itself first, each with its own keys.
pub struct Lineage(Vec<(Document, Keys)>);

pub struct WrittenFor<'a> {
    pub sha256: Option<&'a str>,
    pub file: Option<&'a str>,
    pub is_built_in: bool,
}

impl Lineage {
    pub fn read(first: Document) -> Result<Self> {
        let (mut lineage, mut next) = (Self(Vec::new()), Some(first));
        while let Some(document) = next {
            let keys = document.keys()?;
            let base = keys.table.get("based_on").and_then(Value::as_str).map(|name| lineage.base(&document, name));
            next = base.transpose().map_err(|error| document.locate(error.at_key("based_on")))?;
            lineage.0.push((document, keys));
        }
        lineage.check_rig_has_scale()?;
        Ok(lineage)
    }

    fn check_rig_has_scale(&self) -> Result<()> {
        let Some((document, keys)) = self.starting_at_giver("rig.joints").first() else { return Ok(()) };
        let is_empty = keys.table["rig"]["joints"].as_array().is_some_and(Vec::is_empty);
        if is_empty || keys.is_version_1 || !self.starting_at_giver("orient.scale").is_empty() {
            return Ok(());
        }
        let remedy = "give `scale` under `[orient]`, the centimetres in one unit of the download";
        Err(document.locate(Error::new("these pivots have no size to be measured at", remedy).at_key("rig.joints")))
    }

    /// The nearest pipeline that gives the dotted `key`, and then those that it builds on.
    fn starting_at_giver(&self, key: &str) -> &[(Document, Keys)] {
        let nearest = self.0.iter().position(|(_, keys)| gives(&keys.table, key));
        &self.0[nearest.unwrap_or(self.0.len())..]
    }

    /// Which figures of the merged `pipeline` are still to be resized.
    pub fn at_scale(&self, pipeline: &Pipeline) -> AtScale {
        let is_migrated =
            |key: &str| self.starting_at_giver(key).first().is_some_and(|(_, own)| own.at_scale.contains(key));
        // A pipeline that is sized by its rig alone describes the animal at that size.
        let is_rigs = |key: &str| {
            let gives = |other: &str| self.starting_at_giver(key).iter().any(|(_, keys)| gives(&keys.table, other));
            gives("rig.joints") && !gives("orient.height") && !pipeline.rig.joints.is_empty()
        };
        let joints = pipeline.joints.keys().map(|name| format!("joints.{name}")).filter(|key| is_migrated(key));
        let lengths: Vec<String> = pipeline.clone().lengths_mut().into_iter().map(|(key, _)| key).collect();
        AtScale(lengths.into_iter().filter(|key| is_migrated(key) || is_rigs(key)).chain(joints).collect())
    }

    /// The download that the pipeline which gives the dotted `key` was written for.
    pub fn written_for(&self, key: &str) -> Option<WrittenFor<'_>> {
        let (document, keys) = self.starting_at_giver(key).first()?;
        let source = |key: &str| keys.table.get("source")?.get(key)?.as_str();
        Some(WrittenFor { sha256: source("known_sha256"), file: source("file"), is_built_in: document.path.is_none() })
    }

    fn base(&self, heir: &Document, name: &str) -> Result<Document> {
        let path = heir.beside(name);
        match builtin::named(name) {
            Err(_) if path.is_file() || path.extension().is_some() => {}
            built_in => return built_in,
        }
        let real = path.canonicalize().map_err(|_| {
            Error::new(format!("there is no pipeline `{name}`"), "give its path from this file's folder")
        })?;
        let mut earlier = self.paths().chain(heir.path.clone()).filter_map(|path| path.canonicalize().ok());
        if earlier.any(|known| known == real) {
            return Err(Error::new("these pipelines are based on each other, in a circle", "remove this `based_on`"));
        }
        Document::read(&path)
    }

    /// The keys of them all, as they are written.
    pub fn merged(&self) -> Table {
        let mut merged = Table::new();
        self.0.iter().rev().for_each(|(_, keys)| overlay(&mut merged, keys.table.clone()));
        merged
    }

    /// A variant of a file of the user's does not take that file's name, or it would replace its payload.
    pub fn pipeline(&self) -> Pipeline {
        let mut merged = self.merged();
        merged.remove("based_on");
        if self.base_pipeline_name().is_some() && !self.0[0].1.table.contains_key("name") {
            merged.remove("name");
        }
        // By way of text, since a second deserialiser for every key would slow the build.
        toml::from_str(&merged.to_string()).expect("each part parsed, and required keys lie only within lists")
    }

    /// What the user's own pipeline that all the others build on calls its animal.
    pub fn base_pipeline_name(&self) -> Option<String> {
        let (path, keys) =
            self.0[1..].iter().rev().find_map(|(document, keys)| Some((document.path.as_ref()?, keys)))?;
        keys.table.get("name").and_then(Value::as_str).or(path.file_stem()?.to_str()).map(String::from)
    }

    pub fn paths(&self) -> impl Iterator<Item = PathBuf> {
        self.0.iter().filter_map(|(document, _)| document.path.clone())
    }

    /// The user's file that gives the dotted `key`; failing that, the first.
    fn giver(&self, key: &str) -> &Document {
        let found = self.0.iter().find(|(document, keys)| document.path.is_some() && gives(&keys.table, key));
        &found.unwrap_or(&self.0[0]).0
    }

    /// Where `path`, which is the value of `key`, leads.
    pub fn resolve(&self, key: &str, path: &str) -> PathBuf {
        self.giver(key).beside(path)
    }

    /// Adds the file and the line to an error about a key.
    pub fn locate(&self, error: Error) -> Error {
        self.giver(error.key().unwrap_or_default()).locate(error)
    }
}

/// The pipeline that `--pipeline` means: a file, or else a built-in one.
pub fn chosen(path: &Path) -> Result<Document> {
    match path.to_str() {
        Some(name) if !path.is_file() && !name.contains(['.', '/', '\\']) => {
            builtin::named(name).map_err(|error| error.in_file("--pipeline"))
        }
        _ => Document::read(path),
    }
}

/// A list is given whole or not at all.
fn gives(table: &Table, path: &str) -> bool {
    table.iter().any(|(key, value)| match path.strip_prefix(key.as_str()).map(|rest| (rest, rest.strip_prefix('.'))) {
        Some(("", _)) => true,
        Some((_, Some(rest))) => value.as_table().is_none_or(|inner| gives(inner, rest)),
        _ => false,
    })
}

fn overlay(base: &mut Table, top: Table) {
    for (key, value) in top {
        match (base.get_mut(&key), value) {
            (Some(Value::Table(base)), Value::Table(top)) => overlay(base, top),
            (_, value) => drop(base.insert(key, value)),
        }
    }
}
