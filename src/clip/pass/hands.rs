//! Brings food to the mouth, for an animal on all fours that feeds from its forepaws.

use crate::body::{Body, Leg};
use crate::clip::track::Track;
use crate::math::{Rigid, Vec3, about, curve, least_turn, pitch, pitch_between};
use crate::skeleton::carry;

/// In lengths of the arm, as ahead, aside and up: where the paw is from the nose while it bites, and while it chews.
const BITING: Vec3 = Vec3::new(0.08, 0.04, -0.12);
const CHEWING: Vec3 = Vec3::new(0.14, 0.14, -0.38);
/// How far one paw is from the first to the second, through the clip. Two paws stay at the mouth.
const LOWERING: [[f32; 2]; 4] = [[0.0, 1.0], [0.28, 0.0], [0.55, 0.0], [0.9, 1.0]];
/// In lengths of the arm: a paw that came nearer to its shoulder would crush the elbow, so it is held farther ahead.
const NEAREST: f32 = 0.5;

/// With the forelegs that are off the ground.
pub fn feed(body: &Body, arms: &[&Leg], track: &mut Track) {
    let Body { skeleton, pivots, .. } = body;
    let (Some(head), Some(nose)) = (body.head(), body.nose) else { return };
    for (phase, pose, _) in track.keys_mut() {
        let mut model = skeleton.model_pose(pose, pivots);
        let offset = BITING.lerp(&CHEWING, if arms.len() > 1 { 0.0 } else { curve(&LOWERING, phase) });
        for arm in arms {
            let joints = [arm.upper, arm.middle.unwrap_or(arm.lower)];
            let [shoulder, elbow] = joints.map(|joint| carry(&model[joint], pivots[joint]));
            let paw = carry(&model[arm.foot], arm.stand);
            let length = (elbow - shoulder).norm() + (paw - elbow).norm();
            let own_side = Vec3::new(1.0, arm.stand.y.signum(), 1.0);
            let mut reach = carry(&model[head], nose) + offset.component_mul(&own_side) * length - shoulder;
            reach.x = reach.x.max((NEAREST * NEAREST * length * length - reach.yz().norm_squared()).max(0.0).sqrt());
            let bend = bend([shoulder, elbow, paw], reach.norm());
            let aim = about(shoulder, least_turn(carry(&bend, paw) - shoulder, reach));
            for (joint, by) in joints.into_iter().zip([aim, aim * bend]) {
                model[joint] = by * model[joint];
                pose[joint] = skeleton.local(joint, &model, pivots);
            }
        }
    }
}

/// What bends the forearm forward until the paw is so far from the shoulder.
fn bend([shoulder, elbow, paw]: [Vec3; 3], distance: f32) -> Rigid {
    let [upper, fore] = [elbow - shoulder, paw - elbow];
    let cosine =
        (distance * distance - upper.norm_squared() - fore.norm_squared()) / (2.0 * upper.norm() * fore.norm());
    about(elbow, pitch(pitch_between(fore, upper) - libm::acosf(cosine.clamp(-1.0, 1.0))))
}

#[test]
fn a_paw_comes_up_to_the_nose_and_the_others_stay() {
    let (_, _, body) = crate::body::specimen::standing();
    let (legs, mut track) = (body.each_leg(), crate::clip::waves::Waves::default().track(&body, 5));
    feed(&body, &[&legs[1]], &mut track);
    let paw = |leg: &Leg, key| carry(&track.model_pose(&body.skeleton, key)[leg.foot], leg.stand);
    assert!((paw(&legs[1], 2) - body.nose.unwrap()).norm() < 10.0 && paw(&legs[1], 0).z < paw(&legs[1], 2).z - 8.0);
    assert_eq!(paw(&legs[0], 2), legs[0].stand);
}
