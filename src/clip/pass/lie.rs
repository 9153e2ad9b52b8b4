//! Lays a generated clip on the ground, with the legs folded.

use crate::anatomy::landmarks::NECK_NAMES;
use crate::anatomy::{bend_sign, is_front};
use crate::body::reach::Step;
use crate::body::{Body, Leg, Legs, Role};
use crate::clip::track::Track;
use crate::lists::smallest;
use crate::math::{Quat, Rigid, Vec3, about, least_turn, mean, pitch, pitch_between};
use crate::pipeline::Foot;
use crate::skeleton::{JointId, LocalPose, Pivots, carry};

/// In heights of the back: the least that it comes down, and how far a belly flattens against the ground.
const LEAST_DROP: f32 = 0.29;
const BELLY_GIVE: f32 = 0.02;
/// In radians: how far tucked hind legs turn out, so that they lie beside the belly.
const SPLAY: f32 = 0.35;
/// In radians: how much the elbow or the stifle may close, and less for a skin that does not bear that.
const TIGHT: f32 = 1.9;
const LOOSE: f32 = 0.9;
/// In radians: how far the chest and the hips are rolled over, with only the hips on their side and with both.
const HIP_ROLLS: [f32; 2] = [0.12, 1.25];
const SIDE_ROLLS: [f32; 2] = [1.1, 1.4];
/// The pitch of each segment and of the foot, in radians, of a foreleg and a hind leg that lie on their side.
const RELAXED: [[f32; 4]; 2] = [[-0.15, -0.6, -0.3, 0.0], [-0.5, -0.2, -0.6, -0.3]];
/// In leg heights: how far ahead of their stand the fore and hind paws lie when the legs are only drawn up.
const DRAWN_AHEAD: [f32; 2] = [0.5, 0.25];
/// Likewise for a leg that stays straight.
const STRETCHED: f32 = 0.9;
/// The way that each segment lies, from the top down, as ahead and up.
const KNEELING: [[f32; 2]; 3] = [[-0.3, -0.95], [0.94, -0.34], [-1.0, -0.04]];
const OUT_IN_FRONT: [[f32; 2]; 3] = [[-0.6, -0.8], [0.99, -0.14], [1.0, -0.03]];
const HAUNCH: [[f32; 2]; 3] = [[0.94, -0.34], [-0.8, -0.6], [1.0, -0.06]];
/// In radians: a tucked forefoot points back, and a hoof ahead.
const TUCKED_FOOT: f32 = 1.6;
const LYING_HOOF: f32 = -0.8;

/// In heights of the back: a shorter tail stays as it is carried, and a longer one lies with its middle this high.
const SHORTEST_TAIL: f32 = 0.22;
const TAIL_RADIUS: f32 = 0.07;
/// A sine.
const STEEPEST_TAIL: f32 = 0.6;
/// In radii of the leg: a wrist or a hock folds about a point this far toward its inner side. About its middle, the
/// two segments would lie in one another. A stout leg has no room under the body for that.
const HINGE_INSET: f32 = 0.5;

/// How a pair of legs lies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pair {
    /// On the wrists with the feet tucked under, as cattle and deer lie.
    Kneeling,
    /// Forelegs out in front, or hind legs under the haunches, with the elbow or the stifle closed by no more than this.
    Upright(f32),
    OnSide,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fold {
    /// The front pair, then the rear. Folded legs are thicker than the room under a chest. With `propped` 0 they are
    /// pressed into it, and with 1 they hold it off the ground.
    Folded {
        pairs: [Pair; 2],
        propped: f32,
    },
    /// These are for legs that are too stout or too simple to fold. The second has the hind legs out behind.
    DrawnUp,
    Splayed,
}

