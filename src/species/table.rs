//! Reads `pipelines/species.toml`, and looks names up in it.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::{Feeds, Foot, Habitat, Plan, Species, Stroke, young};

static ROWS: LazyLock<IndexMap<String, String>> =
    LazyLock::new(|| toml::from_str(include_str!("../../pipelines/species.toml")).expect("a test parses it"));

pub static TABLE: LazyLock<Table> = LazyLock::new(Table::read);

pub struct Table {
    pub kinds: Vec<Kind>,
    /// By their letters alone, so that "polar bear" and "polarbear" are one. Never iterated.
    names: FxHashMap<String, Name>,
}

#[derive(Clone)]
pub struct Kind {
    pub species: Species,
    /// The more general kind that this is a sort of.
    pub parent: Option<usize>,
    pub is_young: bool,
    /// What its young are called, such as "pup".
    pub young_word: Option<&'static str>,
    /// Whether its own name is also an ordinary word.
    weak: bool,
    other_names: &'static str,
}

#[derive(Clone, Copy)]
pub struct Name {
    pub kind: usize,
    /// Also an ordinary word, so no proof of an animal.
    pub weak: bool,
    pub word_count: usize,
}

impl Table {
    fn read() -> Self {
        const NAMES_PER_KIND: usize = 8;
        let names = FxHashMap::with_capacity_and_hasher(ROWS.len() * NAMES_PER_KIND, Default::default());
        let mut table = Self { kinds: Vec::with_capacity(ROWS.len()), names };
        for (index, (key, row)) in ROWS.iter().enumerate() {
            let kind = table.parse(key, row).unwrap_or_else(|| panic!("a test parses the species `{key}`"));
            for (spelling, weak) in kind.names() {
                let mut letters = spelling.to_owned();
                letters.retain(|c| c != ' ');
                let word_count = 1 + spelling.len() - letters.len();
                table.names.insert(letters, Name { kind: index, weak, word_count });
            }
            table.kinds.push(kind);
        }
        table
    }

    fn parse(&self, key: &str, row: &'static str) -> Option<Kind> {
        let (heights, rest) = row.split_once('|')?;
        let (traits, other_names) = rest.split_once('|')?;
        let mut heights = heights.split_ascii_whitespace().map(|mesh| mesh.parse().ok());
        let (height_cm, range_cm) = (heights.next()??, [heights.next()??, heights.next()??]);
        let mut traits = traits.split_ascii_whitespace().peekable();
        let parent = match traits.next_if(|word| word.starts_with('<')) {
            Some(word) => Some(ROWS.get_index_of(&word[1..]).filter(|&index| index < self.kinds.len())?),
            None => None,
        };
        let inherited = parent.map(|index| &self.kinds[index]);
        let from = inherited.map(|kind| &kind.species);
        let (mut plan, mut foot) = (from.map(|s| s.plan), from.map(|s| s.foot));
        let (mut feeds, mut habitat) = (from.map(|s| s.feeds), from.map(|s| s.habitat));
        let [mut herds, mut flies, mut nocturnal] = from.map_or([false; 3], |s| [s.herds, s.flies, s.nocturnal]);
        let mut stroke = from.and_then(|s| s.stroke);
        let [mut sprawls, mut calls] = from.map_or([false; 2], |s| [s.sprawls, s.calls]);
        let mut hands = from.map(|s| s.hands).unwrap_or_default();
        let mut young_word = inherited.and_then(|kind| kind.young_word);
        let (mut is_young, mut weak, mut vague) = (false, false, false);
        for word in traits {
            match word {
                "walker" => plan = Some(Plan::Walker),
                "hopper" => plan = Some(Plan::Hopper),
                "biped" => plan = Some(Plan::Biped),
                "other" => plan = Some(Plan::Other),
                "hoof" => foot = Some(Foot::Hoof),
                "toe" => foot = Some(Foot::Toe),
                "flat" => foot = Some(Foot::Flat),
                "graze" => feeds = Some(Feeds::Graze),
                "browse" => feeds = Some(Feeds::Browse),
                "root" => feeds = Some(Feeds::Root),
                "forage" => feeds = Some(Feeds::Forage),
                "hunt" => feeds = Some(Feeds::Hunt),
                "peck" => feeds = Some(Feeds::Peck),
                "forest" => habitat = Some(Habitat::Forest),
                "meadow" => habitat = Some(Habitat::Meadow),
                "herds" | "-herds" => herds = word == "herds",
                "flies" | "-flies" => flies = word == "flies",
                "nocturnal" | "-nocturnal" => nocturnal = word == "nocturnal",
                "handles" => hands.hold_food = true,
                "sits" => hands.sit_up = true,
                "sprawls" => sprawls = true,
                "swims" => stroke = Some(Stroke::Swims),
                "dives" => stroke = Some(Stroke::Dives),
                "slithers" => stroke = Some(Stroke::Slithers),
                "humps" => stroke = Some(Stroke::Humps),
                "calls" | "-calls" => calls = word == "calls",
                "young" => (is_young, flies) = (true, false),
                "weak" => weak = true,
                "vague" => vague = true,
                _ => young_word = Some(young::words().find(|&known| known == word)?),
            }
        }
        let (name, plan, foot, feeds, habitat) = (key.replace('_', " "), plan?, foot?, feeds?, habitat?);
        let species = Species {
            name,
            height_cm,
            range_cm,
            plan,
            foot,
            feeds,
            herds,
            flies,
            sprawls,
            stroke,
            calls,
            hands,
            nocturnal,
            habitat,
            vague,
        };
        Some(Kind { species, parent, is_young, young_word, weak, other_names })
    }

    /// The name with these lower-case `letters`, or the one whose regular plural they are.
    pub fn name(&self, letters: &str) -> Option<Name> {
        let exact = |letters: &str| self.names.get(letters).copied();
        // Only these endings take "es", which keeps cubes from being cubs.
        let takes_es =
            |stem: &&str| stem.ends_with(['s', 'x', 'z', 'o']) || stem.ends_with("ch") || stem.ends_with("sh");
        exact(letters)
            .or_else(|| exact(letters.strip_suffix('s')?))
            .or_else(|| exact(letters.strip_suffix("es").filter(takes_es)?))
            .or_else(|| exact(&format!("{}y", letters.strip_suffix("ies")?)))
    }

    /// Every name as it is written, the kinds' own first.
    pub fn spellings(&self) -> impl Iterator<Item = &str> {
        let others = self.kinds.iter().flat_map(|kind| kind.names().skip(1).map(|(spelling, _)| spelling));
        self.kinds.iter().map(|kind| kind.species.name.as_str()).chain(others)
    }

    /// Whether one of the two is a sort of the other.
    pub fn are_kin(&self, a: usize, b: usize) -> bool {
        self.is_a(a, b) || self.is_a(b, a)
    }

    /// Whether `kind` is `general`, or a sort of it.
    pub fn is_a(&self, kind: usize, general: usize) -> bool {
        std::iter::successors(Some(kind), |&kind| self.kinds[kind].parent).any(|kind| kind == general)
    }
}

impl Kind {
    /// Its own name and then the others, each with whether it is weak.
    pub fn names(&self) -> impl Iterator<Item = (&str, bool)> {
        let others = self.other_names.split(',').map(str::trim_ascii).filter(|name| !name.is_empty());
        let others = others.map(|name| (name.trim_start_matches('?'), name.starts_with('?')));
        std::iter::once((self.species.name.as_str(), self.weak)).chain(others)
    }
}
