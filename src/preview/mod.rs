//! Pictures of a finished payload: a contact sheet and a web page.

mod page;
mod sheet;

pub use page::{index, page};
pub use sheet::{SheetOptions, sheet_with};

use crate::diagnostics::{Error, Result};
use crate::payload::{CONVERT_AGAIN, Payload, check};

/// The contact sheet of every clip, as a PNG.
pub fn sheet(payload: &Payload) -> Result<Vec<u8>> {
    sheet_with(payload, &SheetOptions::default())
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
