//! `foxconv new`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::{complain, say};
use crate::diagnostics::Result;
use crate::mapmod::{self, Project};

/// Start a mod project: foxconv.toml, a folder for the animals, and a GitHub workflow
#[derive(clap::Args)]
pub struct Args {
    /// The project's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The mod's id, such as you.wolves. Maps and saves know the mod by it
    #[arg(long, value_parser = mapmod::parse_id)]
    id: String,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (project, kept) = Project::create(&args.folder, &args.id)?;
    kept.iter().for_each(|path| complain(format_args!("note: kept your {}", path.display())));
    say(format_args!("started the mod {} in {}", args.id, project.folder().display()));
    say("next, in that folder: `foxconv add` your downloads, then `foxconv build`");
    Ok(ExitCode::SUCCESS)
}
