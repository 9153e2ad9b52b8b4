//! What the name of a take tells of it.

mod foreign;

use crate::payload::limits;
use crate::words::{has_word, words};

/// The clips that the fox mod plays by name. Every quadruped has them.
pub const STANDARD: [&str; 9] = ["idle", "walk", "trot", "sniff", "pounce", "feed", "bound", "play_bow", "shake"];
/// What else a script can count on, under either name. The first is generated.
pub const RUNS: [&str; 2] = ["gallop", "run"];
/// It lies with its head up, and with its head down.
pub const REST: &str = "rest";
pub const SLEEP: &str = "sleep";
/// Leads from `idle` to `rest`. Played backward, it gets up.
pub const LIE_DOWN: &str = "lie_down";
pub const ALERT: &str = "alert";
/// It is generated unless a take has one of the names after it.
pub const CALL: &str = "call";
pub const CALLS: [&str; 5] = [CALL, "howl", "bark", "roar", "bellow"];

/// A bird's, of which only one that soars gets the second.
pub const FLIGHTS: [&str; 2] = ["fly", "glide"];
pub const SWIM: &str = "swim";

/// The plain names, and the words that mean each. A later one wins.
const SYNONYMS: [(&str, &[&str]); 14] = [
    ("idle", &["idle", "stand", "survey", "breathe", "breath"]),
    ("walk", &["walk", "walkcycle"]),
    ("trot", &["trot"]),
    ("run", &["run", "runcycle", "sprint"]),
    ("gallop", &["gallop"]),
    ("feed", &["feed", "eat", "graze", "peck"]),
    ("sniff", &["sniff"]),
    ("pounce", &["pounce"]),
    ("bound", &["bound"]),
    ("shake", &["shake"]),
    ("play_bow", &["bow"]),
    ("sleep", &["sleep", "asleep"]),
    ("fly", &["fly", "flight", "flap"]),
    ("glide", &["glide", "soar"]),
];
const GAITS: [&str; 14] = [
    "walk",
    "walkcycle",
    "trot",
    "run",
    "runcycle",
    "gallop",
    "canter",
    "sprint",
    "sneak",
    "bound",
    "pace",
    "crawl",
    "stalk",
    "hop",
];
const OTHER_CYCLES: [&str; 10] = ["swim", "fly", "flight", "flap", "loop", "cycle", "idle", "sleep", "eat", "graze"];
const LYING: [&str; 7] = ["sleep", "asleep", "rest", "lie", "lying", "lay", "sit"];
const ONE_SHOTS: [&str; 18] = [
    "death", "die", "dying", "attack", "hit", "react", "jump", "bite", "kick", "to", "up", "down", "start", "stop",
    "end", "pounce", "headbutt", "land",
];
/// With one of these, a take is a variation rather than the plain clip.
const VARIATIONS: [&str; 10] = ["sit", "lie", "lying", "lay", "swim", "back", "backward", "left", "right", "turn"];
/// Other things that an artist may mean, which are not the plain walk or idle however they move.
const OTHER_ACTIONS: [&str; 27] = [
    "bark", "howl", "roar", "dig", "drink", "limp", "wound", "wounded", "injured", "hurt", "damage", "dead", "fall",
    "rear", "roll", "climb", "glide", "dive", "dance", "scratch", "stretch", "look", "wake", "waking", "charge",
    "strafe", "play",
];
/// A take with one of these may have the animal any way up.
const ANY_WAY_UP: [&str; 9] = ["dead", "death", "die", "swim", "climb", "rear", "roll", "dive", "hang"];
/// What exporters call a take that nobody named.
const PLACEHOLDERS: [&str; 23] = [
    "animation",
    "anim",
    "take",
    "action",
    "armature",
    "default",
    "scene",
    "mixamo",
    "com",
    "layer",
    "base",
    "unreal",
    "clip",
    "animations",
    "all",
    "timeline",
    "motion",
    "main",
    "cinema",
    "d",
    "rig",
    "metarig",
    "track",
];

/// The words after the last `|`, which sets off the armature's name; before it, if those are a placeholder.
pub fn meaningful(name: &str) -> Vec<String> {
    let mut parts = name.rsplit('|').map(foreign::english_words);
    parts
        .clone()
        .find(|words| !is_placeholder(words))
        .filter(|_| name.matches('|').count() > 1)
        .or(parts.next())
        .unwrap_or_default()
}

/// The plain name that the words amount to, if they are no variation of it.
pub fn standard(words: &[String]) -> Option<&'static str> {
    let name = SYNONYMS.iter().rfind(|(_, synonyms)| has_word(words, synonyms))?.0;
    (name == "pounce" || !has_word(words, &ONE_SHOTS) && (name == "sleep" || !has_word(words, &VARIATIONS)))
        .then_some(name)
}

