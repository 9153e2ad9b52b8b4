//! A COLLADA sampler: keys with step, linear or Bezier interpolation.

use super::xml::{self, Element, Library, Table, fault};
use crate::diagnostics::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Segment {
    Step,
    Linear,
    Bezier,
}

pub struct Curve {
    pub times: Vec<f32>,
    /// How each key leads to the next.
    pub segments: Vec<Segment>,
    /// Numbers a key.
    pub width: usize,
    values: Table,
    /// Into and out of each key: a time and a value for each number.
    handles: Option<[Table; 2]>,
}

impl Curve {
    pub fn read(sampler: Element, library: &Library) -> Result<Self> {
        let table = |semantic| library.table(library.source(sampler, semantic)?, 1);
        let (times, values) = (table("INPUT")?.all().to_vec(), table("OUTPUT")?);
        let width = values.all().len() / times.len().max(1);
        if width * times.len() != values.all().len() || (width == 0 && !times.is_empty()) {
            return Err(fault(sampler, "does not have one value for each time"));
        }
        if !times.is_sorted() || !times.iter().all(|time| time.is_finite()) {
            return Err(fault(sampler, "has times that are out of order, or not numbers"));
        }
        let handles = ["IN_TANGENT", "OUT_TANGENT"].map(|semantic| table(semantic).ok());
        let handles = match handles.map(|table| table.filter(|table| table.all().len() == 2 * values.all().len())) {
            [Some(into), Some(out)] => Some([into, out]),
            _ => None,
        };
        let names = library.source(sampler, "INTERPOLATION").map(xml::names).unwrap_or_default();
        let segment = |key: usize| match names.get(key).or(names.last()).copied() {
            Some("STEP") => Segment::Step,
            Some("BEZIER") if handles.is_some() => Segment::Bezier,
            _ => Segment::Linear,
        };
        Ok(Self { segments: (0..times.len()).map(segment).collect(), times, width, values, handles })
    }

    /// Writes the value at `time` to `out`, which is `width` long. The curve must have a key.
    pub fn sample(&self, time: f32, out: &mut [f32]) {
        let key = self.times.partition_point(|&start| start <= time).saturating_sub(1);
        let (start, values) = (self.times[key], self.values.all());
        let end = self.times.get(key + 1).copied().filter(|_| time > start);
        for (number, out) in out.iter_mut().enumerate() {
            let (here, next) = (key * self.width + number, (key + 1) * self.width + number);
            *out = match (end, self.segments[key], &self.handles) {
                (None, ..) | (_, Segment::Step, _) => values[here],
                (Some(end), Segment::Bezier, Some([into, out])) => {
                    let (out, into) = (&out.all()[2 * here..], &into.all()[2 * next..]);
                    let along = solve([start, out[0], into[0], end], time);
                    bezier([values[here], out[1], into[1], values[next]], along)
                }
                (Some(end), ..) => values[here] + (values[next] - values[here]) * (time - start) / (end - start),
            };
        }
    }
}

fn bezier([a, b, c, d]: [f32; 4], t: f32) -> f32 {
    let s = 1.0 - t;
    s * s * (s * a + 3.0 * t * b) + t * t * (3.0 * s * c + t * d)
}

/// Where a rising Bezier reaches `target`, by bisection.
fn solve(points: [f32; 4], target: f32) -> f32 {
    let (mut low, mut step) = (0.0, 0.5);
    for _ in 0..22 {
        if bezier(points, low + step) <= target {
            low += step;
        }
        step /= 2.0;
    }
    low
}
