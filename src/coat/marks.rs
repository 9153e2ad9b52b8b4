//! A mark of a coat: where on the body it lies, and in what pattern. `pipelines/coat-marks.toml` describes the keys.

use serde::Deserialize;

use super::noise;
use super::zones::Zone;
use crate::math::{Vec2, Vec3, smoothstep};
use crate::pipeline::{CoatKeys, PartColour};

/// A mark that is less `soft` has a sharp edge.
const SHARP: f32 = 0.042;

/// What a pipeline can give a colour. Each has a mark of its own name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    Fur,
    Back,
    Belly,
    Legs,
    Rump,
    Head,
    Muzzle,
    Throat,
    Ears,
    Mane,
    Wings,
    Tail,
    TailTip,
    Markings,
    Hooves,
    Horns,
    Antlers,
    Beak,
    Nose,
    Eyes,
}

impl Part {
    /// Each that the pipeline names, with its key.
    pub fn given(keys: &CoatKeys) -> impl Iterator<Item = (&'static str, PartColour)> {
        let CoatKeys { back, belly, legs, rump, head, muzzle, throat, ears, mane, wings, tail, .. } = *keys;
        let CoatKeys { tail_tip, markings, hooves, horns, antlers, beak, nose, eyes, .. } = *keys;
        let all = [
            ("fur", keys.fur.map(PartColour::Colour)),
            ("back", back),
            ("belly", belly),
            ("legs", legs),
            ("rump", rump),
            ("head", head),
            ("muzzle", muzzle),
            ("throat", throat),
            ("ears", ears),
            ("mane", mane),
            ("wings", wings),
            ("tail", tail),
            ("tail_tip", tail_tip),
            ("markings", markings),
            ("hooves", hooves),
            ("horns", horns),
            ("antlers", antlers),
            ("beak", beak),
            ("nose", nose),
            ("eyes", eyes),
        ];
        all.into_iter().filter_map(|(key, colour)| Some((key, colour?)))
    }

    /// Whether it is hair or feathers, which have a grain, take a dye and are shed for the winter.
    pub fn is_fur(self) -> bool {
        !matches!(self, Self::Hooves | Self::Horns | Self::Antlers | Self::Beak | Self::Nose | Self::Eyes)
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    #[default]
    Plain,
    Spots,
    Rosettes,
    Patches,
    /// Across the lie of the hair.
    Stripes,
    /// Along it.
    Streaks,
    /// Short dashes, as of grizzled fur or mottled feathers.
    Flecks,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Mark {
    pub part: Part,
    /// In each zone: from and to along it, and from and to around it.
    #[serde(default)]
    pub on: Vec<(Zone, [f32; 4])>,
    #[serde(default)]
    soft: f32,
    #[serde(default)]
    round: bool,
    #[serde(default)]
    pattern: Pattern,
    #[serde(default)]
    size: f32,
    #[serde(default)]
    fill: f32,
}

/// What a pattern is drawn from, at one texel.
pub struct Ground {
    /// In girths.
    pub point: Vec3,
    pub normal: Vec3,
    /// From -1 to 1: the tufts of the fur, which fray every edge.
    pub tuft: f32,
}

/// Patterns are finer on the head and the legs.
fn fineness(zone: Zone) -> f32 {
    match zone {
        Zone::Head | Zone::Ears => 2.2,
        Zone::Legs => 1.5,
        _ => 1.0,
    }
}

impl Mark {
    pub fn is_sharp(&self) -> bool {
        self.soft < SHARP && !self.round && self.part.is_fur()
    }

    /// False if `span` cannot reach any point within `margin` of a triangle with these corners.
    pub fn may_cover(&self, span: &[f32; 4], [a, b, c]: [Vec2; 3], margin: f32) -> bool {
        let (low, high) = (a.inf(&b).inf(&c), a.sup(&b).sup(&c));
        (0..2).all(|axis| {
            let (from, to) = (span[2 * axis], span[2 * axis + 1]);
            let reach = margin + if self.round { self.soft * (to - from) / 2.0 } else { self.soft };
            (from <= 0.0 || high[axis] > from - reach) && (to >= 1.0 || low[axis] < to + reach)
        })
    }

    /// How much of `place` is within `span`, which is one of its own.
    #[inline]
    pub fn cover(&self, span: &[f32; 4], place: Vec2) -> f32 {
        let [from, to, top, bottom] = *span;
        if self.round {
            let (along, around) =
                ((2.0 * place.x - from - to) / (to - from), (2.0 * place.y - top - bottom) / (bottom - top));
            return smoothstep((along * along + around * around).sqrt(), 1.0 + self.soft, 1.0 - self.soft);
        }
        // A span that reaches the end of its zone has no edge there.
        let after = |value: f32, edge: f32| {
            if edge <= 0.0 { 1.0 } else { smoothstep(value, edge - self.soft, edge + self.soft) }
        };
        let around = after(place.y, top) * after(1.0 - place.y, 1.0 - bottom);
        if around == 0.0 { 0.0 } else { around * after(place.x, from) * after(1.0 - place.x, 1.0 - to) }
    }

    /// How much of the pattern shows at a `place` in a `zone` whose hair has this `lie`.
    #[inline]
    pub fn pattern(&self, zone: Zone, place: Vec2, lie: Vec3, ground: &Ground) -> f32 {
        if self.pattern == Pattern::Plain {
            return 1.0;
        }
        let point = ground.point * (fineness(zone) / self.size);
        let bands = |phase: f32, width: f32| {
            let from_middle = 2.0 * (phase.rem_euclid(1.0) - 0.5).abs();
            smoothstep(from_middle + 0.12 * ground.tuft, width + 0.12, width - 0.12)
        };
        match self.pattern {
            Pattern::Plain => 1.0,
            Pattern::Spots => {
                smoothstep(noise::to_dot(point, ground.normal) + 0.05 * ground.tuft, 1.25 * self.fill, 0.75 * self.fill)
            }
            Pattern::Rosettes => {
                let to_dot = noise::to_dot(point, ground.normal);
                let ring = smoothstep((to_dot - self.fill).abs() + 0.13 * noise::value(point * 3.5), 0.12, 0.05);
                ring.max(0.25 * smoothstep(to_dot, self.fill, 0.8 * self.fill))
            }
            Pattern::Patches => {
                let point = ground.point / self.size;
                let level = noise::value(point) + 0.3 * noise::value(point * 2.7) + 0.04 * ground.tuft;
                smoothstep(level - (0.5 - self.fill), -0.025, 0.025)
            }
            Pattern::Stripes => {
                let width = self.fill * (1.0 + 0.7 * noise::value(point.add_scalar(17.0) * 0.7));
                bands(point.dot(&lie) + 0.55 * noise::value(point * 0.45), width)
            }
            Pattern::Streaks => bands(place.y / self.size + 0.1 * noise::value(ground.point * 2.0), self.fill),
            Pattern::Flecks => {
                let drawn_out = point - lie * 0.75 * point.dot(&lie);
                smoothstep(noise::value(drawn_out) - (0.5 - self.fill), -0.45, 0.45)
            }
        }
    }
}
