//! Chooses and names the clips that the pipeline does not list.

use rayon::prelude::*;

use super::takes::{Entry, Studio};
use super::{gait, names, standard_names};
use crate::diagnostics::{Log, Result, listed};
use crate::figure::playback::{Player, take_name};
use crate::payload::limits;
use crate::pipeline::{ClipKeys, ClipListKeys};

/// Past this drift, in leg heights, the game would bend a walk's legs visibly out of shape.
const WORST_WALK_DRIFT: f32 = 0.22;

struct Candidate<'a> {
    entry: Entry<'a>,
    take_name: &'a str,
    words: Vec<String>,
}

pub fn add_guesses<'a>(
    entries: &mut Vec<Entry<'a>>,
    studio: &Studio<'a>,
    keys: &ClipListKeys,
    enlargement: f32,
    log: &mut Log,
) -> Result<()> {
    let mut candidates = if keys.other_takes { unused_takes(entries, studio, log)? } else { Vec::new() };
    let leg = studio.leg_height.filter(|_| keys.generate);
    let is_taken = |entries: &[Entry], name: &str| entries.iter().any(|entry| entry.keys.name == name);
    let mut left_out = Vec::new();
    for name in standard_names() {
        if is_taken(entries, name) {
            continue;
        }
        let fitting = (0..candidates.len()).filter(|&i| candidates[i].plays(name, leg, enlargement));
        let best = fitting.min_by_key(|&i| {
            (names::is_placeholder(&candidates[i].words), !candidates[i].entry.moves, candidates[i].words.len())
        });
        let mut entry = match best {
            Some(index) => candidates.remove(index).entry,
            None if leg.is_some() => Entry::default(),
            None => continue,
        };
        entry.keys.name = name.into();
        if entries.len() < limits::CLIPS { entries.push(entry) } else { left_out.push(name) }
    }
    // Locomotion first. Many packs hold each take twice, with and without the armature's name.
    let repeats: Vec<bool> = candidates
        .iter()
        .enumerate()
        .map(|(i, one)| {
            let name = names::legal(&one.words);
            is_taken(entries, &name) || candidates[..i].iter().any(|other| other.words == one.words)
        })
        .collect();
    let mut ranked: Vec<_> = candidates.into_iter().zip(repeats).collect();
    ranked.sort_by_key(|(one, repeats)| {
        (*repeats, !one.entry.moves, one.entry.measured.is_none() && !names::is_locomotion(one.take_name))
    });
    for (Candidate { mut entry, take_name, words }, _) in ranked {
        if entries.len() == limits::CLIPS {
            left_out.push(take_name);
            continue;
        }
        let by_motion =
            entry.measured.filter(|_| names::is_placeholder(&words)).map(|measured| gait::name(&measured.gait).into());
        entry.keys.name =
            names::distinct(&by_motion.unwrap_or_else(|| names::legal(&words)), |name| is_taken(entries, name));
        let generated = |name: &&str| entries.iter().any(|other| other.keys.name == *name && other.takes.is_none());
        if let Some(name) = names::standard(&words).filter(generated) {
            let message = format!(
                "take `{take_name}` does not move as the game's `{name}` must, so it is `{}` and `{name}` is generated",
                entry.keys.name
            );
            log.warn("clip.takes", message);
        }
        entries.push(entry);
    }
    if !left_out.is_empty() {
        log.warn(
            "clip",
            format!("the game takes {} clips, so these were left out: {}", limits::CLIPS, listed(&left_out)),
        );
    }
    if entries.is_empty() {
        entries.push(Entry { keys: ClipKeys { name: "idle".into(), ..ClipKeys::default() }, ..Entry::default() });
    }
    Ok(())
}

fn unused_takes<'a>(entries: &[Entry], studio: &Studio<'a>, log: &mut Log) -> Result<Vec<Candidate<'a>>> {
    let model = studio.model;
    let is_used = |take: &usize| entries.iter().flat_map(|entry| &entry.takes).any(|clip| clip.takes.contains(take));
    let lasts = |take: &usize| {
        let (from, to) = Player::new(model, &[*take]).span();
        to - from > 1e-4
    };
    let (takes, empty): (Vec<usize>, Vec<usize>) =
        (0..model.takes.len()).filter(|take| !is_used(take)).partition(lasts);
    if !empty.is_empty() {
        let names: Vec<String> = empty.iter().map(|&take| format!("`{}`", model.takes[take].name)).collect();
        log.warn("clips.other_takes", format!("skipped the take(s) that last 0 s: {}", listed(&names)));
    }
    let mut words: Vec<Vec<String>> = takes.iter().map(|&take| names::meaningful(&model.takes[take].name)).collect();
    // Drops a prefix that all share, such as the animal's name.
    while words.len() > 2
        && words.iter().all(|own| {
            own.len() > 1
                && own[0] == words[0][0]
                && names::standard(&own[..1]).is_none()
                && !names::is_placeholder(own)
        })
    {
        words.iter_mut().for_each(|own| drop(own.remove(0)));
    }
    let candidate = |(take, words): (usize, Vec<String>)| {
        let entry = studio.cut(ClipKeys { takes: vec![take_name(model, take)], ..ClipKeys::default() }, "clip")?;
        Ok(Candidate { entry, take_name: &model.takes[take].name, words })
    };
    takes.into_par_iter().zip(words).map(candidate).collect::<Vec<_>>().into_iter().collect()
}

impl Candidate<'_> {
    /// Whether it can be the standard clip `name`. Where one can be generated instead, for a `leg` of some height, it
    /// must also move like it.
    fn plays(&self, name: &str, leg: Option<f32>, enlargement: f32) -> bool {
        let entry = &self.entry;
        let named = if names::is_placeholder(&self.words) {
            match entry.measured {
                Some(measured) => gait::name(&measured.gait) == name,
                None => name == "idle" && entry.planted && entry.keys.looping == Some(true),
            }
        } else {
            names::standard(&self.words) == Some(name)
        };
        let sound = |leg: f32| match name {
            "walk" => {
                entry.measured.is_some_and(|measured| measured.drift_in_game(leg, enlargement) < WORST_WALK_DRIFT)
            }
            "trot" | "bound" => entry.measured.is_some(),
            "idle" => entry.upright && entry.moves && entry.measured.is_none(),
            _ => entry.moves,
        };
        named && leg.is_none_or(sound)
    }
}
