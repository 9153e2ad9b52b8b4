//! `foxconv pack`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::{complain, say, tell_set_aside, warn};
use crate::diagnostics::{Error, Result, listed, printable};
use crate::mapmod::{self, Change, Packed, Report, Request};

/// Make payloads into a mod: a project with a starter script, and its .skieomod package
///
/// On an existing project, it adds or updates the given animals and keeps the others, your scripts and your
/// manifest. With no payload, it packages the project again. On the published fox mod, a payload made with
/// `--pipeline as-fox` replaces the fox.
#[derive(clap::Args)]
pub struct Args {
    /// A payload folder, or the .skan file in one
    #[arg(value_name = "PAYLOAD")]
    payloads: Vec<PathBuf>,
    /// The mod's id, such as you.wolves; a new project needs one
    #[arg(long, value_parser = mapmod::parse_id)]
    id: Option<String>,
    /// The project's folder
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Remove the animals that are not given
    #[arg(long, requires = "payloads")]
    prune: bool,
    /// The name that players see [default: from the id]
    #[arg(long, value_name = "TEXT")]
    name: Option<String>,
    /// The description that players see
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
    /// The mod's author; repeat it for several [default: the id's first word]
    #[arg(long, value_name = "NAME")]
    author: Vec<String>,
    /// The mod's version [default: the project's, or 0.1.0]
    #[arg(long, value_name = "X.Y.Z")]
    mod_version: Option<semver::Version>,
    /// Where you will serve the package yourself, for its catalogue entry
    #[arg(long, value_name = "URL")]
    download_url: Option<String>,
    /// Pack the payloads as they are, with every clip and snow coat, and unrounded
    #[arg(long)]
    exact: bool,
}

pub fn run(args: Args) -> Result<ExitCode> {
    if (args.id.is_none() || args.payloads.is_empty()) && !mapmod::is_project(&args.output) {
        let remedy = "to start one, give a payload and an id: foxconv pack out/wolf --id you.wolves -o wolves";
        let error = Error::new("there is no mod project here yet", remedy).in_file(args.output.display());
        complain(format_args!("error: {error}"));
        return Ok(ExitCode::from(2));
    }
    let metadata = [
        ("name", json!(args.name)),
        ("description", json!(args.description)),
        ("version", json!(args.mod_version.map(|version| version.to_string()))),
        ("authors", json!(Some(args.author).filter(|authors| !authors.is_empty()))),
    ];
    let request = Request {
        folder: &args.output,
        payloads: &args.payloads,
        prune: args.prune,
        id: args.id.as_deref(),
        metadata: metadata.into_iter().filter(|(_, value)| !value.is_null()).collect(),
        download_url: args.download_url.as_deref(),
        exact: args.exact,
        project: None,
    };
    let mut set_aside = Vec::new();
    let report = mapmod::pack(&request, &mut set_aside);
    tell_set_aside(&set_aside);
    tell(&report?, &args.output);
    Ok(ExitCode::SUCCESS)
}

/// Says what changed in the mod in `folder`, and what each animal weighs.
pub fn tell(report: &Report, folder: &Path) {
    warn(&report.warnings);
    let megabytes = |bytes: u64| format!("{:.1} MB", bytes as f64 / 1e6);
    let heading = |animal: &Packed| {
        let change = match animal.change {
            Change::Added => "added",
            Change::Updated => "updated",
            Change::Unchanged => "unchanged",
            Change::Kept => "kept",
        };
        format!("{change} {}", animal.name)
    };
    let width = report.animals.iter().map(|animal| heading(animal).chars().count()).max().unwrap_or(0);
    for animal in &report.animals {
        let mut line = format!("{:width$}  {:>7}", heading(animal), megabytes(animal.bytes));
        if !animal.left_out.is_empty() {
            line += &format!("  without {}, which nothing plays", listed(&animal.left_out));
        }
        say(printable(&line));
    }
    let wrote = [
        format!("wrote {} ({})", report.package.display(), megabytes(report.package_bytes as u64)),
        format!("wrote {}", report.catalogue_entry.display()),
        format!("play it with `skieomod run {0}`, and share it with `skieomod publish {0}`", folder.display()),
    ];
    report.changes.iter().chain(&wrote).for_each(|line| say(printable(line)));
}
