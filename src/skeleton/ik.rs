//! Bends a chain of three segments so that its end reaches a point.

use nalgebra::Unit;

use super::carry;
use crate::math::{Quat, Rigid, Vec2, Vec3, about, least_turn, ramp, unit_or};

/// A straight chain does not know which way to bend, so it is taken to jut by this share of its length at least.
const LEAST_JUT: f32 = 0.05;
/// In radians: the second hinge gives not at all, and fully, when it is bent so far from the line to the root.
const WRONG_WAY: (f32, f32) = (-0.3, 0.1);
/// How far the hinges are tried, in radians of `give`.
const OPENINGS: [f32; 6] = [-0.1, -0.22, -0.36, -0.52, -0.72, -1.0];
const CLOSINGS: [f32; 6] = [0.3, 0.6, 0.95, 1.3, 1.7, 2.2];
const ROOM_USED: f32 = 0.96;
const SEARCH_STEPS: usize = 6;

/// Angles are radians. A bend is 0 when straight, and grows as the hinge closes.
#[derive(Debug, Clone, Copy)]
pub struct Hinge {
    /// +1 if closing turns the next segment the positive way about the chain's axis, else -1.
    pub side: f32,
    /// Its share of the bending that a target asks for. With 0 it is locked.
    pub give: f32,
    /// Bend that is added first. Reaching far may take it back.
    pub fold: f32,
    /// It opens and closes no farther, unless it already is.
    pub straightest: f32,
    pub tightest: f32,
}

pub struct Chain {
    /// The root, both hinges and the end.
    points: [Vec3; 4],
    axis: Unit<Vec3>,
    hinges: [Hinge; 2],
    /// The segments seen along the axis, and how far the end lies along it from the root.
    flat: [Vec2; 3],
    aside: f32,
    bends: [f32; 2],
    /// Its length as it is.
    easy: f32,
}

fn turned(vector: Vec2, angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincosf(angle);
    Vec2::new(vector.x * cosine - vector.y * sine, vector.x * sine + vector.y * cosine)
}

impl Chain {
    /// The hinges turn about `axis`, once that is made square to the line from the root to the end.
    pub fn new(mut points: [Vec3; 4], axis: Vec3, mut hinges: [Hinge; 2]) -> Self {
        let span = points[3] - points[0];
        let along = unit_or(span, -Vec3::z());
        let across = unit_or(axis.cross(&along), Vec3::x());
        let lead = usize::from(hinges[0].give == 0.0);
        let outward = -across * hinges[lead].side;
        points[lead + 1] += outward * (LEAST_JUT * span.norm() - (points[lead + 1] - points[0]).dot(&outward)).max(0.0);
        let axis = Unit::new_normalize(along.cross(&across));
        let flat =
            [0, 1, 2].map(|i| points[i + 1] - points[i]).map(|bone| Vec2::new(bone.dot(&along), bone.dot(&across)));
        let bend =
            |i: usize, above: Vec2| hinges[i].side * libm::atan2f(above.perp(&flat[i + 1]), above.dot(&flat[i + 1]));
        let bends = [0, 1].map(|i| bend(i, flat[i]));
        // Closing a hinge that juts the wrong way would lengthen the chain, and then snap it through.
        hinges[1].give *= ramp(bend(1, flat[0] + flat[1]) + hinges[1].fold, WRONG_WAY.0, WRONG_WAY.1).max(lead as f32);
        let chain = Self { points, axis, hinges, flat, aside: span.dot(&axis), bends, easy: 0.0 };
        Self { easy: chain.length(0.0), ..chain }
    }

    /// The closing among `amounts` up to which the length keeps changing one way, and by how much it has then changed.
    fn limit(&self, amounts: &[f32]) -> (f32, f32) {
        let changes = amounts.iter().map(|&amount| (amount, (self.easy - self.length(amount)) * amount.signum()));
        let mut farthest = (0.0, 0.0);
        for next in changes {
            if next.1 <= farthest.1 {
                break;
            }
            farthest = next;
        }
        farthest
    }

    /// Each hinge's turn when they close by `amount`.
    fn turns(&self, amount: f32) -> [f32; 2] {
        [0, 1].map(|i| {
            let (Hinge { side, give, fold, straightest, tightest }, now) = (self.hinges[i], self.bends[i]);
            side * ((now + fold + give * amount).clamp(straightest.min(now), tightest.max(now)) - now)
        })
    }

