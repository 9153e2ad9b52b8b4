//! Lays a generated clip on the ground, with the legs folded.

use super::folds::{Crouch, Fold, Pair};
use crate::anatomy::is_front;
use crate::body::reach::Step;
use crate::body::{Body, Leg, Legs, Role};
use crate::clip::track::Track;
use crate::lists::smallest;
use crate::math::{Quat, Rigid, Vec3, about, bone, least_turn, mean, pitch, pitch_between, unit_or};
use crate::pipeline::Foot;
use crate::skeleton::{JointId, LocalPose, Pivots, carry};

/// In heights of the back: the least that it comes down, and how far a belly flattens against the ground.
const LEAST_DROP: f32 = 0.29;
const BELLY_GIVE: f32 = 0.02;
/// The share of the hips' roll that an upright chest takes.
const CHEST_FOLLOWS: f32 = 0.2;
/// In radians: how far tucked hind legs turn out, so that they lie beside the belly.
const SPLAY: f32 = 0.35;
/// In leg heights: how far ahead of their stand the fore and hind paws lie when the legs are only drawn up.
const DRAWN_AHEAD: [f32; 2] = [0.5, 0.25];
/// Likewise for a leg that stays straight.
const STRETCHED: f32 = 0.9;
/// In radians: how far out from straight back a tucked foreleg points, and how a hoof lies ahead.
const TUCKED_OUT: f32 = 0.5;
const LYING_HOOF: f32 = -0.8;
/// The share of its cannon's swing that a foot follows when it lies on its side.
const RELAXED_FOOT: f32 = 0.55;
/// In radians: how far a tucked cannon and its hoof roll onto their sides.
const TUCKED_ROLLS: [f32; 2] = [0.4, 1.1];

/// In heights of the back: a shorter tail stays as it is carried.
const SHORTEST_TAIL: f32 = 0.22;
/// A sine.
const STEEPEST_TAIL: f32 = 0.5;
/// The share of the hips' roll that each link of a tail keeps.
const TAIL_ROLLS: [f32; 3] = [0.7, 0.35, 0.0];
/// In radii of the leg: a wrist or a hock folds about a point this far toward its inner side. About its middle, the
/// two segments would lie in one another. A stout leg has no room under the body for that.
const HINGE_INSET: f32 = 0.5;

fn roll(radians: f32) -> Quat {
    Quat::from_axis_angle(&Vec3::x_axis(), radians)
}

pub fn lie(body: &Body, legs: &Legs, fold: Fold, track: &mut Track) {
    fold_legs(body, legs, fold, track);
    track.keys_mut().for_each(|(_, pose, base)| drape_tail(body, legs, pose, &base.pivots));
}

/// Lets a long tail down onto the ground, where it curls as far as the track swings it.
fn drape_tail(body: &Body, legs: &Legs, pose: &mut LocalPose, pivots: &Pivots) {
    let &[root, middle, last] = body.chain(Role::Tail) else { return };
    if (pivots[last] - pivots[root]).norm() < SHORTEST_TAIL * legs.back {
        return;
    }
    let (mut model, mut curl) = (body.skeleton.model_pose(pose, pivots), Quat::identity());
    let mut place = carry(&model[root], pivots[root]);
    let hips = body.skeleton.joints[root].parent.map_or(0.0, |pelvis| model[pelvis].rotation.scaled_axis().x);
    let links = [(root, [root, middle]), (middle, [middle, last]), (last, [middle, last])];
    for ((joint, [from, to]), rolled) in links.into_iter().zip(TAIL_ROLLS) {
        let link = pivots[to] - pivots[from];
        curl *= Quat::from_axis_angle(&Vec3::z_axis(), pose[joint].turn.scaled_axis().z);
        let droop = ((place.z - body.tail_radius) / link.norm().max(1e-6)).clamp(-STEEPEST_TAIL, STEEPEST_TAIL);
        let way = Vec3::new(-(1.0 - droop * droop).sqrt(), 0.0, -droop);
        let turn = curl * Quat::from_scaled_axis(-way * hips * rolled) * least_turn(link, way);
        model[joint] = bone(turn, pivots[joint], place);
        pose[joint] = body.skeleton.local(joint, &model, pivots);
        place += turn * link;
    }
}

