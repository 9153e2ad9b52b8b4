//! Cuts a stretch out of the source's takes, looped and kept in place, and learns how it moves.

use super::Subject;
use super::action::{self, Action};
use super::gait::{self, Measured};
use super::loops::{self, Snapshot};
use super::timeline::{SAMPLES_A_SECOND, Timeline};
use crate::body::sole_centre;
use crate::clip_names;
use crate::diagnostics::{Error, Log, Result};
use crate::lists::{largest, smallest};
use crate::math::{Affine, Vec3, mean, smoothstep, spread_out};
use crate::mesh::playback::{Player, find_take};
use crate::mesh::skinning::{Deformable, Pose};
use crate::payload::limits;
use crate::pipeline::ClipKeys;
use crate::units::{Degrees, Seconds, round_to};

/// A loop's seam is closed from this phase on, which leaves most of it exactly as it was keyed.
const SEAM_FROM: f32 = 0.75;
const PATH_SAMPLES: usize = 32;
/// In leg heights: how far paws may stray from their rest in a take that stays put, and in one that stands still.
const STAYS_PUT: f32 = 0.3;
const STANDS_STILL: f32 = 0.08;

#[derive(Default)]
pub struct Cut {
    pub takes: Vec<usize>,
    pub from: f32,
    pub to: f32,
    /// How many spans between keys it has.
    pub spans: usize,
    /// The travel to remove, at even phases from 0 to 1.
    path: Vec<Vec3>,
    /// The end and the start of a loop.
    seam: Option<[Pose; 2]>,
}

impl Cut {
    pub fn pose(&self, Subject { model, animal, .. }: Subject, phase: f32) -> Pose {
        let along = phase * (self.path.len() - 1) as f32;
        let index = (along as usize).min(self.path.len() - 2);
        let in_place = Affine::translation(-self.path[index].lerp(&self.path[index + 1], along - index as f32));
        let time = self.from + (self.to - self.from) * phase;
        let mut pose =
            Player::new(model, &self.takes).pose(&animal.mesh, time).then(in_place * animal.source_to_payload);
        if let Some([end, start]) = self.seam.as_ref().filter(|_| phase > SEAM_FROM) {
            pose.add_difference(end, start, smoothstep(phase, SEAM_FROM, 1.0));
        }
        pose
    }
}

/// A clip on its way: its keys and, if it has takes, what was learned of them.
#[derive(Default)]
pub struct Entry {
    pub keys: ClipKeys,
    pub cut: Option<Cut>,
    pub measured: Option<Measured>,
    /// Whether it starts on its feet.
    pub upright: bool,
    pub stays_put: bool,
    /// Whether it is a loop in which the paws are where they rest.
    pub stands_still: bool,
    /// How far any of it moves, as a share of its diagonal.
    pub motion: f32,
    pub action: Action,
    pub log: Log,
}

impl Entry {
    pub fn moves(&self) -> bool {
        self.motion > 1e-4
    }
}

/// Watches takes through a few vertices.
pub struct Reader<'a> {
    pub subject: Subject<'a>,
    leg_height: Option<f32>,
    /// The marks of each sole, and then vertices from all over.
    probes: Deformable,
    soles: Vec<std::ops::Range<usize>>,
    at_rest: Snapshot,
}

