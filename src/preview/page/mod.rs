//! The web page of one animal. It opens from disk and uses no network.

mod data;
mod skeleton;

use super::{STYLE, escaped};
use crate::diagnostics::Result;
use crate::payload::{Payload, json};

/// The scripts share one module scope, so each may use what the earlier ones declare.
const SCRIPT: &str = concat!(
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
    include_str!("session.js"),
    include_str!("main.js"),
);

const BODY: &str = "<body class=\"viewer\"";

/// A self-contained page that plays the payload.
pub fn page(payload: &Payload) -> Result<String> {
    super::require_playable(payload)?;
    // Text from the download reaches the page only in this JSON. With no `<` in it, none can end the element.
    let data = String::from_utf8_lossy(&json::compact(&data::of(payload)?)).replace('<', "\\u003c");
    let style = [STYLE, include_str!("page.css")].concat();
    // The data goes in last, so that no marker is looked for inside it.
    Ok(include_str!("page.html").replace("/*STYLE*/", &style).replace("/*SCRIPT*/", SCRIPT).replace("/*DATA*/", &data))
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
        assert_eq!([&data["name"], &data["credits"]], [HOSTILE; 2]);
    }
}
