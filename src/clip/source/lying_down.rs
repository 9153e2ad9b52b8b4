//! The way down from standing to lying, between the first poses of two other clips.

use super::{Proposal, Source, needs_legs};
use crate::body::{Body, Leg, Legs, Role};
use crate::clip::driver::Animator;
use crate::clip::pass::retarget::eased;
use crate::clip::recipe::Detail;
use crate::clip::track::Track;
use crate::clip::{Clip, Deformer, Subject};
use crate::clip_names;
use crate::diagnostics::{Error, Result};
use crate::lists::smallest;
use crate::math::{Quat, Rigid, bone, smoothstep};
use crate::pipeline::{ClipKeys, Foot};
use crate::skeleton::fit::Fitter;
use crate::skeleton::{JointId, LocalPose, ModelPose, PerJoint, Pivots, carry};

const SPANS: usize = 48;
const TRIAL_SPANS: usize = 16;
/// A pose is told from about this many vertices.
const WATCHED: usize = 1500;
const FITTING_ROUNDS: usize = 4;
/// The share of the clip by which one end of the animal is ahead of the other.
const LEAD: f32 = 0.3;
const TAIL_LEADS: f32 = 0.55;
/// Tipping the body moves the legs, so it is put on them this many times.
const SETTLINGS: usize = 2;
/// From this share of the way down, legs press into the ground as far as they will lie.
const PRESSES_IN: f32 = 0.8;
/// The share of the trunk's tipping that the neck and the tail take back.
const LEVELLING: f32 = 0.8;

pub struct LyingDown {
    standing: LocalPose,
    lying: LocalPose,
}

/// Whether the clip is made here, and so must wait for the others.
pub fn is_meant(keys: &ClipKeys) -> bool {
    keys.name == clip_names::LIE_DOWN && keys.takes.is_empty() && keys.motions.is_empty() && keys.file.is_none()
}

pub fn propose(
    animator: &Animator,
    others: &[&Clip],
    keys: &ClipKeys,
    key: &str,
) -> Result<(Source<'static>, Proposal)> {
    let subject = animator.subject;
    if subject.body.four_legs().is_none() {
        return Err(needs_legs(key, &keys.name));
    }
    let named = |name: &str| others.iter().copied().find(|clip| clip.name == name);
    let lying = [clip_names::REST, clip_names::SLEEP].into_iter().find_map(named).ok_or_else(|| {
        Error::new("`lie_down` has no `rest` or `sleep` to lead to", "list one of those too")
            .at_key(format!("{key}.name"))
    })?;
    let standing = named("idle").map_or(subject.body.skeleton.unposed(), |idle| first_pose(subject, idle));
    let proposal =
        Proposal { looping: keys.looping.unwrap_or(false), lying: true, is_posed: true, ..Proposal::default() };
    Ok((Source::LyingDown(LyingDown { standing, lying: first_pose(subject, lying) }), proposal))
}

/// As the body's own skeleton takes it, and on the ground.
fn first_pose(subject: Subject, clip: &Clip) -> LocalPose {
    let (body, count) = (subject.body, subject.animal.positions.len());
    let marks = body.each_leg().iter().flat_map(|leg| leg.marks.clone());
    let vertices: Vec<u32> = (0..count as u32).step_by(count / WATCHED + 1).chain(marks).collect();
    let (deformer, posture) = (Deformer::new(subject, &vertices), clip.posture(subject, 0.0));
    let shape = deformer.positions(&posture);
    let model = match posture.joints.filter(|_| clip.take.is_none()) {
        Some(joints) => joints,
        None => {
            let rest = deformer.positions(&Default::default());
            Fitter::new(&body.skeleton, &body.pivots, &body.skin.select(&vertices), &rest).fit(&shape, FITTING_ROUNDS)
        }
    };
    let joints = (0..body.skeleton.joints.len()).map(JointId);
    let mut pose = PerJoint(joints.map(|joint| body.skeleton.local(joint, &model, &body.pivots)).collect());
    let in_tail = body.share_in(Role::Tail, subject.animal);
    let heights = vertices.iter().zip(&shape).filter(|(vertex, _)| in_tail[**vertex as usize] < 0.5);
    let gap = smallest(heights.map(|(_, point)| point.z)).max(0.0);
    body.skeleton.move_roots(&mut pose, &body.pivots, Rigid::translation(0.0, 0.0, -gap));
    pose
}

impl LyingDown {
    /// A hoofed animal kneels first, and any other sits first. With less `effort`, both ends come down more alike.
    pub fn track(&self, body: &Body, effort: f32, detail: Detail) -> Track {
        let spans = if detail == Detail::Full { SPANS } else { TRIAL_SPANS };
        let mut track = Track::unposed(&body.skeleton, spans, vec![body.base()]);
        let Some(legs) = body.four_legs() else { return track };
        let ends = [&self.standing, &self.lying].map(|pose| body.skeleton.model_pose(pose, &body.pivots));
        for (phase, pose, _) in track.keys_mut() {
            let first = smoothstep(phase, 0.0, 1.0 - LEAD * effort);
            let second = smoothstep(phase, LEAD * effort, 1.0);
            let down = if legs.foot == Foot::Hoof { [first, second] } else { [second, first] };
            // The trunk settles last, or it would roll over while its legs still stand.
            let joints = self.standing.0.iter().zip(&self.lying.0);
            *pose = PerJoint(joints.map(|(from, to)| from.blend(to, first * second)).collect());
            // The tail is out of the way before the haunches come down on it.
            for &joint in body.chain(Role::Tail) {
                pose[joint] = self.standing[joint].blend(&self.lying[joint], smoothstep(phase, 0.0, TAIL_LEADS));
            }
            Moment { body, legs, ends: &ends, down, effort }.settle(pose);
        }
        track
    }
}

