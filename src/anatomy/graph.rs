//! A surface boiled down to a few thousand nodes, so that dozens of floods over it take no time.

use std::sync::Arc;

use crate::lists::Lists;
use crate::math::Vec3;
use crate::mesh::surface::{Point, Surface, Web};

/// A node gathers the points within so many steps of its seed.
const NODE_RADIUS: f32 = 1.0;

/// The nodes, as a surface without triangles. Its `of_vertex` gives the node of each point of `fine`.
pub fn coarsen(fine: &Surface) -> Surface {
    let (of_point, count) = cluster(fine);
    let mut areas = vec![0.0; count];
    let mut detail = vec![0.0; count];
    let mut points = vec![Vec3::zeros(); count];
    let mut edges = Vec::new();
    for (point, &node) in of_point.iter().enumerate() {
        areas[node as usize] += fine.web.areas[point];
        detail[node as usize] += fine.web.detail[point];
        let others = fine.neighbours(point).map(|other| of_point[other]);
        edges.extend(others.filter(|&other| other != node).map(|other| (node, other)));
    }
    for (point, &node) in of_point.iter().enumerate() {
        points[node as usize] += fine.points[point] * (fine.web.areas[point] / areas[node as usize]);
    }
    let mut links = Lists::default();
    for others in Lists::grouped(count, &edges).iter() {
        let mut others = others.to_vec();
        others.sort_unstable();
        others.dedup();
        links.push(others);
    }
    let web = Web { links, areas, detail, of_vertex: of_point, triangles: Vec::new() };
    Surface { points, step: fine.step, web: Arc::new(web) }
}

/// Clusters grow along the surface, so two legs that touch never share one.
fn cluster(fine: &Surface) -> (Vec<u32>, usize) {
    let mut of_point = vec![u32::MAX; fine.points.len()];
    let mut gaps = vec![NODE_RADIUS * fine.step; fine.points.len()];
    let mut waiting: Vec<Point> = Vec::new();
    let mut count = 0;
    for seed in fine.all() {
        if of_point[seed] != u32::MAX {
            continue;
        }
        (of_point[seed], gaps[seed]) = (count, 0.0);
        waiting.push(seed);
        while let Some(from) = waiting.pop() {
            for to in fine.neighbours(from) {
                let gap = (fine.points[to] - fine.points[seed]).norm();
                if gap < gaps[to] {
                    (of_point[to], gaps[to]) = (count, gap);
                    waiting.push(to);
                }
            }
        }
        count += 1;
    }
    (of_point, count as usize)
}

/// About `count` points, each standing for as much of the area.
pub fn even_sample(surface: &Surface, among: &[Point], count: usize) -> Vec<Point> {
    let share = among.iter().map(|&point| surface.web.areas[point]).sum::<f32>() / count as f32;
    let mut owed = share / 2.0;
    let mut sample = Vec::with_capacity(count);
    for &point in among {
        owed += surface.web.areas[point];
        if owed >= share {
            owed %= share;
            sample.push(point);
        }
    }
    sample
}
