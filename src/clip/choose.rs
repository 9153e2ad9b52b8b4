//! Chooses and names the clips that the pipeline does not list.

use super::candidates::{self, Candidate};
use super::library::Library;
use super::source::take;
use super::takes::{Entry, Reader};
use super::{Settings, Subject, gait, speeds};
use crate::body::{Body, Plan};
use crate::clip_names::{self, LIE_DOWN};
use crate::diagnostics::{Log, Result, WarningKind, listed};
use crate::mesh::playback::find_take;
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::ClipKeys;
use crate::words::has_word;

/// Past this drift, in leg heights, planting would leave little of the artist's walk.
const WORST_WALK_DRIFT: f32 = 0.25;
/// Generated clips that an animal can do without leave room for so many of its artist's.
const FEWEST_TAKES: usize = 6;
/// A share of the diagonal. From a ski slope, an idle that moves less looks like a statue. A quadruped's has the
/// game's own foot placement and gaze to enliven it.
const FROZEN: f32 = 0.04;

/// The listed clips, and then the standard ones and the other takes.
pub fn with_guesses(
    mut entries: Vec<Entry>,
    reader: &Reader,
    library: &Library,
    settings: &Settings,
    log: &mut Log,
) -> Result<Vec<Entry>> {
    // A take that has left the download needs no skipping.
    let skipped: Vec<usize> =
        settings.skip_takes.iter().flat_map(|take| find_take(reader.subject.model, take)).collect();
    let mut candidates =
        if settings.other_takes { candidates::gather(&entries, &skipped, reader, log)? } else { Vec::new() };
    let can_generate =
        |name: &str| settings.generate && reader.subject.body.plan != Plan::Other && library.standard(name).is_some();
    let is_taken = |entries: &[Entry], name: &str| entries.iter().any(|entry| entry.keys.name == name);
    // A pipeline that lists all nine has chosen its clips, and perhaps budgeted for them.
    let adds_extras = !settings.standard_only
        && can_generate(clip_names::RUNS[0])
        && !clip_names::STANDARD.iter().all(|name| is_taken(&entries, name));
    let wanted = clip_names::STANDARD.map(|name| ([name; 2], can_generate(name))).into_iter().chain(
        [clip_names::RUNS, [clip_names::REST; 2], [clip_names::SLEEP; 2]]
            .map(|names| (names, adds_extras && can_generate(names[0]))),
    );
    let mut left_out = Vec::new();
    let count = if settings.standard_only { clip_names::STANDARD.len() } else { usize::MAX };
    let [fly, glide] = clip_names::FLIGHTS;
    let soars = reader.subject.body.wings.as_ref().is_some_and(|wings| wings.soars);
    let flights = [([fly; 2], can_generate(fly)), ([glide; 2], can_generate(glide) && soars)];
    let swim = ([clip_names::SWIM; 2], can_generate(clip_names::SWIM));
    for (names, generates) in wanted.chain(flights).chain([swim]).take(count) {
        if names.iter().any(|name| is_taken(&entries, name)) {
            continue;
        }
        let is_allowed = |&i: &usize| !settings.always_adapt || candidates[i].bears_adapting(names[0], reader.subject);
        let fitting = (0..candidates.len()).filter(is_allowed).filter_map(|i| {
            Some((
                i,
                names
                    .into_iter()
                    .find(|name| candidates[i].plays(name, can_generate(names[0]), reader.subject.body))?,
            ))
        });
        let best = fitting.min_by_key(|&(i, _)| {
            (candidates[i].by_motion.is_some(), !candidates[i].entry.moves(), candidates[i].words.len())
        });
        let (mut entry, name) = match best {
            Some((index, name)) => (candidates.remove(index).entry, name),
            None if generates => (Entry::default(), names[0]),
            None => continue,
        };
        entry.keys.name = name.into();
        if settings.always_adapt && entry.cut.is_some() {
            entry.keys.planted = Some(true);
        }
        if entries.len() < limits::CLIPS { entries.push(entry) } else { left_out.push(name) }
    }
    let is_own = |names: &[&str]| candidates.iter().any(|one| names.contains(&clip_names::legal(&one.words).as_str()));
    let flourishes = [
        (LIE_DOWN, !is_own(&[LIE_DOWN])),
        (clip_names::ALERT, !is_own(&[clip_names::ALERT])),
        (clip_names::CALL, settings.calls && !is_own(&clip_names::CALLS)),
    ];
    for (name, is_wanted) in flourishes {
        let takes = entries.iter().filter(|entry| entry.cut.is_some()).count();
        let reserved = if name == LIE_DOWN { 0 } else { FEWEST_TAKES.saturating_sub(takes).min(candidates.len()) };
        if adds_extras
            && can_generate(name)
            && is_wanted
            && !is_taken(&entries, name)
            && entries.len() + reserved < limits::CLIPS
        {
            entries.push(Entry { keys: ClipKeys { name: name.into(), ..ClipKeys::default() }, ..Entry::default() });
        }
    }
    if settings.standard_only && !candidates.is_empty() {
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
        (*repeats, !one.entry.moves(), one.entry.measured.is_none() && !clip_names::is_locomotion(one.take_name))
    });
    for (Candidate { mut entry, take_name, words, by_motion }, _) in ranked {
        if entries.len() == limits::CLIPS {
            left_out.push(take_name);
            continue;
        }
        let by_motion = by_motion.filter(|_| clip_names::is_placeholder(&words)).map(String::from);
        // Scripts take these names for a gait and for lying down.
        let is_reserved = |name: &str| adds_extras && entry.measured.is_none() && clip_names::is_extra(name);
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

impl Candidate<'_> {
    /// Whether it is still the artist's motion, as the clip `name`, once its paws are where the game wants them.
    fn bears_adapting(&self, name: &str, subject: Subject) -> bool {
        let entry = &self.entry;
        let is_sound = match entry.measured {
            Some(measured) => {
                gait::suits_game(Gait { lift: 0.0, ..measured.gait }) && take::is_near_the_curve(name, entry.measured)
            }
            None => entry.stays_put && entry.upright && entry.keys.looping == Some(true),
        };
        is_sound && subject.body.four_legs().is_some()
    }

    /// Whether it can be the clip `name`. Where one can be generated instead, it must also move like it.
    fn plays(&self, name: &str, can_generate: bool, body: &Body) -> bool {
        let entry = &self.entry;
        let plain = self.by_motion.or(clip_names::standard(&self.words));
        let named = plain == Some(name) || name == clip_names::SWIM && has_word(&self.words, &[name]);
        let is_alive = if body.four_legs().is_some() { entry.moves() } else { entry.motion > FROZEN };
        // The rest shape comes from the idle, so wings that had to be folded are spread in that.
        let has_wings_out = body.two_legs().is_some() && body.own_wings().is_some();
        let is_sound = match name {
            "walk" => {
                entry.measured.is_some_and(|measured| measured.drift < WORST_WALK_DRIFT || body.two_legs().is_some())
            }
            "trot" | "bound" => entry.measured.is_some(),
            "run" | "gallop" => entry.measured.zip(entry.cut.as_ref()).is_some_and(|(measured, cut)| {
                speeds::can_run(measured.gait.stride, cut.to - cut.from, gait::back(body))
            }),
            "idle" => {
                entry.keys.looping == Some(true)
                    && entry.upright
                    && is_alive
                    && !has_wings_out
                    && entry.measured.is_none()
            }
            "sleep" => entry.keys.looping == Some(true),
            _ => entry.moves(),
        };
        named && (is_sound || !can_generate)
    }
}
