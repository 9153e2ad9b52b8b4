//! The mesh in one pose, stood upright and measured piece by piece, for the tests that tell the animal from the rest.

use crate::lists::{largest, min_by_key, smallest};
use crate::math::{Bounds, Triangle, Vec3, area_vector, corners, mean, perpendicular, unit_or};
use crate::mesh::{Mesh, Pieces};
use crate::model::{Model, PartId, PartNames};

/// An index into `Scene::shapes`.
pub type Piece = usize;
pub type Face = [Vec3; 3];

pub struct Scene<'a> {
    pub mesh: &'a Mesh,
    pub model: &'a Model,
    pub pieces: &'a Pieces,
    /// One for each vertex, with Z up.
    pub points: Vec<Vec3>,
    /// One for each piece.
    pub shapes: Vec<Shape>,
}

/// The measures of one piece or of several.
#[derive(Clone, Copy)]
pub struct Shape {
    pub bounds: Bounds,
    pub area: f32,
    /// The middle of the surface.
    pub centre: Vec3,
    pub triangles: usize,
}

impl Shape {
    pub fn of(faces: impl Iterator<Item = Face>) -> Self {
        let mut shape = Self { bounds: Bounds::of([]), area: 0.0, centre: Vec3::zeros(), triangles: 0 };
        for face in faces {
            shape.add(&Self { bounds: Bounds::of(face), area: area(face), centre: mean(face), triangles: 1 });
        }
        shape
    }

    pub fn add(&mut self, other: &Self) {
        self.bounds =
            Bounds { low: self.bounds.low.inf(&other.bounds.low), high: self.bounds.high.sup(&other.bounds.high) };
        self.area += other.area;
        self.centre = self.centre.lerp(&other.centre, if self.area > 0.0 { other.area / self.area } else { 1.0 });
        self.triangles += other.triangles;
    }

    pub fn diagonal(&self) -> f32 {
        self.bounds.diagonal()
    }

    pub fn height(&self) -> f32 {
        self.bounds.size().z
    }

    /// The diagonal of the ground that it covers.
    pub fn width(&self) -> f32 {
        self.bounds.size().xy().norm()
    }

    /// The Z that lies this share of the way up.
    pub fn level(&self, share: f32) -> f32 {
        self.bounds.low.z + share * self.height()
    }
}

pub fn area(face: Face) -> f32 {
    area_vector(face).norm() / 2.0
}

/// The same points, turned so that their height along `up` is their Z.
pub fn upright(positions: &[Vec3], up: Vec3) -> Vec<Vec3> {
    let across = perpendicular(up);
    let along = up.cross(&across);
    positions.iter().map(|point| Vec3::new(point.dot(&across), point.dot(&along), point.dot(&up))).collect()
}

impl<'a> Scene<'a> {
    pub fn new(mesh: &'a Mesh, model: &'a Model, positions: &[Vec3], pieces: &'a Pieces, up: Vec3) -> Self {
        let mut scene = Self { mesh, model, pieces, points: upright(positions, up), shapes: Vec::new() };
        scene.shapes = scene.all().map(|piece| Shape::of(scene.faces(&[piece]))).collect();
        scene
    }

    pub fn all(&self) -> std::ops::Range<Piece> {
        0..self.pieces.count
    }

    pub fn triangles(&self, group: &[Piece]) -> impl Iterator<Item = Triangle> {
        let indices = group.iter().flat_map(|&piece| self.pieces.triangles.of(piece));
        indices.map(|&index| self.mesh.triangles[index as usize])
    }

    pub fn faces(&self, group: &[Piece]) -> impl Iterator<Item = Face> {
        self.triangles(group).map(|triangle| corners(&self.points, triangle))
    }

    pub fn shape(&self, group: &[Piece]) -> Shape {
        let mut whole = Shape::of(std::iter::empty());
        group.iter().for_each(|&piece| whole.add(&self.shapes[piece]));
        whole
    }

