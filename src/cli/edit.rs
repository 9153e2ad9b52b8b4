//! `foxconv edit`.

use std::path::PathBuf;
use std::process::ExitCode;

use super::options::Threads;
use super::{complain, say};
use crate::diagnostics::{Result, printable};
use crate::workbench::{Bench, Server};

/// Open the workbench in your browser: add animals, fix them by clicking, and build the mod
#[derive(clap::Args)]
pub struct Args {
    /// A project's folder, a download to add to the project, or a pipeline [default: the project that you are in, or
    /// else the one in my-mod, which is started if need be]
    input: Option<PathBuf>,
    /// Only print the workbench's address
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    threads: Threads,
}

pub fn run(args: Args) -> Result<ExitCode> {
    let (bench, animal) = Bench::open(args.input.as_deref(), args.threads.pool()?)?;
    let place = printable(&bench.place().display().to_string());
    let server = Server::start(bench)?;
    let address = server.address(animal.as_deref());
    say(&address);
    complain(format_args!("The workbench is at that address. It saves each change in {place}"));
    complain("Keep this window open while you work. To stop, close it or press Ctrl+C.");
    if !args.no_open && open::that_detached(&address).is_err() {
        complain("No browser could be started, so copy the address into one.");
    }
    server.run();
    Ok(ExitCode::SUCCESS)
}
