//! How sure a labelling is: by how much it beats the best that would make another animal of the shape.

use super::branches::Branches;
use super::cues::Pair;
use super::label::{Labelling, Legs};

/// A labelling that wins by less is under five times as likely as its rival.
const CLEAR_MARGIN: f32 = 1.6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Doubt {
    /// The head may be at the other end.
    Heading,
    /// It may have this many legs instead.
    LegCount(usize),
    /// Something else may be one of its legs.
    WhichLegs,
}

/// `ranked` has the likeliest first.
pub fn find(all: &Branches, ranked: &[Labelling]) -> Option<Doubt> {
    let (best, rivals) = contenders(ranked).split_first()?;
    rivals.iter().find_map(|rival| difference(all, best, rival))
}

/// The best, and those that it does not clearly beat.
pub fn contenders(ranked: &[Labelling]) -> &[Labelling] {
    &ranked[..ranked.partition_point(|rival| rival.cost < ranked[0].cost + CLEAR_MARGIN)]
}

fn difference(all: &Branches, best: &Labelling, rival: &Labelling) -> Option<Doubt> {
    let [own, other] = [best, rival].map(|labelling| all.tip(labelling.nose) - all.centre);
    let is_same = |a: [usize; 2], b: [usize; 2]| Pair::new(all, a).overlap(all, &Pair::new(all, b)) == 2;
    match (best.legs, rival.legs) {
        _ if own.dot(&other) < 0.0 => Some(Doubt::Heading),
        (Legs::Four { fore, hind }, Legs::Four { fore: other_fore, hind: other_hind }) => {
            (!is_same(fore, other_fore) || !is_same(hind, other_hind)).then_some(Doubt::WhichLegs)
        }
        (Legs::Two(own), Legs::Two(other)) => (!is_same(own, other)).then_some(Doubt::WhichLegs),
        (Legs::None, Legs::None) => None,
        (_, legs) => Some(Doubt::LegCount(legs.branches().len())),
    }
}
