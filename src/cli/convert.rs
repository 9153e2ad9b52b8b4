//! `foxconv convert`, which is also what plain `foxconv INPUT` does.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::CommandFactory;

use super::options::{Handling, Recipe};
use super::progress::Bars;
use super::{Cli, complain, report, say, tell_set_aside, watch};
use crate::batch::animal::{Outcome, build};
use crate::batch::gallery::Gallery;
use crate::batch::index;
use crate::diagnostics::{Error, Result, printable};
use crate::job::Job;
use crate::job::Options;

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
    let (options, pool) = (args.recipe.options(args.name), args.recipe.threads()?);
    let order = Order { input, options, output: args.output, is_watched: args.watch, pool };
    if args.watch {
        watch::run(&order, args.handling);
    }
    let round = order.carry_out(&args.handling);
    round.tell(&args.handling);
    Ok(report::exit_code(&[round.outcome]))
}

/// One animal to convert, once or time and again.
pub struct Order {
    pub input: PathBuf,
    pub options: Options,
    output: Option<PathBuf>,
    is_watched: bool,
    pool: rayon::ThreadPool,
}

/// One try at an order.
pub struct Round {
    pub outcome: Outcome,
    /// This and `files` are lacking if the input could not be opened.
    pub gallery: Option<Gallery>,
    /// Those that were read or missed.
    pub files: Vec<PathBuf>,
}

impl Order {
    pub fn carry_out(&self, handling: &Handling) -> Round {
        self.pool.install(|| match Job::open(&self.input, &self.options) {
            Ok(job) => {
                let folder = self.output.clone().unwrap_or_else(|| Path::new("out").join(&job.name));
                let gallery = Gallery::alone(folder, &job.name, self.is_watched);
                let bars = Bars::default();
                let mut outcome =
                    build(&self.input, &job, &gallery, &handling.of_each(), &|name, step| bars.show(name, step));
                if let Some(herd) = gallery.herd().filter(|_| !handling.verify) {
                    let mut set_aside = Vec::new();
                    // The animal is whole either way.
                    if let Err(error) = index::refresh(herd, std::slice::from_ref(&outcome), &mut set_aside) {
                        complain(format_args!("warning: the index is out of date: {error}"));
                    }
                    outcome.set_aside.extend(set_aside);
                }
                let files = [job.inputs().into_paths(), job.external.absent].concat();
                Round { outcome, gallery: Some(gallery), files }
            }
            Err(error) => Round { outcome: Outcome::failed(&self.input, error), gallery: None, files: Vec::new() },
        })
    }
}

impl Round {
    pub fn tell(&self, handling: &Handling) {
        tell_set_aside(&self.outcome.set_aside);
        report::remarks(&self.outcome, "");
        if handling.json {
            return report::json(std::slice::from_ref(&self.outcome));
        }
        report::summary(&self.outcome);
        if let Some(gallery) = self.gallery.as_ref().filter(|_| self.outcome.edition.is_some()) {
            say(format_args!("preview: {}", printable(&gallery.page().display().to_string())));
        }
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
