//! Matrices as files store them.

use nalgebra::{Quaternion, Rotation3};

use crate::math::{Affine, Mat3, Quat, Vec3, unit_or};
use crate::model::Trs;

/// From the first twelve numbers of a row-major 4 x 4 matrix.
pub fn from_rows(m: &[f32]) -> Affine {
    Affine { linear: Mat3::from_fn(|row, column| m[row * 4 + column]), shift: Vec3::new(m[3], m[7], m[11]) }
}

/// From a column-major 4 x 4 matrix.
pub fn from_columns(m: &[f32]) -> Affine {
    Affine { linear: Mat3::from_fn(|row, column| m[column * 4 + row]), shift: Vec3::new(m[12], m[13], m[14]) }
}

/// The rotation nearest to X, Y, Z, W. Some exporters write four zeros for no rotation.
pub fn rotation([x, y, z, w]: [f32; 4]) -> Quat {
    let quaternion = Quaternion::new(w, x, y, z);
    if quaternion.norm_squared() == 0.0 { Quat::identity() } else { Quat::new_normalize(quaternion) }
}

/// The nearest translation, rotation and scale. A mirror becomes a negative X scale.
pub fn decompose(matrix: &Affine) -> Trs {
    let [a, b, c] = [0, 1, 2].map(|axis| matrix.linear.column(axis).into_owned());
    let sign = if a.cross(&b).dot(&c) < 0.0 { -1.0 } else { 1.0 };
    // An axis that is scaled to nothing takes its direction from the other two.
    let x = unit_or(a * sign, unit_or(b.cross(&c), Vec3::x()));
    let y = unit_or(b - x * x.dot(&b), unit_or(c.cross(&x), Vec3::y()));
    let turn = Quat::from_rotation_matrix(&Rotation3::from_matrix_unchecked(Mat3::from_columns(&[x, y, x.cross(&y)])));
    let scale = Vec3::new(a.norm() * sign, b.norm(), c.norm());
    Trs { translation: matrix.shift, rotation: rotation(turn.coords.into()), scale }
}

/// A node's pose, and `matrix` itself if it has a shear that the pose cannot express.
pub fn pose_of(matrix: Affine) -> (Trs, Option<Affine>) {
    let pose = decompose(&matrix);
    let is_faithful = (pose.affine().linear - matrix.linear).amax() <= 1e-5 * matrix.linear.amax();
    (pose, (!is_faithful).then_some(matrix))
}

/// A vertex colour from the older formats, which store it sRGB-encoded, as linear RGBA.
pub fn linear_colour([red, green, blue, alpha]: [f32; 4]) -> [f32; 4] {
    let decode = |x: f32| if x <= 0.04045 { x / 12.92 } else { libm::powf((x + 0.055) / 1.055, 2.4) };
    [decode(red), decode(green), decode(blue), alpha]
}
