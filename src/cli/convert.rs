//! `foxconv convert`, which is also what plain `foxconv INPUT` does.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::CommandFactory;
use rayon::ThreadPool;

use super::options::{Handling, Recipe};
use super::progress::Bars;
use super::{Cli, complain, report, say, tell_set_aside, watch};
use crate::batch::gallery::Gallery;
use crate::batch::single::{Round, Single};
use crate::diagnostics::{Error, Result, printable};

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
    /// Convert again whenever you save the pipeline or a file that it uses; the preview page reloads by itself
    #[arg(long, conflicts_with = "verify")]
    watch: bool,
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
    let pool = args.recipe.threads()?;
    let single = Single { input, options: args.recipe.options(args.name), output: args.output, is_watched: args.watch };
    if args.watch {
        watch::run(&single, args.handling, &pool);
    }
    let round = carry_out(&single, &args.handling, &pool);
    tell(&round, &args.handling);
    Ok(report::exit_code(&[round.outcome]))
}

pub fn carry_out(single: &Single, handling: &Handling, pool: &ThreadPool) -> Round {
    let bars = Bars::default();
    pool.install(|| single.convert(&handling.of_each(), &|name, step| bars.show(name, step)))
}

pub fn tell(Round { outcome, gallery, index_error, .. }: &Round, handling: &Handling) {
    index_error.iter().for_each(|error| complain(format_args!("warning: the index is out of date: {error}")));
    tell_set_aside(&outcome.set_aside);
    report::remarks(outcome, "");
    if handling.json {
        report::json(std::slice::from_ref(outcome));
    } else {
        report::summary(outcome);
    }
    gallery.iter().filter(|_| outcome.edition.is_some()).for_each(|gallery| tell_page(gallery, handling));
}

pub fn tell_page(gallery: &Gallery, handling: &Handling) {
    if !handling.json {
        say(format_args!("preview: {}", printable(&gallery.page().display().to_string())));
    }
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
