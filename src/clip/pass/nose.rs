//! Brings the head to a height.

use crate::body::Body;
use crate::body::Role;
use crate::clip::waves::{PITCH, Waves};
use crate::math::{Vec3, pitch_of, ramp, unit_or};
use crate::pipeline::Foot;

/// In degrees below level: a steeper neck would swing the head back into the chest, and a steeper muzzle would tuck
/// under the neck.
const STEEPEST_NECK: f32 = 68.0;
const STEEPEST_MUZZLE: f32 = 66.0;
const STEEPEST_SNOUT: f32 = 54.0;
const STEEPEST_BEAK: f32 = 88.0;
/// Likewise for an animal that lies. The long neck of a hoofed one would arch.
const STEEPEST_DROOP: f32 = 44.0;
const STEEPEST_HOOFED_DROOP: f32 = 33.0;
const STEEPEST_CHIN: f32 = 20.0;
/// A neck is curved inside, so it grows as it reaches: by this share of its length and this many leg heights.
const UNCURLING: (f32, f32) = (0.12, 0.09);
/// In degrees: the bend by which it has grown fully.
const UNCURLED_AT: f32 = 45.0;
/// In degrees: the most that the head tips up against the neck, and that a neck bends.
const MOST_LIFT: f32 = 54.0;
const MOST_BEND: f32 = 125.0;
/// A neck that is shorter than the first, in heights of the animal, bends only so far. From the second it bends freely.
const NECK_LENGTHS: (f32, f32) = (0.16, 0.45);
const LEAST_BEND: f32 = 30.0;
/// A bird's neck is curved already, and would kink past this.
const MOST_BIRDS_BEND: f32 = 85.0;
/// How many times its written holds a built-in motion may take.
const MOST_STRETCH: f32 = 2.0;
const SEARCH_STEPS: usize = 7;

/// The amount within `range` at which `height_at`, which falls as the amount grows, comes down to `wanted`.
fn search(mut range: [f32; 2], wanted: f32, height_at: impl Fn(f32) -> f32) -> f32 {
    if height_at(range[1]) >= wanted {
        return range[1];
    }
    for _ in 0..SEARCH_STEPS {
        let middle = (range[0] + range[1]) / 2.0;
        range[usize::from(height_at(middle) < wanted)] = middle;
    }
    range[0]
}

/// As much of the holds as brings the head down to `wanted`, and no more. `lowest` tells how low some waves bring it.
pub fn eased(waves: &Waves, wanted: f32, lowest: impl Fn(&Waves) -> f32) -> Waves {
    waves.scaled(search([0.0, 1.0], wanted, |amount| lowest(&waves.scaled(amount, 1.0))), 1.0)
}

#[derive(Clone, Copy)]
pub struct Reach<'a> {
    pub holds: &'a Waves,
    /// From 0 to 1: how far the neck may bend.
    pub suppleness: f32,
    /// A lying animal rests its chin, where a standing one points its muzzle down.
    pub lies: bool,
}

/// Adds to `waves` as much of the holds of `reach` as it takes, which may be more than is written, or the reverse.
/// The neck goes first, and the shoulders come down for the rest.
pub fn reached(body: &Body, waves: &Waves, reach: Reach, wanted: f32, lowest: impl Fn(&Waves) -> f32) -> Waves {
    let with = |amount: f32| {
        let mut added = reach.holds.scaled(amount, 0.0);
        tip_shell(body, &mut added);
        limit_neck(body, &mut added, reach);
        let mut all = waves.clone();
        added.0.iter().for_each(|(joint, channel, wave)| all.entry(*joint, *channel).hold += wave.hold);
        all
    };
    let range = if lowest(waves) > wanted { [0.0, MOST_STRETCH] } else { [-0.25, 0.0] };
    with(search(range, wanted, |amount| lowest(&with(amount))))
}

