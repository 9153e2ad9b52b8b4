//! `foxconv check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{complain, say};
use crate::diagnostics::{Result, printable};
use crate::mapmod::{MapFile, Package, read_package};
use crate::payload::stored::Stored;
use crate::payload::{check, names};

/// Apply the game's rules, and list every fault
///
/// Given a map's custom-map.json and a package together, it also sees that the map asks for that version of the mod,
/// and only for animals that it has.
#[derive(clap::Args)]
pub struct Args {
    /// A payload folder, a .skan model, a .skieomod package or a map's custom-map.json or declaration
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    let packages =
        Vec::from_iter(args.paths.iter().map(|path| has_ending(path, "skieomod").then(|| read_package(path))));
    let readable = Vec::from_iter(packages.iter().flatten().flatten());
    for (path, package) in args.paths.iter().zip(&packages) {
        let shown = printable(&path.display().to_string());
        let verdict = match package {
            Some(package) => package.as_ref().map(|package| (package.faults.clone(), None)).map_err(Clone::clone),
            None => examine(path, &readable),
        };
        match verdict {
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

fn has_ending(path: &Path, extension: &str) -> bool {
    !path.is_dir() && path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The faults, and what to add to `ok` if there are none.
fn examine(path: &Path, packages: &[&Package]) -> Result<(Vec<String>, Option<String>)> {
    if let Some(model) = model_beside(path) {
        return examine(&model, packages);
    }
    if has_ending(path, "json") {
        return MapFile::read(path)?.check(packages);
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
