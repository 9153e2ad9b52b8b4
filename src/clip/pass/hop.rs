//! Hops an animal that crouches on its hind legs. They swing as written, and the body goes wherever that leaves its toes
//! on the game's curve.

use crate::body::{Body, Plan, Role};
use crate::clip::track::Track;
use crate::math::{Rigid, Vec3, bone, curve, mean, pitch};
use crate::payload::rigs::Gait;
use crate::skeleton::{LocalPose, carry};

/// Through a hop, which is down from -1 to 0 and in the air from 0 to 1: how far the thigh swings back and the foot tips
/// onto its toes, in radians, and the share by which the leg lengthens.
const THIGH: [[f32; 2]; 6] = [[-1.0, -0.35], [-0.5, 0.0], [0.0, 0.65], [0.28, 0.75], [0.8, -0.42], [1.0, -0.35]];
const FOOT: [[f32; 2]; 7] = [[-1.0, 0.2], [-0.7, 0.0], [-0.5, 0.0], [0.0, 1.0], [0.3, 1.6], [0.78, 0.15], [1.0, 0.2]];
const STRETCH: [[f32; 2]; 6] = [[-1.0, 0.08], [-0.55, -0.08], [0.0, 0.2], [0.3, 0.22], [0.7, -0.05], [1.0, 0.08]];
/// The share of that which a hop takes, by its stride in heights of the animal.
const VIGOUR: [[f32; 2]; 2] = [[0.0, 0.35], [2.0, 1.0]];
/// And the share for legs that are one lump with the belly, which they would drag along.
const HIDDEN_LEG: f32 = 0.55;
/// The share of the trunk's tipping that the thighs follow.
const THIGH_FOLLOWS: f32 = 0.3;

/// Without a `gait`, it keeps its feet where they are.
pub fn hop(body: &Body, gait: Option<Gait>, track: &mut Track) {
    let freedom = if body.plan == (Plan::Crouching { has_free_hands: true }) { 1.0 } else { HIDDEN_LEG };
    let vigour = gait.map_or(0.0, |gait| freedom * curve(&VIGOUR, gait.stride / body.back.0));
    for (phase, pose, base) in track.keys_mut() {
        let (ahead, up) = gait.map_or((0.0, 0.0), |gait| gait.target(2, phase));
        let moment = gait.map_or(0.0, |gait| gait.moment(2, phase));
        let strayed = swing_legs(body, [&THIGH[..], &FOOT, &STRETCH].map(|shape| vigour * curve(shape, moment)), pose);
        body.skeleton.move_roots(pose, &base.pivots, Rigid::from(Vec3::new(ahead, 0.0, up) - strayed));
    }
}

/// Tells how far that and any turn of the body move the toes. One whose legs were not found has none to swing.
fn swing_legs(body: &Body, [thigh, foot, stretch]: [f32; 3], pose: &mut LocalPose) -> Vec3 {
    let Body { skeleton, pivots, .. } = body;
    let mut model = skeleton.model_pose(pose, pivots);
    let mut toes = Vec::new();
    for leg in body.chains(Role::HindLeg) {
        let &[hip, heel, toe] = leg else { continue };
        let turn = pitch(thigh + THIGH_FOLLOWS * model[hip].rotation.scaled_axis().y);
        let socket = carry(&model[hip], pivots[hip]);
        let hock = socket + turn * (pivots[heel] - pivots[hip]) * (1.0 + stretch);
        model[hip] = bone(turn, pivots[hip], socket);
        model[heel] = bone(pitch(foot), pivots[heel], hock);
        [hip, heel].into_iter().for_each(|joint| pose[joint] = skeleton.local(joint, &model, pivots));
        toes.push(carry(&model[heel], pivots[toe]) - pivots[toe]);
    }
    let shift = skeleton.root_shift(pose);
    mean(toes.into_iter().map(|toe| toe - shift))
}

#[test]
fn the_body_stays_over_its_place_on_the_ground_and_then_leaps() {
    let (_, _, body) = crate::body::specimen::standing();
    let mut track = crate::clip::waves::Waves::default().track(&body, 4);
    hop(&body, Some(Gait { stride: 40.0, stance: 0.5, lift: 9.0, offsets: [0.0; 4] }), &mut track);
    let places = [0, 1, 3].map(|key| track.model_pose(&body.skeleton, key).0[0].translation.vector.map(f32::round));
    assert_eq!(places.map(|place| [place.x, place.z]), [[10.0, 0.0], [0.0, 0.0], [0.0, 9.0]]);
}
