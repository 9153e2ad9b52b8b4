//! Figures that were measured on the model as `orient.scale` sizes it, and so must follow when `height` resizes it.

use std::collections::BTreeSet;

use super::{Pipeline, RigKeys};
use crate::math::Vec3;
use crate::units::{Centimetres, Spot, round_to_digits};

/// Enough to keep a resized length within a hair of the truth, and few enough to read in what `init` writes.
const DIGITS: i32 = 5;

/// The dotted keys of such figures. They come from a version 1 file, or from one that declares a rig and gives no height.
#[derive(Debug, Clone, Default)]
pub struct AtScale(pub(super) BTreeSet<String>);

impl AtScale {
    pub fn has_joint(&self, name: &str) -> bool {
        self.0.contains(&format!("joints.{name}"))
    }

    /// Turns those of the joints that are points of the placed model into its spots.
    pub fn pin_joints(&self, pipeline: &mut Pipeline, spot_at: impl Fn(Vec3) -> Spot) {
        for (name, figures) in &mut pipeline.joints {
            if self.has_joint(name) {
                *figures = spot_at(figures.map(|figure| figure.0).into());
            }
        }
    }

    pub fn resize(&self, pipeline: &mut Pipeline, factor: f32) {
        for (key, length) in pipeline.lengths_mut() {
            if factor != 1.0 && self.0.contains(&key) {
                length.0 = round_to_digits(length.0 * factor, DIGITS);
            }
        }
    }
}

impl Pipeline {
    /// Each length that describes the animal, with its dotted key. Those of a declared rig are not among them.
    pub(super) fn lengths_mut(&mut self) -> Vec<(String, &mut Centimetres)> {
        fn keyed<'a>(
            key: impl Into<String>,
            lengths: impl IntoIterator<Item = &'a mut Centimetres>,
        ) -> Vec<(String, &'a mut Centimetres)> {
            let key = key.into();
            lengths.into_iter().map(|length| (key.clone(), length)).collect()
        }
        let Self { ground, snow, listed_clips, .. } = self;
        let mut lengths = keyed("ground.sole_height_cm", &mut ground.sole_height);
        lengths.extend(keyed("ground.paw_ramp_cm", ground.paw_ramp.iter_mut().flatten()));
        lengths.extend(keyed("snow.height_ramp_cm", snow.height_ramp.iter_mut().flatten()));
        lengths.extend(keyed("snow.shell_above_cm", &mut snow.shell_above));
        lengths.extend(keyed("snow.shell_offset_cm", [&mut snow.shell_offset]));
        for (i, clip) in listed_clips.iter_mut().enumerate() {
            if let Some(gait) = &mut clip.gait {
                lengths.extend(keyed(format!("clip.{i}.gait.stride_cm"), &mut gait.stride));
                lengths.extend(keyed(format!("clip.{i}.gait.lift_cm"), &mut gait.lift));
            }
        }
        lengths
    }
}

impl RigKeys {
    pub fn resized(&self, factor: f32) -> Self {
        let mut rig = self.clone();
        let resize = |length: &mut Centimetres| length.0 *= factor;
        rig.joints.iter_mut().flat_map(|joint| &mut joint.pivot).for_each(resize);
        for region in &mut rig.regions {
            let sides = [&mut region.within.x, &mut region.within.y, &mut region.within.z];
            sides.into_iter().flatten().chain(&mut region.ramps).flatten().for_each(resize);
        }
        rig
    }
}
