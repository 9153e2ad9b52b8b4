//! Finds the pose in which a skin best follows vertices that something else has moved.

use super::skin::Skin;
use super::{JointId, ModelPose, PerJoint, Pivots, Skeleton, carry};
use crate::lists::Lists;
use crate::math::{Mat3, Quat, Rigid, Vec3, bone};

/// Against its vertices: how hard a joint holds on to its parent, and how hard it keeps its parent's direction.
const JOINED: f32 = 0.05;
const STIFF: f32 = 0.002;
/// A joint moves no skin worth following if its squared weights come to less.
const WEIGHTLESS: f32 = 0.05;

pub struct Fitter<'a> {
    skeleton: &'a Skeleton,
    pivots: &'a Pivots,
    rest: &'a [Vec3],
    /// For each joint: its vertices, with their weights.
    members: Lists<(u32, f32)>,
}

/// A point at rest, where it is wanted, and how much that counts.
type Wish = (Vec3, Vec3, f32);

impl<'a> Fitter<'a> {
    pub fn new(skeleton: &'a Skeleton, pivots: &'a Pivots, skin: &Skin, rest: &'a [Vec3]) -> Self {
        let pairs = skin.weights.iter().zip(0..).flat_map(|(weights, vertex)| {
            weights.iter().map(move |&(joint, weight)| (joint.0 as u32, (vertex, weight)))
        });
        Self { skeleton, pivots, rest, members: Lists::grouped(skeleton.joints.len(), &pairs.collect::<Vec<_>>()) }
    }

    /// Each joint first follows its own vertices. In each of the `rounds` after that, it makes up for what the others
    /// leave, under linear blending.
    pub fn fit(&self, wanted: &[Vec3], rounds: usize) -> ModelPose {
        let mut pose = PerJoint(vec![Rigid::identity(); self.skeleton.joints.len()]);
        let mut misses = wanted.to_vec();
        let own = |joint: JointId| self.members.of(joint.0).iter().map(|&(vertex, weight)| (vertex as usize, weight));
        for &joint in &self.skeleton.order {
            let wishes = own(joint).map(|(vertex, weight)| (self.rest[vertex], wanted[vertex], weight * weight));
            pose[joint] = self.granted(joint, &pose, wishes.collect());
            own(joint).for_each(|(vertex, weight)| misses[vertex] -= carry(&pose[joint], self.rest[vertex]) * weight);
        }
        for &joint in (0..rounds).flat_map(|_| &self.skeleton.order) {
            let (before, rest) = (pose[joint], self.rest);
            let wish = |(vertex, weight): (usize, f32)| {
                (rest[vertex], carry(&before, rest[vertex]) + misses[vertex] / weight.max(1e-3), weight * weight)
            };
            pose[joint] = self.granted(joint, &pose, own(joint).map(wish).collect());
            for (vertex, weight) in own(joint) {
                misses[vertex] -= (carry(&pose[joint], rest[vertex]) - carry(&before, rest[vertex])) * weight;
            }
        }
        pose
    }

    /// The rigid motion that comes nearest to the wishes. Where they leave it free, it is the parent's.
    fn granted(&self, joint: JointId, pose: &ModelPose, mut wishes: Vec<Wish>) -> Rigid {
        let parent = self.skeleton.joints[joint].parent.map(|parent| pose[parent]);
        let weight: f32 = wishes.iter().map(|wish| wish.2).sum();
        if weight < WEIGHTLESS {
            return parent.unwrap_or_default();
        }
        let pivot = self.pivots[joint];
        wishes.extend(parent.map(|parent| (pivot, carry(&parent, pivot), JOINED * weight)));
        let total: f32 = wishes.iter().map(|wish| wish.2).sum();
        let from = wishes.iter().map(|wish| wish.0 * wish.2).sum::<Vec3>() / total;
        let to = wishes.iter().map(|wish| wish.1 * wish.2).sum::<Vec3>() / total;
        let spread: Mat3 = wishes.iter().map(|wish| (wish.1 - to) * (wish.0 - from).transpose() * wish.2).sum();
        let usual = parent.unwrap_or_default().rotation;
        let turn = nearest_turn(spread / spread.norm().max(1e-20) + usual.to_rotation_matrix().into_inner() * STIFF);
        let turn = turn.unwrap_or(usual);
        bone(turn, from, to)
    }
}

fn nearest_turn(matrix: Mat3) -> Option<Quat> {
    let parts = matrix.try_svd(true, true, 1e-7, 100)?;
    let (left, right) = parts.u.zip(parts.v_t)?;
    // A reflection is undone along the axis that matters least, which comes last.
    let unmirror = Mat3::from_diagonal(&Vec3::new(1.0, 1.0, (left * right).determinant().signum()));
    let turn = Quat::from_rotation_matrix(&nalgebra::Rotation3::from_matrix_unchecked(left * unmirror * right));
    Quat::try_new(turn.into_inner(), 0.5)
}

#[test]
fn the_pose_that_moved_a_skin_is_found_again() {
    let (mut skeleton, mut skin) = (Skeleton::default(), Skin::default());
    let arm = skeleton.push("arm", None);
    let hand = skeleton.push("hand", Some(arm));
    let pivots = PerJoint(vec![Vec3::zeros(), Vec3::x() * 5.0]);
    let rest: Vec<Vec3> = (0..44).map(|i| Vec3::new((i / 4) as f32, (i % 2) as f32, (i / 2 % 2) as f32)).collect();
    for share in rest.iter().map(|point| crate::math::ramp(point.x, 3.0, 7.0)) {
        skin.weights.push([(arm, 1.0 - share), (hand, share)]);
    }
    let mut local = skeleton.unposed();
    (local[arm].turn, local[arm].shift, local[hand].turn) =
        (crate::math::pitch(0.5), Vec3::y(), crate::math::pitch(-1.2));
    let (pose, mut moved) = (skeleton.model_pose(&local, &pivots), rest.clone());
    skin.move_positions(&mut moved, &pose);
    let found = Fitter::new(&skeleton, &pivots, &skin, &rest).fit(&moved, 8);
    assert!(
        [arm, hand].iter().all(|&joint| (carry(&found[joint], rest[43]) - carry(&pose[joint], rest[43])).norm() < 0.05)
    );
}
