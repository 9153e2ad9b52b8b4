//! The web page of one animal. It opens from disk and uses no network.

pub mod data;
mod packed;
mod skeleton;

use super::{STYLE, escaped};
use crate::diagnostics::Result;
use crate::payload::{Payload, json};

/// What any page needs to make its elements.
pub const DOM_SCRIPT: &str = include_str!("dom.js");

/// The scripts share one module scope, so each may use what the others declare.
const VIEWER_SCRIPT: &str = concat!(
    include_str!("vectors.js"),
    include_str!("animal.js"),
    include_str!("eyes.js"),
    include_str!("terrain.js"),
    include_str!("player.js"),
    include_str!("skeleton.js"),
    include_str!("camera.js"),
    include_str!("shaders.js"),
    include_str!("scene.js"),
    include_str!("overlay.js"),
    include_str!("labels.js"),
    include_str!("measures.js"),
    include_str!("panel.js"),
    include_str!("editor.js"),
    include_str!("viewer.js"),
    include_str!("controls.js"),
);

const ON_DISK: Extension = Extension {
    tabs: "",
    panels: include_str!("pasting.html"),
    style: "",
    script: concat!(
        include_str!("unpack.js"),
        include_str!("pasting.js"),
        include_str!("session.js"),
        include_str!("main.js"),
    ),
};

const BODY: &str = "<body class=\"viewer\"";

/// What makes the viewer a whole page: a way to get the animal, and a way to fix it.
pub struct Extension {
    pub tabs: &'static str,
    pub panels: &'static str,
    pub style: &'static str,
    pub script: &'static str,
}

impl Extension {
    pub fn page(&self) -> String {
        include_str!("page.html")
            .replace("<!--TABS-->", self.tabs)
            .replace("<!--PANELS-->", self.panels)
            .replace("/*STYLE*/", &[STYLE, include_str!("page.css"), self.style].concat())
            .replace("/*SCRIPT*/", &[DOM_SCRIPT, VIEWER_SCRIPT, self.script].concat())
    }
}

/// A self-contained page that plays the payload.
pub fn page(payload: &Payload) -> Result<String> {
    super::require_playable(payload)?;
    let json = json::compact(&(data::of(payload), packed::of(payload)?));
    // Text from the download reaches the page only in this JSON. With no `<` in it, none can end the element.
    let json = String::from_utf8_lossy(&json).replace('<', "\\u003c");
    // The data goes in last, so that no marker is looked for inside it.
    Ok(ON_DISK.page().replace("/*DATA*/", &json))
}

/// One with no animal yet, on which a watch can show its error.
pub fn empty_page() -> String {
    ON_DISK.page().replace("/*DATA*/", "[]")
}

/// The files around a page that it knows of, by their relative addresses.
pub struct Surroundings<'a> {
    pub index: Option<&'a str>,
    /// The script that tells of each conversion, and the edition by which it will know this page. See `session.js`.
    pub watch: Option<(&'a str, &'a str)>,
}

impl Surroundings<'_> {
    pub fn tell(&self, page: &str) -> String {
        let (watch, edition) = self.watch.unzip();
        let attributes = [("index", self.index), ("watch", watch), ("edition", edition)]
            .map(|(name, value)| value.map(|value| format!(" data-{name}=\"{}\"", escaped(value))).unwrap_or_default());
        page.replacen(BODY, &format!("{BODY}{}", attributes.concat()), 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::payload::specimen;

    const HOSTILE: &str = "</script><!--<script>/*SCRIPT*/\"&\u{2028}";

    #[test]
    fn text_from_a_download_stays_inside_the_data() {
        let page =
            page(&Payload { name: HOSTILE.into(), credits: Some(HOSTILE.into()), ..specimen::payload() }).unwrap();
        let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
        let data: serde_json::Value = serde_json::from_str(&rest[..rest.find('<').unwrap()]).unwrap();
        assert_eq!([&data[0]["name"], &data[0]["credits"]], [HOSTILE; 2]);
    }
}
