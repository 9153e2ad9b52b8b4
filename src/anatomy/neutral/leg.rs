//! Finds the joints of a pair of legs, however they are folded, and stands the two side by side.

use super::Natural;
use super::rig::Rig;
use crate::anatomy::figure::{Figure, LINE_POINTS, Line};
use crate::lists::{min_by_key, smallest};
use crate::math::{Quat, Vec3, bone, least_turn, pitch, ramp, smoothstep, unit_or};
use crate::mesh::surface::Point;
use crate::pipeline::Foot;

/// From the toe up: the paw, the cannon, the forearm or shin, and the upper arm or thigh.
const SEGMENTS: usize = 4;
/// So many points continue a leg's line from its root to its hip.
const HIDDEN_POINTS: usize = 7;
/// In leg lengths: how far a joint usually strays from its place along the leg, and a bone from the leg's line.
const JOINT_STRAY: f32 = 0.06;
const LINE_STRAY: f32 = 0.022;
/// In leg lengths: a paw that is no higher is on the ground.
const ON_GROUND: f32 = 0.07;

/// In radians: a standing leg's paw is no farther ahead of its hip, or behind it.
const MOST_LEAN: f32 = 0.16;
/// In radians: how far outside the natural an artist may have set a standing leg's segment.
const STYLE: f32 = 0.42;
/// In leg lengths: a standing paw is no farther out from its hip.
const STRADDLE: f32 = 0.3;
/// In degrees outward.
const SPLAY: Natural = Natural::new(-4.0, 0.0, 7.0);

/// How one kind of leg stands.
pub struct Stance {
    /// The three lower joints, as shares of the way from the toe to the hip.
    joints: [f32; SEGMENTS - 1],
    /// How far each segment swings forward of straight down.
    swings: [Natural; SEGMENTS],
    /// The height of the hip over the length of the leg, under which it is crouching or folded.
    lowest: f32,
}

impl Stance {
    /// A bird stands on long toes, with its hock behind it.
    pub const BIRD: Self = Self {
        joints: [0.22, 0.52, 0.8],
        swings: [
            Natural::new(60.0, 80.0, 100.0),
            Natural::new(-5.0, 15.0, 45.0),
            Natural::new(-45.0, -15.0, 10.0),
            Natural::new(-25.0, -5.0, 15.0),
        ],
        lowest: 0.4,
    };

    pub fn of(foot: Foot, is_front: bool) -> Self {
        let paw = match foot {
            Foot::Hoof => Natural::new(5.0, 35.0, 80.0),
            Foot::Toe => Natural::new(20.0, 58.0, 95.0),
            Foot::Flat => Natural::new(20.0, 70.0, 100.0),
        };
        let (wrist, hock) = match foot {
            Foot::Hoof => (Natural::new(-6.0, 1.0, 12.0), Natural::new(-8.0, 4.0, 16.0)),
            _ => (Natural::new(-4.0, 8.0, 30.0), Natural::new(-8.0, 10.0, 30.0)),
        };
        let fore = [paw, wrist, Natural::new(-10.0, 0.0, 10.0), Natural::new(-10.0, 4.0, 16.0)];
        let hind = [paw, hock, Natural::new(-40.0, -23.0, -8.0), Natural::new(-26.0, -12.0, 4.0)];
        let (joints, lowest) = match (foot, is_front) {
            (Foot::Hoof, true) => ([0.14, 0.4, 0.7], 0.86),
            (Foot::Hoof, false) => ([0.13, 0.4, 0.7], 0.82),
            (Foot::Toe, true) => ([0.13, 0.3, 0.65], 0.8),
            (Foot::Toe, false) => ([0.12, 0.35, 0.68], 0.75),
            (Foot::Flat, true) => ([0.17, 0.33, 0.65], 0.72),
            (Foot::Flat, false) => ([0.2, 0.36, 0.68], 0.62),
        };
        Self { joints, swings: if is_front { fore } else { hind }, lowest }
    }
}

