//! The young of any kind: the words for them, and their size.

use super::table::TABLE;
use super::{Foot, Species};
use crate::units::round_to;

/// These mean the young of any animal, before its name or after it.
const GENERAL: &[&str] = &[
    "baby",
    "babies",
    "young",
    "juvenile",
    "newborn",
    "infant",
    "hatchling",
    "bebe",
    "junges",
    "cria",
    "cachorro",
    "cucciolo",
];
/// People mix these up, as in "wolf cub" and "fox puppy", so they may follow any name.
const BORROWED: &[&str] =
    &["cub", "pup", "puppy", "kitten", "calf", "foal", "fawn", "chick", "piglet", "lamb", "welpe"];
/// These count only for the kinds whose young they name. A "horse kit" is a set of parts.
const PARTICULAR: &[&str] = &["kit", "kid", "joey", "leveret", "duckling", "gosling", "cygnet"];

pub fn words() -> impl Iterator<Item = &'static str> {
    GENERAL.iter().chain(BORROWED).chain(PARTICULAR).copied()
}

pub fn is_word(word: &str) -> bool {
    words().any(|known| is_form_of(word, known))
}

/// Whether `word` makes `kind` young when it stands before its name. A "fawn pug" is a colour of pug.
pub fn can_precede(word: &str, kind: usize) -> bool {
    GENERAL.contains(&word) || TABLE.kinds[kind].young_word.is_some_and(|own| is_form_of(word, own))
}

/// Whether `word` makes `kind` young when it stands after its name.
pub fn can_follow(word: &str, kind: usize) -> bool {
    can_precede(word, kind) || BORROWED.iter().any(|known| is_form_of(word, known))
}

fn is_form_of(word: &str, singular: &str) -> bool {
    matches!(word.strip_prefix(singular), Some("" | "s"))
        || matches!((word, singular), ("puppies", "puppy") | ("calves", "calf"))
}

/// Where a name leads in the table.
pub struct Entry {
    pub kind: usize,
    /// Whether a word for young had to be taken off. The young that `of` makes up have no row of their own.
    pub has_young_word: bool,
}

impl Entry {
    pub fn of(name: &str) -> Option<Self> {
        let letters = super::words::split(name).concat();
        let whole = TABLE.name(&letters);
        let without = |word: &str| TABLE.name(letters.strip_suffix(word).or(letters.strip_prefix(word))?);
        let known = whole.or_else(|| words().find_map(without))?;
        Some(Self { kind: known.kind, has_young_word: whole.is_none() })
    }

    pub fn is_young(&self) -> bool {
        self.has_young_word || TABLE.kinds[self.kind].is_young
    }
}

impl Species {
    pub fn is_young(&self) -> bool {
        Entry::of(&self.name).is_some_and(|entry| entry.is_young())
    }

    pub fn as_young(&self) -> Species {
        Entry::of(&self.name).map_or_else(|| self.clone(), |entry| of(entry.kind))
    }

    /// The names of the table's rows that it is a sort of, the nearest first.
    pub fn lineage(&self) -> impl Iterator<Item = &'static str> {
        let own = Entry::of(&self.name).map(|entry| entry.kind);
        let kinds = std::iter::successors(own, |&kind| TABLE.kinds[kind].parent);
        kinds.map(|kind| TABLE.kinds[kind].species.name.as_str())
    }
}

/// The young of `kind`: its row if the table has one, or else the adult scaled down.
pub fn of(kind: usize) -> Species {
    let adult = &TABLE.kinds[kind];
    if adult.is_young {
        return adult.species.clone();
    }
    if let Some(listed) = TABLE.kinds.iter().find(|other| other.is_young && other.parent == Some(kind)) {
        return listed.species.clone();
    }
    let grown = &adult.species;
    // Hoofed young are born long in the leg. The range runs from a few weeks old to half grown.
    let [least, usual, greatest] = if grown.foot == Foot::Hoof { [0.4, 0.55, 0.7] } else { [0.3, 0.45, 0.65] };
    let name = match adult.young_word {
        Some(word) => format!("{} {word}", grown.name),
        None => format!("baby {}", grown.name),
    };
    Species {
        name,
        height_cm: round_to(grown.height_cm * usual, 1),
        range_cm: [round_to(grown.range_cm[0] * least, 1), round_to(grown.range_cm[1] * greatest, 1)],
        flies: false,
        ..*grown
    }
}