/// A shell or a ball of fleece cannot bend, so the whole of it tips by as much.
fn tip_shell(body: &Body, waves: &mut Waves) {
    let Some((whole, spine)) = body.skeleton.find("body").zip(body.skeleton.find("spine")) else { return };
    if body.four_legs().is_some_and(|legs| legs.carry_shell) {
        waves.entry(whole, PITCH).hold += std::mem::take(&mut waves.entry(spine, PITCH).hold);
    }
}

fn limit_neck(body: &Body, waves: &mut Waves, Reach { suppleness, lies, .. }: Reach) {
    let (Some(neck), Some(head)) = (body.root_of(Role::Neck), body.head()) else { return };
    let hold =
        |name: &str| body.skeleton.find(name).and_then(|joint| waves.get(joint, PITCH)).map_or(0.0, |wave| wave.hold);
    let (trunk, steepness) = (hold("body") + hold("spine"), |direction| pitch_of(direction).to_degrees());
    let line = body.pivots[head] - body.pivots[neck];
    let is_hoofed = body.four_legs().is_some_and(|legs| legs.foot == Foot::Hoof);
    let (steepest_neck, steepest) = match (lies, is_hoofed) {
        (true, true) => (STEEPEST_HOOFED_DROOP, STEEPEST_CHIN),
        (true, false) => (STEEPEST_DROOP, STEEPEST_CHIN),
        (false, true) => (STEEPEST_NECK, STEEPEST_MUZZLE),
        _ if body.plan.is_birds() => (STEEPEST_NECK, STEEPEST_BEAK),
        _ => (STEEPEST_NECK, STEEPEST_SNOUT),
    };
    let room = steepest_neck - steepness(line);
    // Only a quadruped's skin is tried for what it bears.
    let length =
        if body.four_legs().is_some() { 1.0 } else { ramp(line.norm() / body.back.0, NECK_LENGTHS.0, NECK_LENGTHS.1) };
    let most = (LEAST_BEND + (MOST_BEND - LEAST_BEND) * length).min(if body.plan.is_birds() {
        MOST_BIRDS_BEND
    } else {
        MOST_BEND
    });
    let bend = hold("neck").min((room - trunk).max(0.0)).min(suppleness * room.clamp(0.0, most));
    let muzzle = body.nose.map_or(0.0, |nose| steepness(nose - body.pivots[head]));
    // A head that is carried tucked in can open out until it is in line with the neck.
    let most_lift = MOST_LIFT.max(muzzle - steepness(line));
    let nod = hold("head").min(steepest.max(muzzle) - muzzle - trunk - bend).max(-most_lift * suppleness);
    (waves.entry(neck, PITCH).hold, waves.entry(head, PITCH).hold) = (bend, nod);
    let growth = (line * UNCURLING.0 / body.leg_height() + unit_or(line, Vec3::x()) * UNCURLING.1)
        * ramp(bend, 0.0, UNCURLED_AT)
        * suppleness;
    let links: Vec<_> = body.chain(Role::Neck).iter().copied().chain([head]).collect();
    for (&joint, axis) in links.iter().flat_map(|joint| [(joint, 0), (joint, 2)]) {
        waves.entry(joint, 3 + axis).hold += growth[axis] / links.len() as f32;
    }
}

#[test]
fn the_nose_reaches_the_ground_with_the_muzzle_still_ahead() {
    use crate::skeleton::carry;
    let (_, _, body) = crate::body::specimen::standing();
    let library = crate::clip::library::Library::new(&body, &Default::default(), false).unwrap();
    let head = body.head().unwrap();
    let ends = |waves: &Waves| {
        let model = waves.track(&body, 1).model_pose(&body.skeleton, 0);
        [body.pivots[head], body.nose.unwrap()].map(|point| carry(&model[head], point))
    };
    let reaching = library.waves(&["reaching"], "").unwrap();
    let [skull, nose] = ends(&reached(
        &body,
        &Waves::default(),
        Reach { holds: &reaching, suppleness: 1.0, lies: false },
        3.0,
        |waves| ends(waves)[1].z,
    ));
    assert!((3.0..5.0).contains(&nose.z) && nose.x > skull.x && skull.x > 20.0, "{skull:?} {nose:?}");
}
