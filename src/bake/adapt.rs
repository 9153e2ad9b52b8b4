//! How a baked clip sits with the game's own leg solver, which bends each leg to a target near the camera.

use crate::lists::{largest, smallest};
use crate::math::{Vec3, unit_or};
use crate::payload::rigs::{GroundRig, Paw};
use crate::payload::skan::Clip;
use crate::units::{Centimetres, round_to};

/// A knee is given at least this share of the leg's length off the straight line. Nearer, the game's knee would
/// shudder at the least change in the ground, and the leg could not reach down a slope.
const LEAST_BEND: f32 = 0.11;
/// A knee lies within these shares of the way from the hip to the sole.
const KNEE_ALONG: (f32, f32) = (0.35, 0.7);
/// In leg heights: the game may move a paw this far on level ground, and nobody sees it.
const UNNOTICED: f32 = 0.03;
/// In leg heights: how high and how far from its rest a paw still counts as standing, and how low a hip.
const STANDING: [f32; 3] = [0.1, 0.38, 0.45];

/// The knee that the game's solver leaves as it is: on the side that it bends to, in the plane of the leg and of X.
/// `way` is +1 for a foreleg and -1 for a hind leg.
pub fn settled_knee(hip: Vec3, knee: Vec3, sole: Vec3, way: f32) -> Vec3 {
    let (line, length) = (unit_or(sole - hip, -Vec3::z()), (sole - hip).norm());
    let out = unit_or((Vec3::x() - line * line.x) * way, Vec3::z());
    let along = (knee - hip).dot(&line).clamp(KNEE_ALONG.0 * length, KNEE_ALONG.1 * length);
    hip + line * along + out * (knee - hip).dot(&out).max(LEAST_BEND * length)
}

/// The path of a sole's centre through a clip of the coat.
fn path(paw: &Paw, clip: &Clip) -> Vec<Vec3> {
    clip.frames.iter().filter_map(|frame| paw.sole_centre(frame)).collect()
}

/// For a gait, how far the worst paw moves over the ground while planted, in its true strides.
pub fn slide(rig: &GroundRig, clip: &Clip, stride: Centimetres) -> Option<f32> {
    let gait = rig.clips[&clip.name].gait?;
    let of_paw = |(paw, offset): (&Paw, f32)| {
        let path = path(paw, clip);
        let planted = (0..64)
            .map(|i| i as f32 / 64.0)
            .map(|phase| (phase, (phase + offset).fract()))
            .filter(|(_, own)| *own < gait.stance);
        let over_ground = planted.map(|(phase, own)| {
            let along = phase * path.len() as f32;
            path[along as usize].lerp(&path[(along as usize + 1) % path.len()], along.fract()).x / stride.0 + own
        });
        largest(over_ground.clone()) - smallest(over_ground)
    };
    Some(round_to(largest(rig.paws.iter().zip(gait.offsets).map(of_paw)), 3))
}

/// Whether every sole is already on the game's target, so that on level ground the game changes nothing.
pub fn is_on_target(rig: &GroundRig, clip: &Clip, leg: Centimetres) -> bool {
    let on_target = |(index, paw): (usize, &Paw)| {
        let rest = Vec3::new(paw.rest[0], paw.rest[1] * rig.paw_spacing.unwrap_or(1.0), 0.0);
        path(paw, clip).iter().enumerate().all(|(frame, sole)| {
            let (ahead, up) = rig.clips[&clip.name]
                .gait
                .map_or((0.0, 0.0), |gait| gait.target(index, frame as f32 / clip.frames.len() as f32));
            (sole - rest - Vec3::new(ahead, 0.0, up)).norm() < UNNOTICED * leg.0
        })
    };
    rig.paws.iter().enumerate().all(on_target)
}

/// For a clip that leaves planting to the game, as the script's fox does: whether it is a gait, or stays on its feet.
pub fn keeps_stance(rig: &GroundRig, clip: &Clip, leg: Centimetres) -> bool {
    let [highest, farthest, lowest_hip] = STANDING.map(|share| share * leg.0);
    let stays = |paw: &Paw| {
        let near = |centre: &Vec3| centre.z < highest && (centre - Vec3::from(paw.rest)).norm() < farthest;
        path(paw, clip).iter().all(near) && paw.frames[&clip.name].iter().all(|anchors| anchors[2] > lowest_hip)
    };
    rig.clips[&clip.name].gait.is_some() || rig.paws.iter().all(stays)
}

#[test]
fn a_knee_is_put_on_the_side_that_the_game_bends_it_to() {
    let (hip, sole) = (Vec3::z() * 100.0, Vec3::zeros());
    assert_eq!(settled_knee(hip, Vec3::new(-3.0, 4.0, 50.0), sole, 1.0), Vec3::new(11.0, 0.0, 50.0));
    assert_eq!(settled_knee(hip, Vec3::new(-20.0, 4.0, 50.0), sole, -1.0), Vec3::new(-20.0, 0.0, 50.0));
}
