//! Says which branches are the nose and the legs, by one score over the labellings that each body plan allows.
//!
//! A cost is the negative logarithm of a likelihood, so a labelling that costs 2 more is seven times less likely.

use super::branches::Branches;
use super::cues::{Cues, Pair, View};
use super::graph::coarsen;
use super::mirror::Symmetry;
use super::weights::{Part, WEIGHTS, Weights};
use crate::math::{Vec3, unit_or};
use crate::mesh::surface::Surface;

/// So many of the likeliest noses, and of pairs for each part, are tried together.
const SHORTLIST: usize = 7;
/// Toes and tines give many ways to name one pair of limbs. No more than so many are shortlisted.
const MOST_ALIKE: usize = 2;

/// As `Labelling::likeness`. The fitted statues are nearly all above the first. Under the second, the labelling is more
/// often wrong than right. Under the third, its legs are only bumps.
pub const CONVINCING: f32 = 0.75;
pub const PLAUSIBLE: f32 = 0.55;
pub const FANCIFUL: f32 = 0.35;
/// What the shape of a typical animal costs, with four legs, two and none.
const TYPICAL: [f32; 3] = [-32.0, -19.0, -12.0];
/// A head may be turned or raised, so one that faces within 66 degrees of a way faces it wholly.
const FACING: f32 = 2.5;

/// Indices into `Branches::each`. Within a pair, left is not yet told from right.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Legs {
    Four { fore: [usize; 2], hind: [usize; 2] },
    Two([usize; 2]),
    None,
}

#[derive(Debug, Clone, Copy)]
pub struct Labelling {
    pub nose: usize,
    pub legs: Legs,
    /// The one of `Evidence::ups` under which it was scored.
    pub up: Vec3,
    pub cost: f32,
    /// By its shape alone: about 1 for a typical animal of its plan, and 0 or less for what is no animal.
    pub likeness: f32,
}

/// What is known beyond the shape, as costs.
#[derive(Clone, Default)]
pub struct Evidence {
    pub ups: Vec<(Vec3, f32)>,
    /// Facing this way lowers the cost by its length, and facing away raises it as much.
    pub forward: Vec3,
    /// Of having four legs, two or none.
    pub four_legs: f32,
    pub two_legs: f32,
    pub no_legs: f32,
    /// Where the whole shape is its own mirror image.
    pub symmetry: Option<Symmetry>,
    /// For each branch, or empty.
    pub roles: Vec<RoleCosts>,
}

#[derive(Clone, Copy, Default)]
pub struct RoleCosts {
    pub nose: f32,
    pub foreleg: f32,
    pub hind_leg: f32,
}

impl Legs {
    pub fn branches(self) -> Vec<usize> {
        match self {
            Self::Four { fore, hind } => [fore, hind].concat(),
            Self::Two(pair) => pair.into(),
            Self::None => Vec::new(),
        }
    }
}

impl Labelling {
    /// Everything that its cost is the sum of, besides the evidence.
    #[cfg(test)]
    pub fn parts(&self, all: &Branches) -> Vec<(Part, Cues)> {
        let view = View::new(all, self.up);
        let mut parts = vec![(Part::Nose, view.nose(self.nose))];
        let mut add = |part: Part, placing: Part, pair: &Pair| {
            parts.extend([(part, view.pair(pair)), (placing, view.placing(self.nose, pair))]);
        };
        match self.legs {
            Legs::Four { fore, hind } => {
                let [fore, hind] = [fore, hind].map(|pair| Pair::new(all, pair));
                add(Part::Forelegs, Part::ForelegsPlacing, &fore);
                add(Part::HindLegs, Part::HindLegsPlacing, &hind);
                parts.push((Part::Trunk, view.trunk(&fore, &hind)));
            }
            Legs::Two(pair) => add(Part::TwoLegs, Part::TwoLegsPlacing, &Pair::new(all, pair)),
            Legs::None => {}
        }
        parts
    }
}

