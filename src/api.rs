//! What the library offers.

use std::path::Path;

use crate::diagnostics::{Result, Warning};
use crate::job::{Job, Options};
use crate::payload::File;
use crate::payload::stored::Stored;

/// A payload that has passed the game's rules, in memory.
///
/// ```
/// let fox = foxconv::convert("fixtures/fox-anatomy.zip", &Default::default())?;
/// assert!(fox.warnings().is_empty());
/// assert!(fox.files().any(|(name, bytes)| name == "fox.skan" && bytes.starts_with(b"SKAN")));
/// # Ok::<(), foxconv::Error>(())
/// ```
pub struct Conversion {
    name: String,
    warnings: Vec<Warning>,
    files: Vec<File>,
    inputs: crate::output::Inputs,
}

/// Converts a zip, a folder, a model file, or a pipeline that names its source. It writes nothing, and works on
/// rayon's current thread pool.
///
/// ```
/// let error = foxconv::convert("no-such-wolf.glb", &Default::default()).unwrap_err();
/// assert!(error.to_string().starts_with("no-such-wolf.glb: "));
/// ```
pub fn convert(input: impl AsRef<Path>, options: &Options) -> Result<Conversion> {
    let job = Job::open(input.as_ref(), options)?;
    let payload = crate::convert::convert(&job, &|_| ())?;
    let warnings = payload.record.as_ref().map_or(Vec::new(), |record| record.warnings.clone());
    Ok(Conversion { inputs: job.inputs(), name: job.name, warnings, files: payload.into_files() })
}

impl Conversion {
    /// The word that the payload's files start with.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The guesses and repairs that deserve a look.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each file's name and bytes, the build record last.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files.iter().map(|file| (file.name.as_str(), file.bytes.as_slice()))
    }

    /// Puts the payload in `folder`. A file in the way that foxconv did not write is moved into `_replaced`, and
    /// others are left alone. It refuses to overwrite an input, and a failure leaves an earlier payload whole.
    pub fn write(&self, folder: impl AsRef<Path>) -> Result<()> {
        self.inputs.protect_from_payload(folder.as_ref(), &self.name, self.files().map(|file| file.0))?;
        crate::output::write(folder.as_ref(), &self.name, &self.files)
    }
}

impl std::fmt::Debug for Conversion {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Conversion").field("name", &self.name).field("warnings", &self.warnings).finish_non_exhaustive()
    }
}

/// Applies the game's rules to a payload folder, and gives one line for each fault.
///
/// ```
/// let folder = tempfile::tempdir()?;
/// foxconv::convert("fixtures/fox-anatomy.zip", &Default::default())?.write(&folder)?;
/// assert!(foxconv::check(&folder)?.is_empty());
/// std::fs::remove_file(folder.path().join("skin.png"))?;
/// assert!(foxconv::check(&folder)?[0].contains("skin.png"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn check(folder: impl AsRef<Path>) -> Result<Vec<String>> {
    Ok(crate::payload::check::stored_faults(&Stored::read(folder.as_ref())?))
}
