//! `foxconv add`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::options::{Place, Threads, parse_height};
use super::{complain, say, warn};
use crate::diagnostics::{Error, Result};
use crate::job::Options;
use crate::mapmod::Addition;

/// Add animals to the project: copy each download in, and write animals/NAME.toml
#[derive(clap::Args)]
pub struct Args {
    /// Zips, folders, model files and pipelines; *, ? and ** are expanded
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The animal's name in the project [default: the input's]
    #[arg(long)]
    name: Option<String>,
    /// The kind of animal, such as "polar bear" [default: found from its names]
    #[arg(long, value_name = "NAME")]
    species: Option<String>,
    /// The standing height of the back at the shoulders
    #[arg(long, value_name = "CM", value_parser = parse_height)]
    height: Option<f32>,
    /// Only copy it in, for other animals to borrow clips from
    #[arg(long)]
    lender: bool,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if args.name.is_some() && args.inputs.len() > 1 {
        let error = Error::new("--name would give several animals one name", "add them one at a time");
        complain(format_args!("error: {error}"));
        return Ok(ExitCode::from(2));
    }
    args.species.as_deref().map(crate::species::named).transpose().map_err(|error| error.in_file("--species"))?;
    let options = Options { name: args.name, species: args.species, height_cm: args.height, ..Options::default() };
    let (mut project, pool, mut status) = (args.place.open()?, args.threads.pool()?, ExitCode::SUCCESS);
    for input in &args.inputs {
        let addition = Addition { input, options: options.clone(), is_lender: args.lender };
        match pool.install(|| project.add(&addition)) {
            Ok(added) => {
                warn(&added.warnings);
                let news = if added.is_new { "added" } else { "the project already has" };
                say(format_args!("{news} {}, with the pipeline {}", added.name, added.pipeline.display()));
            }
            Err(error) => {
                complain(format_args!("error: {error}"));
                status = ExitCode::FAILURE;
            }
        }
    }
    Ok(status)
}