/// The ways to lie down, the most natural first. The later ones ask less of the skin.
pub fn folds(legs: &Legs) -> Vec<Fold> {
    use Pair::{Kneeling, OnSide, Upright};
    let front = if legs.foot == Foot::Hoof { Kneeling } else { Upright(TIGHT) };
    let natural =
        [([front, Upright(TIGHT)], 0.0), ([front, OnSide], 0.0), ([front, OnSide], 0.35), ([front, OnSide], 0.7)];
    let plainer = [([Upright(LOOSE), OnSide], 0.5), ([OnSide; 2], 0.0)];
    let can_fold = !legs.are_rigid && !legs.carry_shell && legs.each.iter().all(|leg| leg.middle.is_some());
    let all = natural.into_iter().chain(plainer).filter(|_| can_fold);
    all.map(|(pairs, propped)| Fold::Folded { pairs, propped }).chain([Fold::DrawnUp, Fold::Splayed]).collect()
}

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
    for (joint, [from, to]) in [(root, [root, middle]), (middle, [middle, last]), (last, [middle, last])] {
        let link = pivots[to] - pivots[from];
        curl *= Quat::from_axis_angle(&Vec3::z_axis(), pose[joint].turn.scaled_axis().z);
        let droop = ((place.z - TAIL_RADIUS * legs.back) / link.norm().max(1e-6)).clamp(0.0, STEEPEST_TAIL);
        let turn = curl * least_turn(link, Vec3::new(-(1.0 - droop * droop).sqrt(), 0.0, -droop));
        model[joint] = Rigid::from_parts((place - turn * pivots[joint]).into(), turn);
        pose[joint] = body.skeleton.local(joint, &model, pivots);
        place += turn * link;
    }
}

fn fold_legs(body: &Body, legs: &Legs, fold: Fold, track: &mut Track) {
    let upright_drop = (legs.belly + BELLY_GIVE * legs.back).max(LEAST_DROP * legs.back);
    for (_, pose, base) in track.keys_mut() {
        let Fold::Folded { pairs, propped } = fold else {
            body.skeleton.move_roots(pose, &base.pivots, Rigid::translation(0.0, 0.0, -upright_drop));
            let reaches = match fold {
                Fold::Splayed => [STRETCHED, -STRETCHED],
                _ if legs.are_rigid => [STRETCHED; 2],
                _ => DRAWN_AHEAD,
            };
            let ahead = |leg: &Leg| Vec3::x() * reaches[leg.index / 2] * legs.height;
            legs.take_steps(
                body,
                pose,
                base,
                &legs.each.each_ref().map(|leg| Step { sole: leg.stand + ahead(leg), ..Step::default() }),
            );
            continue;
        };
        let [chest, hips] = match pairs {
            [Pair::OnSide, _] => SIDE_ROLLS,
            [_, Pair::OnSide] => HIP_ROLLS,
            _ => [0.0; 2],
        };
        // The trunk twists evenly, and the neck brings the head back up.
        let twist = (hips - chest) / 4.0;
        let shares =
            [("body", chest + 2.0 * twist), ("spine", -twist), ("chest", -twist), ("loin", twist), ("pelvis", twist)];
        for (name, radians) in shares.into_iter().chain(NECK_NAMES.map(|name| (name, -0.2 * chest))) {
            body.skeleton.find(name).into_iter().for_each(|joint| pose[joint].turn = roll(radians) * pose[joint].turn);
        }
        let model = body.skeleton.model_pose(pose, &base.pivots);
        let drop = |pair: usize| {
            let hips = mean(legs.each[2 * pair..][..2].iter().map(|leg| body.pivots[leg.upper])).z;
            if pairs[pair] == Pair::OnSide {
                (hips - legs.half_width + BELLY_GIVE * legs.back).max(LEAST_DROP * legs.back)
            } else {
                let leg = &legs.each[2 * pair];
                let laid = Laid::new(body, leg, turns(body, legs, leg, pairs[pair]), body.pivots[leg.upper]);
                let pressed = (upright_drop + laid.moved_to_the_ground().translation.z).max(0.0);
                (upright_drop - propped * pressed).max(LEAST_DROP * legs.back)
            }
        };
        let lowering = legs.lowering(&model, &base.pivots, [0, 1].map(drop));
        body.skeleton.move_roots(pose, &base.pivots, lowering);
        // It goes on looking ahead, however its trunk has tipped.
        for joint in body.root_of(Role::Neck).into_iter().chain(body.head()) {
            pose[joint].turn = Quat::from_scaled_axis(-0.5 * lowering.rotation.scaled_axis()) * pose[joint].turn;
        }
        let mut model = body.skeleton.model_pose(pose, &base.pivots);
        for leg in &legs.each {
            let pair = pairs[leg.index / 2];
            let laid =
                Laid::new(body, leg, turns(body, legs, leg, pair), carry(&model[leg.upper], body.pivots[leg.upper]));
            let grounded = if pair == Pair::OnSide { laid.rolled_to_the_ground() } else { laid.moved_to_the_ground() };
            chain(leg).into_iter().zip(laid.joints).for_each(|(joint, hung)| model[joint] = grounded * hung);
            leg.joints().for_each(|joint| pose[joint] = body.skeleton.local(joint, &model, &base.pivots));
        }
    }
}

