//! Vectors and small portable helpers. Anything transcendental goes through `libm`, never `std`.

pub type Vec2 = nalgebra::Vector2<f32>;
pub type Vec3 = nalgebra::Vector3<f32>;
pub type Mat3 = nalgebra::Matrix3<f32>;
pub type Quat = nalgebra::UnitQuaternion<f32>;
/// A turn and then a shift.
pub type Rigid = nalgebra::Isometry3<f32>;

/// Three 0-based vertex indices.
pub type Triangle = [u32; 3];

/// Declares a typed index into a `Vec` or slice of one element type.
macro_rules! index_type {
    ($(#[$doc:meta])* $name:ident => $element:ty) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);

        impl std::ops::Index<$name> for [$element] {
            type Output = $element;
            fn index(&self, id: $name) -> &$element {
                &self[id.0]
            }
        }

        impl std::ops::Index<$name> for Vec<$element> {
            type Output = $element;
            fn index(&self, id: $name) -> &$element {
                &self[id.0]
            }
        }
    };
}
pub(crate) use index_type;

/// A linear map followed by a shift.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Affine {
    pub linear: Mat3,
    pub shift: Vec3,
}

impl Affine {
    pub const IDENTITY: Self =
        Self { linear: Mat3::new(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0), shift: Vec3::new(0.0, 0.0, 0.0) };

    pub fn translation(shift: Vec3) -> Self {
        Self { shift, ..Self::IDENTITY }
    }

    pub fn linear(linear: Mat3) -> Self {
        Self { linear, ..Self::IDENTITY }
    }

    pub fn point(&self, point: Vec3) -> Vec3 {
        self.linear * point + self.shift
    }

    pub fn row_major(&self) -> [f32; 16] {
        std::array::from_fn(|i| match (i / 4, i % 4) {
            (3, column) => f32::from(column == 3),
            (row, 3) => self.shift[row],
            (row, column) => self.linear[(row, column)],
        })
    }
}

impl std::ops::Mul for Affine {
    type Output = Self;
    fn mul(self, first: Self) -> Self {
        Self { linear: self.linear * first.linear, shift: self.point(first.shift) }
    }
}

/// An axis-aligned box.
#[derive(Debug, Clone, Copy)]
pub struct Bounds {
    pub low: Vec3,
    pub high: Vec3,
}

impl Bounds {
    pub fn of(points: impl IntoIterator<Item = Vec3>) -> Self {
        let empty = Self { low: Vec3::repeat(f32::INFINITY), high: Vec3::repeat(f32::NEG_INFINITY) };
        points.into_iter().fold(empty, |b, p| Self { low: b.low.inf(&p), high: b.high.sup(&p) })
    }

    pub fn size(&self) -> Vec3 {
        self.high - self.low
    }

    pub fn centre(&self) -> Vec3 {
        (self.low + self.high) / 2.0
    }

    /// Whether `point` lies within `reach` of it along each axis.
    pub fn is_near(&self, point: Vec3, reach: f32) -> bool {
        (self.low - point).sup(&(point - self.high)).max() <= reach
    }

    pub fn diagonal(&self) -> f32 {
        self.size().norm()
    }
}

/// 0 at `from`, 1 at `to`, linear between and clamped. Either end may be the larger.
pub fn ramp(value: f32, from: f32, to: f32) -> f32 {
    if from == to { f32::from(value >= to) } else { ((value - from) / (to - from)).clamp(0.0, 1.0) }
}

/// `ramp`, eased at both ends.
pub fn smoothstep(value: f32, from: f32, to: f32) -> f32 {
    let t = ramp(value, from, to);
    t * t * (3.0 - 2.0 * t)
}

pub fn unit_or(vector: Vec3, fallback: Vec3) -> Vec3 {
    let length = vector.norm();
    if length > 1e-18 && length.is_finite() { vector / length } else { fallback }
}

/// The values at a triangle's corners. With `map`, they would be copied through memory several times.
#[inline(always)]
pub fn corners<T: Copy>(values: &[T], [a, b, c]: Triangle) -> [T; 3] {
    [values[a as usize], values[b as usize], values[c as usize]]
}

/// The counter-clockwise normal of a triangle, twice its area long.
pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(&(c - a))
}

pub fn area(positions: &[Vec3], triangles: &[Triangle]) -> f32 {
    triangles.iter().map(|&triangle| area_vector(corners(positions, triangle)).norm() / 2.0).sum()
}

/// The mean of weighted points, if they weigh anything.
pub fn weighted_mean(points: impl IntoIterator<Item = (Vec3, f32)>) -> Option<Vec3> {
    let (sum, total) = points.into_iter().fold((Vec3::zeros(), 0.0), |(sum, total), (p, w)| (sum + p * w, total + w));
    (total > 0.0).then(|| sum / total)
}