/// Every labelling worth a look, the likeliest first. There is always one.
pub fn rank(all: &Branches, evidence: &Evidence, weights: &Weights) -> Vec<Labelling> {
    let twos = (0..all.each.len()).flat_map(|second| (0..second).map(move |first| [first, second]));
    let pairs: Vec<Pair> = twos.map(|branches| Pair::new(all, branches)).filter(Pair::is_long_enough).collect();
    let mut ranked = Vec::new();
    for &(up, cost) in &evidence.ups {
        Search { view: View::new(all, up), evidence, weights }.run(&pairs, cost, &mut ranked);
    }
    if ranked.is_empty() {
        // A shape with no extent has no measurable cues.
        ranked.push(Labelling { nose: 0, legs: Legs::None, up: evidence.ups[0].0, cost: 0.0, likeness: 0.0 });
    }
    ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    ranked
}

struct Search<'a> {
    view: View<'a>,
    evidence: &'a Evidence,
    weights: &'a Weights,
}

/// A pair on the shortlist for a part.
struct Placed<'a> {
    pair: &'a Pair,
    /// With each nose on the shortlist.
    costs: Vec<f32>,
    /// How much of each is from evidence.
    known: f32,
}

impl Search<'_> {
    fn run(&self, pairs: &[Pair], up_cost: f32, ranked: &mut Vec<Labelling>) {
        let Self { view, evidence, weights } = self;
        let all = view.all;
        let noses = shortlist((0..all.each.len()).map(|nose| (nose, self.nose_cost(nose))), |_, _| false);
        let cues: Vec<Cues> = pairs.iter().map(|pair| view.pair(pair)).collect();
        let [fores, hinds, twos] = [
            (Part::Forelegs, Part::ForelegsPlacing),
            (Part::HindLegs, Part::HindLegsPlacing),
            (Part::TwoLegs, Part::TwoLegsPlacing),
        ]
        .map(|(part, placing)| {
            let costs = pairs
                .iter()
                .zip(&cues)
                .map(|(pair, cues)| (pair, weights.cost(part, cues) + self.known_cost(part, pair)));
            shortlist(costs, |a, b| a.overlap(all, b) == 2)
                .into_iter()
                .map(|pair| self.place([part, placing], pair, &noses))
                .collect::<Vec<_>>()
        });
        let mut add = |legs: Legs, placed: &[&Placed], trunk: f32| {
            let (plan, typical, spine) = match placed {
                [fore, hind] => (evidence.four_legs, TYPICAL[0], fore.pair.crotch - hind.pair.crotch),
                [_] => (evidence.two_legs, TYPICAL[1], Vec3::zeros()),
                _ => (evidence.no_legs, TYPICAL[2], Vec3::zeros()),
            };
            for (index, &(nose, nose_cost)) in noses.iter().enumerate() {
                let parts = trunk + nose_cost + placed.iter().map(|pair| pair.costs[index]).sum::<f32>();
                let known = self.known_nose_cost(nose) + placed.iter().map(|pair| pair.known).sum::<f32>();
                let cost = up_cost + plan + parts + self.facing_cost(nose, spine);
                if cost.is_finite() {
                    ranked.push(Labelling { nose, legs, up: view.up, cost, likeness: (parts - known) / typical });
                }
            }
        };
        add(Legs::None, &[], 0.0);
        for two in &twos {
            add(Legs::Two(two.pair.branches), &[two], 0.0);
        }
        for (fore, hind) in fores.iter().flat_map(|fore| hinds.iter().map(move |hind| (fore, hind))) {
            if fore.pair.overlap(all, hind.pair) + hind.pair.overlap(all, fore.pair) == 0 {
                let trunk = weights.cost(Part::Trunk, &view.trunk(fore.pair, hind.pair));
                let legs = Legs::Four { fore: fore.pair.branches, hind: hind.pair.branches };
                add(legs, &[fore, hind], trunk);
            }
        }
    }

    fn role(&self, branch: usize) -> RoleCosts {
        self.evidence.roles.get(branch).copied().unwrap_or_default()
    }

    fn nose_cost(&self, nose: usize) -> f32 {
        self.weights.cost(Part::Nose, &self.view.nose(nose)) + self.known_nose_cost(nose)
    }

    fn known_nose_cost(&self, nose: usize) -> f32 {
        let all = self.view.all;
        self.role(nose).nose
            + self.evidence.symmetry.map_or(0.0, |symmetry| symmetry.cost_of_central(all.tip(nose), all.span))
    }

    /// `spine` runs from the hind legs to the forelegs, if there are any.
    fn facing_cost(&self, nose: usize, spine: Vec3) -> f32 {
        let (all, forward) = (self.view.all, self.evidence.forward);
        let facing = unit_or(all.tip(nose) - all.centre, Vec3::zeros()) + unit_or(spine, Vec3::zeros());
        -(FACING * facing.dot(&forward)).clamp(-forward.norm(), forward.norm())
    }

    /// What the evidence says of a pair playing that part.
    fn known_cost(&self, part: Part, pair: &Pair) -> f32 {
        let roles = pair.branches.iter().map(|&branch| self.role(branch));
        let named: f32 = roles.map(|role| if part == Part::Forelegs { role.foreleg } else { role.hind_leg }).sum();
        let (all, symmetry) = (self.view.all, self.evidence.symmetry);
        named
            + symmetry
                .map_or(0.0, |symmetry| symmetry.cost_of_twins(pair.branches.map(|branch| all.tip(branch)), all.span))
    }

    fn place<'p>(
        &self,
        [part, placing]: [Part; 2],
        (pair, cost): (&'p Pair, f32),
        noses: &[(usize, f32)],
    ) -> Placed<'p> {
        let with_nose = |&(nose, _): &(usize, f32)| match pair.holds(self.view.all, nose) {
            true => f32::INFINITY,
            false => cost + self.weights.cost(placing, &self.view.placing(nose, pair)),
        };
        Placed { pair, costs: noses.iter().map(with_nose).collect(), known: self.known_cost(part, pair) }
    }
}

