//! `foxconv convert`, which is also what plain `foxconv INPUT` does.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::build::{Outcome, PREVIEW_FOLDER, build, progress_bar};
use super::options::{Handling, Recipe};
use super::{report, say};
use crate::diagnostics::{Result, printable};
use crate::job::Job;

/// Convert one animal (the default command)
#[derive(clap::Args)]
pub struct Args {
    /// A zip, an unzipped folder, a model file, or a pipeline .toml that names its source
    #[arg(required = true)]
    input: Option<PathBuf>,
    /// The folder for the payload [default: out/NAME]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// The payload's name [default: the pipeline's, else the input's]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    recipe: Recipe,
    #[command(flatten)]
    handling: Handling,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let input = args.input.unwrap_or_default();
    let outcome = args.recipe.threads()?.install(|| match Job::open(&input, &args.recipe.options(args.name)) {
        Ok(job) => {
            let folder = args.output.unwrap_or_else(|| Path::new("out").join(&job.name));
            build(&input, &job, &folder, &folder.join(PREVIEW_FOLDER), &args.handling, &progress_bar(&job.name))
        }
        Err(error) => Outcome::failed(&input, error),
    });
    report::remarks(&outcome, "");
    let outcomes = [outcome];
    if args.handling.json {
        report::json(&outcomes);
    } else {
        report::summary(&outcomes[0]);
        if let (Some((name, folder)), None, true) = (&outcomes[0].place, &outcomes[0].error, args.handling.preview) {
            say(format_args!(
                "preview: {}.html",
                printable(&folder.join(PREVIEW_FOLDER).join(name).display().to_string())
            ));
        }
    }
    Ok(report::exit_code(&outcomes))
}
