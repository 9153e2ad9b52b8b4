//! Lets a tail trail behind, clear of the ground.

use super::rig::Rig;
use super::{Natural, ahead};
use crate::anatomy::figure::{LINE_POINTS, Line};
use crate::lists::largest;
use crate::math::{Rigid, Vec3, bone, least_turn, smoothstep};
use crate::skeleton::carry;

const LINKS: usize = 3;
/// In degrees above level, on an animal whose hindquarters had to be moved.
const CARRIAGE: Natural = Natural::new(-55.0, -30.0, -10.0);

/// How far it is swung aside, as a share of its length. `pelvis` turns it to face ahead.
pub fn swing(tail: &Line, pelvis: Rigid) -> f32 {
    largest(tail.points.iter().map(|&point| (pelvis.rotation * (point - tail.root())).y.abs())) / tail.length
}

/// A tail that is to be `lowered` gets the usual carriage, and any other keeps its own.
pub fn straighten(rig: &mut Rig, tail: &Line, pelvis: Rigid, lowered: bool, floor: f32) {
    let point = |joint: usize| tail.points[(LINE_POINTS - 1) * (LINKS - joint) / LINKS];
    let link_length = tail.length / LINKS as f32;
    let (mut joint, mut turn) = (carry(&pelvis, tail.root()), pelvis.rotation);
    for link in 0..LINKS {
        let span = point(link + 1) - point(link);
        let own = pelvis.rotation * span;
        let rise = libm::atan2f(own.z, own.xy().norm());
        let rise = if lowered { (CARRIAGE.clamp(rise) + CARRIAGE.usual()) / 2.0 } else { rise };
        let room = (joint.z - floor - 2.0 * tail.thickness) / span.norm().max(1e-20);
        let way = ahead(rise.max(-libm::asinf(room.clamp(0.0, 1.0))));
        let way = Vec3::new(-way.x, 0.0, way.z);
        turn = least_turn(turn * span, way) * turn;
        let start = tail.length - link_length * link as f32;
        let share = |node: usize| {
            smoothstep(
                tail.distances[node].min(2.0 * tail.length),
                start + 0.4 * link_length,
                start - 0.4 * link_length,
            )
        };
        rig.lay(bone(turn, point(link), joint), false, share);
        joint += way * span.norm();
    }
}
