//! Which species are of one family, as a stag, a hind and a fawn are.

use super::table::TABLE;
use super::young::Entry;

#[derive(Clone, Copy)]
pub struct Pedigree {
    /// The row of its grown form.
    adult: usize,
    pub is_young: bool,
}

impl Pedigree {
    /// `name` is a `Species`' own.
    pub fn of(name: &str) -> Option<Self> {
        let entry = Entry::of(name)?;
        let kind = &TABLE.kinds[entry.kind];
        Some(Self { adult: kind.parent.filter(|_| kind.is_young).unwrap_or(entry.kind), is_young: entry.is_young() })
    }

    /// Whether, once grown, one of the two is a sort of the other.
    pub fn is_kin_of(self, other: Self) -> bool {
        TABLE.are_kin(self.adult, other.adult)
    }
}
