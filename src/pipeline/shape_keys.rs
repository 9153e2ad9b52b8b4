//! The keys that decide what the animal looks like.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Direction, TakeName};
use crate::units::{Centimetres, Degrees, Seconds};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SourceKeys {
    /// The zip, folder or model, relative to the pipeline file. Needed when the pipeline itself is the input.
    /// Example: `"downloads/wolf.zip"`
    pub file: Option<String>,
    /// Which model to read when the input holds several.
    /// Default: the richest format, then the largest
    /// Example: `"source/wolf.fbx"`
    pub model: Option<String>,
    /// The folder, relative to the pipeline file, that a loose model's references may reach.
    /// Default: the model's folder
    /// Example: `".."`
    pub root: Option<String>,
    /// Refuses a source with another SHA-256.
    /// Example: `"bed6438cef497efdcb205c040b29bd660b1da7c132308218ed328f6f84e99b09"`
    pub sha256: Option<String>,
    /// The SHA-256 of the download that the pipeline was written for. Another converts too, but with its own credits.
    /// Example: `"bed6438cef497efdcb205c040b29bd660b1da7c132308218ed328f6f84e99b09"`
    pub known_sha256: Option<String>,
    /// A built-in pipeline applies when the input holds all of these members.
    /// Example: `["source/model.zip"]`
    pub recognise: Vec<String>,
    /// With `false`, each mesh is taken in its own coordinates: nodes, skins and takes are ignored.
    /// Example: `false`
    pub node_transforms: bool,
}

