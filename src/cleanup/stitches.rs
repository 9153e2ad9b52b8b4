//! Mends a skin that was weighted after it had been cut along its UV seams. Each side of a seam then has weights of
//! its own, and any pose pulls it open.

use std::collections::BTreeMap;

use crate::lists::{Lists, number_alike};
use crate::mesh::{Mesh, bits};
use crate::model::Weights;

/// Weights that differ by less open no gap that shows.
const UNSEEN: f32 = 0.03;

/// Gives the vertices that are one point of a smooth skin the same weights. Tells at how many points they differed.
pub fn close(mesh: &mut Mesh) -> usize {
    let (samples, weights) = (&mesh.shape.samples, &mesh.shape.weights);
    if weights.iter().all(|own| own.len() == 1) {
        return 0;
    }
    // Lips and the sides of a crease also meet, but their normals differ.
    let key = |vertex: usize| {
        let facing = samples[vertex].normal.map(|value| (value * 16.0).round() as i8);
        (mesh.parts[vertex], bits(samples[vertex].position), <[i8; 3]>::from(facing))
    };
    let (points, firsts) = number_alike((0..samples.len()).map(key));
    let members = Lists::grouped(firsts.len(), &Vec::from_iter(points.iter().copied().zip(0..samples.len())));
    // Rigid pieces that merely touch are meant to part.
    let is_torn = |alike: &[usize]| {
        alike.iter().any(|&vertex| difference(weights.of(vertex), weights.of(alike[0])) > UNSEEN)
            && alike.iter().any(|&vertex| weights.of(vertex).len() > 1)
    };
    let torn = members.iter().filter(|alike| is_torn(alike)).count();
    if torn == 0 {
        return 0;
    }
    let mut mended = Weights::default();
    for (own, &point) in weights.iter().zip(&points) {
        let alike = members.of(point as usize);
        if !is_torn(alike) {
            mended.push(own.iter().copied());
            continue;
        }
        let mut means = BTreeMap::new();
        for &(bone, weight) in alike.iter().flat_map(|&vertex| weights.of(vertex)) {
            *means.entry(bone).or_insert(0.0) += weight / alike.len() as f32;
        }
        mended.push(means);
    }
    mesh.shape.weights = mended;
    torn
}

/// The share of the one that the other lacks.
fn difference(own: &[(u32, f32)], other: &[(u32, f32)]) -> f32 {
    let in_other = |bone: u32| other.iter().filter(|weight| weight.0 == bone).map(|weight| weight.1).sum::<f32>();
    own.iter().map(|&(bone, weight)| (weight - in_other(bone)).max(0.0)).sum()
}

#[test]
fn both_sides_of_a_seam_get_their_mean_weights_and_rigid_pieces_keep_their_own() {
    use crate::math::Vec3;
    let mut mesh = Mesh::default();
    let sides: [(f32, &[(u32, f32)]); 4] =
        [(0.0, &[(0, 0.5), (1, 0.5)]), (0.0, &[(1, 1.0)]), (5.0, &[(0, 1.0)]), (5.0, &[(1, 1.0)])];
    for (x, weights) in sides {
        mesh.shape.samples.push(crate::payload::skan::Sample { position: Vec3::x() * x, normal: Vec3::z() });
        mesh.shape.weights.push(weights.iter().copied());
        mesh.parts.push(crate::model::PartId(0));
    }
    assert_eq!(close(&mut mesh), 1);
    let mean = [(0, 0.25), (1, 0.75)];
    assert_eq!(Vec::from_iter(mesh.shape.weights.iter()), [&mean, &mean, sides[2].1, sides[3].1]);
}