fn fold_legs(body: &Body, legs: &Legs, fold: Fold, track: &mut Track) {
    let to_belly = (legs.belly + BELLY_GIVE * legs.back).max(LEAST_DROP * legs.back);
    for (_, pose, base) in track.keys_mut() {
        let reaches = match fold {
            Fold::Folded(pairs) => {
                lower_trunk(body, legs, pairs, to_belly, pose);
                lay_legs(body, legs, pairs, pose);
                continue;
            }
            Fold::Splayed => [STRETCHED, -STRETCHED],
            Fold::DrawnUp if legs.are_rigid => [STRETCHED; 2],
            Fold::DrawnUp => DRAWN_AHEAD,
        };
        body.skeleton.move_roots(pose, &base.pivots, Rigid::translation(0.0, 0.0, -to_belly));
        let sole = |leg: &Leg| leg.stand + Vec3::x() * reaches[leg.index / 2] * legs.height;
        legs.take_steps(body, pose, base, &legs.each.each_ref().map(|leg| Step { sole: sole(leg), ..Step::default() }));
    }
}

/// Rolls the trunk, and brings it down. With nothing in the way, it would come down by `to_belly`.
fn lower_trunk(body: &Body, legs: &Legs, pairs: [Pair; 2], to_belly: f32, pose: &mut LocalPose) {
    let hips = pairs[1].roll();
    let chest = pairs[0].roll().max(CHEST_FOLLOWS * hips);
    // The trunk twists evenly, and the neck brings the head back up.
    let twist = (hips - chest) / 4.0;
    let trunk = body.chain(Role::Spine).iter().copied().zip([-twist, -twist, twist, twist]);
    let neck = body.chain(Role::Neck).iter().copied().chain(body.head()).map(|joint| (joint, -0.2 * chest));
    for (joint, radians) in body.skeleton.roots().map(|root| (root, chest + 2.0 * twist)).chain(trunk).chain(neck) {
        pose[joint].turn = roll(radians) * pose[joint].turn;
    }
    let drop = |end: usize| {
        let pair = &legs.each[2 * end..][..2];
        match pairs[end] {
            Pair::Upright(crouch) => {
                let laid =
                    Laid::new(body, &pair[0], turns(body, legs, &pair[0], pairs[end]), body.pivots[pair[0].upper]);
                to_belly - crouch.propped * (to_belly - laid.gap()).max(0.0)
            }
            Pair::Aside(recline) => {
                let to_flank = mean(pair.iter().map(|leg| body.pivots[leg.upper])).z - legs.half_width;
                let on_flank = libm::sinf(recline.roll) * libm::sinf(recline.roll);
                to_belly + (to_flank + BELLY_GIVE * legs.back - to_belly) * on_flank
            }
        }
    };
    let model = body.skeleton.model_pose(pose, &body.pivots);
    let lowering = legs.lowering(&model, &body.pivots, [0, 1].map(|end| drop(end).max(LEAST_DROP * legs.back)));
    body.skeleton.move_roots(pose, &body.pivots, lowering);
    // It goes on looking ahead, however its trunk has tipped.
    for joint in body.root_of(Role::Neck).into_iter().chain(body.head()) {
        pose[joint].turn = Quat::from_scaled_axis(-0.5 * lowering.rotation.scaled_axis()) * pose[joint].turn;
    }
}

fn lay_legs(body: &Body, legs: &Legs, pairs: [Pair; 2], pose: &mut LocalPose) {
    let mut model = body.skeleton.model_pose(pose, &body.pivots);
    for leg in &legs.each {
        let (pair, socket) = (pairs[leg.index / 2], carry(&model[leg.upper], body.pivots[leg.upper]));
        let laid = Laid::new(body, leg, turns(body, legs, leg, pair), socket);
        let grounded = match pair {
            Pair::Upright(_) => laid.moved_to_the_ground(),
            Pair::Aside(_) => laid.rolled_to_the_ground(),
        };
        // The shoulder blade rides up with a leg that is pressed into the chest.
        if let Some(blade) = leg.blade {
            model[blade] = Rigid::from(carry(&grounded, socket) - socket) * model[blade];
        }
        chain(leg).into_iter().zip(laid.joints).for_each(|(joint, hung)| model[joint] = grounded * hung);
        leg.joints().for_each(|joint| pose[joint] = body.skeleton.local(joint, &model, &body.pivots));
    }
}

fn chain(leg: &Leg) -> [JointId; 4] {
    [leg.upper, leg.middle.unwrap_or(leg.lower), leg.lower, leg.foot]
}

