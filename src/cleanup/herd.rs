//! Finds the separate bodies of a file that holds several animals.

use std::collections::BTreeSet;

use crate::anatomy::label;
use crate::diagnostics::{Error, Log, Result, WarningKind, listed};
use crate::lists::min_by_key;
use crate::math::{Bounds, Triangle, Vec3, area};
use crate::mesh::surface::Surface;
use crate::mesh::{Mesh, Pieces, compact, pick};
use crate::model::Model;

/// Pieces whose boxes come this near, as a share of the larger one's diagonal, are one body.
const TOUCHING: f32 = 0.02;
/// A body has at least this share of the largest one's area, as a cub a fifth as long has...
const LEAST_AREA: f32 = 0.04;
/// ...and this many triangles: five boxes.
const FEWEST_TRIANGLES: usize = 60;
/// With this many bones that move no other body, one is an animal whatever its legs.
const OWN_BONES: usize = 6;
/// A model that is scattered into more groups than this is no herd, and comparing them costs by the square.
const MOST_GROUPS: usize = 2000;

/// Areas within this share of each other are those of copies.
const AS_LARGE: f32 = 0.95;
const KEY: &str = "parts.animal";

/// At least two bodies, in the file's order.
pub struct Herd {
    bodies: Vec<Body>,
    /// For each triangle, its body, or the one nearest to it.
    body_of: Vec<usize>,
}

struct Body {
    area: f32,
    triangles: Vec<Triangle>,
    /// Whether it stands on four legs, or has a skeleton of its own.
    is_animal: bool,
}

pub fn find(mesh: &Mesh, positions: &[Vec3], pieces: &Pieces, up: Vec3) -> Option<Herd> {
    let mut groups = touching(positions, pieces).filter(|groups| groups.len() > 1)?;
    let indices =
        |members: &[usize]| members.iter().flat_map(|&piece| pieces.triangles.of(piece)).copied().collect::<Vec<_>>();
    groups.sort_by_cached_key(|(_, members)| indices(members).into_iter().min());
    let body = |(_, members): &(Bounds, Vec<usize>)| {
        let triangles = pick(&mesh.triangles, &indices(members));
        Body { area: area(positions, &triangles), triangles, is_animal: false }
    };
    let all: Vec<Body> = groups.iter().map(body).collect();
    let largest = all.iter().map(|body| body.area).fold(0.0, f32::max);
    let counts =
        |(body, _): &(Body, Vec3)| body.area > LEAST_AREA * largest && body.triangles.len() >= FEWEST_TRIANGLES;
    let (mut bodies, middles): (Vec<Body>, Vec<Vec3>) =
        all.into_iter().zip(groups.iter().map(|(bounds, _)| bounds.centre())).filter(counts).unzip();
    if bodies.len() < 2 {
        return None;
    }
    let bones_of = |body: &Body| {
        let vertices = body.triangles.iter().map(|triangle| mesh.shape.weights.of(triangle[0] as usize));
        // Blended weights tell a skeleton from a heap of parts that each hang from a node.
        vertices.filter(|weights| weights.len() > 1).flatten().map(|(bone, _)| mesh.bones[*bone as usize].0).collect()
    };
    let bones: Vec<BTreeSet<_>> = bodies.iter().map(bones_of).collect();
    for (index, body) in bodies.iter_mut().enumerate() {
        let is_own = |bone: &&_| bones.iter().filter(|other| other.contains(*bone)).count() == 1;
        body.is_animal =
            bones[index].iter().filter(is_own).count() >= OWN_BONES || stands(&body.triangles, positions, up);
    }
    let mut body_of = vec![0; mesh.triangles.len()];
    for (bounds, members) in &groups {
        let nearest = min_by_key(0..bodies.len(), |&body| (middles[body] - bounds.centre()).norm()).unwrap_or(0);
        indices(members).into_iter().for_each(|index| body_of[index as usize] = nearest);
    }
    Some(Herd { bodies, body_of })
}

