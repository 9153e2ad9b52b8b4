//! The legs of an animal that stands, as the pools that rise from its soles until they meet.

use crate::lists::min_by_key;
use crate::math::Vec3;
use crate::mesh::surface::{Point, Surface};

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
        let nearest = min_by_key(self.members.iter().copied(), off).unwrap_or(self.foot);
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
