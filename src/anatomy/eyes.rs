//! Finds eyeballs: a pair of small, round, separate pieces in the head.

use crate::lists::min_by_key;
use crate::math::{Bounds, Mat3, Vec3, corners, mean};
use crate::mesh::{Mesh, Pieces, pick};
use crate::model::Model;
use crate::words::says;

#[derive(Debug, Clone, Copy)]
pub struct Ball {
    pub centre: Vec3,
    pub radius: f32,
}

pub struct Eyeballs {
    /// Left, then right.
    pub balls: [Ball; 2],
    /// For each vertex of the mesh, whether it belongs to one.
    pub members: Vec<bool>,
}

/// The sphere nearest to some points, by least squares.
pub fn fit_ball(points: &[Vec3]) -> Option<Ball> {
    let (middle, size) = (mean(points.iter().copied()), Bounds::of(points.iter().copied()).diagonal());
    let offsets = || points.iter().map(|point| (point - middle) / size);
    let spread: Mat3 = offsets().map(|offset| offset * offset.transpose()).sum();
    let centre = middle
        + spread.try_inverse()? * offsets().map(|offset| offset * offset.norm_squared()).sum::<Vec3>() * size / 2.0;
    let radius = points.iter().map(|point| (point - centre).norm()).sum::<f32>() / points.len() as f32;
    radius.is_finite().then_some(Ball { centre, radius })
}

/// `head` is a ball around the skull, where it is known.
pub fn find(mesh: &Mesh, model: &Model, positions: &[Vec3], head: Option<Ball>) -> Option<Eyeballs> {
    let whole = Bounds::of(positions.iter().copied());
    let pieces = Pieces::new(positions, &mesh.triangles);
    let vertices = pieces.vertices();
    let is_named = |piece: usize, stems: &[&str]| {
        let names = &model.parts[mesh.parts[vertices.of(piece)[0] as usize]].names;
        says(&format!("{} {} {}", names.mesh, names.node, names.material), stems)
    };
    let is_lid = |piece: usize| is_named(piece, &["lid", "eyelid", "lash", "eyelash", "eyebrow"]);
    let round = |piece: usize| {
        let points = pick(positions, vertices.of(piece));
        let size = Bounds::of(points.iter().copied()).diagonal();
        let ball = fit_ball(&points).filter(|_| size < 0.25 * whole.diagonal() && !is_lid(piece))?;
        // The faces count as well as the corners, for a cube's corners lie on a sphere too.
        let faces = pieces.triangles.of(piece).iter().map(|&t| mean(corners(positions, mesh.triangles[t as usize])));
        let misses: Vec<f32> =
            points.iter().copied().chain(faces).map(|p| (p - ball.centre).norm() / ball.radius - 1.0).collect();
        let miss = (misses.iter().map(|miss| miss * miss).sum::<f32>() / misses.len() as f32).sqrt();
        let in_head =
            head.map_or(ball.centre.x > whole.centre().x, |head| (ball.centre - head.centre).norm() < head.radius);
        (miss < 0.12 && size > 1.8 * ball.radius && pieces.triangles.of(piece).len() >= 16 && in_head)
            .then(|| (ball, is_named(piece, &["eye", "eyeball"])))
    };
    let candidates: Vec<(Ball, bool)> = (0..pieces.count).filter_map(round).take(64).collect();
    let pairs = candidates.iter().flat_map(|left| candidates.iter().map(move |right| (left, right))).filter(
        |((left, _), (right, _))| {
            let across = right.centre - left.centre;
            (left.radius / right.radius - 1.0).abs() < 0.15
                && across.norm() > 1.8 * left.radius
                && across.y > 0.7 * across.norm()
        },
    );
    let (left, right) =
        min_by_key(pairs, |(left, right)| -left.0.radius / whole.diagonal() - f32::from(left.1 && right.1))?;
    let balls = [left.0, right.0];
    // Irises, pupils and corneas are often pieces of their own, and must turn along.
    let inside = |piece: usize| {
        let holds = |ball: &Ball| {
            vertices.of(piece).iter().all(|&v| (positions[v as usize] - ball.centre).norm() < 1.35 * ball.radius)
        };
        balls.iter().any(holds) && !is_lid(piece)
    };
    let inside: Vec<bool> = (0..pieces.count).map(inside).collect();
    let members = pick(&inside, &pieces.of_vertex);
    (members.contains(&true) && members.contains(&false)).then_some(Eyeballs { balls, members })
}
