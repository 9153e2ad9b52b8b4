use std::collections::BTreeSet;

use super::*;

/// Three titles and then the names of parts, parted by `|`.
fn texts(evidence: &str) -> Evidence<'_> {
    let texts = evidence.split('|');
    Evidence { titles: texts.clone().take(3).collect(), parts: texts.skip(3).collect(), author: None }
}

/// Each case is the evidence, parted by `|`, and the name expected, or nothing.
fn assert_finds(cases: &[(&str, &str)]) {
    let wrong = cases.iter().filter_map(|&(evidence, expected)| {
        let found = find(&texts(evidence)).map(|found| found.species.name).unwrap_or_default();
        (found != expected).then(|| format!("`{evidence}` gave `{found}`, not `{expected}`"))
    });
    assert_eq!(wrong.collect::<Vec<_>>(), [""; 0]);
}

fn adults_and_young() -> impl Iterator<Item = Species> {
    TABLE.kinds.iter().enumerate().flat_map(|(index, kind)| [kind.species.clone(), young::of(index)])
}

#[test]
fn the_table_is_broad_and_its_heights_are_in_range() {
    assert!(TABLE.kinds.len() >= 170);
    for species in adults_and_young() {
        let [least, greatest] = species.range_cm;
        assert!(0.0 < least && least <= species.height_cm && species.height_cm <= greatest, "{species:?}");
    }
}

