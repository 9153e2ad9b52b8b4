//! The keys that decide how the animal moves.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::units::{Centimetres, Degrees, LegHeights, Seconds};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RigKeys {
    /// What it walks on: hooves, toes or the whole foot. That decides where its knees are and how its clips look.
    /// Default: its species', or found from the shape
    /// Example: `"hoof"`
    pub foot: Option<Foot>,
    /// With `"own"`, generated clips ignore the download's skeleton and skin weights. With `"source"`, it must have some.
    /// Default: the download's, for each limb where they serve
    /// Example: `"own"`
    pub skin: Option<SkinChoice>,
    /// With `false`, a bird is not given wings, spread ones are not folded, and no `fly` is generated.
    /// Default: true
    /// Example: `false`
    pub wings: Option<bool>,
    /// Closes a mouth that is open in the rest pose.
    /// Example: `true`
    pub close_jaw: bool,
    /// How wide that mouth is open, which is how far `close_jaw` lifts the jaw.
    /// Default: measured from the side
    /// Example: `25`
    #[schemars(range(min = 0, max = 90))]
    pub gape: Option<Degrees>,
    /// The joints of a rig of your own, in any order. They replace the whole automatic rig. Pivots and regions are
    /// measured on the model as `orient.scale` sizes it, and stay on their spots if a `height` then resizes it.
    #[schemars(length(max = 250))]
    pub joints: Vec<JointKeys>,
    /// Binds vertices to joints. The first region whose box holds a rest vertex binds it.
    #[serde(rename = "region")]
    pub regions: Vec<RegionKeys>,
}

