//! Warnings and notes, and the log that gathers them.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Edit, printable};

/// A guess or a repair that deserves a look. It serialises as in a build record, with its `kind` and its `edit`.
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
    #[serde(default)]
    pub(crate) kind: WarningKind,
    /// Empty where the cure takes something that only the user has, such as a lost image or an author's consent.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) edit: Vec<Edit>,
}

/// Build records spell these in snake case, so their names must stay. docs/warnings.md describes each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum WarningKind {
    SeveralModels,
    UnopenedArchive,
    OutsideFolder,
    MissingImage,
    GuessedImage,
    MissingMaterials,
    ShadowedImage,
    NoColour,

    UnknownLicence,
    LicenceCondition,
    LicenceBan,
    LenderLicence,
    OtherDownload,

    DroppedParts,
    SeveralAnimals,

    UnknownSpecies,
    UnsureSpecies,
    Turned,
    UnsureHeading,
    UnsureLegs,
    UnsurePose,
    MisplacedJoint,

    NoLegs,
    Sitting,
    NoDeclaredLegs,
    NoOpenMouth,

    TooManyClips,
    TornSkin,
    DistortedLegs,
    SpoiltNearCamera,

    Holes,
    FewFrames,
    DoesNotFit,

    UnusedKey,

    /// In a record that another version of foxconv wrote.
    #[default]
    #[serde(other)]
    Other,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, key: &str, message: impl Into<String>) -> Self {
        Self { message: message.into(), key: key.into(), kind, edit: Vec::new() }
    }

    /// Adds to the edit.
    pub(crate) fn cure(&mut self, edit: Edit) -> &mut Self {
        self.edit.push(edit);
        self
    }

    /// The cure is to give the warning's own key this value.
    pub(crate) fn cure_with(&mut self, value: impl Serialize) -> &mut Self {
        let edit = Edit::set(&Vec::from_iter(self.key.split('.')), value);
        self.cure(edit)
    }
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
    /// Gives the warning back, to be told its cure.
    pub fn warn(&mut self, kind: WarningKind, key: &str, message: impl Into<String>) -> &mut Warning {
        self.warnings.push(Warning::new(kind, key, message));
        self.warnings.last_mut().expect("one was just added")
    }

    pub fn note(&mut self, message: impl Into<String>) {
        self.notes.push(message.into());
    }

    pub fn append(&mut self, other: Log) {
        self.warnings.extend(other.warnings);
        self.notes.extend(other.notes);
    }
}
