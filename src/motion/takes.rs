//! Makes a clip of the source's takes: cut, looped and kept in place.

use super::gait::{self, Measured};
use super::loops::{self, Snapshot};
use super::{Clip, Motion, names};
use crate::diagnostics::{Error, Log, Result};
use crate::figure::playback::{Player, find_take};
use crate::figure::skinning::{Deformable, Pose};
use crate::lists::largest;
use crate::math::{Affine, Vec3, mean, smoothstep, spread_out};
use crate::model::Model;
use crate::payload::limits;
use crate::payload::rigs::Gait;
use crate::pipeline::ClipKeys;
use crate::prepare::place::Animal;
use crate::rig::{Rig, sole_centre};
use crate::units::{Seconds, round_to};

/// A loop's seam is closed from this phase on, which leaves most of it exactly as it was keyed.
const SEAM_FROM: f32 = 0.75;
const PATH_SAMPLES: usize = 32;

pub struct TakeClip<'a> {
    pub takes: Vec<usize>,
    pub from: f32,
    pub to: f32,
    animal: &'a Animal,
    player: Player<'a>,
    /// The travel to remove, at even phases from 0 to 1.
    path: Vec<Vec3>,
    /// The end and the start of a loop.
    seam: Option<[Pose; 2]>,
}

impl TakeClip<'_> {
    /// How many spans between keys it has.
    pub fn spans(&self) -> usize {
        self.player.spans_between(self.from, self.to)
    }

    pub fn pose(&self, phase: f32) -> Pose {
        let along = phase * (self.path.len() - 1) as f32;
        let index = (along as usize).min(self.path.len() - 2);
        let in_place = Affine::translation(-self.path[index].lerp(&self.path[index + 1], along - index as f32));
        let time = self.from + (self.to - self.from) * phase;
        let mut pose = self.player.pose(&self.animal.figure, time).then(in_place * self.animal.source_to_payload);
        if let Some([end, start]) = self.seam.as_ref().filter(|_| phase > SEAM_FROM) {
            pose.add_difference(end, start, smoothstep(phase, SEAM_FROM, 1.0));
        }
        pose
    }
}

/// A clip on its way: its keys and, if it has takes, what was learned of them.
#[derive(Default)]
pub struct Entry<'a> {
    pub keys: ClipKeys,
    pub takes: Option<TakeClip<'a>>,
    pub measured: Option<Measured>,
    /// Whether it starts on its feet, and whether the paws then stay put.
    pub upright: bool,
    pub planted: bool,
    pub moves: bool,
    pub log: Log,
}

/// Watches takes through a few vertices.
pub struct Studio<'a> {
    pub animal: &'a Animal,
    pub model: &'a Model,
    pub leg_height: Option<f32>,
    /// The marks of each sole, and then vertices from all over.
    probes: Deformable,
    soles: Vec<std::ops::Range<usize>>,
    at_rest: Snapshot,
}

impl<'a> Studio<'a> {
    pub fn new(animal: &'a Animal, model: &'a Model, rig: &Rig) -> Self {
        let (mut vertices, mut soles) = (Vec::new(), Vec::new());
        for leg in rig.legs.iter().flat_map(|legs| &legs.each) {
            soles.push(vertices.len()..vertices.len() + leg.marks.len());
            vertices.extend(&leg.marks);
        }
        vertices.extend(spread_out(&animal.positions, &(0..animal.positions.len() as u32).collect::<Vec<_>>(), 40));
        let probes = animal.figure.shape.select(&vertices);
        Self {
            animal,
            model,
            leg_height: rig.legs.as_ref().map(|legs| legs.height),
            at_rest: probes.positions(&animal.rest_pose),
            probes,
            soles,
        }
    }

    /// Each sole's offset from where it rests.
    fn paws(&self, snapshot: &[Vec3]) -> Snapshot {
        self.soles
            .iter()
            .map(|sole| sole_centre(&snapshot[sole.clone()]) - sole_centre(&self.at_rest[sole.clone()]))
            .collect()
    }