pub fn mean(points: impl IntoIterator<Item = Vec3>) -> Vec3 {
    weighted_mean(points.into_iter().map(|point| (point, 1.0))).unwrap_or_default()
}

/// A unit vector at right angles to `direction`.
pub fn perpendicular(direction: Vec3) -> Vec3 {
    direction.cross(&Vec3::ith(direction.iamin(), 1.0)).normalize()
}

/// Turns about `pivot`.
pub fn about(pivot: Vec3, turn: Quat) -> Rigid {
    bone(turn, pivot, pivot)
}

/// The motion that turns by `turn`, and takes `from` to `to`.
pub fn bone(turn: Quat, from: Vec3, to: Vec3) -> Rigid {
    Rigid::from_parts((to - turn * from).into(), turn)
}

/// A turn about Y, in radians. A positive one lowers what lies ahead, and swings what hangs down to the back.
pub fn pitch(radians: f32) -> Quat {
    Quat::from_axis_angle(&Vec3::y_axis(), radians)
}

/// The `pitch` that takes +X to `direction`, seen from the side.
pub fn pitch_of(direction: Vec3) -> f32 {
    libm::atan2f(-direction.z, direction.x)
}

/// The `pitch` that takes one direction to another, seen from the side.
pub fn pitch_between(from: Vec3, to: Vec3) -> f32 {
    libm::atan2f(from.z * to.x - from.x * to.z, from.x * to.x + from.z * to.z)
}

/// The least turn that takes one direction to another.
pub fn least_turn(from: Vec3, to: Vec3) -> Quat {
    let halfway = nalgebra::Quaternion::from_parts(from.norm() * to.norm() + from.dot(&to), from.cross(&to));
    Quat::try_new(halfway, 1e-18).unwrap_or_default()
}

/// A smooth curve through `[x, y]` points that never overshoots them, and is level beyond both ends.
pub fn curve(points: &[[f32; 2]], x: f32) -> f32 {
    let next = points.partition_point(|point| point[0] <= x);
    if next == 0 || next == points.len() {
        return points.get(next.saturating_sub(1)).map_or(0.0, |point| point[1]);
    }
    let chord = |i: usize| (points[i + 1][1] - points[i][1]) / (points[i + 1][0] - points[i][0]).max(1e-6);
    let slope = |i: usize| match (i > 0 && i + 1 < points.len()).then(|| (chord(i - 1), chord(i))) {
        Some((before, after)) if before * after > 0.0 => 2.0 * before * after / (before + after),
        _ => 0.0,
    };
    let ([x0, y0], [x1, y1]) = (points[next - 1], points[next]);
    let t = ramp(x, x0, x1);
    y0 + (y1 - y0) * t * t * (3.0 - 2.0 * t)
        + (x1 - x0) * t * (1.0 - t) * (slope(next - 1) * (1.0 - t) - slope(next) * t)
}

/// Up to `count` of the `candidates`, spread as far apart as can be, so that extremities are among them.
pub fn spread_out(positions: &[Vec3], candidates: &[u32], count: usize) -> Vec<u32> {
    let candidates: Vec<u32> = candidates.iter().copied().step_by(candidates.len() / 4000 + 1).collect();
    let points: Vec<Vec3> = candidates.iter().map(|&vertex| positions[vertex as usize]).collect();
    let (mut chosen, mut gaps, mut next) = (Vec::new(), vec![f32::INFINITY; points.len()], 0);
    while chosen.len() < count && gaps.get(next).is_some_and(|&gap| gap > 0.0) {
        chosen.push(candidates[next]);
        let (latest, mut widest) = (points[next], -1.0);
        for (i, (gap, point)) in gaps.iter_mut().zip(&points).enumerate() {
            *gap = gap.min((point - latest).norm_squared());
            if *gap > widest {
                (widest, next) = (*gap, i);
            }
        }
    }
    chosen
}

/// How far along a ray it leaves a body through this clockwise triangle.
pub fn exit_distance(from: Vec3, direction: Vec3, triangle: [Vec3; 3]) -> Option<f32> {
    let ([a, b, c], face) = (triangle.map(|corner| corner - from), area_vector(triangle));
    let within = [(a, b), (b, c), (c, a)].iter().all(|(p, q)| p.cross(q).dot(&direction) <= 0.0);
    Some(a.dot(&face) / direction.dot(&face))
        .filter(|&distance| within && direction.dot(&face) < 0.0 && distance > 1e-3)
}
