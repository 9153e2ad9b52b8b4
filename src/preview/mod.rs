//! Pictures of finished payloads: a contact sheet and a web page of one, and an index of many.

mod cure;
pub mod index;
mod page;
mod sheet;
pub mod sliding;

pub use page::{DOM_SCRIPT, Extension, Surroundings, data, empty_page, page};
pub use sheet::{SheetOptions, portrait, sheet_with};

use crate::diagnostics::{Error, Result};
use crate::payload::{CONVERT_AGAIN, Payload, check};

pub const STYLE: &str = include_str!("style.css");

/// The contact sheet of every clip, as a PNG.
pub fn sheet(payload: &Payload) -> Result<Vec<u8>> {
    sheet_with(payload, &SheetOptions::default())
}

/// The height that a pipeline's `height` sets, in words.
fn height_in_words(centimetres: f32, has_legs: bool) -> String {
    format!("{centimetres:.0} cm {}", if has_legs { "at the shoulders" } else { "tall" })
}

/// Text as it may stand in an element, or in an attribute in double quotes.
fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// Refuses what the game would refuse, so that the drawing code can trust every count and index.
/// A payload that merely looks wrong passes: to show that is the point.
fn require_playable(payload: &Payload) -> Result<()> {
    let refusals = check::refusals(payload);
    if !refusals.is_empty() {
        return Err(Error::new("the game would not load this payload", CONVERT_AGAIN).with_details(refusals));
    }
    if (0..payload.skan.sections.len()).all(|section| payload.is_hidden(section)) {
        return Err(Error::new("its build record hides every section", CONVERT_AGAIN));
    }
    Ok(())
}
