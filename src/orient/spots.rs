//! The way between places on the download and points of the placed animal.

use super::PlacedMesh;
use crate::diagnostics::{Error, Result};
use crate::math::{Mat3, Vec3};
use crate::units::{SourceUnits, Spot, decimals_for, round_to};

/// A spot is written to this many digits of the model's size.
const DIGITS: i32 = 5;

impl PlacedMesh {
    /// Centimetres per source unit.
    pub fn scale(&self) -> f32 {
        self.source_to_payload.linear.column(0).norm()
    }

    pub fn point_at(&self, spot: Spot) -> Vec3 {
        self.source_to_payload.point(spot.map(|figure| figure.0).into())
    }

    /// Refuses the spot that the dotted `key` gives if it is nowhere near, as when centimetres were typed for metres.
    pub fn check_spot(&self, spot: Spot, key: String) -> Result<()> {
        if (self.point_at(spot) - self.bounds.centre()).norm() < self.bounds.diagonal() {
            return Ok(());
        }
        let [x, y, z] = self.spot_at(self.bounds.centre()).map(|figure| figure.0);
        let remedy = format!("give it in the download's own units, in which the animal's middle is [{x}, {y}, {z}]");
        Err(Error::new("this joint lies far outside the animal", remedy).at_key(key))
    }

    /// Rounded as a pipeline writes it.
    pub fn spot_at(&self, point: Vec3) -> Spot {
        let exact = self.per_centimetre() * (point - self.source_to_payload.shift);
        exact.map(|figure| SourceUnits(round_to(figure, self.spot_decimals()))).into()
    }

    /// Takes a move in the payload to the same move in the download.
    pub fn per_centimetre(&self) -> Mat3 {
        // Placing only turns, mirrors and scales, so a transpose undoes it.
        (self.source_to_payload.linear / self.scale()).transpose() / self.scale()
    }

    pub fn spot_decimals(&self) -> i32 {
        decimals_for(self.bounds.diagonal() / self.scale(), DIGITS)
    }
}
