//! The command line. Each command has a file with its arguments and its `run`.

mod batch;
mod build;
mod check;
mod convert;
mod habitats;
mod init;
mod inspect;
mod options;
mod pack;
mod preview;
mod report;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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
    Batch(batch::Args),
    Init(init::Args),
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
    let cli = Cli::parse();
    let outcome = match cli.command.unwrap_or(Command::Convert(cli.convert)) {
        Command::Convert(args) => convert::run(args),
        Command::Batch(args) => batch::run(args),
        Command::Init(args) => init::run(args),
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