    /// How far the whole animal is from where it rests, over the ground.
    fn offset(&self, snapshot: &[Vec3]) -> Vec3 {
        let body = self.soles.last().map_or(0, |sole| sole.end);
        mean(snapshot[body..].iter().zip(&self.at_rest[body..]).map(|(now, rest)| now - rest)).xy().push(0.0)
    }

    /// Settles `from`, `to`, `loop` and `in_place`. Keys without takes pass through.
    pub fn cut(&self, mut keys: ClipKeys, key: &str) -> Result<Entry<'a>> {
        let refuse =
            |name: &str, cause: String, remedy: &str| Err(Error::new(cause, remedy).at_key(format!("{key}.{name}")));
        let for_takes =
            [("from", keys.from.is_some()), ("to", keys.to.is_some()), ("in_place", keys.in_place.is_some())];
        let for_motions = [
            ("motions", !keys.motions.is_empty()),
            ("planted", keys.planted.is_some()),
            ("nose_height", keys.nose_height.is_some()),
        ];
        let (misplaced, only) = if keys.takes.is_empty() { (for_takes, "with") } else { (for_motions, "without") };
        if let Some((name, _)) = misplaced.iter().find(|(_, given)| *given) {
            return refuse(name, format!("`{name}` is only for a clip {only} `takes`"), "remove one or the other");
        }
        if keys.takes.is_empty() {
            return Ok(Entry { keys, ..Entry::default() });
        }
        let find = |(i, take)| find_take(self.model, take).map_err(|error| error.at_key(format!("{key}.takes.{i}")));
        let takes = keys.takes.iter().enumerate().map(find).collect::<Result<Vec<_>>>()?;
        let player = Player::new(self.model, &takes);
        let (first, last) = player.span();
        let (mut from, mut to) = (keys.from.map_or(first, |s| s.0), keys.to.map_or(last, |s| s.0));
        if to <= from || from >= last || to <= first {
            let cause = format!("there is no motion from {from} s to {to} s: the keys run from {first} s to {last} s");
            return refuse(
                if keys.from.is_some() { "from" } else { "to" },
                cause,
                "choose times within those, or another take",
            );
        }
        let (animal, size, mut log) = (self.animal, self.animal.bounds.diagonal(), Log::default());
        let at = |time: f32| self.probes.positions(&player.pose(&animal.figure, time).then(animal.source_to_payload));
        let (name, free) = (&self.model.takes[takes[0]].name, keys.from.is_none() && keys.to.is_none());
        let mut said_to_loop = keys.looping.or(names::loops(name)).or(names::loops(&keys.name));
        if free && to - from > loops::LONG_SECONDS && (said_to_loop != Some(false) || to - from > limits::CLIP_SECONDS)
        {
            let unrest = |snapshot: &Snapshot| {
                largest(self.paws(snapshot).iter().map(|paw| paw.z.abs()).chain([0.0])) / self.leg_height.unwrap_or(1.0)
            };
            let (start, end) = loops::best_loop(at, from, to, size, unrest);
            log.warn(
                "clip.from",
                format!(
                    "take `{name}` lasts {:.1} s, so only its best loop was kept: {start:.1} s to {end:.1} s",
                    to - from
                ),
            );
            (from, to, said_to_loop) = (round_to(start, 3), round_to(end, 3), keys.looping.or(Some(true)));
            keys.looping = said_to_loop;
        }
        let loose_seam = match said_to_loop {
            Some(true) => 0.8,
            Some(false) => -1.0,
            None => 0.25,
        };
        let looping = *keys.looping.get_or_insert_with(|| loops::seam(at, from, to, size) < loose_seam);
        let paws_at = |time: f32| self.paws(&at(time));
        let steps = |leg: f32| {
            (1..5).any(|i| {
                loops::difference(&paws_at(from), &paws_at(from + (to - from) * (i as f32 * 0.618).fract()))
                    > 0.12 * leg
            })
        };
        if free && looping && self.leg_height.is_some_and(steps) {
            // The game has one stride to a clip.
            let cycles = loops::cycles(paws_at, from, to);
            if cycles > 1 {
                to = round_to(from + (to - from) / cycles as f32, 4);
                log.note(format!("take `{name}` repeats one stride {cycles} times, so one was kept"));
            }
        }
        if keys.duration.is_none() && to - from > limits::CLIP_SECONDS {
            return refuse(
                "to",
                format!("the clip lasts {} s, and the game takes 60", to - from),
                "cut it shorter, or set `duration`",
            );
        }
        (keys.from, keys.to) = (Some(Seconds(from)), Some(Seconds(to)));

