//! Finds what grows out of a head, and tells ears from horns.

use rayon::prelude::*;

use super::skull::Skull;
use super::table::Build;
use crate::body::{Body, Role};
use crate::lists::{Lists, Sets, largest, min_by_key, smallest};
use crate::math::{Vec3, area_vector, corners, mean};
use crate::mesh::surface::Point;
use crate::model::Model;
use crate::orient::PlacedMesh;
use crate::words::says;

/// Lengths here are in radii of the braincase. An ear and a horn may be one at the root, so they are told apart
/// beyond the first clearance, and then followed down to the second.
const CLEAR: f32 = 0.42;
pub const ROOT: f32 = 0.1;
const WIDEST_ROOT: f32 = 0.9;
/// What stands out of a bird's face farther from the midline is an owl's brow.
const WIDEST_BEAK: f32 = 0.7;
/// What follows the neck, and not the head, may still be an ear this near the braincase.
const NEAR_HEAD: f32 = 2.6;
/// A mane, a crest or a beard lies this near the midline on average.
const MIDLINE: f32 = 0.22;
/// Nothing is joined across this strip, so that a forelock does not make one piece of two ears.
const PARTING: f32 = 0.06;
/// An ear or a horn is rooted no lower than this under the line of the head, and no nearer the tip than this share of
/// the way to the braincase.
const LOWEST_ROOT: f32 = -0.45;
const FOREMOST_ROOT: f32 = 0.55;
/// A piece that stays this far from the core is a loose tine.
const AFLOAT: f32 = 1.3;
/// No ear of a horned animal is longer, and none has less area than this share of the square of its length.
const LONGEST_EAR: f32 = 3.4;
const NARROWEST_EAR: f32 = 0.55;
/// Roots this near each other are one.
const BESIDE: f32 = 0.35;
/// What is shorter, and grows under the ear, is fur.
const LONGEST_TUFT: f32 = 2.0;
/// A bump with less area is nothing.
const LEAST_AREA: f32 = 0.12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Kind {
    Ear,
    /// Or an antler.
    Horn,
}

pub struct Outgrowth {
    pub kind: Kind,
    pub root: Vec3,
    pub length: f32,
}

pub struct Outgrowths {
    pub each: Vec<Outgrowth>,
    /// For each point of the surface: which of them it belongs to, and its `Skull::clearance`.
    pub owners: Vec<Option<usize>>,
    pub clearances: Vec<f32>,
}

/// A connected piece of what is clear of the core.
struct Piece<'a> {
    points: &'a [u32],
    root: Vec3,
    /// These two are in radii of the braincase.
    length: f32,
    area: f32,
    is_afloat: bool,
    is_named_horn: bool,
}

impl Outgrowths {
    /// On a kind without horns, only what the download names so is a horn. A bird has neither horns nor ears.
    pub fn find(animal: &PlacedMesh, model: &Model, body: &Body, skull: &Skull, build: &Build) -> Self {
        let (surface, web) = (&animal.surface, &animal.surface.web);
        let is_horn_part: Vec<bool> = model.parts.iter().map(|part| names_horn(&part.names)).collect();
        let (in_head, in_neck) = (body.share_in(Role::Head, animal), body.share_in(Role::Neck, animal));
        let (mut on_head, mut is_named) = (vec![false; surface.points.len()], vec![false; surface.points.len()]);
        for (vertex, point) in web.of_vertex.iter().map(|&point| point as Point).enumerate() {
            let is_near = (surface.points[point] - skull.centre).norm() < NEAR_HEAD * skull.radius;
            let at = skull.local(surface.points[point]);
            on_head[point] = match build.has_beak {
                true => at.x < skull.length() && at.y.abs() < WIDEST_BEAK * skull.radius,
                false => in_head[vertex] > 0.3 || is_near && in_neck[vertex] > 0.3,
            };
            is_named[point] = is_horn_part[animal.mesh.parts[vertex].0];
        }
        let clearance = |(&point, &on_head): (&Vec3, &bool)| if on_head { skull.clearance(point) } else { 0.0 };
        let clearances: Vec<f32> = surface.points.par_iter().zip(&on_head).map(clearance).collect();

        let mut areas = vec![0.0; surface.points.len()];
        for &triangle in web.triangles.iter().filter(|triangle| on_head[triangle[0] as usize]) {
            let area = area_vector(corners(&surface.points, triangle).map(|point| point / skull.radius)).norm() / 2.0;
            triangle.iter().for_each(|&point| areas[point as usize] += area / 3.0);
        }
        let members = clear_pieces(animal, skull, &clearances);
        let measure = |points| Piece::measure(points, &surface.points, &clearances, &areas, &is_named, skull);
        let pieces: Vec<Piece> =
            members.iter().filter(|points| !points.is_empty() && !build.has_beak).filter_map(measure).collect();

        let mut found = Self { each: Vec::new(), owners: vec![None; surface.points.len()], clearances };
        for (piece, kind) in pieces.iter().zip(kinds(&pieces, skull, build.has_horns)) {
            let Some(kind) = kind else { continue };
            piece.points.iter().for_each(|&point| found.owners[point as usize] = Some(found.each.len()));
            found.each.push(Outgrowth { kind, root: piece.root, length: piece.length * skull.radius });
        }
        found.follow_to_roots(animal, skull);
        found
    }

