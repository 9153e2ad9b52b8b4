//! `foxconv export`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::options::Recipe;
use super::{complain, say, tell_set_aside};
use crate::diagnostics::{Error, Result, printable};
use crate::job::Job;
use crate::output;

/// Write the animal as a skinned glTF, to polish in Blender and convert again
#[derive(clap::Args)]
pub struct Args {
    /// A zip, an unzipped folder, a model file, or a pipeline that names its source
    input: PathBuf,
    /// The .glb file to write. One that is in the way is moved into _replaced [default: out/NAME.glb]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The animal's name [default: the input's]
    #[arg(long)]
    name: Option<String>,
    /// Fail on any warning, before writing
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    recipe: Recipe,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let job = Job::open(&args.input, &args.recipe.options(args.name))?;
    let path = args.output.unwrap_or_else(|| PathBuf::from("out").join(format!("{}.glb", job.name)));
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("glb")) {
        return Err(
            Error::new("an export is a .glb file", "give `--output` a name that ends in .glb").in_file(path.display())
        );
    }
    let (bytes, warnings) = args.recipe.threads()?.install(|| crate::convert::export(&job))?;
    job.inputs().protect(&path, "give `--output` another name")?;
    warnings.iter().for_each(|warning| complain(format_args!("warning: {warning}")));
    if args.deny_warnings && !warnings.is_empty() {
        let remedy = "settle each with the pipeline key that it names, or leave out `--deny-warnings`";
        return Err(Error::new("there are warnings, so nothing was written", remedy).in_file(args.input.display()));
    }
    // Any other file may hold an animator's work, so none is overwritten.
    let (folder, file) = output::folder_and_file(&path);
    tell_set_aside(&output::replace_file(folder, file, &bytes, |_| false)?);
    say(format_args!("wrote {}", printable(&path.display().to_string())));
    Ok(ExitCode::SUCCESS)
}
