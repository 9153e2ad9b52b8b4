//! What is measured of a branch, or of several, to judge whether it plays a part. `weights` says what each is worth.
//!
//! Lengths are in spans. Sizes are logarithms, since it is their ratios that tell.

use super::branches::{Branches, Ring};
use crate::lists::smallest;
use crate::math::{Vec3, ramp, unit_or};

pub type Cues = Vec<(&'static str, f32)>;

/// Keeps the logarithm of next to nothing from counting for much.
const FLOOR: f32 = 0.01;
/// In spans: how far from the nose ears and horns end, and the rise from which a tip counts in full.
const HEAD_REACH: f32 = 0.7;
const CLEAR_RISE: f32 = 0.08;

/// In spans: the least length of a leg, and the heights between which a tip leaves the ground.
const SHORTEST_LEG: f32 = 0.1;
const OFF_GROUND: (f32, f32) = (0.05, 0.35);
/// The share of the way from a toe to the crotch that is surely leg.
const FREE_LEG: f32 = 0.8;

fn size(length: f32) -> f32 {
    libm::logf(length.max(0.0) + FLOOR)
}

/// Two branches that may be a left and a right leg.
#[derive(Clone, Copy)]
pub struct Pair {
    pub branches: [usize; 2],
    /// From either tip to where they meet.
    pub length: f32,
    pub crotch: Vec3,
    /// From the first to the second.
    pub across: Vec3,
    /// For each, from its tip to its top.
    rises: [Vec3; 2],
    paws: Vec3,
    toes: Vec3,
    /// Low down, halfway and high up.
    girths: [f32; 3],
}

impl Pair {
    pub fn new(all: &Branches, branches: [usize; 2]) -> Self {
        let length = all.apart(branches[0], branches[1]) / 2.0;
        let rings = |share: f32| branches.map(|branch| all.each[branch].ring(share * length));
        let middle = |[a, b]: [Ring; 2]| a.centre.lerp(&b.centre, 0.5);
        let tips = branches.map(|branch| all.tip(branch));
        let paws = tips[0].lerp(&tips[1], 0.5);
        let tops = rings(0.75);
        Self {
            branches,
            length,
            crotch: middle(rings(1.0)),
            across: unit_or(tops[1].centre - tops[0].centre, Vec3::zeros()),
            rises: [0, 1].map(|side| unit_or(tops[side].centre - tips[side], Vec3::zeros())),
            paws,
            toes: unit_or(paws - middle(rings(0.35)), Vec3::zeros()),
            girths: [0.2, 0.5, 0.8].map(|share| rings(share).iter().map(|ring| size(ring.radius) / 2.0).sum()),
        }
    }

    pub fn is_long_enough(&self) -> bool {
        self.length > SHORTEST_LEG
    }

    /// Whether a branch ends on one of the two legs.
    pub fn holds(&self, all: &Branches, branch: usize) -> bool {
        self.branches.iter().any(|&own| all.apart(own, branch) < FREE_LEG * self.length)
    }

    /// On how many of the two legs `other` has a tip.
    pub fn overlap(&self, all: &Branches, other: &Self) -> usize {
        let is_taken = |&own: &usize| other.branches.iter().any(|&tip| all.apart(own, tip) < FREE_LEG * self.length);
        self.branches.into_iter().filter(is_taken).count()
    }

    fn rise(&self) -> Vec3 {
        (self.rises[0] + self.rises[1]) / 2.0
    }
}

/// The shape, taken to stand one way up.
pub struct View<'a> {
    pub all: &'a Branches,
    pub up: Vec3,
    floor: f32,
}

impl<'a> View<'a> {
    pub fn new(all: &'a Branches, up: Vec3) -> Self {
        Self { all, up, floor: smallest(all.graph.points.iter().map(|point| point.dot(&up))) }
    }

    fn height(&self, place: Vec3) -> f32 {
        (place.dot(&self.up) - self.floor) / self.all.span
    }

    fn level(&self, offset: Vec3) -> Vec3 {
        unit_or(offset - self.up * offset.dot(&self.up), Vec3::zeros())
    }

    /// How many other tips there are within `reach` of a branch's.
    fn company(&self, branch: usize, reach: f32) -> f32 {
        let all = self.all;
        let weight = |other: usize| {
            ramp(all.apart(branch, other), 1.2 * reach, 0.8 * reach) * ramp(all.each[other].rise, 0.0, CLEAR_RISE)
        };
        (0..all.each.len()).filter(|&other| other != branch).map(weight).sum::<f32>().sqrt()
    }

    /// The most that any branch besides these `pairs` looks like one more leg.
    fn stray_leg(&self, pairs: &[&Pair]) -> f32 {
        let all = self.all;
        let others = (0..all.each.len()).filter(|&branch| !pairs.iter().any(|pair| pair.holds(all, branch)));
        let likeness =
            |branch: usize| all.each[branch].rise * ramp(self.height(all.tip(branch)), OFF_GROUND.1, OFF_GROUND.0);
        others.map(likeness).fold(0.0, f32::max).sqrt()
    }

