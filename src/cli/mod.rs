//! The command line. Each command has a file with its arguments and its `run`.

mod add;
mod arguments;
mod batch;
mod build;
mod check;
mod convert;
mod dropped;
mod edit;
mod export;
mod habitats;
mod init;
mod inspect;
mod new;
mod options;
mod pack;
mod preview;
mod progress;
mod report;
mod terminal;
mod watch;
mod wildcards;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::diagnostics::{Result, printable};
use crate::output::SetAside;
use terminal::{complain, say};

#[derive(Parser)]
#[command(
    version,
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    arg_required_else_help = true
)]
#[command(about = env!("CARGO_PKG_DESCRIPTION"), long_about = None)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    convert: convert::Args,
}

#[derive(Subcommand)]
enum Command {
    Convert(convert::Args),
    Edit(edit::Args),
    New(new::Args),
    Add(add::Args),
    Build(build::Args),
    Batch(batch::Args),
    Init(init::Args),
    Export(export::Args),
    Inspect(inspect::Args),
    Check(check::Args),
    Preview(preview::Args),
    Pack(pack::Args),
    Habitats(habitats::Args),
    /// Print a script that completes foxconv's commands in a shell
    Completions {
        shell: clap_complete::Shell,
    },
}

pub fn run() -> ExitCode {
    crate::contain::silence_contained_panics();
    let words: Vec<OsString> = std::env::args_os().collect();
    match words.get(1..) {
        Some(given) if dropped::is_from_explorer(given) => dropped::run(given),
        _ => carry_out(words),
    }
}

/// `words` starts with the program's name.
fn carry_out(words: Vec<OsString>) -> ExitCode {
    let outcome = arguments::prepared(Cli::command(), words)
        .and_then(|words| Cli::try_parse_from(words).map_or_else(|answer| Ok(usage(&answer)), dispatch));
    outcome.and_then(|code| terminal::finish().map(|()| code)).unwrap_or_else(|error| {
        complain(format_args!("error: {error}"));
        ExitCode::FAILURE
    })
}

/// Prints the help, the version, or what is wrong with the arguments.
fn usage(answer: &clap::Error) -> ExitCode {
    let written = answer.print();
    if answer.use_stderr() {
        return ExitCode::from(2);
    }
    terminal::record(written);
    ExitCode::SUCCESS
}

fn tell_set_aside<'a>(files: impl IntoIterator<Item = &'a SetAside>) {
    files.into_iter().for_each(|file| complain(format_args!("note: {file}")));
}

fn warn(warnings: impl IntoIterator<Item = impl std::fmt::Display>) {
    warnings.into_iter().for_each(|warning| complain(format_args!("warning: {}", printable(&warning.to_string()))));
}

fn dispatch(cli: Cli) -> Result<ExitCode> {
    match cli.command.unwrap_or(Command::Convert(cli.convert)) {
        Command::Convert(args) => convert::run(args),
        Command::Edit(args) => edit::run(args),
        Command::New(args) => new::run(args),
        Command::Add(args) => add::run(args),
        Command::Build(args) => build::run(args),
        Command::Batch(args) => batch::run(args),
        Command::Init(args) => init::run(args),
        Command::Export(args) => export::run(args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "foxconv", &mut script);
            say(String::from_utf8_lossy(&script).trim_end());
            Ok(ExitCode::SUCCESS)
        }
        Command::Inspect(args) => inspect::run(args),
        Command::Check(args) => check::run(args),
        Command::Preview(args) => preview::run(args),
        Command::Pack(args) => pack::run(args),
        Command::Habitats(args) => habitats::run(args),
    }
}
