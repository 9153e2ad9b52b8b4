//! The neutral pose of an animal with four legs.

use super::leg::{Pair, Stance};
use super::neck::Neck;
use super::rig::Rig;
use super::{Build, Natural, Neutral, degrees_between, elevation, symmetry, tail};
use crate::anatomy::figure::{Figure, Trunk};
use crate::anatomy::mirror::Mirror;
use crate::lists::quantile;
use crate::math::{Quat, Rigid, Vec3, bone, least_turn, pitch, smoothstep, unit_or};
use crate::pipeline::Foot;
use crate::skeleton::carry;

/// From the pelvis to the chest, in degrees above level. An animal that is stood up gets no more than this.
const SLOPE: Natural = Natural::new(-8.0, -2.0, 5.0);
/// How much more the front half of the trunk rises than the rear half.
const HOLLOW: Natural = Natural::new(-5.0, 9.0, 22.0);
/// In degrees: the two halves of a bent or twisted trunk are farther apart.
const BENT: f32 = 11.0;
/// The first of each two is a reason to reshape the animal, and the second is put right while that is being done.
/// In leg lengths between a joint and its twin's mirror image; and in lengths of the tail from the midline.
const UNEVEN: (f32, f32) = (0.12, 0.06);
const TAIL_ASIDE: (f32, f32) = (0.3, 0.1);
/// As `Mirror::misfit`. Only an animal that was made as one half and its image has less.
const EXACT_IMAGE: f32 = 0.01;
/// In leg lengths between the ankles of a pair: up to a walking step, `body` squares it at the artist's own joints.
const EASY_STANCE: f32 = 0.7;
/// In degrees: a head sways so far in a take, which is no reason to pose the artist's skeleton anew.
const GLANCE: f32 = 10.0;
/// In trunk radii: a shorter tail may curl as it likes.
const LONG_TAIL: f32 = 2.0;
/// In trunk radii: a shorter leg has no joints to speak of, and cannot be unfolded.
const STUBBY: f32 = 1.25;
/// The free length of the shorter pair over the longer. With less, most of that pair is one lump with the body.
const UNLIKE_PAIRS: f32 = 0.55;
/// In trunk radii: how far a hip is from the midline, and the base of the neck from the chest.
const HIP_WIDTH: (f32, f32) = (0.25, 0.8);
const NECK_AHEAD: f32 = 0.3;
/// In radians: hindquarters that turn farther take the tail to where it never was.
const TAIL_FOLLOWS: f32 = 0.25;
/// From the pelvis to the chest again: a lynx's back falls this much, and a giraffe's rises this much.
const STANDING_SLOPE: Natural = Natural::new(-16.0, 0.0, 23.0);

pub fn pose(mut figure: Figure, trunk: Trunk, build: Build) -> Neutral {
    let first_look = neck(&figure, &trunk);
    let is_nose_sure = !first_look.finds_another_nose() && first_look.is_muzzle;
    if first_look.finds_another_nose() {
        figure.move_nose(first_look.tip);
    }
    let figure = &figure;
    let [pelvis, waist, chest] = trunk.spine;
    let facings = trunk.planes.map(|plane| least_turn(plane.normal, Vec3::y()));
    let foot = build.foot.unwrap_or(Foot::Toe);
    // As the halves of the trunk are: rear, then front.
    let pairs = [0, 1].map(|half| {
        let first = 2 - 2 * half;
        Pair::new(figure, first, hips(figure, &trunk, half), facings[half], Stance::of(foot, half == 1))
    });
    let free = [2, 0].map(|first| figure.legs[first].length);
    let (shorter, longer) = (free[0].min(free[1]), free[0].max(free[1]));
    let is_down = |pair: &Pair| pair.is_on_ground(0) || pair.is_on_ground(1);
    let is_grounded = pairs.iter().all(is_down);
    let has_joints = shorter > STUBBY * figure.radius && shorter > UNLIKE_PAIRS * longer;
    let keeps_legs = !has_joints || pairs.iter().all(Pair::sprawls);
    let crouches = keeps_legs || build.crouches && is_grounded;
    let slope = elevation(chest - pelvis);
    // An ape's back slopes as steeply as a sitting dog's, but its hind legs are under it.
    let is_level =
        STANDING_SLOPE.allows(slope) || foot == Foot::Flat && pairs.iter().all(|pair| pair.straightness() > 0.0);
    let is_held_up = is_grounded && is_level && pairs[0].straightness() + pairs[1].straightness() > 0.0;
    let is_up = crouches || is_held_up;
    let stands = has_joints && !crouches || is_grounded && is_level;

    let is_easy = |pair: &Pair| pair.is_square(UNEVEN.0) || build.is_animated && pair.stagger() < EASY_STANCE;
    let is_square = is_up && (crouches || pairs.iter().all(is_easy));
    let moves = pairs.each_ref().map(|pair| !(crouches || is_up && pair.is_square(UNEVEN.1)));
    let postures = pairs.each_ref().map(Pair::posture);
    let height = |half: usize| match moves[half] {
        true => pairs[half].floor() + pairs[half].height(&postures[half]),
        false => trunk.spine[2 * half].z,
    };
    let heights = [height(0), height(1)];
    let halves =
        if is_up { level(&trunk, facings, None, heights) } else { level(&trunk, facings, Some(slope), heights) };

    let neck = neck(figure, &trunk);
    let lifts_head = stands && !neck.is_carried(halves[1].rotation, is_nose_sure) || !is_up;
    let tail = figure.tail(pelvis);
    let long_tail = tail.as_ref().filter(|tail| tail.length > LONG_TAIL * figure.radius);
    let tail_swing = long_tail.map_or(0.0, |tail| tail::swing(tail, halves[0]));
    let is_bent = degrees_between(trunk.planes[0].normal, trunk.planes[1].normal) > BENT;
    let looks_aside = neck.is_turned() && (!build.is_animated || neck.degrees_turned() > GLANCE);
    let is_crooked = !is_square || is_bent || looks_aside || tail_swing > TAIL_ASIDE.0;
    if !stands || !lifts_head && (!is_crooked || is_own_mirror_image(figure)) {
        return Neutral { warp: None, stands_as_it_is: stands };
    }

    let mut rig = Rig::new(&figure.graph, halves[0]);
    let stations = figure.stations();
    let middle = station(figure, &stations, waist, unit_or(chest - pelvis, Vec3::x()));
    rig.lay(halves[1], false, |node| smoothstep(stations[node], middle + figure.radius, middle - figure.radius));
    neck.straighten(&mut rig, halves[1], lifts_head);
    let lowers_tail = !is_up && halves[0].rotation.angle() > TAIL_FOLLOWS;
    if let Some(tail) = tail.filter(|_| tail_swing > TAIL_ASIDE.1 || lowers_tail) {
        tail::straighten(&mut rig, &tail, halves[0], lowers_tail, pairs[0].floor());
    }
    for (half, pair) in pairs.iter().enumerate() {
        let hips = hips(figure, &trunk, half).map(|hip| carry(&halves[half], hip));
        if moves[half] {
            pair.stand(&mut rig, hips, &postures[half]);
        } else {
            pair.keep(&mut rig, hips);
        }
    }
    let mut warp = rig.relaxed();
    let in_head: Vec<f32> = figure.graph.all().map(|node| neck.head_share(node)).collect();
    symmetry::even_out(&mut warp, figure, waist.y, &in_head);
    let is_leaping = has_joints && !is_grounded;
    Neutral { warp: Some(warp), stands_as_it_is: is_level && (is_up || is_leaping) }
}

