//! Arithmetic on several texels at once. The compiler makes SIMD instructions of these loops, with the same results.

use std::ops::{Add, Mul, Sub};

use crate::math::Vec3;

pub const LANES: usize = 16;

/// A number for each texel.
#[derive(Clone, Copy, Default)]
pub struct Lanes(pub [f32; LANES]);

/// A vector for each texel.
#[derive(Clone, Copy)]
pub struct Vectors {
    pub x: Lanes,
    pub y: Lanes,
    pub z: Lanes,
}

/// Where each texel is in its triangle.
pub struct Weights([Lanes; 3]);

impl Lanes {
    #[inline(always)]
    pub fn from_fn(mut value: impl FnMut(usize) -> f32) -> Self {
        let mut lanes = [0.0; LANES];
        for (lane, slot) in lanes.iter_mut().enumerate() {
            *slot = value(lane);
        }
        Self(lanes)
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self::from_fn(|lane| change(self.0[lane]))
    }

    #[inline(always)]
    pub fn zip(self, other: impl Into<Self>, combine: impl Fn(f32, f32) -> f32) -> Self {
        let other = other.into();
        Self::from_fn(|lane| combine(self.0[lane], other.0[lane]))
    }

    /// Unlike `f32::min`, this is one instruction.
    #[inline(always)]
    pub fn min(self, other: impl Into<Self>) -> Self {
        self.zip(other, |own, other| if own < other { own } else { other })
    }

    #[inline(always)]
    pub fn max(self, other: impl Into<Self>) -> Self {
        self.zip(other, |own, other| if own > other { own } else { other })
    }

    #[inline(always)]
    pub fn smoothstep(self, from: f32, to: f32) -> Self {
        let t = ((self - from) * (1.0 / (to - from))).max(0.0).min(1.0);
        t * t * (t * -2.0 + 3.0)
    }

    #[inline(always)]
    pub fn lerp(self, to: impl Into<Self>, share: Self) -> Self {
        self + (to.into() - self) * share
    }

    /// The angle of each offset from an axis, from 0 to 1, given how far it lies across that and `along` it.
    #[inline(always)]
    pub fn half_turns_from(self, along: Self) -> Self {
        let slant = along.zip(self, |along, across| along / (along.abs() + across.abs()).max(f32::MIN_POSITIVE));
        // From the diagonal, where an arctangent is nearly a cubic.
        let skew = slant.map(f32::abs) * 2.0 - 1.0;
        let from_level = (skew * skew * -0.0595 + 0.3095) * skew + 0.25;
        from_level.zip(slant, |from_level, slant| 0.5 - from_level.copysign(slant))
    }

    #[inline(always)]
    pub fn any_above(self, limit: f32) -> bool {
        self.0.iter().fold(false, |any, &value| any | (value > limit))
    }
}

impl From<f32> for Lanes {
    #[inline(always)]
    fn from(value: f32) -> Self {
        Self([value; LANES])
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<T: Into<Lanes>> $name<T> for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: T) -> Self {
                self.zip(other, f32::$method)
            }
        }
    };
}
operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);

impl Vectors {
    #[inline(always)]
    pub fn from_axes(axis: impl Fn(usize) -> Lanes) -> Self {
        Self { x: axis(0), y: axis(1), z: axis(2) }
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(Lanes) -> Lanes) -> Self {
        Self { x: change(self.x), y: change(self.y), z: change(self.z) }
    }

    #[inline(always)]
    pub fn zip(self, other: impl Into<Self>, combine: impl Fn(Lanes, Lanes) -> Lanes) -> Self {
        let other = other.into();
        Self { x: combine(self.x, other.x), y: combine(self.y, other.y), z: combine(self.z, other.z) }
    }

    #[inline(always)]
    pub fn scaled(self, factor: impl Into<Lanes>) -> Self {
        let factor = factor.into();
        self.map(|axis| axis * factor)
    }

    #[inline(always)]
    pub fn dot(self, other: impl Into<Self>) -> Lanes {
        let products = self.zip(other, Lanes::mul);
        products.x + products.y + products.z
    }

    /// Shortened along a unit vector by this share.
    #[inline(always)]
    pub fn squashed(self, along: Vec3, share: f32) -> Self {
        self.zip(Self::from(along).scaled(self.dot(along) * share), Lanes::sub)
    }

    #[inline(always)]
    pub fn of(&self, lane: usize) -> Vec3 {
        Vec3::new(self.x.0[lane], self.y.0[lane], self.z.0[lane])
    }
}

impl From<Vec3> for Vectors {
    #[inline(always)]
    fn from(vector: Vec3) -> Self {
        Self::from_axes(|axis| vector[axis].into())
    }
}

impl Weights {
    /// With too few texels, the last is repeated.
    #[inline(always)]
    pub fn of(texels: &[[f32; 3]]) -> Self {
        let corner = |corner: usize| Lanes::from_fn(|lane| texels[lane.min(texels.len() - 1)][corner]);
        Self([corner(0), corner(1), corner(2)])
    }

    /// Between what the triangle has at each corner.
    #[inline(always)]
    pub fn blend(&self, value: impl Fn(usize) -> f32) -> Lanes {
        self.0[0] * value(0) + self.0[1] * value(1) + self.0[2] * value(2)
    }
}

#[test]
fn half_turns_are_within_half_a_degree_on_either_side() {
    for degrees in -180..=180_i16 {
        let (across, along) = libm::sincosf(f32::from(degrees).to_radians());
        let found = Lanes::from(3.0 * across).half_turns_from(Lanes::from(3.0 * along)).0[0];
        assert!((180.0 * found - f32::from(degrees.abs())).abs() < 0.5, "{degrees}: {found}");
    }
}
