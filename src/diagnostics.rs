//! Errors, warnings and notes: everything that foxconv says about an input.

use std::fmt;
use std::path::{Component, Path, Prefix};

use serde::{Deserialize, Serialize};

/// The result of anything that can fail in foxconv.
///
/// ```
/// let faults: foxconv::Result<Vec<String>> = foxconv::check("no-such-folder");
/// assert!(faults.is_err());
/// ```
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A failure. Its `Display` names the file, the cause and the remedy, and is safe to print on a terminal.
///
/// ```
/// let error: foxconv::Error = foxconv::convert("wolf.glb", &Default::default()).unwrap_err();
/// assert!(error.to_string().contains("help: "));
/// ```
#[derive(Debug, Clone)]
pub struct Error(Box<Failure>);

#[derive(Debug, Clone, Default)]
struct Failure {
    file: Option<String>,
    cause: String,
    /// Indented lines under the cause: a quoted pipeline line, or a list of faults.
    details: Vec<String>,
    remedy: String,
    /// The pipeline key at fault, such as `clip.2.motions.0`, until `Pipeline::locate` turns it into a line.
    key: Option<String>,
}

impl Error {
    pub(crate) fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self(Box::new(Failure { cause: cause.into(), remedy: remedy.into(), ..Failure::default() }))
    }

    /// `action` completes "cannot ...", as in "read it".
    pub(crate) fn io(path: &Path, action: &str, error: &std::io::Error) -> Self {
        let remedy = match error.kind() {
            std::io::ErrorKind::NotFound => "check the path",
            std::io::ErrorKind::StorageFull | std::io::ErrorKind::QuotaExceeded => "free some disk space and run again",
            std::io::ErrorKind::InvalidFilename if cfg!(windows) => {
                "check the path: Windows takes no name that is very long, or has any of \" * ? < > | in it"
            }
            std::io::ErrorKind::InvalidFilename => "use a shorter name",
            _ => "close any program that has it open, and check that you may use that folder",
        };
        Self::new(format!("cannot {action}: {error}"), remedy).in_file(path.display())
    }

    /// Names the file, unless a callee already named a more precise one.
    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        // Windows spells a path with its links resolved in a way that no user would.
        self.0.file.get_or_insert_with(|| file.to_string().replace(r"\\?\UNC\", r"\\").replace(r"\\?\", ""));
        self
    }

    pub(crate) fn with_details(mut self, lines: impl IntoIterator<Item = String>) -> Self {
        self.0.details.extend(lines);
        self
    }

    pub(crate) fn at_key(mut self, key: impl Into<String>) -> Self {
        self.0.key = Some(key.into());
        self
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// An unknown name of the given `kind`, with the nearest of the `known` ones as the remedy.
    pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let distance = |other: &&&str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        let remedy = match known.iter().min_by_key(distance) {
            Some(nearest) if distance(&nearest) * 2 <= name.len().max(nearest.len()) => {
                format!("did you mean `{nearest}`?")
            }
            Some(nearest) => format!("the nearest is `{nearest}`; there are: {}", listed(&known)),
            None => format!("there is no {kind} to choose from; remove it"),
        };
        Self::new(format!("unknown {kind} `{name}`"), remedy)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(f, "{}: ", printable(file))?;
        }
        write!(f, "{}", printable(&self.0.cause))?;
        for line in &self.0.details {
            write!(f, "\n  {}", printable(line))?;
        }
        write!(f, "\n  help: {}", printable(&self.0.remedy))
    }
}

impl std::error::Error for Error {}

/// A guess or a repair that deserves a look.
///
/// ```
/// let mut options = foxconv::Options::default();
/// options.no_pipeline = true;
/// let fox = foxconv::convert("fixtures/fox-anatomy.zip", &options)?;
/// assert!(fox.warnings().iter().any(|warning| warning.key == "parts.keep"));
/// # Ok::<(), foxconv::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Warning {
    /// What happened. It may quote names from the download, so print the `Warning` itself on a terminal.
    pub message: String,
    /// The pipeline key that settles it, such as `orient.forward`.
    pub key: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} [{}]", printable(&self.message), printable(&self.key))
    }
}

/// What the stages have to say, in the order they said it.
#[derive(Debug, Default, Clone)]
pub(crate) struct Log {
    pub warnings: Vec<Warning>,
    /// Choices worth telling that need no action.
    pub notes: Vec<String>,
}

impl Log {
    pub fn warn(&mut self, key: &str, message: impl Into<String>) {
        self.warnings.push(Warning { message: message.into(), key: key.into() });
    }

    pub fn note(&mut self, message: impl Into<String>) {
        self.notes.push(message.into());
    }

    pub fn append(&mut self, other: Log) {
        self.warnings.extend(other.warnings);
        self.notes.extend(other.notes);
    }
}

/// Windows takes `con.glb` for the keyboard, and `nul` for nowhere.
pub(crate) fn refuse_device(path: &Path) -> Result<()> {
    let is_device = |full: std::path::PathBuf| matches!(full.components().next(), Some(Component::Prefix(start)) if matches!(start.kind(), Prefix::DeviceNS(_)));
    if std::path::absolute(path).is_ok_and(is_device) {
        let cause = "Windows keeps that name for a device, as it does CON, PRN, AUX, NUL, COM1 and LPT1";
        return Err(Error::new(cause, "use another name; a zip that holds such a file converts as it is")
            .in_file(path.display()));
    }
    Ok(())
}

/// Escapes control and direction characters, so that text from a download cannot steer a terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(|c| if steers_terminal(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

pub(crate) fn steers_terminal(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Names joined by commas, cut short when there are many.
pub(crate) fn listed(names: &[impl AsRef<str>]) -> String {
    const SHOWN: usize = 20;
    let shown = names.iter().take(SHOWN).map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    if names.len() > SHOWN { format!("{shown} and {} more", names.len() - SHOWN) } else { shown }
}
