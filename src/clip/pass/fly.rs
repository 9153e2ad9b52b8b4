//! Puts a bird in level flight, under whatever its track does.

use std::f32::consts::PI;

use crate::body::wings::Wings;
use crate::body::{Body, Role};
use crate::clip::track::Track;
use crate::math::{Quat, Rigid, Vec3, pitch, pitch_between, pitch_of};
use crate::skeleton::{JointId, LocalPose};

/// In radians: how far above level a neck is carried, how far it bends up or down for that, and how far the beak dips.
const NECK_RISE: f32 = 0.2;
const NECK_BENDS: (f32, f32) = (-0.3, 1.25);
const NOD: f32 = 0.12;
/// From the base of the neck to the head, each joint's share in stretching it out, and in keeping the head level.
const STRETCHING: [f32; 4] = [0.7, 0.2, 0.1, 0.0];
const LEVELLING: [f32; 4] = [0.0, 0.15, 0.3, 0.55];
/// The way that the legs trail, and the toes in radians from how they stand.
const TRAILING: Vec3 = Vec3::new(-1.0, 0.0, -0.2);
const TRAILING_TOES: f32 = 0.85 * PI;
/// Legs that do not show are all belly, and take this share of that.
const HIDDEN: f32 = 0.2;
/// The share of their length by which legs are drawn into the feathers.
const DRAWN_IN: f32 = 0.15;
/// In spans: the shoulders are at least this high, so that a downstroke clears the ground where it takes off.
const LEAST_HEIGHT: f32 = 0.36;

/// The track's turns are taken as departures from level flight, with the wings straight out.
pub fn fly(body: &Body, wings: &Wings, track: &mut Track) {
    let Some(root) = body.skeleton.roots().next() else { return };
    let tipping = wings.tipping;
    let shoulder = body.pivots[body.root_of(Role::Wing).unwrap_or(root)];
    let height = (body.pivots[root] + tipping * (shoulder - body.pivots[root])).z;
    let rise = Rigid::translation(0.0, 0.0, (LEAST_HEIGHT * wings.folding.span - height).max(0.0));
    for (_, pose, base) in track.keys_mut() {
        pose[root].turn *= tipping;
        body.skeleton.move_roots(pose, &base.pivots, rise);
        stretch_neck(body, tipping, pose);
        draw_up_legs(body, tipping, pose);
        for &joint in body.chain(Role::Tail) {
            pose[joint].turn = tipping.inverse() * pose[joint].turn * tipping;
        }
        for (wing, levelling) in body.chains(Role::Wing).zip(wings.folding.levelling) {
            for (link, &joint) in wing.iter().enumerate() {
                let above = if link == 0 { tipping } else { levelling };
                pose[joint].turn = above.inverse() * pose[joint].turn * levelling;
            }
        }
    }
}

fn stretch_neck(body: &Body, tipping: Quat, pose: &mut LocalPose) {
    let joints: Vec<JointId> = body.chain(Role::Neck).iter().copied().chain(body.head()).collect();
    let [base, .., head] = joints[..] else { return };
    let rise = -pitch_of(tipping * (body.pivots[head] - body.pivots[base]));
    let bend = (rise - NECK_RISE).clamp(NECK_BENDS.0, NECK_BENDS.1);
    let level = NOD - tipping.angle() - bend;
    for ((&joint, stretching), levelling) in joints.iter().zip(STRETCHING).zip(LEVELLING) {
        pose[joint].turn = pitch(bend * stretching + level * levelling) * pose[joint].turn;
    }
}

fn draw_up_legs(body: &Body, tipping: Quat, pose: &mut LocalPose) {
    let Some(pair) = body.two_legs() else { return };
    let share = if pair.are_hidden { HIDDEN } else { 1.0 };
    for leg in &pair.each {
        let line = body.pivots[leg.foot] - body.pivots[leg.upper];
        let swing = pitch_between(tipping * line, TRAILING).max(0.0) * share;
        pose[leg.upper].turn = pitch(swing) * pose[leg.upper].turn;
        pose[leg.upper].shift -= line * DRAWN_IN;
        pose[leg.foot].turn = pitch((TRAILING_TOES - tipping.angle() - swing) * share) * pose[leg.foot].turn;
    }
}
