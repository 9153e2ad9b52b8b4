//! Drops the triangles of one surface straight onto a triangle of another, texel by texel.

use rustc_hash::FxHashMap;

use crate::math::{Bounds, Triangle, Vec2, Vec3, area_vector, corners, unit_or};
use crate::raster;

/// Triangles, filed by the cells of a grid that they touch.
pub struct Nearby<'a> {
    positions: &'a [Vec3],
    triangles: &'a [Triangle],
    cell: f32,
    reach: f32,
    cells: FxHashMap<[i32; 3], Vec<u32>>,
}

/// One of the filed triangles, over or under one texel.
pub struct Hit {
    pub texel: usize,
    pub triangle: Triangle,
    pub weights: [f32; 3],
    /// Along the counter-clockwise normal of the triangle that it was dropped on.
    pub height: f32,
    pub faces_alike: bool,
}

impl<'a> Nearby<'a> {
    /// Whatever is within `reach` will be found.
    pub fn new(positions: &'a [Vec3], triangles: &'a [Triangle], cell: f32, reach: f32) -> Self {
        let mut cells = FxHashMap::<_, Vec<u32>>::default();
        for (&triangle, index) in triangles.iter().zip(0..) {
            cells_around(corners(positions, triangle), 0.0, cell)
                .for_each(|cell| cells.entry(cell).or_default().push(index));
        }
        Self { positions, triangles, cell, reach, cells }
    }

    /// Onto the triangle that lies at `space` and, on a texture of this `size`, at `outline`.
    pub fn project(&self, outline: [Vec2; 3], space: [Vec3; 3], size: [usize; 2], mut visit: impl FnMut(Hit)) {
        let page = Vec2::new(size[0] as f32, size[1] as f32);
        let corner = outline[0].inf(&outline[1]).inf(&outline[2]).map(|value| value.floor().max(0.0));
        let far = outline[0].sup(&outline[1]).sup(&outline[2]).inf(&page.add_scalar(-1.0));
        if far.x < corner.x || far.y < corner.y {
            return;
        }
        let window = (far - corner).map(|value| value as usize + 1);
        // For each texel of the window that the triangle covers, its index on the texture.
        let mut texels = vec![None; window.x * window.y];
        raster::fill(outline.map(|point| point - corner), window.x, window.y, |at, _| {
            texels[at] = Some((corner.y as usize + at / window.x) * size[0] + corner.x as usize + at % window.x);
        });
        let face = area_vector(space);
        let normal = unit_or(face, Vec3::zeros());
        let duals = [(space[2] - space[0]).cross(&face), face.cross(&(space[1] - space[0]))]
            .map(|dual| dual / face.norm_squared());
        let cells = cells_around(space, self.reach, self.cell).filter_map(|cell| self.cells.get(&cell));
        let mut candidates: Vec<u32> = cells.flatten().copied().collect();
        candidates.sort_unstable();
        candidates.dedup();
        for triangle in candidates.into_iter().map(|index| self.triangles[index as usize]) {
            let offsets = corners(self.positions, triangle).map(|point| point - space[0]);
            let dropped = offsets.map(|offset| {
                outline[0] - corner
                    + (outline[1] - outline[0]) * offset.dot(&duals[0])
                    + (outline[2] - outline[0]) * offset.dot(&duals[1])
            });
            let faces_alike = area_vector(offsets).dot(&normal) > 0.0;
            let heights = offsets.map(|offset| offset.dot(&normal));
            raster::fill(dropped, window.x, window.y, |at, weights| {
                if let Some(texel) = texels[at] {
                    let height = (0..3).map(|i| heights[i] * weights[i]).sum();
                    visit(Hit { texel, triangle, weights, height, faces_alike });
                }
            });
        }
    }
}

fn cells_around(triangle: [Vec3; 3], margin: f32, cell: f32) -> impl Iterator<Item = [i32; 3]> {
    let bounds = Bounds::of(triangle);
    let [low, high] = [bounds.low.add_scalar(-margin), bounds.high.add_scalar(margin)]
        .map(|point| point.map(|value| (value / cell).floor() as i32));
    (low.x..=high.x).flat_map(move |x| (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| [x, y, z])))
}