/// Whether scripts take the name for a gait or for lying, though it is none of the nine.
pub fn is_extra(name: &str) -> bool {
    RUNS.contains(&name) || [REST, SLEEP].contains(&name)
}

pub fn is_lying(clip: &str) -> bool {
    let words = words(clip);
    has_word(&words, &LYING) && !has_word(&words, &["pose"])
}

pub fn is_flight(name: &str) -> bool {
    standard(&meaningful(name)).is_some_and(|name| FLIGHTS.contains(&name))
}

pub fn is_placeholder(words: &[String]) -> bool {
    let mut telling = words.iter().filter(|word| !word.starts_with(|c: char| c.is_ascii_digit()));
    // Blender calls a take after its object, as in `CubeAction`.
    let is_blenders = telling.clone().next_back().is_some_and(|last| last == "action") && !tells_action(words);
    is_blenders || telling.all(|word| PLACEHOLDERS.contains(&word.as_str()))
}

/// Whether any of the words says what the animal does.
pub fn tells_action(words: &[String]) -> bool {
    let lists: [&[&str]; 6] = [&GAITS, &OTHER_CYCLES[..4], &LYING, &ONE_SHOTS, &VARIATIONS, &OTHER_ACTIONS];
    lists.into_iter().chain(SYNONYMS.map(|(_, synonyms)| synonyms)).any(|known| has_word(words, known))
}

/// Whether the words allow for an animal that is not upright.
pub fn may_tip_over(words: &[String]) -> bool {
    has_word(words, &ANY_WAY_UP) || has_word(words, &LYING) || tells_action(words) && standard(words).is_none()
}

pub fn is_locomotion(name: &str) -> bool {
    let words = meaningful(name);
    has_word(&words, &GAITS) && !has_word(&words, &ONE_SHOTS) && !has_word(&words, &["back", "backward"])
}

/// Whether the name says that it loops, or that it does not.
pub fn loops(name: &str) -> Option<bool> {
    let words = meaningful(name);
    if has_word(&words, &ONE_SHOTS) && !has_word(&words, &["loop"]) {
        return Some(false);
    }
    (has_word(&words, &GAITS) || has_word(&words, &OTHER_CYCLES)).then_some(true)
}

/// A name that the game takes.
pub fn legal(words: &[String]) -> String {
    let mut words: Vec<&str> = words.iter().map(String::as_str).collect();
    if words.first().is_none_or(|first| first.starts_with(|c: char| c.is_ascii_digit())) {
        words.insert(0, "clip");
    }
    // The last word tells `Idle_HitReact_Left` from `Idle_HitReact_Right`, so the middle gives way first.
    while words.join("_").len() > limits::CLIP_NAME_BYTES && words.len() > 2 {
        words.remove(words.len() - 2);
    }
    words.join("_").chars().take(limits::CLIP_NAME_BYTES).collect::<String>().trim_end_matches('_').into()
}

/// `name`, or `name_2` and so on where that is `taken`.
pub fn distinct(name: &str, taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number: u32| {
        let suffix = format!("_{number}");
        format!("{}{suffix}", name[..name.len().min(limits::CLIP_NAME_BYTES - suffix.len())].trim_end_matches('_'))
    });
    std::iter::once(name.to_owned()).chain(numbered).find(|name| !taken(name)).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messy_names_are_recognised() {
        for (name, expected) in [
            ("AnimalArmature|Eating", Some("feed")),
            ("Pig_Idle", Some("idle")),
            ("rig|rig|Walking|Base Layer", Some("walk")),
            ("Jump_ToIdle", None),
            ("sitting-idle", None),
            ("WalkBack", None),
            ("Lobo|Caminar", Some("walk")),
            ("Ходьба", Some("walk")),
            ("Бег_01", Some("run")),
            ("Покой", Some("idle")),
            ("狼_待机", Some("idle")),
            ("走る", Some("run")),
        ] {
            assert_eq!(standard(&meaningful(name)), expected, "{name}");
        }
    }

    #[test]
    fn names_become_legal_and_distinct() {
        assert_eq!(legal(&meaningful("Armature|Idle 2")), "idle_2");
        assert_eq!(legal(&meaningful("Idle_HitReact_Left")), "idle_hit_left");
        assert_eq!(legal(&meaningful("Вой")), "voi");
        assert_eq!(legal(&meaningful("01")), "clip_01");
        assert_eq!(distinct("abcdefghijklmnop", |name| name == "abcdefghijklmnop"), "abcdefghijklmn_2");
    }
}
