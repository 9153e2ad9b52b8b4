//! `foxconv init`.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::process::ExitCode;

use super::options::Recipe;
use super::terminal::safe_toml;
use super::{complain, say, tell_set_aside};
use crate::convert::{Settled, settle};
use crate::diagnostics::{Error, Result, printable};
use crate::job::Job;
use crate::output;
use crate::pipeline::render::render;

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
    let (Settled { given, whole: mut settled }, warnings) = args.recipe.threads()?.install(|| settle(&job))?;
    // By now the textures and side files are known too.
    protect_inputs()?;
    let folder = args.output.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
    settled.source.file = Some(relative(&job.source_path, folder)?);
    settled.source.root = job.root.as_ref().map(|root| relative(root, folder)).transpose()?;
    job.external.respell(&job.source, &mut settled, |path| relative(path, folder))?;
    warnings.iter().for_each(|warning| complain(format_args!("warning: {warning}")));
    let text = safe_toml(&render(&given, &settled));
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

/// The way from `folder` to `path`, with forward slashes, so that a project can be moved and shared.
fn relative(path: &Path, folder: &Path) -> Result<String> {
    // The folder may not exist yet, so only the part that does can have its links resolved.
    let resolved = |path: &Path| {
        let path = std::path::absolute(Path::new(".").join(path)).unwrap_or_default();
        let real = |base: &Path| Some(base.canonicalize().ok()?.join(path.strip_prefix(base).ok()?));
        path.ancestors().find_map(real).unwrap_or(path.clone())
    };
    let (target, folder) = (resolved(path), resolved(folder));
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let text = |part: &OsStr| {
        let cause = "its path has letters in an old encoding, which a pipeline cannot hold";
        part.to_str().map(String::from).ok_or_else(|| Error::new(cause, "rename it").in_file(path.display()))
    };
    if shared == 0 {
        // On another drive.
        return text(std::path::absolute(path).unwrap_or(target).as_os_str());
    }
    let steps = folder.components().skip(shared).map(|_| Component::ParentDir).chain(target.components().skip(shared));
    let steps: Vec<String> = steps.map(|step| text(step.as_os_str())).collect::<Result<_>>()?;
    Ok(if steps.is_empty() { ".".into() } else { steps.join("/") })
}
