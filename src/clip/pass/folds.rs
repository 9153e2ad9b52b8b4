//! The ways in which an animal with four legs can lie. Each end of it has several, and any two go together.

use crate::body::Legs;
use crate::pipeline::Foot;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Fold {
    /// The front pair, then the rear.
    Folded([Pair; 2]),
    /// These are for legs that are too stout or too simple to fold. The second has the hind legs out behind.
    DrawnUp,
    Splayed,
}

/// How a pair of legs lies.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pair {
    Upright(Crouch),
    Aside(Recline),
}

/// With the legs folded under the body.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Crouch {
    /// In degrees ahead of straight down: each segment, from the top.
    pub swings: [f32; 3],
    /// In radians: the most that the elbow or the stifle closes for that.
    pub tightest: f32,
    /// Folded legs are thicker than the room under the body. With 0 they are pressed into it, and with 1 they hold it
    /// off the ground.
    pub propped: f32,
}

/// With the body rolled to the left, and the legs out to the right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Recline {
    /// In radians.
    pub roll: f32,
    /// In radians from how it would stand upright, each segment's: for the leg underneath, and for the one on top.
    pub pitches: [[f32; 3]; 2],
}

impl Pair {
    pub fn roll(self) -> f32 {
        match self {
            Self::Upright(_) => 0.0,
            Self::Aside(recline) => recline.roll,
        }
    }
}

const fn upright(swings: [f32; 3], tightest: f32, propped: f32) -> Pair {
    Pair::Upright(Crouch { swings, tightest, propped })
}

const fn aside(roll: f32, pitches: [[f32; 3]; 2]) -> Pair {
    Pair::Aside(Recline { roll, pitches })
}

/// A way to lie, and how awkward it looks in a line-up. The more awkward ones ask less of the skin.
type Choice = (Pair, f32);

/// As dogs and cats lie.
const FORELEGS_OUT: [Choice; 5] = [
    (upright([-30.0, 82.0, 88.0], 1.8, 0.0), 0.0),
    (upright([0.0, 82.0, 88.0], 1.3, 0.0), 0.3),
    (aside(0.45, [[-0.4, -1.05, -1.05], [-0.2, -1.0, -1.05]]), 1.1),
    (upright([-5.0, 76.0, 88.0], 1.3, 0.4), 1.5),
    (upright([0.0, 72.0, 88.0], 1.2, 0.8), 4.0),
];
/// On the wrists with the feet tucked under, as cattle and deer lie. Thick legs may have to be stretched out instead.
const KNEELING: [Choice; 6] = [
    (upright([-5.0, 76.0, -88.0], 1.7, 0.0), 0.0),
    (upright([10.0, 70.0, -88.0], 1.2, 0.25), 0.7),
    (upright([45.0, 76.0, -88.0], 1.2, 0.15), 1.0),
    (upright([5.0, 64.0, -88.0], 1.2, 0.6), 2.6),
    (aside(0.45, [[-0.45, -0.9, -0.2], [-0.3, -0.85, 0.1]]), 3.3),
    (upright([15.0, 80.0, 88.0], 1.0, 0.2), 3.1),
];
const HAUNCHES: [Choice; 6] = [
    (upright([70.0, -53.0, 87.0], 1.7, 0.0), 0.0),
    (aside(0.6, [[-0.7, -0.3, -1.0], [-0.75, 0.05, -1.3]]), 0.2),
    (upright([68.0, -53.0, 87.0], 0.9, 0.25), 0.8),
    (aside(0.85, [[-0.55, -0.3, -0.9], [-0.6, -0.15, -1.05]]), 1.0),
    (upright([65.0, -53.0, 87.0], 0.7, 0.6), 1.9),
    (aside(1.2, [[-0.5, -0.2, -0.6]; 2]), 2.8),
];
/// Long flat feet look twisted when they lie on their edges.
const FLAT_FEET_ASIDE: f32 = 1.2;
const ON_ITS_SIDE: Fold = Fold::Folded([aside(1.1, [[-0.15, -0.6, -0.3]; 2]), aside(1.4, [[-0.5, -0.2, -0.6]; 2])]);

/// The most natural first.
pub fn of(legs: &Legs) -> Vec<Fold> {
    let plainest = [Fold::DrawnUp, Fold::Splayed];
    if legs.are_rigid || legs.carry_shell || legs.each.iter().any(|leg| leg.middle.is_none()) {
        return plainest.into();
    }
    let fronts = if legs.foot == Foot::Hoof { &KNEELING[..] } else { &FORELEGS_OUT };
    let is_twisted = |rear: Pair| legs.foot == Foot::Flat && rear.roll() > 0.0;
    let awkwardness = |rear: Choice| rear.1 + if is_twisted(rear.0) { FLAT_FEET_ASIDE } else { 0.0 };
    let both = |front: &Choice| HAUNCHES.map(|rear| (Fold::Folded([front.0, rear.0]), front.1 + awkwardness(rear)));
    let mut folds = Vec::from_iter(fronts.iter().flat_map(both));
    folds.sort_by(|a, b| a.1.total_cmp(&b.1));
    folds.into_iter().map(|fold| fold.0).chain([ON_ITS_SIDE]).chain(plainest).collect()
}
