//! Fits `pipelines/labelling.toml` to labelled statues. `.ci/checks/labelled_statues.py` writes them to a folder, and
//! `FOXCONV_STATUES=FOLDER cargo test --lib fit_the_weights -- --ignored --nocapture` rewrites the file.

use std::fmt::Write;
use std::path::Path;

use rayon::prelude::*;

use super::branches::Branches;
use super::cues::Cues;
use super::graph::coarsen;
use super::label::{self, Evidence, Labelling, Legs};
use super::weights::{Part, Table, Weight, Weights};
use crate::lists::{min_by_key, smallest};
use crate::math::{Triangle, Vec3};
use crate::mesh::surface::{Point, Surface};

const TABLES: [&str; 8] =
    ["nose", "forelegs", "hind_legs", "two_legs", "forelegs_placing", "hind_legs_placing", "two_legs_placing", "trunk"];
/// In spans: a tip this near to a mark is on that paw, on the muzzle, or at least on the head.
const ON_PAW: f32 = 0.25;
const ON_MUZZLE: f32 = 0.13;
const ON_HEAD: f32 = 0.5;
const ROUNDS: usize = 10;
const BATCH: usize = 16;
const LEARNING_RATE: f32 = 0.12;
/// Each weight is drawn toward a plain bell curve, this hard. That is what carries over to other animals.
const PLAIN_BOWL: f32 = 0.12;
const RESTRAINT: f32 = 0.012;
/// While fitting, another way up costs little, so that the cues learn to tell.
const OTHER_UP: f32 = 1.0;
/// Less likely labellings teach nothing.
const NEGLIGIBLE: f32 = 0.003;

/// A mesh with +Z about up, as `.ci/checks/labelled_statues.py` writes it.
#[derive(serde::Deserialize)]
struct Written {
    positions: Vec<[f32; 3]>,
    triangles: Vec<Triangle>,
    /// Vertices: the nose, then the paws from the front.
    marks: Vec<usize>,
    held_out: bool,
}

struct Statue {
    name: String,
    all: Branches,
    marks: Vec<Point>,
    held_out: bool,
}

impl Statue {
    fn read(path: &Path) -> Self {
        let written: Written = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        let positions: Vec<Vec3> = written.positions.into_iter().map(Vec3::from).collect();
        let surface = Surface::new(&positions, &written.triangles);
        let all = Branches::find(coarsen(&surface), Vec3::z());
        let node = |&vertex: &usize| all.graph.web.of_vertex[surface.web.of_vertex[vertex] as usize] as Point;
        let marks = written.marks.iter().map(node).collect();
        Self { name: path.file_stem().unwrap().to_string_lossy().into(), all, marks, held_out: written.held_out }
    }

    /// Whether a branch ends at a mark, or no more than `slack` spans from it.
    fn is_at(&self, branch: usize, mark: usize, slack: f32) -> bool {
        let (all, node) = (&self.all, self.marks[mark]);
        let is_near = (all.tip(branch) - all.graph.points[node]).norm() < slack * all.span;
        let nearest = min_by_key(self.marks.iter(), |&&mark| all.each[branch].distances[mark]);
        (is_near || all.nearest(node) == branch) && nearest == Some(&node)
    }

    fn is_right(&self, labelling: &Labelling, nose_slack: f32) -> bool {
        let legs = labelling.legs.branches();
        let has_paw = |mark: usize| legs[(mark - 1) / 2 * 2..][..2].iter().any(|&leg| self.is_at(leg, mark, ON_PAW));
        legs.len() + 1 == self.marks.len()
            && self.is_at(labelling.nose, 0, nose_slack)
            && (1..self.marks.len()).all(has_paw)
    }

    fn truth(&self) -> Labelling {
        let branches: Vec<usize> = self.marks.iter().map(|&mark| self.all.nearest(mark)).collect();
        let legs = match branches[1..] {
            [a, b, c, d] => Legs::Four { fore: [a, b], hind: [c, d] },
            [a, b] => Legs::Two([a, b]),
            _ => Legs::None,
        };
        Labelling { nose: branches[0], legs, up: Vec3::z(), cost: 0.0, likeness: 1.0 }
    }

    /// Whether each mark has a branch of its own.
    fn is_learnable(&self) -> bool {
        let branches: Vec<usize> = self.marks.iter().map(|&mark| self.all.nearest(mark)).collect();
        (1..branches.len()).all(|index| !branches[..index].contains(&branches[index]))
    }

    fn ranked(&self, weights: &Weights, other_up: f32) -> Vec<Labelling> {
        label::rank(&self.all, &Evidence { ups: label::ups(Vec3::z(), other_up), ..Evidence::default() }, weights)
    }

    /// The parts whose cost should fall (positive) or rise (negative), to make the right labellings likelier.
    fn lessons(&self, weights: &Weights) -> Vec<(f32, Part, Cues)> {
        let mut ranked = self.ranked(weights, OTHER_UP);
        let is_right = |labelling: &Labelling| labelling.up == Vec3::z() && self.is_right(labelling, ON_MUZZLE);
        if !ranked.iter().any(is_right) {
            let cost = self.truth().parts(&self.all).iter().map(|(part, cues)| weights.cost(*part, cues)).sum();
            ranked.push(Labelling { cost, ..self.truth() });
        }
        let of_all = likelihoods(ranked.iter().map(|labelling| labelling.cost).collect());
        let of_right = likelihoods(ranked.iter().map(|one| if is_right(one) { one.cost } else { 1e9 }).collect());
        let mut lessons = Vec::new();
        for (index, labelling) in ranked.iter().enumerate() {
            let lack = of_right[index] - of_all[index];
            if lack.abs() > NEGLIGIBLE {
                lessons.extend(labelling.parts(&self.all).into_iter().map(|(part, cues)| (lack, part, cues)));
            }
        }
        lessons
    }
}

