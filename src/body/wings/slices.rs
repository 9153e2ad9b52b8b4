//! The outline of a part, slice by slice along an axis. Edges are cut, so a coarse mesh serves as well as a fine one.

use crate::math::{Bounds, Triangle, Vec3, corners};

const COUNT: usize = 16;

pub struct Slices {
    /// The ends of the part along the axis.
    pub from: f32,
    pub to: f32,
    each: Vec<Bounds>,
}

impl Slices {
    /// Of the edges between vertices that are `members`. None if they have no length along `axis`.
    pub fn along(
        axis: usize,
        positions: &[Vec3],
        triangles: &[Triangle],
        is_member: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b, a], [b, c, b], [c, a, c]]);
        let edges: Vec<[Vec3; 3]> = edges
            .filter(|edge| is_member(edge[0]) && is_member(edge[1]))
            .map(|edge| corners(positions, edge))
            .collect();
        let whole = Bounds::of(edges.as_flattened().iter().copied());
        let (from, to) = (whole.low[axis], whole.high[axis]);
        let cut = |slice: usize| {
            let at = from + (to - from) * (slice as f32 + 0.5) / COUNT as f32;
            let crossing = edges.iter().filter(|[a, b, _]| (a[axis] < at) != (b[axis] < at));
            Bounds::of(crossing.map(|[a, b, _]| a.lerp(b, (at - a[axis]) / (b[axis] - a[axis]))))
        };
        let cuts: Vec<Bounds> = (0..COUNT).map(cut).collect();
        // A gap between two pieces takes the slice that is nearest to it.
        let nearest = |slice: usize| {
            let filled = (0..COUNT).filter(|&other| cuts[other].low.x.is_finite());
            filled.min_by_key(|other| other.abs_diff(slice)).map(|other| cuts[other])
        };
        Some(Self { from, to, each: (0..COUNT).map(nearest).collect::<Option<_>>()? })
    }

    pub fn at(&self, place: f32) -> Bounds {
        let along = ((place - self.from) / (self.to - self.from) * COUNT as f32 - 0.5).clamp(0.0, COUNT as f32 - 1.001);
        let [near, far] = [0, 1].map(|next| self.each[along as usize + next]);
        Bounds { low: near.low.lerp(&far.low, along.fract()), high: near.high.lerp(&far.high, along.fract()) }
    }
}

#[test]
fn a_block_of_eight_vertices_has_its_width_all_along() {
    let block = crate::mesh::testing::Solid::block([0.0, -1.0, 2.0], [10.0, 1.0, 5.0]);
    let slices = Slices::along(0, &block.positions, &block.triangles, |_| true).unwrap();
    assert_eq!((slices.from, slices.to, slices.at(4.0).size().yz()), (0.0, 10.0, [2.0, 3.0].into()));
    assert!(Slices::along(0, &block.positions, &block.triangles, |vertex| vertex % 2 == 0).is_none());
}