#[test]
fn names_are_plain_and_unique() {
    let mut seen = BTreeSet::new();
    let is_plain = |name: &str| words::split(name).join(" ") == name;
    let faulty = TABLE.spellings().filter(|name| !is_plain(name) || !seen.insert(name.replace(' ', "")));
    assert_eq!(faulty.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn every_name_finds_its_kind() {
    let names = TABLE.kinds.iter().flat_map(|kind| kind.names().map(|(name, _)| (name, kind.species.name.as_str())));
    assert_finds(&names.collect::<Vec<_>>());
}

#[test]
fn the_sort_may_follow_the_kind() {
    assert_finds(&[
        ("bear_polar", "polar bear"),
        ("SK_Fox_Arctic_01", "arctic fox"),
        ("DeerRed", "red deer"),
        ("horse_sea", "horse"),
        ("bear_walk", "bear"),
    ]);
}

#[test]
fn every_species_comes_back_from_its_name() {
    let lost = adults_and_young().filter(|species| named(&species.name).ok().as_ref() != Some(species));
    assert_eq!(lost.map(|species| species.name).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_kind_starts_with_its_parents_traits() {
    let [fox, arctic, penguin] = ["fox", "arctic fox", "penguin"].map(|name| named(name).unwrap());
    assert_eq!((arctic.plan, arctic.foot, arctic.feeds), (Plan::Walker, Foot::Toe, Feeds::Hunt));
    assert_eq!((fox.habitat, arctic.habitat), (Habitat::Forest, Habitat::Meadow));
    assert!(penguin.plan == Plan::Biped && penguin.herds && !penguin.flies);
}

#[test]
fn a_user_may_spell_a_name_in_any_way() {
    for name in ["Polar_Bear", "polar-bears", "POLARBEAR", " pOlAr bEaR ", "Eisbär", "ours polaire"] {
        assert_eq!(named(name).unwrap().name, "polar bear");
    }
    assert_eq!(named("chat").unwrap().name, "cat");
    assert_eq!(named("baby wolf").unwrap().name, "wolf pup");
    assert!(named("wolf pup").unwrap().height_cm < 0.6 * named("wolf").unwrap().height_cm);
}

#[test]
fn an_unknown_name_suggests_the_nearest() {
    let message = named("raindeer").unwrap_err().to_string();
    assert!(message.contains("unknown species `raindeer`") && message.contains("`reindeer`?"), "{message}");
    assert!(["", "baby", "cube", "狐"].iter().all(|name| named(name).is_err()));
}

#[test]
fn the_most_specific_name_wins() {
    assert_finds(&[
        ("Fennec Fox", "fennec fox"),
        ("Bighorn Sheep", "bighorn sheep"),
        ("Farm Cow Animated Dairy cattle", "cow"),
        ("African Buffalo", "buffalo"),
        ("Sea Lion", "sea lion"),
        ("guinea_pig", "guinea pig"),
        ("Bull Terrier", "bull terrier"),
        ("Tiger Shark", "shark"),
        ("Common Barn Owl", "barn owl"),
        ("Dog - low poly Husky", "husky"),
        ("Husky dog", "husky"),
        ("Wolf spider", "spider"),
        ("Bull Moose", "moose"),
        ("Moose cow", "moose"),
        ("Puma big cat", "puma"),
        ("Sleeping Cat On The Bed 1 - 3D scan", "cat"),
        ("Black and white cat", "cat"),
        ("Bear eating a fish", "bear"),
        ("Cow and calf", "cow"),
    ]);
}

#[test]
fn only_whole_words_match() {
    assert_finds(&[
        ("lowpolywolf", "wolf"),
        ("lionstatue", "lion"),
        ("polarbear_v2", "polar bear"),
        ("blackbearrigged", "black bear"),
        ("SKRedDeer01", "red deer"),
        ("Goat+motions", "goat"),
        ("Écureuil", "squirrel"),
        ("E\u{301}cureuil", "squirrel"),
        ("Huskies", "husky"),
        ("T-Rex", "tyrannosaurus"),
        ("catwalk|cowboy|beard|Cube|Cubes|foxconv|ponytail|go at|rig", ""),
        ("0a3bee41c9", ""),
        ("", ""),
    ]);
}

#[test]
fn young_are_found() {
    assert_finds(&[
        ("Wolf pup", "wolf pup"),
        ("wolfcub", "wolf pup"),
        ("Baby cartoon elephant", "elephant calf"),
        ("Dog Puppy", "puppy"),
        ("Puppy Husky", "husky puppy"),
        ("baby cow", "calf"),
        ("Penguin chick", "penguin chick"),
        ("Seal pup", "seal pup"),
        ("Polar bear cubs", "polar bear cub"),
        ("Baby hedgehog", "baby hedgehog"),
        ("Fox kit", "fox kit"),
        ("Horse kit", "horse"),
        ("Fawn pug", "pug"),
    ]);
}

#[test]
fn later_texts_only_refine() {
    assert_finds(&[
        ("Fox|fennec_fox", "fennec fox"),
        ("Fennec|fox", "fennec fox"),
        ("Cat|scene|Wolf_Body|tiger", "cat"),
        ("Spot|scene|files|Body|Cow_mesh", "cow"),
        ("Wolf|wolf_pup", "wolf pup"),
        ("Puppy|husky", "husky puppy"),
        ("Puppy|dog", "puppy"),
        ("Polar bear|grizzly", "polar bear"),
    ]);
}

#[test]
fn weak_names_need_to_stand_alone_and_lose_to_strong_ones() {
    assert_finds(&[
        ("Low poly Ram 3D model", "sheep"),
        ("Le chat noir", "cat"),
        ("Seal on a rock", "seal"),
        ("Crane|bird", "crane"),
        ("Boxer dog", "rottweiler"),
        ("Calf|cow", "calf"),
        ("Elk", "elk"),
        ("Elch", "moose"),
        ("Chat|wolf", "wolf"),
        ("Cow|calf", "cow"),
        ("Wolf|Wolf_Calf_L", "wolf"),
        ("Tower crane|Chat bubble|Dalai Lama", ""),
        ("This one is ours|Letter with a seal|Calf.L", ""),
        ("Slugger|scene|files|Bat", ""),
    ]);
}

#[test]
fn unknown_words_may_describe_a_known_animal() {
    for (phrase, expected) in [
        ("golden eagle", "eagle"),
        ("Red squirrel", "squirrel"),
        ("alpine ibex", "ibex"),
        ("eurasian lynx", "lynx"),
        ("carrion crow", "crow"),
        ("red deer hind", "red deer"),
        ("ibex buck", "ibex"),
        ("Siberian roe deer", "roe deer"),
        ("fox squirrel", "squirrel"),
        ("Eurasian jay", "jay"),
        ("Iberian wolf pup", "wolf pup"),
        ("Iberian lynx, female", "lynx"),
    ] {
        assert_eq!(named(phrase).unwrap().name, expected, "{phrase}");
    }
    assert!(named("horse fly").is_err());
}

#[test]
fn a_maker_is_not_the_animal() {
    for (titles, author, expected) in [
        ("Statue by Wolf|a|moose", "Wolf", "moose"),
        ("Statue by Wolf|a|scene", "Wolf", ""),
        ("Wolf moose|a|scene", "Wolf (https://example.com/wolf)", "moose"),
        ("Fox Studios Wolf", "somebody", "wolf"),
        ("Wolf's moose", "somebody", "moose"),
        ("Fox3D Wolf", "Fox3D", "wolf"),
        ("Grey wolf", "Wolf", "wolf"),
    ] {
        let found = find(&Evidence { author: Some(author), ..texts(titles) });
        assert!(found.as_ref().is_none_or(|found| found.rival.is_none()), "{titles}");
        assert_eq!(found.map(|found| found.species.name).unwrap_or_default(), expected, "{titles}");
    }
}

#[test]
fn names_that_disagree_give_a_rival() {
    let rival = |evidence| find(&texts(evidence)).unwrap().rival.map(|rival| rival.name).unwrap_or_default();
    assert_eq!(rival("|bear|wolf"), "wolf");
    assert_eq!(rival("Cat|scene|scene|Wolf_Body"), "wolf");
    assert_eq!(rival("Deer|elk|scene|Deer_Body|Bird"), "");
    assert_eq!(rival("Wolf|chat"), "");
}

#[test]
fn a_vague_name_allows_more_sizes() {
    assert!(named("deer").unwrap().can_measure(145.0) && !named("deer").unwrap().can_measure(400.0));
    assert!(!named("roe deer").unwrap().can_measure(95.0));
}
