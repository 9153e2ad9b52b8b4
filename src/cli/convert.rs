//! `foxconv convert`, which is also what plain `foxconv INPUT` does.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::CommandFactory;

use super::build::{Outcome, build, progress_bar};
use super::options::{Handling, Recipe};
use super::{Cli, complain, report, say, tell_set_aside};
use crate::diagnostics::{Error, Result, printable};
use crate::job::Job;
use crate::payload::names;

/// Convert one animal (the default command)
#[derive(clap::Args)]
pub struct Args {
    /// A zip, an unzipped folder, a model file, or a pipeline .toml that names its source
    #[arg(required = true)]
    input: Option<PathBuf>,
    /// Only taken so as to be refused with advice
    #[arg(hide = true)]
    surplus: Vec<PathBuf>,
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
    if !args.surplus.is_empty() {
        complain(format_args!("error: {}", surplus(&input)));
        return Ok(ExitCode::from(2));
    }
    let outcome = args.recipe.threads()?.install(|| match Job::open(&input, &args.recipe.options(args.name)) {
        Ok(job) => {
            let folder = args.output.unwrap_or_else(|| Path::new("out").join(&job.name));
            build(&input, &job, &folder, &folder, &args.handling, &progress_bar(&job.name))
        }
        Err(error) => Outcome::failed(&input, error),
    });
    tell_set_aside(&outcome.set_aside);
    report::remarks(&outcome, "");
    let outcomes = [outcome];
    if args.handling.json {
        report::json(&outcomes);
    } else {
        report::summary(&outcomes[0]);
        if let (Some((name, folder)), None, true) = (&outcomes[0].place, &outcomes[0].error, args.handling.preview) {
            say(format_args!(
                "preview: {}.html",
                printable(&folder.join(names::PREVIEWS).join(name).display().to_string())
            ));
        }
    }
    Ok(report::exit_code(&outcomes))
}

/// Several words came where one input belongs: a mistyped command, several animals, or a path with spaces.
fn surplus(first: &Path) -> Error {
    let (cli, word) = (Cli::command(), first.to_string_lossy());
    let commands = || cli.get_subcommands().map(clap::Command::get_name);
    if !first.exists() && commands().any(|command| strsim::damerau_levenshtein(command, &word) <= 2) {
        return Error::unknown("command", &word, commands());
    }
    let remedy =
        "use `foxconv batch` for several animals, `-o` for the output folder, and quotes around a path with spaces";
    Error::new("there is more than one input", remedy)
}
