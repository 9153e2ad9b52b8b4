//! `foxconv batch`.

use std::path::PathBuf;
use std::process::ExitCode;

use indexmap::IndexSet;

use super::options::{Handling, Recipe};
use super::progress::Bars;
use super::{report, say, tell_set_aside};
use crate::batch::{Batch, Order};
use crate::diagnostics::{Result, printable};

/// Convert many animals, each into a folder of its own
#[derive(clap::Args)]
pub struct Args {
    /// Zips, folders, model files and pipelines; *, ? and ** are expanded
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// Each animal goes into DIR/NAME
    #[arg(short, long, value_name = "DIR", default_value = "out")]
    output: PathBuf,
    #[command(flatten)]
    recipe: Recipe,
    #[command(flatten)]
    handling: Handling,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let order = |input| Order { input, options: args.recipe.options(None) };
    let orders = Vec::from_iter(IndexSet::<PathBuf>::from_iter(args.inputs).into_iter().map(order));
    let bars = Bars::counting(orders.len());
    let batch = Batch {
        output: &args.output,
        handling: args.handling.of_each(),
        pool: &args.recipe.threads()?,
        progress: &|name, step| bars.show(name, step),
    };
    let outcomes = batch.convert(&orders)?;
    bars.clear();
    report::all_remarks(&outcomes);
    if args.handling.json {
        report::json(&outcomes)
    } else {
        report::table(&outcomes)
    }
    let mut set_aside = Vec::new();
    let index = batch.update_index(&outcomes, &mut set_aside);
    tell_set_aside(&set_aside);
    if let Some(index) = index?.filter(|_| !args.handling.json) {
        say(format_args!("preview: {}", printable(&index.display().to_string())));
    }
    Ok(report::exit_code(&outcomes))
}
