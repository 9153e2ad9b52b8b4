//! What each cue is worth. The figures are in `pipelines/labelling.toml`, which `fitting` writes.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;

use super::cues::Cues;

pub static WEIGHTS: LazyLock<Weights> =
    LazyLock::new(|| toml::from_str(include_str!("../../pipelines/labelling.toml")).expect("a test parses it"));

/// One of the judgements that a labelling is the sum of, in the order of the file's tables.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Part {
    Nose,
    Forelegs,
    HindLegs,
    TwoLegs,
    ForelegsPlacing,
    HindLegsPlacing,
    TwoLegsPlacing,
    Trunk,
}

#[derive(Clone, Default, Deserialize)]
pub struct Weights(pub IndexMap<String, Table>);

#[derive(Clone, Default, Deserialize)]
pub struct Table {
    /// What it costs to have this part at all.
    pub base: f32,
    pub cues: IndexMap<String, Weight>,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub struct Weight {
    /// The cue's mean and standard deviation, over parts that are rightly labelled.
    pub usual: f32,
    pub spread: f32,
    /// The cost of being above the usual, and of being away from it.
    pub slope: f32,
    pub bowl: f32,
}

impl Weight {
    /// What `slope` and `bowl` multiply. They level off, so that one odd cue does not outvote the rest.
    pub fn factors(&self, value: f32) -> [f32; 2] {
        let deviation = (value - self.usual) / self.spread;
        let softened = deviation / (1.0 + deviation.abs() / 4.0);
        [softened, softened * softened]
    }
}

impl Weights {
    /// The negative logarithm of how likely the cues are of that part.
    pub fn cost(&self, part: Part, cues: &Cues) -> f32 {
        let table = &self.0[part as usize];
        let cost = |(weight, &(_, value)): (&Weight, &(&str, f32))| {
            let [above, away] = weight.factors(value);
            weight.slope * above + weight.bowl * away
        };
        table.base + table.cues.values().zip(cues).map(cost).sum::<f32>()
    }
}