impl<'a> Reader<'a> {
    pub fn new(subject: Subject<'a>) -> Self {
        let (Subject { animal, body, .. }, mut vertices, mut soles) = (subject, Vec::new(), Vec::new());
        for leg in body.each_leg() {
            soles.push(vertices.len()..vertices.len() + leg.marks.len());
            vertices.extend(&leg.marks);
        }
        vertices.extend(spread_out(&animal.positions, &Vec::from_iter(0..body.modelled_vertices(animal) as u32), 40));
        let probes = animal.mesh.shape.select(&vertices);
        Self {
            subject,
            leg_height: Some(body.leg_height()).filter(|_| !soles.is_empty()),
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
        let body = self.body_start();
        mean(snapshot[body..].iter().zip(&self.at_rest[body..]).map(|(now, rest)| now - rest)).xy().push(0.0)
    }

    fn snapshot(&self, player: &Player, time: f32) -> Snapshot {
        let animal = self.subject.animal;
        self.probes.positions(&player.pose(&animal.mesh, time).then(animal.source_to_payload))
    }

    /// Where the vertices from all over start among the probes.
    fn body_start(&self) -> usize {
        self.soles.last().map_or(0, |sole| sole.end)
    }

    pub fn timeline(&self, player: &Player, from: f32, to: f32) -> Timeline {
        let samples = 0..=((to - from) * SAMPLES_A_SECOND + 0.01) as usize;
        let poses: Vec<Snapshot> =
            samples.map(|sample| self.snapshot(player, from + sample as f32 / SAMPLES_A_SECOND)).collect();
        let under_body = |pose: &Snapshot| {
            let offset = self.offset(pose);
            self.paws(pose).into_iter().map(|paw| paw - offset).collect()
        };
        Timeline {
            paws: poses.iter().map(under_body).collect(),
            poses,
            size: self.subject.animal.bounds.diagonal(),
            leg_height: self.leg_height.unwrap_or(1.0),
        }
    }

    /// Settles `from`, `to`, `loop` and `in_place`. Keys without takes pass through.
    pub fn cut(&self, mut keys: ClipKeys, key: &str) -> Result<Entry> {
        let refuse =
            |name: &str, cause: String, remedy: &str| Err(Error::new(cause, remedy).at_key(format!("{key}.{name}")));
        let for_takes =
            [("from", keys.from.is_some()), ("to", keys.to.is_some()), ("in_place", keys.in_place.is_some())];
        if let Some((name, _)) = for_takes.iter().find(|(_, given)| *given && keys.takes.is_empty()) {
            return refuse(name, format!("`{name}` is only for a clip with `takes`"), "remove it, or give `takes`");
        }
        if keys.takes.is_empty() {
            return Ok(Entry { keys, ..Entry::default() });
        }
        let find =
            |(i, take)| find_take(self.subject.model, take).map_err(|error| error.at_key(format!("{key}.takes.{i}")));
        let takes = keys.takes.iter().enumerate().map(find).collect::<Result<Vec<_>>>()?;
        let player = Player::new(self.subject.model, &takes);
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
        let (size, mut log) = (self.subject.animal.bounds.diagonal(), Log::default());
        let at = |time: f32| self.snapshot(&player, time);
        let (name, free) = (&self.subject.model.takes[takes[0]].name, keys.from.is_none() && keys.to.is_none());
        if free && let Some([second, last_but_one]) = player.inner_keys() {
            if loops::is_stray_frame(at, [from, second, to], size) {
                log.note(format!("take `{name}` starts with one frame of another pose, which was left out"));
                from = second;
            }
            if loops::is_stray_frame(at, [to, last_but_one, from], size) && last_but_one > from {
                to = last_but_one;
            }
        }
        let mut said_to_loop = keys.looping.or(clip_names::loops(name)).or(clip_names::loops(&keys.name));
        if free && to - from > loops::LONG_SECONDS && (said_to_loop != Some(false) || to - from > limits::CLIP_SECONDS)
        {
            let unrest = |snapshot: &Snapshot| {
                largest(self.paws(snapshot).iter().map(|paw| paw.z.abs()).chain([0.0])) / self.leg_height.unwrap_or(1.0)
            };
            let (start, end) = loops::best_loop(at, from, to, size, unrest);
            log.note(format!(
                "take `{name}` lasts {:.1} s, so only its best loop was kept: {start:.1} s to {end:.1} s",
                to - from
            ));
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
        let mut cut = Cut { takes, from, to, spans: player.spans_between(from, to), path, seam: None };
        if looping {
            let (mut end, start) = (cut.pose(self.subject, 1.0), cut.pose(self.subject, 0.0));
            if !in_place {
                end = end.then(Affine::translation(-travel));
            }
            cut.seam = Some([end, start]);
        }
        let height = |snapshot: &[Vec3]| snapshot.iter().map(|point| point.z).sum::<f32>();
        let strays = largest(snapshots.iter().flat_map(|snapshot| self.paws(snapshot)).map(|paw| paw.norm()))
            / self.leg_height.unwrap_or(1.0);
        let bodies: Vec<Snapshot> = snapshots.iter().map(|snapshot| snapshot[self.body_start()..].to_vec()).collect();
        let action = action::recognise(&self.at_rest[self.body_start()..], &bodies);
        let may_step = looping && in_place && strays > STANDS_STILL && action != Action::BeatingWings;
        Ok(Entry {
            action,
            measured: may_step.then(|| self.measure(&cut, travel.x)).flatten(),
            upright: self.leg_height.is_none() || (height(&snapshots[0]) / height(&self.at_rest) - 1.0).abs() < 0.3,
            stays_put: strays < STAYS_PUT,
            stands_still: looping && strays < STANDS_STILL,
            motion: largest(
                snapshots.iter().flat_map(|now| now.iter().zip(&snapshots[0]).map(|(a, b)| (a - b).norm())),
            ) / size,
            cut: Some(cut),
            keys,
            log,
        })
    }

    fn measure(&self, cut: &Cut, travel: f32) -> Option<Measured> {
        let leg = self.leg_height?;
        let snapshots: Vec<Snapshot> = (0..gait::PHASES)
            .map(|i| self.probes.positions(&cut.pose(self.subject, i as f32 / gait::PHASES as f32)))
            .collect();
        let soles = |paw: usize| snapshots.iter().map(move |snapshot| &snapshot[self.soles[paw].clone()]);
        let roll = |paw: usize| {
            let pitches = || soles(paw).map(|sole| pitch_from(&self.at_rest[self.soles[paw].clone()], sole));
            (largest(pitches()) - smallest(pitches())).to_degrees()
        };
        gait::measure(
            &[0, 1, 2, 3].map(|paw| soles(paw % self.soles.len()).map(sole_centre).collect()),
            travel,
            leg,
            Degrees(roll(0).min(roll(1))),
        )
    }
}

/// The pitch that best takes some points to others.
fn pitch_from(rest: &[Vec3], now: &[Vec3]) -> f32 {
    let [middle, moved] = [rest, now].map(|points| mean(points.iter().copied()));
    let pairs = || rest.iter().zip(now).map(|(from, to)| ((from - middle).xz(), (to - moved).xz()));
    libm::atan2f(pairs().map(|(from, to)| to.perp(&from)).sum(), pairs().map(|(from, to)| from.dot(&to)).sum())
}