/// The number of the body to take, counted from 1, and for each triangle whether it belongs to another.
/// `kept` tells of each part whether the pipeline asks for it by name.
pub fn choose(
    herd: Option<Herd>,
    mesh: &Mesh,
    model: &Model,
    kept: &[bool],
    asked: Option<usize>,
    log: &mut Log,
) -> Result<Option<(usize, Vec<bool>)>> {
    let count = herd.as_ref().map_or(1, |herd| herd.bodies.len());
    if let Some(asked) = asked.filter(|&asked| asked > count) {
        let cause = format!("there is no animal {asked}: the model has {count}");
        return Err(Error::new(cause, "count from 1, or leave the key out").at_needless_key(KEY));
    }
    let Some(Herd { bodies, body_of }) = herd else { return Ok(None) };
    let describe = |(body, number): (&Body, usize)| {
        let names = &model.parts[mesh.part_of(body.triangles[0])].names;
        format!("{number} is `{}`", if names.node.is_empty() { &names.mesh } else { &names.node })
    };
    let list = listed(&bodies.iter().zip(1..).map(describe).collect::<Vec<_>>());
    let animals = || bodies.iter().zip(1..).filter(|(body, _)| body.is_animal);
    let number = match (asked, animals().count()) {
        (Some(asked), _) => asked,
        // The rest is left to the tests for scenery.
        (None, 1) => return Ok(None),
        (None, 0) => {
            log.warn(
                WarningKind::SeveralAnimals,
                KEY,
                format!(
                    "the model has {count} separate bodies, and none is clearly the animal; to take one, give its number: {list}"
                ),
            )
            .cure_with(super::strip::ALL_ANIMALS);
            return Ok(None);
        }
        (None, many) => {
            let largest = animals().map(|(body, _)| body.area).fold(0.0, f32::max);
            let is_kept = |body: &Body| body.triangles.iter().any(|&triangle| kept[mesh.part_of(triangle).0]);
            let best = animals().min_by_key(|(body, _)| (!is_kept(body), body.area < AS_LARGE * largest));
            let number = best.map_or(1, |(_, number)| number);
            let taken = format!("the model holds {many} separate animals; took number {number}");
            log.warn(WarningKind::SeveralAnimals, KEY, format!("{taken}. To take another, give its number: {list}"))
                .cure_with(number);
            number
        }
    };
    Ok(Some((number, body_of.into_iter().map(|body| body + 1 != number).collect())))
}

/// Groups of pieces, each with its box.
fn touching(positions: &[Vec3], pieces: &Pieces) -> Option<Vec<(Bounds, Vec<usize>)>> {
    let bounds = |vertices: &[u32]| Bounds::of(vertices.iter().map(|&vertex| positions[vertex as usize]));
    let mut boxes: Vec<(Bounds, usize)> = pieces.vertices().iter().map(bounds).zip(0..).collect();
    boxes.sort_by(|a, b| b.0.diagonal().total_cmp(&a.0.diagonal()));
    let touches = |a: &Bounds, b: &Bounds| {
        (a.low.sup(&b.low) - a.high.inf(&b.high)).max() <= TOUCHING * a.diagonal().max(b.diagonal())
    };
    let mut groups: Vec<(Bounds, Vec<usize>)> = Vec::new();
    for (mut bounds, piece) in boxes {
        let mut members = vec![piece];
        while let Some(at) = groups.iter().position(|(other, _)| touches(other, &bounds)) {
            let (other, mut others) = groups.swap_remove(at);
            bounds = Bounds { low: bounds.low.inf(&other.low), high: bounds.high.sup(&other.high) };
            others.append(&mut members);
            members = others;
        }
        groups.push((bounds, members));
        if groups.len() > MOST_GROUPS {
            return None;
        }
    }
    Some(groups)
}

/// Files often declare the wrong way up, so the two usual ones are tried as well.
pub fn stands(triangles: &[Triangle], positions: &[Vec3], declared: Vec3) -> bool {
    let mut triangles = triangles.to_vec();
    let points = pick(positions, &compact(&mut triangles, positions.len()));
    label::has_four_legs(&Surface::new(&points, &triangles), &[declared, Vec3::y(), Vec3::z()])
}