fn shortlist<T>(costs: impl Iterator<Item = (T, f32)>, are_alike: impl Fn(&T, &T) -> bool) -> Vec<(T, f32)> {
    let mut costs: Vec<(T, f32)> = costs.collect();
    costs.sort_by(|a, b| a.1.total_cmp(&b.1));
    let mut chosen: Vec<(T, f32)> = Vec::new();
    for next in costs {
        if chosen.len() < SHORTLIST && chosen.iter().filter(|known| are_alike(&known.0, &next.0)).count() < MOST_ALIKE {
            chosen.push(next);
        }
    }
    chosen
}

/// The six ways up along the source's axes. All but the `usual` one cost `doubt`.
pub fn ups(usual: Vec3, doubt: f32) -> Vec<(Vec3, f32)> {
    let axes = [1.0, -1.0].into_iter().flat_map(|sign| (0..3).map(move |axis| Vec3::ith(axis, sign)));
    [(usual, 0.0)].into_iter().chain(axes.filter(|axis| axis.dot(&usual) < 0.9).map(|axis| (axis, doubt))).collect()
}

/// Whether a shape is clearly that of an animal with four legs, if it stands one of these ways up.
pub fn has_four_legs(surface: &Surface, ups: &[Vec3]) -> bool {
    /// By so much four legs must beat any other plan.
    const CLEARLY: f32 = 5.0;
    let all = Branches::find(coarsen(surface), ups[0]);
    let ups = ups.iter().map(|&up| (up, 0.0)).collect();
    let ranked = rank(&all, &Evidence { ups, four_legs: CLEARLY, ..Evidence::default() }, &WEIGHTS);
    matches!(ranked[0].legs, Legs::Four { .. }) && ranked[0].likeness > PLAUSIBLE
}