/// A left and a right leg.
pub struct Pair<'a> {
    figure: &'a Figure,
    /// The left leg's index in the figure.
    first: usize,
    stance: Stance,
    /// What takes the pair's girdle to face straight ahead, without pitching it.
    facing: Quat,
    /// For each leg, from the toe to the hip.
    pub joints: [[Vec3; SEGMENTS + 1]; 2],
    /// How far the same joints are from the toe, along the skin.
    stations: [f32; SEGMENTS + 1],
    lengths: [f32; SEGMENTS],
    /// The height of each paw over the floor.
    lifts: [f32; 2],
    floor: f32,
}

/// The direction of each segment of the right leg, from the top down.
pub type Posture = [Vec3; SEGMENTS];

impl<'a> Pair<'a> {
    pub fn new(figure: &'a Figure, first: usize, hips: [Vec3; 2], facing: Quat, stance: Stance) -> Self {
        let legs = [0, 1].map(|side| &figure.legs[first + side]);
        let lines = [0, 1].map(|side| {
            let hidden =
                (1..=HIDDEN_POINTS).map(|i| legs[side].root().lerp(&hips[side], i as f32 / HIDDEN_POINTS as f32));
            legs[side].points.iter().copied().chain(hidden).collect::<Vec<_>>()
        });
        let breaks = joints(&lines, &stance);
        let joints = lines.each_ref().map(|line| breaks.map(|index| line[index]));
        let hidden = ((legs[0].root() - hips[0]).norm() + (legs[1].root() - hips[1]).norm()) / 2.0;
        let stations = breaks.map(|index| {
            let free = index.min(LINE_POINTS - 1);
            legs[0].length * free as f32 / (LINE_POINTS - 1) as f32
                + hidden * (index - free) as f32 / HIDDEN_POINTS as f32
        });
        let lengths =
            std::array::from_fn(|link| joints.iter().map(|leg| (leg[link] - leg[link + 1]).norm() / 2.0).sum());
        let bottom = |leg: &Line| smallest(leg.nodes().map(|node| figure.graph.points[node].z));
        let floor = smallest(figure.legs.iter().map(bottom));
        let paw = |leg: &Line| {
            let nodes = leg.nodes().filter(|&node| leg.distances[node] <= 1.5 * stations[1]);
            smallest(nodes.map(|node| figure.graph.points[node].z))
        };
        Self {
            figure,
            first,
            stance,
            facing,
            joints,
            stations,
            lengths,
            lifts: legs.map(|leg| paw(leg) - floor),
            floor,
        }
    }

    pub fn length(&self) -> f32 {
        self.lengths.iter().sum::<f32>().max(self.figure.graph.step)
    }

    pub fn floor(&self) -> f32 {
        self.floor
    }

    fn direction(&self, side: usize, link: usize) -> Vec3 {
        unit_or(self.facing * (self.joints[side][link] - self.joints[side][link + 1]), -Vec3::z())
    }

    /// From the hip to the toe, in leg lengths.
    fn reach(&self, side: usize) -> Vec3 {
        self.facing * (self.joints[side][0] - self.joints[side][SEGMENTS]) / self.length()
    }

    pub fn is_on_ground(&self, side: usize) -> bool {
        self.lifts[side] < ON_GROUND * self.length()
    }

    /// How much higher the hips are than the lowest that such legs stand, in leg lengths.
    pub fn straightness(&self) -> f32 {
        let hips = (self.joints[0][SEGMENTS].z + self.joints[1][SEGMENTS].z) / 2.0;
        (hips - self.floor) / self.length() - self.stance.lowest
    }

    /// Whether a leg is on the ground, and holds the body up.
    fn bears(&self, side: usize) -> bool {
        self.is_on_ground(side) && self.straightness() > 0.0
    }

    /// Whether both legs reach out to their own sides, as a lizard's do.
    pub fn sprawls(&self) -> bool {
        /// In leg lengths.
        const OUTWARD: f32 = 0.35;
        -self.reach(0).y > OUTWARD && self.reach(1).y > OUTWARD
    }

    /// In leg lengths: how far one ankle is ahead of the other, or above it.
    pub fn stagger(&self) -> f32 {
        (self.joints[0][1] - self.joints[1][1]).xz().norm() / self.length()
    }

