//! Bends a leg of two bones so that its ankle reaches a point.

use crate::math::{Affine, Vec3, turn_about, turn_between, unit_or};

/// A leg at rest. The knee is a hinge.
#[derive(Debug, Clone, Copy)]
pub struct TwoBones {
    pub hip: Vec3,
    pub knee: Vec3,
    pub ankle: Vec3,
    /// +1 when the knee bends forward, -1 when backward.
    pub bend: f32,
}

impl TwoBones {
    fn hinge(&self) -> Vec3 {
        unit_or((self.hip - self.ankle).cross(&(Vec3::x() * self.bend)), Vec3::y())
    }

    /// The bones from the knee, flattened onto the hinge's plane, and how far apart their ends lie along the hinge.
    fn flattened(&self) -> (Vec3, Vec3, f32) {
        let (hinge, upper, lower) = (self.hinge(), self.hip - self.knee, self.ankle - self.knee);
        (upper - hinge * upper.dot(&hinge), lower - hinge * lower.dot(&hinge), (upper - lower).dot(&hinge))
    }

    /// The farthest that the ankle goes from the hip. A knee snaps as it locks, so it stops just short of that.
    pub fn reach(&self) -> f32 {
        let (upper, lower, _) = self.flattened();
        (0.998 * (upper.norm() + lower.norm())).max((self.ankle - self.hip).norm())
    }

    /// The upper and the lower bone, when the hip moves with `socket` and the ankle goes to `target` or toward it.
    pub fn solve(&self, socket: Affine, target: Vec3) -> [Affine; 2] {
        let (hinge, (upper, lower, apart)) = (self.hinge(), self.flattened());
        let (a, b) = (upper.norm(), lower.norm());
        let wanted = socket.linear.transpose() * (target - socket.point(self.hip));
        let distance = wanted.norm().min(self.reach());
        let opening = libm::acosf(
            ((a * a + b * b + apart * apart - distance * distance) / (2.0 * a * b).max(1e-12)).clamp(-1.0, 0.9),
        );
        let at_rest = libm::atan2f(lower.cross(&upper).dot(&hinge), upper.dot(&lower));
        let knee = Affine::about(self.knee, turn_about(hinge, at_rest - opening));
        let hip = socket * Affine::about(self.hip, turn_between(knee.point(self.ankle) - self.hip, wanted));
        [hip, hip * knee]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reaches_the_target_bending_the_right_way_and_rests_unmoved() {
        for bend in [1.0, -1.0] {
            let leg = TwoBones {
                hip: Vec3::new(0.0, 3.0, 30.0),
                knee: Vec3::new(bend, 4.0, 15.0),
                ankle: Vec3::new(0.0, 5.0, 2.0),
                bend,
            };
            let target = Vec3::new(4.0, 5.0, 9.0);
            let [upper, lower] = leg.solve(Affine::IDENTITY, target);
            assert!((lower.point(leg.ankle) - target).norm() < 1e-3);
            assert!((upper.point(leg.knee).x - 2.0) * bend > 4.0);
            let [upper, _] = leg.solve(Affine::IDENTITY, leg.ankle);
            assert!((upper.point(leg.knee) - leg.knee).norm() < 1e-2);
        }
    }
}
