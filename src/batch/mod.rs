//! Converts animals into their folders, skipping what is up to date. It prints nothing.

pub mod animal;
pub mod gallery;
pub mod index;
pub mod single;
pub mod watched;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::ThreadPool;
use rayon::prelude::*;

use crate::diagnostics::{Error, Result};
use crate::job::{Job, Options};
use crate::output::SetAside;
use animal::Outcome;
use gallery::Gallery;

/// What is done with each result.
#[derive(Clone, Copy, Default)]
pub struct Handling {
    pub force: bool,
    /// Writes nothing, and fails if the folder differs from a fresh conversion.
    pub verify: bool,
    pub deny_warnings: bool,
    pub preview: bool,
    /// Converts even if nothing has changed, without the rest of what `force` allows.
    pub rereads: bool,
    /// Hands a fresh payload back too, as `Outcome::converted`.
    pub hands_back: bool,
}

pub enum Step {
    Began,
    Reached(String),
    Ended,
}

/// Is told how each animal, by its name, gets on.
pub type Progress<'a> = &'a (dyn Fn(&str, Step) + Sync);

pub struct Order {
    pub input: PathBuf,
    pub options: Options,
}

pub struct Batch<'a> {
    /// Each animal goes into a folder of its name in this one.
    pub output: &'a Path,
    pub handling: Handling,
    pub pool: &'a ThreadPool,
    pub progress: Progress<'a>,
}

impl Batch<'_> {
    /// One outcome for each order. A bad animal does not stop the others.
    pub fn convert(&self, orders: &[Order]) -> Result<Vec<Outcome>> {
        // Each job is opened again when its turn comes, so that memory and file handles do not grow with the herd.
        let name = |order: &Order| Some(Job::open(&order.input, &order.options).ok()?.name);
        let names: Vec<Option<String>> = self.pool.install(|| orders.par_iter().map(name).collect());
        refuse_namesakes(orders, &names)?;

        // Each lane has its own threads. In one pool, a thread that waits within an animal would start another.
        let threads = self.pool.current_num_threads();
        let lanes = threads.min(orders.len());
        let lanes = (0..lanes).map(|lane| thread_pool((threads + lane) / lanes)).collect::<Result<Vec<_>>>()?;
        let (next, outcomes) = (AtomicUsize::new(0), Vec::from_iter(orders.iter().map(|_| OnceLock::new())));
        let work = || {
            for index in
                std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed)).take_while(|&i| i < orders.len())
            {
                outcomes[index].get_or_init(|| self.convert_one(&orders[index]));
            }
        };
        std::thread::scope(|scope| {
            for lane in &lanes {
                scope.spawn(|| lane.install(work));
            }
        });
        Ok(outcomes.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    fn convert_one(&self, Order { input, options }: &Order) -> Outcome {
        match Job::open(input, options) {
            Ok(job) => {
                animal::build(input, &job, &Gallery::in_batch(self.output, &job.name), &self.handling, self.progress)
            }
            Err(error) => {
                (self.progress)("", Step::Ended);
                Outcome::failed(input, error)
            }
        }
    }

    /// Keeps the page that shows every animal true, and gives its path if previews were asked for.
    pub fn update_index(&self, outcomes: &[Outcome], set_aside: &mut Vec<SetAside>) -> Result<Option<PathBuf>> {
        if self.handling.preview {
            self.pool.install(|| index::draw_missing(self.output, set_aside));
        } else if self.handling.verify || !index::exists(self.output) {
            return Ok(None);
        }
        Ok(index::refresh(self.output, outcomes, set_aside)?.filter(|_| self.handling.preview))
    }
}

fn refuse_namesakes(orders: &[Order], names: &[Option<String>]) -> Result<()> {
    let mut seen = BTreeMap::new();
    let clash = |(input, name): (_, &Option<String>)| {
        let (input, name): (&PathBuf, _) = (input, name.clone()?);
        let other: &PathBuf = seen.insert(name.clone(), input)?;
        Some(format!("{} and {} are both `{name}`", other.display(), input.display()))
    };
    let clashes: Vec<String> = orders.iter().map(|order| &order.input).zip(names).filter_map(clash).collect();
    if clashes.is_empty() {
        return Ok(());
    }
    Err(Error::new("two inputs would go into one folder", "rename one, or give it a pipeline with its own `name`")
        .with_details(clashes))
}

/// With 0, one thread a core.
pub fn thread_pool(threads: usize) -> Result<rayon::ThreadPool> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build();
    pool.map_err(|error| Error::new(format!("cannot start threads: {error}"), "give a smaller `-j`"))
}