    /// Whether both stand as such legs do, with no joint farther than `slack` leg lengths from its twin's image.
    pub fn is_square(&self, slack: f32) -> bool {
        let is_matched = |joint: usize| {
            let [left, right] =
                [0, 1].map(|side| self.facing * (self.joints[side][joint] - self.joints[side][SEGMENTS]));
            (sided(left, 0) - right).norm() < slack * self.length()
        };
        let is_planted = |side: usize| {
            let is_usual = |link: usize| {
                let swing = swing(self.direction(side, link));
                (swing - self.stance.swings[link].clamp(swing)).abs() < STYLE
            };
            self.is_on_ground(side) && self.reach(side).y.abs() < STRADDLE && is_usual(1) && is_usual(2)
        };
        (1..SEGMENTS).all(is_matched) && is_planted(0) && is_planted(1)
    }

    /// As the legs that bear weight stand, or else as such legs usually do.
    pub fn posture(&self) -> Posture {
        let bearing: Vec<usize> = (0..2).filter(|&side| self.bears(side)).collect();
        let mean_of = |angle: &dyn Fn(usize) -> f32, natural: Natural| match bearing.len() {
            0 => natural.usual(),
            count => natural.clamp(bearing.iter().map(|&side| angle(side)).sum::<f32>() / count as f32),
        };
        // A leg in mid-stride swings as a whole, from the hip.
        let lean = |side: usize| swing(self.facing * (self.joints[side][1] - self.joints[side][SEGMENTS]));
        let excess = |side: usize| lean(side) - lean(side).clamp(-MOST_LEAN, MOST_LEAN);
        let splay = mean_of(&|side| libm::asinf((self.reach(side).y * outward(side)).clamp(-1.0, 1.0)), SPLAY);
        std::array::from_fn(|link| {
            let own = |side: usize| swing(self.direction(side, link)) - if link > 0 { excess(side) } else { 0.0 };
            let swing = mean_of(&own, self.stance.swings[link]);
            Vec3::new(libm::sinf(swing), splay, -libm::cosf(swing)).normalize()
        })
    }

    fn turn(&self, side: usize, link: usize, posture: &Posture) -> Quat {
        let (from, to) = (self.direction(side, link), sided(posture[link], side));
        // A leg folds like a hinge, so most of the turn is a pitch, even when it is half a circle.
        let hinge = pitch(swing(from) - swing(to));
        // A paw is too short to tell which way it leans.
        let aside = if link == 0 { Quat::identity() } else { least_turn(hinge * from, to) };
        aside * hinge * self.facing
    }

    /// How far a paw, once turned, reaches below its joint.
    fn paw_depth(&self, side: usize, posture: &Posture) -> f32 {
        let (leg, turn) = (&self.figure.legs[self.first + side], self.turn(side, 0, posture));
        let nodes = leg.nodes().filter(|&node| leg.distances[node] <= 1.5 * self.stations[1]);
        -smallest(nodes.map(|node| (turn * (self.figure.graph.points[node] - self.joints[side][1])).z).chain([0.0]))
    }

    /// Of the hips, in that posture.
    pub fn height(&self, posture: &Posture) -> f32 {
        let paw = (self.paw_depth(0, posture) + self.paw_depth(1, posture)) / 2.0;
        paw - (1..SEGMENTS).map(|link| posture[link].z * self.lengths[link]).sum::<f32>()
    }

    /// Stands the legs on the floor, under these `hips`.
    pub fn stand(&self, rig: &mut Rig, hips: [Vec3; 2], posture: &Posture) {
        let drop: f32 = (1..SEGMENTS).map(|link| -posture[link].z * self.lengths[link]).sum();
        for (side, hip) in hips.into_iter().enumerate() {
            let stretch = (hip.z - self.floor - self.paw_depth(side, posture)) / drop.max(self.figure.graph.step);
            let mut top = hip;
            for link in (0..SEGMENTS).rev() {
                let span =
                    if link == 0 { Vec3::zeros() } else { sided(posture[link], side) * self.lengths[link] * stretch };
                let from =
                    self.joints[side][link + 1].lerp(&self.joints[side][link], if link == 0 { 0.0 } else { 0.5 });
                let motion = bone(self.turn(side, link, posture), from, top + span / 2.0);
                rig.lay(motion, link < 2, |node| self.share(side, link, node));
                top += span;
            }
        }
    }

