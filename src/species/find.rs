//! Works out the species from a download's title and names.

use std::ops::Range;

use super::table::TABLE;
use super::{Species, words, young};

const LONGEST_NAME_IN_WORDS: usize = 4;

/// What follows these is company or scenery, as in "bear with fish".
const ASIDES: &[&str] = &["with", "and", "on", "in", "vs", "for", "from", "avec", "et", "mit", "und", "con"];
/// After another animal's name these give its sex or family, as in "moose cow" and "puma cat".
const LOOSE_NAMES: &[&str] = &[
    "bull", "cow", "hen", "rooster", "stag", "ewe", "boar", "stallion", "cat", "dog", "bear", "deer", "goat", "sheep",
    "horse", "pig", "antelope", "monkey", "lizard", "fish", "buck", "doe", "hind", "ram", "sow", "mare", "drake",
    "cock", "bird",
];
/// After an animal's name these make it a maker's, as in "Fox Studios" and "Wolf's moose".
const MAKERS: &[&str] = &["s", "studio", "studios", "games", "arts", "design", "designs", "productions", "workshop"];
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

/// What a download says about itself.
#[derive(Default)]
pub struct Evidence<'a> {
    /// The title, the payload's name and the file's, best first.
    pub titles: Vec<&'a str>,
    /// The names of meshes, nodes and materials, where a "Bat" or a "calf" is seldom the animal.
    pub parts: Vec<&'a str>,
    pub author: Option<&'a str>,
}

pub struct Finding {
    pub species: Species,
    /// Another kind of animal that the download names as well.
    pub rival: Option<Species>,
}

/// The species that the texts name. The first to name one wins, and a later one can only make it more specific.
pub fn find(evidence: &Evidence) -> Option<Finding> {
    // Sketchfab adds the author's address in brackets.
    let author = words::telling(evidence.author.and_then(|author| author.split(" (").next()).unwrap_or_default());
    let read_all = |texts: &[&str], author: &[String]| -> Vec<Reading> {
        texts.iter().filter_map(|text| read(without_author(words::telling(text), author))).collect()
    };
    let mut titles = read_all(&evidence.titles, &author);
    // Somebody called Wolf may well model one.
    if titles.is_empty() {
        titles = read_all(&evidence.titles, &[]);
    }
    let mut parts = read_all(&evidence.parts, &author);
    parts.retain(|reading| !reading.weak);
    let best = titles.iter().chain(&parts).copied().reduce(refined)?;

    let disagrees = |other: &&Reading| !other.weak && !TABLE.are_kin(other.kind, best.kind);
    // Among parts that name the animal, another is a prop or a reused material. With no title, it may be the subject.
    let parts_confirm = !titles.is_empty() && parts.iter().any(|part| !disagrees(&part));
    let rival = titles.iter().chain(parts.iter().filter(|_| !parts_confirm)).find(disagrees);
    Some(Finding { species: best.species(), rival: rival.map(|rival| rival.species()) })
}

/// The species in a phrase that is known to be the name of one, such as "alpine ibex" or "red deer hind".
pub fn in_phrase(phrase: &str) -> Option<Species> {
    let words = words::split(phrase);
    let mut mentions = mentions(&words);
    mentions.iter_mut().for_each(|mention| mention.weak = false);
    // Unknown words may describe the animal, but after its name they make another thing of it, as in "horse fly".
    let last = mentions.last()?;
    let is_about_it =
        |word: &String| young::can_follow(word, last.kind) || ["male", "female", "adult"].contains(&word.as_str());
    if !words[last.words.end..].iter().all(is_about_it) {
        return None;
    }
    read_mentions(&words, mentions).map(Reading::species)
}

impl Reading {
    fn species(self) -> Species {
        if self.young { young::of(self.kind) } else { TABLE.kinds[self.kind].species.clone() }
    }
}

fn refined(best: Reading, later: Reading) -> Reading {
    if later.weak {
        best
    } else if TABLE.is_a(later.kind, best.kind) {
        Reading { young: best.young || later.young, ..later }
    } else if !best.weak {
        best
    } else if TABLE.is_a(best.kind, later.kind) {
        // "Crane" and then "bird".
        Reading { weak: false, ..best }
    } else {
        later
    }
}

/// Without what follows "by", and without the author's name wherever it stands.
fn without_author(mut words: Vec<String>, author: &[String]) -> Vec<String> {
    words.truncate(words.iter().position(|word| word == "by").unwrap_or(words.len()));
    if !author.is_empty()
        && let Some(start) = words.windows(author.len()).position(|window| window == author)
    {
        words.drain(start..start + author.len());
    }
    words
}

fn read(mut words: Vec<String>) -> Option<Reading> {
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
    let is_maker = |mention: &Mention| words.get(mention.words.end).is_some_and(|next| MAKERS.contains(&next.as_str()));
    if !mentions.iter().all(is_maker) {
        mentions.retain(|mention| !is_maker(mention));
    }
    read_mentions(words, mentions)
}

fn read_mentions(words: &[String], mut mentions: Vec<Mention>) -> Option<Reading> {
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
        let longest = longest.map(|mention| narrowed(mention, words));
        start = longest.as_ref().map_or(start + 1, |mention| mention.words.end);
        found.extend(longest);
    }
    found
}

/// Packs of animals put the sort after the kind, as in "bear_polar", so that their files are listed by kind.
fn narrowed(mention: Mention, words: &[String]) -> Mention {
    let Range { start, end } = mention.words;
    // A fox kit is no kit fox.
    let sort = words.get(end).filter(|word| !young::can_follow(word, mention.kind));
    let turned = sort.and_then(|sort| TABLE.name(&format!("{sort}{}", words[start..end].concat())));
    match turned.filter(|name| name.kind != mention.kind && TABLE.is_a(name.kind, mention.kind)) {
        Some(name) => Mention { kind: name.kind, weak: name.weak, words: start..end + 1 },
        None => mention,
    }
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
    let is_kin = |other: &Mention| TABLE.are_kin(other.kind, name.kind);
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
