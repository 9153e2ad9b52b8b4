//! Joints, poses, chain IK and skinning. Nothing here knows an animal.

pub mod fit;
pub mod ik;
pub mod skin;

use crate::math::{Quat, Rigid, Vec3, about, index_type};

index_type!(JointId => Joint);

#[derive(Debug, Clone)]
pub struct Joint {
    pub name: String,
    pub parent: Option<JointId>,
}

#[derive(Debug, Clone, Default)]
pub struct Skeleton {
    pub joints: Vec<Joint>,
    /// Parents first.
    order: Vec<JointId>,
}

/// One value for each joint of a skeleton.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct PerJoint<T>(pub Vec<T>);

impl<T> std::ops::Index<JointId> for PerJoint<T> {
    type Output = T;
    fn index(&self, joint: JointId) -> &T {
        &self.0[joint.0]
    }
}

impl<T> std::ops::IndexMut<JointId> for PerJoint<T> {
    fn index_mut(&mut self, joint: JointId) -> &mut T {
        &mut self.0[joint.0]
    }
}

/// Where the joints lie in the shape that a pose is laid over.
pub type Pivots = PerJoint<Vec3>;
/// Each joint's own motion, which its children follow.
pub type LocalPose = PerJoint<Local>;
/// What carries each joint's vertices from the unposed shape to where they are shown.
pub type ModelPose = PerJoint<Rigid>;

/// A turn about the joint's pivot and then a shift, both along the axes of the unposed shape.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Local {
    pub turn: Quat,
    pub shift: Vec3,
}

impl Local {
    /// The short way. Keys lie close together, so the angle need not be evenly spaced.
    pub fn blend(&self, other: &Self, amount: f32) -> Self {
        let toward = other.turn.into_inner() * self.turn.dot(&other.turn).signum();
        Self {
            turn: Quat::new_normalize(self.turn.lerp(&Quat::new_unchecked(toward), amount)),
            shift: self.shift.lerp(&other.shift, amount),
        }
    }
}

impl Skeleton {
    /// The error is a joint whose parents go round in a circle.
    pub fn new(joints: Vec<Joint>) -> Result<Self, JointId> {
        let depth =
            |id: JointId| std::iter::successors(Some(id), |&id| joints[id].parent).take(joints.len() + 1).count();
        let mut order: Vec<JointId> = (0..joints.len()).map(JointId).collect();
        if let Some(&looped) = order.iter().find(|&&id| depth(id) > joints.len()) {
            return Err(looped);
        }
        order.sort_by_key(|&id| depth(id));
        Ok(Self { joints, order })
    }

    pub fn push(&mut self, name: &str, parent: Option<JointId>) -> JointId {
        self.order.push(JointId(self.joints.len()));
        self.joints.push(Joint { name: name.into(), parent });
        JointId(self.joints.len() - 1)
    }

    pub fn find(&self, name: &str) -> Option<JointId> {
        self.joints.iter().position(|joint| joint.name == name).map(JointId)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.joints.iter().map(|joint| joint.name.as_str())
    }

    pub fn roots(&self) -> impl Iterator<Item = JointId> {
        self.order.iter().copied().take_while(|&id| self.joints[id].parent.is_none())
    }

    /// Marks `top` and every joint that follows it.
    pub fn subtree(&self, top: Option<JointId>) -> PerJoint<bool> {
        let mut within = PerJoint(vec![false; self.joints.len()]);
        for &id in &self.order {
            within[id] = Some(id) == top || self.joints[id].parent.is_some_and(|parent| within[parent]);
        }
        within
    }

    pub fn unposed(&self) -> LocalPose {
        PerJoint(vec![Local::default(); self.joints.len()])
    }

    pub fn model_pose(&self, pose: &LocalPose, pivots: &Pivots) -> ModelPose {
        let mut model = PerJoint(vec![Rigid::identity(); self.joints.len()]);
        for &id in &self.order {
            let mut own = about(pivots[id], pose[id].turn);
            own.translation.vector += pose[id].shift;
            model[id] = self.joints[id].parent.map_or(own, |parent| model[parent] * own);
        }
        model
    }

    /// What `joint` must do to be where `model` has it, given where `model` has its parent.
    pub fn local(&self, joint: JointId, model: &ModelPose, pivots: &Pivots) -> Local {
        let own = self.joints[joint].parent.map_or(model[joint], |parent| model[parent].inv_mul(&model[joint]));
        Local { turn: own.rotation, shift: carry(&own, pivots[joint]) - pivots[joint] }
    }

    /// How far a pose is shifted as a whole.
    pub fn root_shift(&self, pose: &LocalPose) -> Vec3 {
        self.roots().map(|root| pose[root].shift).sum()
    }

    /// Moves the whole of a pose.
    pub fn move_roots(&self, pose: &mut LocalPose, pivots: &Pivots, by: Rigid) {
        for root in self.roots() {
            let Local { turn, shift } = pose[root];
            pose[root] = Local { turn: by.rotation * turn, shift: carry(&by, pivots[root] + shift) - pivots[root] };
        }
    }
}

pub fn carry(by: &Rigid, point: Vec3) -> Vec3 {
    by.rotation * point + by.translation.vector
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::pitch;

    /// The child is listed first.
    fn arm() -> (Skeleton, Pivots) {
        let joints =
            [("hand", Some(JointId(1))), ("arm", None)].map(|(name, parent)| Joint { name: name.into(), parent });
        (Skeleton::new(joints.to_vec()).unwrap(), PerJoint(vec![Vec3::x() * 2.0, Vec3::x()]))
    }

    #[test]
    fn a_child_turns_about_its_own_pivot_and_follows_its_parent() {
        let (skeleton, pivots) = arm();
        let quarter = Local { turn: pitch(90f32.to_radians()), ..Local::default() };
        let model = skeleton.model_pose(&PerJoint(vec![quarter; 2]), &pivots);
        assert!((carry(&model[JointId(0)], Vec3::x() * 3.0) - Vec3::new(0.0, 0.0, -1.0)).norm() < 1e-5);
        assert_eq!(skeleton.subtree(skeleton.find("arm")).0, [true, true]);
    }

    #[test]
    fn a_model_pose_gives_back_its_local_pose() {
        let (skeleton, pivots) = arm();
        let pose =
            PerJoint(vec![Local { turn: pitch(0.4), shift: Vec3::y() }, Local { turn: pitch(-1.0), shift: Vec3::z() }]);
        let back = skeleton.local(JointId(0), &skeleton.model_pose(&pose, &pivots), &pivots);
        assert!(back.turn.angle_to(&pitch(0.4)) < 1e-3 && (back.shift - Vec3::y()).norm() < 1e-5);
    }

    #[test]
    fn parents_in_a_circle_are_refused() {
        let joints = [1, 0].map(|parent| Joint { name: String::new(), parent: Some(JointId(parent)) });
        assert_eq!(Skeleton::new(joints.to_vec()).err(), Some(JointId(0)));
    }
}