    /// Hands each point that stands out a little to the neighbour that stands out more.
    fn follow_to_roots(&mut self, animal: &PlacedMesh, skull: &Skull) {
        let is_open = |point: usize| self.owners[point].is_none() && (ROOT..CLEAR).contains(&self.clearances[point]);
        let mut steps: Vec<(usize, usize)> = edges(animal).filter(|&(_, to)| is_open(to)).collect();
        steps.sort_by(|a, b| self.clearances[b.1].total_cmp(&self.clearances[a.1]));
        for (from, to) in steps {
            let is_near = |&owner: &usize| {
                let Outgrowth { root, length, .. } = self.each[owner];
                (animal.surface.points[to] - root).norm() < (0.5 * length).min(WIDEST_ROOT * skull.radius)
            };
            self.owners[to] = self.owners[to].or(self.owners[from].filter(is_near));
        }
    }

    pub fn kind_at(&self, point: Point) -> Option<Kind> {
        self.owners[point].map(|owner| self.each[owner].kind)
    }

    /// Midway between the roots of the ears, or else of the horns.
    pub fn poll(&self, skull: &Skull) -> Option<Vec3> {
        let on = |side: f32, kind: Kind| {
            let own = self.each.iter().filter(|one| one.kind == kind && skull.local(one.root).y * side > 0.0);
            min_by_key(own, |one| -one.length).map(|one| one.root)
        };
        [Kind::Ear, Kind::Horn].into_iter().find_map(|kind| Some(mean([on(-1.0, kind)?, on(1.0, kind)?])))
    }
}

fn names_horn(names: &crate::model::PartNames) -> bool {
    // A whole bighorn may be called "Big Horn", so the name must say nothing else.
    let is_horn = |name: &str| {
        let words = crate::words::words(name);
        words.iter().filter(|word| word.len() > 2).count() == 1 && says(name, &["horn", "antler"])
    };
    is_horn(&names.mesh) || is_horn(&names.node) || is_horn(&names.material)
}

/// Each side of each triangle, which gives most edges both ways.
fn edges(animal: &PlacedMesh) -> impl Iterator<Item = (Point, Point)> {
    let sides = animal.surface.web.triangles.iter().flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    sides.map(|(from, to)| (from as Point, to as Point))
}

fn clear_pieces(animal: &PlacedMesh, skull: &Skull, clearances: &[f32]) -> Lists<u32> {
    let aside = |point: Point| skull.local(animal.surface.points[point]).y / skull.radius;
    let is_clear = |point: Point| clearances[point] >= CLEAR;
    let mut sets = Sets::new(clearances.len());
    for (from, to) in edges(animal).filter(|&(from, to)| is_clear(from) && is_clear(to)) {
        if aside(from) * aside(to) > PARTING * PARTING {
            sets.join(from as u32, to as u32);
        }
    }
    let clear = (0..clearances.len() as u32).filter(|&point| is_clear(point as Point));
    Lists::grouped(clearances.len(), &clear.map(|point| (sets.root(point), point)).collect::<Vec<_>>())
}

