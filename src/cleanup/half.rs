//! Completes a model that was exported without its mirror modifier, so that only one half is there.

use crate::lists::min_by_key;
use crate::math::{Affine, Bounds, Mat3, Triangle, Vec3, corners, unit_or};
use crate::mesh::playback::Player;
use crate::mesh::skinning::{MorphOffset, Pose};
use crate::mesh::{Mesh, Pieces, compact};
use crate::model::{Model, Weights};

/// Of the diagonal: how near to the mirror a vertex lies on it, and how near to a bone's image its twin lies.
const ON_MIRROR: f32 = 1e-3;
const TWIN_BONE: f32 = 0.01;
/// The open rim runs over at least this share of the model's length.
const RIM_LENGTH: f32 = 0.6;
/// Editors mirror along X. Along another axis it could be the open bottom of a scan, unless the half is this thin.
const THIN: f32 = 0.35;

/// The plane on which the coordinate `axis` is `at`.
#[derive(Clone, Copy)]
struct Mirror {
    axis: usize,
    at: f32,
    tolerance: f32,
}

/// The whole animal, if the mesh is half of one.
pub fn completed(mesh: &Mesh, model: &Model, up: Vec3) -> Option<Mesh> {
    // The file's own pose is the one that was modelled, and so the one that is symmetrical.
    let pose = Player::new(model, &[]).pose(mesh, 0.0);
    let positions = mesh.shape.positions(&pose);
    let mirror = open_side(&mesh.triangles, &positions, up)?;
    let pieces = Pieces::new(&positions, &mesh.triangles);
    let mut images = lacking_twins(mesh, &positions, &pieces, mirror);
    images.iter_mut().for_each(|triangle| triangle.swap(1, 2));
    let count = positions.len();
    let originals = compact(&mut images, count);
    let vertices: Vec<u32> = (0..count as u32).chain(originals.iter().copied()).collect();
    let images = images.into_iter().map(|triangle| triangle.map(|vertex| vertex + count as u32));
    let mut whole = mesh.rebuilt(&vertices, mesh.triangles.iter().copied().chain(images).collect());

    let twins = twin_bones(mesh, model, mirror, TWIN_BONE / ON_MIRROR * mirror.tolerance);
    whole.shape.weights = mesh.shape.weights.clone();
    whole.shape.morphs = mesh.shape.morphs.clone();
    for (image, original) in (count..).zip(originals.into_iter().map(|vertex| vertex as usize)) {
        let is_on_mirror = mirror.holds(positions[original]);
        let twin = |bone: u32| if is_on_mirror { bone } else { twins[bone as usize] };
        whole.shape.weights.push(mesh.shape.weights.of(original).iter().map(|&(bone, weight)| (twin(bone), weight)));
        let [from, to] = [original, image].map(|vertex| skinning_matrix(&whole.shape.weights, vertex, &pose));
        let reflect = inverse(to) * mirror.reflection() * from;
        let sample = mesh.shape.samples[original];
        let normal = unit_or(reflect.linear * sample.normal, sample.normal);
        if is_on_mirror {
            let shared = unit_or(sample.normal + normal, normal);
            [original, image].into_iter().for_each(|vertex| whole.shape.samples[vertex].normal = shared);
        } else {
            whole.shape.samples[image].position = reflect.point(sample.position);
            whole.shape.samples[image].normal = normal;
        }
        whole.shape.morphs.push(mesh.shape.morphs.of(original).iter().map(|offset| MorphOffset {
            position: reflect.linear * offset.position,
            normal: reflect.linear * offset.normal,
            ..*offset
        }));
    }
    Some(whole.welded())
}

/// The upright side of the model's box along which its skin is open.
fn open_side(triangles: &[Triangle], positions: &[Vec3], up: Vec3) -> Option<Mirror> {
    const FEWEST_RIM_EDGES: usize = 12;
    let bounds = Bounds::of(positions.iter().copied());
    let (size, tolerance) = (bounds.size(), ON_MIRROR * bounds.diagonal());
    let is_likely = |&axis: &usize| {
        let least_other = size[(axis + 1) % 3].min(size[(axis + 2) % 3]);
        up[axis].abs() < 0.5 && size[axis] > 20.0 * tolerance && (axis == 0 || size[axis] < THIN * least_other)
    };
    // Whole eyes or antlers may reach across, so the mirror is also sought where editors put it.
    let sides = (0..3)
        .filter(is_likely)
        .flat_map(|axis| [bounds.low[axis], bounds.high[axis], 0.0].map(|at| Mirror { axis, at, tolerance }));
    sides.into_iter().find(|mirror| {
        let on_mirror = |&triangle: &Triangle| {
            corners(positions, triangle).into_iter().filter(|&point| mirror.holds(point)).count()
        };
        let along: Vec<Triangle> = triangles.iter().filter(|triangle| on_mirror(triangle) == 2).copied().collect();
        let beyond = along
            .iter()
            .filter(|&&triangle| mirror.offset(crate::math::mean(corners(positions, triangle))) > 0.0)
            .count();
        let rim = Bounds::of(along.iter().flat_map(|&triangle| corners(positions, triangle)));
        let is_one_sided = 10 * beyond.min(along.len() - beyond) < along.len();
        along.len() >= FEWEST_RIM_EDGES
            && is_one_sided
            && rim.size().max() > RIM_LENGTH * size.max()
            && mirror.has_most_on_one_side(positions)
            && mirror.is_open(triangles, positions)
    })
}

