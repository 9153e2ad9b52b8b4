//! `foxconv check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::{complain, say};
use crate::diagnostics::{Result, printable};
use crate::payload::check;
use crate::payload::stored::Stored;

/// Apply the game's rules, and list every fault
#[derive(clap::Args)]
pub struct Args {
    /// A payload folder, a .skan model, a .skieomod package or a map's .json declaration
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    for path in &args.paths {
        let shown = printable(&path.display().to_string());
        match examine(path) {
            Ok((faults, remark)) if faults.is_empty() => {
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
fn examine(path: &Path) -> Result<(Vec<String>, &'static str)> {
    let stored = Stored::read(path)?;
    if path.is_file() && stored.is_bare_model() {
        return Ok((check::stored_model_faults(&stored), " (no build record beside it, so no texture was checked)"));
    }
    Ok((check::stored_faults(&stored), ""))
}
