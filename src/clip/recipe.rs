//! All that decides a clip's track, and the passes that make it, in their order.

use super::driver::Animator;
use super::gauge::SkinDistortion;
use super::pass::folds::Fold;
use super::pass::plant::Footing;
use super::pass::{fly, hands, hop, lie};
use super::source::{Source, borrowed};
use super::track::Track;
use super::waves::Waves;
use super::{Deformer, Posture, gait};
use crate::body::{Legs, Plan, Stance};
use crate::lists::smallest;
use crate::math::{curve, smoothstep};
use crate::payload::rigs::Gait;
use crate::units::Degrees;

/// What a clip is eased to stay within.
const EASE_ABOVE: SkinDistortion = SkinDistortion { strain: 0.95, thinning: 0.38, caving: 0.63, tear: 0.029 };
/// These are added to `thinning` and `caving`. Most of a leg that is lain on is out of sight, but a stout one
/// takes the flank with it where it caves in.
const RUNNING_ALLOWANCE: [f32; 2] = [0.18, 0.13];
const LYING_ALLOWANCE: [f32; 2] = [0.19, 0.13];
/// How far the back may sink for the legs to reach, in its own heights, by the share of the cycle that a paw is down.
const CROUCHES: [[f32; 2]; 3] = [[0.28, 0.1], [0.4, 0.046], [0.6, 0.036]];

/// How many keys a track gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Full,
    /// Enough to judge it by.
    Trial,
    /// A trial that needs only so many spans, if its source can do with so few.
    Sketch(usize),
}

#[derive(Clone)]
pub struct Recipe<'a> {
    pub animator: &'a Animator<'a>,
    pub source: &'a Source<'a>,
    /// How much of the source's own liveliness is kept.
    pub effort: f32,
    pub waves: Waves,
    pub fold: Option<Fold>,
    pub planted: bool,
    pub flying: bool,
    pub free_legs: [bool; 4],
    pub gait: Option<Gait>,
    pub roll: Option<Degrees>,
}

pub struct Posed {
    pub track: Track,
    /// How far the body came down for the legs to reach.
    crouch: f32,
}

impl<'a> Recipe<'a> {
    pub fn of(animator: &'a Animator<'a>, source: &'a Source<'a>, waves: Waves, planted: bool) -> Self {
        let (fold, flying, free_legs, gait, roll) = Default::default();
        Self { animator, source, effort: 1.0, waves, fold, planted, flying, free_legs, gait, roll }
    }
}