        let snapshots: Vec<Snapshot> =
            (0..=PATH_SAMPLES).map(|i| at(from + (to - from) * i as f32 / PATH_SAMPLES as f32)).collect();
        let offsets: Vec<Vec3> = snapshots.iter().map(|snapshot| self.offset(snapshot)).collect();
        let travel = offsets[PATH_SAMPLES] - offsets[0];
        let in_place = *keys.in_place.get_or_insert(looping || travel.norm() > 0.7 * size);
        // A stretch cut from a long journey starts far from home.
        let start = if offsets[0].norm() > 0.2 * size { offsets[0] } else { Vec3::zeros() };
        let path = match (in_place, looping) {
            (false, _) => vec![Vec3::zeros(); 2],
            (true, true) => vec![start, start + travel],
            (true, false) => offsets.iter().map(|offset| offset - offsets[0] + start).collect(),
        };
        let mut clip = TakeClip { takes, from, to, animal, player, path, seam: None };
        if looping {
            let (mut end, start) = (clip.pose(1.0), clip.pose(0.0));
            if !in_place {
                end = end.then(Affine::translation(-travel));
            }
            clip.seam = Some([end, start]);
        }
        let height = |snapshot: &[Vec3]| snapshot.iter().map(|point| point.z).sum::<f32>();
        Ok(Entry {
            measured: self.measure(&clip, travel.x).filter(|_| looping && in_place),
            upright: self.leg_height.is_none() || (height(&snapshots[0]) / height(&self.at_rest) - 1.0).abs() < 0.3,
            planted: self
                .leg_height
                .is_none_or(|leg| snapshots.iter().all(|s| self.paws(s).iter().all(|paw| paw.norm() < 0.3 * leg))),
            moves: snapshots.iter().any(|s| s.iter().zip(&snapshots[0]).any(|(a, b)| (a - b).norm() > 1e-4 * size)),
            takes: Some(clip),
            keys,
            log,
        })
    }

    fn measure(&self, clip: &TakeClip, travel: f32) -> Option<Measured> {
        let leg = self.leg_height.filter(|_| clip.seam.is_some())?;
        let paws: Vec<Snapshot> = (0..gait::PHASES)
            .map(|i| self.paws(&self.probes.positions(&clip.pose(i as f32 / gait::PHASES as f32))))
            .collect();
        gait::measure(&[0, 1, 2, 3].map(|paw| paws.iter().map(|paws| paws[paw]).collect()), travel, leg)
    }
}

impl<'a> Entry<'a> {
    /// Settles the gait, and makes the clip.
    pub fn finish(
        &mut self,
        takes: TakeClip<'a>,
        leg: Option<f32>,
        enlargement: f32,
        key: &str,
        log: &mut Log,
    ) -> Result<Clip<'a>> {
        let keys = &mut self.keys;
        let gait = match (self.measured, leg) {
            (None, _) if keys.gait.is_none() => None,
            (_, None) => return Err(super::generate::needs_legs(key, "gait")),
            (measured, Some(leg)) => {
                let wanted = keys.gait.get_or_insert_default();
                let was_guessed = wanted.stride.is_none();
                let guess: Gait = gait::guess(wanted, measured.map(|measured| measured.gait), leg, key)?;
                let gait = gait::settle(wanted, guess, enlargement, key)?;
                if was_guessed && guess.stride > 1.05 * gait.stride {
                    let stride = guess.stride * enlargement;
                    log.warn(
                        "clip.gait.stride",
                        format!(
                            "`{}` strides {stride:.0} cm, but the game takes 150, so its paws will slide",
                            keys.name
                        ),
                    );
                }
                Some(gait)
            }
        };
        let seconds = keys.duration.map_or(takes.to - takes.from, |duration| duration.0);
        Ok(Clip {
            name: keys.name.clone(),
            seconds,
            looping: keys.looping == Some(true),
            gait,
            motion: Motion::Takes(takes),
        })
    }
}
