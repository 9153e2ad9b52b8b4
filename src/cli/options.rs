//! The flags that several commands share.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::batch;
use crate::diagnostics::Result;
use crate::job::Options;
use crate::mapmod::Project;

/// How an animal is converted.
#[derive(clap::Args)]
pub struct Recipe {
    /// Follow this pipeline: a file, or the name of a built-in one
    #[arg(long, value_name = "FILE")]
    pipeline: Option<PathBuf>,
    /// Ignore the built-in pipelines, and guess everything
    #[arg(long, conflicts_with = "pipeline")]
    no_pipeline: bool,
    /// The standing height of the back at the shoulders
    #[arg(long, value_name = "CM", value_parser = parse_height)]
    height: Option<f32>,
    /// The kind of animal, such as "polar bear" [default: found from its names]
    #[arg(long, value_name = "NAME")]
    species: Option<String>,
    /// Spend seconds on the smallest PNGs
    #[arg(long)]
    smallest: bool,
    #[command(flatten)]
    threads: Threads,
}

#[derive(clap::Args)]
pub struct Threads {
    /// How many threads to use [default: one a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

/// Which mod project is meant.
#[derive(clap::Args)]
pub struct Place {
    /// The project's folder [default: this one, or the nearest above it with a foxconv.toml]
    #[arg(short = 'C', long, value_name = "DIR")]
    project: Option<PathBuf>,
}

/// What is done with the result.
#[derive(clap::Args, Clone)]
pub struct Handling {
    /// Convert even if nothing has changed
    #[arg(long)]
    pub force: bool,
    /// Write nothing, and fail if the output differs from a fresh conversion
    #[arg(long, conflicts_with_all = ["force", "preview"])]
    pub verify: bool,
    /// Fail on any warning, before writing
    #[arg(long)]
    pub deny_warnings: bool,
    /// Also write a web page and a contact sheet, into _preview in the output folder
    #[arg(long)]
    pub preview: bool,
    /// Print the result as JSON
    #[arg(long)]
    pub json: bool,
    /// Converts even if nothing has changed, without the rest of what `force` allows.
    #[arg(skip)]
    pub rereads: bool,
}

pub fn parse_height(text: &str) -> Result<f32, &'static str> {
    let height = text.trim().trim_end_matches("cm").trim_end().parse().ok();
    height.filter(|height| (1.0..=10_000.0).contains(height)).ok_or("give centimetres from 1 to 10000, such as 42.5")
}

impl Recipe {
    pub fn options(&self, name: Option<String>) -> Options {
        Options {
            pipeline: self.pipeline.clone(),
            no_pipeline: self.no_pipeline,
            name,
            height_cm: self.height,
            species: self.species.clone(),
            smallest: self.smallest,
        }
    }

    pub fn threads(&self) -> Result<rayon::ThreadPool> {
        self.threads.pool()
    }
}

impl Threads {
    pub fn pool(&self) -> Result<rayon::ThreadPool> {
        batch::thread_pool(self.jobs.map_or(0, |jobs| jobs.get().min(256)))
    }
}

impl Place {
    pub fn open(&self) -> Result<Project> {
        self.project.as_deref().map_or_else(Project::nearest, Project::open)
    }
}

impl Handling {
    pub fn of_each(&self) -> batch::Handling {
        let Self { force, verify, deny_warnings, preview, rereads, .. } = *self;
        batch::Handling { force, verify, deny_warnings, preview, rereads, hands_back: false }
    }
}
