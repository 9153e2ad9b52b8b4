//! Chooses and names the clips that the pipeline does not list.

use rayon::prelude::*;

use super::library::Library;
use super::takes::{Entry, Reader};
use super::{Subject, edit, gait};
use crate::body::{Body, Plan};
use crate::clip_names;
use crate::diagnostics::{Log, Result, WarningKind, listed};
use crate::mesh::playback::{Player, take_name};
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::{ClipKeys, ClipListKeys};

/// Past this drift, in leg heights, planting would leave little of the artist's walk.
const WORST_WALK_DRIFT: f32 = 0.25;

struct Candidate<'a> {
    entry: Entry,
    take_name: &'a str,
    words: Vec<String>,
}

/// The listed clips, and then the standard ones and the other takes.
pub fn with_guesses(
    mut entries: Vec<Entry>,
    reader: &Reader,
    library: &Library,
    keys: &ClipListKeys,
    log: &mut Log,
) -> Result<Vec<Entry>> {
    let mut candidates = if keys.other_takes { unused_takes(&entries, reader, log)? } else { Vec::new() };
    let can_generate = |name: &str| {
        keys.generate
            && !reader.subject.body.skeleton.joints.is_empty()
            && library.standard(name).is_some()
            && (reader.subject.body.legs.is_some() || !reader.subject.body.is_declared)
    };
    let is_taken = |entries: &[Entry], name: &str| entries.iter().any(|entry| entry.keys.name == name);
    // A pipeline that lists all nine has chosen its clips, and perhaps budgeted for them.
    let adds_extras = !keys.always_adapt
        && can_generate(clip_names::EXTRAS[0][0])
        && !clip_names::STANDARD.iter().all(|name| is_taken(&entries, name));
    let wanted = clip_names::STANDARD
        .map(|name| ([name; 2], can_generate(name)))
        .into_iter()
        .chain(clip_names::EXTRAS.map(|names| (names, adds_extras)));
    let mut left_out = Vec::new();
    let count = if keys.always_adapt { clip_names::STANDARD.len() } else { usize::MAX };
    for (names, generates) in wanted.chain([(["fly"; 2], false)]).take(count) {
        if names.iter().any(|name| is_taken(&entries, name)) {
            continue;
        }
        let is_allowed = |&i: &usize| !keys.always_adapt || candidates[i].bears_adapting(names[0], reader.subject);
        let fitting = (0..candidates.len()).filter(is_allowed).filter_map(|i| {
            Some((
                i,
                names
                    .into_iter()
                    .find(|name| candidates[i].plays(name, can_generate(names[0]), reader.subject.body))?,
            ))
        });
        let best = fitting.min_by_key(|&(i, _)| {
            (clip_names::is_placeholder(&candidates[i].words), !candidates[i].entry.moves, candidates[i].words.len())
        });
        let (mut entry, name) = match best {
            Some((index, name)) => (candidates.remove(index).entry, name),
            None if generates => (Entry::default(), names[0]),
            None => continue,
        };
        entry.keys.name = name.into();
        if keys.always_adapt && entry.cut.is_some() {
            entry.keys.planted = Some(true);
        }
        if entries.len() < limits::CLIPS { entries.push(entry) } else { left_out.push(name) }
    }
    if keys.always_adapt && !candidates.is_empty() {
        let unused: Vec<&str> = candidates.drain(..).map(|candidate| candidate.take_name).collect();
        log.note(format!("left out these takes, as only the nine standard clips are played: {}", listed(&unused)));
    }
    let lacks_standard = left_out.iter().any(|name| clip_names::STANDARD.contains(name));
    // Locomotion first. Many packs hold each take twice, with and without the armature's name.
    let repeats: Vec<bool> = candidates
        .iter()
        .enumerate()
        .map(|(i, one)| {
            let name = clip_names::legal(&one.words);
            is_taken(&entries, &name) || candidates[..i].iter().any(|other| other.words == one.words)
        })
        .collect();
    let mut ranked: Vec<_> = candidates.into_iter().zip(repeats).collect();
    ranked.sort_by_key(|(one, repeats)| {
        (*repeats, !one.entry.moves, one.entry.measured.is_none() && !clip_names::is_locomotion(one.take_name))
    });
    for (Candidate { mut entry, take_name, words }, _) in ranked {
        if entries.len() == limits::CLIPS {
            left_out.push(take_name);
            continue;
        }
        let by_motion = entry
            .measured
            .filter(|_| clip_names::is_placeholder(&words))
            .map(|measured| gait::name(&measured.gait).into());
        // Scripts take these names for a gait and for lying down.
        let is_reserved =
            |name: &str| adds_extras && entry.measured.is_none() && clip_names::EXTRAS.as_flattened().contains(&name);
        entry.keys.name = clip_names::distinct(&by_motion.unwrap_or_else(|| clip_names::legal(&words)), |name| {
            is_taken(&entries, name) || is_reserved(name)
        });
        let generated =
            |name: &&str| entries.iter().any(|other| other.keys.name == *name && other.keys.takes.is_empty());
        if let Some(name) = clip_names::standard(&words).filter(generated) {
            let message = format!(
                "take `{take_name}` does not move as the game's `{name}` must, so it is `{}` and `{name}` is generated",
                entry.keys.name
            );
            log.note(message);
        }
        entries.push(entry);
    }
    if !left_out.is_empty() {
        let message = format!("the game takes {} clips, so these were left out: {}", limits::CLIPS, listed(&left_out));
        if lacks_standard {
            log.warn(WarningKind::TooManyClips, "clip", format!("{message}; list fewer under `[[clip]]`"));
        } else {
            log.note(format!("{message}; to keep one, list it under `[[clip]]`"));
        }
    }
    if entries.is_empty() {
        entries.push(Entry { keys: ClipKeys { name: "idle".into(), ..ClipKeys::default() }, ..Entry::default() });
    }
    Ok(entries)
}

