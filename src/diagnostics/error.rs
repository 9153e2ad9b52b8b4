//! A failure: its kind, its place, its cause and its remedy.

use std::fmt;
use std::path::Path;

use serde::Serialize;

use super::{Edit, listed, printable, synonym};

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
    kind: Option<ErrorKind>,
    file: Option<String>,
    cause: String,
    /// Indented lines under the cause: a quoted pipeline line, or a list of faults.
    details: Vec<String>,
    remedy: String,
    /// The pipeline key at fault, such as `clip.2.motions.0`, which `Lineage::locate` turns into a line.
    key: Option<String>,
    /// What to do to that key, which `Lineage::locate` turns into `edit`.
    fix: Option<Fix>,
    edit: Vec<Edit>,
}

/// What is at fault. The JSON report spells these in snake case, so their names must stay.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ErrorKind {
    /// A file or a folder cannot be read or written.
    File,
    /// The input is damaged, or holds no animal that foxconv reads.
    Download,
    /// A line of the pipeline.
    Pipeline,
    /// The result would break the game's rules.
    GameRules,
    /// `--deny-warnings` is set, and there are some.
    Warnings,
    /// `--verify` found a difference.
    Outdated,
    /// The options, or the place of the output.
    Usage,
}

/// What cures an error, as far as can be said without the pipeline at hand.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Fix {
    Remove,
    /// The key, or its value, is a misspelling.
    Respell {
        wrong: String,
        right: String,
    },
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
        Self::new(format!("cannot {action}: {error}"), remedy).of_kind(ErrorKind::File).in_file(path.display())
    }

    /// Gives the kind, unless a callee already knew better.
    pub(crate) fn of_kind(mut self, kind: ErrorKind) -> Self {
        self.0.kind.get_or_insert(kind);
        self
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
        self.of_kind(ErrorKind::Pipeline)
    }

    /// Like `at_key`, for a key that only has to go.
    pub(crate) fn at_needless_key(mut self, key: impl Into<String>) -> Self {
        self.0.fix = Some(Fix::Remove);
        self.at_key(key)
    }

    pub(crate) fn with_edit(mut self, edit: impl IntoIterator<Item = Edit>) -> Self {
        self.0.edit = edit.into_iter().collect();
        self
    }

    pub(crate) fn kind(&self) -> ErrorKind {
        self.0.kind.unwrap_or(ErrorKind::Usage)
    }

    pub(crate) fn fix(&self) -> Option<&Fix> {
        self.0.fix.as_ref()
    }

    pub(crate) fn edit(&self) -> &[Edit] {
        &self.0.edit
    }

    pub(crate) fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    pub(crate) fn cause(&self) -> &str {
        &self.0.cause
    }

    pub(crate) fn remedy(&self) -> &str {
        &self.0.remedy
    }

    /// The file and the cause, on one line.
    pub(crate) fn headline(&self) -> String {
        let file = self.file().filter(|file| !file.is_empty()).map(|file| format!("{file}: ")).unwrap_or_default();
        printable(&(file + self.cause()))
    }

    pub(crate) fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// An unknown name of the given `kind`, with the nearest of the `known` ones as the remedy.
    pub(crate) fn unknown<'a>(kind: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<&str> = known.into_iter().collect();
        let distance = |other: &&&str| strsim::damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase());
        let cause = format!("unknown {kind} `{name}`");
        let meant = synonym(name, known.iter().copied());
        let Some(nearest) = meant.as_ref().or_else(|| known.iter().min_by_key(distance)) else {
            return Self::new(cause, format!("there is no {kind} to choose from; remove it"));
        };
        if meant.is_none() && distance(&nearest) * 2 > name.len().max(nearest.len()) {
            return Self::new(cause, format!("the nearest is `{nearest}`; there are: {}", listed(&known)));
        }
        let mut error = Self::new(cause, format!("did you mean `{nearest}`?"));
        error.0.fix = Some(Fix::Respell { wrong: name.into(), right: (*nearest).into() });
        error
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.headline())?;
        for line in &self.0.details {
            write!(f, "\n  {}", printable(line))?;
        }
        write!(f, "\n  help: {}", printable(&self.0.remedy))
    }
}

impl std::error::Error for Error {}
