//! `foxconv inspect`.

mod model;
mod payload;
mod table;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{complain, say};
use crate::diagnostics::{Log, Result, printable};
use crate::import::{Request, import};
use crate::payload::stored::file_names;
use crate::payload::{Payload, names};
use crate::source::Source;
use crate::source::name::{Kind, kind};

/// List a download's meshes, materials, skeleton and takes, or a payload's sections, clips and budgets
#[derive(clap::Args)]
pub struct Args {
    /// A zip, a folder or a model file; or a payload folder or .skan file
    #[arg(value_name = "INPUT|PAYLOAD")]
    path: PathBuf,
    /// Which file to read when the input holds several models
    #[arg(long, value_name = "FILE")]
    model: Option<String>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.model.is_none() && is_payload(&args.path) {
        say(payload::describe(&Payload::read(&args.path)?));
        return Ok(ExitCode::SUCCESS);
    }
    let (source, mut log) = (Source::open(&args.path, None)?, Log::default());
    let model = import(&source, &Request { model: args.model.as_deref(), ..Request::EVERYTHING }, &mut log)?;
    say(model::describe(&model));
    log.notes.iter().for_each(|note| complain(format_args!("note: {}", printable(note))));
    log.warnings.iter().for_each(|warning| complain(format_args!("warning: {warning}")));
    Ok(ExitCode::SUCCESS)
}

/// A folder that holds both a download and its payload counts as the download; its .skan names the payload.
fn is_payload(path: &Path) -> bool {
    let is_skan = |name: &str| name.to_ascii_lowercase().ends_with(names::MODEL);
    let is_download = |name: &String| matches!(kind(name), Kind::Model(_) | Kind::Zip);
    match file_names(path) {
        Ok(files) => files.iter().any(|name| is_skan(name)) && !files.iter().any(is_download),
        Err(_) => is_skan(&path.to_string_lossy()),
    }
}
