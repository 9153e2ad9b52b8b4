//! Hops an animal whose legs are one lump with its body.

use crate::body::Body;
use crate::clip::track::Track;
use crate::math::Rigid;
use crate::payload::rigs::Gait;

/// The whole body takes the step that a paw would: it stays where it landed, and then leaps ahead.
pub fn hop(body: &Body, gait: Gait, track: &mut Track) {
    for (phase, pose, base) in track.keys_mut() {
        let (ahead, up) = gait.target(2, phase);
        body.skeleton.move_roots(pose, &base.pivots, Rigid::translation(ahead, 0.0, up));
    }
}

#[test]
fn the_body_stays_over_its_place_on_the_ground_and_then_leaps() {
    let (_, _, body) = crate::body::specimen::standing();
    let mut track = crate::clip::waves::Waves::default().track(&body, 4);
    hop(&body, Gait { stride: 40.0, stance: 0.5, lift: 9.0, offsets: [0.0; 4] }, &mut track);
    let places = [0, 1, 3].map(|key| track.model_pose(&body.skeleton, key).0[0].translation.vector.map(f32::round));
    assert_eq!(places.map(|place| [place.x, place.z]), [[10.0, 0.0], [0.0, 0.0], [0.0, 9.0]]);
}