struct Moment<'a> {
    body: &'a Body,
    legs: &'a Legs,
    /// Standing, and lying.
    ends: &'a [ModelPose; 2],
    /// How far the shoulders and the haunches have come, from 0 to 1.
    down: [f32; 2],
    effort: f32,
}

impl Moment<'_> {
    /// Folds the legs, and brings each end of the body down onto its own.
    fn settle(&self, pose: &mut LocalPose) {
        let Body { skeleton, pivots, .. } = self.body;
        let mut tipping = Quat::identity();
        for _ in 0..SETTLINGS {
            let model = self.fold_legs(pose);
            let lowering = self.legs.lowering(&model, pivots, [0, 1].map(|end| self.drop(&model, end)));
            skeleton.move_roots(pose, pivots, lowering);
            tipping = lowering.rotation * tipping;
        }
        self.fold_legs(pose);
        let levelling = eased(Quat::identity(), tipping.inverse(), LEVELLING * self.effort);
        for joint in [Role::Neck, Role::Tail].into_iter().filter_map(|role| self.body.root_of(role)) {
            pose[joint].turn = levelling * pose[joint].turn;
        }
    }

    /// Each segment turns from how it stands to how it lies, as seen from the ground. Turning it within the one above
    /// would swing it through the ground whenever the trunk rolls.
    fn fold_legs(&self, pose: &mut LocalPose) -> ModelPose {
        let Body { skeleton, pivots, .. } = self.body;
        let mut model = skeleton.model_pose(pose, pivots);
        for leg in &self.legs.each {
            for joint in leg.joints().filter(|&joint| Some(joint) != leg.blade) {
                let [from, to] = self.ends.each_ref().map(|end| end[joint].rotation);
                let turn = eased(from, to, self.down[leg.index / 2]);
                let above = skeleton.joints[joint].parent.map_or(Rigid::identity(), |parent| model[parent]);
                let place = carry(&above, pivots[joint] + pose[joint].shift);
                model[joint] = bone(turn, pivots[joint], place);
                pose[joint] = skeleton.local(joint, &model, pivots);
            }
        }
        model
    }

    /// How far the shoulders or the haunches must come down for their legs to touch the ground.
    fn drop(&self, model: &ModelPose, end: usize) -> f32 {
        let (pivots, [standing, lying]) = (&self.body.pivots, self.ends);
        let height = |model: &ModelPose| self.legs.girdles(|hip| carry(&model[hip], pivots[hip]))[end].z;
        let pair = &self.legs.each[2 * end..][..2];
        let gap = |model: &ModelPose| smallest(pair.iter().map(|leg| clearance(leg, model, pivots)));
        let usual_gap = gap(standing) + (gap(lying) - gap(standing)) * smoothstep(self.down[end], PRESSES_IN, 1.0);
        (gap(model) - usual_gap).min(height(model) - height(lying))
    }
}

/// How high the lowest part of a leg is.
fn clearance(leg: &Leg, model: &ModelPose, pivots: &Pivots) -> f32 {
    let bends =
        leg.middle.into_iter().chain([leg.lower]).map(|joint| carry(&model[joint], pivots[joint]).z - leg.radius);
    smallest(leg.marks_at_rest.iter().map(|&mark| carry(&model[leg.foot], mark).z).chain(bends))
}

#[test]
fn it_sits_first_and_ends_as_it_will_lie() {
    use crate::clip::pass::{folds, lie};
    let (_, _, mut body) = crate::body::specimen::standing();
    let crate::body::Stance::Four(legs) = &mut body.stance else { panic!("it has four legs") };
    legs.foot = Foot::Toe;
    let legs = body.four_legs().unwrap();
    let mut rest = Track::unposed(&body.skeleton, 1, vec![body.base()]);
    lie::lie(&body, legs, folds::of(legs)[0], &mut rest);
    let source = LyingDown { standing: body.skeleton.unposed(), lying: rest.poses[0].clone() };
    let track = source.track(&body, 1.0, Detail::Full);
    let moved = |track: &Track, key: usize, joint: JointId| {
        carry(&track.model_pose(&body.skeleton, key)[joint], body.pivots[joint]) - body.pivots[joint]
    };
    let [front, rear] = [0, 2].map(|leg| &legs.each[leg]);
    assert!(moved(&track, SPANS / 3, rear.upper).z < -5.0 && moved(&track, SPANS / 3, front.upper).z > -2.0);
    assert!(moved(&track, SPANS / 3, front.foot).z.abs() < 0.5);
    for joint in (0..body.skeleton.joints.len()).map(JointId) {
        assert!(
            moved(&track, 0, joint).norm() < 1.0 && (moved(&track, SPANS, joint) - moved(&rest, 0, joint)).norm() < 0.1
        );
    }
}