fn chain(leg: &Leg) -> [JointId; 4] {
    [leg.upper, leg.middle.unwrap_or(leg.lower), leg.lower, leg.foot]
}

/// The pitch of each segment and of the foot. A leg that cannot fold tightly lies stretched out ahead.
fn turns(body: &Body, legs: &Legs, leg: &Leg, pair: Pair) -> [f32; 4] {
    let joints = chain(leg).map(|joint| body.pivots[joint]);
    let toward = |ways: [[f32; 2]; 3]| {
        [0, 1, 2]
            .map(|link| pitch_between(joints[link + 1] - joints[link], Vec3::new(ways[link][0], 0.0, ways[link][1])))
    };
    let foot = if legs.foot == Foot::Hoof { LYING_HOOF } else { 0.0 };
    match pair {
        Pair::OnSide => RELAXED[leg.index / 2],
        Pair::Kneeling => {
            let [upper, middle, lower] = toward(KNEELING);
            [upper, middle, lower, TUCKED_FOOT]
        }
        Pair::Upright(tightness) if is_front(leg.index) => {
            let [upper, middle, lower] = toward(OUT_IN_FRONT);
            [upper.min(middle + tightness), middle, lower, foot]
        }
        Pair::Upright(tightness) => {
            let [upper, middle, lower] = toward(HAUNCH);
            [upper, middle.min(upper + tightness), lower, foot]
        }
    }
}

/// A folded leg, hung from its socket.
struct Laid<'a> {
    leg: &'a Leg,
    joints: [Rigid; 4],
    places: [Vec3; 4],
}

impl<'a> Laid<'a> {
    fn new(body: &Body, leg: &'a Leg, turns: [f32; 4], socket: Vec3) -> Self {
        let (pivots, turns, mut places) = (chain(leg).map(|joint| body.pivots[joint]), turns.map(pitch), [socket; 4]);
        let stoutness = body.legs.as_ref().map_or(0.0, |legs| legs.stoutness);
        let inset = Vec3::x() * -bend_sign(leg.index) * HINGE_INSET * (1.0 - stoutness) * leg.radius;
        for link in 0..3 {
            places[link + 1] = places[link] + turns[link] * (pivots[link + 1] - pivots[link]);
            if link == 1 {
                places[2] += turns[1] * inset - turns[2] * inset;
            }
        }
        Self {
            leg,
            places,
            joints: [0, 1, 2, 3]
                .map(|link| Rigid::from_parts((places[link] - turns[link] * pivots[link]).into(), turns[link])),
        }
    }

    /// How far above the ground the leg is from the knee down, when it is moved `by` this.
    fn clearance(&self, by: Rigid) -> f32 {
        let sole = self.leg.marks_at_rest.iter().map(|&mark| carry(&(by * self.joints[3]), mark).z);
        smallest(sole.chain([carry(&by, self.places[2]).z - 0.8 * self.leg.radius]))
    }

    fn moved_to_the_ground(&self) -> Rigid {
        let gap = self.clearance(Rigid::identity()).min(self.places[1].z - 1.2 * self.leg.radius);
        let outward = if is_front(self.leg.index) { 0.0 } else { SPLAY * self.leg.stand.y.signum() };
        Rigid::translation(0.0, 0.0, -gap) * about(self.places[0], Quat::from_axis_angle(&Vec3::z_axis(), outward))
    }

    fn rolled_to_the_ground(&self) -> Rigid {
        let (rolled, mut range) = (|radians: f32| about(self.places[0], roll(radians)), [0.6, 1.9]);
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
    let legs = body.legs.as_ref().unwrap();
    for fold in folds(legs) {
        let mut track = crate::clip::waves::Waves::default().track(&body, 1);
        lie(&body, legs, fold, &mut track);
        let model = track.model_pose(&body.skeleton, 0);
        let height = |joint| carry(&model[joint], body.pivots[joint]).z;
        assert!(height(body.skeleton.find("spine").unwrap()) < 20.0, "{fold:?}");
        assert!(legs.each.iter().all(|leg| (0.0..10.0).contains(&height(leg.foot))), "{fold:?}");
    }
}
