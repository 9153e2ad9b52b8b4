//! The ground rig and the aim rig. Numbers are written as they are, so round them first.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

/// A section or vertex as the rigs count them: from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
        todo!()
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

/// Written as one row of ten numbers.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct LegVertex {
    pub vertex: OneBased,
    pub upper: f32,
    pub lower: f32,
    pub paw: f32,
    /// The rest position minus the sole's centre.
    pub offset: [f32; 3],
    pub normal: [f32; 3],
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct GroundClip {
    pub duration: f32,
    #[serde(rename = "loop")]
    pub looping: bool,
    #[serde(flatten)]
    pub gait: Option<Gait>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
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
