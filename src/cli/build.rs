//! `foxconv build`.

use std::process::ExitCode;

use super::options::{Place, Threads};
use super::progress::Bars;
use super::{complain, pack, report, say, tell_set_aside};
use crate::batch::Handling;
use crate::batch::animal::Status;
use crate::diagnostics::{Error, Result, listed, printable};
use crate::mapmod::{Building, Rehearsal};

/// Of each kind; the page has them all.
const ACTIVITIES_TOLD: usize = 4;

/// Build the project: convert what has changed, pack it and check it
#[derive(clap::Args)]
pub struct Args {
    /// Also run the scripts for a day on a test slope, and write pages that show that and each animal
    #[arg(long)]
    preview: bool,
    /// Convert every animal, even if nothing has changed
    #[arg(long)]
    force: bool,
    /// Fail on any warning
    #[arg(long)]
    deny_warnings: bool,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let Args { preview, force, deny_warnings, .. } = args;
    let project = args.place.open()?;
    let bars = Bars::counting(project.animals().len());
    let building = Building {
        handling: Handling { preview, force, deny_warnings, ..Handling::default() },
        pool: &args.threads.pool()?,
        progress: &|name, step| bars.show(name, step),
    };
    let mut set_aside = Vec::new();
    let built = project.build(&building, &mut set_aside);
    bars.clear();
    tell_set_aside(&set_aside);
    let mut built = built?;
    // A project is built time and again, and a note needs no action. So each is told once.
    let unchanged = built.conversions.iter_mut().filter(|outcome| outcome.status == Status::Unchanged);
    unchanged.flat_map(|outcome| &mut outcome.record).for_each(|record| record.notes.clear());
    report::all_remarks(&built.conversions);
    let packed = built.package?;
    pack::tell(&packed, project.folder());
    if let Some(index) = built.index {
        say(format_args!("the animals: {}", index.display()));
    }
    if preview {
        let mut set_aside = Vec::new();
        let rehearsed = project.rehearse(&packed.package, &mut set_aside);
        tell_set_aside(&set_aside);
        let (day, page) = rehearsed?;
        say(format_args!("a day on the test slope: {}", page.display()));
        tell_day(&day)?;
    }
    if deny_warnings && !packed.warnings.is_empty() {
        let cause = format!("{} warning(s), and `--deny-warnings` is set", packed.warnings.len());
        return Err(Error::new(cause, "do as each of them says"));
    }
    Ok(ExitCode::SUCCESS)
}

fn tell_day(day: &Rehearsal) -> Result<()> {
    for kind in &day.kinds {
        let shares =
            kind.activities.iter().take(ACTIVITIES_TOLD).map(|(name, share)| format!("{name} {:.0}%", 100.0 * share));
        let mut line = format!("  {} x {}: {}", kind.count, kind.name, listed(&Vec::from_iter(shares)));
        if !kind.never_played.is_empty() {
            line += &format!("; never played {}", listed(&kind.never_played));
        }
        say(printable(&line));
    }
    if !day.absent.is_empty() {
        say(format_args!("  not on the slope: {}", printable(&listed(&day.absent))));
    }
    day.log.iter().for_each(|line| complain(format_args!("note: the scripts logged: {}", printable(line))));
    if day.errors.is_empty() {
        return Ok(());
    }
    let error = Error::new("the scripts failed on the test slope", "correct them before you share the package");
    Err(error.with_details(day.errors.iter().map(|error| error.lines().next().unwrap_or_default().into())))
}
