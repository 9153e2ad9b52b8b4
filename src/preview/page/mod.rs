//! The web page of one animal. It opens from disk and fetches nothing.

mod data;

use crate::diagnostics::Result;
use crate::payload::{Payload, json};

pub const STYLE: &str = include_str!("style.css");

/// The scripts share one module scope, so each may use what the earlier ones declare.
const SCRIPT: &str = concat!(
    include_str!("vectors.js"),
    include_str!("animal.js"),
    include_str!("player.js"),
    include_str!("camera.js"),
    include_str!("shaders.js"),
    include_str!("scene.js"),
    include_str!("overlay.js"),
    include_str!("panel.js"),
    include_str!("main.js"),
);

/// A self-contained page that plays the payload.
pub fn page(payload: &Payload) -> Result<String> {
    super::require_playable(payload)?;
    // Text from the download reaches the page only in this JSON. With no `<` in it, none can end the element.
    let data = String::from_utf8_lossy(&json::compact(&data::of(payload)?)).replace('<', "\\u003c");
    // The data goes in last, so that no marker is looked for inside it.
    Ok(include_str!("page.html").replace("/*STYLE*/", STYLE).replace("/*SCRIPT*/", SCRIPT).replace("/*DATA*/", &data))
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