fn likelihoods(costs: Vec<f32>) -> Vec<f32> {
    let best = smallest(costs.iter().copied());
    let odds: Vec<f32> = costs.iter().map(|cost| libm::expf(best - cost)).collect();
    let total: f32 = odds.iter().sum();
    odds.iter().map(|odds| odds / total).collect()
}

/// Each cue as a bell curve about what the right labellings have.
fn plain_weights(statues: &[&Statue]) -> Weights {
    let parts: Vec<(Part, Cues)> = statues.iter().flat_map(|statue| statue.truth().parts(&statue.all)).collect();
    let table = |index: usize| {
        let rows: Vec<&Cues> = parts.iter().filter(|part| part.0 as usize == index).map(|part| &part.1).collect();
        let weight = |cue: usize| {
            let usual = rows.iter().map(|row| row[cue].1).sum::<f32>() / rows.len() as f32;
            let variance = rows.iter().map(|row| (row[cue].1 - usual) * (row[cue].1 - usual)).sum::<f32>();
            let spread = (variance / rows.len() as f32).sqrt().max(0.03);
            (rows[0][cue].0.to_owned(), Weight { usual, spread, slope: 0.0, bowl: PLAIN_BOWL })
        };
        Table { base: -0.25 * rows[0].len() as f32, cues: (0..rows[0].len()).map(weight).collect() }
    };
    Weights(TABLES.iter().enumerate().map(|(index, name)| (name.to_string(), table(index))).collect())
}

/// Stochastic gradient descent on the likelihood of the right labellings.
fn fit(statues: &[&Statue]) -> Weights {
    let mut weights = plain_weights(statues);
    let batches = statues.len().div_ceil(BATCH);
    for step in 0..ROUNDS * batches {
        let rate = LEARNING_RATE * (1.0 - step as f32 / (ROUNDS * batches) as f32);
        let batch: Vec<&Statue> = statues.iter().copied().skip(step % batches).step_by(batches).collect();
        let lessons: Vec<_> = batch.par_iter().flat_map(|statue| statue.lessons(&weights)).collect();
        for (lack, part, cues) in lessons {
            let (table, change) = (&mut weights.0[part as usize], rate * lack / batch.len() as f32);
            table.base -= 5.0 * change;
            for (weight, (_, value)) in table.cues.values_mut().zip(cues) {
                let [above, away] = weight.factors(value);
                weight.slope -= change * above;
                weight.bowl -= 0.4 * change * away;
            }
        }
        for weight in weights.0.values_mut().flat_map(|table| table.cues.values_mut()) {
            weight.slope -= rate * RESTRAINT * weight.slope;
            weight.bowl = (weight.bowl - rate * RESTRAINT * (weight.bowl - PLAIN_BOWL)).max(0.0);
        }
    }
    weights
}

fn report(title: &str, statues: &[&Statue], weights: &Weights) {
    let is_wrong = |statue: &&&Statue| {
        let best = min_by_key(statue.ranked(weights, super::OTHER_UP), |labelling| labelling.cost);
        !best.is_some_and(|best| statue.is_learnable() && statue.is_right(&best, ON_HEAD))
    };
    let wrong: Vec<&str> = statues.par_iter().filter(is_wrong).map(|statue| statue.name.as_str()).collect();
    println!("{title}: {} of {} right. Wrong: {}", statues.len() - wrong.len(), statues.len(), wrong.join(" "));
}

fn written(weights: &Weights) -> String {
    let mut text =
        String::from("# What each cue of src/anatomy/cues.rs is worth. src/anatomy/fitting.rs writes this file.\n");
    for (name, table) in &weights.0 {
        writeln!(text, "\n[{name}]\nbase = {:.3}", table.base).unwrap();
        for (cue, Weight { usual, spread, slope, bowl }) in &table.cues {
            let figures = format!("usual = {usual:.3}, spread = {spread:.3}, slope = {slope:.3}, bowl = {bowl:.3}");
            writeln!(text, "cues.{cue} = {{ {figures} }}").unwrap();
        }
    }
    text
}

/// Says how a fit to some animals does on the others, and then fits to them all.
#[test]
#[ignore = "needs a folder of labelled statues, named by FOXCONV_STATUES"]
pub fn fit_the_weights() {
    let folder = std::fs::read_dir(std::env::var("FOXCONV_STATUES").unwrap()).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let statues: Vec<Statue> = paths.par_iter().map(|path| Statue::read(path)).collect();
    let (held_out, tuned): (Vec<&Statue>, Vec<&Statue>) = statues.iter().partition(|statue| statue.held_out);
    let weights = fit(&tuned.iter().copied().filter(|statue| statue.is_learnable()).collect::<Vec<_>>());
    report("tuned", &tuned, &weights);
    report("held out", &held_out, &weights);
    let weights = fit(&statues.iter().filter(|statue| statue.is_learnable()).collect::<Vec<_>>());
    report("fitted to all", &statues.iter().collect::<Vec<_>>(), &weights);
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/pipelines/labelling.toml"), written(&weights)).unwrap();
}
