//! What a page says to do about a warning.

use serde::Serialize;

use crate::diagnostics::{Edit, Warning, WarningKind};
use crate::pipeline::edit::instruction;

#[derive(Serialize)]
pub struct Cure {
    /// What stands between backticks is code.
    pub advice: String,
    pub lines: Option<String>,
}

pub fn of(warning: &Warning) -> Cure {
    let general = || format!("Set `{}` in your pipeline. docs/pipeline-keys.md describes it.", warning.key);
    Cure::new(advice(warning.kind).map_or_else(general, String::from), &warning.edit)
}

impl Cure {
    pub fn new(advice: String, edits: &[Edit]) -> Self {
        let (sentences, lines): (Vec<String>, Vec<Option<String>>) = edits.iter().map(instruction).unzip();
        let lines: Vec<String> = lines.into_iter().flatten().collect();
        Self {
            advice: [vec![advice], sentences].concat().join(" "),
            lines: (!lines.is_empty()).then(|| lines.join("\n")),
        }
    }
}

fn advice(kind: WarningKind) -> Option<&'static str> {
    use WarningKind::*;
    Some(match kind {
        SeveralModels | UnopenedArchive => "Name the model that you want. `foxconv inspect` shows what is inside.",
        OutsideFolder => "Convert the download's whole folder or zip, rather than the model file in it.",
        MissingImage | MissingMaterials => "Put the missing file beside the model, or give a colour.",
        GuessedImage => "If the coat looks right, say so. If not, name another of the download's images.",
        ShadowedImage => "Rename your own picture, and give its new name in the pipeline.",
        NoColour => "Give a colour, as red, green and blue from 0 to 255.",
        UnknownLicence => {
            "Look on the page that you got the model from, and give its `licence` and `author` under `[credits]`."
        }
        LicenceCondition => "Name the licence to accept its terms.",
        LicenceBan => "If its author agrees, give the terms that they gave you as `licence` under `[credits]`.",
        LenderLicence => {
            "If the lender’s author agrees, say so. Run `foxconv init` on the lender, fill in the `licence` under its `[credits]`, and borrow from that file."
        }
        OtherDownload => "Check that the credits and the species are those of this download. If they are, say so.",
        DroppedParts => {
            "If nothing is missing from the animal, there is nothing to do. If something is, bring it back."
        }
        SeveralAnimals => "Give the number of the one that you want.",
        UnknownSpecies => "Tick Skier on its page to judge the size, and give the right height in centimetres.",
        UnsureSpecies => "Name the animal that it is.",
        Turned => "If it stands the right way up, say so. If not, try another axis.",
        UnsureLegs => "If it walks on its legs, there is nothing to do. If not, drag a paw to its place under Joints.",
        UnsurePose => "If it looks right, say so. If its skin is stretched, let it keep the pose that it came in.",
        MisplacedJoint => "Under Joints on its page, drag the joint back into the body. Or let foxconv place it.",
        UnsureHeading => "If it goes head first, say so. If it goes tail first, swap the signs.",
        NoLegs | Sitting => "If it lies on its side, correct `up` under `[orient]`. If it is right as it is, say so.",
        NoDeclaredLegs => "If it is meant to have no ground rig, say so.",
        NoOpenMouth => "If the mouth is shut already, nothing needs closing.",
        TooManyClips => "`foxconv init` writes a pipeline with every clip. Delete each `[[clip]]` that you can spare.",
        TornSkin | DistortedLegs => {
            "Under Joints on its page, drag each joint to where the animal should bend, and paste the lines."
        }
        Holes => "More vertices keep more of the shape, and cost the game more.",
        FewFrames => "Fewer `vertices` under `[fit]` leave room for more frames. Or accept it as it is.",
        UnusedKey => "That line changes nothing.",
        SpoiltNearCamera | DoesNotFit | Other => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_hold_no_header_that_a_pipeline_has_already() {
        let mut warning = Warning::new(WarningKind::SeveralModels, "source.model", "");
        let cure = of(warning.cure_with("cows/cow.fbx"));
        assert_eq!(cure.lines.unwrap(), "model = \"cows/cow.fbx\"");
        assert!(cure.advice.contains("Under `[source]`"), "{}", cure.advice);
    }

    #[test]
    fn a_warning_of_an_earlier_version_points_at_its_key() {
        let stored: Warning = serde_json::from_str(r#"{"message":"m","key":"orient.up"}"#).unwrap();
        assert!(of(&stored).advice.contains("`orient.up`"));
    }
}
