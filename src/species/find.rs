//! Works out the species from a download's title and names.

use std::ops::Range;

use super::table::TABLE;
use super::{Species, words, young};

/// The title, the file and the folder. Further on come meshes, where a "Bat" or a "calf" is seldom the animal.
const TEXTS_FOR_WEAK_NAMES: usize = 3;
const LONGEST_NAME_IN_WORDS: usize = 4;

/// What follows these is company or scenery, as in "bear with fish".
const ASIDES: &[&str] = &["with", "and", "on", "in", "by", "vs", "for", "from", "avec", "et", "mit", "und", "con"];
/// After another animal's name these give its sex or family, as in "moose cow" and "puma cat".
const LOOSE_NAMES: &[&str] = &[
    "bull", "cow", "hen", "rooster", "stag", "ewe", "boar", "stallion", "cat", "dog", "bear", "deer", "goat", "sheep",
    "horse", "pig", "antelope", "monkey", "lizard", "fish",
];
/// Beside these a calf is part of a leg.
const LIMB_WORDS: &[&str] =
    &["l", "r", "left", "right", "leg", "front", "back", "rear", "hind", "bone", "bip", "thigh"];

/// A name in a text.
struct Mention {
    kind: usize,
    weak: bool,
    words: Range<usize>,
}

/// What one text says the animal is.
#[derive(Clone, Copy)]
struct Reading {
    /// Never a row for young if there is one for the adult, so that "puppy" and then "husky" give a husky puppy.
    kind: usize,
    young: bool,
    weak: bool,
}

/// The species that the texts name. They come best first, and a later one can only make the answer more specific.
pub fn find(evidence: &[&str]) -> Option<Species> {
    let readings = evidence
        .iter()
        .enumerate()
        .filter_map(|(rank, text)| read(text).filter(|reading| !reading.weak || rank < TEXTS_FOR_WEAK_NAMES));
    let best = readings.reduce(|best, later| {
        let narrows = TABLE.is_a(later.kind, best.kind);
        if later.weak {
            best
        } else if narrows {
            Reading { young: best.young || later.young, ..later }
        } else if !best.weak {
            best
        } else if TABLE.is_a(best.kind, later.kind) {
            // "Crane" and then "bird".
            Reading { weak: false, ..best }
        } else {
            later
        }
    })?;
    Some(if best.young { young::of(best.kind) } else { TABLE.kinds[best.kind].species.clone() })
}

fn read(text: &str) -> Option<Reading> {
    let mut words = words::telling(text);
    if words.iter().any(|word| LIMB_WORDS.contains(&word.as_str())) {
        words.retain(|word| word != "calf" && word != "calves");
    }
    let mut clauses = words.split(|word| ASIDES.contains(&word.as_str()));
    // A weak name counts only as the subject: "Seal on a rock", but not "Letter with a seal".
    let first = read_clause(clauses.next()?);
    first.filter(|reading| !reading.weak).or_else(|| clauses.filter_map(read_clause).find(|r| !r.weak)).or(first)
}

fn read_clause(words: &[String]) -> Option<Reading> {
    let mut mentions = mentions(words);
    // In "penguin chick" the chick is no chicken.
    let is_young_word = |mention: &Mention| mention.words.len() == 1 && young::is_word(&words[mention.words.start]);
    let has_age = |mention: &Mention| !is_young_word(mention) && is_called_young(words, mention);
    if mentions.iter().any(has_age) {
        mentions.retain(|mention| !is_young_word(mention));
    }
    let (subject, weak) = match strong_subject(words, &mentions) {
        Some(subject) => (subject, false),
        None => (mentions.first().filter(|first| stands_alone(words, &mentions, first))?, true),
    };
    // Even a weak name can narrow a strong one beside it, as in "boxer dog".
    let kind = mentions.iter().fold(subject.kind, |kind, m| if TABLE.is_a(m.kind, kind) { m.kind } else { kind });
    let young = mentions.iter().any(|m| TABLE.is_a(kind, m.kind) && is_called_young(words, m));
    Some(match TABLE.kinds[kind].parent {
        Some(adult) if TABLE.kinds[kind].is_young => Reading { kind: adult, young: true, weak },
        _ => Reading { kind, young, weak },
    })
}

/// The names among `words`, from left to right, each as long as it can be.
fn mentions(words: &[String]) -> Vec<Mention> {
    let mut found = Vec::new();
    let mut start = 0;
    while start < words.len() {
        let longest = (start + 1..=words.len().min(start + LONGEST_NAME_IN_WORDS)).rev().find_map(|end| {
            let phrase = &words[start..end];
            let name = TABLE.name(&phrase.concat())?;
            // "Rein deer" is a reindeer, but "go at" is no goat.
            let is_spelt_so = phrase.len() <= name.word_count || phrase.iter().all(|word| word.len() >= 3);
            is_spelt_so.then_some(Mention { kind: name.kind, weak: name.weak, words: start..end })
        });
        start = longest.as_ref().map_or(start + 1, |mention| mention.words.end);
        found.extend(longest);
    }
    found
}

/// The first strong name, or the last of a compound: a wolf spider is a spider.
fn strong_subject<'a>(words: &[String], mentions: &'a [Mention]) -> Option<&'a Mention> {
    let is_loose =
        |mention: &Mention| matches!(&words[mention.words.clone()], [word] if LOOSE_NAMES.contains(&word.as_str()));
    mentions.iter().filter(|mention| !mention.weak).reduce(|subject, next| {
        let adjoins = subject.words.end == next.words.start;
        let only_describes = TABLE.is_a(subject.kind, next.kind) || (is_loose(next) && !is_loose(subject));
        if adjoins && !only_describes { next } else { subject }
    })
}

/// Whether all of the other words are fillers, words for young, or names of the same animal.
fn stands_alone(words: &[String], mentions: &[Mention], name: &Mention) -> bool {
    let is_kin = |other: &Mention| TABLE.is_a(other.kind, name.kind) || TABLE.is_a(name.kind, other.kind);
    words.iter().enumerate().all(|(at, word)| {
        mentions.iter().any(|other| other.words.contains(&at) && is_kin(other))
            || words::is_filler(word)
            || young::can_follow(word, name.kind)
    })
}

/// Whether the nearest word on either side of a name, fillers apart, makes it young.
fn is_called_young(words: &[String], name: &Mention) -> bool {
    let tells = |word: &&String| !words::is_filler(word);
    words[..name.words.start].iter().rfind(tells).is_some_and(|word| young::can_precede(word, name.kind))
        || words[name.words.end..].iter().find(tells).is_some_and(|word| young::can_follow(word, name.kind))
}
