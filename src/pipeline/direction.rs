//! A direction in the source: `"+z"` or `[1, 0, 1]`.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::math::Vec3;
use crate::units::round_to;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub struct Direction([f32; 3]);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "expected an axis such as \"+z\", or three numbers")]
enum Written {
    Axis(String),
    Vector([f32; 3]),
}

const AXES: [&str; 3] = ["x", "y", "z"];

impl Direction {
    pub fn rounded(vector: Vec3) -> Self {
        Self(vector.normalize().map(|value| round_to(value, 4)).into())
    }

    pub fn unit(self) -> Vec3 {
        Vec3::from(self.0).normalize()
    }
}

impl TryFrom<Written> for Direction {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        match written {
            Written::Vector(vector) if Vec3::from(vector).norm() > 1e-6 => Ok(Self(vector)),
            Written::Vector(_) => Err("a direction cannot be all zeros".into()),
            Written::Axis(text) => {
                let trimmed = text.trim();
                let letter = trimmed.strip_prefix(['+', '-']).unwrap_or(trimmed);
                let axis = AXES.iter().position(|axis| axis.eq_ignore_ascii_case(letter));
                let axis = axis.ok_or(format!("`{text}` is not one of +x, -x, +y, -y, +z and -z"))?;
                Ok(Self(Vec3::ith(axis, if trimmed.starts_with('-') { -1.0 } else { 1.0 }).into()))
            }
        }
    }
}

impl From<Direction> for Written {
    fn from(Direction(vector): Direction) -> Self {
        match (0..3).find(|&axis| Vec3::from(vector).abs() == Vec3::ith(axis, 1.0)) {
            Some(axis) => Self::Axis(format!("{}{}", if vector[axis] > 0.0 { '+' } else { '-' }, AXES[axis])),
            None => Self::Vector(vector),
        }
    }
}

impl std::fmt::Display for Direction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match Written::from(*self) {
            Written::Axis(axis) => f.write_str(&axis),
            Written::Vector(vector) => write!(f, "{vector:?}"),
        }
    }
}

impl JsonSchema for Direction {
    fn schema_name() -> Cow<'static, str> {
        "Direction".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "anyOf": [
            { "type": "string", "pattern": "^[+-]?[xyzXYZ]$" },
            { "type": "array", "items": { "type": "number" }, "minItems": 3, "maxItems": 3 },
        ] })
    }
}
