//! The bones and weights that an export has.

use crate::anatomy::LEG_NAMES;
use crate::body::artist::Artist;
use crate::body::sole_centre;
use crate::clip::Subject;
use crate::lists::quantile;
use crate::math::Vec3;
use crate::skeleton::skin::Skin;
use crate::skeleton::{JointId, ModelPose, Pivots, Skeleton};

/// glTF players read this many weights a vertex.
pub const INFLUENCES: usize = 4;

/// Parents come before their children only in the skeleton's own order.
#[derive(Default)]
pub struct Armature {
    pub skeleton: Skeleton,
    pub pivots: Pivots,
    /// Blended linearly, as glTF does.
    pub skin: Skin,
    /// Whether its first joints are those of the body.
    pub is_the_bodys: bool,
}

impl Armature {
    /// For these vertices of the whole mesh. A quadruped has the body's joints. Any other animal with takes is better served
    /// by its artist's, which reach into wings and fins.
    pub fn new(Subject { model, animal, body }: Subject, vertices: &[u32]) -> Self {
        let mut armature = Self::default();
        let lacks_joints = body.four_legs().is_none() && body.wings.as_ref().is_none_or(|wings| !wings.are_made);
        let artist = (lacks_joints && !model.takes.is_empty()).then(|| Artist::of(animal, model)).flatten();
        let vertices = vertices.iter().map(|&vertex| vertex as usize);
        if let Some(artist) = artist {
            let root = armature.add("root", None, Vec3::zeros());
            let joint = |bone: usize| JointId(bone + 1);
            for bone in &artist.bones {
                armature.add(&bone.name, Some(bone.parent.map_or(root, joint)), bone.origin);
            }
            vertices.for_each(|vertex| {
                armature.bind(artist.weights(animal, vertex).map(|(bone, weight)| (joint(bone), weight)))
            });
        } else if body.skeleton.joints.is_empty() {
            let root = armature.add("body", None, animal.bounds.centre());
            vertices.for_each(|_| armature.bind([(root, 1.0)]));
        } else {
            (armature.skeleton, armature.pivots, armature.is_the_bodys) =
                (body.skeleton.clone(), body.pivots.clone(), true);
            vertices.for_each(|vertex| armature.bind(body.skin.weights.of(vertex).iter().copied()));
            // These move nothing, but they give the last bones their length, and tell where the soles are on the way back.
            let paws = body
                .each_leg()
                .iter()
                .map(|leg| (format!("{}_paw", LEG_NAMES[leg.index]), leg.foot, sole_centre(&leg.marks_at_rest)));
            let nose = body.head().zip(body.nose).map(|(head, nose)| ("nose".into(), head, nose));
            for (name, parent, pivot) in paws.chain(nose) {
                armature.add(&name, Some(parent), pivot);
            }
        }
        armature
    }

    /// A bone of that name gives way, so that each name means one bone.
    fn add(&mut self, name: &str, parent: Option<JointId>, pivot: Vec3) -> JointId {
        let name = if name.is_empty() { "bone" } else { name };
        if let Some(namesake) = self.skeleton.find(name) {
            self.skeleton.joints[namesake.0].name = format!("{name}_{}", namesake.0);
        }
        self.pivots.0.push(pivot);
        self.skeleton.push(name, parent)
    }

    /// Gives the next vertex the heaviest of these weights, each joint once.
    fn bind(&mut self, weights: impl IntoIterator<Item = (JointId, f32)>) {
        let mut totals = std::collections::BTreeMap::new();
        weights
            .into_iter()
            .filter(|weight| weight.1 > 1e-4)
            .for_each(|(joint, weight)| *totals.entry(joint).or_insert(0.0) += weight);
        let mut kept: Vec<(JointId, f32)> = totals.into_iter().collect();
        kept.sort_by(|a, b| b.1.total_cmp(&a.1));
        kept.truncate(INFLUENCES);
        if kept.is_empty() {
            kept.push((JointId(0), 1.0));
        }
        let total: f32 = kept.iter().map(|weight| weight.1).sum();
        self.skin.weights.push(kept.into_iter().map(|(joint, weight)| (joint, weight / total)));
    }

    /// The body's own `pose`, as high off the ground as the frame was `baked`.
    pub fn posed_as(&self, mut pose: ModelPose, rest: &[Vec3], baked: &[Vec3]) -> ModelPose {
        for end in &self.skeleton.joints[pose.0.len()..] {
            pose.0.push(end.parent.map(|parent| pose[parent]).unwrap_or_default());
        }
        let mut posed = rest.to_vec();
        self.skin.move_positions(&mut posed, &pose);
        let rise = quantile(baked.iter().zip(&posed).map(|(baked, posed)| baked.z - posed.z), 0.5);
        pose.0.iter_mut().for_each(|by| by.translation.z += rise);
        pose
    }
}
