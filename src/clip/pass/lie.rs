//! Lays a generated clip on its belly, with the legs folded.

use crate::anatomy::is_front;
use crate::body::reach::Step;
use crate::body::{Body, Leg, Legs};
use crate::clip::track::Track;
use crate::math::{Quat, Rigid, Vec3, about, pitch, pitch_between};
use crate::skeleton::{ModelPose, carry};

/// In heights of the back: the least that it comes down, and how far a belly flattens against the ground.
const LEAST_DROP: f32 = 0.29;
const BELLY_GIVE: f32 = 0.02;
/// In radians: how far the hind legs turn out, so that they lie beside the belly.
const SPLAY: f32 = 0.3;
/// In leg heights: how far ahead of their stand the fore and hind paws lie when the legs are only drawn up.
const DRAWN_AHEAD: [f32; 2] = [0.5, 0.25];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fold {
    /// On its wrists, with the forefeet tucked under, as cattle and deer lie.
    Kneeling,
    /// On its elbows, with the forelegs out in front.
    Sphinx,
    /// For legs that are too stout or too simple to fold.
    DrawnUp,
}

pub fn lie(body: &Body, legs: &Legs, fold: Fold, track: &mut Track) {
    let drop = (legs.belly + BELLY_GIVE * legs.back).max(LEAST_DROP * legs.back);
    for (_, pose, base) in track.keys_mut() {
        body.skeleton.move_roots(pose, &base.pivots, Rigid::translation(0.0, 0.0, -drop));
        if fold == Fold::DrawnUp {
            let ahead =
                |leg: &Leg| Vec3::x() * if legs.are_rigid { 0.95 } else { DRAWN_AHEAD[leg.index / 2] } * legs.height;
            let steps = legs.each.each_ref().map(|leg| Step { sole: leg.stand + ahead(leg), ..Step::default() });
            legs.take_steps(body, pose, base, &steps);
            continue;
        }
        let mut model = body.skeleton.model_pose(pose, &base.pivots);
        for leg in &legs.each {
            fold_leg(body, leg, fold, &mut model);
            leg.joints().for_each(|joint| pose[joint] = body.skeleton.local(joint, &model, &base.pivots));
        }
    }
}

/// Lays the segments in a zigzag, each reaching down to its own height or as near as it can.
fn fold_leg(body: &Body, leg: &Leg, fold: Fold, model: &mut ModelPose) {
    let joints = [leg.upper, leg.middle.unwrap_or(leg.lower), leg.lower, leg.foot];
    let low = leg.radius.min(body.pivots[leg.foot].z);
    // Ahead or behind, the height of its far end, and how steep it may be.
    let (segments, foot_turn) = match (is_front(leg.index), fold) {
        (true, Fold::Kneeling) => ([(-1.0, 2.2 * low, 0.95), (1.0, 1.3 * low, 0.9), (-1.0, low, 0.3)], 1.75),
        (true, _) => ([(-1.0, 1.4 * low, 0.92), (1.0, low, 0.7), (1.0, low, 0.5)], 0.0),
        (false, _) => (
            [(1.0, 3.0 * low, 0.6), (-1.0, 1.2 * low, 0.85), (1.0, low, 0.5)],
            if fold == Fold::Kneeling { -0.7 } else { 0.0 },
        ),
    };
    let socket = carry(&model[leg.upper], body.pivots[leg.upper]);
    let outward = if is_front(leg.index) { 0.0 } else { SPLAY * leg.stand.y.signum() };
    let splay = about(socket, Quat::from_axis_angle(&Vec3::z_axis(), outward));
    let mut start = socket;
    let mut place = |joint, turn: Quat, start: Vec3| {
        model[joint] = splay * Rigid::from_parts((start - turn * body.pivots[joint]).into(), turn)
    };
    for (link, (way, height, steepest)) in segments.into_iter().enumerate() {
        let bone = body.pivots[joints[link + 1]] - body.pivots[joints[link]];
        let length = bone.xz().norm();
        let fall = (height - start.z).clamp(-steepest * length, 0.3 * length);
        let turn = pitch(pitch_between(bone, Vec3::new(way * (length * length - fall * fall).sqrt(), 0.0, fall)));
        place(joints[link], turn, start);
        start += turn * bone;
    }
    place(leg.foot, pitch(foot_turn), start);
}

#[test]
fn every_fold_brings_the_back_down_and_keeps_the_legs_above_ground() {
    let (_, _, body) = crate::body::specimen::standing();
    let legs = body.legs.as_ref().unwrap();
    for fold in [Fold::Kneeling, Fold::Sphinx, Fold::DrawnUp] {
        let mut track = crate::clip::waves::Waves::default().track(&body, 1, vec![body.base()]);
        lie(&body, legs, fold, &mut track);
        let model = track.model_pose(&body.skeleton, 0);
        let height = |joint| carry(&model[joint], body.pivots[joint]).z;
        assert!(height(body.skeleton.find("spine").unwrap()) < 20.0, "{fold:?}");
        assert!(legs.each.iter().all(|leg| (0.0..8.0).contains(&height(leg.foot))), "{fold:?}");
    }
}
