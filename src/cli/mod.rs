//! The command line. Each command has a file with its arguments and its `run`.

mod check;
mod habitats;
mod inspect;
mod pack;
mod preview;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Turns a downloaded 3D animal into a payload for Ski-E-O!
#[derive(Parser)]
#[command(version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Inspect(inspect::Args),
    Check(check::Args),
    Preview(preview::Args),
    Pack(pack::Args),
    Habitats(habitats::Args),
}

pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Inspect(args) => inspect::run(args),
        Command::Check(args) => check::run(args),
        Command::Preview(args) => preview::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Habitats(args) => habitats::run(args),
    };
    outcome.unwrap_or_else(|error| {
        complain(format_args!("error: {error}"));
        ExitCode::FAILURE
    })
}

/// Prints a result. Unlike `println!`, it does not panic when the reader has gone (`foxconv ... | head`).
fn say(line: impl std::fmt::Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stdout(), "{line}");
}

/// Prints an error, a warning or a note.
fn complain(line: impl std::fmt::Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{line}");
}
