//! The units in which a pipeline speaks. Each carries its name into the schema and the key reference.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

use crate::math::{Affine, Mat3, Vec3};

macro_rules! unit {
    ($(#[$doc:meta])* $name:ident, $label:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $name(pub f32);

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn inline_schema() -> bool {
                true
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "number", "x-unit": $label })
            }
        }
    };
}

unit!(
    /// In payload space, before `orient.height` is applied.
    Centimetres,
    "cm"
);
unit!(
    /// At the final size, as the game sees it.
    GameCentimetres,
    "cm"
);
unit!(Seconds, "s");
unit!(Degrees, "degrees");
unit!(
    /// A length that scales with the animal.
    LegHeights,
    "leg heights"
);

/// The uniform scale that `orient.height` applies last. It is the only way between the two kinds of length.
#[derive(Debug, Clone, Copy)]
pub struct Sizing(f32);

impl Sizing {
    pub const NONE: Self = Self(1.0);

    pub fn making(length: Centimetres, wanted: GameCentimetres) -> Self {
        Self(wanted.0 / length.0)
    }

    pub fn in_game(self, length: Centimetres) -> GameCentimetres {
        GameCentimetres(length.0 * self.0)
    }

    pub fn before(self, length: GameCentimetres) -> Centimetres {
        Centimetres(length.0 / self.0)
    }

    pub fn point(self, point: Vec3) -> Vec3 {
        point * self.0
    }

    pub fn affine(self) -> Affine {
        Affine::linear(Mat3::identity() * self.0)
    }
}

/// Rounds a guess before it is used, so that the short number `init` writes gives the very same result.
pub fn round_to(value: f32, decimals: i32) -> f32 {
    let power = (0..decimals.abs()).fold(1.0, |power, _| power * 10.0);
    let scale = if decimals < 0 { 1.0 / power } else { power };
    // Adding zero turns -0 into 0.
    ((f64::from(value) * scale).round() / scale) as f32 + 0.0
}

/// How many decimals give `value` so many significant `digits`.
pub fn decimals_for(value: f32, digits: i32) -> i32 {
    digits - 1 - libm::log10f(value.abs().max(1e-20)).floor() as i32
}