impl Default for SourceKeys {
    fn default() -> Self {
        Self {
            file: None,
            model: None,
            root: None,
            sha256: None,
            known_sha256: None,
            recognise: Vec::new(),
            node_transforms: true,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CreditKeys {
    /// The model's title.
    /// Example: `"Grey wolf"`
    pub title: Option<String>,
    /// The model's author.
    /// Example: `"your name"`
    pub author: Option<String>,
    /// Where the model was published.
    /// Example: `"https://example.com/wolf"`
    pub url: Option<String>,
    /// The model's licence. Giving it settles the warning of an unknown licence, or of its conditions.
    /// Example: `"CC BY 4.0"`
    pub licence: Option<String>,
    /// One more line for the credits file.
    /// Example: `"Repainted for this mod"`
    pub also: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PartKeys {
    /// Parts to keep, whatever `drop` and the guesses say.
    /// Example: `["Whiskers*"]`
    pub keep: Vec<String>,
    /// Parts to drop.
    /// Example: `["Saddle", "*Collar*"]`
    pub drop: Vec<String>,
    /// Which animal to take from a file that holds several, counted from 1. With 0, they all stay.
    /// Default: the first of the largest
    /// Example: `2`
    pub animal: Option<usize>,
    /// Drops what cannot be seen from outside in any take, except eyes, teeth and antlers; and hidden nodes and
    /// collision shapes.
    /// Example: `false`
    pub drop_hidden: bool,
    /// Drops second copies of the skin: lower levels of detail, toon outlines and doubled faces.
    /// Example: `false`
    pub drop_copies: bool,
    /// Drops ground planes and plinths.
    /// Example: `false`
    pub drop_ground: bool,
    /// Drops what is mostly transparent, such as fur cards.
    /// Example: `false`
    pub drop_transparent: bool,
    /// Turns inside-out pieces the right way, and gives a back to two-sided sheets such as ears and fins.
    /// Example: `false`
    pub repair_sides: bool,
}

impl Default for PartKeys {
    fn default() -> Self {
        Self {
            keep: Vec::new(),
            drop: Vec::new(),
            animal: None,
            drop_hidden: true,
            drop_copies: true,
            drop_ground: true,
            drop_transparent: true,
            repair_sides: true,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct MaterialKeys {
    /// An image within the input, or else a file relative to the pipeline.
    /// Example: `"textures/winter.png"`
    pub texture: Option<String>,
    /// A flat sRGB colour; with `texture`, a tint.
    /// Example: `[196, 96, 34]`
    pub colour: Option<[u8; 3]>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct OrientKeys {
    /// The moment of the source that is the standing rest pose. `{}` is the file's own pose.
    /// Default: the frame that stands most squarely
    pub pose: Option<PoseKeys>,
    /// Where the nose points in the source: an axis such as `"-z"`, or a vector.
    /// Default: found from the shape
    /// Example: `"+z"`
    pub forward: Option<Direction>,
    /// Where the back points in the source.
    /// Default: the way up on which it stands on four legs, else the file's
    /// Example: `"+y"`
    pub up: Option<Direction>,
    /// Whether an animal that sits, lies, leaps or looks aside is stood square and straightened.
    /// Default: true, unless `rig.joints` are declared, `ground.enabled` is false, or a version 1 file has `[anatomy]`
    /// Example: `false`
    pub neutral: Option<bool>,
    /// Swaps the animal's left and right.
    /// Example: `true`
    pub mirror: bool,
    /// The source point, in source units, that becomes the ground under the middle of the body.
    /// Default: found from the paws
    /// Example: `[0, -0.62, 0.7]`
    pub origin: Option<[f32; 3]>,
    /// Centimetres per source unit.
    /// Default: what `height` comes to
    /// Example: `48`
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub scale: Option<f32>,
    /// The standing height of the back at the shoulders, or the whole height of an animal without four legs.
    /// It outranks `scale`, and `--height` outranks both.
    /// Default: unless `scale` is given, the file's if that suits the species, else the species' own
    /// Example: `80`
    #[schemars(range(min = 1, max = 10000))]
    pub height: Option<Centimetres>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PoseKeys {
    /// The take, by name or 0-based index.
    /// Example: `"Idle"`
    pub take: Option<TakeName>,
    /// The time on the take's own clock.
    /// Default: its start
    /// Example: `0.5`
    pub at: Option<Seconds>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SectionKeys {
    /// Names the section and its PNG.
    /// Example: `"skin"`
    pub name: String,
    /// Patterns for its parts. A part goes to the first section that matches.
    /// Example: `["Body", "Tail*"]`
    #[schemars(length(min = 1))]
    pub meshes: Vec<String>,
    /// An image within the input, or else a file relative to the pipeline, in place of the parts' materials. Their UVs
    /// are then kept as they are.
    /// Example: `"textures/skin.png"`
    pub texture: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct TextureKeys {
    /// The side of each texture in pixels, a power of two.
    /// Default: 512, or less where there is no such detail; 256 for a painted animal's snow coats
    /// Example: `256`
    #[schemars(extend("enum" = [64, 128, 256, 512]))]
    pub size: Option<u32>,
    /// Whether to unwrap the coat afresh and bake its colours onto the new UVs.
    /// Default: only when the source's UVs cannot serve
    /// Example: `true`
    pub rebake: Option<bool>,
    /// Spends seconds on the smallest PNGs. `--smallest` switches it on too.
    /// Example: `true`
    pub smallest: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct FitKeys {
    /// The most vertices, over all sections. When it is given, frames give way to `megabytes` first.
    /// Default: as many as show from 3 m, up to 4000, and no more work for the game than its own fox
    /// Example: `2500`
    #[schemars(range(min = 100, max = 12000))]
    pub vertices: Option<usize>,
    /// The game blends in straight lines from frame to frame, which cuts the corners of a move. This is how far a
    /// vertex may then be out of place. Each clip gets the fewest frames for it.
    /// Default: 0.5% of the animal's diagonal, and up to three times that in moves too fast to follow
    /// Example: `0.25`
    #[schemars(extend("exclusiveMinimum" = 0))]
    pub tolerance: Option<Centimetres>,
    /// The most MiB of SKAN.
    /// Example: `8`
    #[schemars(range(min = 0.1, max = 32))]
    pub megabytes: f32,
}

impl Default for FitKeys {
    fn default() -> Self {
        Self { vertices: None, tolerance: None, megabytes: 32.0 }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EyeKeys {
    /// With `false`, there is no aim rig.
    /// Example: `false`
    pub enabled: bool,
    /// The declared section that holds both eyeballs and nothing else.
    /// Default: the eyeballs are found from the shape
    /// Example: `"eyeballs"`
    pub section: Option<String>,
    /// Adds four undrawn vertices around each eyeball's centre to pivot on. With `false`, the eyeball's own
    /// extreme vertices serve, which suits only a whole sphere.
    /// Default: `true`, but `false` with `section`
    /// Example: `false`
    pub markers: Option<bool>,
    /// Gives an animal without eyeballs an aim rig all the same, for a script that needs one. It turns a speck that is
    /// hidden inside the body.
    /// Example: `true`
    pub placeholder: bool,
    /// How far the eyes turn sideways.
    /// Example: `25`
    #[schemars(range(max = 45), extend("exclusiveMinimum" = 0))]
    pub yaw_limit: Degrees,
    /// How far the eyes turn up and down.
    /// Example: `15`
    #[schemars(range(max = 45), extend("exclusiveMinimum" = 0))]
    pub pitch_limit: Degrees,
}

impl Default for EyeKeys {
    fn default() -> Self {
        Self {
            enabled: true,
            section: None,
            markers: None,
            placeholder: false,
            yaw_limit: Degrees(16.0),
            pitch_limit: Degrees(10.0),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SnowKeys {
    /// How many coats: 2 to 16, or 0 for no snow.
    /// Example: `4`
    #[schemars(range(max = 16))]
    pub coats: usize,
    /// The snow's sRGB colour.
    /// Example: `[255, 255, 255]`
    pub colour: [u8; 3],
    /// No snow lies below the first height, and all of it above the second.
    /// Default: 28% and 58% of the back's height
    /// Example: `[12, 25]`
    #[serde(rename = "height_ramp_cm")]
    pub height_ramp: Option<[Centimetres; 2]>,
    /// Makes the hidden last section a shell of the coat's upward faces above this height.
    /// Default: the shell is one triangle
    /// Example: `20`
    #[serde(rename = "shell_above_cm")]
    pub shell_above: Option<Centimetres>,
    /// How far that shell stands off the coat.
    /// Example: `0.5`
    #[schemars(range(min = 0, max = 100))]
    #[serde(rename = "shell_offset_cm")]
    pub shell_offset: Centimetres,
}

impl Default for SnowKeys {
    fn default() -> Self {
        Self {
            coats: 16,
            colour: [230, 239, 246],
            height_ramp: None,
            shell_above: None,
            shell_offset: Centimetres(0.35),
        }
    }
}
