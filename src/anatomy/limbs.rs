//! The parts of an upright surface that reach down on their own: legs, and whatever resembles them.

use crate::lists::{Sets, least};
use crate::math::Vec3;
use crate::mesh::surface::{Point, Surface};

/// A lowest point, and how far a level can rise from it before it meets the water from a lower one.
#[derive(Debug, Clone, Copy)]
pub struct Tip {
    pub point: Point,
    pub rise: f32,
}

/// The tips, longest first.
pub fn tips(surface: &Surface) -> Vec<Tip> {
    let height = |point: Point| surface.points[point].z;
    let mut order: Vec<(f32, u32)> = surface.all().map(|point| (height(point), point as u32)).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    let mut ranks = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&(_, point), rank)| ranks[point as usize] = rank);
    // Over ranks, a set's root is its lowest point.
    let (mut pools, mut tips) = (Sets::new(order.len()), Vec::new());
    for (&(level, point), rank) in order.iter().zip(0..) {
        for other in surface.neighbours(point as Point).map(|other| ranks[other]).filter(|&other| other < rank) {
            let (a, b) = (pools.root(rank), pools.root(other));
            let (bottom, lowest) = order[a.max(b) as usize];
            if pools.join(a, b) && level - bottom > surface.step {
                tips.push(Tip { point: lowest as Point, rise: level - bottom });
            }
        }
    }
    tips.sort_by(|a, b| b.rise.total_cmp(&a.rise));
    // The lowest of all meets no lower water, so it is given the rise of the longest that does.
    tips.insert(0, Tip { point: order[0].1 as Point, rise: tips.first().map_or(0.0, |tip| tip.rise) });
    tips
}

/// The surface from a foot up to where it meets another limb.
#[derive(Debug, Clone)]
pub struct Limb {
    pub foot: Point,
    pub members: Vec<Point>,
    pub bottom: f32,
    pub top: f32,
}

pub fn grow(surface: &Surface, feet: &[Point]) -> Vec<Limb> {
    let height = |point: Point| surface.points[point].z;
    let seeds: Vec<_> = feet.iter().map(|&foot| (foot, height(foot))).collect();
    let flood = surface.flood(&seeds, |level, _, to| level.max(height(to)));
    let mut limbs: Vec<Limb> =
        seeds.iter().map(|&(foot, z)| Limb { foot, members: vec![foot], bottom: z, top: f32::INFINITY }).collect();
    for point in surface.all() {
        let Some(limb) = limbs.get_mut(flood.seeds[point] as usize) else { continue };
        for other in surface.neighbours(point).filter(|&other| flood.seeds[other] != flood.seeds[point]) {
            limb.top = limb.top.min(flood.costs[point].max(flood.costs[other]));
        }
    }
    limbs.iter_mut().filter(|limb| limb.top.is_infinite()).for_each(|limb| limb.top = limb.bottom);
    for point in surface.all() {
        let (Some(limb), level) = (limbs.get_mut(flood.seeds[point] as usize), flood.costs[point]) else { continue };
        // A hollow that is reached only from high up is the belly or an udder; one reached from low down is a toe.
        let hangs = level > height(point) && level > (height(limb.foot) + limb.top) / 2.0;
        if level < limb.top && !hangs && point != limb.foot {
            limb.members.push(point);
            limb.bottom = limb.bottom.min(height(point));
        }
    }
    limbs
}

impl Limb {
    pub fn length(&self) -> f32 {
        self.top - self.bottom
    }

    /// The members between two shares of its length.
    pub fn band(&self, surface: &Surface, from: f32, to: f32) -> impl Iterator<Item = Point> {
        let heights = self.bottom + from * self.length()..=self.bottom + to * self.length();
        self.members.iter().copied().filter(move |&point| heights.contains(&surface.points[point].z))
    }

    /// The middle of the limb at height `z`.
    pub fn centre_at(&self, surface: &Surface, z: f32) -> Vec3 {
        let off = |point: &Point| (surface.points[*point].z - z).abs();
        let nearest = least(self.members.iter().copied(), off).unwrap_or(self.foot);
        let half = off(&nearest) + (0.06 * self.length()).max(0.6 * surface.step);
        let centre = surface.centre(self.members.iter().copied().filter(|point| off(point) <= half));
        centre.unwrap_or(surface.points[nearest]).xy().push(z)
    }

    /// The middle at a share of its length.
    pub fn along(&self, surface: &Surface, share: f32) -> Vec3 {
        self.centre_at(surface, self.bottom + share * self.length())
    }

    /// Where it leaves the body; a little below the top, where it may already flare into the belly.
    pub fn root(&self, surface: &Surface) -> Vec3 {
        self.along(surface, 0.8)
    }
}
