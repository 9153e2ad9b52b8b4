//! Vectors and small portable helpers. Anything transcendental goes through `libm`, never `std`.

pub type Vec2 = nalgebra::Vector2<f32>;
pub type Vec3 = nalgebra::Vector3<f32>;
pub type Mat3 = nalgebra::Matrix3<f32>;
pub type Quat = nalgebra::UnitQuaternion<f32>;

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

    /// Turns about `pivot`.
    pub fn about(pivot: Vec3, turn: Mat3) -> Self {
        Self { linear: turn, shift: pivot - turn * pivot }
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

/// The values at a triangle's corners.
pub fn corners<T: Copy>(values: &[T], triangle: Triangle) -> [T; 3] {
    triangle.map(|i| values[i as usize])
}

/// The counter-clockwise normal of a triangle, twice its area long.
pub fn area_vector([a, b, c]: [Vec3; 3]) -> Vec3 {
    (b - a).cross(&(c - a))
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

/// Turns by `radians` about a unit `axis`.
pub fn turn_about(axis: Vec3, radians: f32) -> Mat3 {
    let (sine, cosine) = libm::sincosf(radians);
    Mat3::identity() * cosine + axis.cross_matrix() * sine + axis * axis.transpose() * (1.0 - cosine)
}

/// The least turn that takes one direction to another.
pub fn turn_between(from: Vec3, to: Vec3) -> Mat3 {
    let axis = from.cross(&to);
    turn_about(unit_or(axis, Vec3::y()), libm::atan2f(axis.norm(), from.dot(&to)))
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
