//! `foxconv batch`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{MultiProgress, ProgressBar, ProgressStyle};
use rayon::prelude::*;

use super::build::{Outcome, build, progress_bar};
use super::options::{Handling, Recipe, thread_pool};
use super::previews::Gallery;
use super::{index, report, say, tell_set_aside};
use crate::diagnostics::{Error, Result, printable};
use crate::job::Job;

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
    let inputs = Vec::from_iter(indexmap::IndexSet::<PathBuf>::from_iter(args.inputs));
    let (options, pool) = (args.recipe.options(None), args.recipe.threads()?);
    // Each job is opened again when its turn comes, so that memory and file handles do not grow with the herd.
    let names: Vec<Option<String>> =
        pool.install(|| inputs.par_iter().map(|input| Some(Job::open(input, &options).ok()?.name)).collect());
    refuse_namesakes(&inputs, &names)?;

    let bars = MultiProgress::new();
    let style = ProgressStyle::with_template("{pos} of {len} animals").expect("the template is valid");
    let overall = bars.add(ProgressBar::new(inputs.len() as u64).with_style(style));
    let build_one = |input: &Path| match Job::open(input, &options) {
        Ok(job) => {
            let bar = bars.add(progress_bar(&job.name));
            let outcome = build(input, &job, &Gallery::in_batch(&args.output, &job.name), &args.handling, &bar);
            bars.remove(&bar);
            outcome
        }
        Err(error) => Outcome::failed(input, error),
    };
    // Each lane has its own threads. In one pool, a thread that waits within an animal would start another.
    let threads = pool.current_num_threads();
    let lanes = threads.min(inputs.len());
    let lanes = (0..lanes).map(|lane| thread_pool((threads + lane) / lanes)).collect::<Result<Vec<_>>>()?;
    let (next, outcomes) = (AtomicUsize::new(0), Vec::from_iter(inputs.iter().map(|_| OnceLock::new())));
    let work = || {
        for index in std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&i| i < inputs.len()) {
            outcomes[index].get_or_init(|| build_one(&inputs[index]));
            overall.inc(1);
        }
    };
    std::thread::scope(|scope| {
        for lane in &lanes {
            scope.spawn(|| lane.install(work));
        }
    });
    overall.finish_and_clear();

    let outcomes: Vec<Outcome> = outcomes.into_iter().filter_map(OnceLock::into_inner).collect();
    for outcome in &outcomes {
        tell_set_aside(&outcome.set_aside);
        report::remarks(outcome, &outcome.place.as_ref().map(|(name, _)| format!("{name}: ")).unwrap_or_default());
    }
    if args.handling.json {
        report::json(&outcomes)
    } else {
        report::table(&outcomes)
    }
    if args.handling.preview {
        pool.install(|| index::draw_missing(&args.output));
    }
    if args.handling.preview || !args.handling.verify && index::exists(&args.output) {
        let mut set_aside = Vec::new();
        let index = index::refresh(&args.output, &outcomes, &mut set_aside);
        tell_set_aside(&set_aside);
        if let Some(index) = index?.filter(|_| args.handling.preview && !args.handling.json) {
            say(format_args!("preview: {}", printable(&index.display().to_string())));
        }
    }
    Ok(report::exit_code(&outcomes))
}

fn refuse_namesakes(inputs: &[PathBuf], names: &[Option<String>]) -> Result<()> {
    let mut seen = BTreeMap::new();
    let clash = |(input, name): (_, &Option<String>)| {
        let (input, name): (&PathBuf, _) = (input, name.clone()?);
        let other: &PathBuf = seen.insert(name.clone(), input)?;
        Some(format!("{} and {} are both `{name}`", other.display(), input.display()))
    };
    let clashes: Vec<String> = inputs.iter().zip(names).filter_map(clash).collect();
    if clashes.is_empty() {
        return Ok(());
    }
    Err(Error::new("two inputs would go into one folder", "rename one, or give it a pipeline with its own `name`")
        .with_details(clashes))
}