    /// The part that its first triangle is of.
    pub fn part(&self, piece: Piece) -> PartId {
        self.mesh.part_of(self.mesh.triangles[self.pieces.triangles.of(piece)[0] as usize])
    }

    pub fn names(&self, piece: Piece) -> &PartNames {
        &self.model.parts[self.part(piece)].names
    }

    pub fn largest(&self, group: impl IntoIterator<Item = Piece>) -> Option<Piece> {
        min_by_key(group, |&piece| -self.shapes[piece].area)
    }

    /// Whether it is a sheet, a box, a ball or a boulder: nearly all of its surface lies on its convex hull.
    /// An animal's legs, neck and ears keep much of its skin well inside the hull.
    pub fn is_plain(&self, group: &[Piece]) -> bool {
        const ON_HULL: f32 = 0.8;
        self.share_on_hull(group) >= ON_HULL
    }

    /// Whether it has no dent at all, as a ball or a board has none. An owl is plain, but not this.
    pub fn is_primitive(&self, group: &[Piece]) -> bool {
        const ON_HULL: f32 = 0.98;
        self.share_on_hull(group) >= ON_HULL
    }

    fn share_on_hull(&self, group: &[Piece]) -> f32 {
        const SAMPLES: usize = 96;
        /// A face is on the hull if this little of the thickness, along its normal, lies beyond it.
        const BEYOND: f32 = 0.1;
        /// Of the diagonal, for sheets that have no thickness.
        const SLACK: f32 = 0.01;
        let shape = self.shape(group);
        let samples = evenly_by_area(self.faces(group), shape.area / SAMPLES as f32);
        let on_hull = samples.iter().filter(|&&face| {
            let normal = unit_or(area_vector(face), Vec3::z());
            let offsets = samples.as_flattened().iter().map(|point| (point - face[0]).dot(&normal));
            let (ahead, behind) = (largest(offsets.clone()), -smallest(offsets));
            ahead.min(behind) <= BEYOND * (ahead + behind) + SLACK * shape.diagonal()
        });
        if samples.is_empty() { 1.0 } else { on_hull.count() as f32 / samples.len() as f32 }
    }

    /// For each triangle, whether it is in one of the pieces.
    pub fn mark(&self, group: impl IntoIterator<Item = Piece>) -> Vec<bool> {
        let mut marked = vec![false; self.mesh.triangles.len()];
        for &index in group.into_iter().flat_map(|piece| self.pieces.triangles.of(piece)) {
            marked[index as usize] = true;
        }
        marked
    }
}

/// One face for each `step` of area, so a large one comes several times.
fn evenly_by_area(faces: impl Iterator<Item = Face>, step: f32) -> Vec<Face> {
    const MOST: usize = 256;
    let (mut chosen, mut due) = (Vec::new(), step / 2.0);
    for face in faces {
        due -= area(face);
        while due < 0.0 && chosen.len() < MOST {
            chosen.push(face);
            due += step;
        }
    }
    chosen
}

/// Visits points all over a face, no further apart than `spacing`.
pub fn scatter([a, b, c]: Face, spacing: f32, mut visit: impl FnMut(Vec3)) {
    /// Bounds the work on a face that is far larger than what the spacing was chosen for.
    const MOST_STEPS: usize = 300;
    // Rows run along the longest edge, so a sliver has only one or two.
    let [a, b, c] =
        min_by_key([[a, b, c], [b, c, a], [c, a, b]], |[a, b, _]| -(b - a).norm_squared()).unwrap_or([a, b, c]);
    let steps = |length: f32| ((length / spacing) as usize).min(MOST_STEPS) + 1;
    let rows = steps(area_vector([a, b, c]).norm() / (b - a).norm());
    for row in 0..rows {
        let share = row as f32 / rows as f32;
        let (from, to) = (a.lerp(&c, share), b.lerp(&c, share));
        let columns = steps((to - from).norm());
        (0..=columns).for_each(|column| visit(from.lerp(&to, column as f32 / columns as f32)));
    }
    visit(c);
}
