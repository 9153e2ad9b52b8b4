//! `foxconv init`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use super::options::Recipe;
use super::{complain, say, tell_set_aside};
use crate::convert::settle;
use crate::diagnostics::{Error, Result, printable};
use crate::init::{Places, pipeline_text};
use crate::job::Job;
use crate::output;

/// Write the pipeline that a bare run would use, with every guess spelled out
#[derive(clap::Args)]
pub struct Args {
    /// A zip, an unzipped folder or a model file
    input: PathBuf,
    /// The pipeline file to write [default: print it]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The payload's name [default: the input's]
    #[arg(long)]
    name: Option<String>,
    /// Replace FILE if it exists, moving it into _replaced
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let job = Job::open(&args.input, &args.recipe.options(args.name))?;
    let protect_inputs =
        || args.output.iter().try_for_each(|path| job.inputs().protect(path, "give `--output` another name"));
    protect_inputs()?;
    if let Some(path) = args.output.as_ref().filter(|path| path.exists() && !args.force) {
        return Err(Error::new("it exists, and may hold your edits", "choose another name, or add `--force`")
            .in_file(path.display()));
    }
    let (settled, warnings) = args.recipe.threads()?.install(|| settle(&job))?;
    // By now the textures and side files are known too.
    protect_inputs()?;
    let folder = args.output.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    let text = pipeline_text(&job, settled, &Places { folder, source: &job.source_path, root: job.root.as_deref() })?;
    warnings.iter().for_each(|warning| complain(format_args!("warning: {warning}")));
    match &args.output {
        Some(path) => {
            let (folder, file) = output::folder_and_file(path);
            tell_set_aside(&output::replace_file(folder, file, text.as_bytes(), |_| false)?);
            say(format_args!("wrote {}", printable(&path.display().to_string())));
        }
        None => say(text.trim_end()),
    }
    Ok(ExitCode::SUCCESS)
}
