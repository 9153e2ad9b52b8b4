//! Rounds a model's frames to numbers with few binary digits, which halves them under Deflate.

use std::sync::LazyLock;

use rayon::prelude::*;

use crate::math::Vec3;
use crate::payload::rigs::AimRig;
use crate::payload::skan::Skan;

/// Positions go to the power of two that is nearest to this part of the height.
const STEPS_IN_HEIGHT: f32 = 1000.0;
/// A normal's components become multiples of one over this.
const NORMAL_STEPS: i32 = 128;
/// How far such a normal's length may be from 1. The payload rules allow 0.001.
const LENGTH_SLACK: f32 = 0.0009;
/// The two lesser components of a normal stay under this many steps.
const LESSER_STEPS: i32 = 92;

/// For the sizes of a normal's two lesser components, in steps: the nearest rounded normal that is of unit length.
static UNIT_NORMALS: LazyLock<Vec<[f32; 3]>> = LazyLock::new(|| {
    const REACH: i32 = 8;
    let nearest = |a: i32, b: i32| {
        let around = (a - REACH..=a + REACH).flat_map(|i| (b - REACH..=b + REACH).map(move |j| (i, j)));
        let normals = around.filter_map(|(i, j)| Some(((i - a).pow(2) + (j - b).pow(2), unit_normal(i, j)?)));
        normals.min_by_key(|(distance, _)| *distance).expect("a test tries every direction").1
    };
    (0..LESSER_STEPS).flat_map(|a| (0..LESSER_STEPS).map(move |b| nearest(a, b))).collect()
});

/// The rounded normal with these first two components, if its length is near enough to 1.
fn unit_normal(a: i32, b: i32) -> Option<[f32; 3]> {
    let third = ((NORMAL_STEPS.pow(2) - a * a - b * b).max(0) as f32).sqrt().round();
    let normal = Vec3::new(a as f32, b as f32, third) / NORMAL_STEPS as f32;
    ((normal.norm() - 1.0).abs() < LENGTH_SLACK).then_some(normal.into())
}

fn rounded_normal(normal: Vec3) -> Vec3 {
    let greatest = normal.iamax();
    let axes = [(greatest + 1) % 3, (greatest + 2) % 3, greatest];
    let steps = |axis: usize| ((normal[axis].abs() * NORMAL_STEPS as f32).round() as i32).min(LESSER_STEPS - 1);
    let sizes = UNIT_NORMALS[(steps(axes[0]) * LESSER_STEPS + steps(axes[1])) as usize];
    let mut rounded = Vec3::zeros();
    for (axis, size) in axes.into_iter().zip(sizes) {
        // Adding zero turns -0 into 0.
        rounded[axis] = size * normal[axis].signum() + 0.0;
    }
    rounded
}

fn rounded_position(position: Vec3, step: f32) -> Vec3 {
    let mut rounded = position.map(|length| (length / step).round() * step + 0.0);
    // A sole leaves a print only within a millimetre of the ground.
    if (0.0..step).contains(&position.z) {
        rounded.z = 0.0;
    }
    rounded
}

/// The rest pose stays, since the ground rig is measured from it. So do the eyeballs, which are only a few steps wide.
pub fn round_frames(skan: &mut Skan, aim: Option<&AimRig>) {
    let rest = skan.sections.iter().flat_map(|section| &section.rest);
    let height = rest.map(|sample| sample.position.z).fold(1.0, f32::max);
    let step = libm::exp2f(libm::log2f(height / STEPS_IN_HEIGHT).round());
    for (index, section) in skan.sections.iter_mut().enumerate() {
        let mut is_eye = vec![false; section.rest.len()];
        let groups = aim.iter().flat_map(|rig| &rig.groups).filter(|group| group.section.index() == index);
        groups.flat_map(|group| &group.vertices).for_each(|vertex| is_eye[vertex.index()] = true);
        section.clips.par_iter_mut().flat_map(|clip| &mut clip.frames).for_each(|frame| {
            for (sample, &is_eye) in frame.iter_mut().zip(&is_eye) {
                sample.normal = rounded_normal(sample.normal);
                if !is_eye {
                    sample.position = rounded_position(sample.position, step);
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rounded_normal_is_short_to_write_of_unit_length_and_near() {
        let span = || (-20..=20).map(|step| step as f32);
        let directions = span().flat_map(|x| span().flat_map(move |y| span().map(move |z| Vec3::new(x, y, z))));
        for normal in directions.filter_map(|direction| direction.try_normalize(0.5)) {
            let rounded = rounded_normal(normal);
            assert!((rounded.norm() - 1.0).abs() < 1e-3, "{rounded}");
            assert!(rounded.iter().all(|part| part.to_bits() & 0xffff == 0), "{rounded}");
            assert!((rounded - normal).norm() < 5f32.to_radians(), "{normal} became {rounded}");
        }
    }
}