    pub fn nose(&self, nose: usize) -> Cues {
        let (all, branch) = (self.all, &self.all.each[nose]);
        let [muzzle, face, head, neck] = [0.08, 0.18, 0.33, 0.55].map(|along| branch.ring(along));
        let others = (0..all.each.len()).filter(|&other| all.apart(nose, other) > 0.25);
        let twin = smallest(others.map(|other| branch.unlikeness(&all.each[other])).chain([1.0]));
        let points = unit_or(all.tip(nose) - face.centre, Vec3::zeros());
        vec![
            ("muzzle_girth", size(muzzle.radius)),
            ("face_girth", size(face.radius)),
            ("head_girth", size(head.radius)),
            ("neck_girth", size(neck.radius)),
            ("head_area", head.area.sqrt()),
            ("face_detail", face.detail.sqrt()),
            ("head_detail", size(head.detail) - size(head.area)),
            ("neck_detail", size(neck.detail) - size(neck.area)),
            ("roundness", face.roundness),
            ("nearest_twin", size(twin)),
            ("company", self.company(nose, HEAD_REACH)),
            ("rise", size(branch.rise)),
            ("remoteness", branch.remoteness),
            ("height", size(self.height(all.tip(nose)))),
            ("above_centre", (head.centre - all.centre).dot(&self.up) / all.span),
            ("points_up", points.dot(&self.up)),
            ("points_out", points.dot(&self.level(head.centre - all.centre))),
        ]
    }

    pub fn pair(&self, pair: &Pair) -> Cues {
        let (all, length) = (self.all, pair.length);
        let [a, b] = pair.branches.map(|branch| &all.each[branch]);
        let both = |share: f32, of: fn(Ring) -> f32| (of(a.ring(share * length)) + of(b.ring(share * length))) / 2.0;
        let girth_gap = |share: f32| (size(a.ring(share * length).radius) - size(b.ring(share * length).radius)).abs();
        let heights = pair.branches.map(|branch| self.height(all.tip(branch)));
        let gap = (all.tip(pair.branches[0]) - all.tip(pair.branches[1])).norm() / all.span;
        let from_centre = (pair.crotch - all.centre) / all.span;
        vec![
            ("unlikeness", size(a.unlikeness(b))),
            ("girth_gap", ([0.2, 0.4, 0.6].map(girth_gap).iter().sum::<f32>() / 3.0).sqrt()),
            ("length", size(length)),
            ("low_girth", pair.girths[0]),
            ("middle_girth", pair.girths[1]),
            ("taper", pair.girths[2] - pair.girths[0]),
            ("girth_beyond", size(both(1.3, |ring| ring.radius))),
            ("area", size(both(0.8, |ring| ring.area))),
            ("detail", both(0.6, |ring| size(ring.detail) - size(ring.area))),
            ("roundness", both(0.5, |ring| ring.roundness)),
            ("least_rise", size(a.rise.min(b.rise))),
            ("company", pair.branches.iter().map(|&branch| self.company(branch, length)).sum()),
            ("tip_gap", gap / (length + FLOOR)),
            ("parallel", pair.rises[0].dot(&pair.rises[1])),
            ("from_centre", from_centre.norm()),
            ("above_centre", from_centre.dot(&self.up)),
            ("lower_paw", size(heights[0].min(heights[1]))),
            ("higher_paw", size(heights[0].max(heights[1]))),
            ("upright", pair.rise().dot(&self.up)),
            ("tilt", pair.across.dot(&self.up).abs()),
            ("stray_leg", self.stray_leg(&[pair])),
        ]
    }

    /// Where a pair of legs lies, seen from the nose.
    pub fn placing(&self, nose: usize, pair: &Pair) -> Cues {
        let all = self.all;
        let [a, b] = pair.branches.map(|branch| all.apart(nose, branch));
        let station = (a + b) / 2.0 - pair.length;
        let head = all.each[nose].ring(0.3).centre;
        let ahead = self.level(head - pair.crotch);
        vec![
            ("skew", size((a - b).abs())),
            ("station", station),
            ("area_ahead", all.each[nose].ring(station).area),
            ("detail_ahead", all.each[nose].ring(0.8 * station).detail),
            ("toes_ahead", pair.toes.dot(&ahead)),
            ("centre_ahead", (all.centre - pair.crotch).dot(&ahead) / all.span),
            ("nose_ahead", self.level(all.tip(nose) - head).dot(&ahead)),
            ("head_above", (head - pair.crotch).dot(&self.up) / all.span),
            ("head_aside", (head - pair.crotch).dot(&pair.across).abs() / all.span),
        ]
    }

    /// How well two pairs carry one trunk.
    pub fn trunk(&self, fore: &Pair, hind: &Pair) -> Cues {
        let all = self.all;
        let [[a, b], [c, d]] = fore.branches.map(|front| hind.branches.map(|rear| all.apart(front, rear)));
        let spine = fore.crotch - hind.crotch;
        let along = unit_or(spine, Vec3::zeros());
        let off_centre = (all.centre - fore.crotch.lerp(&hind.crotch, 0.5)) / all.span;
        vec![
            ("skew", size((a - d).abs() + (b - c).abs())),
            ("length", (a + b + c + d) / 4.0 - fore.length - hind.length),
            ("nearest_paws", size(smallest([a, b, c, d]))),
            ("chord", size(spine.norm() / all.span)),
            ("longer_fore", size(fore.length) - size(hind.length)),
            ("thicker_paw", fore.girths[0] - hind.girths[0]),
            ("thicker_shin", fore.girths[1] - hind.girths[1]),
            ("thicker_thigh", fore.girths[2] - hind.girths[2]),
            ("same_side", fore.rise().dot(&hind.rise())),
            ("parallel", fore.across.dot(&hind.across).abs()),
            ("askew", fore.across.dot(&along).abs() + hind.across.dot(&along).abs()),
            ("centre_ahead", off_centre.dot(&along)),
            ("centre_aside", off_centre.cross(&along).norm()),
            ("slope", along.dot(&self.up)),
            ("stray_leg", self.stray_leg(&[fore, hind])),
            ("paw_step", size((fore.paws - hind.paws).dot(&self.up).abs() / all.span)),
        ]
    }
}