impl<'a> Piece<'a> {
    /// None for a muzzle, a mane and the like.
    fn measure(
        points: &'a [u32],
        places: &[Vec3],
        clearances: &[f32],
        areas: &[f32],
        is_named: &[bool],
        skull: &Skull,
    ) -> Option<Self> {
        let each = || points.iter().map(|&point| point as Point);
        let least = smallest(each().map(|point| clearances[point]));
        // A horn may curl back to the neck, so the root is the low part that is nearest the braincase.
        let lowness = |&point: &Point| clearances[point] + (places[point] - skull.centre).norm() / skull.radius;
        let lowest = smallest(each().map(|point| lowness(&point)));
        let start = mean(each().filter(|point| lowness(point) < lowest + CLEAR).map(|point| places[point]));
        let is_afloat = least > AFLOAT && points.len() > 2;
        let inward = (skull.centre - start).cap_magnitude(least * skull.radius);
        let root = if is_afloat { start } else { start + inward };
        let length = largest(each().map(|point| (places[point] - root).norm())) / skull.radius;
        let area: f32 = each().map(|point| areas[point]).sum();
        let is_named_horn = each().all(|point| is_named[point]);

        let (at, middle) = (skull.local(root), skull.local(mean(each().map(|point| places[point]))));
        let is_on_crown = at.z > LOWEST_ROOT * skull.radius && at.x > FOREMOST_ROOT * skull.length();
        let is_beside = middle.y.abs() > MIDLINE * skull.radius;
        let is_tine = is_afloat && middle.x > FOREMOST_ROOT * skull.length() && middle.z > 0.0;
        let counts = is_named_horn || is_tine || is_on_crown && is_beside && area > LEAST_AREA;
        counts.then_some(Self { points, root, length, area, is_afloat, is_named_horn })
    }
}

/// None for a tuft of fur, and the like.
fn kinds(pieces: &[Piece], skull: &Skull, has_horns: bool) -> Vec<Option<Kind>> {
    let root = |piece: &Piece| skull.local(piece.root) / skull.radius;
    let ear_on = |side: f32| {
        let own: Vec<&Piece> = pieces.iter().filter(|piece| root(piece).y * side > 0.0 && !piece.is_afloat).collect();
        let unnamed = own.iter().copied().filter(|piece| !piece.is_named_horn);
        if !has_horns {
            return min_by_key(unnamed, |piece| -piece.length - root(piece).z.min(1.0));
        }
        // An ear is rooted lower and farther out than a horn. Where there is only one of them, an ear is the broader.
        let is_ear_shaped = |piece: &&Piece| {
            let is_broad = piece.area > NARROWEST_EAR * piece.length * piece.length;
            let is_under_another = own.iter().any(|other| root(other).z > root(piece).z + BESIDE / 2.0);
            piece.length < LONGEST_EAR && (is_broad || is_under_another)
        };
        min_by_key(unnamed.filter(is_ear_shaped), |piece| root(piece).z - root(piece).y.abs() - piece.area.min(0.5))
    };
    let ears = [ear_on(-1.0), ear_on(1.0)];
    let kind = |piece: &Piece| {
        let ear = ears[usize::from(root(piece).y > 0.0)];
        // The lining of an ear may be a piece of its own.
        let is_ear =
            |ear: &Piece| (root(ear) - root(piece)).norm() < BESIDE && (piece.length / ear.length - 1.0).abs() < 0.4;
        let is_tuft = |ear: &Piece| piece.length < LONGEST_TUFT && root(piece).z < root(ear).z && !piece.is_afloat;
        if piece.is_named_horn {
            Some(Kind::Horn)
        } else if ear.is_some_and(is_ear) {
            Some(Kind::Ear)
        } else {
            (has_horns && !ear.is_some_and(is_tuft)).then_some(Kind::Horn)
        }
    };
    pieces.iter().map(kind).collect()
}
