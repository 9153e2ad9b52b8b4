//! Small faults that real files have, mended and counted.

use std::collections::{BTreeMap, VecDeque};

use crate::diagnostics::Log;
use crate::math::{Triangle, Vec3, area_vector, corners, unit_or};
use crate::model::{Part, Weights};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Repair {
    WeightTotal,
    NoWeights,
    Normal,
    Uv,
    KeyOrder,
    ForeignChannel,
    LinesOrPoints,
    InBetweenShape,
    DualQuaternionSkin,
}

impl Repair {
    fn describe(self) -> &'static str {
        match self {
            Self::WeightTotal => "vertices whose skin weights did not total 1, renormalised",
            Self::NoWeights => "vertices without skin weights, bound like their neighbours",
            Self::Normal => "normals that were zero or not numbers, made from the faces",
            Self::Uv => "texture coordinates that were not numbers, set to 0",
            Self::KeyOrder => "animation keys out of order, moved up to the key before",
            Self::ForeignChannel => "animation channels that move no node or morph target, ignored",
            Self::LinesOrPoints => "sets of lines or points, which the game cannot draw, left out",
            Self::InBetweenShape => "in-between blend shapes, replaced by a straight blend",
            Self::DualQuaternionSkin => "dual-quaternion skins, blended linearly instead",
        }
    }
}

#[derive(Default)]
pub struct Repairs(BTreeMap<Repair, usize>);

impl Repairs {
    pub fn count(&mut self, repair: Repair, count: usize) {
        if count > 0 {
            *self.0.entry(repair).or_default() += count;
        }
    }

    pub fn tell(&self, log: &mut Log) {
        for (repair, count) in &self.0 {
            log.note(format!("{}: {count}", repair.describe()));
        }
    }

    /// Mends normals and texture coordinates. The part's triangles must be in range.
    pub fn surface(&mut self, part: &mut Part) {
        let is_bad = |normal: &Vec3| !(1e-12..1e12).contains(&normal.norm_squared());
        let bad = part.normals.iter().filter(|normal| is_bad(normal)).count();
        self.count(Repair::Normal, bad);
        if bad == part.normals.len() {
            part.normals.clear();
        } else if bad > 0 {
            let mut sums = vec![Vec3::zeros(); part.positions.len()];
            for &triangle in &part.triangles {
                let area = area_vector(corners(&part.positions, triangle));
                triangle.iter().for_each(|&vertex| sums[vertex as usize] += area);
            }
            for (normal, sum) in part.normals.iter_mut().zip(sums).filter(|(normal, _)| is_bad(normal)) {
                *normal = unit_or(sum, Vec3::y());
            }
        }
        for uv in part.uvs.iter_mut().filter(|uv| !uv.iter().all(|x| x.abs() < 1e9)) {
            uv.fill(0.0);
            self.count(Repair::Uv, 1);
        }
    }

    /// Weights that are positive and total 1. A vertex with none copies the nearest along the surface that has some,
    /// and failing that follows the joint that it lists first. Each vertex must list one.
    pub fn weights(&mut self, raw: &Weights, vertices: usize, triangles: &[Triangle]) -> Weights {
        let used = |vertex| raw.of(vertex).iter().copied().filter(|&(_, weight)| weight > 0.0);
        let total = |vertex| used(vertex).map(|(_, weight)| weight).sum::<f32>();
        let mut donors: Vec<Option<usize>> = (0..vertices).map(|v| (total(v) > 1e-12).then_some(v)).collect();
        let unweighted = donors.iter().filter(|donor| donor.is_none()).count();
        // The margin lets four weights rounded to bytes pass as whole.
        let off = donors.iter().flatten().filter(|&&vertex| (total(vertex) - 1.0).abs() > 0.01).count();
        self.count(Repair::NoWeights, unweighted);
        self.count(Repair::WeightTotal, off);
        if unweighted > 0 {
            spread(&mut donors, triangles);
        }
        let mut weights = Weights::default();
        for (vertex, donor) in donors.into_iter().enumerate() {
            match donor.map(|donor| (donor, total(donor))) {
                Some((donor, sum)) => weights.push(used(donor).map(|(j, w)| (j, w / sum)).filter(|&(_, w)| w > 0.0)),
                None => weights.push([(raw.of(vertex)[0].0, 1.0)]),
            }
        }
        weights
    }
}

/// Fills each gap in `donors` from the fewest edges away.
fn spread(donors: &mut [Option<usize>], triangles: &[Triangle]) {
    let edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, a), (b, c), (c, b), (c, a), (a, c)]);
    let mut edges: Vec<(u32, u32)> = edges.filter(|&(_, to)| donors[to as usize].is_none()).collect();
    edges.sort_unstable();
    let mut front: VecDeque<usize> = donors.iter().flatten().copied().collect();
    while let Some(vertex) = front.pop_front() {
        let first = edges.partition_point(|&(from, _)| (from as usize) < vertex);
        for &(_, to) in edges[first..].iter().take_while(|&&(from, _)| from as usize == vertex) {
            if donors[to as usize].is_none() {
                donors[to as usize] = donors[vertex];
                front.push_back(to as usize);
            }
        }
    }
}
