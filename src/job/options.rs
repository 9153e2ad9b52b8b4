//! What a caller chooses besides the input.

use std::path::PathBuf;

/// Choices for [`convert`](crate::convert()). The default is what `foxconv INPUT` does.
///
/// ```
/// let mut options = foxconv::Options::default();
/// options.name = Some("cub".into());
/// options.height_cm = Some(25.0);
/// assert_eq!(foxconv::convert("fixtures/fox-anatomy.zip", &options)?.name(), "cub");
/// # Ok::<(), foxconv::Error>(())
/// ```
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// A pipeline to follow: a file, or the name of a built-in one.
    pub pipeline: Option<PathBuf>,
    /// Ignores the built-in pipelines.
    pub no_pipeline: bool,
    /// The payload's name. It is made a legal lower-case word.
    pub name: Option<String>,
    /// The standing height of the back at the shoulders.
    pub height_cm: Option<f32>,
    /// The kind of animal, such as `"polar bear"`.
    pub species: Option<String>,
    /// Spends seconds on the smallest PNGs.
    pub smallest: bool,
}
