//! Standard output and standard error. Nothing that is printed can steer a terminal.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::OnceLock;

use crate::diagnostics::{Error, Result, escaped};

static FIRST_FAILURE: OnceLock<io::Error> = OnceLock::new();

/// Prints a result. A failure does not stop the work, and is told by `finish`.
pub fn say(line: impl Display) {
    record(writeln!(io::stdout(), "{}", escaped(&line.to_string())));
}

/// Prints an error, a warning or a note.
pub fn complain(line: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escaped(&line.to_string()));
}

/// A reader that has seen enough, as in `foxconv ... | head`, is no failure.
pub fn record(written: io::Result<()>) {
    if let Some(error) = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
        FIRST_FAILURE.get_or_init(|| error);
    }
}

/// Fails if any result did not reach standard output.
pub fn finish() -> Result<()> {
    record(io::stdout().flush());
    FIRST_FAILURE.get().map_or(Ok(()), |error| Err(Error::io("standard output".as_ref(), "write to it", error)))
}
