//! The labelled limbs, as later stages get them.

use super::branches::Branches;
use super::cues::Pair;
use super::figure::{Figure, Line};
use super::wings;
use crate::math::Vec3;
use crate::mesh::surface::Point;

/// In spans: twins are no more unlike than the first, and stand out by at least the second.
const TWINS: f32 = 0.06;
const LEAST_RISE: f32 = 0.06;
/// Twins grow from the head if they meet within this share of the way from the nose to the nearest legs.
const ON_HEAD: f32 = 0.5;
/// In trunk radii: a shorter arm or flipper is folded against the body, and goes with it.
const SHORTEST_ARM: f32 = 1.5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Spine,
    Neck,
    Head,
    Jaw,
    Tail,
    Foreleg,
    /// Also either leg of an animal with two.
    HindLeg,
    Arm,
    Wing,
    /// Or a horn, or an antler.
    Ear,
}

/// One of a pair of limbs, of which the left comes first.
#[derive(Debug, Clone)]
pub struct Member {
    pub role: Role,
    /// Its centre line, from the tip to where it meets the body.
    pub line: Vec<Vec3>,
    /// The points of the surface that it is made of.
    pub points: Vec<Point>,
}

/// The legs come first, in the game's order. `all` are the figure's branches, and it must face +X.
pub fn find(figure: &Figure, all: &Branches, may_fly: bool) -> Vec<Member> {
    let member = |role: Role, line: &Line| Member {
        role,
        line: line.points.clone(),
        points: figure.points_of(|node| line.holds(node)),
    };
    let role_of_leg = |leg: usize| if leg + 2 < figure.legs.len() { Role::Foreleg } else { Role::HindLeg };
    let mut members: Vec<Member> =
        figure.legs.iter().enumerate().map(|(leg, line)| member(role_of_leg(leg), line)).collect();
    let wings = may_fly.then(|| wings::find(&figure.surface, &members)).flatten();
    let has_wings = wings.is_some();
    members.extend(wings.into_iter().flatten());
    let [first_leg, _] = &figure.legs[..] else { return members };
    let to_legs = (first_leg.distances[figure.nose] - first_leg.length) / all.span;
    for pair in spare_twins(figure, all) {
        let mut lines = pair.branches.map(|branch| figure.limb(&all.each[branch].distances, pair.length * all.span));
        lines.sort_by(|a, b| a.tip().y.total_cmp(&b.tip().y));
        let from_nose = all.each[pair.branches[0]].distances[figure.nose] / all.span - pair.length;
        let is_out = (lines[1].root() - lines[0].root()).y > figure.radius;
        let role = match () {
            _ if is_out && lines[0].length > SHORTEST_ARM * figure.radius && has_wings => continue,
            _ if is_out && lines[0].length > SHORTEST_ARM * figure.radius => Role::Arm,
            _ if from_nose < ON_HEAD * to_legs => Role::Ear,
            _ => continue,
        };
        if members.iter().all(|member| member.role != role) {
            members.extend(lines.iter().map(|line| member(role, line)));
        }
    }
    members
}

/// Pairs of like branches that are not legs, the longest first.
fn spare_twins(figure: &Figure, all: &Branches) -> Vec<Pair> {
    let is_spare = |&branch: &usize| all.each[branch].rise > LEAST_RISE && !figure.is_leg(all.each[branch].tip);
    let spare: Vec<usize> = (0..all.each.len()).filter(is_spare).collect();
    let twos =
        spare.iter().enumerate().flat_map(|(index, &second)| spare[..index].iter().map(move |&first| [first, second]));
    let twins = twos.filter(|&[a, b]| all.each[a].unlikeness(&all.each[b]) < TWINS);
    let mut pairs: Vec<Pair> = twins.map(|branches| Pair::new(all, branches)).collect();
    pairs.sort_by(|a, b| b.length.total_cmp(&a.length));
    pairs
}
