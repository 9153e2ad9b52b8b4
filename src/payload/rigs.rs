//! The ground rig and the aim rig. Numbers are written as they are, so round them first.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::json;
use super::skan::Sample;
use crate::math::Vec3;

/// A section or vertex as the rigs count them: from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct OneBased(pub u32);

impl OneBased {
    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// Out of every range for the invalid number 0.
    pub fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

/// The game's JSON has one kind of number, so `6.0` is as good as `6`.
impl TryFrom<f64> for OneBased {
    type Error = String;
    fn try_from(number: f64) -> Result<Self, String> {
        let whole = number as u32;
        if f64::from(whole) == number { Ok(Self(whole)) } else { Err(format!("{number} is not an index")) }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GroundRig {
    pub format: String,
    pub version: u32,
    pub section: OneBased,
    pub leg_height_cm: f32,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub paw_spacing: Option<f32>,
    /// Front left, front right, rear left, rear right.
    pub paws: Vec<Paw>,
    pub clips: IndexMap<String, GroundClip>,
}

impl GroundRig {
    pub const FORMAT: &str = "skieo-ground-rig";

    pub fn to_json(&self) -> Vec<u8> {
        json::compact(self)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Paw {
    /// The hip's 0-based joint in `<name>-rig.json`. The game does not read it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bone: Option<usize>,
    pub sole: Vec<OneBased>,
    pub rest: [f32; 3],
    pub vertices: Vec<LegVertex>,
    pub triangles: Vec<[OneBased; 3]>,
    /// For each clip and frame: hip XYZ, knee XYZ.
    pub frames: IndexMap<String, Vec<[f32; 6]>>,
}

impl Paw {
    /// The sole's mean X and Y and its lowest Z in `pose`. `None` if the sole is empty or out of range.
    pub fn sole_centre(&self, pose: &[Sample]) -> Option<Vec3> {
        let sole: Vec<Vec3> = self.sole.iter().map(|i| Some(pose.get(i.index())?.position)).collect::<Option<_>>()?;
        let lowest = sole.iter().map(|point| point.z).reduce(f32::min)?;
        Some((sole.iter().sum::<Vec3>() / sole.len() as f32).xy().push(lowest))
    }
}

/// Written as one row of ten numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(from = "LegRow", into = "LegRow")]
pub struct LegVertex {
    pub vertex: OneBased,
    pub upper: f32,
    pub lower: f32,
    pub paw: f32,
    /// The rest position minus the sole's centre.
    pub offset: [f32; 3],
    pub normal: [f32; 3],
}

type LegRow = (OneBased, f32, f32, f32, f32, f32, f32, f32, f32, f32);

impl From<LegRow> for LegVertex {
    fn from((vertex, upper, lower, paw, dx, dy, dz, nx, ny, nz): LegRow) -> Self {
        Self { vertex, upper, lower, paw, offset: [dx, dy, dz], normal: [nx, ny, nz] }
    }
}

impl From<LegVertex> for LegRow {
    fn from(LegVertex { vertex, upper, lower, paw, offset: [dx, dy, dz], normal: [nx, ny, nz] }: LegVertex) -> Self {
        (vertex, upper, lower, paw, dx, dy, dz, nx, ny, nz)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "ClipKeys")]
pub struct GroundClip {
    pub duration: f32,
    #[serde(rename = "loop")]
    pub looping: bool,
    #[serde(flatten)]
    pub gait: Option<Gait>,
}

/// A `GroundClip` as it is read. A flattened `Option` would take half a gait for none.
#[derive(Deserialize)]
struct ClipKeys {
    duration: f32,
    #[serde(rename = "loop")]
    looping: bool,
    stride: Option<f32>,
    stance: Option<f32>,
    lift: Option<f32>,
    offsets: Option<[f32; 4]>,
}

impl TryFrom<ClipKeys> for GroundClip {
    type Error = &'static str;
    fn try_from(keys: ClipKeys) -> Result<Self, Self::Error> {
        let gait = match (keys.stride, keys.stance, keys.lift, keys.offsets) {
            (None, ..) => None,
            (Some(stride), Some(stance), Some(lift), Some(offsets)) => Some(Gait { stride, stance, lift, offsets }),
            _ => return Err("a clip with `stride` also needs `stance`, `lift` and `offsets`"),
        };
        Ok(Self { duration: keys.duration, looping: keys.looping, gait })
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Gait {
    pub stride: f32,
    pub stance: f32,
    pub lift: f32,
    pub offsets: [f32; 4],
}

impl Gait {
    /// How far ahead of its rest, and how high, the game puts paw `paw` at `phase` of the clip, in centimetres.
    pub fn target(&self, paw: usize, phase: f32) -> (f32, f32) {
        let q = (phase + self.offsets[paw]).rem_euclid(1.0);
        if q < self.stance {
            return (self.stride * (self.stance / 2.0 - q), 0.0);
        }
        let t = (q - self.stance) / (1.0 - self.stance);
        let eased = self.stance * (t * t * (3.0 - 2.0 * t) - 0.5);
        let carried = (1.0 - self.stance) * t * (1.0 - t) * (1.0 - 2.0 * t);
        (self.stride * (eased - carried), 16.0 * self.lift * t * t * (1.0 - t) * (1.0 - t))
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AimRig {
    pub format: String,
    pub version: u32,
    pub groups: Vec<AimGroup>,
}

impl AimRig {
    pub const FORMAT: &str = "skieo-aim-rig";

    pub fn to_json(&self) -> Vec<u8> {
        json::compact(self)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct AimGroup {
    pub section: OneBased,
    pub vertices: Vec<OneBased>,
    /// Back, then front.
    pub x_pair: [OneBased; 2],
    /// Low, then high.
    pub z_pair: [OneBased; 2],
    pub yaw_limit: f32,
    pub pitch_limit: f32,
}
