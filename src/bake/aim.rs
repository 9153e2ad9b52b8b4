//! The aim rig: two eyeballs that the game turns about their centres.

use crate::anatomy::eyes::Ball;
use crate::diagnostics::{Error, Result};
use crate::fit::Eyes;
use crate::lists::min_by_key;
use crate::math::{Vec3, mean};
use crate::payload::limits;
use crate::payload::rigs::{AimGroup, AimRig, OneBased};
use crate::payload::skan::Skan;
use crate::pipeline::EyeKeys;

/// 0 for the left eye, 1 for the right.
pub fn side_of(eyes: &Eyes, position: Vec3) -> usize {
    usize::from((position - eyes.balls[1].centre).norm() < (position - eyes.balls[0].centre).norm())
}

/// Back, front, low and high. The game pivots on the middle of a pair, which few eyeballs have vertices for.
pub fn markers(ball: &Ball) -> Vec<Vec3> {
    [-Vec3::x(), Vec3::x(), -Vec3::z(), Vec3::z()].map(|side| ball.centre + side * 0.5 * ball.radius).to_vec()
}

/// A blink may squash an eye to nothing, but the game needs two axes in every frame.
pub fn steadied(markers: &[Vec3], at_rest: &[Vec3]) -> Vec<Vec3> {
    let span = |markers: &[Vec3]| (markers[1] - markers[0]).cross(&(markers[3] - markers[2])).norm();
    if span(markers) > 0.01 * span(at_rest) {
        return markers.to_vec();
    }
    let shift = mean(markers.iter().copied()) - mean(at_rest.iter().copied());
    at_rest.iter().map(|marker| marker + shift).collect()
}

/// `positions` are those of the section's mesh, before any scale.
pub fn rig(eyes: &Eyes, skan: &Skan, positions: &[Vec3], keys: &EyeKeys) -> Result<AimRig> {
    let rest = &skan.sections[eyes.section].rest;
    let sides: Vec<usize> = positions.iter().map(|&position| side_of(eyes, position)).collect();
    let group = |side: usize| {
        let mut members: Vec<usize> = (0..sides.len()).filter(|&vertex| sides[vertex] == side).collect();
        let extreme =
            |axis: usize, sign: f32| min_by_key(members.iter().copied(), |&vertex| sign * rest[vertex].position[axis]);
        let mut pairs = [extreme(0, 1.0)?, extreme(0, -1.0)?, extreme(2, 1.0)?, extreme(2, -1.0)?];
        if eyes.markers {
            pairs = [0, 1, 2, 3].map(|marker| sides.len() + 4 * side + marker);
            members.extend(pairs);
        }
        let [back, front, low, high] = pairs.map(OneBased::from_index);
        Some(AimGroup {
            section: OneBased::from_index(eyes.section),
            vertices: members.into_iter().map(OneBased::from_index).collect(),
            x_pair: [back, front],
            z_pair: [low, high],
            yaw_limit: keys.yaw_limit.0,
            pitch_limit: keys.pitch_limit.0,
        })
    };
    let groups =
        (0..2).map(group).collect::<Option<_>>().filter(|_| rest.len() <= limits::AIM_VERTICES).ok_or_else(|| {
            let cause = format!(
                "the eyes have {} vertices, and the game needs two eyeballs of {} at most",
                rest.len(),
                limits::AIM_VERTICES
            );
            Error::new(cause, "change `fit.vertices`, or set `eyes.enabled = false`").at_key("eyes")
        })?;
    Ok(AimRig { format: AimRig::FORMAT.into(), version: 1, groups })
}

/// A rig that turns the four vertices of a hidden section: a corner, one to its right, one ahead and one to its left.
pub fn placeholder(section: usize, keys: &EyeKeys) -> AimRig {
    let [corner, right, ahead, left] = [0, 1, 2, 3].map(OneBased::from_index);
    let group = AimGroup {
        section: OneBased::from_index(section),
        vertices: vec![corner, right, ahead, left],
        x_pair: [corner, ahead],
        z_pair: [left, right],
        yaw_limit: keys.yaw_limit.0,
        pitch_limit: keys.pitch_limit.0,
    };
    AimRig { format: AimRig::FORMAT.into(), version: 1, groups: vec![group] }
}
