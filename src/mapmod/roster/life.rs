//! How an animal lives: as its species does, unless `foxconv.toml` says otherwise.

use serde::{Deserialize, Serialize};

use super::Animal;
use crate::mapmod::keys::{AnimalKeys, Awake, Period};
use crate::species::{Feeds, Habitat, Pedigree, Species};

#[derive(Clone, Serialize, Deserialize)]
pub struct Life {
    pub feeds: Feeds,
    habitat: Habitat,
    /// From and to, in the game's hours.
    awake: [f32; 2],
    /// The name of the first animal of its herd. A loner has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    herd: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    young: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subtitle: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl Life {
    pub fn of(species: Option<&Species>, keys: &AnimalKeys) -> Self {
        let is_nocturnal = species.is_some_and(|species| species.nocturnal);
        let usual_hours = Awake::Usual(if is_nocturnal { Period::Night } else { Period::Day });
        Self {
            feeds: keys.feeds.or(species.map(|species| species.feeds)).unwrap_or(Feeds::Forage),
            habitat: keys.habitat.or(species.map(|species| species.habitat)).unwrap_or(Habitat::Meadow),
            awake: keys.awake.unwrap_or(usual_hours).hours(),
            herd: None,
            young: species.and_then(|species| Pedigree::of(&species.name)).is_some_and(|pedigree| pedigree.is_young),
            count: keys.count,
            title: keys.title.clone(),
            subtitle: keys.subtitle.clone(),
            note: keys.note.clone(),
        }
    }

    /// Whether its hours run past midnight.
    pub fn is_nocturnal(&self) -> bool {
        self.awake[0] > self.awake[1]
    }
}

/// What decides who an animal herds with.
struct Member<'a> {
    animal: &'a Animal,
    keys: AnimalKeys,
    pedigree: Option<Pedigree>,
}

impl Member<'_> {
    fn herds(&self) -> bool {
        self.keys.herds.unwrap_or(self.animal.measures.as_ref().is_some_and(|measures| measures.herds()))
    }

    fn habitat(&self) -> Option<Habitat> {
        self.animal.life.as_ref().map(|life| life.habitat)
    }

    /// Kinds that herd join their kin in the same habitat, and the young join theirs in any case.
    fn joins(&self, other: &Self) -> bool {
        if let Some(chosen) = &self.keys.herds_with {
            return *chosen == other.animal.name;
        }
        if other.keys.herds_with.is_some() || [self, other].iter().any(|member| member.keys.herds == Some(false)) {
            return false;
        }
        let pedigrees = self.pedigree.zip(other.pedigree);
        let are_kin = pedigrees.map_or(self.animal.model == other.animal.model, |(own, others)| own.is_kin_of(others));
        let follows = pedigrees.is_some_and(|(own, others)| own.is_young && !others.is_young);
        let is_sociable = other.herds() || follows && !self.herds();
        are_kin && is_sociable && (follows || self.herds()) && self.habitat() == other.habitat()
    }
}

/// Names each animal's herd. Colour variants must share their model by now.
pub fn form_herds(animals: &mut [Animal], keys_of: impl Fn(&str) -> AnimalKeys) {
    let members = Vec::from_iter(animals.iter().map(|animal| Member {
        animal,
        keys: keys_of(&animal.name),
        pedigree: animal.measures.as_ref().and_then(|measures| Pedigree::of(measures.species.as_ref()?)),
    }));
    let mut firsts = Vec::from_iter(0..members.len());
    for (i, member) in members.iter().enumerate() {
        for j in (0..members.len()).filter(|&j| member.joins(&members[j])) {
            let (first, merged) = (firsts[i].min(firsts[j]), firsts[i].max(firsts[j]));
            firsts.iter_mut().filter(|own| **own == merged).for_each(|own| *own = first);
        }
    }
    let herd = |(member, &first): (&Member, &usize)| {
        let has_company = firsts.iter().filter(|&&other| other == first).count() > 1;
        (has_company || member.herds() || member.keys.herds_with.is_some()).then(|| members[first].animal.name.clone())
    };
    let herds = Vec::from_iter(members.iter().zip(&firsts).map(herd));
    for (animal, herd) in animals.iter_mut().zip(herds) {
        animal.life.iter_mut().for_each(|life| life.herd = herd.clone());
    }
}
