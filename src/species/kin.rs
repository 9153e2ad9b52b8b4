//! Which species are of one family, as a stag, a hind and a fawn are.

use super::table::TABLE;
use super::{words, young};

#[derive(Clone, Copy)]
pub struct Pedigree {
    /// The row of its grown form.
    adult: usize,
    pub is_young: bool,
}

impl Pedigree {
    /// `name` is a `Species`' own.
    pub fn of(name: &str) -> Option<Self> {
        let key = words::split(name).concat();
        if let Some(known) = TABLE.name(&key) {
            let kind = &TABLE.kinds[known.kind];
            return Some(Self {
                adult: kind.parent.filter(|_| kind.is_young).unwrap_or(known.kind),
                is_young: kind.is_young,
            });
        }
        let adult = young::words().find_map(|word| TABLE.name(key.strip_suffix(word).or(key.strip_prefix(word))?))?;
        Some(Self { adult: adult.kind, is_young: true })
    }

    /// Whether, once grown, one of the two is a sort of the other.
    pub fn is_kin_of(self, other: Self) -> bool {
        TABLE.are_kin(self.adult, other.adult)
    }
}