/// The triangles of the pieces whose mirror image is not there yet.
fn lacking_twins(mesh: &Mesh, positions: &[Vec3], pieces: &Pieces, mirror: Mirror) -> Vec<Triangle> {
    /// Seeking twins costs by the square.
    const MOST_COMPARED: usize = 500;
    let vertices = pieces.vertices();
    let boxes: Vec<Bounds> =
        vertices.iter().map(|piece| Bounds::of(piece.iter().map(|&vertex| positions[vertex as usize]))).collect();
    let has_twin = |own: &Bounds| {
        let image = mirror.reflection().point(own.centre());
        let is_twin = |other: &Bounds| {
            (other.centre() - image).norm() + (other.size() - own.size()).norm() < 0.1 * own.diagonal()
        };
        boxes.iter().take(MOST_COMPARED).any(is_twin)
    };
    let largest = min_by_key(0..pieces.count, |&piece| -boxes[piece].diagonal());
    let lacking = (0..pieces.count).filter(|&piece| Some(piece) == largest || !has_twin(&boxes[piece]));
    lacking.flat_map(|piece| pieces.triangles.of(piece)).map(|&index| mesh.triangles[index as usize]).collect()
}

/// For each bone, the one at its mirror image, or else itself. A twin that moves no vertex yet is among the bones too.
fn twin_bones(mesh: &Mesh, model: &Model, mirror: Mirror, reach: f32) -> Vec<u32> {
    let worlds = Player::new(model, &[]).worlds(0.0);
    let joints: Vec<Vec3> = mesh.bones.iter().map(|(node, _)| worlds[node.0].shift).collect();
    let twin = |bone: usize| {
        let image = mirror.reflection().point(joints[bone]);
        let gap = |other: &usize| (joints[*other] - image).norm();
        let nearest = min_by_key(0..joints.len(), gap).filter(|nearest| gap(nearest) < reach && gap(&bone) > reach);
        nearest.unwrap_or(bone) as u32
    };
    (0..joints.len()).map(twin).collect()
}

fn skinning_matrix(weights: &Weights, vertex: usize, pose: &Pose) -> Affine {
    let mut sum = Affine::linear(Mat3::zeros());
    for &(bone, weight) in weights.of(vertex) {
        sum.linear += pose.bones[bone as usize].linear * weight;
        sum.shift += pose.bones[bone as usize].shift * weight;
    }
    sum
}

fn inverse(affine: Affine) -> Affine {
    let linear = affine.linear.try_inverse().filter(|linear| linear.iter().all(|number| number.is_finite()));
    linear.map_or(Affine::IDENTITY, |linear| Affine { linear, shift: -(linear * affine.shift) })
}

impl Mirror {
    fn offset(&self, point: Vec3) -> f32 {
        point[self.axis] - self.at
    }

    fn holds(&self, point: Vec3) -> bool {
        self.offset(point).abs() < self.tolerance
    }

    fn reflection(&self) -> Affine {
        let linear = Mat3::from_diagonal(&(Vec3::repeat(1.0) - Vec3::ith(self.axis, 2.0)));
        Affine { linear, shift: Vec3::ith(self.axis, 2.0 * self.at) }
    }

    fn has_most_on_one_side(&self, positions: &[Vec3]) -> bool {
        let beyond = positions.iter().filter(|&&point| self.offset(point) > self.tolerance).count();
        let before = positions.iter().filter(|&&point| self.offset(point) < -self.tolerance).count();
        3 * beyond.min(before) < beyond.max(before)
    }

    /// Whether most edges on it have a face on one side only. Where a whole flank merely touches it, they have two.
    fn is_open(&self, triangles: &[Triangle], positions: &[Vec3]) -> bool {
        let (place, _) = crate::mesh::places(positions);
        let edges = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
        let on_mirror = edges.filter(|edge| edge.iter().all(|&end| self.holds(positions[end as usize])));
        let ends = on_mirror.map(|edge| edge.map(|end| place[end as usize])).filter(|[a, b]| a != b);
        let mut ends: Vec<[u32; 2]> = ends.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        ends.sort_unstable();
        let (open, closed): (Vec<_>, Vec<_>) = ends.chunk_by(|a, b| a == b).partition(|uses| uses.len() == 1);
        open.len() > closed.len()
    }
}