/// What it stands on: hooves; its toes, as dogs, cats and birds do; or its soles, as bears, rodents and elephants do.
/// Animals without feet count as flat.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Foot {
    Hoof,
    Toe,
    Flat,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SkinChoice {
    Source,
    Own,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct JointKeys {
    /// Names the joint. The standard clips move those named as under `[joints]`, and `body`.
    /// Example: `"neck"`
    pub name: String,
    /// The joint that it follows.
    /// Example: `"spine"`
    pub parent: Option<String>,
    /// The point that it turns about.
    /// Example: `[19.2, 0, 37.1]`
    pub pivot: [Centimetres; 3],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RegionKeys {
    /// The box. The low end is included and the high end is not; `inf` leaves an end open.
    #[serde(default)]
    pub within: BoxKeys,
    /// The first joint starts with all the weight, and each ramp hands that share of it on to the next.
    /// Example: `["spine", "neck", "head"]`
    #[schemars(length(min = 1))]
    pub chain: Vec<String>,
    /// The axis that the ramps run along.
    /// Example: `"x"`
    pub along: Axis,
    /// One fewer than the chain. `[a, b]` is 0 at a and 1 at b, linear and clamped.
    /// Example: `[[19.2, 28.8], [28.8, 36.5]]`
    pub ramps: Vec<[Centimetres; 2]>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct BoxKeys {
    /// From back to front.
    /// Example: `[19.2, inf]`
    pub x: Option<[Centimetres; 2]>,
    /// From left to right.
    /// Example: `[-inf, 0]`
    pub y: Option<[Centimetres; 2]>,
    /// From low to high.
    /// Example: `[0, 34.7]`
    pub z: Option<[Centimetres; 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Axis {
    #[serde(alias = "X")]
    X,
    #[serde(alias = "Y")]
    Y,
    #[serde(alias = "Z")]
    Z,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GroundKeys {
    /// With `false`, there is no ground rig and no clip is generated. With `true`, finding no legs is an error.
    /// Default: on for a standing quadruped
    /// Example: `false`
    pub enabled: Option<bool>,
    /// The legs of a declared rig: front left, front right, rear left, rear right.
    pub legs: Vec<LegKeys>,
    /// A sole is the vertices within this height of a leg's lowest.
    /// Default: 4% of the leg's height
    /// Example: `1.8`
    #[schemars(extend("exclusiveMinimum" = 0))]
    #[serde(rename = "sole_height_cm")]
    pub sole_height: Option<Centimetres>,
    /// The heights at which a leg starts to follow its paw, and follows it wholly.
    /// Default: around the ankle
    /// Example: `[8, 2]`
    #[serde(rename = "paw_ramp_cm")]
    pub paw_ramp: Option<[Centimetres; 2]>,
    /// Draws the paws toward the midline: it multiplies their Y.
    /// Default: 1
    /// Example: `0.82`
    #[schemars(range(min = 0.6, max = 1))]
    pub paw_spacing: Option<f32>,
    /// For a declared rig whose clips only swing the legs: the game holds each leg from the hip down and, unless a clip
    /// is `planted`, lays the paws flat itself.
    /// Example: `true`
    pub game_plants: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LegKeys {
    /// The joint at the top of the leg.
    /// Example: `"front_l"`
    pub hip: String,
    /// The joint halfway down, a child of the hip.
    /// Example: `"front_l_lower"`
    pub knee: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ClipListKeys {
    /// Adds the takes that no listed clip uses, under guessed names, as far as there is room.
    /// Example: `false`
    pub other_takes: bool,
    /// Takes that `other_takes` leaves out, by name or 0-based index.
    /// Example: `["T-Pose"]`
    pub skip_takes: Vec<TakeName>,
    /// Generates whichever of the nine standard clips an animal with a ground rig lacks. Unless all nine are listed,
    /// it also adds `gallop` where there is no run, `rest` where there is no sleep, and `lie_down`.
    /// Example: `false`
    pub generate: bool,
    /// Adds none but the nine standard clips.
    /// Example: `true`
    pub standard_only: bool,
    /// For a script that lets the game bend the legs in every clip, as the fox mod's does. No stride is longer or
    /// shorter than the game takes, and paws leave their places only in gaits.
    /// Example: `true`
    pub always_adapt: bool,
    /// A clip with `motions` and a `duration` takes nothing from the standard clip of its name, and a turn of `neck`,
    /// `spine` or `pelvis` moves that joint alone.
    /// Example: `true`
    pub as_written: bool,
}

impl Default for ClipListKeys {
    fn default() -> Self {
        Self {
            other_takes: true,
            skip_takes: Vec::new(),
            generate: true,
            standard_only: false,
            always_adapt: false,
            as_written: false,
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ClipKeys {
    /// The name that scripts play: up to 16 of `a-z`, `0-9` and `_`, starting with a letter.
    /// Example: `"walk"`
    pub name: String,
    /// Another download, or its pipeline, relative to this file. The clip's `takes` are borrowed from that animal.
    /// Without `takes`, it lends the one that is named as the clip is.
    /// Example: `"downloads/stag.glb"`
    pub file: Option<String>,
    /// Takes of the source, by name or 0-based index, played together.
    /// Example: `["Armature|Walk"]`
    #[serde(default)]
    pub takes: Vec<TakeName>,
    /// Where the clip starts, on the takes' own clock.
    /// Default: the earliest key, or the start of a long take's best loop
    /// Example: `1.5`
    pub from: Option<Seconds>,
    /// Where the clip ends.
    /// Default: the latest key, or the end of that loop
    /// Example: `2.5`
    pub to: Option<Seconds>,
    /// How long the clip plays.
    /// Default: as long as its takes; a standard clip's follows the animal's size
    /// Example: `1.2`
    #[schemars(range(max = 60), extend("exclusiveMinimum" = 0))]
    pub duration: Option<Seconds>,
    /// Whether it loops. A take's seam is then closed over its last quarter.
    /// Default: guessed from the name and the motion
    /// Example: `true`
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
    /// Removes a take's travel over the ground.
    /// Default: for a loop, and for a one-shot that travels far
    /// Example: `false`
    pub in_place: Option<bool>,
    /// How many frames are baked.
    /// Default: the fewest within `fit.tolerance`
    /// Example: `24`
    #[schemars(range(min = 2, max = 120))]
    pub frames: Option<usize>,
    /// Motions of this pipeline or of the library. A later one replaces an earlier one's value for a joint and axis.
    /// With `takes` they are laid over those. A standard clip keeps its other keys.
    /// Example: `["sway", "nose_down"]`
    #[serde(default)]
    pub motions: Vec<String>,
    /// Bends the legs so that the paws stay on the ground, or on the gait's curve, whatever the body does.
    /// Default: `true` in the standard clips, and for a take that is a gait or stands still
    /// Example: `true`
    pub planted: Option<bool>,
    /// Brings the head to this height. Motions that lower the head have their `hold` values eased so that it comes no
    /// lower; without any, the neck bends as far as it takes.
    /// Example: `0.1`
    #[schemars(range(min = 0, max = 5))]
    pub nose_height: Option<LegHeights>,
    /// Lays the animal on the ground: a take is let down until it touches, and a generated clip folds its legs.
    /// Default: for `rest`, and for a take named as sleeping, lying or sitting
    /// Example: `true`
    pub lying: Option<bool>,
    /// Puts a bird in the air: a generated clip holds it level, with its wings spread and its legs drawn up, and a take
    /// is not kept off the ground.
    /// Default: for `fly` and `glide`, and for a take in which wings beat
    /// Example: `true`
    pub flying: Option<bool>,
    /// Makes the clip a gait: the game moves the paws along this curve, and scripts advance it by distance.
    /// Default: measured from a take that walks or runs
    pub gait: Option<GaitKeys>,
}

/// A take's name or its 0-based index.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a take's name in quotes, or its number")]
pub enum TakeName {
    Index(usize),
    Name(String),
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GaitKeys {
    /// The distance travelled in one cycle. The game bends legs only for over 10 and at most 150.
    /// Example: `36`
    #[schemars(range(max = 10000), extend("exclusiveMinimum" = 0))]
    #[serde(rename = "stride_cm")]
    pub stride: Option<Centimetres>,
    /// The share of the cycle that a paw is on the ground.
    /// Example: `0.68`
    #[schemars(range(min = 0.2, max = 0.9))]
    pub stance: Option<f32>,
    /// How high a paw swings. The game bends legs only for at most 30.
    /// Example: `5`
    #[schemars(range(min = 0, max = 10000))]
    #[serde(rename = "lift_cm")]
    pub lift: Option<Centimetres>,
    /// How far into its own cycle each paw is when the clip starts, in the order of `ground.legs`.
    /// Example: `[0, 0.5, 0.75, 0.25]`
    #[schemars(inner(range(min = 0, max = 0.999)))]
    pub offsets: Option<[f32; 4]>,
    /// The stride, where `stride_cm` is not given. It is shortened if the legs need that.
    /// Example: `1.1`
    #[schemars(range(min = 0.1, max = 10))]
    pub relative_stride: Option<LegHeights>,
    /// The lift, where `lift_cm` is not given.
    /// Example: `0.15`
    #[schemars(range(min = 0, max = 1))]
    pub relative_lift: Option<LegHeights>,
    /// How far a forepaw tips as it swings. A take's paws get what they lack of it.
    /// Default: the standard clip's; else none
    /// Example: `80`
    #[schemars(range(min = 0, max = 170))]
    pub roll: Option<Degrees>,
    /// Sets the duration from the speed that suits the animal's size: speed² / (gravity × the back's height).
    /// Default: the standard clip's
    /// Example: `0.15`
    #[schemars(range(min = 0.001, max = 20))]
    pub pace: Option<f32>,
}

/// How each joint moves, by name.
pub type MotionKeys = IndexMap<String, JointMotion>;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct JointMotion {
    /// Rolls the joint, in degrees.
    pub x: Option<Wave>,
    /// Pitches it, in degrees: positive lowers what lies ahead.
    pub y: Option<Wave>,
    /// Turns it, in degrees: positive swings what lies ahead to the right.
    pub z: Option<Wave>,
    /// Shifts it forward, in leg heights. Paws, such as `front_l_paw`, turn and shift too.
    pub forward: Option<Wave>,
    /// Shifts it to the right, in leg heights.
    pub right: Option<Wave>,
    /// Shifts it up, in leg heights.
    pub up: Option<Wave>,
}

impl JointMotion {
    /// The three turns, then the three shifts.
    pub fn waves(&self) -> [Option<&Wave>; 6] {
        [&self.x, &self.y, &self.z, &self.forward, &self.right, &self.up].map(Option::as_ref)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Wave {
    /// The constant part.
    /// Example: `28.6`
    #[schemars(range(min = -360, max = 360))]
    pub hold: f32,
    /// The size of the sine.
    /// Example: `4.5`
    #[schemars(range(min = -360, max = 360))]
    pub swing: f32,
    /// Periods in one clip. A loop needs a whole number.
    /// Example: `2`
    #[schemars(range(min = 0, max = 60))]
    pub cycles: f32,
    /// Where the sine starts.
    /// Example: `90`
    pub phase: Degrees,
    /// Keeps only the sine's positive half.
    /// Example: `true`
    pub half: bool,
    /// Multiplies the value by sin²(180 * p), so that it is nothing at both ends of the clip.
    /// Example: `true`
    pub fade: bool,
    /// Adds a smooth curve through these `[phase, value]` points, with phases rising from 0 to 1.
    /// Example: `[[0, 0], [0.3, 25], [1, 0]]`
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(length(max = 120))]
    pub curve: Vec<[f32; 2]>,
}

impl Default for Wave {
    fn default() -> Self {
        Self { hold: 0.0, swing: 0.0, cycles: 1.0, phase: Degrees(0.0), half: false, fade: false, curve: Vec::new() }
    }
}
