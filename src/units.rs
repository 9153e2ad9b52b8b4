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
    /// In payload space, before `orient.height` is applied.
    Centimetres,
    "cm"
);
unit!(Seconds, "s");
unit!(Degrees, "degrees");
unit!(
    /// A length that scales with the animal.
    LegHeights,
    "leg heights"
);

/// Rounds a guess before it is used, so that the short number `init` writes gives the very same result.
pub fn round_to(value: f32, decimals: i32) -> f32 {
    let scale = libm::pow(10.0, decimals.into());
    // Adding zero turns -0 into 0.
    ((f64::from(value) * scale).round() / scale) as f32 + 0.0
}

/// How many decimals give `value` so many significant `digits`.
pub fn decimals_for(value: f32, digits: i32) -> i32 {
    digits - 1 - libm::log10f(value.abs().max(1e-20)).floor() as i32
}
