//! `foxconv check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{complain, say};
use crate::diagnostics::{Result, printable};
use crate::mapmod::{MapFile, check_package};
use crate::payload::stored::Stored;
use crate::payload::{check, names};

/// Apply the game's rules, and list every fault
#[derive(clap::Args)]
pub struct Args {
    /// A payload folder, a .skan model, a .skieomod package or a map's custom-map.json or declaration
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for path in &args.paths {
        let shown = printable(&path.display().to_string());
        match examine(path) {
            Ok((faults, remark)) if faults.is_empty() => {
                let remark = remark.map(|remark| format!(" ({})", printable(&remark))).unwrap_or_default();
                say(format_args!("{shown}: ok{remark}"));
                continue;
            }
            Ok((faults, _)) => {
                say(format_args!("{shown}: {} fault{}", faults.len(), if faults.len() == 1 { "" } else { "s" }));
                faults.iter().for_each(|fault| say(format_args!("  {}", printable(fault))));
            }
            Err(error) => complain(format_args!("error: {error}")),
        }
        status = ExitCode::FAILURE;
    }
    Ok(status)
}

/// The faults, and what to add to `ok` if there are none.
fn examine(path: &Path) -> Result<(Vec<String>, Option<String>)> {
    if let Some(model) = model_beside(path) {
        return examine(&model);
    }
    match path.extension().filter(|_| !path.is_dir()).unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("skieomod") => return Ok((check_package(path)?, None)),
        Some("json") => return MapFile::read(path)?.check(),
        _ => {}
    }
    let stored = Stored::read(path)?;
    if path.is_file() && stored.is_bare_model() {
        return Ok((
            check::stored_model_faults(&stored),
            Some("no build record beside it, so no texture was checked".into()),
        ));
    }
    Ok((check::stored_faults(&stored), None))
}

/// The model that a rig or a build record belongs to. Those are JSON too, but not maps.
fn model_beside(path: &Path) -> Option<PathBuf> {
    let file = path.file_name()?.to_str()?;
    let suffixes = [names::GROUND_RIG, names::AIM_RIG, names::AUTHORING, names::RECORD];
    let name = suffixes.iter().find_map(|suffix| file.strip_suffix(suffix))?;
    Some(path.with_file_name(names::of(name, names::MODEL))).filter(|model| path.is_file() && model.is_file())
}
