//! Reads glTF, COLLADA, FBX or OBJ into a `Model`.

use crate::diagnostics::{Log, Result};
use crate::model::{Model, PartNames};
use crate::source::Source;

pub struct Request<'a> {
    /// The pipeline's `source.model`: which member to read when the input holds several models.
    pub model: Option<&'a str>,
    /// Parts that this turns down go to `Model::skipped`. When it turns down all, the model has no parts.
    pub wanted: &'a (dyn Fn(&PartNames) -> bool + Sync),
}

pub fn import(_source: &Source, _request: &Request, _log: &mut Log) -> Result<Model> {
    todo!()
}
