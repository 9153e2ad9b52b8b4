//! What to do about a warning: advice, and pipeline lines to start from.

use serde::Serialize;
use toml::Value;

use crate::diagnostics::Warning;
use crate::math::Vec3;
use crate::payload::record::Record;
use crate::pipeline::Direction;

#[derive(Serialize)]
pub struct Cure {
    /// What stands between backticks is code.
    pub advice: String,
    pub lines: Option<String>,
}

pub fn of(Warning { message, key }: &Warning, record: &Record) -> Cure {
    let cure = |advice: &str, lines: String| Cure { advice: advice.into(), lines: Some(lines) };
    let advice = |advice: &str| Cure { advice: advice.into(), lines: None };
    // The source's direction that became this axis of the payload.
    let direction = |axis: usize, sign: f32| {
        let row = Vec3::from_row_slice(&record.source_to_payload[4 * axis..][..3]);
        Value::try_from(Direction::rounded(row * sign)).map(|value| shortened(&value)).unwrap_or_default()
    };
    let quoted = || message.split('`').skip(1).step_by(2);
    match key.as_str() {
        _ if message.contains("` has no effect") => advice("Delete that line from your pipeline."),
        "orient.height" => cure(
            "Tick Skier on its page to judge the size. Then give the right height in centimetres:",
            format!("[orient]\nheight = {:.0}", record.height_cm.unwrap_or(60.0).max(1.0)),
        ),
        "orient.forward" => cure(
            "If it goes head first, keep the first line. If it goes tail first, use the second instead:",
            format!("[orient]\nforward = {}\n# forward = {}", direction(0, 1.0), direction(0, -1.0)),
        ),
        "orient.up" => cure(
            "If it stands the right way up, say so. If not, try another axis:",
            format!("[orient]\nup = {}", direction(2, 1.0)),
        ),
        "ground.enabled" => cure(
            "If it lies on its side, correct `up` under `[orient]`. If it is right as it is, say so:",
            "[ground]\nenabled = false".into(),
        ),
        "credits.licence" => {
            let stated = message.strip_prefix("the licence (").and_then(|rest| Some(rest.rsplit_once(") ")?.0));
            let line = |licence: &str| format!("[credits]\nlicence = {}", Value::from(licence));
            match stated {
                Some(_) if message.contains("ask its author") => cure(
                    "If its author agrees, write down the terms that they gave you:",
                    "[credits]\n# licence = \"Used with the author's permission\"".into(),
                ),
                Some(licence) => cure("Name the licence to accept its terms:", line(licence)),
                None => cure(
                    "Look on the page that you got the model from. Fill in what it says, and remove each `#`:",
                    "[credits]\n# licence = \"CC BY 4.0\"\n# author = \"their name\"".into(),
                ),
            }
        }
        "parts.keep" => cure(
            "If nothing is missing from the animal, there is nothing to do. To bring a part back:",
            format!("[parts]\nkeep = {}", Value::from(Vec::from_iter(quoted()))),
        ),
        "parts.animal" => cure("Give the number of the one that you want:", "[parts]\nanimal = 1".into()),
        "materials" => {
            let material = quoted().last().filter(|_| message.contains("image `")).unwrap_or("*");
            cure(
                "Put any missing file beside the model. Or give a colour, as red, green and blue from 0 to 255:",
                format!("[materials.{}]\ncolour = [150, 110, 70]", serde_json::Value::from(material)),
            )
        }
        "source.model" => cure(
            "Name the model that you want, and remove the `#`. `foxconv inspect` shows what is inside:",
            "[source]\n# model = \"source/wolf.fbx\"".into(),
        ),
        "source.root" => advice("Convert the download's whole folder or zip, rather than the model file in it."),
        "fit.tolerance" => cure(
            "Fewer vertices leave room for more frames:",
            format!("[fit]\nvertices = {}", (record.vertices / 200 * 100).max(100)),
        ),
        "clip.file" => advice(
            "Run `foxconv init` on the lender, fill in the `licence` under its `[credits]`, and borrow from that file.",
        ),
        "rig.close_jaw" => advice("If the mouth is shut already, delete `close_jaw` from your pipeline."),
        _ if message.contains("was taken from the download") => {
            advice("Rename your own picture, and give its new name in the pipeline.")
        }
        "clip" => {
            advice("`foxconv init` writes a pipeline with every clip. Delete each `[[clip]]` that you can spare.")
        }
        _ if key.starts_with("anatomy") => {
            advice("Under Joints on its page, drag each joint to where the animal should bend, and paste the lines.")
        }
        _ => advice(&format!("Set `{key}` in your pipeline. docs/pipeline-keys.md describes it.")),
    }
}

/// TOML holds an `f32` as an `f64`, which would print with a tail of digits.
fn shortened(direction: &Value) -> String {
    match direction.as_array() {
        Some(parts) => {
            format!("{:?}", Vec::from_iter(parts.iter().filter_map(Value::as_float).map(|part| part as f32)))
        }
        None => direction.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::Pipeline;

    fn pasted(key: &str, message: &str, uncommented: &str) -> Pipeline {
        // The source faces a diagonal, with Y up.
        let source_to_payload = [3.0, 0.0, 4.0, 0.0, -4.0, 0.0, 3.0, 0.0, 0.0, 5.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0];
        let record = Record { source_to_payload, vertices: 3000, height_cm: Some(41.7), ..Record::default() };
        let lines = of(&Warning { key: key.into(), message: message.into() }, &record).lines.unwrap();
        let text = lines.replace(&format!("# {uncommented}"), uncommented);
        toml::from_str(&text).unwrap()
    }

    #[test]
    fn the_lines_are_a_pipeline_that_sets_the_warnings_key() {
        let plain = |key| pasted(key, "", "model");
        assert_eq!(plain("orient.forward").orient.forward, Some(Direction::rounded(Vec3::new(3.0, 0.0, 4.0))));
        assert_eq!(plain("orient.up").orient.up.unwrap().to_string(), "+y");
        assert_eq!(plain("orient.height").orient.height.unwrap().0, 42.0);
        assert_eq!(plain("fit.tolerance").fit.vertices, Some(1500));
        assert_eq!(plain("ground.enabled").ground.enabled, Some(false));
        assert_eq!(plain("parts.animal").parts.animal, Some(1));
        assert!(plain("source.model").source.model.is_some() && plain("materials").materials.contains_key("*"));
    }

    #[test]
    fn names_from_the_download_come_back_as_they_were() {
        let dropped = pasted("parts.keep", "dropped as hidden: `a\"b`, pieces of `c\\d`", "none");
        assert_eq!(dropped.parts.keep, ["a\"b", "c\\d"]);
        let lost = pasted("materials", "the image `x.png` is not in the input, so material `Fur.1` is flat", "none");
        assert!(lost.materials.contains_key("Fur.1"));
    }

    #[test]
    fn pasting_claims_no_licence_that_the_download_does_not() {
        let licence = |message| pasted("credits.licence", message, "none").credits.licence;
        assert_eq!(licence("the licence (CC BY-NC (4.0)) forbids selling").as_deref(), Some("CC BY-NC (4.0)"));
        assert_eq!(licence("the licence (CC BY-ND) bans it: ask its author first"), None);
        assert_eq!(licence("the licence is unknown"), None);
    }
}
