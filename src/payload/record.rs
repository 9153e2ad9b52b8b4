//! `<name>-build.json`: how a payload was made. It holds no time and no absolute path.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::rigs::OneBased;
use super::{json, names};
use crate::diagnostics::{Error, Result, Warning};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    pub format: String,
    /// Of this record's layout.
    pub version: u32,
    /// The version of foxconv.
    pub foxconv: String,
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub species: Option<String>,
    /// The height as `orient.height` measures it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height_cm: Option<f32>,
    /// The SHA-256 of each file that was read, by its name within the input.
    pub inputs: BTreeMap<String, String>,
    /// The downloads that clips were borrowed from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lenders: Vec<LenderRecord>,
    /// A digest of everything else that decides the output: the pipeline, the options and the members on offer.
    pub settings: String,
    /// The joints that the pipeline gave under `[joints]`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pinned_joints: Vec<String>,
    /// In section order.
    pub textures: Vec<String>,
    /// Sections that are never seen: the snow shell and the filler.
    pub hidden: Vec<OneBased>,
    /// As `snow.height_ramp_cm`, so that coats can be made again from a repainted skin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snow_ramp_cm: Option<[f32; 2]>,
    /// Row-major, from the source's world space.
    pub source_to_payload: [f32; 16],
    /// Whether the animal was stood up or straightened.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub reshaped: bool,
    /// Over all sections.
    pub vertices: usize,
    pub clips: IndexMap<String, ClipRecord>,
    /// The playback error that frame counts were chosen for.
    pub tolerance_cm: f32,
    pub warnings: Vec<Warning>,
    pub notes: Vec<String>,
    /// The SHA-256 of every other file of the payload.
    pub files: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LenderRecord {
    /// The names of the clips that it lent. Their `takes`, `from` and `to` are this download's.
    pub clips: Vec<String>,
    /// As the record's own.
    pub inputs: BTreeMap<String, String>,
}

impl Record {
    pub const FORMAT: &str = "foxconv-build";
    pub const VERSION: u32 = 1;

    pub fn to_json(&self) -> Vec<u8> {
        let mut bytes = serde_json::to_vec_pretty(self).expect("a record's keys are strings");
        bytes.push(b'\n');
        bytes
    }

    /// Every file name in the result is plain, so it can be joined to the payload's folder.
    pub fn from_json(bytes: &[u8]) -> Result<Self> {
        let record: Self = json::parse(bytes)?;
        let refuse = |cause: String| Err(Error::new(cause, super::CONVERT_AGAIN));
        if record.format != Self::FORMAT {
            return refuse(format!("not a build record: its `format` is not `{}`", Self::FORMAT));
        }
        if record.version > Self::VERSION {
            return Err(Error::new(format!("written by the newer foxconv {}", record.foxconv), "update foxconv"));
        }
        match record.textures.iter().chain(record.files.keys()).find(|name| !names::is_plain(name)) {
            Some(name) => refuse(format!("it lists `{name}`, which is not the name of a file beside it")),
            None => Ok(record),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ClipRecord {
    /// The 0-based source animations played together; none when the clip is not from the source.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub takes: Vec<usize>,
    /// Seconds on the takes' own clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<f32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to: Option<f32>,
    /// Whether it is from the source, and its legs were moved.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub planted: bool,
    /// For a gait: the true distance of a cycle in centimetres, which the ground rig may be unable to hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stride: Option<f32>,
    /// What a pipeline gives as `stride_cm` for this gait.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pipeline_stride: Option<f32>,
    pub frames: usize,
    /// The farthest that playback strays from the true motion.
    pub error_cm: f32,
    /// For a gait: how far a planted paw moves over the ground, in strides.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slide: Option<f32>,
    /// With a ground rig: 0 when the game would spoil the clip by bending its legs, else 1. Scripts pass it to `pose`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adapt: Option<u8>,
}
