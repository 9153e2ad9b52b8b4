//! `foxconv inspect`.

use std::process::ExitCode;

use crate::diagnostics::Result;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args) -> Result<ExitCode> {
    todo!()
}