/// Of each segment and of the foot. A leg that cannot fold tightly lies stretched out ahead.
fn turns(body: &Body, legs: &Legs, leg: &Leg, pair: Pair) -> [Quat; 4] {
    let joints = chain(leg).map(|joint| body.pivots[joint]);
    let Crouch { swings, tightest, .. } = match pair {
        Pair::Upright(crouch) => crouch,
        Pair::Aside(recline) => {
            // Only a leg that trails is first brought under the body. One that is ahead is on its way already.
            let trailing = pitch_between(joints[3] - joints[0], -Vec3::z()).min(0.0);
            let [upper, middle, lower] = recline.pitches[leg.index % 2].map(|radians| radians + trailing);
            return [upper, middle, lower, RELAXED_FOOT * lower].map(pitch);
        }
    };
    let segment = |link: usize| joints[link + 1] - joints[link];
    let [upper, middle, lower] =
        [0, 1, 2].map(|link| pitch_between(segment(link), -Vec3::z()) - swings[link].to_radians());
    let foot = if legs.foot == Foot::Hoof { LYING_HOOF } else { 0.0 };
    if !is_front(leg.index) {
        return [upper, middle.min(upper + tightest), lower, foot].map(pitch);
    }
    let mut turns = [upper.min(middle + tightest), middle, lower, foot].map(pitch);
    if swings[2] < 0.0 {
        // Beside the forearm. Under it, the cannon would prop up the chest, and the wrist would fold flat.
        let (outward, back) = libm::sincosf(TUCKED_OUT);
        let side = leg.stand.y.signum();
        let tucked = Vec3::new(-back, outward * side, 0.0);
        let folded = least_turn(turns[1] * segment(2), tucked) * turns[1];
        [turns[2], turns[3]] = TUCKED_ROLLS.map(|radians| Quat::from_scaled_axis(tucked * radians * side) * folded);
    }
    turns
}

/// A folded leg, hung from its socket.
struct Laid<'a> {
    leg: &'a Leg,
    joints: [Rigid; 4],
    places: [Vec3; 4],
}

impl<'a> Laid<'a> {
    fn new(body: &Body, leg: &'a Leg, turns: [Quat; 4], socket: Vec3) -> Self {
        let (pivots, mut places) = (chain(leg).map(|joint| body.pivots[joint]), [socket; 4]);
        let stoutness = body.four_legs().map_or(0.0, |legs| legs.stoutness);
        let inward = unit_or((turns[1].inverse() * turns[2] * -Vec3::z()).xy().push(0.0), Vec3::zeros());
        let inset = inward * HINGE_INSET * (1.0 - stoutness) * leg.radius;
        for link in 0..3 {
            places[link + 1] = places[link] + turns[link] * (pivots[link + 1] - pivots[link]);
            if link == 1 {
                places[2] += turns[1] * inset - turns[2] * inset;
            }
        }
        Self { leg, places, joints: [0, 1, 2, 3].map(|link| bone(turns[link], pivots[link], places[link])) }
    }

    /// How far above the ground the leg is from the knee down, when it is moved `by` this.
    fn clearance(&self, by: Rigid) -> f32 {
        let sole = self.leg.marks_at_rest.iter().map(|&mark| carry(&(by * self.joints[3]), mark).z);
        smallest(sole.chain([carry(&by, self.places[2]).z - 0.8 * self.leg.radius]))
    }

    /// How far above the ground it is as it hangs, from the elbow or the stifle down.
    fn gap(&self) -> f32 {
        self.clearance(Rigid::identity()).min(self.places[1].z - 1.2 * self.leg.radius)
    }

    fn moved_to_the_ground(&self) -> Rigid {
        let outward = if is_front(self.leg.index) { 0.0 } else { SPLAY * self.leg.stand.y.signum() };
        Rigid::translation(0.0, 0.0, -self.gap())
            * about(self.places[0], Quat::from_axis_angle(&Vec3::z_axis(), outward))
    }

    fn rolled_to_the_ground(&self) -> Rigid {
        let (rolled, mut range) = (|radians: f32| about(self.places[0], roll(radians)), [0.2, 1.9]);
        for _ in 0..10 {
            let middle = (range[0] + range[1]) / 2.0;
            range[usize::from(self.clearance(rolled(middle)) > 0.0)] = middle;
        }
        rolled(range[1])
    }
}

#[test]
fn every_fold_brings_the_back_down_and_keeps_the_legs_above_ground() {
    let (_, _, body) = crate::body::specimen::standing();
    let legs = body.four_legs().unwrap();
    for fold in super::folds::of(legs) {
        let mut track = crate::clip::waves::Waves::default().track(&body, 1);
        lie(&body, legs, fold, &mut track);
        let model = track.model_pose(&body.skeleton, 0);
        let height = |joint| carry(&model[joint], body.pivots[joint]).z;
        let is_propped = |pair: &Pair| matches!(pair, Pair::Upright(crouch) if crouch.propped > 0.0);
        let lies_on_its_legs = matches!(fold, Fold::Folded(pairs) if pairs.iter().any(is_propped));
        let spine = height(body.skeleton.find("spine").unwrap());
        assert!(spine < if lies_on_its_legs { 30.0 } else { 20.0 }, "{spine} in {fold:?}");
        assert!(legs.each.iter().all(|leg| (0.0..10.0).contains(&height(leg.foot))), "{fold:?}");
    }
}