impl Recipe<'_> {
    pub fn pose(&self, detail: Detail) -> Posed {
        let body = self.animator.subject.body;
        let mut track = match self.source {
            Source::Motions(motions) => motions.track(body, detail),
            Source::Take(take) => take.track(&body.skeleton, detail),
            Source::Borrowed(borrowed) => borrowed.track(body, self.effort, self.planted, detail),
            Source::LyingDown(lying_down) => lying_down.track(body, self.effort, detail),
        };
        self.waves.lay_over(body, self.animator.turns(), &mut track);
        if let (Some(legs), Some(fold)) = (body.four_legs(), self.fold) {
            lie::lie(body, legs, fold, &mut track);
        }
        if let (Source::Motions(_), Plan::Crouching { .. }) = (self.source, body.plan) {
            hop::hop(body, self.gait, &mut track);
        }
        if matches!(self.source, Source::Motions(motions) if motions.is_feed()) && self.free_legs[1] {
            hands::feed(
                body,
                &Vec::from_iter(body.each_leg().iter().filter(|leg| self.free_legs[leg.index])),
                &mut track,
            );
        }
        if let Some(wings) = body.wings.as_ref().filter(|_| self.flying && !matches!(self.source, Source::Take(_))) {
            fly::fly(body, wings, &mut track);
        }
        let mut crouch = 0.0;
        match &body.stance {
            Stance::Four(legs) if self.planted => crouch = self.plant_four(legs, &mut track),
            Stance::Two(pair) if self.planted => self.plant_two(pair, &mut track),
            _ => {}
        }
        Posed { track, crouch }
    }

    fn footing<'a, const COUNT: usize>(&'a self, legs: &'a Legs<COUNT>, roll: Degrees) -> Footing<'a, COUNT> {
        let Animator { subject, stands, .. } = *self.animator;
        let follows_through = matches!(self.source, Source::Motions(motions) if motions.follows_through);
        Footing {
            body: subject.body,
            legs,
            stands,
            gait: self.gait,
            roll: roll.0.to_radians(),
            free: self.free_legs,
            follows_through,
        }
    }

    /// Tells how far the body came down.
    fn plant_four(&self, legs: &Legs, track: &mut Track) -> f32 {
        let footing = self.footing(legs, self.roll.unwrap_or_default());
        match self.source {
            Source::Motions(_) | Source::LyingDown(_) => footing.generated(track),
            Source::Take(take) => {
                let on_curve = self.gait.is_none_or(|gait| take.is_on_the_curve(gait));
                self.footing(legs, take.lacking_roll(self.roll)).take(track, on_curve);
                0.0
            }
            Source::Borrowed(borrowed) => {
                let steps = borrowed.grounded_steps(self.animator, self.gait, self.effort, track);
                footing.stepping(track, &steps, |apart| smoothstep(apart, borrowed::DIP, 0.0))
            }
        }
    }

    fn plant_two(&self, pair: &Legs<2>, track: &mut Track) {
        let footing = self.footing(pair, self.roll.unwrap_or_default());
        match self.source {
            Source::Motions(_) | Source::LyingDown(_) => footing.generated(track),
            Source::Take(_) => footing.take(track, self.gait.is_none()),
            Source::Borrowed(borrowed) => {
                let steps = borrowed.grounded_steps(self.animator, self.gait, self.effort, track);
                for ((_, pose, base), [left, right, ..]) in track.keys_mut().zip(steps) {
                    pair.take_steps(footing.body, pose, base, &[left, right]);
                }
            }
        }
    }

    /// Toned down to one of `EFFORTS`.
    pub fn eased(&self, effort: f32) -> Self {
        match self.source {
            Source::Motions(_) => self.with_waves(self.waves.scaled(effort, effort)),
            _ => Self { effort, ..self.clone() },
        }
    }

    pub fn with_waves(&self, waves: Waves) -> Self {
        Self { waves, ..self.clone() }
    }

    /// How much more the legs may thin, if it runs, leaps or lies.
    fn allowance(&self) -> [f32; 2] {
        if self.fold.is_some() || matches!(self.source, Source::LyingDown(_)) {
            let stoutness = self.animator.subject.body.four_legs().map_or(0.0, |legs| legs.stoutness);
            return LYING_ALLOWANCE.map(|allowance| allowance * (1.0 - stoutness * stoutness));
        }
        let is_folded = match self.source {
            Source::Borrowed(_) => self.gait.is_none_or(|gait| gait.stance < 0.4 || gait::lands_together(&gait, 0)),
            _ => self.gait.is_some_and(|gait| gait.stance <= CROUCHES[0][0]),
        };
        if is_folded { RUNNING_ALLOWANCE } else { [0.0; 2] }
    }

    /// As shares of `limits`. An artist's own take is not second-guessed.
    pub fn distortion(&self, track: &Track, limits: SkinDistortion) -> SkinDistortion {
        let gauge = self.animator.gauge().filter(|_| !matches!(self.source, Source::Take(_)));
        let own = gauge.map(|gauge| gauge.distortion(self.animator.subject, track)).unwrap_or_default();
        let [thinning, caving] = self.allowance();
        own.over(SkinDistortion { thinning: limits.thinning + thinning, caving: limits.caving + caving, ..limits })
    }

    /// Over 1 if it distorts the skin too much, or a gait crawls.
    pub fn excess(&self, detail: Detail) -> f32 {
        let Posed { track, crouch } = self.pose(detail);
        let gait_on_four = self.gait.zip(self.animator.subject.body.four_legs());
        let crawling = gait_on_four.map_or(0.0, |(gait, legs)| crouch / (curve(&CROUCHES, gait.stance) * legs.back));
        self.distortion(&track, EASE_ABOVE).worst().max(crawling)
    }

    /// The least height that any vertex of `part` comes to.
    pub fn lowest(&self, part: &Deformer, detail: Detail) -> f32 {
        let (subject, track) = (self.animator.subject, self.pose(detail).track);
        let posture = |key: usize| Posture {
            take: if let Source::Take(take) = self.source {
                Some(take.cut.pose(subject, track.phase(key)))
            } else {
                None
            },
            joints: Some(track.model_pose(&subject.body.skeleton, key)),
            is_flying: self.flying,
        };
        smallest((0..track.poses.len() - 1).flat_map(|key| part.positions(&posture(key))).map(|point| point.z))
    }
}
