//! Pictures of a finished payload: a contact sheet and a web page.

mod page;
mod sheet;

pub use page::page;
pub use sheet::{SheetOptions, sheet_with};

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::diagnostics::{Error, Result};
use crate::payload::{CONVERT_AGAIN, Payload, check};

/// The contact sheet of every clip, as a PNG.
pub fn sheet(payload: &Payload) -> Result<Vec<u8>> {
    sheet_with(payload, &SheetOptions::default())
}

/// A page that shows each animal's `<name>.png` and links to its `<name>.html`, all in one folder.
pub fn index(names: &[&str]) -> String {
    let card = |name: &&str| {
        let url = utf8_percent_encode(name, NON_ALPHANUMERIC);
        let text = name.replace('&', "&amp;").replace('<', "&lt;");
        format!(
            "<li><a href=\"{url}.html\"><img src=\"{url}.png\" alt=\"\" loading=\"lazy\"><b>{text}</b></a>\
             <a href=\"{url}.png\">Whole sheet</a></li>\n"
        )
    };
    include_str!("index.html")
        .replace("/*STYLE*/", page::STYLE)
        .replace("<!--ANIMALS-->", &String::from_iter(names.iter().map(card)))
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

#[cfg(test)]
mod tests {
    #[test]
    fn the_index_links_each_animal_and_keeps_names_as_text() {
        let index = super::index(&["fox", "\"><script>", "javascript:x"]);
        assert!(index.contains(r#"href="fox.html""#) && index.contains(r#"src="fox.png""#));
        assert!(!index.contains("<script") && !index.contains(r#"href="javascript:"#));
    }
}