/// Even then the joints of twin legs may be found a little apart, and the trunk a little bent.
fn is_own_mirror_image(figure: &Figure) -> bool {
    let mirror = Mirror::new(&figure.surface, &Vec::from_iter(figure.surface.all()));
    mirror.misfit(mirror.best(&[Vec3::y()], |_| 0.0)) < EXACT_IMAGE
}

fn neck<'a>(figure: &'a Figure, trunk: &Trunk) -> Neck<'a> {
    let along = unit_or(trunk.spine[2] - trunk.spine[1], Vec3::x());
    let base = trunk.spine[2] + along * NECK_AHEAD * figure.radius;
    let stations = figure.stations();
    let length = station(figure, &stations, base, along);
    Neck::new(figure, stations, base, length, trunk.planes[1])
}

/// How far from the nose the skin is, around a `place` in a trunk that runs `along`.
fn station(figure: &Figure, stations: &[f32], place: Vec3, along: Vec3) -> f32 {
    let is_around = |&node: &usize| {
        let offset = figure.graph.points[node] - place;
        offset.dot(&along).abs() < 2.0 * figure.graph.step
            && offset.norm() < 1.6 * figure.radius
            && !figure.is_leg(node)
    };
    quantile(figure.graph.all().filter(is_around).map(|node| stations[node]), 0.5)
}

/// Left and right, in one `half` of the trunk.
fn hips(figure: &Figure, trunk: &Trunk, half: usize) -> [Vec3; 2] {
    let (legs, across) = (&figure.legs[2 - 2 * half..], trunk.planes[half].normal);
    let width = (legs[1].root() - legs[0].root()).dot(&across) / 2.0;
    let width = width.clamp(HIP_WIDTH.0 * figure.radius, HIP_WIDTH.1 * figure.radius);
    [-width, width].map(|side| trunk.spine[2 * half] + across * side)
}

/// The motions of the rear and the front half, which put the spine along X with its ends near these `heights`.
/// A trunk that is not held up by its legs comes with its `slope`, and is levelled.
fn level(trunk: &Trunk, facings: [Quat; 2], slope: Option<f32>, heights: [f32; 2]) -> [Rigid; 2] {
    let spans = [0, 1].map(|half| facings[half] * (trunk.spine[half + 1] - trunk.spine[half]));
    let mut pitches = [0.0; 2];
    if slope.is_some() {
        let rises = spans.map(elevation);
        let hollow = (HOLLOW.clamp(rises[1] - rises[0]) + HOLLOW.usual()) / 2.0;
        let by_legs = libm::atan2f(heights[1] - heights[0], spans[0].norm() + spans[1].norm());
        let wanted = SLOPE.clamp((by_legs + SLOPE.usual()) / 2.0);
        pitches = [rises[0] - wanted + hollow / 2.0, rises[1] - wanted - hollow / 2.0];
    }
    let spans = [0, 1].map(|half| pitch(pitches[half]) * spans[half]);
    let z = (heights[0] + spans[0].z + heights[1] - spans[1].z) / 2.0;
    let waist = trunk.spine[1].xy().push(z);
    [0, 1].map(|half| {
        let turn = pitch(pitches[half]) * facings[half];
        bone(turn, trunk.planes[half].foot(trunk.spine[1]), waist)
    })
}