    /// Leaves the legs as they are, but for facing ahead under these `hips`.
    pub fn keep(&self, rig: &mut Rig, hips: [Vec3; 2]) {
        let from = self.joints[0][SEGMENTS].lerp(&self.joints[1][SEGMENTS], 0.5);
        let motion = bone(self.facing, from, hips[0].lerp(&hips[1], 0.5).xy().push(from.z));
        for side in 0..2 {
            rig.lay(motion, false, |node| self.share(side, SEGMENTS - 1, node));
            rig.lay(motion, true, |node| self.share(side, 1, node));
        }
    }

    /// How much a node follows a segment of a leg, or those below it.
    fn share(&self, side: usize, link: usize, node: Point) -> f32 {
        let (legs, radius) = (&self.figure.legs, self.figure.radius);
        let own = &legs[self.first + side];
        let above = own.distances[node] - own.length;
        let others = (0..legs.len()).filter(|&other| other != self.first + side);
        let lead = smallest(others.map(|other| legs[other].distances[node] - legs[other].length)) - above;
        let hidden = (self.stations[SEGMENTS] - own.length).max(0.5 * radius);
        let whole = smoothstep(above, 1.2 * hidden, -0.2 * hidden) * ramp(lead, 0.0, 0.6 * radius);
        if link == SEGMENTS - 1 {
            return whole;
        }
        let (joint, blend) =
            (self.stations[link + 1], own.thickness.max(self.figure.graph.step) * (0.6 + 0.4 * link as f32));
        whole.min(smoothstep(own.distances[node], joint + blend, joint - blend))
    }
}

fn outward(side: usize) -> f32 {
    2.0 * side as f32 - 1.0
}

fn sided(direction: Vec3, side: usize) -> Vec3 {
    Vec3::new(direction.x, direction.y * outward(side), direction.z)
}

/// In radians forward of straight down.
fn swing(direction: Vec3) -> f32 {
    libm::atan2f(direction.x, -direction.z)
}

/// Which points of both lines are the toe, the joints and the hip: where they bend, or else where joints usually are.
fn joints(lines: &[Vec<Vec3>; 2], stance: &Stance) -> [usize; SEGMENTS + 1] {
    let last = lines[0].len() - 1;
    let mut along = vec![0.0];
    for index in 0..last {
        along.push(along[index] + lines.iter().map(|line| (line[index + 1] - line[index]).norm() / 2.0).sum::<f32>());
    }
    let length = along[last].max(1e-20);
    let misfit = |from: usize, to: usize| {
        let of_line = |line: &Vec<Vec3>| {
            let chord = unit_or(line[to] - line[from], Vec3::z());
            let strays = line[from..to].iter().map(|point| (point - line[from]).cross(&chord) / (LINE_STRAY * length));
            strays.map(|stray| stray.norm_squared()).sum::<f32>()
        };
        lines.iter().map(of_line).sum::<f32>() / 4.0
    };
    let misfits: Vec<Vec<f32>> =
        (0..last).map(|from| (0..=last).map(|to| if to > from { misfit(from, to) } else { 0.0 }).collect()).collect();
    let cost = |breaks: &[usize; SEGMENTS + 1]| {
        let strays =
            (1..SEGMENTS).map(|joint| (along[breaks[joint]] / length - stance.joints[joint - 1]) / JOINT_STRAY);
        strays.map(|stray| stray * stray).sum::<f32>()
            + breaks.windows(2).map(|ends| misfits[ends[0]][ends[1]]).sum::<f32>()
    };
    let choices = (3..last).flat_map(|c| (2..c).flat_map(move |b| (1..b).map(move |a| [0, a, b, c, last])));
    min_by_key(choices, cost).unwrap_or([0, 1, 2, 3, last])
}
