//! The keys of `[coat]`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::units::Degrees;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CoatKeys {
    /// Whether foxconv paints the animal. With `true`, that replaces the download's own colours.
    /// Default: only when the download has no colour
    /// Example: `false`
    pub paint: Option<bool>,
    /// The species whose coat it is painted with.
    /// Default: its own
    /// Example: `"lynx"`
    pub like: Option<String>,
    /// The white coat of a hare, a stoat, a weasel, a ptarmigan or an arctic fox.
    /// Example: `true`
    pub winter: bool,
    /// Makes a young animal of an adult's model: its size, proportions and markings.
    /// Default: when `species` names a young animal, and the download an adult
    /// Example: `true`
    pub young: Option<bool>,
    /// How strongly normal and occlusion maps and a sculpt's folds are baked into the colours. With 0, neither they
    /// nor fur cards are.
    /// Example: `0`
    #[schemars(range(min = 0, max = 2))]
    pub detail: f32,
    /// An sRGB colour to dye the fur toward, however light or dark it is.
    /// Example: `[170, 80, 35]`
    pub tint: Option<[u8; 3]>,
    /// How far toward `tint` it goes.
    /// Example: `0.5`
    #[schemars(range(min = 0, max = 1))]
    pub tint_strength: f32,
    /// How far toward white it goes, after `tint`.
    /// Example: `0.9`
    #[schemars(range(min = 0, max = 1))]
    pub bleach: f32,
    /// How far toward black it goes, after `bleach`.
    /// Example: `0.6`
    #[schemars(range(min = 0, max = 1))]
    pub darken: f32,
    /// Turns its colours round the colour wheel. At 30, red becomes orange and orange yellow.
    /// Example: `15`
    #[schemars(range(min = -360, max = 360))]
    pub hue: Degrees,
    /// The main sRGB colour of a painted coat.
    /// Default: the kind's
    /// Example: `[150, 95, 55]`
    pub fur: Option<[u8; 3]>,
    /// The back of a painted coat. Here and below, `false` leaves the part as the fur around it.
    /// Default: the kind's
    /// Example: `[60, 45, 35]`
    pub back: Option<PartColour>,
    /// Its belly, or a bird's breast.
    /// Default: the kind's
    /// Example: `[235, 228, 215]`
    pub belly: Option<PartColour>,
    /// Its legs.
    /// Default: the kind's
    /// Example: `[40, 32, 28]`
    pub legs: Option<PartColour>,
    /// The patch on its rump.
    /// Default: the kind's
    /// Example: `false`
    pub rump: Option<PartColour>,
    /// Its head.
    /// Default: the kind's
    /// Example: `[240, 236, 228]`
    pub head: Option<PartColour>,
    /// Its muzzle and cheeks.
    /// Default: the kind's
    /// Example: `[225, 215, 195]`
    pub muzzle: Option<PartColour>,
    /// Its throat and bib.
    /// Default: the kind's
    /// Example: `[240, 220, 160]`
    pub throat: Option<PartColour>,
    /// Its ears.
    /// Default: the kind's
    /// Example: `[30, 26, 24]`
    pub ears: Option<PartColour>,
    /// Its mane.
    /// Default: the kind's
    /// Example: `[230, 215, 180]`
    pub mane: Option<PartColour>,
    /// Its wings.
    /// Default: the kind's
    /// Example: `[90, 95, 105]`
    pub wings: Option<PartColour>,
    /// Its tail.
    /// Default: the kind's
    /// Example: `[230, 215, 180]`
    pub tail: Option<PartColour>,
    /// The tip of its tail.
    /// Default: the kind's
    /// Example: `[245, 242, 235]`
    pub tail_tip: Option<PartColour>,
    /// Its spots, stripes or patches. A kind that has none is given patches.
    /// Default: the kind's
    /// Example: `false`
    pub markings: Option<PartColour>,
    /// Its hooves, or a bird's bare legs and feet.
    /// Default: the kind's
    /// Example: `[45, 40, 36]`
    pub hooves: Option<PartColour>,
    /// Its horns.
    /// Default: the kind's
    /// Example: `[200, 190, 165]`
    pub horns: Option<PartColour>,
    /// Its antlers.
    /// Default: the kind's
    /// Example: `[150, 125, 95]`
    pub antlers: Option<PartColour>,
    /// Its beak.
    /// Default: the kind's
    /// Example: `[235, 185, 40]`
    pub beak: Option<PartColour>,
    /// Its nose.
    /// Default: the kind's
    /// Example: `[200, 130, 130]`
    pub nose: Option<PartColour>,
    /// The iris of its eyes.
    /// Default: the kind's
    /// Example: `[120, 170, 210]`
    pub eyes: Option<PartColour>,
}

impl Default for CoatKeys {
    fn default() -> Self {
        Self {
            paint: None,
            like: None,
            winter: false,
            young: None,
            detail: 1.0,
            tint: None,
            tint_strength: 1.0,
            bleach: 0.0,
            darken: 0.0,
            hue: Degrees(0.0),
            fur: None,
            back: None,
            belly: None,
            legs: None,
            rump: None,
            head: None,
            muzzle: None,
            throat: None,
            ears: None,
            mane: None,
            wings: None,
            tail: None,
            tail_tip: None,
            markings: None,
            hooves: None,
            horns: None,
            antlers: None,
            beak: None,
            nose: None,
            eyes: None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected red, green and blue from 0 to 255, as in [150, 95, 55], or false")]
pub enum PartColour {
    Colour([u8; 3]),
    Shown(bool),
}
