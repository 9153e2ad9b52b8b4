//! The units in which a pipeline speaks. Each carries its name into the schema and the key reference.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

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
    /// As the game sees it.
    Centimetres,
    "cm"
);
unit!(
    /// Along an axis of the download, in whatever unit that has.
    SourceUnits,
    "source units"
);
unit!(Seconds, "s");
unit!(Degrees, "degrees");
unit!(
    /// A length that scales with the animal.
    LegHeights,
    "leg heights"
);

/// A place on the model. It stays there whatever the animal's size and facing.
pub type Spot = [SourceUnits; 3];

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

/// Like `round_to`, for a length that may be a mouse's or a mammoth's.
pub fn round_to_digits(value: f32, digits: i32) -> f32 {
    round_to(value, decimals_for(value, digits))
}
