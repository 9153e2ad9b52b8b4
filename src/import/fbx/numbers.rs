//! ufbx's doubles as our floats, with the same bits on every platform.
//!
//! ufbx turns Euler angles into rotations with sines and cosines, whose last bit depends on the maths library.
//! Built with `UFBX_EXTERNAL_MATH` (see `.cargo/config.toml`), it calls the functions below instead. A build that
//! does not read that file, such as `cargo install` from a registry, leaves them unused and relies on `steady`.

use crate::import::transform;
use crate::math::{Affine, Mat3, Vec3};
use crate::model::Trs;

macro_rules! give_to_ufbx {
    ($($name:ident($($argument:ident),+) = $portable:path;)+) => {$(
        // SAFETY: these are the names and signatures that ufbx.c declares, and nothing else defines them.
        #[unsafe(no_mangle)]
        extern "C" fn $name($($argument: f64),+) -> f64 {
            $portable($($argument),+)
        }
    )+};
}

give_to_ufbx! {
    ufbx_sqrt(x) = libm::sqrt;
    ufbx_sin(x) = libm::sin;
    ufbx_cos(x) = libm::cos;
    ufbx_tan(x) = libm::tan;
    ufbx_asin(x) = libm::asin;
    ufbx_acos(x) = libm::acos;
    ufbx_atan(x) = libm::atan;
    ufbx_atan2(y, x) = libm::atan2;
    ufbx_pow(x, y) = libm::pow;
    ufbx_fmin(a, b) = libm::fmin;
    ufbx_fmax(a, b) = libm::fmax;
    ufbx_fabs(x) = libm::fabs;
    ufbx_copysign(x, y) = libm::copysign;
    ufbx_nextafter(x, y) = libm::nextafter;
    ufbx_rint(x) = libm::rint;
    ufbx_floor(x) = libm::floor;
    ufbx_ceil(x) = libm::ceil;
}

// SAFETY: as above.
#[unsafe(no_mangle)]
extern "C" fn ufbx_isnan(x: f64) -> std::ffi::c_int {
    x.is_nan().into()
}

/// A computed number without its uncertain last bits. Narrowing alone drops them from large numbers, but would keep
/// the 1e-17 that one platform gets where another gets 0.
pub fn steady(number: f64) -> f32 {
    const GRID: f64 = (1u64 << 32) as f64;
    // Adding zero turns -0 into 0.
    ((number * GRID).round() / GRID + 0.0) as f32
}

/// A vector as the file stores it.
pub fn stored(vector: ufbx::Vec3) -> Vec3 {
    Vec3::new(vector.x as f32, vector.y as f32, vector.z as f32)
}

pub fn vector(vector: ufbx::Vec3) -> [f32; 3] {
    [vector.x, vector.y, vector.z].map(steady)
}

pub fn quaternion(turn: ufbx::Quat) -> [f32; 4] {
    [turn.x, turn.y, turn.z, turn.w].map(steady)
}

pub fn pose(pose: &ufbx::Transform) -> Trs {
    let rotation = transform::rotation(quaternion(pose.rotation));
    Trs { translation: vector(pose.translation).into(), rotation, scale: vector(pose.scale).into() }
}

pub fn affine(m: &ufbx::Matrix) -> Affine {
    let rows = [m.m00, m.m01, m.m02, m.m10, m.m11, m.m12, m.m20, m.m21, m.m22].map(steady);
    Affine { linear: Mat3::from_row_slice(&rows), shift: [m.m03, m.m13, m.m23].map(steady).into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn last_bits_do_not_show() {
        assert_eq!(steady(6e-17).to_bits(), steady(-1e-16).to_bits());
        assert_eq!(steady(0.3), steady(0.3_f64.next_up()));
        assert_eq!(steady(0.3), 0.3);
    }
}