    fn length(&self, amount: f32) -> f32 {
        let [first, second] = self.turns(amount);
        (self.flat[0] + turned(self.flat[1], first) + turned(self.flat[2], first + second)).push(self.aside).norm()
    }

    /// Its length as it is, and the most that opening adds.
    pub fn reach(&self) -> (f32, f32) {
        (self.easy, ROOM_USED * self.limit(&OPENINGS).1)
    }

    /// How each segment must move for the end to be at `target`. Where the hinges cannot do it all, the root moves
    /// too. It also takes `draw`, from 0 to 1, of any shortening.
    pub fn solve(&self, target: Vec3, draw: f32) -> [Rigid; 3] {
        let [root, first, second, end] = self.points;
        let shortening = self.easy - (target - root).norm();
        let (amount, room) = self.limit(if shortening < 0.0 { &OPENINGS } else { &CLOSINGS });
        // A hinge snaps at either end of its range, so the last of the room is given ever more slowly.
        let asked = if shortening < 0.0 { shortening } else { (1.0 - draw) * shortening };
        let wanted = self.easy - ROOM_USED * room * libm::tanhf(asked / (ROOM_USED * room).max(1e-9));
        let (mut open, mut closed) = (amount.min(0.0), amount.max(0.0));
        let mut ends = [self.length(open), self.length(closed)];
        for _ in 0..SEARCH_STEPS {
            let middle = (open + closed) / 2.0;
            match self.length(middle) {
                length if length >= wanted => (open, ends[0]) = (middle, length),
                length => (closed, ends[1]) = (middle, length),
            }
        }
        let turns =
            self.turns(open + (closed - open) * ((ends[0] - wanted) / (ends[0] - ends[1]).max(1e-12)).clamp(0.0, 1.0));
        let middle = about(first, Quat::from_axis_angle(&self.axis, turns[0]));
        let last = middle * about(second, Quat::from_axis_angle(&self.axis, turns[1]));
        let bent = carry(&last, end);
        let mut aim = about(root, least_turn(bent - root, target - root));
        aim.translation.vector += target - carry(&aim, bent);
        [aim, aim * middle, aim * last]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ELBOW: Hinge = Hinge { side: -1.0, give: 1.0, fold: 0.0, straightest: 0.1, tightest: 2.4 };
    const WRIST: Hinge = Hinge { side: 1.0, give: 0.0, fold: 0.0, straightest: 0.0, tightest: 2.4 };
    const LEG: [Vec3; 4] =
        [Vec3::new(6.0, 3.0, 50.0), Vec3::new(0.0, 3.0, 36.0), Vec3::new(0.0, 4.0, 18.0), Vec3::new(0.0, 4.0, 4.0)];

    fn solved(points: [Vec3; 4], wrist: Hinge, target: Vec3) -> [Vec3; 4] {
        let moves = Chain::new(points, Vec3::y(), [ELBOW, wrist]).solve(target, 0.0);
        [0, 1, 2, 3].map(|i| carry(&moves[i.min(2)], points[i]))
    }

    #[test]
    fn it_rests_unmoved_and_always_reaches() {
        assert!(solved(LEG, WRIST, LEG[3]).iter().zip(LEG).all(|(now, rest)| (now - rest).norm() < 0.01));
        for target in [Vec3::new(20.0, 6.0, 12.0), Vec3::new(-40.0, 0.0, -10.0), Vec3::new(5.0, 3.0, 48.0)] {
            assert!((solved(LEG, WRIST, target)[3] - target).norm() < 1e-3, "{target:?}");
        }
    }

    #[test]
    fn a_locked_hinge_stays_straight_and_a_loose_one_folds_its_own_way() {
        let raised = Vec3::new(0.0, 4.0, 14.0);
        let [root, elbow, wrist, end] = solved(LEG, WRIST, raised);
        assert!((root - LEG[0]).norm() < 1.0 && elbow.x < -5.0, "{root:?} {elbow:?}");
        assert!((elbow - wrist).angle(&(wrist - end)) < 0.08);
        assert!(solved(LEG, Hinge { give: 2.0, fold: 0.4, ..WRIST }, raised)[2].x > 4.0);
    }

    #[test]
    fn a_straight_chain_bends_the_right_way() {
        let straight = [50.0, 36.0, 18.0, 4.0].map(|z| Vec3::z() * z);
        assert!(solved(straight, WRIST, Vec3::z() * 10.0)[1].x < -5.0);
    }
}
