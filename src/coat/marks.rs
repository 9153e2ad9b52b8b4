//! A mark of a coat: where on the body it lies, and in what pattern. `pipelines/coat-marks.toml` describes the keys.

use serde::Deserialize;

use super::lanes::{Lanes, Vectors};
use super::noise;
use super::zones::Zone;
use crate::math::{Vec2, Vec3};
use crate::pipeline::{CoatKeys, PartColour};

/// A mark that is less `soft` has a sharp edge.
const SHARP: f32 = 0.042;
/// No edge is less soft.
const HARDEST: f32 = 1e-4;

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

/// What a pattern is drawn from, at some texels.
pub struct Ground {
    /// In girths.
    pub points: Vectors,
    pub normals: Vectors,
    /// From -1 to 1: the tufts of the fur, which fray every edge.
    pub tuft: Lanes,
}

/// Where some texels are in a zone.
#[derive(Clone, Copy, Default)]
pub struct Places {
    pub along: Lanes,
    pub around: Lanes,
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

    /// How much of each place is within `span`, which is one of its own.
    #[inline(always)]
    pub fn cover(&self, span: &[f32; 4], Places { along, around }: Places) -> Lanes {
        let ([from, to, top, bottom], soft) = (*span, self.soft.max(HARDEST));
        if self.round {
            let along = (along * 2.0 - (from + to)) * (1.0 / (to - from));
            let around = (around * 2.0 - (top + bottom)) * (1.0 / (bottom - top));
            return (along * along + around * around).map(f32::sqrt).smoothstep(1.0 + soft, 1.0 - soft);
        }
        // A span that reaches the end of its zone has no edge there.
        let mut cover = Lanes::from(1.0);
        for (values, start, end) in [(along, from, to), (around, top, bottom)] {
            if start > 0.0 {
                cover = cover * values.smoothstep(start - soft, start + soft);
            }
            if end < 1.0 {
                cover = cover * values.smoothstep(end + soft, end - soft);
            }
        }
        cover
    }

    /// How much of the pattern shows at `places` in a `zone` whose hair has this `lie`.
    #[inline(always)]
    pub fn pattern(&self, zone: Zone, places: &Places, lie: Vec3, ground: &Ground) -> Lanes {
        let (points, fill) = (|| ground.points.scaled(fineness(zone) / self.size), self.fill);
        let bands = |phase: Lanes, width: Lanes| {
            let from_middle = phase.map(|phase| 2.0 * (phase - phase.floor() - 0.5).abs());
            (from_middle + ground.tuft * 0.12 - width).smoothstep(0.12, -0.12)
        };
        match self.pattern {
            Pattern::Plain => 1.0.into(),
            Pattern::Spots => {
                (noise::to_dot(points(), ground.normals) + ground.tuft * 0.05).smoothstep(1.25 * fill, 0.75 * fill)
            }
            Pattern::Rosettes => {
                let to_dot = noise::to_dot(points(), ground.normals);
                let to_ring = (to_dot - fill).map(f32::abs) + noise::value(points().scaled(3.5)) * 0.13;
                to_ring.smoothstep(0.12, 0.05).max(to_dot.smoothstep(fill, 0.8 * fill) * 0.25)
            }
            Pattern::Patches => {
                let points = ground.points.scaled(1.0 / self.size);
                let level = noise::value(points) + noise::value(points.scaled(2.7)) * 0.3 + ground.tuft * 0.04;
                (level - (0.5 - fill)).smoothstep(-0.025, 0.025)
            }
            Pattern::Stripes => {
                let width = (noise::value(points().map(|axis| (axis + 17.0) * 0.7)) * 0.7 + 1.0) * fill;
                bands(points().dot(lie) + noise::value(points().scaled(0.45)) * 0.55, width)
            }
            Pattern::Streaks => {
                bands(places.around * (1.0 / self.size) + noise::value(ground.points.scaled(2.0)) * 0.1, fill.into())
            }
            Pattern::Flecks => (noise::value(points().squashed(lie, 0.75)) - (0.5 - fill)).smoothstep(-0.45, 0.45),
        }
    }
}