fn unused_takes<'a>(entries: &[Entry], reader: &Reader<'a>, log: &mut Log) -> Result<Vec<Candidate<'a>>> {
    let model = reader.subject.model;
    let is_used = |take: &usize| entries.iter().flat_map(|entry| &entry.cut).any(|cut| cut.takes.contains(take));
    let lasts = |take: &usize| {
        let (from, to) = Player::new(model, &[*take]).span();
        to - from > 1e-4
    };
    let (takes, empty): (Vec<usize>, Vec<usize>) =
        (0..model.takes.len()).filter(|take| !is_used(take)).partition(lasts);
    if !empty.is_empty() {
        let names: Vec<String> = empty.iter().map(|&take| format!("`{}`", model.takes[take].name)).collect();
        log.note(format!("skipped the take(s) that last 0 s: {}", listed(&names)));
    }
    let mut words: Vec<Vec<String>> =
        takes.iter().map(|&take| clip_names::meaningful(&model.takes[take].name)).collect();
    // Drops what all start or end with, such as the animal's or the exporter's name.
    for from_end in [false, true] {
        let outer = |own: &[String]| if from_end { own.len() - 1 } else { 0 };
        let is_shared = |words: &[Vec<String>], own: &Vec<String>| {
            own.len() > 1
                && own[outer(own)] == words[0][outer(&words[0])]
                && clip_names::standard(&own[outer(own)..][..1]).is_none()
                && !clip_names::is_placeholder(own)
        };
        while words.len() > 2 && words.iter().all(|own| is_shared(&words, own)) {
            words.iter_mut().for_each(|own| drop(own.remove(outer(own))));
        }
    }
    let candidate = |(take, words): (usize, Vec<String>)| {
        let entry = reader.cut(ClipKeys { takes: vec![take_name(model, take)], ..ClipKeys::default() }, "clip")?;
        Ok(Candidate { entry, take_name: &model.takes[take].name, words })
    };
    takes.into_par_iter().zip(words).map(candidate).collect::<Vec<_>>().into_iter().collect()
}

impl Candidate<'_> {
    /// Whether it is still the artist's motion, as the clip `name`, once its paws are where the game wants them.
    fn bears_adapting(&self, name: &str, subject: Subject) -> bool {
        let entry = &self.entry;
        let is_sound = match entry.measured {
            Some(measured) => {
                gait::in_game(Gait { lift: 0.0, ..measured.gait }, subject.sizing).1
                    && (name == "walk" || measured.drift < edit::NEAR_THE_CURVE)
            }
            None => entry.stays_put && entry.upright && entry.keys.looping == Some(true),
        };
        is_sound && subject.body.legs.is_some()
    }

    /// Whether it can be the clip `name`. Where one can be generated instead, it must also move like it.
    fn plays(&self, name: &str, can_generate: bool, body: &Body) -> bool {
        let entry = &self.entry;
        let named = if clip_names::is_placeholder(&self.words) {
            match entry.measured {
                Some(_) if body.pair.is_some() => name == "walk",
                Some(measured) if body.plan == Plan::Hopping => {
                    name == if measured.gait.stance > 0.5 { "walk" } else { "run" }
                }
                Some(measured) => gait::name(&measured.gait) == name,
                None => name == "idle" && entry.stays_put && entry.keys.looping == Some(true),
            }
        } else {
            clip_names::standard(&self.words) == Some(name)
        };
        let is_sound = match name {
            "walk" => entry.measured.is_some_and(|measured| measured.drift < WORST_WALK_DRIFT || body.pair.is_some()),
            "trot" | "bound" | "run" | "gallop" => entry.measured.is_some(),
            "idle" => entry.keys.looping == Some(true) && entry.upright && entry.moves && entry.measured.is_none(),
            "sleep" => entry.keys.looping == Some(true),
            _ => entry.moves,
        };
        named && (is_sound || !can_generate)
    }
}
