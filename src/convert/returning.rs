//! Reads an export that has come back, perhaps through an editor, into the keys that a pipeline leaves open.

use crate::anatomy::LEG_NAMES;
use crate::anatomy::landmarks::Landmarks;
use crate::clip_names;
use crate::export::{ARMATURE, LOOP_METRES};
use crate::math::Vec3;
use crate::mesh::playback::{Player, find_take, take_name};
use crate::model::{LOOP_BONE, Model, STRIDE_BONE};
use crate::orient::PlacedMesh;
use crate::payload::limits;
use crate::pipeline::{ClipKeys, Direction, GaitKeys, Pipeline, PoseKeys};
use crate::units::{Centimetres, Seconds, round_to_digits};

/// In metres. A mark that has moved less lies at rest.
const UNMOVED: f32 = LOOP_METRES / 10.0;

/// Its lengths are in the source's own space.
pub struct Returning {
    species: Option<String>,
    metres_per_unit: f32,
    landmarks: Vec<(String, Vec3)>,
    /// For each take: the clip that it is, unless it lasts no time, and its stride if it is a gait.
    takes: Vec<(Option<ClipKeys>, Option<Vec3>)>,
}

impl Returning {
    pub fn of(model: &Model) -> Option<Self> {
        let node = |name: &str| model.nodes.iter().position(|node| node.name == name);
        let marks = [node(STRIDE_BONE)?, node(LOOP_BONE)?];
        let at_rest = Player::new(model, &[]).worlds(0.0);
        let armature = model.nodes.iter().find_map(|node| node.name.strip_prefix(ARMATURE));
        // Blender numbers a name that it has already, as in `wolf.001`.
        let species = armature.and_then(|rest| rest.strip_prefix(": ")?.split('.').next());
        let known =
            Landmarks::default().named().into_iter().map(|joint| joint.0).chain(["jaw".into()]).collect::<Vec<_>>();
        let take = |index: usize| {
            let player = Player::new(model, &[index]);
            let ((from, to), worlds) = (player.span(), player.worlds(player.span().0));
            let [stride, loops] = marks.map(|mark| {
                Some(worlds[mark].shift - at_rest[mark].shift)
                    .filter(|moved| moved.norm() * model.metres_per_unit > UNMOVED)
            });
            let mut words = clip_names::meaningful(&model.takes[index].name);
            // Blender adds the object's name to an action's.
            words.truncate(words.iter().position(|word| word == ARMATURE).unwrap_or(words.len()));
            let keys = ClipKeys {
                name: clip_names::legal(&words),
                takes: vec![take_name(model, index)],
                // An action that the animator added is cut as any download's is.
                from: loops.map(|_| Seconds(from)),
                to: loops.map(|_| Seconds(to)),
                looping: loops.map(|moved| moved.dot(&model.up) > 0.0),
                // Only a clip that is kept in place is searched for a gait, and this one says that it has none.
                in_place: loops.filter(|_| stride.is_none()).map(|_| false),
                ..ClipKeys::default()
            };
            ((to - from > 1e-4).then_some(keys), stride)
        };
        Some(Self {
            species: species.filter(|name| crate::species::named(name).is_ok()).map(String::from),
            metres_per_unit: model.metres_per_unit,
            landmarks: known
                .into_iter()
                .filter_map(|name| node(&name).map(|node| (name, at_rest[node].shift)))
                .collect(),
            takes: (0..model.takes.len()).map(take).collect(),
        })
    }

    /// It stands as it left: facing +Z on the origin, at its true size.
    pub fn fill_placement(&self, keys: &mut Pipeline, model: &Model) {
        keys.species = keys.species.take().or(self.species.clone());
        keys.orient.pose.get_or_insert(PoseKeys::default());
        keys.orient.neutral.get_or_insert(false);
        keys.orient.scale.get_or_insert(100.0 * self.metres_per_unit);
        if keys.orient.forward.is_none() && keys.orient.up.is_none() && model.up == Vec3::y() {
            (keys.orient.forward, keys.orient.up) =
                (Some(Direction::rounded(Vec3::z())), Some(Direction::rounded(Vec3::y())));
            keys.orient.origin.get_or_insert([0.0; 3]);
        }
    }

    pub fn fill_joints(&self, keys: &mut Pipeline, animal: &PlacedMesh) {
        let has_paws = LEG_NAMES.iter().all(|leg| self.landmarks.iter().any(|(name, _)| *name == format!("{leg}_paw")));
        if *keys.ground.enabled.get_or_insert(has_paws) && has_paws && keys.rig.joints.is_empty() && !keys.orient.mirror
        {
            for (name, place) in &self.landmarks {
                keys.joints.entry(name.clone()).or_insert(animal.spot_at(animal.source_to_payload.point(*place)));
            }
        }
    }

    /// The `animal` has its true size by now.
    pub fn fill_clips(&self, keys: &mut Pipeline, model: &Model, animal: &PlacedMesh) {
        // One that left without legs has all the clips that suit it, whatever its lighter mesh now looks like.
        keys.clips.generate &= self.landmarks.iter().any(|(name, _)| name.ends_with("_paw"));
        let length = |stride: Vec3| Centimetres(round_to_digits(stride.norm() * animal.scale(), 4));
        let is_skipped =
            |take: usize| keys.clips.skip_takes.iter().any(|name| find_take(model, name).ok() == Some(take));
        let only_take = |clip: &ClipKeys| match (&clip.file, &clip.takes[..]) {
            (None, [take]) => find_take(model, take).ok(),
            _ => None,
        };
        for clip in self.takes.iter().filter_map(|take| take.0.as_ref()).filter(|_| keys.clips.other_takes) {
            let listed = &mut keys.listed_clips;
            if !only_take(clip).is_some_and(is_skipped)
                && listed.len() < limits::CLIPS
                && listed.iter().all(|other| other.name != clip.name && only_take(other) != only_take(clip))
            {
                listed.push(clip.clone());
            }
        }
        for clip in keys.listed_clips.iter_mut().filter(|clip| clip.looping != Some(false)) {
            if let Some(stride) = only_take(clip).and_then(|take| self.takes[take].1) {
                let gait = clip.gait.get_or_insert(GaitKeys::default());
                let marked = gait.relative_stride.is_none().then(|| length(stride));
                gait.stride = gait.stride.or(marked);
            }
        }
    }
}
